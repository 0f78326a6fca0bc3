//! Moves in directed edge geography on at most 64 vertices, such as a word chain. It applies the
//! rules of [`super::marking`] to bit sets, and marks only when a move closes a vertex's last exit.
//!
//! Capping each supply at the visits that its ends allow merges more positions, but measured slower.

use super::dfpn::{Brood, Child, Expand};
use super::key::{Field, Packing};
use super::numbers::Numbers;
use crate::geography::{Network, Uses};
use crate::limits::{Meter, Stop};

const MOST_VERTICES: usize = u64::BITS as usize;

/// A set of vertices.
type Mask = u64;

pub(super) struct Dense<'a> {
    layout: &'a Packing,
    /// For each vertex, its steps as (head, field).
    exits: Vec<Vec<(u32, Field)>>,
    /// The field of the step from a to b, at `a * MOST_VERTICES + b`.
    fields: Vec<Field>,
    /// For each vertex, a key with the bits of all steps into and out of it.
    touching: Vec<u64>,
    /// For each vertex that is alive, the heads of the steps that it has left, itself included.
    heads: [Mask; MOST_VERTICES],
    /// The entries of `heads` that the move in hand has changed, as they were.
    undo: Vec<(usize, Mask)>,
}

fn members(mut set: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let vertex = (set != 0).then(|| set.trailing_zeros() as usize % MOST_VERTICES)?;
        set &= set - 1;
        Some(vertex)
    })
}

impl<'a> Dense<'a> {
    pub fn fits(network: &Network) -> bool {
        network.uses() == Uses::Arc && network.len() <= MOST_VERTICES
    }

    pub fn new(network: &Network, layout: &'a Packing) -> Self {
        let mut dense = Self {
            layout,
            exits: vec![Vec::new(); network.len()],
            fields: vec![Field::default(); network.len() * MOST_VERTICES],
            touching: vec![0; network.len() * layout.words],
            heads: [0; MOST_VERTICES],
            undo: Vec::new(),
        };
        for step in network.steps() {
            let field = layout.tokens[step.token as usize];
            dense.exits[step.from as usize].push((step.to, field));
            dense.fields[step.from as usize * MOST_VERTICES + step.to as usize] = field;
            for end in [step.from, step.to] {
                dense.touching[end as usize * layout.words + field.word as usize] |= field.mask;
            }
        }
        dense
    }

    /// Fills `heads`, and returns the vertices that are alive.
    fn unpack(&mut self, key: &[u64]) -> Mask {
        let mut alive = 0;
        for (vertex, exits) in self.exits.iter().enumerate() {
            let left = |&(head, field): &(u32, Field)| {
                Mask::from(key[field.word as usize] & field.mask != 0) << head
            };
            let heads = exits.iter().map(left).fold(0, |set, head| set | head);
            self.heads[vertex] = heads;
            alive |= Mask::from(heads != 0) << vertex;
        }
        alive
    }

    /// Takes the marked vertices out of `alive`, or tells whether the mover on `at` wins.
    fn mark(&self, mut alive: Mask, at: usize) -> Result<Mask, bool> {
        let mut lost = 0;
        loop {
            let before = alive;
            for vertex in members(before) {
                let (heads, own) = (self.heads[vertex], 1 << vertex);
                let wins = heads & lost != 0 || heads & alive == own;
                if wins || heads & alive == 0 {
                    if vertex == at {
                        return Err(wins);
                    }
                    alive ^= own;
                    lost |= if wins { 0 } else { own };
                }
            }
            if alive == before {
                return Ok(alive);
            }
        }
    }

    fn reachable(&self, alive: Mask, at: usize) -> Mask {
        let (mut reached, mut frontier) = (1 << at, 1 << at);
        while frontier != 0 && reached != alive {
            frontier = members(frontier).fold(0, |set, vertex| set | self.heads[vertex]) & alive & !reached;
            reached |= frontier;
        }
        reached
    }

    /// Plays `from` to `to` and then every forced move, on `key`. Returns the child, or whether
    /// the player who moves after `from`'s mover wins.
    fn play(&mut self, key: &mut [u64], before: Mask, mut from: usize, mut to: usize) -> Result<Child, bool> {
        let (mut alive, mut swapped) = (before, false);
        loop {
            let field = self.fields[from * MOST_VERTICES + to];
            let word = &mut key[field.word as usize];
            *word -= 1 << field.shift;
            if *word & field.mask == 0 {
                self.undo.push((from, self.heads[from]));
                self.heads[from] ^= 1 << to;
                if self.heads[from] & alive & !(1 << from) == 0 {
                    alive = self.mark(alive, to).map_err(|wins| wins != swapped)?;
                }
            }
            let moves = self.heads[to] & alive;
            if !moves.is_power_of_two() {
                break;
            }
            (from, to, swapped) = (to, moves.trailing_zeros() as usize, !swapped);
        }
        alive = self.reachable(alive, to);
        for gone in members(before & !alive) {
            let touching = &self.touching[gone * key.len()..][..key.len()];
            key.iter_mut().zip(touching).for_each(|(word, bits)| *word &= !bits);
        }
        self.layout.vertex.set(key, to as u32);
        Ok(Child {
            numbers: Numbers::fresh(alive.count_ones(), (self.heads[to] & alive).count_ones()),
            swapped,
        })
    }
}

impl Expand for Dense<'_> {
    fn expand(&mut self, key: &[u64], brood: &mut Brood, meter: &mut Meter) -> Result<bool, Stop> {
        meter.spend(self.layout.tokens.len())?;
        let at = self.layout.vertex.get(key) as usize;
        let alive = self.unpack(key);
        for to in members(self.heads[at]) {
            let start = brood.keys.len();
            brood.keys.extend_from_slice(key);
            let outcome = self.play(&mut brood.keys[start..], alive, at, to);
            while let Some((vertex, heads)) = self.undo.pop() {
                self.heads[vertex] = heads;
            }
            match outcome {
                Ok(child) => brood.children.push(child),
                Err(true) => brood.keys.truncate(start),
                Err(false) => return Ok(true),
            }
        }
        Ok(false)
    }
}
