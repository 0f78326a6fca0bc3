//! Users' text stays text in the files that we write.

use std::borrow::Cow;

/// `text` as a DOT string, with its quotes. As a label it shows exactly `text`.
pub(crate) fn dot_string(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
    format!("\"{escaped}\"")
}

/// `text` as XML, SVG or HTML content, or as the inside of a quoted attribute. A character that XML
/// cannot hold becomes U+FFFD.
pub(crate) fn xml_text(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\'' | '\t' | '\n' | '\r' => escaped.push_str(&format!("&#{};", u32::from(letter))),
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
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
    fn formulas_are_disarmed_and_numbers_are_not() {
        assert_eq!(["=1+1", "-2", "a"].map(spreadsheet_text), ["'=1+1", "-2", "a"]);
    }
}
