//! One form for every variant: a move takes a *step*, and uses up one of that step's *tokens*.
//!
//! A position is a vertex and the number of each token that is left. Parallel edges are one step
//! with a larger supply, so the steps out of a vertex have distinct ends, in ascending order.

use std::ops::Range;

use crate::graphs::Vertex;
use crate::limits::{Budget, Meter, Stop};

/// What a move uses up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Uses {
    /// The vertex that it enters, whose number is the token.
    Vertex,
    /// A directed edge.
    Arc,
    /// An undirected edge, whose two steps share a token.
    Edge,
}

/// `count` parallel edges.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Link {
    pub from: Vertex,
    pub to: Vertex,
    pub count: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Hop {
    pub from: Vertex,
    pub to: Vertex,
    pub token: u32,
}

#[derive(Debug, Clone)]
pub(crate) struct Network {
    uses: Uses,
    first: Vec<u32>,
    steps: Vec<Hop>,
    supply: Vec<u32>,
}

impl Network {
    /// Links are one-way unless `uses` is [`Uses::Edge`], which wants each in one direction only.
    pub fn new(
        uses: Uses,
        vertices: usize,
        links: impl Iterator<Item = Link> + Clone,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut meter = Meter::new(budget);
        let one_way = links.filter(|link| link.count > 0).flat_map(|link| {
            let is_loop = link.from == link.to;
            let forth = (uses != Uses::Vertex || !is_loop).then_some(link);
            let back =
                (uses == Uses::Edge && !is_loop).then_some(Link { from: link.to, to: link.from, ..link });
            forth.into_iter().chain(back)
        });
        let (first, mut ends) =
            group(vertices, one_way.map(|link| (link.from, (link.to, link.count))), &mut meter)?;
        budget.reserve(16 * ends.len() as u64)?;
        let supply = if uses == Uses::Vertex { vec![1; vertices] } else { Vec::new() };
        let mut network = Self { uses, first: vec![0], steps: Vec::with_capacity(ends.len()), supply };
        for from in 0..vertices {
            let row = &mut ends[first[from] as usize..first[from + 1] as usize];
            meter.spend(1 + row.len())?;
            row.sort_unstable();
            for parallel in row.chunk_by(|a, b| a.0 == b.0) {
                network.push(from as Vertex, parallel[0].0, parallel.iter().map(|end| end.1).sum());
            }
            network.first.push(network.steps.len() as u32);
        }
        Ok(network)
    }

    fn push(&mut self, from: Vertex, to: Vertex, count: u32) {
        let token = match self.uses {
            Uses::Vertex => to,
            Uses::Edge if to < from => self.step(to, from).expect("edges are entered both ways").token,
            Uses::Edge | Uses::Arc => {
                self.supply.push(count);
                self.supply.len() as u32 - 1
            }
        };
        self.steps.push(Hop { from, to, token });
    }

    pub fn uses(&self) -> Uses {
        self.uses
    }

    /// The number of vertices.
    pub fn len(&self) -> usize {
        self.first.len() - 1
    }

    /// Every step, in order of (from, to). Under [`Uses::Arc`] a step's place is its token.
    pub fn steps(&self) -> &[Hop] {
        &self.steps
    }

    /// Where the steps out of `from` lie in [`Network::steps`].
    #[inline]
    pub fn places(&self, from: Vertex) -> Range<usize> {
        self.first[from as usize] as usize..self.first[from as usize + 1] as usize
    }

    /// The steps out of `from`, used up or not.
    #[inline]
    pub fn exits(&self, from: Vertex) -> &[Hop] {
        &self.steps[self.places(from)]
    }

    /// The legal moves from `from`.
    pub fn moves(&self, from: Vertex) -> impl Iterator<Item = Hop> + Clone {
        self.exits(from).iter().copied().filter(|&step| self.left(step) > 0)
    }

    pub fn step(&self, from: Vertex, to: Vertex) -> Option<Hop> {
        let exits = self.exits(from);
        exits.binary_search_by_key(&to, |step| step.to).ok().map(|place| exits[place])
    }

    /// How many of each token are left.
    pub fn supply(&self) -> &[u32] {
        &self.supply
    }

    /// How many more times `step` can be taken.
    #[inline]
    pub fn left(&self, step: Hop) -> u32 {
        self.supply[step.token as usize]
    }

    #[inline]
    pub fn take(&mut self, step: Hop) {
        self.supply[step.token as usize] -= 1;
    }

    #[inline]
    pub fn put_back(&mut self, step: Hop) {
        self.supply[step.token as usize] += 1;
    }

    /// Puts the token on its start, which vertex geography counts as used.
    pub fn start_on(&mut self, start: Vertex) {
        if self.uses == Uses::Vertex {
            self.supply[start as usize] = 0;
        }
    }
}

/// Sorts values by their vertex. Those of `v` lie from `first[v]` to `first[v + 1]`.
pub(super) fn group<T: Copy + Default>(
    vertices: usize,
    items: impl Iterator<Item = (Vertex, T)> + Clone,
    meter: &mut Meter,
) -> Result<(Vec<u32>, Vec<T>), Stop> {
    let mut first = vec![0_u32; vertices + 2];
    for (vertex, _) in items.clone() {
        meter.spend(1)?;
        first[vertex as usize + 2] += 1;
    }
    for place in 1..first.len() {
        first[place] += first[place - 1];
    }
    let total = first[vertices + 1] as usize;
    meter.budget().reserve((total * size_of::<T>()) as u64)?;
    let mut values = vec![T::default(); total];
    for (vertex, value) in items {
        meter.spend(1)?;
        let next = &mut first[vertex as usize + 1];
        values[*next as usize] = value;
        *next += 1;
    }
    first.pop();
    Ok((first, values))
}
