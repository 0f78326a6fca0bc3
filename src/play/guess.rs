//! How the seekers play where no capture is certain, so that a reader can see why: they guess a part of the belief
//! from which one is, and play to catch a hider who is there.

use std::cmp::Reverse;

use super::threat::threats;
use crate::game::{Game, Position, Team};
use crate::graphs::Vertex;
use crate::limits::{Budget, Halt, Stop, Work, unless_failed};
use crate::solve::{Goal, Options, Solver};

/// The work for all guesses, for judging one, and for setting that up.
const MOST_WORK: Work = 1_000_000_000;
const ATTEMPT: Work = 4_000_000;
const SETTING_UP: Work = 30_000;
/// How many vertices they try to add to a guess.
const MOST_TRIED: usize = 12;

pub(super) struct Guesser<'g> {
    game: &'g Game,
    solver: Solver,
    budget: Budget,
}

impl<'g> Guesser<'g> {
    pub fn new(game: &'g Game, budget: &Budget) -> Result<Self, Stop> {
        let budget = budget.with_threads(1).silent().allowing(MOST_WORK);
        Ok(Self { game, solver: Solver::new(game, &Options::new(), &budget)?, budget })
    }

    /// A guess, and the quickest way to a capture if it is right. They stick to what their `earlier` guess has
    /// become, and add the vertices that are nearest to them. A limit may leave them with none.
    pub fn guess(
        &mut self,
        position: &Position,
        earlier: &[Vertex],
    ) -> Result<Option<(Vec<Vertex>, Team)>, Halt> {
        if self.budget.spend(0).is_err() {
            return Ok(None);
        }
        let threats = threats(self.game, &position.team);
        let mut others = position.belief.clone();
        others.retain(|at| !earlier.contains(at));
        others.sort_by_key(|&at| Reverse(threats[at as usize]));
        let mut guess = Position { belief: Vec::new(), ..position.clone() };
        for more in [&position.belief, earlier].into_iter().chain(others.chunks(1).take(MOST_TRIED)) {
            let mut wider = Position { belief: [&guess.belief, more].concat(), ..position.clone() };
            wider.belief.sort_unstable();
            if guess.belief != position.belief && !more.is_empty() && self.is_won(&wider, &Goal::Winner)? {
                guess = wider;
            }
        }
        if guess.belief.is_empty() || !self.is_won(&guess, &Goal::LEAST)? {
            return Ok(None);
        }
        let team = unless_failed(self.solver.certifier().seekers_move(&guess, 0, &self.budget))?;
        Ok(team.ok().map(|team| (guess.belief, team)))
    }

    fn is_won(&mut self, position: &Position, goal: &Goal) -> Result<bool, Halt> {
        self.budget.count(SETTING_UP);
        self.solver.aim(position);
        let _ = unless_failed(self.solver.run(goal, &self.budget.allowing(ATTEMPT)))?;
        Ok(self.solver.proved().capture_by().is_some())
    }
}
