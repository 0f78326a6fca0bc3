//! Takes the seekers' turn back: the set of a placing becomes what those of *all* its next placings have
//! in common. That intersection is taken over one seeker's steps at a time, the highest first.

use multiversion::multiversion;

use crate::proof::images::{intersect, unrolled};

/// How the seekers step. The places that they come from and go to need not be numbered alike.
pub(super) struct Steps {
    /// The words in a set.
    pub words: usize,
    /// For each place, the places that a seeker can step to.
    pub reach: Vec<Vec<u32>>,
    /// For each place, one past the highest that a seeker can step to from it or from a lower one.
    pub ceiling: Vec<usize>,
    /// `counts[m][p]` is the number of placings of m seekers on the places below p.
    pub counts: Vec<Vec<usize>>,
}

impl Steps {
    pub fn new(reach: Vec<Vec<u32>>, seekers: usize, words: usize) -> Self {
        let (mut ceiling, mut end) = (Vec::new(), 0);
        for &to in reach.iter().map(|ends| ends.iter().max().unwrap_or(&0)) {
            end = end.max(to as usize + 1);
            ceiling.push(end);
        }
        let mut counts = vec![vec![1; end.max(reach.len()) + 1]];
        for m in 1..=seekers {
            let sums = counts[m - 1][1..]
                .iter()
                .scan(0, |sum, count| Some(*sum + count).inspect(|next| *sum = *next));
            counts.push(std::iter::once(0).chain(sums).collect());
        }
        Self { words, reach, ceiling, counts }
    }

    /// A table for each number of seekers below `seekers`.
    pub fn scratch(&self, seekers: usize) -> Vec<Vec<u64>> {
        self.counts[..seekers].iter().map(|counts| vec![0; self.words * counts[counts.len() - 1]]).collect()
    }

    /// Sorts `placing`, and gives its rank among those of as many seekers.
    #[inline(always)]
    pub fn rank(&self, placing: &mut [u32]) -> usize {
        for end in (1..placing.len()).rev() {
            for slot in 0..end {
                let (low, high) = (placing[slot], placing[slot + 1]);
                (placing[slot], placing[slot + 1]) = (low.min(high), low.max(high));
            }
        }
        placing.iter().zip(&self.counts[1..]).map(|(&place, counts)| counts[place as usize]).sum()
    }
}

/// Fills `cells` from `next`, a table of `scratch.len()` seekers, for the placings whose highest place is
/// one of `tops`.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn step_back(
    steps: &Steps,
    next: &[u64],
    tops: std::ops::Range<usize>,
    scratch: &mut [Vec<u64>],
    mut cells: &mut [u64],
) {
    let words = steps.words;
    match scratch {
        [] => cells.copy_from_slice(next),
        [_] => unrolled!(words, {
            for (cell, ends) in cells.chunks_exact_mut(words).zip(&steps.reach[tops]) {
                cell.fill(u64::MAX);
                ends.iter().for_each(|&to| intersect(cell, &next[to as usize * words..][..words]));
            }
        }),
        [lower @ .., common] => {
            for top in tops {
                step_one_back(steps, next, lower.len(), (top, &steps.reach[top]), common);
                let block = cells.split_off_mut(..words * steps.counts[lower.len()][top + 1]);
                step_back(steps, common, 0..top + 1, lower, block.unwrap_or_default());
            }
        }
    }
}

/// Intersects `cells` with what [`step_back`] would give if at most so many `movers` stepped. The highest
/// seeker either steps and leaves one mover fewer to the others, or stays.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn lazy_step_back(
    steps: &Steps,
    next: &[u64],
    (tops, movers): (std::ops::Range<usize>, usize),
    scratch: &mut [Vec<u64>],
    mut cells: &mut [u64],
) {
    match scratch {
        [] => intersect(cells, next),
        [lower @ .., common] if movers > 0 => {
            for top in tops {
                let block = cells.split_off_mut(..steps.words * steps.counts[lower.len()][top + 1]);
                let block = block.unwrap_or_default();
                for (ends, movers) in [(&steps.reach[top][..], movers - 1), (&[top as u32], movers)] {
                    step_one_back(steps, next, lower.len(), (top, ends), common);
                    lazy_step_back(steps, common, (0..top + 1, movers), lower, block);
                }
            }
        }
        _ => intersect(cells, &next[steps.words * steps.counts[scratch.len()][tops.start]..]),
    }
}

/// Fills `common`, for each placing that `others` seekers no higher than `mover` can step to, with what
/// `next` has wherever one more seeker steps from `mover` to one of `ends`.
pub(super) fn step_one_back(
    steps: &Steps,
    next: &[u64],
    others: usize,
    (mover, ends): (usize, &[u32]),
    common: &mut [u64],
) {
    let end = steps.ceiling[mover];
    common[..steps.words * steps.counts[others][end]].fill(u64::MAX);
    for &to in ends {
        meet(steps, next, others, end, to as usize, common);
    }
}

/// Intersects the cells of `others` seekers below `end` with those of `next` that have one more on `extra`.
#[multiversion(targets("x86_64+avx2"))]
fn meet(steps: &Steps, next: &[u64], others: usize, end: usize, extra: usize, common: &mut [u64]) {
    let (ours, theirs, words) = (&steps.counts[others], &steps.counts[others + 1], steps.words);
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
                steps,
                &next[words * theirs[top]..],
                others - 1,
                top + 1,
                extra,
                &mut common[words * ours[top]..],
            );
        }
    }
}
