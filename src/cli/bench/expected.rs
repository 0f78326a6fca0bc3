//! A table of known answers for `sy bench`, with the columns `instance`, `winner` and perhaps
//! `capture_round`.

use super::claim::Claim;
use crate::error::{Error, Result, bail};
use crate::files::cells::title;
use crate::files::rows::{Delimited, Row};
use crate::files::wording::{excerpt, on_line, unknown};
use crate::game::Side;

pub(in crate::cli) fn read_expected(text: &str) -> Result<Vec<(String, Claim)>> {
    let column = |row: &Row<'_>, name| row.cells.iter().position(|cell| title(cell) == name);
    let mut rows = Delimited::new(text).rows();
    let header = |row: Row<'_>| {
        Some((column(&row, "instance")?, column(&row, "winner")?, column(&row, "captureround")))
    };
    let Some((name, winner, round)) = rows.by_ref().flatten().find_map(header) else {
        bail!("no header names the columns `instance` and `winner`");
    };
    let entry = |row: Result<Row<'_>>| {
        let row = row?;
        let answer = answer(row.cell(winner), round.map_or("", |round| row.cell(round)));
        Ok((row.cell(name).trim_end_matches(".json").to_owned(), answer.map_err(on_line(row.line))?))
    };
    rows.map(entry).collect()
}

fn answer(winner: &str, round: &str) -> Result<Claim> {
    let winner = match winner.to_lowercase().as_str() {
        "seekers" => Some(Side::Seekers),
        "hider" => Some(Side::Hider),
        "open" | "unknown" | "" => None,
        other => return Err(unknown("winner", other, &["seekers", "hider", "open"])),
    };
    let capture_round = (!round.is_empty()).then(|| round.trim_end_matches(".0").parse()).transpose();
    let capture_round =
        capture_round.map_err(|_| Error::new(format!("expected a round, found {}", excerpt(round))))?;
    Ok(Claim { winner, capture_round, ..Claim::default() })
}
