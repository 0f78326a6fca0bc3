//! Notes on an edge list that is legal, yet may not say what its author meant.

use ahash::HashMap;
use unicode_normalization::UnicodeNormalization;

use super::layout::is_column_title;
use crate::files::rows::{Row, number};
use crate::files::wording::excerpt;
use crate::graphs::Board;

/// If the first row was read as part of the graph, yet looks like counts, a title or a header.
pub(super) fn first_row(first: &Row<'_>, board: &Board) -> Option<String> {
    let vertex = board.find(first.cell(0))?;
    let degree = board.edges().iter().filter(|edge| edge.from == vertex || edge.to == vertex).count();
    let meaning = match first.cells.as_slice() {
        [_] if degree == 0 => "a vertex with no edge; if it is a title or a count",
        [from, ..] if degree == 1 && is_column_title(from) => "an edge; if it is a header",
        [vertices, edges]
            if edges
                .parse::<usize>()
                .is_ok_and(|edges| edges > 1 && board.edges().len().checked_sub(1) == Some(edges))
                && vertices
                    .parse::<usize>()
                    .is_ok_and(|vertices| vertices >= board.len().saturating_sub(2)) =>
        {
            "an edge; if it holds the counts of vertices and edges"
        }
        _ => return None,
    };
    Some(format!("line {} was read as {meaning}, put `#` in front of it", first.line))
}

/// If two names are spellings of one, or a few names stand out among whole numbers.
pub(super) fn names(board: &Board) -> Option<String> {
    let names = board.vertices().map(|vertex| board.name(vertex));
    let mut odd =
        names.clone().filter(|name| name.parse::<i64>().is_err() || name.len() > 1 && name.starts_with('0'));
    let first_odd = odd.next()?;
    if let Some(note) = lookalikes(names.clone(), "vertices") {
        return Some(note);
    }
    let is_respelled = first_odd.contains(['.', 'E'])
        && names.clone().all(|name| number(name).is_some_and(|n| n.fract() == 0.0));
    (is_respelled || 4 * (1 + odd.count()) <= board.len()).then(|| {
        format!(
            "the vertices are numbers, but {:?} was read as a name, letter for letter",
            excerpt(first_odd)
        )
    })
}

pub(super) fn transports(board: &Board) -> Option<String> {
    lookalikes(board.transports().map(|transport| board.transport_name(transport)), "transports")
}

fn lookalikes<'a>(mut names: impl Iterator<Item = &'a str>, what: &str) -> Option<String> {
    let mut spellings = HashMap::default();
    let (one, other) = names.find_map(|name| Some((spellings.insert(folded(name), name)?, name)))?;
    Some(format!("{:?} and {:?} look alike, but were read as two {what}", excerpt(one), excerpt(other)))
}

/// A name without its letter case, Unicode form, final period or way of writing a whole number.
fn folded(name: &str) -> String {
    let name: String = name.trim_end_matches('.').nfkc().flat_map(char::to_lowercase).collect();
    let whole = name.parse::<f64>().ok().filter(|number| number.fract() == 0.0 && number.abs() < 1e15);
    whole.map_or(name, |number| number.to_string())
}
