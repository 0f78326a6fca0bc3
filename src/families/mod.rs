//! Families of boards and formulas. The same arguments and seed give the same result on every
//! platform, and a size past the limits is refused before anything is built. The graphs' vertices are
//! named by their numbers, from 0, but for a product's.
//!
//! ```
//! let fork = sy::families::fork(3, 5)?;
//! assert_eq!((fork.board().vertices().len(), fork.schedule().last()), (10, Some(5)));
//! assert_eq!(sy::families::generalized_petersen(5, 2)?.vertices().len(), 10);
//! assert_eq!(sy::families::path(u32::MAX).unwrap_err().kind(), sy::ErrorKind::TooLarge);
//! # Ok::<(), sy::Error>(())
//! ```

pub(crate) mod cards;
mod city;
mod fork;
pub(crate) mod named;
mod product;
mod random;
mod streets;
#[cfg(test)]
mod tests;
mod trees;

pub use city::city;
pub use fork::fork;
pub use named::{
    complete, complete_bipartite, cycle, generalized_petersen, grid, heawood, hypercube, path, robertson,
    torus, tutte,
};
pub use product::product;
pub use random::{cubic, formula, quantified_formula};
pub use streets::town;
pub use trees::{complete_tree, spider, tree};

use crate::error::{Result, bail};
use crate::graphs::{Board, BoardBuilder, MAX_EDGES, MAX_VERTICES, Transport, Vertex};

/// Refuses a board of so many vertices and edges if it passes the limits.
fn check_size(vertices: u64, edges: u64) -> Result<()> {
    if vertices > MAX_VERTICES as u64 {
        bail!(TooLarge: "the board would have more than {MAX_VERTICES} vertices, which is the limit");
    } else if edges > MAX_EDGES as u64 {
        bail!(TooLarge: "the board would have more than {MAX_EDGES} edges, which is the limit");
    }
    Ok(())
}

fn at_least(least: u32, value: u32, what: &str) -> Result<()> {
    if value < least {
        bail!("{what} must be at least {least}, not {value}");
    }
    Ok(())
}

/// A builder with `count` vertices, named by the numbers from `first`.
fn numbered(first: u32, count: u32) -> Result<BoardBuilder> {
    let mut builder = BoardBuilder::default();
    (first..first + count).try_for_each(|number| builder.vertex(&number.to_string()).map(drop))?;
    Ok(builder)
}

/// The undirected graph on the vertices `0..count`.
fn graph(count: u32, edges: impl IntoIterator<Item = (Vertex, Vertex)>) -> Result<Board> {
    let mut builder = numbered(0, count)?;
    edges.into_iter().try_for_each(|(from, to)| builder.edge(from, to, Transport::NONE))?;
    Ok(builder.build(false))
}

fn placed(mut board: Board, position: impl Fn(Vertex) -> (f64, f64)) -> Board {
    for vertex in board.vertices() {
        let (x, y) = position(vertex);
        board.place(vertex, x, y);
    }
    board
}
