//! Reasons, lines and named strategies from `sy solve`.

use serde_json::json;

use crate::support::sy;

#[test]
fn json_has_the_start_and_the_line() {
    let result = sy(&["solve", "instances/fork.json", "--json"]).json();
    assert_eq!((&result["start"], result.get("reason")), (&json!(["-2"]), None));
    assert_eq!(
        result["line"][2],
        json!({"round": 2, "seen": "nothing", "seekers": ["0"], "possible": ["2a", "2b"]})
    );
    assert_eq!((&result["line"][5]["possible"], result["line"].get(6)), (&json!([]), None));
}

#[test]
fn the_reason_is_the_same_in_text_and_json() {
    let command = ["solve", "instances/fork.json", "--show", "none", "--explain", "--threads", "1"];
    let reason = sy(&[&command[..], &["--json"]].concat()).json()["reason"].take();
    assert!(sy(&command).success().replace('\n', " ").contains(reason.as_str().unwrap()), "{reason}");
}

#[test]
fn a_named_strategy_can_be_followed_by_its_names() {
    let strategy = sy(&["solve", "instances/fork.json", "--strategy", "-"]).json();
    let (mut replies, mut walk) = (&strategy["replies"], vec![&strategy["start"][0]]);
    for seen in ["nothing", "nothing", "at 3b", "nothing", "nothing"] {
        let reply = replies.as_array().unwrap().iter().find(|reply| reply["seen"] == seen).unwrap();
        let node = &strategy["nodes"][reply["node"].as_u64().unwrap() as usize];
        assert_eq!(&node["from"][0], walk[walk.len() - 1]);
        walk.push(&node["to"][0]);
        replies = &node["replies"];
    }
    assert_eq!(json!(walk), json!(["-2", "-1", "0", "1", "2b", "3b"]));
}

#[test]
fn a_strategy_never_overwrites_the_instance() {
    sy(&["solve", "instances/fork.json", "--strategy", "instances/fork.json"])
        .assert_refused("would overwrite");
}
