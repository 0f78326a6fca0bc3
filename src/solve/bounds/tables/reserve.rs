//! Reserve tables: [segment tables](super::segments) in which the hider spends his reserve.
//!
//! There is a layer for each round and each number of double moves. He shows a black ticket in the rounds
//! of a fixed plan, and may begin any stretch with a double move, whose first half the seekers are shown.
//! He also chooses each stretch's length, since a short one lets him put off a double move until he needs it.
//! A double move is then one more move in front of a layer with one fewer, and costs next to nothing.
//! All of that is open to the real hider, so under every rule of the printed game he survives what he
//! survives here.

use std::sync::Arc;

use super::layer::Layer;
use super::placings::{Placings, keep_within};
use super::rewind::Rewinder;
use super::stretch::Span;
use super::tiles::{BATCH, Rule, Tiles};
use crate::game::{Game, Reserve, Round};
use crate::limits::{Budget, Stop, Work};
use crate::proof::certificate::ReservePlan;
use crate::solve::moves::{Moves, Node};
use crate::subset::Set;

struct Table {
    plan: ReservePlan,
    last: Round,
    /// From the last round back, and in each by the number of double moves. One with no vertex has no words.
    layers: Vec<Layer>,
    /// Likewise for a hider who begins with a single move, until the round before has used it.
    singly: Vec<Layer>,
    /// How many lengths of stretch the next of those has had, and what they have come to.
    so_far: (Round, Layer),
}

impl Table {
    fn new(game: &Game, plan: ReservePlan) -> Self {
        let (layers, singly, so_far) = Default::default();
        Self { plan, last: game.last_round_with(Reserve::default()), layers, singly, so_far }
    }

    fn place(&self, round: Round, doubles: u32) -> usize {
        (self.last - round) as usize * (self.plan.doubles as usize + 1) + doubles as usize
    }

    /// The round and the double moves of the layer that comes next, unless all are there.
    fn next(&self) -> Option<(Round, u32)> {
        let (done, each) = (self.layers.len() as u32, self.plan.doubles + 1);
        Some((self.last.checked_sub(done / each)?, done % each))
    }
}

pub(crate) struct ReserveTables<S> {
    placings: Option<Arc<Placings>>,
    tables: Vec<Table>,
    begun: Option<(Table, Rewinder<S>)>,
}

impl<S: Set> ReserveTables<S> {
    pub fn new() -> Self {
        Self { placings: None, tables: Vec::new(), begun: None }
    }

    pub fn plans(&self) -> impl ExactSizeIterator<Item = &ReservePlan> {
        self.tables.iter().map(|table| &table.plan)
    }

    /// Computes the table of a plan that is [allowed](ReservePlan::allowed), and whose black moves the
    /// folding keeps. It goes on where it was stopped.
    pub fn add(
        &mut self,
        placings: &Arc<Placings>,
        moves: &Moves<S>,
        plan: &ReservePlan,
        budget: &Budget,
    ) -> Result<(), Stop> {
        if self.plans().any(|known| known == plan) {
            return Ok(());
        }
        self.begun.take_if(|(table, _)| table.plan != *plan);
        let (table, rewinder) =
            self.begun.get_or_insert_with(|| (Table::new(&moves.game, plan.clone()), Rewinder::new()));
        while let Some((round, doubles)) = table.next() {
            budget.report(|| format!("reserve table: stretches of {}, back to round {round}", plan.stretch));
            if let Err(stop) = add_a_layer(table, (round, doubles), placings, moves, rewinder, budget) {
                self.begun.take_if(|_| stop == Stop::Memory);
                return Err(stop);
            }
        }
        self.tables.extend(self.begun.take().map(|(table, _)| Table { singly: Vec::new(), ..table }));
        self.placings = Some(placings.clone());
        Ok(())
    }

    /// Takes in some layers of a table that was computed elsewhere, each with its round. They are those in which
    /// he has all its double moves.
    pub fn adopt(
        &mut self,
        placings: Arc<Placings>,
        game: &Game,
        plan: ReservePlan,
        kept: Vec<(Round, Layer)>,
    ) {
        let mut table = Table::new(game, plan);
        table.layers.resize_with(table.place(0, table.plan.doubles) + 1, Layer::default);
        for (round, layer) in kept {
            let place = table.place(round, table.plan.doubles);
            table.layers[place] = layer;
        }
        self.tables.push(table);
        self.placings = Some(placings);
    }

    /// A table by which the hider, to move, lasts `left` rounds, and the vertices from which he does.
    #[inline(always)]
    pub fn safe(&self, node: &Node<S>, left: Round) -> Option<(usize, S)> {
        let placings = self.placings.as_ref()?;
        let address = placings.locate(&node.team);
        let tables = self.tables.iter().enumerate().rev();
        tables.filter(|(_, table)| node.round.saturating_add(left) <= table.last).find_map(
            |(index, table)| {
                let layer =
                    &table.layers[table.place(node.round, node.reserve.doubles.min(table.plan.doubles))];
                let applies = !layer.is_empty() && node.reserve.black >= table.plan.black_after(node.round);
                let safe = applies.then(|| placings.within(layer, address, &node.set))?;
                (!safe.is_empty()).then_some((index, safe))
            },
        )
    }
}

/// The stretches with which he may go on after `round` in a game that lasts to `end`: one of each length, or
/// else the one shown round.
pub(crate) fn spans_from(game: &Game, plan: &ReservePlan, round: Round, end: Round) -> Vec<Span> {
    let hidden = (round + 1..=end).take_while(|&round| !game.schedule().shows(round));
    let black = Vec::from_iter(hidden.take(plan.stretch as usize).map(|round| plan.black.contains(&round)));
    (1..=black.len().max(1)).map(|length| Span::of(black.iter().copied().take(length))).collect()
}

fn add_a_layer<S: Set>(
    table: &mut Table,
    (round, doubles): (Round, u32),
    placings: &Placings,
    moves: &Moves<S>,
    rewinder: &mut Rewinder<S>,
    budget: &Budget,
) -> Result<(), Stop> {
    let (game, plan) = (&moves.game, &table.plan);
    let end = game.last_round_with(Reserve { black: 0, doubles });
    if round >= end {
        table.layers.push(if round == end { placings.free_layer(budget)? } else { Layer::default() });
        table.singly.push(Layer::default());
        return Ok(());
    }
    let spans = spans_from(game, plan, round, end);
    // Nothing below may fail once the rewinder has handed its work over.
    budget.reserve_for_a_table(3 * placings.layer_bytes())?;
    for (length, span) in (1..).zip(spans).skip(table.so_far.0 as usize) {
        let later = table.place(round + length, doubles);
        if !table.layers[later].is_empty() {
            let more = rewinder.go_back(placings, moves, (later, &table.layers[later]), span, budget)?;
            unite(&mut table.so_far.1, &more, budget);
        }
        table.so_far.0 = length;
    }
    let (_, singly) = std::mem::take(&mut table.so_far);
    let second_half = doubles.checked_sub(1).map(|fewer| table.place(round + 1, fewer));
    let mut layer = second_half.map(|place| std::mem::take(&mut table.singly[place])).unwrap_or_default();
    move_back(placings, &mut layer);
    unite(&mut layer, &singly, budget);
    let unless_blank =
        |layer: Layer| if layer.iter().all(|&word| word == 0) { Layer::default() } else { layer };
    table.layers.push(unless_blank(layer));
    table.singly.push(if doubles < table.plan.doubles { unless_blank(singly) } else { Layer::default() });
    Ok(())
}

/// Either may have no words.
pub(super) fn unite(layer: &mut Layer, more: &[u64], budget: &Budget) {
    if layer.is_empty() {
        *layer = Layer::zeroed(more.len());
    }
    layer.iter_mut().zip(more).for_each(|(either, more)| *either |= more);
    budget.count(4 * layer.len() as Work / budget.threads() as Work);
}

/// Turns each set into the free vertices from which an ordinary move leads into it.
pub(super) fn move_back(placings: &Placings, layer: &mut [u64]) {
    let mut tiles = Tiles::new(placings.places());
    for (batch, first) in layer.chunks_mut(BATCH * placings.width).zip((0..).step_by(BATCH)) {
        tiles.rewrite(batch, Rule::Any(&placings.targets));
        keep_within(placings, &placings.free, first, batch);
    }
}
