//! `sy solve`

use std::path::PathBuf;

use super::checkpoint::CheckpointFile;
use super::instance_args::InstanceArgs;
use super::limit_args::LimitArgs;
use super::{Status, console};
use crate::error::{Result, bail};
use crate::formats::file;
use crate::solve::{Engine, Options, Technique, solve_within};
use crate::study::checkpoint;
use crate::view;

/// Find out who wins a game, by which round, and how
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sy solve instances/fork.json
  sy solve instances/fork.json --show none --certificate escape.json")]
pub(super) struct Args {
    /// Ask only who wins, not for the least capture round
    #[arg(long)]
    decide: bool,
    /// How to solve it
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
    /// Write a proof that `sy check` verifies; a name that ends in .gz is compressed
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Save progress in this file as the search goes on, and resume from it if it exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Switch techniques off, to measure what they are worth
    #[arg(long, value_enum, value_delimiter = ',', value_name = "TECHNIQUE")]
    without: Vec<Technique>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    instance: InstanceArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let game = args.instance.load()?;
    if let Some(path) = &args.certificate {
        file::ensure_writable(path)?;
        if path
            .canonicalize()
            .is_ok_and(|path| args.instance.instance.canonicalize().is_ok_and(|instance| instance == path))
        {
            bail!("{}: the certificate would overwrite the instance", file::label(path));
        }
    }
    let (engine, decide, certificate) = (args.engine, args.decide, args.certificate.is_some());
    let options = Options { engine, decide, certificate, line: !args.json, without: args.without };
    let budget = args.limits.limits().start();
    let outcome = match &args.checkpoint {
        Some(path) if args.certificate.as_ref() == Some(path) => {
            bail!("{}: the certificate would overwrite the checkpoint", file::label(path))
        }
        Some(path) => checkpoint::solve(&game, &options, &budget, &CheckpointFile::new(path, &game)?)?,
        None => solve_within(&game, &options, &budget)?,
    };
    let written =
        args.certificate.as_ref().zip(outcome.certificate.as_ref()).map(|(path, proof)| proof.save(path));
    match args.certificate.as_deref() {
        Some(path) if file::is_standard(path) => console::notes([view::outcome::verdict(&outcome)]),
        _ if args.json => console::print_json(&view::outcome::result(&outcome))?,
        _ => console::print(view::outcome::report(&game, &outcome))?,
    }
    let unproved = certificate && written.transpose()?.is_none();
    if let Some(stop) = outcome.stopped.filter(|_| unproved) {
        console::notes([format!("no certificate was written: {stop}")]);
    }
    Ok(if outcome.winner.is_none() || unproved { Status::Undecided } else { Status::Answered })
}
