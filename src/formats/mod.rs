//! Bytes to types and back.

pub(crate) mod file;
