//! The counting bound (vertex isoperimetry), for seekers who see nothing.
//!
//! If any s vertices of a region have at least `spread[s]` successors in it, and a round cuts at most
//! k vertices from the belief (2k when seekers block), then the belief's share of the region cannot
//! fall faster than that recurrence. It is exact because nothing but the seekers' own vertices ever
//! leaves a belief that is never split.

use hashbrown::HashMap;

use super::regions;
use crate::game::Round;
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};
use crate::solve::tuned::Arena;
use crate::subset::Set;

struct Region<S> {
    order: Vec<Vertex>,
    set: S,
    /// With `enough[d]` of the region in the belief, the hider, to move, survives d rounds. The last
    /// entry holds for every later d.
    enough: Vec<u32>,
}

pub(in crate::solve) struct Counting<S> {
    regions: Vec<Region<S>>,
    /// The regions still to measure, the cheapest last. `None` until they are listed.
    waiting: Option<Vec<Vec<Vertex>>>,
}

impl<S: Set> Counting<S> {
    pub fn new() -> Self {
        Self { regions: Vec::new(), waiting: None }
    }

    /// A region's vertices, in the order to sweep them.
    pub fn order(&self, region: usize) -> &[Vertex] {
        &self.regions[region].order
    }

    pub fn len(&self) -> usize {
        self.regions.len()
    }

    /// Measures one more region, or ends with [`Stop::Exhausted`].
    pub fn extend(&mut self, arena: &Arena<S>, budget: &Budget) -> Result<(), Stop> {
        if self.waiting.is_none() {
            self.waiting = Some(regions::promising(arena, budget)?);
        }
        let order = self.waiting.as_mut().and_then(|waiting| waiting.last()).ok_or(Stop::Exhausted)?.clone();
        match self.add(arena, order, budget) {
            Ok(()) | Err(Stop::Exhausted) => drop(self.waiting.as_mut().and_then(Vec::pop)),
            Err(stop) => return Err(stop),
        }
        Ok(())
    }

    /// Measures the region that `order` sweeps.
    pub fn add(&mut self, arena: &Arena<S>, order: Vec<Vertex>, budget: &Budget) -> Result<(), Stop> {
        if self.regions.iter().all(|region| region.order != order) {
            let spread = spread(&regions::rows(arena, &order), budget)?;
            let set = S::of(arena.vertices, order.iter().copied());
            self.regions.push(Region { enough: enough(&spread, regions::cut(arena)), order, set });
        }
        Ok(())
    }

    /// A region, and enough of `moved` inside it for the hider to survive the seekers' move and
    /// `left` more rounds. It is taken from `preferred` as far as it can be.
    #[inline(always)]
    pub fn sufficient(
        &self,
        moved: &S,
        seekers: u32,
        left: Round,
        preferred: impl FnOnce() -> S,
    ) -> Option<(usize, S)> {
        let (index, inside, wanted) = self.regions.iter().enumerate().find_map(|(index, region)| {
            let wanted = region.enough[(left as usize).min(region.enough.len() - 1)] + seekers;
            let inside = moved.clone().and(&region.set);
            (inside.len() >= wanted).then_some((index, inside, wanted))
        })?;
        let mut part = preferred().and(&inside);
        let missing = wanted.saturating_sub(part.len()) as usize;
        inside.minus(&part).iter().take(missing).for_each(|vertex| part.insert(vertex));
        Some((index, part))
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.regions.is_empty()
    }
}

/// The recurrence, run backwards from one vertex. A count past the region's size is never met.
fn enough(spread: &[u8], cut: u32) -> Vec<u32> {
    let before = |&after: &u32| {
        let count = spread.partition_point(|&size| u32::from(size) < after + cut) as u32;
        Some(count).filter(|&count| count > after)
    };
    std::iter::successors(Some(1), before).collect()
}

/// More states than this make a region too wide to measure, for the checker too.
const MOST_STATES: usize = 1 << 20;

/// For each s, the least number of bits in the union of s or more of `rows`, by dynamic programming
/// over which bits of the later rows are already covered.
fn spread(rows: &[u128], budget: &Budget) -> Result<Vec<u8>, Stop> {
    let stride = (rows.len() + 1).next_multiple_of(16);
    let mut states = vec![0_u128];
    let mut sizes = vec![u8::MAX; stride];
    sizes[0] = 0;
    let mut index = HashMap::with_hasher(crate::solve::tuned::HASHER);
    for (done, &row) in rows.iter().enumerate() {
        let live = rows[done + 1..].iter().fold(0, |live, row| live | row);
        let (mut next_states, mut next_sizes) = (Vec::new(), Vec::with_capacity(sizes.len()));
        index.clear();
        for (count, (&covered, sizes)) in states.iter().zip(sizes.chunks_exact(stride)).enumerate() {
            if count % 1024 == 0 {
                budget.check()?;
            }
            let mut relax = |covered: u128, taken: usize, added: u8| {
                let slot = *index.entry(covered & live).or_insert_with(|| {
                    next_states.push(covered & live);
                    next_sizes.resize(next_sizes.len() + stride, u8::MAX);
                    next_states.len() - 1
                });
                let least = next_sizes[slot * stride + taken..(slot + 1) * stride].iter_mut();
                least.zip(sizes).for_each(|(least, size)| *least = (*least).min(size.saturating_add(added)));
            };
            let added = (row & !covered).count_ones() as u8;
            relax(covered | row, 1, added);
            if added > 0 {
                relax(covered, 0, 0);
            }
        }
        if next_states.len() > MOST_STATES {
            return Err(Stop::Exhausted);
        }
        (states, sizes) = (next_states, next_sizes);
    }
    sizes.truncate(rows.len() + 1);
    (0..rows.len()).rev().for_each(|count| sizes[count] = sizes[count].min(sizes[count + 1]));
    Ok(sizes)
}
