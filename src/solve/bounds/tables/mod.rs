//! Tables with a set of the hider's vertices for every placing of the seekers.
//!
//! The passes over a table work on words, with the width as a number, so they are compiled once and
//! not for each type of set.

mod all_show;
mod columns;
mod folding;
mod haunt;
mod hidden;
mod layer;
mod placings;
mod planes;
mod reserve;
mod rewind;
mod segments;
mod sheets;
mod shown;
mod steps;
mod stretch;
mod tiles;
mod words;

pub(crate) use all_show::AllShow;
pub(super) use folding::Folding;
pub(crate) use haunt::{Haunt, Surroundings};
pub(crate) use layer::Eviction;
pub(super) use placings::Placings;
pub(crate) use reserve::{ReserveTables, spans_from};
pub(crate) use segments::{
    CHEAP_STRETCH, Plan, Segments, can_be_exact, hidden_run, last_round_of_a_table, longest_stretch,
};
pub(crate) use sheets::{Layout, Pass, Share, Sheets};
pub(crate) use stretch::Span;
