//! The names of transports.

use crate::error::{Result, bail};

/// How published maps spell the board game's transports, in lower case and letters alone.
const SPELLINGS: [(&str, &[&str]); 4] = [
    ("taxi", &["t", "taxis", "cab", "taxicab"]),
    ("bus", &["b", "buses", "busses", "autobus"]),
    ("underground", &["u", "ubahn", "ug", "métro", "tube", "subway", "metro"]),
    (
        "ferry",
        &[
            "f",
            "ferries",
            "ship",
            "river",
            "riverboat",
            "boat",
            "water",
            "fähre",
            "faehre",
            "schiff",
            "boot",
            "secret",
        ],
    ),
];
/// What stands between the transports of one edge, as in `bus|underground`.
pub(crate) const JOINERS: [char; 7] = ['|', '/', '+', '&', ',', ';', ' '];

/// A transport's name under any rules: lower case, with the plainest synonyms merged.
pub(super) fn transport_name(written: &str) -> String {
    let name = written.trim().to_lowercase();
    match name.as_str() {
        "water" | "boat" => "ferry".into(),
        "tube" | "subway" | "metro" => "underground".into(),
        _ => name,
    }
}

/// [`transport_name`], unless that is the name of a ticket.
pub(crate) fn legal_transport_name(written: &str) -> Result<String> {
    let name = transport_name(written);
    if name == "black" || name == "pass" {
        bail!("`{written}` is the name of a ticket, so it cannot name a transport");
    }
    Ok(name)
}

/// The board game's transport that `written` spells.
pub(crate) fn usual_transport(written: &str) -> Option<&'static str> {
    const LONGEST: usize = 16;
    let letters =
        (written.len() <= LONGEST).then(|| written.replace(['-', '_', ' ', '.'], "").to_lowercase())?;
    let spells = |(name, others): &(&str, &[&str])| *name == letters || others.contains(&letters.as_str());
    SPELLINGS.into_iter().find(spells).map(|(name, _)| name)
}
