//! All that a leader can lead to.
//!
//! Take any real turn. At each vertex, follow the branch that seals it if the turn does, and give each of
//! its sources to a seeker that really blocks it or moves to it. No test below cuts that branch off unless
//! the turn falls short of the bar, and at its end each seeker's real vertex is among its `ends`.

use multiversion::multiversion;

use super::Leader;
use super::set::Vertices;
use crate::game::Game;
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};
use crate::proof::Checked;
use crate::proof::certificate::Pace;
use crate::proof::images::Images;

/// The hider's ordinary moves, and the seekers' reach.
pub(super) struct Steps<const WORDS: usize> {
    pub all: Vertices<WORDS>,
    sources: Vec<Vertices<WORDS>>,
    moves: Images,
    reach: Vec<Vertices<WORDS>>,
    reached_from: Vec<Vertices<WORDS>>,
    seekers_block: bool,
}

/// One seeker in the course of a turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Mover<const WORDS: usize> {
    /// It blocks one of these, if there are any, and moves to one of `ends`.
    blocks: Vertices<WORDS>,
    ends: Vertices<WORDS>,
    /// It can clear `room` more vertices, all in `open`.
    open: Vertices<WORDS>,
    room: u32,
    first: Option<Vertex>,
}

impl<const WORDS: usize> Mover<WORDS> {
    pub fn new(blocks: Vertices<WORDS>, ends: Vertices<WORDS>) -> Self {
        Self { blocks, ends, open: blocks | ends, room: 1 + u32::from(!blocks.is_empty()), first: None }
    }
}

impl<const WORDS: usize> Steps<WORDS> {
    pub fn new(game: &Game, budget: &Budget) -> Result<Self, Stop> {
        let (all, mut moves) = (Vertices::from_iter(game.board().vertices()), Vec::new());
        all.iter().for_each(|from| game.hider_rides(from, false, |_, to| moves.push((from, to))));
        let mut sources = vec![Vertices::NONE; game.board().len()];
        moves
            .iter()
            .for_each(|&(from, to)| sources[to as usize] = sources[to as usize] | Vertices::only(from));
        let reach: Vec<Vertices<WORDS>> =
            all.iter().map(|from| game.seeker_reach(from).into_iter().collect()).collect();
        let reached_from = all
            .iter()
            .map(|to| all.iter().filter(|&from| reach[from as usize].contains(to)).collect())
            .collect();
        let (moves, seekers_block) = (Images::new(WORDS, moves, budget)?, game.rules().seekers_block);
        Ok(Self { all, sources, moves, reach, reached_from, seekers_block })
    }

    /// The vertices from which the hider can move to `vertex`.
    #[inline(always)]
    pub fn sources(&self, vertex: Vertex) -> Vertices<WORDS> {
        self.sources[vertex as usize]
    }

    /// The vertices whose sources are all `clear`.
    #[inline(always)]
    pub fn sealed_by(&self, clear: Vertices<WORDS>) -> Vertices<WORDS> {
        let mut reached = Vertices::NONE;
        self.moves.add(&(self.all - clear).0, &mut reached.0);
        self.all - reached
    }

    /// A seeker that stands on one of `places`.
    pub fn mover_on(&self, places: Vertices<WORDS>) -> Mover<WORDS> {
        let ends = places.iter().fold(Vertices::NONE, |ends, from| ends | self.reach[from as usize]);
        Mover::new(if self.seekers_block { places } else { Vertices::NONE }, ends)
    }

    /// `mover`, once it is known to block `vertex` or to move to it.
    #[inline(always)]
    fn clearing(&self, mover: Mover<WORDS>, vertex: Vertex) -> Mover<WORDS> {
        let onward = if mover.blocks.contains(vertex) { self.reach[vertex as usize] } else { Vertices::NONE };
        let here = mover.ends & Vertices::only(vertex);
        match mover.first {
            Some(first) => {
                Mover { ends: here | onward & Vertices::only(first), open: Vertices::NONE, room: 0, ..mover }
            }
            None => {
                let open = onward | self.reached_from[vertex as usize] & mover.blocks;
                Mover { ends: here | onward, open, room: mover.room - 1, first: Some(vertex), ..mover }
            }
        }
    }

    /// Visits leaders that include every turn of `movers` that seals at least `bar` vertices, if the
    /// hider's move could not end in `clear`.
    pub fn turns(
        &self,
        clear: Vertices<WORDS>,
        movers: Vec<Mover<WORDS>>,
        bar: u32,
        budget: &Budget,
        visit: &mut dyn FnMut(Leader<WORDS>) -> Checked<()>,
    ) -> Checked<()> {
        let mut turn = Dealing { steps: self, movers, bar, budget, branches: 0, visit };
        branch(&mut turn, Vertices::NONE, clear, self.all, Vertices::NONE)
    }
}

struct Dealing<'a, const WORDS: usize> {
    steps: &'a Steps<WORDS>,
    movers: Vec<Mover<WORDS>>,
    bar: u32,
    budget: &'a Budget,
    branches: usize,
    visit: &'a mut dyn FnMut(Leader<WORDS>) -> Checked<()>,
}

/// What one sealed vertex is worth, to be shared among the sources that it lacks.
const WHOLE: u32 = 240;

/// Gives the vertices of `needed` to the seekers, and then decides on the `undecided` vertices. None of
/// `unsealed` is sealed in this branch.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn branch<const WORDS: usize>(
    turn: &mut Dealing<WORDS>,
    needed: Vertices<WORDS>,
    clear: Vertices<WORDS>,
    mut undecided: Vertices<WORDS>,
    mut unsealed: Vertices<WORDS>,
) -> Checked<()> {
    let steps = turn.steps;
    turn.branches += 1;
    turn.budget.poll(turn.branches)?;
    if let Some(vertex) = needed.iter().next() {
        let (needed, clear) = (needed - Vertices::only(vertex), clear | Vertices::only(vertex));
        for index in 0..turn.movers.len() {
            let mover = turn.movers[index];
            // Two equal seekers can change parts.
            if mover.open.contains(vertex) && !turn.movers[..index].contains(&mover) {
                turn.movers[index] = steps.clearing(mover, vertex);
                branch(turn, needed, clear, undecided, unsealed)?;
                turn.movers[index] = mover;
            }
        }
        return Ok(());
    }
    let sealed = steps.sealed_by(clear);
    let (open, room) =
        turn.movers.iter().fold((clear, 0), |(open, room), one| (open | one.open, room + one.room));
    let (wanted, lacking) = (turn.bar.saturating_sub(sealed.len()), |vertex| steps.sources(vertex) - clear);
    undecided = (undecided & steps.sealed_by(open)) - sealed;
    if !(sealed & unsealed).is_empty() || undecided.len() < wanted {
        return Ok(());
    }
    undecided = undecided.iter().filter(|&vertex| lacking(vertex).len() <= room).collect();
    // The vertices that get sealed are worth no more than the shares of the sources that get cleared.
    let (mut shares, share) = ([[0; 64]; WORDS], |vertex| WHOLE.div_ceil(lacking(vertex).len()));
    let shares = shares.as_flattened_mut();
    for vertex in undecided.iter() {
        let share = share(vertex);
        lacking(vertex).iter().for_each(|source| shares[source as usize] += share);
    }
    while wanted == 0 || undecided.len() >= wanted && most_shares(turn, shares) >= wanted * WHOLE {
        let Some(fewest) = undecided.iter().map(|vertex| lacking(vertex).len()).min() else {
            return (turn.visit)(Leader { sealed, places: turn.movers.iter().map(|one| one.ends).collect() });
        };
        let nearest = undecided.iter().filter(|&vertex| lacking(vertex).len() == fewest);
        let worth =
            |needed: &Vertices<WORDS>| needed.iter().map(|source| shares[source as usize]).sum::<u32>();
        let needed = nearest.map(lacking).max_by_key(worth).unwrap_or(Vertices::NONE);
        branch(turn, needed, clear, undecided, unsealed)?;
        // Otherwise those sources are not all cleared, and no vertex that lacks them all is sealed.
        for vertex in undecided.iter().filter(|&vertex| (needed - lacking(vertex)).is_empty()) {
            (undecided, unsealed) = (undecided - Vertices::only(vertex), unsealed | Vertices::only(vertex));
            let share = share(vertex);
            lacking(vertex).iter().for_each(|source| shares[source as usize] -= share);
        }
    }
    Ok(())
}

/// No less than the shares of the vertices that the seekers can still clear. Of equal seekers, each has
/// a different vertex as the one with its largest share.
#[inline(always)]
fn most_shares<const WORDS: usize>(turn: &Dealing<WORDS>, shares: &[u32]) -> u32 {
    let (mut total, share) = (0, |vertex: Vertex| shares[vertex as usize]);
    for equals in turn.movers.chunk_by(|a, b| a == b) {
        let (mover, mut best) = (equals[0], [0; Pace::MOST_SEEKERS]);
        let best = &mut best[..equals.len()];
        for vertex in mover.open.iter() {
            let mut both = share(vertex);
            if mover.room * both > best[equals.len() - 1] {
                if mover.room == 2 {
                    let others = turn.steps.clearing(mover, vertex).open.iter();
                    both +=
                        others.filter(|&at| (share(at), at) < (both, vertex)).map(share).max().unwrap_or(0);
                }
                best.iter_mut().for_each(|best| (*best, both) = (both.max(*best), both.min(*best)));
            }
        }
        total += best.iter().sum::<u32>();
    }
    total
}
