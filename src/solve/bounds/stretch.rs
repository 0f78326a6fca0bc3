//! Takes a stretch of hidden rounds back, for every placing of the seekers at once.
//!
//! The seekers see nothing in a stretch, so they play one fixed line. A line's *origins* are the
//! vertices from which some walk dodges it and ends on a safe vertex. Going back a round at a time,
//! each placing keeps the minimal sets among the origins of its lines; a larger set would never be
//! the one that the belief misses. Before the first round the hider is on one known vertex, which
//! must be an origin of every line, so there the sets are intersected.

use multiversion::multiversion;
use parking_lot::Mutex;
use smallvec::SmallVec;

use super::placings::{Layer, Placings, Successors};
use crate::game::Round;
use crate::limits::{Budget, Meter, Stop};
use crate::solve::moves::{Channel, Moves};
use crate::subset::Set;

/// The placings in one piece of work.
const PIECE: usize = 256;

/// The sets of [`PIECE`] placings. Those of the i-th take the words `starts[i]..starts[i + 1]`.
/// One round before the start of a stretch, the origins come after two sets that sum them up: the
/// vertices with a move into each of them, and their intersection.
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
    /// The origins one round earlier. A piece that lacks some of its `starts` is still to do.
    earlier: Vec<Piece>,
}

impl Stretch {
    pub fn new(rounds: Round) -> Self {
        Self { rounds, later: Vec::new(), earlier: Vec::new() }
    }

    /// The vertices from which the hider, to move, dodges every line into `after`. A stop loses
    /// only the placings under way.
    pub fn run<S: Set>(
        &mut self,
        placings: &Placings,
        moves: &Moves<S>,
        after: &[u64],
        budget: &Budget,
    ) -> Result<Layer, Stop> {
        while self.rounds > 0 {
            self.earlier.resize(placings.len().div_ceil(PIECE), Piece::default());
            let workers = budget.with_threads(budget.threads().min(self.earlier.len() / 2));
            let pass = StretchPass { placings, moves, after, later: &self.later, round: self.rounds };
            let waiting = self
                .earlier
                .iter_mut()
                .enumerate()
                .filter(|(index, piece)| piece.starts.len() <= PIECE.min(placings.len() - index * PIECE));
            let waiting = Mutex::new(waiting);
            let endings = workers.fan_out(|_, budget| {
                let meter = &mut Meter::new(budget);
                let next = || waiting.lock().next();
                while let Some((index, piece)) = next() {
                    take_back(&pass, index * PIECE, piece, meter)?;
                    if index % 64 == 63 {
                        budget.reserve_for_a_table(64 * 8 * piece.words.len() as u64)?;
                    }
                }
                Ok(())
            });
            endings.into_iter().collect::<Result<(), Stop>>()?;
            (self.later, self.rounds) = (std::mem::take(&mut self.earlier), self.rounds - 1);
        }
        let mut layer = placings.layer::<S>(budget)?;
        for (cells, piece) in layer.chunks_mut(PIECE * S::width(moves.vertices)).zip(&self.later) {
            cells.copy_from_slice(&piece.words);
        }
        Ok(layer)
    }
}

struct StretchPass<'a, S> {
    placings: &'a Placings,
    moves: &'a Moves<S>,
    after: &'a [u64],
    later: &'a [Piece],
    /// The round of the stretch that is taken back, from 1.
    round: Round,
}

impl<S: Set> StretchPass<'_, S> {
    /// The sets that a placing has at the end of the round.
    #[inline(always)]
    fn ends(&self, rank: u32) -> impl Iterator<Item = S> {
        let (rank, vertices) = (rank as usize, self.moves.vertices);
        let words = match self.later.get(rank / PIECE) {
            Some(Piece { starts, words }) => {
                &words[starts[rank % PIECE] as usize..starts[rank % PIECE + 1] as usize]
            }
            None => &self.after[rank * S::width(vertices)..][..S::width(vertices)],
        };
        words.chunks_exact(S::width(vertices)).map(move |words| S::from_words(vertices, words))
    }

    /// The safe vertices before a stretch of one round. The seekers may see his ticket, so he picks
    /// one for all their moves.
    #[inline(always)]
    fn only_round(&self, ranks: &[u32], free: &S, open: &S) -> S {
        let mut safe = self.moves.empty();
        for channel in self.moves.hidden_channels() {
            let mut dodging = free.clone();
            for &rank in ranks {
                dodging = dodging.and(
                    &channel.backward.image(&self.placings.cell::<S>(self.after, rank as usize).and(open)),
                );
            }
            safe.add_all(&dodging);
        }
        safe
    }

    /// The safe vertices before a longer stretch. The summaries settle every vertex whose moves no
    /// seeker blocks, and most of the others.
    #[inline(always)]
    fn first_round(&self, ranks: &[u32], free: &S, open: &S) -> S {
        let Channel { forward, backward } = self.moves.ordinary();
        let mut safe = free.clone();
        for entering in ranks.iter().filter_map(|&rank| self.ends(rank).next()) {
            safe = safe.and(&entering);
        }
        for vertex in backward.image(&self.moves.all.clone().minus(open)).and(&safe).iter() {
            let moves = S::of(self.moves.vertices, forward.of(vertex).iter().copied()).and(open);
            let meets = |set: S| !set.and(&moves).is_empty();
            let dodges = |&rank: &u32| {
                let mut sets = self.ends(rank).skip(1);
                sets.next().is_some_and(meets) || sets.all(meets)
            };
            if !ranks.iter().all(dodges) {
                safe.remove(vertex);
            }
        }
        safe
    }
}

/// Finishes the piece whose first placing has this rank.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn take_back<S: Set>(
    pass: &StretchPass<S>,
    first_rank: usize,
    piece: &mut Piece,
    meter: &mut Meter,
) -> Result<(), Stop> {
    let StretchPass { placings, moves, .. } = *pass;
    let backward = &moves.ordinary().backward;
    piece.starts.resize(piece.starts.len().max(1), 0);
    let (next_rank, image_work) = (first_rank + piece.starts.len() - 1, moves.image_work(&moves.all));
    let (mut placing, mut successors) = (placings.placing(next_rank), Successors::default());
    let (mut origins, mut minimal) = (Vec::new(), Vec::<S>::new());
    for _ in next_rank..placings.len().min(first_rank + PIECE) {
        let free = placings.outside(moves, &placing);
        let open = if moves.game.rules().seekers_block { &free } else { &moves.all };
        let ranks = successors.of(placings, &placing, meter.budget())?;
        Placings::advance(&mut placing);
        let mut work = 100 + 6 * ranks.len();
        if pass.round == 1 && pass.later.is_empty() {
            work += ranks.len() * image_work * moves.hidden_channels().len();
            piece.words.extend(pass.only_round(ranks, &free, open).words());
        } else if pass.round == 1 {
            piece.words.extend(pass.first_round(ranks, &free, open).words());
        } else {
            origins.clear();
            for &rank in ranks {
                for end in pass.ends(rank) {
                    origins.push(backward.image(&end.and(open)).and(&free));
                }
            }
            keep_minimal(&origins, &mut minimal, meter.budget())?;
            work += origins.len() * (image_work + 12 + minimal.len() / 8);
            if pass.round == 2 {
                let (mut entering, mut common) = (moves.all.clone(), moves.all.clone());
                for set in &minimal {
                    (entering, common) = (entering.and(&backward.image(set)), common.and(set));
                }
                piece.words.extend(entering.words().iter().chain(common.words()));
            }
            minimal.iter().for_each(|set| piece.words.extend(set.words()));
        }
        piece.starts.push(u32::try_from(piece.words.len()).map_err(|_| Stop::Memory)?);
        meter.spend(work)?;
    }
    piece.words.shrink_to_fit();
    Ok(())
}

/// Sets `minimal` to those of `sets` that hold no other. The smallest go first, so none is taken
/// back, and one that has just ruled a set out moves forward.
#[inline(always)]
fn keep_minimal<S: Set>(sets: &[S], minimal: &mut Vec<S>, budget: &Budget) -> Result<(), Stop> {
    const NONE: u32 = u32::MAX;
    let (mut least, mut most) = (u32::MAX, 0);
    let mut links: SmallVec<[u32; 256]> = SmallVec::from_elem(0, sets.len());
    for (size, set) in links.iter_mut().zip(sets) {
        *size = set.len();
        (least, most) = (least.min(*size), most.max(*size));
    }
    // A list for each size, threaded through `links`.
    let mut heads: SmallVec<[u32; 128]> =
        SmallVec::from_elem(NONE, (most + 1).saturating_sub(least) as usize);
    for (link, index) in links.iter_mut().zip(0..) {
        *link = std::mem::replace(&mut heads[(*link - least) as usize], index);
    }
    minimal.clear();
    for mut index in heads {
        while let Some(set) = sets.get(index as usize) {
            match minimal.iter().position(|smaller| smaller.is_subset(set)) {
                Some(found) => minimal.swap(found, found / 2),
                None if minimal.len() % 1024 == 1023 => minimal.push(budget.check().map(|()| set.clone())?),
                None => minimal.push(set.clone()),
            }
            index = links[index as usize];
        }
    }
    Ok(())
}
