//! From a formula to a board on which the seekers win exactly when it is satisfiable, and back to an
//! assignment.

pub(crate) mod dimacs;
mod export;
mod formula;
mod model;
mod sat_board;

pub use crate::proof::refutation::clauses::Literal;
pub use formula::{Cnf, Qbf};
pub use sat_board::{assignment, sat_board};

pub(crate) use export::{Export, export, exportable};
pub(crate) use formula::Quantifier;
pub(crate) use model::{Placements, moves_from_model};
pub(crate) use sat_board::{literal_vertex, open_doors};
