//! Signals, locks, and the limits while the input is read.
#![cfg(unix)]

use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use flate2::{Compression, write::GzEncoder};
use rstest::rstest;

use crate::support::{Run, Scratch, root, sy};

/// Starts a program with pipes for its three streams.
fn start(program: &str, arguments: &[&str]) -> Child {
    let mut command = Command::new(program);
    command
        .current_dir(root())
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command.spawn().unwrap()
}

fn send(signal: &str, child: &Child) {
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
}

/// A solve that cannot finish, once it holds the lock on its checkpoint. `prelude` is a line of shell.
fn long_solve(scratch: &Scratch, prelude: &str, seconds: &str) -> Child {
    let script =
        format!("{prelude}; exec \"$@\" solve instances/city.json --json --threads 1 --time-limit {seconds}");
    let script = format!("{script} --checkpoint '{}'", scratch.path("saved"));
    let mut child = start("sh", &["-c", &script, "sh", env!("CARGO_BIN_EXE_sy")]);
    while !std::fs::exists(scratch.path(".saved.lock")).unwrap() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(5));
    }
    child
}

#[test]
fn a_repeated_sigterm_loses_neither_the_result_nor_the_checkpoint() {
    let scratch = Scratch::new();
    let mut child = long_solve(&scratch, ":", "100");
    std::thread::sleep(Duration::from_millis(500));
    while child.try_wait().unwrap().is_none() {
        send("TERM", &child);
    }
    let run = Run::of(child.wait_with_output().unwrap());
    assert_eq!((run.status, run.json()["winner"].as_str()), (Some(3), Some("unknown")));
    assert!(
        std::fs::exists(scratch.path("saved")).unwrap()
            && !std::fs::exists(scratch.path(".saved.lock")).unwrap()
    );
}

#[rstest]
#[case::under_nohup("trap '' HUP", "2", true)]
#[case::otherwise(":", "100", false)]
fn a_hang_up_ends_a_run_unless_it_is_ignored(
    #[case] prelude: &str,
    #[case] limit: &str,
    #[case] goes_on: bool,
) {
    let scratch = Scratch::new();
    let child = long_solve(&scratch, prelude, limit);
    send("HUP", &child);
    let seconds = Run::of(child.wait_with_output().unwrap()).json()["seconds"].as_f64().unwrap();
    assert_eq!(seconds > limit.parse::<f64>().unwrap() / 2.0, goes_on, "{seconds}");
}

#[test]
fn a_checkpoint_has_one_run_at_a_time_and_a_killed_one_frees_it() {
    let scratch = Scratch::new();
    let mut child = long_solve(&scratch, ":", "100");
    let second =
        || sy(&["solve", "instances/city.json", "--time-limit=0", "--checkpoint", &scratch.path("saved")]);
    std::thread::sleep(Duration::from_millis(200));
    let refused = second();
    child.kill().unwrap();
    child.wait().unwrap();
    refused.assert_refused("another run is using this file");
    assert_eq!(second().status, Some(3));
}

#[rstest]
#[case("solve -", "winner", "\"unknown\"")]
#[case("check - proof.json", "valid", "null")]
#[case("compare -", "complete", "false")]
#[case("min-seekers -", "winner", "\"unknown\"")]
#[case("track - game.log", "possible", "null")]
#[case("geo solve -", "winner", "\"unknown\"")]
#[case("chain -", "winning_words", "null")]
#[case("from-3sat - --solve", "satisfiable", "null")]
fn the_time_limit_ends_an_input_that_does_not(
    #[case] command: &str,
    #[case] field: &str,
    #[case] open: &str,
) {
    let arguments: Vec<&str> = command.split(' ').chain(["--json", "--time-limit=0"]).collect();
    let mut child = start(env!("CARGO_BIN_EXE_sy"), &arguments);
    let mut input = child.stdin.take().unwrap();
    let _ = input.write_all("1 2\n".repeat(1 << 15).as_bytes());
    let run = Run::of(child.wait_with_output().unwrap());
    assert_eq!((run.status, run.json().get(field).map(ToString::to_string)), (Some(3), Some(open.into())));
    assert!(run.stderr.contains("while the input was read"), "{run:#?}");
}

#[rstest]
#[case("50M", 3, "the memory limit")]
#[case("2G", 2, "more than 30000000 edges")]
fn a_small_gzip_of_too_many_edges_meets_one_limit_or_the_other(
    #[case] memory: &str,
    #[case] status: i32,
    #[case] cause: &str,
) {
    let (scratch, mut member) = (Scratch::new(), GzEncoder::new(Vec::new(), Compression::fast()));
    member.write_all("1 2\n".repeat(1 << 20).as_bytes()).unwrap();
    let run = sy(&[
        "solve",
        &scratch.write("edges.gz", member.finish().unwrap().repeat(36)),
        "--memory-limit",
        memory,
    ]);
    assert!(run.status == Some(status) && run.stderr.contains(cause), "{run:#?}");
}

/// With room for only some layers, an exact table keeps the newest, and the certificate hands over to it.
#[rstest]
#[case::all_shown("--n 120 --seekers 3 --repeat s --rounds 40", "--memory-limit 50M")]
#[case::segments("--n 250 --seekers-at 0,1 --repeat hs --rounds 60", "--memory-limit 60M --decide")]
fn a_table_gives_up_layers_to_fit(#[case] town: &str, #[case] flags: &str) {
    let scratch = Scratch::new();
    let (game, proof) = (scratch.path("game.json"), scratch.path("proof.json"));
    sy(&Vec::from_iter(["gen", "town", "-o", &game].into_iter().chain(town.split(' ')))).success();
    let solve = ["solve", &game, "--json", "--without", "beam", "--certificate", &proof];
    let found = sy(&Vec::from_iter(solve.into_iter().chain(flags.split(' ')))).json();
    let checked = sy(&["check", &game, &proof, "--json"]).json();
    assert_eq!((&checked["winner"], &checked["capture_round"]), (&found["winner"], &found["capture_round"]));
    assert!(scratch.read("proof.json").contains("\"table\""));
}
