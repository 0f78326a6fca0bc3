//! The all-show table: retrograde analysis of the game in which the hider is always seen.
//!
//! Layer t holds, for each placing of the seekers, the vertices from which the hider, to move,
//! survives t rounds. It is the game's value when every round is shown and the rules are plain.
//! Otherwise it is a bound, and exact as one: seeing more never hurts the seekers, they are given
//! every step that tickets or team-mates could allow or force, and he uses ordinary moves only.
//!
//! A placing is a multiset, ranked so that all placings below a vertex come first. A layer is made
//! by moving one seeker at a time, the highest first, which leaves a table over the others' *next*
//! vertices that fits the cache. Vertices are renumbered breadth first, so a seeker's steps stay
//! near its own number and only a prefix of each such table is needed.

use multiversion::multiversion;
use parking_lot::Mutex;
use smallvec::SmallVec;

use crate::game::{Round, Seeker, Team, Vertex};
use crate::limits::{Budget, Stop};
use crate::solve::tuned::Arena;
use crate::subset::Set;

pub(in crate::solve) struct Table {
    seekers: usize,
    /// The vertices in the table's order, and each vertex's place in it.
    order: Vec<Vertex>,
    place: Vec<u32>,
    /// For each place, the places that a seeker can step to.
    steps: Vec<Vec<usize>>,
    /// For each place, one past the highest step from it or from below it.
    ceiling: Vec<usize>,
    /// `below[m][p]`: the number of placings of m seekers on the places below p.
    below: Vec<Vec<usize>>,
    layers: Vec<Vec<u64>>,
    settled: bool,
}

impl Table {
    /// The number of placings, which may be far too many.
    pub fn placings<S>(arena: &Arena<S>) -> f64 {
        (0..arena.game.seeker_count())
            .fold(1.0, |count, m| count * (arena.vertices + m) as f64 / (m + 1) as f64)
    }

    /// A table with no layer yet, for at least one seeker.
    pub fn new<S: Set>(arena: &Arena<S>, budget: &Budget) -> Result<Self, Stop> {
        if Self::placings(arena) > f64::from(u32::MAX) {
            return Err(Stop::Memory);
        }
        budget.reserve(Self::placings(arena) as u64 * 8 * 3 * S::width(arena.vertices) as u64)?;
        let order = narrow_order(arena);
        let mut place = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&vertex, index)| place[vertex as usize] = index);
        let steps_from =
            |&vertex: &Vertex| arena.reach.of(vertex).iter().map(|&to| place[to as usize] as usize).collect();
        let steps: Vec<Vec<usize>> = order.iter().map(steps_from).collect();
        let mut highest = 0;
        let ceiling = steps.iter().map(|steps| {
            highest = steps.iter().fold(highest, |highest, &to| highest.max(to + 1));
            highest
        });
        let seekers = arena.game.seeker_count();
        let mut below = vec![vec![1; order.len() + 1]; seekers + 1];
        for m in 1..=seekers {
            below[m][0] = 0;
            (0..order.len()).for_each(|p| below[m][p + 1] = below[m][p] + below[m - 1][p + 1]);
        }
        Ok(Self {
            seekers,
            order,
            place,
            ceiling: ceiling.collect(),
            steps,
            below,
            layers: Vec::new(),
            settled: false,
        })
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
        let mut places: SmallVec<[u32; 8]> =
            team.iter().map(|seeker| self.place[seeker.at() as usize]).collect();
        places.sort_unstable();
        let rank: usize =
            places.iter().zip(&self.below[1..]).map(|(&place, below)| below[place as usize]).sum();
        let width = S::width(self.order.len());
        Some(S::from_words(self.order.len(), &layer[rank * width..][..width]))
    }

    /// A placing against which no vertex of `belief` is safe for `left` rounds.
    pub fn winning_placing<S: Set>(&self, belief: &S, left: Round) -> Option<Team> {
        let mut cells = self.layers.get(left as usize)?.chunks_exact(S::width(self.order.len()));
        let mut rank =
            cells.position(|cell| cell.iter().zip(belief.words()).fold(0, |any, (a, b)| any | a & b) == 0)?;
        let seeker = |below: &Vec<usize>| {
            let place = below.partition_point(|&count| count <= rank) - 1;
            rank -= below[place];
            Seeker::on(self.order[place])
        };
        Some(self.below[1..].iter().rev().map(seeker).collect())
    }

    /// Adds a layer, or finds that the last one has settled.
    pub fn deepen<S: Set>(&mut self, arena: &Arena<S>, budget: &Budget) -> Result<(), Stop> {
        let (places, width) = (self.order.len(), S::width(self.order.len()));
        let words = self.below[self.seekers][places] * width;
        budget.reserve(8 * words as u64)?;
        let mut layer = vec![0; words];
        crate::limits::prefer_large_pages(&mut layer);
        let mut rest = &mut layer[..];
        let sizes = self.below[self.seekers - 1][1..].iter();
        let blocks: Vec<_> =
            sizes.map(|size| rest.split_off_mut(..size * width).unwrap_or_default()).enumerate().collect();
        let (blocks, last) = (Mutex::new(blocks), self.layers.last());
        let workers = if words < 1 << 13 { budget.with_threads(1) } else { budget.clone() };
        let changes = workers.fan_out(|_| {
            let mut scratch: Vec<_> =
                self.below[..self.seekers].iter().map(|below| vec![0; below[places] * width]).collect();
            let mut changed = false;
            let next_block = || blocks.lock().pop();
            while let Some((top, block)) = next_block() {
                let pass = Pass { table: self, arena, budget };
                fill(&pass, last.map(Vec::as_slice), top, &arena.all, &mut scratch, block)?;
                let start = self.below[self.seekers][top] * width;
                changed = changed || last.is_none_or(|last| last[start..][..block.len()] != *block);
            }
            Ok(changed)
        });
        drop(blocks);
        self.settled =
            !changes.into_iter().try_fold(false, |any, changed: Result<bool, Stop>| Ok(any | changed?))?;
        if !self.settled {
            self.layers.push(layer);
        }
        Ok(())
    }
}

struct Pass<'a, S> {
    table: &'a Table,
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
    let (table, width) = (pass.table, S::width(pass.arena.vertices));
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
    free.remove(table.order[top]);
    let common = next.map(|next| {
        let common = &mut common[..table.below[others][table.ceiling[top]] * width];
        common.fill(u64::MAX);
        table.steps[top]
            .iter()
            .for_each(|&step| keep_safe::<S>(table, common, next, others, table.ceiling[top], step));
        &*common
    });
    let below = &table.below[others];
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
    safe.remove(pass.table.order[place]);
    if let Some(next) = next {
        let mut targets = if arena.game.rules().seekers_block { safe.clone() } else { arena.all.clone() };
        for &step in &pass.table.steps[place] {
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
fn keep_safe<S: Set>(table: &Table, common: &mut [u64], next: &[u64], m: usize, ceiling: usize, step: usize) {
    let (below, width) = (&table.below, S::width(table.order.len()));
    // The placings in which the new seeker is the highest lie side by side in both tables.
    let run = below[m][ceiling.min(step + 1)] * width;
    intersect(&mut common[..run], &next[below[m + 1][step] * width..][..run]);
    for top in step + 1..ceiling {
        let (common, next) = (&mut common[below[m][top] * width..], &next[below[m + 1][top] * width..]);
        if m == 1 {
            intersect(&mut common[..width], &next[step * width..][..width]);
        } else {
            keep_safe::<S>(table, common, next, m - 1, top + 1, step);
        }
    }
}

/// The vertices breadth first from an outlying one, so that neighbours get close numbers.
fn narrow_order<S: Set>(arena: &Arena<S>) -> Vec<Vertex> {
    let from = |first: Vertex| {
        let (mut order, mut seen) = (Vec::new(), arena.empty());
        for root in std::iter::once(first).chain(arena.game.board().vertices()) {
            let mut found = vec![root];
            let mut done = order.len();
            loop {
                for vertex in found.drain(..) {
                    if !seen.contains(vertex) {
                        seen.insert(vertex);
                        order.push(vertex);
                    }
                }
                let Some(&vertex) = order.get(done) else { break };
                found.extend(arena.reach.of(vertex));
                done += 1;
            }
        }
        order
    };
    let mut order = from(from(0)[arena.vertices - 1]);
    order.reverse();
    order
}
