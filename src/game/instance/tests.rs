use rstest::rstest;
use serde_json::{Value, json};

use super::*;
use crate::game::Tickets;

/// A small instance with `field` replaced.
fn with(field: &str, value: Value) -> Result<Game> {
    let edges = json!([[1, "2", "Tube"], [2, "any"]]);
    let mut instance = json!({"edges": edges, "hider": 1, "seekers": [2], "schedule": "hs"});
    instance[field] = value;
    Game::from_json(&instance.to_string())
}

fn assert_round_trip(game: &Game) {
    let mut text = Vec::new();
    write_instance(game.setup(), &mut text).unwrap();
    let again = Game::from_json(str::from_utf8(&text).unwrap()).unwrap();
    let (a, b) = (game.setup(), again.setup());
    assert_eq!((&a.name, &a.hider, &a.seekers), (&b.name, &b.hider, &b.seekers));
    assert_eq!((&a.schedule, &a.rules), (&b.schedule, &b.rules));
    let parts = |board: &Board| {
        let vertices = board.vertices().map(|vertex| (board.name(vertex).to_owned(), board.position(vertex)));
        (board.is_directed(), vertices.collect::<Vec<_>>(), board.edges().to_vec())
    };
    assert_eq!(parts(&a.board), parts(&b.board));
}

#[rstest]
#[case(json!("hhshh"))]
#[case(json!(["hide", "hide", "show", "hide", "hide"]))]
#[case(json!({"rounds": 5, "show": [3]}))]
#[case(json!({"repeat": "hhs", "rounds": 5}))]
fn the_forms_of_a_schedule_agree(#[case] schedule: Value) {
    assert_eq!(with("schedule", schedule).unwrap().schedule(), &Schedule::with_shows(5, &[3]).unwrap());
}

#[test]
fn tickets_override_a_preset_transport_by_transport() {
    let game = with("rules", json!({"tickets": {"Metro": 1, "bus": null}, "preset": "board-game"})).unwrap();
    let tickets = [("taxi", Some(11)), ("bus", None), ("underground", Some(1))];
    let tickets: Tickets = tickets.map(|(name, count)| (name.to_owned(), count)).into();
    assert_eq!(game.rules(), &Rules { tickets, ..Rules::board_game() });
}

#[rstest]
#[case("name", json!("a \"quoted\"\nname"))]
#[case("directed", json!(true))]
#[case("vertices", json!([{"id": 9, "x": -0.5, "y": 1e3}, "é\\", 2]))]
#[case("hider", json!("any"))]
#[case("hider", json!(["any"]))]
#[case("seekers", json!([]))]
#[case("seekers", json!(2))]
#[case("seekers", json!({"count": 1, "among": [2, 1]}))]
#[case("seekers", json!([2, {"at": 1, "tickets": {"tube": 2, "bus": null}}]))]
#[case("schedule", json!(""))]
#[case("schedule", json!({"repeat": "hs"}))]
#[case("rules", json!("board-game"))]
#[case("rules", json!({"preset": "cops", "double_moves": 1}))]
fn what_is_written_reads_back(#[case] field: &str, #[case] value: Value) {
    assert_round_trip(&with(field, value).unwrap());
}

#[rstest]
fn the_shared_cases_read_and_write(#[values("plain", "board-game")] name: &str) {
    let Some(path) = crate::testing::shared(&format!("cases/{name}.jsonl")) else { return };
    for line in std::fs::read_to_string(path).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        assert_round_trip(&Game::from_json(&case["instance"].to_string()).unwrap());
    }
}

#[rstest]
#[case("format", json!(2), "upgrade sy")]
#[case("seeker", json!(1), "unknown field `seeker`; did you mean `seekers`?")]
#[case("rules", json!({"seeker_block": true}), "did you mean `seekers_block`?")]
#[case("rules", json!("cop"), "did you mean `cops`?")]
#[case("rules", json!({"double_moves": -1}), "`double_moves`: expected a whole number")]
#[case("rules", json!({"tickets": {"tube": 1, "metro": 2}}), "given twice")]
#[case("edges", json!([[1]]), "`edges`: expected [from, to] or [from, to, transport], found [1]")]
#[case("edges", json!([[1, 2.5]]), "a string or an integer")]
#[case("edges", json!([[1, 2, "black"]]), "name of a ticket")]
#[case("board", json!("london.csv"), "not both")]
#[case("hider", json!(7), "no vertex \"7\"")]
#[case("hider", json!(null), "`hider` is missing")]
#[case("seekers", json!(4097), "limit of 4096")]
#[case("schedule", json!({"rounds": 1e30}), "limit of 100000")]
#[case("schedule", json!({"rounds": 2, "show": [3]}), "past the last round")]
#[case("schedule", json!({"show": [3]}), "needs a last round")]
#[case("schedule", json!("hx"), "round 2 is 'x'")]
fn a_mistake_is_named(#[case] field: &str, #[case] value: Value, #[case] cause: &str) {
    let message = with(field, value).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn an_error_gives_its_line() {
    let error = Game::from_json("{\"edges\": [\n[1, 2],\n[2, true]]}").unwrap_err();
    assert!(error.to_string().starts_with("line 3, `edges`: "), "{error}");
}

#[test]
fn deep_nesting_is_an_error_and_no_overflow() {
    let text = format!("{{\"edges\": {}{}}}", "[".repeat(200_000), "]".repeat(200_000));
    assert!(Game::from_json(&text).unwrap_err().to_string().contains("expected [from, to]"));
}
