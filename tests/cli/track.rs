//! `sy track`, from a log and typed.

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Run, Scratch, shared, sy, sy_with_input};

const CITY: &str = "instances/small-city.json";
const FORK: &str = "instances/fork.json";

fn track(instance: &str, log: impl AsRef<[u8]>, flags: &[&str]) -> Run {
    let scratch = Scratch::new();
    sy(&[&["track", instance, &scratch.write("game.log", log)], flags].concat())
}

#[test]
fn a_log_gives_the_round_the_vertices_and_the_tickets() {
    let state = track(CITY, "hider bus\nseekers 2 10 7\n", &["--json", "--no-advice"]).json();
    assert_eq!((&state["round"], &state["possible"]), (&json!(1), &json!(["6", "8"])));
    assert_eq!(state["seekers"][0], json!({"at": "2", "tickets": {"taxi": 10, "bus": 8, "underground": 4}}));
}

#[test]
fn two_hider_lines_are_a_double_move() {
    let state = track(CITY, "hider black\nhider bus\n", &["--json", "--no-advice"]).json();
    let counts = ["round", "black_tickets", "double_moves"].map(|field| state[field].clone());
    assert_eq!(counts, [2, 4, 1].map(Value::from));
}

#[test]
fn advice_is_proved_only_where_it_wins() {
    let advice =
        |flags: &[&str]| track(FORK, "hider\n", &[&["--json"], flags].concat()).json()["advice"].take();
    let (won, lost) = (advice(&[]), advice(&["--show", "none"]));
    assert_eq!(
        [&won["proved"], &won["capture_round"], &won["lines"]],
        [&json!(true), &json!(5), &json!(["seekers -1"])]
    );
    assert_eq!([&lost["proved"], &lost["winner"]], [&json!(false), &json!("hider")]);
}

#[test]
fn likely_has_every_possible_vertex_and_adds_up_to_one() {
    let state = track(CITY, "hider black\n", &["--json", "--no-advice"]).json();
    let (likely, possible) = (state["likely"].as_object().unwrap(), state["possible"].as_array().unwrap());
    let chances = Vec::from_iter(possible.iter().map(|at| likely[at.as_str().unwrap()].as_f64().unwrap()));
    assert!(likely.len() == possible.len() && (chances.iter().sum::<f64>() - 1.0).abs() < 1e-9, "{state}");
}

#[test]
fn a_guess_has_a_reason_and_runners_up_and_a_seed_repeats_it() {
    let flags = ["--side", "hider", "--json", "--seed", "7", "--time-limit", "0.2"];
    let typed = || sy_with_input(&[&["track", "instances/city.json"][..], &flags].concat(), "");
    let advice = last_state(&typed())["advice"].take();
    assert!(advice["reason"].as_str().unwrap().contains("steps from him"), "{advice}");
    assert!(
        advice["runners_up"][0]["lines"].is_array() && advice["runners_up"][0]["lines"] != advice["lines"]
    );
    assert_eq!(last_state(&typed())["advice"], advice);
}

#[test]
fn the_hider_is_advised_to_punish_a_mistake() {
    let log = "hider at 1\nseekers -1\nhider at 2a\nseekers -2\n";
    let advice = track(FORK, log, &["--side", "hider", "--json"]).json()["advice"].take();
    assert_eq!([&advice["proved"], &advice["winner"]], [&json!(true), &json!("hider")]);
}

#[rstest]
#[case("seekers 2 9 8", "line 1: it is the hider's turn")]
#[case("hider ferry", "line 1: the ferry takes a black ticket")]
#[case("hider taxi at 3", "line 1: round 1 is hidden")]
#[case("hider taxi\n\nseekers 2 2 8", "line 3: seekers 1 and 2 both end on 2")]
#[case("hider taxi\nseekers 3 9 8", "line 2: seeker 1: illegal step from 1 to 3")]
#[case("hider bus\nhider bus\nhider bus at 6", "line 3: it is the seekers' turn")]
#[case(
    "hider bus\nhider bus\nseekers 2 9 7\nhider taxi at 4\nundo\nhider taxi at 1",
    "line 6: the hider has no taxi"
)]
fn an_impossible_event_names_its_line_and_its_cause(#[case] log: &str, #[case] cause: &str) {
    let run = track(CITY, log, &["--json", "--no-advice"]);
    assert_eq!(run.status, Some(2));
    assert!(run.stderr.contains(cause), "{run:#?}");
    assert!(run.json()["possible"].is_array());
}

#[test]
fn typing_goes_on_after_a_slip_and_can_be_undone() {
    let typed = "hider taxi\nundo\nhider bus\nseekers 3 9 8\nseekers 2 10 7\n";
    let run = sy_with_input(&["track", CITY, "--json", "--no-advice"], typed);
    assert!(run.stderr.contains("line 4"), "{run:#?}");
    assert_eq!((run.status, &last_state(&run)["possible"]), (Some(2), &json!(["6", "8"])));
}

fn last_state(run: &Run) -> Value {
    serde_json::from_str(run.stdout.lines().last().unwrap()).unwrap()
}

#[rstest]
fn a_piped_log_stops_where_a_file_does(#[values(&["-"][..], &["-", "--json"][..], &[][..])] flags: &[&str]) {
    let log = "Friday's game\nhider bus\nseekers 3 9 8\nseekers 2 10 7\nhider taxi\n";
    let piped = sy_with_input(&[&["track", CITY, "--no-advice"], flags].concat(), log);
    let filed = track(CITY, log, &[&["--no-advice"], flags.get(1..).unwrap_or_default()].concat());
    let without_notes = |run: &Run| run.stdout.split("\"notes\"").next().unwrap().to_owned();
    assert_eq!((piped.status, without_notes(&piped)), (Some(2), without_notes(&filed)));
    assert!(piped.stderr.contains("standard input: line 3"), "{piped:#?}");
}

#[rstest]
#[case("", 1, 2)]
#[case("double\n", 2, 1)]
fn a_move_after_a_refused_turn_is_double_only_if_that_is_said(
    #[case] said: &str,
    #[case] round: u32,
    #[case] left: u32,
) {
    let typed = format!("hider bus\nseekers 3 9 8\n{said}hider bus\n");
    let run = sy_with_input(&["track", CITY, "--json", "--no-advice"], typed);
    assert_eq!([&last_state(&run)["round"], &last_state(&run)["double_moves"]], [round, left]);
    assert_eq!(run.stderr.contains("double move"), said.is_empty(), "{run:#?}");
}

#[test]
fn a_log_as_people_save_it_reads_like_a_clean_one() {
    let clean = track(CITY, "hider bus\nseekers 2 10 7\n", &["--no-advice"]).success();
    let saved = "\u{feff}Friday's game\r\n\r\nMr X: Bus\r\nDetectives;2;10;7;;\r\n";
    assert_eq!(track(CITY, saved, &["--no-advice"]).success(), clean);
    assert_eq!(sy_with_input(&["track", CITY, "--no-advice"], saved.replace('\n', "")).success(), clean);
}

#[test]
fn london_is_tracked_from_its_own_files() {
    let Some(london) = shared("boards/as-found/connections.txt") else { return };
    let flags = ["--rules=board-game", "--seekers-at=13,26,29", "--json", "--no-advice"];
    let log = "hider taxi\nseekers 4 15 6\nhider taxi\nseekers 3 14:taxi 7\nhider taxi at 1\nseekers 11 25 17\nhider tube\n";
    assert_eq!(track(&london, log, &flags).json()["possible"], json!(["46"]));
}
