//! What the text of a cell means.

/// A finite number, with a decimal point or a decimal comma.
pub(crate) fn number(cell: &str) -> Option<f64> {
    let parsed =
        cell.parse().ok().or_else(|| cell.replacen(',', ".", 1).replace('\u{2212}', "-").parse().ok());
    parsed.filter(|number: &f64| number.is_finite())
}

/// Whether a cell is a number however it is written, such as `1,200.5`, `1 200,5` or `inf`.
pub(crate) fn is_quantity(cell: &str) -> bool {
    let is_mark = |letter: char| letter.is_whitespace() || "+-\u{2212}.,'’．%".contains(letter);
    cell.parse::<f64>().is_ok()
        || cell.contains(char::is_numeric)
            && cell.chars().all(|letter| letter.is_numeric() || is_mark(letter))
}

/// A column's title in lower case, with only its letters and digits.
pub(crate) fn title(cell: &str) -> String {
    cell.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The length of the Python tuple with which `text` begins, such as `('a)', (0, 1))`.
pub(crate) fn tuple_length(text: &str) -> Option<usize> {
    const LONGEST: usize = 1_000;
    let (mut depth, mut quote, mut escaped) = (1, None, false);
    for (index, byte) in text.strip_prefix('(')?.bytes().take(LONGEST).enumerate() {
        match (quote, byte) {
            (_, b'\n') => break,
            _ if std::mem::take(&mut escaped) => {}
            (Some(_), b'\\') => escaped = true,
            (Some(open), _) => quote = (byte != open).then_some(open),
            (None, b'\'' | b'"') => quote = Some(byte),
            (None, b'(') => depth += 1,
            (None, b')') if depth == 1 => return Some(index + 2),
            (None, b')') => depth -= 1,
            (None, _) => {}
        }
    }
    None
}
