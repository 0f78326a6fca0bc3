//! The strongly connected components that the token can reach, by Tarjan's algorithm. It keeps its
//! own stack and polls the budget, since a graph may have millions of vertices.

use super::Network;
use crate::graphs::Vertex;
use crate::limits::{Meter, Stop};

const NONE: u32 = u32::MAX;

pub(super) struct Components {
    /// Each reachable vertex's component. No move leads to a higher number.
    numbers: Vec<u32>,
    /// The reachable vertices, in order of their components.
    order: Vec<Vertex>,
}

impl Components {
    pub fn new(network: &Network, start: Vertex, meter: &mut Meter) -> Result<Self, Stop> {
        meter.budget().reserve(16 * network.len() as u64)?;
        let mut found = Self { numbers: vec![NONE; network.len()], order: Vec::new() };
        // A vertex's place in `open` stands for its time of discovery.
        let mut places = vec![NONE; network.len()];
        let mut open = vec![start];
        let mut path = vec![(start, network.moves(start), 0)];
        places[start as usize] = 0;
        let mut count = 0;
        while let Some((vertex, moves, lowest)) = path.last_mut() {
            meter.spend(1)?;
            if let Some(to) = moves.next().map(|step| step.to) {
                if places[to as usize] == NONE {
                    places[to as usize] = open.len() as u32;
                    open.push(to);
                    path.push((to, network.moves(to), places[to as usize]));
                } else if found.numbers[to as usize] == NONE {
                    *lowest = places[to as usize].min(*lowest);
                }
                continue;
            }
            let (place, lowest) = (places[*vertex as usize], *lowest);
            path.pop();
            if lowest == place {
                for member in open.drain(place as usize..) {
                    found.numbers[member as usize] = count;
                    found.order.push(member);
                }
                count += 1;
            } else if let Some((_, _, above)) = path.last_mut() {
                *above = lowest.min(*above);
            }
        }
        Ok(found)
    }

    /// The component of a reachable vertex.
    pub fn of(&self, vertex: Vertex) -> u32 {
        self.numbers[vertex as usize]
    }

    /// The vertices of each component, with the start's last.
    pub fn members(&self) -> impl Iterator<Item = &[Vertex]> {
        self.order.chunk_by(|&one, &other| self.of(one) == self.of(other))
    }
}
