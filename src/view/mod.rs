//! Results in words and pictures.

pub(crate) mod bench;
pub(crate) mod cactus;
pub(crate) mod census;
pub(crate) mod chain;
pub(crate) mod check;
pub(crate) mod columns;
pub(crate) mod compare;
pub(crate) mod curves;
pub(crate) mod gadgets;
pub(crate) mod geography;
pub(crate) mod letter_graph;
pub(crate) mod merge;
pub(crate) mod outcome;
pub(crate) mod page;
pub(crate) mod picture;
mod plot;
mod point;
pub(crate) mod table;
mod wrap;
