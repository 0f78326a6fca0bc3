//! A text as rows of cells, and the three ways to take names from them.

use super::{Entry, ListForm, NAME_TITLES, WordOptions, counted, excerpt, is_word, markers, tidy};
use crate::error::{Error, Result, bail};
use crate::files::rows::Delimited;

struct SheetRow {
    line: usize,
    /// Up to the last that is not blank, so there is at least one.
    cells: Vec<String>,
    /// Whether a separator follows that cell.
    is_padded: bool,
}

impl SheetRow {
    fn entry(&self, column: usize) -> Option<Entry> {
        let text = self.cells.get(column).filter(|cell| !cell.is_empty())?;
        Some(Entry { line: self.line, text: text.clone() })
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

pub(super) struct Spreadsheet<'a> {
    text: &'a str,
    separator: char,
    rows: Vec<SheetRow>,
    /// A quotation mark that is never closed, at which the rows end.
    open_quote: Option<Error>,
}

impl<'a> Spreadsheet<'a> {
    pub fn new(text: &'a str) -> Self {
        let plain = text.replace(['，', '、', '،'], ",");
        let (table, mut open_quote) = (Delimited::of_names(&plain), None);
        let rows = table.rows().filter_map(|row| row.map_err(|error| open_quote = Some(error)).ok());
        let rows = rows.map(|row| SheetRow {
            line: row.line,
            is_padded: row.is_padded,
            cells: row.cells.iter().map(|cell| tidy(cell)).collect(),
        });
        Self {
            text,
            separator: table.separator,
            rows: rows.filter(|row| row.filled() > 0).collect(),
            open_quote,
        }
    }

    /// The rows from the first with several cells. Those above it are titles.
    fn body(&self) -> &[SheetRow] {
        &self.rows[self.rows.iter().position(|row| row.filled() > 1).unwrap_or(0)..]
    }

    pub fn layout(&self) -> Result<ListForm> {
        let body = self.body();
        let wide = body.iter().filter(|row| row.filled() > 1).count();
        let Some((last, above)) = body.split_last().filter(|_| wide > 0) else { return Ok(ListForm::Lines) };
        let titles = self.rows.len() - body.len();
        let is_marked = |row: &SheetRow| markers::unmarked(&format!("{} x", row.cells[0])).is_some();
        let is_numbered = |row: &SheetRow| row.cells.len() == 2 && is_marked(row) && !is_word(&row.cells[0]);
        let same_width = body.iter().filter(|row| row.cells.len() == body[0].cells.len()).count();
        Ok(if above.is_empty() && (titles == 0 || (titles == 1 && last.filled() > 2)) {
            ListForm::List
        } else if !above.is_empty()
            && titles <= 1
            && above.iter().all(|row| row.is_padded)
            && !last.is_padded
            && self.separator != '\t'
        {
            // Each line but the last ends with its separator: one list, wrapped.
            ListForm::List
        } else if (2 * wide <= self.rows.len() && !self.is_padded_below_a_header())
            || (self.separator == '\t' && body.iter().all(is_numbered))
        {
            ListForm::Lines
        } else if 3 * same_width >= 2 * body.len()
            || body.iter().all(|row| row.is_padded || row.cells.len() == body[0].cells.len())
        {
            ListForm::Table
        } else {
            let odd = body.iter().find(|row| row.cells.len() != body[0].cells.len()).unwrap_or(last);
            bail!(
                "line {} has {} fields and line {} has {}, so it is not clear where the names are; \
                 give --layout lines, --layout list or --column",
                body[0].line,
                body[0].cells.len(),
                odd.line,
                odd.cells.len()
            )
        })
    }

    /// Fails if a quotation mark that is never closed has swallowed the lines below it.
    pub fn check_quotes(&self) -> Result<()> {
        self.open_quote.clone().map_or(Ok(()), Err)
    }

    /// Whether this is a spreadsheet with its other columns mostly blank.
    fn is_padded_below_a_header(&self) -> bool {
        self.rows[0].filled() > 1 && self.rows.iter().all(|row| row.is_padded || row.filled() > 1)
    }

    /// Each line, without the quotes or the separator that may surround it.
    pub fn lines(&self) -> Vec<Entry> {
        let entries = self.text.lines().zip(1..).map(|(text, line)| {
            let text = tidy(text);
            let text = text.trim_matches([',', ';', ' ']);
            let quoted = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
            Entry { line, text: quoted.map_or_else(|| text.into(), |text| text.trim().replace("\"\"", "\"")) }
        });
        entries.filter(|entry| !entry.text.is_empty()).collect()
    }

    /// Every cell, as the items of a sentence.
    pub fn items(&self, notes: &mut Vec<String>) -> Vec<Entry> {
        let cells =
            self.rows.iter().flat_map(|row| (0..row.cells.len()).filter_map(|column| row.entry(column)));
        let mut items: Vec<Entry> = cells.collect();
        notes.push(format!("read as a list of names with {:?} between them", self.separator));
        if let Some(last) = items.last_mut()
            && let Some(name) = last.text.strip_prefix("and ")
        {
            notes.push("removed the `and` before the last name".into());
            last.text = name.trim_end_matches('.').into();
        }
        if let Some(first) = items.first().cloned()
            && let Some((title, name)) = first.text.split_once(": ")
        {
            let title = Entry { text: format!("{title}:"), ..first };
            items.splice(..1, [title, Entry { text: name.into(), ..first }]);
        }
        items
    }

    pub fn column(&self, options: &WordOptions, notes: &mut Vec<String>) -> Result<Vec<Entry>> {
        let body = self.body();
        let Some(first) = body.first() else { return Ok(Vec::new()) };
        for title in &self.rows[..self.rows.len() - body.len()] {
            notes.push(format!(
                "line {}: skipped `{}` above the table",
                title.line,
                excerpt(title.cells.concat().as_str())
            ));
        }
        let by_title = options.column.as_ref().and_then(|wanted| {
            first.cells.iter().position(|cell| cell.to_lowercase() == tidy(wanted).to_lowercase())
        });
        let by_title = by_title.filter(|_| options.header != Some(false));
        let has_header = options.header.unwrap_or(first.filled() > 1 || by_title.is_some());
        let rows = &body[usize::from(has_header)..];
        let width = body.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let column = match (by_title, &options.column) {
            (Some(column), _) => column,
            (None, Some(wanted)) => numbered_column(wanted, width, has_header.then_some(first))?,
            (None, None) => {
                let called = first
                    .cells
                    .iter()
                    .position(|title| has_header && NAME_TITLES.contains(&&*title.to_lowercase()));
                called.into_iter().chain(0..width).find(|&column| holds_names(rows, column)).unwrap_or(0)
            }
        };
        let title = first.entry(column).map_or_else(String::new, |cell| excerpt(&cell.text));
        if has_header && by_title.is_none() {
            notes.push(format!(
                "line {}: skipped the header, with `{title}`; --no-header keeps it",
                first.line
            ));
        }
        if options.column.is_none() && width > 1 {
            notes.push(format!(
                "took the names from column {} of {width}; --column picks another",
                column + 1
            ));
        }
        let names: Vec<Entry> = rows.iter().filter_map(|row| row.entry(column)).collect();
        if names.len() < rows.len() {
            notes.push(format!(
                "skipped {} with nothing in that column",
                counted(rows.len() - names.len(), "row")
            ));
        }
        Ok(names)
    }
}

fn holds_names(rows: &[SheetRow], column: usize) -> bool {
    2 * rows.iter().filter_map(|row| row.cells.get(column)).filter(|cell| is_word(cell)).count() > rows.len()
}

fn numbered_column(wanted: &str, width: usize, header: Option<&SheetRow>) -> Result<usize> {
    match (wanted.trim().parse::<usize>(), header) {
        (Ok(number), _) if (1..=width).contains(&number) => Ok(number - 1),
        (Err(_), Some(header)) => {
            let titles: Vec<String> = header.cells.iter().take(20).map(|title| excerpt(title)).collect();
            bail!("there is no column `{}`; the header has {}", excerpt(wanted), titles.join(", "))
        }
        _ => bail!("there is no column `{}`; the columns are numbered 1 to {width}", excerpt(wanted)),
    }
}
