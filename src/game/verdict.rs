//! What is proved about a game: one interval for its capture round, and the verdict that it gives.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{FOREVER, Game, Round, Side};

/// Who wins, as far as that is proved.
///
/// ```
/// use sy::{Limits, Options, Verdict};
///
/// let game = sy::families::fork(3, 5)?;
/// let outcome = sy::solve(&game, &Options::new(), &Limits::new())?;
/// assert_eq!(outcome.verdict, Verdict::SeekersWin { capture_by: 5, least: true });
/// # Ok::<(), sy::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// The seekers can be sure of a capture.
    SeekersWin {
        /// A round by which they can.
        capture_by: Round,
        /// Whether it is proved that they cannot be sure of it sooner.
        least: bool,
    },
    /// No capture is certain, though luck may bring one.
    HiderWins,
    /// A limit left the winner open.
    Unknown {
        /// The last round by which it is proved that no capture can be forced.
        safe_through: Option<Round>,
    },
}

/// The interval in which the capture round is proved to lie. A win for the hider is the round
/// [`FOREVER`], and in a bracket that is [`within`](Self::within) its game neither end lies between
/// the last round and that. Results of split games store it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Bracket {
    pub earliest: Round,
    pub latest: Round,
}

impl Bracket {
    pub const NEVER: Self = Self::exactly(FOREVER);
    pub const OPEN: Self = Self::not_before(0);

    pub const fn exactly(round: Round) -> Self {
        Self { earliest: round, latest: round }
    }

    pub const fn not_before(round: Round) -> Self {
        Self { earliest: round, latest: FOREVER }
    }

    pub const fn after(round: Round) -> Self {
        Self::not_before(round.saturating_add(1))
    }

    pub const fn by(round: Round) -> Self {
        Self { earliest: 0, latest: round }
    }

    /// The bracket of a capture by one round and of none by another, where those are proved.
    pub fn between(safe_through: Option<Round>, capture_by: Option<Round>) -> Self {
        safe_through.map_or(Self::OPEN, Self::after).and(capture_by.map_or(Self::OPEN, Self::by))
    }

    /// All that two proofs about one position say.
    pub fn and(self, other: Self) -> Self {
        Self { earliest: self.earliest.max(other.earliest), latest: self.latest.min(other.latest) }
    }

    /// The same, given that no capture comes after the last round.
    pub fn within(self, game: &Game) -> Self {
        let end = |round| if game.reaches(round) { round } else { FOREVER };
        Self { earliest: end(self.earliest), latest: end(self.latest) }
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

    /// When the hider wins, it is `last`, the schedule's last round.
    pub fn safe_through(self, last: Option<Round>) -> Option<Round> {
        if self.earliest == FOREVER { last } else { self.earliest.checked_sub(1) }
    }

    /// Those of `rounds` by which a capture is neither proved nor ruled out.
    pub fn open(self, rounds: &Range<Round>) -> Range<Round> {
        rounds.start.max(self.earliest)..rounds.end.min(self.latest)
    }

    pub fn verdict(self) -> Verdict {
        match self.capture_by() {
            Some(capture_by) => Verdict::SeekersWin { capture_by, least: self.is_exact() },
            None if self.is_exact() => Verdict::HiderWins,
            None => Verdict::Unknown { safe_through: self.safe_through(None) },
        }
    }
}
