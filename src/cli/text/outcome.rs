//! An outcome in words, and as the JSON *result*.

use serde_json::{Value, json};

use super::columns::columns;
use super::rounded_seconds;
use crate::files::wording::few;
use crate::game::{Game, Side};
use crate::solve::{Engine, Outcome, PlayedRound};
use crate::view::captions::verdict;

/// A longer line of play shows only its first and last rounds, half of this many each.
const MOST_ROWS: usize = 60;
const WIDTH: usize = 100;

pub(crate) fn result(outcome: &Outcome) -> Value {
    json!({
        "winner": outcome.winner.map_or(json!("unknown"), |winner| json!(winner)),
        "capture_round": outcome.capture_round,
        "capture_by": outcome.capture_by,
        "safe_through": outcome.safe_through,
        "engine": outcome.engine.to_string(),
        "seconds": rounded_seconds(outcome.seconds),
    })
}

/// The result with its start and its line of play, and with the `reason` if one was asked for.
pub(crate) fn json(game: &Game, outcome: &Outcome, reason: Option<Option<String>>) -> Value {
    let (board, mut value) = (game.board(), result(outcome));
    let seekers = |played: &PlayedRound| {
        played.position.team.iter().map(|seeker| board.name(seeker.at())).collect::<Value>()
    };
    let round = |played: &PlayedRound| {
        json!({
            "round": played.position.round,
            "seen": played.seen.map(|seen| seen.describe(board)),
            "seekers": seekers(played),
            "possible": played.position.belief.iter().map(|&vertex| board.name(vertex)).collect::<Value>(),
        })
    };
    value["start"] = json!(outcome.line.first().map(seekers));
    value["line"] = outcome.line.iter().map(round).collect();
    if let Some(reason) = reason {
        value["reason"] = json!(reason);
    }
    value
}

/// The result of a game that was not even read.
pub(crate) fn unknown(engine: Engine) -> Value {
    json!({
        "winner": "unknown",
        "capture_round": null,
        "capture_by": null,
        "safe_through": null,
        "engine": engine.to_string(),
        "seconds": 0.0,
    })
}

/// The same in the form of [`json`].
pub(crate) fn unread(engine: Engine) -> Value {
    let mut value = unknown(engine);
    super::extend(&mut value, json!({"start": null, "line": []}));
    value
}

/// The verdict, any reason, the line of best play, and who found it.
pub(crate) fn report(game: &Game, outcome: &Outcome, reason: Option<&str>) -> String {
    let mut text = verdict(outcome) + "\n";
    if outcome.winner == Some(Side::Hider) {
        let rounds = if game.schedule().last().is_some() { "" } else { " --rounds N" };
        text += &format!("`sy chance{rounds}` gives their chance.\n");
    }
    text.extend(reason.map(|reason| format!("\n{}\n", textwrap::fill(reason, WIDTH))));
    if !outcome.line.is_empty() {
        text += "\n";
        text += &line_of_play(game, &outcome.line);
    }
    text + &format!("\nEngine {}, {:.3} s.\n", outcome.engine, outcome.seconds)
}

/// A table of a line of play, less the middle of a long one.
pub(super) fn shortened(header: Vec<String>, mut rows: Vec<Vec<String>>) -> Vec<Vec<String>> {
    if rows.len() > MOST_ROWS {
        rows.splice(MOST_ROWS / 2..rows.len() - MOST_ROWS / 2, [vec!["...".into()]]);
    }
    rows.insert(0, header);
    rows
}

fn line_of_play(game: &Game, line: &[PlayedRound]) -> String {
    let board = game.board();
    let row = |played: &PlayedRound| {
        let PlayedRound { seen, position } = played;
        let round = match seen {
            Some(seen) if seen.second.is_some() => format!("{}-{}", position.round - 1, position.round),
            _ => position.round.to_string(),
        };
        let saw = match seen {
            Some(seen) => seen.describe(board),
            None if position.round == 0 => "(start)".into(),
            None => "he cannot move".into(),
        };
        let seekers = few(position.team.iter().map(|seeker| board.name(seeker.at())), 12);
        let belief = few(position.belief.iter().map(|&vertex| board.name(vertex)), 10);
        vec![round, saw, seekers, if position.belief.is_empty() { "caught".into() } else { belief }]
    };
    let header = ["round", "they see", "seekers go to", "the hider may be at"].map(String::from).to_vec();
    let mut rows = shortened(header, line.iter().map(row).collect());
    let end = &line[line.len() - 1].position;
    if !end.belief.is_empty() && game.goes_on(end) {
        rows.push(vec!["...".into()]);
    }
    columns(&rows)
}
