//! Proof numbers. Zero means proved; every other value is an estimate that only orders the search.

/// How much work it seems to need to prove that the mover wins, and that he loses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Numbers {
    pub proof: u32,
    pub disproof: u32,
}

impl Numbers {
    pub const INFINITE: u32 = (1 << 28) - 1;
    pub const WON: Self = Self { proof: 0, disproof: Self::INFINITE };
    pub const LOST: Self = Self { proof: Self::INFINITE, disproof: 0 };

    /// The estimate for a position that is not yet expanded: one move must be proved, or all of
    /// them disproved, and each costs more the more vertices are in play.
    pub fn fresh(vertices: u32, moves: u32) -> Self {
        let size = vertices.min(1 << 8);
        Self { proof: size, disproof: size * moves.min(1 << 12) }
    }

    pub fn mover_wins(self) -> Option<bool> {
        (self.proof == 0 || self.disproof == 0).then_some(self.proof == 0)
    }

    /// The same position as the other player sees it.
    pub fn swapped_if(self, swap: bool) -> Self {
        if swap { Self { proof: self.disproof, disproof: self.proof } } else { self }
    }
}
