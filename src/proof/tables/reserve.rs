//! The reserve tables, computed here from the rules: segment tables in which the hider shows a black
//! ticket in the rounds of a plan, and may begin any stretch with a double move.

use ahash::{AHashMap, AHashSet};

use super::placings::{Layer, Placings};
use super::{Tables, is_blank};
use crate::game::{Position, Reserve, Round, Ticket};
use crate::limits::Budget;
use crate::proof::certificate::ReservePlan;
use crate::proof::images::unite;
use crate::proof::{Checked, reject};

pub(super) struct ReserveTable {
    plan: ReservePlan,
    /// By the round and the double moves: from where the hider, to move, lasts to the end. None is blank.
    layers: AHashMap<(Round, u32), Layer>,
}

impl ReserveTable {
    /// It keeps the layers of the rounds that will be `asked` for.
    pub fn new(
        tables: &mut Tables,
        plan: &ReservePlan,
        asked: &AHashSet<Round>,
        budget: &Budget,
    ) -> Checked<Self> {
        let game = tables.placings.game;
        if !plan.black.is_empty() && !folds_keep_black_moves(&tables.placings) {
            reject!("the symmetries do not keep the moves that a black ticket allows");
        }
        let mut layers = AHashMap::<_, Layer>::new();
        // The same for a hider who begins with a single move.
        let mut singly = AHashMap::<_, Layer>::new();
        for round in (0..=game.last_round_with(Reserve::default())).rev() {
            budget.report(|| format!("computing round {round} of a reserve table"));
            for doubles in 0..=plan.doubles {
                let end = game.last_round_with(Reserve { black: 0, doubles });
                if round == end {
                    layers.insert((round, doubles), tables.placings.free(budget)?);
                }
                if round >= end {
                    continue;
                }
                let hidden = (round + 1..=end).take_while(|&round| !game.schedule().shows(round));
                let black: Vec<bool> =
                    hidden.take(plan.stretch as usize).map(|round| plan.black.contains(&round)).collect();
                let mut layer = Layer::new();
                for length in 1..=black.len().max(1) {
                    let Some(after) = layers.get(&(round + length as Round, doubles)) else { continue };
                    let black = &black[..length.min(black.len())];
                    let mut either = tables.rewinder.take_back(&tables.placings, after, black, budget)?;
                    unite(&mut either, &layer);
                    layer = either;
                }
                if doubles < plan.doubles && !is_blank(&layer) {
                    budget.reserve(8 * layer.len() as u64)?;
                    singly.insert((round, doubles), layer.clone());
                }
                if let Some(mut doubled) =
                    doubles.checked_sub(1).and_then(|fewer| singly.remove(&(round + 1, fewer)))
                {
                    tables.rewinder.shown.add_a_move(&tables.placings, &mut doubled, budget)?;
                    unite(&mut doubled, &layer);
                    layer = doubled;
                }
                layers.extend((!is_blank(&layer)).then_some(((round, doubles), layer)));
            }
            layers.retain(|&(later, _), _| later - round < plan.stretch || asked.contains(&later));
        }
        Ok(Self { plan: plan.clone(), layers })
    }

    /// Whether the hider, to move, lasts `left` rounds. A fact may speak of rounds past the end, and no table does.
    pub fn is_safe(&self, placings: &Placings, position: &Position, left: Round) -> bool {
        let layer = self.layers.get(&(position.round, position.reserve.doubles.min(self.plan.doubles)));
        placings.game.reaches(position.round.saturating_add(left))
            && position.reserve.black >= self.plan.black_after(position.round)
            && layer.is_some_and(|layer| placings.meets(layer, position))
    }
}

fn folds_keep_black_moves(placings: &Placings) -> bool {
    let mut moves = AHashSet::new();
    for from in placings.game.board().vertices() {
        placings.game.hider_rides(from, true, |ticket, to| {
            moves.extend((ticket == Ticket::Black).then_some((from, to)))
        });
    }
    let mut folds = placings.orbits.folds.iter();
    folds.all(|map| moves.iter().all(|&(from, to)| moves.contains(&(map[from as usize], map[to as usize]))))
}
