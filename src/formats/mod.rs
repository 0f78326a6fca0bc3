//! Bytes to types and back.

pub(crate) mod dimacs;
pub(crate) mod file;
