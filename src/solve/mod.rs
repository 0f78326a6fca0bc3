//! The engines.

pub(crate) mod sat;
