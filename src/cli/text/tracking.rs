//! A game in progress and the advice on it, in words and as JSON.

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use crate::files::wording::few;
use crate::game::{Game, Round, Seeker, Side};
use crate::graphs::{Board, Transport, Vertex};
use crate::play::log::{write_event, write_goal, written};
use crate::play::{Advice, Ending, Tracker};
use crate::view::answers::{advice_json, paid};
use crate::view::captions::{ending, percent};
use crate::view::reasons::{outlook, reason, record};

/// The most names in one list of text. JSON has them all.
const MOST_NAMES: usize = 1000;
/// How many of the likeliest vertices the text gives.
const LIKELIEST: usize = 5;

/// The names, in rising order if they are all numbers, and else in the board's.
fn names<'b>(board: &'b Board, vertices: &[Vertex]) -> Vec<&'b str> {
    let mut names: Vec<&str> = vertices.iter().map(|&vertex| board.name(vertex)).collect();
    if names.iter().all(|name| name.parse::<i64>().is_ok()) {
        names.sort_by_cached_key(|name| name.parse::<i64>().ok());
    }
    names
}

/// What the seekers know, and the advice. The names are borrowed, since there may be millions.
#[derive(Serialize)]
pub(crate) struct State<'g> {
    round: Round,
    possible: Vec<&'g str>,
    #[serde(serialize_with = "as_an_object")]
    likely: Vec<(&'g str, f64)>,
    seekers: Vec<Value>,
    black_tickets: u32,
    double_moves: u32,
    to_move: Option<Side>,
    ending: Option<&'static str>,
    advice: Option<Value>,
}

fn as_an_object<S: Serializer>(pairs: &[(&str, f64)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(pairs.iter().copied())
}

/// The possible vertices with their chances, the likeliest first.
fn likely<'g>(tracker: &Tracker<'g>) -> Vec<(&'g str, f64)> {
    let mut likely = tracker.likely();
    likely.sort_by(|a, b| b.1.total_cmp(&a.1));
    likely.into_iter().map(|(vertex, chance)| (tracker.game().board().name(vertex), chance)).collect()
}

pub(crate) fn state_json<'g>(tracker: &Tracker<'g>, advice: Option<&Advice>) -> State<'g> {
    let (game, position) = (tracker.game(), tracker.position());
    let (board, paid) = (game.board(), paid(game, &position.team));
    let seeker = |&seeker: &Seeker| {
        let tickets =
            paid.iter().map(|&by| (board.transport_name(by).into(), json!(game.tickets_left(seeker, by))));
        json!({"at": board.name(seeker.at()), "tickets": tickets.collect::<Map<_, _>>()})
    };
    State {
        round: position.round,
        possible: names(board, &position.belief),
        likely: likely(tracker),
        seekers: position.team.iter().map(seeker).collect(),
        black_tickets: position.reserve.black,
        double_moves: position.reserve.doubles,
        to_move: tracker.to_move(),
        ending: tracker.ending().map(|ending| match ending {
            Ending::Caught(_) => "caught",
            Ending::Trapped(_) => "trapped",
            Ending::Escaped => "escaped",
        }),
        advice: advice.map(|advice| advice_json(board, advice)),
    }
}

fn turn(board: &Board, advice: &Advice) -> String {
    let lines: Vec<_> = advice.events.iter().map(|event| write_event(event, board)).collect();
    let mut turn = lines.join(", then ");
    if !advice.order.is_sorted() {
        let order: Vec<_> = advice.order.iter().map(|slot| (slot + 1).to_string()).collect();
        turn += &format!(" (move them in the order {})", order.join(", "));
    }
    turn
}

pub(crate) fn advice(board: &Board, advice: &Advice) -> String {
    let kind = match advice.mix {
        Some(_) => "mixed",
        None if advice.is_proved() => "proved",
        None => "heuristic",
    };
    let runner_up = |other: &Advice| format!("  Or: {} ({})\n", turn(board, other), record(other));
    format!("Advice ({kind}): {}\n  {}\n  {}\n", turn(board, advice), outlook(advice), reason(advice))
        + &advice.runners_up.iter().map(runner_up).collect::<String>()
}

fn listed(board: &Board, vertices: &[Vertex]) -> String {
    let names: Vec<_> = names(board, vertices).into_iter().map(written).collect();
    few(names.iter().map(AsRef::as_ref), MOST_NAMES)
}

/// The latest event, where the hider can be, and the tickets left.
pub(crate) fn state(tracker: &Tracker<'_>) -> String {
    let (game, now) = (tracker.game(), tracker.now());
    let (board, position) = (game.board(), &now.position);
    let event = now.event.as_ref().map_or("the start".into(), |event| write_event(event, board));
    let mut lines = vec![format!("Round {}: {event}", position.round)];
    if !position.belief.is_empty() {
        lines.push(format!("possible ({}): {}", position.belief.len(), listed(board, &position.belief)));
    }
    if position.round > 0 && position.belief.len() > 1 {
        let likeliest = likely(tracker).into_iter().take(LIKELIEST);
        let likeliest: Vec<_> =
            likeliest.map(|(name, chance)| format!("{} ({})", written(name), percent(chance))).collect();
        lines.push(format!("likeliest: {}", likeliest.join(", ")));
    }
    if tracker.side() == Side::Seekers && tracker.ending().is_none() && !tracker.glimpses().is_empty() {
        lines.push("some of those are in sight: if he is on one, say `seen` and its name".into());
    }
    if let Some(at) = tracker.hider_at() {
        lines.push(format!("you are at: {}", listed(board, &[at])));
    }
    if !position.team.is_empty() {
        lines.push(team(game, &position.team));
    }
    if game.rules().black_tickets > 0 || game.rules().double_moves > 0 {
        lines.push(format!(
            "hider's tickets: {} black, {} double",
            position.reserve.black, position.reserve.doubles
        ));
    }
    lines.join("\n  ") + "\n" + &tracker.ending().map_or(String::new(), |end| ending(end) + "\n")
}

fn team(game: &Game, team: &[Seeker]) -> String {
    let (board, paid) = (game.board(), paid(game, team));
    let bracket = |cell: &dyn Fn(Transport) -> String| {
        let cells: Vec<_> = paid.iter().map(|&by| cell(by)).collect();
        if cells.is_empty() { String::new() } else { format!(" ({})", cells.join("/")) }
    };
    let seeker = |&seeker: &Seeker| {
        let left =
            bracket(&|by| game.tickets_left(seeker, by).map_or("free".into(), |count| count.to_string()));
        format!("{}{left}", written(board.name(seeker.at())))
    };
    let seekers: Vec<_> = team.iter().map(seeker).collect();
    format!("seekers{}: {}", bracket(&|by| written(board.transport_name(by)).into()), seekers.join(", "))
}

/// What the keeper of the log may type now, in a game against the solver.
pub(crate) fn options(tracker: &Tracker<'_>) -> String {
    let (board, now) = (tracker.game().board(), tracker.now());
    let list = |words: Vec<String>| few(words.iter().map(String::as_str), MOST_NAMES);
    let goals =
        |slot| list(tracker.seeker_goals(slot).into_iter().map(|goal| write_goal(goal, board)).collect());
    if tracker.seekers_must_start() {
        format!("Type a start for each seeker ({}), from: {}\n", tracker.game().seeker_count(), goals(0))
    } else if tracker.hider_may_start() {
        "Type your start, one of the possible vertices.\n".into()
    } else if tracker.side() == Side::Hider {
        let moves = tracker.hider_options().into_iter().map(|event| write_event(&event, board));
        let double = if tracker.may_double() { " (`double` first makes two)" } else { "" };
        format!("Your moves{double}: {}\n", list(moves.map(|line| line.replacen("hider ", "", 1)).collect()))
    } else {
        let seeker = |(slot, seeker): (usize, &Seeker)| {
            format!("Seeker {} on {} may go to: {}\n", slot + 1, listed(board, &[seeker.at()]), goals(slot))
        };
        now.position.team.iter().enumerate().map(seeker).collect()
    }
}
