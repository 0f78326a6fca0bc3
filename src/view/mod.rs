//! Results in words and pictures.

pub(crate) mod bench;
pub(crate) mod cactus;
pub(crate) mod check;
pub(crate) mod columns;
pub(crate) mod gadgets;
pub(crate) mod outcome;
