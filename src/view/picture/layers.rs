//! Boards in columns: a vertex's layer is the number of moves that reach it from the first.
//!
//! An edge weighs less the busier its ends are. So lanes stay straight and together, and the edges
//! that fan out from a hub do the crossing.

use super::shapes::{HALF_HEIGHT, Pill};
use super::{GAP, HUB, Layout, Plan, flood, neighbours};
use crate::graphs::Board;
use crate::view::point::Point;

/// Springs untangle a graph of up to this many vertices better, if even one arc strays from the layers.
const TINY: usize = 12;

/// Each vertex's layer, if the plan asks for layers or the board is layered: a narrow forest, or a
/// directed graph with a beginning in which most arcs lead to the next layer.
pub(super) fn find(board: &Board, plan: Plan) -> Option<Vec<usize>> {
    let mut next = neighbours(board, |_| true);
    let mut roots: Vec<usize> = plan.root.iter().map(|&root| root as usize).collect();
    if board.is_directed() {
        for (from, ends) in (0..).zip(&mut next) {
            ends.retain(|&to| board.arcs(from).iter().any(|arc| arc.0 as usize == to));
        }
        let mut entered = vec![false; board.len()];
        next.iter().flatten().for_each(|&to| entered[to] = true);
        roots.extend((0..board.len()).filter(|&vertex| !entered[vertex]));
    }
    let mut depth = vec![None; board.len()];
    let mut parts = usize::from(!flood(&next, &roots, &mut depth).is_empty());
    while let Some(first) = depth.iter().position(Option::is_none) {
        let farthest = flood(&next, &[first], &mut depth.clone()).pop().filter(|_| !board.is_directed());
        flood(&next, &[farthest.unwrap_or(first)], &mut depth);
        parts += 1;
    }
    let layers: Vec<usize> = depth.into_iter().flatten().collect();
    let arcs = || next.iter().enumerate().flat_map(|(from, ends)| ends.iter().map(move |&to| (from, to)));
    let layered = if board.is_directed() {
        let onward = arcs().filter(|&(from, to)| layers[to] == layers[from] + 1).count();
        let strays = arcs().count() - onward;
        !roots.is_empty() && strays < if board.len() <= TINY { 1 } else { onward }
    } else {
        let columns = columns(&layers);
        let narrow = columns.iter().all(|column| column.len() <= 16.max(2 * columns.len()));
        arcs().count() / 2 + parts == board.len() && narrow
    };
    (plan.layout == Layout::Layers || (plan.layout == Layout::Auto && layered)).then_some(layers)
}

fn columns(layers: &[usize]) -> Vec<Vec<usize>> {
    let mut columns = vec![Vec::new(); layers.iter().max().map_or(0, |last| last + 1)];
    layers.iter().enumerate().for_each(|(vertex, &layer)| columns[layer].push(vertex));
    columns
}

/// The weight of an edge whose busier end has so many neighbours.
fn weight(neighbours: usize) -> f64 {
    (neighbours.pow(3) as f64).recip()
}

struct Arrangement<'a> {
    layers: &'a [usize],
    /// Each from top to bottom.
    columns: Vec<Vec<usize>>,
    /// For each vertex, its neighbours in the layers beside its own, with the edge's weight.
    ties: Vec<Vec<(usize, f64)>>,
    /// For each vertex, in rows. It rises by at least 1 along a column.
    height: Vec<f64>,
}

pub(super) fn place(board: &Board, layers: &[usize], pills: &mut [Pill]) {
    let next = neighbours(board, |_| true);
    let ties = |(vertex, ends): (usize, &Vec<usize>)| {
        let beside = ends.iter().filter(|&&end| layers[end].abs_diff(layers[vertex]) == 1);
        beside.map(|&end| (end, weight(ends.len().max(next[end].len())))).collect()
    };
    let ties = next.iter().enumerate().map(ties).collect();
    let mut plan = Arrangement { layers, columns: columns(layers), ties, height: vec![0.0; layers.len()] };
    plan.follow_parents();
    plan.uncross();
    plan.straighten();

    let tallest = plan.columns.iter().map(Vec::len).max().unwrap_or(1) as f64;
    let row = 2.0 * HALF_HEIGHT + GAP + if tallest <= 6.0 { 30.0 } else { 1.0 };
    let step = (1.7 * tallest * row / plan.columns.len() as f64 - 45.0).clamp(48.0, 150.0);
    let mut left = 0.0;
    for column in &plan.columns {
        let half = column.iter().map(|&vertex| pills[vertex].half.0).fold(0.0, f64::max);
        column
            .iter()
            .for_each(|&vertex| pills[vertex].centre = Point(left + half, plan.height[vertex] * row));
        left += 2.0 * half + step;
    }
}

impl Arrangement<'_> {
    fn number(&mut self, layer: usize) {
        let middle = self.columns[layer].len() as f64 / 2.0;
        (0..)
            .zip(&self.columns[layer])
            .for_each(|(row, &vertex)| self.height[vertex] = f64::from(row) - middle);
    }

    /// Orders each column by the least busy parents of its vertices, which draws a tree with no crossing.
    fn follow_parents(&mut self) {
        for layer in 0..self.columns.len() {
            let key = |vertex: usize| {
                let parents = self.ties[vertex].iter().filter(|tie| self.layers[tie.0] < layer);
                parents.min_by_key(|tie| self.ties[tie.0].len()).map_or(0.0, |tie| self.height[tie.0])
            };
            self.columns[layer].sort_by(|&one, &other| key(one).total_cmp(&key(other)));
            self.number(layer);
        }
    }

    /// The weight of the crossings between the edges of two vertices, if `upper` is above `lower`.
    fn crossings(&self, upper: usize, lower: usize) -> f64 {
        let pairs =
            self.ties[upper].iter().flat_map(|one| self.ties[lower].iter().map(move |other| (one, other)));
        let crossed = pairs.filter(|(one, other)| {
            self.layers[one.0] == self.layers[other.0] && self.height[one.0] > self.height[other.0]
        });
        crossed
            .filter(|(one, other)| one.1.min(other.1) > weight(HUB))
            .map(|(one, other)| one.1 * other.1)
            .sum()
    }

    /// Swaps neighbours in a column for as long as that lessens the crossings.
    fn uncross(&mut self) {
        for _ in 0..60 {
            let mut swapped = false;
            for layer in 0..self.columns.len() {
                for row in 1..self.columns[layer].len() {
                    let (upper, lower) = (self.columns[layer][row - 1], self.columns[layer][row]);
                    if self.crossings(lower, upper) < 0.999 * self.crossings(upper, lower) {
                        self.columns[layer].swap(row - 1, row);
                        self.height.swap(upper, lower);
                        swapped = true;
                    }
                }
            }
            if !swapped {
                break;
            }
        }
    }

    /// Moves each column, in its order, as near to its neighbours as it can get, by pooling the runs
    /// of vertices that press on each other.
    fn straighten(&mut self) {
        for column in self.columns.iter().cycle().take(200 * self.columns.len()) {
            // A run's length, its weight, and the weighted sum of the offsets that its vertices want.
            let mut runs: Vec<(usize, f64, f64)> = Vec::new();
            for (row, &vertex) in column.iter().enumerate() {
                let pulls = self.ties[vertex].iter().copied().chain([(vertex, 1e-9)]);
                let mut run = pulls.fold((1, 0.0, 0.0), |run, (end, weight)| {
                    (1, run.1 + weight, run.2 + weight * (self.height[end] - row as f64))
                });
                while let Some(above) = runs.pop_if(|above| above.2 / above.1 > run.2 / run.1) {
                    run = (run.0 + above.0, run.1 + above.1, run.2 + above.2);
                }
                runs.push(run);
            }
            let offsets = runs.iter().flat_map(|run| std::iter::repeat_n(run.2 / run.1, run.0));
            for ((row, &vertex), offset) in column.iter().enumerate().zip(offsets) {
                self.height[vertex] = row as f64 + offset;
            }
        }
    }
}
