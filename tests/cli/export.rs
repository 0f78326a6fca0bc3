//! `sy export`, with outside solvers where they are installed.

use std::process::{Command, Stdio};

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Scratch, installed, root, sy_with_input};

/// Asserts that each installed solver that reads the export finds it true exactly if `won`.
fn assert_solvers_find(instance: &Value, won: bool) {
    let formula = sy_with_input(&["export", "-"], instance.to_string()).success();
    let quantified = formula.lines().any(|line| line.starts_with("e "));
    let scratch = Scratch::new();
    let path = scratch.write("formula", formula);
    for solver in
        ["depqbf", "cadical"].into_iter().take(if quantified { 1 } else { 2 }).filter(|name| installed(name))
    {
        let status = Command::new(solver).arg(&path).stdout(Stdio::null()).status().unwrap();
        assert_eq!(status.code(), Some(if won { 10 } else { 20 }), "{solver} on {instance}");
    }
}

#[test]
fn outside_solvers_agree_on_the_plain_cases() {
    for line in std::fs::read_to_string(root().join("tests/data/plain.jsonl")).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        assert_solvers_find(&case["instance"], case["winner"] == "seekers");
    }
}

/// The rules that cannot be exported are taken out of each case.
#[test]
fn outside_solvers_agree_on_sight_and_lazy_or_flying_seekers() {
    let mut winners = Vec::new();
    for line in include_str!("../data/variants.jsonl").lines() {
        let mut instance = serde_json::from_str::<Value>(line).unwrap()["instance"].take();
        if instance["rules"].is_string() || instance["schedule"].get("repeat").is_some() {
            continue;
        }
        let plain = json!({"transport_visible": false, "black_tickets": 0, "double_moves": 0, "seekers_share": true,
                           "tickets": {"taxi": null, "bus": null, "underground": null}});
        instance["rules"].as_object_mut().unwrap().extend(plain.as_object().unwrap().clone());
        if sy_with_input(&["export", "-"], instance.to_string()).status == Some(0) {
            let truth =
                sy_with_input(&["solve", "-", "--json", "--engine", "plain"], instance.to_string()).json();
            winners.push(truth["winner"] == "seekers");
            assert_solvers_find(&instance, truth["winner"] == "seekers");
        }
    }
    assert!(winners.len() > 50 && winners.contains(&true) && winners.contains(&false), "{winners:?}");
}

#[rstest]
#[case::no_round(json!({"seekers": [0], "schedule": ""}), false)]
#[case::caught_at_the_start(json!({"seekers": [0, 1, 2], "schedule": ""}), true)]
#[case::no_seeker(json!({"seekers": [], "schedule": "hs"}), false)]
#[case::no_move(json!({"seekers": 0, "schedule": "ss", "edges": []}), true)]
#[case::apart(json!({"seekers": {"count": 2, "among": [0, 1]}, "schedule": "", "hider": [0, 1]}), true)]
fn degenerate_games_are_accepted(#[case] fields: Value, #[case] won: bool) {
    let mut instance = json!({"vertices": [0, 1, 2], "edges": [[0, 1], [1, 2]], "hider": "any"});
    instance.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    assert_solvers_find(&instance, won);
}

const PATH: &str =
    r#"{"edges": [["a\nb", "c"], ["c", "d"]], "hider": "d", "seekers": ["a\nb"], "schedule": "hh"}"#;

#[test]
fn comments_name_each_move_and_keep_to_their_lines() {
    let formula = sy_with_input(&["export", "-"], PATH).success();
    let comments = formula.split("p cnf").next().unwrap();
    assert!(comments.lines().all(|line| line.starts_with("c ")), "{formula}");
    assert!(comments.contains("c move 2 0 1 \"a\\nb\"\nc move 2 1 1 \"c\"\n"), "{formula}");
}

#[rstest]
#[case(&["--rules", "board-game"], "`seekers_share: false`, `transport_visible`")]
#[case(&["--rule", "double_moves=1"], "does not support `double_moves`")]
#[case(&["--repeat", "hs"], "no last round")]
fn what_cannot_be_exported_is_refused_by_name(#[case] flags: &[&str], #[case] cause: &str) {
    sy_with_input(&[&["export", "-"], flags].concat(), PATH).assert_refused(cause);
}
