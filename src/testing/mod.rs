//! What the tests of several modules share: random games, and an oracle to hold the engines to.

mod oracle;
mod outside;
mod random;
mod wide;

pub(crate) use oracle::capture_round;
#[cfg(feature = "chance")]
pub(crate) use oracle::chance::chance;
pub(crate) use outside::shared;
pub(crate) use random::{Kind, random_game, random_variant, rng, seeds, with_a_variant};
