//! Tables with a set of vertices for each placing of the seekers, and one shown round taken back.
//!
//! The hider is safe on u before a shown round if he has a move to a vertex that is safe after it
//! for *every* next placing. That intersection is taken over one seeker's steps at a time.

use crate::game::{Game, Position};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};

/// A set of vertices, as bits, for each placing in the order of their ranks.
pub(super) type Layer = Vec<u64>;

pub(super) struct Placings<'g> {
    pub game: &'g Game,
    /// The words in a set.
    pub words: usize,
    /// `counts[m][v]` is the number of placings of m seekers on the vertices below v.
    counts: Vec<Vec<usize>>,
    reach: Vec<Vec<Vertex>>,
    /// The vertices are taken in groups of this many: 8, or 1 on a board too wide for that.
    group: usize,
    /// For each group and each subset of it, the vertices from which the hider can move into that.
    sources: Vec<u64>,
    /// `joined[m][v][p]`: the rank of placing p of m seekers, with one more seeker on v.
    joined: Vec<Vec<Vec<u32>>>,
}

/// Calls `visit` with each sorted placing of `placing.len()` seekers, in the order of their ranks.
fn each_placing(placing: &mut [Vertex], vertices: Vertex, mut visit: impl FnMut(&[Vertex])) {
    loop {
        visit(placing);
        let ceiling = |slot: usize| placing.get(slot + 1).copied().unwrap_or(vertices - 1);
        let Some(slot) = (0..placing.len()).find(|&slot| placing[slot] < ceiling(slot)) else { return };
        placing[slot] += 1;
        placing[..slot].fill(0);
    }
}

fn clear(set: &mut [u64], vertices: &[Vertex]) {
    vertices.iter().for_each(|&vertex| set[vertex as usize / 64] &= !(1 << (vertex % 64)));
}

impl<'g> Placings<'g> {
    /// The game must have a seeker.
    pub fn new(game: &'g Game, budget: &Budget) -> Result<Self, Stop> {
        let (vertices, seekers) = (game.board().vertices(), game.seeker_count());
        let count = (0..seekers).fold(1.0, |count, m| count * (vertices.len() + m) as f64 / (m + 1) as f64);
        let words = vertices.len().div_ceil(64);
        if count > f64::from(u32::MAX) {
            return Err(Stop::Memory);
        }
        budget.reserve((count * (16 * words + 16 * seekers * seekers) as f64) as u64)?;
        let mut counts = vec![vec![1; vertices.len() + 1]];
        for m in 0..seekers {
            let sums =
                counts[m][1..].iter().scan(0, |sum, count| Some(*sum + count).inspect(|next| *sum = *next));
            counts.push(std::iter::once(0).chain(sums).collect());
        }
        let group = if words <= 16 { 8 } else { 1 };
        budget.reserve((8 * words * ((64 * words / group) << group)) as u64)?;
        let mut sources = vec![0; words * ((64 * words / group) << group)];
        for from in vertices.clone() {
            game.hider_rides(from, false, |_, to| {
                for subset in (0..1 << group).filter(|subset| subset >> (to as usize % group) & 1 == 1) {
                    let row = ((to as usize / group) << group) + subset;
                    sources[row * words + from as usize / 64] |= 1 << (from % 64);
                }
            });
        }
        let reach = vertices.clone().map(|from| game.seeker_reach(from)).collect();
        let placings = Self { game, words, counts, reach, group, sources, joined: Vec::new() };
        let ranks_with = |seekers: usize, extra: Vertex| {
            let mut ranks = Vec::new();
            each_placing(&mut vec![0; seekers], vertices.end, |placing| {
                let (below, above) = placing.split_at(placing.partition_point(|&vertex| vertex < extra));
                ranks.push(placings.rank(below.iter().chain([&extra]).chain(above).copied()) as u32);
            });
            budget.check().map(|()| ranks)
        };
        let joined = (0..seekers).map(|m| vertices.clone().map(|extra| ranks_with(m, extra)).collect());
        Ok(Self { joined: joined.collect::<Result<_, Stop>>()?, ..placings })
    }

    /// The place of a sorted placing among all placings of as many seekers.
    fn rank(&self, placing: impl IntoIterator<Item = Vertex>) -> usize {
        placing.into_iter().zip(&self.counts[1..]).map(|(vertex, counts)| counts[vertex as usize]).sum()
    }

    /// Every placing, one after the other in the order of their ranks.
    pub fn listed(&self) -> Vec<Vertex> {
        let mut all = Vec::new();
        each_placing(&mut vec![0; self.joined.len()], self.reach.len() as Vertex, |placing| {
            all.extend(placing)
        });
        all
    }

    /// The ranks of the placings that can follow `placing`.
    pub fn next_ranks(&self, placing: &[Vertex]) -> Vec<u32> {
        placing.iter().zip(&self.joined).fold(vec![0], |ranks, (&from, joined)| {
            let reach = &self.reach[from as usize];
            let mut next = Vec::with_capacity(ranks.len() * reach.len());
            for &to in reach {
                next.extend(ranks.iter().map(|&rank| joined[to as usize][rank as usize]));
            }
            next
        })
    }

    /// Whether the belief holds a vertex that `layer` has for the team.
    pub fn meets(&self, layer: &[u64], position: &Position) -> bool {
        let cell = &layer[self.words * self.rank(position.team.iter().map(|seeker| seeker.at()))..];
        position.belief.iter().any(|&vertex| cell[vertex as usize / 64] >> (vertex % 64) & 1 == 1)
    }

    /// The vertices on which no seeker stands.
    pub fn free(&self) -> Layer {
        let (mut everywhere, mut layer) = (vec![0; self.words], Vec::new());
        (0..self.reach.len()).for_each(|vertex| everywhere[vertex / 64] |= 1 << (vertex % 64));
        each_placing(&mut vec![0; self.joined.len()], self.reach.len() as Vertex, |placing| {
            let start = layer.len();
            layer.extend(&everywhere);
            clear(&mut layer[start..], placing);
        });
        layer
    }

    /// The vertices from which the hider, shown after an ordinary move, is sure to end the round in
    /// `after`.
    pub fn before_a_show(&self, after: &[u64], budget: &Budget) -> Result<Layer, Stop> {
        budget.reserve(8 * after.len() as u64)?;
        let mut layer = vec![0; after.len()];
        let mut rest = &mut layer[..];
        let blocks = (0..self.reach.len()).map(|top| {
            let size = self.words * self.counts[self.joined.len() - 1][top + 1];
            (top as Vertex, rest.split_off_mut(..size).unwrap_or_default())
        });
        budget.try_for_each(blocks, |(top, block)| self.fill(after, &mut vec![top], block, budget))?;
        Ok(layer)
    }

    /// Fills the cells of all placings whose highest seekers are `placed`, in falling order.
    /// `safe` has a set for each next placing of the last of `placed` and the seekers below it:
    /// the vertices that are safe whatever the higher seekers do.
    fn fill(
        &self,
        safe: &[u64],
        placed: &mut Vec<Vertex>,
        cells: &mut [u64],
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (words, below) = (self.words, self.joined.len() - placed.len());
        let mover = placed[placed.len() - 1] as usize;
        let mut common = vec![u64::MAX; words * self.counts[below][self.reach.len()]];
        for &to in &self.reach[mover] {
            for (set, &rank) in common.chunks_exact_mut(words).zip(&self.joined[below][to as usize]) {
                set.iter_mut()
                    .zip(&safe[rank as usize * words..][..words])
                    .for_each(|(ours, theirs)| *ours &= theirs);
            }
        }
        if below == 0 {
            self.move_back(&mut common, placed, cells);
            return Ok(());
        }
        budget.check()?;
        for vertex in 0..=mover {
            let counts = &self.counts[below];
            placed.push(vertex as Vertex);
            self.fill(
                &common,
                placed,
                &mut cells[words * counts[vertex]..words * counts[vertex + 1]],
                budget,
            )?;
            placed.pop();
        }
        Ok(())
    }

    /// Sets `cell` to the free vertices from which the hider has a legal move into `targets`.
    fn move_back(&self, targets: &mut [u64], placing: &[Vertex], cell: &mut [u64]) {
        if self.game.rules().seekers_block {
            clear(targets, placing);
        }
        let (group, mut row) = (self.group, 0);
        for word in &*targets {
            for shift in (0..64).step_by(group) {
                let subset = (word >> shift) as usize & ((1 << group) - 1);
                if subset != 0 {
                    let sources = &self.sources[(row + subset) * self.words..][..self.words];
                    cell.iter_mut().zip(sources).for_each(|(ours, theirs)| *ours |= theirs);
                }
                row += 1 << group;
            }
        }
        clear(cell, placing);
    }
}
