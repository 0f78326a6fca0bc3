//! How hard, and in what style, the beam tries.

use serde::{Deserialize, Serialize};

use super::style::Style;
use super::tint::Tint;
use crate::game::{Game, Reserve};

/// What a search from one position may spend. Each level costs a few times the one before.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Effort {
    pub level: u32,
    /// How often, on the way on from here, a line other than the best may be taken.
    pub detours: u32,
    /// How often the effort was raised on the way here.
    pub raised: u32,
    /// How many times wider than its level the beam is. A better move saves most where most of the
    /// proof lies ahead, so this is shared out among the hider's turns.
    breadth: f32,
    pursuit: Pursuit,
    pub(super) tint: Tint,
    /// The tries at this position that have failed.
    pub failed: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Pursuit {
    Blind,
    WithFares,
    /// With fares, in a game that has double moves and seekers enough for a cordon. Its proofs are far larger.
    AgainstDoubles,
    Free,
}

/// A smaller team cannot hem in a hider who may double, and does better to plan far ahead as if he could not.
const CORDON: usize = 5;
/// Against double moves, a turn of the hider with less than this share of the room is tried a level lower.
const SLIGHT: f32 = 0.03;
/// The tries at each level, which differ in their tint: at the root, and at any other position.
const TINTS_AT_THE_ROOT: u32 = 4;
const TINTS_BELOW: u32 = 2;

impl Effort {
    pub const HIGHEST: u32 = 20;

    fn new(level: u32, detours: u32, pursuit: Pursuit) -> Self {
        Self { level, detours, raised: 0, breadth: 1.0, pursuit, tint: Tint::NONE, failed: 0 }
    }

    /// For one line through a game in which nothing is seen.
    pub fn of_a_sweep(level: u32) -> Self {
        Self::new(level, 0, Pursuit::Blind)
    }

    /// For one move.
    pub fn of_a_guess(game: &Game, level: u32) -> Self {
        let pursuit = match game.limited_transports().next() {
            Some(_) if game.rules().double_moves > 0 && game.seeker_count() >= CORDON => {
                Pursuit::AgainstDoubles
            }
            Some(_) => Pursuit::WithFares,
            None => Pursuit::Free,
        };
        Self::new(level, 1 + level / 2, pursuit)
    }

    /// For a whole strategy, when so many attempts have `failed`.
    pub fn of_a_chase(game: &Game, failed: u32) -> Self {
        let effort = Self::of_a_guess(game, failed / TINTS_AT_THE_ROOT);
        let breadth = if effort.pursuit == Pursuit::Free { 64.0 } else { 256.0 };
        Self { breadth, tint: Tint::of_an_attempt(failed), failed, ..effort }
    }

    /// For another try at the same position: the next tint, and in time the next level.
    pub fn again(self) -> Self {
        let failed = self.failed + 1;
        let up = u32::from(failed.is_multiple_of(TINTS_BELOW));
        Self { level: self.level + up, raised: self.raised + up, tint: self.tint.next(), failed, ..self }
    }

    /// Whether another try should cost less than the `invested` work that a failure would waste. Both that
    /// and what was `spent` so far are in widths of beams.
    pub fn is_worth_another_try(self, spent: u64, invested: u64) -> bool {
        self.level < Self::HIGHEST && spent.max(self.width() as u64).saturating_mul(3) <= invested
    }

    /// For the positions that a line leads to, when so many better ones were `foiled`.
    pub fn after(self, foiled: usize) -> Self {
        Self { detours: self.detours.saturating_sub(u32::from(foiled > 0)), ..self }
    }

    /// Whether a chase in `game` can come to an effort that was read from a file.
    pub fn suits(self, game: &Game) -> bool {
        let first = Self::of_a_chase(game, 0);
        self.level <= Self::HIGHEST
            && self.raised.max(self.failed) < u32::MAX / 2
            && self.pursuit == first.pursuit
            && (1.0..=first.breadth).contains(&self.breadth)
    }

    /// For a turn of the hider that has this `share` of the room that they all have.
    pub fn for_a_share(self, share: f32) -> Self {
        let is_slight = self.pursuit == Pursuit::AgainstDoubles && share < SLIGHT;
        let level = self.level.saturating_sub(u32::from(is_slight));
        Self { level, failed: 0, breadth: (0.87 * share.powf(0.7) * self.breadth).max(1.0), ..self }
    }

    pub fn width(self) -> usize {
        let doublings = match self.pursuit {
            Pursuit::Blind => 2 + 3 * self.level / 2,
            Pursuit::WithFares | Pursuit::AgainstDoubles => 1 + self.level,
            Pursuit::Free => 2 + self.level,
        };
        ((self.breadth * (1 << doublings.min(24)) as f32) as usize).min(1 << 24)
    }

    /// How many lines are followed from one position before it is given up.
    pub fn tries(self) -> usize {
        if self.detours == 0 { 1 } else { 3 + self.level as usize / 2 }
    }

    pub fn is_blind(self) -> bool {
        self.pursuit == Pursuit::Blind
    }

    /// Whether the seekers should keep him hemmed in after every round.
    pub fn cordons(self, reserve: Reserve) -> bool {
        self.pursuit == Pursuit::AgainstDoubles && reserve.doubles > 0
    }

    pub(super) fn style(self, reserve: Reserve) -> Style {
        match self.pursuit {
            Pursuit::Blind => [Style::Size, Style::Contact][self.level as usize % 2],
            // A style that opens badly does so at any width, so every other level opens in another.
            Pursuit::WithFares if self.level % 2 == 1 && self.breadth >= 2.0 => Style::OpenGround,
            _ if self.cordons(reserve) => Style::Cordon,
            Pursuit::WithFares | Pursuit::AgainstDoubles => Style::Lines,
            Pursuit::Free if self.level % 3 == 2 => Style::OpenGround,
            Pursuit::Free => Style::Streets,
        }
    }
}
