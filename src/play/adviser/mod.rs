//! The best turn found for the side to move, what is proved about it, and its runners-up.
//!
//! Where the chance of a capture can be bounded in time, the turn is drawn from a mixed strategy. Otherwise a
//! [simulation](super::simulation) rates the turns first, and the solver has the rest of the time. Only
//! the solver's [`Verdict`] and those bounds are ever called proved.

mod hider;
#[cfg(feature = "chance")]
mod mixed;
mod seekers;

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use rand::SeedableRng;

use super::simulation::{Dice, Tally};
use super::{Event, Tracker};
use crate::error::Error;
use crate::game::{Position, Round, Side, Verdict};
use crate::limits::{Budget, Halt, Stop, Work, unless_failed};
use crate::solve::{Goal, Options, Solver};

/// A turn for the side to move.
#[derive(Debug, Clone)]
pub(crate) struct Advice {
    pub side: Side,
    /// What is proved about the game if this turn is played.
    pub verdict: Verdict,
    /// One event, or the two of a double move. A glimpse of the hider may come first.
    pub events: Vec<Event>,
    /// The seekers' places in the team, in an order in which they can move.
    pub order: Vec<usize>,
    pub tally: Tally,
    pub effect: Effect,
    pub mix: Option<Mix>,
    /// The next best turns, which have none of their own.
    pub runners_up: Vec<Advice>,
}

/// The mixed strategy that a turn is drawn from.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Mix {
    /// The bounds on the chance of a capture, with best play from `from_round`.
    pub at_least: f64,
    pub at_most: f64,
    pub from_round: Round,
    /// How often the strategy takes this turn.
    pub odds: f64,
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
    fn new(side: Side, verdict: Verdict, events: Vec<Event>, tally: Tally, effect: Effect) -> Self {
        Self { side, verdict, events, order: Vec::new(), tally, effect, mix: None, runners_up: Vec::new() }
    }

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
    #[cfg(feature = "chance")]
    mixer: mixed::Mixer,
    seed: u64,
    /// What makes one game differ from the next.
    luck: u64,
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
        Self::new(RandomState::new().hash_one(0), None)
    }
}

impl Adviser {
    fn new(seed: u64, allowance: Option<Work>) -> Self {
        Self {
            solver: None,
            #[cfg(feature = "chance")]
            mixer: mixed::Mixer::default(),
            seed,
            luck: 0,
            allowance,
        }
    }

    /// One that gives the same advice in each run. It thinks on one thread, and for the work that a slow core
    /// does in `time`, whatever the clock says.
    pub fn repeatable(seed: u64, time: Duration) -> Self {
        Self::new(seed, Some((time.as_secs_f64() * PACE) as Work))
    }

    /// Another `luck` makes for other choices, unless it is repeatable.
    pub fn vary(&mut self, luck: u64) {
        self.luck = if self.allowance.is_none() { luck } else { 0 };
    }

    /// Forgets what was proved, for another game.
    pub fn restart(&mut self) {
        *self = Self::new(self.seed, self.allowance);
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
        let dice = Dice::seed_from_u64(self.seed ^ self.luck ^ (tracker.moments.len() as u64).reverse_bits());
        let thought = Thought { solver, tracker, dice, budget };
        #[cfg(feature = "chance")]
        let thought = {
            let mut thought = thought;
            if let Some(turns) = thought.by_a_mixed_strategy(&mut self.mixer)? {
                return first_of(turns);
            }
            thought
        };
        first_of(match tracker.position().to_move {
            Side::Seekers => thought.for_the_seekers()?,
            Side::Hider => thought.for_the_hider()?,
        })
    }
}

/// The first turn, with the others as its runners-up.
fn first_of(turns: Vec<Advice>) -> Result<Advice, Halt> {
    let mut turns = turns.into_iter();
    let best = turns.next().ok_or_else(|| Halt::fault("there is no turn in a game that is not over"))?;
    Ok(Advice { runners_up: turns.collect(), ..best })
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
