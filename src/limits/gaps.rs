//! For tests: the longest stretch of work between two looks at the budget.
//!
//! It adds up what the loops book, and also each word of a wide set and each position that is made,
//! since a loop that forgets to look tends to forget to book too. No clock is involved.

use std::cell::Cell;

use super::Work;

thread_local! {
    /// The work since the last look, and the most that there has been.
    static GAPS: Cell<(Work, Work)> = const { Cell::new((0, 0)) };
}

pub(crate) fn work(units: Work) {
    GAPS.with(|gaps| {
        gaps.update(|(open, longest)| (open.saturating_add(units), longest.max(open.saturating_add(units))))
    });
}

pub(crate) fn look() {
    GAPS.with(|gaps| gaps.update(|(_, longest)| (0, longest)));
}

/// The longest gap on this thread while `run` runs.
pub(crate) fn longest_in<T>(run: impl FnOnce() -> T) -> Work {
    GAPS.set((0, 0));
    run();
    GAPS.get().1
}
