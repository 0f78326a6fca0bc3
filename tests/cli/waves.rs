//! `sy split --share replies` and `--share table`, with the recipe for GNU Parallel. `tests/cluster` has the others.

use std::fs;
use std::process::Command;

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Run, Scratch, files_under, installed, root, sy};

const TOWN: &str = "benches/ladder/games/mixed-town60-2.json";

fn split(scratch: &Scratch, name: &str, share: &str, game: &[&str]) -> String {
    let folder = scratch.path(name);
    sy(&[&["split", "--share", share, "--parts", "4", "--out", &folder], game].concat()).success();
    folder
}

/// Says whether there was a part to run.
fn run_a_wave(folder: &str) -> bool {
    let jobs = sy(&["merge", folder, "--list"]).stdout;
    jobs.lines().for_each(|job| drop(sy(&["run-part", job]).success()));
    !jobs.is_empty()
}

/// Runs all that is left, checks the certificate, and returns the merge's report.
#[track_caller]
fn finish(scratch: &Scratch, folder: &str) -> Value {
    while run_a_wave(folder) {}
    let proof = scratch.path("proof.json");
    let merged = sy(&["merge", folder, "--json", "--certificate", &proof]).json();
    let checked = sy(&["check", &format!("{folder}/instance.json"), &proof, "--json"]).json();
    assert_eq!((&checked["valid"], &checked["winner"]), (&json!(true), &merged["winner"]));
    merged
}

#[rstest]
#[case("replies", &["instances/small-city.json"], "seekers", None)]
#[case("replies", &["benches/tall/decide/game-city199-5.json"], "seekers", None)]
#[case("table", &["instances/petersen.json", "--seekers", "2"], "hider", None)]
#[case("table", &["benches/ladder/games/show-town250-2.json"], "seekers", Some(23))]
#[case("table", &[TOWN], "seekers", None)]
#[case("table", &[TOWN, "--rounds", "14"], "hider", None)]
#[case("table", &["instances/city.json", "--seekers-at", "1,50"], "hider", None)]
fn the_waves_give_the_verdict_and_a_proof(
    #[case] share: &str,
    #[case] game: &[&str],
    #[case] winner: &str,
    #[case] capture_round: Option<u32>,
) {
    let scratch = Scratch::new();
    let merged = finish(&scratch, &split(&scratch, "jobs", share, game));
    assert_eq!((&merged["winner"], &merged["capture_round"]), (&json!(winner), &json!(capture_round)));
    assert!(
        merged["chain_seconds"].as_f64() <= merged["part_seconds"].as_f64() && merged["rerun"] == json!([])
    );
}

#[test]
fn missing_damaged_and_foreign_parts_are_listed_and_run_again() {
    let scratch = Scratch::new();
    let folder = split(&scratch, "jobs", "table", &[TOWN]);
    let other = split(&scratch, "other", "table", &[TOWN, "--rounds", "12"]);
    assert!(run_a_wave(&folder) && run_a_wave(&other));
    let result = |part: u32| format!("{folder}/part-{part}.result");
    let whole = fs::read(result(2)).unwrap();
    fs::rename(result(1), result(4)).unwrap();
    fs::write(result(2), &whole[..whole.len() - 3]).unwrap();
    fs::copy(format!("{other}/part-3.result"), result(3)).unwrap();
    let run = sy(&["merge", &folder, "--json", "--partial"]);
    assert_eq!((run.status, &run.json()["winner"]), (Some(3), &json!("unknown")));
    assert_eq!(run.json()["rerun"], json!([1, 2, 3, 4]));
    let text = sy(&["merge", &folder]).stdout;
    for line in
        ["1: it has no result", "2: the result is damaged", "another game", "another part", "again: 1-4\n"]
    {
        assert!(text.contains(line), "{line} in {text}");
    }
    assert_eq!(finish(&scratch, &folder)["winner"], "seekers");
}

#[test]
fn a_layer_that_is_damaged_later_is_computed_before_its_readers() {
    let scratch = Scratch::new();
    let folder = split(&scratch, "jobs", "table", &[TOWN]);
    run_a_wave(&folder);
    assert_eq!(sy(&["merge", &folder, "--json"]).json()["waves"], 2);
    let (result, job) = (format!("{folder}/part-2.result"), format!("{folder}/part-2.json"));
    let mut bytes = fs::read(&result).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    fs::write(&result, bytes).unwrap();
    fs::remove_file(&job).unwrap();
    sy(&["run-part", &format!("{folder}/part-5.json")])
        .assert_refused("part-2.result: the result is damaged");
    assert_eq!(sy(&["merge", &folder, "--list"]).stdout, job + "\n");
    fs::write(format!("{folder}/wave-2.plan"), "").unwrap();
    assert_eq!(finish(&scratch, &folder)["winner"], "seekers");
}

/// The folders in `tests/data` are in format 2, and were left in the middle of a run. Never write them anew.
#[rstest]
#[case("table-waves", "hider")]
#[case("replies-waves", "seekers")]
fn a_split_of_format_2_goes_on(#[case] name: &str, #[case] winner: &str) {
    let scratch = Scratch::new();
    for file in files_under(&root().join("tests/data").join(name)) {
        scratch.write(&format!("jobs/{}", file.file_name().unwrap().display()), fs::read(&file).unwrap());
    }
    let first = sy(&["merge", &scratch.path("jobs"), "--json"]).json();
    assert!(
        first["waves"] == 2 && first["rerun"].as_array().unwrap().iter().all(|part| part != 1),
        "{first}"
    );
    assert_eq!(finish(&scratch, &scratch.path("jobs"))["winner"], winner);
}

#[test]
fn a_job_that_an_editor_has_saved_is_the_same_job() {
    let scratch = Scratch::new();
    let folder = split(&scratch, "jobs", "replies", &["instances/small-city.json"]);
    let job: Value = serde_json::from_str(&scratch.read("jobs/part-1.json")).unwrap();
    let saved = scratch.write("saved.json", format!("\u{feff}{job:#}").replace('\n', "\r\n"));
    sy(&["run-part", &saved, "--result", &format!("{folder}/part-1.result")]).success();
    assert_eq!(sy(&["merge", &folder, "--json"]).json()["winner"], "seekers");
}

#[test]
fn tables_that_decide_nothing_end_in_unknown() {
    let scratch = Scratch::new();
    let folder = split(&scratch, "jobs", "table", &["instances/small-city.json", "--rounds", "8"]);
    while run_a_wave(&folder) {}
    let run = sy(&["merge", &folder]);
    assert_eq!(run.status, Some(3));
    assert!(
        run.stdout.contains("nothing more to try") && run.stdout.contains("No winner follows"),
        "{}",
        run.stdout
    );
}

#[rstest]
#[case("replies", &["instances/grid-sweep.json"], "no replies to share out")]
#[case("table", &["instances/city.json", "--seekers", "6"], "placings, and the limit is")]
#[case("table", &["instances/petersen.json", "--rules", "hunters"], "has no table")]
fn a_game_that_cannot_be_shared_so_is_refused(
    #[case] share: &str,
    #[case] game: &[&str],
    #[case] cause: &str,
) {
    let scratch = Scratch::new();
    let folder = scratch.path("jobs");
    sy(&[&["split", "--share", share, "--parts", "4", "--out", &folder], game].concat())
        .assert_refused(cause);
    assert!(!fs::exists(folder).unwrap());
}

#[test]
fn a_certificate_overwrites_no_file_of_the_split() {
    let scratch = Scratch::new();
    let folder = split(&scratch, "jobs", "table", &[TOWN]);
    for name in ["wave-1.plan", "part-1.json", "part-9.result", "split.json"] {
        sy(&["merge", &folder, "--certificate", &format!("{folder}/{name}")])
            .assert_refused("would overwrite");
    }
}

#[rstest]
fn the_recipe_repeats_a_part_that_was_killed_or_damaged_later(#[values("moves", "table")] share: &str) {
    if !cfg!(unix) || !installed("parallel") {
        return;
    }
    let scratch = Scratch::new();
    let folder = split(&scratch, "my jobs", share, &["instances/petersen.json", "--seekers", "3"]);
    let killed = scratch.path("killed");
    let script = "#!/bin/sh\nif [ \"$1\" = run-part ] && mkdir \"$KILLED\"; then kill -9 $$; fi\nexec \"$REAL_SY\" \"$@\"\n";
    let stand_in = scratch.write("sy", script);
    assert!(Command::new("chmod").args(["+x", &stand_in]).status().unwrap().success());
    let recipe = || {
        let mut command = Command::new("recipes/waves");
        command.current_dir(root()).args([&folder, "recipes/parallel", "--threads", "1"]);
        command.envs([("SY", &stand_in), ("KILLED", &killed), ("PARALLEL_HOME", &scratch.path(""))]);
        Run::of(command.env("REAL_SY", env!("CARGO_BIN_EXE_sy")).output().unwrap()).success()
    };
    assert!(recipe().contains("The seekers win") && fs::exists(&killed).unwrap());
    let last = sy(&["merge", &folder, "--json"]).json()["parts"].clone();
    fs::write(format!("{folder}/part-{last}.result"), "").unwrap();
    assert_eq!(recipe().matches("is finished").count(), 1);
    sy(&["check", &format!("{folder}/instance.json"), &format!("{folder}/proof.json.gz")]).success();
}
