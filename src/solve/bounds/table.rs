//! The all-show table: retrograde analysis of the game in which the hider is always seen.
//!
//! Layer t holds, for each placing of the seekers, the vertices from which the hider, to move,
//! survives t rounds. It is the game's value when every round is shown and the rules are plain.
//! Otherwise it is a bound, and exact as one: seeing more never hurts the seekers, they are given
//! every step that tickets or team-mates could allow or force, and he uses ordinary moves only.
//!
//! A layer is made by moving one seeker at a time, the highest first, which leaves a table over the
//! others' *next* places that fits the cache, and of which only a prefix is needed.

use std::ops::Range;

use multiversion::multiversion;
use parking_lot::Mutex;

use super::placings::{Layer, Placings};
use crate::game::{Round, Seeker, Team};
use crate::limits::{Budget, Stop};
use crate::solve::tuned::Arena;
use crate::subset::Set;

pub(in crate::solve) struct Table {
    placings: Placings,
    /// From layer 1 on. Layer 0 would only say where the seekers stand.
    layers: Vec<Layer>,
    settled: bool,
}

impl Table {
    /// A table with no layer yet.
    pub fn new<S: Set>(arena: &Arena<S>, budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { placings: Placings::new(arena, budget)?, layers: Vec::new(), settled: false })
    }

    /// The most rounds that the table answers for.
    pub fn depth(&self) -> Round {
        self.layers.len() as Round
    }

    /// Whether the last layer holds for every number of rounds beyond it.
    pub fn is_settled(&self) -> bool {
        self.settled
    }

    /// The vertices of `belief` from which the hider survives `left` rounds, if the table goes that deep.
    #[inline(always)]
    pub fn safe<S: Set>(&self, team: &[Seeker], belief: &S, left: Round) -> Option<S> {
        let Some(index) = left.checked_sub(1) else { return Some(belief.clone().without(team)) };
        let layer = self.layers.get(index as usize).or(self.layers.last().filter(|_| self.settled))?;
        Some(self.placings.cell::<S>(layer, self.placings.rank(team)).and(belief))
    }

    /// A guide for ordering moves: the members of `belief`, each weighted by `growth` to the power of
    /// the rounds that the hider survives from it when he is always shown.
    #[inline(always)]
    pub fn hardness<S: Set>(&self, team: &[Seeker], belief: &S, growth: f32) -> f32 {
        let (rank, mut weight, mut total) = (self.placings.rank(team), growth, belief.len() as f32);
        for layer in self.layers.iter().take(64) {
            let survivors = self.placings.cell::<S>(layer, rank).and(belief).len();
            if survivors == 0 {
                break;
            }
            total += weight * survivors as f32;
            weight *= growth;
        }
        total
    }

    /// A placing against which no vertex of `belief` is safe for `left` rounds.
    pub fn winning_placing<S: Set>(&self, belief: &S, left: Round) -> Option<Team> {
        let Some(index) = left.checked_sub(1) else {
            let places: Team = belief.iter().take(self.placings.seekers + 1).map(Seeker::on).collect();
            let team = places.iter().copied().cycle().take(self.placings.seekers).collect();
            return (places.len() <= self.placings.seekers).then_some(team);
        };
        let mut cells = self.layers.get(index as usize)?.chunks_exact(belief.words().len());
        let misses = |cell: &[u64]| cell.iter().zip(belief.words()).fold(0, |any, (a, b)| any | a & b) == 0;
        cells.position(misses).map(|rank| self.placings.team(rank))
    }

    /// Adds a layer, or finds that the last one has settled.
    pub fn deepen<S: Set>(&mut self, arena: &Arena<S>, budget: &Budget) -> Result<(), Stop> {
        let layer = before_a_show(&self.placings, arena, self.layers.last(), budget)?;
        self.settled = self.layers.last().is_some_and(|last| **last == *layer);
        if !self.settled {
            self.layers.push(layer);
        }
        Ok(())
    }
}

/// The vertices from which the hider, shown after his move, is sure to end the round in `after`.
/// With no `after`, he only has to end it uncaught.
pub(super) fn before_a_show<S: Set>(
    placings: &Placings,
    arena: &Arena<S>,
    after: Option<&Layer>,
    budget: &Budget,
) -> Result<Layer, Stop> {
    let (places, width) = (arena.vertices, S::width(arena.vertices));
    let mut layer = placings.layer::<S>(budget)?;
    let workers = if layer.len() < 1 << 13 { budget.with_threads(1) } else { budget.clone() };
    let mut rest = &mut layer[..];
    let sizes = placings.below[placings.seekers - 1][1..].iter();
    let blocks: Vec<_> =
        sizes.map(|size| rest.split_off_mut(..size * width).unwrap_or_default()).enumerate().collect();
    let blocks = Mutex::new(blocks);
    let endings = workers.fan_out(|_| {
        let mut scratch: Vec<_> = placings.below[..placings.seekers]
            .iter()
            .map(|below| Layer::zeroed(below[places] * width))
            .collect();
        let next_block = || blocks.lock().pop();
        while let Some((top, block)) = next_block() {
            let pass = Pass { placings, arena, budget };
            fill(&pass, after.map(|after| &**after), top, [&arena.all; 2], &mut scratch, block)?;
        }
        Ok(())
    });
    drop(blocks);
    endings.into_iter().collect::<Result<(), Stop>>().map(|()| layer)
}

struct Pass<'a, S> {
    placings: &'a Placings,
    arena: &'a Arena<S>,
    budget: &'a Budget,
}

/// Fills `cells`, for the placings of `scratch.len()` seekers of which the highest is on `top`.
/// `next` has, for each next placing of them, the vertices that are safe whatever the seekers above
/// do. If it is `None`, any vertex out of their reach is. The two sets are the board less the seekers
/// above, and less their reach.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn fill<S: Set>(
    pass: &Pass<S>,
    next: Option<&[u64]>,
    top: usize,
    sets: [&S; 2],
    scratch: &mut [Layer],
    cells: &mut [u64],
) -> Result<(), Stop> {
    let (placings, width) = (pass.placings, S::width(pass.arena.vertices));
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
    pass.arena.reach.of(placings.order[top]).iter().for_each(|&to| unreached.remove(to));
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
fn finish<S: Set>(pass: &Pass<S>, next: Option<&[u64]>, place: usize, sets: [&S; 2], cell: &mut [u64]) {
    let (Pass { placings, arena, .. }, width) = (pass, S::width(pass.arena.vertices));
    let [mut free, mut targets] = sets.map(S::clone);
    free.remove(placings.order[place]);
    match next {
        Some(next) => placings.steps[place]
            .iter()
            .for_each(|&step| intersect(targets.words_mut(), &next[step * width..][..width])),
        None => arena.reach.of(placings.order[place]).iter().for_each(|&to| targets.remove(to)),
    }
    if arena.game.rules().seekers_block {
        targets = targets.and(&free);
    }
    cell[..width].copy_from_slice(free.and(&arena.ordinary().backward.image(&targets)).words());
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
