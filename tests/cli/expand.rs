//! `sy expand`

use rstest::rstest;
use serde_json::Value;

use crate::support::{sy, sy_with_input};

/// Plays the written graph as a game of perfect information.
fn seekers_win(nodes: &[Value], index: &Value) -> bool {
    let node = &nodes[index.as_u64().unwrap() as usize];
    let next = node["next"].as_array().unwrap();
    match node["owner"].as_str().unwrap() {
        _ if node["belief"].as_array().unwrap().is_empty() => true,
        "seekers" => next.iter().any(|index| seekers_win(nodes, index)),
        _ => !next.is_empty() && next.iter().all(|index| seekers_win(nodes, index)),
    }
}

#[rstest]
fn the_counterpart_has_the_winner_of_the_game(
    #[values("fork", "ferry", "double-move", "ticket-clue", "start-cards")] name: &str,
    #[values("none", "3")] show: &str,
) {
    let game = [&format!("instances/{name}.json"), "--rounds", "5", "--show", show, "--json"];
    let counterpart = sy(&[&["expand"], &game[..]].concat()).json();
    let won = seekers_win(counterpart["nodes"].as_array().unwrap(), &counterpart["start"]);
    assert_eq!(won, sy(&[&["solve"], &game[..]].concat()).json()["winner"] == "seekers");
}

#[test]
fn a_name_stays_text_in_dot() {
    let game = r#"{"edges": [["a\"];", "b"]], "hider": "b", "seekers": ["a\"];"], "schedule": "h"}"#;
    let dot = sy_with_input(&["expand", "-", "--format", "dot"], game).success();
    assert!(dot.starts_with("digraph") && dot.contains(r#"a\"];"#), "{dot}");
}

#[test]
fn a_counterpart_past_the_limit_is_refused() {
    sy(&["expand", "instances/fork.json", "--max-nodes", "5"]).assert_refused("more than 5 nodes");
}
