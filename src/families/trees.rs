//! Trees. Vertex 0 is the root of those that have one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{at_least, check_size, graph};
use crate::error::Result;
use crate::graphs::{Board, Vertex};

/// Uniform among the trees on `n` numbered vertices: the one of a random Prüfer code.
pub fn tree(n: u32, seed: u64) -> Result<Board> {
    at_least(1, n, "n")?;
    check_size(n.into(), n.into())?;
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut parents: Vec<Vertex> = (2..n).map(|_| rng.random_range(0..n)).collect();
    parents.extend((n > 1).then_some(n - 1));
    let mut children = vec![0_u32; n as usize];
    parents.iter().for_each(|&parent| children[parent as usize] += 1);
    let mut leaves: BinaryHeap<_> = (0..n).filter(|&at| children[at as usize] == 0).map(Reverse).collect();
    let edges = parents.into_iter().filter_map(|parent| {
        let Reverse(leaf) = leaves.pop()?;
        children[parent as usize] -= 1;
        leaves.extend((children[parent as usize] == 0).then_some(Reverse(parent)));
        Some((leaf, parent))
    });
    graph(n, edges)
}

/// The tree in which each vertex above `depth` has `branching` children, numbered level by level.
pub fn complete_tree(branching: u32, depth: u32) -> Result<Board> {
    at_least(2, branching, "the branching")?;
    let levels = (0..=depth.min(64)).map(|level| u64::from(branching).saturating_pow(level));
    let count = levels.fold(0, u64::saturating_add);
    check_size(count, count)?;
    graph(count as u32, (1..count as u32).map(|child| ((child - 1) / branching, child)))
}

/// A centre with a path for each of `legs`, of so many edges. They are numbered leg by leg, outwards.
pub fn spider(legs: &[u32]) -> Result<Board> {
    at_least(1, legs.iter().copied().min().unwrap_or(0), "each leg")?;
    let count = 1 + legs.iter().copied().map(u64::from).sum::<u64>();
    check_size(count, count)?;
    let is_a_hip = legs.iter().flat_map(|&length| (0..length).map(|step| step == 0));
    graph(count as u32, (1..).zip(is_a_hip).map(|(at, is_a_hip)| (if is_a_hip { 0 } else { at - 1 }, at)))
}
