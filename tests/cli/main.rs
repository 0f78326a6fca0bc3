//! Tests of the `sy` command, a module for each topic.

mod export;
mod from_3sat;
mod support;
