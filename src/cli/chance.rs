//! `sy chance`

use std::path::PathBuf;

use super::chance_args::ChanceArgs;
use super::instance_args::InstanceArgs;
use super::limit_args::LimitArgs;
use super::text;
use super::{Status, console};
use crate::chance;
use crate::error::Result;
use crate::files;

/// Bound the chance of a capture when none is certain
#[derive(clap::Args)]
#[command(after_help = "The exit status is 3 if a limit leaves the bounds more than the gap apart.

Examples:
  sy chance instances/fork.json --show none
  sy chance instances/fork.json --show none --against random --certificate chance.json")]
pub(super) struct Args {
    #[command(flatten)]
    question: ChanceArgs,
    /// Write a proof of both bounds that `sy check` verifies; a name that ends in .gz or .xz is compressed
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    instance: InstanceArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let options = args.question.options().certificate(args.certificate.is_some()).line(true);
    let unknown = args.json.then(|| text::chance::unknown(options.against));
    let game = args.limits.while_reading(unknown, || args.instance.load())?;
    args.instance.claims(game.board()).writing(&args.certificate, "certificate")?;
    let found = chance::solve(&game, &options, &args.limits.limits())?;
    let written =
        args.certificate.as_ref().zip(found.certificate.as_ref()).map(|(path, proof)| proof.save(path));
    match args.certificate.as_deref() {
        Some(path) if files::is_standard(path) => {
            console::notes([text::chance::verdict(&found, options.gap)])
        }
        _ if args.json => console::print_json(text::chance::json(game.board(), &found))?,
        _ => console::print(text::chance::report(game.board(), &found, options.gap))?,
    }
    let unproved = options.certificate && written.transpose()?.is_none();
    console::notes(
        found.stopped.filter(|_| unproved).map(|stop| format!("no certificate was written: {stop}")),
    );
    // The process is about to end, and freeing a large proof would only delay that.
    std::mem::forget(found.certificate);
    Ok(if found.stopped.is_some() { Status::Undecided } else { Status::Answered })
}
