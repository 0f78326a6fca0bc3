//! Numbers the placings of the seekers, so that a table can hold one cell for each.
//!
//! A placing is a multiset of [places](super::folding), since it does not matter who stands where.
//! Placings are ranked so that all those below a place come first, and those that have a cell keep
//! that order. Places are numbered breadth first, so a seeker's steps stay near its own number.

use smallvec::SmallVec;

use super::folding::Folding;
use super::layer::Layer;
use crate::game::{Seeker, Team};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop, Work};
use crate::solve::moves::Moves;
use crate::subset::{Relation, Set};

/// The places of the seekers, in rising order.
pub(super) type Placing = SmallVec<[usize; 8]>;

/// Where the set of a placing is kept: a vertex is in it if its image under the fold is in the cell.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub cell: u32,
    pub fold: u32,
}

pub(super) struct Placings<S> {
    pub seekers: usize,
    pub folding: Folding,
    /// For each place, the places that a seeker can step to.
    pub steps: Vec<Vec<usize>>,
    /// For each vertex, the vertices from which a seeker can step there.
    pub steps_into: Vec<Vec<Vertex>>,
    /// For each place, one past the highest step from it or from below it.
    pub ceiling: Vec<usize>,
    /// `below[m][p]`: the number of placings of m seekers on the places below p.
    pub below: Vec<Vec<usize>>,
    /// For each place, and one past the last: the cells whose highest seeker is below it.
    pub cells_below: Vec<usize>,
    /// For each fold that a pass reads through: its inverse, and what it does to the places.
    unfolds: Vec<Option<Relation<S>>>,
    folded_places: Vec<Vec<u32>>,
}

/// Turns `placing` into that of the next rank.
#[inline(always)]
pub(super) fn advance(placing: &mut [usize]) {
    let slot = (1..placing.len()).take_while(|&slot| placing[slot - 1] == placing[slot]).count();
    placing[slot] += 1;
    placing[..slot].fill(0);
}

impl<S: Set> Placings<S> {
    /// The work of taking a shown round back, for each cell.
    pub fn work_each(moves: &Moves<S>, folding: &Folding) -> f64 {
        let (seekers, degree) =
            (moves.game.seeker_count() as f64, moves.reach.size() as f64 / moves.vertices as f64);
        let step = 1.0 + S::width(moves.vertices) as f64 / 4.0;
        let image = if S::FIXED { moves.vertices as f64 / 8.0 } else { 2.0 * moves.reach.size() as f64 };
        let unfolding = if folding.generators.is_empty() { 0.0 } else { degree * (3.0 * seekers + image) };
        1.3 * (seekers * degree * step + image + unfolding)
    }

    /// The placings of at least one seeker, if a few layers of them fit in memory.
    pub fn new(moves: &Moves<S>, folding: Folding, budget: &Budget) -> Result<Self, Stop> {
        let (seekers, Folding { order, place, anchor, folds, cells, .. }) =
            (moves.game.seeker_count(), &folding);
        if seekers == 0 {
            return Err(Stop::Exhausted);
        }
        if *cells > f64::from(u32::MAX) {
            return Err(Stop::Memory);
        }
        budget.reserve_for_a_table(*cells as u64 * 8 * 3 * S::width(moves.vertices) as u64)?;
        let steps_from =
            |&vertex| moves.reach.of(vertex).iter().map(|&to| place[to as usize] as usize).collect();
        let steps: Vec<Vec<usize>> = order.iter().map(steps_from).collect();
        let mut steps_into = vec![Vec::new(); order.len()];
        order
            .iter()
            .for_each(|&from| moves.reach.of(from).iter().for_each(|&to| steps_into[to as usize].push(from)));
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
        let mut cells_below = vec![0];
        for top in 0..order.len() {
            cells_below
                .push(cells_below[top] + if anchor[top] == top { below[seekers - 1][top + 1] } else { 0 });
        }
        let mut unfolds: Vec<_> = folds.iter().map(|_| None).collect();
        for fold in folding.folds_in_passes() {
            let pairs = folds[fold as usize].iter().copied().zip(0..);
            unfolds[fold as usize] = Some(Relation::new(moves.vertices, pairs, budget)?);
        }
        let on_places =
            |fold: &Vec<u32>| order.iter().map(|&vertex| place[fold[vertex as usize] as usize]).collect();
        let (folded_places, ceiling) = (folds.iter().map(on_places).collect(), ceiling.collect());
        Ok(Self { seekers, folding, steps, steps_into, ceiling, below, cells_below, unfolds, folded_places })
    }

    pub fn is_folded(&self) -> bool {
        !self.folding.generators.is_empty()
    }

    /// The number of cells.
    pub fn len(&self) -> usize {
        self.cells_below[self.steps.len()]
    }

    /// A layer of empty sets.
    pub fn layer(&self, budget: &Budget) -> Result<Layer, Stop> {
        let words = self.len() * S::width(self.steps.len());
        budget.reserve_for_a_table(8 * words as u64)?;
        Ok(Layer::zeroed(words))
    }

    /// The layer of the vertices on which no seeker stands.
    pub fn free(&self, moves: &Moves<S>, budget: &Budget) -> Result<Layer, Stop> {
        let (mut layer, mut placing) = (self.layer(budget)?, self.placing(0));
        for cells in layer.chunks_mut(S::width(moves.vertices) << 16) {
            budget.check()?;
            budget.count(4 * cells.len() as Work);
            for cell in cells.chunks_exact_mut(S::width(moves.vertices)) {
                cell.copy_from_slice(self.outside(moves, &placing).words());
                self.next_cell(&mut placing);
            }
        }
        Ok(layer)
    }

    #[inline(always)]
    pub fn outside(&self, moves: &Moves<S>, placing: &[usize]) -> S {
        let mut free = moves.all.clone();
        placing.iter().for_each(|&place| free.remove(self.folding.order[place]));
        free
    }

    /// The address of the placing with a seeker on `top`, and the `others`, in any order, no higher.
    #[inline(always)]
    pub fn address(&self, top: usize, others: &[usize]) -> Address {
        let fold = self.folding.fold[top];
        let (folded, mut cell) = (&self.folded_places[fold as usize], self.cells_below[top]);
        // Counting the seekers below each is quicker than sorting so few.
        for (slot, &place) in others.iter().enumerate() {
            let own = folded[place];
            let before = others[..slot].iter().filter(|&&other| folded[other] <= own).count();
            let after = others[slot + 1..].iter().filter(|&&other| folded[other] < own).count();
            cell += self.below[1 + before + after][own as usize];
        }
        Address { cell: cell as u32, fold }
    }

    #[inline(always)]
    pub fn locate(&self, team: &[Seeker]) -> Address {
        let mut placing: Placing =
            team.iter().map(|seeker| self.folding.place[seeker.at() as usize] as usize).collect();
        let last = placing.len() - 1;
        for slot in 0..last {
            (placing[slot], placing[last]) =
                (placing[slot].min(placing[last]), placing[slot].max(placing[last]));
        }
        self.address(placing[last], &placing[..last])
    }

    #[inline(always)]
    pub fn cell(&self, layer: &[u64], cell: u32) -> S {
        let width = S::width(self.steps.len());
        S::from_words(self.steps.len(), &layer[cell as usize * width..][..width])
    }

    /// The images of some vertices under a fold.
    #[inline(always)]
    pub fn fold(&self, fold: u32, vertices: impl Iterator<Item = Vertex>) -> S {
        let (map, mut set) = (&self.folding.folds[fold as usize], S::empty(self.steps.len()));
        for vertex in vertices {
            set.insert(map[vertex as usize]);
        }
        set
    }

    /// [`Placings::fold`] for a set, which is quick for the identity.
    #[inline(always)]
    pub fn fold_set(&self, fold: u32, set: &S) -> S {
        if fold == 0 { set.clone() } else { self.fold(fold, set.iter()) }
    }

    /// Undoes one of [`Folding::folds_in_passes`], or the identity.
    #[inline(always)]
    pub fn unfold(&self, fold: u32, set: S) -> S {
        debug_assert_eq!(self.unfolds[fold as usize].is_none(), fold == 0);
        match &self.unfolds[fold as usize] {
            Some(inverse) => inverse.image(&set),
            None => set,
        }
    }

    /// The vertices of `belief` that `layer` has at an address.
    #[inline(always)]
    pub fn within(&self, layer: &[u64], Address { cell, fold }: Address, belief: &S) -> S {
        let (cell, map) = (self.cell(layer, cell), &self.folding.folds[fold as usize]);
        if fold == 0 {
            cell.and(belief)
        } else {
            S::of(map.len(), belief.iter().filter(|&vertex| cell.contains(map[vertex as usize])))
        }
    }

    /// Whether every fold takes `set` to itself.
    pub fn is_symmetric(&self, set: &S) -> bool {
        self.folding.generators.iter().all(|map| set.iter().all(|vertex| set.contains(map[vertex as usize])))
    }

    /// The placing of a cell.
    pub fn placing(&self, mut cell: usize) -> Placing {
        let place = |below: &Vec<usize>| {
            let place = below.partition_point(|&count| count <= cell) - 1;
            cell -= below[place];
            place
        };
        let counts = self.below[1..self.seekers].iter().chain([&self.cells_below]);
        let mut placing: Placing = counts.rev().map(place).collect();
        placing.reverse();
        placing
    }

    pub fn team(&self, cell: usize) -> Team {
        self.placing(cell).into_iter().map(|place| Seeker::on(self.folding.order[place])).collect()
    }

    /// Turns `placing` into that of the next cell.
    #[inline(always)]
    pub fn next_cell(&self, placing: &mut [usize]) {
        advance(placing);
        let top = &mut placing[self.seekers - 1];
        *top = self.folding.anchor.get(*top).copied().unwrap_or(*top);
    }
}
