//! Mixed strategies for a game in progress.

use std::sync::Arc;

use super::arena::Arena;
use super::course::Course;
use super::driver::{Precision, ensure_a_chance};
use super::root::{Aim, Root};
use super::search::Style;
use super::shown::Table;
use super::{Against, Bounds};
use crate::game::{Game, Position, Spot};
use crate::limits::{Budget, Stop};

/// The strategies are played once they are this close to the best.
const GAP: f64 = 0.005;

/// What the strategies from every position of a game share.
pub(crate) struct Groundwork(Arc<Table>);

/// Both sides' strategies from one position, in which the hider may be anywhere in the belief that he likes.
pub(crate) struct Tactics {
    root: Root,
    pub bounds: Bounds,
}

impl Groundwork {
    /// There is none if the game has no chance, or is too large for its bounds ever to close in a turn's time.
    pub fn new(game: &Game, budget: &Budget) -> Option<Self> {
        ensure_a_chance(game).ok()?;
        Table::new(game, Against::Best, budget).ok().flatten().map(|table| Self(Arc::new(table)))
    }

    /// It searches on one thread, so that every run finds the same strategies, and may follow on from another.
    pub fn tactics(&self, game: &Game, position: &Position, budget: &Budget) -> Result<Tactics, Stop> {
        let arena = Arena::new(game, Against::Best, Some(self.0.clone()));
        let root = Root::new(arena, position, Style::BOUNDS, budget)?;
        root.narrow(GAP, Aim::Both, &|| (), &budget.with_threads(1))?;
        Ok(Tactics { bounds: Precision::for_a_gap(GAP).bounds(&root), root })
    }
}

impl Tactics {
    /// Their play from the seekers' best start, or else from `spot`.
    pub fn course(&self, spot: Option<&Spot>) -> Course<'_> {
        Course::new(&self.root, spot)
    }
}
