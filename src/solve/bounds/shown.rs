//! Takes one shown round back, for every placing of the seekers at once.
//!
//! It moves one seeker at a time, the highest first, which leaves a table over the others' *next*
//! places that fits the cache, and of which only a prefix is needed.

use std::ops::Range;

use multiversion::multiversion;
use parking_lot::Mutex;

use super::layer::Layer;
use super::placings::{Placing, Placings, advance};
use crate::limits::{Budget, Stop, Work};
use crate::solve::moves::Moves;
use crate::subset::Set;

/// A layer under way, in one block for each place of the highest seeker.
pub(super) struct ShownRound {
    layer: Layer,
    done: Vec<bool>,
}

impl ShownRound {
    /// It writes over all of `layer`.
    pub fn new<S>(placings: &Placings<S>, layer: Layer) -> Self {
        Self { layer, done: vec![false; placings.steps.len()] }
    }

    /// The vertices from which the hider, shown after his move, is sure to end the round in `after`.
    /// With no `after`, he only has to end it uncaught. A stop loses only the blocks under way.
    pub fn run<S: Set>(
        &mut self,
        placings: &Placings<S>,
        moves: &Moves<S>,
        after: Option<&[u64]>,
        budget: &Budget,
    ) -> Result<Layer, Stop> {
        let (width, work_each) = (S::width(moves.vertices), Placings::work_each(moves, &placings.folding));
        let workers = if self.layer.len() < 1 << 13 { budget.with_threads(1) } else { budget.clone() };
        let blocks = rows(&mut self.layer, &placings.cells_below, width).zip(&mut self.done);
        let blocks = blocks.filter(|((_, block), done)| !**done && !block.is_empty());
        let blocks = Mutex::new(blocks.collect::<Vec<_>>());
        let fill_blocks = |budget: &Budget| {
            let pass = ShownPass { placings, moves, budget };
            let mut scratch = pass.scratch(placings.seekers);
            let next_block = || blocks.lock().pop();
            while let Some(((top, block), done)) = next_block() {
                if placings.is_folded() {
                    pass.fill_through_folds(after, top, &mut scratch[placings.seekers - 1], block)?;
                } else {
                    fill(&pass, after, top, [&moves.all; 2], &mut scratch, block)?;
                }
                *done = true;
                budget
                    .spend(((block.len() / width) as f64 * work_each) as Work / budget.threads() as Work)?;
            }
            Ok(())
        };
        // With few anchors, the threads share each block.
        if placings.is_folded() && blocks.lock().len() < 4 * workers.threads() {
            fill_blocks(&workers)?;
        } else {
            workers.fan_out(|_, budget| fill_blocks(budget)).into_iter().collect::<Result<(), Stop>>()?;
        }
        drop(blocks);
        Ok(std::mem::take(&mut self.layer))
    }
}

struct ShownPass<'a, S> {
    placings: &'a Placings<S>,
    moves: &'a Moves<S>,
    budget: &'a Budget,
}

impl<S: Set> ShownPass<'_, S> {
    /// A table for each number of seekers below `seekers`.
    fn scratch(&self, seekers: usize) -> Vec<Layer> {
        let (smaller, vertices) = (self.placings.below[..seekers].iter(), self.moves.vertices);
        smaller.map(|below| Layer::zeroed(below[vertices] * S::width(vertices))).collect()
    }

    /// The two sets of [`fill`], with one more seeker above, on `place`.
    #[inline(always)]
    fn with_a_seeker_on(&self, place: usize, sets: [&S; 2]) -> [S; 2] {
        let ([mut free, mut unreached], vertex) = (sets.map(S::clone), self.placings.folding.order[place]);
        free.remove(vertex);
        self.moves.reach.of(vertex).iter().for_each(|&to| unreached.remove(to));
        [free, unreached]
    }

    /// As [`fill`], for the whole team in a folded table. Only the highest seeker's steps lead through
    /// folds, since `common` has a cell for every placing of the others.
    fn fill_through_folds(
        &self,
        next: Option<&[u64]>,
        top: usize,
        common: &mut [u64],
        cells: &mut [u64],
    ) -> Result<(), Stop> {
        let (placings, width) = (self.placings, S::width(self.moves.vertices));
        let below = &placings.below[placings.seekers - 1];
        if let Some(next) = next {
            self.budget
                .try_for_each(rows(common, &below[..=placings.ceiling[top]], width), |(second, row)| {
                    keep_safe_through_folds(self, next, top, second, row)
                })?;
        }
        let (common, sets) = (next.map(|_| &*common), self.with_a_seeker_on(top, [&self.moves.all; 2]));
        let waiting = Mutex::new(rows(cells, &below[..=top + 1], width).collect::<Vec<_>>());
        let endings = self.budget.fan_out(|_, _| {
            let (mut scratch, next_row) = (self.scratch(placings.seekers - 1), || waiting.lock().pop());
            std::iter::from_fn(next_row)
                .try_for_each(|(second, row)| fill(self, common, second, sets.each_ref(), &mut scratch, row))
        });
        endings.into_iter().collect()
    }
}

/// The parts of `table` between the ranks in `ends`, with their numbers.
fn rows<'t>(
    mut table: &'t mut [u64],
    ends: &[usize],
    width: usize,
) -> impl Iterator<Item = (usize, &'t mut [u64])> {
    ends.windows(2).filter_map(move |ends| table.split_off_mut(..(ends[1] - ends[0]) * width)).enumerate()
}

/// Fills `row`, for the placings of all but one seeker of which the highest is on `second`, with the
/// vertices that are safe in `next` wherever that one steps from `mover`.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn keep_safe_through_folds<S: Set>(
    pass: &ShownPass<S>,
    next: &[u64],
    mover: usize,
    second: usize,
    row: &mut [u64],
) -> Result<(), Stop> {
    let (placings, width) = (pass.placings, S::width(pass.moves.vertices));
    row.fill(u64::MAX);
    // A step at a time, so that the table of one fold stays in the cache.
    for &step in &placings.steps[mover] {
        let (top, mut others) = (step.max(second), Placing::from_elem(0, placings.seekers - 1));
        let others = &mut others[..];
        others[placings.seekers - 2] = step.min(second);
        for (index, safe) in row.chunks_exact_mut(width).enumerate() {
            pass.budget.poll(index + 1)?;
            if safe.iter().any(|&word| word != 0) {
                let address = placings.address(top, others);
                intersect(safe, placings.unfold(address.fold, placings.cell(next, address.cell)).words());
            }
            if placings.seekers > 2 {
                advance(&mut others[..placings.seekers - 2]);
            }
        }
    }
    Ok(())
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
    let [free, unreached] = pass.with_a_seeker_on(top, sets);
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
    free.remove(placings.folding.order[place]);
    match next {
        Some(next) => placings.steps[place]
            .iter()
            .for_each(|&step| intersect(targets.words_mut(), &next[step * width..][..width])),
        None => moves.reach.of(placings.folding.order[place]).iter().for_each(|&to| targets.remove(to)),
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
    placings: &Placings<S>,
    common: &mut [u64],
    next: &[u64],
    m: usize,
    tops: Range<usize>,
    step: usize,
) {
    let (below, width) = (&placings.below, S::width(placings.steps.len()));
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
