//! Observations and refusals in words. No verdict rests on them.

use super::{Game, Observation, Seeker, Sighting, Step};
use crate::graphs::{Board, Transport};

impl Observation {
    /// The observation in words, such as `taxi, then black to 42`.
    pub fn describe(&self, board: &Board) -> String {
        let words = self.moves().map(|Sighting { ticket, at }| match (ticket.name(board), at) {
            (None, None) => "nothing".to_owned(),
            (None, Some(at)) => format!("at {}", board.name(at)),
            (Some(ticket), None) => ticket.to_owned(),
            (Some(ticket), Some(at)) => format!("{ticket} to {}", board.name(at)),
        });
        let glimpse = self.glimpse.map(|at| format!("at {}", board.name(at)));
        glimpse.into_iter().chain(words).collect::<Vec<_>>().join(", then ")
    }
}

impl Game {
    pub(super) fn why_illegal(&self, seeker: Seeker, step: &Step) -> String {
        let board = self.board();
        let (from, to) = (board.name(seeker.at()), board.name(step.to));
        let cause = match step.by {
            None if step.to == seeker.at() => "it has a legal move, and seekers may not pass".into(),
            Some(by) if board.arcs(seeker.at()).contains(&(step.to, by)) => {
                let name = board.transport_name(by);
                if self.fares.is_black_only(by) {
                    format!("the {name} is closed to seekers")
                } else if self.ride(seeker, step.to, by).is_none() {
                    format!("it has no {name} ticket left")
                } else {
                    "another seeker stands there".into()
                }
            }
            Some(by) if by != Transport::NONE => format!("no {} leads there", board.transport_name(by)),
            _ => "no edge leads there".into(),
        };
        format!("illegal step from {from} to {to}: {cause}")
    }
}
