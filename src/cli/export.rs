//! `sy export`

use std::io::{self, Write};
use std::path::PathBuf;

use super::instance_args::InstanceArgs;
use super::limit_args::LimitArgs;
use super::{Status, console};
use crate::error::Result;
use crate::files;
use crate::game::Game;
use crate::reduce::{self, Export, dimacs};

/// Write a game as DIMACS CNF, or as QDIMACS if the hider can be seen
///
/// The formula is true exactly when the seekers win. Its comments say which variable stands for
/// which move.
#[derive(clap::Args)]
#[command(after_help = "Example:
  sy export instances/fork.json | depqbf
  sy export game.json --show none | cadical > model.txt
  sy check game.json --show none --model model.txt")]
pub(super) struct Args {
    /// Write to this file
    #[arg(short, long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: PathBuf,
    #[command(flatten)]
    instance: InstanceArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let game = args.limits.while_reading(None, || args.instance.load())?;
    args.instance.claims(game.board()).writing([&args.output], "formula")?;
    let last = reduce::exportable(&game)?;
    match reduce::export(&game, last, &args.limits.limits().start()) {
        Ok(export) => {
            files::write_whole(&args.output, |out| write(out, &game, &export)).map(|()| Status::Answered)
        }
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
    if game.rules().sight.is_some() {
        writeln!(
            out,
            "c glimpse ROUND LITERALS VERTEX: he is seen there before his move; null is out of view"
        )?;
    }
    for show in &export.shows {
        for (place, &vertex) in show.vertices.iter().enumerate() {
            write!(out, "c {} {}", if show.is_glimpse { "glimpse" } else { "show" }, show.round)?;
            show.spelling(place).try_for_each(|literal| write!(out, " {literal}"))?;
            writeln!(out, " {}", vertex.map(name).unwrap_or_default())?;
        }
    }
    if export.quantified {
        dimacs::write_qbf(out, &export.formula, &[])
    } else {
        dimacs::write_cnf(out, &export.formula.matrix, &[])
    }
}
