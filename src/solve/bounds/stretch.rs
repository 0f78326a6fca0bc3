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

use super::layer::Layer;
use super::placings::{Address, Placings};
use super::successors::{Directory, Successors};
use crate::game::Round;
use crate::limits::{Budget, Meter, Stop, Work};
use crate::solve::moves::{Channel, Moves};
use crate::subset::Set;

/// The cells in one piece of work.
const PIECE: usize = 256;

/// The sets of [`PIECE`] cells. Those of the i-th take the words `starts[i]..starts[i + 1]`.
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
    /// For the first round, two sets for each cell that sum its origins up: the vertices with a move
    /// into each of them, and their intersection. There are none if the seekers see his ticket.
    summaries: Option<Layer>,
    /// The origins one round earlier. A piece that lacks some of its `starts` is still to do.
    earlier: Vec<Piece>,
}

impl Stretch {
    pub fn new(rounds: Round) -> Self {
        Self { rounds, later: Vec::new(), summaries: None, earlier: Vec::new() }
    }

    /// The vertices from which the hider, to move, dodges every line into `after`. A stop loses
    /// only the placings under way.
    pub fn run<S: Set>(
        &mut self,
        placings: &Placings<S>,
        directory: &Directory,
        moves: &Moves<S>,
        after: &[u64],
        budget: &Budget,
    ) -> Result<Layer, Stop> {
        while self.rounds > 0 {
            self.earlier.resize(placings.len().div_ceil(PIECE), Piece::default());
            let workers = budget.with_threads(budget.threads().min(self.earlier.len() / 2));
            let (later, round) = (&self.later, self.rounds);
            let mut pass = StretchPass { placings, directory, moves, after, later, summaries: None, round };
            if round == 1 && self.summaries.is_none() && moves.hidden_channels().len() == 1 {
                self.summaries = Some(pass.summaries(&workers)?);
            }
            pass.summaries = self.summaries.as_deref();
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
        self.summaries = None;
        let mut layer = placings.layer(budget)?;
        for (cells, piece) in layer.chunks_mut(PIECE * S::width(moves.vertices)).zip(&self.later) {
            cells.copy_from_slice(&piece.words);
        }
        Ok(layer)
    }
}

struct StretchPass<'a, S> {
    placings: &'a Placings<S>,
    directory: &'a Directory,
    moves: &'a Moves<S>,
    after: &'a [u64],
    later: &'a [Piece],
    summaries: Option<&'a [u64]>,
    /// The round of the stretch that is taken back, from 1.
    round: Round,
}

impl<S: Set> StretchPass<'_, S> {
    /// The sets that a cell has at the end of the round.
    #[inline(always)]
    fn ends(&self, cell: u32) -> impl ExactSizeIterator<Item = S> {
        let (cell, vertices) = (cell as usize, self.moves.vertices);
        let words = match self.later.get(cell / PIECE) {
            Some(Piece { starts, words }) => {
                &words[starts[cell % PIECE] as usize..starts[cell % PIECE + 1] as usize]
            }
            None => &self.after[cell * S::width(vertices)..][..S::width(vertices)],
        };
        words.chunks_exact(S::width(vertices)).map(move |words| S::from_words(vertices, words))
    }

    fn summaries(&self, budget: &Budget) -> Result<Layer, Stop> {
        let words = 2 * S::width(self.moves.vertices);
        budget.reserve_for_a_table((8 * words * self.placings.len()) as u64)?;
        let mut summaries = Layer::zeroed(words * self.placings.len());
        budget.try_for_each(summaries.chunks_mut(words * PIECE).enumerate(), |(index, piece)| {
            let sets = sum_up(self, index * PIECE, piece);
            budget.count((sets * self.moves.image_work(&self.moves.all) / budget.threads()) as Work);
            budget.check()
        })?;
        Ok(summaries)
    }

    /// The safe vertices before a stretch of one round in which the seekers see his ticket. He picks
    /// one for all their moves.
    #[inline(always)]
    fn by_ticket(&self, next: &[Address], free: &S, open: &S) -> S {
        let mut safe = self.moves.empty();
        for channel in self.moves.hidden_channels() {
            let mut dodging = free.clone();
            for &Address { cell, fold } in next {
                let end = self.placings.unfold(fold, self.placings.cell(self.after, cell));
                dodging = dodging.and(&channel.backward.image(&end.and(open)));
            }
            safe.add_all(&dodging);
        }
        safe
    }

    /// The safe vertices before a stretch. The summaries settle every vertex whose moves no seeker
    /// blocks, and most of the others.
    #[inline(always)]
    fn first_round(&self, summaries: &[u64], next: &[Address], free: &S, open: &S, work: &mut usize) -> S {
        let (placings, Channel { forward, backward }) = (self.placings, self.moves.ordinary());
        let width = S::width(self.moves.vertices);
        let summary = |cell: u32, which: usize| {
            S::from_words(self.moves.vertices, &summaries[(2 * cell as usize + which) * width..][..width])
        };
        let runs = || next.chunk_by(|a, b| a.fold == b.fold).map(|run| (run[0].fold, run));
        let (mut safe, mut common) = (free.clone(), open.clone());
        for (fold, run) in runs() {
            let (mut entering, mut inside) = (self.moves.all.clone(), self.moves.all.clone());
            for address in run {
                (entering, inside) =
                    (entering.and(&summary(address.cell, 0)), inside.and(&summary(address.cell, 1)));
            }
            (safe, common) =
                (safe.and(&placings.unfold(fold, entering)), common.and(&placings.unfold(fold, inside)));
            *work += run.len() * (1 + width / 2) + usize::from(fold > 0) * 2 * self.moves.image_work(free);
        }
        for vertex in backward.image(&self.moves.all.clone().minus(open)).and(&safe).iter() {
            if forward.of(vertex).iter().any(|&to| common.contains(to)) {
                continue;
            }
            let moves = S::of(self.moves.vertices, forward.of(vertex).iter().copied()).and(open);
            'lines: for (fold, run) in runs() {
                let moves = placings.fold(fold, &moves);
                let meets = |set: S| !set.and(&moves).is_empty();
                *work += 2 * run.len();
                for address in run.iter().filter(|address| !meets(summary(address.cell, 1))) {
                    *work += 4 + self.ends(address.cell).len();
                    if !self.ends(address.cell).all(meets) {
                        safe.remove(vertex);
                        break 'lines;
                    }
                }
            }
        }
        safe
    }
}

/// Fills the summaries of the cells from `first` on, and returns how many sets they have.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn sum_up<S: Set>(pass: &StretchPass<S>, first: usize, summaries: &mut [u64]) -> usize {
    let (moves, width, mut sets) = (pass.moves, S::width(pass.moves.vertices), 0);
    for (summary, cell) in summaries.chunks_exact_mut(2 * width).zip(first as u32..) {
        let (mut entering, mut common) = (moves.all.clone(), moves.all.clone());
        for set in pass.ends(cell) {
            (entering, common) = (entering.and(&moves.ordinary().backward.image(&set)), common.and(&set));
            sets += 1;
        }
        summary[..width].copy_from_slice(entering.words());
        summary[width..].copy_from_slice(common.words());
    }
    sets
}

/// Finishes the piece that begins with this cell.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn take_back<S: Set>(
    pass: &StretchPass<S>,
    first_cell: usize,
    piece: &mut Piece,
    meter: &mut Meter,
) -> Result<(), Stop> {
    let StretchPass { placings, directory, moves, .. } = *pass;
    let backward = &moves.ordinary().backward;
    piece.starts.resize(piece.starts.len().max(1), 0);
    let (next_cell, image_work) = (first_cell + piece.starts.len() - 1, moves.image_work(&moves.all));
    let image_work = image_work << usize::from(placings.is_folded());
    let (mut placing, mut successors) = (placings.placing(next_cell), Successors::default());
    let (mut origins, mut minimal) = (Vec::new(), Vec::<S>::new());
    for _ in next_cell..placings.len().min(first_cell + PIECE) {
        let free = placings.outside(moves, &placing);
        let open = if moves.game.rules().seekers_block { &free } else { &moves.all };
        let next = successors.of(placings, directory, &placing, meter.budget())?;
        placings.next_cell(&mut placing);
        let mut work = 60 + 2 * next.len();
        if let Some(summaries) = pass.summaries {
            piece.words.extend(pass.first_round(summaries, next, &free, open, &mut work).words());
        } else if pass.round == 1 {
            work += next.len() * image_work * moves.hidden_channels().len();
            piece.words.extend(pass.by_ticket(next, &free, open).words());
        } else {
            origins.clear();
            for &Address { cell, fold } in next {
                for end in pass.ends(cell) {
                    origins.push(backward.image(&placings.unfold(fold, end).and(open)).and(&free));
                }
            }
            keep_minimal(&origins, &mut minimal, meter.budget())?;
            work += origins.len() * (image_work + 12 + minimal.len() / 8);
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
