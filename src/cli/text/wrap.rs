//! Long lists, folded to the width of a terminal.

use textwrap::core::Word;
use textwrap::wrap_algorithms::wrap_first_fit;

const WIDTH: f64 = 100.0;

/// The items on indented lines, with `joint` after each but the last. Control characters are blanked.
pub(super) fn wrapped(items: &[impl AsRef<str>], joint: &str) -> String {
    let blanked: Vec<_> = items.iter().map(|item| item.as_ref().replace(char::is_control, " ")).collect();
    // An item is never split, so the lines break only at a mark that no item holds.
    let marked = blanked.join(&format!("{joint} \n"));
    let words: Vec<_> = marked.split('\n').take(items.len()).map(Word::from).collect();
    let line =
        |words: &&[Word]| words.iter().fold(" ".to_owned(), |line, word| line + " " + word.word) + "\n";
    wrap_first_fit(&words, &[WIDTH - 2.0]).iter().filter(|words| !words.is_empty()).map(line).collect()
}

/// A heading with a count, and the items below it.
pub(super) fn section(heading: &str, items: &[impl AsRef<str>]) -> String {
    match items.len() {
        0 => format!("{heading}: none\n"),
        count => format!("{heading} ({count}):\n{}", wrapped(items, ",")),
    }
}
