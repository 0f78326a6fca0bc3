//! From the [planes](super::planes) of the vertices back to a layer. On the way each vertex has a
//! *column*, with one bit for each cell.

use multiversion::multiversion;

use super::placings::Placings;
use super::tiles::{BATCH, LANES, Tile, turn_over};
use super::words::{first_bits, has};
use crate::limits::{Budget, Stop, Work};

/// The words of a column, which are whole batches, and room to spill over.
pub(super) fn column_words(placings: &Placings) -> usize {
    placings.len().div_ceil(BATCH) * LANES + 1
}

/// Writes the column of a vertex that `fold` takes to the one whose plane is given.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn write_column(placings: &Placings, plane: &[u64], fold: usize, column: &mut [u64]) {
    let (mut placing, folded) = (placings.placing(0), &placings.folded_places[fold]);
    let (placing, mut cell, mut next_rank) = (&mut placing[..], 0, 0..);
    column.fill(0);
    while cell < placings.len() {
        let rank = match placings.is_folded() {
            true => placings.rank_after(&placing[1..], |place| folded[place] as usize),
            false => next_rank.next().unwrap_or(0),
        };
        let row = placings.cell(plane, rank);
        for (index, places) in folded[..placings.row_end(placing)].chunks(64).enumerate() {
            let word = if fold == 0 {
                row[index] & first_bits(places.len())
            } else {
                places.iter().rev().fold(0, |word, &place| word << 1 | u64::from(has(row, place as usize)))
            };
            let shifted = u128::from(word) << (cell % 64);
            column[cell / 64] |= shifted as u64;
            column[cell / 64 + 1] |= (shifted >> 64) as u64;
            cell += places.len();
        }
        placings.next_row(placing);
    }
}

/// Fills `layer`, which must be empty, from the column of each vertex.
pub(super) fn gather(
    placings: &Placings,
    columns: &[&[u64]],
    layer: &mut [u64],
    budget: &Budget,
) -> Result<(), Stop> {
    let width = placings.width;
    budget.count((3 * layer.len() / budget.threads()) as Work);
    budget.try_for_each(layer.chunks_mut(BATCH * width).enumerate(), |(batch, cells)| {
        for (word, columns) in columns.chunks(64).enumerate() {
            let mut tile = Tile::EMPTY;
            for (turned, column) in tile.0.iter_mut().zip(columns) {
                *turned = column.as_chunks().0[batch];
            }
            turn_over(&mut tile);
            for (index, cell) in cells.chunks_exact_mut(width).enumerate() {
                cell[word] = tile.0[index % 64][index / 64];
            }
        }
        Ok(())
    })
}
