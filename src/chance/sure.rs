//! Chances of 1 and 0, which the solver for sure captures proves on far larger games.
//!
//! The chance is 1 if the seekers win. Against the best hider it is 0 if he wins with every round shown.

use super::Bounds;
use crate::error::Error;
use crate::game::{Against, Game, Side};
use crate::limits::{Budget, Halt, Stop, unless_failed};
use crate::proof::Certificate;
use crate::proof::odds::Odds;
use crate::solve::{Goal, Options, PlayedRound, Solver};

/// A game, and the winner of it who would settle the chance.
struct Question {
    game: Game,
    settled_by: Side,
    solver: Option<Solver>,
}

pub(super) struct Questions {
    open: Vec<Question>,
    against: Against,
    options: Options,
}

/// A solver that has settled the chance.
pub(super) struct Sure {
    solver: Solver,
    pub bounds: Bounds,
}

impl Questions {
    /// `has_a_table` says that the game with every round shown is already solved.
    pub fn new(game: &Game, against: Against, has_a_table: bool, certificate: bool) -> Self {
        let mut open = vec![Question { game: game.clone(), settled_by: Side::Seekers, solver: None }];
        if against == Against::Best && !has_a_table {
            open.push(Question { game: game.always_showing(), settled_by: Side::Hider, solver: None });
        }
        Self { open, against, options: Options::new().decide(true).certificate(certificate).line(true) }
    }

    /// Drops the questions whose answers the bounds on the hider's escape already give.
    pub fn rule_out(&mut self, (at_least, at_most): (f64, f64)) {
        self.open.retain(
            |question| if question.settled_by == Side::Seekers { at_least <= 0.0 } else { at_most >= 1.0 },
        );
    }

    /// Gives each open question this much work.
    pub fn ask(&mut self, work: u64, budget: &Budget) -> Result<Option<Sure>, Error> {
        for mut question in std::mem::take(&mut self.open) {
            let run = |solver: Option<Solver>| {
                let mut solver =
                    solver.map_or_else(|| Solver::new(&question.game, &self.options, budget), Ok)?;
                let ending = unless_failed(solver.run(&Goal::Winner, &budget.allowing(work)))?;
                Ok::<_, Halt>((solver, ending))
            };
            match unless_failed(run(question.solver.take()))? {
                Ok((solver, Ok(()))) if solver.proved().winner() == Some(question.settled_by) => {
                    let chance = f64::from(u8::from(question.settled_by == Side::Seekers));
                    return Ok(Some(Sure { solver, bounds: Bounds::between(self.against, chance, chance) }));
                }
                Ok((solver, Err(Stop::Work))) => {
                    self.open.push(Question { solver: Some(solver), ..question })
                }
                _ => {}
            }
        }
        Ok(None)
    }
}

impl Sure {
    pub fn certificate(&self, budget: &Budget) -> Result<Certificate, Halt> {
        let (mut certificate, _) = self.solver.certifier().certificate(budget)?;
        certificate.0.chance = Some(Box::new(Odds { against: self.bounds.against, ..Odds::default() }));
        Ok(certificate)
    }

    /// A line in which the seekers catch him, if they do.
    pub fn line(&self, budget: &Budget) -> Result<Vec<PlayedRound>, Error> {
        if self.bounds.at_least < 1.0 { Ok(Vec::new()) } else { self.solver.certifier().line(budget) }
    }
}
