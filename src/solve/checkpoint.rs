//! A solve that saves what it has proved as it goes, and starts from what was saved.
//!
//! Nothing is saved until all of the old checkpoint is in memory, so a save never loses a fact.

use std::time::{Duration, Instant};

use super::{Options, Outcome, Session, ensure_engine_plays};
use crate::error::Result;
use crate::game::Game;
use crate::limits::{Budget, Stop};

/// The wait before the first save, and the least between two.
const SHORTEST_WAIT: Duration = Duration::from_secs(2);
/// The wait after a save, as a multiple of the time that it took.
const WAIT_PER_SAVE: u32 = 12;

/// When the next save is due.
pub(crate) struct Pace(Instant);

impl Pace {
    /// The pace of a search whose reading of the last save began at `started`.
    pub fn after_reading(started: Instant) -> Self {
        Self(Instant::now() + SHORTEST_WAIT.max(started.elapsed()))
    }

    /// A search that has reached a limit saves as it ends, so then nothing is due.
    pub fn save_if_due(&mut self, budget: &Budget, save: impl FnOnce()) {
        let started = Instant::now();
        if started >= self.0 && budget.check().is_ok() {
            budget.report(|| "writing the checkpoint".into());
            save();
            self.0 = Instant::now() + SHORTEST_WAIT.max(started.elapsed() * WAIT_PER_SAVE);
        }
    }
}

/// Where a checkpoint is kept.
pub(crate) trait Store {
    /// Puts all that was saved into `session`, unless the budget ends first.
    fn restore(&self, session: &mut Session, budget: &Budget) -> Result<std::result::Result<(), Stop>>;
    /// A failure here must not end the search, so the store reports it itself.
    fn save(&self, session: &Session);
}

pub(crate) fn solve(game: &Game, options: &Options, budget: &Budget, store: &impl Store) -> Result<Outcome> {
    ensure_engine_plays(game, options.engine)?;
    let unknown = |stop| Ok(Outcome::unknown(options.engine, Some(stop), budget));
    let mut session = match Session::new(game, options, budget) {
        Ok(session) => session,
        Err(stop) => return unknown(stop),
    };
    let started = Instant::now();
    budget.report(|| "reading the checkpoint".into());
    if let Err(stop) = store.restore(&mut session, budget)? {
        return unknown(stop);
    }
    let mut pace = Pace::after_reading(started);
    let outcome = session.conclude(budget, |session| {
        if !session.is_done(!options.decide) {
            pace.save_if_due(budget, || store.save(session));
        }
        Ok(())
    })?;
    budget.report(|| "writing the checkpoint".into());
    store.save(&session);
    Ok(outcome)
}
