//! Users' text stays text in the files that we write.

use std::borrow::Cow;
use std::io::{self, Write};

/// Whether a terminal would obey this character, and not show it.
pub(crate) fn is_command(letter: char) -> bool {
    letter.is_control() && !matches!(letter, '\n' | '\t')
}

/// A character as JSON and a log spell it, so that there nothing is lost.
fn spelled(letter: char) -> String {
    format!("\\u{:04x}", u32::from(letter))
}

/// Passes text on with each [command](is_command) spelled out. No write may end inside a character.
pub(crate) struct Harmless<W>(pub W);

impl<W: Write> Write for Harmless<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // 0xc2 opens the commands from U+0080 to U+009F.
        let may_open_one = |&byte: &u8| byte < 0x20 && byte != b'\n' || byte == 0x7f || byte == 0xc2;
        if !bytes.iter().fold(false, |any, byte| any | may_open_one(byte)) {
            return self.0.write_all(bytes).map(|()| bytes.len());
        }
        let mut text = String::with_capacity(bytes.len());
        for letter in String::from_utf8_lossy(bytes).chars() {
            if is_command(letter) { text += &spelled(letter) } else { text.push(letter) }
        }
        self.0.write_all(text.as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// `text` as a DOT string, with its quotes. As a label it shows exactly `text`.
pub(crate) fn dot_string(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
    format!("\"{escaped}\"")
}

/// `text` as XML, SVG or HTML content, or as the inside of a quoted attribute. A character that XML
/// cannot hold is spelled out.
pub(crate) fn xml_text(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\'' | '\t' | '\n' | '\r' => escaped.push_str(&format!("&#{};", u32::from(letter))),
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => escaped += &spelled(letter),
            _ => escaped.push(letter),
        }
    }
    escaped
}

/// `text` for a cell of a CSV report: an apostrophe keeps a spreadsheet from running it as a formula.
pub(crate) fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r']) && text.parse::<f64>().is_err();
    if is_formula { format!("'{text}").into() } else { text.into() }
}

/// `text` for a cell of a Markdown table.
pub(crate) fn markdown_text(text: &str) -> String {
    let letter = |letter: char| match letter {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '~' | '&' | '$' | '@' | '^' => {
            format!("\\{letter}")
        }
        _ if letter.is_control() => " ".into(),
        _ => letter.into(),
    };
    text.chars().map(letter).collect()
}

/// `text` for LaTeX, with no package. A bracket or a star after `\\` would be read as a part of that command.
pub(crate) fn latex_text(text: &str) -> String {
    let letter = |letter: char| match letter {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{letter}"),
        '[' | ']' | '*' | '-' => format!("{{{letter}}}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '`' => "\\textasciigrave{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        _ if letter.is_control() => " ".into(),
        _ => letter.into(),
    };
    text.chars().map(letter).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn xml_reads_back_as_the_same_text() {
        let text = "<a href=\"x\">&amp; 'b'\n\t]]>";
        let xml = format!("<a b='{0}' c=\"{0}\">{0}</a>", xml_text(text));
        let document = roxmltree::Document::parse(&xml).unwrap();
        let root = document.root_element();
        assert_eq!([root.attribute("b"), root.attribute("c"), root.text()], [Some(text); 3]);
    }

    #[test]
    fn a_dot_string_cannot_be_closed_from_inside() {
        assert_eq!(dot_string("a\\\"; b\n"), r#""a\\\"; b\n""#);
    }

    #[test]
    fn a_terminal_gets_no_command_and_json_loses_nothing() {
        let (name, mut shown) = ("\x1b]0;x\x07\u{9b}2J\x7f\r«é»", Harmless(Vec::new()));
        write!(shown, "\"{name}\"").unwrap();
        assert!(!str::from_utf8(&shown.0).unwrap().contains(char::is_control));
        assert_eq!(serde_json::from_slice::<String>(&shown.0).unwrap(), name);
    }

    #[test]
    fn a_name_cannot_leave_its_cell_in_a_table() {
        assert_eq!(markdown_text("a|b\n<i>*"), r"a\|b \<i\>\*");
        assert_eq!(latex_text("[a&b\\input{x}%"), r"{[}a\&b\textbackslash{}input\{x\}\%");
    }

    #[test]
    fn formulas_are_disarmed_and_numbers_are_not() {
        assert_eq!(["=1+1", "-2", "a"].map(spreadsheet_text), ["'=1+1", "-2", "a"]);
    }
}
