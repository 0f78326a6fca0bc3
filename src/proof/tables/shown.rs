//! Takes one shown round back, for every placing of the seekers.
//!
//! The hider is safe on u before a shown round if he has a move to a vertex that is safe after it
//! for every next placing.

use std::sync::OnceLock;

use super::placings::{Address, Placing, Placings, advance, zeroed};
use super::steps::{lazy_step_back, step_back, step_one_back};
use crate::limits::{Budget, Stop};
use crate::proof::images::{Images, intersect};

pub(super) struct Shown {
    /// From each vertex, to those from which the hider has an ordinary move there.
    sources: Images,
    /// The inverse of each fold, once it is needed.
    unfolds: Vec<OnceLock<Result<Images, Stop>>>,
}

/// Each place below `end`, with the cells of `table` in which it is the highest of `seekers`.
fn by_highest<'t>(
    placings: &Placings,
    mut table: &'t mut [u64],
    seekers: usize,
    end: usize,
) -> Vec<(usize, &'t mut [u64])> {
    let cells = placings.steps.counts[seekers - 1][1..=end].iter();
    cells.map_while(|cells| table.split_off_mut(..placings.steps.words * cells)).enumerate().collect()
}

impl Shown {
    pub fn new(placings: &Placings, budget: &Budget) -> Result<Self, Stop> {
        let mut pairs = Vec::new();
        for from in placings.game.board().vertices() {
            placings.game.hider_rides(from, false, |_, to| pairs.push((to, from)));
        }
        let unfolds = placings.orbits.folds.iter().map(|_| OnceLock::new()).collect();
        Ok(Self { sources: Images::new(placings.steps.words, pairs, budget)?, unfolds })
    }

    /// Sets `layer` to the vertices from which the hider, shown after an ordinary move, is sure to end the
    /// round in `after`.
    pub fn take_back(
        &self,
        placings: &Placings,
        after: &[u64],
        layer: &mut [u64],
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (others, most_movers) = (placings.game.seeker_count() - 1, placings.game.most_movers());
        // With few anchors, the threads share each block.
        let few = placings.orbits.anchors().count() < 4 * budget.threads();
        let [between, within] =
            [few, !few].map(|alone| if alone { budget.with_threads(1) } else { budget.clone() });
        let blocks = parking_lot::Mutex::new(placings.blocks(layer));
        let endings = between.fan_out(|_, _| {
            // What is safe whatever the highest seeker does, and in a lazy team also if it stays.
            let common = |_| zeroed(placings.steps.words * placings.count(others), budget);
            let mut commons =
                (0..=usize::from(most_movers.is_some())).map(common).collect::<Result<Vec<_>, _>>()?;
            std::iter::from_fn(|| blocks.lock().next()).try_for_each(|(top, block)| {
                for (common, ends) in
                    commons.iter_mut().zip([&placings.steps.reach[top as usize][..], &[top]])
                {
                    if placings.orbits.folds.len() == 1 {
                        step_one_back(&placings.steps, after, others, (top as usize, ends), common);
                    } else {
                        self.step_through_folds(placings, after, (top, ends), common, &within)?;
                    }
                }
                if others == 0 {
                    block.copy_from_slice(&commons[0]);
                    self.move_back(placings, block, &[top]);
                    return budget.check();
                }
                let rows = parking_lot::Mutex::new(by_highest(placings, block, others, top as usize + 1));
                let endings = within.fan_out(|_, _| {
                    let mut scratch = placings.steps.scratch(others);
                    std::iter::from_fn(|| rows.lock().pop()).try_for_each(|(second, cells)| {
                        let (steps, tops) = (&placings.steps, second..second + 1);
                        if let Some(most) = most_movers {
                            cells.fill(u64::MAX);
                            lazy_step_back(steps, &commons[0], (tops.clone(), most - 1), &mut scratch, cells);
                            lazy_step_back(steps, &commons[1], (tops, most), &mut scratch, cells);
                        } else {
                            step_back(steps, &commons[0], tops, &mut scratch, cells);
                        }
                        self.move_back(placings, cells, &[second as u32, top]);
                        if others > 1 { budget.check() } else { budget.poll(second) }
                    })
                });
                endings.into_iter().collect()
            })
        });
        endings.into_iter().collect()
    }

    /// Puts one more ordinary move of the hider before `layer`, with no turn of the seekers between.
    pub fn add_a_move(&self, placings: &Placings, layer: &mut [u64], budget: &Budget) -> Result<(), Stop> {
        budget.try_for_each(placings.blocks(layer), |(top, block)| {
            self.move_back(placings, block, &[top]);
            Ok(())
        })
    }

    /// Takes the hider's move back in the cells whose highest places are `upper`.
    fn move_back(&self, placings: &Placings, cells: &mut [u64], upper: &[u32]) {
        if placings.game.rules().seekers_block {
            placings.clear(cells, upper);
        }
        self.sources.apply(cells);
        placings.clear(cells, upper);
    }

    /// [`step_one_back`] for the whole team, when not every placing has a cell.
    fn step_through_folds(
        &self,
        placings: &Placings,
        after: &[u64],
        (mover, ends): (u32, &[u32]),
        common: &mut [u64],
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (words, others) = (placings.steps.words, placings.game.seeker_count() - 1);
        let rows = match others {
            0 => vec![(0, common)],
            _ => by_highest(placings, common, others, placings.steps.ceiling[mover as usize]),
        };
        budget.try_for_each(rows.into_iter(), |(second, sets)| {
            let mut set = vec![0; words];
            sets.fill(u64::MAX);
            for &to in ends {
                let mut placing = Placing::from_elem(0, others);
                placing.iter_mut().rev().take(1).for_each(|highest| *highest = second as u32);
                for common in sets.chunks_exact_mut(words) {
                    let Address { cell, fold } = placings.address(&placing, to);
                    set.copy_from_slice(&after[cell * words..][..words]);
                    if fold > 0 {
                        let inverse = || {
                            Images::new(words, placings.orbits.folds[fold].iter().copied().zip(0..), budget)
                        };
                        self.unfolds[fold]
                            .get_or_init(inverse)
                            .as_ref()
                            .map_err(|&stop| stop)?
                            .apply(&mut set);
                    }
                    intersect(common, &set);
                    advance(&mut placing);
                }
            }
            Ok(())
        })
    }
}
