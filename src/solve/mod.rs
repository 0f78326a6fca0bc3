//! The engines, their bounds, and the portfolio that picks among them.

mod advice;
mod bounds;
mod certify;
pub(crate) mod checkpoint;
mod engines;
mod line;
mod options;
mod parts;
mod plain;
mod portfolio;
pub(crate) mod records;
pub(crate) mod sat;
mod session;
#[cfg(test)]
mod tests;
mod tuned;

use std::time::Duration;

pub use options::{Engine, Options};

pub(crate) use advice::{Standing, TeamMove};
pub(crate) use engines::Memory;
pub(crate) use line::PlayedRound;
pub(crate) use options::Technique;
pub(crate) use parts::Bounds;
pub(crate) use session::Session;

use crate::error::{Error, bail};
use crate::game::{Game, Side};
use crate::limits::{Budget, Limits, Stop};
use crate::proof::Certificate;

/// What is proved about a game.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Outcome {
    /// Who wins; `None` if a limit left that open. The hider wins when no capture is certain.
    pub winner: Option<Side>,
    /// The least round by which a capture is certain, if it is proved to be the least.
    pub capture_round: Option<u32>,
    /// A round by which a capture is proved.
    pub capture_by: Option<u32>,
    /// The last round by which it is proved that no capture can be forced.
    pub safe_through: Option<u32>,
    /// The engine that settled the winner, or else the one that was asked for.
    pub engine: Engine,
    /// The wall-clock time of the search.
    pub seconds: f64,
    /// Why the search ended before it had all that was asked for.
    pub stopped: Option<Stop>,
    /// The proof, if one was asked for, the winner is known, and the limits left room to write it.
    pub certificate: Option<Certificate>,
    pub(crate) line: Vec<PlayedRound>,
}

impl Outcome {
    /// An outcome with nothing proved.
    pub(crate) fn unknown(engine: Engine, stopped: Option<Stop>, budget: &Budget) -> Self {
        Self {
            winner: None,
            capture_round: None,
            capture_by: None,
            safe_through: None,
            engine,
            seconds: budget.elapsed().as_secs_f64(),
            stopped,
            certificate: None,
            line: Vec::new(),
        }
    }
}

/// How long after a limit the proof and the line of play may still take.
const WRITING_UP: Duration = Duration::from_millis(600);

/// Finds out who wins, and by which round.
///
/// ```
/// let game = sy::Game::load("instances/fork.json")?;
/// let outcome = sy::solve(&game, &sy::Options::new(), &sy::Limits::new())?;
/// assert_eq!(outcome.winner, Some(sy::Side::Seekers));
/// assert_eq!(outcome.capture_round, Some(5));
/// # Ok::<(), sy::Error>(())
/// ```
///
/// # Errors
///
/// If the chosen engine does not play this kind of game. Reaching a limit is no error.
pub fn solve(game: &Game, options: &Options, limits: &Limits) -> Result<Outcome, Error> {
    solve_within(game, options, &limits.start())
}

pub(crate) fn solve_within(game: &Game, options: &Options, budget: &Budget) -> Result<Outcome, Error> {
    ensure_engine_plays(game, options.engine)?;
    match Session::new(game, options, budget) {
        Ok(mut session) => session.conclude(budget, |_| Ok(())),
        Err(stop) => Ok(Outcome::unknown(options.engine, Some(stop), budget)),
    }
}

pub(crate) fn ensure_engine_plays(game: &Game, engine: Engine) -> Result<(), Error> {
    let endless = game.schedule().last().is_none();
    match engine {
        Engine::Sat if endless || !game.is_blind() || !game.seekers_are_simple() => {
            bail!(
                "the `sat` engine needs a last round, and seekers who see nothing, share and have no tickets"
            )
        }
        Engine::Fixpoint if !endless => bail!("the `fixpoint` engine is for games with no last round"),
        _ => Ok(()),
    }
}

impl Session {
    /// Works out all that the options ask about the start of the game. `between` is called after
    /// each slice of work.
    pub fn conclude(
        &mut self,
        budget: &Budget,
        mut between: impl FnMut(&Self) -> Result<(), Error>,
    ) -> Result<Outcome, Error> {
        let least = !self.options.decide;
        let (mut stopped, mut early_proof, mut secured) = (None, None, false);
        while stopped.is_none() && !self.is_done(least) {
            // A large strategy cannot be written in the moment after a limit, so it is written now.
            if self.options.certificate && self.capture_by.is_some() && !std::mem::replace(&mut secured, true)
            {
                early_proof =
                    (budget.elapsed() > WRITING_UP).then(|| self.certificate(budget).ok()).flatten();
            }
            stopped = self.step(least, budget).err();
            between(self)?;
        }
        let mut outcome = Outcome {
            winner: self.winner(),
            capture_round: self.capture_round(),
            capture_by: self.capture_by,
            safe_through: self.safe_through(),
            ..Outcome::unknown(self.answered_by, stopped, budget)
        };
        if outcome.winner.is_some() && (self.options.certificate || self.options.line) {
            let grace = if stopped.is_some() {
                budget.grace(WRITING_UP).slice(WRITING_UP)
            } else {
                budget.grace(WRITING_UP)
            };
            if self.options.certificate {
                let proof = self.certificate(&grace);
                outcome.stopped = stopped.or(proof.as_ref().err().copied());
                outcome.certificate = proof.ok().or(early_proof);
            }
            if self.options.line {
                outcome.line = self.line(&grace);
            }
        }
        Ok(outcome)
    }
}
