//! Saving a typed game, and resuming it.

use serde_json::{Value, json};

use crate::support::{Run, Scratch, sy, sy_with_input};

const CITY: &str = "instances/small-city.json";

fn typed(lines: &str, flags: &[&str]) -> Run {
    sy_with_input(&[&["track", CITY, "--json", "--no-advice"], flags].concat(), lines)
}

fn possible(run: Run) -> Value {
    serde_json::from_str::<Value>(run.success().lines().last().unwrap()).unwrap()["possible"].take()
}

#[test]
fn a_game_goes_on_where_it_stopped_and_keeps_its_comments() {
    let scratch = Scratch::new();
    let log = scratch.write("game.log", "# Friday\r\nhider taxi");
    typed("undo\nhider bus\n", &["--save", &log]).success();
    assert_eq!(possible(typed("seekers 2 10 7\n", &["--save", &log])), json!(["6", "8"]));
    assert_eq!(scratch.read("game.log"), "# Friday\nhider taxi\nundo\nhider bus\nseekers 2 10 7\n");
    assert_eq!(sy(&["track", CITY, &log, "--json", "--no-advice"]).json()["possible"], json!(["6", "8"]));
}

#[test]
fn save_begins_a_file_in_mid_game_and_never_overwrites_one() {
    let scratch = Scratch::new();
    let (old, new) = (scratch.write("old.log", "hider taxi\n"), scratch.path("new.log"));
    let run = typed(&format!("hider bus\nsave {}\nsave {}\nseekers 2 10 7\n", json!(old), json!(new)), &[]);
    assert!(run.stderr.contains("old.log exists"), "{run:#?}");
    assert_eq!(
        [scratch.read("old.log"), scratch.read("new.log")],
        ["hider taxi\n", "hider bus\nseekers 2 10 7\n"]
    );
}

#[test]
fn a_file_that_does_not_fit_the_game_is_refused_and_left_alone() {
    let scratch = Scratch::new();
    let text = "hider taxi\nseekers 3 9 8\n";
    let run = typed("hider bus\n", &["--save", &scratch.write("game.log", text)]);
    assert!(run.status == Some(2) && run.stderr.contains("game.log: line 2"), "{run:#?}");
    assert_eq!(scratch.read("game.log"), text);
    assert_eq!(typed("hider bus\n", &["--save", CITY]).status, Some(2));
}

#[test]
fn the_solver_moves_if_the_game_stopped_on_its_turn() {
    let scratch = Scratch::new();
    let log = scratch.write("game.log", "hider at 1\n");
    sy_with_input(&["play", "instances/fork.json", "--terminal", "--save", &log], "").success();
    assert_eq!(scratch.read("game.log"), "hider at 1\nseekers -1\n");
}
