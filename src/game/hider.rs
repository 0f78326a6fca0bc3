//! The hider's legal moves, and what the seekers see of each.

use std::collections::BTreeMap;

use super::{Game, Position, Round, Side};
use crate::graphs::{Board, Transport, Vertex};

/// The hider's unspent black tickets and double moves. The seekers always know both.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Reserve {
    pub black: u32,
    pub doubles: u32,
}

impl Reserve {
    /// Whether this reserve allows everything that `other` does.
    pub fn covers(self, other: Self) -> bool {
        self.black >= other.black && self.doubles >= other.doubles
    }

    /// What is left after `seen`, which must be affordable.
    pub fn after(self, seen: &Observation) -> Self {
        let black = seen.moves().filter(|sighting| sighting.ticket == Ticket::Black).count();
        Self { black: self.black - black as u32, doubles: self.doubles - u32::from(seen.second.is_some()) }
    }
}

/// The ticket that the seekers see.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Ticket {
    /// Any move but a black one, when `transport_visible` is false.
    Unseen,
    Ride(Transport),
    Pass,
    Black,
}

impl Ticket {
    pub fn name(self, board: &Board) -> Option<&str> {
        match self {
            Self::Unseen => None,
            Self::Ride(transport) => Some(board.transport_name(transport)),
            Self::Pass => Some("pass"),
            Self::Black => Some("black"),
        }
    }

    /// The ticket that `written` names, in any letter case.
    pub fn named(written: &str, board: &Board) -> Option<Self> {
        match written.to_lowercase().as_str() {
            "pass" => Some(Self::Pass),
            "black" => Some(Self::Black),
            name => board.find_transport(name).map(Self::Ride),
        }
    }
}

/// What the seekers see of one move.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Sighting {
    pub ticket: Ticket,
    /// Where the move ends, in a show round.
    pub at: Option<Vertex>,
}

/// What the seekers see of the hider's turn: one move, or the two of a double move.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Observation {
    pub first: Sighting,
    pub second: Option<Sighting>,
}

impl Observation {
    pub fn moves(&self) -> impl Iterator<Item = Sighting> + use<> {
        std::iter::once(self.first).chain(self.second)
    }

    /// The observation in words, such as `taxi, then black to 42`.
    pub fn describe(&self, board: &Board) -> String {
        let words = self.moves().map(|Sighting { ticket, at }| match (ticket.name(board), at) {
            (None, None) => "nothing".to_owned(),
            (None, Some(at)) => format!("at {}", board.name(at)),
            (Some(ticket), None) => ticket.to_owned(),
            (Some(ticket), Some(at)) => format!("{ticket} to {}", board.name(at)),
        });
        words.collect::<Vec<_>>().join(", then ")
    }
}

impl Game {
    /// Calls `visit` with the ticket and the end of each move from `from`, blocking aside.
    #[inline]
    pub(crate) fn hider_rides(&self, from: Vertex, has_black: bool, mut visit: impl FnMut(Ticket, Vertex)) {
        let rules = self.rules();
        let seen = |ticket| if rules.transport_visible { ticket } else { Ticket::Unseen };
        for &(to, transport) in self.board().arcs(from) {
            if !self.fares.is_black_only(transport) {
                visit(seen(Ticket::Ride(transport)), to);
            }
            if has_black {
                visit(Ticket::Black, to);
            }
        }
        if rules.hider_may_pass {
            visit(seen(Ticket::Pass), from);
        }
    }

    /// One move of the hider from `position`: all that the seekers might see of it, each with the
    /// position that it leaves them. There is none after the last round.
    pub(crate) fn hider_moves(&self, position: &Position) -> Vec<(Sighting, Position)> {
        let round: Round = position.round + 1;
        if !self.schedule().reaches(round) {
            return Vec::new();
        }
        let shown = self.schedule().shows(round);
        let mut ends = BTreeMap::<Sighting, Vec<Vertex>>::new();
        for &from in &position.belief {
            self.hider_rides(from, position.reserve.black > 0, |ticket, to| {
                if !(self.rules().seekers_block && position.team.iter().any(|seeker| seeker.at() == to)) {
                    ends.entry(Sighting { ticket, at: shown.then_some(to) }).or_default().push(to);
                }
            });
        }
        let after = |(first, mut belief): (Sighting, Vec<Vertex>)| {
            belief.sort_unstable();
            belief.dedup();
            let reserve = position.reserve.after(&Observation { first, second: None });
            (first, Position { round, to_move: Side::Seekers, team: position.team.clone(), reserve, belief })
        };
        ends.into_iter().map(after).collect()
    }

    /// The hider's whole turn, double moves included, in the order of the observations. No belief
    /// in the result is empty; if there is no result, he has no legal move.
    pub(crate) fn hider_turns(&self, position: &Position) -> Vec<(Observation, Position)> {
        let mut turns = Vec::new();
        for (first, halfway) in self.hider_moves(position) {
            let seconds = if halfway.reserve.doubles > 0 { self.hider_moves(&halfway) } else { Vec::new() };
            turns.push((Observation { first, second: None }, halfway));
            for (second, mut end) in seconds {
                end.reserve.doubles -= 1;
                turns.push((Observation { first, second: Some(second) }, end));
            }
        }
        turns
    }
}
