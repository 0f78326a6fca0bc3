//! Tables for a paper: ranges of `sy gen`, several files and schedules for `sy min-seekers`, and `sy compare --csv`.

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Run, Scratch, sy, sy_with_input};

fn words(command: &str) -> Vec<&str> {
    command.split(' ').collect()
}

fn piped(generate: &str, flags: &str) -> Run {
    sy_with_input(&words(&format!("min-seekers - {flags}")), sy(&words(generate)).success())
}

fn rows(run: Run) -> Vec<Value> {
    run.success().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[rstest]
#[case("grid --rows 2..3", &["the 2 by 2 grid", "the 3 by 3 grid"])]
#[case("grid --rows 2,4 --columns 5..=5", &["the 2 by 5 grid", "the 4 by 5 grid"])]
#[case("tree --n 5 --seed 7..8", &["a tree of 5, seed 7", "a tree of 5, seed 8"])]
#[case("product k2,3 P2..3", &["K2,3 by P2", "K2,3 by P3"])]
fn a_range_gives_a_named_game_on_each_line(#[case] family: &str, #[case] names: &[&str]) {
    let games = rows(sy(&words(&format!("gen {family}"))));
    assert_eq!(Vec::from_iter(games.iter().map(|game| &game["name"])), names);
    let answers = rows(piped(&format!("gen {family}"), "--json"));
    assert_eq!(Vec::from_iter(answers.iter().map(|answer| &answer["name"])), names);
}

#[rstest]
#[case("gen grid --rows 6..3", "the range is empty")]
#[case("gen path --n 1..999999999", "the limit")]
#[case("gen cycle --n 2..5", "at least 3")]
#[case("gen cnf --seed 1..2", "one seed")]
#[case("gen product K3 nowhere.txt", "A factor is a graph file")]
#[case("min-seekers instances/fork.json nowhere.g6", "nowhere.g6")]
#[case("min-seekers instances/petersen.json --schedule hx", "--schedule hx")]
#[case("min-seekers instances/petersen.json --schedule 3,8 --latex", "needs a last round")]
#[case("min-seekers instances/petersen.json --schedule h --schedule s --summary", "one schedule at a time")]
fn a_slip_is_refused_before_any_output(#[case] command: &str, #[case] cause: &str) {
    sy(&words(command)).assert_refused(cause);
}

#[test]
fn one_game_is_wanted_elsewhere_and_a_bad_line_is_named() {
    let games = sy(&words("gen path --n 2..4")).success();
    sy_with_input(&["solve", "-"], games.clone()).assert_refused("holds 3 graphs");
    sy_with_input(&["min-seekers", "-"], games.replace("\"3\"]", "\"3\",]")).assert_refused("line 3");
}

#[test]
fn each_cell_is_the_answer_under_its_schedule() {
    let table =
        piped("gen complete --n 3..4", "--schedule none --schedule hs --markdown --capture-rounds").success();
    let expected = "| graph | no show | 1 round in 2 shown |\n|---|---:|---:|\n| K3 | 2 (1) | 1 (2) |\n| K4 | 2 (1) | 1 (2) |\n";
    assert_eq!(table, expected);
}

#[test]
fn names_stay_text_in_every_style() {
    let scratch = Scratch::new();
    let game = json!({"name": "=a,\"b\"|c&d\\\\", "edges": [[0, 1]], "hider": "any", "rules": "cops", "schedule": {"repeat": "s"}});
    let files = [scratch.write("game.json", game.to_string()), scratch.write("two_cliques.g6", "Bw\nC~\n")];
    let run = |style| sy(&["min-seekers", &files[0], &files[1], style]).success();
    assert!(run("--csv").contains(r#","'=a,""b""|c&d\\","#) && run("--csv").lines().count() == 4);
    assert!(run("--markdown").contains(r#"| =a,"b"\|c\&d\\\\ | 1 |"#));
    assert!(
        run("--latex").contains(
            "c\\&d\\textbackslash{}\\textbackslash{} & 1 \\\\\nBw & 1 \\\\\nC\\textasciitilde{} & 1"
        )
    );
}

#[rstest]
fn the_certificates_of_a_cell_prove_it(#[values("cops", "hunters", "cops --rule sight=1")] rules: &str) {
    let scratch = Scratch::new();
    let flags = format!("--schedule none --schedule all --json --certificates {}", scratch.path("proofs"));
    for cell in rows(piped(&format!("gen cycle --n 4..6 --rules {rules}"), &flags)) {
        let [fewer, least] = [0, 1].map(|place| {
            let file = |key: &str| cell["certificates"][place][key].as_str().unwrap();
            let game: Value =
                serde_json::from_str(&std::fs::read_to_string(file("instance")).unwrap()).unwrap();
            assert_eq!(game["seekers"], cell["seekers"].as_u64().unwrap() + place as u64 - 1);
            sy(&["check", file("instance"), file("certificate"), "--json"]).json()
        });
        assert_eq!((&fewer["winner"], &least["capture_round"]), (&json!("hider"), &cell["capture_round"]));
    }
}

#[test]
fn a_comparison_has_a_row_for_each_schedule() {
    let csv = sy(&words("compare instances/fork.json --schedule 1,5 --csv")).success();
    let lines = Vec::from_iter(csv.lines());
    assert_eq!(
        lines[..4],
        [
            "schedule,shows,winner,capture_round,capture_by,safe_through",
            "hide-only,,hider,,,5",
            "given,3,seekers,5,5,4",
            "\"1,5\",1 5,hider,,,5"
        ]
    );
    assert_eq!(
        lines.iter().filter(|line| line.starts_with("one-show,") && line.contains("seekers")).count(),
        3
    );
    let with_chance = sy(&words("compare instances/fork.json --csv --chance")).success();
    assert!(with_chance.contains("hide-only,,hider,,,5,0.5,0.5\n"), "{with_chance}");
}
