//! The all-show table: retrograde analysis of the game in which the hider is always seen.
//!
//! Layer t holds, for each placing of the seekers, the vertices from which the hider, to move,
//! survives t rounds. It is the game's value when every round is shown and the rules are plain.
//! Otherwise it is a bound, and exact as one: seeing more never hurts the seekers, they are given
//! every step that tickets or team-mates could allow or force, and he uses ordinary moves only.
//!
//! A layer is made by moving one seeker at a time, the highest first, which leaves a table over the
//! others' *next* places that fits the cache, and of which only a prefix is needed.

use multiversion::multiversion;
use parking_lot::Mutex;

use super::placings::{Layer, Placings};
use crate::game::{Round, Seeker, Team};
use crate::limits::{Budget, Stop};
use crate::solve::tuned::Arena;
use crate::subset::Set;

pub(in crate::solve) struct Table {
    placings: Placings,
    layers: Vec<Layer>,
    settled: bool,
}

impl Table {
    /// A table with no layer yet.
    pub fn new<S: Set>(arena: &Arena<S>, budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { placings: Placings::new(arena, budget)?, layers: Vec::new(), settled: false })
    }

    /// The most rounds that the table answers for, if it has a layer.
    pub fn depth(&self) -> Option<Round> {
        (self.layers.len() as Round).checked_sub(1)
    }

    /// Whether the last layer holds for every number of rounds beyond it.
    pub fn is_settled(&self) -> bool {
        self.settled
    }

    /// The vertices from which the hider survives `left` rounds, if the table goes that deep.
    #[inline(always)]
    pub fn safe<S: Set>(&self, team: &[Seeker], left: Round) -> Option<S> {
        let layer = self.layers.get(left as usize).or(self.layers.last().filter(|_| self.settled))?;
        Some(self.placings.cell(layer, self.placings.rank(team)))
    }

    /// A guide for ordering moves: the members of `belief`, each weighted by `growth` to the power of
    /// the rounds that the hider survives from it when he is always shown.
    #[inline(always)]
    pub fn hardness<S: Set>(&self, team: &[Seeker], belief: &S, growth: f32) -> f32 {
        let (rank, mut weight, mut total) = (self.placings.rank(team), 1.0, 0.0);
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
        let mut cells = self.layers.get(left as usize)?.chunks_exact(belief.words().len());
        let misses = |cell: &[u64]| cell.iter().zip(belief.words()).fold(0, |any, (a, b)| any | a & b) == 0;
        cells.position(misses).map(|rank| self.placings.team(rank))
    }

    /// Adds a layer, or finds that the last one has settled.
    pub fn deepen<S: Set>(&mut self, arena: &Arena<S>, budget: &Budget) -> Result<(), Stop> {
        let layer = before_a_show(&self.placings, arena, self.layers.last(), budget)?;
        self.settled = self.layers.last() == Some(&layer);
        if !self.settled {
            self.layers.push(layer);
        }
        Ok(())
    }
}

/// The vertices from which the hider, shown after his move, is sure to end the round in `after`.
/// With no `after`, the vertices on which he is not caught already.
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
        let mut scratch: Vec<_> =
            placings.below[..placings.seekers].iter().map(|below| vec![0; below[places] * width]).collect();
        let next_block = || blocks.lock().pop();
        while let Some((top, block)) = next_block() {
            let pass = Pass { placings, arena, budget };
            fill(&pass, after.map(Vec::as_slice), top, &arena.all, &mut scratch, block)?;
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
/// do, or is `None` for layer 0. `free` is the board less those seekers.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn fill<S: Set>(
    pass: &Pass<S>,
    next: Option<&[u64]>,
    top: usize,
    free: &S,
    scratch: &mut [Vec<u64>],
    cells: &mut [u64],
) -> Result<(), Stop> {
    let (placings, width) = (pass.placings, S::width(pass.arena.vertices));
    let Some((common, scratch)) = scratch.split_last_mut() else { return Ok(()) };
    let others = scratch.len();
    if others != 1 {
        pass.budget.check()?;
    }
    if others == 0 {
        finish(pass, next, top, free, cells);
        return Ok(());
    }
    let mut free = free.clone();
    free.remove(placings.order[top]);
    let common = next.map(|next| {
        let common = &mut common[..placings.below[others][placings.ceiling[top]] * width];
        common.fill(u64::MAX);
        placings.steps[top]
            .iter()
            .for_each(|&step| keep_safe::<S>(placings, common, next, others, placings.ceiling[top], step));
        &*common
    });
    let below = &placings.below[others];
    for second in 0..=top {
        let cells = &mut cells[below[second] * width..below[second + 1] * width];
        if others == 1 {
            finish(pass, common, second, &free, cells);
        } else {
            fill(pass, common, second, &free, scratch, cells)?;
        }
    }
    Ok(())
}

/// Moves the last seeker, who stands on `place`, and then takes the hider's move back.
#[inline(always)]
fn finish<S: Set>(pass: &Pass<S>, next: Option<&[u64]>, place: usize, free: &S, cell: &mut [u64]) {
    let (arena, width) = (pass.arena, S::width(pass.arena.vertices));
    let mut safe = free.clone();
    safe.remove(pass.placings.order[place]);
    if let Some(next) = next {
        let mut targets = if arena.game.rules().seekers_block { safe.clone() } else { arena.all.clone() };
        for &step in &pass.placings.steps[place] {
            intersect(targets.words_mut(), &next[step * width..][..width]);
        }
        safe = safe.and(&arena.ordinary().backward.image(&targets));
    }
    cell[..width].copy_from_slice(safe.words());
}

#[inline(always)]
fn intersect(ours: &mut [u64], theirs: &[u64]) {
    ours.iter_mut().zip(theirs).for_each(|(ours, theirs)| *ours &= theirs);
}

/// Intersects each cell of `common`, a table of `m` seekers below `ceiling`, with the cell of `next`
/// that has one more seeker, on `step`.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn keep_safe<S: Set>(
    placings: &Placings,
    common: &mut [u64],
    next: &[u64],
    m: usize,
    ceiling: usize,
    step: usize,
) {
    let (below, width) = (&placings.below, S::width(placings.order.len()));
    // The placings in which the new seeker is the highest lie side by side in both tables.
    let run = below[m][ceiling.min(step + 1)] * width;
    intersect(&mut common[..run], &next[below[m + 1][step] * width..][..run]);
    for top in step + 1..ceiling {
        let (common, next) = (&mut common[below[m][top] * width..], &next[below[m + 1][top] * width..]);
        if m == 1 {
            intersect(&mut common[..width], &next[step * width..][..width]);
        } else {
            keep_safe::<S>(placings, common, next, m - 1, top + 1, step);
        }
    }
}
