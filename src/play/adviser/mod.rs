//! The best turn found for the side to move, what is proved about it, and its runners-up.
//!
//! A [simulation](super::simulation) rates the turns first, and the solver has the rest of the time. Only
//! the solver's [`Verdict`] is ever called proved.

mod hider;
mod seekers;

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use rand::SeedableRng;

use super::simulation::{Dice, Tally};
use super::{Event, Tracker};
use crate::error::Error;
use crate::game::{Position, Side, Verdict};
use crate::limits::{Budget, Halt, Stop, Work, unless_failed};
use crate::solve::{Goal, Options, Solver};

/// A turn for the side to move.
#[derive(Debug, Clone)]
pub(crate) struct Advice {
    pub side: Side,
    /// What is proved about the game if this turn is played.
    pub verdict: Verdict,
    /// One event, or the two of a double move.
    pub events: Vec<Event>,
    /// The seekers' places in the team, in an order in which they can move.
    pub order: Vec<usize>,
    pub tally: Tally,
    pub effect: Effect,
    /// The next best turns, which have none of their own.
    pub runners_up: Vec<Advice>,
}

/// What a turn does at once.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Effect {
    Hider {
        /// The steps that the nearest seeker needs to him, unless none is near.
        lead: Option<u8>,
        /// The vertices that the seekers must then consider.
        possible: usize,
    },
    Seekers {
        possible: usize,
        /// How many of those they land on, and the estimated chance that he is there.
        searched: usize,
        chance: f64,
        /// The vertices that one more move can take him to, if he has another round.
        exits: Option<usize>,
    },
}

impl Advice {
    /// Whether the turn is proved to win for its side. Any other is a heuristic choice.
    pub fn is_proved(&self) -> bool {
        matches!(
            (self.side, self.verdict),
            (Side::Seekers, Verdict::SeekersWin { .. }) | (Side::Hider, Verdict::HiderWins)
        )
    }
}

/// Advises on one game, and keeps what it has proved from one position to the next.
pub(crate) struct Adviser {
    solver: Option<Solver>,
    seed: u64,
    /// The work for each piece of advice, if the clock is to have no say.
    allowance: Option<Work>,
}

const RUNNERS_UP: usize = 3;
const UNDECIDED: Verdict = Verdict::Unknown { safe_through: None };
/// The most of a budget that goes to the simulation.
const SIMULATION: f64 = 0.65;
/// How long a heuristic move may take once the budget has ended.
const LAST_RESORT: Duration = Duration::from_millis(500);
/// The work that even a slow core does in a second.
const PACE: f64 = 3e8;

/// One piece of advice in the making.
struct Thought<'a> {
    solver: &'a mut Solver,
    tracker: &'a Tracker<'a>,
    dice: Dice,
    budget: &'a Budget,
}

impl Default for Adviser {
    /// It plays differently in each run.
    fn default() -> Self {
        Self { solver: None, seed: RandomState::new().hash_one(0), allowance: None }
    }
}

impl Adviser {
    /// One that gives the same advice in each run. It thinks on one thread, and for the work that a slow core
    /// does in `time`, whatever the clock says.
    pub fn repeatable(seed: u64, time: Duration) -> Self {
        Self { solver: None, seed, allowance: Some((time.as_secs_f64() * PACE) as Work) }
    }

    /// Forgets what was proved, for another game.
    pub fn restart(&mut self) {
        self.solver = None;
    }

    /// A turn for the side to move, in a game that is not over. It takes the whole budget unless a
    /// proof comes sooner.
    pub fn advise(&mut self, tracker: &Tracker<'_>, budget: &Budget) -> Result<Advice, Halt> {
        // What earlier positions left behind is only a head start, so it makes way when memory is full.
        self.solver.take_if(|_| budget.check() == Err(Stop::Memory));
        let solver = match &mut self.solver {
            Some(solver) => solver,
            // Setting up may outlast the budget, since without it there would be no move at all.
            empty => {
                empty.insert(Solver::new(tracker.game, &Options::new(), &budget.grace(LAST_RESORT / 2))?)
            }
        };
        let budget = &self
            .allowance
            .map_or_else(|| budget.clone(), |work| budget.timeless().with_threads(1).allowing(work));
        let dice = Dice::seed_from_u64(self.seed ^ (tracker.moments.len() as u64).reverse_bits());
        let thought = Thought { solver, tracker, dice, budget };
        let mut turns = match tracker.position().to_move {
            Side::Seekers => thought.for_the_seekers()?.into_iter(),
            Side::Hider => thought.for_the_hider()?.into_iter(),
        };
        let best = turns.next().ok_or_else(|| Halt::fault("there is no turn in a game that is not over"))?;
        Ok(Advice { runners_up: turns.collect(), ..best })
    }
}

/// A budget with this share of the work and of the time that are left.
fn part(budget: &Budget, share: f64) -> Budget {
    let part = budget.allowing((budget.work_left() as f64 * share) as Work);
    budget.remaining().map_or_else(|| part.clone(), |time| part.lasting(time.mul_f64(share)))
}

/// What can be proved within the budget about a position with the seekers to move and a belief that is
/// not empty. A capture gets at most half of what is left to be made quicker.
fn judge(solver: &mut Solver, position: &Position, budget: &Budget) -> Result<Verdict, Error> {
    solver.aim(position);
    // A limit only leaves the position undecided, or its round not the least.
    if unless_failed(solver.run(&Goal::Winner, budget))?.is_ok() {
        let _ = unless_failed(solver.run(&Goal::LEAST, &part(budget, 0.5)))?;
    }
    Ok(solver.proved().verdict())
}
