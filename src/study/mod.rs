//! Questions that take many solves to answer.

pub(crate) mod bench;
