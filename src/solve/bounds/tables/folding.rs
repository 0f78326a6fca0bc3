//! Folds the tables along the board's automorphisms.
//!
//! The vertices are renumbered as *places*, orbit by orbit, and the last place of an orbit is its
//! *anchor*. Each place has a *fold*, an automorphism that takes it to its anchor. Only the placings
//! whose highest seeker is on an anchor have a cell, and any other is read through the fold of its
//! highest seeker. That is exact under every rule, since a table depends only on the moves that an
//! automorphism keeps, and not on where anyone starts.

use indexmap::IndexSet;

use crate::graphs::Vertex;
use crate::limits::{Budget, Stop, Work};
use crate::solve::bounds::automorphisms::{self, Permutation};
use crate::solve::moves::Moves;
use crate::subset::Set;

/// Reading through a fold is dearer, so the table must shrink at least this many times.
const LEAST_GAIN: f64 = 3.0;

#[derive(Clone)]
pub(crate) struct Folding {
    /// What a certificate must list.
    pub generators: Vec<Permutation>,
    /// The vertex on each place, and each vertex's place.
    pub(super) order: Vec<Vertex>,
    pub(super) place: Vec<u32>,
    /// For each place, its anchor, and the number of its fold.
    pub(super) anchor: Vec<usize>,
    pub(super) fold: Vec<u32>,
    /// The folds, on vertices. The first is the identity.
    pub(super) folds: Vec<Permutation>,
    /// The cells of a layer, which may be far too many.
    pub cells: f64,
}

/// The number of placings of `seekers` on `places`.
pub(crate) fn placings_on(places: usize, seekers: usize) -> f64 {
    (0..seekers).fold(1.0, |count, m| count * (places + m) as f64 / (m + 1) as f64)
}

impl Folding {
    /// The most work that the search for automorphisms gets: none where they could not help.
    pub fn search_work<S: Set>(moves: &Moves<S>) -> Work {
        let seekers = moves.game.seeker_count();
        if !S::FIXED || seekers < 2 || placings_on(moves.vertices, seekers - 1) > f64::from(u32::MAX) {
            return 0;
        }
        let every_vertex = 12 * moves.vertices * (12 * moves.vertices + moves.reach.size());
        (20.0 * placings_on(moves.vertices, seekers)).min(every_vertex as f64).max(3e5) as Work
    }

    /// The folding by the automorphisms that `work` finds, if it pays, and else by none.
    pub fn new<S: Set>(moves: &Moves<S>, work: Work, budget: &Budget) -> Result<Self, Stop> {
        let generators = if work > 0 { automorphisms::for_orbits(moves, work, budget)? } else { Vec::new() };
        let folding = Self::by(moves, generators);
        let pays = LEAST_GAIN * folding.cells <= placings_on(moves.vertices, moves.game.seeker_count());
        Ok(if pays || folding.generators.is_empty() { folding } else { Self::by(moves, Vec::new()) })
    }

    /// The anchor of each orbit, in rising order.
    pub fn anchors(&self) -> Vec<usize> {
        (0..self.anchor.len()).filter(|&place| self.anchor[place] == place).collect()
    }

    /// All that decides where a layer keeps what.
    pub fn numbering(&self) -> impl Iterator<Item = u32> {
        self.order.iter().chain(&self.fold).chain(self.folds.iter().flatten()).copied()
    }

    fn by<S: Set>(moves: &Moves<S>, generators: Vec<Permutation>) -> Self {
        let (mut order, identity) = (breadth_first(moves), Vec::from_iter(moves.game.board().vertices()));
        let mut folds = IndexSet::<Permutation, ahash::RandomState>::from_iter([identity]);
        // For each vertex: where its anchor comes breadth first, and the number of its fold.
        let mut found = vec![None; moves.vertices];
        for (orbit, &anchor) in order.iter().enumerate() {
            let mut waiting = Vec::from_iter(found[anchor as usize].is_none().then_some((anchor, 0)));
            found[anchor as usize].get_or_insert((orbit, 0));
            while let Some((vertex, fold)) = waiting.pop() {
                for generator in &generators {
                    let image = generator[vertex as usize];
                    if found[image as usize].is_none() {
                        let mut map = vec![0; moves.vertices];
                        generator.iter().zip(&folds[fold]).for_each(|(&from, &to)| map[from as usize] = to);
                        let fold = folds.insert_full(map).0;
                        found[image as usize] = Some((orbit, fold));
                        waiting.push((image, fold));
                    }
                }
            }
        }
        let found: Vec<(usize, usize)> = found.into_iter().flatten().collect();
        let orbit = |vertex: &Vertex| found[*vertex as usize].0;
        order.sort_by_key(orbit);
        order.reverse();
        let mut place = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&vertex, index)| place[vertex as usize] = index);
        let mut anchor = Vec::new();
        for members in order.chunk_by(|a, b| orbit(a) == orbit(b)) {
            let end = anchor.len() + members.len();
            anchor.resize(end, end - 1);
        }
        let anchors = || (0..order.len()).filter(|&place| anchor[place] == place);
        let others = moves.game.seeker_count().saturating_sub(1);
        Self {
            cells: anchors().map(|anchor| placings_on(anchor + 1, others)).sum(),
            fold: order.iter().map(|&vertex| found[vertex as usize].1 as u32).collect(),
            folds: folds.into_iter().collect(),
            generators,
            order,
            place,
            anchor,
        }
    }
}

/// The vertices breadth first from an outlying one, so that neighbours get close numbers.
fn breadth_first<S: Set>(moves: &Moves<S>) -> Vec<Vertex> {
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
    from(from(0)[moves.vertices - 1])
}
