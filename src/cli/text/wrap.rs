//! Long lists, folded to the width of a terminal.

const WIDTH: usize = 100;

/// The items on indented lines, with `joint` after each but the last. Control characters are blanked.
pub(super) fn wrapped(items: &[impl AsRef<str>], joint: &str) -> String {
    let (mut text, mut column) = (String::new(), 0);
    for (place, item) in items.iter().enumerate() {
        let joint = if place + 1 < items.len() { joint } else { "" };
        let width = 1 + item.as_ref().chars().count() + joint.chars().count();
        if column == 0 || column + width > WIDTH {
            text += if column == 0 { " " } else { "\n " };
            column = 1;
        }
        text += &format!(" {}{joint}", item.as_ref().replace(char::is_control, " "));
        column += width;
    }
    if items.is_empty() { text } else { text + "\n" }
}

/// A heading with a count, and the items below it.
pub(super) fn section(heading: &str, items: &[impl AsRef<str>]) -> String {
    match items.len() {
        0 => format!("{heading}: none\n"),
        count => format!("{heading} ({count}):\n{}", wrapped(items, ",")),
    }
}
