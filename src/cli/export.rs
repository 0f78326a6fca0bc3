//! `sy export`

use std::io::{self, Write};

use super::instance_args::InstanceArgs;
use super::limit_args::LimitArgs;
use super::{Status, console};
use crate::error::Result;
use crate::game::Game;
use crate::reduce::{self, Export, dimacs};

/// Write a game as DIMACS CNF, or as QDIMACS if the hider is ever shown
///
/// The formula is true exactly when the seekers win. Its comments say which variable stands for
/// which move.
#[derive(clap::Args)]
#[command(after_help = "Example:
  sy export instances/fork.json | depqbf
  sy export game.json --show none | cadical > model.txt
  sy check game.json --show none --model model.txt")]
pub(super) struct Args {
    #[command(flatten)]
    instance: InstanceArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let game = args.instance.load()?;
    let last = reduce::exportable(&game)?;
    match reduce::export(&game, last, &args.limits.limits().start()) {
        Ok(export) => console::stream(|out| write(out, &game, &export)).map(|()| Status::Answered),
        Err(stop) => {
            console::say("stopped", format_args!("{stop} before the formula was complete"));
            Ok(Status::Undecided)
        }
    }
}

fn write(out: &mut dyn Write, game: &Game, export: &Export) -> io::Result<()> {
    let name = |vertex| serde_json::Value::from(game.board().name(vertex));
    writeln!(out, "c Scotland Yard: true exactly when the seekers win.")?;
    writeln!(out, "c move VARIABLE ROUND SEEKER VERTEX: the seeker stands there after that round")?;
    for step in &export.moves {
        writeln!(out, "c move {} {} {} {}", step.variable, step.round, step.seeker + 1, name(step.vertex))?;
    }
    if !export.shows.is_empty() {
        writeln!(out, "c show ROUND LITERALS VERTEX: the hider is seen there in that round")?;
    }
    for show in &export.shows {
        for (place, &vertex) in show.vertices.iter().enumerate() {
            write!(out, "c show {}", show.round)?;
            show.spelling(place).try_for_each(|literal| write!(out, " {literal}"))?;
            writeln!(out, " {}", name(vertex))?;
        }
    }
    if export.quantified {
        dimacs::write_qbf(out, &export.formula, &[])
    } else {
        dimacs::write_cnf(out, &export.formula.matrix, &[])
    }
}
