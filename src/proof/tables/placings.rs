//! Tables with a set of vertices for each placing of the seekers.
//!
//! A placing is a sorted list of [places](Orbits). It has a cell if its highest place is an anchor. Any
//! other is read through the fold of a seeker in its highest orbit, which gives it such a place.

use smallvec::SmallVec;

use super::steps::Steps;
use crate::game::{Game, Position};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop, prefer_large_pages};
use crate::proof::images::{contains, insert, remove};
use crate::proof::symmetry::Orbits;

/// A set of vertices, as bits, for each cell.
pub(super) type Layer = Vec<u64>;

pub(super) type Placing = SmallVec<[u32; 8]>;

/// Where the set of a placing is kept: a vertex is in it if its image under the fold is in the cell.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub cell: usize,
    pub fold: usize,
}

pub(super) struct Placings<'g> {
    pub game: &'g Game,
    pub orbits: Orbits,
    pub steps: Steps,
    /// For each place, and one past the last: the cells whose highest place is below it.
    pub cells_below: Vec<usize>,
}

/// Turns `placing` into that of the next rank.
#[inline(always)]
pub(super) fn advance(placing: &mut [u32]) {
    let is_free = |&slot: &usize| placing.get(slot + 1).is_none_or(|&above| placing[slot] < above);
    if let Some(slot) = (0..placing.len()).find(is_free) {
        placing[slot] += 1;
        placing[..slot].fill(0);
    }
}

/// So many words, all zero, if they fit.
pub(super) fn zeroed(words: usize, budget: &Budget) -> Result<Vec<u64>, Stop> {
    budget.reserve(8 * words as u64)?;
    let mut table = vec![0; words];
    prefer_large_pages(&mut table);
    Ok(table)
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
        let words = if places <= 192 { places.div_ceil(64) } else { 4 * places.div_ceil(256) };
        budget.reserve(cells as u64 * 16 * words as u64)?;
        let steps_from =
            |&from| game.seeker_reach(from).iter().map(|&to| orbits.place[to as usize]).collect();
        let steps = Steps::new(orbits.order.iter().map(steps_from).collect(), seekers, words);
        let mut cells_below = vec![0];
        for (top, &anchor) in orbits.anchor.iter().enumerate() {
            cells_below.push(
                cells_below[top]
                    + if anchor as usize == top { steps.counts[seekers - 1][top + 1] } else { 0 },
            );
        }
        Ok(Self { game, orbits, steps, cells_below })
    }

    /// The number of placings of so many seekers.
    pub fn count(&self, seekers: usize) -> usize {
        self.steps.counts[seekers][self.steps.reach.len()]
    }

    pub fn layer(&self, budget: &Budget) -> Result<Layer, Stop> {
        zeroed(self.steps.words * self.cells_below[self.steps.reach.len()], budget)
    }

    /// The cells of `layer`, by the anchor that is their highest place.
    pub fn blocks<'l>(&self, mut layer: &'l mut [u64]) -> impl Iterator<Item = (u32, &'l mut [u64])> + Send {
        let counts = &self.steps.counts[self.game.seeker_count() - 1];
        let block = move |top: u32| layer.split_off_mut(..self.steps.words * counts[top as usize + 1]);
        self.orbits.anchors().zip(self.orbits.anchors().map_while(block))
    }

    /// The place to which a fold takes a place.
    #[inline(always)]
    pub fn folded(&self, fold: usize, place: u32) -> u32 {
        self.orbits.place[self.orbits.folds[fold][self.orbits.order[place as usize] as usize] as usize]
    }

    /// The address of the whole team: the sorted `others`, and one more seeker on `extra`.
    #[inline(always)]
    pub fn address(&self, others: &[u32], extra: u32) -> Address {
        let (mut rest, mut top) = (Placing::from_slice(others), extra);
        let rest = &mut rest[..];
        if let Some(highest) =
            rest.last_mut().filter(|highest| **highest > self.orbits.anchor[extra as usize])
        {
            std::mem::swap(highest, &mut top);
        }
        let fold = self.orbits.fold[top as usize] as usize;
        if fold > 0 {
            rest.iter_mut().for_each(|other| *other = self.folded(fold, *other));
        }
        Address { cell: self.cells_below[top as usize] + self.steps.rank(rest), fold }
    }

    /// Whether the belief holds a vertex that `layer` has for the team.
    pub fn meets(&self, layer: &[u64], position: &Position) -> bool {
        let mut placing: Placing =
            position.team.iter().map(|seeker| self.orbits.place[seeker.at() as usize]).collect();
        placing.sort_unstable();
        let Address { cell, fold } = self.address(&placing[1..], placing[0]);
        let (cell, map) = (&layer[self.steps.words * cell..], &self.orbits.folds[fold]);
        position.belief.iter().any(|&vertex| contains(cell, map[vertex as usize]))
    }

    /// Whether `layer` has a vertex of the sorted `belief` for every placing. It asks only about the
    /// part of the belief that no fold changes.
    pub fn meets_everywhere(&self, layer: &[u64], belief: &[Vertex]) -> bool {
        let mut part = vec![0; self.steps.words];
        self.orbits.whole_orbits(belief).into_iter().for_each(|vertex| insert(&mut part, vertex));
        layer
            .chunks(self.steps.words)
            .all(|cell| cell.iter().zip(&part).any(|(ours, theirs)| ours & theirs != 0))
    }

    /// Takes the seekers' vertices out of `cells`, which are those of the placings whose highest places
    /// are `upper`, from the first on.
    pub fn clear(&self, cells: &mut [u64], upper: &[u32]) {
        let mut placing = Placing::from_elem(0, self.game.seeker_count() - upper.len());
        let lower = placing.len();
        placing.extend_from_slice(upper);
        let placing = &mut placing[..];
        for cell in cells.chunks_exact_mut(self.steps.words) {
            placing.iter().for_each(|&place| remove(cell, self.orbits.order[place as usize]));
            advance(&mut placing[..lower]);
        }
    }

    /// The vertices on which no seeker stands.
    pub fn free(&self, budget: &Budget) -> Result<Layer, Stop> {
        let (mut everywhere, mut layer) = (vec![0; self.steps.words], self.layer(budget)?);
        self.orbits.order.iter().for_each(|&vertex| insert(&mut everywhere, vertex));
        budget.try_for_each(self.blocks(&mut layer), |(top, block)| {
            block.chunks_mut(self.steps.words).for_each(|cell| cell.copy_from_slice(&everywhere));
            self.clear(block, &[top]);
            Ok::<_, Stop>(())
        })?;
        Ok(layer)
    }
}
