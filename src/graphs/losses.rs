//! What a format cannot hold. It is refused if it changes who can go where, and else noted.

use super::graph6::matrix_cells;
use super::write::has_transports;
use super::{Board, Format, GraphFile};
use crate::error::{Result, bail};
use crate::files::MAX_FILE_BYTES;
use crate::files::escape::is_command;

/// The number of the first vertex, in a format that has no names.
fn first_number(format: Format) -> Option<usize> {
    match format {
        Format::Graph6 | Format::Sparse6 | Format::Digraph6 | Format::Matrix => Some(0),
        Format::Dimacs | Format::Adjacency | Format::MatrixMarket => Some(1),
        _ => None,
    }
}

fn holds_name(format: Format, name: &str) -> bool {
    match format {
        Format::Edges | Format::Csv => !name.is_empty() && !name.contains(['\n', '\r']),
        Format::Adjlist => {
            !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || "-_.+".contains(letter))
        }
        Format::Pajek => !name.is_empty() && !name.contains(['\n', '\r', '"', '\\']),
        Format::Gml => !name.is_empty(),
        _ => true,
    }
}

/// Whether two edges have the same ends.
pub(super) fn has_parallel_edges(board: &Board) -> bool {
    let mut ends = ahash::HashSet::default();
    let is_ordered = |from, to| board.is_directed() || from < to;
    !board.edges().iter().all(|edge| {
        ends.insert(if is_ordered(edge.from, edge.to) { (edge.from, edge.to) } else { (edge.to, edge.from) })
    })
}

/// Notes on what writing `graph` in `format` loses, or why it cannot be written. `is_shown` says that
/// it goes to a stream, which may be a terminal.
pub(crate) fn losses(graph: &GraphFile, format: Format, is_shown: bool) -> Result<Vec<String>> {
    use Format::{
        Adjacency, Adjlist, Csv, Digraph6, Edges, Graph6, Graphml, Json, Matrix, MatrixMarket, Sparse6,
    };
    let (board, first) = (&graph.board, first_number(format));
    let names = || board.vertices().map(|vertex| board.name(vertex));
    let transports = || {
        board
            .transports()
            .map(|by| board.transport_name(by))
            .filter(|_| matches!(format, Edges | Csv | Format::Pajek))
    };
    let matrix_bytes = match format {
        Graph6 | Digraph6 => matrix_cells(board.len() as u64, format == Digraph6) / 6,
        Matrix => 2 * matrix_cells(board.len() as u64, true),
        _ => 0,
    };
    if matches!(format, Graph6 | Sparse6) && board.is_directed() {
        bail!("the graph is directed, which this format cannot say; use digraph6");
    } else if format == Graph6 && board.edges().iter().any(|edge| edge.from == edge.to) {
        bail!("the graph has a loop, which graph6 cannot hold; use sparse6");
    } else if matrix_bytes > MAX_FILE_BYTES {
        bail!("the matrix of {} vertices would take more than 1 GiB; use sparse6 or csv", board.len());
    } else if let Some(name) = names().chain(transports()).find(|name| !holds_name(format, name)) {
        bail!("this format cannot hold the name {name:?}; use json");
    }
    let is_bare = first.is_some() || format == Adjlist;
    let is_matrix = matches!(format, Graph6 | Digraph6 | Matrix | MatrixMarket);
    let renamed =
        first.filter(|&first| (first..).zip(names()).any(|(number, name)| number.to_string() != name));
    let placed = board.vertices().any(|vertex| board.position(vertex).is_some());
    let has_no_direction = matches!(format, Edges | Csv | Adjacency | Adjlist | Matrix | MatrixMarket);
    let spells = first.is_none() && !format.is_json() && (is_shown || format == Graphml);
    let losses = [
        (
            renamed.is_some(),
            format!("the vertices were numbered from {}, in their order", first.unwrap_or(0)),
        ),
        (is_bare && has_transports(board), "the transports were left out".into()),
        (is_matrix && has_parallel_edges(board), "parallel edges were made one".into()),
        ((is_bare || matches!(format, Edges | Csv)) && placed, "the coordinates were left out".into()),
        (
            has_no_direction && board.is_directed(),
            "this format has no direction: read it with --directed".into(),
        ),
        (graph.start.is_some() && format != Json, "the start was left out".into()),
        (
            spells && names().any(|name| name.contains(is_command)),
            "control characters in names were spelled out; json keeps them".into(),
        ),
    ];
    Ok(losses.into_iter().filter_map(|(lost, note)| lost.then_some(note)).collect())
}
