//! From the bytes of a file to its text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::error::{Error, Result};

/// The detector is slow on all but ASCII, so it reads only so many bytes from the first other one.
const SAMPLE_BYTES: usize = 1 << 18;

/// Decodes a file, by its byte order mark if it has one, and ends every line with `\n`. Lines keep
/// their numbers. An encoding that was guessed is added to `notes`.
pub(crate) fn decode(bytes: &[u8], notes: &mut Vec<String>) -> Result<String> {
    let sample = &bytes[..bytes.len().min(encoding_rs::Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    let (text, encoding, damaged) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    let text =
        if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() };
    let name = encoding.name();
    let flaws = [
        (
            text.find('\0'),
            "it holds a NUL byte, so this is no text, or UTF-16 with no byte order mark; save it as UTF-8"
                .into(),
        ),
        (
            damaged.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten(),
            format!("the file begins as {name} text, but is damaged or cut short"),
        ),
        (text.find("\x1b["), "it holds a terminal's colour codes; save the text without them".into()),
        (
            text.starts_with("```").then_some(0),
            "the text is inside a Markdown fence; remove the two lines of backticks".into(),
        ),
    ];
    if let Some((place, flaw)) = flaws.into_iter().find_map(|(place, flaw): (_, String)| Some((place?, flaw)))
    {
        return Err(Error::new(flaw).on_line(text[..place].matches('\n').count() + 1));
    }
    if !name.starts_with("UTF-") {
        notes.push(format!("the file is not UTF-8, so it was read as {name}"));
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::decode;

    #[rstest]
    #[case(b"\xef\xbb\xbfa b\r\nb c\r", "a b\nb c\n", "")]
    #[case(b"\xff\xfea\0\n\0", "a\n", "")]
    #[case(b"Z\xfcrich K\xf6ln\n", "Zürich Köln\n", "windows-1252")]
    #[case(
        b"\xcc\xee\xf1\xea\xe2\xe0\n\xc0\xf1\xf2\xf0\xe0\xf5\xe0\xed\xfc\n",
        "Москва\nАстрахань\n",
        "windows-1251"
    )]
    fn a_guess_is_noted(#[case] bytes: &[u8], #[case] expected: &str, #[case] note: &str) {
        let mut notes = Vec::new();
        assert_eq!(decode(bytes, &mut notes).unwrap(), expected);
        assert!(notes.concat().contains(note) && notes.is_empty() == note.is_empty(), "{notes:?}");
    }

    #[test]
    fn a_sample_may_end_inside_a_letter() {
        for padding in 0..3 {
            let text = "é".to_owned() + &"a".repeat(padding) + &"東".repeat(super::SAMPLE_BYTES);
            assert!(decode(text.as_bytes(), &mut Vec::new()).unwrap() == text);
        }
    }

    #[rstest]
    #[case(b"Cuba\nNepal\0\n", 2, "NUL")]
    #[case(b"a\0 \0b\0", 1, "no byte order mark")]
    #[case(b"\xff\xfea\0\n\0b", 2, "cut short")]
    #[case(b"Laos\n\x1b[01;31mCu\x1b[mba", 2, "colour codes")]
    #[case(b"```json\n[1]\n```\n", 1, "Markdown fence")]
    fn what_is_not_plain_text_is_refused_with_its_cause(
        #[case] bytes: &[u8],
        #[case] line: usize,
        #[case] cause: &str,
    ) {
        let error = decode(bytes, &mut Vec::new()).unwrap_err();
        assert!(error.line() == Some(line) && error.cause().contains(cause), "{error}");
    }
}
