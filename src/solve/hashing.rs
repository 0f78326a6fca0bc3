//! Hashes that are the same in every run, so that one thread always finds the same proof.

pub(super) const HASHER: ahash::RandomState = ahash::RandomState::with_seeds(1, 2, 3, 4);

/// Scatters the bits of a word.
#[inline(always)]
pub(super) fn mix(word: u64) -> u64 {
    let wide = u128::from(word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    (wide >> 64) as u64 ^ wide as u64
}
