//! The perfect-information counterpart, written out as JSON or DOT.

use std::io::{self, Write};

use serde_json::json;

use crate::files::escape::dot_string;
use crate::game::{Game, Position, Seeker, Side};
use crate::subset::Counterpart;

fn names<'g>(game: &'g Game, position: &Position) -> (Vec<&'g str>, Vec<&'g str>) {
    let board = game.board();
    let seekers = position.team.iter().map(|seeker| board.name(seeker.at())).collect();
    (seekers, position.belief.iter().map(|&vertex| board.name(vertex)).collect())
}

/// The seeker's tickets for each transport that it pays for.
fn tickets(game: &Game, seeker: Seeker) -> impl Iterator<Item = (&str, u32)> {
    let board = game.board();
    board.transports().filter_map(move |by| Some((board.transport_name(by), game.tickets_left(seeker, by)?)))
}

pub(crate) fn write_json(game: &Game, counterpart: &Counterpart, out: &mut dyn Write) -> io::Result<()> {
    let rules = game.rules();
    write!(out, "{{\"start\":0,\"nodes\":[")?;
    for index in 0..counterpart.len() {
        let position = counterpart.position(index);
        let (seekers, belief) = names(game, position);
        let mut node = json!({
            "owner": position.to_move,
            "round": position.round,
            "seekers": seekers,
            "belief": belief,
            "next": counterpart.next(index),
        });
        if game.purse_bits() > 0 {
            node["tickets"] = position
                .team
                .iter()
                .map(|&seeker| serde_json::Value::from_iter(tickets(game, seeker)))
                .collect();
        }
        if rules.black_tickets > 0 || rules.double_moves > 0 {
            node["black_tickets"] = position.reserve.black.into();
            node["double_moves"] = position.reserve.doubles.into();
        }
        write!(out, "{}\n{node}", if index == 0 { "" } else { "," })?;
    }
    writeln!(out, "\n]}}")
}

/// Boxes are the seekers' positions and ellipses the hider's; a capture is filled.
pub(crate) fn write_dot(game: &Game, counterpart: &Counterpart, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "digraph counterpart {{\n  rankdir=LR;")?;
    for index in 0..counterpart.len() {
        let position = counterpart.position(index);
        let (seekers, belief) = names(game, position);
        let mut label = format!(
            "round {}\nseekers {}\nU = {{{}}}",
            position.round,
            seekers.join(", "),
            belief.join(", ")
        );
        for &seeker in position.team.iter().filter(|_| game.purse_bits() > 0) {
            let held: Vec<_> = tickets(game, seeker).map(|(name, count)| format!("{count} {name}")).collect();
            label += &format!(
                "\n{}: {}",
                game.board().name(seeker.at()),
                if held.is_empty() { "free".into() } else { held.join(", ") }
            );
        }
        if position.reserve != Default::default() {
            label += &format!("\n{} black, {} double", position.reserve.black, position.reserve.doubles);
        }
        let shape = if position.to_move == Side::Seekers { "box" } else { "ellipse" };
        let fill = if belief.is_empty() { ", style=filled" } else { "" };
        writeln!(out, "  {index} [label={}, shape={shape}{fill}];", dot_string(&label))?;
        counterpart.next(index).iter().try_for_each(|next| writeln!(out, "  {index} -> {next};"))?;
    }
    writeln!(out, "}}")
}
