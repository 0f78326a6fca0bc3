//! Takes a stretch of hidden rounds back, for every placing of the seekers at once: the passes, their
//! memory and their threads. [`origins`](super::origins) has what a pass does for one placing.

use parking_lot::Mutex;

use super::layer::Layer;
use super::origins::{PIECE, Piece, StretchPass, sum_up, take_back};
use super::placings::Placings;
use super::successors::Directory;
use crate::game::Round;
use crate::limits::{Budget, Meter, Stop, Work};
use crate::solve::moves::Moves;
use crate::subset::Set;

pub(super) struct Stretch {
    /// The rounds still to take back.
    rounds: Round,
    /// The origins after those rounds, which are empty before any round is done, and their summaries.
    later: Vec<Piece>,
    summaries: Option<Layer>,
    /// The origins one round earlier, and their summaries or the finished layer.
    earlier: Vec<Piece>,
    output: Option<Layer>,
}

/// Room for summaries, which is used again: fresh memory costs more than a pass over it.
#[derive(Default)]
pub(super) struct Spare(Vec<Layer>);

impl Spare {
    fn take(&mut self, words: usize, budget: &Budget) -> Result<Layer, Stop> {
        let fresh = || budget.reserve_for_a_table(8 * words as u64).map(|()| Layer::zeroed(words));
        self.0.pop().map_or_else(fresh, Ok)
    }
}

impl Stretch {
    pub fn new(rounds: Round) -> Self {
        Self { rounds, later: Vec::new(), summaries: None, earlier: Vec::new(), output: None }
    }

    /// The vertices from which the hider, to move, dodges every line into `after`. A stop loses
    /// only the placings under way.
    pub fn run<S: Set>(
        &mut self,
        (placings, directory): (&Placings<S>, &Directory),
        moves: &Moves<S>,
        after: &[u64],
        spare: &mut Spare,
        budget: &Budget,
    ) -> Result<Layer, Stop> {
        let (pieces, width) = (placings.len().div_ceil(PIECE), S::width(moves.vertices));
        let workers = budget.with_threads(budget.threads().min(pieces / 2));
        loop {
            let (later, round) = (&self.later, self.rounds);
            let mut pass = StretchPass { placings, directory, moves, after, later, summaries: &[], round };
            if round <= 2 && self.summaries.is_none() && moves.hidden_channels().len() == 1 {
                let mut summaries = spare.take(2 * after.len(), budget)?;
                workers.try_for_each(
                    summaries.chunks_mut(2 * width * PIECE).enumerate(),
                    |(index, piece)| {
                        budget.count((sum_up(&pass, index * PIECE, piece) / workers.threads()) as Work);
                        budget.check()
                    },
                )?;
                self.summaries = Some(summaries);
            }
            pass.summaries = self.summaries.as_deref().unwrap_or_default();
            let output = match (&mut self.output, round) {
                (Some(output), _) => output,
                (none, 1) => none.insert(placings.layer(budget)?),
                (none, 2) => none.insert(spare.take(2 * after.len(), budget)?),
                (none, _) => none.insert(Layer::default()),
            };
            self.earlier.resize(pieces, Piece::default());
            run_pass(&pass, &mut self.earlier, output, &workers)?;
            spare.0.extend(self.summaries.take());
            match (self.output.take(), round) {
                (Some(layer), 1) => return Ok(layer),
                (output, _) => self.summaries = output.filter(|_| round == 2),
            }
            (self.later, self.rounds) = (std::mem::take(&mut self.earlier), round - 1);
        }
    }
}

/// Finishes each of `pieces`, with its part of `output`.
fn run_pass<S: Set>(
    pass: &StretchPass<S>,
    pieces: &mut [Piece],
    mut output: &mut [u64],
    budget: &Budget,
) -> Result<(), Stop> {
    let (cells, words_each) = (pass.placings.len(), output.len() / pass.placings.len());
    let waiting = pieces.iter_mut().zip((0..cells).step_by(PIECE)).filter_map(|(piece, first)| {
        let cells = first..cells.min(first + PIECE);
        let output = output.split_off_mut(..cells.len() * words_each)?;
        (piece.done() < cells.len()).then_some((cells, piece, output))
    });
    let waiting = Mutex::new(waiting);
    let endings = budget.fan_out(|_, budget| {
        let (meter, next) = (&mut Meter::new(budget), || waiting.lock().next());
        while let Some((cells, piece, output)) = next() {
            take_back(pass, cells.clone(), piece, output, meter)?;
            if cells.end.is_multiple_of(64 * PIECE) {
                budget.reserve_for_a_table(64 * piece.bytes())?;
            }
        }
        Ok(())
    });
    endings.into_iter().collect()
}
