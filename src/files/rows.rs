//! Lines of cells, as spreadsheets, scripts and people write them. A row is one line; blank rows and
//! comments are not rows. One separator serves the whole file: the one that splits the most lines.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::wording::on_line;
use crate::error::{Result, bail};

/// In order of preference. A space stands for any run of white space.
const SEPARATORS: [char; 5] = ['\t', ' ', ';', '|', ','];
/// Cells that begin like a comment, and must not make their row vanish.
const SPREADSHEET_ERRORS: [&str; 6] = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!"];
const SAMPLE_LINES: usize = 1_000;
const MAX_CELLS: usize = 1_000;

pub(crate) type Cells<'a> = SmallVec<[Cow<'a, str>; 4]>;

pub(crate) struct Row<'a> {
    pub line: usize,
    pub text: &'a str,
    /// Trimmed and unquoted. The last is not empty.
    pub cells: Cells<'a>,
    /// The Python dictionary with which NetworkX ends a line.
    pub attributes: Option<&'a str>,
}

impl Row<'_> {
    /// The cell in `column`, which is empty past the end of the row.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Delimited<'a> {
    text: &'a str,
    separator: char,
}

impl<'a> Delimited<'a> {
    pub fn new(text: &'a str) -> Self {
        let score = |&separator: &char| {
            let splits = |&(_, line): &(usize, &str)| {
                let line = without_attributes(line).0;
                // With spaces, `a, b` and `New York,Boston` have two cells too, but not the right two.
                let stray = |cell: &Cow<'_, str>| {
                    separator == ' '
                        && !is_quoted(cell)
                        && cell.contains([',', ';', '|'])
                        && !cell.starts_with('(')
                };
                split(line, separator).is_ok_and(|cells| cells.len() > 1 && !cells[..2].iter().any(stray))
            };
            lines(text).take(SAMPLE_LINES).filter(splits).count()
        };
        let separator = SEPARATORS.into_iter().rev().max_by_key(score).filter(|best| score(best) > 0);
        Self { text, separator: separator.unwrap_or(' ') }
    }

    pub fn rows(self) -> impl Iterator<Item = Result<Row<'a>>> + Clone {
        let row = move |(line, text)| {
            let (text, attributes) = without_attributes(text);
            Ok(Row { line, text, cells: split(text, self.separator).map_err(on_line(line))?, attributes })
        };
        lines(self.text).map(row).filter(|row| !row.as_ref().is_ok_and(|row| row.cells.is_empty()))
    }
}

/// The numbered lines that are neither blank nor comments.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let is_content = |line: &str| {
        let line = line.trim();
        let names_separator = line.len() <= 5 && line.starts_with("sep=");
        let is_comment = ["#", "%", "//", "```"].iter().any(|mark| line.starts_with(mark))
            && !SPREADSHEET_ERRORS.iter().any(|error| line.starts_with(error));
        !(line.is_empty() || is_comment || names_separator)
    };
    (1..).zip(text.lines()).filter(move |(_, line)| is_content(line))
}

fn without_attributes(line: &str) -> (&str, Option<&str>) {
    let start = line.trim_end().ends_with('}').then(|| line.find("{'").or_else(|| line.rfind("{}")));
    match start.flatten() {
        Some(start) if line[..start].ends_with(SEPARATORS) => (&line[..start], Some(&line[start..])),
        _ => (line, None),
    }
}

fn split(line: &str, separator: char) -> Result<Cells<'_>> {
    let separates = |letter: char| letter == separator || separator == ' ' && letter.is_whitespace();
    let is_padding = |letter: char| letter.is_whitespace() && (separator == ' ' || letter != separator);
    let (mut cells, mut rest) = (Cells::new(), line.trim_start_matches(is_padding));
    while !(rest.is_empty() || cells.len() >= 2 && rest.starts_with('#')) {
        if cells.len() == MAX_CELLS {
            bail!("more than {MAX_CELLS} columns");
        }
        let (cell, after) = match rest.strip_prefix('"') {
            Some(inside) => quoted_cell(inside)?,
            None => plain_cell(rest, separates),
        };
        cells.push(cell);
        rest = after.trim_start_matches(is_padding);
        if separator != ' ' && !rest.is_empty() {
            let Some(next) = rest.strip_prefix(separator) else { bail!("text follows a closing quote") };
            rest = next.trim_start_matches(is_padding);
        }
    }
    while cells.last().is_some_and(|cell| cell.is_empty()) {
        cells.pop();
    }
    Ok(cells)
}

/// A cell up to its separator or a ` # comment`. A Python tuple such as `(0, 1)` is one cell.
fn plain_cell(text: &str, separates: impl Fn(char) -> bool) -> (Cow<'_, str>, &str) {
    let tuple = if text.starts_with('(') { text.find(')').unwrap_or(0) } else { 0 };
    let (cell, rest) = text.split_at(text[tuple..].find(separates).map_or(text.len(), |end| tuple + end));
    match cell.contains('#').then(|| cell.split_once(" # ")).flatten() {
        Some((cell, _comment)) => (cell.trim_end().into(), ""),
        None => (cell.trim_end().into(), rest),
    }
}

/// A cell up to its closing quote, always owned. Two quotes stand for one, and the apostrophe that
/// hides a formula from a spreadsheet is dropped.
fn quoted_cell(inside: &str) -> Result<(Cow<'_, str>, &str)> {
    let mut end = 0;
    loop {
        let Some(quote) = inside[end..].find('"') else { bail!("a quote is opened and not closed") };
        end += quote;
        if !inside[end + 1..].starts_with('"') {
            let cell = &inside[..end];
            let cell =
                cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(cell);
            return Ok((cell.replace("\"\"", "\"").into(), &inside[end + 1..]));
        }
        end += 2;
    }
}

#[expect(clippy::ptr_arg, reason = "the variant is the answer")]
pub(crate) fn is_quoted(cell: &Cow<'_, str>) -> bool {
    matches!(cell, Cow::Owned(_))
}

/// A finite number, with a decimal point or a decimal comma.
pub(crate) fn number(cell: &str) -> Option<f64> {
    let parsed =
        cell.parse().ok().or_else(|| cell.replacen(',', ".", 1).replace('\u{2212}', "-").parse().ok());
    parsed.filter(|number: &f64| number.is_finite())
}

/// Whether a cell is a number however it is written, such as `1,200.5`, `1 200,5` or `inf`.
pub(crate) fn is_quantity(cell: &str) -> bool {
    let is_mark = |letter: char| letter.is_whitespace() || "+-\u{2212}.,'’．%".contains(letter);
    cell.parse::<f64>().is_ok()
        || cell.contains(char::is_numeric)
            && cell.chars().all(|letter| letter.is_numeric() || is_mark(letter))
}

/// A column's title in lower case, with only its letters and digits.
pub(crate) fn title(cell: &str) -> String {
    cell.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
