//! Sets of vertices as bits, and their images under a relation.

use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};

pub(super) fn contains(set: &[u64], vertex: Vertex) -> bool {
    set[vertex as usize / 64] >> (vertex % 64) & 1 == 1
}

pub(super) fn insert(set: &mut [u64], vertex: Vertex) {
    set[vertex as usize / 64] |= 1 << (vertex % 64);
}

pub(super) fn remove(set: &mut [u64], vertex: Vertex) {
    set[vertex as usize / 64] &= !(1 << (vertex % 64));
}

#[inline(always)]
pub(super) fn intersect(ours: &mut [u64], theirs: &[u64]) {
    ours.iter_mut().zip(theirs).for_each(|(ours, theirs)| *ours &= theirs);
}

/// A relation, with the image of every subset of each small group of vertices worked out.
pub(super) struct Images {
    /// The vertices in a group: 8, or 1 on a board too wide for that.
    group: usize,
    sets: Vec<u64>,
}

impl Images {
    /// For sets of so many words.
    pub fn new(
        words: usize,
        pairs: impl IntoIterator<Item = (Vertex, Vertex)>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let group = if words <= 16 { 8 } else { 1 };
        budget.reserve((8 * words * ((64 * words / group) << group)) as u64)?;
        let mut sets = vec![0; words * ((64 * words / group) << group)];
        for (index, (from, to)) in pairs.into_iter().enumerate() {
            budget.poll(index)?;
            for subset in (0..1 << group).filter(|subset| subset >> (from as usize % group) & 1 == 1) {
                insert(&mut sets[(((from as usize / group) << group) + subset) * words..], to);
            }
        }
        Ok(Self { group, sets })
    }

    /// Adds the image of `set` to `image`.
    #[inline(always)]
    pub fn add(&self, set: &[u64], image: &mut [u64]) {
        let words = image.len();
        let mut add_row = |row: usize| {
            image
                .iter_mut()
                .zip(&self.sets[row * words..][..words])
                .for_each(|(ours, theirs)| *ours |= theirs);
        };
        for (index, word) in set.iter().enumerate().filter(|&(_, &word)| word != 0) {
            if self.group == 8 {
                (8 * index..)
                    .zip(word.to_le_bytes())
                    .for_each(|(group, subset)| add_row(256 * group + usize::from(subset)));
            } else {
                (0..64)
                    .filter(|bit| word >> bit & 1 == 1)
                    .for_each(|bit| add_row(2 * (64 * index + bit) + 1));
            }
        }
    }
}
