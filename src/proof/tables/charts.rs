//! A layer turned on its side, and back.
//!
//! A *chart* of m seekers has a bit for each of their placings: a row for each placing of m − 1 of them, by
//! its rank, with a bit for each place of the last.

use super::placings::{Address, Layer, Placing, Placings, advance, zeroed};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};
use crate::proof::images::{contains, transpose};

/// For each of some vertices, the chart of the teams against which a layer has it.
pub(super) struct Charts {
    /// A row of every chart, then the next.
    rows: Vec<u64>,
    /// The words from one row to the next, and where the first row of each vertex begins.
    stride: usize,
    start: Vec<usize>,
}

/// Calls `put` with the indices and the value of each word of a matrix of bits, transposed. `get` gives its words.
fn turn(
    (rows, columns): (usize, usize),
    get: impl Fn(usize, usize) -> u64,
    mut put: impl FnMut(usize, usize, u64),
) {
    for band in 0..rows.div_ceil(64) {
        for word in 0..columns.div_ceil(64) {
            let mut square = [0; 64];
            square.iter_mut().zip(64 * band..rows).for_each(|(bits, row)| *bits = get(row, word));
            transpose(&mut square);
            square.into_iter().zip(64 * word..columns).for_each(|(bits, column)| put(column, band, bits));
        }
    }
}

/// The word of the first 64 answers.
fn word_of(answers: impl Iterator<Item = bool>) -> u64 {
    answers.zip(0..64).fold(0, |word, (answer, bit)| word | u64::from(answer) << bit)
}

impl Charts {
    /// `vertices` must be sorted.
    pub fn new(
        placings: &Placings,
        layer: &[u64],
        vertices: &[Vertex],
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (places, words, others) =
            (placings.steps.reach.len(), placings.steps.words, placings.game.seeker_count() - 1);
        let (stride, mut start) = (words * vertices.len(), vec![usize::MAX; places]);
        vertices.iter().enumerate().for_each(|(slot, &vertex)| start[vertex as usize] = slot * words);
        let (mut rows, mut placing) =
            (zeroed(stride * placings.count(others), budget)?, Placing::from_elem(0, others));
        let placed = rows.chunks_mut(stride).map(|rows| (placing.clone(), rows, advance(&mut placing)));
        budget.try_for_each(placed, |(placing, rows, ())| {
            let addresses = Vec::from_iter((0..places as u32).map(|place| placings.address(&placing, place)));
            let get = |place: usize, word: usize| {
                let Address { cell, fold } = addresses[place];
                let (set, map) = (&layer[cell * words..][..words], &placings.orbits.folds[fold]);
                match fold == 0 && vertices.len() == places {
                    true => set[word],
                    false => word_of(
                        vertices[64 * word..].iter().map(|&vertex| contains(set, map[vertex as usize])),
                    ),
                }
            };
            turn((places, vertices.len()), get, |slot, word, bits| rows[slot * words + word] = bits);
            Ok::<_, Stop>(())
        })?;
        Ok(Self { rows, stride, start })
    }

    /// Where the rows of `vertex` lie in [`Charts::rows`].
    pub fn start(&self, vertex: Vertex) -> usize {
        self.start[vertex as usize]
    }

    /// The rows of a rank.
    #[inline(always)]
    pub fn rows(&self, rank: usize) -> &[u64] {
        &self.rows[rank * self.stride..][..self.stride]
    }
}

/// The layer of which `charts` has, by place, the chart of each anchor.
pub(super) fn layer_of(placings: &Placings, charts: &[Vec<u64>], budget: &Budget) -> Result<Layer, Stop> {
    let (orbits, words, seekers) = (&placings.orbits, placings.steps.words, placings.game.seeker_count());
    let mut layer = placings.layer(budget)?;
    // The cells that differ only in the lowest seeker, with the other seekers.
    let (mut rest, mut others) = (&mut layer[..], Placing::from_elem(0, seekers - 1));
    let rows = std::iter::from_fn(|| {
        if let Some(top) = others.last_mut() {
            *top = *orbits.anchor.get(*top as usize)?;
        }
        let lowest: Vec<u32> =
            others.first().map_or_else(|| orbits.anchors().collect(), |&second| (0..=second).collect());
        Some((others.clone(), rest.split_off_mut(..words * lowest.len())?, lowest, advance(&mut others)))
    });
    budget.try_for_each(rows, |(others, cells, lowest, ())| {
        let own_rank = placings.steps.rank(&mut others.clone());
        let get = |vertex: usize, word: usize| {
            let place = orbits.place[vertex] as usize;
            let (chart, fold) = (&charts[orbits.anchor[place] as usize], orbits.fold[place] as usize);
            if fold == 0 && seekers > 1 {
                return chart[own_rank * words + word];
            }
            let mut folded: Placing = others.iter().map(|&other| placings.folded(fold, other)).collect();
            let row = &chart[placings.steps.rank(&mut folded) * words..];
            word_of(lowest[64 * word..].iter().map(|&place| contains(row, placings.folded(fold, place))))
        };
        turn((orbits.order.len(), lowest.len()), get, |cell, word, bits| cells[cell * words + word] = bits);
        Ok::<_, Stop>(())
    })?;
    Ok(layer)
}
