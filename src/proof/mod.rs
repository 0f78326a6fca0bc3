//! Certificates and their checker.

pub(crate) mod refutation;
