//! Conditions on an answer, such as `seekers>=3`. Bracket settle one if every value between them agrees.

use std::str::FromStr;

use super::LeastTeam;
use crate::game::{FOREVER, Side};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Condition {
    /// The team has from so many to so many seekers.
    Seekers(u64, u64),
    /// The seekers win, and their capture round lies in this range.
    Round(u64, u64),
    Winner(Side),
    /// A limit left the team or the winner open.
    Undecided,
}

impl FromStr for Condition {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const USAGE: &str =
            "expected a condition such as seekers=3, 'round>=5', winner=hider or winner=unknown";
        let text: String = text.to_lowercase().split_whitespace().collect();
        let (name, rest) = text.split_at(text.find(['<', '=', '>']).ok_or(USAGE)?);
        let (relation, value) = rest.split_at(rest.find(char::is_alphanumeric).ok_or(USAGE)?);
        let range = || match (relation, u64::from(value.parse::<u32>().map_err(|_| USAGE)?)) {
            ("=" | "==", number) => Ok((number, number)),
            (">=", number) => Ok((number, u64::MAX)),
            (">", number) => Ok((number + 1, u64::MAX)),
            ("<=", number) => Ok((0, number)),
            ("<", number @ 1..) => Ok((0, number - 1)),
            _ => Err(USAGE),
        };
        match (name, relation, value) {
            ("seekers", ..) => range().map(|(least, most)| Self::Seekers(least, most)),
            ("round" | "capture_round", ..) => range().map(|(least, most)| Self::Round(least, most)),
            ("winner", "=" | "==", "seekers") => Ok(Self::Winner(Side::Seekers)),
            ("winner", "=" | "==", "hider") => Ok(Self::Winner(Side::Hider)),
            ("winner", "=" | "==", "unknown") => Ok(Self::Undecided),
            _ => Err(USAGE),
        }
    }
}

impl Condition {
    /// Whether all of `conditions` hold, unless the bounds leave that open.
    pub fn all(conditions: &[Self], answer: &LeastTeam) -> Option<bool> {
        let some_is = |verdict| conditions.iter().any(|condition| condition.holds(answer) == verdict);
        if some_is(Some(false)) { Some(false) } else { (!some_is(None)).then_some(true) }
    }

    fn holds(self, answer: &LeastTeam) -> Option<bool> {
        let within = |(low, high): (u64, u64), least, most| {
            let certain = least <= low && high <= most;
            (certain || high < least || most < low).then_some(certain)
        };
        let (rounds, winner) = (answer.rounds, answer.rounds.winner());
        let wins = answer.one_team || rounds.latest != FOREVER;
        match self {
            Self::Undecided => Some(!answer.is_decided()),
            Self::Winner(side) => winner.map(|winner| winner == side),
            Self::Seekers(least, most) if wins => {
                within((answer.at_least as u64, answer.team as u64), least, most)
            }
            _ if winner == Some(Side::Hider) => Some(false),
            Self::Round(least, most) if answer.is_decided() => {
                within((rounds.earliest.into(), rounds.latest.into()), least, most)
            }
            _ => None,
        }
    }
}
