//! Questions that take many solves to answer.

pub(crate) mod bench;
pub(crate) mod checkpoint;
pub(crate) mod compare;
pub(crate) mod least;
pub(crate) mod ordered;
pub(crate) mod split;
pub(crate) mod story;
pub(crate) mod table;

use std::time::Duration;

use crate::limits::{Budget, Stop};

/// [`Budget::check`] between two solves. The tables of the first are freed in the background, so a
/// full memory gets half a second to empty.
fn wait_for_memory(budget: &Budget) -> Result<(), Stop> {
    for _ in 0..50 {
        match budget.check() {
            Err(Stop::Memory) => std::thread::sleep(Duration::from_millis(10)),
            ending => return ending,
        }
    }
    budget.check()
}
