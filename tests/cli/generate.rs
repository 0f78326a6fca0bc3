//! `sy gen`, `sy convert`, `sy schema`, and the flags that change a game.

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Run, Scratch, root, sy, sy_with_input};

fn run(command: &str) -> Run {
    sy(&command.split(' ').collect::<Vec<_>>())
}

#[rstest]
#[case("fork --rounds 2", "schedule", json!({"rounds": 2, "show": []}))]
#[case("fork --rounds 9", "schedule", json!({"rounds": 9, "show": [3]}))]
#[case("fork --show all", "schedule", json!({"repeat": "s", "rounds": 5}))]
#[case("fork --repeat hs", "schedule", json!({"repeat": "hs"}))]
#[case("fork --repeat hs --rounds 5", "schedule", json!({"rounds": 5, "show": [2, 4]}))]
#[case("fork --seekers-at -2,-1", "seekers", json!(["-2", "-1"]))]
#[case("fork --hider -1,2a", "hider", json!(["-1", "2a"]))]
#[case("path --show none", "schedule", json!({"repeat": "h"}))]
#[case("path --rules board-game", "schedule", json!({"rounds": 24, "show": [3, 8, 13, 18, 24]}))]
#[case("path --rule double-moves=1", "rules", json!({"preset": "cops", "double_moves": 1}))]
#[case("fork --rule tickets=Tube:1,bus:null --rule tickets.taxi=2", "rules",
       json!({"tickets": {"bus": null, "taxi": 2, "underground": 1}}))]
#[case("fork --rule black_only=boat,bus", "rules", json!({"black_only": ["ferry", "bus"]}))]
fn flags_change_the_game(#[case] arguments: &str, #[case] field: &str, #[case] expected: Value) {
    assert_eq!(run(&format!("gen {arguments}")).json()[field], expected);
}

#[test]
fn a_repeat_with_a_last_round_keeps_repeating() {
    let mut fork = run("gen fork").json();
    fork["schedule"] = json!({"repeat": "hhs", "rounds": 2});
    assert_eq!(
        sy_with_input(&["solve", "-", "--json", "--rounds", "5"], fork.to_string()).json()["capture_round"],
        5
    );
}

/// This also pins the random numbers: a seed gives the same map on every platform.
#[rstest]
#[case("fork", "fork")]
#[case("city", "city")]
fn a_shipped_instance_is_what_gen_prints(#[case] family: &str, #[case] name: &str) {
    let shipped = std::fs::read_to_string(root().join(format!("instances/{name}.json"))).unwrap();
    assert_eq!(run(&format!("gen {family}")).success(), shipped);
}

#[test]
fn a_bare_graph_is_a_game_and_the_note_says_which() {
    let run = sy_with_input(&["solve", "-", "--json", "--seekers", "3", "--rounds", "4"], "IheA@GUAo\n");
    assert_eq!(run.json()["capture_round"], 1);
    assert_eq!(
        run.stderr,
        "note: a bare graph, so assuming the hider on `any`, the `cops` rules, every round shown\n"
    );
}

#[test]
fn a_board_lies_beside_its_instance_and_takes_its_direction() {
    let scratch = Scratch::new();
    scratch.write("maps/line.txt", "(0, 0) (0, 1) {}\n");
    let game = r#"{"board": "../maps/line.txt", "directed": true, "seekers": [], "schedule": "hhh"}"#;
    let game = scratch.write("games/game.json", game);
    assert_eq!(sy(&["solve", &game, "--json", "--hider", "(0, 0),(0, 1)"]).json()["capture_round"], 2);
}

#[rstest]
fn a_city_survives_conversion(#[values("dot", "graphml", "networkx", "json.gz")] extension: &str) {
    let scratch = Scratch::new();
    let path = scratch.path(&format!("city.{extension}"));
    sy(&["convert", "instances/city.json", "-o", &path]).success();
    assert_eq!(sy(&["convert", &path]).success(), run("convert instances/city.json").success());
}

#[test]
fn the_schema_has_the_fields_and_rules_that_the_reader_knows() {
    let schema = run("schema").json();
    let names = |object: &Value| {
        object["properties"].as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(", ")
    };
    let refusal = |text: &str| sy_with_input(&["solve", "-"], text);
    refusal(r#"{"hider": 1, "?": 0}"#).assert_refused(&format!("of {}\n", names(&schema)));
    let rules = &schema["properties"]["rules"]["anyOf"][1];
    refusal(r#"{"rules": {"?": 0}}"#).assert_refused(&format!("of {}\n", names(rules)));
}
