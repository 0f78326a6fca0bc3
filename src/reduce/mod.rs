//! Formulas to boards, and boards to formulas.

pub(crate) mod dimacs;
mod export;
mod formula;
mod sat_board;

pub(crate) use export::{Export, capture_round, export, exportable, moves_from_model};
pub(crate) use formula::{Cnf, Literal, Qbf, Quantifier};
pub(crate) use sat_board::{literal_vertex, open_doors, read_assignment, sat_board};
