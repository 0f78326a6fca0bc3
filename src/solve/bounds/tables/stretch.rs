//! Takes a stretch of hidden rounds back, for every placing of the seekers at once: the passes, their
//! memory and their threads. [`hidden`](super::hidden) plays it from one vertex, its *origin*.
//!
//! A long stretch first takes back its last round alone, then its last two, and so on. Each of those
//! costs far less than the next, and spares it most of its questions.

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::columns::{column_words, gather, write_column};
use super::hidden::{Answers, Charts, Hidden};
use super::layer::Layer;
use super::placings::Placings;
use super::planes::Planes;
use super::segments::CHEAP_STRETCH;
use crate::game::Round;
use crate::graphs::Vertex;
use crate::limits::{Budget, Meter, Stop, Work};
use crate::solve::moves::{Channel, Moves};
use crate::subset::Set;

/// Some hidden rounds in a row.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Span {
    pub rounds: Round,
    /// Bit i: he shows a black ticket in the round that has i more after it.
    pub black: u64,
}

impl Span {
    /// From whether each round, in order, is black.
    pub fn of(rounds: impl Iterator<Item = bool>) -> Self {
        let add =
            |span: Self, black| Self { rounds: span.rounds + 1, black: span.black << 1 | u64::from(black) };
        rounds.fold(Self { rounds: 0, black: 0 }, add)
    }

    /// Its last `rounds`, which are fewer than 64.
    pub fn last(self, rounds: Round) -> Self {
        Self { rounds, black: self.black & ((1 << rounds) - 1) }
    }

    /// The moves among which he chooses in the first of the last `left` rounds.
    #[inline(always)]
    pub fn channels<S: Set>(self, moves: &Moves<S>, left: Round) -> &[Channel<S>] {
        let is_black = self.black.checked_shr(left - 1).is_some_and(|bits| bits & 1 == 1);
        if is_black { std::slice::from_ref(moves.black()) } else { moves.hidden_channels() }
    }

    /// Every move that he may make in it.
    fn any_move<S: Set>(self, moves: &Moves<S>) -> impl Iterator<Item = &Channel<S>> {
        std::iter::once(moves.ordinary()).chain((self.black != 0).then(|| moves.black()))
    }
}

pub(super) struct Stretch<S> {
    span: Span,
    /// The vertices that he can get to from an origin.
    reached: Vec<Vertex>,
    /// See [`Hidden::safe`].
    safe: Vec<Planes>,
    /// The places of the origins that this pass has not finished, with what is known of each.
    waiting: Vec<(usize, Option<Answers<S>>)>,
    spare: Spare<S>,
    /// One place of each orbit that is played.
    origins: Vec<usize>,
}

/// Memory that one stretch leaves to the next: fresh memory costs more than a pass over it.
pub(super) struct Spare<S> {
    charts: Charts,
    planes: Vec<Layer>,
    /// By vertex.
    columns: Vec<Vec<u64>>,
    answers: Vec<Answers<S>>,
    /// The short stretch whose columns these are, and whose planes are the last, if there is one.
    left_by: Option<Span>,
}

impl<S: Set> Stretch<S> {
    /// The stretch over `span` that ends in `after`, from the orbits of `origins`.
    pub fn new(
        placings: &Placings,
        moves: &Moves<S>,
        (span, after): (Span, &[u64]),
        origins: Vec<usize>,
        spare: Option<Spare<S>>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let starts = S::of(moves.vertices, origins.iter().map(|&place| placings.folding.order[place]));
        let onward =
            |set: S, _| span.any_move(moves).fold(set.clone(), |all, by| all.or(&by.forward.image(&set)));
        let reached = (0..span.rounds).fold(starts, onward);
        let new_spare = || {
            let (charts, columns) = (Charts::new(placings, budget)?, vec![Vec::new(); placings.places()]);
            Ok(Spare { charts, planes: Vec::new(), columns, answers: Vec::new(), left_by: None })
        };
        let (reached, spare) = (reached.iter().collect(), spare.map_or_else(new_spare, Ok)?);
        let mut stretch = Self { span, reached, safe: Vec::new(), waiting: Vec::new(), spare, origins };
        stretch.begin_a_pass(placings, after, budget)?;
        if stretch.spare.left_by.take() == Some(span) {
            // An origin keeps its columns if nothing has changed where he can get to from it.
            let changed = S::of(moves.vertices, stretch.safe[0].changed.iter().copied());
            let back = |set: S, _| {
                span.any_move(moves).fold(moves.empty(), |all, by| all.or(&by.backward.image(&set)))
            };
            let affected = (0..span.rounds).fold(changed, back);
            stretch.waiting.retain(|&(place, _)| affected.contains(placings.folding.order[place]));
        }
        Ok(stretch)
    }

    /// `safe` is the next of [`Hidden::safe`].
    pub fn begin_a_pass(&mut self, placings: &Placings, safe: &[u64], budget: &Budget) -> Result<(), Stop> {
        let words = Planes::words(placings, self.reached.len());
        let room = self.spare.planes.pop().filter(|room| room.len() >= words);
        let fresh = if room.is_some() { 0 } else { words };
        budget.reserve_for_a_table(8 * (fresh + 2 * placings.places() * column_words(placings)) as u64)?;
        let room = room.unwrap_or_else(|| Layer::zeroed(words));
        self.safe.push(Planes::new(placings, safe, &self.reached, room, budget)?);
        self.waiting = self.origins.iter().map(|&place| (place, None)).collect();
        Ok(())
    }

    /// The vertices from which the hider, to move, gets through the stretch safely. A stop loses little.
    pub fn run(&mut self, placings: &Placings, moves: &Moves<S>, budget: &Budget) -> Result<Layer, Stop> {
        let budget = &if placings.len() < 1 << 10 { budget.with_threads(1) } else { budget.clone() };
        loop {
            let rounds =
                if self.span.rounds > CHEAP_STRETCH { self.safe.len() as Round } else { self.span.rounds };
            self.play_the_waiting(placings, moves, rounds, budget)?;
            let mut layer = placings.layer(budget)?;
            gather(
                placings,
                &Vec::from_iter(self.spare.columns.iter().map(Vec::as_slice)),
                &mut layer,
                budget,
            )?;
            if rounds == self.span.rounds {
                return Ok(layer);
            }
            self.begin_a_pass(placings, &layer, budget)?;
        }
    }

    /// The column of each vertex, if the pass has finished with `origin`.
    pub fn done_with(&self, origin: usize) -> Option<&[Vec<u64>]> {
        self.waiting.iter().all(|&(place, _)| place != origin).then_some(&self.spare.columns)
    }

    /// Writes the columns of their orbits.
    pub fn play_the_waiting(
        &mut self,
        placings: &Placings,
        moves: &Moves<S>,
        rounds: Round,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let Self { span, safe, waiting, spare: Spare { charts, columns, answers, .. }, .. } = self;
        let (folding, workers) = (&placings.folding, budget.with_threads(waiting.len()));
        let (waiting, columns, idle) = (Mutex::new(waiting), Mutex::new(columns), Mutex::new(answers));
        let play = |origin: usize, answers: &mut Answers<S>, budget: &Budget| {
            let mut hidden =
                Hidden { placings, charts, moves, span: *span, safe, answers, meter: Meter::new(budget) };
            let plane = hidden.plane(folding.order[origin], rounds)?;
            (0..=origin).rev().take_while(|&place| folding.anchor[place] == origin).try_for_each(|place| {
                let vertex = folding.order[place] as usize;
                let mut column = std::mem::take(&mut columns.lock()[vertex]);
                column.resize(column_words(placings), 0);
                write_column(placings, plane, folding.fold[place] as usize, &mut column);
                budget.count((if place == origin { 12 * column.len() } else { 2 * placings.len() }) as Work);
                columns.lock()[vertex] = column;
                budget.check()
            })
        };
        let endings = workers.fan_out(|_, budget| {
            let next_origin = || waiting.lock().pop();
            while let Some((origin, begun)) = next_origin() {
                let mut answers =
                    begun.or_else(|| idle.lock().pop()).unwrap_or_else(|| Answers::new(placings));
                if let Err(stop) = play(origin, &mut answers, budget) {
                    waiting.lock().push((origin, Some(answers)));
                    return Err(stop);
                }
                answers.forget();
                idle.lock().push(answers);
            }
            Ok(())
        });
        endings.into_iter().collect()
    }

    pub fn into_spare(mut self) -> Spare<S> {
        self.spare.planes.extend(self.safe.into_iter().map(Planes::into_words));
        Spare { left_by: Some(self.span).filter(|span| span.rounds <= CHEAP_STRETCH), ..self.spare }
    }
}
