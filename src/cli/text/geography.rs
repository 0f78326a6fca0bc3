//! The analysis of a game of Geography, as text and as JSON.

use std::time::Duration;

use serde_json::{Value, json};

use super::wrap::{section, wrapped};
use crate::files::wording::counted;
use crate::geography::{Analysis, Course, Method, Variant};
use crate::graphs::{Board, Vertex};
use crate::view::captions::winner;

fn names(board: &Board, vertices: impl IntoIterator<Item = Vertex>) -> Vec<&str> {
    vertices.into_iter().map(|vertex| board.name(vertex)).collect()
}

fn game(board: &Board, variant: Variant) -> String {
    let direction = if board.is_directed() { "directed" } else { "undirected" };
    format!("{direction} {}", if variant == Variant::Vertex { "vertex" } else { "edge" })
}

/// A method's name in JSON, and in words.
fn method(method: Method) -> (&'static str, &'static str) {
    match method {
        Method::Plain => ("plain", "plain recursion"),
        Method::Matching => ("matching", "maximum matching"),
        Method::Elimination => ("elimination", "elimination over GF(2)"),
        Method::Search => ("search", "search"),
    }
}

pub(crate) fn text(course: &Course<'_>, analysis: &Analysis, time: Duration) -> String {
    let (board, path) = (course.board(), course.path());
    let mut text = match course.first_player_wins(analysis) {
        Some(wins) => format!("The {} player wins", winner(Some(wins))),
        None => "It is undecided who wins".into(),
    };
    text +=
        &format!(" {} geography from {}", game(board, course.variant()), board.name(path[0]).escape_debug());
    if path.len() > 1 {
        let (mover, token) =
            (winner(Some(course.is_first_to_move())), board.name(course.token()).escape_debug());
        text += &format!(
            ", after {}.\nThe {mover} player is to move from {token}",
            counted(path.len() - 1, "move")
        );
    }
    text += ".\n";
    let moves = if path.len() > 1 { "replies" } else { "first moves" };
    let (winning, open) =
        (names(board, analysis.moves_that(Some(true))), names(board, analysis.moves_that(None)));
    if open.is_empty() || !winning.is_empty() {
        text += &section(&format!("Winning {moves}"), &winning);
    }
    if !open.is_empty() {
        text += &section(&format!("Undecided {moves}"), &open);
    }
    if analysis.line.len() > 1 {
        let heading = if analysis.stop.is_none() { "A line" } else { "The start of a line" };
        text += &format!("{heading} of best play ({}):\n", counted(analysis.line.len() - 1, "move"));
        text += &wrapped(&names(board, analysis.line.iter().copied()), " →");
    }
    if let Some(stop) = analysis.stop {
        text += &format!("Stopped: {stop}.\n");
    }
    text + &format!("Method: {}, {:.2} s\n", method(analysis.method).1, time.as_secs_f64())
}

pub(crate) fn json(course: &Course<'_>, analysis: &Analysis, time: Duration) -> Value {
    let board = course.board();
    json!({
        "winner": winner(course.first_player_wins(analysis)),
        "winning_moves": names(board, analysis.moves_that(Some(true))),
        "undecided_moves": names(board, analysis.moves_that(None)),
        "line": analysis.stop.is_none().then(|| names(board, analysis.line.iter().copied())),
        "complete": analysis.stop.is_none(),
        "game": game(board, course.variant()),
        "after": names(board, course.path()[1..].iter().copied()),
        "method": method(analysis.method).0,
        "seconds": time.as_secs_f64(),
    })
}

/// The report on a graph that was not even read.
pub(crate) fn unknown() -> Value {
    json!({"winner": winner(None), "winning_moves": [], "line": null, "complete": false, "seconds": 0.0})
}
