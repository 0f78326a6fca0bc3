//! A certificate as plain data, field for field as `docs/certificates.md` describes its JSON.
//! Nothing here is validated: the checker doubts all of it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::odds::Odds;
use super::refutation::Refutation;
use super::scopes;
use crate::game::{Game, Round, Side};

/// The format that this release writes, and the highest that it reads.
pub(crate) const FORMAT: u64 = 1;

/// A place in the certificate's own list of vertices, or of tickets.
pub(crate) type Index = u32;

/// A proof of who wins, which [`check`](crate::check) verifies without searching, or of bounds on a chance,
/// which `chance::check` does.
#[derive(Debug, Clone)]
pub struct Certificate(pub(crate) Document);

impl Certificate {
    /// Whether it is for `chance::check`.
    pub fn bounds_a_chance(&self) -> bool {
        self.0.chance.is_some()
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Document {
    #[serde(deserialize_with = "known_format")]
    pub format: u64,
    /// `None` only beside `chance`.
    #[serde(with = "winner")]
    pub winner: Option<Side>,
    /// A claim, which the strategy must make good.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub capture_by: Option<Round>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<Vec<Name>>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub vertices: Vec<Name>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tickets: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub strategy: Option<StrategyGraph>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub escape: Option<Escape>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chance: Option<Box<Odds>>,
}

impl Document {
    pub fn new(winner: impl Into<Option<Side>>) -> Self {
        let (winner, vertices, tickets) = (winner.into(), Vec::new(), Vec::new());
        let (capture_by, moves, strategy, escape, chance) = (None, None, None, None, None);
        Self { format: FORMAT, winner, capture_by, moves, vertices, tickets, strategy, escape, chance }
    }
}

/// A side, or `unknown`.
mod winner {
    use serde::de::IntoDeserializer;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::game::Side;

    pub fn serialize<S: Serializer>(winner: &Option<Side>, out: S) -> Result<S::Ok, S::Error> {
        match winner {
            Some(side) => side.serialize(out),
            None => out.serialize_str("unknown"),
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Side>, D::Error> {
        let name = String::deserialize(input)?;
        (name != "unknown").then(|| Side::deserialize(name.into_deserializer())).transpose()
    }
}

fn known_format<'de, D: serde::Deserializer<'de>>(input: D) -> Result<u64, D::Error> {
    match u64::deserialize(input)? {
        FORMAT => Ok(FORMAT),
        0 => Err(serde::de::Error::custom("there is no format 0")),
        later => Err(serde::de::Error::custom(format!(
            "format {later} is newer than this release reads: upgrade sy"
        ))),
    }
}

/// A vertex's id, written as a string or an integer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Value")]
pub(crate) struct Name(pub String);

impl TryFrom<Value> for Name {
    type Error = &'static str;

    fn try_from(written: Value) -> Result<Self, Self::Error> {
        match written {
            Value::String(text) => Ok(Self(text)),
            Value::Number(number) if !number.is_f64() => Ok(Self(number.to_string())),
            _ => Err("a vertex must be a string or an integer"),
        }
    }
}

/// A seeker's tickets, by the certificate's list of tickets; null or missing rides free.
pub(crate) type Purse = smallvec::SmallVec<[Option<u32>; 3]>;

/// A graph from what the seekers see to how they move.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StrategyGraph {
    pub start: Vec<Index>,
    /// The replies to the hider's first turn.
    pub replies: Vec<Reply>,
    pub nodes: Vec<StrategyNode>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<Handover>,
}

/// The table that takes over from a strategy where that has no replies to a shown move.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Handover {
    /// The round by which it catches him.
    pub through: Round,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub symmetries: Vec<Cycles>,
}

/// One turn of the seekers, who step in the order listed, and their replies to what they see next.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StrategyNode {
    pub from: Box<[Index]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub tickets: Box<[Purse]>,
    pub to: Box<[Index]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub by: Box<[Option<Index>]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub replies: Box<[Reply]>,
}

/// The ticket and the vertex that the seekers see of one move, each null if they do not.
pub(crate) type Seen = (Option<Index>, Option<Index>);

/// The node to play next, after seeing one move or the two of a double move, and last the vertex on which
/// he was in sight before them.
#[derive(Debug, Clone, Deserialize)]
pub(crate) struct Reply(
    pub u32,
    pub Seen,
    #[serde(default)] pub Option<Seen>,
    #[serde(default)] pub Option<Index>,
);

impl Serialize for Reply {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self(node, first, None, None) => (node, first).serialize(out),
            Self(node, first, second, None) => (node, first, second).serialize(out),
            Self(node, first, second, glimpse) => (node, first, second, glimpse).serialize(out),
        }
    }
}

/// A proof that no capture can be forced by round `through`, or ever if that is null.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Escape {
    pub through: Option<Round>,
    /// Whether the proof is against the stronger seekers of [`Game::relaxed`](crate::Game).
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub relaxed: bool,
    /// How many rounds of the all-show table the proof leans on.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub all_show: Round,
    /// How many rounds of traps it leans on.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub traps: Round,
    /// The segment tables that the proof leans on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub segments: Vec<Cut>,
    /// The reserve tables that it leans on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reserve_tables: Vec<ReservePlan>,
    /// Automorphisms, by which the tables or the pace need to be computed for fewer placings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub symmetries: Vec<Cycles>,
    /// The regions in which the proof counts the belief, each in the order to sweep it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub regions: Vec<Vec<Index>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub facts: Vec<Fact>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refutation: Option<Refutation>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pace: Option<Pace>,
    /// Sets of vertices, to one of which he can keep however the seekers start, each with the most seekers
    /// that its table has near it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub haunts: Vec<(Vec<Index>, usize)>,
}

impl Escape {
    pub const MOST_SEEKERS_IN_A_TRAP: usize = 8;
    pub const LARGEST_HAUNT: usize = 64;

    /// Fails unless the format allows haunts for so many rounds of `game`.
    pub fn allows_haunts(game: &Game, through: Round) -> Result<(), String> {
        if game.board().len() > 1024 || !(1..=16).contains(&game.seeker_count()) || through > Cut::LATEST {
            return Err("haunts need 1 to 16 seekers, at most 1,024 vertices and at most 1,000 rounds".into());
        }
        scopes::ALL_SHOW.require(game, "`haunts`")
    }

    /// Fails unless the format allows traps for `game`.
    pub fn allows_traps(game: &Game) -> Result<(), String> {
        if game.board().len() > 65_535 || !(1..=Self::MOST_SEEKERS_IN_A_TRAP).contains(&game.seeker_count()) {
            return Err("traps need 1 to 8 seekers, and at most 65,535 vertices".into());
        }
        scopes::ALL_SHOW.require(game, "`traps`")
    }
}

/// A proof that seekers who see nothing cannot clear the board in time.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pace {
    /// Every vertex, in the order to sweep the board.
    pub order: Vec<Index>,
    /// From round 0 on, the fewest sealed vertices with which a position is followed. The last repeats.
    pub bars: Vec<u32>,
}

impl Pace {
    pub const MOST_SEEKERS: usize = 16;
    /// The most maps that the symmetries may generate.
    pub const LARGEST_GROUP: usize = 4096;

    /// Fails unless the format allows a pace for a game of this size.
    pub fn allowed(game: &Game) -> Result<(), String> {
        let fits = game.board().len() <= 255 && (1..=Self::MOST_SEEKERS).contains(&game.seeker_count());
        fits.then_some(()).ok_or_else(|| "a pace needs 1 to 16 seekers, and at most 255 vertices".into())
    }
}

/// A permutation. Each vertex of a list goes to the next, the last to the first, and any other stays.
pub(crate) type Cycles = Vec<Vec<Index>>;

/// A segment table: it looks as far as round `through`, and cuts each run of hidden rounds, from
/// its end, into stretches of at most `stretch` rounds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Cut {
    pub through: Round,
    pub stretch: Round,
}

impl Cut {
    /// The latest round that a table may look at.
    pub const LATEST: Round = 1000;

    /// Fails unless the format allows such a table for `game`.
    pub fn allowed(self, game: &Game) -> Result<(), String> {
        if game.board().len() > 1024 || game.seeker_count() == 0 {
            return Err("a segment table needs a seeker, and a board of at most 1,024 vertices".into());
        } else if self.through > Self::LATEST || !game.reaches(self.through) {
            return Err("a segment table ends within the schedule, and by round 1000".into());
        }
        match self.stretch {
            0 => Err("a stretch has at least one round".into()),
            _ => scopes::SEGMENTS.require(game, "a segment table"),
        }
    }
}

/// A reserve table: it lasts to the end of the game, in stretches of at most `stretch` hidden rounds. The
/// hider makes up to `doubles` double moves, and shows a black ticket in each hidden round of `black`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ReservePlan {
    pub stretch: Round,
    pub doubles: u32,
    pub black: Vec<Round>,
}

impl ReservePlan {
    /// Fails unless the format allows such a table for `game`.
    pub fn allowed(&self, game: &Game) -> Result<(), String> {
        let last = game.last_round().ok_or("a reserve table needs a last round")?;
        Cut { through: last, stretch: self.stretch }.allowed(game)?;
        if self.stretch > 64 || self.doubles > 16 || self.black.len() > last as usize {
            return Err("a reserve table has stretches of at most 64 rounds, 16 double moves and a black ticket a round".into());
        } else if game.rules().black_tickets == 0 && !self.black.is_empty() {
            return Err("the hider has no black ticket".into());
        }
        scopes::RESERVE_TABLES.require(game, "a reserve table")
    }

    /// The black tickets that he needs after `round`.
    pub fn black_after(&self, round: Round) -> u32 {
        self.black.iter().filter(|&&black| black > round).count() as u32
    }
}

/// A claim that, with the seekers to move in `round`, the hider cannot be caught for certain in it
/// or in the `survives` rounds after it (ever, if that is null).
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fact {
    pub round: Round,
    pub survives: Option<Round>,
    pub at: Box<[Index]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub tickets: Box<[Purse]>,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub black: u32,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub doubles: u32,
    pub belief: Box<[Index]>,
}

pub(super) fn is_zero(number: &u32) -> bool {
    *number == 0
}
