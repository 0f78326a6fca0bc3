//! Sets of vertices as bits, and their images under a relation.

use multiversion::multiversion;

use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};

#[inline(always)]
pub(super) fn contains(set: &[u64], vertex: Vertex) -> bool {
    set[vertex as usize / 64] >> (vertex % 64) & 1 == 1
}

pub(super) fn insert(set: &mut [u64], vertex: Vertex) {
    set[vertex as usize / 64] |= 1 << (vertex % 64);
}

#[inline(always)]
pub(super) fn remove(set: &mut [u64], vertex: Vertex) {
    set[vertex as usize / 64] &= !(1 << (vertex % 64));
}

#[inline(always)]
pub(super) fn intersect(ours: &mut [u64], theirs: &[u64]) {
    ours.iter_mut().zip(theirs).for_each(|(ours, theirs)| *ours &= theirs);
}

#[inline(always)]
pub(super) fn unite(ours: &mut [u64], theirs: &[u64]) {
    ours.iter_mut().zip(theirs).for_each(|(ours, theirs)| *ours |= theirs);
}

/// The bits that are set.
#[inline(always)]
pub(super) fn members(set: &[u64]) -> impl Iterator<Item = Vertex> {
    let of_word = |(base, &word): (Vertex, &u64)| {
        let rests = std::iter::successors(Some(word), |&rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(move |rest| base + rest.trailing_zeros())
    };
    (0..).step_by(64).zip(set).flat_map(of_word)
}

/// Bit c of word r changes places with bit r of word c.
pub(super) fn transpose(square: &mut [u64; 64]) {
    for side in [32, 16, 8, 4, 2, 1] {
        let low_halves = u64::MAX / ((1 << side) + 1);
        for block in square.chunks_exact_mut(2 * side) {
            let (upper, lower) = block.split_at_mut(side);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> side ^ *lower) & low_halves;
                (*upper, *lower) = (*upper ^ differing << side, *lower ^ differing);
            }
        }
    }
}

/// Runs `$body` with `$words` as a constant, for the widths at which a loop over them costs most.
macro_rules! unrolled {
    ($words:ident, $body:expr) => {
        unrolled!($words, $body, 1 2 3 4 8 12)
    };
    ($words:ident, $body:expr, $($known:literal)*) => {
        match $words {
            $($known => { let $words: usize = $known; $body })*
            _ => $body,
        }
    };
}
pub(super) use unrolled;

/// A relation, with the image of every subset of each small group of vertices worked out.
pub(super) struct Images {
    words: usize,
    sets: Vec<u64>,
}

/// Sets of up to so many words have groups of eight vertices, and wider ones of one.
const GROUPED: usize = 16;

impl Images {
    /// For sets of so many words.
    pub fn new(
        words: usize,
        pairs: impl IntoIterator<Item = (Vertex, Vertex)>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let group = if words <= GROUPED { 8 } else { 1 };
        budget.reserve((8 * words * ((64 * words / group) << group)) as u64)?;
        let mut sets = vec![0; words * ((64 * words / group) << group)];
        for (index, (from, to)) in pairs.into_iter().enumerate() {
            budget.poll(index)?;
            for subset in (0..1 << group).filter(|subset| subset >> (from as usize % group) & 1 == 1) {
                insert(&mut sets[(((from as usize / group) << group) + subset) * words..], to);
            }
        }
        Ok(Self { words, sets })
    }

    /// Adds the image of `set` to `image`.
    #[inline(always)]
    pub fn add(&self, set: &[u64], image: &mut [u64]) {
        let words = image.len();
        if words > GROUPED {
            return members(set).for_each(|from| unite(image, &self.sets[(2 * from as usize + 1) * words..]));
        }
        for (word, table) in
            set.iter().zip(self.sets.chunks_exact(8 * 256 * words)).filter(|(word, _)| **word != 0)
        {
            for (subset, group) in word.to_le_bytes().into_iter().zip(table.chunks_exact(256 * words)) {
                unite(image, &group[usize::from(subset) * words..][..words]);
            }
        }
    }

    /// Replaces each of `sets` by its image.
    pub fn apply(&self, sets: &mut [u64]) {
        if self.words <= GROUPED {
            return apply_to_narrow(self, sets);
        }
        for set in sets.chunks_mut(self.words) {
            let mut image = vec![0; self.words];
            self.add(set, &mut image);
            set.copy_from_slice(&image);
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn apply_to_narrow(images: &Images, sets: &mut [u64]) {
    let words = images.words;
    unrolled!(words, {
        for set in sets.chunks_exact_mut(words) {
            let mut image = [0; GROUPED];
            images.add(set, &mut image[..words]);
            set.copy_from_slice(&image[..words]);
        }
    });
}
