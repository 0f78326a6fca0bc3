//! The all-show bound: what the hider survives when he is always shown, and makes ordinary moves
//! only, he survives under any schedule. The table is computed here, from the rules.
//!
//! `layers[t]` has, for each placing of the seekers, the vertices from which he survives t rounds.
//! He survives from u if he has a move to a vertex that is in `layers[t - 1]` for *every* next
//! placing. That intersection is taken over one seeker's steps at a time.

use super::Checked;
use super::escape::for_all;
use crate::game::{Game, Position, Round, Vertex};
use crate::limits::{Budget, Stop};

#[derive(Default)]
pub(super) struct AllShow {
    /// `placings[m][v]` is the number of placings of m seekers on the vertices below v.
    placings: Vec<Vec<usize>>,
    words: usize,
    layers: Vec<Vec<u64>>,
    /// Whether the last layer would repeat for ever.
    settled: bool,
}

/// What it takes to compute one layer from the last.
struct Rounds<'a> {
    table: &'a AllShow,
    game: &'a Game,
    reach: Vec<Vec<Vertex>>,
    /// For each vertex, the set of vertices from which the hider can move to it.
    sources: Vec<u64>,
    /// `joined[m][v][p]`: the rank of placing p of m seekers, with one more seeker on v.
    joined: Vec<Vec<Vec<u32>>>,
}

impl AllShow {
    pub fn new(game: &Game, rounds: Round, budget: &Budget) -> Checked<Self> {
        let (vertices, seekers) = (game.board().len(), game.seeker_count());
        if rounds == 0 || seekers == 0 {
            return Ok(Self::default());
        }
        let count = (0..seekers).fold(1.0, |count, m| count * (vertices + m) as f64 / (m + 1) as f64);
        let words = vertices.div_ceil(64);
        if count > f64::from(u32::MAX) {
            return Err(Stop::Memory.into());
        }
        budget.reserve((count * (16 * words + 16 * seekers * seekers) as f64) as u64)?;
        let mut placings = vec![vec![1; vertices + 1]];
        for m in 0..seekers {
            let sums =
                placings[m][1..].iter().scan(0, |sum, count| Some(*sum + count).inspect(|next| *sum = *next));
            placings.push(std::iter::once(0).chain(sums).collect());
        }
        let mut table = Self { placings, words, ..Self::default() };
        (table.layers, table.settled) = Rounds::new(&table, game, budget)?.layers(rounds, budget)?;
        Ok(table)
    }

    /// The place of a sorted placing among all placings of as many seekers.
    fn rank(&self, placing: impl IntoIterator<Item = Vertex>) -> usize {
        placing.into_iter().zip(&self.placings[1..]).map(|(vertex, counts)| counts[vertex as usize]).sum()
    }

    pub fn is_safe(&self, position: &Position, left: Round) -> bool {
        self.layers.get(left as usize).or(self.layers.last().filter(|_| self.settled)).is_some_and(|layer| {
            let cell = &layer[self.words * self.rank(position.team.iter().map(|seeker| seeker.at()))..];
            position.belief.iter().any(|&vertex| cell[vertex as usize / 64] >> (vertex % 64) & 1 == 1)
        })
    }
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

impl<'a> Rounds<'a> {
    fn new(table: &'a AllShow, game: &'a Game, budget: &Budget) -> Checked<Self> {
        let vertices = game.board().vertices();
        let mut sources = vec![0; vertices.len() * table.words];
        for from in vertices.clone() {
            let mut mark =
                |_, to| sources[to as usize * table.words + from as usize / 64] |= 1 << (from % 64);
            game.hider_rides(from, false, &mut mark);
        }
        let ranks_with = |seekers: usize, extra: Vertex| {
            let mut ranks = Vec::new();
            each_placing(&mut vec![0; seekers], vertices.end, |placing| {
                let (below, above) = placing.split_at(placing.partition_point(|&vertex| vertex < extra));
                ranks.push(table.rank(below.iter().chain([&extra]).chain(above).copied()) as u32);
            });
            budget.check().map(|()| ranks)
        };
        let joined =
            (0..game.seeker_count()).map(|m| vertices.clone().map(|extra| ranks_with(m, extra)).collect());
        let joined = joined.collect::<Result<_, Stop>>()?;
        Ok(Self {
            table,
            game,
            reach: vertices.map(|from| game.seeker_reach(from)).collect(),
            sources,
            joined,
        })
    }

    fn layers(&self, rounds: Round, budget: &Budget) -> Checked<(Vec<Vec<u64>>, bool)> {
        let (vertices, seekers, words) = (self.reach.len(), self.joined.len(), self.table.words);
        let mut everywhere = vec![0; words];
        (0..vertices).for_each(|vertex| everywhere[vertex / 64] |= 1 << (vertex % 64));
        let mut first = Vec::new();
        each_placing(&mut vec![0; seekers], vertices as Vertex, |placing| {
            first.extend(&everywhere);
            let start = first.len() - words;
            clear(&mut first[start..], placing);
        });
        let mut layers = vec![first];
        for round in 1..=rounds {
            budget.report(|| format!("computing round {round} of the all-show table"));
            let last = &layers[layers.len() - 1];
            budget.reserve(8 * last.len() as u64)?;
            let mut next = vec![0; last.len()];
            let mut rest = &mut next[..];
            let blocks = (0..vertices).map(|top| {
                let size = words * self.table.placings[seekers - 1][top + 1];
                (top as Vertex, rest.split_off_mut(..size).unwrap_or_default())
            });
            for_all(blocks, budget, |(top, block)| self.fill(last, &mut vec![top], block, budget))?;
            if next == *last {
                return Ok((layers, true));
            }
            layers.push(next);
        }
        Ok((layers, false))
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
    ) -> Checked<()> {
        let (words, below) = (self.table.words, self.joined.len() - placed.len());
        let mover = placed[placed.len() - 1] as usize;
        let mut common = vec![u64::MAX; words * self.table.placings[below][self.reach.len()]];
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
            let counts = &self.table.placings[below];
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
        for (base, mut word) in targets.iter().copied().enumerate() {
            while word != 0 {
                let target = 64 * base + word.trailing_zeros() as usize;
                let sources = &self.sources[target * targets.len()..][..targets.len()];
                cell.iter_mut().zip(sources).for_each(|(ours, theirs)| *ours |= theirs);
                word &= word - 1;
            }
        }
        clear(cell, placing);
    }
}
