//! `sy solve --checkpoint`

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rstest::rstest;

use crate::support::{Run, Scratch, root, sy};

/// A checkpoint of `instances/fork.json` in format 1. Never write it anew.
const FORMAT_1: &[u8] = include_bytes!("../data/fork.checkpoint");

fn records(run: &Run) -> u64 {
    let count = run.stderr.split("resuming from ").nth(1).and_then(|rest| rest.split(' ').next());
    count.and_then(|count| count.parse().ok()).unwrap_or_else(|| panic!("{run:#?}"))
}

#[test]
fn a_checkpoint_of_format_1_opens() {
    let scratch = Scratch::new();
    let (saved, proof) = (scratch.write("saved", FORMAT_1), scratch.path("proof.json"));
    let run =
        sy(&["solve", "instances/fork.json", "--checkpoint", &saved, "--certificate", &proof, "--json"]);
    assert!(records(&run) > 5);
    assert_eq!(run.json()["capture_round"], 5);
    sy(&["check", "instances/fork.json", &proof]).success();
}

/// No solve begins the relaxed search any more, but one goes on with it.
#[test]
fn the_relaxed_records_of_format_1_still_give_their_proof() {
    let (scratch, game) = (Scratch::new(), "tests/data/relaxed.json");
    let saved = scratch.write("saved", include_bytes!("../data/relaxed.checkpoint"));
    let (proof, without) = (scratch.path("proof.json"), "opening,table,walks,counting");
    let solve = ["solve", game, "--engine", "search", "--without", without, "--threads", "1", "--json"];
    let run = sy(&[&solve[..], &["--checkpoint", &saved, "--certificate", &proof]].concat());
    assert_eq!(run.json()["winner"], "hider");
    assert!(std::fs::read_to_string(&proof).unwrap().contains(r#""relaxed":true"#));
    sy(&["check", game, &proof]).success();
}

#[rstest]
fn a_resumed_solve_has_the_same_answer_and_a_proof(
    #[values("small-city", "double-move", "last-ticket", "grid-sweep", "petersen")] name: &str,
    #[values("saved", "saved.gz")] file: &str,
) {
    let (scratch, game) = (Scratch::new(), format!("instances/{name}.json"));
    let (saved, proof) = (scratch.path(file), scratch.path("proof.json"));
    let first = sy(&["solve", &game, "--checkpoint", &saved, "--json", "--decide"]).json();
    let second = sy(&["solve", &game, "--checkpoint", &saved, "--json", "--decide", "--certificate", &proof]);
    assert!(records(&second) > 0);
    assert_eq!(second.json()["winner"], first["winner"]);
    assert_eq!(sy(&["check", &game, &proof, "--json"]).json()["winner"], first["winner"]);
}

#[test]
fn a_resumed_solve_writes_its_page() {
    let scratch = Scratch::new();
    let (saved, page) = (scratch.write("saved", FORMAT_1), scratch.path("page.html"));
    let run = sy(&["solve", "instances/fork.json", "--checkpoint", &saved, "--html", &page]);
    assert!(records(&run) > 5 && run.status == Some(0), "{run:#?}");
    assert!(scratch.read("page.html").contains("3a"));
}

#[test]
fn a_killed_solve_leaves_a_checkpoint_that_a_short_run_does_not_harm() {
    let scratch = Scratch::new();
    let saved = scratch.path("saved");
    let solve = ["solve", "instances/city.json", "--threads", "1", "--checkpoint", &saved, "--time-limit"];
    let mut command = Command::new(env!("CARGO_BIN_EXE_sy"));
    let mut child = command.current_dir(root()).args(solve).arg("60").stdout(Stdio::null()).spawn().unwrap();
    let started = Instant::now();
    while !std::fs::exists(&saved).unwrap() && started.elapsed() < Duration::from_secs(50) {
        std::thread::sleep(Duration::from_millis(20));
    }
    child.kill().unwrap();
    assert!(!child.wait().unwrap().success());
    let before = std::fs::read(&saved).unwrap();
    assert_eq!(sy(&[&solve[..], &["0"]].concat()).status, Some(3));
    assert_eq!(std::fs::read(&saved).unwrap(), before);
    assert!(records(&sy(&[&solve[..], &["2"]].concat())) > 0);
}

fn flipped(place: usize) -> Vec<u8> {
    let mut bytes = FORMAT_1.to_vec();
    bytes[place] ^= 4;
    bytes
}

#[rstest]
#[case::foreign(FORMAT_1.to_vec(), "6", "belongs to another game")]
#[case::cut(FORMAT_1[..FORMAT_1.len() - 30].to_vec(), "5", "damaged or cut short")]
#[case::cut_in_the_checksum(FORMAT_1[..FORMAT_1.len() - 2].to_vec(), "5", "damaged or cut short")]
#[case::changed(flipped(FORMAT_1.len() - 6), "5", "damaged or cut short")]
#[case::text(b"my notes, which took all day\n".to_vec(), "5", "not a checkpoint")]
#[case::empty(Vec::new(), "5", "not a checkpoint")]
fn a_wrong_file_is_refused_and_kept(#[case] bytes: Vec<u8>, #[case] rounds: &str, #[case] cause: &str) {
    let scratch = Scratch::new();
    let saved = scratch.write("saved", &bytes);
    sy(&["solve", "instances/fork.json", "--rounds", rounds, "--checkpoint", &saved]).assert_refused(cause);
    assert_eq!(std::fs::read(&saved).unwrap(), bytes);
}
