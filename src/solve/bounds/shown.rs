//! Takes one shown round back, for every placing of the seekers at once.
//!
//! It moves one seeker at a time, the highest first, which leaves a table over the others' *next*
//! places that fits the cache, and of which only a prefix is needed.

use std::ops::Range;

use multiversion::multiversion;
use parking_lot::Mutex;

use super::placings::{Layer, Placings};
use crate::limits::{Budget, Stop, Work};
use crate::solve::moves::Moves;
use crate::subset::Set;

/// A layer under way, in one block for each place of the highest seeker.
pub(super) struct ShownRound {
    layer: Layer,
    done: Vec<bool>,
}

impl ShownRound {
    pub fn new<S: Set>(placings: &Placings, budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { layer: placings.layer::<S>(budget)?, done: vec![false; placings.order.len()] })
    }

    /// The vertices from which the hider, shown after his move, is sure to end the round in `after`.
    /// With no `after`, he only has to end it uncaught. A stop loses only the blocks under way.
    pub fn run<S: Set>(
        &mut self,
        placings: &Placings,
        moves: &Moves<S>,
        after: Option<&[u64]>,
        budget: &Budget,
    ) -> Result<Layer, Stop> {
        let (width, work_each) = (S::width(moves.vertices), Placings::work_each(moves));
        let workers = if self.layer.len() < 1 << 13 { budget.with_threads(1) } else { budget.clone() };
        let mut rest = &mut self.layer[..];
        let sizes = placings.below[placings.seekers - 1][1..].iter();
        let blocks =
            sizes.map(|size| rest.split_off_mut(..size * width).unwrap_or_default()).zip(&mut self.done);
        let blocks = Mutex::new(blocks.enumerate().filter(|(_, (_, done))| !**done).collect::<Vec<_>>());
        let endings = workers.fan_out(|_, budget| {
            let smaller = placings.below[..placings.seekers].iter();
            let mut scratch: Vec<_> =
                smaller.map(|below| Layer::zeroed(below[moves.vertices] * width)).collect();
            let next_block = || blocks.lock().pop();
            while let Some((top, (block, done))) = next_block() {
                fill(
                    &ShownPass { placings, moves, budget },
                    after,
                    top,
                    [&moves.all; 2],
                    &mut scratch,
                    block,
                )?;
                *done = true;
                budget.spend(((block.len() / width) as f64 * work_each) as Work)?;
            }
            Ok(())
        });
        drop(blocks);
        endings.into_iter().collect::<Result<(), Stop>>()?;
        Ok(std::mem::replace(&mut self.layer, Layer::zeroed(0)))
    }
}

struct ShownPass<'a, S> {
    placings: &'a Placings,
    moves: &'a Moves<S>,
    budget: &'a Budget,
}

/// Fills `cells`, for the placings of `scratch.len()` seekers of which the highest is on `top`.
/// `next` has, for each next placing of them, the vertices that are safe whatever the seekers above
/// do. If it is `None`, any vertex out of their reach is. The two sets are the board less the seekers
/// above, and less their reach.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn fill<S: Set>(
    pass: &ShownPass<S>,
    next: Option<&[u64]>,
    top: usize,
    sets: [&S; 2],
    scratch: &mut [Layer],
    cells: &mut [u64],
) -> Result<(), Stop> {
    let (placings, width) = (pass.placings, S::width(pass.moves.vertices));
    let Some((common, scratch)) = scratch.split_last_mut() else { return Ok(()) };
    let others = scratch.len();
    if others != 1 {
        pass.budget.check()?;
    }
    if others == 0 {
        finish(pass, next, top, sets, cells);
        return Ok(());
    }
    let [mut free, mut unreached] = sets.map(S::clone);
    free.remove(placings.order[top]);
    pass.moves.reach.of(placings.order[top]).iter().for_each(|&to| unreached.remove(to));
    let (below, ceiling) = (&placings.below[others], placings.ceiling[top]);
    let common = &mut **common;
    let common = next.map(|next| {
        // A row at a time stays in the nearest cache while all the steps are taken.
        for first in (0..ceiling).step_by(if others == 1 { ceiling } else { 1 }) {
            let tops = first..if others == 1 { ceiling } else { first + 1 };
            common[below[tops.start] * width..below[tops.end] * width].fill(u64::MAX);
            for &step in &placings.steps[top] {
                keep_safe::<S>(placings, common, next, others, tops.clone(), step);
            }
        }
        &common[..]
    });
    for second in 0..=top {
        let cells = &mut cells[below[second] * width..below[second + 1] * width];
        if others == 1 {
            finish(pass, common, second, [&free, &unreached], cells);
        } else {
            fill(pass, common, second, [&free, &unreached], scratch, cells)?;
        }
    }
    Ok(())
}

/// Moves the last seeker, who stands on `place`, and then takes the hider's move back.
#[inline(always)]
fn finish<S: Set>(pass: &ShownPass<S>, next: Option<&[u64]>, place: usize, sets: [&S; 2], cell: &mut [u64]) {
    let (ShownPass { placings, moves, .. }, width) = (pass, S::width(pass.moves.vertices));
    let [mut free, mut targets] = sets.map(S::clone);
    free.remove(placings.order[place]);
    match next {
        Some(next) => placings.steps[place]
            .iter()
            .for_each(|&step| intersect(targets.words_mut(), &next[step * width..][..width])),
        None => moves.reach.of(placings.order[place]).iter().for_each(|&to| targets.remove(to)),
    }
    if moves.game.rules().seekers_block {
        targets = targets.and(&free);
    }
    cell[..width].copy_from_slice(free.and(&moves.ordinary().backward.image(&targets)).words());
}

#[inline(always)]
fn intersect(ours: &mut [u64], theirs: &[u64]) {
    ours.iter_mut().zip(theirs).for_each(|(ours, theirs)| *ours &= theirs);
}

/// Intersects cells of `common`, a table of `m` seekers, with the cells of `next` that have one more
/// seeker, on `step`. It does so for the placings whose highest seeker is on one of `tops`.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn keep_safe<S: Set>(
    placings: &Placings,
    common: &mut [u64],
    next: &[u64],
    m: usize,
    tops: Range<usize>,
    step: usize,
) {
    let (below, width) = (&placings.below, S::width(placings.order.len()));
    // The placings in which the new seeker is the highest lie side by side in both tables.
    let above = (step + 1).clamp(tops.start, tops.end);
    if tops.start < above {
        let run = below[m][tops.start] * width..below[m][above] * width;
        intersect(&mut common[run.clone()], &next[below[m + 1][step] * width..][run]);
    }
    for top in above..tops.end {
        let (common, next) = (&mut common[below[m][top] * width..], &next[below[m + 1][top] * width..]);
        if m == 1 {
            intersect(&mut common[..width], &next[step * width..][..width]);
        } else {
            keep_safe::<S>(placings, common, next, m - 1, 0..top + 1, step);
        }
    }
}
