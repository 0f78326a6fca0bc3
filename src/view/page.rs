//! The page of `sy play` and `sy solve --html`, and the data that its script reads.
//!
//! A page is one file that loads nothing. Users' text reaches it only as escaped markup or as JSON,
//! which the script shows as text. The script's JSDoc types, in `web/`, define the JSON; a vertex
//! is its number there.

use std::cmp::Reverse;

use serde_json::{Value, json};

use super::captions::{ending, verdict};
use super::picture::{Key, Map};
use super::reasons::{outlook, reason, record};
use crate::files::escape::xml_text;
use crate::game::Verdict;
use crate::game::{Game, Position, Seeker, Side, Sighting};
use crate::graphs::Transport;
use crate::graphs::{Board, Vertex};
use crate::play::log::{write_event, write_goal};
use crate::play::story::{Branch, Story};
use crate::play::{Advice, Event, Mix, Tracker};
use crate::solve::Outcome;

/// A page's own controls, and its script.
type Part = (&'static str, &'static str);

const PLAY: Part = (include_str!("../../web/play.html"), include_str!("../../web/play.js"));
const STORY: Part = (include_str!("../../web/story.html"), include_str!("../../web/story.js"));

pub(crate) fn play(title: &str, game: &Game, map: &Map<'_>, side: Side) -> String {
    page(PLAY, title, game, map, json!({"side": side}))
}

pub(crate) fn story(title: &str, game: &Game, map: &Map<'_>, outcome: &Outcome, story: &Story) -> String {
    let board = game.board();
    let rides = |from: Vertex| {
        let mut rides = Vec::new();
        game.hider_rides(from, game.rules().black_tickets > 0, |ticket, to| {
            rides.push((to, ticket.name(board)))
        });
        rides.sort_unstable();
        rides.dedup();
        json!(rides)
    };
    let sighting = |Sighting { ticket, at }| json!([at, ticket.name(board)]);
    let turn = |Branch { seen, after, next }: &Branch| {
        let (glimpse, seen) = (seen.glimpse, seen.moves().map(sighting).collect::<Value>());
        json!({"glimpse": glimpse, "seen": seen, "possible": after.belief, "next": next})
    };
    let scene = |(at, turns): (&Position, &Option<Vec<Branch>>)| {
        let turns = turns.as_ref().map(|turns| turns.iter().map(turn).collect::<Value>());
        json!({"position": position(game, at), "view": game.in_view(&at.team), "turns": turns})
    };
    let data = json!({
        "verdict": verdict(outcome),
        "won": outcome.winner == Some(Side::Seekers),
        "blocks": game.rules().seekers_block,
        "rides": board.vertices().map(rides).collect::<Value>(),
        "scenes": story.scenes.iter().map(scene).collect::<Value>(),
    });
    page(STORY, title, game, map, data)
}

fn page((controls, script): Part, title: &str, game: &Game, map: &Map<'_>, own: Value) -> String {
    let board = game.board();
    let team = game.starting_teams().next().unwrap_or_default();
    let data = json!({
        "names": board.vertices().map(|vertex| board.name(vertex)).collect::<Value>(),
        "paid": paid(game, &team).into_iter().map(|by| board.transport_name(by)).collect::<Value>(),
        "pattern": game.schedule().pattern(),
        "reserves": game.rules().black_tickets > 0 || game.rules().double_moves > 0,
        "own": own,
    });
    let key = |Key { sample, meaning }: &Key| {
        format!(
            "<li><svg viewBox=\"0 0 44 32\" aria-hidden=\"true\">{sample}</svg>{}</li>",
            xml_text(meaning)
        )
    };
    // The two modules become one, so the second has nothing to import.
    let script = script.lines().filter(|line| !line.starts_with("import ")).collect::<Vec<_>>().join("\n");
    format!(
        include_str!("../../web/page.html"),
        title = xml_text(if title.is_empty() { "Scotland Yard" } else { title }),
        style = include_str!("../../web/page.css"),
        map = map.live(),
        legend = Key::of_a_page().iter().chain(&map.keys()).map(key).collect::<String>(),
        controls = controls,
        data = data.to_string().replace('<', "\\u003c"),
        script = format_args!("{}\n{script}", include_str!("../../web/view.js")),
    )
}

fn position(game: &Game, position: &Position) -> Value {
    let paid = paid(game, &position.team);
    let tickets = |&seeker: &Seeker| paid.iter().map(|&by| game.tickets_left(seeker, by)).collect::<Value>();
    json!({
        "round": position.round,
        "last": game.last_round().map(|_| game.last_round_with(position.reserve)),
        "possible": position.belief,
        "seekers": position.team.iter().map(|seeker| seeker.at()).collect::<Value>(),
        "tickets": position.team.iter().map(tickets).collect::<Value>(),
        "black": position.reserve.black,
        "doubles": position.reserve.doubles,
    })
}

/// A game in progress, with all that can be played next.
pub(crate) fn state(tracker: &Tracker<'_>, log: &[String]) -> Value {
    let (game, now) = (tracker.game(), tracker.now());
    let board = game.board();
    let starts =
        tracker.hider_may_start().then(|| now.whereabouts.iter().map(|&at| Event::Start(at)).collect());
    let hider_moves: Vec<Event> = starts.unwrap_or_else(|| tracker.hider_options());
    let hider_move = |event: &Event| {
        let (ticket, to) = match *event {
            Event::Hider { ticket, at } => (ticket.and_then(|ticket| ticket.name(board)), at),
            Event::Start(at) => (None, Some(at)),
            Event::Seen(at) => (Some("seen before he moves"), Some(at)),
            Event::Seekers(_) => (None, None),
        };
        json!({"to": to, "ticket": ticket, "text": write_event(event, board)})
    };
    let seeker_moves = |slot: usize| {
        let goals = tracker.seeker_goals(slot).into_iter().map(|goal| {
            json!({"to": goal.to, "ticket": goal.ticket.and_then(|ticket| ticket.name(board)), "text": write_goal(goal, board)})
        });
        goals.collect::<Value>()
    };
    let movers = if tracker.to_move() == Some(Side::Seekers) { game.seeker_count() } else { 0 };
    json!({
        "log": log,
        "position": position(game, &now.position),
        "hider": tracker.hider_at(),
        "toMove": tracker.to_move(),
        "ending": tracker.ending().map(ending),
        "starting": tracker.hider_may_start() || tracker.seekers_must_start(),
        "mayDouble": tracker.may_double(),
        "hiderMoves": hider_moves.iter().map(hider_move).collect::<Value>(),
        "seekerMoves": (0..movers).map(seeker_moves).collect::<Value>(),
    })
}

pub(crate) fn advice(board: &Board, advice: &Advice) -> Value {
    let ends = |event: &Event| match event {
        Event::Start(at) | Event::Seen(at) => vec![*at],
        Event::Hider { at, .. } => at.iter().copied().collect(),
        Event::Seekers(goals) => goals.iter().map(|goal| goal.to).collect(),
    };
    let mut fields = advice_json(board, advice);
    fields["standing"] = json!(outlook(advice));
    fields["records"] = advice.runners_up.iter().map(record).collect();
    fields["vertices"] = advice.events.iter().flat_map(ends).collect();
    fields
}

/// The transports for which some seeker needs tickets, the most plentiful first.
pub(crate) fn paid(game: &Game, team: &[Seeker]) -> Vec<Transport> {
    let is_paid = |&by: &Transport| team.iter().any(|&seeker| game.tickets_left(seeker, by).is_some());
    let mut paid: Vec<Transport> = game.board().transports().filter(is_paid).collect();
    paid.sort_by_key(|&by| Reverse(game.rules().tickets.get(game.board().transport_name(by))));
    paid
}

/// What is proved, with the field names of a *result*.
fn standing_json(standing: Verdict) -> Value {
    let (winner, by, least) = match standing {
        Verdict::SeekersWin { capture_by: by, least } => ("seekers", Some(by), least),
        Verdict::HiderWins => ("hider", None, false),
        Verdict::Unknown { .. } => ("unknown", None, false),
    };
    json!({"winner": winner, "capture_round": by.filter(|_| least), "capture_by": by})
}

pub(crate) fn advice_json(board: &Board, advice: &Advice) -> Value {
    let mut fields = turn_json(board, advice);
    fields["runners_up"] = advice.runners_up.iter().map(|other| turn_json(board, other)).collect();
    fields
}

fn turn_json(board: &Board, advice: &Advice) -> Value {
    let mut fields = standing_json(advice.verdict);
    fields["proved"] = json!(advice.is_proved());
    fields["lines"] = advice.events.iter().map(|event| write_event(event, board)).collect();
    fields["order"] = advice.order.iter().map(|slot| slot + 1).collect();
    fields["reason"] = json!(reason(advice));
    fields["probability"] = json!(advice.mix.map(|mix| mix.odds));
    let chance =
        |mix: Mix| json!({"at_least": mix.at_least, "at_most": mix.at_most, "from_round": mix.from_round});
    fields["chance"] = json!(advice.mix.map(chance));
    fields["simulated"] = json!({"games": advice.tally.games, "won": advice.tally.share()});
    fields
}
