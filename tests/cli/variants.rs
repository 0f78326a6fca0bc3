//! `sight`, `seekers_moving` and `seekers_fly` in the commands.

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Scratch, sy, sy_with_input};

fn path(scratch: &Scratch, rules: Value, seekers: Value) -> String {
    let edges = Vec::from_iter((0..6).map(|at| [at, at + 1]));
    let game =
        json!({"edges": edges, "hider": "any", "seekers": seekers, "schedule": "hhhhhh", "rules": rules});
    scratch.write("game.json", game.to_string())
}

#[rstest]
#[case("--rule", "visibility=1", "`sight`")]
#[case("--rule", "Limited-Visibility=1", "`sight`")]
#[case("--rule", "lazy=true", "`seekers_moving`")]
#[case("--rule", "lazy", "`seekers_moving`")]
#[case("--rules", "lazy-cops", "`seekers_moving`")]
#[case("--rules", "rabbit", "`hunters`")]
fn a_usual_name_gets_ours(#[case] flag: &str, #[case] value: &str, #[case] ours: &str) {
    sy(&["solve", "instances/fork.json", flag, value]).assert_refused(ours);
}

#[test]
fn a_usual_name_in_a_file_gets_ours() {
    let scratch = Scratch::new();
    sy(&["solve", &path(&scratch, json!({"visibility": 1}), json!(1))]).assert_refused("is the rule `sight`");
}

#[rstest]
fn every_command_takes_the_rule(
    #[values(json!({"preset": "cops", "sight": 1}), json!({"preset": "cops", "seekers_moving": 1}), json!("hunters"))]
    rules: Value,
) {
    let scratch = Scratch::new();
    let (game, file) = (&path(&scratch, rules, json!([0, 3])), |name| scratch.path(name));
    let solved =
        sy(&["solve", game, "--json", "--certificate", &file("proof.json"), "--html", &file("page.html")]);
    let (checked, solved) = (sy(&["check", game, &file("proof.json"), "--json"]).json(), solved.json());
    assert_eq!(
        (&checked["winner"], &checked["capture_round"]),
        (&solved["winner"], &solved["capture_round"])
    );
    assert_eq!(sy(&["compare", game, "--json"]).json()["given"]["winner"], solved["winner"]);
    sy(&["split", game, "--parts", "2", "-o", &file("parts")]).success();
    for part in ["parts/part-1.json", "parts/part-2.json"] {
        sy(&["run-part", &file(part)]).success();
    }
    assert_eq!(sy(&["merge", &file("parts"), "--json"]).json()["capture_round"], solved["capture_round"]);
    for command in
        [&["draw", "--solution"][..], &["expand", "--format", "json"], &["export"], &["min-seekers"]]
    {
        assert_ne!(sy(&[command, &[game]].concat()).success(), "");
    }
    assert!(
        sy_with_input(&["play", game, "--terminal", "--side", "hider"], "6\n")
            .success()
            .contains("you are at: 6")
    );
}

#[rstest]
#[case("hider\n", Ok(&["0", "1", "5", "6"][..]))]
#[case("hider at 4\n", Ok(&["4"][..]))]
#[case("seen 4\nhider\n", Ok(&["5"][..]))]
#[case("hider\nseekers 4\nseen at 5\n", Ok(&["5"][..]))]
#[case("hider\nseekers 4\nhider\n", Ok(&["0", "1", "2", "6"][..]))]
#[case("hider at 6\n", Err("he is out of sight"))]
#[case("seen 6\n", Err("no seeker has 6 in sight"))]
#[case("hider\nseen 2\n", Err("`seen` follows the seekers' turn"))]
fn a_log_says_what_is_in_sight(#[case] log: &str, #[case] expected: Result<&[&str], &str>) {
    let scratch = Scratch::new();
    let game = path(&scratch, json!({"preset": "cops", "sight": 1}), json!([3]));
    let run = sy(&["track", &game, &scratch.write("game.log", log), "--json", "--no-advice"]);
    match expected {
        Ok(possible) => assert_eq!(run.json()["possible"], json!(possible)),
        Err(cause) => assert!(run.status == Some(2) && run.stderr.contains(cause), "{run:?}"),
    }
}

#[test]
fn a_log_may_not_move_more_seekers_than_the_rule() {
    let scratch = Scratch::new();
    let game = path(&scratch, json!({"preset": "cops", "seekers_moving": 1}), json!([0, 3]));
    let track = |log| sy(&["track", &game, &scratch.write("game.log", log), "--no-advice"]);
    track("hider\nseekers 0 4\n").success();
    assert!(track("hider\nseekers 1 4\n").stderr.contains("`seekers_moving` is 1, but the turn moves 2"));
}
