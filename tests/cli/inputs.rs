//! Files as people have them, and how every assumption about one is shown.

use std::process::Command;

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Run, Scratch, installed, root, sy, sy_with_input};

fn input(name: &str) -> String {
    format!("tests/inputs/{name}")
}

fn sorted(value: &Value) -> Value {
    let mut value = value.clone();
    value.as_array_mut().into_iter().for_each(|items| items.sort_by_key(Value::to_string));
    value
}

/// Whether a run is what a line of `cases.jsonl` asks for. A pattern is words with `|` between them.
fn holds(case: &Value, run: &Run) -> bool {
    let says = |field: &str| {
        case[field].as_str().map(|pattern| pattern.split('|').any(|words| run.stderr.contains(words)))
    };
    let counts = || json!(["vertices", "edges"].map(|field| run.json()[field].as_array().map(Vec::len)));
    let gives = |fields: &serde_json::Map<_, _>| {
        fields.iter().all(|(field, value)| sorted(&run.json()[field]) == sorted(value))
    };
    match run.status {
        _ if says("says").is_some() => says("says") == Some(true),
        Some(2) => says("refuses").or(says("or_refuses")) == Some(true),
        status => {
            status == Some(0)
                && case["refuses"].is_null()
                && (case["counts"].is_null() || case["counts"] == counts())
                && case["gives"].as_object().is_none_or(gives)
                && case["shows"].as_str().is_none_or(|text| run.stdout.contains(text))
        }
    }
}

#[test]
fn each_kind_of_file_gives_its_right_value() {
    let cases: Vec<Value> = include_str!("../inputs/cases.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    for case in &cases {
        let located = |word: &str| if root().join(input(word)).is_file() { input(word) } else { word.into() };
        let arguments: Vec<String> =
            case["args"].as_array().unwrap().iter().map(|word| located(word.as_str().unwrap())).collect();
        let run = sy(&arguments.iter().map(String::as_str).collect::<Vec<_>>());
        assert!(holds(case, &run), "{case}: {run:#?}");
    }
    assert!(cases.len() > 40);
}

#[test]
fn a_map_has_north_at_the_top() {
    let text = std::fs::read_to_string(root().join(input("osmnx.graphml"))).unwrap();
    let map = roxmltree::Document::parse(&text).unwrap();
    let picture = sy(&["draw", &input("osmnx.graphml")]).success();
    let picture = roxmltree::Document::parse(&picture).unwrap();
    let number = |text: Option<&str>| text.unwrap().parse::<f64>().unwrap();
    let place = |node: roxmltree::Node<'_, '_>| {
        let latitude = node.children().find(|data| data.attribute("key") == Some("y")).unwrap();
        let label = picture
            .descendants()
            .find(|label| label.has_tag_name("text") && label.text() == node.attribute("id"));
        (number(latitude.text()), number(label.unwrap().attribute("y")))
    };
    let mut places: Vec<_> = map.descendants().filter(|node| node.has_tag_name("node")).map(place).collect();
    places.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert!(places.len() > 1 && places.is_sorted_by(|south, north| south.1 > north.1), "{places:?}");
}

#[rstest]
#[case(&["solve", "first-row.txt"])]
#[case(&["compare", "first-row.txt", "--rounds=2"])]
#[case(&["min-seekers", "first-row.txt"])]
#[case(&["min-seekers", "first-row.txt", "--summary"])]
#[case(&["track", "first-row.txt", "-", "--no-advice"])]
#[case(&["geo", "solve", "first-row.txt"])]
#[case(&["chain", "russian.txt"])]
#[case(&["chain", "russian.txt", "--count"])]
#[case(&["from-3sat", "stale-header.cnf", "--force", "--solve"])]
#[case(&["solve", "ubahn.txt", "--rules=board-game", "--rounds=1"])]
fn an_assumption_is_in_the_report_unless_strict_refuses_it(#[case] words: &[&str]) {
    let arguments: Vec<String> =
        words.iter().map(|&word| if word.contains('.') { input(word) } else { word.into() }).collect();
    let run = |flag| sy(&arguments.iter().map(String::as_str).chain([flag]).collect::<Vec<_>>());
    let lenient = run("--json");
    let said: Vec<&str> = lenient.stderr.lines().filter_map(|line| line.strip_prefix("note: ")).collect();
    assert_eq!((lenient.status, &lenient.json()["notes"]), (Some(0), &json!(said)));
    run("--strict").assert_refused(said.iter().find(|note| !note.starts_with("a bare graph")).unwrap());
}

#[test]
fn a_clean_file_has_no_notes_and_a_printed_graph_no_such_field() {
    assert_eq!(sy(&["solve", "instances/fork.json", "--strict", "--json"]).json()["notes"], json!([]));
    sy(&["solve", &input("first-row.txt"), "--strict", "--header"]).success();
    assert_eq!(sy(&["convert", &input("first-row.txt")]).json().get("notes"), None);
}

#[test]
fn a_check_reports_the_board_that_it_judged() {
    let scratch = Scratch::new();
    let (board, proof) = (input("first-row.txt"), scratch.path("proof.json"));
    sy(&["solve", &board, "--certificate", &proof]).success();
    let judged = |flags: &[&str]| {
        let report = sy(&[&["check", &board, &proof, "--json"], flags].concat()).json();
        json!([
            report["valid"],
            report["vertices"],
            report["edges"],
            report["notes"].to_string().contains("line 1")
        ])
    };
    assert_eq!(judged(&[]), json!([true, 3, 2, true]));
    assert_eq!(judged(&["--no-header"]), json!([false, 5, 3, false]));
}

#[rstest]
#[case("1: 2\n2: 1\n\n1: 2 4\n2: 1 3\n3: 2 4\n4: 1 3\n")]
#[case("011\n101\n110\n\n0101\n1010\n0101\n1010\n")]
fn a_file_of_several_graphs_has_an_answer_for_each(#[case] text: &str) {
    let rows = sy_with_input(&["min-seekers", "-", "--json"], text).success();
    let teams: Vec<Value> =
        rows.lines().map(|row| serde_json::from_str::<Value>(row).unwrap()["seekers"].take()).collect();
    assert_eq!(teams, [1, 2]);
    sy_with_input(&["solve", "-"], text).assert_refused("2 graphs");
}

#[test]
fn a_transport_that_rides_free_is_named_and_can_be_renamed() {
    let solve = |flags: &[&str]| {
        let arguments = [
            &["solve", "-", "--rules=board-game", "--hider=2", "--seekers-at=1", "--rounds=1", "--json"],
            flags,
        ];
        sy_with_input(&arguments.concat(), "1 2 Dampfer\n2 3 taxi\n3 4 bus\n").json()["notes"].to_string()
    };
    assert!(solve(&[]).contains("`dampfer`, so everyone rides it free"));
    assert!(!solve(&["--transport", "Dampfer=ferry"]).contains("dampfer"));
    assert!(!solve(&["--rule", "tickets.dampfer=null"]).contains("dampfer"));
}

#[rstest]
#[case("graph { subgraph s { a b } c -- subgraph s {} }")]
#[case("graph { subgraph s { a } x -- subgraph s { b } subgraph t { subgraph s { c } } y -- subgraph s {} }")]
#[case("strict graph { a -- b; b -- a; a -- a; a -- a; b -- c -- b }")]
#[case("strict digraph { a -> b; b -> a; a -> b }")]
#[case("digraph { a -> b [key=1]; a -> b [key=1]; a -> b; { a b } -> { c { d } } }")]
fn dot_means_what_it_means_to_graphviz(#[case] dot: &str) {
    if !installed("gvpr") {
        return;
    }
    let scratch = Scratch::new();
    let file = scratch.write("graph.gv", dot);
    let listed =
        Command::new("gvpr").args([r#"E { print($.tail.name, " ", $.head.name) }"#, &file]).output().unwrap();
    let theirs: Value = String::from_utf8(listed.stdout)
        .unwrap()
        .lines()
        .map(|edge| json!(edge.split(' ').collect::<Vec<_>>()))
        .collect();
    assert_eq!(sorted(&sy(&["convert", &file]).json()["edges"]), sorted(&theirs));
}
