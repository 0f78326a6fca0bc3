//! The kernel for a hider who is seen only within the seekers' `sight`: retrograde analysis over antichains.
//!
//! After r passes, each team has the greatest beliefs from which the hider, to move, is caught within r rounds.
//! A move into view is answered vertex by vertex, and so is a move from a glimpsed vertex. Only the moves that
//! begin and end out of view need one answer together, so each belief that the seekers win gives one before it.

use super::small::{Small, Union, members};
use super::teams::{SmallMoves, Teams};
use crate::game::{FOREVER, Round};

/// The comparisons that one question may take.
const FUEL: usize = 1 << 25;

#[derive(Default)]
pub(super) struct Sighted {
    /// For each team, now and a pass later.
    caught: Vec<Vec<u64>>,
    later: Vec<Vec<u64>>,
    /// The greatest beliefs that the team at hand wins with its own turn to come.
    won: Vec<u64>,
    moves: SmallMoves,
    origins: Union,
}

/// Keeps the greatest sets, and returns its work.
#[inline]
fn insert(antichain: &mut Vec<u64>, new: u64) -> usize {
    if antichain.iter().all(|old| new & !old != 0) {
        antichain.retain(|old| old & !new != 0);
        antichain.push(new);
    }
    2 + antichain.len()
}

impl Sighted {
    /// See [`Kernels::capture_round`](super::small::Kernels::capture_round). The seekers must be fewer
    /// than the vertices.
    pub fn capture_round(&mut self, graph: &Small, teams: &Teams) -> Option<Round> {
        let Self { caught, later, won, moves, origins } = self;
        origins.load(&graph.backward);
        caught.resize(teams.full.len(), Vec::new());
        later.resize(teams.full.len(), Vec::new());
        for (beliefs, &(_, taken)) in caught.iter_mut().zip(&teams.full) {
            beliefs.clear();
            beliefs.push(taken);
        }
        let mut work = 0;
        for round in 1..=graph.variant.last {
            for ((team, &(_, taken)), beliefs) in (0..).zip(&teams.full).zip(&mut *later) {
                won.clear();
                let answers = moves.list(graph, teams, team).iter().flat_map(|&next| &caught[next as usize]);
                work += answers.map(|&belief| insert(won, belief)).sum::<usize>();
                let view = members(taken).fold(0, |view, at| view | graph.views[at]);
                let blocked = if graph.variant.seekers_block { taken } else { 0 };
                let answered = won.iter().fold(blocked, |answered, belief| answered | belief & view);
                won.iter_mut().for_each(|belief| {
                    *belief = graph.all & !origins.of(graph.all & !(answered | *belief & !view));
                });
                let glimpsed = won.iter().fold(taken, |glimpsed, belief| glimpsed | belief & view);
                beliefs.clear();
                work += won.iter().map(|belief| insert(beliefs, belief | glimpsed)).sum::<usize>();
                beliefs.sort_unstable();
                if beliefs[..] == [graph.all] {
                    return Some(round);
                } else if work > FUEL {
                    return None;
                }
            }
            if caught == later {
                break;
            }
            std::mem::swap(caught, later);
        }
        Some(FOREVER)
    }
}
