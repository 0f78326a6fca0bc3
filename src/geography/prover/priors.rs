//! Guesses who wins a new position from how similar ones came out. A guess only scales the first
//! proof numbers, so a wrong one, a clash of hashes or a race between threads costs only time.
//!
//! Play drains towards the vertices with many ways in and few ways out, and their exits mostly
//! decide the game. Two positions are similar, at one of several levels, if they have the token on
//! the same vertex and agree on the exits of the scarcest vertices.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::key::{Packing, hash};
use super::numbers::Numbers;
use crate::geography::Network;
use crate::graphs::Vertex;

/// The share of the vertices, in percent, whose exits each level looks at.
const LEVELS: [usize; 4] = [0, 18, 31, 44];
/// A tally is halved past this total, so that recent results count most.
const MEMORY: u32 = 32;
/// Keeps a guess from ruling a move out.
const DOUBT: f32 = 0.02;

pub(super) struct Priors {
    /// For each level, the bits of a key that it looks at.
    masks: [Vec<u64>; LEVELS.len()],
    /// From the top: 16 bits of the hash, 8 of wins and 8 of losses.
    tallies: Vec<AtomicU32>,
}

impl Priors {
    pub fn new(network: &Network, layout: &Packing) -> Self {
        let mut traffic = vec![(0_u64, 1_u64); network.len()];
        for &step in network.steps() {
            traffic[step.from as usize].0 += u64::from(network.left(step));
            traffic[step.to as usize].1 += u64::from(network.left(step));
        }
        let mut scarcest: Vec<usize> = (0..network.len()).collect();
        scarcest.sort_by_cached_key(|&vertex| (traffic[vertex].0 << 10) / traffic[vertex].1);
        let masks = LEVELS.map(|percent| {
            let watched = &scarcest[..network.len() * percent / 100];
            let exits = watched.iter().flat_map(|&vertex| network.exits(vertex as Vertex));
            let mut mask = vec![0; layout.words];
            for field in exits.map(|step| layout.tokens[step.token as usize]).chain([layout.vertex]) {
                mask[field.word as usize] |= field.mask;
            }
            mask
        });
        let tallies = (32 * network.steps().len().min(180).pow(2)).next_power_of_two();
        Self { masks, tallies: (0..tallies).map(|_| AtomicU32::new(0)).collect() }
    }

    pub fn learn(&self, key: &[u64], mover_wins: bool) {
        for (cell, tag) in self.cells(key) {
            let (wins, losses) = read(cell, tag);
            let halve = u32::from(wins + losses >= MEMORY);
            let (wins, losses) = (wins + u32::from(mover_wins), losses + u32::from(!mover_wins));
            cell.store(tag << 16 | (wins >> halve) << 8 | losses >> halve, Relaxed);
        }
    }

    /// Raises each number the less likely its outcome is. Each level refines the coarser one's guess.
    pub fn adjust(&self, key: &[u64], fresh: Numbers) -> Numbers {
        let chance = self.cells(key).fold(0.5, |prior, (cell, tag)| {
            let (wins, losses) = read(cell, tag);
            (wins as f32 + prior) / (wins + losses + 1) as f32
        });
        let scaled =
            |number: u32, chance: f32| (number as f32 * ((1.0 + DOUBT) / (chance + DOUBT)).sqrt()) as u32;
        Numbers {
            proof: scaled(fresh.proof, chance).max(1),
            disproof: scaled(fresh.disproof, 1.0 - chance).max(1),
        }
    }

    fn cells(&self, key: &[u64]) -> impl Iterator<Item = (&AtomicU32, u32)> {
        self.masks.iter().zip(0..).map(move |(mask, level)| {
            let hash = hash(key.iter().zip(mask).map(|(word, bits)| word & bits)).wrapping_add(level);
            (&self.tallies[hash as usize & (self.tallies.len() - 1)], (hash >> 48) as u32)
        })
    }
}

fn read(cell: &AtomicU32, tag: u32) -> (u32, u32) {
    let tally = cell.load(Relaxed);
    if tally >> 16 == tag { (tally >> 8 & 0xff, tally & 0xff) } else { (0, 0) }
}
