//! Takes the seekers' turn back: the set of a placing becomes what those of *all* its next placings have
//! in common. That intersection is taken over one seeker's steps at a time, the highest first.

use multiversion::multiversion;

use super::placings::Placings;
use crate::proof::images::{intersect, unrolled};

/// A table for each number of seekers below `seekers`.
pub(super) fn scratch(placings: &Placings, seekers: usize) -> Vec<Vec<u64>> {
    (0..seekers).map(|seekers| vec![0; placings.words * placings.count(seekers)]).collect()
}

/// Fills `cells` from `next`, a table of `scratch.len()` seekers, for the placings whose highest place is
/// one of `tops`.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn step_back(
    placings: &Placings,
    next: &[u64],
    tops: std::ops::Range<usize>,
    scratch: &mut [Vec<u64>],
    mut cells: &mut [u64],
) {
    let words = placings.words;
    match scratch {
        [] => cells.copy_from_slice(next),
        [_] => unrolled!(words, {
            for (cell, steps) in cells.chunks_exact_mut(words).zip(&placings.reach[tops]) {
                cell.fill(u64::MAX);
                steps.iter().for_each(|&to| intersect(cell, &next[to as usize * words..][..words]));
            }
        }),
        [lower @ .., common] => {
            for top in tops {
                step_one_back(placings, next, lower.len(), top, common);
                let block = cells.split_off_mut(..words * placings.counts[lower.len()][top + 1]);
                step_back(placings, common, 0..top + 1, lower, block.unwrap_or_default());
            }
        }
    }
}

/// Fills `common`, for each placing that `others` seekers no higher than `mover` can step to, with what
/// `next` has wherever one more seeker steps from `mover`.
pub(super) fn step_one_back(
    placings: &Placings,
    next: &[u64],
    others: usize,
    mover: usize,
    common: &mut [u64],
) {
    let end = placings.ceiling[mover];
    common[..placings.words * placings.counts[others][end]].fill(u64::MAX);
    for &to in &placings.reach[mover] {
        meet(placings, next, others, end, to as usize, common);
    }
}

/// Intersects the cells of `others` seekers below `end` with those of `next` that have one more on `extra`.
#[multiversion(targets("x86_64+avx2"))]
fn meet(placings: &Placings, next: &[u64], others: usize, end: usize, extra: usize, common: &mut [u64]) {
    let (ours, theirs, words) = (&placings.counts[others], &placings.counts[others + 1], placings.words);
    // Where the extra seeker is the highest, both tables have the placings in the same order.
    let low = end.min(extra + 1);
    intersect(&mut common[..words * ours[low]], &next[words * theirs[extra]..]);
    if others == 1 {
        unrolled!(words, {
            for (cell, first) in common[words * low..words * end].chunks_exact_mut(words).zip(&theirs[low..])
            {
                intersect(cell, &next[words * (first + extra)..][..words]);
            }
        });
    } else if others > 1 {
        for top in low..end {
            meet(
                placings,
                &next[words * theirs[top]..],
                others - 1,
                top + 1,
                extra,
                &mut common[words * ours[top]..],
            );
        }
    }
}
