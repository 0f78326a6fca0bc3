//! `sy geo`.

use rstest::rstest;
use serde_json::json;

use crate::support::{sy, sy_with_input};

#[rstest]
fn the_nine_vertex_example_is_won_only_by_2(#[values("auto", "plain")] engine: &str) {
    let result = sy(&["geo", "solve", "instances/geography.json", "--engine", engine, "--json"]).json();
    assert_eq!((&result["winner"], &result["winning_moves"]), (&json!("first"), &json!(["2"])));
    assert_eq!(
        result["line"],
        json!(["1", "2", "4", "5", if result["line"][4] == "3" { "3" } else { "7" }, "9"])
    );
}

#[rstest]
#[case("a b\nb c\nc d\nd a\n", &[], "first", "matching")]
#[case("a b\nb c\nc d\nd a\n", &["--edge"], "second", "elimination")]
#[case("a b\nb c\nc a\n", &["--edge"], "first", "search")]
#[case("a b\nb c\nc a\n", &["--directed"], "second", "search")]
#[case("b a\n", &["--directed"], "second", "search")]
fn the_method_fits_the_game(
    #[case] edges: &str,
    #[case] flags: &[&str],
    #[case] winner: &str,
    #[case] method: &str,
) {
    let result =
        sy_with_input(&[&["geo", "solve", "-", "--start", "a", "--json"], flags].concat(), edges).json();
    assert_eq!((&result["winner"], &result["method"]), (&json!(winner), &json!(method)));
}

#[rstest]
#[case::a_copy_follows("a 1 0\ne 2 0", "first")]
#[case::a_copy_cannot_lead("e 2 0\na 1 0", "second")]
fn a_formula_is_played_in_each_form(
    #[case] prefix: &str,
    #[case] winner: &str,
    #[values("--json", "--edge", "--planar")] form: &str,
) {
    let graph =
        sy_with_input(&["geo", "from-qbf", "-", form], format!("p cnf 2 2\n{prefix}\n1 -2 0\n-1 2 0\n"))
            .success();
    let variant: &[&str] = if form == "--edge" { &["--edge"] } else { &[] };
    assert_eq!(
        sy_with_input(&[&["geo", "solve", "-", "--json"], variant].concat(), graph).json()["winner"],
        winner
    );
}

#[test]
fn a_start_is_assumed_aloud_and_a_wrong_one_is_refused() {
    assert!(
        sy_with_input(&["geo", "solve", "-"], "a b\n").stderr.contains("starts on the first vertex, \"a\"")
    );
    sy(&["geo", "solve", "instances/geography.json", "--start", "-2"]).assert_refused("no vertex \"-2\"");
}

#[test]
fn no_time_gives_no_winner() {
    let run = sy(&["geo", "solve", "instances/geography.json", "--time-limit", "0", "--json"]);
    assert_eq!((run.status, &run.json()["winner"]), (Some(3), &json!("unknown")));
}

#[rstest]
#[case("2,4", "first", &["5"])]
#[case("1,2,4", "first", &["5"])]
#[case("3", "second", &["9"])]
#[case("3,9", "second", &[])]
fn a_game_under_way_is_solved_for_the_player_to_move(
    #[case] after: &str,
    #[case] winner: &str,
    #[case] replies: &[&str],
) {
    let result = sy(&["geo", "solve", "instances/geography.json", "--after", after, "--json"]).json();
    assert_eq!((&result["winner"], &result["winning_moves"]), (&json!(winner), &json!(replies)));
}

#[rstest]
#[case("4", "no edge leads from 1 to 4")]
#[case("2,4,6,8,4", "already been on 4")]
#[case("2,x", "no vertex \"x\"")]
fn an_illegal_move_is_named(#[case] after: &str, #[case] cause: &str) {
    sy(&["geo", "solve", "instances/geography.json", "--after", after]).assert_refused(cause);
}
