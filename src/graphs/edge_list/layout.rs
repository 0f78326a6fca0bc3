//! What the top of an edge list means: its titles, its header or its line of counts.
//!
//! A row is dropped as a title or an unfamiliar header only if it is unlike the rows below it and
//! none of its names comes again, and a note then says so.

use crate::error::{Error, Result};
use crate::files::rows::{Delimited, Row, is_quantity, number, title};
use crate::files::wording::{excerpt, on_line};

/// How many rows may stand above the first edge as titles and header.
const MAX_PREAMBLE: usize = 8;
const SAMPLE_ROWS: usize = 1_000;

const FROM: [&str; 6] = ["from", "source", "src", "origin", "fromnode", "fromnodeid"];
const TO: [&str; 7] = ["to", "target", "dst", "dest", "destination", "tonode", "tonodeid"];
/// Titles that could as well be two vertices.
const DOUBTFUL: [[&str; 2]; 9] = [
    ["source", "sink"],
    ["tail", "head"],
    ["u", "v"],
    ["start", "end"],
    ["node1", "node2"],
    ["vertex1", "vertex2"],
    ["station1", "station2"],
    ["nodea", "nodeb"],
    ["id1", "id2"],
];
const TRANSPORT: [&str; 6] = ["transport", "transports", "transporttype", "mode", "ticket", "vehicle"];
const WEIGHT: [&str; 7] = ["weight", "cost", "length", "distance", "capacity", "time", "id"];

#[derive(Default)]
pub(super) struct Heading {
    /// The rows before the first vertex or edge.
    pub skip: usize,
    pub from: usize,
    pub to: usize,
    /// The column that a header calls the transport.
    pub transport: Option<usize>,
    /// Otherwise the column that holds transports unless it holds numbers.
    pub third: Option<usize>,
    /// The most cells that a row may have.
    pub width: usize,
    /// The number of edges that a line of counts promises.
    pub promised: Option<usize>,
    /// Whether a header or a line of counts vouches that this is an edge list.
    pub labelled: bool,
}

impl Heading {
    /// From, to and perhaps a third column, from the first row on.
    fn bare() -> Self {
        Self { to: 1, third: Some(2), width: 3, ..Self::default() }
    }

    /// The layout under a comment that names the columns.
    pub fn commented(comment: &str) -> Self {
        Self { transport: comment.ends_with("transport").then_some(2), labelled: true, ..Self::bare() }
    }
}

pub(super) fn survey(table: Delimited<'_>, notes: &mut Vec<String>) -> Result<Heading> {
    let sample: Vec<Row<'_>> = table.rows().take(SAMPLE_ROWS).collect::<Result<_>>()?;
    if let Some(edges) = promised_edges(table, &sample) {
        return Ok(Heading { skip: 1, promised: Some(edges), labelled: true, ..Heading::bare() });
    }
    let mut drop_rows = |rows: &[Row<'_>]| {
        for row in rows {
            let text = excerpt(&row.cells.join(" "));
            notes.push(format!("line {} ({text}) was read as a title or a header, not as an edge", row.line));
        }
    };
    for (index, row) in sample.iter().enumerate().take(MAX_PREAMBLE) {
        if let Some(layout) = header(table, row, index) {
            drop_rows(&sample[..index]);
            return Ok(layout);
        }
    }
    let skip = preamble(table, &sample);
    drop_rows(&sample[..skip]);
    Ok(Heading { skip, width: width(&sample[skip..])?, ..Heading::bare() })
}

/// The count of edges, if the file opens with two counts and then lists that many vertices.
fn promised_edges(table: Delimited<'_>, sample: &[Row<'_>]) -> Option<usize> {
    let [vertices, edges] = sample.first()?.cells.as_slice() else { return None };
    let listed = table.rows().skip(1).flatten().take_while(|row| row.cells.len() == 1).count();
    edges.parse().ok().filter(|_| listed > 0 && vertices.parse() == Ok(listed))
}

pub(super) fn is_column_title(cell: &str) -> bool {
    FROM.iter().chain(&TO).any(|known| *known == title(cell))
}

fn header(table: Delimited<'_>, row: &Row<'_>, index: usize) -> Option<Heading> {
    let titles: Vec<String> = row.cells.iter().map(|cell| title(cell)).collect();
    let column = |names: &[&str]| titles.iter().position(|title| names.contains(&title.as_str()));
    let is_new = || !comes_again(table, row, 0);
    let is_doubtful = DOUBTFUL.iter().any(|pair| titles.starts_with(&pair.map(String::from)));
    let (from, to) = match column(&FROM).zip(column(&TO)) {
        Some((from, to)) if index == 0 || is_new() => (from, to),
        _ if (is_doubtful && index == 0 || column(&TRANSPORT).or(column(&WEIGHT)) == Some(2)) && is_new() => {
            (0, 1)
        }
        _ => return None,
    };
    // A title such as `Lines from north to south` names columns that the rows do not have.
    let mut edges = table.rows().skip(index + 1).flatten().filter(|row| row.cells.len() > 1);
    if from.max(to) > 1 && edges.next().is_some_and(|edge| edge.cells.len() <= from.max(to)) {
        return None;
    }
    let is_free = |&other: &usize| {
        other != from && other != to && !titles[other].is_empty() && !WEIGHT.contains(&titles[other].as_str())
    };
    let third = column(&["type", "kind"]).or((0..titles.len().min(3)).find(is_free));
    let third = if titles.len() == 2 { Some(2) } else { third };
    let width = titles.len().max(3);
    Some(Heading {
        skip: index + 1,
        from,
        to,
        transport: column(&TRANSPORT),
        third,
        width,
        promised: None,
        labelled: true,
    })
}

/// How many rows at the top are unlike the edges below them.
fn preamble(table: Delimited<'_>, sample: &[Row<'_>]) -> usize {
    let is_numeric = |row: &Row<'_>| row.cells.iter().take(2).all(|cell| number(cell).is_some());
    let unlike = |row: &Row<'_>, below: &[Row<'_>]| {
        let is_weighted = |row: &Row<'_>| is_quantity(row.cell(2));
        let is_sentence = row.cells.len() == 1 && row.cell(0).contains(' ');
        !is_numeric(row) && below.iter().all(is_numeric)
            || row.cells.len() > 2 && !is_weighted(row) && below.iter().all(is_weighted)
            || row.cells.len() > 3 && below.iter().all(|other| other.cells.len() < row.cells.len())
            || is_sentence && below.iter().all(|other| other.cells.len() > 1)
    };
    let is_preamble = |&count: &usize| {
        let (above, below) = sample.split_at(count);
        above.iter().all(|row| unlike(row, below) && !comes_again(table, row, count))
    };
    (1..=MAX_PREAMBLE.min(sample.len() / 2)).rev().find(is_preamble).unwrap_or(0)
}

/// Whether one of the first two cells of `row` is a vertex of a different row, past the first
/// `skip`. A row above it counts only if it is as wide, since it may be a title.
fn comes_again(table: Delimited<'_>, row: &Row<'_>, skip: usize) -> bool {
    let names = &row.cells[..row.cells.len().min(2)];
    let is_peer = |other: &Row<'_>| {
        other.text != row.text && (other.line > row.line || other.cells.len() == row.cells.len())
    };
    let has_name =
        |other: Row<'_>| other.cells.iter().take(2).any(|cell| !cell.is_empty() && names.contains(cell));
    table.rows().skip(skip).flatten().filter(is_peer).any(has_name)
}

/// With no header, only a regular table may have more than three columns. That keeps adjacency
/// lists and matrices from passing as edge lists.
fn width(rows: &[Row<'_>]) -> Result<usize> {
    let Some(first) = rows.first() else { return Ok(3) };
    let width = first.cells.len();
    if width < 3 || rows.iter().any(|row| row.cells.len() != width) {
        return Ok(3);
    }
    if rows.len() == width && rows.iter().flat_map(|row| &row.cells).all(|cell| cell == "0" || cell == "1") {
        let cause = "this looks like an adjacency matrix; list one edge a line, under a header `from to`";
        return Err(on_line(first.line)(Error::new(cause)));
    }
    let extras_are_numbers = rows.iter().flat_map(|row| &row.cells[3..]).all(|cell| is_quantity(cell));
    Ok(if extras_are_numbers { width } else { 3 })
}
