//! Stress layout by stochastic gradient descent, after Zheng, Pawar and Goodman: a spring between
//! every two vertices, as long as the shortest path between them. A fixed seed makes it repeatable.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{flood, neighbours, transports};
use crate::graphs::Board;
use crate::view::point::Point;

const SWEEPS: i32 = 40;
/// A small board gets as many fresh starts as fit in this many springs, up to [`MOST_STARTS`].
const EFFORT: usize = 60_000;
const MOST_STARTS: usize = 24;

type Spring = (usize, usize, f64);

pub(super) fn points(board: &Board) -> Vec<Point> {
    let (mut springs, rng) = (springs(board), &mut ChaCha8Rng::seed_from_u64(1));
    let starts = (EFFORT / springs.len().max(1)).clamp(1, MOST_STARTS);
    let tries = (0..starts).map(|_| relax(board.len(), &mut springs, rng));
    levelled(tries.min_by(|one, other| one.0.total_cmp(&other.0)).map_or_else(Vec::new, |best| best.1))
}

/// Express lines would fold a map up, so the commonest transport is used alone if it reaches everywhere.
fn springs(board: &Board) -> Vec<Spring> {
    let depths = |next: &[Vec<usize>], from: usize| {
        let mut depth = vec![None; board.len()];
        flood(next, &[from], &mut depth);
        depth
    };
    let commonest = transports(board).first().copied();
    let mut next = neighbours(board, |edge| Some(edge.transport) == commonest);
    if depths(&next, 0).contains(&None) {
        next = neighbours(board, |_| true);
    }
    let table: Vec<_> = (0..board.len()).map(|from| depths(&next, from)).collect();
    let longest = table.iter().flatten().flatten().max().map_or(0.0, |&depth| depth as f64);
    let apart = (0.7 * longest).max((board.len() as f64).sqrt()) + 1.0;
    let pairs = (0..board.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
    pairs.map(|(one, other)| (one, other, table[one][other].map_or(apart, |depth| depth as f64))).collect()
}

/// The stress that is left after one descent from random points, and the points.
fn relax(count: usize, springs: &mut [Spring], rng: &mut ChaCha8Rng) -> (f64, Vec<Point>) {
    let mut points: Vec<Point> = (0..count).map(|_| Point(rng.random(), rng.random())).collect();
    let first_step = springs.iter().map(|spring| spring.2 * spring.2).fold(1.0, f64::max);
    for sweep in 0..SWEEPS {
        let step = first_step * (0.005 / first_step).powf(f64::from(sweep) / f64::from(SWEEPS - 1));
        springs.shuffle(rng);
        for &(one, other, length) in &*springs {
            let apart = points[one] - points[other];
            let excess = 1.0 - length / apart.length().max(1e-9);
            let pull = apart * (excess * (step / (length * length)).min(1.0) / 2.0);
            (points[one], points[other]) = (points[one] - pull, points[other] + pull);
        }
    }
    let strain =
        |&(one, other, length): &Spring| ((points[one] - points[other]).length() / length - 1.0).powi(2);
    (springs.iter().map(strain).sum(), points)
}

/// The points, turned so that they fill the lowest rectangle of nearly the least area.
fn levelled(points: Vec<Point>) -> Vec<Point> {
    let turned = |degrees: u32| {
        let Point(cos, sin) = Point::towards(f64::from(degrees).to_radians());
        points.iter().map(move |&Point(x, y)| Point(x * cos - y * sin, x * sin + y * cos))
    };
    let cost = |&degrees: &u32| {
        let (low, high) = super::shapes::bounds(turned(degrees));
        ((high.0 - low.0 + 1.0) * (high.1 - low.1 + 1.0).powi(2) * 1e3) as u64
    };
    turned((0..180).min_by_key(cost).unwrap_or(0)).collect()
}
