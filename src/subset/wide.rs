//! Sets on a board of any size. One that lies within a few words stores only those, so a thin belief costs
//! what it would on a small board.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use bitvec::prelude::{BitBox, Lsb0, bitbox};
use smallvec::SmallVec;

use super::Set;
use crate::graphs::Vertex;

/// The most words of a thin set.
const THIN: usize = 4;

type Listed = SmallVec<[(usize, u64); THIN]>;

/// A set may have either form, and two that are equal need not have the same.
#[derive(Debug)]
pub(crate) enum Wide {
    /// The words that are not zero, in order, and how many the board has.
    Thin(Listed, usize),
    Full(BitBox<u64, Lsb0>),
}

impl Wide {
    fn full(bits: BitBox<u64, Lsb0>) -> Self {
        #[cfg(test)]
        crate::limits::gaps::work(bits.as_raw_slice().len() as u64);
        Self::Full(bits)
    }

    #[inline(always)]
    fn word(&self, index: usize) -> u64 {
        match self {
            Self::Thin(listed, _) => {
                listed.iter().find(|listed| listed.0 == index).map_or(0, |listed| listed.1)
            }
            Self::Full(bits) => bits.as_raw_slice()[index],
        }
    }

    /// Sets some bits, at least one, of a word.
    #[inline(always)]
    fn add_word(&mut self, index: usize, word: u64) {
        match self {
            Self::Full(bits) => bits.as_raw_mut_slice()[index] |= word,
            Self::Thin(listed, width) => match listed.binary_search_by_key(&index, |listed| listed.0) {
                Ok(slot) => listed[slot].1 |= word,
                Err(slot) if listed.len() < THIN => listed.insert(slot, (index, word)),
                Err(_) => {
                    let mut bits = bitbox![u64, Lsb0; 0; 64 * *width];
                    listed
                        .iter()
                        .chain([&(index, word)])
                        .for_each(|&(index, word)| bits.as_raw_mut_slice()[index] = word);
                    *self = Self::full(bits);
                }
            },
        }
    }

    /// Keeps the bits of each word that `mask` has for its number.
    #[inline(always)]
    fn keep(mut self, mask: impl Fn(usize) -> u64) -> Self {
        match &mut self {
            Self::Thin(listed, _) => listed.retain(|(index, word)| (*word &= mask(*index), *word != 0).1),
            Self::Full(bits) => {
                bits.as_raw_mut_slice().iter_mut().enumerate().for_each(|(index, word)| *word &= mask(index))
            }
        }
        self
    }

    #[inline(always)]
    fn clear_word(&mut self, index: usize, word: u64) {
        match self {
            Self::Thin(listed, _) => {
                listed.retain(|(at, ours)| *at != index || (*ours &= !word, *ours != 0).1)
            }
            Self::Full(bits) => bits.as_raw_mut_slice()[index] &= !word,
        }
    }
}

impl Set for Wide {
    const FIXED: bool = false;

    fn empty(vertices: usize) -> Self {
        Self::Thin(Listed::new(), vertices.div_ceil(64))
    }

    #[inline(always)]
    fn words(&self) -> impl Iterator<Item = (usize, u64)> {
        let (listed, all): (&[_], &[_]) = match self {
            Self::Thin(listed, _) => (listed, &[]),
            Self::Full(bits) => (&[], bits.as_raw_slice()),
        };
        listed.iter().copied().chain(all.iter().copied().enumerate().filter(|&(_, word)| word != 0))
    }

    fn size(&self) -> usize {
        match self {
            Self::Thin(..) => 2 * THIN,
            Self::Full(bits) => bits.as_raw_slice().len(),
        }
    }

    #[inline(always)]
    fn insert(&mut self, vertex: Vertex) {
        self.add_word(vertex as usize / 64, 1 << (vertex % 64));
    }

    fn remove(&mut self, vertex: Vertex) {
        self.clear_word(vertex as usize / 64, 1 << (vertex % 64));
    }

    #[inline(always)]
    fn contains(&self, vertex: Vertex) -> bool {
        self.word(vertex as usize / 64) >> (vertex % 64) & 1 == 1
    }

    fn is_subset(&self, other: &Self) -> bool {
        self.words().all(|(index, word)| word & !other.word(index) == 0)
    }

    fn add_all(&mut self, other: &Self) {
        other.words().for_each(|(index, word)| self.add_word(index, word));
    }

    fn and(self, other: &Self) -> Self {
        match other {
            Self::Thin(..) => other.clone().keep(|index| self.word(index)),
            Self::Full(bits) => self.and_words(bits.as_raw_slice()),
        }
    }

    fn and_words(self, words: &[u64]) -> Self {
        self.keep(|index| words[index])
    }

    fn minus(mut self, other: &Self) -> Self {
        match other {
            Self::Thin(listed, _) => listed.iter().for_each(|&(index, word)| self.clear_word(index, word)),
            Self::Full(bits) => return self.keep(|index| !bits.as_raw_slice()[index]),
        }
        self
    }

    fn first_from(&self, word: &mut usize) -> Option<Vertex> {
        let Self::Full(bits) = self else { return self.first() };
        *word += bits.as_raw_slice()[*word..].iter().position(|&bits| bits != 0)?;
        Some(64 * *word as Vertex + bits.as_raw_slice()[*word].trailing_zeros())
    }
}

impl Clone for Wide {
    fn clone(&self) -> Self {
        match self {
            Self::Thin(listed, width) => Self::Thin(Listed::from_slice(listed), *width),
            Self::Full(bits) => Self::full(bits.clone()),
        }
    }
}

impl PartialEq for Wide {
    fn eq(&self, other: &Self) -> bool {
        self.words().eq(other.words())
    }
}

impl Eq for Wide {}

impl PartialOrd for Wide {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Wide {
    fn cmp(&self, other: &Self) -> Ordering {
        self.words().cmp(other.words())
    }
}

impl Hash for Wide {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.words().for_each(|word| word.hash(state));
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::subset::Bits;

    #[test]
    fn both_forms_agree_with_a_fixed_width() {
        let (rng, mut forms) = (&mut crate::testing::rng(1), std::collections::BTreeSet::new());
        for _ in 0..2000 {
            let [(ours, expected), (theirs, other)] = [(); 2].map(|()| {
                let members =
                    Vec::from_iter((0..rng.random_range(0..12)).map(|_| 29 * rng.random_range(0..17)));
                let (mut wide, mut fixed) =
                    (Wide::of(500, members.clone()), Bits::<8>::of(500, members.clone()));
                for &vertex in &members[..rng.random_range(0..=members.len())] {
                    wide.remove(vertex);
                    fixed.remove(vertex);
                }
                (wide, fixed)
            });
            forms.insert([&ours, &theirs].map(|set| matches!(set, Wide::Thin(..))));
            assert_eq!(
                (ours.is_subset(&theirs), ours == theirs),
                (expected.is_subset(&other), expected == other)
            );
            let results = [ours.clone().and(&theirs), ours.clone().minus(&theirs), ours.or(&theirs)];
            let expected =
                [expected.clone().and(&other), expected.clone().minus(&other), expected.or(&other)];
            for (found, expected) in results.iter().zip(&expected) {
                assert!(found.iter().eq(expected.iter()) && *found == Wide::of(500, expected.iter()));
                assert_eq!((found.len(), found.is_empty()), (expected.len(), expected.is_empty()));
                assert_eq!(
                    (found.first_from(&mut 0), found.contains(58)),
                    (expected.first(), expected.contains(58))
                );
            }
        }
        assert_eq!(forms.len(), 4);
    }
}
