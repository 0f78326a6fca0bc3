//! The boards of formulas, drawn gadget by gadget.
//!
//! A board gets such a picture only if its formula, built again, has the very same arcs. So each name that a
//! layout looks for is there, and an edited board is drawn like any other.

mod geography;
mod lanes;

use super::paint::{Key, Pen};
use super::routes::{self, Way};
use super::shapes::{Pill, bounds, text_width};
use super::{GAP, Map, label};
use crate::graphs::{Board, Vertex};
use crate::reduce::{self, Literal, Qbf, Quantifier};
use crate::view::point::Point;

pub(super) const CAPTION_SIZE: f64 = 14.0;
const VARIABLE: &str = "#e3f2fd";
const CLAUSE: &str = "#fde8ef";
const OTHER: &str = "#eceff3";

pub(super) fn map(board: &Board) -> Option<Map<'_>> {
    if !board.is_directed() {
        return None;
    }
    let by_diamonds = || crate::geography::formula_of(board).and_then(|qbf| geography::map(board, &qbf));
    let by_hidden_lanes = || lanes::of_a_cnf(board, &reduce::cnf_of(board)?);
    by_diamonds().or_else(by_hidden_lanes).or_else(|| lanes::of_a_qbf(board, &reduce::qbf_of(board)?))
}

/// The tinted box behind a gadget.
pub(super) struct Frame {
    pub corners: (Point, Point),
    pub colour: &'static str,
    pub caption: String,
}

/// A picture in the making, on a grid of columns and rows.
struct Sketch<'b> {
    board: &'b Board,
    places: Vec<Point>,
    labels: Vec<String>,
    gadgets: Vec<(Vec<Vertex>, &'static str, String)>,
    /// The vertices that are placed, and in no gadget yet.
    loose: Vec<Vertex>,
}

impl<'b> Sketch<'b> {
    fn new(board: &'b Board) -> Self {
        let labels = board.vertices().map(|vertex| label(board, vertex)).collect();
        Self {
            board,
            places: vec![Point(0.0, 0.0); board.len()],
            labels,
            gadgets: Vec::new(),
            loose: Vec::new(),
        }
    }

    /// Places the vertex of this name, if the board has it.
    fn put(&mut self, name: impl AsRef<str>, column: f64, row: f64) -> Option<Vertex> {
        let vertex = self.board.find(name.as_ref())?;
        self.places[vertex as usize] = Point(column, row);
        self.loose.push(vertex);
        Some(vertex)
    }

    /// Makes a gadget of the vertices that were placed since the last.
    fn close(&mut self, colour: &'static str, caption: String) {
        self.gadgets.push((std::mem::take(&mut self.loose), colour, caption));
    }

    /// `cell` is the room between two columns, and the height of a row. Each arc has a pen and a way.
    fn finish(
        self,
        cell: Point,
        formula: String,
        keys: &[(Pen, &str)],
        arc: impl Fn(Vertex, Vertex) -> (Pen, Way),
    ) -> Map<'b> {
        let mut pills: Vec<Pill> = self.labels.iter().map(|label| Pill::around(label)).collect();
        let width = pills.iter().map(|pill| 2.0 * pill.half.0).fold(0.0, f64::max) + cell.0.max(GAP);
        let scaled = |Point(column, row)| Point(column * width, row * cell.1);
        pills.iter_mut().zip(&self.places).for_each(|(pill, &place)| pill.centre = scaled(place));
        let links = routes::prescribed(self.board, &pills, |from, to| match arc(from, to) {
            (pen, Way::Through(points)) => (pen, Way::Through(points.into_iter().map(scaled).collect())),
            other => other,
        });
        let frame = |(members, colour, caption): (Vec<Vertex>, _, String)| {
            let boxes = members.iter().map(|&vertex| pills[vertex as usize].grown(7.0));
            let (low, high) =
                bounds(boxes.flat_map(|pill| [pill.centre - pill.half, pill.centre + pill.half]));
            let heading = Point(0.0, if caption.is_empty() { 0.0 } else { 1.3 * CAPTION_SIZE });
            Frame { corners: (low - heading, high), colour, caption: fitted(caption, high.0 - low.0 - 8.0) }
        };
        let frames = self.gadgets.into_iter().filter(|gadget| !gadget.0.is_empty()).map(frame).collect();
        let keys = keys.iter().map(|&(pen, meaning)| Key::line(pen, meaning)).collect();
        Map { frames, own_keys: keys, formula, ..Map::bare(self.board, self.labels, pills, links) }
    }
}

fn fitted(mut caption: String, width: f64) -> String {
    let is_wide = |caption: &str| CAPTION_SIZE * text_width(caption) > width;
    if is_wide(&caption) {
        while is_wide(&format!("{caption}…")) && caption.pop().is_some() {}
        caption.push('…');
    }
    caption
}

/// Such as x₁ or ¬x₂.
fn literal(literal: Literal) -> String {
    let subscript = |digit: char| char::from_u32('₀' as u32 + digit.to_digit(10)?);
    let number: String = literal.to_string().chars().filter_map(subscript).collect();
    format!("{}x{number}", if literal < 0 { "¬" } else { "" })
}

fn clause(literals: &[Literal]) -> String {
    let words = Vec::from_iter(literals.iter().copied().map(literal));
    if words.is_empty() { "false".into() } else { words.join(" ∨ ") }
}

fn matrix(clauses: &[Vec<Literal>]) -> String {
    let words = Vec::from_iter(clauses.iter().map(|literals| format!("({})", clause(literals))));
    if words.is_empty() { "true".into() } else { words.join(" ∧ ") }
}

fn bound((quantifier, variable): (Quantifier, Literal)) -> String {
    format!("{}{}", if quantifier == Quantifier::Exists { '∃' } else { '∀' }, literal(variable))
}

fn formula(qbf: &Qbf) -> String {
    qbf.order().map(|variable| bound(variable) + " ").collect::<String>() + &matrix(&qbf.matrix.clauses)
}
