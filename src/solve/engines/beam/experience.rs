//! What the beam has learnt about a game. None of it is proof.

use std::sync::OnceLock;

use hashbrown::HashMap;
use parking_lot::Mutex;

use super::effort::Effort;
use super::lines::Proposal;
use super::style::Style;
use super::survey::Survey;
use super::tint::Tint;
use crate::game::Round;
use crate::solve::hashing::HASHER;
use crate::solve::moves::{Moves, Node};
use crate::subset::Set;

/// The rounds, the width, the level and the detours with which a position was given up.
type Failure = (Round, u32, u8, u8);

/// By the position's hash and the tint. A clash only loses a chance.
type Failures = Mutex<HashMap<(u64, Tint), Failure, ahash::RandomState>>;

/// A position, with the rounds that are left and the width, the level and the tint of the beam.
type Request<S> = (Node<S>, Round, usize, u32, Tint);

pub(super) fn request<S: Set>(node: &Node<S>, left: Round, effort: Effort) -> Request<S> {
    (node.clone(), left, effort.width(), effort.level, effort.tint)
}

pub(crate) struct Experience<S> {
    /// The attempts at the root that have failed.
    pub failed: u32,
    surveys: [OnceLock<Survey<S>>; Style::COUNT],
    failures: Vec<Failures>,
    /// By the hash of a position with the hider to move: the work, in widths of beams, on his turns that are answered.
    investments: Mutex<HashMap<u64, u64, ahash::RandomState>>,
    /// What wide beams have proposed for the positions that are under attack, so that a stop does not waste them.
    pub(super) pending: Mutex<HashMap<Request<S>, Vec<Proposal<S>>, ahash::RandomState>>,
}

impl<S: Set> Experience<S> {
    pub fn new() -> Self {
        Self {
            failed: 0,
            surveys: Default::default(),
            failures: (0..64).map(|_| Mutex::new(HashMap::with_hasher(HASHER))).collect(),
            investments: Mutex::new(HashMap::with_hasher(HASHER)),
            pending: Mutex::new(HashMap::with_hasher(HASHER)),
        }
    }

    /// Begins again at the lowest level, for a new root.
    pub fn restart(&mut self) {
        self.failed = 0;
        self.pending.get_mut().clear();
    }

    /// For a new attempt, to whose tints they say nothing.
    pub(super) fn forget_failures(&mut self) {
        self.failures.iter_mut().for_each(|failures| failures.get_mut().clear());
    }

    pub(super) fn survey(&self, moves: &Moves<S>, style: Style) -> &Survey<S> {
        self.surveys[style as usize].get_or_init(|| Survey::new(moves, style))
    }

    /// What all threads and slices have invested in a position.
    pub(super) fn invested(&self, id: u64) -> u64 {
        self.investments.lock().get(&id).copied().unwrap_or(0)
    }

    pub(super) fn invest(&self, id: u64, more: u64) {
        *self.investments.lock().entry(id).or_default() += more;
    }

    fn failures(&self, id: u64) -> &Failures {
        &self.failures[(id >> 40) as usize % self.failures.len()]
    }

    /// Whether the position was given up in the same tint, with no less to spend.
    pub(super) fn has_failed(&self, id: u64, left: Round, effort: Effort) -> bool {
        self.failures(id).lock().get(&(id, effort.tint)).is_some_and(|&(rounds, width, level, detours)| {
            let was_as_wide = 2 * width as usize > effort.width();
            rounds >= left
                && was_as_wide
                && u32::from(level) >= effort.level
                && u32::from(detours) >= effort.detours
        })
    }

    pub(super) fn give_up(&self, id: u64, left: Round, effort: Effort) {
        self.failures(id).lock().insert(
            (id, effort.tint),
            (left, effort.width() as u32, effort.level as u8, effort.detours as u8),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::subset::Bits;

    /// A chase that was stopped comes to its tries again, and must not repeat those that have failed.
    #[test]
    fn each_try_is_new_until_it_fails_and_is_then_remembered() {
        let experience = Experience::<Bits<1>>::new();
        let tries = std::iter::successors(Some(Effort::of_a_sweep(0)), |effort| Some(effort.again()));
        let tries = Vec::from_iter(tries.take_while(|effort| effort.level <= Effort::HIGHEST));
        for &effort in &tries {
            assert!(!experience.has_failed(7, 10, effort), "{effort:?}");
            experience.give_up(7, 10, effort);
        }
        assert!(tries.iter().all(|&effort| experience.has_failed(7, 10, effort)));
        assert!(!experience.has_failed(7, 11, tries[0]));
    }
}
