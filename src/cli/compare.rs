//! `sy compare`

use std::path::PathBuf;

use super::instance_args::InstanceArgs;
use super::limit_args::LimitArgs;
use super::text;
use super::{Status, console};
use crate::compare::compare_within;
use crate::error::{Result, bail};
use crate::files;
use crate::game::{Round, Schedule, instance};
use crate::view;

/// Compare hide-only play with show schedules, and find the fewest shows that win
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sy compare instances/fork.json
  sy compare instances/fork.json --schedule hs --schedule 1,5 --svg shows.svg")]
pub(super) struct Args {
    /// Also try these shows: letters, repeated up to the last round, or a list of rounds; may be repeated
    #[arg(long, value_name = "hhs|3,8")]
    schedule: Vec<String>,
    /// Plot the capture round against the round of one show and the number of shows (more solves)
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Print the comparison as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    instance: InstanceArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let game = args.limits.while_reading(args.json.then(text::compare::unknown), || args.instance.load())?;
    let read = |text: &String| {
        schedule(text, game.schedule().last()).map_err(|error| error.at(format_args!("--schedule {text}")))
    };
    let others = args.schedule.iter().map(read).collect::<Result<Vec<_>>>()?;
    args.instance.claims(game.board()).writing(&args.svg, "plot")?;
    let comparison = compare_within(&game, &others, args.svg.is_some(), &args.limits.limits().start())?;
    match args.svg.as_deref() {
        Some(path) if files::is_standard(path) => {}
        _ if args.json => console::print_json(text::compare::json(&comparison))?,
        _ => console::print(text::compare::report(&comparison, &args.schedule))?,
    }
    if let Some(path) = &args.svg {
        files::write_whole(path, |out| view::curves::write_curves(&comparison, out))?;
    }
    Ok(if comparison.stopped.is_some() { Status::Undecided } else { Status::Answered })
}

fn schedule(text: &str, last: Option<Round>) -> Result<Schedule> {
    if text.contains(|letter: char| letter.is_ascii_digit()) || matches!(text, "all" | "none") {
        return super::instance_args::shown(text, last.map(u64::from));
    }
    let pattern = instance::pattern(text)?;
    if let Some(last) = last.filter(|&last| pattern.len() > last as usize) {
        bail!("it has {} rounds, but the game has {last}; --rounds lengthens the game", pattern.len());
    }
    Schedule::repeating(&pattern, None)
}
