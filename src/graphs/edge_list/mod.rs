//! Edge lists and CSV: an edge on each row, after any vertices that stand alone on theirs.

mod doubts;
mod layout;

use layout::Heading;

use super::{Board, BoardBuilder, ReadOptions};
use crate::error::{Result, bail};
use crate::files::rows::{Delimited, Row, is_quantity, is_quoted};
use crate::files::wording::{excerpt, on_line};

/// The comment with which a list may open, to say that no row below it is a title or a header.
pub(super) const PLAIN_HEADER: &str = "# from to";

pub(super) fn read(text: &str, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Board> {
    let table = Delimited::new(text);
    let comment = text.lines().next().filter(|line| line.trim_end_matches(" transport") == PLAIN_HEADER);
    let layout = comment.map_or_else(|| layout::survey(table, notes), |line| Ok(Heading::commented(line)))?;
    // Files that were joined end to end repeat their header.
    let header = table
        .rows()
        .take(layout.skip)
        .flatten()
        .last()
        .filter(|_| layout.promised.is_none())
        .map(|row| row.text);
    let is_header = move |row: &Result<Row<'_>>| row.as_ref().is_ok_and(|row| Some(row.text) == header);
    let rows = table.rows().skip(layout.skip).filter(|row| !is_header(row)).map(|row| row.map(without_arrow));
    let transport = transport_column(&layout, rows.clone().flatten().map(|(row, _)| row), notes);
    let mut reader = EdgeListReader { layout, transport, ..EdgeListReader::default() };
    for row in rows {
        let (row, arrow) = row?;
        reader.add(&row, arrow).map_err(on_line(row.line))?;
    }
    let board = reader.finish(options, notes)?;
    let first = table.rows().flatten().next().filter(|_| comment.is_none() && header.is_none());
    notes.extend(first.and_then(|first| doubts::first_row(&first, &board)));
    notes.extend(doubts::names(&board).into_iter().chain(doubts::transports(&board)));
    Ok(board)
}

#[derive(Default)]
struct EdgeListReader {
    layout: Heading,
    transport: Option<usize>,
    builder: BoardBuilder,
    edges: usize,
    /// What arrows, or a column of `Directed` and `Undirected`, have said so far.
    directed: Option<bool>,
    dropped_attributes: bool,
}

impl EdgeListReader {
    fn add(&mut self, row: &Row<'_>, arrow: Option<bool>) -> Result<()> {
        let found = || format!("`{}`", excerpt(row.text.trim()));
        let (from, to) = (row.cell(self.layout.from), row.cell(self.layout.to));
        if row.cells.len() > self.layout.width {
            bail!(
                "expected from, to and perhaps a transport, found {} columns: {}",
                row.cells.len(),
                found()
            );
        } else if to.is_empty() && row.cells.len() == 1 && self.edges == 0 && !from.is_empty() {
            return self.builder.vertex(from).map(drop);
        } else if from.is_empty() || to.is_empty() {
            bail!(
                "an edge needs two ends, found {} (a vertex may stand alone only above the edges)",
                found()
            );
        }
        let mut transport = self.transport.map_or("", |column| row.cell(column));
        let stated = direction_word(transport).inspect(|_| transport = "").or(arrow);
        if stated.is_some_and(|stated| *self.directed.get_or_insert(stated) != stated) {
            bail!("directed and undirected edges are mixed; write each undirected edge as two arcs");
        }
        if let Some(attributes) = row.attributes.filter(|attributes| !attributes.starts_with("{}")) {
            match attributes.split_once("'transport': '").and_then(|(_, value)| value.split_once('\'')) {
                Some((name, _)) => transport = name,
                None => self.dropped_attributes = true,
            }
        }
        let (from, to) = (self.builder.vertex(from)?, self.builder.vertex(to)?);
        let transport = self.builder.transport(transport)?;
        self.edges += 1;
        self.builder.edge(from, to, transport)
    }

    fn finish(self, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Board> {
        if let Some(promised) = self.layout.promised.filter(|&promised| promised != self.edges) {
            bail!("the first line promises {promised} edges, but the file has {}", self.edges);
        }
        if self.edges == 0 && !self.layout.labelled {
            bail!("this is no graph in a known format; as an edge list, it has no line with two vertices");
        }
        if self.dropped_attributes {
            notes.push("edge attributes other than `transport`, such as weights, were ignored".into());
        }
        Ok(self.builder.build(options.direction(self.directed, notes)))
    }
}

/// Turns `a -> b` into `a b`, and tells whether the arrow was directed.
fn without_arrow(mut row: Row<'_>) -> (Row<'_>, Option<bool>) {
    let directed = match row.cell(1) {
        _ if row.cells.len() < 3 || is_quoted(&row.cells[1]) => return (row, None),
        "->" | "-->" | "→" => Some(true),
        "--" | "<->" => Some(false),
        "-" | "–" => None,
        _ => return (row, None),
    };
    row.cells.remove(1);
    (row, directed)
}

/// Gephi writes each edge's direction in a column `Type`.
fn direction_word(cell: &str) -> Option<bool> {
    [("directed", true), ("undirected", false)]
        .into_iter()
        .find_map(|(word, directed)| cell.eq_ignore_ascii_case(word).then_some(directed))
}

fn transport_column<'a>(
    layout: &Heading,
    rows: impl Iterator<Item = Row<'a>>,
    notes: &mut Vec<String>,
) -> Option<usize> {
    let (mut numbers, mut words, mut others) = (false, false, false);
    let candidate = layout.transport.or(layout.third);
    for row in rows {
        let cell = candidate.map_or("", |column| row.cell(column));
        let is_blank = ["", "na", "n/a", "nan", "null"].iter().any(|blank| cell.eq_ignore_ascii_case(blank));
        if !is_blank {
            *(if is_quantity(cell) { &mut numbers } else { &mut words }) = true;
        }
        others |= row.cells.len() > 2 + usize::from(candidate.is_some());
    }
    if others {
        notes.push("weights and other further columns were ignored".into());
    }
    match (layout.transport, numbers, words) {
        (Some(_), ..) | (None, false, _) => {}
        (None, true, true) => {
            notes.push("the third column mixes numbers and words; all were read as transports".into())
        }
        (None, true, false) => {
            notes.push("the third column holds numbers, so it was taken for a weight and ignored".into());
            return None;
        }
    }
    candidate
}
