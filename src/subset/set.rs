//! Sets of vertices as bits. Every operation is a loop over words, which the compiler unrolls and
//! vectorises for the fixed widths. Bits past the board's last vertex are always clear.

use std::fmt::Debug;
use std::hash::{Hash, Hasher};

use bitvec::prelude::{BitBox, Lsb0, bitbox};

use crate::game::Seeker;
use crate::graphs::Vertex;

/// Up to `64 * WORDS` vertices, with no allocation.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Bits<const WORDS: usize>([u64; WORDS]);

/// Any number of vertices.
#[derive(Debug)]
pub(crate) struct Wide(BitBox<u64, Lsb0>);

pub(crate) trait Set: Debug + Clone + Eq + Hash + Send + Sync + 'static {
    /// Whether the width is fixed, and so small enough for tables with a set for each vertex.
    const FIXED: bool;

    /// The length of [`Set::words`] on a board of `vertices` vertices.
    fn width(vertices: usize) -> usize;
    fn empty(vertices: usize) -> Self;
    fn words(&self) -> &[u64];
    fn words_mut(&mut self) -> &mut [u64];

    #[inline(always)]
    fn of(vertices: usize, members: impl IntoIterator<Item = Vertex>) -> Self {
        let mut set = Self::empty(vertices);
        members.into_iter().for_each(|vertex| set.insert(vertex));
        set
    }

    #[inline(always)]
    fn from_words(vertices: usize, words: &[u64]) -> Self {
        let mut set = Self::empty(vertices);
        set.words_mut().copy_from_slice(words);
        set
    }

    #[inline(always)]
    fn insert(&mut self, vertex: Vertex) {
        self.words_mut()[vertex as usize / 64] |= 1 << (vertex % 64);
    }

    #[inline(always)]
    fn remove(&mut self, vertex: Vertex) {
        self.words_mut()[vertex as usize / 64] &= !(1 << (vertex % 64));
    }

    #[inline(always)]
    fn contains(&self, vertex: Vertex) -> bool {
        self.words()[vertex as usize / 64] >> (vertex % 64) & 1 == 1
    }

    #[inline(always)]
    fn len(&self) -> u32 {
        self.words().iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.words().iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    fn is_subset(&self, other: &Self) -> bool {
        self.words().iter().zip(other.words()).fold(0, |any, (ours, theirs)| any | ours & !theirs) == 0
    }

    #[inline(always)]
    fn add_all(&mut self, other: &Self) {
        self.words_mut().iter_mut().zip(other.words()).for_each(|(ours, theirs)| *ours |= theirs);
    }

    #[inline(always)]
    fn or(mut self, other: &Self) -> Self {
        self.add_all(other);
        self
    }

    #[inline(always)]
    fn and(mut self, other: &Self) -> Self {
        self.words_mut().iter_mut().zip(other.words()).for_each(|(ours, theirs)| *ours &= theirs);
        self
    }

    #[inline(always)]
    fn minus(mut self, other: &Self) -> Self {
        self.words_mut().iter_mut().zip(other.words()).for_each(|(ours, theirs)| *ours &= !theirs);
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
    fn first_from(&self, word: &mut usize) -> Option<Vertex> {
        if Self::FIXED {
            return self.first();
        }
        *word += self.words()[*word..].iter().position(|&bits| bits != 0)?;
        Some(64 * *word as Vertex + self.words()[*word].trailing_zeros())
    }

    /// The members, in rising order.
    #[inline(always)]
    fn iter(&self) -> Members<'_> {
        Members { rest: self.words().iter(), word: 0, next_base: 0 }
    }
}

pub(crate) struct Members<'s> {
    rest: std::slice::Iter<'s, u64>,
    word: u64,
    next_base: Vertex,
}

impl Iterator for Members<'_> {
    type Item = Vertex;

    #[inline(always)]
    fn next(&mut self) -> Option<Vertex> {
        while self.word == 0 {
            self.word = *self.rest.next()?;
            self.next_base += 64;
        }
        let bit = self.word.trailing_zeros();
        self.word &= self.word - 1;
        Some(self.next_base - 64 + bit)
    }
}

impl<const WORDS: usize> Set for Bits<WORDS> {
    const FIXED: bool = true;

    #[inline(always)]
    fn width(_: usize) -> usize {
        WORDS
    }

    #[inline(always)]
    fn empty(vertices: usize) -> Self {
        debug_assert!(vertices <= 64 * WORDS);
        Self([0; WORDS])
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        &self.0
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u64] {
        &mut self.0
    }

    /// Touches every word: to load a whole set just after a store to one word stalls the processor.
    #[inline(always)]
    fn remove(&mut self, vertex: Vertex) {
        for (word, base) in self.0.iter_mut().zip((0..).step_by(64)) {
            let bit = u64::from(vertex).wrapping_sub(base);
            *word &= !if bit < 64 { 1 << bit } else { 0 };
        }
    }
}

impl Wide {
    #[inline(always)]
    fn made(bits: BitBox<u64, Lsb0>) -> Self {
        #[cfg(test)]
        crate::limits::gaps::work(bits.as_raw_slice().len() as u64);
        Self(bits)
    }
}

impl Clone for Wide {
    fn clone(&self) -> Self {
        Self::made(self.0.clone())
    }
}

impl Set for Wide {
    const FIXED: bool = false;

    fn width(vertices: usize) -> usize {
        vertices.div_ceil(64)
    }

    fn empty(vertices: usize) -> Self {
        Self::made(bitbox![u64, Lsb0; 0; 64 * Self::width(vertices)])
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        self.0.as_raw_slice()
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u64] {
        self.0.as_raw_mut_slice()
    }
}

// `bitvec` compares and hashes bit by bit; whole words are far faster.
impl PartialEq for Wide {
    fn eq(&self, other: &Self) -> bool {
        self.words() == other.words()
    }
}

impl Eq for Wide {}

impl Hash for Wide {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.words().hash(state);
    }
}
