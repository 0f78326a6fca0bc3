//! `sy run-part`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::limit_args::LimitArgs;
use super::{Status, console};
use crate::error::{Result, bail};
use crate::files;
use crate::limits::{Budget, Stop};
use crate::solve::{Session, records};
use crate::split::job::{self, Results};
use crate::split::{Progress, Split};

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
    let (split, Some(part)) = job::read(&args.job)? else {
        bail!(
            "{}: this describes the whole split; the jobs are part-1.json and so on",
            files::label(&args.job)
        );
    };
    let path = args.result.clone().unwrap_or_else(|| job::result_path(&args.job));
    super::checkpoint::ensure_storable(&path)?;
    if path.canonicalize().is_ok_and(|path| args.job.canonicalize().ok() == Some(path)) {
        bail!("{}: the result would overwrite the job", path.display());
    }
    let mut progress = split.fresh_progress(part);
    let stopped = work(&split, part, &path, &mut progress, &args.limits.limits().start())?.err();
    let (parts, seconds) = (split.parts, (progress.seconds * 1e6).round() / 1e6);
    match stopped {
        _ if args.json => console::print_json(
            &json!({"part": part, "parts": parts, "finished": stopped.is_none(), "seconds": seconds}),
        ),
        None => console::print(format_args!("Part {part} of {parts} is finished, after {seconds:.3} s.\n")),
        Some(stop) => console::print(format_args!("Part {part} of {parts} is not finished: {stop}.\n")),
    }?;
    Ok(if stopped.is_some() { Status::Undecided } else { Status::Answered })
}

fn work(
    split: &Split,
    part: usize,
    path: &Path,
    progress: &mut Progress,
    budget: &Budget,
) -> Result<std::result::Result<(), Stop>> {
    let results = Results::new(split);
    let mut session = match resume(split, &results, part, path, budget) {
        Ok((saved, session)) => {
            *progress = saved;
            let Some(session) = session else { return Ok(Ok(())) };
            session
        }
        Err(stop) => return Ok(Err(stop)),
    };
    let header = results.header(part);
    let save =
        |progress: &Progress, session: &Session| records::write(path, &header, Some(progress), session);
    let ending = split.run_part(part, progress, &mut session, budget, |progress, session| {
        if let Err(error) = save(progress, session) {
            console::say("warning", format_args!("no progress was saved: {error}"));
        }
    });
    save(progress, &session).map(|()| ending)
}

/// The saved progress, with a session that knows its proofs unless the part is finished. A result
/// that cannot be used is why the part is run again, so then it starts afresh.
fn resume(
    split: &Split,
    results: &Results,
    part: usize,
    path: &Path,
    budget: &Budget,
) -> std::result::Result<(Progress, Option<Session>), Stop> {
    if path.exists() {
        let restored = match results.verified(part, path, budget)? {
            Ok(progress) if progress.finished => return Ok((progress, None)),
            Ok(progress) => {
                let mut session = split.session(budget)?;
                results.restore(part, path, &mut session, budget)?.map(|count| (count, progress, session))
            }
            Err(error) => Err(error),
        };
        match restored {
            Ok((count, progress, session)) => {
                console::notes([format!("{}: resuming from {count} records", path.display())]);
                return Ok((progress, Some(session)));
            }
            Err(error) => console::notes([format!("{}: {error}; starting afresh", path.display())]),
        }
    }
    Ok((split.fresh_progress(part), Some(split.session(budget)?)))
}
