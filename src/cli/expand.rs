//! `sy expand`

use super::instance_args::InstanceArgs;
use super::limit_args::LimitArgs;
use super::{Status, console};
use crate::error::{Result, bail};
use crate::limits::Stop;
use crate::subset::Counterpart;
use crate::view::counterpart::{write_dot, write_json};

/// Write out the perfect-information counterpart of a game (the subset construction)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sy expand instances/fork.json --format dot | dot -Tsvg > fork.svg")]
pub(super) struct Args {
    /// How to write it
    #[arg(long, value_enum, default_value = "json")]
    format: Notation,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Refuse a counterpart with more nodes than this
    #[arg(long, value_name = "N", default_value_t = 200_000)]
    max_nodes: usize,
    #[command(flatten)]
    instance: InstanceArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Notation {
    Json,
    Dot,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let game = args.limits.while_reading(None, || args.instance.load())?;
    let budget = args.limits.limits().start();
    let mut counterpart = Counterpart::start(&game, args.max_nodes);
    loop {
        budget.report(|| format!("{} nodes", counterpart.len()));
        match counterpart.grow(&budget) {
            Ok(true) => {}
            Ok(false) => break,
            Err(Stop::Exhausted) => {
                bail!(
                    "the counterpart has more than {} nodes: raise --max-nodes, or cut the game with --rounds",
                    args.max_nodes
                )
            }
            Err(stop) => {
                console::notes([format!("nothing was written: {stop}")]);
                return Ok(Status::Undecided);
            }
        }
    }
    console::stream(|out| match args.format {
        Notation::Json => write_json(&game, &counterpart, out),
        Notation::Dot => write_dot(&game, &counterpart, out),
    })?;
    Ok(Status::Answered)
}
