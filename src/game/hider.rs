//! The hider's legal moves, and what the seekers see of each.

use std::collections::BTreeSet;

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
    /// Where the move ends, in a show round or within their `sight`.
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

    /// Calls `visit` with the ticket and the end of each legal move from `from` in `position`.
    #[inline]
    pub(crate) fn hider_steps(
        &self,
        position: &Position,
        from: Vertex,
        mut visit: impl FnMut(Ticket, Vertex),
    ) {
        self.hider_rides(from, position.reserve.black > 0, |ticket, to| {
            if !(self.rules().seekers_block && position.team.iter().any(|seeker| seeker.at() == to)) {
                visit(ticket, to);
            }
        });
    }

    /// Whether the hider has a legal move, were there another round.
    pub(crate) fn hider_can_move(&self, position: &Position) -> bool {
        position.belief.iter().any(|&from| {
            let mut can = false;
            self.hider_steps(position, from, |_, _| can = true);
            can
        })
    }

    /// One move of the hider from `position`: all that the seekers might see of it, in order, each with the
    /// position that it leaves them. There is none after the last round. A show has one for each vertex,
    /// so they are made as they are asked for.
    pub(crate) fn hider_moves(
        &self,
        position: &Position,
    ) -> impl Iterator<Item = (Sighting, Position)> + use<> {
        let round: Round = position.round + 1;
        let (mut ends, in_view) = (Vec::with_capacity(32), self.in_view(&position.team));
        let shown = self.goes_on(position) && self.schedule().shows(round);
        for &from in position.belief.iter().filter(|_| self.goes_on(position)) {
            self.hider_steps(position, from, |ticket, to| {
                ends.push((ticket, shown || in_view.binary_search(&to).is_ok(), to));
            });
        }
        ends.sort_unstable();
        ends.dedup();
        let mut done = 0;
        let sightings = std::iter::from_fn(move || {
            let &(ticket, is_seen, at) = ends.get(done)?;
            let alike = ends[done..].partition_point(|end| (end.0, end.1) == (ticket, false)).max(1);
            let belief = Vec::from_iter(ends[done..][..alike].iter().map(|end| end.2));
            done += alike;
            Some((Sighting { ticket, at: is_seen.then_some(at) }, belief))
        });
        let (team, reserve) = (position.team.clone(), position.reserve);
        sightings.map(move |(seen, belief)| {
            #[cfg(test)]
            crate::limits::gaps::work(200);
            (
                seen,
                Position {
                    round,
                    to_move: Side::Seekers,
                    team: team.clone(),
                    reserve: reserve.after(seen),
                    belief,
                },
            )
        })
    }

    /// The vertices on which `team` sees the hider by the rule `sight`, sorted.
    pub(crate) fn in_view(&self, team: &[Seeker]) -> Vec<Vertex> {
        let Some(sight) = self.rules().sight else { return Vec::new() };
        let mut seen: BTreeSet<Vertex> = team.iter().map(|seeker| seeker.at()).collect();
        let mut rim: Vec<Vertex> = seen.iter().copied().collect();
        for _ in 0..sight {
            let ends = rim.iter().flat_map(|&from| self.board().arcs(from)).map(|&(to, _)| to);
            rim = ends.filter(|&to| seen.insert(to)).collect();
            if rim.is_empty() {
                break;
            }
        }
        seen.into_iter().collect()
    }

    /// The hider's whole turn, double moves included, in the order of the observations. No belief
    /// in the result is empty; if there is no result, he has no legal move.
    pub(crate) fn hider_turns<'g>(
        &'g self,
        position: &Position,
    ) -> impl Iterator<Item = (Observation, Position)> + use<'g> {
        let in_view = self.in_view(&position.team);
        let (seen, unseen) = position.belief.iter().partition(|vertex| in_view.binary_search(vertex).is_ok());
        let glimpses = Vec::into_iter(seen).map(|vertex| (Some(vertex), vec![vertex]));
        let start = Position { belief: Vec::new(), team: position.team.clone(), ..*position };
        let firsts = std::iter::once((None, unseen)).chain(glimpses).flat_map(move |(glimpse, belief)| {
            let moves = self.hider_moves(&Position { belief, ..start.clone() });
            moves.map(move |(first, halfway)| (Observation { glimpse, first, second: None }, halfway))
        });
        firsts.flat_map(|(seen, halfway)| {
            let seconds =
                (halfway.reserve.doubles > 0).then(|| self.hider_moves(&halfway)).into_iter().flatten();
            std::iter::once((seen, halfway)).chain(seconds.map(move |(second, mut end)| {
                end.reserve.doubles -= 1;
                (Observation { second: Some(second), ..seen }, end)
            }))
        })
    }
}
