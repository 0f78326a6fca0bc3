//! `sy draw`

use rstest::rstest;
use serde_json::json;

use crate::support::{Scratch, root, sy, sy_with_input};

pub const HOSTILE: &str = "</script><b>\"&";

/// A path of three vertices on which every name is markup. The seeker catches the hider in round 1.
pub fn hostile_instance() -> String {
    let edges = json!([["<!--", HOSTILE, "<i>"], [HOSTILE, "]]>'", "<i>"]]);
    let instance = json!({"name": HOSTILE, "edges": edges, "hider": "]]>'", "seekers": ["<!--"], "schedule": "sh", "rules": {"transport_visible": true, "tickets": {"<i>": 3}}});
    instance.to_string()
}

/// The texts that a picture shows.
fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.map(|node| node.text().unwrap_or_default().to_owned()).collect()
}

#[test]
fn the_manuals_picture_is_what_the_command_draws() {
    let svg = sy(&["draw", "instances/fork.json", "--solution", "--threads=1"]).success();
    let kept = std::fs::read_to_string(root().join("docs/fork.svg")).unwrap().replace('\r', "");
    assert!(svg == kept, "run: sy draw instances/fork.json --solution --threads 1 -o docs/fork.svg");
    let rounds: Vec<_> = texts(&svg).into_iter().filter(|text| text.starts_with("Round")).collect();
    assert_eq!((rounds.len(), rounds[4].ends_with("caught")), (5, true));
}

#[test]
fn names_that_are_markup_appear_as_text() {
    let svg = sy_with_input(&["draw", "-", "--solution"], hostile_instance()).success();
    let texts = texts(&svg);
    assert!(
        [HOSTILE, "<!--", "]]>'", "<i>"].iter().all(|name| texts.iter().any(|text| text == name)),
        "{texts:?}"
    );
    let dot = sy_with_input(&["convert", "-", "--to=dot"], hostile_instance()).success();
    assert!(dot.contains(r#""</script><b>\"&""#), "{dot}");
}

#[test]
fn transports_differ_by_more_than_colour() {
    let svg = sy(&["draw", "instances/small-city.json"]).success();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let edges = document.descendants().find(|node| node.attribute("id") == Some("edges")).unwrap();
    let pens = edges
        .children()
        .filter_map(|pen| pen.attribute("stroke-width").zip(pen.attribute("stroke-dasharray")));
    assert_eq!(pens.collect::<std::collections::BTreeSet<_>>().len(), 4);
}

#[rstest]
#[case("instances/geography.json --solution", "The first player wins")]
#[case("instances/small-city.json --log instances/opening.log", "Round 3: the hider may be on 1 vertex.")]
#[case("instances/fork.json --solution --show none --panels 5", "The hider wins")]
#[case("tests/graphs/petersen.nauty.s6 --seekers 3 --solution", "by round 1")]
fn a_picture_says_what_it_shows(#[case] arguments: &str, #[case] words: &str) {
    let svg = sy(&["draw"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>()).success();
    assert!(texts(&svg).join(" ").contains(words), "{:?}", texts(&svg));
}

#[test]
fn a_board_too_large_to_read_is_refused_with_advice() {
    let (scratch, grid) = (Scratch::new(), sy(&["gen", "grid", "--rows=40"]).success());
    sy_with_input(&["draw", "-"], &*grid).assert_refused("sy convert --to dot");
    sy_with_input(&["play", "-"], &*grid).assert_refused("--terminal");
    sy_with_input(&["solve", "-", "--html", &scratch.path("page.html")], &*grid)
        .assert_refused("1600 vertices");
}

#[test]
fn an_undecided_game_leaves_no_picture_and_no_page() {
    let scratch = Scratch::new();
    let file = scratch.path("out");
    for command in [&["draw", "--solution", "-o"][..], &["solve", "--html"]] {
        let run = sy(&[command, &[&file, "instances/city.json", "--time-limit=0"]].concat());
        assert_eq!((run.status, std::fs::exists(&file).unwrap()), (Some(3), false), "{run:#?}");
    }
}

#[rstest]
#[case("from-3sat instances/formula.cnf", &["3: x₁ ∨ ¬x₂ ∨ ¬x₃", "the hider's road"])]
#[case("from-qbf instances/quantified.qdimacs", &["∀x₂", "¬x₂ ∨ ¬x₃"])]
#[case("geo from-qbf instances/quantified.qdimacs", &["x₁", "¬x₂", "the second player's arc"])]
#[case("geo from-qbf instances/quantified.qdimacs --edge", &["x₁", "¬x₂"])]
#[case("geo from-qbf instances/quantified.qdimacs --planar", &["x₁", "¬x₂"])]
fn the_board_of_a_formula_shows_its_gadgets_unless_it_is_edited(
    #[case] command: &str,
    #[case] labels: &[&str],
) {
    let board = sy(&command.split(' ').collect::<Vec<_>>());
    let texts = texts(&sy_with_input(&["draw", "-"], &*board.stdout).success());
    assert!(labels.iter().all(|label| texts.iter().any(|text| text == label)), "{texts:?}");
    let mut edited = board.json();
    edited["edges"].as_array_mut().unwrap().remove(0);
    assert!(!sy_with_input(&["draw", "-"], edited.to_string()).success().contains("gadget"));
}

#[test]
fn a_list_of_words_has_a_graph_of_its_own() {
    let svg = sy(&["chain", "instances/words/toy.txt", "--svg", "-", "--graph", "words"]).success();
    assert!(["Cuba", "Nepal"].iter().all(|word| texts(&svg).iter().any(|text| text == word)));
    let many: String = (0..100).map(|number| format!("a{number}a\n")).collect();
    sy_with_input(&["chain", "-", "--svg", "-", "--graph", "words"], many).assert_refused("9900 edges");
}
