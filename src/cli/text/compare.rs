//! A comparison of schedules as a table, as CSV and as JSON.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::chance::bounds;
use super::columns::columns;
use super::outcome::result;
use crate::chance::Bounds;
use crate::compare::{Chances, Comparison, Scheduled};
use crate::files::escape::spreadsheet_text;
use crate::files::wording::few;
use crate::game::{Round, Side};
use crate::solve::{Engine, Outcome};
use crate::view::odds::range;

/// The rounds in which a single show leaves this winner.
fn singles(comparison: &Comparison, winner: Option<Side>) -> Vec<Round> {
    (1..)
        .zip(&comparison.singles)
        .filter(|(_, single)| single.winner == winner)
        .map(|(round, _)| round)
        .collect()
}

/// The schedules in the order of the table. `names` has a name for each of the user's own.
pub(crate) fn named<'c>(comparison: &'c Comparison, names: &'c [String]) -> Vec<(&'c str, &'c Scheduled)> {
    let mut named = vec![("hide-only", &comparison.hide_only), ("given", &comparison.given)];
    named.extend(names.iter().map(String::as_str).zip(&comparison.others));
    named.push(("all-show", &comparison.all_show));
    named
}

pub(crate) fn json(comparison: &Comparison, chances: Option<&Chances>) -> Value {
    let row = |(place, row): (usize, &Scheduled)| {
        let mut value = result(&row.outcome);
        value["shows"] = json!(row.shows);
        if let Some(chances) = chances {
            let cut = |(rounds, known): (&Round, &Bounds)| {
                let mut value = json!({"rounds": rounds});
                super::extend(&mut value, bounds(known));
                value
            };
            value["chance"] = json!(chances.bounds[place].last().map(bounds));
            value["chance_by_rounds"] = chances.lengths.iter().zip(&chances.bounds[place]).map(cut).collect();
        }
        value
    };
    json!({
        "rounds": comparison.last,
        "hide_only": row((0, &comparison.hide_only)),
        "given": row((1, &comparison.given)),
        "all_show": row((2 + comparison.others.len(), &comparison.all_show)),
        "schedules": (2..).zip(&comparison.others).map(row).collect::<Value>(),
        "single_shows": singles(comparison, Some(Side::Seekers)),
        "undecided_single_shows": singles(comparison, None),
        "fewest_shows": comparison.fewest.proved(),
        "fewest_shows_found": comparison.fewest.best,
        "fewest_shows_at_least": (!comparison.fewest.impossible).then_some(comparison.fewest.at_least),
        "complete": comparison.stopped.is_none() && chances.is_none_or(|chances| chances.stopped.is_none()),
    })
}

/// With `chances`, the named schedules get their bounds too.
pub(crate) fn write_csv(
    comparison: &Comparison,
    names: &[String],
    chances: Option<&Chances>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (mut csv, width) = (csv::Writer::from_writer(out), if chances.is_some() { 8 } else { 6 });
    let header =
        ["schedule", "shows", "winner", "capture_round", "capture_by", "safe_through", "at_least", "at_most"];
    csv.write_record(&header[..width])?;
    let mut row = |name: &str, shows: &[Round], result: Value, chance: Option<&Bounds>| {
        let mut cells =
            vec![spreadsheet_text(name).into(), Vec::from_iter(shows.iter().map(Round::to_string)).join(" ")];
        cells.extend(header[2..6].iter().map(|&field| match &result[field] {
            Value::Null => String::new(),
            value => value.as_str().map_or_else(|| value.to_string(), String::from),
        }));
        cells.extend(
            chance.iter().flat_map(|known| [known.at_least, known.at_most]).map(|bound| bound.to_string()),
        );
        cells.resize(width, String::new());
        csv.write_record(cells)
    };
    for (place, (name, Scheduled { shows, outcome })) in named(comparison, names).into_iter().enumerate() {
        row(name, shows, result(outcome), chances.and_then(|chances| chances.bounds[place].last()))?;
    }
    for (round, single) in (1..).zip(&comparison.singles) {
        row("one-show", &[round], result(single), None)?;
    }
    if let Some(shows) = comparison.fewest_shows() {
        row("fewest-shows", shows, json!({"winner": "seekers"}), None)?;
    }
    csv.flush()
}

/// The report on a game that was not even read.
pub(crate) fn unknown() -> Value {
    let result = super::outcome::unknown(Engine::Auto);
    json!({
        "hide_only": result,
        "given": result,
        "all_show": result,
        "schedules": [],
        "single_shows": [],
        "fewest_shows": null,
        "complete": false,
    })
}

/// `names` has a name for each of the other schedules.
pub(crate) fn report(comparison: &Comparison, names: &[String], chances: Option<&Chances>) -> String {
    let named = named(comparison, names);
    let mut rows = vec![["schedule", "shows", "winner", "capture round"].map(String::from).to_vec()];
    rows.extend(named.iter().map(|&(name, Scheduled { shows, outcome })| {
        let winner = match outcome.winner {
            Some(Side::Seekers) => "seekers",
            Some(Side::Hider) => "hider",
            None => "unknown",
        };
        vec![name.into(), spans(shows), winner.into(), capture(outcome)]
    }));
    if let Some(chances) = chances {
        let cells = chances.bounds.iter().filter_map(|row| row.last()).map(range);
        rows.iter_mut()
            .zip(["chance".into()].into_iter().chain(cells))
            .for_each(|(row, cell)| row.push(cell));
    }
    let mut text = format!("{}\n{}\n", columns(&rows), conclusions(comparison));
    if let Some(chances) = chances {
        let header =
            ["rounds"].into_iter().chain(named.iter().map(|&(name, _)| name)).map(String::from).collect();
        let row = |(place, rounds): (usize, &Round)| {
            [rounds.to_string()]
                .into_iter()
                .chain(chances.bounds.iter().map(|row| range(&row[place])))
                .collect()
        };
        let rows: Vec<Vec<String>> =
            [header].into_iter().chain(chances.lengths.iter().enumerate().map(row)).collect();
        text += &format!("\nThe chance of a capture, if the game is cut short:\n\n{}", columns(&rows));
    }
    if let Some(stop) = comparison.stopped.or(chances.and_then(|chances| chances.stopped)) {
        text += &format!("The comparison is not complete: {stop}.\n");
    }
    text
}

fn capture(outcome: &Outcome) -> String {
    let earliest = outcome.safe_through.map_or(0, |round| round + 1);
    match (outcome.winner, outcome.capture_round, outcome.capture_by) {
        (_, Some(round), _) => round.to_string(),
        (_, None, Some(latest)) => format!("{earliest} to {latest}"),
        (Some(Side::Hider), ..) => "none is certain".into(),
        _ => format!("{earliest} or later, if any"),
    }
}

fn conclusions(comparison: &Comparison) -> String {
    let fewest = &comparison.fewest;
    if fewest.impossible {
        return "No schedule lets the seekers win: the hider escapes even when he is always shown.".into();
    } else if fewest.proved().is_some_and(<[_]>::is_empty) {
        return "The seekers need no show.".into();
    }
    let (enough, open) = (singles(comparison, Some(Side::Seekers)), singles(comparison, None));
    let mut lines = Vec::new();
    if !enough.is_empty() {
        lines.push(format!("One show is enough in {}.", rounds(&enough)));
    } else if open.is_empty() {
        lines.push("No single show is enough.".into());
    }
    if !open.is_empty() {
        lines.push(format!("One show is undecided in {}.", rounds(&open)));
    }
    let at_least = fewest.at_least;
    lines.push(match (fewest.proved(), &fewest.best) {
        (Some(shows), _) => format!("Fewest shows that win: {}, such as {}.", shows.len(), rounds(shows)),
        (None, Some(best)) => {
            format!(
                "Fewest shows that win: {at_least} to {}; the best found is {}.",
                best.len(),
                rounds(best)
            )
        }
        (None, None) => format!("Fewest shows that win: {at_least} or more, if any do."),
    });
    lines.join("\n")
}

fn rounds(list: &[Round]) -> String {
    format!("round{} {}", if list.len() == 1 { "" } else { "s" }, spans(list))
}

/// Rising numbers, with three or more in a row as a range: `1, 2, 5-9`.
pub(crate) fn spans(numbers: &[u32]) -> String {
    let span = |run: &[u32]| match run {
        [first, _, .., last] => vec![format!("{first}-{last}")],
        _ => run.iter().map(u32::to_string).collect(),
    };
    let spans: Vec<String> = numbers.chunk_by(|a, b| a + 1 == *b).flat_map(span).collect();
    few(spans.iter().map(String::as_str), 24)
}
