//! `sy compare`

use rstest::rstest;
use serde_json::json;

use crate::support::{Scratch, sy, sy_with_input};

#[rstest]
fn one_show_wins_the_fork_in_three_rounds_only(#[values(2, 3, 5)] j: u32, #[values(1, 3)] more: u32) {
    let fork = sy(&["gen", "fork", "--j", &j.to_string(), "--k", &(j + more).to_string()]).success();
    let found = sy_with_input(&["compare", "-", "--json"], fork).json();
    assert_eq!((&found["hide_only"]["winner"], &found["complete"]), (&json!("hider"), &json!(true)));
    assert_eq!(found["all_show"]["capture_round"], j + more);
    assert_eq!(found["single_shows"], json!([j - 1, j, j + 1]));
    assert_eq!(found["fewest_shows"].as_array().map(Vec::len), Some(1));
}

#[rstest]
#[case(&["instances/path-sweep.json", "--rounds", "20"], json!([]))]
#[case(&["instances/fork.json", "--rounds", "4"], json!(null))]
#[case(&["instances/fork.json", "--rounds", "0"], json!(null))]
fn the_fewest_shows_may_be_none_or_not_exist(#[case] game: &[&str], #[case] fewest: serde_json::Value) {
    let found = sy(&[&["compare", "--json"], game].concat()).json();
    assert_eq!((&found["fewest_shows"], &found["complete"]), (&fewest, &json!(true)));
}

#[test]
fn further_schedules_get_a_row_each_and_the_plot_is_written() {
    let scratch = Scratch::new();
    let flags = ["--schedule", "hs", "--schedule", "1,5", "--svg", &scratch.path("plot.svg")];
    let table = sy(&[&["compare", "instances/fork.json"], &flags[..]].concat()).success();
    assert!(table.contains("hs         2, 4   seekers  5\n1,5        1, 5   hider "), "{table}");
    assert!(table.contains("One show is enough in rounds 2-4."), "{table}");
    // Three single shows, one to five shows, and two in the legend.
    assert_eq!(scratch.read("plot.svg").matches("<circle").count(), 3 + 5 + 2);
}

#[test]
fn a_limit_leaves_it_incomplete() {
    let run = sy(&["compare", "instances/city.json", "--time-limit", "0.3", "--json"]);
    assert_eq!((run.status, &run.json()["complete"]), (Some(3), &json!(false)));
}

#[rstest]
#[case(&["--repeat", "hs"], "needs a last round")]
#[case(&["--schedule", "hxs"], "round 2 is 'x'")]
#[case(&["--schedule", "hhhhhs"], "it has 6 rounds, but the game has 5")]
#[case(&["--schedule", "2,9"], "past the last round")]
fn bad_schedules_are_refused(#[case] flags: &[&str], #[case] cause: &str) {
    sy(&[&["compare", "instances/fork.json"], flags].concat()).assert_refused(cause);
}
