//! Certificates for a least team. The kernels keep no strategy, so the general engines solve each game again,
//! and must agree.

use std::sync::Arc;

use super::{LeastTeam, Query};
use crate::error::{Error, Result};
use crate::game::{Game, Side};
use crate::graphs::Board;
use crate::limits::{Budget, Stop};
use crate::proof::Certificate;
use crate::solve::{Options, drive};

impl Query {
    /// The teams whose games prove `answer`, each with its winner. One more seeker who may share never does harm,
    /// so then the largest team that loses speaks for all smaller ones.
    pub fn deciding_teams(&self, answer: &LeastTeam) -> Vec<(usize, Side)> {
        let first = match (self.one_team, self.setup.rules.seekers_share) {
            (true, _) => answer.at_least,
            (false, true) => answer.at_least.saturating_sub(1),
            (false, false) => 0,
        };
        let losers = (first..answer.at_least).map(|count| (count, Side::Hider));
        losers.chain(answer.rounds.winner().map(|winner| (answer.team, winner))).collect()
    }

    /// The game of one of those teams and its certificate, unless a limit is reached.
    pub fn prove(
        &self,
        board: &Arc<Board>,
        answer: &LeastTeam,
        (count, winner): (usize, Side),
        budget: &Budget,
    ) -> Result<std::result::Result<(Game, Certificate), Stop>> {
        let (game, round) = (self.game(board, count)?, answer.capture_round());
        let round = round.filter(|_| self.with_round && winner == Side::Seekers);
        let budget = self.time.map_or_else(|| budget.clone(), |time| budget.lasting(time));
        let (outcome, _) =
            drive(&game, &Options::new().decide(round.is_none()).certificate(true), &mut (), &budget)?;
        let rounds_differ = round.zip(outcome.capture_round).is_some_and(|(ours, theirs)| ours != theirs);
        if outcome.winner.is_some_and(|found| found != winner) || rounds_differ {
            return Err(Error::fault(format_args!(
                "the census and the solver disagree about {count} seekers"
            )));
        }
        let whole = outcome.certificate.filter(|_| outcome.stopped.is_none());
        Ok(whole.map(|proof| (game, proof)).ok_or(outcome.stopped.unwrap_or(Stop::Exhausted)))
    }
}
