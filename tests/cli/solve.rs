//! `sy solve`

use std::process::{Command, Stdio};

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Scratch, root, sy, sy_with_input};

/// A game that the plain engine cannot finish.
const HARD: [&str; 6] = ["solve", "instances/city.json", "--engine", "plain", "--json", "--decide"];

fn bounds(result: &Value) -> Value {
    ["winner", "capture_round", "capture_by", "safe_through"].map(|field| result[field].clone()).into()
}

#[rstest]
#[case("3", json!(["seekers", 5, 5, 4]))]
#[case("none", json!(["hider", null, null, 5]))]
fn the_result_has_the_bounds(
    #[case] show: &str,
    #[case] expected: Value,
    #[values("auto", "plain")] engine: &str,
) {
    let result = sy(&["solve", "instances/fork.json", "--show", show, "--engine", engine, "--json"]).json();
    assert_eq!(bounds(&result), expected);
    assert!(result["engine"].is_string() && result["seconds"].is_number());
}

#[test]
fn a_win_for_the_hider_is_explained() {
    let report = sy(&["solve", "instances/fork.json", "--show", "none"]).success();
    assert!(report.starts_with("The hider wins: no capture is certain by round 5.\n"), "{report}");
    assert!(report.contains("by luck") && report.contains("the hider may be at"), "{report}");
}

#[rstest]
#[case("--time-limit", "0.2")]
#[case("--memory-limit", "64M")]
fn a_limit_gives_unknown_and_no_certificate(#[case] flag: &str, #[case] limit: &str) {
    let scratch = Scratch::new();
    let proof = scratch.write("proof.json", "kept");
    let run = sy(&[&HARD[..], &[flag, limit, "--certificate", &proof]].concat());
    assert_eq!((run.status, &run.json()["winner"]), (Some(3), &json!("unknown")), "{run:#?}");
    assert_eq!(scratch.read("proof.json"), "kept");
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_ends_with_what_is_proved() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sy"));
    let child = command
        .current_dir(root())
        .args(HARD)
        .args(["--memory-limit", "2G"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let handles_it = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(caught.trim(), 16).unwrap() >> (rustix::process::Signal::INT.as_raw() - 1) & 1
            == 1
    };
    while !handles_it() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    rustix::process::kill_process(rustix::process::Pid::from_child(&child), rustix::process::Signal::INT)
        .unwrap();
    let output = child.wait_with_output().unwrap();
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &result["winner"]), (Some(3), &json!("unknown")));
}

#[rstest]
#[case("sat", "the `sat` engine does not support shows")]
#[case("fixpoint", "no last round")]
fn an_engine_refuses_a_game_that_it_does_not_play(#[case] engine: &str, #[case] cause: &str) {
    sy(&["solve", "instances/fork.json", "--engine", engine]).assert_refused(cause);
}

#[test]
fn a_certificate_never_replaces_the_instance() {
    let scratch = Scratch::new();
    let game = scratch.write("game.json", include_str!("../../instances/fork.json"));
    sy(&["solve", &game, "--certificate", &game]).assert_refused("overwrite the instance");
}

#[rstest]
#[case("300", json!(["seekers", 600, 600, 599]))]
#[case("none", json!(["hider", null, null, 600]))]
fn a_wide_board_and_a_long_game_have_a_proof(#[case] show: &str, #[case] expected: Value) {
    let (scratch, fork) = (Scratch::new(), sy(&["gen", "fork", "--j", "300", "--k", "600"]).success());
    let proof = scratch.path("proof.json.gz");
    let solved = sy_with_input(&["solve", "-", "--show", show, "--json", "--certificate", &proof], &*fork);
    assert_eq!(bounds(&solved.json()), expected);
    assert_eq!(
        bounds(&sy_with_input(&["check", "-", &proof, "--show", show, "--json"], fork).json()),
        expected
    );
}
