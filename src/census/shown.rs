//! The kernel for a hider who is always shown: retrograde analysis over ordered teams.
//!
//! After r passes, `safe` has for each team the vertices from which the hider, to move, survives r
//! rounds. A team's index is its vertices read as digits in base n. Ordered teams repeat each
//! placing up to k! times, but on small graphs their straight loops cost less than ranking does.

use super::small::{Small, Union, members};
use crate::game::{FOREVER, Round};

const MOST_TEAMS: usize = 1 << 19;
/// The words that one question may read.
const FUEL: usize = 1 << 27;

#[derive(Default)]
pub(super) struct Shown {
    /// The vertices that the team does not stand on.
    free: Vec<u64>,
    safe: Vec<u64>,
    /// What is safe whichever way the first few seekers move.
    held: Vec<u64>,
    /// For a lazy team, the same if at most one, two and so on of them move.
    lazily_held: Vec<Vec<u64>>,
    scratch: Vec<u64>,
    origins: Union,
}

impl Shown {
    /// See [`Kernels::capture_round`](super::small::Kernels::capture_round). The seekers must be fewer
    /// than the vertices.
    pub fn capture_round(&mut self, graph: &Small, seekers: usize) -> Option<Round> {
        let teams = graph.len().checked_pow(seekers as u32).filter(|&teams| teams <= MOST_TEAMS)?;
        self.list_teams(graph, seekers);
        self.safe.clone_from(&self.free);
        self.scratch.resize(teams, 0);
        self.origins.load(&graph.backward);
        let steps = graph.reach.iter().map(|reach| reach.count_ones() as usize).sum::<usize>();
        let cost = teams * (8 + seekers * steps / graph.len());
        let unblocked = if graph.variant.seekers_block { 0 } else { u64::MAX };
        for round in 1..=(FUEL / cost) as Round {
            match graph.variant.most_movers(seekers) {
                Some(most) => self.move_some(graph, seekers, most),
                None => self.move_all(graph, seekers),
            }
            let mut changed = false;
            for ((safe, held), free) in self.safe.iter_mut().zip(&self.held).zip(&self.free) {
                let origins = self.origins.of(held & (free | unblocked)) & free;
                if origins == 0 {
                    return Some(round);
                }
                changed |= std::mem::replace(safe, origins) != origins;
            }
            if !changed || round == graph.variant.last {
                return Some(FOREVER);
            }
        }
        None
    }

    fn move_all(&mut self, graph: &Small, seekers: usize) {
        self.held.clone_from(&self.safe);
        for seeker in 0..seekers {
            move_one(graph, graph.len().pow(seeker as u32), &self.held, &mut self.scratch);
            std::mem::swap(&mut self.held, &mut self.scratch);
        }
    }

    fn move_some(&mut self, graph: &Small, seekers: usize, most: usize) {
        self.lazily_held.resize(most, Vec::new());
        self.lazily_held.iter_mut().for_each(|held| held.clone_from(&self.safe));
        for seeker in 0..seekers {
            for movers in (0..most).rev() {
                let (fewer, held) = self.lazily_held.split_at_mut(movers);
                move_one(
                    graph,
                    graph.len().pow(seeker as u32),
                    fewer.last().unwrap_or(&self.safe),
                    &mut self.scratch,
                );
                held[0].iter_mut().zip(&self.scratch).for_each(|(held, safe)| *held &= safe);
            }
        }
        std::mem::swap(&mut self.held, &mut self.lazily_held[most - 1]);
    }

    fn list_teams(&mut self, graph: &Small, seekers: usize) {
        self.free.clear();
        self.free.push(graph.all);
        for _ in 0..seekers {
            let smaller = self.free.len();
            for _ in 1..graph.len() {
                self.free.extend_from_within(..smaller);
            }
            for (vertex, teams) in self.free.chunks_exact_mut(smaller).enumerate() {
                teams.iter_mut().for_each(|free| *free &= !(1 << vertex));
            }
        }
    }
}

/// Keeps what is safe after every step of the seeker whose digit has this `weight`.
fn move_one(graph: &Small, weight: usize, after: &[u64], before: &mut [u64]) {
    let block = weight * graph.len();
    for (after, before) in after.chunks_exact(block).zip(before.chunks_exact_mut(block)) {
        if weight == 1 {
            for (before, &reach) in before.iter_mut().zip(&graph.reach) {
                *before = members(reach).fold(u64::MAX, |held, to| held & after[to]);
            }
            continue;
        }
        for (before, &reach) in before.chunks_exact_mut(weight).zip(&graph.reach) {
            before.fill(u64::MAX);
            for to in members(reach) {
                before.iter_mut().zip(&after[to * weight..]).for_each(|(held, safe)| *held &= safe);
            }
        }
    }
}
