//! The shipped instances.
