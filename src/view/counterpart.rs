//! The perfect-information counterpart, written out as JSON or DOT.

use std::io::{self, Write};

use ahash::AHashSet;
use serde_json::json;

use crate::files::escape::dot_string;
use crate::game::{Game, Position, Seeker, Side};
use crate::subset::Counterpart;

/// Who wins from each position, and how.
struct Solution<'c> {
    counterpart: &'c Counterpart,
    distances: Vec<Option<u32>>,
}

impl<'c> Solution<'c> {
    fn new(counterpart: &'c Counterpart) -> Self {
        Self { counterpart, distances: counterpart.distances() }
    }

    fn winner(&self, index: usize) -> Side {
        if self.distances[index].is_some() { Side::Seekers } else { Side::Hider }
    }

    /// A winning move, if the side to move has one. That of the seekers is a quickest.
    fn winning_move(&self, index: usize) -> Option<usize> {
        let mover = self.counterpart.position(index).to_move;
        let winning = self.counterpart.successors(index).filter(|&next| self.winner(next) == mover);
        winning.min_by_key(|&next| self.distances[next])
    }

    /// The moves of the winner's strategy from the start, and all of the loser's against it.
    fn strategy(&self) -> AHashSet<(usize, usize)> {
        let (mut moves, mut waiting, mut reached) = (AHashSet::new(), vec![0], AHashSet::from([0]));
        while let Some(from) = waiting.pop() {
            let chosen = self.winning_move(from);
            for to in self.counterpart.successors(from).filter(|&to| chosen.is_none_or(|chosen| chosen == to))
            {
                moves.insert((from, to));
                waiting.extend(reached.insert(to).then_some(to));
            }
        }
        moves
    }
}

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
    let (rules, solution) = (game.rules(), Solution::new(counterpart));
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
            "winner": solution.winner(index),
            "strategy": solution.winning_move(index),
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

const SEEKERS_WIN: &str = "#cfdcf7";
const CAPTURE: &str = "#1c3f94";
const HIDER_WINS: &str = "#ffe8b3";

pub(crate) fn write_dot(game: &Game, counterpart: &Counterpart, out: &mut dyn Write) -> io::Result<()> {
    let solution = Solution::new(counterpart);
    let strategy = solution.strategy();
    let (winners, losers) =
        if solution.winner(0) == Side::Seekers { ("seekers'", "hider's") } else { ("hider's", "seekers'") };
    writeln!(
        out,
        "digraph counterpart {{\n  rankdir=LR;\n  label=<<table border=\"0\" cellspacing=\"4\" cellpadding=\"4\">\n    \
         <tr><td bgcolor=\"{SEEKERS_WIN}\">the seekers can force a capture</td>\
         <td bgcolor=\"{CAPTURE}\"><font color=\"white\">caught: U is empty</font></td>\
         <td bgcolor=\"{HIDER_WINS}\">the hider wins (dashed)</td></tr>\n    \
         <tr><td colspan=\"3\">Box: the seekers move. Ellipse: the hider moves. U: where he may be.<br/>\
         Bold arrows: the {winners} winning strategy, and all of the {losers} moves against it.</td></tr>\n  </table>>;"
    )?;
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
        let fill = match solution.distances[index] {
            Some(0) => format!("style=filled, fillcolor=\"{CAPTURE}\", fontcolor=white"),
            Some(_) => format!("style=filled, fillcolor=\"{SEEKERS_WIN}\""),
            None => format!("style=\"filled,dashed\", fillcolor=\"{HIDER_WINS}\""),
        };
        writeln!(out, "  {index} [label={}, shape={shape}, {fill}];", dot_string(&label))?;
        for next in counterpart.successors(index) {
            let pen = if strategy.contains(&(index, next)) { "penwidth=3" } else { "color=gray60" };
            writeln!(out, "  {index} -> {next} [{pen}];")?;
        }
    }
    writeln!(out, "}}")
}
