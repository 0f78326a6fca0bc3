//! Formulas to boards, and boards to formulas.

mod formula;

pub(crate) use formula::{Cnf, Literal, Qbf, Quantifier};
