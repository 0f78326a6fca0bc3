//! Sets of vertices as bits. For the fixed widths every operation is a loop over words, which the
//! compiler unrolls and vectorises. Bits past the board's last vertex are always clear.

use std::fmt::Debug;
use std::hash::Hash;

use crate::game::Seeker;
use crate::graphs::Vertex;

/// Up to `64 * WORDS` vertices, with no allocation.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Bits<const WORDS: usize>(pub [u64; WORDS]);

pub(crate) trait Set: Debug + Clone + Ord + Hash + Send + Sync + 'static {
    /// Whether the width is fixed, and so small enough for tables with a set for each vertex.
    const FIXED: bool;

    fn empty(vertices: usize) -> Self;
    /// Its words with their numbers, in order. Those that are zero may be left out.
    fn words(&self) -> impl Iterator<Item = (usize, u64)>;
    /// The words that it stores, which is what most operations cost.
    fn size(&self) -> usize;
    fn insert(&mut self, vertex: Vertex);
    fn remove(&mut self, vertex: Vertex);
    fn contains(&self, vertex: Vertex) -> bool;
    fn is_subset(&self, other: &Self) -> bool;
    fn add_all(&mut self, other: &Self);
    fn and(self, other: &Self) -> Self;
    /// [`Set::and`] with plain words, which reach at least to the board's last vertex.
    fn and_words(self, words: &[u64]) -> Self;
    fn minus(self, other: &Self) -> Self;

    #[inline(always)]
    fn of(vertices: usize, members: impl IntoIterator<Item = Vertex>) -> Self {
        let mut set = Self::empty(vertices);
        members.into_iter().for_each(|vertex| set.insert(vertex));
        set
    }

    #[inline(always)]
    fn len(&self) -> u32 {
        self.words().map(|(_, word)| word.count_ones()).sum()
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.words().next().is_none()
    }

    #[inline(always)]
    fn or(mut self, other: &Self) -> Self {
        self.add_all(other);
        self
    }

    /// The set less the seekers' vertices.
    #[inline(always)]
    fn without(mut self, team: &[Seeker]) -> Self {
        team.iter().for_each(|seeker| self.remove(seeker.at()));
        self
    }

    #[inline(always)]
    fn first(&self) -> Option<Vertex> {
        self.iter().next()
    }

    /// [`Set::first`] of a set that only shrinks. `word` keeps the place from one call to the next.
    #[inline(always)]
    fn first_from(&self, _word: &mut usize) -> Option<Vertex> {
        self.first()
    }

    /// The members, in rising order.
    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = Vertex> {
        Members { rest: self.words(), word: 0, base: 0 }
    }
}

struct Members<Words> {
    rest: Words,
    word: u64,
    base: Vertex,
}

impl<Words: Iterator<Item = (usize, u64)>> Iterator for Members<Words> {
    type Item = Vertex;

    #[inline(always)]
    fn next(&mut self) -> Option<Vertex> {
        while self.word == 0 {
            let (index, word) = self.rest.next()?;
            (self.word, self.base) = (word, 64 * index as Vertex);
        }
        let bit = self.word.trailing_zeros();
        self.word &= self.word - 1;
        Some(self.base + bit)
    }
}

impl<const WORDS: usize> Set for Bits<WORDS> {
    const FIXED: bool = true;

    #[inline(always)]
    fn empty(vertices: usize) -> Self {
        debug_assert!(vertices <= 64 * WORDS);
        Self([0; WORDS])
    }

    #[inline(always)]
    fn words(&self) -> impl Iterator<Item = (usize, u64)> {
        self.0.iter().copied().enumerate()
    }

    #[inline(always)]
    fn size(&self) -> usize {
        WORDS
    }

    #[inline(always)]
    fn insert(&mut self, vertex: Vertex) {
        self.0[vertex as usize / 64] |= 1 << (vertex % 64);
    }

    /// Touches every word: to load a whole set just after a store to one word stalls the processor.
    #[inline(always)]
    fn remove(&mut self, vertex: Vertex) {
        for (word, base) in self.0.iter_mut().zip((0..).step_by(64)) {
            let bit = u64::from(vertex).wrapping_sub(base);
            *word &= !if bit < 64 { 1 << bit } else { 0 };
        }
    }

    #[inline(always)]
    fn contains(&self, vertex: Vertex) -> bool {
        self.0[vertex as usize / 64] >> (vertex % 64) & 1 == 1
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    fn is_subset(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |any, (ours, theirs)| any | ours & !theirs) == 0
    }

    #[inline(always)]
    fn add_all(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| *ours |= theirs);
    }

    #[inline(always)]
    fn and(self, other: &Self) -> Self {
        self.and_words(&other.0)
    }

    #[inline(always)]
    fn and_words(mut self, words: &[u64]) -> Self {
        self.0.iter_mut().zip(words).for_each(|(ours, theirs)| *ours &= theirs);
        self
    }

    #[inline(always)]
    fn minus(mut self, other: &Self) -> Self {
        self.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| *ours &= !theirs);
        self
    }
}
