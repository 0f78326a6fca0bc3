//! Lists of names as people have them. Whatever is guessed, skipped or dropped leaves a note.

mod markers;
mod records;
mod spreadsheet;
#[cfg(test)]
mod tests;

use std::path::Path;

use self::spreadsheet::Spreadsheet;
use super::letters::{is_word, spelling};
use super::{Language, WordList};
use crate::error::Result;
use crate::files::Loaded;
use crate::files::with_text;
use crate::files::wording::{counted, excerpt};

/// The titles of a column or a field that is taken before any other.
const NAME_TITLES: [&str; 4] = ["name", "names", "word", "words"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum ListForm {
    /// One name a line, commas and all
    Lines,
    /// Names with commas or semicolons between them, on any number of lines
    List,
    /// A table, with the names in one column
    Table,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct WordOptions {
    /// In place of detection.
    pub layout: Option<ListForm>,
    /// A column's title, or its number from 1.
    pub column: Option<String>,
    /// Whether the first row is a header. Unless told, only a table of several columns has one.
    pub header: Option<bool>,
    /// Unless told, a list that seems to need one gets a note.
    pub language: Option<Language>,
}

/// A line or a cell, which may be a name.
#[derive(Debug, Clone)]
struct Entry {
    line: usize,
    text: String,
}

impl WordList {
    /// Reads a list of names, one a line, separated by commas or in a table. Repeats are dropped.
    ///
    /// # Errors
    /// If the file cannot be read, has no words, or leaves it unclear where they are.
    pub fn read(path: impl AsRef<Path>) -> Result<Loaded<Self>> {
        Loaded::by(|notes| read_words(path.as_ref(), &WordOptions::default(), notes))
    }

    /// [`WordList::read`] under the customs of a language.
    ///
    /// # Errors
    /// As for [`WordList::read`].
    pub fn read_in(path: impl AsRef<Path>, language: Language) -> Result<Loaded<Self>> {
        let options = WordOptions { language: Some(language), ..WordOptions::default() };
        Loaded::by(|notes| read_words(path.as_ref(), &options, notes))
    }
}

/// Errors and notes name the file.
pub(crate) fn read_words(path: &Path, options: &WordOptions, notes: &mut Vec<String>) -> Result<WordList> {
    with_text(path, notes, |text, notes| {
        let names = names(text, options, notes)?;
        notes.extend(customs(&names, options.language));
        WordList::in_language(names, options.language.unwrap_or_default())
    })
}

/// A note if the list is likely to be played by other letters than these.
fn customs(names: &[String], language: Option<Language>) -> Option<String> {
    let is_kanji = |letter| ('一'..='鿿').contains(&letter);
    let mut ends = names
        .iter()
        .filter(|name| !name.is_ascii())
        .filter_map(|name| Some((name, Language::Neutral.ends(name)?)));
    match language {
        None => ends.find_map(|(name, (_, last))| {
            let flag = if Language::minding(last)? == Language::Russian { "ru" } else { "ja" };
            Some(format!(
                "`{}` ends in {last}, which was taken as any other letter; --language {flag} plays by that language's \
                 customs, and --language none by none",
                excerpt(name)
            ))
        }),
        Some(Language::Japanese) => ends.find(|&(_, (first, last))| is_kanji(first) || is_kanji(last)).map(|(name, _)| {
            format!("a kanji, as in `{}`, was taken as a letter of its own; to play by their readings, list those", excerpt(name))
        }),
        Some(_) => None,
    }
}

/// The distinct names that are words.
pub(crate) fn names(text: &str, options: &WordOptions, notes: &mut Vec<String>) -> Result<Vec<String>> {
    let text = without_comments(text, notes);
    if options.layout.is_none()
        && let Some(entries) = records::entries(&text, options, notes)?
    {
        return Ok(distinct_words(entries, notes));
    }
    let table = Spreadsheet::new(&text);
    let layout = match options.layout {
        Some(layout) => layout,
        None if options.column.is_some() => ListForm::Table,
        None => table.layout()?,
    };
    if layout != ListForm::Lines {
        table.check_quotes()?;
    }
    let mut entries = match layout {
        ListForm::Table => table.column(options, notes)?,
        ListForm::List => table.items(notes),
        ListForm::Lines => table.lines(),
    };
    if layout != ListForm::Table {
        skip_title(&mut entries, options.header, notes);
    }
    markers::strip(&mut entries, notes);
    if let [only] = entries.as_slice()
        && only.text.contains(' ')
    {
        notes.push("the text was read as one name; put commas or line breaks between several".into());
    }
    Ok(distinct_words(entries, notes))
}

/// Blanks comments, unless all lines are bulleted with `# `, and a spreadsheet's line `sep=;`.
fn without_comments(text: &str, notes: &mut Vec<String>) -> String {
    let is_comment = |line: &str| {
        line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')
            || line.starts_with("// ")
            || line.len() == 5 && line.starts_with("sep=")
    };
    let comments = text.lines().filter(|line| is_comment(line)).count();
    if comments == 0 || text.lines().all(|line| is_comment(line) || line.trim().is_empty()) {
        return text.into();
    }
    notes.push(format!("skipped {}", counted(comments, "comment line")));
    text.lines().flat_map(|line| [if is_comment(line) { "" } else { line }, "\n"]).collect()
}

/// A first line is a title if it ends with a colon, or is the only one without a number or bullet.
fn skip_title(entries: &mut Vec<Entry>, header: Option<bool>, notes: &mut Vec<String>) {
    let [first, rest @ ..] = entries.as_slice() else { return };
    let is_marked = |entry: &Entry| markers::unmarked(&entry.text).is_some();
    let looks_like_one = first.text.ends_with(':') || (!is_marked(first) && rest.iter().all(is_marked));
    let (line, text) = (first.line, excerpt(&first.text));
    if header.unwrap_or(looks_like_one && !rest.is_empty()) {
        notes.push(format!("line {line}: skipped the title `{text}`; --no-header keeps it"));
        entries.remove(0);
    } else if header.is_none()
        && rest.len() > 1
        && (rest[0].line > line + 1 && rest[1].line == rest[0].line + 1 || is_a_heading(&text))
    {
        notes.push(format!("line {line}: took `{text}` as a name; if it is a title, --header skips it"));
    }
}

/// Whether `text` is one of the usual titles of a column of names.
fn is_a_heading(text: &str) -> bool {
    let usual =
        ["name", "names", "word", "words", "country", "countries", "city", "cities", "capital", "state"];
    usual.iter().any(|heading| text.eq_ignore_ascii_case(heading))
}

fn distinct_words(entries: Vec<Entry>, notes: &mut Vec<String>) -> Vec<String> {
    let mut seen = ahash::HashSet::default();
    let (words, letterless): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| is_word(&entry.text));
    let (words, repeated): (Vec<_>, Vec<_>) =
        words.into_iter().partition(|entry| seen.insert(spelling(&entry.text)));
    for (dropped, what, why) in [(letterless, "item", " without letters"), (repeated, "repeated name", "")] {
        if !dropped.is_empty() {
            let example = |entry: &Entry| format!("`{}` on line {}", excerpt(&entry.text), entry.line);
            let examples: Vec<_> =
                dropped.iter().take(3).map(example).chain(dropped.get(3).map(|_| "…".into())).collect();
            notes.push(format!("dropped {}{why}: {}", counted(dropped.len(), what), examples.join(", ")));
        }
    }
    words.into_iter().map(|entry| entry.text).collect()
}

/// `text` with single spaces between its words, and no control characters or invisible spaces.
fn tidy(text: &str) -> String {
    let visible = text.replace(['\u{feff}', '\u{200b}'], "");
    let words = visible.split(|symbol: char| symbol.is_whitespace() || symbol.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
