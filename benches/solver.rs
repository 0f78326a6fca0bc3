//! Times the belief kernel and each engine, and asserts every answer.

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use sy::{Engine, Game, Limits, Options, Side};

// The kernel is private to the library, so its two files are compiled again here.
#[allow(dead_code)]
#[path = "../src/subset/relation.rs"]
mod relation;
#[allow(dead_code)]
#[path = "../src/subset/set.rs"]
mod set;

/// The two names that the kernel takes from the rest of the library.
mod game {
    pub type Vertex = u32;

    pub struct Seeker(pub Vertex);

    impl Seeker {
        pub fn at(&self) -> Vertex {
            self.0
        }
    }
}

use relation::Relation;
use set::{Bits, Set, Wide};

/// One round on a ring on which the hider moves up to two vertices either way, and one seeker stands.
fn round<S: Set>(criterion: &mut Criterion, vertices: u32) {
    let moves = (0..vertices)
        .flat_map(|from| [1, 2, vertices - 2, vertices - 1].map(|by| (from, (from + by) % vertices)));
    let relation = Relation::<S>::new(vertices as usize, moves);
    let (belief, team) = (S::of(vertices as usize, 0..vertices / 2), [game::Seeker(1)]);
    criterion.bench_function(&format!("belief/{vertices} vertices"), |bencher| {
        bencher
            .iter(|| assert_eq!(relation.image(black_box(&belief)).without(&team).len(), vertices / 2 + 3));
    });
}

fn kernel(criterion: &mut Criterion) {
    round::<Bits<1>>(criterion, 64);
    round::<Bits<2>>(criterion, 128);
    round::<Bits<4>>(criterion, 256);
    round::<Bits<8>>(criterion, 512);
    round::<Wide>(criterion, 4096);
}

/// The hider on any vertex of a square grid, under the `cops` rules.
fn grid(side: u32, seekers: &str, schedule: &str) -> Game {
    let across = (0..side * side).filter(|at| at % side + 1 < side).map(|at| [at, at + 1]);
    let edges: Vec<_> = across.chain((side..side * side).map(|at| [at - side, at])).collect();
    let rest = format!(r#""hider": "any", "seekers": {seekers}, "schedule": {schedule}, "rules": "cops""#);
    Game::from_json(&format!(r#"{{"edges": {edges:?}, {rest}}}"#)).expect("a legal game")
}

fn engines(criterion: &mut Criterion) {
    let mixed =
        |side, seekers, pattern| grid(side, seekers, &format!(r#"{{"repeat": "{pattern}", "rounds": 24}}"#));
    // The winner, and the capture round where the engine proves it.
    let rows = [
        (Engine::Plain, mixed(6, "[4, 15]", "hs"), Side::Seekers, Some(9)),
        (Engine::Search, mixed(6, "[4, 15]", "hs"), Side::Seekers, Some(9)),
        (Engine::Table, mixed(16, "2", "s"), Side::Seekers, Some(15)),
        (Engine::Beam, grid(7, "[33, 43, 0, 17]", r#"{"repeat": "h", "rounds": 60}"#), Side::Seekers, None),
        (Engine::Sat, grid(4, "[0, 15]", r#""hhhhhh""#), Side::Hider, None),
        (Engine::Fixpoint, grid(5, "[0, 24]", r#"{"repeat": "h"}"#), Side::Hider, None),
        (Engine::Auto, mixed(8, "[14, 39]", "hhs"), Side::Seekers, Some(24)),
    ];
    let mut group = criterion.benchmark_group("engine");
    group.sample_size(10).sampling_mode(SamplingMode::Flat).warm_up_time(Duration::from_millis(200));
    for (engine, game, winner, round) in rows {
        let options = Options::new().engine(engine).decide(round.is_none());
        group.measurement_time(Duration::from_secs(2)).bench_function(engine.to_string(), |bencher| {
            bencher.iter(|| {
                let outcome = sy::solve(&game, &options, &Limits::new()).expect("the engine plays this game");
                assert!(
                    outcome.winner == Some(winner) && (round.is_none() || outcome.capture_round == round)
                );
            });
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    targets = kernel, engines
}
criterion_main!(benches);
