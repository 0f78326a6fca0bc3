//! `sy check`

use rstest::rstest;
use serde_json::json;

use crate::support::{Scratch, files_under, root, sy, sy_with_input};

const PATH: &str = r#"{"edges": [[1, 2], [2, 3], [3, 4]], "hider": "any", "seekers": [1], "schedule": "hhhh", "rules": "cops"}"#;

/// Each file of `tests/certificates` was written in format 1, for the instance beside it. Never
/// write one anew.
#[test]
fn certificates_of_format_1_still_check() {
    let files = files_under(&root().join("tests/certificates"));
    let proofs: Vec<_> = files.iter().filter_map(|path| path.to_str()?.strip_suffix(".proof.json")).collect();
    assert!(proofs.len() >= 8);
    for stem in proofs {
        let verdict = sy(&["check", &format!("{stem}.json"), &format!("{stem}.proof.json"), "--json"]).json();
        assert_eq!(verdict["valid"], true, "{stem}: {verdict}");
    }
}

#[rstest]
#[case("[[1], [2], [3], [4]]", None)]
#[case("[[2], [3], [4]]", Some("round 0: wrong start"))]
#[case("[[1], [3], [4]]", Some("round 1: illegal step from 1 to 3"))]
#[case("[[1], [2], [3]]", Some("round 2: the moves end, and the hider may still be at 4"))]
#[case("[[1], [2, 2]]", Some("round 1: 2 seekers are listed"))]
#[case("[[1], [9]]", Some("round 1: the board has no vertex"))]
fn a_list_of_moves_is_judged_round_by_round(#[case] moves: &str, #[case] flaw: Option<&str>) {
    let scratch = Scratch::new();
    let proof = format!(r#"{{"format": 1, "winner": "seekers", "moves": {moves}}}"#);
    let run = sy_with_input(&["check", &scratch.write("game.json", PATH), "-", "--json"], proof);
    let verdict = run.json();
    assert_eq!((run.status, &verdict["valid"]), (Some(flaw.is_some().into()), &json!(flaw.is_none())));
    match flaw {
        Some(flaw) => assert!(verdict["reason"].as_str().unwrap().starts_with(flaw), "{verdict}"),
        None => assert_eq!((&verdict["capture_by"], &verdict["safe_through"]), (&json!(3), &json!(null))),
    }
}

#[rstest]
#[case("", "the file is empty")]
#[case(r#"{"format": 1, "winner": "seek"#, "cut short")]
#[case(r#"{"format": 2, "winner": "hider"}"#, "upgrade")]
#[case(r#"{"format": 1, "winner": "nobody"}"#, "not a certificate")]
#[case(r#"{"format": 1, "winner": "seekers", "moves": [[1.5]]}"#, "a string or an integer")]
fn a_malformed_file_is_refused(#[case] proof: &str, #[case] cause: &str) {
    sy_with_input(&["check", "instances/fork.json", "-"], proof).assert_refused(cause);
}

#[rstest]
#[case("3", "none", "node 1: round 3: no reply when the seekers see nothing")]
#[case("none", "3", "the round is shown")]
fn a_proof_for_another_schedule_is_wrong(#[case] solved: &str, #[case] checked: &str, #[case] flaw: &str) {
    let proof = sy(&["solve", "instances/fork.json", "--show", solved, "--certificate", "-"]).success();
    let run = sy_with_input(&["check", "instances/fork.json", "-", "--show", checked], proof);
    assert!(
        run.status == Some(1) && run.stdout.starts_with("Not valid: ") && run.stdout.contains(flaw),
        "{run:#?}"
    );
}

#[test]
fn an_escape_must_reach_the_last_round() {
    let proof = r#"{"format": 1, "winner": "hider", "escape": {"through": 1}}"#;
    let run = sy_with_input(&["check", "instances/fork.json", "-"], proof);
    assert!(run.status == Some(1) && run.stdout.contains("the game goes on"), "{run:#?}");
}
