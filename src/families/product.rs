//! The Cartesian product of two boards.

use super::check_size;
use crate::error::{Result, bail};
use crate::graphs::{Board, BoardBuilder, Vertex};

/// The board whose vertex `(a, b)` has an edge for each of `a` in `first` and of `b` in `second`, with its transport.
/// The vertices come in the order of `a`, and then of `b`. It is directed if either is.
///
/// ```
/// let triangle = sy::families::complete(3)?;
/// let rooks = sy::families::product(&triangle, &triangle)?;
/// assert_eq!((rooks.name(5), rooks.arcs(5).len()), ("(1, 2)", 4));
/// # Ok::<(), sy::Error>(())
/// ```
///
/// # Errors
/// If it would pass a limit, or two pairs would have the same name.
pub fn product(first: &Board, second: &Board) -> Result<Board> {
    let ([ours, theirs], directed) =
        ([first, second].map(|board| board.len() as u64), first.is_directed() || second.is_directed());
    check_size(ours * theirs, first.edges().len() as u64 * theirs + second.edges().len() as u64 * ours)?;
    let (mut builder, pair) = (BoardBuilder::default(), |a: Vertex, b: Vertex| a * theirs as Vertex + b);
    for (a, b) in first.vertices().flat_map(|a| second.vertices().map(move |b| (a, b))) {
        let name = format!("({}, {})", first.name(a), second.name(b));
        if builder.vertex(&name)? != pair(a, b) {
            bail!("two vertices of the product would be called {name:?}");
        }
    }
    for (factor, other, is_first) in [(first, second, true), (second, first, false)] {
        for edge in factor.edges() {
            let by = builder.transport(factor.transport_name(edge.transport))?;
            for still in other.vertices() {
                let [from, to] = [edge.from, edge.to]
                    .map(|end| if is_first { pair(end, still) } else { pair(still, end) });
                builder.edge(from, to, by)?;
                if directed && !factor.is_directed() && from != to {
                    builder.edge(to, from, by)?;
                }
            }
        }
    }
    Ok(builder.build(directed))
}
