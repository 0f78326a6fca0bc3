//! The search from the seekers' turn: the hider must reach the window after each of their turns.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::{Found, Search};
use crate::chance::arena::{HiderNode, SeekerNode};
use crate::chance::stage::{Crowd, Window};
use crate::chance::strategies::{
    Answers, Masses, Part, Spread, Turn, best_cover, mass_of, normalise, rounding,
};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};

/// How much the guess counts beside the known plans, when the seekers' turns are put in order. It comes from seekers
/// who see him, and says less about those who never do.
const GUESS_WEIGHT: f64 = 10.0;
const BLIND_GUESS_WEIGHT: f64 = 0.5;

/// The mass on each vertex where he may still be caught.
type Live = Vec<(Vertex, f64)>;

/// The hider's lot after one turn of the seekers.
struct Lot<'n> {
    node: &'n HiderNode,
    /// The mass that is neither caught nor sure to escape, and that which is sure.
    live: Live,
    safe: f64,
    at_most: f64,
    at_least: f64,
    answer: Option<Part<Turn>>,
    rank: f64,
}

impl Search {
    fn lots<'n>(&self, node: &'n SeekerNode, masses: &Masses, budget: &Budget) -> Result<Vec<Lot<'n>>, Stop> {
        let next = self.arena.next(node, budget)?;
        budget.spend(next.len() as u64 * (200 + 30 * masses.len() as u64))?;
        let guess_weight = if self.arena.game.is_blind() { BLIND_GUESS_WEIGHT } else { GUESS_WEIGHT };
        Ok(next.iter().map(|node| Lot::new(node, masses, guess_weight)).collect())
    }

    /// The turn that would be searched first, and the mass that may still be caught after it.
    pub(super) fn likeliest_turn<'n>(
        &self,
        node: &'n SeekerNode,
        masses: &Masses,
        budget: &Budget,
    ) -> Result<(&'n HiderNode, Live), Stop> {
        let best = self.lots(node, masses, budget)?.into_iter().min_by(|a, b| a.rank.total_cmp(&b.rank));
        Ok(best.map(|lot| (lot.node, lot.live)).expect("the seekers always have a turn"))
    }

    /// Searches from the seekers' turn. It may end before the window is answered.
    pub(super) fn seekers(
        &self,
        node: &SeekerNode,
        masses: &Masses,
        window: Window,
        budget: &Budget,
    ) -> Result<Found<Spread>, Stop> {
        let mut lots = self.lots(node, masses, budget)?;
        let is_reached = lots.iter().all(|lot| lot.at_most > window.high)
            && self.answer_all(node, masses, &mut lots, window, budget)?;
        let best = lots
            .iter()
            .min_by(|a, b| a.at_most.total_cmp(&b.at_most))
            .expect("the seekers always have a turn");
        let plan = best.node.best_plan(masses);
        if node.adopt(&plan, true) {
            self.progress.fetch_add(1, Relaxed);
        }
        let at_least = lots.iter().map(|lot| lot.at_least).fold(1.0, f64::min) - rounding(masses.len());
        let guarantee = is_reached.then(|| {
            let play =
                self.style.keeps_proofs.then(|| Answers(lots.into_iter().map(|lot| lot.answer).collect()));
            let spread = Arc::new(Spread {
                spot: node.spot.clone(),
                masses: masses.into(),
                escape: at_least.max(0.0),
                play,
            });
            node.add_spread(&spread);
            self.progress.fetch_add(1, Relaxed);
            spread
        });
        Ok(Found {
            at_most: plan.escaping(masses),
            plan: Some(plan),
            guarantee,
            at_least: if is_reached { at_least } else { 0.0 },
        })
    }

    /// Says whether the hider reaches the window after every turn. The likeliest refutations come first, but a turn
    /// that another thread is searching waits until the end.
    fn answer_all(
        &self,
        node: &SeekerNode,
        masses: &Masses,
        lots: &mut [Lot<'_>],
        window: Window,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let mut order: Vec<usize> =
            (0..lots.len()).filter(|&index| lots[index].at_least < window.low).collect();
        order.sort_by(|&a, &b| lots[a].rank.total_cmp(&lots[b].rank));
        let (fresh, mut place) = (order.len(), 0);
        while let Some(&index) = order.get(place) {
            let lot = &mut lots[index];
            place += 1;
            if place <= fresh && lot.node.visitors.load(Relaxed) > 0 {
                order.push(index);
                continue;
            }
            let alone: Vec<f64> =
                lot.live.iter().map(|&(vertex, _)| self.arena.alone(lot.node, vertex)).collect();
            let (answer, at_least) = best_cover(&*lot.node.flights.read(), &lot.live, &alone);
            (lot.answer, lot.at_least) = (answer, lot.safe + at_least);
            if lot.at_least >= window.low {
                continue;
            } else if lot.live.is_empty() {
                return Ok(false);
            }
            let mass = normalise(&mut lot.live);
            let found =
                self.hider(lot.node, Crowd::Given(&lot.live), window.for_a_part(mass, lot.safe), budget)?;
            lot.at_most = lot.at_most.min(lot.safe + mass * found.at_most);
            (lot.answer, lot.at_least) =
                (found.guarantee.map(|flight| (flight, mass)), lot.safe + mass * found.at_least);
            let is_refuted_elsewhere = || {
                node.known.read().plans.iter().rev().take(4).any(|plan| plan.escaping(masses) <= window.high)
            };
            if lot.at_least < window.low || found.plan.is_some() && is_refuted_elsewhere() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl<'n> Lot<'n> {
    fn new(node: &'n HiderNode, masses: &Masses, guess_weight: f64) -> Self {
        let (mut live, mut safe, mut at_least, mut guess) = (Vec::with_capacity(masses.len()), 0.0, 0.0, 0.0);
        for &(vertex, mass) in masses.iter().filter(|&&(vertex, _)| !node.spot.holds(vertex)) {
            let floor = node.outlook.floor(vertex);
            at_least += mass * floor;
            guess += mass * f64::from(node.outlook.guess(vertex));
            if floor >= 1.0 {
                safe += mass;
            } else {
                live.push((vertex, mass));
            }
        }
        let at_most = safe + if live.is_empty() { 0.0 } else { node.at_most(&live).min(mass_of(&live)) };
        Self { node, live, safe, at_most, at_least, answer: None, rank: at_most + guess_weight * guess }
    }
}
