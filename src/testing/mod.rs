//! What the tests of several modules share: random games, and an oracle to hold the engines to.

mod oracle;
mod outside;
mod random;
mod wide;

pub(crate) use oracle::capture_round;
pub(crate) use outside::shared;
pub(crate) use random::{Kind, random_game, rng};
