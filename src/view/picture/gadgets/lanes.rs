//! The boards of `sy from-3sat` and `sy from-qbf`: a column for each round, and a band for each variable.

use super::{CLAUSE, OTHER, Sketch, VARIABLE, bound, clause, formula, literal, matrix};
use crate::graphs::{Board, Vertex};
use crate::reduce::{Cnf, Literal, Qbf, Quantifier, literal_vertex};
use crate::view::picture::Map;
use crate::view::picture::paint::{FAINT, Pen};
use crate::view::picture::routes::Way;
use crate::view::point::Point;

const PLAIN: Pen = ("#6b7683", 1.4, "none");
const TURN_OFF: Pen = FAINT;
const TO_A_DOOR: Pen = ("#c2255c", 3.0, "none");
const FROM_A_DOOR: Pen = ("#c2255c", 1.4, "5 5");
const CELL: Point = Point(58.0, 38.0);

fn kind(board: &Board, vertex: Vertex) -> char {
    board.name(vertex).chars().next().unwrap_or_default()
}

pub(super) fn of_a_cnf<'b>(board: &'b Board, cnf: &Cnf) -> Option<Map<'b>> {
    let (mut sketch, m) = (Sketch::new(board), cnf.clauses.len());
    for (literals, j) in cnf.clauses.iter().zip(1..) {
        let column = 2.0 * f64::from(j);
        sketch.put(format!("w{j}"), column, -1.9)?;
        for (room, (aside, row)) in (1..).zip([(-0.7, -3.0), (-0.36, -4.5), (0.36, -4.5), (0.7, -3.0)]) {
            sketch.put(format!("h{j}_{room}"), column + aside, row)?;
        }
        sketch.close(CLAUSE, format!("{j}: {}", clause(literals)));
    }
    for j in 0..=m {
        sketch.put(format!("u{j}"), 2.0 * j as f64 - 1.0, 0.0);
        sketch.put(format!("v{j}"), 2.0 * j as f64, 0.0)?;
    }
    sketch.close(OTHER, "the hider's road".into());
    for i in 1..=cnf.variables as Literal {
        let (middle, end) = (4.8 * f64::from(i) - 1.4, 2.0 * m as f64 + 1.0);
        sketch.put(format!("x{i}"), 0.0, middle)?;
        sketch.put(format!("q{i}"), end, middle)?;
        for (own, side, [through, aside, rail, rail_end, last]) in
            [(i, -1.0, ['e', 'f', 'b', 'r', 't']), (-i, 1.0, ['d', 'c', 'a', 'p', 's'])]
        {
            let (inner, outer) = (middle + 0.5 * side, middle + 1.5 * side);
            for j in 1..=m {
                let column = 2.0 * j as f64;
                sketch.put(literal_vertex(own, j), column - 1.0, inner)?;
                sketch.put(format!("{through}{i}_{j}"), column, inner)?;
                sketch.put(format!("{rail}{i}_{j}"), column - 1.0, outer);
                sketch.put(format!("{aside}{i}_{j}"), column, outer)?;
            }
            sketch.put(format!("{rail_end}{i}"), end, outer);
            sketch.put(format!("{last}{i}"), end + 1.0, middle + 0.75 * side)?;
        }
        sketch.close(VARIABLE, format!("{} above, {} below", literal(i), literal(-i)));
    }
    let keys = [
        (TO_A_DOOR, "a literal of the clause: its seeker can hold the door"),
        (FROM_A_DOOR, "and go on, on the same side"),
        (TURN_OFF, "the hider turns into a lane"),
    ];
    let arc = |from, to| match [from, to].map(|vertex| kind(board, vertex)) {
        [_, 'h'] => (PLAIN, Way::Through(Vec::new())),
        ['+' | '-', 'w'] => (TO_A_DOOR, Way::Flowing),
        ['w', _] => (FROM_A_DOOR, Way::Flowing),
        ['v', '+' | '-' | 'q'] => (TURN_OFF, Way::Flowing),
        _ => (PLAIN, Way::Flowing),
    };
    Some(sketch.finish(CELL + Point(28.0, 0.0), matrix(&cnf.clauses), &keys, arc))
}

pub(super) fn of_a_qbf<'b>(board: &'b Board, qbf: &Qbf) -> Option<Map<'b>> {
    let (mut sketch, n) = (Sketch::new(board), qbf.order().count());
    for round in 0..=n + 1 {
        for (sign, row) in [("", 0.0), ("+", -0.5), ("-", 0.5)] {
            sketch.put(format!("v{round}{sign}"), round as f64, row);
        }
    }
    sketch.close(OTHER, "the hider's spine".into());
    let mut bottom = 0.5;
    for ((quantifier, i), place) in qbf.order().zip(1..) {
        let reach = if quantifier == Quantifier::ForAll { 1.5 } else { 0.5 };
        let middle = bottom + 1.8 + reach;
        (0..place)
            .try_for_each(|round| sketch.put(format!("x{i}_{round}"), round as f64, middle).map(drop))?;
        for (own, side) in [(i, -1.0), (-i, 1.0)] {
            for round in place..=n + 1 {
                sketch.put(literal_vertex(own, round), round as f64, middle + 0.5 * side)?;
            }
            sketch.put(format!("w{own:+}"), place as f64 + 1.0, middle + 1.5 * side);
            sketch.put(format!("h{own:+}"), place as f64 + 2.0, middle + 1.5 * side);
        }
        sketch.close(VARIABLE, bound((quantifier, i)));
        bottom = middle + reach;
    }
    let step = (bottom / qbf.matrix.clauses.len().max(1) as f64).max(1.8);
    for (literals, j) in qbf.matrix.clauses.iter().zip(1..) {
        let row = step * (f64::from(j) - 0.5);
        sketch.put(format!("w{j}"), n as f64 + 4.0, row)?;
        sketch.put(format!("h{j}"), n as f64 + 5.3, row)?;
        sketch.close(CLAUSE, clause(literals));
    }
    let is_a_clauses = |door| board.name(door)[1..].starts_with(|letter: char| letter.is_ascii_digit());
    let keys = [
        (TO_A_DOOR, "a literal of the clause: its seeker can hold the door"),
        (FROM_A_DOOR, "a seeker who has copied the hider can hold this one"),
        (TURN_OFF, "the hider makes for a door"),
    ];
    let places = sketch.places.clone();
    let arc = |from: Vertex, to: Vertex| match [from, to].map(|vertex| kind(board, vertex)) {
        ['v', 'w'] if is_a_clauses(to) => (TURN_OFF, Way::Through(vec![Point(n as f64 + 2.7, 0.0)])),
        ['v', 'w'] => (TURN_OFF, Way::Flowing),
        [_, 'w'] if is_a_clauses(to) => {
            (TO_A_DOOR, Way::Through(vec![Point(n as f64 + 2.7, places[from as usize].1)]))
        }
        [_, 'w'] => (FROM_A_DOOR, Way::Flowing),
        _ => (PLAIN, Way::Flowing),
    };
    Some(sketch.finish(CELL, formula(qbf), &keys, arc))
}
