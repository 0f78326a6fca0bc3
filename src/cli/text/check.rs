//! What a check has established, in words and as JSON.

use serde_json::{Value, json};

use super::columns::columns;
use super::nulls;
use crate::chance::Bounds;
use crate::files::wording::{counted, vertices};
use crate::game::Side;
use crate::graphs::Board;
use crate::proof::certificate::Name;
use crate::proof::{Established, Rejection};
use crate::view::odds;

pub(crate) enum Proved {
    Winner(Established),
    Chance(Bounds),
}

type Judged = Result<Proved, Rejection>;

/// `valid` is null when a limit ended the check. `moves` are those read off a model.
pub(crate) fn json(board: &Board, verdict: &Judged, moves: Option<&[Vec<Name>]>) -> Value {
    let proved = if let Ok(Proved::Winner(proved)) = verdict { Some(proved) } else { None };
    let mut value = json!({
        "valid": (!matches!(verdict, Err(Rejection::Stopped(_)))).then_some(verdict.is_ok()),
        "winner": proved.map(|proved| proved.winner),
        "capture_round": proved.and_then(Established::capture_round),
        "capture_by": proved.and_then(|proved| proved.capture_by),
        "safe_through": proved.and_then(|proved| proved.safe_through),
        "vertices": board.len(),
        "edges": board.edges().len(),
    });
    if let Ok(Proved::Chance(bounds)) = verdict {
        super::extend(&mut value, super::chance::bounds(bounds));
    }
    if let Err(rejection) = verdict {
        value["reason"] = rejection.to_string().into();
    }
    if let Some(moves) = moves {
        value["moves"] = json!(moves);
    }
    value
}

/// The report on a game that was not even read.
pub(crate) fn unknown() -> Value {
    let mut value =
        nulls(&["valid", "winner", "capture_round", "capture_by", "safe_through", "vertices", "edges"]);
    value["reason"] = "the input was not read within the limits".into();
    value
}

pub(crate) fn report(board: &Board, verdict: &Judged, moves: Option<&[Vec<Name>]>) -> String {
    let judged =
        format!("The board has {} and {}.", vertices(board.len()), counted(board.edges().len(), "edge"));
    let proved = match verdict {
        Ok(Proved::Winner(proved)) => proved,
        Ok(Proved::Chance(bounds)) => return format!("Valid: the {}.\n{judged}\n", odds::chance(bounds)),
        Err(Rejection::Wrong(reason)) => return format!("Not valid: {reason}.\n{judged}\n"),
        Err(Rejection::Stopped(stop)) => return format!("Not checked: {stop}.\n"),
    };
    let words = match (proved.winner, proved.capture_by, proved.safe_through) {
        (Side::Seekers, Some(round), _) if proved.capture_round().is_some() => {
            format!("the seekers win, and round {round} is the least by which they can be sure of it")
        }
        (Side::Seekers, Some(round), Some(safe)) => {
            format!("the seekers win by round {round}, and cannot be sure of it by round {safe}")
        }
        (Side::Seekers, Some(round), None) => {
            format!("the seekers win by round {round}. It says nothing of earlier rounds")
        }
        (_, _, Some(safe)) => format!("the hider wins: no capture is certain by round {safe}, the last"),
        _ => "the hider wins: no capture is ever certain".into(),
    };
    let row = |(round, team): (usize, &Vec<Name>)| {
        vec![round.to_string(), team.iter().map(|name| name.0.as_str()).collect::<Vec<_>>().join(", ")]
    };
    let table = moves.map_or(String::new(), |moves| {
        let header = vec!["round".to_owned(), "seekers".to_owned()];
        format!(
            "\n{}",
            columns(&std::iter::once(header).chain(moves.iter().enumerate().map(row)).collect::<Vec<_>>())
        )
    });
    format!("Valid: {words}.\n{judged}\n{table}")
}
