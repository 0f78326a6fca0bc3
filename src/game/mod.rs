//! The game as always-legal types, and what a legal move is. The solver and the checker share it.

mod builder;
mod hider;
mod hunters;
pub(crate) mod instance;
mod length;
mod player;
mod rules;
mod schedule;
mod scope;
mod seekers;
mod setup;
mod spot;
mod transports;
mod verdict;
mod words;

pub use builder::GameBuilder;
pub use hider::{Observation, Sighting, Ticket};
pub use rules::{Rules, Tickets};
pub use schedule::{Round, Schedule};
pub use seekers::{Seeker, Step};
pub use setup::Game;
pub use spot::Against;
pub use verdict::Verdict;

pub(crate) use hider::Reserve;
pub(crate) use schedule::{FOREVER, rounds_after};
pub(crate) use scope::{Feature, Scope};
pub(crate) use seekers::{Team, movers, sorted};
pub(crate) use setup::{HiderStart, SeekerSetup, SeekerStart, Setup, Start};
pub(crate) use spot::Spot;
pub(crate) use verdict::Bracket;

use crate::graphs::Vertex;
use setup::teams_among;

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

/// A game in progress, as the seekers know it. [`Game::first_position`] gives the first.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Position {
    /// The round of the hider's latest move; 0 before his first.
    pub(crate) round: Round,
    pub(crate) to_move: Side,
    pub(crate) team: Team,
    pub(crate) reserve: Reserve,
    /// Every vertex on which an uncaught hider may be, sorted. Empty means caught.
    pub(crate) belief: Vec<Vertex>,
}
