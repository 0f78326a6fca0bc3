//! Takes the seekers' turn back: each placing gets what the sets of all its next placings have in common.
//!
//! It moves one seeker at a time, the highest first, which leaves a table over the others' *next*
//! places that fits the cache, and of which only a prefix is needed.

use multiversion::multiversion;

use super::layer::Layer;
use super::words::{and, by_width, combine_runs, parts};

/// How the seekers step. The places that they come from and go to need not be numbered alike.
pub(super) struct Steps {
    /// For each place, the places that a seeker can step to, sorted.
    pub of: Vec<Vec<usize>>,
    /// For each place, one past the highest step from it or from below it.
    pub ceiling: Vec<usize>,
    /// `below[m][p]`: the number of placings of m seekers on the places below p.
    pub below: Vec<Vec<usize>>,
    /// The words in a set.
    pub width: usize,
}

impl Steps {
    pub fn new(mut of: Vec<Vec<usize>>, seekers: usize, width: usize) -> Self {
        let mut ceiling = Vec::new();
        for steps in &mut of {
            steps.sort_unstable();
            steps.dedup();
            ceiling
                .push(steps.iter().map(|to| to + 1).fold(ceiling.last().copied().unwrap_or(0), usize::max));
        }
        let places = of.len().max(ceiling.last().copied().unwrap_or(0));
        let mut below = vec![vec![1; places + 1]; seekers + 1];
        for m in 1..=seekers {
            below[m][0] = 0;
            (0..places).for_each(|p| below[m][p + 1] = below[m][p] + below[m - 1][p + 1]);
        }
        Self { of, ceiling, below, width }
    }

    /// A table for each number of seekers below `seekers`, on the places that they can step to.
    pub fn scratch(&self, seekers: usize) -> Vec<Layer> {
        let end = self.ceiling.last().copied().unwrap_or(0);
        self.below[..seekers].iter().map(|below| Layer::zeroed(below[end] * self.width)).collect()
    }
}

/// Fills `cells` from `next`, a table of `scratch.len()` seekers, for the placings whose highest seeker
/// is on one of `tops`.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn step_all(
    steps: &Steps,
    next: &[u64],
    tops: std::ops::Range<usize>,
    scratch: &mut [Layer],
    mut cells: &mut [u64],
) {
    let Some((common, scratch)) = scratch.split_last_mut() else { return cells.copy_from_slice(next) };
    let (others, width) = (scratch.len(), steps.width);
    if others == 0 {
        return by_width!(width, step_the_last(&steps.of[tops], next, width, cells));
    }
    for top in tops {
        step_one(steps, next, others, (top, &steps.of[top]), common);
        let block = cells.split_off_mut(..steps.below[others][top + 1] * width).unwrap_or_default();
        step_all(steps, common, 0..top + 1, scratch, block);
    }
}

/// [`step_all`] for the turns in which at most so many `movers` step. It intersects `cells` with the result.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn meet_lazy_turns(
    steps: &Steps,
    next: &[u64],
    (tops, movers): (std::ops::Range<usize>, usize),
    scratch: &mut [Layer],
    mut cells: &mut [u64],
) {
    let (first, width) = (steps.below[scratch.len()][tops.start], steps.width);
    let meet = |cells: &mut [u64], first: usize| {
        cells.iter_mut().zip(&next[first * width..]).for_each(|(ours, theirs)| *ours &= theirs);
    };
    let Some((common, scratch)) = scratch.split_last_mut().filter(|_| movers > 0) else {
        return meet(cells, first);
    };
    for top in tops {
        let block = cells.split_off_mut(..steps.below[scratch.len()][top + 1] * width).unwrap_or_default();
        if scratch.is_empty() {
            steps.of[top].iter().for_each(|&to| meet(block, to));
            continue;
        }
        for (ends, movers) in [(&steps.of[top][..], movers - 1), (&[top], movers)] {
            step_one(steps, next, scratch.len(), (top, ends), common);
            meet_lazy_turns(steps, common, (0..top + 1, movers), scratch, block);
        }
    }
}

#[inline(always)]
fn step_the_last<const WORDS: usize>(steps: &[Vec<usize>], next: &[u64], width: usize, cells: &mut [u64]) {
    let (next, parts) = (next.as_chunks::<WORDS>().0, parts::<WORDS>(width));
    for (cell, steps) in cells.as_chunks_mut().0.chunks_exact_mut(parts).zip(steps) {
        for (part, common) in cell.iter_mut().enumerate() {
            *common =
                steps.iter().fold([u64::MAX; WORDS], |common, &to| and(common, &next[to * parts + part]));
        }
    }
}

/// Fills `common`, for every next placing of `others` seekers who stand no higher than `mover`, with
/// what `next` has wherever among the sorted `ends` one more seeker steps from there.
#[inline(always)]
pub(super) fn step_one(
    steps: &Steps,
    next: &[u64],
    others: usize,
    (mover, ends): (usize, &[usize]),
    common: &mut [u64],
) {
    meet_steps(steps, next, others, steps.ceiling[mover], ends, true, common);
}

/// Intersects `common`, for the placings of `others` seekers below `end`, with the cells of `next` that
/// have one more seeker on any of the sorted `ends`. If it is `fresh`, it is written over.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn meet_steps(
    steps: &Steps,
    next: &[u64],
    others: usize,
    end: usize,
    ends: &[usize],
    fresh: bool,
    common: &mut [u64],
) {
    let (ours, theirs, width) = (&steps.below[others], &steps.below[others + 1], steps.width);
    // The placings in which the new seeker is the highest lie side by side in both tables.
    let runs = |first: usize, passed: usize| {
        ends[passed..].iter().map(move |&step| &next[(theirs[step] + ours[first]) * width..])
    };
    let low = end.min(ends[0] + 1);
    combine_runs(&mut common[..ours[low] * width], runs(0, 0), fresh, |a, b| a & b);
    if others == 1 {
        let common = &mut common[low * width..end * width];
        return by_width!(width, meet_pairs(theirs, next, low, ends, fresh, width, common));
    }
    for top in low..end {
        let (passed, block) =
            (ends.partition_point(|&step| step < top), &mut common[ours[top] * width..ours[top + 1] * width]);
        combine_runs(block, runs(top, passed), fresh, |a, b| a & b);
        let (next, fresh) = (&next[theirs[top] * width..], fresh && passed == ends.len());
        meet_steps(steps, next, others - 1, top + 1, &ends[..passed], fresh, block);
    }
}

/// [`meet_steps`] for one other seeker, from the place `first` on. `pairs` ranks the placings of two.
#[inline(always)]
fn meet_pairs<const WORDS: usize>(
    pairs: &[usize],
    next: &[u64],
    first: usize,
    steps: &[usize],
    fresh: bool,
    width: usize,
    common: &mut [u64],
) {
    let (next, parts) = (next.as_chunks::<WORDS>().0, parts::<WORDS>(width));
    for (cell, place) in common.as_chunks_mut().0.chunks_exact_mut(parts).zip(first..) {
        for (part, common) in cell.iter_mut().enumerate() {
            let with = |step: usize| &next[(pairs[step.max(place)] + step.min(place)) * parts + part];
            let so_far = if fresh { [u64::MAX; WORDS] } else { *common };
            *common = steps.iter().fold(so_far, |common, &step| and(common, with(step)));
        }
    }
}
