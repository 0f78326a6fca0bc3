//! In which round must the hider be shown, if the seekers may see him only once?
//!
//! Solves the fork for each round, and verifies each answer. Run it with
//! `cargo run --example one_show`.

use std::error::Error;
use std::time::Duration;

use serde_json::{Value, json};
use sy::{Game, Limits, Options, Side};

const ROUNDS: u32 = 5;

fn main() -> Result<(), Box<dyn Error>> {
    let mut instance: Value = serde_json::from_str(include_str!("../instances/fork.json"))?;
    let options = Options::new().certificate(true);
    let limits = Limits::new().time(Duration::from_secs(10));

    for show in 1..=ROUNDS {
        instance["schedule"] = json!({"rounds": ROUNDS, "show": [show]});
        let game = Game::from_json(&instance.to_string())?;
        let Some(certificate) = sy::solve(&game, &options, &limits)?.certificate else {
            println!("a show in round {show}: undecided within the limits");
            continue;
        };
        let proved = sy::check(&game, &certificate, &limits)?;
        match (proved.winner, proved.capture_by) {
            (Side::Seekers, Some(round)) => println!("a show in round {show}: caught by round {round}"),
            _ => println!("a show in round {show}: no capture is certain"),
        }
    }
    Ok(())
}
