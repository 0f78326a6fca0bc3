//! Writes an instance that reads back as the same game, with vertices and seekers in their order.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use crate::files::json::quoted;
use crate::game::{HiderStart, Rules, Schedule, SeekerSetup, SeekerStart, Setup};
use crate::graphs::json::write_board;

pub(crate) fn write_instance(setup: &Setup, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{{")?;
    if let Some(name) = &setup.name {
        writeln!(out, "  \"name\": {},", quoted(name))?;
    }
    writeln!(out, "  \"hider\": {},", spaced(&hider(&setup.hider)))?;
    writeln!(out, "  \"seekers\": {},", spaced(&seekers(&setup.seekers)))?;
    writeln!(out, "  \"schedule\": {},", spaced(&schedule(&setup.schedule)))?;
    if setup.rules != Rules::default() {
        writeln!(out, "  \"rules\": {},", spaced(&rules(&setup.rules)))?;
    }
    write_board(&setup.board, out)?;
    writeln!(out, "}}")
}

/// The same as a line of JSON Lines.
pub(crate) fn write_on_one_line(setup: &Setup, out: &mut dyn Write) -> io::Result<()> {
    let mut text = Vec::new();
    write_instance(setup, &mut text)?;
    text.split(|&byte| byte == b'\n').try_for_each(|line| out.write_all(line.trim_ascii_start()))?;
    writeln!(out)
}

/// JSON on one line, with a space after each comma and colon.
fn spaced(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(spaced).collect::<Vec<_>>().join(", ")),
        Value::Object(fields) => {
            let fields = fields.iter().map(|(name, value)| format!("{}: {}", quoted(name), spaced(value)));
            format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
        }
        scalar => scalar.to_string(),
    }
}

fn hider(start: &HiderStart) -> Value {
    match start {
        HiderStart::Any => json!("any"),
        HiderStart::Among(names) if names.len() == 1 && names[0] != "any" => json!(names[0]),
        HiderStart::Among(names) => json!(names),
    }
}

fn seekers(start: &SeekerStart) -> Value {
    let seeker = |SeekerSetup { at, tickets }: &SeekerSetup| match tickets {
        Some(tickets) => json!({"at": at, "tickets": tickets}),
        None => json!(at),
    };
    match start {
        SeekerStart::At(seekers) => seekers.iter().map(seeker).collect(),
        SeekerStart::Anywhere(count) => json!(count),
        SeekerStart::Among { count, among } => json!({"count": count, "among": among}),
    }
}

fn schedule(schedule: &Schedule) -> Value {
    let letters: String = schedule.pattern().iter().map(|&shows| if shows { 's' } else { 'h' }).collect();
    match schedule.last() {
        None => json!({"repeat": letters}),
        Some(last) if schedule.always_shows() => json!({"repeat": letters, "rounds": last}),
        Some(last) => {
            let shows: Vec<_> = (1..=last).filter(|&round| schedule.shows(round)).collect();
            json!({"rounds": last, "show": shows})
        }
    }
}

/// The rules as the preset that needs the fewest changes, and those changes.
fn rules(rules: &Rules) -> Value {
    let presets = Rules::PRESETS.into_iter().filter_map(|name| Some((name, Rules::preset(name)?)));
    let (name, changes) = presets
        .filter(|(_, preset)| preset.tickets.keys().all(|transport| rules.tickets.contains_key(transport)))
        .map(|(name, preset)| (name, changes(&preset, rules)))
        .min_by_key(|(_, changes)| changes.len())
        .expect("`paper` has no tickets, so it always fits");
    match name {
        _ if changes.is_empty() => json!(name),
        "paper" => changes.into(),
        _ => [("preset".to_owned(), json!(name))].into_iter().chain(changes).collect(),
    }
}

fn changes(preset: &Rules, rules: &Rules) -> Map<String, Value> {
    let table = |rules: &Rules| {
        [
            ("hider_may_pass", json!(rules.hider_may_pass)),
            ("seekers_may_pass", json!(rules.seekers_may_pass)),
            ("seekers_block", json!(rules.seekers_block)),
            ("seekers_share", json!(rules.seekers_share)),
            ("transport_visible", json!(rules.transport_visible)),
            ("tickets", json!(rules.tickets)),
            ("black_tickets", json!(rules.black_tickets)),
            ("black_only", json!(rules.black_only)),
            ("double_moves", json!(rules.double_moves)),
            ("turns", json!(rules.turns)),
            ("sight", json!(rules.sight)),
            ("seekers_moving", json!(rules.seekers_moving)),
            ("seekers_fly", json!(rules.seekers_fly)),
        ]
    };
    let pairs = table(rules).into_iter().zip(table(preset));
    pairs.filter(|(ours, theirs)| ours != theirs).map(|((name, value), _)| (name.to_owned(), value)).collect()
}
