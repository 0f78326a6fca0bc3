//! From the bytes of a file to the text that its author meant.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Result, bail};

/// Decodes UTF-8, UTF-16 or Windows-1252, drops a byte order mark, and ends every line with `\n`.
/// Lines keep their numbers. Whatever is guessed or removed is added to `notes`.
pub(crate) fn decode(bytes: Vec<u8>, notes: &mut Vec<String>) -> Result<String> {
    let marked = Encoding::for_bom(&bytes).or_else(|| Some((unmarked_utf16(&bytes)?, 0)));
    let mut text = match marked {
        Some((encoding, mark)) => match encoding.decode_without_bom_handling(&bytes[mark..]) {
            (text, false) => text.into_owned(),
            _ if mark == 0 => bail!("this is not a text file"),
            _ => bail!("the file begins as {} text, but is damaged or cut short", encoding.name()),
        },
        None => String::from_utf8(bytes).unwrap_or_else(|error| {
            notes.push("the file is not UTF-8, so it was read as Windows-1252".into());
            WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into_owned()
        }),
    };
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    if let Some(place) = text.find('\0') {
        bail!("this is not a text file: line {} holds a NUL byte", text[..place].matches('\n').count() + 1);
    }
    if let Some(plain) = without_colours(&text) {
        notes.push("removed a terminal's colour codes".into());
        text = plain;
    }
    if let Some(inside) = inside_fence(&text) {
        notes.push("removed the Markdown fence around the text".into());
        text = inside.into();
    }
    Ok(text)
}

/// UTF-16 shows in its zero bytes: the high halves of Latin letters, or at least of every line end.
/// A stray zero in other text is neither.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let units = bytes.as_chunks::<2>().0.iter().take(256);
    let count = |is_counted: &dyn Fn(&[u8; 2]) -> bool| units.clone().filter(|unit| is_counted(unit)).count();
    let fits = |high: usize| {
        let (zeros, low_zeros) = (count(&|unit| unit[high] == 0), count(&|unit| unit[1 - high] == 0));
        let line_ends = count(&|unit| unit[high] == 0 && unit[1 - high] == b'\n');
        zeros > 4 * low_zeros
            && (4 * zeros >= units.len() || 2 * line_ends > count(&|unit| unit.contains(&b'\n')))
    };
    [(UTF_16LE, 1), (UTF_16BE, 0)].into_iter().find_map(|(encoding, high)| fits(high).then_some(encoding))
}

/// The text without the codes that `grep --color` and the like leave in it, if it has any.
fn without_colours(text: &str) -> Option<String> {
    let (start, rest) = text.split_once('\x1b')?;
    let mut plain = String::from(start);
    for piece in rest.split('\x1b') {
        let code =
            piece.strip_prefix('[').map(|code| code.trim_start_matches(|c| matches!(c, '0'..='9' | ';')));
        match code.and_then(|code| code.strip_prefix(['m', 'K'])) {
            Some(after) => plain += after,
            None => plain.extend(["\x1b", piece]),
        }
    }
    (plain.len() < text.len()).then_some(plain)
}

/// What a code fence around the whole text holds, from the end of the fence's own line.
fn inside_fence(text: &str) -> Option<&str> {
    let opened = text.strip_prefix("```")?.trim_end().strip_suffix("\n```")?;
    Some(&opened[opened.find('\n')?..])
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::decode;

    #[rstest]
    fn utf16_needs_no_mark(
        #[values("a b", "Москва\nАстрахань\n", "東京都\n京都府\n")] text: &str
    ) {
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(decode(text.encode_utf16().flat_map(unit).collect(), &mut Vec::new()).unwrap(), text);
        }
    }

    #[rstest]
    fn a_stray_zero_does_not_make_utf16(
        #[values("Cuba\nNepal\0\n", "Cuba\n\0Nepal\nLaos\nOman\n\n")] text: &str,
    ) {
        let error = decode(text.into(), &mut Vec::new()).unwrap_err().to_string();
        assert!(error.contains("line 2 holds a NUL"), "{error}");
    }

    #[rstest]
    #[case("\x1b[01;31m\x1b[KCu\x1b[mba\x1b\r\n", "Cuba\x1b\n", "colour")]
    #[case("```json\n[1]\n```\n", "\n[1]", "fence")]
    fn what_copying_added_is_removed_aloud(#[case] text: &str, #[case] expected: &str, #[case] note: &str) {
        let mut notes = Vec::new();
        assert_eq!(decode(text.into(), &mut notes).unwrap(), expected);
        assert!(notes.concat().contains(note), "{notes:?}");
    }
}
