//! `sy expand`

use rstest::rstest;
use serde_json::{Value, json};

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
    let nodes = counterpart["nodes"].as_array().unwrap();
    for (index, node) in nodes.iter().enumerate() {
        assert_eq!(node["winner"] == "seekers", seekers_win(nodes, &index.into()), "{node}");
        let chosen = node["strategy"].as_u64().map(|next| &nodes[next as usize]["winner"]);
        let has_a_winning_move = node["owner"] == node["winner"] && node["next"] != json!([]);
        assert_eq!(chosen, has_a_winning_move.then_some(&node["winner"]), "{node}");
    }
}

#[test]
fn the_strategy_of_an_endless_game_comes_to_a_capture() {
    let game = sy(&["gen", "path", "--n", "5"]).success();
    let nodes = sy_with_input(&["expand", "-"], &*game).json()["nodes"].as_array().unwrap().clone();
    let mut reached = vec![json!(0)];
    for _ in 0..nodes.len() {
        let moves = |index: &Value| match &nodes[index.as_u64().unwrap() as usize] {
            node if node["owner"] == "seekers" => vec![node["strategy"].clone()],
            node => node["next"].as_array().unwrap().clone(),
        };
        reached = reached.iter().flat_map(moves).collect();
    }
    assert!(reached.is_empty());
    let dot = sy_with_input(&["expand", "-", "--format=dot"], game).success();
    assert!(dot.contains("the seekers' winning strategy") && dot.contains("penwidth=3"), "{dot}");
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
