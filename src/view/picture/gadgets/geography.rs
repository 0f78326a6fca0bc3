//! The graphs of `sy geo from-qbf`, from left to right: the diamonds, the choice of a clause and a literal, and in
//! the planar graph the crossings and the merges.
//!
//! Each back arc runs along a row of its own, its *wire*, and then returns above the picture to a true side, or
//! below it to a false one. The returns nest. The planar graph has sorted its wires by then, so no two lines cross.

use ahash::HashMap;

use super::{CLAUSE, OTHER, Sketch, VARIABLE, bound, clause, formula, literal};
use crate::geography::alternate;
use crate::graphs::{Board, Vertex};
use crate::reduce::Qbf;
use crate::view::picture::paint::Pen;
use crate::view::picture::routes::Way;
use crate::view::picture::{Map, flood};
use crate::view::point::Point;

const FIRST: Pen = ("#d9480f", 1.7, "none");
const SECOND: Pen = ("#1c3f94", 1.7, "6 4");
/// The distance between two returns.
const LANE: f64 = 0.3;

struct Drawing<'b> {
    sketch: Sketch<'b>,
    /// For each vertex, the tails of its arcs.
    tails: Vec<Vec<Vertex>>,
    /// The corners of the arcs that are not straight.
    corners: HashMap<(Vertex, Vertex), Vec<Point>>,
}

pub(super) fn map<'b>(board: &'b Board, qbf: &Qbf) -> Option<Map<'b>> {
    let mut tails = vec![Vec::new(); board.len()];
    board.edges().iter().for_each(|edge| tails[edge.to as usize].push(edge.from));
    let mut drawing = Drawing { sketch: Sketch::new(board), tails, corners: HashMap::default() };
    let (sides, end) = drawing.diamonds(qbf)?;
    drawing.choices(qbf, end)?;
    drawing.crossings()?;
    drawing.merges()?;
    drawing.returns(&sides);

    let heads = |from| board.arcs(from).iter().map(|arc| arc.0 as usize).collect();
    let mut depth = vec![None; board.len()];
    flood(&Vec::from_iter(board.vertices().map(heads)), &[board.find("t1")? as usize], &mut depth);
    let arc = |from: Vertex, to| {
        let pen = if depth[from as usize].is_some_and(|depth| depth % 2 == 1) { SECOND } else { FIRST };
        (pen, Way::Through(drawing.corners.get(&(from, to)).cloned().unwrap_or_default()))
    };
    let keys = [(FIRST, "the first player's arc"), (SECOND, "the second player's arc")];
    Some(drawing.sketch.finish(Point(26.0, 46.0), formula(qbf), &keys, arc))
}

impl Drawing<'_> {
    fn place(&self, vertex: Vertex) -> Point {
        self.sketch.places[vertex as usize]
    }

    fn right_edge(&self) -> f64 {
        self.sketch.places.iter().map(|place| place.0).fold(0.0, f64::max)
    }

    /// Places a vertex of a numbered gadget, such as `x7.a`, with its part for a label.
    fn put_part(&mut self, gadget: &str, part: &str, Point(column, row): Point) -> Option<Vertex> {
        let vertex = self.sketch.put(format!("{gadget}.{part}"), column, row)?;
        self.sketch.labels[vertex as usize] = part.into();
        Some(vertex)
    }

    /// The name of the gadget that a vertex belongs to, and its part in it.
    fn parts(&self, vertex: Vertex) -> (String, String) {
        let (gadget, part) = self.sketch.board.name(vertex).split_once('.').unwrap_or_default();
        (gadget.into(), part.into())
    }

    /// The vertices that are this part of a gadget, in the order in which the gadgets were made.
    fn all(&self, part: &str) -> Vec<Vertex> {
        let mut found: Vec<_> =
            self.sketch.board.vertices().filter(|&vertex| self.parts(vertex).1 == part).collect();
        found.sort_by_cached_key(|&vertex| self.parts(vertex).0[1..].parse::<usize>().ok());
        found
    }

    /// Returns the true and the false side of each diamond, and the first column after them.
    fn diamonds(&mut self, qbf: &Qbf) -> Option<(Vec<[Vertex; 2]>, f64)> {
        let ((places, length), mut sides, mut column) = (alternate(qbf), Vec::new(), 0.0);
        for place in 1..=length {
            let sketch = &mut self.sketch;
            sketch.put(format!("t{place}"), column, 0.0)?;
            let is_padded = sketch.put(format!("T{place}'"), column + 1.0, -1.0).is_some();
            sketch.put(format!("F{place}'"), column + 1.0, 1.0);
            column += if is_padded { 2.0 } else { 1.0 };
            let pair = [
                sketch.put(format!("T{place}"), column, -1.0)?,
                sketch.put(format!("F{place}"), column, 1.0)?,
            ];
            sketch.put(format!("b{place}"), column + 1.0, 0.0)?;
            sketch.put(format!("b{place}'"), column + 2.0, 0.0);
            column += if is_padded { 3.0 } else { 2.0 };
            match qbf.order().find(|(_, variable)| places[variable] == place) {
                Some((quantifier, variable)) => {
                    sketch.labels[pair[0] as usize] = literal(variable);
                    sketch.labels[pair[1] as usize] = literal(-variable);
                    sketch.close(VARIABLE, bound((quantifier, variable)));
                }
                None => sketch.close(OTHER, "dummy".into()),
            }
            sides.push(pair);
        }
        Some((sides, column))
    }

    /// The tree from `c` to the literals, with `c` in this column and in row 0.
    fn choices(&mut self, qbf: &Qbf, column: f64) -> Option<()> {
        let (board, root) = (self.sketch.board, self.sketch.board.find("c")?);
        let mut tree = Vec::new();
        self.grow(root, &mut 0.0, &mut tree);
        let shift = Point(column, 0.0) - self.place(root);
        for &(vertex, _) in &tree {
            self.sketch.places[vertex as usize] = self.place(vertex) + shift;
        }
        for (parent, children) in &tree {
            let bend = self.place(*parent).0 + 1.0;
            for &child in children {
                let Point(column, row) = self.place(child);
                self.corners.insert(
                    (*parent, child),
                    Vec::from_iter((column > bend + 0.5).then_some(Point(bend, row))),
                );
            }
        }
        for (literals, j) in qbf.matrix.clauses.iter().zip(1..) {
            self.sketch.loose.push(board.find(&format!("C{j}"))?);
            let leaves = (1..).map_while(|k| board.find(&format!("L{j}.{k}")));
            for (leaf, &own) in leaves.zip(literals) {
                self.sketch.labels[leaf as usize] = literal(own);
                self.sketch.loose.push(leaf);
            }
            let has_leaves = self.sketch.loose.len() > 1;
            self.sketch.close(CLAUSE, if has_leaves { clause(literals) } else { String::new() });
        }
        Some(())
    }

    /// Places a subtree with its leaves in column 0, from `row` down, and each other vertex left of its children.
    fn grow(&mut self, vertex: Vertex, row: &mut f64, tree: &mut Vec<(Vertex, Vec<Vertex>)>) {
        let board = self.sketch.board;
        let heads = board.edges().iter().filter(|edge| edge.from == vertex).map(|edge| edge.to);
        let children: Vec<Vertex> = heads.filter(|&to| board.name(to).starts_with(['C', 'L', 'f'])).collect();
        if board.name(vertex).starts_with('f') {
            self.sketch.labels[vertex as usize] = self.parts(vertex).1;
        }
        let is_planar = board.find("T1'").is_some();
        *row += if board.name(vertex).starts_with('C') && !is_planar { 0.6 } else { 0.0 };
        children.iter().for_each(|&child| self.grow(child, row, tree));
        self.sketch.places[vertex as usize] = match (children.first(), children.last()) {
            (Some(&first), Some(&last)) => {
                let left = children.iter().map(|&child| self.place(child).0).fold(0.0, f64::min);
                Point(left - 1.0, (self.place(first).1 + self.place(last).1) / 2.0)
            }
            _ => Point(0.0, std::mem::replace(row, *row + if is_planar { 1.7 } else { 0.9 })),
        };
        tree.push((vertex, children));
    }

    /// The tail of the arc that enters a crossing at `entry`.
    fn wire_into(&self, entry: Vertex) -> Option<Point> {
        let is_outside = |&&tail: &&Vertex| self.parts(tail).0 != self.parts(entry).0;
        self.tails[entry as usize].iter().find(is_outside).map(|&tail| self.place(tail))
    }

    fn crossings(&mut self) -> Option<()> {
        let board = self.sketch.board;
        for entry in self.all("a") {
            let gadget = self.parts(entry).0;
            let (upper, lower) =
                (self.wire_into(entry)?, self.wire_into(board.find(&format!("{gadget}.a'"))?)?);
            let (left, middle) = (upper.0.max(lower.0) + 1.0, (upper.1 + lower.1) / 2.0);
            for (row, parts) in [(upper.1, ["a", "k'", "p'", "e'"]), (lower.1, ["a'", "k", "p", "e"])] {
                for (part, column) in parts.into_iter().zip([0.0, 1.8, 3.6, 4.6]) {
                    self.put_part(&gadget, part, Point(left + column, row))?;
                }
            }
            let merge = self.parts(board.arcs(entry).first()?.0).0;
            self.put_part(&merge, "m", Point(left + 0.8, middle))?;
            self.put_part(&merge, "m'", Point(left + 1.8, middle))?;
            self.put_part(&gadget, "z", Point(left + 2.8, middle))?;
            self.sketch.close(OTHER, String::new());
        }
        Some(())
    }

    /// Each merge outside a crossing stands on the lower of its two wires.
    fn merges(&mut self) -> Option<()> {
        let left = self.right_edge();
        for join in self.all("m") {
            let &[upper, lower] = &self.tails[join as usize][..] else { return None };
            if self.parts(upper).1.starts_with('a') {
                continue;
            }
            let (from, gadget) = (self.place(upper), self.parts(join).0);
            let place = Point(from.0.max(left + 0.5) + 1.0, self.place(lower).1);
            self.corners
                .insert((upper, join), Vec::from_iter((from.0 <= left).then_some(Point(left + 0.5, from.1))));
            self.put_part(&gadget, "m", place)?;
            self.put_part(&gadget, "m'", place + Point(1.0, 0.0))?;
        }
        Some(())
    }

    fn returns(&mut self, sides: &[[Vertex; 2]]) {
        let (right, board) = (self.right_edge() + 0.7, self.sketch.board);
        let rows = || self.sketch.places.iter().map(|place| place.1);
        let edges = [rows().fold(0.0, f64::min) - 1.1, rows().fold(0.0, f64::max) + 0.8];
        for (depth, pair) in (0..).zip(sides.iter().rev()) {
            let further = LANE * f64::from(depth);
            for (side, row) in pair.iter().copied().zip([edges[0] - further, edges[1] + further]) {
                let is_back = |&&tail: &&Vertex| !board.name(tail).starts_with(['t', 'T', 'F']);
                for &tail in self.tails[side as usize].iter().filter(is_back) {
                    let turn = right + further;
                    let corners = [(turn, self.place(tail).1), (turn, row), (self.place(side).0, row)];
                    self.corners.insert((tail, side), corners.map(|(column, row)| Point(column, row)).into());
                }
            }
        }
    }
}
