//! A plan against a random hider that is made by the guess alone, for games in which the search would be lost in
//! proving that some branch can do no better. It follows every branch in which enough mass may still be caught.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::Search;
use crate::chance::arena::HiderNode;
use crate::chance::stage::{Crowd, Stage, Window};
use crate::chance::strategies::{Masses, Plan, normalise};
use crate::limits::{Budget, Stop};

const NO_QUESTION: Window = Window { low: 0.0, high: 1.0 };

impl Search {
    /// A branch is left as it is if less than `least` of the whole mass escapes in it.
    pub fn sketch(
        &self,
        node: &HiderNode,
        masses: &Masses,
        least: f64,
        budget: &Budget,
    ) -> Result<Arc<Plan>, Stop> {
        let stage = Stage::new(self, node, Crowd::Given(masses));
        let landed = stage.network.landed(&stage.lone_refuge().flow);
        // Threads take the branches in other orders, and find each other's plans.
        let turn = node.visitors.fetch_add(1, Relaxed) as usize;
        let groups =
            stage.groups.iter().cycle().skip(turn * stage.groups.len().div_ceil(2)).take(stage.groups.len());
        let ending = groups.into_iter().try_for_each(|group| {
            let mut masses = stage.masses(group, &landed);
            let mass = normalise(&mut masses);
            let escaping = |plan: &Arc<Plan>| plan.escaping(&masses);
            if mass * group.node.known.read().plans.iter().map(escaping).fold(1.0, f64::min) < least {
                return Ok(());
            }
            let (next, mut live) = self.likeliest_turn(group.node, &masses, budget)?;
            if !live.is_empty() {
                let least = least / (mass * normalise(&mut live));
                stacker::maybe_grow(128 << 10, 2 << 20, || self.sketch(next, &live, least, budget))?;
            }
            group.node.adopt(&next.best_plan(&masses), true);
            Ok(())
        });
        node.visitors.fetch_sub(1, Relaxed);
        let plan = stage.plan(&ending.and_then(|()| stage.hope(NO_QUESTION, budget))?);
        self.shelve(node, &plan, masses);
        Ok(plan)
    }
}
