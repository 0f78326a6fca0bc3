//! `sy merge`

use std::path::PathBuf;

use super::limit_args::LimitArgs;
use super::outputs::Claims;
use super::text::merge::Merged;
use super::text::outcome;
use super::{Status, console};
use crate::error::{Error, Result, bail};
use crate::files;
use crate::game::Bracket;
use crate::limits::{Budget, Halt, unless_failed};
use crate::solve::{Engine, Outcome, Solver};
use crate::split::job::{self, Results};
use crate::split::{Merger, Split};

/// Combine the results of a split game into one verdict and one certificate
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sy merge jobs --certificate proof.json && sy check jobs/instance.json proof.json
  sy merge jobs --list | parallel sy run-part {}")]
pub(super) struct Args {
    /// The folder that `sy split` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Write a proof that `sy check` verifies; a name that ends in .gz or .xz is compressed
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Answer from the results at hand, if they are enough, although some parts are not finished
    #[arg(long)]
    partial: bool,
    /// Print only the jobs to run again, one a line
    #[arg(long, conflicts_with_all = ["json", "certificate", "partial"])]
    list: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let manifest = args.folder.join(job::MANIFEST);
    if !manifest.exists() {
        bail!(
            "{}: this is not a folder that `sy split` wrote: it has no {}",
            args.folder.display(),
            job::MANIFEST
        );
    }
    let (split, _) = args
        .limits
        .while_reading(args.json.then(|| outcome::unknown(Engine::Auto)), || job::read(&manifest))?;
    let jobs = (1..=split.parts).map(|part| job::job_path(&args.folder, part));
    let claims =
        Claims::default().reading([job::MANIFEST, job::INSTANCE].map(|name| args.folder.join(name)), "game");
    let claims = claims
        .reading(jobs.clone().map(|job| job::result_path(&job)), "result of a part")
        .reading(jobs, "job");
    claims.writing(&args.certificate, "certificate")?;
    let budget = args.limits.limits().start();
    let outcome = Outcome::new(&split.game, Bracket::OPEN, Engine::Auto, 0.0);
    let mut merged = Merged { outcome, parts: split.parts, again: Vec::new(), part_seconds: 0.0 };
    if let Err(stop) = unless_failed(merge(args, &split, &mut merged, &budget))? {
        merged.outcome.stopped = Some(stop);
    }
    merged.outcome.seconds = budget.elapsed().as_secs_f64();
    let Merged { outcome, again, .. } = &merged;
    let written =
        args.certificate.as_ref().zip(outcome.certificate.as_ref()).map(|(path, proof)| proof.save(path));
    match args.certificate.as_deref() {
        Some(path) if files::is_standard(path) => console::notes(merged.report().lines()),
        _ if args.list => console::stream(|out| {
            again
                .iter()
                .try_for_each(|&(part, _)| writeln!(out, "{}", job::job_path(&args.folder, part).display()))
        })?,
        _ if args.json => console::print_json(merged.json())?,
        _ => console::print(merged.report())?,
    }
    let unproved = args.certificate.is_some() && written.transpose()?.is_none();
    if let Some(stop) = outcome.stopped.filter(|_| unproved || args.list) {
        console::notes([format!(
            "{}: {stop}",
            if args.list { "the list is not whole" } else { "no certificate was written" }
        )]);
    }
    Ok(if outcome.winner.is_none() || unproved { Status::Undecided } else { Status::Answered })
}

fn merge(args: &Args, split: &Split, merged: &mut Merged, budget: &Budget) -> std::result::Result<(), Halt> {
    let (results, mut merger, mut used) = (Results::new(split), Merger::new(split), Vec::new());
    for part in 1..=split.parts {
        budget.report(|| format!("reading part {part} of {}", split.parts));
        let path = job::result_path(&job::job_path(&args.folder, part));
        match results.verified(part, &path, budget) {
            Ok(progress) => {
                merger.add(part, &progress);
                merged.part_seconds += progress.seconds;
                merged.again.extend((!progress.finished).then(|| (part, Error::new("it is not finished"))));
                used.push((part, path));
            }
            Err(Halt::Failed(_)) if !path.exists() => {
                merged.again.push((part, Error::new("it has no result")))
            }
            Err(Halt::Failed(error)) => merged.again.push((part, error)),
            Err(stopped) => return Err(stopped),
        }
    }
    if merged.again.is_empty() || args.partial {
        merged.outcome = merger.outcome(budget);
    }
    if args.certificate.is_none() || merged.outcome.winner.is_none() {
        return Ok(());
    }
    let parts = |solver: &mut Solver| {
        used.iter().try_for_each(|(part, path)| {
            budget.report(|| format!("reading the proofs of part {part} of {}", split.parts));
            let restored = results.restore(*part, path, solver, budget);
            restored.map(drop).map_err(|halt| halt.map_error(|error| error.in_file(path)))
        })
    };
    let in_folder = |error: Error| if error.file().is_some() { error } else { error.in_file(&args.folder) };
    merged.outcome = merger.certify(&parts, budget).map_err(in_folder)?;
    Ok(())
}
