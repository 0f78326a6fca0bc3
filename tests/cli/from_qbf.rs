//! `sy from-qbf` and `sy gen qbf`

use rstest::rstest;

use crate::support::{Scratch, installed, sy, sy_with_input};

fn formula(flags: &str) -> String {
    sy(&["gen", "qbf"].into_iter().chain(flags.split(' ')).collect::<Vec<_>>()).success()
}

/// Whether the seekers win the formula's board, by a certificate that checks.
fn seekers_win(formula: &str) -> bool {
    let scratch = Scratch::new();
    let board = scratch.write("board.json", sy_with_input(&["from-qbf", "-"], formula).success());
    sy(&["solve", &board, "--decide", "--certificate", &scratch.path("proof.json")]).success();
    let checked = sy(&["check", &board, &scratch.path("proof.json"), "--json"]).json();
    assert_eq!(checked["valid"], true, "{formula}");
    checked["winner"] == "seekers"
}

#[test]
fn the_seekers_win_exactly_when_depqbf_finds_the_formula_true() {
    if !installed("depqbf") {
        return;
    }
    let mut truths = [0, 0];
    for seed in 0..60 {
        let (variables, width) = (3 + seed % 8, 2 + seed % 2);
        let (clauses, blocks) = (variables + seed % 5, 1 + seed / 2 % variables);
        let formula = formula(&format!(
            "--variables {variables} --clauses {clauses} --width {width} --blocks {blocks} --seed {seed}"
        ));
        let status =
            assert_cmd::Command::new("depqbf").write_stdin(&*formula).output().unwrap().status.code();
        assert_eq!(status, Some(if seekers_win(&formula) { 10 } else { 20 }), "{formula}");
        truths[usize::from(status == Some(10))] += 1;
    }
    assert!(truths.iter().all(|&count| count >= 12), "{truths:?}");
}

#[rstest]
#[case::a_copy_follows("p cnf 2 2\na 1 0\ne 2 0\n1 -2 0\n-1 2 0\n", true)]
#[case::a_copy_cannot_lead("p cnf 2 2\ne 2 0\na 1 0\n1 -2 0\n-1 2 0\n", false)]
#[case::a_free_variable_comes_first("p cnf 2 2\na 1 0\n1 -2 0\n-1 2 0\n", false)]
#[case::opposite_and_repeated_literals("p cnf 1 1\na 1 0\n1 -1 1 0\n", true)]
#[case::no_clause("p cnf 1 0\na 1 0\n", true)]
#[case::nothing("p cnf 0 0\n", true)]
#[case::an_empty_clause("p cnf 0 1\n0\n", false)]
fn the_odd_cases_need_no_exception(#[case] formula: &str, #[case] is_true: bool) {
    assert_eq!(seekers_win(formula), is_true);
}

#[test]
fn every_round_is_shown() {
    let board = sy(&["from-qbf", "instances/quantified.qdimacs"]).success();
    let line = sy_with_input(&["solve", "-", "--json"], board).json()["line"].clone();
    let seen: Vec<_> =
        line.as_array().unwrap()[1..].iter().map(|round| round["seen"].as_str().unwrap()).collect();
    assert!(seen.len() == 5 && seen.iter().all(|seen| seen.starts_with("at ")), "{seen:?}");
}

#[test]
fn a_formula_past_the_limits_is_refused() {
    sy_with_input(&["from-qbf", "-"], formula("--variables 2000 --blocks 2"))
        .assert_refused("the limit is 5000000");
    sy(&["gen", "qbf", "--variables", "3", "--blocks", "4"]).assert_refused("must be at least 4");
}
