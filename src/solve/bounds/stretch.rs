//! Takes a stretch of hidden rounds back, for every placing of the seekers at once.
//!
//! The seekers see nothing in a stretch, so they play one fixed line. A line's *origins* are the
//! vertices from which some walk dodges it and ends on a safe vertex. Going back a round at a time,
//! each placing keeps the minimal sets among the origins of its lines; a larger set would never be
//! the one that the belief misses. Before the first round the hider is on one known vertex, which
//! must be an origin of every line, so there the sets are intersected.

use multiversion::multiversion;
use parking_lot::Mutex;

use super::placings::{Layer, Placings};
use crate::game::Round;
use crate::limits::{Budget, Stop};
use crate::solve::tuned::Arena;
use crate::subset::{Relation, Set};

/// The placings in one piece of work.
const PIECE: usize = 256;

/// The sets of [`PIECE`] placings. Those of the i-th take the words `starts[i]..starts[i + 1]`.
#[derive(Default, Clone)]
struct Piece {
    starts: Vec<u32>,
    words: Vec<u64>,
}

pub(super) struct Stretch {
    /// The rounds still to take back.
    rounds: Round,
    /// The origins after those rounds; empty before any round is done.
    later: Vec<Piece>,
    /// The origins one round earlier. A piece with no `starts` is still to do.
    earlier: Vec<Piece>,
}

impl Stretch {
    pub fn new(rounds: Round) -> Self {
        Self { rounds, later: Vec::new(), earlier: Vec::new() }
    }

    /// The vertices from which the hider, to move, dodges every line into `after`. A stop loses
    /// only the pieces under way.
    pub fn run<S: Set>(
        &mut self,
        placings: &Placings,
        arena: &Arena<S>,
        after: &[u64],
        budget: &Budget,
    ) -> Result<Layer, Stop> {
        while self.rounds > 0 {
            self.earlier.resize(placings.len().div_ceil(PIECE), Piece::default());
            let workers = budget.with_threads(budget.threads().min(self.earlier.len() / 2));
            let pass = Pass { placings, arena, after, later: &self.later, first: self.rounds == 1, budget };
            let waiting = self.earlier.iter_mut().enumerate().filter(|(_, piece)| piece.starts.is_empty());
            let waiting = Mutex::new(waiting);
            let endings = workers.fan_out(|_| {
                let next = || waiting.lock().next();
                while let Some((index, piece)) = next() {
                    *piece = take_back(&pass, index * PIECE)?;
                    budget.check()?;
                }
                Ok(())
            });
            endings.into_iter().collect::<Result<(), Stop>>()?;
            (self.later, self.rounds) = (std::mem::take(&mut self.earlier), self.rounds - 1);
        }
        let mut layer = placings.layer::<S>(budget)?;
        for (cells, piece) in layer.chunks_mut(PIECE * S::width(arena.vertices)).zip(&self.later) {
            cells.copy_from_slice(&piece.words);
        }
        Ok(layer)
    }
}

struct Pass<'a, S> {
    placings: &'a Placings,
    arena: &'a Arena<S>,
    after: &'a [u64],
    later: &'a [Piece],
    /// Whether this is the first round of the stretch.
    first: bool,
    budget: &'a Budget,
}

impl<S: Set> Pass<'_, S> {
    /// The sets that a placing has at the end of the round.
    #[inline(always)]
    fn ends(&self, rank: u32) -> std::slice::ChunksExact<'_, u64> {
        let (rank, width) = (rank as usize, S::width(self.arena.vertices));
        let words = match self.later.get(rank / PIECE) {
            Some(Piece { starts, words }) => &words[starts[rank % PIECE] as usize..starts[rank % PIECE + 1] as usize],
            None => &self.after[rank * width..][..width],
        };
        words.chunks_exact(width)
    }

    #[inline(always)]
    fn move_back(&self, backward: &Relation<S>, end: &[u64], open: &S) -> S {
        backward.image(&S::from_words(self.arena.vertices, end).and(open))
    }
}

/// The piece whose first placing has this rank.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn take_back<S: Set>(pass: &Pass<S>, first_rank: usize) -> Result<Piece, Stop> {
    let Pass { placings, arena, .. } = *pass;
    let (mut piece, mut ranks, mut sets) = (Piece { starts: vec![0], words: Vec::new() }, Vec::new(), Vec::new());
    let mut work = 0;
    for rank in first_rank..placings.len().min(first_rank + PIECE) {
        let placing = placings.placing(rank);
        let mut free = arena.all.clone();
        placing.iter().for_each(|&place| free.remove(placings.order[place]));
        let open = if arena.game.rules().seekers_block { &free } else { &arena.all };
        ranks.clear();
        placings.next_ranks(&placing, &[], &mut ranks);
        sets.clear();
        if pass.first {
            // The seekers may see his ticket, so he picks one for all their lines.
            let mut safe = arena.empty();
            for channel in arena.hidden_channels() {
                let mut dodging = free.clone().minus(&safe);
                for &rank in &ranks {
                    if dodging.is_empty() {
                        break;
                    }
                    for end in pass.ends(rank) {
                        dodging = dodging.and(&pass.move_back(&channel.backward, end, open));
                        work += 1;
                    }
                }
                safe.add_all(&dodging);
            }
            sets.push(safe);
        } else {
            for &rank in &ranks {
                for end in pass.ends(rank) {
                    keep_minimal(&mut sets, pass.move_back(&arena.ordinary().backward, end, open).and(&free));
                    work += sets.len();
                }
            }
        }
        sets.iter().for_each(|set| piece.words.extend(set.words()));
        piece.starts.push(u32::try_from(piece.words.len()).map_err(|_| Stop::Memory)?);
        // A piece may outlast a slice of time, but not by so much that a limit is missed.
        if work > 1 << 24 {
            work = 0;
            pass.budget.check()?;
        }
    }
    piece.words.shrink_to_fit();
    Ok(piece)
}

#[inline(always)]
fn keep_minimal<S: Set>(sets: &mut Vec<S>, new: S) {
    if !sets.iter().rev().any(|old| old.is_subset(&new)) {
        sets.retain(|old| !new.is_subset(old));
        sets.push(new);
    }
}
