//! Tests of the `sy` command, a module for each topic.

mod bad_input;
mod bench;
mod chain;
mod check;
mod checkpoint;
mod compare;
mod docs;
mod expand;
mod export;
mod from_3sat;
mod generate;
mod geo;
mod instances;
mod packaging;
mod solve;
mod support;
mod track;
