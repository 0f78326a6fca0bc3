//! Times the `sy` binary on word lists and games of Geography, and asserts every answer.
//!
//! The real lists are read from `../shared/words` and from Debian's `wamerican`, and are skipped
//! where they are absent.

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use rand::seq::index;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

fn sy(arguments: &[&str], input: &str) -> String {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_sy"));
    let run = command.args(arguments).write_stdin(input).assert().success();
    String::from_utf8_lossy(&run.get_output().stdout).into_owned()
}

fn bench(criterion: &mut Criterion, name: &str, arguments: &[&str], input: &str, check: impl Fn(&Value)) {
    let mut group = criterion.benchmark_group(arguments[0]);
    group.sample_size(10).sampling_mode(SamplingMode::Flat).warm_up_time(Duration::from_millis(100));
    group.measurement_time(Duration::from_secs(1)).bench_function(name, |bencher| {
        bencher.iter(|| {
            check(&serde_json::from_str(&sy(&[arguments, &["-", "--json"]].concat(), input)).unwrap())
        });
    });
}

fn length(list: &Value) -> usize {
    list.as_array().expect("a list").len()
}

fn word_lists(criterion: &mut Criterion) {
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/words");
    let any: fn(&&str) -> bool = |_| true;
    let lower_case: fn(&&str) -> bool = |word| word.bytes().all(|byte| byte.is_ascii_lowercase());
    let lists = [
        ("countries", shared.join("countries.txt"), any, 193, [60, 2, 40]),
        ("wamerican", "/usr/share/dict/american-english".into(), lower_case, 63_875, [26_739, 112, 5071]),
        ("pokemon-251", shared.join("pokemon.txt"), any, 251, [127, 3, 54]),
        ("pokemon-649", shared.join("pokemon.txt"), any, 649, [338, 4, 106]),
    ];
    for (name, path, keep, count, expected) in lists {
        let Ok(text) = std::fs::read_to_string(path) else { continue };
        let words: Vec<&str> = text.lines().filter(keep).take(count).collect();
        bench(criterion, name, &["chain"], &words.join("\n"), |result| {
            assert_eq!(["longest", "shortest", "winning_words"].map(|part| length(&result[part])), expected);
        });
    }
}

/// A random graph around a hidden perfect matching, so that the first player wins by its edge.
fn random_graph(criterion: &mut Criterion) {
    const VERTICES: u32 = 100_000;
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let hidden = index::sample(random, VERTICES as usize, VERTICES as usize).into_vec();
    let mut edges = String::new();
    for _ in 0..2 * VERTICES {
        writeln!(edges, "{} {}", random.random_range(0..VERTICES), random.random_range(0..VERTICES)).unwrap();
    }
    hidden.chunks(2).for_each(|pair| writeln!(edges, "{} {}", pair[0], pair[1]).unwrap());
    bench(
        criterion,
        "matching-100000",
        &["geo", "solve", "--start", &hidden[0].to_string()],
        &edges,
        |result| {
            assert!(result["winning_moves"].as_array().unwrap().contains(&hidden[1].to_string().into()));
        },
    );
}

/// From a corner of an m by n grid, the first player wins exactly if gcd(m + 1, n + 1) = 1.
fn grid(criterion: &mut Criterion) {
    let (rows, columns) = (300, 301);
    let across = (0..rows * columns).filter(|cell| (cell + 1) % columns != 0).map(|cell| (cell, cell + 1));
    let down = (columns..rows * columns).map(|cell| (cell - columns, cell));
    let edges: String = across.chain(down).map(|(from, to)| format!("{from} {to}\n")).collect();
    bench(criterion, "elimination-300x301", &["geo", "solve", "--edge", "--start", "0"], &edges, |result| {
        assert_eq!(result["winner"], "first");
    });
}

/// Whether the formula holds once the variables before `next` are set as the bits of `values` say.
fn holds(universal: &[i32], clauses: &[Vec<i32>], next: i32, values: u32) -> bool {
    let is_false =
        |&literal: &i32| literal.abs() < next && (values >> literal.abs() & 1 == 1) != (literal > 0);
    if clauses.iter().any(|clause| clause.iter().all(is_false)) {
        return false;
    }
    let with = |bit: u32| holds(universal, clauses, next + 1, values | bit << next);
    next > 20 || if universal.contains(&next) { with(0) && with(1) } else { with(0) || with(1) }
}

/// Random formulas of 20 variables and 60 clauses, each with at most one universal literal.
fn formulas(criterion: &mut Criterion) {
    let prefixes: [(&str, Vec<i32>); 3] = [
        ("exists", vec![]),
        ("forall-exists", vec![1, 2, 3, 4]),
        ("alternating", (2..=20).step_by(2).collect()),
    ];
    for (name, universal) in prefixes {
        let random = &mut ChaCha8Rng::seed_from_u64(2);
        let drawn = std::iter::repeat_with(|| {
            let variables = index::sample(random, 20, 3).into_iter().map(|variable| variable as i32 + 1);
            variables.map(|variable| if random.random() { variable } else { -variable }).collect::<Vec<i32>>()
        });
        let is_fair = |clause: &Vec<i32>| {
            clause.iter().filter(|literal| universal.contains(&literal.abs())).count() < 2
        };
        let clauses: Vec<_> = drawn.filter(is_fair).take(60).collect();
        formula(criterion, name, &universal, &clauses);
        if universal.is_empty() {
            // The last three variables contradict each other, whatever was played before.
            let core = (0..8).map(|signs| (0..3).map(|i| (18 + i) * (1 - 2 * (signs >> i & 1))).collect());
            let loose = clauses[8..].iter().map(|clause| vec![clause[0], clause[1], 20]);
            formula(criterion, "late-contradiction", &universal, &core.chain(loose).collect::<Vec<_>>());
        }
    }
}

fn formula(criterion: &mut Criterion, name: &str, universal: &[i32], clauses: &[Vec<i32>]) {
    let mut text = String::from("p cnf 20 60\n");
    (1..=20)
        .for_each(|v| writeln!(text, "{} {v} 0", if universal.contains(&v) { 'a' } else { 'e' }).unwrap());
    clauses.iter().for_each(|clause| writeln!(text, "{} {} {} 0", clause[0], clause[1], clause[2]).unwrap());
    let winner = if holds(universal, clauses, 1, 0) { "first" } else { "second" };
    let graph = sy(&["geo", "from-qbf", "-"], &text);
    bench(criterion, &format!("qbf-{name}"), &["geo", "solve"], &graph, |result| {
        assert_eq!(result["winner"], winner)
    });
}

criterion_group!(benches, word_lists, random_graph, grid, formulas);
criterion_main!(benches);
