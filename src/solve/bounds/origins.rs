//! Takes one hidden round back, for one placing of the seekers.
//!
//! The seekers see nothing in a stretch, so they play one fixed line. A line's *origins* are the
//! vertices from which some walk dodges it and ends on a safe vertex. Going back a round at a time,
//! each placing keeps the minimal sets among the origins of its lines; a larger set would never be
//! the one that the belief misses. Before the first round the hider is on one known vertex, which
//! must be an origin of every line, so there the sets are intersected.
//!
//! Away from the seekers nothing stops a walk, so the last two passes need no lists there. In round r,
//! the *summary* of a cell is two sets: the vertices with a walk of r moves into each of its origins,
//! whoever stands in the way, and the intersection of its origins. Summaries settle most vertices, and
//! the lists are kept only for the rest.

use std::ops::Range;

use multiversion::multiversion;

use super::antichains::{add_if_minimal, keep_minimal};
use super::placings::{Address, Placings};
use super::successors::{Directory, Successors};
use crate::game::Round;
use crate::limits::{Meter, Stop};
use crate::solve::moves::{Channel, Moves};
use crate::subset::Set;

/// The cells in one piece of work.
pub(super) const PIECE: usize = 256;

/// The sets of up to [`PIECE`] cells. Those of the i-th take the words `starts[i]..starts[i + 1]`.
#[derive(Clone)]
pub(super) struct Piece {
    starts: Vec<u32>,
    words: Vec<u64>,
}

impl Default for Piece {
    fn default() -> Self {
        Self { starts: vec![0], words: Vec::new() }
    }
}

impl Piece {
    /// The cells that are finished.
    pub fn done(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn bytes(&self) -> u64 {
        8 * self.words.len() as u64
    }
}

pub(super) struct StretchPass<'a, S> {
    pub placings: &'a Placings<S>,
    pub directory: &'a Directory,
    pub moves: &'a Moves<S>,
    /// The safe vertices after the stretch.
    pub after: &'a [u64],
    /// The origins at the end of the round; empty in the last.
    pub later: &'a [Piece],
    /// Their summaries, in rounds 1 and 2. There are none if the seekers see his ticket.
    pub summaries: &'a [u64],
    /// The round of the stretch that is taken back, from 1.
    pub round: Round,
}

/// One placing, before the round.
struct Spot<'a, S> {
    /// The vertices on which no seeker stands, and those that none blocks.
    free: &'a S,
    open: &'a S,
    next: &'a [Address],
    work: usize,
}

/// The addresses that have one fold and come together.
#[inline(always)]
fn runs(next: &[Address]) -> impl Iterator<Item = &[Address]> {
    next.chunk_by(|a, b| a.fold == b.fold)
}

impl<S: Set> StretchPass<'_, S> {
    /// The sets that a cell has at the end of the round.
    #[inline(always)]
    fn ends(&self, cell: u32) -> impl ExactSizeIterator<Item = S> {
        let (cell, vertices, width) = (cell as usize, self.moves.vertices, S::width(self.moves.vertices));
        let words = match self.later.get(cell / PIECE) {
            Some(Piece { starts, words }) => {
                &words[starts[cell % PIECE] as usize..starts[cell % PIECE + 1] as usize]
            }
            None if self.summaries.is_empty() => &self.after[cell * width..][..width],
            // The same set, where it has just been read.
            None => &self.summaries[(2 * cell + 1) * width..][..width],
        };
        words.chunks_exact(S::width(vertices)).map(move |words| S::from_words(vertices, words))
    }

    #[inline(always)]
    fn summary(&self, cell: u32) -> [S; 2] {
        let (vertices, width) = (self.moves.vertices, S::width(self.moves.vertices));
        let (entering, common) = self.summaries[2 * width * cell as usize..][..2 * width].split_at(width);
        [S::from_words(vertices, entering), S::from_words(vertices, common)]
    }

    /// The summary of all the next placings together.
    #[inline(always)]
    fn summary_of_all(&self, spot: &mut Spot<S>) -> [S; 2] {
        let (all, placings) = (&self.moves.all, self.placings);
        let (mut entering, mut common) = (all.clone(), all.clone());
        for run in runs(spot.next) {
            let (mut into, mut inside) = (all.clone(), all.clone());
            for address in run {
                let summary = self.summary(address.cell);
                (into, inside) = (into.and(&summary[0]), inside.and(&summary[1]));
            }
            entering = entering.and(&placings.unfold(run[0].fold, into));
            common = common.and(&placings.unfold(run[0].fold, inside));
            spot.work += run.len() * (1 + all.words().len() / 2) + 3 * self.moves.image_work(all);
        }
        [entering, common]
    }

    /// The safe vertices before a stretch of one round in which the seekers see his ticket. He picks
    /// one for all their moves.
    #[inline(always)]
    fn by_ticket(&self, spot: &mut Spot<S>) -> S {
        let mut safe = self.moves.empty();
        for channel in self.moves.hidden_channels() {
            let mut dodging = spot.free.clone();
            for &Address { cell, fold } in spot.next {
                let end = self.placings.unfold(fold, self.placings.cell(self.after, cell));
                dodging = dodging.and(&channel.backward.image(&end.and(spot.open)));
            }
            safe.add_all(&dodging);
            spot.work += spot.next.len() * (4 + self.moves.image_work(&safe));
        }
        safe
    }

    /// The safe vertices before a stretch. Only those with a blocked move need the lists.
    #[inline(always)]
    fn first_round(&self, spot: &mut Spot<S>) -> S {
        let ([entering, common], Channel { forward, backward }) =
            (self.summary_of_all(spot), self.moves.ordinary());
        let (mut safe, common) = (entering.and(spot.free), common.and(spot.open));
        for vertex in backward.image(&self.moves.all.clone().minus(spot.open)).and(&safe).iter() {
            if forward.of(vertex).iter().any(|&to| common.contains(to)) {
                continue;
            }
            'lines: for run in runs(spot.next) {
                let legal = forward.of(vertex).iter().copied().filter(|&to| spot.open.contains(to));
                let moves = self.placings.fold(run[0].fold, legal);
                let meets = |set: S| !set.and(&moves).is_empty();
                spot.work += 10 + 2 * run.len();
                for address in run {
                    let [_, common] = self.summary(address.cell);
                    if !meets(common) && !self.ends(address.cell).inspect(|_| spot.work += 3).all(meets) {
                        safe.remove(vertex);
                        break 'lines;
                    }
                }
            }
        }
        safe
    }

    /// The summary for round 1, with the `origins` that it still needs. Those may lack vertices, but
    /// each is right about the moves of every vertex that a seeker could have blocked in round 1, unless
    /// the vertex has a move into all of them that none could.
    #[inline(always)]
    fn second_round(&self, spot: &mut Spot<S>, origins: &mut Vec<S>, part: &mut Vec<S>) -> [S; 2] {
        let (moves, Channel { forward, backward }) = (self.moves, self.moves.ordinary());
        let [entering, common] = self.summary_of_all(spot);
        let sure = backward.image(&common.clone().and(spot.open)).and(spot.free);
        // Where a seeker stands now, or may have blocked him a round ago.
        let (mut taken, mut blockable) = (moves.all.clone().minus(spot.free), moves.empty());
        if moves.game.rules().seekers_block {
            taken
                .iter()
                .flat_map(|at| &self.placings.steps_into[at as usize])
                .for_each(|&from| blockable.insert(from));
            taken.add_all(&backward.image(&taken));
            taken.add_all(&blockable);
        }
        let doubtful =
            backward.image(&taken).and(&entering).minus(&backward.image(&sure.clone().minus(&blockable)));
        spot.work += 4 * moves.image_work(&sure);
        origins.clear();
        if doubtful.is_empty() {
            return [entering, sure];
        }
        let halfway = forward.image(&doubtful).and(spot.free).minus(&sure);
        let targets = forward.image(&halfway).and(spot.open);
        for run in runs(spot.next) {
            let targets = self.placings.fold_set(run[0].fold, &targets);
            part.clear();
            for address in run {
                for end in self.ends(address.cell) {
                    add_if_minimal(part, end.and(&targets));
                    spot.work += 4 + part.len() / 2;
                }
            }
            for end in part.drain(..) {
                let mut set = backward.image(&self.placings.unfold(run[0].fold, end)).and(&halfway);
                set.add_all(&sure);
                add_if_minimal(origins, set);
                spot.work += 10 + 2 * moves.image_work(&sure) + origins.len();
            }
        }
        let (mut dodging, mut common) = (doubtful.clone(), moves.all.clone());
        for set in &*origins {
            (dodging, common) = (dodging.and(&backward.image(set)), common.and(set));
        }
        [entering.minus(&doubtful.minus(&dodging)), common]
    }

    /// The origins of every line, before a later round.
    #[inline(always)]
    fn later_round(&self, spot: &mut Spot<S>, origins: &mut Vec<S>) {
        let backward = &self.moves.ordinary().backward;
        origins.clear();
        for &Address { cell, fold } in spot.next {
            for end in self.ends(cell) {
                origins.push(backward.image(&self.placings.unfold(fold, end).and(spot.open)).and(spot.free));
            }
        }
        spot.work += origins.len() * (12 + self.moves.image_work(spot.free));
    }
}

/// Fills the summaries of the cells from `first` on, and returns the work.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn sum_up<S: Set>(pass: &StretchPass<S>, first: usize, summaries: &mut [u64]) -> usize {
    let (moves, width, mut images) = (pass.moves, S::width(pass.moves.vertices), 0);
    for (summary, cell) in summaries.chunks_exact_mut(2 * width).zip(first as u32..) {
        let (mut entering, mut common) = (moves.all.clone(), moves.all.clone());
        for mut set in pass.ends(cell) {
            common = common.and(&set);
            for _ in 0..pass.round {
                (set, images) = (moves.ordinary().backward.image(&set), images + 1);
            }
            entering = entering.and(&set);
        }
        summary[..width].copy_from_slice(entering.words());
        summary[width..].copy_from_slice(common.words());
    }
    images * moves.image_work(&moves.all)
}

/// Finishes the piece of these cells. In round 1 `output` takes their safe vertices, and in round 2
/// their summaries.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn take_back<S: Set>(
    pass: &StretchPass<S>,
    cells: Range<usize>,
    piece: &mut Piece,
    output: &mut [u64],
    meter: &mut Meter,
) -> Result<(), Stop> {
    let (StretchPass { placings, directory, moves, .. }, width) = (pass, S::width(pass.moves.vertices));
    let (mut placing, mut successors) = (placings.placing(cells.start + piece.done()), Successors::default());
    let (mut origins, mut scratch) = (Vec::new(), Vec::new());
    for index in piece.done()..cells.len() {
        let free = &placings.outside(moves, &placing);
        let open = if moves.game.rules().seekers_block { free } else { &moves.all };
        let next = successors.of(placings, directory, &placing, meter.budget())?;
        placings.next_cell(&mut placing);
        let spot = &mut Spot { free, open, next, work: 60 + 2 * next.len() };
        if pass.round == 1 {
            let safe = if pass.summaries.is_empty() { pass.by_ticket(spot) } else { pass.first_round(spot) };
            output[index * width..][..width].copy_from_slice(safe.words());
        } else if pass.round == 2 {
            let summary = pass.second_round(spot, &mut origins, &mut scratch);
            for (words, set) in output[2 * index * width..].chunks_exact_mut(width).zip(&summary) {
                words.copy_from_slice(set.words());
            }
            origins.extend(origins.is_empty().then(|| summary[1].clone()));
        } else {
            pass.later_round(spot, &mut scratch);
            keep_minimal(&scratch, &mut origins, meter.budget())?;
            spot.work += scratch.len() * origins.len() / 8;
        }
        origins.iter().for_each(|set| piece.words.extend(set.words()));
        piece.starts.push(u32::try_from(piece.words.len()).map_err(|_| Stop::Memory)?);
        meter.spend(spot.work)?;
    }
    piece.words.shrink_to_fit();
    Ok(())
}
