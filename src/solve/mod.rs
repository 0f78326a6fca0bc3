//! The solver. Each part uses only those before it: `moves`, `store`, `bounds`, `engines`,
//! `scheduler`, `certify`, `records`, `errands`, `solver` and `driver`. `docs/architecture.md` has the map.

mod bounds;
mod certify;
#[cfg(feature = "cli")]
pub(crate) mod checkpoint;
mod driver;
mod engines;
#[cfg(feature = "cli")]
pub(crate) mod errands;
mod hashing;
mod moves;
mod options;
mod outcome;
#[cfg(feature = "cli")]
pub(crate) mod record_file;
mod records;
mod scheduler;
mod solver;
mod store;
#[cfg(test)]
mod tests;

pub use certify::PlayedRound;
pub use options::{Engine, Options};
pub use outcome::Outcome;

pub(crate) use certify::Certifier;
pub(crate) use driver::{Archive, drive};
pub(crate) use options::Technique;
pub(crate) use records::Record;
pub(crate) use solver::{Goal, Solver};

use crate::error::Error;
use crate::game::Game;
use crate::limits::Limits;

/// Finds out who wins, and by which round.
///
/// ```
/// let game = sy::Game::load("instances/fork.json")?;
/// let outcome = sy::solve(&game, &sy::Options::new().line(true), &sy::Limits::new())?;
/// assert_eq!(outcome.winner, Some(sy::Side::Seekers));
/// assert_eq!(outcome.capture_round, Some(5));
/// assert!(outcome.line[5].position.belief().is_empty());
/// # Ok::<(), sy::Error>(())
/// ```
///
/// With one thread, and unless a limit on time or memory is reached, every run gives the same
/// outcome but for its `seconds`.
///
/// # Errors
///
/// If the chosen engine does not play this kind of game, or after an
/// [internal fault](crate::ErrorKind::Internal). Reaching a limit is no error.
pub fn solve(game: &Game, options: &Options, limits: &Limits) -> Result<Outcome, Error> {
    drive(game, options, &mut (), &limits.start()).map(|(outcome, _)| outcome)
}
