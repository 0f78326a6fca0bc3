//! Arrows between the ends of an edge.

use crate::files::rows::Row;

const FORWARD: [&str; 7] = ["->", "-->", "=>", ">", "→", "⟶", "⇒"];
const BACKWARD: [&str; 6] = ["<-", "<--", "<", "←", "⟵", "⇐"];
const BOTH_WAYS: [&str; 7] = ["--", "---", "<->", "<-->", "<=>", "↔", "⟷"];
/// They say nothing about the direction.
const DASHES: [&str; 3] = ["-", "–", "—"];

/// Turns `a -> b` and `b <- a` into `a b`, and tells whether the arrow was directed.
pub(super) fn strip(mut row: Row<'_>) -> (Row<'_>, Option<bool>) {
    let arrow = row.cell(1);
    let directed = match arrow {
        _ if row.cells.len() < 3 || row.is_quoted(1) || arrow.starts_with(char::is_alphanumeric) => {
            return (row, None);
        }
        _ if FORWARD.contains(&arrow) => Some(true),
        _ if BACKWARD.contains(&arrow) => {
            row.cells.swap(0, 2);
            Some(true)
        }
        _ if BOTH_WAYS.contains(&arrow) => Some(false),
        _ if DASHES.contains(&arrow) => None,
        _ => return (row, None),
    };
    row.cells.remove(1);
    (row, directed)
}

/// The arrow inside a cell such as `a->b`.
pub(super) fn inside(cell: &str) -> Option<&'static str> {
    FORWARD
        .into_iter()
        .chain(BACKWARD)
        .chain(BOTH_WAYS)
        .filter(|arrow| arrow.len() > 1)
        .find(|arrow| cell.contains(arrow))
}
