//! Street maps: a triangular lattice whose points are shaken and whose edges are thinned out.
//!
//! A point moves less than half the height of a triangle, so no two streets cross and no two points
//! come close. All arithmetic is in integers.

use disjoint::DisjointSet;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{at_least, check_size, graph, placed};
use crate::error::Result;
use crate::graphs::{Board, Vertex};

/// The lattice's spacing, and the most that a point moves along each axis.
const SPACING: (i64, i64) = (100, 87);
const SHAKE: i64 = 26;

pub(super) type Point = (i64, i64);
pub(super) type Street = (Vertex, Vertex);

pub(super) struct Streets {
    /// In reading order.
    pub points: Vec<Point>,
    pub links: Vec<Street>,
}

/// A connected plane graph with the mean degree of London's taxi lines, 3.5.
pub fn town(n: u32, seed: u64) -> Result<Board> {
    at_least(1, n, "n")?;
    let Streets { points, links } = Streets::new(n, &mut ChaCha8Rng::seed_from_u64(seed))?;
    Ok(placed(graph(n, links)?, |vertex| coordinates(points[vertex as usize])))
}

pub(super) fn coordinates((x, y): Point) -> (f64, f64) {
    (x as f64, y as f64)
}

pub(super) fn squared_distance(a: Point, b: Point) -> i64 {
    (a.0 - b.0).pow(2) + (a.1 - b.1).pow(2)
}

impl Streets {
    pub fn new(count: u32, rng: &mut ChaCha8Rng) -> Result<Self> {
        check_size(count.into(), 3 * u64::from(count))?;
        let columns = (count * 5 / 4).isqrt().max(1) + 1;
        let mut point = |vertex: Vertex| {
            let (row, column) = (i64::from(vertex / columns), i64::from(vertex % columns));
            let [dx, dy] = [(); 2].map(|()| rng.random_range(0..=2 * SHAKE));
            (SPACING.0 * column + SPACING.0 / 2 * (row % 2) + dx, SPACING.1 * row + dy)
        };
        let points: Vec<Point> = (0..count).map(&mut point).collect();
        let candidates = (0..count).flat_map(|from| {
            let (shifted, column) = (from / columns % 2, from % columns);
            let below_left = (column + shifted > 0).then(|| from + columns + shifted - 1);
            let below_right = (column + shifted < columns).then_some(from + columns + shifted);
            let right = (column + 1 < columns).then_some(from + 1);
            [right, below_left, below_right]
                .into_iter()
                .flatten()
                .filter(|&to| to < count)
                .map(move |to| (from, to))
        });
        let links = thin(&points, candidates.collect(), count as usize * 345 / 199, rng);
        Ok(Self { points, links })
    }
}

#[derive(Clone, Copy)]
enum Pass {
    Connect,
    CloseDeadEnds,
    /// Adds links that raise no vertex above this degree.
    Fill(u32),
}

/// About `wanted` of the `candidates`, sorted, with short ones preferred. They connect all that
/// the candidates connect, and leave no dead end that can be helped.
pub(super) fn thin(
    points: &[Point],
    mut candidates: Vec<Street>,
    wanted: usize,
    rng: &mut ChaCha8Rng,
) -> Vec<Street> {
    candidates.sort_by_cached_key(|&(from, to)| {
        squared_distance(points[from as usize], points[to as usize]) * rng.random_range(10..20_i64)
    });
    let (mut parts, mut degrees, mut links) =
        (DisjointSet::with_len(points.len()), vec![0; points.len()], Vec::new());
    for pass in [Pass::Connect, Pass::CloseDeadEnds, Pass::Fill(3), Pass::Fill(4), Pass::Fill(u32::MAX)] {
        candidates.retain(|&(from, to)| {
            let (a, b) = (degrees[from as usize], degrees[to as usize]);
            let keep = match pass {
                Pass::Connect => parts.join(from as usize, to as usize),
                Pass::CloseDeadEnds => a == 1 || b == 1,
                Pass::Fill(degree) => links.len() < wanted && a.max(b) < degree,
            };
            if keep {
                links.push((from, to));
                degrees[from as usize] += 1;
                degrees[to as usize] += 1;
            }
            !keep
        });
    }
    links.sort_unstable();
    links
}
