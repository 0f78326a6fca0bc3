//! A layer turned on its side: for each vertex, the placings against which it is safe.
//!
//! A *chart* of m seekers has a bit for each of their placings. It has a row for each placing of m − 1
//! of them, with a bit for each place of the last, so most placings are in it m times. A *plane* is the
//! chart of the whole team for one vertex.

use std::collections::BTreeMap;

use multiversion::multiversion;
use parking_lot::Mutex;

use super::layer::Layer;
use super::placings::{Placing, Placings, advance};
use super::tiles::{LANES, Tile, turn_over};
use super::words::{and, by_width, combine_runs, first_bits, or, parts};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop, Work};

pub(super) struct Planes {
    words: Layer,
    /// The words of one plane, and where that of each vertex begins.
    size: usize,
    start: Vec<usize>,
    /// The vertices whose planes differ from the words that they were written over.
    pub changed: Vec<Vertex>,
}

/// The rows in one piece of work.
const PIECE: usize = 32 * LANES;

impl Planes {
    /// The words that so many planes take.
    pub fn words(placings: &Placings, planes: usize) -> usize {
        planes * placings.count(placings.seekers - 1) * placings.width
    }

    /// The planes of `vertices` in `layer`, written over `words`.
    pub fn new(
        placings: &Placings,
        layer: &[u64],
        vertices: &[Vertex],
        mut words: Layer,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (size, mut start) = (Self::words(placings, 1), vec![usize::MAX; placings.places()]);
        vertices.iter().enumerate().for_each(|(slot, &vertex)| start[vertex as usize] = slot * size);
        let mut planes = Vec::from_iter(
            words.chunks_mut(size).take(vertices.len()).map(|plane| plane.chunks_mut(PIECE * placings.width)),
        );
        let pieces = std::iter::from_fn(|| planes.iter_mut().map(Iterator::next).collect::<Option<Vec<_>>>());
        let (folds, changed) = (folds_by_word(placings), Mutex::new(vec![false; vertices.len()]));
        budget.try_for_each(pieces.enumerate(), |(index, mut pieces)| {
            let differences = turn_rows(placings, layer, vertices, &folds, index * PIECE, &mut pieces);
            changed.lock().iter_mut().zip(differences).for_each(|(changed, bits)| *changed |= bits != 0);
            let each = 3 + 3 * placings.width + usize::from(placings.is_folded()) * vertices.len() / 8;
            budget.count(
                (pieces[0].len() / placings.width * placings.places() * each / budget.threads()) as Work,
            );
            budget.check()
        })?;
        let changed = vertices
            .iter()
            .zip(changed.into_inner())
            .filter_map(|(&vertex, changed)| changed.then_some(vertex));
        Ok(Self { words, size, start, changed: changed.collect() })
    }

    #[inline(always)]
    pub fn of(&self, vertex: Vertex) -> &[u64] {
        &self.words[self.start[vertex as usize]..][..self.size]
    }

    pub fn into_words(self) -> Layer {
        self.words
    }
}

/// For each word of a row: the folds of its places, each with the bits of those that have it.
fn folds_by_word(placings: &Placings) -> Vec<Vec<(usize, u64)>> {
    let of_word = |folds: &[u32]| {
        let mut bits = BTreeMap::<usize, u64>::new();
        folds.iter().enumerate().for_each(|(bit, &fold)| *bits.entry(fold as usize).or_default() |= 1 << bit);
        Vec::from_iter(bits)
    };
    placings.folding.fold.chunks(64).map(of_word).collect()
}

/// Fills the rows from `first` on, of the plane of each of `vertices`. For each, it returns any bits that changed.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn turn_rows(
    placings: &Placings,
    layer: &[u64],
    vertices: &[Vertex],
    folds: &[Vec<(usize, u64)>],
    first: usize,
    planes: &mut [&mut [u64]],
) -> Vec<u64> {
    let mut differences = vec![0; vertices.len()];
    let (maps, width) = (&placings.folding.folds, placings.width);
    let (mut others, rows) = (placings.ranked(placings.seekers - 1, first), planes[0].len() / width);
    let mut lanes: [Row; LANES] = std::array::from_fn(|_| Row::new(placings));
    let (mut tiles, mut turned) = (vec![Tile::EMPTY; folds.len()], vec![0; vertices.len()]);
    for first in (0..rows).step_by(LANES) {
        let lanes = &mut lanes[..LANES.min(rows - first)];
        for row in &mut *lanes {
            row.find(placings, &others);
            advance(&mut others);
        }
        for (word, folds) in folds.iter().enumerate() {
            for (lane, row) in lanes.iter().enumerate() {
                for (bit, &cell) in (0..64).zip(&row.cells[64 * word..]) {
                    tiles
                        .iter_mut()
                        .zip(placings.cell(layer, cell))
                        .for_each(|(tile, &set)| tile.0[bit][lane] = set);
                }
            }
            tiles.iter_mut().for_each(turn_over);
            for (lane, row) in lanes.iter().enumerate() {
                let (at, low) =
                    ((first + lane) * width + word, first_bits(row.end.saturating_sub(64 * word)));
                let of = |fold: usize, vertex: Vertex| {
                    let bit = maps[fold][vertex as usize] as usize;
                    tiles[bit / 64].0[bit % 64][lane]
                };
                turned
                    .iter_mut()
                    .zip(vertices)
                    .for_each(|(turned, &vertex)| *turned = of(row.fold, vertex) & low);
                for (fold, bits) in
                    folds.iter().map(|&(fold, bits)| (fold, bits & !low)).filter(|&(_, bits)| bits != 0)
                {
                    turned
                        .iter_mut()
                        .zip(vertices)
                        .for_each(|(turned, &vertex)| *turned |= of(fold, vertex) & bits);
                }
                for ((plane, &turned), differences) in planes.iter_mut().zip(&turned).zip(&mut differences) {
                    *differences |= std::mem::replace(&mut plane[at], turned) ^ turned;
                }
            }
        }
    }
    differences
}

/// Where the placings of one row are kept.
struct Row {
    /// By the place of the last seeker.
    cells: Vec<usize>,
    /// The fold of those in which it is below `end`. In the others it is the highest, and its own fold counts.
    fold: usize,
    end: usize,
    ranks: Vec<usize>,
}

impl Row {
    fn new(placings: &Placings) -> Self {
        let cells = vec![0; placings.places()];
        Self { ranks: cells.clone(), cells, fold: 0, end: placings.places() }
    }

    #[inline(always)]
    fn find(&mut self, placings: &Placings, others: &[usize]) {
        let Some((&top, rest)) = others.split_last().filter(|_| placings.is_folded()) else {
            return rank_with_one_more(placings, others, &mut self.cells);
        };
        (self.fold, self.end) = (placings.folding.fold[top] as usize, placings.folding.anchor[top] + 1);
        let folded = &placings.folded_places[self.fold];
        let mut rest: Placing = rest.iter().map(|&place| folded[place] as usize).collect();
        rest.sort_unstable();
        rank_with_one_more(placings, &rest, &mut self.ranks[..self.end]);
        for (cell, &place) in self.cells[..self.end].iter_mut().zip(folded) {
            *cell = placings.cells_below[top] + self.ranks[place as usize];
        }
        for place in self.end..placings.places() {
            self.cells[place] = placings.address(place, others).cell;
        }
    }
}

/// The rank of the sorted `others` with one more seeker, for each place in turn.
#[inline(always)]
fn rank_with_one_more(placings: &Placings, others: &[usize], ranks: &mut [usize]) {
    let (below, mut start) = (&placings.steps.below, 0);
    // The others' share of the rank, while `passed` of them stand below the new seeker.
    let mut share: usize = others.iter().zip(&below[2..]).map(|(&place, below)| below[place]).sum();
    for passed in 0..=others.len() {
        let end = others.get(passed).copied().unwrap_or(ranks.len());
        for (rank, own) in ranks[start..end].iter_mut().zip(&below[passed + 1][start..]) {
            *rank = share + own;
        }
        if passed < others.len() {
            (share, start) = (share + below[passed + 1][end] - below[passed + 2][end], end);
        }
    }
}

/// Sets `chart` to the union of `planes`.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn unite(planes: &[&[u64]], chart: &mut [u64]) {
    combine_runs(chart, planes.iter().copied(), true, |a, b| a | b);
}

/// `rows` lists some charts that lie within the planes, by a row for each of `chart`'s own. This sets
/// `chart` to what they have in common in the union of `planes`.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn unite_rows(planes: &[&[u64]], rows: &[u32], width: usize, chart: &mut [u64]) {
    chart.fill(u64::MAX);
    by_width!(width, meet_unions(planes, rows, width, chart));
}

#[inline(always)]
fn meet_unions<const WORDS: usize>(planes: &[&[u64]], rows: &[u32], width: usize, chart: &mut [u64]) {
    const PIECE: usize = 64;
    let (chart, parts) = (chart.as_chunks_mut::<WORDS>().0, parts::<WORDS>(width));
    let (length, size) = (chart.len() / parts, planes[0].len() / WORDS);
    for part in 0..parts {
        let mut own_row = 0;
        for rows in rows.chunks(PIECE) {
            let mut unions = [[0; WORDS]; PIECE];
            for some in planes.chunks(4) {
                let [a, b, c, d] =
                    [0, 1, 2, 3].map(|plane| &some[plane.min(some.len() - 1)].as_chunks().0[..size]);
                for (union, &row) in unions.iter_mut().zip(rows) {
                    let at = row as usize * parts + part;
                    *union = or(or(or(*union, &a[at]), &b[at]), &or(c[at], &d[at]));
                }
            }
            for union in &unions[..rows.len()] {
                chart[own_row * parts + part] = and(chart[own_row * parts + part], union);
                own_row = if own_row + 1 == length { 0 } else { own_row + 1 };
            }
        }
    }
}

/// Those of the places `wanted`, in word number `word` of a plane, that are in none of `planes`. A plane
/// that has the last of them moves forward.
#[inline(always)]
pub(super) fn uncovered(planes: &mut [&[u64]], word: usize, mut wanted: u64) -> u64 {
    let last = planes.iter().position(|plane| {
        wanted &= !plane[word];
        wanted == 0
    });
    last.inspect(|&last| planes.swap(last, last / 2));
    wanted
}
