//! A position packed into words. The key is the whole position, so equal keys are equal games.
//!
//! ```text
//!  word 0, from bit 0 upwards                        word 1
//! | vertex | token 0 | token 1 | ... | unused |     | token k | ...
//! ```
//!
//! Each field is just wide enough for its largest value, and none straddles two words. With four
//! vertices and supplies of 1 and 5, the token on vertex 2 with 1 and 4 left is `0b100_1_10`.

use crate::geography::Network;
use crate::graphs::Vertex;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Field {
    pub word: u32,
    pub shift: u32,
    /// The field's bits, in place.
    pub mask: u64,
}

impl Field {
    #[inline]
    pub fn get(self, key: &[u64]) -> u32 {
        ((key[self.word as usize] & self.mask) >> self.shift) as u32
    }

    #[inline]
    pub fn set(self, key: &mut [u64], value: u32) {
        debug_assert!(u64::from(value) <= self.mask >> self.shift);
        let word = &mut key[self.word as usize];
        *word = *word & !self.mask | u64::from(value) << self.shift;
    }
}

pub(super) struct Packing {
    pub vertex: Field,
    pub tokens: Vec<Field>,
    pub words: usize,
}

impl Packing {
    /// Room for every position that `network` can come to.
    pub fn new(network: &Network) -> Self {
        let (mut word, mut used) = (0, 0);
        let mut field = |largest: u32| {
            let width = largest.max(1).ilog2() + 1;
            if used + width > u64::BITS {
                (word, used) = (word + 1, 0);
            }
            let shift = used;
            used += width;
            Field { word, shift, mask: ((1 << width) - 1) << shift }
        };
        let vertex = field(network.len().saturating_sub(1) as Vertex);
        let tokens = network.supply().iter().map(|&count| field(count)).collect();
        Self { vertex, tokens, words: word as usize + 1 }
    }
}

#[inline]
pub(super) fn hash(words: impl Iterator<Item = u64>) -> u64 {
    words.fold(0x243f_6a88_85a3_08d3, |hash, word| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        (product as u64) ^ (product >> 64) as u64
    })
}
