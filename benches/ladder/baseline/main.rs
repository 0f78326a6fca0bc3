//! The ladder's baseline: who wins, by the textbook methods on one thread.
//!
//! Beliefs are bit sets. A depth-first search remembers won and lost beliefs by dominance, tries the
//! moves that leave the hider least room first, and is cut off by the all-show table where that
//! fits. It takes only the instance and its starts from `sy`. Run it as `baseline INSTANCE`.

mod board;
mod search;
mod table;

use std::error::Error;
use std::ops::ControlFlow;
use std::process::ExitCode;

use board::{Moves, Set};
use search::Search;
use table::Table;

fn seekers_win(game: &sy::Game) -> Result<bool, Box<dyn Error>> {
    let (moves, start) = (Moves::new(game)?, game.first_position());
    let last = game.schedule().last().ok_or("the baseline needs a last round")?;
    let shows: Vec<bool> = (1..=last).map(|round| game.schedule().shows(round)).collect();
    let table = Table::new(&moves, shows.len());
    let mut search = Search::new(&moves, &shows, table.as_ref());
    let belief = Set::of(start.belief().iter().map(|&vertex| vertex as u8));
    let mut wins_from = |team| match &table {
        Some(table) if !shows.contains(&false) => belief.is_subset(table.caught(shows.len(), team)),
        _ => search.wins(0, team, belief - moves.occupied(team)),
    };
    if start.to_move() == sy::Side::Hider {
        return Ok(wins_from(moves.team(start.seekers().iter().map(|seeker| seeker.at() as u8))));
    }
    let tried = game.for_each_seeker_turn(&start, |steps| {
        let team = moves.team(steps.iter().map(|step| step.to as u8));
        if wins_from(team) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    Ok(tried.is_break())
}

fn main() -> ExitCode {
    let run = || seekers_win(&sy::Game::load(std::env::args_os().nth(1).ok_or("usage: baseline INSTANCE")?)?);
    match run() {
        Ok(won) => println!("{}", serde_json::json!({"winner": if won { "seekers" } else { "hider" }})),
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}

#[test]
fn it_agrees_with_brute_force_on_the_games_that_it_takes() {
    let mut taken = 0;
    for line in include_str!("../../../tests/data/plain.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        if let Ok(won) = seekers_win(&sy::Game::from_json(&case["instance"].to_string()).unwrap()) {
            assert_eq!(won, case["winner"] == "seekers", "{line}");
            taken += 1;
        }
    }
    assert!(taken > 150, "{taken}");
}
