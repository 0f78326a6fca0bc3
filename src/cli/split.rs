//! `sy split`

use std::path::PathBuf;

use serde_json::json;

use super::instance_args::InstanceArgs;
use super::{Status, console};
use crate::error::{Result, bail};
use crate::files;
use crate::files::wording::counted;
use crate::game::{Scope, instance};
use crate::split::{MOST_PARTS, Split, job};

/// Cut a game into independent jobs, for GNU Parallel, Slurm or any other scheduler
#[derive(clap::Args)]
#[command(after_help = "Example:
  sy split instances/grid-sweep.json --parts 4 --out jobs
  parallel sy run-part {} --threads 1 ::: jobs/part-*.json
  sy merge jobs --certificate proof.json")]
pub(super) struct Args {
    /// The number of jobs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MOST_PARTS as i64))]
    parts: u32,
    /// The folder for the jobs and their results
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    /// Ask only who wins, not for the least capture round
    #[arg(long)]
    decide: bool,
    /// Print the jobs as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    instance: InstanceArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let in_instance = |error: crate::error::Error| error.in_file(&args.instance.instance);
    let game = args.instance.load()?;
    Scope::PUBLISHED.ensure(&game, "a split")?;
    let split = Split::plan(game, args.parts as usize, args.decide).map_err(in_instance)?;
    let (folder, manifest) = (&args.out, args.out.join(job::MANIFEST));
    std::fs::create_dir_all(folder).map_err(|error| files::io_error(folder, &error))?;
    let mut text = Vec::new();
    job::write(&split, None, &mut text).expect("memory takes any write");
    let is_empty = folder.read_dir().map_err(|error| files::io_error(folder, &error))?.next().is_none();
    // The same split again only restores its jobs, and keeps their results.
    if !is_empty && std::fs::read(&manifest).ok().as_ref() != Some(&text) {
        bail!("{}: the folder holds other files, or another split; name a new one", folder.display());
    }
    files::write_whole(&manifest, |out| out.write_all(&text))?;
    files::write_whole(&folder.join(job::INSTANCE), |out| instance::write_instance(split.game.setup(), out))?;
    let jobs: Vec<PathBuf> = (1..=split.parts).map(|part| job::job_path(folder, part)).collect();
    for (part, path) in (1..).zip(&jobs) {
        files::write_whole(path, |out| job::write(&split, Some(part), out))?;
    }
    let positions = split.opening.leaves.len();
    if positions < split.parts {
        console::notes([format!(
            "the game has only {} to share out, so some parts are empty",
            counted(positions, "position")
        )]);
    } else if split.parts > 1 && split.game.schedule().always_shows() {
        console::notes([
            "every round is shown, so each part may build the same table; `sy solve` builds it once",
        ]);
    }
    if args.json {
        let jobs: Vec<_> = jobs.iter().map(|path| path.display().to_string()).collect();
        console::print_json(json!({"parts": split.parts, "positions": positions, "jobs": jobs}))?;
    } else {
        let (jobs, positions) = (counted(split.parts, "job"), counted(positions, "position"));
        console::print(format_args!("Wrote {jobs} for {positions} to {}.\n", folder.display()))?;
    }
    Ok(Status::Answered)
}
