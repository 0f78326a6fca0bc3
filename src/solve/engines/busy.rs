//! Lets threads that all start at the root spread over a tree: one that finds another inside a
//! position takes the next position first, and comes back later (Weill's ABDADA).

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::solve::hashing::HASHER;
use crate::solve::moves::Node;
use crate::subset::Set;

/// The positions that some thread is inside. It steers only the order of work, so it may err.
pub(super) struct Busy(Box<[AtomicU64]>);

impl Busy {
    pub fn new(threads: usize) -> Self {
        Self((0..if threads > 1 { 1 << 12 } else { 0 }).map(|_| AtomicU64::new(0)).collect())
    }

    /// Runs `work` on `node`, unless `may_defer` and another thread is there.
    #[inline(always)]
    pub fn enter<S: Set, T>(&self, node: &Node<S>, may_defer: bool, work: impl FnOnce() -> T) -> Option<T> {
        if self.0.is_empty() {
            return Some(work());
        }
        let hash = HASHER.hash_one(node);
        let slot = &self.0[hash as usize % self.0.len()];
        if may_defer && slot.load(Relaxed) == hash {
            return None;
        }
        slot.store(hash, Relaxed);
        let result = work();
        slot.store(0, Relaxed);
        Some(result)
    }
}
