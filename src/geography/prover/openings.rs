//! From first moves to the positions that need a search, on the part of the network that they use.
//!
//! Pairs cancel: two opposite arcs, two parallel undirected edges, or two loops on one vertex. Who
//! wins without the pair wins with it, by answering either half with the other. The first move is
//! made before cancelling, since it may be half of a pair.

use indexmap::IndexMap;

use super::key::Packing;
use super::marking::Marker;
use crate::geography::{Hop, Link, Network, Uses};
use crate::graphs::Vertex;
use crate::limits::{Meter, Stop};

pub(super) struct Openings {
    /// The steps that matter after some first move, with the largest supply that any leaves.
    pub core: Network,
    pub layout: Packing,
    /// Each distinct open position, with the numbers of the first moves that lead to it.
    pub roots: Vec<(Vec<u64>, Vec<usize>)>,
}

impl Openings {
    /// Writes into `wins` what marking alone says of each open move.
    pub fn new(
        network: &Network,
        moves: &[(usize, Hop)],
        wins: &mut [Option<bool>],
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let mut opener = Opener::new(network, meter)?;
        let mut largest = vec![0; network.steps().len()];
        for &(number, first) in moves {
            if wins[number].is_some() {
                continue;
            }
            wins[number] = opener.open(first, meter)?;
            if wins[number].is_none() {
                for (place, step) in opener.marker.kept(&opener.supply) {
                    largest[place] = largest[place].max(opener.supply[step.token as usize]);
                }
            }
        }
        let (core, numbers) = core(network, &largest, meter)?;
        let layout = Packing::new(&core);
        let mut roots: IndexMap<Vec<u64>, Vec<usize>, ahash::RandomState> = IndexMap::default();
        for &(number, first) in moves.iter().filter(|&&(number, _)| wins[number].is_none()) {
            opener.open(first, meter)?;
            let mut key = vec![0; layout.words];
            layout.vertex.set(&mut key, numbers[first.to as usize]);
            for (_, step) in opener.marker.kept(&opener.supply) {
                meter.spend(1)?;
                let copy = core.step(numbers[step.from as usize], numbers[step.to as usize]);
                let token = copy.expect("the core has every kept step").token;
                layout.tokens[token as usize].set(&mut key, opener.supply[step.token as usize]);
            }
            roots.entry(key).or_default().push(number);
        }
        Ok(Self { core, layout, roots: roots.into_iter().collect() })
    }
}

/// The network of the steps with a supply in `largest`, and each vertex's number in it.
fn core(network: &Network, largest: &[u32], meter: &mut Meter) -> Result<(Network, Vec<Vertex>), Stop> {
    let kept = network.steps().iter().zip(largest).filter(|&(_, &count)| count > 0);
    let mut numbers = vec![Vertex::MAX; network.len()];
    let mut vertices = 0;
    // Every kept vertex has a way out, or it would have been marked.
    for (step, _) in kept.clone() {
        if numbers[step.from as usize] == Vertex::MAX {
            numbers[step.from as usize] = vertices;
            vertices += 1;
        }
    }
    let links = kept.filter(|(step, _)| network.uses() != Uses::Edge || step.from <= step.to).map(
        |(step, &count)| Link { from: numbers[step.from as usize], to: numbers[step.to as usize], count },
    );
    Ok((Network::new(network.uses(), vertices as usize, links, meter.budget())?, numbers))
}

/// Makes one first move at a time, cancels pairs and marks.
struct Opener<'a> {
    network: &'a Network,
    marker: Marker<'a>,
    /// The supply after `last`, with pairs cancelled.
    supply: Vec<u32>,
    last: Option<Hop>,
}

impl<'a> Opener<'a> {
    fn new(network: &'a Network, meter: &mut Meter) -> Result<Self, Stop> {
        let marker = Marker::new(network, meter)?;
        let mut opener = Self { network, marker, supply: network.supply().to_vec(), last: None };
        for &step in network.steps() {
            meter.spend(1)?;
            opener.cancel(step, 0);
        }
        Ok(opener)
    }

    /// Whether `first` wins, if marking settles it.
    fn open(&mut self, first: Hop, meter: &mut Meter) -> Result<Option<bool>, Stop> {
        if let Some(last) = self.last.replace(first) {
            self.cancel(last, 0);
        }
        self.cancel(first, 1);
        Ok(self.marker.reduce(&self.supply, first.to, meter)?.map(|reply_wins| !reply_wins))
    }

    /// Sets the supply of `step` and its opposite, with `step` taken this many times.
    fn cancel(&mut self, step: Hop, taken: u32) {
        let mut left = self.network.left(step) - taken;
        match self.network.uses() {
            Uses::Vertex => {}
            Uses::Arc if step.from != step.to => {
                if let Some(back) = self.network.step(step.to, step.from) {
                    let pairs = left.min(self.network.left(back));
                    self.supply[back.token as usize] = self.network.left(back) - pairs;
                    left -= pairs;
                }
            }
            Uses::Arc | Uses::Edge => left %= 2,
        }
        self.supply[step.token as usize] = left;
    }
}
