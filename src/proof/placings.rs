//! Tables with a set of vertices for each placing of the seekers.
//!
//! A placing is a sorted list of [places](Orbits). It has a cell if its highest place is an anchor. Any
//! other is read through the fold of a seeker in its highest orbit, which gives it such a place.

use smallvec::SmallVec;

use super::images::{Images, contains, insert, remove};
use super::symmetry::Orbits;
use crate::game::{Game, Position};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};

/// A set of vertices, as bits, for each cell.
pub(super) type Layer = Vec<u64>;

/// Where the set of a placing is kept: a vertex is in it if its image under the fold is in the cell.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub cell: u32,
    pub fold: u32,
}

pub(super) struct Placings<'g> {
    pub game: &'g Game,
    pub orbits: Orbits,
    /// The words in a set.
    pub words: usize,
    /// `counts[m][p]` is the number of placings of m seekers on the places below p.
    pub counts: Vec<Vec<usize>>,
    /// For each place, and one past the last: the cells whose highest place is below it.
    cells_below: Vec<usize>,
    /// For each place, the places that a seeker can step to.
    pub reach: Vec<Vec<u32>>,
    /// `joined[m][p][r]`: the placing of m seekers with rank r, with one more seeker on p. Short of the
    /// whole team it is a rank too. For the whole team, p must be a step from an anchor.
    pub joined: Vec<Vec<Vec<Address>>>,
    /// The inverse of each fold in `joined`, but for the identity.
    pub unfolds: Vec<Option<Images>>,
}

/// Calls `visit` with each placing of so many seekers on the places below `end`, in the order of their ranks.
fn each_placing(
    seekers: usize,
    end: u32,
    mut visit: impl FnMut(&[u32]) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let mut placing = vec![0; seekers];
    loop {
        visit(&placing)?;
        let ceiling = |slot: usize| placing.get(slot + 1).copied().unwrap_or(end - 1);
        let Some(slot) = (0..seekers).find(|&slot| placing[slot] < ceiling(slot)) else { return Ok(()) };
        placing[slot] += 1;
        placing[..slot].fill(0);
    }
}

impl<'g> Placings<'g> {
    /// The game must have a seeker.
    pub fn new(game: &'g Game, orbits: Orbits, budget: &Budget) -> Result<Self, Stop> {
        let (places, seekers) = (orbits.order.len(), game.seeker_count());
        let others_on =
            |places: usize| (1..seekers).fold(1.0, |count, m| count * (places + m - 1) as f64 / m as f64);
        let cells: f64 = orbits.anchors().map(|anchor| others_on(anchor as usize + 1)).sum();
        if cells > f64::from(u32::MAX) {
            return Err(Stop::Memory);
        }
        let steps_from =
            |&from| game.seeker_reach(from).iter().map(|&to| orbits.place[to as usize]).collect();
        let reach: Vec<Vec<u32>> = orbits.order.iter().map(steps_from).collect();
        let mut is_step = vec![false; places];
        orbits
            .anchors()
            .flat_map(|anchor| &reach[anchor as usize])
            .for_each(|&to| is_step[to as usize] = true);
        let (words, rows) =
            (places.div_ceil(64), is_step.iter().filter(|&&is_step| is_step).count() + 2 * seekers);
        budget.reserve(
            (cells * (16 * words + 4 * seekers) as f64 + 8.0 * rows as f64 * others_on(places)) as u64,
        )?;
        let mut counts = vec![vec![1; places + 1]];
        for m in 1..seekers {
            let sums = counts[m - 1][1..]
                .iter()
                .scan(0, |sum, count| Some(*sum + count).inspect(|next| *sum = *next));
            counts.push(std::iter::once(0).chain(sums).collect());
        }
        let mut cells_below = vec![0];
        for (top, &anchor) in orbits.anchor.iter().enumerate() {
            cells_below.push(
                cells_below[top] + if anchor as usize == top { counts[seekers - 1][top + 1] } else { 0 },
            );
        }
        let (joined, unfolds) = (Vec::new(), orbits.folds.iter().map(|_| None).collect());
        let mut placings = Self { game, orbits, words, counts, cells_below, reach, joined, unfolds };
        for m in 0..seekers {
            let mut rows = vec![Vec::new(); places];
            let wanted =
                (0..).zip(&mut rows).filter(|&(extra, _)| m + 1 < seekers || is_step[extra as usize]);
            budget.try_for_each(wanted, |(extra, row)| {
                row.reserve_exact(placings.counts[m][places]);
                each_placing(m, places as u32, |others| {
                    row.push(placings.join(others, extra));
                    budget.poll(row.len())
                })
            })?;
            placings.joined.push(rows);
        }
        for address in placings.joined[seekers - 1].iter().flatten().filter(|address| address.fold > 0) {
            if let unfold @ None = &mut placings.unfolds[address.fold as usize] {
                let pairs = placings.orbits.folds[address.fold as usize].iter().copied().zip(0..);
                *unfold = Some(Images::new(words, pairs, budget)?);
            }
        }
        Ok(placings)
    }

    /// The placing of the sorted `others` and one more seeker, on `extra`: its address if that is the
    /// whole team, and else its rank.
    fn join(&self, others: &[u32], extra: u32) -> Address {
        let Orbits { order, place, anchor, fold, folds } = &self.orbits;
        let rank = |placing: &mut [u32]| {
            placing.sort_unstable();
            placing
                .iter()
                .zip(&self.counts[1..])
                .map(|(&place, counts)| counts[place as usize])
                .sum::<usize>()
        };
        let (mut rest, mut top) = (SmallVec::<[u32; 8]>::from_slice(others), extra);
        if others.len() + 1 < self.game.seeker_count() {
            rest.push(extra);
            return Address { cell: rank(&mut rest) as u32, fold: 0 };
        }
        if let Some(highest) = rest.last_mut().filter(|highest| **highest > anchor[extra as usize]) {
            std::mem::swap(highest, &mut top);
        }
        let (fold, first) = (fold[top as usize], self.cells_below[top as usize]);
        let map = &folds[fold as usize];
        rest.iter_mut().for_each(|other| *other = place[map[order[*other as usize] as usize] as usize]);
        Address { cell: (first + rank(&mut rest)) as u32, fold }
    }

    /// The placing of every cell, one after the other.
    pub fn listed(&self, budget: &Budget) -> Result<Vec<u32>, Stop> {
        let mut all = Vec::with_capacity(self.cells_below[self.reach.len()] * self.joined.len());
        for anchor in self.orbits.anchors() {
            budget.check()?;
            each_placing(self.joined.len() - 1, anchor + 1, |others| {
                all.extend(others.iter().chain([&anchor]));
                Ok(())
            })?;
        }
        Ok(all)
    }

    /// The placings that can follow that of a cell.
    pub fn next(&self, placing: &[u32]) -> Vec<Address> {
        placing.iter().zip(&self.joined).fold(vec![Address { cell: 0, fold: 0 }], |moved, (&from, joined)| {
            let reach = &self.reach[from as usize];
            let mut next = Vec::with_capacity(moved.len() * reach.len());
            for &to in reach {
                next.extend(moved.iter().map(|others| joined[to as usize][others.cell as usize]));
            }
            next
        })
    }

    /// Whether the belief holds a vertex that `layer` has for the team.
    pub fn meets(&self, layer: &[u64], position: &Position) -> bool {
        let places = position.team.iter().map(|seeker| self.orbits.place[seeker.at() as usize]);
        let mut placing: SmallVec<[u32; 8]> = places.collect();
        placing.sort_unstable();
        let Address { cell, fold } = self.join(&placing[1..], placing[0]);
        let (cell, map) = (&layer[self.words * cell as usize..], &self.orbits.folds[fold as usize]);
        position.belief.iter().any(|&vertex| contains(cell, map[vertex as usize]))
    }

    /// Whether `layer` has a vertex of the sorted `belief` for every placing. It asks only about the
    /// part of the belief that no fold changes.
    pub fn meets_everywhere(&self, layer: &[u64], belief: &[Vertex]) -> bool {
        let mut part = vec![0; self.words];
        self.orbits.whole_orbits(belief).into_iter().for_each(|vertex| insert(&mut part, vertex));
        layer.chunks(self.words).all(|cell| cell.iter().zip(&part).any(|(ours, theirs)| ours & theirs != 0))
    }

    /// Takes the seekers' vertices out of `set`.
    pub fn clear(&self, set: &mut [u64], placing: &[u32]) {
        placing.iter().for_each(|&place| remove(set, self.orbits.order[place as usize]));
    }

    /// The vertices on which no seeker stands.
    pub fn free(&self, budget: &Budget) -> Result<Layer, Stop> {
        let mut everywhere = vec![0; self.words];
        self.orbits.order.iter().for_each(|&vertex| insert(&mut everywhere, vertex));
        let mut layer = everywhere.repeat(self.cells_below[self.reach.len()]);
        for (cell, placing) in
            layer.chunks_mut(self.words).zip(self.listed(budget)?.chunks(self.joined.len()))
        {
            self.clear(cell, placing);
        }
        Ok(layer)
    }
}
