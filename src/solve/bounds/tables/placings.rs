//! Numbers the placings of the seekers, so that a table can hold one cell for each.
//!
//! A placing is a multiset of [places](super::folding), since it does not matter who stands where.
//! Placings are ranked so that all those below a place come first, and those that have a cell keep
//! that order. Places are numbered breadth first, so a seeker's steps stay near its own number.

use multiversion::multiversion;
use smallvec::SmallVec;

use super::folding::Folding;
use super::layer::Layer;
use super::steps::Steps;
use super::words::{and, by_width, clear, full, has, parts, width_for};
use crate::game::{Seeker, Team};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop, Work};
use crate::solve::moves::Moves;
use crate::subset::Set;

/// The places of the seekers, in rising order.
pub(super) type Placing = SmallVec<[usize; 8]>;

/// Where the set of a placing is kept: a vertex is in it if its image under the fold is in the cell.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub cell: usize,
    pub fold: usize,
}

pub(crate) struct Placings {
    pub(super) seekers: usize,
    /// See [`Game::most_movers`](crate::Game).
    pub(super) most_movers: Option<usize>,
    /// [`Steps::width`], which nearly every loop needs.
    pub(super) width: usize,
    /// See [`Placings::work_each`].
    pub(super) cell_work: f64,
    pub(super) folding: Folding,
    pub(super) steps: Steps,
    /// For each place, and one past the last: the cells whose highest seeker is below it.
    pub(super) cells_below: Vec<usize>,
    /// For each vertex, where the hider's ordinary moves lead.
    pub(super) targets: Vec<Vec<usize>>,
    /// Whether a seeker can block a vertex that it cannot be on after its turn.
    pub(super) blocks_and_leaves: bool,
    /// For each place, a set: the board less a seeker there, and less its steps.
    pub(super) free: Vec<u64>,
    pub(super) unreached: Vec<u64>,
    /// What each fold does to the places.
    pub(super) folded_places: Vec<Vec<u32>>,
}

/// Turns `placing` into that of the next rank.
#[inline(always)]
pub(super) fn advance(placing: &mut [usize]) {
    let slot = (1..placing.len()).take_while(|&slot| placing[slot - 1] == placing[slot]).count();
    if let Some(raised) = placing.get_mut(slot) {
        *raised += 1;
    }
    placing[..slot].fill(0);
}

/// The placing with a rank, where `counts` has a row of [`Steps::below`] for each seeker.
fn unrank<'c>(counts: impl DoubleEndedIterator<Item = &'c Vec<usize>>, mut rank: usize) -> Placing {
    let place = |below: &Vec<usize>| {
        let place = below.partition_point(|&count| count <= rank) - 1;
        rank -= below[place];
        place
    };
    let mut placing: Placing = counts.rev().map(place).collect();
    placing.reverse();
    placing
}

impl Placings {
    /// The work of taking a shown round back, for each cell.
    pub fn work_each<S: Set>(moves: &Moves<S>, folding: &Folding) -> f64 {
        let (seekers, degree) =
            (moves.game.seeker_count() as f64, moves.reach.size() as f64 / moves.vertices as f64);
        let width = width_for(moves.vertices) as f64;
        let unfolding =
            if folding.generators.is_empty() { 0.0 } else { degree * (4.0 * seekers + 4.0 * width) };
        seekers * degree * (0.3 + 0.3 * width) + 5.0 * width + unfolding
    }

    /// The placings of at least one seeker, if a few layers of them fit in memory.
    pub fn new<S: Set>(moves: &Moves<S>, folding: Folding, budget: &Budget) -> Result<Self, Stop> {
        let (seekers, Folding { order, place, anchor, folds, cells, .. }) =
            (moves.game.seeker_count(), &folding);
        if seekers == 0 {
            return Err(Stop::Exhausted);
        }
        if *cells > f64::from(u32::MAX) {
            return Err(Stop::Memory);
        }
        let (width, everywhere) = (width_for(order.len()), full(order.len()));
        budget.reserve_for_a_table(2 * (*cells as u64 + order.len() as u64) * 8 * width as u64)?;
        let steps_from =
            |&vertex| moves.reach.of(vertex).iter().map(|&to| place[to as usize] as usize).collect();
        let steps = Steps::new(order.iter().map(steps_from).collect(), seekers, width);
        let mut cells_below = vec![0];
        for top in 0..order.len() {
            cells_below.push(
                cells_below[top] + if anchor[top] == top { steps.below[seekers - 1][top + 1] } else { 0 },
            );
        }
        let [mut free, mut unreached] = [(); 2].map(|()| Vec::with_capacity(order.len() * width));
        for (index, &vertex) in order.iter().enumerate() {
            budget.count(8 * width as Work);
            budget.poll(8 * index)?;
            free.extend(&everywhere);
            unreached.extend(&everywhere);
            clear(&mut free[index * width..], vertex as usize);
            moves.reach.of(vertex).iter().for_each(|&to| clear(&mut unreached[index * width..], to as usize));
        }
        let targets_of = |from| moves.ordinary().forward.of(from).iter().map(|&to| to as usize).collect();
        let on_places =
            |fold: &Vec<u32>| order.iter().map(|&vertex| place[fold[vertex as usize] as usize]).collect();
        let leaves = steps.of.iter().enumerate().any(|(place, steps)| !steps.contains(&place));
        Ok(Self {
            seekers,
            most_movers: moves.game.most_movers(),
            width,
            cell_work: Self::work_each(moves, &folding),
            targets: moves.game.board().vertices().map(targets_of).collect(),
            blocks_and_leaves: moves.game.rules().seekers_block && leaves,
            folded_places: folds.iter().map(on_places).collect(),
            folding,
            steps,
            cells_below,
            free,
            unreached,
        })
    }

    pub(super) fn is_folded(&self) -> bool {
        !self.folding.generators.is_empty()
    }

    pub(super) fn places(&self) -> usize {
        self.steps.of.len()
    }

    /// The number of cells.
    pub(super) fn len(&self) -> usize {
        self.cells_below[self.places()]
    }

    /// The number of placings of so many seekers, with a cell or not.
    pub(super) fn count(&self, seekers: usize) -> usize {
        self.steps.below[seekers][self.places()]
    }

    pub(super) fn layer_bytes(&self) -> u64 {
        8 * (self.len() * self.width) as u64
    }

    /// A layer of empty sets.
    pub(super) fn layer(&self, budget: &Budget) -> Result<Layer, Stop> {
        budget.reserve_for_a_table(self.layer_bytes())?;
        Ok(Layer::zeroed(self.len() * self.width))
    }

    /// The layer of the vertices on which no seeker stands.
    pub(super) fn free_layer(&self, budget: &Budget) -> Result<Layer, Stop> {
        const PIECE: usize = 1 << 12;
        let mut layer = self.layer(budget)?;
        budget.count(layer.len() as Work);
        budget.try_for_each(layer.chunks_mut(PIECE * self.width).enumerate(), |(index, cells)| {
            cells.fill(u64::MAX);
            keep_within(self, &self.free, index * PIECE, cells);
            Ok::<_, Stop>(())
        })?;
        Ok(layer)
    }

    /// The rank of a placing in any order, among those of as many seekers.
    #[inline(always)]
    pub(super) fn rank(&self, places: &[usize]) -> usize {
        self.rank_after(places, |place| place)
    }

    /// [`Placings::rank`] after `map` has moved each seeker.
    #[inline(always)]
    pub(super) fn rank_after(&self, places: &[usize], map: impl Fn(usize) -> usize) -> usize {
        let mut rank = 0;
        // Counting the seekers below each is quicker than sorting so few.
        for (slot, &place) in places.iter().enumerate() {
            let own = map(place);
            let before = places[..slot].iter().filter(|&&other| map(other) <= own).count();
            let after = places[slot + 1..].iter().filter(|&&other| map(other) < own).count();
            rank += self.steps.below[1 + before + after][own];
        }
        rank
    }

    /// The address of the placing with a seeker on `top`, and the `others`, in any order, in no higher orbit.
    #[inline(always)]
    pub(super) fn address(&self, top: usize, others: &[usize]) -> Address {
        let fold = self.folding.fold[top] as usize;
        let folded = &self.folded_places[fold];
        Address {
            cell: self.cells_below[top] + self.rank_after(others, |place| folded[place] as usize),
            fold,
        }
    }

    /// The address of the whole team's places, which are left in any order.
    #[inline(always)]
    pub(super) fn address_of(&self, places: &mut [usize]) -> Address {
        let last = places.len() - 1;
        for slot in 0..last {
            (places[slot], places[last]) = (places[slot].min(places[last]), places[slot].max(places[last]));
        }
        self.address(places[last], &places[..last])
    }

    #[inline(always)]
    pub(super) fn locate(&self, team: &[Seeker]) -> Address {
        let places = team.iter().map(|seeker| self.folding.place[seeker.at() as usize] as usize);
        self.address_of(&mut places.collect::<Placing>())
    }

    #[inline(always)]
    pub(super) fn cell<'l>(&self, layer: &'l [u64], cell: usize) -> &'l [u64] {
        &layer[cell * self.width..][..self.width]
    }

    /// The image of a set under a fold.
    #[inline(always)]
    pub(super) fn fold<S: Set>(&self, fold: usize, set: &S) -> S {
        let map = &self.folding.folds[fold];
        if fold == 0 { set.clone() } else { S::of(map.len(), set.iter().map(|vertex| map[vertex as usize])) }
    }

    /// The vertices of `belief` that `layer` has at an address.
    #[inline(always)]
    pub(super) fn within<S: Set>(&self, layer: &[u64], Address { cell, fold }: Address, belief: &S) -> S {
        let (cell, map) = (self.cell(layer, cell), &self.folding.folds[fold]);
        if fold > 0 {
            return S::of(
                map.len(),
                belief.iter().filter(|&vertex| has(cell, map[vertex as usize] as usize)),
            );
        }
        belief.clone().and_words(cell)
    }

    /// Whether every fold takes `set` to itself.
    pub(super) fn is_symmetric<S: Set>(&self, set: &S) -> bool {
        let keeps = |map: &Vec<Vertex>| set.iter().all(|vertex| set.contains(map[vertex as usize]));
        self.folding.generators.iter().all(keeps)
    }

    /// The placing of a cell.
    pub(super) fn placing(&self, cell: usize) -> Placing {
        unrank(self.steps.below[1..self.seekers].iter().chain([&self.cells_below]), cell)
    }

    /// The placing of so many seekers that has a [rank](Placings::rank).
    pub(super) fn ranked(&self, seekers: usize, rank: usize) -> Placing {
        unrank(self.steps.below[1..=seekers].iter(), rank)
    }

    pub(super) fn team(&self, cell: usize) -> Team {
        self.placing(cell).into_iter().map(|place| Seeker::on(self.folding.order[place])).collect()
    }

    /// One past the highest place of the lowest seeker, in the *row* of cells that differ only in that.
    #[inline(always)]
    pub(super) fn row_end(&self, placing: &[usize]) -> usize {
        placing.get(1).map_or(self.places(), |second| second + 1)
    }

    /// Turns `placing` into that of the first cell of the next row.
    #[inline(always)]
    pub(super) fn next_row(&self, placing: &mut [usize]) {
        placing[0] = self.row_end(placing) - 1;
        advance(placing);
        let top = &mut placing[self.seekers - 1];
        *top = self.folding.anchor.get(*top).copied().unwrap_or(*top);
    }
}

/// Intersects each of `cells`, from the one numbered `first` on, with the `sets` of its seekers' places.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn keep_within(placings: &Placings, sets: &[u64], first: usize, cells: &mut [u64]) {
    by_width!(placings.width, keep_rows_within(placings, sets, &mut placings.placing(first), cells));
}

#[inline(always)]
fn keep_rows_within<const WORDS: usize>(
    placings: &Placings,
    sets: &[u64],
    placing: &mut [usize],
    cells: &mut [u64],
) {
    let (sets, parts) = (sets.as_chunks::<WORDS>().0, parts::<WORDS>(placings.width));
    let mut cells = cells.as_chunks_mut::<WORDS>().0;
    while !cells.is_empty() {
        let length = cells.len().min((placings.row_end(placing) - placing[0]) * parts);
        let (row, own) = (cells.split_off_mut(..length).unwrap_or_default(), &sets[placing[0] * parts..]);
        for part in 0..parts {
            let upper = placing[1..].iter().map(|&place| &sets[place * parts + part]);
            let upper = upper.fold([u64::MAX; WORDS], and);
            for (cell, own) in row.chunks_exact_mut(parts).zip(own.chunks_exact(parts)) {
                cell[part] = and(and(upper, &own[part]), &cell[part]);
            }
        }
        placings.next_row(placing);
    }
}
