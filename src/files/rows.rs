//! Rows of cells. `csv-core` reads each field; here is only what scripts and people put between the
//! fields: padding, comments, and the Python literals of NetworkX.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, ReaderBuilder, Terminator};
use smallvec::SmallVec;

use super::cells::tuple_length;
use crate::error::{Error, Result};

/// Cells that begin like a comment, and must not make their row vanish.
const SPREADSHEET_ERRORS: [&str; 6] = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!"];
/// How many rows tell what a table is like.
pub(crate) const SAMPLE_ROWS: usize = 1_000;

#[derive(Clone)]
pub(crate) struct Row<'a> {
    pub line: usize,
    /// As it was written.
    pub text: &'a str,
    /// Trimmed, and owned if they were quoted. The last is not empty.
    pub cells: SmallVec<[Cow<'a, str>; 4]>,
    /// Whether a separator follows the last cell.
    pub is_padded: bool,
    /// The Python dictionary with which NetworkX ends a line.
    pub attributes: Option<&'a str>,
}

impl Row<'_> {
    /// The cell in `column`, which is empty past the end of the row.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    pub fn is_quoted(&self, column: usize) -> bool {
        matches!(self.cells.get(column), Some(Cow::Owned(_)))
    }
}

/// A text with one separator. A space stands for any run of white space.
#[derive(Clone, Copy)]
pub(crate) struct Delimited<'a> {
    pub text: &'a str,
    /// The number of its first line.
    line: usize,
    pub separator: char,
    /// Whether it may hold comments and Python literals.
    scripted: bool,
}

impl<'a> Delimited<'a> {
    /// A file of data, such as an edge list.
    pub fn new(text: &'a str) -> Self {
        Self::spaced(text).best_of(&['\t', ' ', ';', '|', ','])
    }

    /// A file of data with white space between its cells.
    pub fn spaced(text: &'a str) -> Self {
        Self { text, line: 1, separator: ' ', scripted: true }
    }

    /// A table of names, in which no character but a quote or a separator means anything.
    pub fn of_names(text: &'a str) -> Self {
        Self { text, line: 1, separator: '\t', scripted: false }.best_of(&['\t', ';', '|', ','])
    }

    /// Another text in the same dialect.
    pub fn like<'b>(self, text: &'b str) -> Delimited<'b> {
        Delimited { text, line: 1, separator: self.separator, scripted: self.scripted }
    }

    /// The rest of the table, from one of its rows on.
    pub fn since(self, row: &Row<'a>) -> Self {
        Self {
            text: &self.text[row.text.as_ptr().addr() - self.text.as_ptr().addr()..],
            line: row.line,
            ..self
        }
    }

    /// With the first of `separators` that splits the most rows, if any splits one.
    fn best_of(self, separators: &[char]) -> Self {
        let split = |&separator: &char| {
            let table = Self { separator, ..self };
            let sample = table.rows().take(SAMPLE_ROWS).flatten();
            (sample.filter(|row| table.splits_well(row)).count(), table)
        };
        let best = separators.iter().rev().map(split).max_by_key(|&(rows, _)| rows);
        best.filter(|&(rows, _)| rows > 0).map_or(self, |(_, table)| table)
    }

    /// `New York,Boston` has two cells between spaces too, and `1,2,bus|taxi` between bars, but not the
    /// right two.
    fn splits_well(self, row: &Row<'_>) -> bool {
        let past_tuple = |column| &row.cell(column)[tuple_length(row.cell(column)).unwrap_or(0)..];
        let bare = |column| (!row.is_quoted(column)).then(|| past_tuple(column));
        let commas = |column| bare(column).map_or(0, |cell| cell.matches(',').count());
        match self.separator {
            ' ' => row.cells.len() > 1 && !(0..2).filter_map(bare).any(|cell| cell.contains([',', ';', '|'])),
            ';' | '|' if self.scripted && commas(0) > 1 && commas(1) == 0 => false,
            _ => row.cells.len() > 1 || row.is_padded,
        }
    }

    /// The rows that have a cell. After a quote that is not closed there are no more.
    pub fn rows(self) -> Rows<'a> {
        let end = if self.separator == ' ' { b'\t' } else { b'\n' };
        let csv =
            ReaderBuilder::new().delimiter(self.separator as u8).terminator(Terminator::Any(end)).build();
        Rows { table: self, rest: self.text, line: self.line, csv, unquoted: vec![0; 256] }
    }
}

/// What a line of comment says after its mark.
pub(crate) fn comment(line: &str) -> Option<&str> {
    let said = ["#", "%", "//", "```"].iter().find_map(|mark| line.strip_prefix(mark));
    said.filter(|_| !SPREADSHEET_ERRORS.iter().any(|error| line.starts_with(error)))
}

pub(crate) struct Rows<'a> {
    table: Delimited<'a>,
    rest: &'a str,
    line: usize,
    csv: csv_core::Reader,
    unquoted: Vec<u8>,
}

impl<'a> Iterator for Rows<'a> {
    type Item = Result<Row<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.rest.is_empty() {
            let Some(row) = self.row() else {
                self.rest = "";
                return Some(Err(Error::new("a quotation mark is never closed").on_line(self.line)));
            };
            self.rest = self.rest.get(1..).unwrap_or("");
            self.line += 1;
            if !row.cells.is_empty() {
                return Some(Ok(row));
            }
        }
        None
    }
}

impl<'a> Rows<'a> {
    /// Reads up to the end of a row, unless a quote is not closed.
    fn row(&mut self) -> Option<Row<'a>> {
        let (start, Delimited { separator, scripted, .. }) = (self.rest, self.table);
        let is_padding = |letter: char| {
            (letter.is_whitespace() || letter == '\u{feff}')
                && letter != '\n'
                && (separator == ' ' || letter != separator)
        };
        let mut row =
            Row { line: self.line, text: "", cells: SmallVec::new(), is_padded: false, attributes: None };
        loop {
            self.rest = self.rest.trim_start_matches(is_padding);
            if self.rest.is_empty() || self.rest.starts_with('\n') {
                break;
            } else if scripted && self.ends_the_cells(row.cells.len()) {
                row.attributes = Some(self.rest_of_line()).filter(|rest| rest.starts_with('{'));
                break;
            }
            row.cells.push(self.cell()?);
            row.is_padded = separator != ' ' && self.rest.starts_with(separator);
            self.rest = &self.rest[usize::from(row.is_padded)..];
        }
        while row.cells.last().is_some_and(|cell| cell.is_empty()) {
            row.cells.pop();
            row.is_padded = true;
        }
        row.text = &start[..start.len() - self.rest.len()];
        Some(row)
    }

    /// Whether a comment or a dictionary begins here, after so many cells.
    fn ends_the_cells(&self, cells: usize) -> bool {
        match (cells, self.rest.as_bytes()) {
            (0, [b's', b'e', b'p', b'=', _] | [b's', b'e', b'p', b'=', _, b'\n', ..]) => true,
            (0, [b'#' | b'%' | b'/' | b'`', ..]) => comment(self.rest).is_some(),
            (1, [b'#', b' ', ..]) => true,
            (2.., [b'#', ..]) => self.table.separator == ' ' || self.rest.starts_with("# "),
            (2.., [b'{', b'\'' | b'}', ..]) => true,
            _ => false,
        }
    }

    fn rest_of_line(&mut self) -> &'a str {
        let line;
        (line, self.rest) = self.rest.split_at(self.rest.find('\n').unwrap_or(self.rest.len()));
        line
    }

    /// Reads up to the separator after a cell. A Python tuple is one cell.
    fn cell(&mut self) -> Option<Cow<'a, str>> {
        let (start, Delimited { separator, scripted, .. }) = (self.rest, self.table);
        if start.starts_with('"') {
            return self.quoted_cell().map(Cow::Owned);
        }
        let tuple = if scripted { tuple_length(start).unwrap_or(0) } else { 0 };
        let after = &start[tuple..];
        let length = match separator {
            ' ' => after.find(char::is_whitespace).unwrap_or(after.len()),
            _ if after.starts_with(['\n', '"']) => 0,
            _ => self.field(after).0,
        };
        let cell = &start[..tuple + length];
        let comment = (scripted && cell.contains('#')).then(|| cell.find(" # ")).flatten();
        self.rest = &start[comment.unwrap_or(cell.len())..];
        Some(cell[..comment.unwrap_or(cell.len())].trim_end().into())
    }

    /// The apostrophe that hides a formula from a spreadsheet is dropped.
    fn quoted_cell(&mut self) -> Option<String> {
        let mut input = self.rest;
        if self.table.separator == ' ' {
            input = input.split('\n').next().unwrap_or(input);
        }
        let (read, written) = self.field(input);
        let raw = &input[..read];
        if read == input.len() && raw.matches('"').count() % 2 == 1 {
            return None;
        }
        (self.rest, self.line) = (&self.rest[read..], self.line + raw.matches('\n').count());
        let padding = raw.len() - raw.trim_end().len();
        let cell = String::from_utf8_lossy(&self.unquoted[..written.saturating_sub(padding)]);
        Some(
            cell.strip_prefix('\'')
                .filter(|rest| rest.starts_with(['=', '+', '-', '@']))
                .unwrap_or(&cell)
                .into(),
        )
    }

    /// The lengths of the field with which `input` begins, as it is written and in `unquoted`.
    fn field(&mut self, input: &str) -> (usize, usize) {
        let (mut read, mut written) = (0, 0);
        self.csv.reset();
        loop {
            let (result, more_read, more_written) =
                self.csv.read_field(&input.as_bytes()[read..], &mut self.unquoted[written..]);
            (read, written) = (read + more_read, written + more_written);
            match result {
                ReadFieldResult::OutputFull => self.unquoted.resize(2 * self.unquoted.len(), 0),
                ReadFieldResult::Field { .. } if more_read > 0 => return (read - 1, written),
                _ => return (read, written),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("a, \"b, c\" ,d,,\n", "1 a/b, c/d")]
    #[case("sep=;\n# x;y\n\n\" a\";\"b\"\"\";0,5 # z\n", "4  a/b\"/0,5")]
    #[case("a,\"two\nlines\"\nb,c", "1 a/two\nlines 3 b/c")]
    #[case("\"a b\"\t\"c\" d\u{a0}e #f\ng h\n", "1 a b/c/d/e 2 g/h")]
    #[case("('a) b', (0, 1)) (\"it's\",) {'x': 1}", "1 ('a) b', (0, 1))/(\"it's\",)")]
    #[case("(0, 1),(0, 2)\n", "1 (0, 1)/(0, 2)")]
    #[case("1,2,bus|taxi\n", "1 1/2/bus|taxi")]
    #[case("1 2 bus|taxi\n", "1 1/2/bus|taxi")]
    #[case("Boston, MA;Albany, NY\n", "1 Boston, MA/Albany, NY")]
    #[case(&format!("\"{0}\",{0}", "é".repeat(500)), &format!("1 {0}/{0}", "é".repeat(500)))]
    fn cells_are_found(#[case] text: &str, #[case] expected: &str) {
        let rows = Delimited::new(text).rows().map(Result::unwrap);
        let rows: Vec<_> = rows.map(|row| format!("{} {}", row.line, row.cells.join("/"))).collect();
        assert_eq!(rows.join(" "), expected);
    }

    #[test]
    fn an_open_quote_is_refused_where_it_opens() {
        let rows: Result<Vec<_>> = Delimited::new("a,b\nc,\"d\ne,f\n").rows().collect();
        assert_eq!(rows.err().and_then(|error| error.line()), Some(2));
    }
}
