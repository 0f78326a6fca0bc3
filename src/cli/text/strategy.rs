//! The winner's half of a certificate, with names in place of its numbers.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use crate::game::{Game, Observation, Side, Sighting};
use crate::proof::certificate::{Fact, Index, Reply, StrategyNode};
use crate::proof::strategy::{by_observation, steps};
use crate::proof::{Certificate, Checked, Lists};

/// The strategy must not hand over to a table.
pub(crate) fn named(game: &Game, Certificate(document): &Certificate) -> Checked<Value> {
    let (board, lists) = (game.board(), Lists::new(game, document));
    let names = |indices: &[Index]| {
        Ok(Value::from_iter(lists.vertices(indices)?.into_iter().map(|at| board.name(at))))
    };
    let sighting =
        |Sighting { ticket, at }| json!({"ticket": ticket.name(board), "at": at.map(|at| board.name(at))});
    let reply = |(seen, node): (Observation, usize)| {
        let (glimpse, moves) =
            (seen.glimpse.map(|at| board.name(at)), Value::from_iter(seen.moves().map(sighting)));
        json!({"seen": seen.describe(board), "node": node, "glimpse": glimpse, "moves": moves})
    };
    let replies = |replies: &[Reply]| {
        Ok(Value::from_iter(by_observation(game, &lists, replies)?.into_iter().map(reply)))
    };
    let node = |(number, node): (usize, &StrategyNode)| {
        let by = Value::from_iter(
            steps(game, &lists, node)?.1.iter().map(|step| step.by.map(|by| board.transport_name(by))),
        );
        let [from, to, replies]: [Checked<Value>; 3] =
            [names(&node.from), names(&node.to), replies(&node.replies)];
        Ok(json!({"node": number, "from": from?, "to": to?, "by": by, "replies": replies?}))
    };
    let position = |fact: &Fact| {
        Ok(
            json!({"round": fact.round, "seekers": names(&fact.at)?, "possible": names(&fact.belief)?, "survives": fact.survives}),
        )
    };
    let mut value = json!({"winner": document.winner, "capture_by": document.capture_by});
    if let Some(moves) = &document.moves {
        super::extend(&mut value, json!({"start": moves.first(), "moves": moves}));
    } else if let Some(graph) = &document.strategy {
        let nodes = graph.nodes.iter().enumerate().map(node).collect::<Checked<Value>>()?;
        super::extend(
            &mut value,
            json!({"start": names(&graph.start)?, "replies": replies(&graph.replies)?, "nodes": nodes}),
        );
    } else if let Some(escape) = document.escape.as_ref().filter(|_| document.winner == Some(Side::Hider)) {
        value["positions"] = escape.facts.iter().map(position).collect::<Checked<Value>>()?;
    }
    Ok(value)
}

/// Writes an object with a line for each field, and for each entry of a list of lists or objects.
pub(crate) fn write(object: &Value, out: &mut dyn Write) -> io::Result<()> {
    for (place, (name, value)) in object.as_object().into_iter().flat_map(Map::iter).enumerate() {
        write!(out, "{}\n  \"{name}\": ", if place == 0 { "{" } else { "," })?;
        match value
            .as_array()
            .filter(|items| items.first().is_some_and(|item| item.is_array() || item.is_object()))
        {
            None => write!(out, "{value}")?,
            Some(items) => {
                for (place, item) in items.iter().enumerate() {
                    write!(out, "{}\n    {item}", if place == 0 { "[" } else { "," })?;
                }
                write!(out, "\n  ]")?;
            }
        }
    }
    writeln!(out, "\n}}")
}
