//! Chooses a region for the counting bound, and an order to sweep it. Any choice is sound.

use crate::graphs::Vertex;
use crate::limits::{Budget, Work};
use crate::solve::moves::Moves;
use crate::subset::Set;

/// A region's sets are single `u128` words.
const LARGEST: usize = 128;

/// The most vertices that the seekers take from a belief in one round.
pub(super) fn cut<S>(moves: &Moves<S>) -> u32 {
    moves.game.seeker_count() as u32 * if moves.game.rules().seekers_block { 2 } else { 1 }
}

/// For each vertex of `region`, its successors there, as bits by place in `region`.
pub(super) fn rows<S: Set>(moves: &Moves<S>, region: &[Vertex]) -> Vec<u128> {
    let bit = |to: &Vertex| region.iter().position(|vertex| vertex == to).map_or(0, |place| 1 << place);
    region.iter().map(|&from| moves.ordinary().forward.of(from).iter().map(bit).sum()).collect()
}

/// The region to measure, in the order to sweep it.
pub(super) fn promising<S: Set>(moves: &Moves<S>, budget: &Budget) -> Vec<Vertex> {
    let region = grown(moves, LARGEST);
    budget.count((100 * region.len() * region.len()) as Work);
    sweep_order(moves, &region)
}

/// Up to `size` vertices, grown from a best-connected one by adding whichever has most arcs inside.
fn grown<S: Set>(moves: &Moves<S>, size: usize) -> Vec<Vertex> {
    let forward = &moves.ordinary().forward;
    if moves.vertices <= size {
        return moves.game.board().vertices().collect();
    }
    let mut region: Vec<Vertex> =
        moves.game.board().vertices().max_by_key(|&v| forward.of(v).len()).into_iter().collect();
    let mut links = indexmap::IndexMap::<Vertex, usize>::new();
    while region.len() < size {
        for &to in forward.of(region[region.len() - 1]).iter().filter(|to| !region.contains(to)) {
            *links.entry(to).or_default() += 1;
        }
        let Some((&best, _)) = links.iter().rev().max_by_key(|&(_, &count)| count) else { break };
        links.shift_remove(&best);
        region.push(best);
    }
    region
}

/// An order in which few successors are shared between the vertices before and after any point.
fn sweep_order<S: Set>(moves: &Moves<S>, region: &[Vertex]) -> Vec<Vertex> {
    let rows = rows(moves, region);
    let from = |first: usize| {
        let mut waiting: Vec<usize> = (0..rows.len()).collect();
        let (mut order, mut touched, mut cost) = (Vec::new(), 0, 0.0);
        let mut next = first;
        loop {
            waiting.retain(|&other| other != next);
            order.push(next);
            touched |= rows[next];
            let (once, twice) =
                waiting.iter().fold((0, 0), |(once, twice), &v| (once | rows[v], twice | once & rows[v]));
            cost += 1.7_f64.powi((touched & once).count_ones() as i32);
            let shared_after = |&&v: &&usize| {
                let shared = (touched | rows[v]) & (twice | once & !rows[v]);
                let oldest = order.iter().position(|&done| rows[done] & rows[v] != 0);
                (shared.count_ones(), oldest.unwrap_or(usize::MAX))
            };
            let least = waiting.iter().filter(|&&v| rows[v] & touched != 0).min_by_key(shared_after);
            match least.or(waiting.first()) {
                Some(&best) => next = best,
                None => return (cost, order),
            }
        }
    };
    let firsts = (0..rows.len()).step_by(rows.len().div_ceil(24));
    let best = firsts.map(from).min_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(Vec::new(), |(_, order)| order.into_iter().map(|place| region[place]).collect())
}
