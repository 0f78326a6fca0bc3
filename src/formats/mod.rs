//! Bytes to types and back.

pub(crate) mod certificate;
pub(crate) mod counterpart;
pub(crate) mod dimacs;
pub(crate) mod escape;
pub(crate) mod expected;
pub(crate) mod file;
pub(crate) mod graph;
pub(crate) mod instance;
pub(crate) mod job;
pub(crate) mod json;
pub(crate) mod log;
pub(crate) mod records;
pub(crate) mod table;
mod text;
pub(crate) mod wording;
pub(crate) mod words;
