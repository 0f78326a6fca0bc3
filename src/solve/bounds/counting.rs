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
use crate::limits::{Budget, Meter, Stop};
use crate::solve::hashing::HASHER;
use crate::solve::moves::Moves;
use crate::subset::Set;

struct Region<S> {
    order: Vec<Vertex>,
    set: S,
    /// With `enough[d]` of the region in the belief, the hider, to move, survives d rounds. The last
    /// entry holds for every later d.
    enough: Vec<u32>,
}

pub(crate) struct Counting<S> {
    regions: Vec<Region<S>>,
    unfinished: Option<Spread>,
}

impl<S: Set> Counting<S> {
    pub fn new() -> Self {
        Self { regions: Vec::new(), unfinished: None }
    }

    /// A region's vertices, in the order to sweep them.
    pub fn order(&self, region: usize) -> &[Vertex] {
        &self.regions[region].order
    }

    pub fn len(&self) -> usize {
        self.regions.len()
    }

    /// Measures a promising region. It goes on where it was stopped, and one too wide is
    /// [`Stop::Exhausted`].
    pub fn add_promising(&mut self, moves: &Moves<S>, budget: &Budget) -> Result<(), Stop> {
        let begun = self.unfinished.as_ref().map(|spread| spread.order.clone());
        self.add(moves, begun.unwrap_or_else(|| regions::promising(moves, budget)), budget)
    }

    /// Measures the region that `order` sweeps.
    pub fn add(&mut self, moves: &Moves<S>, order: Vec<Vertex>, budget: &Budget) -> Result<(), Stop> {
        if self.regions.iter().all(|region| region.order != order) {
            let begun = self.unfinished.take().filter(|spread| spread.order == order);
            let mut begun = begun.unwrap_or_else(|| Spread::new(moves, order.clone()));
            let spread = begun.run(budget).inspect_err(|&stop| {
                self.unfinished = (!matches!(stop, Stop::Memory | Stop::Exhausted)).then_some(begun);
            })?;
            let set = S::of(moves.vertices, order.iter().copied());
            self.regions.push(Region { enough: enough(&spread, regions::cut(moves)), order, set });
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

/// For each s, the least number of successors in a region that s or more of its vertices have, by
/// dynamic programming over which successors of the later vertices are already covered.
struct Spread {
    order: Vec<Vertex>,
    rows: Vec<u128>,
    /// The rows that are taken in.
    done: usize,
    states: Vec<u128>,
    /// For each state, the least size for each number of rows.
    sizes: Vec<u8>,
}

impl Spread {
    fn new<S: Set>(moves: &Moves<S>, order: Vec<Vertex>) -> Self {
        let mut sizes = vec![u8::MAX; (order.len() + 1).next_multiple_of(16)];
        sizes[0] = 0;
        Self { rows: regions::rows(moves, &order), order, done: 0, states: vec![0], sizes }
    }

    fn run(&mut self, budget: &Budget) -> Result<Vec<u8>, Stop> {
        while self.done < self.rows.len() {
            self.take_a_row(&mut Meter::new(budget))?;
            budget.spend(0)?;
        }
        let mut sizes = self.sizes[..=self.done].to_vec();
        (0..self.done).rev().for_each(|count| sizes[count] = sizes[count].min(sizes[count + 1]));
        Ok(sizes)
    }

    fn take_a_row(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let (row, stride) = (self.rows[self.done], self.sizes.len() / self.states.len());
        let live = self.rows[self.done + 1..].iter().fold(0, |live, row| live | row);
        let (mut next_states, mut next_sizes) = (Vec::new(), Vec::with_capacity(self.sizes.len()));
        let mut index = HashMap::with_capacity_and_hasher(self.states.len(), HASHER);
        for (&covered, sizes) in self.states.iter().zip(self.sizes.chunks_exact(stride)) {
            meter.overdraw(40 + stride / 2)?;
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
        (self.states, self.sizes, self.done) = (next_states, next_sizes, self.done + 1);
        Ok(())
    }
}
