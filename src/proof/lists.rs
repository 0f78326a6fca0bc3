//! From a certificate's own lists of vertices and tickets to the game's.

use super::certificate::{Document, Index, Purse, Seen};
use super::{Checked, reject};
use crate::game::{Game, Seeker, Sighting, Team, Ticket};
use crate::graphs::{Board, Vertex};

pub(crate) struct Lists<'c> {
    document: &'c Document,
    vertices: Vec<Option<Vertex>>,
    tickets: Vec<Option<Ticket>>,
}

impl<'c> Lists<'c> {
    pub fn new(game: &Game, document: &'c Document) -> Self {
        let vertices = document.vertices.iter().map(|name| game.board().find(&name.0)).collect();
        let tickets = document.tickets.iter().map(|name| Ticket::named(name, game.board())).collect();
        Self { document, vertices, tickets }
    }

    pub fn vertex(&self, index: Index) -> Checked<Vertex> {
        match self.vertices.get(index as usize) {
            Some(Some(vertex)) => Ok(*vertex),
            Some(None) => reject!("the board has no vertex {:?}", self.document.vertices[index as usize].0),
            None => reject!("`vertices` has no entry {index}"),
        }
    }

    pub fn vertices(&self, indices: &[Index]) -> Checked<Vec<Vertex>> {
        indices.iter().map(|&index| self.vertex(index)).collect()
    }

    pub fn ticket(&self, index: Index) -> Checked<Ticket> {
        match self.tickets.get(index as usize) {
            Some(Some(ticket)) => Ok(*ticket),
            Some(None) => reject!("the board has no transport {:?}", self.document.tickets[index as usize]),
            None => reject!("`tickets` has no entry {index}"),
        }
    }

    pub fn sighting(&self, (ticket, at): Seen) -> Checked<Sighting> {
        let ticket = ticket.map_or(Ok(Ticket::Unseen), |index| self.ticket(index))?;
        Ok(Sighting { ticket, at: at.map(|index| self.vertex(index)).transpose()? })
    }

    /// The seekers on `at` with `purses`, in that order.
    pub fn team(&self, game: &Game, at: &[Index], purses: &[Purse]) -> Checked<Team> {
        if at.len() != game.seeker_count() {
            reject!("{} seekers are listed, but the game has {}", at.len(), game.seeker_count());
        }
        if purses.len() > at.len() || purses.iter().any(|purse| purse.len() > self.tickets.len()) {
            reject!("there are more purses than seekers, or more counts in one than `tickets` has names");
        }
        let seeker = |(slot, &index): (usize, &Index)| {
            let purse = purses.get(slot).map_or(&[][..], |purse| purse);
            let held = |transport| {
                let listed = self
                    .tickets
                    .iter()
                    .zip(purse)
                    .find(|(ticket, _)| **ticket == Some(Ticket::Ride(transport)));
                listed.and_then(|(_, &count)| count)
            };
            match game.seeker_holding(self.vertex(index)?, held) {
                Some(seeker) => Ok(seeker),
                None => reject!("seeker {slot} holds tickets that no seeker of this game can"),
            }
        };
        at.iter().enumerate().map(seeker).collect()
    }
}

/// Some vertices in words, cut short if they are many.
pub(super) fn listed(board: &Board, vertices: impl ExactSizeIterator<Item = Vertex>) -> String {
    const MOST: usize = 20;
    let count = vertices.len();
    let names: Vec<_> = vertices.take(MOST).map(|vertex| board.name(vertex)).collect();
    match count {
        0 => "no vertex".into(),
        1..=MOST => names.join(", "),
        _ => format!("{} and {} more", names.join(", "), count - MOST),
    }
}

pub(super) fn listed_team(board: &Board, team: &[Seeker]) -> String {
    listed(board, team.iter().map(|seeker| seeker.at()))
}
