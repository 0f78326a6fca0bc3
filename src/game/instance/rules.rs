//! The forms of `rules`, in a file and on the command line.

use serde_json::Value;

use crate::error::{Error, Result};
use crate::files::json::{Json, Kind};
use crate::files::wording::{excerpt, unknown};
use crate::game::{Rules, Tickets};
use crate::graphs::legal_transport_name;

const NAMES: [&str; 14] = [
    "preset",
    "hider_may_pass",
    "seekers_may_pass",
    "seekers_block",
    "seekers_share",
    "transport_visible",
    "tickets",
    "black_tickets",
    "black_only",
    "double_moves",
    "turns",
    "sight",
    "seekers_moving",
    "seekers_fly",
];
const MAX_TRANSPORTS: usize = u16::MAX as usize;

/// Words of the names that papers give to a rule, and how to ask for it here.
const USUAL_NAMES: [(&[&str], &str); 3] = [
    (
        &["visibility", "vision", "radius", "view"],
        "limited visibility is the rule `sight`, as in --rule sight=1, with --show none",
    ),
    (
        &["lazy", "active"],
        "lazy cops are the rule `seekers_moving`, as in --rules cops --rule seekers_moving=1",
    ),
    (
        &["fly", "flying", "teleport", "helicopter", "helicopters", "hunter", "hunters", "rabbit"],
        "seekers who go anywhere are the rule `seekers_fly`, and Hunters and Rabbit is the preset `hunters`",
    ),
];

/// The refusal of a rule or a preset that was asked for by its usual name, which gives ours.
pub(crate) fn by_its_usual_name(what: &str, name: &str) -> Option<Error> {
    let lower = name.to_lowercase();
    let has = |word: &&str| lower.split(|letter: char| !letter.is_alphabetic()).any(|own| own == *word);
    let (_, advice) = USUAL_NAMES.iter().find(|(words, _)| words.iter().any(has))?;
    let is_ours = NAMES.contains(&name.replace('-', "_").as_str());
    (!is_ours).then(|| Error::new(format!("unknown {what} `{}`; {advice}", excerpt(name))))
}

pub(crate) fn preset(name: &str) -> Result<Rules> {
    let refusal =
        || by_its_usual_name("preset", name).unwrap_or_else(|| unknown("preset", name, &Rules::PRESETS));
    Rules::preset(name).ok_or_else(refusal)
}

pub(super) fn read(value: Json<'_>) -> Result<Rules> {
    let named = |name: Json<'_>| preset(&name.text()?).map_err(|error| name.locate(error));
    match value.kind() {
        Kind::Text => named(value),
        Kind::Object => {
            let object = value.object()?;
            let usual = object.fields().find_map(|(name, _)| by_its_usual_name("rule", name));
            usual.map_or_else(|| object.allow_only("rule", &NAMES), |error| Err(value.locate(error)))?;
            let mut rules = object.get("preset").map(named).transpose()?.unwrap_or_default();
            for (name, value) in object.fields().filter(|&(name, _)| name != "preset") {
                set_rule(&mut rules, name, value)?;
            }
            Ok(rules)
        }
        _ => Err(value.expected("the name of a preset, or an object of rules")),
    }
}

fn set_rule(rules: &mut Rules, name: &str, value: Json<'_>) -> Result<()> {
    match name {
        "hider_may_pass" => rules.hider_may_pass = value.boolean()?,
        "seekers_may_pass" => rules.seekers_may_pass = value.boolean()?,
        "seekers_block" => rules.seekers_block = value.boolean()?,
        "seekers_share" => rules.seekers_share = value.boolean()?,
        "transport_visible" => rules.transport_visible = value.boolean()?,
        "tickets" => rules.tickets.extend(tickets(value)?),
        "black_tickets" => rules.black_tickets = supply(value)?,
        "black_only" => {
            rules.black_only =
                value.list(MAX_TRANSPORTS, "transports", |item| transport(&item.text()?, item))?;
        }
        "double_moves" => rules.double_moves = supply(value)?,
        "turns" => rules.turns = count_or_null(value)?,
        "sight" => rules.sight = count_or_null(value)?,
        "seekers_moving" => rules.seekers_moving = count_or_null(value)?,
        "seekers_fly" => rules.seekers_fly = value.boolean()?,
        _ => {
            return Err(by_its_usual_name("rule", name).unwrap_or_else(|| unknown("rule", name, &NAMES[1..])));
        }
    }
    Ok(())
}

/// Sets a rule from the command line. The value is JSON, or `taxi:3,bus:2` for `tickets`, or
/// `ferry,bus` for `black_only`; `tickets.taxi` names one supply.
pub(crate) fn set_rule_from_text(rules: &mut Rules, name: &str, text: &str) -> Result<()> {
    if let Some(transport) = name.strip_prefix("tickets.") {
        return set_rule_from_text(rules, "tickets", &format!("{transport}:{text}"));
    }
    let name = name.replace('-', "_");
    let items = || text.split(',').map(str::trim).filter(|item| !item.is_empty());
    let scalar =
        |text: &str| serde_json::from_str(&text.to_lowercase()).unwrap_or_else(|_| Value::from(text));
    let json = match name.as_str() {
        _ if text.starts_with(['{', '[']) => text.to_owned(),
        "black_only" => Value::from_iter(items()).to_string(),
        "tickets" => {
            let supplies = items().map(|item| item.split_once([':', '=']).unwrap_or((item, "")));
            Value::from_iter(supplies.map(|(transport, count)| (transport, scalar(count)))).to_string()
        }
        _ => scalar(text).to_string(),
    };
    let value = Json::parse_fragment(&json).ok_or_else(|| Error::new("the value is not valid JSON"))?;
    set_rule(rules, &name, value)
}

fn supply(value: Json<'_>) -> Result<u32> {
    value.count(u32::MAX.into()).map(|count| count as u32)
}

fn count_or_null(value: Json<'_>) -> Result<Option<u32>> {
    (value.kind() != Kind::Null).then(|| supply(value)).transpose()
}

fn transport(written: &str, place: Json<'_>) -> Result<String> {
    legal_transport_name(written).map_err(|error| place.locate(error))
}

pub(super) fn tickets(value: Json<'_>) -> Result<Tickets> {
    let mut tickets = Tickets::new();
    for (written, count) in value.object()?.fields() {
        let supply = count_or_null(count)?;
        if tickets.insert(transport(written, count)?, supply).is_some() {
            return Err(count.error("this transport is given twice, under two of its names"));
        }
    }
    Ok(tickets)
}
