//! Notes on an edge list that is legal, yet may not say what its author meant.

use ahash::HashMap;
use unicode_normalization::UnicodeNormalization;

use super::layout::Layout;
use super::titles::names_an_end;
use crate::error::{Error, Result};
use crate::files::cells::number;
use crate::files::rows::{Delimited, Row, comment};
use crate::files::wording::{counted, excerpt};
use crate::graphs::{Board, BoardBuilder, JOINERS, ReadOptions, usual_transport};

/// `body` is the first rows that were read into `board`.
pub(super) fn all(
    table: Delimited<'_>,
    layout: &Layout<'_>,
    body: &[Row<'_>],
    board: &Board,
    options: &ReadOptions,
) -> Vec<String> {
    let top = match (&layout.header, body.first()) {
        _ if options.header.is_some() => None,
        (Some(row), _) => header(row, layout, board),
        (None, Some(first)) if layout.counts.is_none() && !layout.is_vouched_for => {
            first_row(first, &body[1..], board)
        }
        _ => None,
    };
    let in_third = transport_is_vertex(board).filter(|_| !layout.names_transport);
    [top, comments(table, layout, board), sections(table, board), names(board), transports(board), in_third]
        .into_iter()
        .flatten()
        .collect()
}

/// If the header has a title that is also a vertex.
fn header(row: &Row<'_>, layout: &Layout<'_>, board: &Board) -> Option<String> {
    let name = layout
        .ends
        .into_iter()
        .map(|end| row.cell(end))
        .find(|name| names_an_end(name) && board.find(name).is_some())?;
    Some(format!(
        "line {} was read as a header, although {name:?} is a vertex; --header says so, and --no-header reads it as an edge",
        row.line
    ))
}

/// If the first row was read as part of the graph, yet looks like counts, a title or a header.
fn first_row(first: &Row<'_>, below: &[Row<'_>], board: &Board) -> Option<String> {
    let degree = |name: &str| {
        let vertex = board.find(name);
        board
            .edges()
            .iter()
            .filter(|edge| Some(edge.from) == vertex || Some(edge.to) == vertex)
            .take(2)
            .count()
    };
    let are_counts = |vertices: &str, edges: &str| {
        let (vertices, edges) = (vertices.parse::<usize>().ok()?, edges.parse::<usize>().ok()?);
        let is_within =
            |row: &Row<'_>| (0..2).all(|end| row.cell(end).parse::<usize>().is_ok_and(|end| end <= vertices));
        let rows = board.edges().len() - 1;
        Some(
            rows > 2
                && below.iter().all(is_within)
                && (edges > vertices.saturating_add(1) || edges.abs_diff(rows) <= 1 && rows > 8),
        )
    };
    let meaning = match first.cells.as_slice() {
        [name] if degree(name) == 0 => "a vertex with no edge, and not as a title or a count",
        [from, _, ..] if names_an_end(from) && degree(from) == 1 => "an edge, and not as a header",
        [vertices, edges] if are_counts(vertices, edges)? => {
            "an edge, since the body does not match it as counts"
        }
        _ => return None,
    };
    Some(format!(
        "line {} was read as {meaning}; --no-header says so, and `#` in front of it skips it",
        first.line
    ))
}

/// If some comments would be edges without their mark.
fn comments(table: Delimited<'_>, layout: &Layout<'_>, board: &Board) -> Option<String> {
    let is_data = |line: &str| {
        let said = comment(line.trim_start())?;
        let row = super::arrows::strip(table.like(said).rows().next()?.ok()?).0;
        let ends = layout.ends.map(|end| row.cell(end));
        let is_vertex = |name: &str| {
            board.find(name).is_some() || name.starts_with(['#', '%']) && name.contains(char::is_alphanumeric)
        };
        let is_glued = said.starts_with(char::is_alphanumeric) && !names_an_end(ends[0]);
        let fits = !ends[1].is_empty() && row.cells.len() <= layout.width;
        let are_vertices = ends.iter().all(|name| is_vertex(name) || number(name).is_some());
        (fits
            && (are_vertices
                || is_glued && (is_vertex(ends[1]) || is_vertex(ends[0]) || table.separator != ' ')))
            .then_some(())
    };
    let mut lines = (1..).zip(table.text.lines()).filter(|(_, line)| is_data(line).is_some());
    let (number, line) = lines.next()?;
    let more = Some(lines.count())
        .filter(|&more| more > 0)
        .map(|more| format!(", as were {} like it", counted(more, "more line")));
    Some(format!(
        "line {number} ({}) looks like an edge, but was skipped as a comment{}; to keep a name that begins with that \
         mark, put it in double quotes",
        excerpt(line.trim()),
        more.unwrap_or_default()
    ))
}

/// If comments head the edges of each transport, which then have none.
fn sections(table: Delimited<'_>, board: &Board) -> Option<String> {
    let transport = |line: &str| {
        let first_word = comment(line.trim_start())?
            .split(|letter: char| !letter.is_alphabetic())
            .find(|word| !word.is_empty());
        usual_transport(first_word.filter(|word| word.len() > 2)?)
    };
    let mut lines = (1..).zip(table.text.lines()).take_while(|_| board.transports().count() == 1);
    let (number, name) = lines.find_map(|(number, line)| Some((number, transport(line)?)))?;
    Some(format!(
        "line {number} names the {name}, but is a comment; a transport is read only from a column of each edge"
    ))
}

/// Finds a third cell that only some rows have, which may be the rest of a name with a space or a comma.
#[derive(Default)]
pub(super) struct Widths {
    has_short_row: bool,
    /// The line, the text and the third cell of the first rows in which that is no usual transport.
    long_rows: Vec<(usize, String, String)>,
}

impl Widths {
    pub fn add(&mut self, row: &Row<'_>, third: &str) {
        const KEPT: usize = 64;
        if third.is_empty() {
            self.has_short_row |= !row.is_padded && row.cells.len() == 2 && row.attributes.is_none();
        } else if self.long_rows.len() < KEPT
            && self.long_rows.iter().all(|(_, _, seen)| seen != third)
            && !third.split(JOINERS).all(|part| usual_transport(part).is_some())
        {
            self.long_rows.push((row.line, excerpt(row.text.trim()), third.into()));
        }
    }

    /// A note, or a refusal if the cell is a word that names a vertex.
    pub fn doubt(&self, builder: &BoardBuilder) -> Option<Result<String>> {
        let (first, text, _) = self.long_rows.first().filter(|_| self.has_short_row)?;
        let remedy = "put a name with a space or a comma in double quotes, or give --edge-columns 1,2,3";
        let misplaced = self
            .long_rows
            .iter()
            .find(|(_, _, third)| number(third).is_none() && builder.find(third).is_some());
        Some(match misplaced {
            Some((line, text, third)) => {
                let cause = format!(
                    "`{text}` has one cell more than other rows of this edge list, and {:?} is a vertex; {remedy}",
                    excerpt(third)
                );
                Err(Error::new(cause).on_line(*line))
            }
            None => Ok(format!(
                "line {first} ({text}) has one cell more than other rows, and only its first two were read as ends; {remedy}"
            )),
        })
    }
}

fn transport_is_vertex(board: &Board) -> Option<String> {
    let mut names = board
        .transports()
        .skip(1)
        .map(|by| board.transport_name(by))
        .filter(|name| usual_transport(name).is_none())
        .peekable();
    names.peek()?;
    let names: ahash::HashSet<&str> = names.collect();
    let vertex = board.vertices().find(|&vertex| names.contains(&*board.name(vertex).to_lowercase()))?;
    Some(format!(
        "{:?} is a vertex, but in the third column it was read as a transport; --edge-columns 1,2,3 says so",
        excerpt(board.name(vertex))
    ))
}

/// If two names are spellings of one, or a few names stand out among whole numbers.
fn names(board: &Board) -> Option<String> {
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

fn transports(board: &Board) -> Option<String> {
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
