//! Coordinates for a board: a vertex, x and y on each line, and anything after them.

use super::Board;
use crate::error::{Error, Result, bail};
use crate::files::rows::{Delimited, Row, number, title};
use crate::files::wording::{excerpt, on_line};

pub(crate) fn read(text: &str, board: &mut Board, notes: &mut Vec<String>) -> Result<()> {
    let (mut has_comma, mut has_point, mut doubtful) = (false, false, None);
    let (mut columns, mut placed, mut strangers) = ([0, 1, 2], 0, Vec::new());
    for row in Delimited::new(text).rows() {
        let row = row?;
        let [name, x, y] = columns.map(|column| row.cell(column));
        let point = number(x).zip(number(y));
        if point.is_some() {
            has_comma |= x.contains(',') || y.contains(',');
            has_point |= x.contains('.') || y.contains('.');
            doubtful = doubtful.or((may_group_thousands(x) || may_group_thousands(y)).then_some(row.line));
        }
        match (board.find(name), point) {
            (Some(vertex), Some((x, y))) => {
                board.place(vertex, x, y);
                placed += 1;
            }
            (None, Some(_)) => strangers.push((row.line, excerpt(name))),
            (None, None) if placed + strangers.len() == 0 => columns = header(&row).unwrap_or(columns),
            _ => {
                let found = excerpt(row.text.trim());
                return Err(on_line(row.line)(Error::new(format!(
                    "expected a vertex, then x and y as plain numbers, found `{found}`"
                ))));
            }
        }
    }
    if placed == 0 {
        let stranger =
            strangers.first().map(|(line, name)| format!("; {name:?} on line {line} is no vertex"));
        bail!("no line gives a vertex of the board with its x and y{}", stranger.unwrap_or_default());
    }
    if let Some(line) = doubtful.filter(|_| has_comma) {
        if has_point {
            let cause = "the numbers mix commas and points; write them with no thousands separator";
            return Err(Error::new(cause).on_line(line));
        }
        notes.push(format!("line {line}: a comma in a number was read as the decimal mark"));
    }
    if let Some((first, _)) = strangers.first() {
        let count = strangers.len();
        notes
            .push(format!("lines that name no vertex of the board were ignored: {count}, from line {first}"));
    }
    match board.vertices().filter(|&vertex| board.position(vertex).is_none()).count() {
        0 => {}
        count => notes.push(format!("{count} of the {} vertices have no position", board.len())),
    }
    Ok(())
}

fn may_group_thousands(number: &str) -> bool {
    number.rsplit_once([',', '.']).is_some_and(|(_, digits)| digits.len() == 3)
}

/// The columns of the vertex, x and y, if the row names them.
fn header(row: &Row<'_>) -> Option<[usize; 3]> {
    let column = |names: &[&str]| row.cells.iter().position(|cell| names.contains(&&*title(cell)));
    let (x, y) = (column(&["x"])?, column(&["y"])?);
    let first_other =
        (0..row.cells.len()).find(|&other| other != x && other != y && !row.cell(other).is_empty());
    Some([column(&["id", "vertex", "node", "station"]).or(first_other)?, x, y])
}
