//! Times each engine, and the search on each width of belief, and asserts every answer.

use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use sy::{Engine, Game, Limits, Options, Rules, Schedule, Side, families};

/// With no `round`, it asks only who wins.
fn bench(
    criterion: &mut Criterion,
    name: &str,
    engine: Engine,
    game: &Game,
    winner: Side,
    round: Option<u32>,
) {
    let options = Options::new().engine(engine).decide(round.is_none());
    let mut group = criterion.benchmark_group("solve");
    group.sample_size(10).sampling_mode(SamplingMode::Flat).warm_up_time(Duration::from_millis(200));
    group.measurement_time(Duration::from_secs(2)).bench_function(name, |bencher| {
        bencher.iter(|| {
            let outcome = sy::solve(game, &options, &Limits::new()).expect("the engine plays this game");
            assert!(outcome.winner == Some(winner) && (round.is_none() || outcome.capture_round == round));
        });
    });
}

/// A fork's belief is spread along its stem, so its time goes into the successors of sets.
fn widths(criterion: &mut Criterion) {
    for j in [20, 40, 80, 160, 320, 1000] {
        let fork = families::fork(j, 2 * j).expect("a legal fork");
        let name = format!("fork of {} vertices", fork.board().vertices().len());
        bench(criterion, &name, Engine::Search, &fork, Side::Seekers, Some(2 * j));
    }
}

/// The hider on any vertex of a square grid, under the `cops` rules.
fn grid(side: u32, seekers: &[u32], pattern: &str, rounds: Option<u32>) -> Game {
    let build = || {
        let game = Game::builder(families::grid(side, side)?, Schedule::repeat(pattern, rounds)?);
        game.seekers_at(seekers).rules(Rules::cops()).build()
    };
    build().expect("a legal game")
}

fn engines(criterion: &mut Criterion) {
    let free_start = grid(16, &[], "s", Some(24)).to_builder().seekers(2).build().expect("a legal game");
    let rows = [
        (Engine::Plain, grid(6, &[4, 15], "hs", Some(24)), Side::Seekers, Some(9)),
        (Engine::Search, grid(6, &[4, 15], "hs", Some(24)), Side::Seekers, Some(9)),
        (Engine::Table, free_start, Side::Seekers, Some(15)),
        (Engine::Beam, grid(7, &[33, 43, 0, 17], "h", Some(60)), Side::Seekers, None),
        (Engine::Sat, grid(4, &[0, 15], "h", Some(6)), Side::Hider, None),
        (Engine::Fixpoint, grid(5, &[0, 24], "h", None), Side::Hider, None),
        (Engine::Auto, grid(8, &[14, 39], "hhs", Some(24)), Side::Seekers, Some(24)),
    ];
    for (engine, game, winner, round) in rows {
        bench(criterion, &engine.to_string(), engine, &game, winner, round);
    }
}

criterion_group!(benches, widths, engines);
criterion_main!(benches);
