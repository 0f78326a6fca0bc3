//! Edge lists and CSV: an edge on each row, after any vertices that stand alone on theirs.

mod arrows;
mod counts;
mod doubts;
mod impostors;
mod layout;
mod preamble;
mod titles;

use layout::Layout;

use super::attributes::EdgeAttributes;
use super::{Board, BoardBuilder, MAX_EDGES, MAX_VERTICES, ReadOptions, Transport, Vertex};
use crate::error::{Result, bail};
use crate::files::cells::is_quantity;
use crate::files::rows::{Delimited, Row, SAMPLE_ROWS};
use crate::files::wording::{excerpt, on_line};

/// The comment with which a list may open, to say that no row below it is a title or a header.
pub(super) const PLAIN_HEADER: &str = "# from to";

const OTHER_LAYOUTS: &str = "--edge-columns picks the ends from a table, and --input-format adjlist reads a \
                             vertex and its neighbours on each line";

pub(super) fn read(text: &str, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Board> {
    ensure_few_enough_rows(text)?;
    let table = Delimited::new(text);
    let sample = table.rows().take(SAMPLE_ROWS).map(|row| row.map(|row| arrows::strip(row).0));
    let sample: Vec<Row<'_>> = sample.collect::<Result<_>>()?;
    let layout = layout::survey(table, &sample, options, notes)?;
    let body = &sample[layout.skip..];
    let mut reader = EdgeListReader::new(&layout, body, options)?;
    for row in table.rows().skip(layout.skip) {
        let (row, directed) = arrows::strip(row?);
        // Files that were joined end to end repeat their header.
        if layout.header.as_ref().is_none_or(|header| header.text != row.text) {
            reader.add(&row, directed).map_err(on_line(row.line))?;
        }
    }
    let board = reader.finish(options, notes)?;
    notes.extend(doubts::all(table, &layout, body, &board, options));
    Ok(board)
}

/// Counting lines is many times as quick as reading them.
fn ensure_few_enough_rows(text: &str) -> Result<()> {
    let most = MAX_EDGES + MAX_VERTICES + preamble::MAX_PREAMBLE;
    let is_row = |line: &&str| line.starts_with(char::is_alphanumeric);
    if text.len() > 2 * most && text.lines().filter(is_row).nth(most).is_some() {
        bail!(TooLarge: "more than {MAX_EDGES} edges, which is the limit");
    }
    Ok(())
}

struct EdgeListReader<'l, 'a> {
    layout: &'l Layout<'a>,
    builder: BoardBuilder,
    attributes: EdgeAttributes,
    /// Whether the column that may hold transports has only numbers, as far as the sample goes.
    has_weights: bool,
    /// What arrows, or a column of `Directed` and `Undirected`, have said so far.
    directed: Option<bool>,
    widths: doubts::Widths,
    met: Met,
    /// The last transport, as it was written. Most rows repeat it.
    last: (String, Transport),
}

/// What the rows have held besides their ends.
#[derive(Default)]
struct Met {
    numbers: bool,
    words: bool,
    further_columns: bool,
}

impl<'l, 'a> EdgeListReader<'l, 'a> {
    fn new(layout: &'l Layout<'a>, body: &[Row<'_>], options: &ReadOptions) -> Result<Self> {
        let mut builder = options.builder();
        if let Some(numbers) = layout.counts.as_ref().and_then(|counts| counts.numbers.clone()) {
            builder.number(numbers)?;
        }
        let is_renamed = |cell: &str| options.transports.iter().any(|(name, _)| name.trim() == cell);
        let mut cells = body.iter().map(|row| layout.third.map_or("", |column| row.cell(column)));
        let has_weights = !layout.names_transport
            && cells.all(|cell| (is_missing(cell) || is_quantity(cell)) && !is_renamed(cell));
        Ok(Self {
            layout,
            builder,
            attributes: EdgeAttributes::new(options),
            has_weights,
            directed: None,
            widths: doubts::Widths::default(),
            met: Met::default(),
            last: (String::new(), Transport::NONE),
        })
    }

    fn add(&mut self, row: &Row<'_>, arrow: Option<bool>) -> Result<()> {
        let found = || format!("`{}`", excerpt(row.text.trim()));
        let [from, to] = self.layout.ends;
        let is_alone = row.cell(to).is_empty() && row.cells.len() == from + 1;
        if row.cells.len() > self.layout.width {
            let columns = row.cells.len();
            bail!(
                "an edge list has from, to and perhaps a transport, but {} has {columns} columns. Put a name with \
                 spaces in double quotes; {OTHER_LAYOUTS}",
                found()
            );
        } else if is_alone && self.builder.edges.is_empty() {
            return self.vertex(row, from).map(drop);
        } else if row.cell(from).is_empty() || row.cell(to).is_empty() {
            bail!(
                "an edge needs two ends, found {}. In an edge list a vertex may stand alone only above the edges; \
                 {OTHER_LAYOUTS}",
                found()
            );
        } else if !self.layout.is_vouched_for {
            impostors::check_ends(row, self.layout.ends)?;
        }
        let mut written = self.layout.third.map_or("", |column| row.cell(column));
        let stated = direction_word(written).inspect(|_| written = "").or(arrow);
        if stated.is_some_and(|stated| *self.directed.get_or_insert(stated) != stated) {
            bail!("directed and undirected edges are mixed; write each undirected edge as two arcs");
        }
        self.met.further_columns |=
            row.cells.len().saturating_sub(self.layout.idle) > 2 + usize::from(self.layout.third.is_some());
        if !self.layout.names_transport {
            self.widths.add(row, written);
            let is_number = !is_missing(written) && is_quantity(written);
            self.met.numbers |= is_number;
            self.met.words |= !is_number && !is_missing(written);
            if self.has_weights && (is_number || is_missing(written)) {
                written = "";
            }
        }
        for (name, value) in row.attributes.into_iter().flat_map(python_pairs) {
            if self.attributes.is_transport(name, value) {
                written = value;
            }
        }
        if written != self.last.0 {
            impostors::check_one_line(written)?;
            self.last.1 = self.builder.transport(written)?;
            written.clone_into(&mut self.last.0);
        }
        let (from, to) = (self.vertex(row, from)?, self.vertex(row, to)?);
        self.builder.edge(from, to, self.last.1)
    }

    fn vertex(&mut self, row: &Row<'_>, column: usize) -> Result<Vertex> {
        let known = self.builder.len();
        let vertex = self.builder.vertex(row.cell(column))?;
        if vertex as usize == known {
            impostors::check_name(row, column, self.layout.is_vouched_for)?;
        }
        Ok(vertex)
    }

    fn finish(self, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Board> {
        if let Some(counts) = &self.layout.counts {
            counts.confirm(self.builder.edges.len(), options, notes)?;
        } else if self.builder.edges.is_empty() && !self.layout.is_vouched_for {
            bail!(
                "this is no graph in a known format. An edge list has two vertices on each line, as in `1,2`, and \
                 no line here has"
            );
        }
        let odd_row = self.widths.doubt(&self.builder).filter(|_| self.layout.doubts_widths);
        notes.extend(odd_row.transpose()?);
        let Met { numbers, words, further_columns } = self.met;
        let remarks = [
            (
                further_columns,
                "weights and other further columns were ignored; --edge-columns picks the columns",
            ),
            (
                numbers && self.has_weights,
                "the third column holds numbers, so it was taken for a weight and ignored; --edge-columns 1,2 says \
                 so, and 1,2,3 reads transports",
            ),
            (
                numbers && words && !self.has_weights,
                "the third column mixes numbers and words; all were read as transports",
            ),
        ];
        notes.extend(remarks.into_iter().filter(|&(holds, _)| holds).map(|(_, remark)| remark.into()));
        notes.extend(self.attributes.note().filter(|_| !self.layout.names_transport));
        Ok(self.builder.build(options.direction(self.directed, notes)))
    }
}

fn is_missing(cell: &str) -> bool {
    ["", "na", "n/a", "nan", "null"].iter().any(|blank| cell.eq_ignore_ascii_case(blank))
}

/// Gephi writes each edge's direction in a column `Type`.
fn direction_word(cell: &str) -> Option<bool> {
    [("directed", true), ("undirected", false)]
        .into_iter()
        .find_map(|(word, directed)| cell.eq_ignore_ascii_case(word).then_some(directed))
}

/// The names and values of `{'transport': 'bus', 'weight': 2}`.
fn python_pairs(dictionary: &str) -> impl Iterator<Item = (&str, &str)> {
    let pairs =
        dictionary.trim_end().trim_matches(['{', '}']).split(", '").filter_map(|pair| pair.split_once("': "));
    pairs
        .filter(|&(_, value)| value != "None")
        .map(|(name, value)| (name.trim_matches('\''), value.trim_matches(['\'', '"'])))
}
