use rstest::rstest;

use super::*;

#[rstest]
#[case::clean("p cnf 3 2\n1 -2 0\n2 3 -1 0\n", 0)]
#[case::comments("c a\np cnf 3 2 c b\ncomment\n1 -2 0 c 7\n\n2 3\nc 9 0\n-1 0\nc", 0)]
#[case::shared_lines("P  CNF\t3  2 \r\n 1 -2 0 +2\r\n3 -1\r\n0", 0)]
#[case::satlib("p cnf 3  2 \n 1 -2 0\n2 3 -1 0\n%\n0\n\n", 0)]
#[case::no_last_zero("p cnf 3 2\n1 -2 0\n2 3 -1", 1)]
#[case::no_header("1 -2 0\n2 3 -1 0\n", 1)]
fn a_formula_reads_the_same_however_it_is_laid_out(#[case] text: &str, #[case] assumptions: usize) {
    let mut notes = Vec::new();
    assert_eq!(
        read_cnf(text, false, &mut notes),
        Ok(Cnf { variables: 3, clauses: vec![vec![1, -2], vec![2, 3, -1]] })
    );
    assert_eq!(notes.len(), assumptions);
}

#[rstest]
#[case("c only\n", "holds no formula")]
#[case("p cnf 2 3\n1 0\n", "declares 3 clauses, but the file has 1")]
#[case("p cnf 2 1\n1 0 2 0\n", "declares 1 clause, but the file has 2")]
#[case("p cnf 2000000000 18000000000000000000\n1 0\n", "but the file has 1")]
#[case("p cnf 2 1\n\n1 -3 0\n", "line 3: variable 3 appears, but the header declares only 2")]
#[case("p cnf 2 1\n1 x 0\n", "line 2: expected a literal")]
#[case("1 -2147483648 0\n", "past the limit")]
#[case("p wcnf 2 1\n", "line 1: the header must read")]
#[case("p cnf 1 1\np cnf 1 1\n", "must come once")]
#[case("p cnf 2 1\ne 1 1 0\n1 0\n", "quantified twice")]
#[case("p cnf 2 1\ne -1 0\n1 0\n", "negative literal")]
#[case("p cnf 2 1\n1 0\na 2 0\n", "after the first clause")]
#[case("p cnf 2 1\ne 1\na 2 0\n1 0\n", "does not end with 0")]
fn a_bad_file_gets_its_cause(#[case] text: &str, #[case] cause: &str) {
    let message = read_qbf(text, false, &mut Vec::new()).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn a_prefix_is_closed_merged_and_written_back() {
    let text = "p cnf 5 2\ne 2 0\na 0\ne 4 0\na 1 0\n1 -3 0\n0\n";
    let mut written = Vec::new();
    write_qbf(&mut written, &read_qbf(text, false, &mut Vec::new()).unwrap(), &["two\nlines".into()])
        .unwrap();
    assert_eq!(String::from_utf8(written).unwrap(), "c two lines\np cnf 5 2\ne 3 2 4 0\na 1 0\n1 -3 0\n0\n");
    assert!(read_cnf(text, false, &mut Vec::new()).unwrap_err().to_string().contains("QDIMACS"));
}

#[rstest]
#[case::competition("c banner\ns SATISFIABLE\nv 1 -2\nv 3 0\ntime: 4 s\n")]
#[case::minisat("SAT\n1 -2 3 0\n")]
#[case::bare("1 -2 3")]
fn a_model_is_read_as_solvers_print_it(#[case] text: &str) {
    assert_eq!(read_model(text), Ok(vec![1, -2, 3]));
}

#[rstest]
#[case("s UNSATISFIABLE\n", "unsatisfiable")]
#[case("s SATISFIABLE\n", "holds no model")]
#[case("v 1 -1 0\n", "both true and false")]
fn output_with_no_model_is_refused(#[case] text: &str, #[case] cause: &str) {
    assert!(read_model(text).unwrap_err().to_string().contains(cause));
}

#[rstest]
fn a_stale_header_is_read_only_by_force(#[values("p cnf 3 5", "p cnf 3 1", "p cnf 2 2")] header: &str) {
    let (text, mut notes) = (format!("{header}\n1 -2 0\n3 0\n"), Vec::new());
    assert!(read_cnf(&text, false, &mut notes).unwrap_err().cause().contains("--force"));
    assert_eq!(
        read_cnf(&text, true, &mut notes),
        Ok(Cnf { variables: 3, clauses: vec![vec![1, -2], vec![3]] })
    );
    assert_eq!(notes.len(), 1);
}
