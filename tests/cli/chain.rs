//! `sy chain`.

use std::collections::HashSet;

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Scratch, shared, sy, sy_with_input};

const TOY: &str = "instances/words/toy.txt";

fn length(list: &Value) -> usize {
    list.as_array().expect("a list").len()
}

#[test]
fn the_toy_list_has_its_known_figures() {
    let result = sy(&["chain", TOY, "--json"]).json();
    assert_eq!((length(&result["longest"]), length(&result["shortest"])), (6, 3));
    assert_eq!((&result["winning_words"], &result["sinks"]), (&json!(["Lithuania", "Cuba"]), &json!(["a"])));
    assert_eq!(result["letters"][0], json!({"letter": "a", "loops": 2, "exits": 1, "feeders": 3, "ends": 5}));
}

#[rstest]
#[case("words", "word_level", 47)]
#[case("letters", "letter_level", 24)]
fn terminal_chains_are_listed_and_counted(#[case] level: &str, #[case] field: &str, #[case] chains: usize) {
    let listed = sy(&["chain", TOY, "--all", "--level", level]).success();
    assert_eq!((listed.lines().count(), listed.lines().collect::<HashSet<_>>().len()), (chains, chains));
    assert_eq!(sy(&["chain", TOY, "--all", "--count", "--json"]).json()[field], chains);
}

/// The dictionary and the first 649 Pokémon are left to the benchmarks.
#[test]
fn real_lists_have_their_known_figures() {
    let Some(table) = shared("words/expected.csv") else { return };
    for row in std::fs::read_to_string(table).unwrap().lines().skip(1) {
        let cells: Vec<&str> = row.split(',').collect();
        let is_quick = cells[0] != "wamerican" && cells[1] != "649";
        let path = is_quick.then(|| shared(&format!("words/{}.txt", cells[0]))).flatten();
        let Some(text) = path.map(|path| std::fs::read_to_string(path).unwrap()) else { continue };
        let names: Vec<&str> = text.lines().take(cells[1].parse().unwrap_or(usize::MAX)).collect();
        let result = sy_with_input(&["chain", "-", "--json"], names.join("\n")).json();
        let lengths = ["longest", "shortest", "winning_words"].map(|part| length(&result[part]).to_string());
        assert_eq!(format!("{},{}", result["words"], lengths.join(",")), cells[2..].join(","), "{row}");
    }
}

#[rstest]
fn a_list_reads_the_same_however_it_was_typed(
    #[values("numbered.txt", "one-line.txt", "with-header.csv", "utf16-crlf.txt", "windows-1252.txt")]
    form: &str,
) {
    let Some(folder) = shared("words") else { return };
    let text = |path: &str| sy(&["chain", &format!("{folder}/{path}")]).success();
    assert_eq!(text(&format!("as-typed/{form}")), text("countries.txt"));
}

#[test]
fn a_game_under_way_gets_its_winning_replies() {
    let result = sy(&["chain", TOY, "--after", "cuba, ALBANIA", "--json"]).json();
    assert_eq!((&result["winner"], &result["winning_words"]), (&json!("first"), &json!(["Andorra"])));
    let text =
        sy_with_input(&["chain", "-", "--after", "Korea, South"], "Korea, South\nHaiti\nPeru\n").success();
    assert!(text.contains("Winning replies (1):\n  Haiti"), "{text}");
}

#[rstest]
#[case("Cuba,Nepal", "\"Nepal\" cannot follow \"Cuba\"")]
#[case("Albania,Albania", "played twice")]
#[case("Cuba,Albenia", "did you mean \"Albania\"")]
fn an_illegal_game_is_refused(#[case] played: &str, #[case] cause: &str) {
    sy(&["chain", TOY, "--after", played]).assert_refused(cause);
}

#[test]
fn a_list_without_words_is_refused() {
    sy_with_input(&["chain", "-"], "1\n2\n").assert_refused("there are no words");
}

#[test]
fn parts_that_finish_outlive_one_that_does_not() {
    let letter = |number: usize| char::from(b'a' + (number % 23) as u8);
    let words = (0..23).flat_map(|from| {
        [1, 2, 4, 7, 9, 13, 17].map(|stride| format!("{}{}\n", letter(from), letter(from + stride)))
    });
    let run = sy_with_input(&["chain", "-", "--time-limit", "1", "--json"], words.collect::<String>());
    let result = run.json();
    assert_eq!(
        (run.status, &result["winning_words"], length(&result["longest"])),
        (Some(3), &Value::Null, 161)
    );
}

#[test]
fn the_picture_marks_the_sink_and_keeps_names_as_text() {
    let scratch = Scratch::new();
    let list = scratch.write("a&b.txt", "a<script>a\nAnna\nCuba\n");
    sy(&["chain", &list, "--svg", &scratch.path("out.svg")]).success();
    let svg = scratch.read("out.svg");
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert_eq!(document.descendants().filter(|node| node.attribute("class") == Some("sink")).count(), 1);
    assert!(document.descendants().any(|node| node.text() == Some("a<script>a, Anna")));
}
