//! Computes a layer from a later one, and keeps its place when it is stopped.

use super::layer::Layer;
use super::placings::Placings;
use super::shown::ShownRound;
use super::stretch::{Span, Spare, Stretch};
use crate::limits::{Budget, Stop};
use crate::solve::moves::Moves;
use crate::subset::Set;

enum Unfinished<S> {
    Shown(ShownRound),
    Hidden(Box<Stretch<S>>),
}

pub(super) struct Rewinder<S> {
    spare: Option<Spare<S>>,
    /// The layer under way, with the caller's number for the later one, and the rounds between them.
    unfinished: Option<((usize, Span), Unfinished<S>)>,
}

impl<S: Set> Rewinder<S> {
    pub fn new() -> Self {
        Self { spare: None, unfinished: None }
    }

    /// The layer that lies `span` before `after`; with no hidden round, one shown round before it.
    pub fn go_back(
        &mut self,
        placings: &Placings,
        moves: &Moves<S>,
        (number, after): (usize, &[u64]),
        span: Span,
        budget: &Budget,
    ) -> Result<Layer, Stop> {
        let mut begun = match self.unfinished.take().filter(|(begun, _)| *begun == (number, span)) {
            Some((_, begun)) => begun,
            None if span.rounds == 0 => Unfinished::Shown(ShownRound::new(placings, placings.layer(budget)?)),
            None => {
                let stretch = Stretch::new(
                    placings,
                    moves,
                    (span, after),
                    placings.folding.anchors(),
                    self.spare.take(),
                    budget,
                )?;
                Unfinished::Hidden(Box::new(stretch))
            }
        };
        let ending = match &mut begun {
            Unfinished::Shown(round) => round.run(placings, Some(after), &|_, _| {}, budget),
            Unfinished::Hidden(stretch) => stretch.run(placings, moves, budget),
        };
        match (&ending, begun) {
            (Ok(_), Unfinished::Hidden(stretch)) => self.spare = Some(stretch.into_spare()),
            (Ok(_), _) => {}
            (Err(Stop::Memory), _) => self.spare = None,
            (Err(_), begun) => self.unfinished = Some(((number, span), begun)),
        }
        ending
    }
}
