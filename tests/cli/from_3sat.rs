//! `sy from-3sat`

use std::io::Write;

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use rstest::rstest;
use serde_json::json;

use crate::support::{sy, sy_with_input};

fn satisfies(assignment: &[i64], clauses: &[Vec<i64>]) -> bool {
    clauses.iter().all(|clause| clause.iter().any(|literal| assignment.contains(literal)))
}

#[test]
fn the_winner_matches_the_truth_table_and_the_assignment_satisfies() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut answers = [0, 0];
    for case in 0..150 {
        let variables = rng.random_range(0..=4_i64);
        let widths = if variables == 0 { 0..=0 } else { i32::from(case % 8 != 0)..=1 + case % 4 };
        let mut clauses = vec![Vec::new(); rng.random_range(0..=6)];
        for clause in &mut clauses {
            for _ in 0..rng.random_range(widths.clone()) {
                clause.push(rng.random_range(1..=variables) * if rng.random() { 1 } else { -1 });
            }
        }
        let words = clauses.iter().flat_map(|clause| clause.iter().chain(&[0])).map(i64::to_string);
        let text = format!("p cnf {variables} {}\n{}", clauses.len(), words.collect::<Vec<_>>().join(" "));
        let row = |bits: i64| {
            (1..=variables).map(|i| if bits >> (i - 1) & 1 == 1 { i } else { -i }).collect::<Vec<_>>()
        };
        let satisfiable = (0..1 << variables).any(|bits| satisfies(&row(bits), &clauses));

        let answer = sy_with_input(&["from-3sat", "-", "--solve", "--json"], text.clone()).json();
        assert_eq!(answer["satisfiable"], satisfiable, "{text}");
        let assignment: Option<Vec<i64>> = serde_json::from_value(answer["assignment"].clone()).unwrap();
        let sound =
            |assignment: Vec<i64>| assignment.len() as i64 == variables && satisfies(&assignment, &clauses);
        assert_eq!(assignment.map(sound), satisfiable.then_some(true), "{text}");
        answers[usize::from(satisfiable)] += 1;
    }
    assert!(answers.iter().all(|&count| count > 30), "{answers:?}");
}

#[rstest]
fn the_benchmark_formulas_are_decided(
    #[values("n12", "n20")] size: &str,
    #[values("sat", "unsat")] kind: &str,
) {
    let path = format!("benches/formulas/{size}-{kind}.cnf");
    assert_eq!(sy(&["from-3sat", &path, "--solve", "--json"]).json()["satisfiable"], kind == "sat");
}

#[test]
fn answers_are_printed_as_solvers_print_them() {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(b"p cnf 2 2\r\n-1 0\r\n1 2 0\r\n%\r\n0\r\n").unwrap();
    let run = sy_with_input(&["from-3sat", "-", "--solve"], packed.finish().unwrap());
    assert_eq!(run.success(), "s SATISFIABLE\nv -1 2 0\n");
    assert_eq!(sy(&["from-3sat", "instances/unsatisfiable.cnf", "--solve"]).success(), "s UNSATISFIABLE\n");
}

#[test]
fn running_out_of_time_is_undecided() {
    let run = sy(&["from-3sat", "instances/formula.cnf", "--solve", "--json", "--time-limit", "0"]);
    assert_eq!(
        (run.status, run.json()),
        (Some(3), json!({"satisfiable": null, "assignment": null, "notes": []}))
    );
}

#[test]
fn the_escape_is_a_walk_on_the_printed_board_through_a_false_clause() {
    let board = sy(&["from-3sat", "instances/formula.cnf"]).json();
    let explained = sy(&["from-3sat", "instances/formula.cnf", "--assignment", "-2,1,3", "--json"]).json();
    assert_eq!(explained["open_clauses"], json!([4]));
    let walk = explained["escape"].as_array().unwrap();
    assert_eq!((&walk[0], &walk[8]), (&json!("v0"), &json!("w4")));
    assert!(walk.windows(2).all(|arc| board["edges"].as_array().unwrap().contains(&json!(arc))));
}

#[rstest]
#[case(&[], "p cnf 2 3\n1 2 0\n", "declares 3 clauses, but the file has 1")]
#[case(&[], "p cnf 2000000000 1\n1 0\n", "the limit is 4096")]
#[case(&["--assignment", "1,3"], "p cnf 3 0", "variable 2 has no value")]
#[case(&["--assignment", "1 -2"], "p cnf 1 0", "no variable 2")]
#[case(&["--assignment", "1,-1"], "p cnf 1 0", "both true and false")]
fn bad_input_is_refused(#[case] flags: &[&str], #[case] formula: &str, #[case] cause: &str) {
    sy_with_input(&[&["from-3sat", "-"], flags].concat(), formula).assert_refused(cause);
}
