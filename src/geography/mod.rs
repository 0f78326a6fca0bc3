//! Generalized Geography: two players take turns moving one token along an edge, and who cannot
//! move loses. No vertex is entered twice, or in the edge game no edge is used twice.
//!
//! Every method writes a move's value into the [`Analysis`] only once it is proved, so an analysis
//! that a limit cut short is still true as far as it goes.

mod components;
mod course;
mod matching;
mod network;
mod parity;
mod plain;
mod prover;
mod qbf;
mod search;
#[cfg(test)]
mod tests;
mod zones;

pub(crate) use course::Course;
pub(crate) use network::{Hop, Link, Network, Uses};
pub(crate) use prover::judge;
pub use qbf::{Construction, from_qbf};
pub(crate) use qbf::{alternate, formula_of};

use crate::error::{Error, bail};
use crate::graphs::{Board, Vertex};
use crate::limits::{Budget, Limits, Meter, Stop};

/// What may not be used twice.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Variant {
    /// The start counts as used.
    Vertex,
    /// Parallel edges and loops each count.
    Edge,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Approach {
    Auto,
    Plain,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Method {
    Plain,
    Matching,
    Elimination,
    Search,
}

/// What is proved about a game of Geography.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Analysis {
    pub(crate) method: Method,
    /// The ends of the first moves, in ascending order.
    pub(crate) moves: Vec<Vertex>,
    /// Whether each first move wins, where that is proved.
    pub(crate) wins: Vec<Option<bool>>,
    /// A play from the start in which the winner makes only winning moves. It goes on until the
    /// loser is stuck, unless there is a `stop`.
    pub line: Vec<Vertex>,
    /// The limit that left something open.
    pub stop: Option<Stop>,
}

impl Analysis {
    /// Whether the first player wins, unless a limit left that open.
    pub fn first_player_wins(&self) -> Option<bool> {
        some_move_wins(&self.wins)
    }

    /// The first moves that win, that lose, or for `None` that are undecided.
    pub fn moves_that(&self, win: Option<bool>) -> impl Iterator<Item = Vertex> {
        self.moves.iter().zip(&self.wins).filter(move |&(_, &wins)| wins == win).map(|(&to, _)| to)
    }
}

/// Whether the mover wins, if what is known of his moves settles it.
pub(crate) fn some_move_wins(wins: &[Option<bool>]) -> Option<bool> {
    if wins.contains(&Some(true)) { Some(true) } else { (!wins.contains(&None)).then_some(false) }
}

/// Finds out who wins from `start`, and by which first moves.
///
/// ```
/// use sy::geography::{Variant, solve};
///
/// let analysis = solve(&sy::families::path(4)?, 1, Variant::Vertex, &sy::Limits::new())?;
/// assert_eq!(analysis.first_player_wins(), Some(true));
/// assert_eq!(analysis.moves_that(Some(true)).collect::<Vec<_>>(), [0]);
/// # Ok::<(), sy::Error>(())
/// ```
///
/// # Errors
/// If `start` is not on the board. Reaching a limit is no error.
pub fn solve(board: &Board, start: Vertex, variant: Variant, limits: &Limits) -> Result<Analysis, Error> {
    if !board.vertices().contains(&start) {
        bail!("the board has no vertex number {start}");
    }
    Ok(solve_within(board, start, variant, Approach::Auto, &limits.start()))
}

pub(crate) fn solve_within(
    board: &Board,
    start: Vertex,
    variant: Variant,
    engine: Approach,
    budget: &Budget,
) -> Analysis {
    let ends = board.arcs(start).iter().map(|arc| arc.0);
    let mut moves: Vec<Vertex> = ends.filter(|&to| variant == Variant::Edge || to != start).collect();
    moves.dedup();
    let method = match (engine, variant) {
        (Approach::Plain, _) => Method::Plain,
        (Approach::Auto, Variant::Vertex) if !board.is_directed() => Method::Matching,
        (Approach::Auto, _) => Method::Search,
    };
    let mut analysis =
        Analysis { method, wins: vec![None; moves.len()], moves, line: vec![start], stop: None };
    if !analysis.moves.is_empty() {
        let network = network_of(board, start, variant, budget);
        analysis.stop = network.and_then(|network| run(network, start, &mut analysis, budget)).err();
    }
    analysis
}

fn run(mut network: Network, start: Vertex, analysis: &mut Analysis, budget: &Budget) -> Result<(), Stop> {
    let meter = &mut Meter::new(budget);
    match analysis.method {
        Method::Plain => plain::analyse(&mut network, start, analysis, meter),
        Method::Matching => matching::analyse(&network, start, analysis, meter),
        _ if network.uses() == Uses::Edge && parity::applies(&network, start, meter)? => {
            analysis.method = Method::Elimination;
            parity::analyse(&mut network, start, analysis, meter)
        }
        _ => search::analyse(network, start, analysis, meter),
    }
}

fn network_of(board: &Board, start: Vertex, variant: Variant, budget: &Budget) -> Result<Network, Stop> {
    let uses = match variant {
        Variant::Vertex => Uses::Vertex,
        Variant::Edge if board.is_directed() => Uses::Arc,
        Variant::Edge => Uses::Edge,
    };
    let both_ways = u32::from(uses == Uses::Vertex && !board.is_directed());
    let links = board.edges().iter().flat_map(|edge| {
        [
            Link { from: edge.from, to: edge.to, count: 1 },
            Link { from: edge.to, to: edge.from, count: both_ways },
        ]
    });
    let mut network = Network::new(uses, board.len(), links, budget)?;
    network.start_on(start);
    Ok(network)
}
