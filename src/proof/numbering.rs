//! From the game's vertices and tickets to a certificate's own.

use indexmap::IndexSet;

use crate::game::{Game, Seeker, Sighting, Ticket};
use crate::graphs::{Transport, Vertex};
use crate::proof::Certificate;
use crate::proof::certificate::{Cycles, Document, Index, Name, Purse, Seen};

/// The certificate's own lists of vertices and tickets, filled as they are used.
pub(crate) struct Numbering<'g> {
    game: &'g Game,
    vertices: IndexSet<Vertex, ahash::RandomState>,
    /// The transports that some seeker pays for come first, so that purses are short.
    tickets: IndexSet<Ticket>,
    pub limited: Vec<Transport>,
}

impl<'g> Numbering<'g> {
    pub fn new(game: &'g Game) -> Self {
        let limited: Vec<_> = game.limited_transports().collect();
        Self {
            game,
            vertices: IndexSet::default(),
            tickets: limited.iter().map(|&by| Ticket::Ride(by)).collect(),
            limited,
        }
    }

    pub fn vertex(&mut self, vertex: Vertex) -> Index {
        self.vertices.insert_full(vertex).0 as Index
    }

    pub fn vertices<T: FromIterator<Index>>(&mut self, vertices: impl IntoIterator<Item = Vertex>) -> T {
        vertices.into_iter().map(|vertex| self.vertex(vertex)).collect()
    }

    /// A permutation, given as the image of each vertex.
    pub fn cycles(&mut self, map: &[Vertex]) -> Cycles {
        let mut listed = vec![false; map.len()];
        let cycle = |first: Vertex| {
            let onward = std::iter::successors(Some(first), |&vertex| Some(map[vertex as usize]));
            self.vertices(onward.take_while(|&vertex| !std::mem::replace(&mut listed[vertex as usize], true)))
        };
        let moved = (0..map.len() as Vertex).filter(|&vertex| map[vertex as usize] != vertex);
        moved.map(cycle).filter(|cycle: &Vec<Index>| !cycle.is_empty()).collect()
    }

    pub fn ticket(&mut self, ticket: Ticket) -> Option<Index> {
        (ticket != Ticket::Unseen).then(|| self.tickets.insert_full(ticket).0 as Index)
    }

    pub fn seen(&mut self, sighting: Sighting) -> Seen {
        (self.ticket(sighting.ticket), sighting.at.map(|at| self.vertex(at)))
    }

    pub fn purses(&self, team: impl Iterator<Item = Seeker>) -> Box<[Purse]> {
        let purse = |seeker| self.limited.iter().map(|&by| self.game.tickets_left(seeker, by)).collect();
        team.take_while(|_| !self.limited.is_empty()).map(purse).collect()
    }

    pub fn finish(self, document: Document) -> Certificate {
        let board = self.game.board();
        let vertices = self.vertices.iter().map(|&vertex| Name(board.name(vertex).into())).collect();
        let tickets = self.tickets.iter().filter_map(|ticket| ticket.name(board)).map(String::from).collect();
        Certificate(Document { vertices, tickets, ..document })
    }
}
