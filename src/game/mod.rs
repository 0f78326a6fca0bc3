//! The game as always-legal types, and what a legal move is. The solver and the checker share it.

mod hider;
pub(crate) mod instance;
mod rules;
mod schedule;
mod seekers;
mod setup;

pub use setup::Game;

pub(crate) use hider::{Observation, Reserve, Sighting, Ticket};
pub(crate) use rules::{Rules, Tickets};
pub(crate) use schedule::{FOREVER, Round, Schedule, rounds_after};
pub(crate) use seekers::{Seeker, Step, Team, sorted};
pub(crate) use setup::{HiderStart, SeekerSetup, SeekerStart, Setup, Start};

use crate::graphs::Vertex;

pub(crate) const MAX_SEEKERS: usize = 4_096;
pub(crate) const MAX_ROUNDS: usize = 100_000;

/// One of the two sides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The team that tries to catch the hider for certain.
    Seekers,
    /// The player who wins when no capture is certain.
    Hider,
}

/// A game in progress, as the seekers know it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    /// The round of the hider's latest move; 0 before his first.
    pub round: Round,
    pub to_move: Side,
    pub team: Team,
    pub reserve: Reserve,
    /// Every vertex on which an uncaught hider may be, sorted. Empty means caught.
    pub belief: Vec<Vertex>,
}
