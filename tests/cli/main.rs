//! Tests of the `sy` command, a module for each topic.

mod bad_input;
mod bench;
mod browser;
mod chain;
mod check;
mod checkpoint;
mod compare;
mod docs;
mod draw;
mod expand;
mod export;
mod from_3sat;
mod generate;
mod geo;
mod instances;
mod known_values;
mod ladder;
mod min_seekers;
mod packaging;
mod play;
mod released;
mod solve;
mod split;
mod support;
mod track;
