//! The graphs that have names, on the vertices 0, 1, 2 and so on.

use std::f64::consts::TAU;

use super::{at_least, check_size, graph, placed};
use crate::error::{Result, bail};
use crate::graphs::Board;

/// Point `index` of `count` on a circle, clockwise from the top. Rounding hides the differences
/// between platforms' sines.
fn on_circle(index: u32, count: u32, scale: f64) -> (f64, f64) {
    let radius = scale * 100.0 * f64::from(count.max(6)) / TAU;
    let (sine, cosine) = (TAU * f64::from(index) / f64::from(count)).sin_cos();
    ((radius * sine).round() + 0.0, 0.0 - (radius * cosine).round())
}

fn around_circle(board: Board) -> Board {
    let count = board.len() as u32;
    placed(board, |vertex| on_circle(vertex, count, 1.0))
}

fn ring(count: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..count).map(move |vertex| (vertex, (vertex + 1) % count))
}

/// The path on `n` vertices.
pub fn path(n: u32) -> Result<Board> {
    at_least(1, n, "n")?;
    grid(1, n)
}

/// The cycle on `n` vertices.
pub fn cycle(n: u32) -> Result<Board> {
    at_least(3, n, "n")?;
    check_size(n.into(), n.into())?;
    graph(n, ring(n)).map(around_circle)
}

/// The complete graph on `n` vertices.
pub fn complete(n: u32) -> Result<Board> {
    at_least(1, n, "n")?;
    check_size(n.into(), u64::from(n) * u64::from(n - 1) / 2)?;
    graph(n, (0..n).flat_map(|from| (from + 1..n).map(move |to| (from, to)))).map(around_circle)
}

/// The complete bipartite graph. The first `m` vertices are one side.
pub fn complete_bipartite(m: u32, n: u32) -> Result<Board> {
    at_least(1, m.min(n), "each side")?;
    check_size(u64::from(m) + u64::from(n), u64::from(m) * u64::from(n))?;
    let board = graph(m + n, (0..m).flat_map(|from| (m..m + n).map(move |to| (from, to))))?;
    let centred = |index: u32, count: u32| f64::from(index) - f64::from(count - 1) / 2.0;
    Ok(placed(
        board,
        |vertex| if vertex < m { (centred(vertex, m), 0.0) } else { (centred(vertex - m, n), 2.0) },
    ))
}

/// The grid, numbered row by row.
pub fn grid(rows: u32, columns: u32) -> Result<Board> {
    at_least(1, rows.min(columns), "each side")?;
    lattice(rows, columns, false)
}

/// A grid whose rows and columns close into cycles.
pub fn torus(rows: u32, columns: u32) -> Result<Board> {
    at_least(3, rows.min(columns), "each side")?;
    lattice(rows, columns, true)
}

fn lattice(rows: u32, columns: u32, wraps: bool) -> Result<Board> {
    let count = u64::from(rows) * u64::from(columns);
    check_size(count, count.saturating_mul(2))?;
    let edges = (0..rows * columns).flat_map(|vertex| {
        let (row, column) = (vertex / columns, vertex % columns);
        let right = (wraps || column + 1 < columns).then(|| row * columns + (column + 1) % columns);
        let below = (wraps || row + 1 < rows).then(|| (row + 1) % rows * columns + column);
        right.into_iter().chain(below).map(move |neighbour| (vertex, neighbour))
    });
    let board = graph(rows * columns, edges)?;
    Ok(placed(board, |vertex| ((vertex % columns).into(), (vertex / columns).into())))
}

/// The hypercube, in which two vertices are neighbours if their numbers differ in one bit.
pub fn hypercube(dimension: u32) -> Result<Board> {
    let count = 2_u64.saturating_pow(dimension);
    check_size(count, (count / 2).saturating_mul(dimension.into()))?;
    let edges = (0..1 << dimension).flat_map(|from| (0..dimension).map(move |bit| (from, from ^ 1 << bit)));
    graph(1 << dimension, edges.filter(|(from, to)| from < to))
}

/// GP(n, k): an outer cycle `0..n`, spokes, and inner vertices joined at distance `k`.
pub fn generalized_petersen(n: u32, k: u32) -> Result<Board> {
    at_least(3, n, "n")?;
    if k == 0 || k > (n - 1) / 2 {
        bail!("k must be at least 1 and less than half of n, which is {n}");
    }
    check_size(2 * u64::from(n), 3 * u64::from(n))?;
    let inner = (0..n).flat_map(|index| [(index, n + index), (n + index, n + (index + k) % n)]);
    let board = graph(2 * n, ring(n).chain(inner))?;
    Ok(placed(board, |vertex| on_circle(vertex % n, n, if vertex < n { 2.0 } else { 1.2 })))
}

/// The smallest cubic graph of girth 6.
pub fn heawood() -> Result<Board> {
    let chords = (0..14).step_by(2).map(|vertex| (vertex, (vertex + 5) % 14));
    graph(14, ring(14).chain(chords)).map(around_circle)
}

/// The smallest 4-regular graph of girth 5.
pub fn robertson() -> Result<Board> {
    let jumps = [8, 4, 7, 4, 8, 5, 7, 4, 7, 8, 4, 5, 7, 8, 4, 8, 4, 8, 4];
    let chords = (0..).zip(jumps).map(|(vertex, jump)| (vertex, (vertex + jump) % 19));
    graph(19, ring(19).chain(chords)).map(around_circle)
}

/// Tutte's graph: three of his fragments around a centre.
pub fn tutte() -> Result<Board> {
    // A fragment has a rim `0..9`, of which 0, 3 and 5 lead out.
    const CENTRE: u32 = 45;
    let spokes = [(1, 9), (8, 9), (2, 10), (4, 11), (6, 12), (7, 13), (9, 14)];
    let pentagon = || ring(5).map(|(from, to)| (10 + from, 10 + to));
    let edges = [0, 15, 30].into_iter().flat_map(|first| {
        let inside =
            ring(9).chain(spokes).chain(pentagon()).map(move |(from, to)| (first + from, first + to));
        inside.chain([(first, CENTRE), (first + 3, (first + 15) % CENTRE + 5)])
    });
    graph(CENTRE + 1, edges)
}
