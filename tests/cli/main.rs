//! Tests of the `sy` command, a module for each topic.

mod bad_input;
mod bench;
mod export;
mod from_3sat;
mod generate;
mod instances;
mod support;
