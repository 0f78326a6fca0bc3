//! A small set of vertices, as a value.

use std::ops::{BitAnd, BitOr, Sub};

use crate::graphs::Vertex;
use crate::proof::images::{contains, insert};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Vertices<const WORDS: usize>(pub [u64; WORDS]);

impl<const WORDS: usize> Vertices<WORDS> {
    pub const NONE: Self = Self([0; WORDS]);

    pub fn only(vertex: Vertex) -> Self {
        Self::from_iter([vertex])
    }

    pub fn contains(self, vertex: Vertex) -> bool {
        contains(&self.0, vertex)
    }

    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn iter(mut self) -> impl Iterator<Item = Vertex> {
        std::iter::from_fn(move || {
            let (word, base) = self.0.iter_mut().zip((0..).step_by(64)).find(|(word, _)| **word != 0)?;
            let vertex = base + word.trailing_zeros();
            *word &= *word - 1;
            Some(vertex)
        })
    }

    fn zip(self, other: Self, join: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| join(self.0[word], other.0[word])))
    }
}

impl<const WORDS: usize> FromIterator<Vertex> for Vertices<WORDS> {
    fn from_iter<I: IntoIterator<Item = Vertex>>(vertices: I) -> Self {
        let mut set = Self::NONE;
        vertices.into_iter().for_each(|vertex| insert(&mut set.0, vertex));
        set
    }
}

impl<const WORDS: usize> BitAnd for Vertices<WORDS> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.zip(other, |ours, theirs| ours & theirs)
    }
}

impl<const WORDS: usize> BitOr for Vertices<WORDS> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.zip(other, |ours, theirs| ours | theirs)
    }
}

impl<const WORDS: usize> Sub for Vertices<WORDS> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, |ours, theirs| ours & !theirs)
    }
}
