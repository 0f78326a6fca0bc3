//! The all-show bound: what the hider survives when he is always shown, and makes ordinary moves
//! only, he survives under any schedule. The table is computed here, from the rules.

use super::Checked;
use super::placings::{Layer, Placings};
use crate::game::{Game, Position, Round};
use crate::limits::Budget;

#[derive(Default)]
pub(super) struct AllShow<'g> {
    placings: Option<Placings<'g>>,
    /// `layers[t]` has the vertices from which he survives t rounds.
    layers: Vec<Layer>,
    /// Whether the last layer would repeat for ever.
    settled: bool,
}

impl<'g> AllShow<'g> {
    pub fn new(game: &'g Game, rounds: Round, budget: &Budget) -> Checked<Self> {
        if rounds == 0 || game.seeker_count() == 0 {
            return Ok(Self::default());
        }
        let placings = Placings::new(game, budget)?;
        let (mut layers, mut settled) = (vec![placings.free()], false);
        while !settled && layers.len() <= rounds as usize {
            budget.report(|| format!("computing round {} of the all-show table", layers.len()));
            let next = placings.before_a_show(&layers[layers.len() - 1], budget)?;
            settled = layers.last() == Some(&next);
            layers.push(next);
        }
        Ok(Self { placings: Some(placings), layers, settled })
    }

    pub fn is_safe(&self, position: &Position, left: Round) -> bool {
        let layer = self.layers.get(left as usize).or(self.layers.last().filter(|_| self.settled));
        self.placings.as_ref().zip(layer).is_some_and(|(placings, layer)| placings.meets(layer, position))
    }
}
