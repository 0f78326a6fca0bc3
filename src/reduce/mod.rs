//! Formulas to boards, and boards to formulas.
//!
//! The checker of refutations trusts `arena`, `clauses`, `tracks` and `encode`.

mod arena;
mod clauses;
mod encode;
mod export;
mod formula;
mod sat_board;
mod tracks;

pub(crate) use arena::{Arena, Cell, Way, poll};
pub(crate) use clauses::Clauses;
pub(crate) use encode::encode;
pub(crate) use export::{Export, capture_round, export, exportable, moves_from_model};
pub(crate) use formula::{Cnf, Literal, Qbf, Quantifier};
pub(crate) use sat_board::{literal_vertex, open_doors, read_assignment, sat_board};
pub(crate) use tracks::Known;
