//! The all-show table and the segment tables, computed here from the rules. What the hider survives
//! with ordinary moves only, when he is shown after every round or after every stretch of hidden
//! ones, he survives when the seekers see less.

use std::collections::BTreeSet;

use ahash::{AHashMap, AHashSet};

use super::Rejection::Wrong;
use super::certificate::{Cut, Escape};
use super::images::Images;
use super::lists::Lists;
use super::placings::{Layer, Placings};
use super::shown::{self, before_a_show};
use super::stretch::before_a_stretch;
use super::symmetry::Orbits;
use super::{Checked, scopes};
use crate::game::{Game, Position, Round};
use crate::limits::{Budget, Stop};

pub(super) struct Tables<'g> {
    placings: Placings<'g>,
    sources: Images,
    /// No two are equal. The first has the vertices on which no seeker stands.
    layers: Vec<Layer>,
    /// The layer that lies so many hidden rounds before another; 0 stands for one shown round.
    before: AHashMap<(usize, Round), usize>,
    /// For each t, the layer from which he survives t shown rounds.
    all_show: Vec<usize>,
    /// For some rounds: a round, and the layer from which the hider, to move, survives through it.
    segments: AHashMap<Round, Vec<(Round, usize)>>,
    /// By the remainder of a round by the period: the layers from which he survives for ever.
    endless: AHashMap<Round, BTreeSet<usize>>,
}

fn period(game: &Game) -> Round {
    game.schedule().pattern().len() as Round
}

impl<'g> Tables<'g> {
    /// The tables that `escape` leans on, if it leans on any.
    pub fn new(game: &'g Game, lists: &Lists, escape: &Escape, budget: &Budget) -> Checked<Option<Self>> {
        for (index, cut) in escape.segments.iter().enumerate() {
            cut.allowed(game).map_err(|flaw| Wrong(flaw).at(format!("segment table {index}")))?;
        }
        if escape.all_show == 0 && escape.segments.is_empty() || game.seeker_count() == 0 {
            return Ok(None);
        } else if escape.all_show > 0 {
            scopes::ALL_SHOW.require(game, "`all_show`").map_err(Wrong)?;
        }
        let placings = Placings::new(game, Orbits::new(game, lists, &escape.symmetries, budget)?, budget)?;
        let (sources, layers) = (shown::sources(&placings, budget)?, vec![placings.free(budget)?]);
        let (before, segments, endless) = Default::default();
        let mut tables = Self { placings, sources, layers, before, all_show: vec![0], segments, endless };
        while !tables.is_settled() && tables.all_show.len() <= escape.all_show as usize {
            let layer = tables.go_back(tables.all_show[tables.all_show.len() - 1], 0, budget)?;
            tables.all_show.push(layer);
        }
        for &Cut { through, stretch } in &escape.segments {
            let (mut round, mut layer, mut seen, mut repeats) = (through, 0, AHashSet::new(), false);
            while round > 0 {
                let run = (1..=round).rev().take_while(|&round| !game.schedule().shows(round));
                let hidden = run.take(stretch as usize).count() as Round;
                (round, layer) = (round - hidden.max(1), tables.go_back(layer, hidden, budget)?);
                tables.segments.entry(round).or_default().push((through, layer));
                // From a layer that came before at this point of the period, he can always get back into it.
                repeats |= !seen.insert((round % period(game), layer));
                if repeats && game.schedule().last().is_none() {
                    tables.endless.entry(round % period(game)).or_default().insert(layer);
                }
            }
        }
        Ok(Some(tables))
    }

    fn go_back(&mut self, layer: usize, hidden: Round, budget: &Budget) -> Result<usize, Stop> {
        if let Some(&known) = self.before.get(&(layer, hidden)) {
            return Ok(known);
        }
        budget.report(|| format!("computing layer {} of the tables", self.layers.len()));
        let (placings, after) = (&self.placings, &self.layers[layer]);
        let new = match (hidden, placings.words) {
            (0, _) => before_a_show(placings, &self.sources, after, budget)?,
            (_, 1) => before_a_stretch::<1>(placings, after, hidden, budget)?,
            (_, 2) => before_a_stretch::<2>(placings, after, hidden, budget)?,
            (_, 3..=4) => before_a_stretch::<4>(placings, after, hidden, budget)?,
            (_, 5..=8) => before_a_stretch::<8>(placings, after, hidden, budget)?,
            _ => before_a_stretch::<16>(placings, after, hidden, budget)?,
        };
        let known = self.layers.iter().position(|old| *old == new);
        let index = known.unwrap_or(self.layers.len());
        self.layers.extend(known.is_none().then_some(new));
        self.before.insert((layer, hidden), index);
        Ok(index)
    }

    /// Whether the last layer of the all-show table would repeat for ever.
    fn is_settled(&self) -> bool {
        matches!(self.all_show[..], [.., before, last] if before == last)
    }

    /// The layers from which the hider, to move after `round`, survives `left` more.
    fn lasting(&self, round: Round, left: Round) -> impl Iterator<Item = &Layer> {
        let shown = self.all_show.get(left as usize).or(self.all_show.last().filter(|_| self.is_settled()));
        let segments = self.segments.get(&round).into_iter().flatten();
        let lasting = segments.filter(move |(through, _)| through - round >= left).map(|(_, layer)| layer);
        let endless = self.endless.get(&(round % period(self.placings.game))).into_iter().flatten();
        shown.into_iter().chain(lasting).chain(endless).map(|&layer| &self.layers[layer])
    }

    pub fn is_safe(&self, position: &Position, left: Round) -> bool {
        self.lasting(position.round, left).any(|layer| self.placings.meets(layer, position))
    }

    /// Whether one table shows that he survives `through` wherever the seekers start.
    pub fn is_every_start_safe(&self, through: Round) -> bool {
        let start = self.placings.game.before_the_start().belief;
        self.lasting(0, through).any(|layer| self.placings.meets_everywhere(layer, &start))
    }
}
