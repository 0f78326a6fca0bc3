//! From a file's name to its text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::{io_error, is_standard, label};
use crate::error::{Error, ErrorKind, Result};

/// The most that is read into memory from one file, after unpacking.
pub(crate) const MAX_FILE_BYTES: u64 = 1 << 30;
/// The detector is slow on all but ASCII, so it is given only so many bytes from the first other one.
const SAMPLE_BYTES: usize = 1 << 18;

/// Opens a file or standard input as a stream, and unpacks it if it is gzip or xz.
pub(crate) fn open(path: &Path) -> Result<Box<dyn BufRead + Send>> {
    let opened = || {
        let raw: Box<dyn Read + Send> =
            if is_standard(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        unpacked(raw)
    };
    opened().map_err(|error| io_error(path, &error))
}

fn unpacked(mut raw: Box<dyn Read + Send>) -> io::Result<Box<dyn BufRead + Send>> {
    let mut magic = Vec::new();
    raw.by_ref().take(2).read_to_end(&mut magic)?;
    if magic == b"\xfd7" {
        raw.by_ref().take(4).read_to_end(&mut magic)?;
    }
    let whole = BufReader::with_capacity(1 << 16, Cursor::new(magic.clone()).chain(raw));
    Ok(match magic.as_slice() {
        b"\x1f\x8b" => {
            Box::new(BufReader::with_capacity(1 << 16, flate2::bufread::MultiGzDecoder::new(whole)))
        }
        b"\xfd7zXZ\0" => Box::new(BufReader::with_capacity(1 << 16, lzma_rust2::XzReader::new(whole, true))),
        _ => Box::new(whole),
    })
}

/// Hands a file's text to `parse`, and puts the file's name in front of its error and its notes.
pub(crate) fn with_text<T>(
    path: &Path,
    notes: &mut Vec<String>,
    parse: impl FnOnce(&str, &mut Vec<String>) -> Result<T>,
) -> Result<T> {
    with_text_of(open(path)?, path, notes, parse)
}

/// [`with_text`] for a file that is already open.
pub(crate) fn with_text_of<T>(
    input: Box<dyn BufRead + Send>,
    path: &Path,
    notes: &mut Vec<String>,
    parse: impl FnOnce(&str, &mut Vec<String>) -> Result<T>,
) -> Result<T> {
    let (bytes, mut own) = (whole(input, path)?, Vec::new());
    let parsed = decode(&bytes, &mut own).and_then(|text| parse(&text, &mut own));
    notes.extend(own.into_iter().map(|note| format!("{}: {note}", label(path))));
    parsed.map_err(|error| error.in_file(path))
}

fn whole(input: Box<dyn BufRead + Send>, path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if is_standard(path) || !path.metadata().is_ok_and(|file| file.len() > MAX_FILE_BYTES) {
        input.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(|error| io_error(path, &error))?;
        if bytes.len() as u64 <= MAX_FILE_BYTES {
            return Ok(bytes);
        }
    }
    Err(Error::new("the file is larger than 1 GiB, which is the limit")
        .of_kind(ErrorKind::TooLarge)
        .in_file(path))
}

/// The text, in the encoding that `chardetng` names, with every line ended by `\n`.
pub(crate) fn decode<'a>(bytes: &'a [u8], notes: &mut Vec<String>) -> Result<Cow<'a, str>> {
    let sample = &bytes[..bytes.len().min(encoding_rs::Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    let (text, encoding, damaged) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text };
    ensure_plain(&text, damaged)?;
    if !encoding.name().starts_with("UTF-") {
        notes.push(format!("the file is not UTF-8, so it was read as {}", encoding.name()));
    }
    Ok(text)
}

/// Refuses what would otherwise become a part of some names.
fn ensure_plain(text: &str, damaged: bool) -> Result<()> {
    let flaws = [
        (
            text.find('\0'),
            "it holds a NUL byte, so this is no text, or UTF-16 with no byte order mark; save it as UTF-8",
        ),
        (
            damaged.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten(),
            "the text is damaged or cut short",
        ),
        (
            text.find('\x1b').and_then(|_| text.find("\x1b[")),
            "it holds a terminal's colour codes; save the text without them",
        ),
        (
            text.starts_with("```").then_some(0),
            "the text is inside a Markdown fence; remove the two lines of backticks",
        ),
    ];
    match flaws.into_iter().find_map(|(place, flaw)| Some((place?, flaw))) {
        Some((place, flaw)) => Err(Error::new(flaw).on_line(text[..place].matches('\n').count() + 1)),
        None => Ok(()),
    }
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
