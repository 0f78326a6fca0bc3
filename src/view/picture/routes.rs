//! The lines of the edges. A line is straight unless it would hide behind a vertex or another line.

use std::f64::consts::FRAC_PI_4;

use ahash::{HashMap, HashSet};

use super::paint::{FAINT, Pen};
use super::shapes::{Curve, Pill};
use super::{HUB, neighbours, transports};
use crate::graphs::{Board, Edge, Transport, Vertex};
use crate::view::point::Point;

const BENDS: [f64; 13] =
    [0.0, 14.0, -14.0, 28.0, -28.0, 44.0, -44.0, 62.0, -62.0, 86.0, -86.0, 120.0, -120.0];
/// The side of a square of the [`Ground`].
const SQUARE: f64 = 4.0;
/// What a line pays for each square of a vertex, and of another line, and for each unit of bend.
const ON_A_VERTEX: f64 = 14.0;
const ON_A_LINE: f64 = 0.8;
const BENDING: f64 = 0.1;

pub(super) struct Connection {
    pub edge: Edge,
    /// Whether it also stands for the opposite arc.
    pub two_way: bool,
    /// Unless it has that of its transport.
    pub pen: Option<Pen>,
    /// The corners that it passes before its curve begins.
    pub lead: Vec<Point>,
    pub curve: Curve,
}

/// The shape of a line that a layout lays down.
pub(super) enum Way {
    /// From the right end of one box to the left end of the other.
    Flowing,
    /// Straight, by way of these corners.
    Through(Vec<Point>),
}

/// A line for each edge, with the pen and the way that `arc` gives.
pub(super) fn prescribed(
    board: &Board,
    pills: &[Pill],
    arc: impl Fn(Vertex, Vertex) -> (Pen, Way),
) -> Vec<Connection> {
    let link = |(edge, two_way): (Edge, bool)| {
        let ((pen, way), [from, to]) =
            (arc(edge.from, edge.to), [edge.from, edge.to].map(|end| pills[end as usize]));
        let (lead, curve) = match way {
            _ if edge.from == edge.to => (Vec::new(), a_loop(from, 0)),
            Way::Flowing => (Vec::new(), between_layers(from, to, 1.0)),
            Way::Through(mut corners) => {
                corners.insert(0, from.centre);
                let last = corners.pop().unwrap_or(from.centre);
                (corners, Curve::bent(last, to.centre, (0.0, 0.0)))
            }
        };
        Connection { edge, two_way, pen: Some(pen), lead, curve }
    };
    distinct_edges(board, false).into_iter().map(link).collect()
}

/// What covers each square of the page.
#[derive(Default)]
struct Ground {
    vertices: HashMap<(i32, i32), Vertex>,
    lines: HashSet<(i32, i32)>,
    /// The middles of the lines between each two vertices.
    middles: HashMap<(Vertex, Vertex), Vec<Point>>,
}

fn square(point: Point) -> (i32, i32) {
    ((point.0 / SQUARE).round() as i32, (point.1 / SQUARE).round() as i32)
}

fn ends(edge: Edge) -> (Vertex, Vertex) {
    (edge.from.min(edge.to), edge.from.max(edge.to))
}

/// A line for each edge, the commonest transport's first.
pub(super) fn links(
    board: &Board,
    pills: &[Pill],
    layers: Option<&[usize]>,
    repeats: bool,
) -> Vec<Connection> {
    let (mut ground, order, next) = (Ground::new(pills), transports(board), neighbours(board, |_| true));
    let mut edges = distinct_edges(board, repeats);
    let rank: HashMap<Transport, usize> = order.iter().copied().zip(0..).collect();
    edges.sort_by_key(|(edge, _)| rank[&edge.transport]);
    let link = |(edge, two_way): (Edge, bool)| {
        let [from, to] = [edge.from, edge.to].map(|end| end as usize);
        let first = !ground.middles.contains_key(&ends(edge));
        let straight = || Curve::bent(pills[from].centre, pills[to].centre, (0.0, 0.0));
        let curve = match layers.filter(|_| first).map(|layers| layers[to] as isize - layers[from] as isize) {
            _ if from == to => ground.cheapest(edge, loops(pills[from])),
            Some(step @ -1..=1) => between_layers(pills[from], pills[to], step as f64),
            _ if first && edge.transport == order[0] && ground.is_clear(edge, straight()) => straight(),
            _ => ground.cheapest(edge, bends(pills[from].centre, pills[to].centre)),
        };
        ground.cover(edge, curve);
        let faint = layers.is_some() && order.len() == 1 && next[from].len().max(next[to].len()) >= HUB;
        Connection { edge, two_way, pen: faint.then_some(FAINT), lead: Vec::new(), curve }
    };
    edges.into_iter().map(link).collect()
}

/// The edges to draw, each with whether it stands for two opposite arcs.
fn distinct_edges(board: &Board, repeats: bool) -> Vec<(Edge, bool)> {
    let mut seen = HashSet::default();
    let edges = board.edges().iter().filter(|&&edge| repeats || seen.insert((ends(edge), edge.transport)));
    let returns =
        |edge: &Edge| edge.from != edge.to && board.arcs(edge.to).contains(&(edge.from, edge.transport));
    edges.map(|edge| (*edge, !repeats && returns(edge))).collect()
}

/// From the end of one box to the end of another, `step` layers on. It passes no third.
fn between_layers(from: Pill, to: Pill, step: f64) -> Curve {
    let (start, end, reach) = if step == 0.0 {
        (from.port(1.0), to.port(1.0), (16.0 + (to.centre.1 - from.centre.1).abs() / 4.0).min(60.0))
    } else {
        (from.port(step), to.port(-step), 0.4 * (to.port(-step).0 - from.port(step).0))
    };
    let arrival = if step == 0.0 { reach } else { -reach };
    Curve([start, start + Point(reach, 0.0), end + Point(arrival, 0.0), end])
}

/// Curves between two points, each with the price of its shape.
fn bends(from: Point, to: Point) -> impl Iterator<Item = (Curve, f64)> {
    let length = (to - from).length();
    let pairs = BENDS.into_iter().flat_map(|first| BENDS.map(|second| (first, second)));
    let fitting =
        pairs.filter(move |(a, b)| (a == b || length > 150.0) && a.abs().max(b.abs()) < 30.0 + length / 3.0);
    fitting.map(move |(a, b)| (Curve::bent(from, to, (a, b)), BENDING * (a.abs() + b.abs() + (a - b).abs())))
}

fn loops(pill: Pill) -> impl Iterator<Item = (Curve, f64)> {
    (0..8).map(move |turn| (a_loop(pill, turn), 0.01 * f64::from(turn)))
}

/// A loop that points so many eighths of a turn from the right.
fn a_loop(pill: Pill, turn: u8) -> Curve {
    let way = Point::towards(f64::from(turn) * FRAC_PI_4);
    let base = pill.centre + Point((pill.half.0 - pill.half.1) * way.0.round(), 0.0);
    let (out, aside) = (base + way * 50.0, way.left() * 30.0);
    Curve([base, out + aside, out - aside, base])
}

impl Ground {
    fn new(pills: &[Pill]) -> Self {
        let mut ground = Self::default();
        for (vertex, pill) in (0..).zip(pills.iter().map(|pill| pill.grown(4.5))) {
            let (low, high) = (square(pill.centre - pill.half), square(pill.centre + pill.half));
            let squares = (low.0..=high.0).flat_map(|x| (low.1..=high.1).map(move |y| (x, y)));
            let inside = squares.filter(|&(x, y)| pill.holds(Point(x.into(), y.into()) * SQUARE));
            ground.vertices.extend(inside.map(|square| (square, vertex)));
        }
        ground
    }

    fn is_clear(&self, edge: Edge, curve: Curve) -> bool {
        curve.samples().all(|point| self.toll(edge, point) < ON_A_VERTEX)
    }

    fn toll(&self, edge: Edge, point: Point) -> f64 {
        match self.vertices.get(&square(point)) {
            Some(&vertex) if vertex == edge.from || vertex == edge.to => 0.0,
            Some(_) => ON_A_VERTEX,
            None if self.lines.contains(&square(point)) => ON_A_LINE,
            None => 0.0,
        }
    }

    fn cheapest(&self, edge: Edge, curves: impl Iterator<Item = (Curve, f64)>) -> Curve {
        let twins = self.middles.get(&ends(edge)).map_or(&[][..], Vec::as_slice);
        let mut best = (Curve([Point(0.0, 0.0); 4]), f64::INFINITY);
        for (curve, shape) in curves {
            let hidden = twins.iter().filter(|&&twin| (twin - curve.middle()).length() < 9.0).count();
            let within =
                |price: f64, point| Some(price + self.toll(edge, point)).filter(|&price| price < best.1);
            if let Some(price) = curve.samples().try_fold(shape + 1e3 * hidden as f64, within) {
                best = (curve, price);
            }
        }
        best.0
    }

    fn cover(&mut self, edge: Edge, curve: Curve) {
        self.middles.entry(ends(edge)).or_default().push(curve.middle());
        for (x, y) in curve.samples().map(square) {
            self.lines.extend([(x, y), (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]);
        }
    }
}
