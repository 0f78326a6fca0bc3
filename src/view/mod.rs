//! Results in words and pictures.

pub(crate) mod gadgets;
