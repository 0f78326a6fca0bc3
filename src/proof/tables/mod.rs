//! The all-show table and the segment tables, computed here from the rules. What the hider survives
//! with ordinary moves only, when he is shown after every round or after every stretch of hidden
//! ones, he survives when the seekers see less. Where he has no other moves, the seekers have all the
//! steps that a table gives them, and it shows him no more often than the game does, it is the game's value.

mod charts;
pub(super) mod haunts;
mod placings;
mod reserve;
mod shown;
mod steps;
mod stretch;

use std::collections::{BTreeMap, BTreeSet};

use ahash::{AHashMap, AHashSet};

use super::Rejection::Wrong;
use super::certificate::{Cut, Escape, Fact, Handover};
use super::lists::Lists;
use super::moves::still_free;
use super::symmetry::Orbits;
use super::{Checked, reject, scopes};
use crate::game::{Game, Position, Reserve, Round};
use crate::limits::{Budget, Stop};
use placings::{Layer, Placings};
use reserve::ReserveTable;
use shown::Shown;
use stretch::Stretches;

pub(super) struct Tables<'g> {
    placings: Placings<'g>,
    rewinder: Rewinder,
    reserve: Vec<ReserveTable>,
    /// For some t, the layer from which he survives t shown rounds, and whether the last would repeat for ever.
    all_show: BTreeMap<Round, Layer>,
    settled: bool,
    /// Those of the segment tables. No two are equal, and the first has the vertices on which no seeker stands.
    layers: Vec<Layer>,
    /// The layer that lies so many hidden rounds before another; 0 stands for one shown round.
    before: AHashMap<(usize, Round), usize>,
    /// For some rounds: a round, and the layer from which the hider, to move, survives through it.
    segments: AHashMap<Round, Vec<(Round, usize)>>,
    /// By the remainder of a round by the period: the layers from which he survives for ever.
    endless: AHashMap<Round, BTreeSet<usize>>,
}

/// Computes a layer from a later one.
struct Rewinder {
    shown: Shown,
    stretches: Option<Stretches>,
}

impl Rewinder {
    /// The layer before some hidden rounds, each `black` or not; with none, before one shown round.
    fn take_back(
        &mut self,
        placings: &Placings,
        after: &[u64],
        black: &[bool],
        budget: &Budget,
    ) -> Result<Layer, Stop> {
        if black.is_empty() {
            let mut new = placings.layer(budget)?;
            return self.shown.take_back(placings, after, &mut new, budget).map(|()| new);
        }
        let stretches = self.stretches.take().map_or_else(|| Stretches::new(placings, budget), Ok)?;
        self.stretches.insert(stretches).take_back(placings, after, black, budget)
    }
}

fn is_blank(layer: &[u64]) -> bool {
    layer.iter().all(|&word| word == 0)
}

fn period(game: &Game) -> Round {
    game.schedule().pattern().len() as Round
}

impl<'g> Tables<'g> {
    fn empty(game: &'g Game, orbits: Orbits, budget: &Budget) -> Result<Self, Stop> {
        let placings = Placings::new(game, orbits, budget)?;
        let (reserve, all_show, settled, layers, before, segments, endless) = Default::default();
        Ok(Self {
            rewinder: Rewinder { shown: Shown::new(&placings, budget)?, stretches: None },
            placings,
            reserve,
            all_show,
            settled,
            layers,
            before,
            segments,
            endless,
        })
    }

    /// The tables that `escape`, which lasts `through`, leans on, if it leans on any.
    pub fn new(
        game: &'g Game,
        lists: &Lists,
        escape: &Escape,
        through: Round,
        budget: &Budget,
    ) -> Checked<Option<Self>> {
        for (index, cut) in escape.segments.iter().enumerate() {
            cut.allowed(game).map_err(|flaw| Wrong(flaw).at(format!("segment table {index}")))?;
        }
        let numbered = |index| format!("reserve table {index}");
        for (index, plan) in escape.reserve_tables.iter().enumerate() {
            plan.allowed(game).map_err(|flaw| Wrong(flaw).at(numbered(index)))?;
        }
        if escape.all_show == 0 && escape.segments.is_empty() && escape.reserve_tables.is_empty()
            || game.seeker_count() == 0
        {
            return Ok(None);
        }
        let mut tables = Self::empty(game, Orbits::new(game, lists, &escape.symmetries, budget)?, budget)?;
        if escape.all_show > 0 {
            scopes::ALL_SHOW.require(game, "`all_show`").map_err(Wrong)?;
            let of_a_fact = |fact: &Fact| {
                let reserve = Reserve { black: fact.black, doubles: fact.doubles };
                Some(game.rounds_to_survive(fact.round, reserve, fact.survives?))
            };
            let of_the_start = game.rounds_to_survive(0, game.before_the_start().reserve, through);
            let asked = escape.facts.iter().filter_map(of_a_fact).chain([of_the_start]).collect();
            tables.deepen(escape.all_show, &asked, budget)?;
        }
        for &cut in &escape.segments {
            let (mut seen, mut repeats) = (AHashSet::new(), false);
            for (round, layer) in tables.segment_table(cut, 0, budget)? {
                tables.segments.entry(round).or_default().push((cut.through, layer));
                // From a layer that came before at this point of the period, he can always get back into it.
                repeats |= !seen.insert((round % period(game), layer));
                if repeats && game.last_round().is_none() {
                    tables.endless.entry(round % period(game)).or_default().insert(layer);
                }
            }
        }
        let asked = escape.facts.iter().map(|fact| fact.round).chain([0]).collect();
        for (index, plan) in escape.reserve_tables.iter().enumerate() {
            let table = ReserveTable::new(&mut tables, plan, &asked, budget)
                .map_err(|wrong| wrong.at(numbered(index)))?;
            tables.reserve.push(table);
        }
        Ok(Some(tables))
    }

    /// Takes the all-show table on to `rounds`. Of the earlier layers it keeps those that will be `asked` for.
    fn deepen(&mut self, rounds: Round, asked: &BTreeSet<Round>, budget: &Budget) -> Result<(), Stop> {
        let (mut depth, mut last) =
            self.all_show.pop_last().map_or_else(|| Ok((0, self.placings.free(budget)?)), Ok)?;
        let mut spare = None;
        while depth < rounds && !self.settled {
            budget.report(|| format!("computing layer {} of the all-show table", depth + 1));
            let mut new = spare.take().map_or_else(|| self.placings.layer(budget), Ok)?;
            self.rewinder.shown.take_back(&self.placings, &last, &mut new, budget)?;
            self.settled = new == last;
            let old = std::mem::replace(&mut last, new);
            if asked.contains(&depth) {
                self.all_show.insert(depth, old);
            } else {
                spare = Some(old);
            }
            depth += 1;
        }
        self.all_show.insert(depth, last);
        Ok(())
    }

    /// The layer from which he survives `left` shown rounds, if it is there.
    fn shown_layer(&self, left: Round) -> Option<&Layer> {
        let last = self.all_show.last_key_value().filter(|&(&depth, _)| self.settled && depth <= left);
        self.all_show.get(&left).or(last.map(|(_, layer)| layer))
    }

    /// The rounds at which the steps of a segment table begin, from its last back to `first`, with their layers.
    fn segment_table(
        &mut self,
        cut: Cut,
        first: Round,
        budget: &Budget,
    ) -> Result<Vec<(Round, usize)>, Stop> {
        let (game, mut round, mut layer, mut joints) = (self.placings.game, cut.through, 0, Vec::new());
        if self.layers.is_empty() {
            self.layers.push(self.placings.free(budget)?);
        }
        while round > first {
            let run = (1..=round).rev().take_while(|&round| !game.schedule().shows(round));
            let hidden = run.take(cut.stretch as usize).count() as Round;
            (round, layer) = (round - hidden.max(1), self.go_back(layer, hidden, budget)?);
            joints.push((round, layer));
        }
        Ok(joints)
    }

    fn go_back(&mut self, layer: usize, hidden: Round, budget: &Budget) -> Result<usize, Stop> {
        if let Some(&known) = self.before.get(&(layer, hidden)) {
            return Ok(known);
        }
        budget.report(|| format!("computing layer {} of the segment tables", self.layers.len()));
        let new = self.rewinder.take_back(
            &self.placings,
            &self.layers[layer],
            &vec![false; hidden as usize],
            budget,
        )?;
        let known = self.layers.iter().position(|old| *old == new);
        let index = known.unwrap_or(self.layers.len());
        self.layers.extend(known.is_none().then_some(new));
        self.before.insert((layer, hidden), index);
        Ok(index)
    }

    /// The layers from which the hider, to move after `round`, survives `left` more.
    fn lasting(&self, round: Round, left: Round) -> impl Iterator<Item = &Layer> {
        let segments = self.segments.get(&round).into_iter().flatten();
        let lasting = segments.filter(move |(through, _)| through - round >= left).map(|(_, layer)| layer);
        let endless = self.endless.get(&(round % period(self.placings.game))).into_iter().flatten();
        self.shown_layer(left).into_iter().chain(lasting.chain(endless).map(|&layer| &self.layers[layer]))
    }

    pub fn is_safe(&self, position: &Position, left: Round) -> bool {
        self.lasting(position.round, left).any(|layer| self.placings.meets(layer, position))
            || self.reserve.iter().any(|table| table.is_safe(&self.placings, position, left))
    }

    /// Whether one table shows that he survives `through` wherever the seekers start.
    pub fn is_every_start_safe(&self, through: Round) -> bool {
        let start = self.placings.game.before_the_start().belief;
        self.lasting(0, through).any(|layer| self.placings.meets_everywhere(layer, &start))
    }
}

/// Checks that the game's value is a capture in time in each of the `handed` positions, in which the hider
/// is to make a shown move. It goes on from any `tables` that there are for the same game.
pub(super) fn check_handover<'g>(
    game: &'g Game,
    lists: &Lists,
    (handover, handed): (&Handover, &[Position]),
    tables: Option<Tables<'g>>,
    budget: &Budget,
) -> Checked<()> {
    let (through, always_shows) = (handover.through, game.schedule().always_shows());
    let scope = if always_shows { scopes::EXACT_ALL_SHOW } else { scopes::EXACT_SEGMENTS };
    scope.require(game, "a strategy's `table`").map_err(Wrong)?;
    if game.seeker_count() == 0 || !game.reaches(through) {
        reject!("a strategy's `table` needs a seeker, and ends within the schedule");
    }
    let orbits = Orbits::new(game, lists, &handover.symmetries, budget)?;
    let mut tables = tables.map_or_else(|| Tables::empty(game, orbits, budget), Ok)?;
    let Some(first) = handed.iter().map(|position| position.round).min() else { return Ok(()) };
    let mut joints = BTreeMap::new();
    if always_shows {
        let asked: BTreeSet<Round> = handed.iter().map(|position| through - position.round).collect();
        if asked.first() < tables.all_show.keys().last() {
            (tables.all_show, tables.settled) = Default::default();
        }
        tables.deepen(through - first, &asked, budget)?;
    } else {
        let whole = Cut { through, stretch: Round::MAX };
        whole.allowed(game).map_err(Wrong)?;
        joints.extend(tables.segment_table(whole, first, budget)?);
    }
    for position in handed {
        let in_segments = || joints.get(&position.round).map(|&layer| &tables.layers[layer]);
        let layer = if always_shows { tables.shown_layer(through - position.round) } else { in_segments() };
        if layer.is_none_or(|layer| tables.placings.meets(layer, position)) {
            return Err(still_free(game, position, &format!("the table has no capture by round {through}")));
        }
    }
    Ok(())
}
