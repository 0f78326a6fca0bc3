//! Bad input gets one message and exit status 2.

use std::process::{Command, Stdio};

use rstest::rstest;

use crate::support::{Scratch, root, sy, sy_with_input};

const GOOD: &str =
    r#"{"edges": [[1, 2]], "hider": 1, "seekers": [2], "schedule": {"rounds": 2, "show": [1]}}"#;

#[rstest]
#[case(GOOD, "", "the file is empty")]
#[case("]}}", "]", "the JSON ends too early")]
#[case("[[1, 2]]", "[[1, 2],]", "line 1, column")]
#[case("[[1, 2]]", "7", "`edges`: expected a list, found 7")]
#[case("\"hider\"", "\"hidr\"", "unknown field `hidr`; did you mean `hider`?")]
#[case("\"hider\": 1", "\"hider\": 1, \"hider\": 2", "given twice")]
#[case("\"hider\": 1,", "", "`hider` is missing")]
#[case("[2]", "[3]", "seekers: the board has no vertex \"3\"")]
#[case("[2]", "[2], \"rules\": {\"double_move\": 1}", "unknown rule `double_move`")]
#[case("[1]", "[3]", "a show in round 3, past the last round, 2")]
#[case("[2]", "5000", "limit of 4096")]
#[case("\"rounds\": 2", "\"rounds\": 99999999999999999999", "limit of 100000")]
#[case("\"edges\": [[1, 2]]", "\"board\": \"gone.csv\"", "gone.csv: No such file")]
#[case(GOOD, "\0\0\0\0\x01", "this is no text")]
fn a_damaged_instance_is_refused(#[case] good: &str, #[case] bad: &str, #[case] cause: &str) {
    let run = sy_with_input(&["solve", "-"], GOOD.replace(good, bad));
    run.assert_refused(cause);
    assert!(run.stderr.starts_with("error: standard input: ") && run.stderr.lines().count() == 1, "{run:?}");
}

#[rstest]
#[case("solve gone.json", "gone.json: No such file")]
#[case("solve instances", "instances: ")]
#[case("solve instances/fork.json --hider 9", "no vertex \"9\"")]
#[case("solve instances/fork.json --show 6", "--show: a show in round 6")]
#[case("solve instances/fork.json --repeat hx", "--repeat: round 2")]
#[case("solve instances/fork.json --rounds 100001", "100000")]
#[case("solve instances/fork.json --rules cop", "did you mean `cops`?")]
#[case("solve instances/fork.json --rule seekers_block", "NAME=VALUE")]
#[case("solve instances/fork.json --rule seekers_block=2", "true or false")]
#[case("solve instances/petersen.json --show 3", "needs a last round")]
#[case("gen fork --j 5 --k 5", "greater than j")]
#[case("gen grid --rows 100000", "limit")]
#[case("convert instances/one-way.json --to graph6", "use digraph6")]
#[case("convert instances/fork.json --input-format dot", "line 1: expected `graph`")]
fn a_bad_argument_is_refused(#[case] command: &str, #[case] cause: &str) {
    sy(&command.split(' ').collect::<Vec<_>>()).assert_refused(cause);
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let scratch = Scratch::new();
    let path = scratch.path("huge.json");
    std::fs::File::create(&path).unwrap().set_len((1 << 30) + 1).unwrap();
    sy(&["solve", &path]).assert_refused("larger than 1 GiB");
}

#[test]
fn a_board_cannot_name_itself() {
    let scratch = Scratch::new();
    let path = scratch.write("loop.json", GOOD.replace("\"edges\": [[1, 2]]", "\"board\": \"loop.json\""));
    sy(&["solve", &path]).assert_refused("cannot name another");
}

#[rstest]
#[case("solve instances/fork.json")]
#[case("gen grid --rows 100")]
#[case("convert instances/city.json --to graphml")]
#[case("schema")]
fn a_closed_pipe_is_no_error(#[case] command: &str) {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut sy = Command::new(env!("CARGO_BIN_EXE_sy"));
    sy.current_dir(root()).args(command.split(' ')).stdout(writer).stderr(Stdio::piped());
    let output = sy.output().unwrap();
    assert_eq!((output.status.code(), String::from_utf8_lossy(&output.stderr)), (Some(0), "".into()));
}
