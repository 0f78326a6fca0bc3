//! From points at any scale to boxes that keep their distance.

use super::GAP;
use super::shapes::Pill;
use crate::view::point::Point;

/// The usual length of the line between a box and the nearest other, on a large board and a small one.
const ROOM: (f64, f64) = (27.0, 40.0);
const SMALL_BOARD: usize = 50;
const MOST_SWEEPS: usize = 200;

/// Scales the points until most boxes have room, and then moves the few that are too close.
pub(super) fn place(points: &[Point], pills: &mut [Pill]) {
    let largest = points.iter().map(|point| point.0.abs().max(point.1.abs())).fold(1e-300, f64::max);
    let points: Vec<Point> =
        points.iter().map(|&point| Point(point.0 / largest, point.1 / largest)).collect();
    let (low, high) = super::shapes::bounds(points.iter().copied());
    let count = points.len() as f64;
    let room = if points.len() > SMALL_BOARD { ROOM.0 } else { ROOM.1 };
    let pitch = 2.0 * pills.iter().map(|pill| pill.half.0).sum::<f64>() / count + room;
    // The second bound keeps one far outlier from making the picture endless.
    let scale = pitch / usual_distance(&points).max((high - low).length() / (2.0 * count)).max(1e-300);
    for (pill, point) in pills.iter_mut().zip(points) {
        pill.centre = (point - low) * scale;
    }
    for _ in 0..MOST_SWEEPS {
        if !push_apart(pills) {
            return;
        }
    }
    let pairs = (0..pills.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
    let stretch = pairs.map(|(one, other)| crowding(pills[one], pills[other])).fold(1.0, f64::max);
    pills.iter_mut().for_each(|pill| pill.centre = pill.centre * stretch);
}

/// The median distance from a point to the nearest that differs from it.
fn usual_distance(points: &[Point]) -> f64 {
    let nearest = |&point: &Point| {
        let distances = points.iter().map(|&other| (other - point).length());
        distances.filter(|&distance| distance > 0.0).reduce(f64::min)
    };
    let mut distances: Vec<f64> = points.iter().filter_map(nearest).collect();
    distances.sort_by(f64::total_cmp);
    distances.get(distances.len() / 2).copied().unwrap_or(1.0)
}

/// By what factor the distance between two boxes must grow; at most 1 if they are far enough apart.
pub(super) fn crowding(one: Pill, other: Pill) -> f64 {
    let (needed, apart) = (one.half + other.half + Point(GAP, GAP), one.centre - other.centre);
    (needed.0 / apart.0.abs()).min(needed.1 / apart.1.abs())
}

/// One sweep over all pairs, which says whether any was too close.
fn push_apart(pills: &mut [Pill]) -> bool {
    let mut moved = false;
    for one in 0..pills.len() {
        for other in 0..one {
            if crowding(pills[one], pills[other]) <= 1.0 {
                continue;
            }
            if (pills[one].centre - pills[other].centre).length() < 0.01 {
                pills[one].centre = pills[one].centre + Point::towards(one as f64);
            }
            let factor = crowding(pills[one], pills[other]) * 1.04 - 1.0;
            let push = (pills[one].centre - pills[other].centre) * (factor / 2.0);
            pills[one].centre = pills[one].centre + push;
            pills[other].centre = pills[other].centre - push;
            moved = true;
        }
    }
    moved
}
