//! Times word lists and games of Geography, and asserts every answer.
//!
//! The real lists are other people's data, and are skipped where they are absent. `SY_WORDS` names a
//! folder with `countries.txt` and `pokemon.txt`, and the dictionary is Debian's `wamerican`.

use std::fmt::Write;
use std::path::PathBuf;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use rand::seq::index;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sy::chain::{self, WordList};
use sy::geography::{self, Construction, Variant};
use sy::reduce::Qbf;
use sy::{BoardBuilder, Limits, families};

fn bench(criterion: &mut Criterion, group: &str, name: &str, run: impl Fn()) {
    let mut group = criterion.benchmark_group(group);
    group.sample_size(10).sampling_mode(SamplingMode::Flat).warm_up_time(Duration::from_millis(100));
    group.measurement_time(Duration::from_secs(1)).bench_function(name, |bencher| bencher.iter(&run));
}

fn word_lists(criterion: &mut Criterion) {
    let folder = PathBuf::from(std::env::var_os("SY_WORDS").unwrap_or_default());
    let any: fn(&&str) -> bool = |_| true;
    let lower_case: fn(&&str) -> bool = |word| word.bytes().all(|byte| byte.is_ascii_lowercase());
    let lists = [
        ("countries", folder.join("countries.txt"), any, 193, [60, 2, 40]),
        ("wamerican", "/usr/share/dict/american-english".into(), lower_case, 63_875, [26_739, 112, 5071]),
        ("pokemon-251", folder.join("pokemon.txt"), any, 251, [127, 3, 54]),
        ("pokemon-649", folder.join("pokemon.txt"), any, 649, [338, 4, 106]),
        ("pokemon-1025", folder.join("pokemon.txt"), any, 1025, [521, 8, 168]),
    ];
    for (name, path, keep, count, expected) in lists {
        let Ok(text) = std::fs::read_to_string(&path) else {
            eprintln!("skipped: {name} needs {}", path.display());
            continue;
        };
        let list = WordList::new(text.lines().filter(keep).take(count)).unwrap();
        bench(criterion, "chain", name, || {
            let report = chain::analyse(&list, &[], &Limits::new()).unwrap();
            let winning = report.winning_words();
            assert_eq!(
                [report.longest, report.shortest, winning].map(|words| words.unwrap().len()),
                expected
            );
        });
    }
}

/// A random graph around a hidden perfect matching, so that the first player wins by its edge.
fn random_graph(criterion: &mut Criterion) {
    const VERTICES: usize = 100_000;
    let (random, mut board) = (&mut ChaCha8Rng::seed_from_u64(1), BoardBuilder::new());
    let hidden = index::sample(random, VERTICES, VERTICES).into_vec();
    let noise: Vec<usize> =
        (0..4 * VERTICES).map(|_| random.random_range(0..VERTICES as u32) as usize).collect();
    for pair in noise.chunks(2).chain(hidden.chunks(2)) {
        board.join(&pair[0].to_string(), &pair[1].to_string()).unwrap();
    }
    let board = board.build(false);
    let [start, partner] = [0, 1].map(|place| board.find(&hidden[place].to_string()).unwrap());
    bench(criterion, "geo", "matching-100000", || {
        let analysis = geography::solve(&board, start, Variant::Vertex, &Limits::new()).unwrap();
        assert!(analysis.moves_that(Some(true)).any(|to| to == partner));
    });
}

/// From a corner of an m by n grid, the first player wins exactly if gcd(m + 1, n + 1) = 1.
fn grid(criterion: &mut Criterion) {
    let board = families::grid(300, 301).unwrap();
    bench(criterion, "geo", "elimination-300x301", || {
        let analysis = geography::solve(&board, 0, Variant::Edge, &Limits::new()).unwrap();
        assert_eq!(analysis.first_player_wins(), Some(true));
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
    let is_true = holds(universal, clauses, 1, 0);
    let (board, start) =
        geography::from_qbf(&Qbf::parse(&text).unwrap().value, Construction::Vertex).unwrap();
    bench(criterion, "geo", &format!("qbf-{name}"), || {
        let analysis = geography::solve(&board, start, Variant::Vertex, &Limits::new()).unwrap();
        assert_eq!(analysis.first_player_wins(), Some(is_true));
    });
}

criterion_group!(benches, word_lists, random_graph, grid, formulas);
criterion_main!(benches);
