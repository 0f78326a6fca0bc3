//! Counts work, in units of about one step looked at, and polls the budget as it mounts.

use crate::limits::{Budget, Stop};

/// The work between two polls: well under a millisecond.
const POLL: u64 = 1 << 14;

pub(crate) struct Meter<'a> {
    budget: &'a Budget,
    spent: u64,
    next_poll: u64,
}

impl<'a> Meter<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { budget, spent: 0, next_poll: 0 }
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<(), Stop> {
        self.spent += work as u64;
        if self.spent < self.next_poll {
            return Ok(());
        }
        self.next_poll = self.spent + POLL;
        self.budget.check()
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn budget(&self) -> &'a Budget {
        self.budget
    }
}
