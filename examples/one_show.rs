//! In which round must the hider be shown, if the seekers may see him only once?
//!
//! Solves the fork for each round, and verifies each answer. Run it with
//! `cargo run --example one_show`.

use std::error::Error;

use sy::{Limits, Options, Schedule, Verdict};

const ROUNDS: u32 = 5;

fn main() -> Result<(), Box<dyn Error>> {
    let (fork, limits) = (sy::families::fork(3, ROUNDS)?, Limits::new());
    for show in 1..=ROUNDS {
        let game = fork.to_builder().schedule(Schedule::showing(ROUNDS, &[show])?).build()?;
        let outcome = sy::solve(&game, &Options::new().certificate(true), &limits)?;
        match sy::check(&game, &outcome.certificate.ok_or("out of memory")?, &limits)?.verdict {
            Verdict::SeekersWin { capture_by, .. } => {
                println!("a show in round {show}: caught by round {capture_by}")
            }
            _ => println!("a show in round {show}: no capture is certain"),
        }
    }
    Ok(())
}
