//! The chance of a capture when none is certain, between two proved bounds.
//!
//! ```
//! use sy::chance::{self, Options};
//!
//! let board = sy::families::complete(4)?;
//! let game = sy::Game::builder(board, sy::Schedule::showing(3, &[])?).seekers_at([0]).rules(sy::Rules::cops()).build()?;
//! let found = chance::solve(&game, &Options::new().certificate(true), &sy::Limits::new())?;
//! assert_eq!(found.bounds.exact.unwrap().to_string(), "19/27");
//! assert_eq!(chance::check(&game, &found.certificate.unwrap(), &sy::Limits::new())?, found.bounds);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arena;
mod certify;
mod course;
mod driver;
mod line;
mod outlook;
mod rack;
mod root;
mod search;
mod shelf;
mod shown;
mod stage;
mod strategies;
mod sure;
mod tactics;
#[cfg(test)]
mod tests;

pub use crate::game::Against;
pub use crate::proof::chance::{Bounds, Fraction};
pub use line::MixedRound;

pub(crate) use course::{Course, HiderTurn};
pub(crate) use driver::{bound, ensure_a_chance};
pub(crate) use root::NO_TURN;
pub(crate) use tactics::{Groundwork, Tactics};

use crate::error::Error;
use crate::game::Game;
use crate::limits::{Limits, Stop};
use crate::proof::{Certificate, Rejection};

/// What [`solve`] should find out.
#[derive(Debug, Clone)]
pub struct Options {
    pub(crate) against: Against,
    pub(crate) gap: f64,
    pub(crate) certificate: bool,
    pub(crate) line: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { against: Against::Best, gap: 0.001, certificate: false, line: false }
    }
}

impl Options {
    /// The chance against the best hider to within 0.001, with no certificate and no line of play.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks for the chance against this hider.
    #[must_use]
    pub fn against(self, against: Against) -> Self {
        Self { against, ..self }
    }

    /// Ends the search when the bounds are this close. With 0 it goes on until it has an exact fraction.
    #[must_use]
    pub fn gap(self, gap: f64) -> Self {
        Self { gap: gap.max(0.0), ..self }
    }

    /// Asks for a [`Certificate`] of both bounds.
    #[must_use]
    pub fn certificate(self, certificate: bool) -> Self {
        Self { certificate, ..self }
    }

    /// Asks for a [line](Chance::line) of play.
    #[must_use]
    pub fn line(self, line: bool) -> Self {
        Self { line, ..self }
    }
}

/// What [`solve`] has proved.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Chance {
    /// They hold whether or not a limit ended the search.
    pub bounds: Bounds,
    /// The time until they were proved.
    pub seconds: f64,
    /// Why they are further apart than the gap, or why a certificate that was asked for is missing.
    pub stopped: Option<Stop>,
    /// The likeliest line of the two strategies, if it was asked for. It ends early where the seekers give up.
    pub line: Vec<MixedRound>,
    /// The proof, if it was asked for.
    pub certificate: Option<Certificate>,
}

/// Bounds the greatest probability of a capture by the last round that the seekers can guarantee.
///
/// # Errors
///
/// If the game has no last round or more than 1,000, or after an [internal fault](crate::ErrorKind::Internal).
/// Reaching a limit is no error.
pub fn solve(game: &Game, options: &Options, limits: &Limits) -> Result<Chance, Error> {
    bound(game, options, &limits.start())
}

/// Verifies a certificate of a chance, with none of the search's code and no linear programming.
///
/// # Errors
///
/// A [`Rejection`] if a strategy breaks a rule or a claim, or if a limit ends the check.
pub fn check(game: &Game, certificate: &Certificate, limits: &Limits) -> Result<Bounds, Rejection> {
    crate::proof::chance::check_bounds(game, certificate, &limits.start())
}
