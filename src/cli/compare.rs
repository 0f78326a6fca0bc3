//! `sy compare`

use std::path::PathBuf;

use super::chance_args::ChanceArgs;
use super::instance_args::InstanceArgs;
use super::limit_args::LimitArgs;
use super::text;
use super::{Status, console};
use crate::chance::ensure_a_chance;
use crate::compare::{chances, compare_within};
use crate::error::{Result, bail};
use crate::files;
use crate::game::{Round, Schedule, instance};
use crate::view;

/// Compare hide-only play with show schedules, and find the fewest shows that win
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sy compare instances/fork.json
  sy compare instances/fork.json --schedule hs --schedule 1,5 --svg shows.svg
  sy compare instances/fork.json --chance --svg chance.svg")]
pub(super) struct Args {
    /// Also try these shows: letters, repeated up to the last round, or a list of rounds; may be repeated
    #[arg(long, value_name = "hhs|3,8")]
    schedule: Vec<String>,
    /// Plot the capture round against the round of one show and the number of shows (more solves), or
    /// with --chance, the chance under each schedule and against the number of rounds
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Also bound the chance of a capture under each schedule, and in shorter games
    #[arg(long)]
    chance: bool,
    #[command(flatten)]
    question: ChanceArgs,
    /// Print the comparison as JSON
    #[arg(long)]
    json: bool,
    /// Print CSV: a row for each schedule, each single show, and the fewest shows that win
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    instance: InstanceArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let options = args.question.options_if(args.chance)?;
    let game = args.limits.while_reading(args.json.then(text::compare::unknown), || args.instance.load())?;
    let read = |text: &String| {
        schedule(text, game.schedule().last()).map_err(|error| error.at(format_args!("--schedule {text}")))
    };
    let others = args.schedule.iter().map(read).collect::<Result<Vec<_>>>()?;
    args.instance.claims(game.board()).writing(&args.svg, "plot")?;
    options.iter().try_for_each(|_| ensure_a_chance(&game))?;
    let budget = args.limits.limits().start();
    let share = budget.remaining().filter(|_| args.chance).map(|time| budget.lasting(time / 4));
    let comparison = compare_within(
        &game,
        &others,
        args.svg.is_some() && !args.chance,
        share.as_ref().unwrap_or(&budget),
    )?;
    let (names, shows): (Vec<_>, Vec<_>) = text::compare::named(&comparison, &args.schedule)
        .into_iter()
        .map(|(name, row)| (name, &row.shows[..]))
        .unzip();
    let chances = options.map(|options| chances(&game, &shows, &options, &budget)).transpose()?;
    match args.svg.as_deref() {
        Some(path) if files::is_standard(path) => {}
        _ if args.json => console::print_json(text::compare::json(&comparison, chances.as_ref()))?,
        _ if args.csv => console::stream(|out| {
            text::compare::write_csv(&comparison, &args.schedule, chances.as_ref(), out)
        })?,
        _ => console::print(text::compare::report(&comparison, &args.schedule, chances.as_ref()))?,
    }
    if let Some(path) = &args.svg {
        files::write_whole(path, |out| match &chances {
            Some(chances) => view::chances::write_chances(chances, &names, out),
            None => view::curves::write_curves(&comparison, out),
        })?;
    }
    let stopped = comparison.stopped.or(chances.and_then(|chances| chances.stopped));
    Ok(if stopped.is_some() { Status::Undecided } else { Status::Answered })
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
