//! A depth-first search over the hider's distributions that answers one [`Window`].
//!
//! It is the heuristic search value iteration of Horák, Bošanský and Pěchouček (2017) with thresholds in place of
//! gaps. The hider makes the turn that is best against the known plans, and must then reach the low end against
//! every turn of the seekers. If he does, that is a new spread; if a turn holds him under the high end, a new plan.
//! Most of their turns are poor and leave him so much room that known spreads answer them.

mod hider;
mod seekers;
mod sketch;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::arena::{Arena, HiderNode};
use super::strategies::{Masses, Plan};

/// What a search is for.
#[derive(Clone, Copy)]
pub(super) struct Style {
    /// Whether the hider's play is kept, which a certificate needs.
    pub keeps_proofs: bool,
    /// Whether every turn is solved as a linear program, so that its numbers are simple fractions.
    pub is_exacting: bool,
}

impl Style {
    pub const BOUNDS: Self = Self { keeps_proofs: false, is_exacting: false };
    pub const FRACTION: Self = Self { keeps_proofs: true, is_exacting: true };
}

pub(super) struct Search {
    pub arena: Arena,
    pub style: Style,
    /// Counts the plans and spreads that were news.
    pub progress: AtomicU64,
}

/// What a search has found for a distribution.
pub(super) struct Found<G> {
    /// There is none if the hider reached the window with no search.
    pub plan: Option<Arc<Plan>>,
    pub at_most: f64,
    /// There is none if he does as well alone, or if a spread would fall short of the window.
    pub guarantee: Option<Arc<G>>,
    pub at_least: f64,
}

impl Search {
    /// Keeps a plan if it is the best that is known for this distribution.
    fn shelve(&self, node: &HiderNode, plan: &Arc<Plan>, masses: &Masses) {
        if plan.escaping(masses) < node.at_most(masses) - 1e-12 {
            node.plans.write().add(plan.clone());
            self.progress.fetch_add(1, Relaxed);
        }
    }
}
