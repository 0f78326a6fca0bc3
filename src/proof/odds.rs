//! The part of a certificate that bounds a chance, field for field as `docs/chance-certificates.md`
//! describes its JSON. Nothing here is validated.

use serde::{Deserialize, Serialize};

use super::certificate::{Index, Purse, Seen, is_zero};
use crate::game::{Against, Round};

/// A whole number that counts only in proportion to the others of its entry.
pub(crate) type Weight = u64;

/// The largest weight, and the largest sum of those in one list. A double holds every whole number up to it.
pub(crate) const MOST_WEIGHT: Weight = 1 << 53;

/// A strategy for each side, with the lists that they refer to.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Odds {
    pub against: Against,
    /// A claim, as a numerator and a denominator, which both strategies must make good in exact arithmetic.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exactly: Option<(u64, u64)>,
    /// Whether the hider's side leans on the game in which he is always shown.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shown: bool,
    /// The seekers' plan for the whole game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<Index>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spots: Vec<ListedSpot>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub observations: Vec<ListedObservation>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub plans: Vec<ListedPlan>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flights: Vec<ListedFlight>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spreads: Vec<ListedSpread>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ListedSpot {
    pub round: Round,
    pub at: Box<[Index]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub tickets: Box<[Purse]>,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub black: u32,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub doubles: u32,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ListedObservation {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub glimpse: Option<Index>,
    pub first: Seen,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub second: Option<Seen>,
}

/// How the seekers go on from a spot with the hider to move.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ListedPlan {
    pub spot: Index,
    /// An observation, an earlier plan that they may then take up, and its weight.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub replies: Box<[(Index, Index, Weight)]>,
}

/// A distribution of the hider with his turn to come, and that turn.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ListedFlight {
    pub spot: Index,
    /// The best hider's turns: a start, an observation, an end and a mass.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub turns: Box<[(Index, Index, Index, Weight)]>,
    /// A random hider's vertices, each with its mass.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub masses: Box<[(Index, Weight)]>,
    /// An observation, a spread that follows it, and the mass that plays it.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub parts: Box<[(Index, Index, Weight)]>,
}

/// A distribution of the hider with the seekers' turn to come.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ListedSpread {
    pub spot: Index,
    pub masses: Box<[(Index, Weight)]>,
    /// A flight that answers one of their turns, and the mass that plays it.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub answers: Box<[(Index, Weight)]>,
}
