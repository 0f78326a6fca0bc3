//! `sy split`, `sy run-part` and `sy merge`, where the first moves are shared out

use std::fs;

use rstest::rstest;
use serde_json::json;

use crate::support::{Scratch, sy};

/// Splits a game into the folder `name`, and runs none of its parts.
fn split(scratch: &Scratch, name: &str, game: &[&str], parts: usize) -> String {
    let folder = scratch.path(name);
    sy(&[&["split", "--parts", &parts.to_string(), "--out", &folder], game].concat()).success();
    folder
}

fn run_parts(folder: &str) {
    for job in sy(&["merge", folder, "--list"]).stdout.lines() {
        sy(&["run-part", job, "--threads", "1"]).success();
    }
}

/// Asserts that the merged verdict and its certificate are those of the whole game.
#[track_caller]
fn assert_merges(scratch: &Scratch, folder: &str, game: &[&str]) {
    let proof = scratch.path("proof.json");
    let merged = sy(&["merge", folder, "--certificate", &proof, "--json"]).json();
    let whole = sy(&[&["solve", "--json"], game].concat()).json();
    assert_eq!((&merged["winner"], &merged["capture_round"]), (&whole["winner"], &whole["capture_round"]));
    let checked = sy(&[&["check", "--json"], game, &[&proof]].concat()).json();
    assert_eq!((&checked["valid"], &checked["winner"]), (&json!(true), &whole["winner"]));
    assert_eq!(checked["capture_by"], whole["capture_round"]);
}

const SWEEP: &[&str] = &["instances/grid-sweep.json"];

#[rstest]
#[case(&["instances/fork.json"])]
#[case(&["instances/fork.json", "--show", "none"])]
#[case(&["instances/small-city.json"])]
#[case(&["instances/double-move.json"])]
#[case(&["instances/start-cards.json"])]
#[case(&["instances/petersen.json", "--seekers", "2"])]
#[case(SWEEP)]
fn the_parts_give_the_verdict_and_a_proof(#[case] game: &[&str]) {
    let scratch = Scratch::new();
    let folder = split(&scratch, "jobs", game, 4);
    run_parts(&folder);
    assert_merges(&scratch, &folder, game);
}

#[test]
fn missing_damaged_foreign_and_unfinished_parts_are_listed_and_run_again() {
    let scratch = Scratch::new();
    let folder = split(&scratch, "jobs", SWEEP, 7);
    let other = split(&scratch, "other", &[SWEEP, &["--rounds", "3"]].concat(), 7);
    run_parts(&folder);
    run_parts(&other);
    let result = |part: u32| format!("{folder}/part-{part}.result");
    let whole = fs::read(result(2)).unwrap();
    fs::remove_file(result(1)).unwrap();
    fs::write(result(2), &whole[..whole.len() - 3]).unwrap();
    fs::copy(format!("{other}/part-3.result"), result(3)).unwrap();
    fs::copy(result(4), result(5)).unwrap();
    fs::write(result(7), "").unwrap();
    let proof = scratch.path("proof.json");
    let run = sy(&["merge", &folder, "--json", "--certificate", &proof]);
    assert_eq!((run.status, &run.json()["winner"]), (Some(3), &json!("unknown")));
    assert_eq!(run.json()["rerun"], json!([1, 2, 3, 5, 7]));
    assert!(!fs::exists(proof).unwrap());
    let text = sy(&["merge", &folder]).stdout;
    for line in [
        "1: it has no result",
        "2: the result is damaged",
        "another game",
        "another part",
        "again: 1-3,5,7\n",
    ] {
        assert!(text.contains(line), "{line} in {text}");
    }
    run_parts(&folder);
    assert_merges(&scratch, &folder, SWEEP);
}

#[test]
fn a_part_that_reaches_its_limit_is_unfinished_and_resumes() {
    let scratch = Scratch::new();
    let folder = split(&scratch, "jobs", &["instances/city.json", "--seekers-at", "1,50,100,150"], 1);
    let job = ["run-part", &format!("{folder}/part-1.json"), "--time-limit", "1", "--threads", "1"];
    assert_eq!(sy(&job).status, Some(3));
    let merged = sy(&["merge", &folder, "--json", "--partial"]).json();
    assert_eq!((&merged["winner"], &merged["causes"]), (&json!("unknown"), &json!(["it is not finished"])));
    assert!(sy(&job).stderr.contains("resuming from"));
}

#[test]
fn one_part_may_be_enough_for_a_partial_merge() {
    let scratch = Scratch::new();
    let folder = split(&scratch, "jobs", &["instances/petersen.json", "--seekers", "3", "--decide"], 3);
    sy(&["run-part", &format!("{folder}/part-2.json")]).success();
    assert_eq!(sy(&["merge", &folder, "--json"]).json()["winner"], "unknown");
    let proof = scratch.path("proof.json");
    assert_eq!(
        sy(&["merge", &folder, "--json", "--partial", "--certificate", &proof]).json()["winner"],
        "seekers"
    );
    sy(&["check", &format!("{folder}/instance.json"), &proof]).success();
}

/// `tests/data/fork-split` is in format 1. Never write it anew.
#[test]
fn a_split_of_format_1_opens() {
    let scratch = Scratch::new();
    assert_merges(&scratch, "tests/data/fork-split", &["instances/fork.json"]);
    sy(&["run-part", "tests/data/fork-split/part-1.json", "--result", &scratch.path("result")]).success();
}

#[test]
fn wrong_folders_and_jobs_are_refused() {
    let scratch = Scratch::new();
    let folder = split(&scratch, "jobs", SWEEP, 2);
    assert_eq!(split(&scratch, "jobs", SWEEP, 2), folder);
    sy(&["split", SWEEP[0], "--parts", "3", "--out", &folder]).assert_refused("another split");
    sy(&["merge", "instances"]).assert_refused("it has no split.json");
    sy(&["run-part", "instances/fork.json"]).assert_refused("not a file that `sy split` wrote");
    sy(&["run-part", &format!("{folder}/split.json")]).assert_refused("describes the whole split");
    let job = scratch.read("jobs/part-2.json");
    for (from, to, cause) in
        [("\"format\": 1", "\"format\": 3", "upgrade sy"), ("\"part\": 2", "\"part\": 3", "limit of 2")]
    {
        sy(&["run-part", &scratch.write("job.json", job.replacen(from, to, 1))]).assert_refused(cause);
    }
}
