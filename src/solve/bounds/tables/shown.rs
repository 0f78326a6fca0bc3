//! Takes one shown round back, for every placing of the seekers at once: first [their turn](super::steps),
//! and then, while the cells are in the cache, the hider's.

use std::ops::Range;

use parking_lot::Mutex;

use super::layer::Layer;
use super::placings::{Placing, Placings, advance, keep_within};
use super::steps::{meet_lazy_turns, step_all, step_one};
use super::tiles::{BATCH, Rule, Tiles};
use super::words::cut_at;
use crate::limits::{Budget, Stop, Work};

/// A layer under way, in one block for each place of the highest seeker. A lone seeker has one block.
pub(super) struct ShownRound {
    layer: Layer,
    done: Vec<bool>,
}

impl ShownRound {
    /// It writes over all of `layer`.
    pub fn new(placings: &Placings, layer: Layer) -> Self {
        Self { layer, done: vec![false; placings.places()] }
    }

    /// It writes only the blocks of the highest seeker's `tops`.
    pub fn of_some(placings: &Placings, layer: Layer, tops: &[usize]) -> Self {
        Self { layer, done: (0..placings.places()).map(|top| !tops.contains(&top)).collect() }
    }

    /// The layer so far, if a run that was stopped has finished the block of `top`.
    pub fn done_with(&self, top: usize) -> Option<&[u64]> {
        self.done[top].then_some(&self.layer)
    }

    /// The vertices from which the hider, shown after his move, is sure to end the round in `after`.
    /// With no `after`, he only has to end it uncaught. A stop loses only the blocks under way.
    /// For a team of two or more, `on_block` gets each finished block, with its first cell.
    pub fn run(
        &mut self,
        placings: &Placings,
        after: Option<&[u64]>,
        on_block: &(dyn Fn(usize, &[u64]) + Sync),
        budget: &Budget,
    ) -> Result<Layer, Stop> {
        let pass = Pass { placings, after, rooms: Mutex::default() };
        let workers = if self.layer.len() < 1 << 13 { budget.with_threads(1) } else { budget.clone() };
        if placings.seekers == 1 {
            pass.fill_rows(after.as_slice(), 1, placings.places(), 0, &mut self.layer, &workers)?;
            return Ok(std::mem::take(&mut self.layer));
        }
        let blocks = cut_at(&mut self.layer, placings.cells_below[1..].iter().copied(), placings.width);
        let blocks = blocks.zip(&mut self.done).enumerate();
        let blocks =
            Mutex::new(Vec::from_iter(blocks.filter(|(_, (block, done))| !**done && !block.is_empty())));
        let fill_blocks = |budget: &Budget| {
            let (mut commons, next_block) = (Vec::new(), || blocks.lock().pop());
            while let Some((top, (block, done))) = next_block() {
                pass.fill_block(top, &mut commons, block, budget)?;
                *done = true;
                on_block(placings.cells_below[top], block);
                budget.spend(0)?;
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

struct Pass<'a> {
    placings: &'a Placings,
    after: Option<&'a [u64]>,
    /// The working memory of the threads that are idle.
    rooms: Mutex<Vec<(Vec<Layer>, Tiles)>>,
}

/// A piece of a block has at least this many words, unless it is the last, or a batch has more.
const PIECE: usize = 1 << 14;

impl Pass<'_> {
    /// Cuts the placings of so many seekers below `end` into pieces, by the place of the highest.
    fn pieces(&self, seekers: usize, end: usize) -> Vec<Range<usize>> {
        let (below, least) =
            (&self.placings.steps.below[seekers][..=end], BATCH.max(PIECE / self.placings.width));
        let after = |start: usize| below.partition_point(|&cells| cells < below[start] + least).min(end);
        let next = |last: &Range<usize>| (last.end < end).then(|| last.end..after(last.end));
        std::iter::successors(Some(0..after(0)), next).collect()
    }

    /// Does `work` for each [piece](Pass::pieces) of `table`, on all threads.
    fn for_pieces(
        &self,
        (seekers, end): (usize, usize),
        table: &mut [u64],
        budget: &Budget,
        work: impl Fn(Range<usize>, &mut [u64], &mut [Layer], &mut Tiles) + Sync,
    ) -> Result<(), Stop> {
        let (placings, pieces) = (self.placings, self.pieces(seekers, end));
        let cells =
            cut_at(table, pieces.iter().map(|tops| placings.steps.below[seekers][tops.end]), placings.width);
        let waiting = Mutex::new(Vec::from_iter(pieces.iter().cloned().zip(cells)));
        let endings = budget.with_threads(pieces.len()).fan_out(|_, budget| {
            let idle = self.rooms.lock().pop();
            let (mut scratch, mut tiles) =
                idle.unwrap_or_else(|| (placings.steps.scratch(seekers), Tiles::new(placings.targets.len())));
            let next_piece = || waiting.lock().pop();
            while let Some((tops, cells)) = next_piece() {
                budget.check()?;
                work(tops, cells, &mut scratch, &mut tiles);
            }
            self.rooms.lock().push((scratch, tiles));
            Ok(())
        });
        endings.into_iter().collect()
    }

    fn fill_block(
        &self,
        top: usize,
        commons: &mut Vec<Layer>,
        block: &mut [u64],
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (placings, others) = (self.placings, self.placings.seekers - 1);
        if let Some(after) = self.after {
            let count = 1 + usize::from(placings.most_movers.is_some());
            commons.resize_with(count, || Layer::zeroed(placings.count(others) * placings.width));
            for (common, ends) in commons.iter_mut().zip([&placings.steps.of[top][..], &[top]]) {
                if placings.is_folded() {
                    self.for_pieces(
                        (others, placings.steps.ceiling[top]),
                        common,
                        budget,
                        |seconds, common, _, tiles| {
                            step_through_folds(placings, after, ends, seconds, tiles, common)
                        },
                    )?;
                } else {
                    step_one(&placings.steps, after, others, (top, ends), common);
                }
            }
        }
        let next = Vec::from_iter(commons.iter().map(|common| &**common));
        self.fill_rows(&next, others, top + 1, placings.cells_below[top], block, budget)
    }

    /// Fills `block`, which begins with the cell `first`, and has the placings of so many seekers below
    /// `end`. Unless the round is the last, `next` has, for each next placing of them, the vertices that are
    /// safe whatever any other does, and for a lazy team also those that are safe if it stays.
    fn fill_rows(
        &self,
        next: &[&[u64]],
        seekers: usize,
        end: usize,
        first: usize,
        block: &mut [u64],
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (placings, width) = (self.placings, self.placings.width);
        self.for_pieces((seekers, end), block, budget, |tops, cells, scratch, tiles| {
            let first = first + placings.steps.below[seekers][tops.start];
            match (next, placings.most_movers) {
                ([moved, stayed], Some(most)) => {
                    cells.fill(u64::MAX);
                    meet_lazy_turns(&placings.steps, moved, (tops.clone(), most - 1), scratch, cells);
                    meet_lazy_turns(&placings.steps, stayed, (tops, most), scratch, cells);
                }
                ([moved], _) => step_all(&placings.steps, moved, tops, scratch, cells),
                _ => {}
            }
            for (batch, first) in cells.chunks_mut(BATCH * width).zip((first..).step_by(BATCH)) {
                if next.is_empty() {
                    batch.fill(u64::MAX);
                    keep_within(placings, &placings.unreached, first, batch);
                }
                if placings.blocks_and_leaves {
                    keep_within(placings, &placings.free, first, batch);
                }
                tiles.rewrite(batch, Rule::Any(&placings.targets));
                keep_within(placings, &placings.free, first, batch);
            }
            let work = (cells.len() / width) as f64 * placings.cell_work;
            budget.count(work as Work / budget.threads() as Work);
        })
    }
}

/// As [`step_one`] in a folded table, for the placings of the others whose highest is on one of `seconds`.
/// Only the highest seeker's steps lead through folds, since `common` has a cell for every placing of
/// the others.
fn step_through_folds(
    placings: &Placings,
    next: &[u64],
    ends: &[usize],
    seconds: Range<usize>,
    tiles: &mut Tiles,
    common: &mut [u64],
) {
    let (folding, width, others) = (&placings.folding, placings.width, placings.seekers - 1);
    let (below, mut groups) = (&placings.steps.below[others], Vec::new());
    for second in seconds.clone() {
        for &step in ends {
            let (top, other) = if second <= folding.anchor[step] { (step, second) } else { (second, step) };
            groups.push((folding.fold[top] as usize, top, other, second));
        }
    }
    groups.sort_unstable();
    common.fill(u64::MAX);
    let (mut sets, mut ranks) = (Vec::with_capacity(BATCH * width), Vec::with_capacity(BATCH));
    for groups in groups.chunk_by(|a, b| a.0 == b.0) {
        let mut unfold = |sets: &mut Vec<u64>, ranks: &mut Vec<usize>| {
            if groups[0].0 > 0 {
                tiles.rewrite(sets, Rule::From(&folding.folds[groups[0].0]));
            }
            for (rank, set) in ranks.drain(..).zip(sets.chunks_exact(width)) {
                common[rank * width..].iter_mut().zip(set).for_each(|(ours, theirs)| *ours &= theirs);
            }
            sets.clear();
        };
        for &(_, top, other, second) in groups {
            let mut rest = Placing::from_elem(0, others);
            let rest = &mut rest[..];
            rest[others - 1] = other;
            for rank in below[second]..below[second + 1] {
                // A set is a word or two, which is too little for a call to copy it.
                placings
                    .cell(next, placings.address(top, rest).cell)
                    .iter()
                    .for_each(|&word| sets.push(word));
                ranks.push(rank - below[seconds.start]);
                if ranks.len() == BATCH {
                    unfold(&mut sets, &mut ranks);
                }
                advance(&mut rest[..others - 1]);
            }
        }
        unfold(&mut sets, &mut ranks);
    }
}
