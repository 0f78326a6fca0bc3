//! The forms of `schedule`.

use crate::error::{Result, bail};
use crate::files::json::{Json, Kind};
use crate::files::wording::unknown;
use crate::game::{MAX_ROUNDS, Schedule};

/// The schedule and, if it is a `repeat`, the same with no last round.
pub(super) fn read(value: Json<'_>) -> Result<(Schedule, Option<Schedule>)> {
    let located = |schedule: Result<Schedule>| schedule.map_err(|error| value.locate(error));
    if value.kind() != Kind::Object {
        return Ok((located(Schedule::listed(rounds(value)?))?, None));
    }
    let object = value.object()?;
    object.allow_only("field", &["rounds", "show", "repeat"])?;
    let last = object.get("rounds").map(|rounds| rounds.count(MAX_ROUNDS as u64)).transpose()?;
    match (object.get("repeat"), object.get("show"), last) {
        (Some(_), Some(_), _) => Err(value.error("give `repeat` or `show`, not both")),
        (Some(repeat), None, _) => {
            let pattern = rounds(repeat)?;
            let endless = located(Schedule::repeating(&pattern, None))?;
            Ok((located(Schedule::repeating(&pattern, last))?, Some(endless)))
        }
        (None, show, Some(last)) => {
            let round = |round: Json<'_>| round.count(MAX_ROUNDS as u64);
            let shows = show.map(|show| show.list(MAX_ROUNDS, "shows", round)).transpose()?;
            Ok((located(Schedule::with_shows(last, &shows.unwrap_or_default()))?, None))
        }
        (None, Some(_), None) => Err(value.error("a list of shows needs a last round: add `rounds`")),
        (None, None, None) => Err(value.expected("`rounds` or `repeat`")),
    }
}

fn rounds(value: Json<'_>) -> Result<Vec<bool>> {
    match value.kind() {
        Kind::Text => pattern(&value.text()?).map_err(|error| value.locate(error)),
        Kind::List => value.list(MAX_ROUNDS, "rounds", |round| match &*round.text()?.to_lowercase() {
            "hide" => Ok(false),
            "show" => Ok(true),
            other => Err(round.locate(unknown("kind of round", other, &["hide", "show"]))),
        }),
        _ => {
            Err(value
                .expected("rounds such as \"hhs\", [\"hide\", \"show\"] or {\"rounds\": 5, \"show\": [3]}"))
        }
    }
}

/// Reads `hhs`; `true` is a show.
pub(crate) fn pattern(letters: &str) -> Result<Vec<bool>> {
    let round = |(index, letter): (usize, char)| match letter {
        _ if index == MAX_ROUNDS => bail!(TooLarge: "more than {MAX_ROUNDS} rounds, which is the limit"),
        'h' | 'H' => Ok(false),
        's' | 'S' => Ok(true),
        _ => bail!("round {} is {letter:?}, but each must be `h` (hide) or `s` (show)", index + 1),
    };
    letters.chars().filter(|letter| !letter.is_whitespace()).enumerate().map(round).collect()
}
