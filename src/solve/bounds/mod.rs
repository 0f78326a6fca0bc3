//! Proofs that the hider survives which need no search. Each has its own check in `proof`.

mod counting;
mod placings;
mod regions;
mod segments;
mod stretch;
mod table;
mod walks;

pub(super) use counting::Counting;
pub(super) use placings::Placings;
pub(super) use segments::Segments;
pub(super) use table::Table;
pub(super) use walks::Walks;

/// The bound that settled a position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    /// No round is left, or the hider has a walk out of reach.
    Walk,
    /// The count in this region.
    Counting(usize),
    Table,
    /// This one of the segment tables.
    Segments(usize),
}
