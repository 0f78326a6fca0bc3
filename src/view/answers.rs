//! A game in progress and the advice on it, as the page's script reads them. Its JSDoc types, in `web/`, define
//! the JSON; a vertex is its number there.

use std::cmp::Reverse;

use serde_json::{Value, json};

use super::captions::ending;
use super::reasons::{outlook, reason, record};
use crate::game::{Game, Position, Seeker, Side, Ticket, Verdict};
use crate::graphs::{Board, Transport, Vertex};
use crate::play::log::{write_event, write_goal};
use crate::play::{Advice, Destination, Ending, Event, Mix, Moment, Taken, Tracker};

pub(super) fn position(game: &Game, position: &Position) -> Value {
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

fn ticket_name(board: &Board, ticket: Option<Ticket>) -> Option<&str> {
    ticket?.name(board)
}

fn hider_move(board: &Board, event: &Event) -> Value {
    let (ticket, to) = match *event {
        Event::Hider { ticket, at } => (ticket_name(board, ticket), at),
        Event::Start(at) | Event::Caught(at) => (None, Some(at)),
        Event::Seen(at) => (Some("seen before he moves"), Some(at)),
        Event::Seekers(_) => (None, None),
    };
    json!({"to": to, "ticket": ticket, "text": write_event(event, board)})
}

fn step(board: &Board, seeker: usize, goal: Destination) -> Value {
    json!({"seeker": seeker, "to": goal.to, "ticket": ticket_name(board, goal.ticket), "text": write_goal(goal, board)})
}

/// An event, with what the seekers have seen of it apart from what only the hider's log holds.
fn happening(tracker: &Tracker<'_>, before: &Moment, now: &Moment) -> Option<Value> {
    let (board, event) = (tracker.game().board(), now.event.as_ref()?);
    let places = |moment: &Moment| moment.position.team.iter().map(|seeker| seeker.at()).collect::<Value>();
    let (kind, public) = match event {
        Event::Start(_) => ("start", None),
        Event::Hider { .. } => ("hider", now.seen.map(|seen| Event::hider(seen, None))),
        Event::Seen(_) => ("seen", Some(event.clone())),
        Event::Caught(_) => ("caught", Some(event.clone())),
        Event::Seekers(_) => ("seekers", Some(event.clone())),
    };
    let glimpse = now.glimpse.filter(|_| before.position.belief.len() > 1).map(Event::Seen);
    let lines = glimpse.iter().chain(&public).map(|event| write_event(event, board));
    let seen = public.as_ref().map(|event| hider_move(board, event)).unwrap_or_default();
    Some(json!({
        "kind": kind,
        "round": now.position.round,
        "ticket": seen["ticket"],
        "seen": seen["to"],
        "secret": hider_move(board, event)["to"],
        "from": places(before),
        "to": places(now),
        "lines": lines.collect::<Value>(),
    }))
}

/// A game in progress, with all that can be played next. `deal` is the line of the log that gave the team, and the
/// seekers have `taken` some steps of their turn.
pub(crate) fn state(tracker: &Tracker<'_>, deal: Option<String>, taken: &[Taken]) -> Value {
    let (game, now) = (tracker.game(), tracker.now());
    let board = game.board();
    let starts =
        tracker.hider_may_start().then(|| now.whereabouts.iter().map(|&at| Event::Start(at)).collect());
    let hider_moves: Vec<Event> = starts.unwrap_or_else(|| tracker.hider_options());
    let movers = if tracker.to_move() == Some(Side::Seekers) { game.seeker_count() } else { 0 };
    let by_seeker = |goals: &dyn Fn(usize) -> Vec<Destination>| {
        let steps = |slot| goals(slot).into_iter().map(|goal| step(board, slot, goal)).collect::<Value>();
        (0..movers).map(steps).collect::<Value>()
    };
    let landed = taken
        .iter()
        .map(|step| step.1.to)
        .filter(|to| now.position.round > 0 && now.whereabouts.contains(to));
    let searched: Vec<Vertex> =
        tracker.searched().into_iter().filter(|_| !now.whereabouts.is_empty()).chain(landed).collect();
    let events = tracker.events().map(|event| write_event(event, board));
    json!({
        "log": deal.into_iter().chain(events).collect::<Value>(),
        "position": position(game, &now.position),
        "hider": tracker.hider_at(),
        "toMove": tracker.to_move(),
        "ending": tracker.ending().map(ending),
        "winner": tracker.ending().map(|end| if end == Ending::Escaped { Side::Hider } else { Side::Seekers }),
        "starting": tracker.hider_may_start() || tracker.seekers_must_start(),
        "mayDouble": tracker.may_double(),
        "hiderMoves": hider_moves.iter().map(|event| hider_move(board, event)).collect::<Value>(),
        "seekerMoves": by_seeker(&|slot| tracker.seeker_goals(slot)),
        "steps": taken.iter().map(|&(slot, goal)| step(board, slot, goal)).collect::<Value>(),
        "openSteps": by_seeker(&|slot| tracker.open_steps(taken, slot)),
        "captures": searched.into_iter().map(|at| hider_move(board, &Event::Caught(at))).collect::<Value>(),
        "likely": tracker.likely(),
        "history": tracker.moments().windows(2).filter_map(|pair| happening(tracker, &pair[0], &pair[1])).collect::<Value>(),
    })
}

pub(crate) fn advice(board: &Board, advice: &Advice) -> Value {
    let moves = |advice: &Advice| -> Vec<Value> {
        match &advice.events[..] {
            // A start needs no order.
            [Event::Seekers(goals)] if advice.order.is_empty() => {
                goals.iter().enumerate().map(|(slot, &goal)| step(board, slot, goal)).collect()
            }
            [Event::Seekers(goals)] => {
                advice.order.iter().map(|&slot| step(board, slot, goals[slot])).collect()
            }
            events => events.iter().map(|event| hider_move(board, event)).collect(),
        }
    };
    let ends = |event: &Event| match event {
        Event::Start(at) | Event::Seen(at) | Event::Caught(at) => vec![*at],
        Event::Hider { at, .. } => at.iter().copied().collect(),
        Event::Seekers(goals) => goals.iter().map(|goal| goal.to).collect(),
    };
    let mut fields = advice_json(board, advice);
    fields["standing"] = json!(outlook(advice));
    fields["records"] = advice.runners_up.iter().map(record).collect();
    fields["vertices"] = advice.events.iter().flat_map(ends).collect();
    fields["turns"] = [advice].into_iter().chain(&advice.runners_up).map(moves).collect();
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
