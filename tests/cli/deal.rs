//! The printed game from its map alone: `sy gen deal`, and the teams of `track` and `play`.

use std::collections::BTreeSet;

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Run, Scratch, sy, sy_with_input};

const DETECTIVES_CARDS: &str = "13 26 29 34 50 53 91 94 103 112 117 123 138 141 155 174";
const MR_X_CARDS: &str = "35 45 51 71 78 104 106 127 132 146 166 170 172";

/// A ring of so many stations, which stands in for the map.
fn ring(scratch: &Scratch, stations: usize) -> String {
    let link = |from: usize| format!("{from} {} taxi\n", from % stations + 1);
    scratch.write("map.txt", (1..=stations).map(link).collect::<String>() + "1 100 bus\n2 101 underground\n")
}

fn deal(flags: &str) -> Run {
    let scratch = Scratch::new();
    sy(&[&["gen", "deal", "--board", &ring(&scratch, 199)][..], &Vec::from_iter(flags.split_whitespace())]
        .concat())
}

fn names(list: &Value) -> BTreeSet<&str> {
    list.as_array().unwrap().iter().map(|name| name.as_str().or(name["at"].as_str()).unwrap()).collect()
}

#[test]
fn five_detectives_get_different_cards_and_mr_x_may_hold_any_of_his() {
    let game = deal("--seed 3").json();
    let team = names(&game["seekers"]);
    assert!(team.len() == 5 && team.is_subset(&DETECTIVES_CARDS.split(' ').collect()), "{team:?}");
    assert_eq!(names(&game["hider"]), MR_X_CARDS.split(' ').collect());
    assert_eq!(game["rules"], "printed");
    assert_eq!(game["schedule"], json!({"rounds": 24, "show": [3, 8, 13, 18, 24]}));
}

#[test]
fn each_run_deals_anew_and_its_name_has_the_seed_that_repeats_it() {
    let games = [(); 4].map(|()| deal("").json());
    assert!(games.iter().any(|game| game["seekers"] != games[0]["seekers"]));
    let seed = games[0]["name"].as_str().unwrap().rsplit(' ').next().unwrap();
    assert_eq!(deal(&format!("--seed {seed}")).json(), games[0]);
}

#[test]
fn in_the_classic_edition_mr_x_holds_a_card_that_is_left() {
    let game = deal("--edition classic --seekers 4").json();
    let (team, hider) = (names(&game["seekers"]), names(&game["hider"]));
    assert_eq!((team.len(), hider.len(), team.union(&hider).count()), (4, 14, 18));
    assert!(team.union(&hider).any(|&card| card == "198"));
    assert_eq!(game["rules"]["tickets"]["taxi"], 10);
}

#[test]
fn bobbies_ride_free_and_cards_can_be_chosen() {
    let team = deal("--seekers 4 --bobbies 2").json()["seekers"].take();
    let is_bobby = |seeker: &Value| seeker["tickets"] == json!({});
    assert_eq!(Vec::from_iter(team.as_array().unwrap().iter().map(is_bobby)), [false, false, true, true]);
    let choice = deal("--choose --seekers 7").json()["seekers"].take();
    assert_eq!(
        (&choice["count"], names(&choice["among"])),
        (&json!(7), DETECTIVES_CARDS.split(' ').collect())
    );
}

#[rstest]
#[case("--seekers 17", "the box has 16")]
#[case("--bobbies 6", "there are 5")]
#[case("--edition 1999", "classic")]
fn an_impossible_deal_is_refused(#[case] flags: &str, #[case] cause: &str) {
    deal(flags).assert_refused(cause);
}

#[test]
fn a_map_that_lacks_a_card_is_refused() {
    let scratch = Scratch::new();
    sy(&["gen", "deal", "--board", &ring(&scratch, 150)])
        .assert_refused("the start card 155 names no vertex");
}

#[test]
fn track_takes_the_team_from_the_first_line_and_undo_takes_it_back() {
    let scratch = Scratch::new();
    let log = scratch
        .write("game.log", "seekers 13 26\nundo\ndetectives 50, 53, 91\nhider bus\nseekers 51 54 92\n");
    let state =
        sy(&["track", &ring(&scratch, 199), &log, "--rules", "printed", "--json", "--no-advice"]).json();
    assert_eq!(names(&state["seekers"]), ["51", "54", "92"].into());
    assert_eq!(state["seekers"][2]["tickets"]["taxi"], 10);
    assert_eq!(state["possible"], json!(["1", "100"]));
}

#[test]
fn track_asks_for_the_team_if_the_hider_comes_first() {
    let scratch = Scratch::new();
    let run =
        sy_with_input(&["track", &ring(&scratch, 199), "--rules", "printed", "--no-advice"], "hider bus\n");
    assert!(run.status == Some(2) && run.stderr.contains("line 1: expected the station of each"), "{run:#?}");
}

#[test]
fn play_deals_and_a_saved_game_keeps_its_cards() {
    let scratch = Scratch::new();
    let (map, log) = (ring(&scratch, 199), scratch.path("game.log"));
    let play = ["play", &map, "--rules", "printed", "--terminal", "--time-limit", "0.05", "--save", &log];
    let first = sy_with_input(&play, "start 71\ntaxi at 72\n");
    assert!(first.stderr.contains("the detectives are dealt"), "{first:#?}");
    let saved = scratch.read("game.log");
    assert_eq!(Vec::from_iter(saved.lines().map(|line| line.split(' ').count())), [6, 3, 4, 6], "{saved}");
    let resumed = sy_with_input(&play, "").success();
    let team = |text: &str| text.lines().rfind(|line| line.contains("seekers (")).map(String::from);
    assert!(resumed.contains("you are at: 72") && team(&resumed).is_some(), "{resumed}");
    assert_eq!((team(&resumed), scratch.read("game.log")), (team(&first.stdout), saved));
}
