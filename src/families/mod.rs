//! Families of boards and formulas. The same arguments and seed give the same result on every
//! platform, and a size past the limits is refused before anything is built.

mod city;
mod fork;
pub(crate) mod named;
mod random;
mod streets;
#[cfg(test)]
mod tests;

pub(crate) use city::city;
pub(crate) use fork::fork;
pub(crate) use random::{cubic, formula};
pub(crate) use streets::town;

use crate::error::{Result, bail};
use crate::graphs::{Board, BoardBuilder, MAX_EDGES, MAX_VERTICES, Transport, Vertex};

/// Refuses a board of so many vertices and edges if it passes the limits.
fn check_size(vertices: u64, edges: u64) -> Result<()> {
    if vertices > MAX_VERTICES as u64 {
        bail!("the board would have more than {MAX_VERTICES} vertices, which is the limit");
    } else if edges > MAX_EDGES as u64 {
        bail!("the board would have more than {MAX_EDGES} edges, which is the limit");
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
