//! Names in JSON or in a Python list: strings, or records of which one field is the name.

use super::{Entry, NAME_TITLES, WordOptions, counted, excerpt, tidy};
use crate::error::{Error, Result, bail};
use crate::files::json::{Json, Kind};
use crate::files::rows::SAMPLE_ROWS;

/// Tells the lines of slices of a text, which are asked for in order.
struct LineCounter<'a> {
    text: &'a str,
    scanned: usize,
    line: usize,
}

impl LineCounter<'_> {
    fn entry(&mut self, written: &str, name: &str) -> Entry {
        let place = written.as_ptr().addr() - self.text.as_ptr().addr();
        self.line += self.text[self.scanned..place].matches('\n').count();
        self.scanned = place;
        Entry { line: self.line, text: tidy(name) }
    }
}

/// The names, if the text opens as JSON or a Python list does.
pub(super) fn entries(
    text: &str,
    options: &WordOptions,
    notes: &mut Vec<String>,
) -> Result<Option<Vec<Entry>>> {
    let opening: String = text.chars().filter(|letter| !letter.is_whitespace()).take(2).collect();
    let mut lines = LineCounter { text, scanned: 0, line: 1 };
    let items = match opening.as_str() {
        "[\"" | "['" => return strings(&mut lines).map(Some),
        "[{" | "[[" | "{\"" => items(text, notes)?,
        _ => return Ok(None),
    };
    let Some(&first) = items.first() else { return Ok(Some(Vec::new())) };
    let path = match &options.column {
        _ if first.kind() == Kind::Text => None,
        Some(column) => Some(column.trim().to_owned()),
        None => Some(usual_field(&items, notes)?),
    };
    let mut entries = Vec::new();
    for &item in &items {
        match path.as_deref().map_or(Some(item), |path| field(item, path)) {
            Some(name) if name.kind() == Kind::Text => entries.push(lines.entry(name.raw(), &name.text()?)),
            Some(other) if other.kind() != Kind::Null => {
                let inside = fields(other).into_iter().next().map(|(name, _)| {
                    format!("; --column {}.{name} goes inside it", path.unwrap_or_default())
                });
                bail!(
                    "line {}: expected a name in quotes, found {}{}",
                    lines.entry(other.raw(), "").line,
                    excerpt(other.raw()),
                    inside.unwrap_or_default()
                );
            }
            _ => {}
        }
    }
    match items.len() - entries.len() {
        0 => {}
        _ if entries.is_empty() => bail!(
            "no record has the field `{}`; the first has {}",
            excerpt(&path.unwrap_or_default()),
            listed(first)
        ),
        lacking => notes.push(format!("skipped {} with nothing in that field", counted(lacking, "record"))),
    }
    Ok(Some(entries))
}

/// The items of a list, of the one list in an object, of an object of records, or one on each line.
fn items<'a>(text: &'a str, notes: &mut Vec<String>) -> Result<Vec<Json<'a>>> {
    let values = |whole| fields(whole).into_iter().map(|(_, value)| value).collect::<Vec<_>>();
    let whole = match Json::parse(text) {
        Ok(whole) => whole,
        Err(error) => {
            let lines = text.lines().filter(|line| !line.trim().is_empty()).map(Json::parse_fragment);
            return lines
                .collect::<Option<_>>()
                .ok_or_else(|| error.and("--layout lines reads it as plain text"));
        }
    };
    let mut lists = fields(whole).into_iter().filter(|(_, value)| value.kind() == Kind::List);
    match (whole.kind(), lists.next(), lists.next()) {
        (Kind::List, ..) => Ok(values(whole)),
        (_, Some((name, list)), None) => {
            notes.extend(
                (fields(whole).len() > 1)
                    .then(|| format!("took the names from the list `{}`", excerpt(&name))),
            );
            Ok(values(list))
        }
        _ if values(whole).iter().all(|value| value.kind() == Kind::Object) => Ok(values(whole)),
        _ => bail!(
            "the names may be the keys or the values of this JSON object; make them a list, or put one on each line"
        ),
    }
}

/// The fields of an object, or the items of a list under their numbers from 1.
fn fields(record: Json<'_>) -> Vec<(String, Json<'_>)> {
    match record.object() {
        Ok(object) => object.fields().map(|(name, value)| (name.into(), value)).collect(),
        Err(_) => (1_usize..)
            .map(|number| number.to_string())
            .zip(record.list(usize::MAX, "", Ok).unwrap_or_default())
            .collect(),
    }
}

/// The field of this name or number. `name.common` is a field of a field.
fn field<'a>(record: Json<'a>, path: &str) -> Option<Json<'a>> {
    let fields = fields(record);
    let own = |wanted: &str| {
        let named = fields
            .iter()
            .find(|(name, _)| name == wanted)
            .or_else(|| fields.iter().find(|(name, _)| name.to_lowercase() == wanted.to_lowercase()));
        named.or_else(|| fields.get(wanted.parse::<usize>().ok()?.checked_sub(1)?)).map(|&(_, value)| value)
    };
    own(path).or_else(|| path.split_once('.').and_then(|(outer, inner)| field(own(outer)?, inner)))
}

fn listed(record: Json<'_>) -> String {
    fields(record).iter().take(20).map(|(name, _)| excerpt(name)).collect::<Vec<_>>().join(", ")
}

/// The field that is called the name, or else the only one that holds text.
fn usual_field(records: &[Json<'_>], notes: &mut Vec<String>) -> Result<String> {
    let is_name = |name: &str| NAME_TITLES.contains(&&*name.to_lowercase());
    let named = records
        .iter()
        .take(SAMPLE_ROWS)
        .find(|&&record| fields(record).iter().any(|(name, _)| is_name(name)));
    let first = *named.unwrap_or(&records[0]);
    let fields = fields(first);
    let texts: Vec<_> = fields.iter().filter(|(_, value)| value.kind() == Kind::Text).collect();
    let called = fields.iter().find(|(name, _)| is_name(name));
    let Some((name, _)) = called.or(texts.first().copied().filter(|_| texts.len() == 1)) else {
        bail!("these are records with the fields {}; --column picks the one with the names", listed(first));
    };
    notes.extend(
        (fields.len() > 1)
            .then(|| format!("took the names from the field `{}`; --column picks another", excerpt(name))),
    );
    Ok(name.clone())
}

/// A list of strings, with the quotes and the last comma that Python allows.
fn strings(lines: &mut LineCounter<'_>) -> Result<Vec<Entry>> {
    let (mut entries, mut rest) = (Vec::new(), &lines.text.trim_start()[1..]);
    loop {
        rest = rest.trim_start_matches(|letter: char| letter.is_whitespace() || letter == ',');
        if rest.trim_end() == "]" {
            return Ok(entries);
        }
        let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
        let in_single_quotes = rest
            .strip_prefix('\'')
            .and_then(|inside| inside.split_once('\''))
            .map(|(name, after)| (name.to_owned(), after));
        let Some((name, after)) =
            in_single_quotes.or_else(|| Some((strings.next()?.ok()?, &rest[strings.byte_offset()..])))
        else {
            let cause = format!(
                "a list in brackets holds only quoted names and ends with `]`, but found `{}`; --layout lines reads it \
                 as plain text",
                excerpt(rest)
            );
            return Err(Error::new(cause).on_line(lines.entry(rest, "").line));
        };
        entries.push(lines.entry(rest, &name));
        rest = after;
    }
}
