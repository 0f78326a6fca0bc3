//! The chance of a capture under each of several schedules, and in shorter games.
//!
//! Every game that is still open is solved again with four times the work, so a hard one delays the others but
//! never starves them.

use crate::chance::{self, Bounds, Options};
use crate::error::Result;
use crate::game::{Game, Round, Schedule, Setup};
use crate::limits::{Budget, Stop, Work};

/// A longer game is cut at so many of its rounds.
const MOST_LENGTHS: Round = 24;
const FIRST_PASS: Work = 200_000_000;

pub(crate) struct Chances {
    /// The lengths to which the game is cut, in rising order. The last is its own.
    pub lengths: Vec<Round>,
    /// For each schedule, and then each length.
    pub bounds: Vec<Vec<Bounds>>,
    /// Why some bounds are further apart than the gap.
    pub stopped: Option<Stop>,
}

/// The chances if the rounds of each of `shows` are shown.
pub(crate) fn chances(
    game: &Game,
    shows: &[&[Round]],
    options: &Options,
    budget: &Budget,
) -> Result<Chances> {
    chance::ensure_a_chance(game)?;
    let last = game.schedule().last().unwrap_or(0);
    let count = last.clamp(1, MOST_LENGTHS);
    let lengths: Vec<Round> = (1..=count).map(|step| (step * last).div_ceil(count)).collect();
    // Schedules that differ only after the cut are one game.
    let mut games = indexmap::IndexMap::<(Round, Vec<Round>), (Bounds, Option<Stop>)>::new();
    let cut =
        |shows: &[Round], length| (length, shows.iter().copied().filter(|&round| round <= length).collect());
    for &length in &lengths {
        let open = (Bounds::between(options.against, 0.0, 1.0), Some(Stop::Work));
        games.extend(shows.iter().map(|shows| (cut(shows, length), open)));
    }
    for pass in 0..16 {
        for ((length, shows), known) in games.iter_mut().filter(|(_, known)| known.1 == Some(Stop::Work)) {
            if let Err(stop) = budget.wait_for_memory() {
                known.1 = Some(stop);
                continue;
            }
            let setup = Setup { schedule: Schedule::showing(*length, shows)?, ..game.setup().clone() };
            let found =
                chance::bound(&Game::matched(setup)?, options, &budget.allowing(FIRST_PASS << (2 * pass)))?;
            let width = |bounds: Bounds| bounds.at_most - bounds.at_least;
            *known =
                (if width(found.bounds) <= width(known.0) { found.bounds } else { known.0 }, found.stopped);
        }
    }
    let row = |shows: &&[Round]| lengths.iter().map(|&length| games[&cut(shows, length)].0).collect();
    let stopped = games.values().filter(|known| !known.0.are_within(options.gap)).find_map(|known| known.1);
    Ok(Chances { bounds: shows.iter().map(row).collect(), lengths, stopped })
}
