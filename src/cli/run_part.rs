//! `sy run-part`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::limit_args::LimitArgs;
use super::outputs::{Claims, Lock};
use super::text::rounded_seconds;
use super::{Status, console};
use crate::error::{Error, Result, bail};
use crate::files;
use crate::limits::{Budget, Halt, Stop, unless_failed};
use crate::solve::{Solver, record_file};
use crate::split::moves::job::Results;
use crate::split::moves::{Progress, Split};
use crate::split::waves::Ending;
use crate::split::{Document, folder};

/// Run one job of `sy split`, or go on where its last run ended
#[derive(clap::Args)]
#[command(after_help = "Example:
  sy run-part jobs/part-3.json --threads 1")]
pub(super) struct Args {
    /// A job that `sy split` wrote
    job: PathBuf,
    /// Where the result goes [default: beside the job, as part-N.result]
    #[arg(long, value_name = "FILE")]
    result: Option<PathBuf>,
    /// Print how it ended as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    if files::is_standard(&args.job) && args.result.is_none() {
        bail!("a job on standard input needs --result");
    }
    let unknown = args.json.then(|| json!({"part": null, "parts": null, "finished": false, "seconds": 0.0}));
    let document = args.limits.while_reading(unknown, || Document::read(&args.job))?;
    let path = args.result.clone().unwrap_or_else(|| folder::result_of(&args.job));
    let claim = || {
        crate::solve::checkpoint::ensure_storable(&path)?;
        let game_files = [folder::MANIFEST, folder::INSTANCE].map(|name| args.job.with_file_name(name));
        Claims::default()
            .reading([&args.job], "job")
            .reading(game_files, "game")
            .writing([&path], "result")?;
        Lock::on(&path)
    };
    let (mut report, name, Ending { seconds, stopped }) = match document {
        Document::Moves(split, Some(part)) => {
            let (_lock, mut progress, budget) =
                (claim()?, split.fresh_progress(part), args.limits.limits().start());
            let stopped = unless_failed(work(&split, part, &path, &mut progress, &budget))?.err();
            let ending = Ending { seconds: progress.seconds, stopped };
            (json!({"part": part, "parts": split.parts}), format!("Part {part} of {}", split.parts), ending)
        }
        Document::Waves(split, Some(job)) => {
            let (_lock, folder) = (claim()?, args.job.parent().unwrap_or(Path::new("")));
            let in_job = |error: Error| error.or_in_file(&args.job);
            let tell = |kind: &str, message| console::say(kind, message);
            let ending =
                split.run(&job, [folder, &path], &tell, &args.limits.limits().start()).map_err(in_job)?;
            let report = json!({"part": job.part, "parts": split.parts, "wave": job.wave});
            (report, format!("Part {}, of wave {},", job.part, job.wave), ending)
        }
        _ => bail!(
            "{}: this describes the whole split; the jobs are part-1.json and so on",
            files::label(&args.job)
        ),
    };
    let seconds = rounded_seconds(seconds);
    (report["finished"], report["seconds"]) = (json!(stopped.is_none()), json!(seconds));
    match stopped {
        _ if args.json => console::print_json(report),
        None => console::print(format_args!("{name} is finished, after {seconds:.3} s.\n")),
        Some(stop) => console::print(format_args!("{name} is not finished: {stop}.\n")),
    }?;
    Ok(if stopped.is_some() { Status::Undecided } else { Status::Answered })
}

fn work(
    split: &Split,
    part: usize,
    path: &Path,
    progress: &mut Progress,
    budget: &Budget,
) -> std::result::Result<(), Halt> {
    let results = Results::new(split);
    let solver;
    (*progress, solver) = resume(split, &results, part, path, budget)?;
    let Some(mut solver) = solver else { return Ok(()) };
    let header = results.header(part);
    let save =
        |progress: &Progress, solver: &Solver| record_file::write(path, &header, Some(progress), solver);
    let ending = split.run_part(part, progress, &mut solver, budget, |progress, solver| {
        if let Err(error) = save(progress, solver) {
            console::say("warning", format_args!("no progress was saved: {error}"));
        }
    });
    save(progress, &solver)?;
    ending
}

/// The saved progress, with a solver that knows its proofs unless the part is finished. A result
/// that cannot be used is why the part is run again, so then it starts afresh.
fn resume(
    split: &Split,
    results: &Results,
    part: usize,
    path: &Path,
    budget: &Budget,
) -> std::result::Result<(Progress, Option<Solver>), Stop> {
    if path.exists() {
        let restored = match results.verified(part, path, budget) {
            Ok(progress) if progress.finished => return Ok((progress, None)),
            Ok(progress) => {
                let mut solver = split.solver(budget)?;
                results.restore(part, path, &mut solver, budget).map(|count| (count, progress, solver))
            }
            Err(halt) => Err(halt),
        };
        match restored {
            Ok((count, progress, solver)) => {
                console::notes([format!("{}: resuming from {count} records", path.display())]);
                return Ok((progress, Some(solver)));
            }
            Err(Halt::Stopped(stop)) => return Err(stop),
            Err(Halt::Failed(error)) => {
                console::notes([format!("{}: {error}; starting afresh", path.display())])
            }
        }
    }
    Ok((split.fresh_progress(part), Some(split.solver(budget)?)))
}
