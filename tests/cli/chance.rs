//! `sy chance`, and the chance in the other commands.

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Scratch, sy, sy_with_input};

const FORK: [&str; 3] = ["instances/fork.json", "--show", "none"];

fn on_the_fork(command: &str, flags: &[&str]) -> crate::support::Run {
    sy(&[&[command], &FORK[..], flags].concat())
}

#[rstest]
#[case(&["--show", "none"], "1/2")]
#[case(&[], "1")]
#[case(&["--show", "none", "--against", "random"], "11/12")]
fn the_fork_has_its_fractions_and_their_certificates_check(#[case] flags: &[&str], #[case] exact: &str) {
    let scratch = Scratch::new();
    let (proof, shows) = (scratch.path("chance.json.gz"), &flags[..flags.len().min(2)]);
    let found = sy(&[&["chance", FORK[0], "--json", "--certificate", &proof], flags].concat());
    let checked = sy(&[&["check", FORK[0], &proof, "--json"], shows].concat());
    assert_eq!((found.status, checked.status), (Some(0), Some(0)));
    let (found, checked) = (found.json(), checked.json());
    assert_eq!((&found["exact"], &checked["valid"]), (&json!(exact), &json!(true)));
    for field in ["at_least", "at_most", "exact", "against"] {
        assert_eq!(found[field], checked[field]);
    }
}

#[test]
fn the_first_mixed_move_is_in_words_and_in_the_line() {
    assert!(on_the_fork("chance", &[]).success().contains("round 4: to 2a or 2b, each half of the time."));
    let turns = json!([{"seekers": ["2a"], "probability": 0.5}, {"seekers": ["2b"], "probability": 0.5}]);
    assert_eq!(on_the_fork("chance", &["--json"]).json()["line"][4]["turns"], turns);
}

#[test]
fn a_certificate_for_another_game_fails_its_check() {
    let proof = on_the_fork("chance", &["--certificate", "-"]).success();
    let checked = sy_with_input(&["check", FORK[0], "-", "--json"], proof);
    assert_eq!((checked.status, &checked.json()["valid"]), (Some(1), &json!(false)));
}

#[test]
fn a_limit_leaves_bounds_a_certificate_and_status_3() {
    let (scratch, game) = (Scratch::new(), "benches/chance/hide-grid6-2-r16.json");
    let proof = scratch.path("chance.json");
    let run = sy(&["chance", game, "--time-limit", "2", "--json", "--certificate", &proof]);
    let (found, checked) = (run.json(), sy(&["check", game, &proof, "--json"]).json());
    assert_eq!(run.status, Some(3));
    assert!(found["at_least"].as_f64() <= checked["at_least"].as_f64());
    assert!(checked["at_most"].as_f64() <= found["at_most"].as_f64() && found["exact"].is_null());
}

#[rstest]
#[case(&["chance", "instances/petersen.json"], "a chance needs a last round")]
#[case(&["chance", "instances/fork.json", "--rounds", "1001"], "the limit for a chance is 1000")]
#[case(&["chance", "instances/fork.json", "--gap", "-1"], "a number from 0 to 1")]
#[case(&["compare", "instances/fork.json", "--gap", "0.1"], "need --chance")]
#[case(&["chance", "instances/fork.json", "--rule", "seekers_moving=1"], "needs `seekers_may_pass`")]
fn what_cannot_be_answered_is_refused(#[case] arguments: &[&str], #[case] cause: &str) {
    sy(arguments).assert_refused(cause);
}

#[test]
fn a_comparison_gives_and_plots_each_chance() {
    let scratch = Scratch::new();
    let flags = ["--chance", "--schedule", "1,5", "--json", "--svg", &scratch.path("plot.svg")];
    let found = sy(&[&["compare", FORK[0]], &flags[..]].concat()).json();
    let rows = [&found["hide_only"], &found["given"], &found["schedules"][0], &found["all_show"]];
    assert_eq!(rows.map(|row| row["chance"]["exact"].as_str().unwrap()), ["1/2", "1", "1/2", "1"]);
    let cut = found["given"]["chance_by_rounds"].as_array().unwrap().iter();
    assert_eq!(
        cut.map(|cell| cell["at_most"].as_f64().unwrap()).collect::<Vec<_>>(),
        [0.0, 0.0, 0.0, 0.0, 1.0]
    );
    let plot = scratch.read("plot.svg");
    assert!(roxmltree::Document::parse(&plot).is_ok() && plot.matches("<circle").count() == 4 * 6);
}

#[test]
fn a_picture_shades_where_the_hider_is() {
    let picture = on_the_fork("draw", &["--chance", "--panels", "4"]).success();
    assert!(roxmltree::Document::parse(&picture).is_ok());
    assert!(picture.matches(">50%<").count() == 2 && picture.contains("exactly 1/2"));
}

#[test]
fn a_hiders_win_points_to_the_chance() {
    assert!(on_the_fork("solve", &[]).success().contains("`sy chance`"));
    assert!(!sy(&["solve", FORK[0]]).success().contains("`sy chance`"));
}

fn advice(log: &str, flags: &[&str]) -> Value {
    let flags = [&["track"], &FORK[..], &["-", "--json"], flags].concat();
    sy_with_input(&flags, log).json()["advice"].take()
}

#[test]
fn the_seekers_are_advised_to_toss_a_coin() {
    let log = "hider\nseekers -1\nhider\nseekers 0\nhider\nseekers 1\nhider\n";
    let mut moves = std::collections::BTreeSet::new();
    for seed in 0..12 {
        let advice = advice(log, &["--seed", &seed.to_string()]);
        let number = |value: &Value| value.as_f64().unwrap();
        let odds = [&advice["probability"], &advice["chance"]["at_least"], &advice["chance"]["at_most"]];
        assert!(odds.into_iter().all(|odds| (number(odds) - 0.5).abs() < 0.01), "{advice}");
        assert_eq!(advice["chance"]["from_round"], 0);
        moves.insert(advice["lines"][0].as_str().unwrap().to_owned());
    }
    assert_eq!(Vec::from_iter(moves), ["seekers 2a", "seekers 2b"]);
}

#[test]
fn the_hider_is_advised_to_toss_one_too() {
    let advice = advice("hider at 1\nseekers -1\n", &["--side", "hider", "--seed", "1"]);
    assert!((advice["probability"].as_f64().unwrap() - 0.5).abs() < 0.01, "{advice}");
    assert_eq!(advice["runners_up"].as_array().unwrap().len(), 1);
}
