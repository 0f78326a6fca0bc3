//! Edges that a file lists more than once.

use ahash::{HashMap, HashSet};

use super::{Board, Edge};

/// Arcs in which each `a b` is matched with a `b a`, as lists and matrices have an undirected edge.
pub(super) struct Pairing {
    /// The first arc of each pair, and every arc that is in none.
    pub edges: Vec<Edge>,
    /// The first arc, other than a loop, that is in no pair.
    pub unpaired: Option<Edge>,
}

impl Pairing {
    pub fn of(arcs: &[Edge]) -> Self {
        let (mut edges, mut waiting) = (Vec::new(), HashMap::<Edge, u32>::default());
        for &arc in arcs {
            match waiting.get_mut(&arc.reversed()) {
                Some(count) if *count > 0 => *count -= 1,
                _ => {
                    *waiting.entry(arc).or_default() += u32::from(arc.from != arc.to);
                    edges.push(arc);
                }
            }
        }
        Self { unpaired: edges.iter().copied().find(|edge| waiting[edge] > 0), edges }
    }
}

fn identity(edge: Edge, directed: bool) -> Edge {
    if directed { edge } else { edge.min(edge.reversed()) }
}

/// The board with one of all the edges that have the same ends and transport.
pub(super) fn merged(board: Board) -> Board {
    let (mut seen, directed) = (HashSet::default(), board.is_directed());
    let edges = board.edges().iter().copied().filter(|&edge| seen.insert(identity(edge, directed))).collect();
    board.with_edges(edges)
}

/// A note if nine edges in ten are listed twice.
pub(super) fn doubled(board: &Board) -> Option<String> {
    let proper = || board.edges().iter().copied().filter(|edge| edge.from != edge.to);
    let arcs = board.vertices().map(|from| board.arcs(from).iter().filter(|arc| arc.0 != from).count());
    let distinct = arcs.sum::<usize>() / if board.is_directed() { 1 } else { 2 };
    if distinct == 0 || 10 * proper().count() < 19 * distinct {
        return None;
    }
    let mut counts = HashMap::<Edge, u32>::default();
    proper().for_each(|edge| *counts.entry(identity(edge, board.is_directed())).or_default() += 1);
    let which = match counts.values().filter(|&&count| count == 2).count() {
        twice if twice == distinct => "every edge is".into(),
        twice if 10 * twice >= 9 * distinct => format!("{twice} of the {distinct} edges are"),
        _ => return None,
    };
    Some(format!("{which} listed twice, and read as two parallel edges; --merge-edges makes them one"))
}
