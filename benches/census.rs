//! Times `sy min-seekers` on censuses and on hard single graphs, and asserts every answer.
//!
//! The censuses need nauty's `geng`, and are skipped without it.

use std::process::Command;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use serde_json::{Value, json};

fn sy(arguments: &str, input: &[u8]) -> Vec<u8> {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_sy"));
    command
        .args(arguments.split_whitespace())
        .write_stdin(input)
        .assert()
        .success()
        .get_output()
        .stdout
        .clone()
}

/// Each field of `expected` must be in the answer.
fn bench(criterion: &mut Criterion, name: &str, flags: &str, input: &[u8], expected: &Value) {
    let mut group = criterion.benchmark_group("min-seekers");
    group.sample_size(10).sampling_mode(SamplingMode::Flat).warm_up_time(Duration::from_millis(100));
    group.measurement_time(Duration::from_secs(1)).bench_function(name, |bencher| {
        bencher.iter(|| {
            let found: Value =
                serde_json::from_slice(&sy(&format!("min-seekers - --json {flags}"), input)).unwrap();
            expected.as_object().unwrap().iter().for_each(|(field, value)| assert_eq!(&found[field], value));
        });
    });
}

fn censuses(criterion: &mut Criterion) {
    let families = [
        ("connected-9-shown", "9", "all", json!({"1": 65_561, "2": 195_519})),
        ("connected-8-unseen", "8", "none", json!({"1": 20, "2": 6_748, "3": 4_338, "4": 11})),
    ];
    for (name, vertices, shown, seekers) in families {
        let generate = |program| Command::new(program).args(["-cq", vertices]).output();
        let Ok(graphs) = generate("nauty-geng").or_else(|_| generate("geng")) else { return };
        bench(
            criterion,
            name,
            &format!("--summary --show {shown}"),
            &graphs.stdout,
            &json!({"seekers": seekers}),
        );
    }
}

fn single_graphs(criterion: &mut Criterion) {
    let (petersen, grid) = (sy("gen petersen --n 26 --k 10", b""), sy("gen grid --rows 6", b""));
    bench(criterion, "gp-26-10-shown", "", &petersen, &json!({"seekers": 4, "capture_round": 4}));
    bench(criterion, "grid-6-unseen-decide", "--show none --decide", &grid, &json!({"seekers": 4}));
}

criterion_group!(benches, censuses, single_graphs);
criterion_main!(benches);
