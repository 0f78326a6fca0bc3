//! The ascent through the general engines. While one team holds it up, larger ones get a share of the
//! work, so that a limit or an interruption leaves a bound on each side.

use std::sync::Arc;
use std::time::Duration;

use super::{LeastTeam, Query};
use crate::error::Result;
use crate::game::{Bracket, Game};
use crate::graphs::Board;
use crate::limits::{Budget, Halt, Stop, Work, unless_failed};
use crate::solve::{Engine, Goal, Options, Solver};

/// The work on one team before larger ones are first tried. They are tried again each time that it doubles.
const FIRST_PROBE: Work = 30_000_000;
/// Each of them gets this part of the work so far.
const PROBE_SHARE: Work = 32;
/// The work for each of them when the team cannot be decided at all.
const LAST_PROBE: Work = 1_000_000_000;
/// The time for the capture round of the least team, where there is no time limit. The round can be
/// out of reach when the team is not, and must not hold that answer back.
const UNLIMITED_ROUND: Duration = Duration::from_secs(15);

pub(super) struct Ascent<'q> {
    pub query: &'q Query,
    pub board: Arc<Board>,
    pub answer: LeastTeam,
}

impl Ascent<'_> {
    pub fn run(&mut self, budget: &Budget) -> Result<()> {
        loop {
            let game = self.query.game(&self.board, self.answer.at_least)?;
            let has_round = !self.query.with_round || self.answer.rounds.is_exact();
            if self.answer.is_decided() && has_round {
                return Ok(());
            } else if let Err(stop) = unless_failed(self.try_team(&game, budget))? {
                self.answer.stopped = Some(stop);
                return Ok(());
            }
        }
    }

    fn try_team(&mut self, game: &Game, budget: &Budget) -> std::result::Result<(), Halt> {
        let (count, goal) = (game.seeker_count(), Goal::new(self.query.with_round));
        if count == 0 && game.rules().hider_may_pass {
            self.answer.learn(0, Bracket::NEVER);
            return Ok(());
        }
        let (mut solver, metered) = (start(game, Engine::Auto, budget)?, budget.allowing(Work::MAX));
        let mut next_probe = FIRST_PROBE;
        while solver.proved().winner().is_none() {
            if metered.spent() >= next_probe {
                self.probe(count, metered.spent() / PROBE_SHARE, budget)?;
                next_probe = 2 * metered.spent();
            }
            if let Err(stop) = unless_failed(solver.step(&goal, &metered))? {
                self.answer.learn(count, solver.proved());
                drop(solver);
                self.probe(count, LAST_PROBE, budget)?;
                return Err(stop.into());
            }
        }
        let patient = self.query.time.is_some() || self.query.one_team;
        let ending =
            solver.run(&goal, &if patient { budget.clone() } else { budget.lasting(UNLIMITED_ROUND) });
        self.answer.learn(count, solver.proved());
        ending
    }

    /// Lets the beam look for a win of more than `count` seekers, with `work` for each team. The surplus
    /// doubles until a team wins, and then the gap is halved.
    fn probe(&mut self, count: usize, work: Work, budget: &Budget) -> Result<()> {
        let mut failed = count;
        while failed + 1 < self.answer.team && budget.wait_for_memory().is_ok() {
            let larger = (2 * failed - count + 1).min(failed.midpoint(self.answer.team));
            let Ok(game) = self.query.game(&self.board, larger) else { break };
            let slice = budget.allowing(work);
            if let Ok(mut solver) = start(&game, Engine::Beam, &slice)
                && unless_failed(solver.run(&Goal::Winner, &slice))?.is_ok()
            {
                self.answer.learn(larger, solver.proved());
            }
            if self.answer.team > larger {
                failed = larger;
            }
        }
        Ok(())
    }
}

fn start(game: &Game, engine: Engine, budget: &Budget) -> std::result::Result<Solver, Stop> {
    budget.wait_for_memory()?;
    Solver::new(game, &Options::new().engine(engine), budget).map(Solver::for_the_verdict)
}
