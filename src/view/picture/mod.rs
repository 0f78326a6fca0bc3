//! Boards as pictures.
//!
//! A [`Map`] gives each vertex a box that holds its label, and keeps the boxes [`GAP`] apart whatever
//! the coordinates, so no label can overlap another.

mod gadgets;
mod layers;
mod paint;
pub(crate) mod panels;
mod routes;
mod shapes;
mod sheet;
mod spacing;
mod springs;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BTreeMap;

pub(crate) use paint::Key;
pub(crate) use sheet::Sheet;

use routes::Connection;
use shapes::Pill;

use super::point::Point;
use crate::error::{Result, bail};
use crate::files::wording::excerpt;
use crate::game::{Game, Start};
use crate::graphs::{Board, Edge, Transport, Vertex};

const MOST_VERTICES: usize = 1_000;
const MOST_EDGES: usize = 5_000;
/// The least distance between two boxes, across or down.
const GAP: f64 = 10.0;
const MARGIN: f64 = 16.0;
/// In layers, the edges of a vertex with this many neighbours are drawn faintly, and may cross freely.
const HUB: usize = 7;

/// How to place the vertices.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Layout {
    /// By the board's coordinates; without them, by a formula's gadgets, in layers if it is layered, or by springs
    #[default]
    Auto,
    /// In columns, by the number of moves from the start
    Layers,
    /// So that distances on the page match distances in the graph
    Springs,
}

/// What a board does not say about its picture.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Plan {
    pub layout: Layout,
    /// A vertex for the first layer.
    pub root: Option<Vertex>,
    /// Whether repeated edges each get a line.
    pub repeats: bool,
}

impl Plan {
    pub fn for_game(game: &Game, layout: Layout) -> Self {
        let root = match game.start() {
            Start::Fixed(team) if team.len() == 1 && !game.board().is_directed() => Some(team[0].at()),
            _ => None,
        };
        Self { layout, root, repeats: false }
    }
}

/// A board, laid out in the rectangle from the origin to `size`.
pub(crate) struct Map<'b> {
    board: &'b Board,
    labels: Vec<String>,
    pills: Vec<Pill>,
    links: Vec<Connection>,
    /// For the board of a formula: the boxes of its gadgets, what its pens mean, and the formula.
    frames: Vec<gadgets::Frame>,
    own_keys: Vec<Key>,
    formula: String,
    size: Point,
}

impl<'b> Map<'b> {
    /// Lays a board out, unless it is too large to read. Unused coordinates are noted.
    pub fn new(board: &'b Board, plan: Plan, notes: &mut Vec<String>) -> Result<Self> {
        ensure_readable(board.len(), board.edges().len())?;
        let given = coordinates(board, notes).filter(|_| plan.layout == Layout::Auto);
        if let Some(map) =
            (plan.layout == Layout::Auto && given.is_none()).then(|| gadgets::map(board)).flatten()
        {
            return Ok(map.framed());
        }
        let labels: Vec<String> = board.vertices().map(|vertex| label(board, vertex)).collect();
        let mut pills: Vec<Pill> = labels.iter().map(|label| Pill::around(label)).collect();
        let layers = layers::find(board, plan).filter(|_| given.is_none());
        match &layers {
            Some(layers) => layers::place(board, layers, &mut pills),
            None => spacing::place(&given.unwrap_or_else(|| springs::points(board)), &mut pills),
        }
        let links = routes::links(board, &pills, layers.as_deref(), plan.repeats);
        Ok(Self::bare(board, labels, pills, links).framed())
    }

    fn bare(board: &'b Board, labels: Vec<String>, pills: Vec<Pill>, links: Vec<Connection>) -> Self {
        let (frames, own_keys, formula) = Default::default();
        Self { board, labels, pills, links, frames, own_keys, formula, size: Point(0.0, 0.0) }
    }

    pub fn board(&self) -> &'b Board {
        self.board
    }

    /// What each vertex is called in the picture.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// Moves everything to just inside the margins.
    fn framed(mut self) -> Self {
        let corners = self.pills.iter().flat_map(|pill| [pill.centre - pill.half, pill.centre + pill.half]);
        let corners = corners.chain(self.frames.iter().flat_map(|frame| <[_; 2]>::from(frame.corners)));
        let lines = self.links.iter().flat_map(|link| link.lead.iter().copied().chain(link.curve.samples()));
        let (low, high) = shapes::bounds(corners.chain(lines));
        let shift = Point(MARGIN, MARGIN) - low;
        self.pills.iter_mut().for_each(|pill| pill.centre = pill.centre + shift);
        let lines = self.links.iter_mut().flat_map(|link| link.lead.iter_mut().chain(&mut link.curve.0));
        let frames = self.frames.iter_mut().flat_map(|frame| [&mut frame.corners.0, &mut frame.corners.1]);
        lines.chain(frames).for_each(|point| *point = *point + shift);
        Self { size: high + shift + Point(MARGIN, MARGIN), ..self }
    }

    fn pill(&self, vertex: Vertex) -> Pill {
        self.pills[vertex as usize]
    }
}

pub(crate) fn ensure_readable(vertices: usize, edges: usize) -> Result<()> {
    if vertices > MOST_VERTICES || edges > MOST_EDGES {
        bail!(
            "{vertices} vertices and {edges} edges are too many to read in a picture \
             (the limits are {MOST_VERTICES} and {MOST_EDGES})"
        );
    }
    Ok(())
}

fn label(board: &Board, vertex: Vertex) -> String {
    excerpt(board.name(vertex))
}

/// The board's own coordinates, if every vertex has them and they are not all the same.
fn coordinates(board: &Board, notes: &mut Vec<String>) -> Option<Vec<Point>> {
    let known = |&vertex: &Vertex| board.position(vertex).filter(|(x, y)| x.is_finite() && y.is_finite());
    let points: Vec<_> = board.vertices().filter_map(|vertex| known(&vertex)).collect();
    if let Some(vertex) =
        board.vertices().find(|vertex| known(vertex).is_none()).filter(|_| !points.is_empty())
    {
        notes.push(format!("vertex {:?} has no coordinates, so none were used", label(board, vertex)));
    }
    let usable = points.len() == board.len() && points.iter().any(|point| *point != points[0]);
    usable.then(|| points.into_iter().map(|(x, y)| Point(x, y)).collect())
}

/// Each vertex's neighbours either way along the edges that `keep` accepts, less itself, each once.
fn neighbours(board: &Board, keep: impl Fn(&Edge) -> bool) -> Vec<Vec<usize>> {
    let mut lists = vec![Vec::new(); board.len()];
    for edge in board.edges().iter().filter(|edge| edge.from != edge.to && keep(edge)) {
        lists[edge.from as usize].push(edge.to as usize);
        lists[edge.to as usize].push(edge.from as usize);
    }
    for list in &mut lists {
        list.sort_unstable();
        list.dedup();
    }
    lists
}

/// Gives each vertex that `roots` reach, and that has no depth yet, its distance from them.
fn flood(next: &[Vec<usize>], roots: &[usize], depth: &mut [Option<usize>]) -> Vec<usize> {
    let mut reached = roots.to_vec();
    roots.iter().for_each(|&root| depth[root] = Some(0));
    let mut done = 0;
    while let Some(&from) = reached.get(done) {
        for &to in &next[from] {
            if depth[to].is_none() {
                depth[to] = depth[from].map(|depth| depth + 1);
                reached.push(to);
            }
        }
        done += 1;
    }
    reached
}

/// The transports that some edge has, the commonest first.
fn transports(board: &Board) -> Vec<Transport> {
    let mut counts = BTreeMap::new();
    board.edges().iter().for_each(|edge| *counts.entry(edge.transport).or_insert(0) += 1);
    let mut used: Vec<_> = counts.keys().copied().collect();
    used.sort_by_key(|transport| Reverse(counts[transport]));
    used
}
