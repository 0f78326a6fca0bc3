//! Where the edges of a list begin, and which columns hold what: by the flags, by a header, or by their places.

use super::counts::{self, Counts};
use super::preamble::{MAX_PREAMBLE, Top, has_a_corner, is_shaped_like, note_dropped};
use super::titles::Titles;
use super::{PLAIN_HEADER, impostors};
use crate::error::{Result, bail};
use crate::files::cells::{is_quantity, number, title};
use crate::files::rows::{Delimited, Row};
use crate::files::wording::excerpt;
use crate::graphs::{ReadOptions, usual_transport};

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
