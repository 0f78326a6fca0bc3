//! When a game ends: with its schedule, or sooner by the rule `turns`.
//!
//! The seekers have moved once for each round, less once for each double move. So the round in which
//! their turns run out follows from the hider's reserve, and a position needs no count of turns.

use super::{FOREVER, Game, Position, Reserve, Round, Side};

impl Game {
    /// The latest round that play can reach, unless the game has no end.
    #[inline]
    pub(crate) fn last_round(&self) -> Option<Round> {
        self.schedule().last().map(|_| self.last_round_with(Reserve::default()))
    }

    /// Whether play can reach this round.
    #[inline]
    pub(crate) fn reaches(&self, round: Round) -> bool {
        round <= self.last_round_with(Reserve::default())
    }

    /// The round in which the game ends if the hider makes none of the double moves in `reserve`, or [`FOREVER`].
    #[inline]
    pub(crate) fn last_round_with(&self, reserve: Reserve) -> Round {
        let doubled = self.rules().double_moves.saturating_sub(reserve.doubles);
        let by_turns = self.rules().turns.map_or(FOREVER, |turns| turns.saturating_add(doubled));
        self.schedule().last().map_or(FOREVER, |last| last.min(by_turns))
    }

    /// Of `left` rounds after `round`, those that the hider must survive if he makes single moves only.
    #[inline]
    pub(crate) fn rounds_to_survive(&self, round: Round, reserve: Reserve, left: Round) -> Round {
        if self.ends_unevenly() {
            left.min(self.last_round_with(reserve).saturating_sub(round))
        } else {
            left
        }
    }

    /// Whether the last round depends on his double moves. If not, `turns` at most shortens the schedule.
    #[inline]
    pub(super) fn ends_unevenly(&self) -> bool {
        self.rules().double_moves > 0
            && self.rules().turns.is_some_and(|turns| self.schedule().last() > Some(turns))
    }

    /// Whether the hider has another round. If the seekers are to move, it is the second of a double move.
    #[inline]
    pub(crate) fn goes_on(&self, position: &Position) -> bool {
        let doubles = position.reserve.doubles.saturating_sub(u32::from(position.to_move == Side::Seekers));
        position.round < self.last_round_with(Reserve { doubles, ..position.reserve })
    }
}
