//! `sy split`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::instance_args::InstanceArgs;
use super::outputs::Lock;
use super::{Status, console};
use crate::error::{Error, Result, bail};
use crate::files;
use crate::files::wording::counted;
use crate::game::{Game, Scope, instance};
use crate::limits::{Halt, Limits};
use crate::split::waves::{self, Shared, Standing, Wanted};
use crate::split::{MOST_PARTS, folder, moves};

/// Cut a game into jobs, for GNU Parallel, Slurm or any other scheduler
#[derive(clap::Args)]
#[command(after_help = "Example:
  sy split instances/small-city.json --share replies --parts 4 --out jobs
  while sy merge jobs --list > todo; [ -s todo ]; do parallel sy run-part {} --threads 1 < todo; done
  sy merge jobs --certificate proof.json")]
pub(super) struct Args {
    /// What the jobs share out
    #[arg(long, value_enum, default_value_t)]
    share: Share,
    /// The number of jobs; in waves, the most in each
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MOST_PARTS as i64))]
    parts: u32,
    /// The folder for the jobs and their results
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    /// Ask only who wins, not for the least capture round, as waves always do
    #[arg(long)]
    decide: bool,
    /// Print the jobs as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    instance: InstanceArgs,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Share {
    /// The first moves, all at once. It decides any game, but the parts repeat much of each other's work
    #[default]
    Moves,
    /// The hider's replies to an opening, in waves. It proves the seekers' wins only
    Replies,
    /// The layers of a table, in waves
    Table,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let game = args.instance.load()?;
    Scope::PUBLISHED.ensure(&game, "a split")?;
    match args.share {
        Share::Moves => at_once(args, game),
        Share::Replies => in_waves(args, &waves::Split::new(game, Shared::Replies, args.parts as usize)),
        Share::Table => in_waves(args, &waves::Split::new(game, Shared::Table, args.parts as usize)),
    }?;
    Ok(Status::Answered)
}

/// Writes the manifest and the instance. The same split again only restores its jobs, and keeps their results.
fn begin(
    folder: &Path,
    game: &Game,
    manifest: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>,
) -> Result<()> {
    let (path, mut text) = (folder.join(folder::MANIFEST), Vec::new());
    manifest(&mut text).expect("memory takes any write");
    files::create_folder(folder)?;
    let is_empty = folder.read_dir().map_err(|error| files::io_error(folder, &error))?.next().is_none();
    if !is_empty && std::fs::read(&path).ok().as_ref() != Some(&text) {
        bail!("{}: the folder holds other files, or another split; name a new one", folder.display());
    }
    files::write_whole(&path, |out| out.write_all(&text))?;
    files::write_whole(&folder.join(folder::INSTANCE), |out| instance::write_instance(game.setup(), out))
}

fn names(folder: &Path, parts: impl Iterator<Item = usize>) -> Vec<String> {
    parts.map(|part| folder::job_path(folder, part).display().to_string()).collect()
}

fn at_once(args: &Args, game: Game) -> Result<()> {
    let in_instance = |error: Error| error.in_file(&args.instance.instance);
    let split = moves::Split::plan(game, args.parts as usize, args.decide).map_err(in_instance)?;
    begin(&args.out, &split.game, |out| moves::job::write(&split, None, out))?;
    for part in 1..=split.parts {
        files::write_whole(&folder::job_path(&args.out, part), |out| {
            moves::job::write(&split, Some(part), out)
        })?;
    }
    let positions = split.opening.leaves.len();
    if positions < split.parts {
        console::notes([format!(
            "the game has only {} to share out, so some parts are empty",
            counted(positions, "position")
        )]);
    } else if split.parts > 1 && !split.game.is_blind() {
        console::notes([
            "these parts repeat much of each other's work; `--share replies` and `--share table` divide it",
        ]);
    }
    if args.json {
        let jobs = names(&args.out, 1..=split.parts);
        console::print_json(json!({"parts": split.parts, "positions": positions, "jobs": jobs}))
    } else {
        let (jobs, positions) = (counted(split.parts, "job"), counted(positions, "position"));
        console::print(format_args!("Wrote {jobs} for {positions} to {}.\n", args.out.display()))
    }
}

fn in_waves(args: &Args, split: &waves::Split) -> Result<()> {
    let (budget, mut standing) = (Limits::new().start(), Standing::default());
    let failure = |halt: Halt| halt.stop().map_or_else(|error| error, |stop| Error::new(stop.to_string()));
    split.ensure_suited(&budget).map_err(|halt| failure(halt).in_file(&args.instance.instance))?;
    begin(&args.out, &split.game, |out| split.write(None, out))?;
    let _lock = Lock::on(&args.out.join(folder::MANIFEST))?;
    split.merge(&args.out, Wanted::default(), &mut standing, &budget).map_err(failure)?;
    let (jobs, wave) =
        (names(&args.out, standing.again.iter().map(|&(part, _)| part)), standing.course.waves);
    if args.json {
        console::print_json(json!({"parts": split.parts, "wave": wave, "jobs": jobs}))
    } else {
        let (jobs, folder) = (counted(jobs.len(), "job"), args.out.display());
        console::print(format_args!(
            "Wrote {jobs} of wave {wave} to {folder}. `sy merge` writes each further wave.\n"
        ))
    }
}
