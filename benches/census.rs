//! Times the search for the least team on censuses and on hard single graphs, and asserts every answer.
//!
//! The censuses need nauty's `geng`, and are skipped without it.

use std::process::Command;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use sy::census::Census;
use sy::{Board, Game, Limits, ReadOptions, Rules, Schedule, families};

/// `expected` has the number of boards that need no seeker, one, two and so on.
fn bench(
    criterion: &mut Criterion,
    name: &str,
    boards: &[Board],
    (rules, pattern): (Rules, &str),
    decide: bool,
    expected: &[u32],
) {
    let schedule = Schedule::repeat(pattern, None).expect("a legal pattern");
    let game = Game::builder(boards[0].clone(), schedule).rules(rules).build().expect("a legal game");
    let mut group = criterion.benchmark_group("min-seekers");
    group.sample_size(10).sampling_mode(SamplingMode::Flat).warm_up_time(Duration::from_millis(100));
    group.measurement_time(Duration::from_secs(1)).bench_function(name, |bencher| {
        bencher.iter(|| {
            let (mut census, mut counts) = (Census::new(&game, decide), vec![0; expected.len()]);
            for board in boards {
                let least = census.least_team(board, &Limits::new()).expect("the game fits any board");
                assert!(decide || least.capture_round().is_some());
                counts[least.seekers().expect("some team wins")] += 1;
            }
            assert_eq!(counts, expected);
        });
    });
}

fn lazy() -> Rules {
    let mut rules = Rules::cops();
    rules.seekers_moving = Some(1);
    rules
}

fn short_sighted() -> Rules {
    let mut rules = Rules::cops();
    rules.sight = Some(1);
    rules
}

fn censuses(criterion: &mut Criterion) {
    let rows: [(_, _, _, &[u32]); 4] = [
        ("connected-9-shown", "9", (Rules::cops(), "s"), &[0, 65_561, 195_519]),
        ("connected-8-unseen", "8", (Rules::cops(), "h"), &[0, 20, 6_748, 4_338, 11]),
        ("connected-9-lazy", "9", (lazy(), "s"), &[0, 65_561, 195_518, 1]),
        ("connected-8-sight", "8", (short_sighted(), "h"), &[0, 3_778, 7_339]),
    ];
    for (name, vertices, game, expected) in rows {
        let generate = |program| Command::new(program).args(["-cq", vertices]).output();
        let Ok(graphs) = generate("nauty-geng").or_else(|_| generate("geng")) else {
            return eprintln!("skipped: the censuses need nauty's geng");
        };
        let read = |line| Board::parse(line, &ReadOptions::new()).expect("a line of graph6").value;
        let text = String::from_utf8_lossy(&graphs.stdout);
        bench(criterion, name, &text.lines().map(read).collect::<Vec<_>>(), game, false, expected);
    }
}

fn single_graphs(criterion: &mut Criterion) {
    let [petersen, grid] = [families::generalized_petersen(26, 10), families::grid(6, 6)].map(Result::unwrap);
    bench(criterion, "gp-26-10-shown", &[petersen], (Rules::cops(), "s"), false, &[0, 0, 0, 0, 1]);
    bench(criterion, "grid-6-unseen-decide", &[grid], (Rules::cops(), "h"), true, &[0, 0, 0, 0, 1]);
    let [q4, q5] = [4, 5].map(|dimension| families::hypercube(dimension).unwrap());
    bench(criterion, "q4-hunters", &[q4], (Rules::hunters(), "h"), false, &[0, 0, 0, 0, 0, 1]);
    bench(criterion, "q5-hunters", &[q5], (Rules::hunters(), "h"), false, &[0, 0, 0, 0, 0, 0, 0, 0, 1]);
}

criterion_group!(benches, censuses, single_graphs);
criterion_main!(benches);
