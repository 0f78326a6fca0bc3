//! What the top of an edge list means, and which columns hold what.
//!
//! Flags settle both. Without them a row is dropped as a title or an unfamiliar header only if it is
//! unlike the rows below it and none of its names comes again, and a note then says so.

use super::counts::{self, Counts};
use super::titles::Titles;
use super::{PLAIN_HEADER, arrows, impostors};
use crate::error::{Error, Result, bail};
use crate::files::cells::{is_quantity, number, title};
use crate::files::rows::{Delimited, Row};
use crate::files::wording::excerpt;
use crate::graphs::{ReadOptions, usual_transport};

/// How many rows may stand above the first edge as titles and header.
pub(super) const MAX_PREAMBLE: usize = 8;

pub(super) struct Layout<'a> {
    /// The rows before the first vertex or edge.
    pub skip: usize,
    pub header: Option<Row<'a>>,
    pub counts: Option<Counts>,
    /// The columns of from and to.
    pub ends: [usize; 2],
    /// The column of transports, which holds weights instead if it has only numbers.
    pub third: Option<usize>,
    /// Whether the header or the user calls that column the transport, numbers and all.
    pub names_transport: bool,
    /// How many further columns are known to mean nothing, such as one of row numbers.
    pub idle: usize,
    /// The most cells that a row may have.
    pub width: usize,
    /// Whether a header or the user says that this is an edge list.
    pub is_vouched_for: bool,
    /// Whether a third cell in only some rows may be a piece of a name.
    pub doubts_widths: bool,
}

impl Layout<'_> {
    /// From, to and perhaps a third column, after so many rows.
    fn bare(skip: usize) -> Self {
        Self {
            skip,
            header: None,
            counts: None,
            ends: [0, 1],
            third: Some(2),
            names_transport: false,
            idle: 0,
            width: 3,
            is_vouched_for: false,
            doubts_widths: true,
        }
    }
}

/// The top of a table, and what the user says about it.
struct Top<'a, 'o> {
    table: Delimited<'a>,
    sample: &'o [Row<'a>],
    options: &'o ReadOptions,
}

pub(super) fn survey<'a>(
    table: Delimited<'a>,
    sample: &[Row<'a>],
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<Layout<'a>> {
    let top = Top { table, sample, options };
    let comment =
        table.text.lines().next().filter(|line| line.trim_end_matches(" transport") == PLAIN_HEADER);
    if !options.edge_columns.is_empty() {
        return top.chosen(notes).map_err(|error| error.at("--edge-columns"));
    } else if let Some(comment) = comment {
        let names_transport = comment != PLAIN_HEADER;
        return Ok(Layout {
            names_transport,
            is_vouched_for: true,
            doubts_widths: !names_transport,
            ..Layout::bare(0)
        });
    } else if let Some(layout) = top.titled(notes) {
        // Above a third column with no title, the first may as well be the one that lacks it.
        if layout.doubts_widths {
            impostors::check_columns(&sample[layout.skip..], layout.ends)?;
        }
        return Ok(layout);
    }
    let mut layout = top.untitled(notes)?;
    let body = &sample[layout.skip..];
    impostors::check_format(table, layout.header.as_ref(), body)?;
    if has_row_numbers(layout.header.as_ref(), body) {
        notes.push("the first column was read as row numbers; --edge-columns 2,3 says so".into());
        layout = Layout { ends: [1, 2], third: Some(3), idle: 1, ..layout };
    } else {
        impostors::check_columns(body, layout.ends)?;
    }
    let titled =
        layout.header.as_ref().filter(|_| table.separator != ' ').map_or(0, |header| header.cells.len());
    Ok(Layout { width: width(body, 3 + layout.idle).max(titled), doubts_widths: titled < 3, ..layout })
}

impl<'a> Top<'a, '_> {
    /// The layout with the columns that the user picks.
    fn chosen(&self, notes: &mut Vec<String>) -> Result<Layout<'a>> {
        let wanted = &self.options.edge_columns;
        let widest = self.sample.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let numbered = |name: &String| name.trim().parse::<usize>().ok()?.checked_sub(1);
        let (columns, skip) = match wanted.iter().map(numbered).collect::<Option<Vec<usize>>>() {
            Some(columns) if columns.iter().any(|&column| column >= widest) => {
                bail!("the columns are numbered 1 to {widest}")
            }
            Some(columns) => {
                let skip = self.preamble([columns[0], columns[1]], notes)?;
                (columns, skip)
            }
            None => self.by_title(notes)?,
        };
        if columns.iter().enumerate().any(|(index, column)| columns[..index].contains(column)) {
            bail!("a column is given twice");
        }
        Ok(Layout {
            header: skip.checked_sub(1).map(|index| self.sample[index].clone()),
            ends: [columns[0], columns[1]],
            third: columns.get(2).copied(),
            names_transport: true,
            idle: usize::MAX,
            width: usize::MAX,
            is_vouched_for: true,
            doubts_widths: false,
            ..Layout::bare(skip)
        })
    }

    /// The columns that the user picks by their titles, and the rows up to that header.
    fn by_title(&self, notes: &mut Vec<String>) -> Result<(Vec<usize>, usize)> {
        let wanted = &self.options.edge_columns;
        let top = &self.sample[..self.sample.len().min(MAX_PREAMBLE)];
        for (index, row) in top.iter().enumerate().filter(|_| self.options.header != Some(false)) {
            let shift = usize::from(lacks_a_corner(row, &self.sample[index + 1..]));
            let column = |name: &String| {
                let loosely = || {
                    row.cells.iter().position(|cell| !title(name).is_empty() && title(cell) == title(name))
                };
                let titled = row.cells.iter().position(|cell| cell == name.trim()).or_else(loosely);
                titled
                    .map(|column| column + shift)
                    .or_else(|| name.trim().parse::<usize>().ok()?.checked_sub(1))
            };
            if let Some(columns) = wanted.iter().map(column).collect() {
                note_dropped(&top[..index], notes);
                return Ok((columns, index + 1));
            }
        }
        let titles = top
            .iter()
            .find(|row| row.cells.len() > 1)
            .map(|row| row.cells.iter().take(20).map(|cell| excerpt(cell)).collect::<Vec<_>>().join(", "));
        bail!(
            "no header has the titles {}; the table begins {}. Columns are also numbered from 1",
            excerpt(&wanted.join(", ")),
            titles.unwrap_or_default()
        )
    }

    /// The layout under a header whose titles are known.
    fn titled(&self, notes: &mut Vec<String>) -> Option<Layout<'a>> {
        let mut candidates =
            self.sample.iter().enumerate().take(MAX_PREAMBLE).filter(|_| self.options.header != Some(false));
        let (index, header, ends, is_plain) = candidates.find_map(|(index, row)| {
            let (titles, body) = (Titles::of(row), &self.sample[index + 1..]);
            let is_new = |ends| !self.comes_again(row, ends, index);
            let is_first = || self.sample[..index].iter().all(|above| above.cells.len() != row.cells.len());
            let plain = titles.plain_ends().filter(|&ends| index == 0 || is_new(ends));
            let doubtful = || {
                titles
                    .doubtful_ends()
                    .filter(|&ends| is_first() && !is_shaped_like(row, ends, body) && is_new(ends))
            };
            let ends = plain.or_else(doubtful)?;
            // A title such as `Lines from north to south` names columns that the rows do not have.
            let last = ends[0].max(ends[1]);
            let fits = body.iter().find(|row| row.cells.len() > 1).is_none_or(|edge| {
                edge.cells.len() > last
                    && (self.table.separator != ' ' || edge.cells.len() + 1 >= row.cells.len())
            });
            (last < 2 || fits).then_some((index, row, ends, plain.is_some()))
        })?;
        note_dropped(&self.sample[..index + usize::from(!is_plain && self.options.header.is_none())], notes);
        let (titles, body) = (Titles::of(header), &self.sample[index + 1..]);
        let shift = usize::from(lacks_a_corner(header, body));
        if shift == 1 {
            notes.push("the first column was read as row numbers; --edge-columns 2,3 says so".into());
        }
        let transport = titles.transport(self.options.transport_attribute.as_deref());
        Some(Layout {
            header: Some(header.clone()),
            ends: ends.map(|end| end + shift),
            third: transport.or(titles.third(ends)).map(|column| column + shift),
            names_transport: transport.is_some(),
            idle: shift + usize::from(header.cell(0).is_empty()),
            width: header.cells.len().max(3) + shift,
            is_vouched_for: true,
            doubts_widths: header.cells.len() < 3 && shift == 0,
            ..Layout::bare(index + 1)
        })
    }

    /// The layout under counts, under a header in other words, or under nothing.
    fn untitled(&self, notes: &mut Vec<String>) -> Result<Layout<'a>> {
        if self.options.header == Some(false) {
            return Ok(Layout::bare(0));
        }
        let is_numeric = |row: &Row<'_>| row.cells.iter().take(2).all(|cell| number(cell).is_some());
        let titles = self.sample.iter().take(MAX_PREAMBLE).position(is_numeric).unwrap_or(0);
        if let Some(counts) = counts::find(self.table, &self.sample[titles..], self.options, notes)? {
            note_dropped(&self.sample[..titles], notes);
            let skip = titles + counts.rows;
            return Ok(Layout { counts: Some(counts), ..Layout::bare(skip) });
        }
        let skip = self.preamble([0, 1], notes)?;
        Ok(Layout {
            header: skip.checked_sub(1).map(|index| self.sample[index].clone()),
            ..Layout::bare(skip)
        })
    }

    /// How many rows at the top are titles and header, given the columns of the ends.
    fn preamble(&self, ends: [usize; 2], notes: &mut Vec<String>) -> Result<usize> {
        let sample = self.sample;
        let is_preamble = |&count: &usize| {
            let (above, below) = sample.split_at(count);
            let is_stranger = |row| has_a_corner(row) || !self.comes_again(row, ends, count);
            let is_over_a_header = |row: &Row<'_>| row.cells.len() == 1 && above[count - 1].cells.len() > 1;
            above.iter().all(|row| (is_over_a_header(row) || is_unlike(row, ends, below)) && is_stranger(row))
        };
        let unlike = || (1..=MAX_PREAMBLE.min(sample.len() / 2)).rev().find(is_preamble).unwrap_or(0);
        let first_wide = sample.iter().take(MAX_PREAMBLE).position(|row| row.cells.len() > 1);
        let has_plain_titles = |index: &usize| Titles::of(&sample[*index]).plain_ends().is_some();
        let (skip, unexplained) = match self.options.header {
            Some(false) => return Ok(0),
            Some(true) => {
                let skip = unlike().max(first_wide.map_or(0, |index| index + 1));
                (skip, skip.saturating_sub(1))
            }
            None => first_wide
                .filter(has_plain_titles)
                .map_or_else(|| (unlike(), unlike()), |index| (index + 1, index)),
        };
        note_dropped(&sample[..unexplained], notes);
        let has_header = skip > 0 && sample[skip - 1].cells.len() > 1;
        if let [first, body @ ..] = &sample[skip.max(first_wide.unwrap_or(0))..]
            && self.options.header.is_none()
            && !has_header
        {
            self.check_first_edge(first, ends, body, notes)?;
        }
        Ok(skip)
    }

    /// A first row of words that never come again is a header as likely as an edge of its own.
    fn check_first_edge(
        &self,
        first: &Row<'_>,
        ends: [usize; 2],
        body: &[Row<'_>],
        notes: &mut Vec<String>,
    ) -> Result<()> {
        let is_word = |column| first.cell(column).contains(char::is_alphabetic);
        if body.is_empty()
            || !ends.into_iter().all(is_word)
            || first.cell(ends[0]) == first.cell(ends[1])
            || usual_transport(first.cell(2)).is_some()
            || self.comes_again(first, ends, 0)
        {
            return Ok(());
        }
        // The reader has a better message for a third cell that is a vertex.
        if body
            .iter()
            .any(|row| ends.iter().any(|&end| !row.cell(end).is_empty() && row.cell(end) == first.cell(2)))
        {
            return Ok(());
        }
        let mut names = ahash::HashSet::default();
        let is_matching =
            body.iter().flat_map(|row| ends.map(|end| row.cell(end))).all(|name| names.insert(name));
        let text = excerpt(first.text.trim());
        if is_matching || is_shaped_like(first, ends, body) {
            notes.push(format!(
                "line {} ({text}) was read as an edge; --no-header says so, and --header skips it",
                first.line
            ));
            return Ok(());
        }
        let cause = format!(
            "`{text}` may be a header, or an edge that touches no other; give --header or --no-header"
        );
        Err(Error::new(cause).on_line(first.line))
    }

    /// Whether one of the ends of `row` is a vertex of a different row, past the first `skip`.
    fn comes_again(&self, row: &Row<'_>, ends: [usize; 2], skip: usize) -> bool {
        let names = ends.map(|end| row.cell(end));
        let has_name = |other: Row<'_>| {
            ends.iter().any(|&end| !other.cell(end).is_empty() && names.contains(&other.cell(end)))
        };
        let others = self.table.rows().skip(skip).flatten().filter(|other| other.text != row.text);
        others.map(|other| arrows::strip(other).0).any(has_name)
    }
}

fn note_dropped(rows: &[Row<'_>], notes: &mut Vec<String>) {
    notes.extend(rows.iter().map(|row| {
        let text = excerpt(row.cells.join(" ").trim());
        format!("line {} ({text}) was read as a title or a header; --header says so, and --no-header keeps it in the graph", row.line)
    }));
}

/// Whether `row` is no edge of the kind that `below` has.
fn is_unlike(row: &Row<'_>, ends: [usize; 2], below: &[Row<'_>]) -> bool {
    let is_numeric =
        |row: &Row<'_>| ends.iter().take(row.cells.len()).all(|&end| number(row.cell(end)).is_some());
    let is_sentence = row.cells.len() == 1 && row.cell(0).contains(' ');
    let heads_numbers =
        |column| !is_quantity(row.cell(column)) && below.iter().all(|row| is_quantity(row.cell(column)));
    let heads_transports = || {
        let kinds: ahash::HashSet<&str> = below.iter().map(|row| row.cell(2)).collect();
        let are_kinds =
            kinds.iter().all(|kind| usual_transport(kind).is_some()) || 4 * kinds.len() <= below.len();
        are_kinds
            && !kinds.contains("")
            && !kinds.contains(row.cell(2))
            && usual_transport(row.cell(2)).is_none()
    };
    has_a_corner(row)
        || is_numeric(row) != is_numeric(&below[0])
            && below.iter().all(|other| is_numeric(other) != is_numeric(row))
        || (2..row.cells.len()).any(heads_numbers)
        || row.cells.len() > 2 && !is_numeric(row) && heads_transports()
        || row.cells.len() > 3 && below.iter().all(|other| other.cells.len() < row.cells.len())
        || is_sentence && below.iter().all(|other| other.cells.len() > 1)
}

/// Whether some vertex below is named as an end of `row` is: by one letter, or by the same stem with a number.
fn is_shaped_like(row: &Row<'_>, ends: [usize; 2], below: &[Row<'_>]) -> bool {
    fn stem(name: &str) -> Option<&str> {
        let stem = name.trim_end_matches(|letter: char| letter.is_numeric());
        let lettered =
            || name.strip_suffix(char::is_alphabetic).filter(|stem| !stem.ends_with(char::is_alphabetic));
        if stem.len() < name.len() { Some(stem).filter(|stem| !stem.is_empty()) } else { lettered() }
    }
    let stems = ends.map(|end| stem(row.cell(end)));
    below
        .iter()
        .flat_map(|row| ends.map(|end| stem(row.cell(end))))
        .any(|other| other.is_some() && stems.contains(&other))
}

/// Whether this is a header that leaves the column of row numbers untitled, as those of R and pandas do.
fn has_a_corner(row: &Row<'_>) -> bool {
    row.cells.len() > 2 && row.cell(0).is_empty()
}

/// Whether the header is a cell short, as R's `write.table` leaves it, above quoted row numbers.
fn lacks_a_corner(header: &Row<'_>, body: &[Row<'_>]) -> bool {
    let mut numbers = ahash::HashSet::default();
    let is_numbered = |row: &Row<'_>| {
        row.cells.len() == header.cells.len() + 1
            && row.is_quoted(0)
            && row.cell(0).parse::<u64>().is_ok_and(|number| numbers.insert(number))
    };
    header.is_quoted(0)
        && !body.is_empty()
        && body.iter().all(is_numbered)
        && (body[0].cell(2).len() == 1 || usual_transport(body[0].cell(2)).is_none())
}

fn has_row_numbers(header: Option<&Row<'_>>, body: &[Row<'_>]) -> bool {
    header.is_some_and(|header| has_a_corner(header) || lacks_a_corner(header, body))
}

/// With no header, only a regular table of numbers may be wider than `usual`. That keeps adjacency
/// lists from passing as edge lists.
fn width(rows: &[Row<'_>], usual: usize) -> usize {
    let width = rows.first().map_or(0, |row| row.cells.len());
    let is_regular =
        |row: &Row<'_>| row.cells.len() == width && row.cells[usual..].iter().all(|cell| is_quantity(cell));
    if width > usual && rows.iter().all(is_regular) { width } else { usual }
}
