//! Segment tables: retrograde analysis from one show to the one before.
//!
//! Each run of hidden rounds is cut into *stretches*, and the hider is shown to the seekers at the
//! end of each. That can only help them, as do the wider steps and the ordinary moves of the
//! all-show table, so what he survives here he survives in the game. When no run needs cutting and
//! the rules are plain, a table is the game's value wherever the seekers know his vertex. Tables for
//! different rounds share every layer that they can, and one that comes round again is not redone.

use std::sync::Arc;

use hashbrown::HashMap;

use super::layer::Layer;
use super::placings::Placings;
use super::shown::ShownRound;
use super::stretch::Stretch;
use super::successors::Directory;
use crate::game::Feature::{HiddenRounds, Shows, VisibleTickets};
use crate::game::{Game, Round, Scope, Seeker};
use crate::limits::{Budget, Stop};
use crate::proof::certificate::Cut;
use crate::proof::scopes;
use crate::solve::moves::Moves;
use crate::subset::Set;

/// A layer, and the hidden rounds to go back from it; 0 stands for one shown round.
type Recipe = (usize, Round);

enum Unfinished {
    Shown(ShownRound),
    Hidden(Stretch),
}

/// The games of which a table that cuts no run is the value.
const EXACT: Scope = Scope::BASIC.with(&[HiddenRounds, Shows, VisibleTickets]);

pub(crate) struct Segments<S> {
    /// Once a table is begun.
    placings: Option<(Arc<Placings<S>>, Directory)>,
    layers: Vec<Layer>,
    before: HashMap<Recipe, usize, ahash::RandomState>,
    /// Each finished table, with the layer that holds after each round, if one does.
    tables: Vec<(Cut, Vec<Option<usize>>)>,
    unfinished: Option<(Recipe, Unfinished)>,
    /// The stretch that last proved the hider safe, and so is the first to try for a later round.
    enough: Round,
}

/// The hidden rounds that end in `round`, up to `most` of them.
fn hidden_run(game: &Game, round: Round, most: Round) -> Round {
    (1..=round).rev().take_while(|&round| !game.schedule().shows(round)).take(most as usize).count() as Round
}

/// The shortest stretch that cuts no run of hidden rounds.
fn whole_runs(game: &Game, through: Round) -> Round {
    (1..=through).map(|round| hidden_run(game, round, round)).fold(1, Round::max)
}

impl<S: Set> Segments<S> {
    pub(super) fn new() -> Self {
        let (layers, tables) = (Vec::new(), Vec::new());
        Self { placings: None, layers, before: HashMap::default(), tables, unfinished: None, enough: 0 }
    }

    pub fn cuts(&self) -> impl ExactSizeIterator<Item = Cut> {
        self.tables.iter().map(|&(cut, _)| cut)
    }

    fn longest_stretch(&self, through: Round) -> Option<Round> {
        self.cuts().filter(|cut| cut.through == through).map(|cut| cut.stretch).max()
    }

    /// The stretch of the next table for `through`, unless no stronger one can be had.
    pub fn next_stretch(&self, moves: &Moves<S>, through: Round) -> Option<Round> {
        let longest =
            if scopes::LONG_STRETCHES.admits(&moves.game) { whole_runs(&moves.game, through) } else { 1 };
        let stretch = self.longest_stretch(through).map_or(self.enough.clamp(1, longest), |done| done + 1);
        (stretch <= longest).then_some(stretch)
    }

    pub fn sufficed(&mut self, stretch: Round) {
        self.enough = stretch;
    }

    /// Whether the table for `through` gives the seekers nothing that they do not have.
    pub fn are_exact(&self, moves: &Moves<S>, through: Round) -> bool {
        let game = &moves.game;
        self.longest_stretch(through).is_some_and(|stretch| stretch >= whole_runs(game, through))
            && EXACT.admits(game)
    }

    /// Computes a table, which must be [allowed](Cut::allowed). It goes on where it was stopped.
    pub(super) fn add(
        &mut self,
        placings: &Arc<Placings<S>>,
        moves: &Moves<S>,
        cut: Cut,
        budget: &Budget,
    ) -> Result<(), Stop> {
        if self.cuts().any(|known| known == cut) {
            return Ok(());
        }
        let (mut round, mut layer, mut joints) = (cut.through, 0, vec![None; cut.through as usize + 1]);
        while round > 0 {
            let hidden = hidden_run(&moves.game, round, cut.stretch);
            (round, layer) = (round - hidden.max(1), self.go_back(placings, moves, (layer, hidden), budget)?);
            joints[round as usize] = Some(layer);
        }
        self.tables.push((cut, joints));
        Ok(())
    }

    fn go_back(
        &mut self,
        placings: &Arc<Placings<S>>,
        moves: &Moves<S>,
        recipe: Recipe,
        budget: &Budget,
    ) -> Result<usize, Stop> {
        if let Some(&layer) = self.before.get(&recipe) {
            return Ok(layer);
        }
        let (_, directory) = match &mut self.placings {
            Some(begun) => begun,
            none => none.insert((placings.clone(), Directory::new(placings, budget)?)),
        };
        if self.layers.is_empty() {
            self.layers.push(placings.free(moves, budget)?);
        }
        let (after, hidden) = (&self.layers[recipe.0], recipe.1);
        let mut begun = match self.unfinished.take().filter(|(begun, _)| *begun == recipe) {
            Some((_, begun)) => begun,
            None if hidden == 0 => Unfinished::Shown(ShownRound::new(placings, budget)?),
            None => Unfinished::Hidden(Stretch::new(hidden)),
        };
        let layer = match &mut begun {
            Unfinished::Shown(round) => round.run(placings, moves, Some(after), budget),
            Unfinished::Hidden(stretch) => stretch.run(placings, directory, moves, after, budget),
        };
        let layer =
            layer.inspect_err(|&stop| self.unfinished = (stop != Stop::Memory).then_some((recipe, begun)))?;
        let known = self.layers.iter().position(|old| **old == *layer);
        let index = known.unwrap_or(self.layers.len());
        self.layers.extend(known.is_none().then_some(layer));
        self.before.insert(recipe, index);
        Ok(index)
    }

    /// A table by which the hider, to move after `round`, survives `left` more rounds, and the
    /// vertices of `belief` from which he does.
    #[inline(always)]
    pub fn safe(&self, round: Round, team: &[Seeker], belief: &S, left: Round) -> Option<(usize, S)> {
        let ((placings, _), mut address) = (self.placings.as_ref()?, None);
        self.tables.iter().enumerate().rev().find_map(|(index, (cut, joints))| {
            let layer = (*joints.get(round as usize)?).filter(|_| cut.through - round >= left)?;
            let address = *address.get_or_insert_with(|| placings.locate(team));
            let safe = placings.within(&self.layers[layer], address, belief);
            (!safe.is_empty()).then_some((index, safe))
        })
    }
}
