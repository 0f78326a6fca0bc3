//! Takes one shown round back, for every placing of the seekers.
//!
//! The hider is safe on u before a shown round if he has a move to a vertex that is safe after it
//! for *every* next placing. That intersection is taken over one seeker's steps at a time.

use super::images::{Images, intersect};
use super::placings::{Address, Layer, Placings};
use crate::limits::{Budget, Stop};

/// How many sets of a large intersection are one piece of work.
const PIECE: usize = 1 << 12;

/// From each vertex, to those from which the hider has an ordinary move there.
pub(super) fn sources(placings: &Placings, budget: &Budget) -> Result<Images, Stop> {
    let mut pairs = Vec::new();
    for from in placings.game.board().vertices() {
        placings.game.hider_rides(from, false, |_, to| pairs.push((to, from)));
    }
    Images::new(placings.words, pairs, budget)
}

/// The vertices from which the hider, shown after an ordinary move, is sure to end the round in `after`.
pub(super) fn before_a_show(
    placings: &Placings,
    sources: &Images,
    after: &[u64],
    budget: &Budget,
) -> Result<Layer, Stop> {
    budget.reserve(8 * after.len() as u64)?;
    let (mut layer, others) = (vec![0; after.len()], placings.game.seeker_count() - 1);
    let (mut rest, counts) = (&mut layer[..], &placings.counts[others]);
    let blocks = placings.orbits.anchors().map(|top| {
        (top, rest.split_off_mut(..placings.words * counts[top as usize + 1]).unwrap_or_default())
    });
    // With few anchors, the threads share each block.
    let few = placings.orbits.anchors().count() < 4 * budget.threads();
    let [between, within] =
        [few, !few].map(|alone| if alone { budget.with_threads(1) } else { budget.clone() });
    let pass = Pass { placings, sources, budget };
    between.try_for_each(blocks, |(top, mut block)| {
        if others == 0 {
            return pass.fill(after, &mut vec![top], &mut pass.scratch(1), block);
        }
        let mut common = vec![0; placings.words * counts[placings.reach.len()]];
        within.try_for_each(common.chunks_mut(placings.words * PIECE).enumerate(), |(index, sets)| {
            pass.keep_safe(after, others, top, index * PIECE, sets);
            Ok::<_, Stop>(())
        })?;
        let rows = (0..=top).zip(counts.windows(2)).map(|(second, ends)| {
            (second, block.split_off_mut(..placings.words * (ends[1] - ends[0])).unwrap_or_default())
        });
        within.try_for_each(rows, |(second, row)| {
            pass.fill(&common, &mut vec![top, second], &mut pass.scratch(others), row)
        })
    })?;
    Ok(layer)
}

struct Pass<'a> {
    placings: &'a Placings<'a>,
    sources: &'a Images,
    budget: &'a Budget,
}

impl Pass<'_> {
    /// A table for each number of seekers below `seekers`.
    fn scratch(&self, seekers: usize) -> Vec<Layer> {
        let Placings { words, counts, reach, .. } = self.placings;
        counts[..seekers].iter().map(|counts| vec![0; words * counts[reach.len()]]).collect()
    }

    /// Fills `sets`, for the placings of `below` seekers from the rank `first` on, with the vertices that
    /// are in `safe` wherever one more seeker steps from `mover`.
    fn keep_safe(&self, safe: &[u64], below: usize, mover: u32, first: usize, sets: &mut [u64]) {
        let Placings { words, reach, joined, unfolds, .. } = self.placings;
        let mut unfolded = Vec::new();
        sets.fill(u64::MAX);
        for &to in &reach[mover as usize] {
            for (set, &Address { cell, fold }) in
                sets.chunks_exact_mut(*words).zip(&joined[below][to as usize][first..])
            {
                let cell = &safe[cell as usize * words..][..*words];
                match &unfolds[fold as usize] {
                    None => intersect(set, cell),
                    Some(unfold) => {
                        unfolded.clear();
                        unfolded.resize(*words, 0);
                        unfold.add(cell, &mut unfolded);
                        intersect(set, &unfolded);
                    }
                }
            }
        }
    }

    /// Fills the cells of all placings whose highest seekers are `placed`, in falling order.
    /// `safe` has a set for each next placing of the last of `placed` and the seekers below it:
    /// the vertices that are safe whatever the higher seekers do.
    fn fill(
        &self,
        safe: &[u64],
        placed: &mut Vec<u32>,
        scratch: &mut [Layer],
        cells: &mut [u64],
    ) -> Result<(), Stop> {
        let (placings, below, mover) = (self.placings, scratch.len() - 1, placed[placed.len() - 1]);
        let (scratch, common) = scratch.split_at_mut(below);
        let common = &mut common[0];
        self.keep_safe(safe, below, mover, 0, common);
        if below == 0 {
            if placings.game.rules().seekers_block {
                placings.clear(common, placed);
            }
            self.sources.add(common, cells);
            placings.clear(cells, placed);
            return Ok(());
        }
        self.budget.check()?;
        for (place, ends) in (0..=mover).zip(placings.counts[below].windows(2)) {
            placed.push(place);
            self.fill(
                common,
                placed,
                scratch,
                &mut cells[placings.words * ends[0]..placings.words * ends[1]],
            )?;
            placed.pop();
        }
        Ok(())
    }
}
