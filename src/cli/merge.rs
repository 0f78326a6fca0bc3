//! `sy merge`

use std::path::PathBuf;

use super::limit_args::LimitArgs;
use super::outputs::{Claims, Lock};
use super::text::merge::Merged;
use super::text::outcome;
use super::{Status, console};
use crate::error::{Error, Result, bail};
use crate::files;
use crate::game::Bracket;
use crate::limits::{Budget, Halt, Stop, unless_failed};
use crate::solve::{Engine, Outcome, Solver};
use crate::split::moves::job::Results;
use crate::split::moves::{Merger, Split};
use crate::split::waves::{self, Standing, Wanted};
use crate::split::{Document, folder};

/// Combine the results of a split game into one verdict and one certificate, or into the next wave of jobs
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
    /// Print only the jobs that must run, one a line
    #[arg(long, conflicts_with_all = ["json", "certificate", "partial"])]
    list: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let manifest = args.folder.join(folder::MANIFEST);
    if !manifest.exists() {
        bail!(
            "{}: this is not a folder that `sy split` wrote: it has no {}",
            args.folder.display(),
            folder::MANIFEST
        );
    }
    let unknown = args.json.then(|| outcome::unknown(Engine::Auto));
    let document = args.limits.while_reading(unknown, || Document::read(&manifest))?;
    if let Some(certificate) = &args.certificate {
        let entries = args.folder.read_dir().map_err(|error| files::io_error(&args.folder, &error))?;
        let is_of_a_part = |path: &PathBuf| path.file_name().is_some_and(folder::is_of_a_part);
        let to_come = certificate.file_name().map(|name| args.folder.join(name));
        let parts = entries.flatten().map(|entry| entry.path()).chain(to_come).filter(is_of_a_part);
        let game = [folder::MANIFEST, folder::INSTANCE].map(|name| args.folder.join(name));
        let claims = Claims::default().reading(game, "game").reading(parts, "job, result or plan");
        claims.writing(&args.certificate, "certificate")?;
    }
    let budget = args.limits.limits().start();
    let mut merged = match document {
        Document::Moves(split, _) => {
            let outcome = Outcome::new(&split.game, Bracket::OPEN, Engine::Auto, 0.0);
            let mut merged =
                Merged { outcome, parts: split.parts, again: Vec::new(), part_seconds: 0.0, course: None };
            let stopped = unless_failed(merge(args, &split, &mut merged, &budget))?.err();
            merged.outcome.stopped = stopped.or(merged.outcome.stopped);
            merged
        }
        Document::Waves(split, _) => {
            let _lock = Lock::on(&manifest)?;
            merge_waves(args, &split, &budget)?
        }
    };
    merged.outcome.seconds = budget.elapsed().as_secs_f64();
    let Merged { outcome, again, .. } = &merged;
    let written =
        args.certificate.as_ref().zip(outcome.certificate.as_ref()).map(|(path, proof)| proof.save(path));
    match args.certificate.as_deref() {
        Some(path) if files::is_standard(path) => console::notes(merged.report().lines()),
        _ if args.list => {
            console::notes(merged.news());
            let mut jobs = again.iter().map(|&(part, _)| folder::job_path(&args.folder, part));
            console::stream(|out| jobs.try_for_each(|job| writeln!(out, "{}", job.display())))?;
        }
        _ if args.json => console::print_json(merged.json())?,
        _ => console::print(merged.report())?,
    }
    let unproved = args.certificate.is_some() && written.transpose()?.is_none();
    console::notes(outcome.stopped.filter(|_| unproved || args.list).map(|stop| match stop {
        _ if unproved => format!("no certificate was written: {stop}"),
        Stop::Exhausted => format!("no job is left: {stop}"),
        _ => format!("the list is not whole: {stop}"),
    }));
    let status = if outcome.winner.is_none() || unproved { Status::Undecided } else { Status::Answered };
    // The process is about to end, and freeing a large proof would only delay that.
    std::mem::forget(merged);
    Ok(status)
}

fn merge_waves(args: &Args, split: &waves::Split, budget: &Budget) -> Result<Merged> {
    let (wanted, mut standing) =
        (Wanted { partial: args.partial, certificate: args.certificate.is_some() }, Standing::default());
    let ending = unless_failed(split.merge(&args.folder, wanted, &mut standing, budget));
    let stopped = ending.map_err(|error| error.or_in_file(&args.folder))?.err();
    let Standing { proved, certificate, again, course } = standing;
    let outcome =
        Outcome { certificate, stopped, ..Outcome::new(&split.game, proved, split.shared.engine(), 0.0) };
    Ok(Merged {
        outcome,
        parts: course.parts,
        again,
        part_seconds: course.part_seconds,
        course: Some(course),
    })
}

fn merge(args: &Args, split: &Split, merged: &mut Merged, budget: &Budget) -> std::result::Result<(), Halt> {
    let (results, mut merger, mut used) = (Results::new(split), Merger::new(split), Vec::new());
    for part in 1..=split.parts {
        budget.report(|| format!("reading part {part} of {}", split.parts));
        let path = folder::result_path(&args.folder, part);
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
    merged.outcome = merger.certify(&parts, budget).map_err(|error| error.or_in_file(&args.folder))?;
    Ok(())
}
