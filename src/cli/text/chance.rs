//! A chance and its line of play, in words and as JSON.

use serde_json::{Map, Value, json};

use super::columns::columns;
use super::outcome::shortened;
use super::rounded_seconds;
use crate::chance::{Against, Bounds, Chance, MixedRound};
use crate::files::wording::few;
use crate::graphs::Board;
use crate::view::captions::percent;
use crate::view::odds;

/// How many of the hider's likeliest vertices a row gives.
const LIKELIEST: usize = 5;

pub(crate) fn bounds(bounds: &Bounds) -> Value {
    json!({
        "at_least": bounds.at_least,
        "at_most": bounds.at_most,
        "exact": bounds.exact.map(|exact| exact.to_string()),
        "against": bounds.against,
    })
}

fn result(known: &Bounds, seconds: f64, line: Vec<Value>) -> Value {
    let mut value = bounds(known);
    value["seconds"] = json!(rounded_seconds(seconds));
    value["line"] = line.into();
    value
}

/// The result of a game that was not even read.
pub(crate) fn unknown(against: Against) -> Value {
    result(&Bounds::between(against, 0.0, 1.0), 0.0, Vec::new())
}

pub(crate) fn json(board: &Board, chance: &Chance) -> Value {
    let round = |played: &MixedRound| {
        let names = |team: &[crate::game::Seeker]| {
            team.iter().map(|seeker| board.name(seeker.at())).collect::<Value>()
        };
        let turn = |(team, odds): &(Vec<_>, f64)| json!({"seekers": names(team), "probability": odds});
        json!({
            "round": played.round,
            "seen": played.seen.map(|seen| seen.describe(board)),
            "seekers": names(&played.turns[0].0),
            "turns": played.turns.iter().map(turn).collect::<Value>(),
            "hider": played.hider.iter().map(|&(at, mass)| (board.name(at).into(), json!(mass))).collect::<Map<_, _>>(),
        })
    };
    result(&chance.bounds, chance.seconds, chance.line.iter().map(round).collect())
}

pub(crate) fn verdict(chance: &Chance, gap: f64) -> String {
    let stop = chance.stopped.filter(|_| !chance.bounds.are_within(gap));
    let apart = stop.map_or(String::new(), |stop| format!("\nThe bounds are more than {gap} apart: {stop}."));
    format!("The {}.{apart}", odds::chance(&chance.bounds))
}

pub(crate) fn report(board: &Board, chance: &Chance, gap: f64) -> String {
    let mut text = verdict(chance, gap) + "\n";
    text.extend(odds::first_mixed_turn(board, &chance.line).map(|sentence| sentence + "\n"));
    if chance.line.len() > 1 {
        let header = ["round", "they see", "the hider is on", "seekers go to"].map(String::from).to_vec();
        text += "\n";
        text += &columns(&shortened(header, chance.line.iter().map(|played| row(board, played)).collect()));
    }
    text + &format!("\n{:.3} s.\n", chance.seconds)
}

fn row(board: &Board, played: &MixedRound) -> Vec<String> {
    let mut likeliest = played.hider.clone();
    likeliest.sort_by_key(|&(_, mass)| std::cmp::Reverse((mass * 1e9).round() as u64));
    let vertex = |&(at, mass): &(_, f64)| match likeliest.len() {
        1 => board.name(at).to_owned(),
        _ => format!("{} ({})", board.name(at), percent(mass)),
    };
    let vertices: Vec<String> = likeliest.iter().map(vertex).collect();
    let (team, odds) = &played.turns[0];
    let share = if played.turns.len() > 1 { format!(" ({})", percent(*odds)) } else { String::new() };
    let round = match played.seen.filter(|seen| seen.second.is_some()) {
        Some(_) => format!("{}-{}", played.round - 1, played.round),
        None => played.round.to_string(),
    };
    let saw = played.seen.map_or("(start)".into(), |seen| seen.describe(board));
    vec![round, saw, few(vertices.iter().map(String::as_str), LIKELIEST), odds::team(board, team) + &share]
}
