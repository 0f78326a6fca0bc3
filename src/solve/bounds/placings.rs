//! Numbers the placings of the seekers, so that a table can hold one cell for each.
//!
//! A placing is a multiset, since it does not matter who stands where. Placings are ranked so that
//! all those below a vertex come first. Vertices are renumbered breadth first, as *places*, so a
//! seeker's steps stay near its own number.

use std::ops::{Deref, DerefMut, Range};

use smallvec::SmallVec;

use crate::game::{Seeker, Team};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop, Work};
use crate::solve::moves::Moves;
use crate::subset::Set;

/// The places of the seekers, in rising order.
pub(super) type Placing = SmallVec<[usize; 8]>;

/// A set of vertices for each placing, by rank.
pub(super) struct Layer {
    words: Vec<u64>,
    /// The words in use. They start on a cache line, so that no set straddles two.
    used: Range<usize>,
}

impl Deref for Layer {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        &self.words[self.used.clone()]
    }
}

impl DerefMut for Layer {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        &mut self.words[self.used.clone()]
    }
}

impl Layer {
    pub fn zeroed(len: usize) -> Self {
        let mut words = vec![0; len + 7];
        crate::limits::prefer_large_pages(&mut words);
        let start = words.as_ptr().align_offset(64).min(7);
        Self { words, used: start..start + len }
    }
}

pub(super) struct Placings {
    pub(super) seekers: usize,
    /// The vertex on each place, and each vertex's place.
    pub(super) order: Vec<Vertex>,
    place: Vec<u32>,
    /// For each place, the places that a seeker can step to.
    pub(super) steps: Vec<Vec<usize>>,
    /// For each place, one past the highest step from it or from below it.
    pub(super) ceiling: Vec<usize>,
    /// `below[m][p]`: the number of placings of m seekers on the places below p.
    pub(super) below: Vec<Vec<usize>>,
}

impl Placings {
    /// The number of placings, which may be far too many.
    pub fn estimate<S>(moves: &Moves<S>) -> f64 {
        (0..moves.game.seeker_count())
            .fold(1.0, |count, m| count * (moves.vertices + m) as f64 / (m + 1) as f64)
    }

    /// The work of taking a shown round back, for each placing.
    pub fn work_each<S: Set>(moves: &Moves<S>) -> f64 {
        let steps = (moves.game.seeker_count() * moves.reach.size()) as f64 / moves.vertices as f64;
        let image = if S::FIXED { moves.vertices as f64 / 8.0 } else { 2.0 * moves.reach.size() as f64 };
        1.3 * (steps * (1.0 + S::width(moves.vertices) as f64 / 4.0) + image)
    }

    /// The placings of at least one seeker, if a few layers of them fit in memory.
    pub(super) fn new<S: Set>(moves: &Moves<S>, budget: &Budget) -> Result<Self, Stop> {
        let seekers = moves.game.seeker_count();
        if seekers == 0 {
            return Err(Stop::Exhausted);
        }
        if Self::estimate(moves) > f64::from(u32::MAX) {
            return Err(Stop::Memory);
        }
        budget.reserve_for_a_table(Self::estimate(moves) as u64 * 8 * 3 * S::width(moves.vertices) as u64)?;
        let order = narrow_order(moves);
        let mut place = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&vertex, index)| place[vertex as usize] = index);
        let steps_from =
            |&vertex: &Vertex| moves.reach.of(vertex).iter().map(|&to| place[to as usize] as usize).collect();
        let steps: Vec<Vec<usize>> = order.iter().map(steps_from).collect();
        let mut highest = 0;
        let ceiling = steps.iter().map(|steps| {
            highest = steps.iter().fold(highest, |highest, &to| highest.max(to + 1));
            highest
        });
        let mut below = vec![vec![1; order.len() + 1]; seekers + 1];
        for m in 1..=seekers {
            below[m][0] = 0;
            (0..order.len()).for_each(|p| below[m][p + 1] = below[m][p] + below[m - 1][p + 1]);
        }
        Ok(Self { seekers, order, place, ceiling: ceiling.collect(), steps, below })
    }

    pub(super) fn len(&self) -> usize {
        self.below[self.seekers][self.order.len()]
    }

    /// A layer of empty sets.
    pub(super) fn layer<S: Set>(&self, budget: &Budget) -> Result<Layer, Stop> {
        let words = self.len() * S::width(self.order.len());
        budget.reserve_for_a_table(8 * words as u64)?;
        Ok(Layer::zeroed(words))
    }

    /// The layer of the vertices on which no seeker stands.
    pub(super) fn free<S: Set>(&self, moves: &Moves<S>, budget: &Budget) -> Result<Layer, Stop> {
        let (mut layer, mut placing) = (self.layer::<S>(budget)?, self.placing(0));
        for cells in layer.chunks_mut(S::width(moves.vertices) << 16) {
            budget.check()?;
            budget.count(4 * cells.len() as Work);
            for cell in cells.chunks_exact_mut(S::width(moves.vertices)) {
                cell.copy_from_slice(self.outside(moves, &placing).words());
                Self::advance(&mut placing);
            }
        }
        Ok(layer)
    }

    #[inline(always)]
    pub(super) fn outside<S: Set>(&self, moves: &Moves<S>, placing: &[usize]) -> S {
        let mut free = moves.all.clone();
        placing.iter().for_each(|&place| free.remove(self.order[place]));
        free
    }

    #[inline(always)]
    pub(super) fn rank(&self, team: &[Seeker]) -> usize {
        let mut placing: Placing =
            team.iter().map(|seeker| self.place[seeker.at() as usize] as usize).collect();
        placing.sort_unstable();
        placing.iter().zip(&self.below[1..]).map(|(&place, below)| below[place]).sum()
    }

    #[inline(always)]
    pub(super) fn cell<S: Set>(&self, layer: &[u64], rank: usize) -> S {
        let width = S::width(self.order.len());
        S::from_words(self.order.len(), &layer[rank * width..][..width])
    }

    pub(super) fn placing(&self, mut rank: usize) -> Placing {
        let place = |below: &Vec<usize>| {
            let place = below.partition_point(|&count| count <= rank) - 1;
            rank -= below[place];
            place
        };
        let mut placing: Placing = self.below[1..].iter().rev().map(place).collect();
        placing.reverse();
        placing
    }

    pub(super) fn team(&self, rank: usize) -> Team {
        self.placing(rank).into_iter().map(|place| Seeker::on(self.order[place])).collect()
    }

    /// Turns `placing` into that of the next rank.
    #[inline(always)]
    pub(super) fn advance(placing: &mut [usize]) {
        let slot = (1..placing.len()).take_while(|&slot| placing[slot - 1] == placing[slot]).count();
        placing[slot] += 1;
        placing[..slot].fill(0);
    }
}

/// Lists the placings that can follow one. It is quick when only the lowest seeker has changed since
/// the last call.
#[derive(Default)]
pub(super) struct Successors {
    /// The other seekers, and where they can be after their steps.
    upper: Option<Placing>,
    moved: Vec<Placing>,
    /// For each place, the rank of each of `moved` with one more seeker there.
    joined: Vec<u32>,
    ranks: Vec<u32>,
}

impl Successors {
    /// The ranks, of which a few may come twice.
    #[inline(always)]
    pub fn of(&mut self, placings: &Placings, placing: &[usize], budget: &Budget) -> Result<&[u32], Stop> {
        if self.upper.as_deref() != Some(&placing[1..]) {
            self.move_upper(placings, &placing[1..], budget)?;
        }
        self.ranks.clear();
        for &step in &placings.steps[placing[0]] {
            self.ranks.extend(&self.joined[step * self.moved.len()..][..self.moved.len()]);
        }
        Ok(&self.ranks)
    }

    fn move_upper(&mut self, placings: &Placings, upper: &[usize], budget: &Budget) -> Result<(), Stop> {
        self.moved = vec![Placing::new()];
        for &mover in upper {
            let with = |others: &Placing, step| {
                let mut moved = others.clone();
                moved.insert(others.partition_point(|&other| other < step), step);
                moved
            };
            let steps = &placings.steps[mover];
            budget.reserve(
                (self.moved.len() * steps.len() * (size_of::<Placing>() + 4 * placings.order.len())) as u64,
            )?;
            self.moved = self
                .moved
                .iter()
                .flat_map(|others| steps.iter().map(move |&step| with(others, step)))
                .collect();
            self.moved.sort_unstable();
            self.moved.dedup();
        }
        let ceiling = upper.first().map_or(placings.order.len(), |&lowest| placings.ceiling[lowest]);
        self.joined.resize(ceiling * self.moved.len(), 0);
        let below = &placings.below;
        for (index, moved) in self.moved.iter().enumerate() {
            // The others' share of the rank, while `passed` of them stand below the new seeker.
            let mut others: usize = moved.iter().zip(&below[2..]).map(|(&place, below)| below[place]).sum();
            let (mut ranks, mut start) = (self.joined[index..].iter_mut().step_by(self.moved.len()), 0);
            for (passed, &end) in moved.iter().chain([&ceiling]).enumerate() {
                for (own, rank) in
                    below[passed + 1][start..end].iter().take(ceiling.saturating_sub(start)).zip(&mut ranks)
                {
                    *rank = (others + own) as u32;
                }
                if end >= ceiling {
                    break;
                }
                (others, start) = (others + below[passed + 1][end] - below[passed + 2][end], end);
            }
        }
        self.upper = Some(upper.into());
        Ok(())
    }
}

/// The vertices breadth first from an outlying one, so that neighbours get close numbers.
fn narrow_order<S: Set>(moves: &Moves<S>) -> Vec<Vertex> {
    let from = |first: Vertex| {
        let (mut order, mut seen) = (Vec::new(), moves.empty());
        for root in std::iter::once(first).chain(moves.game.board().vertices()) {
            let mut found = vec![root];
            let mut done = order.len();
            loop {
                for vertex in found.drain(..) {
                    if !seen.contains(vertex) {
                        seen.insert(vertex);
                        order.push(vertex);
                    }
                }
                let Some(&vertex) = order.get(done) else { break };
                found.extend(moves.reach.of(vertex));
                done += 1;
            }
        }
        order
    };
    let mut order = from(from(0)[moves.vertices - 1]);
    order.reverse();
    order
}
