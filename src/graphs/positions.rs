//! Coordinates for a board: a vertex, x and y on each line, and anything after them.

use super::Board;
use crate::error::{Error, Result, bail};
use crate::files::cells::{number, title};
use crate::files::rows::{Delimited, Row};
use crate::files::wording::{excerpt, on_line};

pub(crate) fn read(text: &str, board: &mut Board, notes: &mut Vec<String>) -> Result<()> {
    let (mut has_comma, mut has_point, mut doubtful) = (false, false, None);
    let (mut columns, mut placed, mut strangers) = ([0, 1, 2], 0, Vec::new());
    let (mut is_map, mut count) = (false, None);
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
                board.place(vertex, x, if is_map { 0.0 - y } else { y });
                placed += 1;
            }
            (None, Some(_)) => strangers.push((row.line, excerpt(name))),
            (vertex, None) if placed + strangers.len() == 0 && (vertex.is_none() || row.cells.len() == 1) => {
                match (header(&row), row.text.trim().parse::<usize>()) {
                    (Some(header), _) => (columns, is_map) = header,
                    (None, Ok(promised)) => count = Some((row.line, promised)),
                    (None, Err(_)) => notes.push(format!(
                        "line {} ({}) was read as a title",
                        row.line,
                        excerpt(row.text.trim())
                    )),
                }
            }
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
    if let Some((line, count)) = count.filter(|&(_, count)| count != placed + strangers.len()) {
        notes.push(format!(
            "line {line} was read as a count, although not {count} lines follow, but {}",
            placed + strangers.len()
        ));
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

/// The columns of the vertex, x and y, if the row names them, and whether y is a latitude.
fn header(row: &Row<'_>) -> Option<([usize; 3], bool)> {
    let column = |names: &[&str]| row.cells.iter().position(|cell| names.contains(&&*title(cell)));
    let globe = column(&["lon", "lng", "long", "longitude"]).zip(column(&["lat", "latitude"]));
    let plane = column(&["x"]).zip(column(&["y"]));
    let (x, y) = plane.or(globe)?;
    let first_other =
        (0..row.cells.len()).find(|&other| other != x && other != y && !row.cell(other).is_empty());
    Some(([column(&["id", "vertex", "node", "station"]).or(first_other)?, x, y], plane.is_none()))
}
