//! Retrograde marking and reachability: what is left of a position once its easy parts are gone.
//!
//! A vertex with a step to a *lost* vertex is *won*. One whose steps to other vertices all lead to
//! won vertices is won if it has a loop, and else lost. The marks hold whatever was played among
//! the unmarked vertices: from a marked vertex, the winner keeps the play on vertices that were
//! marked earlier still, so nothing that he needs is used up. Nobody gains by entering a won
//! vertex, and only won vertices lead to lost ones, so deleting both kinds keeps the winner.
//!
//! An undirected edge is used up by arriving, so there a vertex other than the token's is settled
//! as soon as it has only one edge to a vertex that is not won.
//!
//! Loops, and undirected edges, must have been cancelled down to at most one of each.

use crate::geography::network::group;
use crate::geography::{Hop, Network, Uses};
use crate::graphs::Vertex;
use crate::limits::{Meter, Stop};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Mark {
    Unseen,
    Open,
    Kept,
    Won,
    Lost,
}

#[derive(Clone)]
pub(super) struct Marker<'a> {
    network: &'a Network,
    first_entry: Vec<u32>,
    /// The (tail, token) of each step that is no loop, grouped by its head.
    entries: Vec<(Vertex, u32)>,
    marks: Vec<Mark>,
    /// For each open vertex, its steps to other vertices that are not known to be won.
    ways_out: Vec<u32>,
    has_loop: Vec<bool>,
    seen: Vec<Vertex>,
    pending: Vec<Vertex>,
    kept: Vec<Vertex>,
}

impl<'a> Marker<'a> {
    pub fn new(network: &'a Network, meter: &mut Meter) -> Result<Self, Stop> {
        let entries = network.steps().iter().filter(|step| step.from != step.to);
        let entries = entries.map(|step| (step.to, (step.from, step.token)));
        let (first_entry, entries) = group(network.len(), entries, meter)?;
        Ok(Self {
            network,
            first_entry,
            entries,
            marks: vec![Mark::Unseen; network.len()],
            ways_out: vec![0; network.len()],
            has_loop: vec![false; network.len()],
            seen: Vec::new(),
            pending: Vec::new(),
            kept: Vec::new(),
        })
    }

    /// Whether the mover on `at` wins, if the marks settle it. If not, [`Marker::kept`] is the
    /// rest of the game.
    pub fn reduce(&mut self, supply: &[u32], at: Vertex, meter: &mut Meter) -> Result<Option<bool>, Stop> {
        for vertex in self.seen.drain(..) {
            self.marks[vertex as usize] = Mark::Unseen;
        }
        self.pending.clear();
        self.explore(supply, at, meter)?;
        self.propagate(supply, at, meter)?;
        Ok(match self.marks[at as usize] {
            Mark::Won => Some(true),
            Mark::Lost => Some(false),
            _ => {
                self.keep_reachable(supply, at, meter)?;
                None
            }
        })
    }

    /// The steps that still matter, each with its place in the network.
    pub fn kept(&self, supply: &[u32]) -> impl Iterator<Item = (usize, Hop)> {
        let places = self.kept.iter().flat_map(|&vertex| self.network.places(vertex));
        places.map(|place| (place, self.network.steps()[place])).filter(|&(_, step)| self.keeps(supply, step))
    }

    pub fn kept_vertices(&self) -> usize {
        self.kept.len()
    }

    /// Whether a step out of a kept vertex still matters.
    pub fn keeps(&self, supply: &[u32], step: Hop) -> bool {
        supply[step.token as usize] > 0 && self.marks[step.to as usize] == Mark::Kept
    }

    fn explore(&mut self, supply: &[u32], at: Vertex, meter: &mut Meter) -> Result<(), Stop> {
        self.seen.push(at);
        self.marks[at as usize] = Mark::Open;
        let mut next = 0;
        while let Some(&vertex) = self.seen.get(next) {
            next += 1;
            let exits = self.network.exits(vertex);
            meter.spend(1 + exits.len())?;
            let (mut ways_out, mut has_loop) = (0, false);
            for step in exits.iter().filter(|step| supply[step.token as usize] > 0) {
                has_loop |= step.to == vertex;
                ways_out += u32::from(step.to != vertex);
                if self.marks[step.to as usize] == Mark::Unseen {
                    self.marks[step.to as usize] = Mark::Open;
                    self.seen.push(step.to);
                }
            }
            self.ways_out[vertex as usize] = ways_out;
            self.has_loop[vertex as usize] = has_loop;
            self.mark_if_cornered(vertex, at);
        }
        Ok(())
    }

    fn mark_if_cornered(&mut self, vertex: Vertex, at: Vertex) {
        let way_in = u32::from(self.network.uses() == Uses::Edge && vertex != at);
        if self.ways_out[vertex as usize] <= way_in {
            self.marks[vertex as usize] = if self.has_loop[vertex as usize] { Mark::Won } else { Mark::Lost };
            self.pending.push(vertex);
        }
    }

    fn propagate(&mut self, supply: &[u32], at: Vertex, meter: &mut Meter) -> Result<(), Stop> {
        while self.marks[at as usize] == Mark::Open
            && let Some(vertex) = self.pending.pop()
        {
            let places = self.first_entry[vertex as usize]..self.first_entry[vertex as usize + 1];
            meter.spend(1 + places.len())?;
            for place in places {
                let (tail, token) = self.entries[place as usize];
                if supply[token as usize] == 0 || self.marks[tail as usize] != Mark::Open {
                    continue;
                }
                if self.marks[vertex as usize] == Mark::Lost {
                    self.marks[tail as usize] = Mark::Won;
                    self.pending.push(tail);
                } else {
                    self.ways_out[tail as usize] -= 1;
                    self.mark_if_cornered(tail, at);
                }
            }
        }
        Ok(())
    }

    fn keep_reachable(&mut self, supply: &[u32], at: Vertex, meter: &mut Meter) -> Result<(), Stop> {
        self.kept.clear();
        self.kept.push(at);
        self.marks[at as usize] = Mark::Kept;
        let mut next = 0;
        while let Some(&vertex) = self.kept.get(next) {
            next += 1;
            let exits = self.network.exits(vertex);
            meter.spend(1 + exits.len())?;
            for step in exits {
                if supply[step.token as usize] > 0 && self.marks[step.to as usize] == Mark::Open {
                    self.marks[step.to as usize] = Mark::Kept;
                    self.kept.push(step.to);
                }
            }
        }
        Ok(())
    }
}
