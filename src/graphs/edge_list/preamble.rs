//! Titles, and headers in words that are not known.
//!
//! Unless a flag says so, a row is dropped only if it is unlike the rows below it and none of its names
//! comes again, and a note then says so.

use super::arrows;
use super::titles::Titles;
use crate::error::{Error, Result};
use crate::files::cells::{is_quantity, number};
use crate::files::rows::{Delimited, Row};
use crate::files::wording::excerpt;
use crate::graphs::{ReadOptions, usual_transport};

/// How many rows may stand above the first edge as titles and header.
pub(super) const MAX_PREAMBLE: usize = 8;

/// The top of a table, and what the user says about it.
pub(super) struct Top<'a, 'o> {
    pub table: Delimited<'a>,
    pub sample: &'o [Row<'a>],
    pub options: &'o ReadOptions,
}

impl Top<'_, '_> {
    /// How many rows at the top are titles and header, given the columns of the ends.
    pub fn preamble(&self, ends: [usize; 2], notes: &mut Vec<String>) -> Result<usize> {
        let sample = self.sample;
        let is_preamble = |&count: &usize| {
            let (above, below) = sample.split_at(count);
            let heads_row_numbers = |row: &Row<'_>| has_a_corner(row) && !below[0].cell(0).is_empty();
            let is_over_a_header = |row: &Row<'_>| row.cells.len() == 1 && above[count - 1].cells.len() > 1;
            above.iter().all(|row| {
                heads_row_numbers(row)
                    || (is_over_a_header(row) || is_unlike(row, ends, below))
                        && !self.comes_again(row, ends, count)
            })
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
    pub fn comes_again(&self, row: &Row<'_>, ends: [usize; 2], skip: usize) -> bool {
        let names = ends.map(|end| row.cell(end));
        let has_name = |other: Row<'_>| {
            ends.iter().any(|&end| !other.cell(end).is_empty() && names.contains(&other.cell(end)))
        };
        let others = self.table.rows().skip(skip).flatten().filter(|other| other.text != row.text);
        others.map(|other| arrows::strip(other).0).any(has_name)
    }
}

pub(super) fn note_dropped(rows: &[Row<'_>], notes: &mut Vec<String>) {
    notes.extend(rows.iter().map(|row| {
        let text = excerpt(row.cells.join(" ").trim());
        let remedy = "--header says so, and --no-header keeps it in the graph";
        format!("line {} ({text}) was read as a title or a header; {remedy}", row.line)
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
    // The columns of pandas are called 0 and 1 until they are named.
    let is_numbering = row.cell(0) == "0" && row.cell(1) == "1" && !below.iter().any(is_numeric);
    is_numbering
        || !is_numeric(row) && below.iter().all(is_numeric)
        || (2..row.cells.len()).any(heads_numbers)
        || row.cells.len() > 2 && !is_numeric(row) && heads_transports()
        || row.cells.len() > 3 && below.iter().all(|other| other.cells.len() < row.cells.len())
        || is_sentence && below.iter().all(|other| other.cells.len() > 1)
}

/// Whether some vertex below is named as an end of `row` is: by one letter, or by the same stem with a number.
pub(super) fn is_shaped_like(row: &Row<'_>, ends: [usize; 2], below: &[Row<'_>]) -> bool {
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
pub(super) fn has_a_corner(row: &Row<'_>) -> bool {
    row.cells.len() > 2
        && row.cell(0).is_empty()
        && (row.cell(2).len() == 1 || usual_transport(row.cell(2)).is_none())
}
