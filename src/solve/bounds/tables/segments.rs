//! Segment tables: retrograde analysis from one show to the one before.
//!
//! Each run of hidden rounds is cut into *stretches*, and the hider is shown to the seekers at the
//! end of each. That can only help them, as do the wider steps and the ordinary moves of the
//! all-show table, so what he survives here he survives in the game. When no run needs cutting and
//! the rules are plain, a table is the game's value wherever the seekers know his vertex. Tables for
//! different rounds share every layer that they can, and one that comes round again is not redone.
//!
//! In a game with no last round, a layer that comes again after whole periods of the schedule is one
//! that he can always get back into. So it and every layer before it last for ever.

use std::sync::Arc;

use hashbrown::HashMap;

use super::layer::{Eviction, Layer};
use super::placings::Placings;
use super::rewind::Rewinder;
use super::stretch::Span;
use crate::game::{FOREVER, Game, Round, Seeker};
use crate::limits::{Budget, Stop};
use crate::proof::certificate::Cut;
use crate::proof::scopes;
use crate::solve::moves::Moves;
use crate::subset::Set;

/// A stretch of up to this many rounds costs little more than its rounds one by one.
pub(crate) const CHEAP_STRETCH: Round = 2;
/// Each further round costs ten times as much or more, so no longer stretch is tried.
const LONGEST_STRETCH: Round = 6;

/// A layer, and the hidden rounds to go back from it; 0 stands for one shown round.
type Recipe = (usize, Round);

/// A table to compute.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    /// It must be [allowed](Cut::allowed).
    pub cut: Cut,
    /// A stretch with which the game begins is left to the search if it has no more rounds than this.
    pub searched: Round,
    pub eviction: Eviction,
}

impl From<Cut> for Plan {
    fn from(cut: Cut) -> Self {
        Self { cut, searched: 0, eviction: Eviction::Never }
    }
}

struct Table {
    cut: Cut,
    is_exact: bool,
    /// The layer that holds after each round, if one does.
    joints: Vec<Option<usize>>,
    /// For each remainder of a round by the period, the layers that last for ever. Empty if none does.
    endless: Vec<Vec<usize>>,
}

impl Table {
    fn new(game: &Game, cut: Cut, joints: Vec<Option<usize>>) -> Self {
        let (period, mut seen) = (game.schedule().pattern().len(), ahash::AHashSet::new());
        let layers = || joints.iter().enumerate().filter_map(|(round, layer)| Some((round, (*layer)?)));
        let again = |(round, layer)| (!seen.insert((round % period, layer))).then_some(round);
        let repeated = layers().rev().find_map(again).filter(|_| game.schedule().last().is_none());
        let mut endless = vec![Vec::new(); repeated.map_or(0, |_| period)];
        for (round, layer) in layers().filter(|&(round, _)| Some(round) <= repeated) {
            if !endless[round % period].contains(&layer) {
                endless[round % period].push(layer);
            }
        }
        Self { cut, is_exact: can_be_exact(game, cut.through, cut.stretch), joints, endless }
    }

    /// The layers from which the hider, to move after `round`, survives `left` more.
    #[inline(always)]
    fn lasting(&self, round: Round, left: Round) -> &[usize] {
        match self.joints.get(round as usize) {
            Some(joint @ Some(_)) if self.cut.through - round >= left => joint.as_slice(),
            _ if self.endless.is_empty() => &[],
            _ => &self.endless[round as usize % self.endless.len()],
        }
    }
}

pub(crate) struct Segments<S> {
    /// Once a table is begun.
    placings: Option<Arc<Placings>>,
    layers: Vec<Layer>,
    before: HashMap<Recipe, usize, ahash::RandomState>,
    tables: Vec<Table>,
    rewinder: Rewinder<S>,
    /// The table under way, with its joints so far.
    begun: Option<(Cut, Vec<Option<usize>>)>,
    /// The stretch that last proved the hider safe, and so is the first to try for a later round.
    enough: Round,
}

/// The hidden rounds that end in `round`, up to `most` of them.
pub(crate) fn hidden_run(game: &Game, round: Round, most: Round) -> Round {
    (1..=round).rev().take_while(|&round| !game.schedule().shows(round)).take(most as usize).count() as Round
}

/// The shortest stretch that cuts no run of hidden rounds.
fn whole_runs(game: &Game, through: Round) -> Round {
    let runs = (1..=through).scan(0, |run, round| {
        *run = if game.schedule().shows(round) { 0 } else { *run + 1 };
        Some(*run)
    });
    runs.fold(1, Round::max)
}

/// The stretch of the strongest table for `through` that is tried.
pub(crate) fn longest_stretch(game: &Game, through: Round) -> Round {
    whole_runs(game, through).min(LONGEST_STRETCH)
}

/// Where the table for a horizon ends, if the game can have one. For no last round, it looks as many whole periods
/// ahead as a table may.
pub(crate) fn last_round_of_a_table(game: &Game, horizon: Round) -> Option<Round> {
    let period = game.schedule().pattern().len() as Round;
    let through = if horizon == FOREVER { Cut::LATEST / period * period } else { horizon };
    (Cut { through, stretch: 1 }.allowed(game).is_ok() && (horizon != FOREVER || through > 0))
        .then_some(through)
}

/// Whether a table with stretches of at most `stretch` rounds can be the value of the game.
pub(crate) fn can_be_exact(game: &Game, through: Round, stretch: Round) -> bool {
    scopes::EXACT_SEGMENTS.admits(game) && whole_runs(game, through) <= stretch
}

impl<S: Set> Segments<S> {
    pub fn new() -> Self {
        let (layers, before, tables) = Default::default();
        Self {
            placings: None,
            layers,
            before,
            tables,
            rewinder: Rewinder::new(),
            begun: None,
            enough: CHEAP_STRETCH,
        }
    }

    pub fn cuts(&self) -> impl ExactSizeIterator<Item = Cut> {
        self.tables.iter().map(|table| table.cut)
    }

    /// The stretch of the next table for `through`, unless no stronger one can be had.
    pub fn next_stretch(&self, moves: &Moves<S>, through: Round) -> Option<Round> {
        let longest = longest_stretch(&moves.game, through);
        let done = self.cuts().filter(|cut| cut.through == through).map(|cut| cut.stretch).max();
        let stretch = done.map_or(self.enough.clamp(1, longest), |done| done + 1);
        (stretch <= longest).then_some(stretch)
    }

    pub fn sufficed(&mut self, stretch: Round) {
        self.enough = stretch;
    }

    /// Whether the table for `through` gives the seekers nothing that they do not have.
    pub fn are_exact(&self, through: Round) -> bool {
        self.tables.iter().any(|table| table.cut.through == through && table.is_exact)
    }

    /// Whether the exact table for `through` has kept its layer for the hider's move after `round`.
    pub fn decide(&self, round: Round, through: Round) -> bool {
        let has_it = |table: &&Table| table.cut.through == through && table.joints[round as usize].is_some();
        self.tables.iter().filter(has_it).any(|table| table.is_exact)
    }

    /// Whether no layer is evicted.
    pub fn are_whole(&self) -> bool {
        self.layers.iter().all(|layer| !layer.is_empty())
    }

    /// Computes a table. It goes on where it was stopped.
    pub fn add(
        &mut self,
        placings: &Arc<Placings>,
        moves: &Moves<S>,
        plan: Plan,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (Plan { cut, searched, eviction }, game) = (plan, &moves.game);
        let eviction = eviction.at(placings.layer_bytes() * u64::from(cut.through));
        if self.cuts().any(|known| known == cut) {
            return Ok(());
        }
        let begun = self.begun.take().filter(|(begun, _)| *begun == cut);
        let mut joints = begun.map_or_else(|| vec![None; cut.through as usize + 1], |(_, joints)| joints);
        let earliest = (0..).zip(&joints).find_map(|(round, layer)| Some((round, (*layer)?)));
        let (mut round, mut layer) = earliest.unwrap_or((cut.through, 0));
        while round > 0 {
            let hidden = hidden_run(game, round, cut.stretch);
            if hidden == round && hidden <= searched {
                break;
            }
            let is_short = || budget.reserve_for_a_table(3 * placings.layer_bytes()).is_err();
            if !self.before.contains_key(&(layer, hidden))
                && (eviction == Eviction::Always || eviction == Eviction::WhenMemoryIsShort && is_short())
            {
                self.evict(&mut joints[round as usize..], game.schedule().pattern().len());
            }
            layer = self.go_back(placings, moves, (layer, hidden), budget).inspect_err(|_| {
                self.begun = Some((cut, std::mem::take(&mut joints)));
            })?;
            round -= hidden.max(1);
            joints[round as usize] = Some(layer);
        }
        self.tables.push(Table::new(game, cut, joints));
        Ok(())
    }

    /// Frees the layers of a table under way, but for those of its earliest `period`. They are enough to go
    /// on, to see the table repeat, and in the end to play up to the first show.
    fn evict(&mut self, joints: &mut [Option<usize>], period: usize) {
        let (kept, later) = joints.split_at_mut(joints.len().min(period + 1));
        for layer in later.iter_mut().filter_map(Option::take) {
            let mut in_use = self.tables.iter().flat_map(|table| &table.joints).chain(&*kept);
            if layer > 0 && !in_use.any(|&used| used == Some(layer)) {
                self.layers[layer] = Layer::default();
                self.before.retain(|_, &mut result| result != layer);
            }
        }
    }

    fn go_back(
        &mut self,
        placings: &Arc<Placings>,
        moves: &Moves<S>,
        recipe: Recipe,
        budget: &Budget,
    ) -> Result<usize, Stop> {
        if let Some(&layer) = self.before.get(&recipe) {
            return Ok(layer);
        }
        if self.layers.is_empty() {
            self.layers.push(placings.free_layer(budget)?);
            self.placings = Some(placings.clone());
        }
        let (after, span) = ((recipe.0, &self.layers[recipe.0][..]), Span { rounds: recipe.1, black: 0 });
        let layer = self.rewinder.go_back(placings, moves, after, span, budget)?;
        let index = self.keep(layer);
        self.before.insert(recipe, index);
        Ok(index)
    }

    fn keep(&mut self, layer: Layer) -> usize {
        let known = self.layers.iter().position(|old| **old == *layer);
        self.layers.extend(known.is_none().then_some(layer));
        known.unwrap_or(self.layers.len() - 1)
    }

    /// Takes in some layers of a table that was computed elsewhere, each with its round. No table may be added later.
    pub fn adopt(&mut self, placings: Arc<Placings>, game: &Game, cut: Cut, layers: Vec<(Round, Layer)>) {
        let mut joints = vec![None; cut.through as usize + 1];
        layers.into_iter().for_each(|(round, layer)| joints[round as usize] = Some(self.keep(layer)));
        self.tables.push(Table::new(game, cut, joints));
        self.placings = Some(placings);
    }

    /// A table by which the hider, to move after `round`, survives `left` more rounds, and the
    /// vertices of `belief` from which he does.
    #[inline(always)]
    pub fn safe(&self, round: Round, team: &[Seeker], belief: &S, left: Round) -> Option<(usize, S)> {
        let (placings, mut address) = (self.placings.as_ref()?, None);
        for (index, table) in self.tables.iter().enumerate().rev() {
            for &layer in table.lasting(round, left) {
                let address = *address.get_or_insert_with(|| placings.locate(team));
                let safe = placings.within(&self.layers[layer], address, belief);
                if !safe.is_empty() {
                    return Some((index, safe));
                }
            }
        }
        None
    }
}
