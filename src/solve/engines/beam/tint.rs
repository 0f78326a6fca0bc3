//! Seeded noise on the worth of the vertices.
//!
//! A wider beam mostly finds the same line again, with the same flaw. Under another tint it finds another
//! line that is about as good, for the same price.

use std::sync::LazyLock;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::survey::Lanes;
use crate::graphs::Vertex;

/// The most by which a tint changes the logarithm of a worth.
const STRENGTH: f32 = 0.45;

/// Each tint reads this ring of factors from a place of its own.
static FACTORS: LazyLock<[Lanes; 256]> = LazyLock::new(|| {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    std::array::from_fn(|_| Lanes(std::array::from_fn(|_| rng.random_range(-STRENGTH..STRENGTH).exp())))
});

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Tint(u8);

impl Tint {
    pub const NONE: Self = Self(0);

    /// The first attempt has none.
    pub fn of_an_attempt(attempt: u32) -> Self {
        Self((attempt as u8).wrapping_mul(37))
    }

    /// This comes to every tint before it repeats one.
    pub fn next(self) -> Self {
        Self(self.0.wrapping_mul(5).wrapping_add(17))
    }

    #[inline(always)]
    pub fn at(self, vertex: Vertex) -> f32 {
        self.factors(vertex as usize / 8).0[vertex as usize % 8]
    }

    /// The factors for the vertices in one byte of a set.
    #[inline(always)]
    pub fn factors(self, byte: usize) -> &'static Lanes {
        if self == Self::NONE {
            &Lanes([1.0; 8])
        } else {
            &FACTORS[usize::from(self.0.wrapping_add(byte as u8))]
        }
    }
}
