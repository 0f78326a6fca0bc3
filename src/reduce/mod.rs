//! From a formula to a board on which the seekers win exactly when it is satisfiable or true, and back
//! to an assignment.

pub(crate) mod dimacs;
mod export;
mod formula;
mod model;
mod qbf_board;
mod sat_board;

pub use crate::proof::refutation::clauses::Literal;
pub use formula::{Cnf, Qbf};
pub use qbf_board::qbf_board;
pub use sat_board::{assignment, sat_board};

pub(crate) use export::{Export, export, exportable};
pub(crate) use formula::Quantifier;
pub(crate) use model::{Placements, moves_from_model};
pub(crate) use qbf_board::qbf_of;
pub(crate) use sat_board::{cnf_of, literal_vertex, open_doors};
