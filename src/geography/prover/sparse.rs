//! Moves in a network of any size and variant. Each child is marked afresh, in linear time.

use super::dfpn::{Brood, Child, Expand};
use super::key::Packing;
use super::marking::Marker;
use super::numbers::Numbers;
use crate::geography::Network;
use crate::graphs::Vertex;
use crate::limits::{Meter, Stop};

pub(super) struct Sparse<'a> {
    network: &'a Network,
    layout: &'a Packing,
    marker: Marker<'a>,
    supply: Vec<u32>,
}

impl<'a> Sparse<'a> {
    pub fn new(network: &'a Network, layout: &'a Packing, meter: &mut Meter) -> Result<Self, Stop> {
        Ok(Self { network, layout, marker: Marker::new(network, meter)?, supply: Vec::new() })
    }

    /// Adds the position that the marker has just reduced.
    fn add_child(&self, at: Vertex, brood: &mut Brood) {
        let start = brood.keys.len();
        brood.keys.resize(start + self.layout.words, 0);
        let key = &mut brood.keys[start..];
        self.layout.vertex.set(key, at);
        for (_, step) in self.marker.kept(&self.supply) {
            self.layout.tokens[step.token as usize].set(key, self.supply[step.token as usize]);
        }
        let moves = self.network.exits(at).iter().filter(|&&step| self.marker.keeps(&self.supply, step));
        let numbers = Numbers::fresh(self.marker.kept_vertices() as u32, moves.count() as u32);
        brood.children.push(Child { numbers, swapped: false });
    }
}

impl Expand for Sparse<'_> {
    fn expand(&mut self, key: &[u64], brood: &mut Brood, meter: &mut Meter) -> Result<bool, Stop> {
        meter.spend(self.layout.tokens.len())?;
        self.supply.clear();
        self.supply.extend(self.layout.tokens.iter().map(|field| field.get(key)));
        for step in self.network.exits(self.layout.vertex.get(key)) {
            let token = step.token as usize;
            if self.supply[token] == 0 {
                continue;
            }
            self.supply[token] -= 1;
            match self.marker.reduce(&self.supply, step.to, meter)? {
                Some(false) => return Ok(true),
                Some(true) => {}
                None => self.add_child(step.to, brood),
            }
            self.supply[token] += 1;
        }
        Ok(false)
    }
}
