//! Adjacency matrices: rows of numbers, or of digits with nothing between them. The rows and the
//! columns may have labels. Without them the vertices count from 0.

use std::borrow::Cow;

use super::adjacency::is_nauty_heading;
use super::repeats::Pairing;
use super::{Board, BoardBuilder, ReadOptions, Transport, Vertex};
use crate::error::{Error, Result, bail};
use crate::files::cells::number;
use crate::files::rows::{Delimited, Row};
use crate::files::wording::{excerpt, on_line};

/// How many rows may stand above the first matrix.
const MAX_PREAMBLE: usize = 4;

/// The entries that are not zero, as arcs.
#[derive(Default)]
pub(super) struct Entries {
    pub builder: BoardBuilder,
    is_weighted: bool,
}

impl Entries {
    pub fn add(&mut self, row: Vertex, column: Vertex, value: f64) -> Result<()> {
        self.is_weighted |= value != 0.0 && value != 1.0;
        if value == 0.0 { Ok(()) } else { self.builder.edge(row, column, Transport::NONE) }
    }

    /// The graph, which is directed unless the matrix is symmetric.
    pub fn finish(mut self, options: &ReadOptions, notes: &mut Vec<String>) -> Board {
        if self.is_weighted {
            notes.push("each entry that is not 0 was read as one edge, and its value ignored".into());
        }
        let pairing = Pairing::of(&self.builder.edges);
        let directed = options.directed || pairing.unpaired.is_some();
        if !directed {
            self.builder.edges = pairing.edges;
        }
        self.builder.build(directed)
    }
}

/// A list of lists, as JSON and NumPy print one, with a row on each line.
fn without_brackets(text: &str) -> Cow<'_, str> {
    let spaced = |letter| match letter {
        ']' => '\n',
        '[' | ',' | '\n' => ' ',
        other => other,
    };
    if text.trim_start().starts_with('[') { text.chars().map(spaced).collect() } else { text.into() }
}

/// A row's numbers, after its label if it has one.
fn values(row: &Row<'_>, has_label: bool) -> Option<Vec<f64>> {
    match row.cells.get(usize::from(has_label)..)? {
        [digits] if digits.bytes().all(|digit| matches!(digit, b'0' | b'1')) => {
            Some(digits.bytes().map(|digit| f64::from(digit - b'0')).collect())
        }
        cells => cells.iter().map(|cell| number(cell)).collect(),
    }
}

/// A square of numbers at the top of a table.
struct Square {
    has_header: bool,
    has_labels: bool,
    size: usize,
    /// Whether no edge list would look like it.
    is_unmistakable: bool,
}

impl Square {
    fn atop(table: Delimited<'_>) -> Option<Self> {
        let forms = [(false, false), (true, true), (true, false), (false, true)];
        forms.into_iter().find_map(|(has_header, has_labels)| Self::of_form(table, has_header, has_labels))
    }

    fn of_form(table: Delimited<'_>, has_header: bool, has_labels: bool) -> Option<Self> {
        let mut rows = table.rows().map_while(Result::ok).peekable();
        let header = if has_header { rows.next()?.cells } else { Default::default() };
        let size = values(rows.peek()?, has_labels)?.len();
        let titles = &header[if has_header { header.len().checked_sub(size)? } else { 0 }..];
        let is_distinct = || titles.iter().collect::<ahash::HashSet<_>>().len() == titles.len();
        if size < 2 && (has_header || has_labels)
            || header.len() > size + usize::from(has_labels)
            || !is_distinct()
        {
            return None;
        }
        let (mut is_binary, mut is_hollow, mut is_labelled_twice, mut last) =
            (true, true, has_header && has_labels, 0);
        for index in 0..size {
            let row = rows.next()?;
            let values = values(&row, has_labels).filter(|values| values.len() == size)?;
            is_binary &= values.iter().all(|&value| value == 0.0 || value == 1.0);
            is_hollow &= values[index] == 0.0;
            is_labelled_twice &= titles.get(index).is_some_and(|title| title == row.cell(0));
            last = row.line;
        }
        let goes_on = rows.next().is_some_and(|row| {
            row.line == last + 1 && values(&row, has_labels).is_some_and(|values| values.len() == size)
        });
        let is_unmistakable = is_labelled_twice || is_binary && size >= 3 || is_hollow && size >= 4;
        (!goes_on && (size > 1 || is_hollow)).then_some(Self {
            has_header,
            has_labels,
            size,
            is_unmistakable,
        })
    }

    fn read(&self, table: Delimited<'_>, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Board> {
        let (mut entries, first) = (Entries::default(), usize::from(self.has_header));
        let body = || table.rows().flatten().skip(first).take(self.size);
        let labels: Vec<_> = match table.rows().flatten().next() {
            _ if self.has_labels => body().map(|mut row| row.cells.swap_remove(0)).collect(),
            Some(header) if self.has_header => header.cells.into_vec(),
            _ => (0..self.size).map(|vertex| vertex.to_string().into()).collect(),
        };
        for (vertex, label) in (0..).zip(&labels) {
            if entries.builder.vertex(label)? != vertex {
                bail!("two rows of the matrix have the label {:?}", excerpt(label));
            }
        }
        // The columns may stand in another order than the rows, or have names of their own, as R's do.
        let titles = table
            .rows()
            .flatten()
            .next()
            .filter(|_| self.has_header)
            .map(|header| header.cells)
            .unwrap_or_default();
        let known: Vec<_> = titles
            .iter()
            .rev()
            .take(self.size)
            .rev()
            .filter_map(|title| entries.builder.find(title))
            .collect();
        let columns = if known.len() == self.size { known } else { (0..self.size as Vertex).collect() };
        if self.has_header && self.has_labels && titles.last() != labels.last() && columns.is_sorted() {
            notes.push(
                "the columns have other labels than the rows, and were read as the same vertices".into(),
            );
        }
        for (from, row) in (0..).zip(body()) {
            let values = values(&row, self.has_labels).unwrap_or_default();
            columns
                .iter()
                .zip(values)
                .try_for_each(|(&to, value)| entries.add(from, to, value))
                .map_err(on_line(row.line))?;
        }
        let board = entries.finish(options, notes);
        if board.is_directed() && !options.directed {
            notes.push(
                "the matrix is not symmetric, so its rows were read as the tails of arcs, as by --directed"
                    .into(),
            );
        }
        Ok(board)
    }
}

/// Whether a row is no entry of a matrix or a list of edges, but a count or some words.
fn is_aside(row: &Row<'_>) -> bool {
    row.cells.len() == 1 && values(row, false).is_none_or(|digits| digits.len() <= 3)
        || values(row, true).is_none()
}

pub(super) fn recognises(text: &str) -> bool {
    let text = without_brackets(text);
    let table = Delimited::new(&text);
    for row in table.rows().map_while(Result::ok).take(MAX_PREAMBLE) {
        match Square::atop(table.since(&row)) {
            Some(square) if square.size > 1 => return square.is_unmistakable,
            _ if is_aside(&row) => {}
            _ => break,
        }
    }
    false
}

/// Each matrix of a text, with its first line.
pub(super) fn read(
    text: &str,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<Vec<(usize, Board)>> {
    let text = without_brackets(text);
    let table = Delimited::new(&text);
    let (mut rows, mut boards, mut count) = (table.rows(), Vec::new(), None);
    while let Some(row) = rows.next().transpose()? {
        let (rest, written) = (table.since(&row), row.text.trim());
        if let Some(square) =
            Square::atop(rest).filter(|square| count.is_none_or(|(_, count)| count == square.size))
        {
            boards.push((row.line, square.read(rest, options, notes)?));
            rows.by_ref().take(square.size + usize::from(square.has_header) - 1).for_each(drop);
            count = None;
        } else if let (Ok(size), None, false) = (written.parse::<usize>(), count, written.starts_with('0')) {
            count = Some((row.line, size));
        } else if is_nauty_heading(written) || !written.contains(char::is_alphanumeric) {
            continue;
        } else if boards.is_empty()
            && values(&row, true).is_none_or(|values| values.is_empty())
            && values(&row, false).is_none()
        {
            notes.push(format!("line {} ({}) was read as a title", row.line, excerpt(written)));
        } else {
            count = count.or(Some((row.line, 0)));
            break;
        }
    }
    match count {
        Some((line, _)) => Err(Error::new(
            "an adjacency matrix has as many rows of numbers as columns, and none begins here",
        )
        .on_line(line)),
        None if boards.is_empty() => bail!("the file holds no matrix"),
        None => Ok(boards),
    }
}
