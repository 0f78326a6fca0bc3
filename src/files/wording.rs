//! Pieces of messages.

use crate::error::Error;

/// The start of a user's text, on one line and without control characters.
pub(crate) fn excerpt(text: &str) -> String {
    const LENGTH: usize = 40;
    let letters = text.chars().take(LENGTH).map(|letter| if letter.is_control() { ' ' } else { letter });
    letters.chain(text.chars().nth(LENGTH).map(|_| '…')).collect()
}

/// An error for a name that is not `known`. It gives the nearest, and all of them if none is near.
pub(crate) fn unknown(what: &str, name: &str, known: &[&str]) -> Error {
    let name = excerpt(name);
    let likeness = |other: &str| strsim::jaro_winkler(&name.to_lowercase(), other);
    let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or(&"");
    Error::new(if likeness(nearest) > 0.8 {
        format!("unknown {what} `{name}`; did you mean `{nearest}`?")
    } else {
        format!("unknown {what} `{name}`; the nearest is `{nearest}`, of {}", known.join(", "))
    })
}

/// Puts a line number in front of an error.
pub(crate) fn on_line(line: usize) -> impl Fn(Error) -> Error {
    move |error| error.on_line(line)
}

/// A number and a noun that takes `s` in the plural.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// [`counted`], for the one noun whose plural is irregular.
pub(crate) fn vertices(count: usize) -> String {
    if count == 1 { "1 vertex".into() } else { format!("{count} vertices") }
}

/// Up to `most` names with commas between, and a count of the rest.
pub(crate) fn few<'n>(names: impl ExactSizeIterator<Item = &'n str>, most: usize) -> String {
    let count = names.len();
    let shown = names.take(most).collect::<Vec<_>>().join(", ");
    match count {
        0 => "none".into(),
        _ if count <= most => shown,
        _ => format!("{shown} and {} more", count - most),
    }
}

/// Refuses a file whose header disagrees with its body, or with `force` notes it.
pub(crate) fn stale_header(disagreement: String, force: bool, notes: &mut Vec<String>) -> Result<(), Error> {
    if !force {
        return Err(Error::new(disagreement + "; --force reads it all the same"));
    }
    notes.push(disagreement);
    Ok(())
}
