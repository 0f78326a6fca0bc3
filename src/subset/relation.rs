//! The belief kernel: the successors of a whole set at once.
//!
//! For a fixed-width set, each byte of the set indexes a table of the successors of those eight
//! vertices, so the image costs one look-up for each byte. The tables take 4n² bytes, so wide
//! boards walk adjacency lists.

use super::Set;
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};

/// Aligned, so that no set in it straddles two cache lines. It has one set too many, so that equal
/// bytes in different tables do not all compete for the same place in the cache.
#[repr(align(64))]
struct ByteTable<S>([S; 257]);

/// A relation on the vertices of a board.
pub(crate) struct Relation<S> {
    first: Vec<u32>,
    targets: Vec<Vertex>,
    /// Picks a vertex's row. It is 0 where all share the first, and else all ones.
    row_mask: Vertex,
    /// `tables[word][byte of the word][value of the byte]`; empty for wide sets, and with no pairs.
    tables: Vec<[ByteTable<S>; 8]>,
}

impl<S: Set> Relation<S> {
    /// It goes through `pairs` twice, in linear time but for sorting each vertex's own successors.
    pub fn new(
        vertices: usize,
        pairs: impl Iterator<Item = (Vertex, Vertex)> + Clone,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        budget.check()?;
        let mut first = vec![0_u32; vertices + 1];
        pairs.clone().for_each(|(from, _)| first[from as usize] += 1);
        (0..vertices).for_each(|vertex| first[vertex + 1] += first[vertex]);
        budget.reserve(4 * u64::from(first[vertices]))?;
        let mut targets = vec![0; first[vertices] as usize];
        pairs.for_each(|(from, to)| {
            first[from as usize] -= 1;
            targets[first[from as usize] as usize] = to;
        });
        let mut kept = 0;
        for vertex in 0..vertices {
            budget.poll(vertex)?;
            let row = first[vertex] as usize..first[vertex + 1] as usize;
            targets[row.clone()].sort_unstable();
            first[vertex] = kept as u32;
            for index in row {
                if kept == first[vertex] as usize || targets[kept - 1] != targets[index] {
                    targets[kept] = targets[index];
                    kept += 1;
                }
            }
        }
        first[vertices] = kept as u32;
        targets.truncate(kept);
        Ok(Self { first, targets, row_mask: Vertex::MAX, tables: Vec::new() }.with_tables())
    }

    /// Every pair of vertices.
    pub fn complete(vertices: usize) -> Self {
        let (mut first, targets) = (vec![vertices as u32; vertices + 1], (0..vertices as Vertex).collect());
        first[0] = 0;
        Self { first, targets, row_mask: 0, tables: Vec::new() }.with_tables()
    }

    fn with_tables(mut self) -> Self {
        if S::FIXED && !self.targets.is_empty() {
            let word = |word| std::array::from_fn(|byte| ByteTable(self.byte_table(64 * word + 8 * byte)));
            self.tables = (0..self.vertices().div_ceil(64)).map(word).collect();
        }
        self
    }

    fn byte_table(&self, base: usize) -> [S; 257] {
        let mut table = std::array::from_fn(|_| S::empty(self.vertices()));
        for bit in (0..8).filter(|bit| base + bit < self.vertices()) {
            let row = S::of(self.vertices(), self.of((base + bit) as Vertex).iter().copied());
            for lower in 0..1 << bit {
                table[1 << bit | lower] = table[lower].clone();
                table[1 << bit | lower].add_all(&row);
            }
        }
        table
    }

    /// The same pairs, each turned round.
    pub fn reversed(&self, budget: &Budget) -> Result<Self, Stop> {
        let from_each = |from| self.of(from).iter().map(move |&to| (to, from));
        Self::new(self.vertices(), (0..self.vertices() as Vertex).flat_map(from_each), budget)
    }

    #[inline(always)]
    fn vertices(&self) -> usize {
        self.first.len() - 1
    }

    /// The number of pairs.
    pub fn size(&self) -> usize {
        self.targets.len() * if self.row_mask == 0 { self.vertices() } else { 1 }
    }

    /// The successors of one vertex, sorted.
    #[inline(always)]
    pub fn of(&self, vertex: Vertex) -> &[Vertex] {
        let row = (vertex & self.row_mask) as usize;
        &self.targets[self.first[row] as usize..self.first[row + 1] as usize]
    }

    /// The successors of every member of `set`.
    #[inline(always)]
    pub fn image(&self, set: &S) -> S {
        if !S::FIXED {
            return S::of(self.vertices(), set.iter().flat_map(|from| self.of(from)).copied());
        }
        let mut image = S::empty(self.vertices());
        for ((_, word), tables) in set.words().zip(&self.tables).filter(|&((_, word), _)| word != 0) {
            for (byte, table) in word.to_le_bytes().into_iter().zip(tables) {
                image.add_all(&table.0[usize::from(byte)]);
            }
        }
        image
    }
}
