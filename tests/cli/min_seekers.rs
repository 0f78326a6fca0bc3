//! `sy min-seekers`

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Run, sy, sy_with_input};

/// A path on 5 vertices, the Petersen graph, a cycle on 4, and a directed triangle.
const GRAPHS: &str = "DhC\nIheA@GUAo\n:CdbV\n&BP_\n";
const ANSWERS: &str = "DhC  1 seeker, capture round 2
IheA@GUAo  3 seekers, capture round 1
:CdbV  2 seekers, capture round 1
&BP_  2 seekers, capture round 1
";

fn census(flags: &[&str], input: impl Into<Vec<u8>>) -> Run {
    sy_with_input(&[&["min-seekers", "-"], flags].concat(), input)
}

fn rows(run: &Run) -> Vec<Value> {
    run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[rstest]
#[case::plain(GRAPHS.into())]
#[case::header(format!(">>graph6<<{}", GRAPHS.trim_end()).into())]
#[case::windows(format!("\u{feff}# graphs\n\n{GRAPHS}\n").replace('\n', "\r\n").into())]
#[case::bare_returns(GRAPHS.replace('\n', "\r").into())]
#[case::utf16(format!("\u{feff}{GRAPHS}").encode_utf16().flat_map(u16::to_le_bytes).collect())]
fn each_graph_gets_a_line_however_the_file_was_saved(#[case] bytes: Vec<u8>) {
    assert_eq!(census(&[], bytes).success(), ANSWERS);
}

#[test]
fn a_long_stream_keeps_its_order_on_many_threads() {
    assert!(census(&["--threads", "4"], GRAPHS.repeat(8_000)).success() == ANSWERS.repeat(8_000));
}

#[test]
fn json_and_csv_carry_the_graph_and_its_line() {
    let found = rows(&census(&["--json"], "\nC\\\n"));
    assert_eq!(
        (&found[0]["graph6"], &found[0]["line"], &found[0]["seekers"]),
        (&json!("C\\"), &json!(2), &json!(1))
    );
    assert_eq!(
        census(&["--csv", "--show", "none"], "IheA@GUAo\n")
            .success()
            .lines()
            .map(|line| line.split(',').take(3).collect::<Vec<_>>())
            .collect::<Vec<_>>(),
        [["line", "graph6", "seekers"], ["1", "IheA@GUAo", "3"]]
    );
}

#[test]
fn one_team_gets_a_census_of_capture_times() {
    let summary = census(&["--seekers", "1", "--summary", "--csv"], GRAPHS).success();
    assert_eq!(summary, "winner,seekers,capture_round,graphs\nseekers,1,2,1\nhider,,,3\n");
}

#[rstest]
#[case(&["--filter", "seekers>=3"], "IheA@GUAo\n")]
#[case(&["--filter", "seekers<3,round=1"], ":CdbV\n&BP_\n")]
#[case(&["--filter", "round>1", "--seekers", "1"], "DhC\n")]
#[case(&["--filter", "winner=hider", "--seekers", "2"], "IheA@GUAo\n")]
#[case(&["--filter", "seekers=9"], "")]
fn a_filter_prints_only_the_graphs(#[case] flags: &[&str], #[case] expected: &str) {
    assert_eq!(census(flags, GRAPHS).success(), expected);
}

#[test]
fn bad_lines_get_their_numbers_and_the_stream_goes_on() {
    let run = census(&[], format!("my graphs\n{GRAPHS}Dh\n?\n{GRAPHS}"));
    assert_eq!((run.status, &run.stdout), (Some(2), &ANSWERS.repeat(2)));
    let errors: Vec<_> =
        run.stderr.lines().filter_map(|line| line.strip_prefix("error: standard input: ")).collect();
    assert_eq!(errors.iter().map(|error| &error[..7]).collect::<Vec<_>>(), ["line 1:", "line 6:", "line 7:"]);
}

#[test]
fn a_graph_that_runs_out_of_time_gets_its_bounds_and_the_stream_goes_on() {
    let cubic = sy(&["gen", "cubic", "--n", "400"]).success();
    let hard = sy_with_input(&["convert", "-", "--to", "sparse6"], cubic).success();
    let (input, limit) = (format!("{hard}{GRAPHS}"), ["--time-limit", "0.2"]);
    let run = census(&[&limit[..], &["--json"]].concat(), input.clone());
    let found = rows(&run);
    assert_eq!((run.status, &found[0]["seekers"], &found[2]["seekers"]), (Some(3), &Value::Null, &json!(3)));
    assert!(found[0]["at_least"].as_u64() < found[0]["at_most"].as_u64());
    assert_eq!(census(&[&limit[..], &["--filter", "winner=unknown"]].concat(), input.clone()).stdout, hard);
    assert!(
        census(&[&limit[..], &["--filter", "seekers=9"]].concat(), input).stderr.contains("line 1: left out")
    );
}

#[test]
fn answers_come_while_the_pipe_is_open_and_a_closed_pipe_ends_the_run() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sy"));
    command.args(["min-seekers", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    let (mut input, mut line) = (child.stdin.take().unwrap(), String::new());
    input.write_all(b"DhC\n").unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line, "DhC  1 seeker, capture round 2\n");
    while input.write_all(GRAPHS.as_bytes()).is_ok() {}
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn an_instance_keeps_its_own_game() {
    assert_eq!(sy(&["min-seekers", "instances/fork.json"]).success(), "1 seeker, capture round 0\n");
    let run = census(&["--rules", "paper", "--directed"], "a b\nb c\n");
    assert_eq!(run.success(), "0 seekers, capture round 3\n");
}

#[test]
fn an_empty_stream_has_no_graph() {
    assert_eq!(census(&["--summary", "--json"], "").json()["graphs"], 0);
}

#[rstest]
#[case(&["--filter", "cops=3"], "expected a condition")]
#[case(&["--filter", "round>2", "--decide"], "--decide leaves out")]
#[case(&["--show", "2"], "needs a last round")]
#[case(&["--rules", "cop"], "did you mean `cops`")]
fn bad_flags_are_refused_before_any_graph(#[case] flags: &[&str], #[case] cause: &str) {
    census(flags, GRAPHS).assert_refused(cause);
}
