//! What a study that combines many solves needs of a session.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::engines::Plan;
use super::session::Evidence;
use super::{Engine, Session};
use crate::game::{FOREVER, Position, Round, Side, Team};
use crate::limits::{Budget, Stop};

/// What is proved about a capture round, which is [`FOREVER`] if the hider wins. Neither bound lies
/// between the last round and that.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Bounds {
    pub earliest: Round,
    pub latest: Round,
}

impl Bounds {
    pub const NEVER: Self = Self::exactly(FOREVER);

    pub const fn exactly(round: Round) -> Self {
        Self { earliest: round, latest: round }
    }

    pub fn not_before(round: Round) -> Self {
        Self { earliest: round, latest: FOREVER }
    }

    /// All that two proofs about one position say.
    pub fn and(self, other: Self) -> Self {
        Self { earliest: self.earliest.max(other.earliest), latest: self.latest.min(other.latest) }
    }

    pub fn is_exact(self) -> bool {
        self.earliest >= self.latest
    }

    pub fn winner(self) -> Option<Side> {
        self.capture_by().map(|_| Side::Seekers).or(self.is_exact().then_some(Side::Hider))
    }

    pub fn capture_by(self) -> Option<Round> {
        (self.latest != FOREVER).then_some(self.latest)
    }

    pub fn capture_round(self) -> Option<Round> {
        self.capture_by().filter(|_| self.is_exact())
    }

    /// `None` also when the hider wins.
    pub fn safe_through(self) -> Option<Round> {
        self.earliest.checked_sub(1).filter(|_| self.earliest != FOREVER)
    }

    /// Those of `rounds` by which a capture is neither proved nor ruled out.
    pub fn open(self, rounds: &Range<Round>) -> Range<Round> {
        rounds.start.max(self.earliest)..rounds.end.min(self.latest)
    }
}

impl Session {
    /// The engine that settled who wins.
    pub fn answered_by(&self) -> Engine {
        self.answered_by
    }

    /// What is proved about the position at which the session is aimed.
    pub fn bounds(&self) -> Bounds {
        let earliest = self.earliest();
        let earliest = if self.game.schedule().reaches(earliest) { earliest } else { FOREVER };
        Bounds { earliest, latest: self.capture_by.unwrap_or(FOREVER) }
    }

    /// Makes [`Session::conclude`] write a certificate: of the least capture round, if `least`.
    pub fn ask_for_proof(&mut self, least: bool) {
        (self.options.decide, self.options.certificate) = (!least, true);
    }

    /// How good a position looks for the hider.
    pub fn appeal(&self, position: &Position) -> u32 {
        self.engines.appeal(position)
    }

    /// Works until it is known, for each of `rounds`, whether the seekers capture by then from
    /// `position`. `between` is called after each slice of work. The rounds must be in the schedule
    /// and no earlier than the position; `FOREVER - 1` alone asks who wins a game with no last round.
    pub fn settle(
        &mut self,
        position: &Position,
        rounds: Range<Round>,
        budget: &Budget,
        mut between: impl FnMut(&Self),
    ) -> (Bounds, Result<(), Stop>) {
        self.aim(position, budget);
        let to_the_end = rounds.end == FOREVER || !self.game.schedule().reaches(rounds.end);
        let least = !to_the_end || rounds.len() > 1;
        // The engines aim between the session's bounds, so those are set to the rounds asked about.
        // Their tables never see these bounds, and only one that has moved is returned.
        if least {
            self.capture_by = (!to_the_end).then_some(rounds.end);
            self.safe = (rounds.start > position.round).then(|| (rounds.start - 1, Evidence::Invariant));
        }
        let (assumed, mut ending) = (self.bounds(), Ok(()));
        while ending.is_ok() && !self.is_done(least) {
            ending = self.step(least, budget);
            between(self);
        }
        let Bounds { earliest, latest } = self.bounds();
        let proved = Bounds {
            earliest: if earliest > assumed.earliest { earliest } else { position.round },
            latest: if latest < assumed.latest { latest } else { FOREVER },
        };
        (self.capture_by, self.safe) = (None, None);
        self.record(position, proved, None);
        (proved, ending)
    }

    /// Enters bounds that follow from what the engines know. A capture is entered only with `next`,
    /// the move that leads to it, slot by slot of the position's sorted team.
    pub fn record(&self, position: &Position, bounds: Bounds, next: Option<&Team>) {
        let survives = match (bounds.earliest, self.game.schedule().last()) {
            (FOREVER, None) => Some(FOREVER),
            (FOREVER, Some(last)) => Some(last - position.round),
            (earliest, _) => earliest.checked_sub(position.round + 1),
        };
        if let Some(survives) = survives {
            self.engines.add_lost(position, survives);
        }
        if let Some((next, round)) = next.zip(bounds.capture_by()) {
            self.engines.add_won(&Plan {
                position: position.clone(),
                next: next.clone(),
                needs: round - position.round,
            });
        }
    }
}
