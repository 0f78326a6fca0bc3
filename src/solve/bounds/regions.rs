//! Chooses a region for the counting bound, and an order to sweep it. Any choice is sound.

use crate::graphs::Vertex;
use crate::limits::{Budget, Work};
use crate::solve::moves::Moves;
use crate::subset::{Bits, Set};

/// A region's sets are single `u128` words.
const LARGEST: usize = 128;

/// The most vertices that the seekers take from a belief in one round.
pub(crate) fn cut<S>(moves: &Moves<S>) -> u32 {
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
    let bits = |row: u128| Bits([row as u64, (row >> 64) as u64]);
    let rows: Vec<_> = rows(moves, &region).into_iter().map(bits).collect();
    sweep_order(&rows).into_iter().map(|place| region[place]).collect()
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

/// An order of the rows in which those before and after any point have few members in common. Each
/// member is less than the number of rows.
pub(super) fn sweep_order<S: Set>(rows: &[S]) -> Vec<usize> {
    let none = S::empty(rows.len());
    let meet = |ours: &S, theirs: &S| !ours.clone().and(theirs).is_empty();
    let from = |first: usize| {
        let mut waiting: Vec<usize> = (0..rows.len()).collect();
        let (mut order, mut touched, mut cost) = (Vec::new(), none.clone(), 0.0);
        let mut next = first;
        loop {
            waiting.retain(|&other| other != next);
            order.push(next);
            touched.add_all(&rows[next]);
            let (mut once, mut twice) = (none.clone(), none.clone());
            for &v in &waiting {
                twice.add_all(&once.clone().and(&rows[v]));
                once.add_all(&rows[v]);
            }
            cost += 1.7_f64.powi(touched.clone().and(&once).len() as i32);
            let shared_after = |&&v: &&usize| {
                let shared = touched.clone().or(&rows[v]).and(&once.clone().minus(&rows[v]).or(&twice));
                let oldest = order.iter().position(|&done| meet(&rows[done], &rows[v]));
                (shared.len(), oldest.unwrap_or(usize::MAX))
            };
            let least = waiting.iter().filter(|&&v| meet(&rows[v], &touched)).min_by_key(shared_after);
            match least.or(waiting.first()) {
                Some(&best) => next = best,
                None => return (cost, order),
            }
        }
    };
    let firsts = (0..rows.len()).step_by(rows.len().div_ceil(24));
    firsts.map(from).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec::new(), |(_, order)| order)
}
