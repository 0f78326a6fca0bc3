//! TeamMove in a game under way: what is proved about a position, and the best move found.

use std::time::Duration;

use super::line::in_order_of;
use super::session::Session;
use crate::game::{Position, Round, Side, Step, Team};
use crate::limits::{Budget, Stop};

/// What is proved about a position with the seekers to move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    /// The seekers capture by this round; `least` says that no earlier one is certain.
    Capture {
        by: Round,
        least: bool,
    },
    /// No capture is certain.
    Escape,
    Undecided,
}

/// A move for the seekers.
#[derive(Debug, Clone)]
pub(crate) struct TeamMove {
    /// Unless this is a capture, the move is a heuristic one.
    pub standing: Standing,
    /// The team afterwards, slot by slot of the position's team. In round 0, where to start.
    pub team: Team,
    /// The steps in an order that works; none in round 0.
    pub steps: Vec<Step>,
}

/// How long a heuristic move may take once the budget has ended.
const LAST_RESORT: Duration = Duration::from_millis(500);

impl Session {
    /// What can be proved within the budget about a position with the seekers to move and a belief
    /// that is not empty. A capture gets at most half of the time left to be made quicker.
    pub fn assess(&mut self, position: &Position, budget: &Budget) -> Standing {
        self.aim(position, budget);
        // A limit only leaves the position undecided, or its round not the least.
        let _ = self.run(false, budget);
        let _ =
            self.run(true, &budget.remaining().map_or_else(|| budget.clone(), |time| budget.slice(time / 2)));
        match self.capture_by {
            Some(by) => Standing::Capture { by, least: self.capture_round().is_some() },
            None if self.winner() == Some(Side::Hider) => Standing::Escape,
            None => Standing::Undecided,
        }
    }

    /// [`Session::assess`], with a move that wins if one is proved to.
    pub fn advise(&mut self, position: &Position, budget: &Budget) -> Result<TeamMove, Stop> {
        let standing = self.assess(position, budget);
        let extra = budget.grace(LAST_RESORT).with_threads(1);
        let next = match standing {
            Standing::Capture { .. } => self.engines.plan(position, &extra)?.ok_or(Stop::Exhausted)?.next,
            _ => self
                .engines
                .guess(position, 6, &extra.slice(LAST_RESORT / 2))
                .or_else(|_| self.engines.guess(position, 0, &extra))?,
        };
        let team = in_order_of(&position.team, next);
        let steps = self.game.steps_between(&position.team, &team).ok_or(Stop::Exhausted)?;
        Ok(TeamMove { standing, team, steps })
    }
}
