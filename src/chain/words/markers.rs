//! The numbers and bullets in front of the items of a list.

use super::Entry;

const BULLETS: &[char] =
    &['-', '*', '+', '#', '>', '•', '◦', '‣', '▪', '■', '●', '○', '·', '・', '–', '—', '\u{f0b7}'];

/// Removes the markers if most entries have one, so that `50 Cent` stays whole in a plain list.
pub(super) fn strip(entries: &mut [Entry], notes: &mut Vec<String>) {
    if 2 * entries.iter().filter(|entry| unmarked(&entry.text).is_some()).count() > entries.len() {
        notes.push("removed the numbers or bullets in front of the names".into());
        for entry in entries {
            if let Some(name) = unmarked(&entry.text) {
                entry.text = name.into();
            }
        }
    }
}

/// What follows a marker such as `-`, `- [x]`, `7.`, `(7)`, `#007`, `7 -`, `b)` or `iv.`.
pub(super) fn unmarked(text: &str) -> Option<&str> {
    let name = after_number(text)
        .or_else(|| after_letter(text))
        .or_else(|| text.strip_prefix(BULLETS))?
        .trim_start();
    let name = ["[ ] ", "[x] ", "[X] "].iter().find_map(|tick| name.strip_prefix(tick)).unwrap_or(name);
    (!name.is_empty()).then_some(name)
}

fn after_number(text: &str) -> Option<&str> {
    let digits = text.trim_start_matches(['(', '[', '#']);
    let rest = digits.strip_prefix(char::is_numeric)?.trim_start_matches(char::is_numeric);
    let name = rest.trim_start_matches(['.', ')', ']', ':', '-', '–', ' ', '\t', '．']);
    (name.len() < rest.len()).then_some(name)
}

/// A capital with a period is no marker: it is the initial of `J. Smith`.
fn after_letter(text: &str) -> Option<&str> {
    let (marker, name) = text.split_once(' ')?;
    let dotted = marker.strip_suffix('.').filter(|label| !label.contains(char::is_uppercase));
    let label = dotted.or_else(|| marker.trim_start_matches('(').strip_suffix(')'))?;
    let is_roman = !label.is_empty() && label.chars().all(|letter| "ivxIVX".contains(letter));
    (is_roman || matches!(label.as_bytes(), [letter] if letter.is_ascii_alphabetic())).then_some(name)
}
