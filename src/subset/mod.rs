//! Beliefs, and the perfect-information counterpart of the game.
//!
//! A belief holds exactly the vertices where an uncaught hider could be, given all that the seekers
//! have seen. The hider's half of a round spreads it along the edges and splits it by what is seen;
//! the seekers' half takes their vertices out of it. Empty means captured.

mod counterpart;
mod relation;
mod set;
mod wide;

pub use counterpart::Counterpart;

pub(crate) use relation::Relation;
pub(crate) use set::{Bits, Set};
pub(crate) use wide::Wide;
