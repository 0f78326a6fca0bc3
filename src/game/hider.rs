//! The hider's legal moves, and what the seekers see of each.

use std::collections::BTreeMap;

use super::{Game, Position, Round, Seeker, Side};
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
    pub fn after(self, seen: Sighting) -> Self {
        Self { black: self.black - u32::from(seen.ticket == Ticket::Black), ..self }
    }
}

/// The ticket that the seekers see.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Ticket {
    /// Any move but a black one, when `transport_visible` is false.
    Unseen,
    /// A move along an edge of this transport.
    Ride(Transport),
    /// He stayed where he was.
    Pass,
    /// A ride that a black ticket hid.
    Black,
}

impl Ticket {
    pub(crate) fn name(self, board: &Board) -> Option<&str> {
        match self {
            Self::Unseen => None,
            Self::Ride(transport) => Some(board.transport_name(transport)),
            Self::Pass => Some("pass"),
            Self::Black => Some("black"),
        }
    }

    /// The ticket that `written` names, in any letter case.
    pub(crate) fn named(written: &str, board: &Board) -> Option<Self> {
        match written.to_lowercase().as_str() {
            "pass" => Some(Self::Pass),
            "black" => Some(Self::Black),
            name => board.find_transport(name).map(Self::Ride),
        }
    }
}

/// What the seekers see of one move.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Sighting {
    /// The ticket that they see.
    pub ticket: Ticket,
    /// Where the move ends, in a show round.
    pub at: Option<Vertex>,
}

/// All that the seekers see between two of their turns. They cannot act on any part of it before the
/// whole is seen, so what follows their own turn splits the belief together with his next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Observation {
    /// Where they saw him after their own turn.
    pub(crate) glimpse: Option<Vertex>,
    pub(crate) first: Sighting,
    pub(crate) second: Option<Sighting>,
}

impl Observation {
    /// What they see of the hider's move, or of each of the two of a double move.
    pub fn moves(&self) -> impl Iterator<Item = Sighting> + use<> {
        std::iter::once(self.first).chain(self.second)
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
            let reserve = position.reserve.after(first);
            (first, Position { round, to_move: Side::Seekers, team: position.team.clone(), reserve, belief })
        };
        ends.into_iter().map(after).collect()
    }

    /// The vertices on which `team` would see the hider after its turn, sorted.
    #[inline]
    pub(crate) fn in_view(&self, team: &[Seeker]) -> Vec<Vertex> {
        let views = team.iter().filter_map(|seeker| self.views.get(seeker.at() as usize));
        let mut seen: Vec<Vertex> = views.flatten().copied().collect();
        seen.sort_unstable();
        seen.dedup();
        seen
    }

    /// The hider's whole turn, double moves included, in the order of the observations. No belief
    /// in the result is empty; if there is no result, he has no legal move.
    pub(crate) fn hider_turns(&self, position: &Position) -> Vec<(Observation, Position)> {
        let in_view = self.in_view(&position.team);
        let (seen, unseen) = position.belief.iter().partition(|vertex| in_view.binary_search(vertex).is_ok());
        let glimpses = Vec::into_iter(seen).map(|vertex| (Some(vertex), vec![vertex]));
        let mut turns = Vec::new();
        for (glimpse, belief) in std::iter::once((None, unseen)).chain(glimpses) {
            for (first, halfway) in
                self.hider_moves(&Position { belief, team: position.team.clone(), ..*position })
            {
                let seconds =
                    if halfway.reserve.doubles > 0 { self.hider_moves(&halfway) } else { Vec::new() };
                turns.push((Observation { glimpse, first, second: None }, halfway));
                for (second, mut end) in seconds {
                    end.reserve.doubles -= 1;
                    turns.push((Observation { glimpse, first, second: Some(second) }, end));
                }
            }
        }
        turns
    }
}
