//! Which engine runs next, and for how much work.
//!
//! Each engine runs on all threads for a slice of counted work. The next is the one that would then
//! have had least for its share, so the total stays within a small factor of the best engine alone.
//! The clock has no say, so on one thread the order is the same in every run.

use super::engines::{self, Report, Resumable, Task, Workspace};
use super::{Engine, Options};
use crate::game::Game;
use crate::limits::{Budget, Halt, Stop, Work};
use crate::subset::Set;

const FIRST_SLICE: Work = 1_000_000;
/// An engine that keeps its work gets no longer slice than this, so checkpoints come often enough.
const LONGEST_SLICE: Work = 10_000_000_000;
/// What any turn of an engine is charged besides, so that none can keep the others waiting for free.
const TURN_WORK: Work = 5_000;

struct Account<S> {
    engine: Box<dyn Resumable<S>>,
    spent: Work,
    slice: Work,
}

pub(super) struct Scheduler<S> {
    accounts: Vec<Account<S>>,
    /// Whether some engine was dropped for want of memory.
    cramped: bool,
}

impl<S: Set> Scheduler<S> {
    /// The engines that `options` choose, less those that are not sound for `game`.
    pub fn new(game: &Game, options: &Options) -> Self {
        // With no seeker there is no placing to tabulate.
        let chosen = if options.engine == Engine::Table && game.seeker_count() == 0 {
            Engine::Search
        } else {
            options.engine
        };
        let mut engines = engines::all();
        engines.retain(|engine| {
            let profile = engine.profile();
            let switched_off =
                profile.technique.is_some_and(|technique| options.without.contains(&technique));
            profile.runs_under.contains(&chosen) && profile.scope.admits(game) && !switched_off
        });
        Self::of(engines)
    }

    pub fn of(engines: Vec<Box<dyn Resumable<S>>>) -> Self {
        let account = |engine| Account { engine, spent: 0, slice: FIRST_SLICE };
        Self { accounts: engines.into_iter().map(account).collect(), cramped: false }
    }

    /// Gives one engine one slice, and returns its name and its report.
    pub fn step(
        &mut self,
        task: &Task,
        workspace: &mut Workspace<S>,
        budget: &Budget,
    ) -> Result<(Engine, Report), Halt> {
        budget.spend(0)?;
        let nothing_left = if self.cramped { Stop::Memory } else { Stop::Exhausted };
        let (index, slice) = self.next(task, workspace).ok_or(nothing_left)?;
        let (account, allowance, known) =
            (&mut self.accounts[index], budget.allowing(slice), workspace.known());
        let name = account.engine.profile().name;
        budget.report(|| format!("{name}: {known} placings{}", task.status()));
        let ending = account.engine.resume(task, workspace, &allowance);
        allowance.count(TURN_WORK);
        account.spent += allowance.spent();
        let kept_its_work = match ending {
            Ok(Report::Paused) => true,
            Err(Halt::Stopped(Stop::Work)) => workspace.known() > known,
            Err(Halt::Stopped(stop @ (Stop::Exhausted | Stop::Memory))) => {
                budget.check()?;
                self.cramped |= stop == Stop::Memory;
                self.accounts.remove(index);
                return Ok((name, Report::Advanced));
            }
            ending => return Ok((name, ending?)),
        };
        account.slice = if kept_its_work {
            (slice / 2 * 3).min(LONGEST_SLICE.max(slice))
        } else {
            slice.saturating_mul(3)
        };
        Ok((name, Report::Paused))
    }

    /// The engine that is due, and its slice.
    fn next(&mut self, task: &Task, workspace: &Workspace<S>) -> Option<(usize, Work)> {
        let mut due = Vec::new();
        for (index, account) in self.accounts.iter_mut().enumerate() {
            let bid = account.engine.bid(task, workspace);
            let slice = account.slice.max(bid.least);
            if bid.share.is_infinite() {
                return Some((index, slice));
            } else if bid.share > 0.0 {
                due.push(((account.spent as f64 + slice as f64) / bid.share, index, slice));
            }
        }
        due.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index, slice)| (index, slice))
    }
}
