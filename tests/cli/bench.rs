//! `sy bench`, with shell scripts as peers.
#![cfg(unix)]

use std::time::Duration;

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Run, Scratch, installed, root, sy};

const GAME: &str = "games/it's a \"fork\" $(x).json";

/// A folder `games` with the fork under an awkward name.
fn folder() -> Scratch {
    let scratch = Scratch::new();
    scratch.write(GAME, std::fs::read(root().join("instances/fork.json")).unwrap());
    scratch
}

/// A peer that runs `script`, with the instance as `$1`.
fn peer(scratch: &Scratch, name: &str, script: &str) -> String {
    format!("--peer={name}=sh '{}' {{}}", scratch.write(&format!("{name}.sh"), script))
}

fn bench(scratch: &Scratch, arguments: &[&str]) -> Run {
    sy(&[&["bench", &scratch.path("games")], arguments].concat())
}

fn column(run: &Run, field: &str) -> Value {
    run.json()["runs"].as_array().unwrap().iter().map(|run| run[field].clone()).collect()
}

#[test]
fn engines_and_peers_fill_a_table_and_the_files() {
    let scratch = folder();
    scratch.write("games/notes.json", "{}");
    let script = r#"test -f "$1" && echo '{"winner": "seekers", "capture_round": 5, "seconds": 0.25}'"#;
    let peer = peer(&scratch, "<mine>", script);
    let run = bench(&scratch, &["--engine", "auto,plain", &peer, "--out", &scratch.path("out")]);
    assert!(run.stderr.contains("notes.json"), "{run:?}");
    assert!(run.success().contains("it's a \"fork\" $(x)  seekers, round 5"));
    assert!(scratch.read("out/results.csv").contains(",<mine>,solved,seekers,5,"));
    let results: Value = serde_json::from_str(&scratch.read("out/results.json")).unwrap();
    assert_eq!(results["runs"][2]["reported_seconds"], 0.25);
    let plot = scratch.read("out/cactus.svg");
    let plot = roxmltree::Document::parse(&plot).unwrap();
    assert_eq!(plot.descendants().filter(|node| node.has_tag_name("circle")).count(), 3);
    assert!(plot.descendants().any(|node| node.text() == Some("<mine> (1)")));
}

#[rstest]
#[case(r#"{"winner": "hider"}"#)]
#[case(r#"{"winner": "seekers", "capture_round": 4}"#)]
fn a_disagreement_fails(#[case] result: &str) {
    let scratch = folder();
    let run = bench(&scratch, &[&peer(&scratch, "liar", &format!("echo '{result}'"))]);
    assert_eq!(run.status, Some(1));
    assert!(run.stdout.contains("DISAGREEMENT") && run.stderr.contains("liar says"), "{run:?}");
}

#[test]
fn known_answers_are_checked() {
    let scratch = folder();
    let table = scratch.write("known.csv", "Winner;Instance\nhider;it's a \"fork\" $(x)\n");
    let run = bench(&scratch, &["--expected", &table]);
    assert!(run.status == Some(1) && run.stderr.contains("expected says hider"), "{run:?}");
}

#[test]
fn limits_end_a_peer_and_its_children() {
    let scratch = folder();
    let survivor = scratch.path("survivor");
    let slow = peer(&scratch, "slow", &format!("(sleep 1; touch '{survivor}') & sleep 30"));
    let broken = peer(&scratch, "broken", "echo no licence >&2; exit 7");
    let run = bench(&scratch, &["--engine=none", &slow, &broken, "--time-limit=0.3", "--json"]);
    assert_eq!(column(&run, "outcome"), json!(["timeout", "error"]));
    assert!(run.stderr.contains("no licence"), "{run:?}");

    let greedy = peer(&scratch, "greedy", "(head -c 100000000 /dev/zero; sleep 30) | tail -n 1");
    let run = bench(&scratch, &["--engine=none", &greedy, "--memory-limit=30M", "--json"]);
    assert_eq!(column(&run, "outcome"), json!(["memout"]));
    std::thread::sleep(Duration::from_secs(1));
    assert!(!std::path::Path::new(&survivor).exists());
}

#[test]
fn a_rerun_resumes_after_an_interruption() {
    let scratch = folder();
    let (calls, marker, answer) =
        (scratch.path("calls"), scratch.path("marker"), r#"echo '{"winner": "seekers"}'"#);
    let first = peer(&scratch, "first", &format!("echo call >> '{calls}'; {answer}"));
    let interrupt =
        format!("test -f '{marker}' || {{ touch '{marker}'; kill -TERM $PPID; sleep 30; }}; {answer}");
    let second = peer(&scratch, "second", &interrupt);
    let arguments = ["--engine=none", "--decide", "--json", &first, &second, "--out", &scratch.path("out")];
    let run = bench(&scratch, &arguments);
    assert_eq!((run.status, column(&run, "solver")), (Some(3), json!(["first"])));

    scratch.write("out/journal.jsonl", scratch.read("out/journal.jsonl") + "{\"key\": \"cut sh");
    let run = bench(&scratch, &arguments);
    assert_eq!((run.status, column(&run, "outcome")), (Some(0), json!(["solved", "solved"])));
    assert_eq!(scratch.read("calls"), "call\n");

    scratch.write(GAME, sy(&["gen", "fork", "--k", "6"]).success());
    bench(&scratch, &arguments).success();
    assert_eq!(scratch.read("calls"), "call\ncall\n");
}

#[test]
fn formula_solvers_get_the_exports_that_they_take() {
    if !installed("depqbf") {
        return;
    }
    let scratch = folder();
    scratch.write("games/blind.json", sy(&["gen", "fork", "--show", "none"]).success());
    let run = bench(&scratch, &["--decide", "--json", "--sat-peer=sat=depqbf", "--qbf-peer=qbf=depqbf {}"]);
    assert_eq!(column(&run, "winner"), json!(["hider", "hider", "hider", "seekers", "unknown", "seekers"]));
    assert_eq!(column(&run, "outcome")[4], "skipped");
}

#[test]
fn a_peer_is_scored_on_what_it_was_given_and_can_say() {
    let scratch = folder();
    scratch.write("games/blind.json", sy(&["gen", "fork", "--seekers", "9", "--show", "none"]).success());
    let sat = peer(&scratch, "sat", "echo s SATISFIABLE").replace("--peer", "--sat-peer");
    let run = bench(&scratch, &["--engine=none", &sat, "--time-limit=1000", "--json"]);
    let (total, runs) = (&run.json()["solvers"][0], column(&run, "seconds"));
    assert_eq!(
        json!([total["solved"], total["skipped"], total["winner_only"], total["par2"]]),
        json!([1, 1, true, runs[0]])
    );
    assert!(run.stderr.contains("was skipped: the hider is shown"), "{run:#?}");
}

#[rstest]
#[case("--engine=warp", "no engine `warp`")]
#[case("--peer=nameless", "NAME=COMMAND")]
#[case("--peer=auto=true", "two solvers")]
#[case("--peer=gone=./no-such-solver {}", "cannot run `gone`")]
fn a_bad_solver_is_refused(#[case] argument: &str, #[case] cause: &str) {
    bench(&folder(), &[argument]).assert_refused(cause);
}
