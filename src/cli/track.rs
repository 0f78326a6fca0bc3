//! `sy track`

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::instance_args::InstanceArgs;
use super::limit_args::LimitArgs;
use super::text;
use super::typed::{Clock, HELP, Typed};
use super::{Status, console};
use crate::error::{Result, bail};
use crate::files::{self, wording};
use crate::game::Side;
use crate::graphs::Board;
use crate::limits::{Budget, Stop};
use crate::play::log::{self, Line};
use crate::play::{Advice, Adviser, Tracker};

/// Follow a game in progress: where the hider can be, and what to play
#[derive(clap::Args)]
#[command(
    after_help = "A log has one event a line: `hider [TICKET] [at VERTEX]`, `seekers V V ...` or `undo`.
Each piece of advice takes up to --time-limit, which is 3 seconds unless you set it.

Examples:
  sy track instances/small-city.json instances/opening.log
  sy track instances/city.json --side hider"
)]
pub(super) struct Args {
    /// Whose log this is, and whom to advise
    #[arg(long, value_enum, default_value = "seekers")]
    side: SideArg,
    /// Only follow the game
    #[arg(long)]
    no_advice: bool,
    /// Print one JSON object at the end of LOG; with no LOG, one for each event and each advice
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    instance: InstanceArgs,
    /// The events so far; with none, or `-`, they are read as you type them
    #[arg(value_name = "LOG", help_heading = None)]
    log: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub(super) enum SideArg {
    #[value(alias = "detectives")]
    Seekers,
    Hider,
}

impl From<SideArg> for Side {
    fn from(side: SideArg) -> Self {
        match side {
            SideArg::Seekers => Self::Seekers,
            SideArg::Hider => Self::Hider,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Output {
    Text,
    JsonLines,
    JsonAtEnd,
}

struct Follower<'g> {
    tracker: Tracker<'g>,
    /// `None` if no advice is wanted.
    adviser: Option<Adviser>,
    output: Output,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let log = args.log.as_deref().filter(|path| !files::is_standard(path));
    if log.is_none() && files::is_standard(&args.instance.instance) {
        bail!("the instance and the log cannot both come from standard input");
    }
    let game = args.instance.load()?;
    let output = match (args.json, &args.log) {
        (false, _) => Output::Text,
        (true, None) => Output::JsonLines,
        (true, Some(_)) => Output::JsonAtEnd,
    };
    let adviser = (!args.no_advice).then(Adviser::default);
    let mut follower = Follower { tracker: Tracker::new(&game, args.side.into()), adviser, output };
    match log {
        Some(path) => follower.follow_file(path, &args.limits),
        None => follower.follow_typing(&Clock::new(&args.limits)),
    }
}

/// The numbered lines of a log, less a title.
pub(super) fn read_log(path: &Path, board: &Board) -> Result<Vec<(usize, String)>> {
    let mut notes = Vec::new();
    let text = files::read_text(path, &mut notes)?;
    let mut lines: Vec<_> = (1..).zip(text.lines().map(String::from)).collect();
    lines.retain(|(_, line)| log::read_line(line, board, None) != Ok(None));
    if let [(number, first), _, ..] = &lines[..]
        && log::read_line(first, board, None).is_err()
        && log::is_title(first, board)
    {
        notes.push(format!("{}: line {number} is no event, so it was taken for a title", files::label(path)));
        lines.remove(0);
    }
    console::notes(notes);
    Ok(lines)
}

impl Follower<'_> {
    fn follow_file(&mut self, path: &Path, limits: &LimitArgs) -> Result<Status> {
        let lines = read_log(path, self.tracker.game().board())?;
        self.show()?;
        for (number, line) in lines {
            match self.tracker.take(&line) {
                Ok(Some(Line::Quit)) => break,
                Ok(Some(Line::Event(_) | Line::Undo)) => self.show()?,
                Ok(_) => {}
                Err(error) => {
                    self.finish(None)?;
                    return Err(wording::on_line(number)(error).in_file(path));
                }
            }
        }
        let clock = Clock::new(limits);
        self.finish(Some(&clock))?;
        Ok(if clock.is_interrupted() { Status::Undecided } else { Status::Answered })
    }

    fn follow_typing(&mut self, clock: &Clock) -> Result<Status> {
        if Typed::is_live() {
            console::notes([HELP.trim_end()]);
        }
        let mut typed = Typed::new(clock);
        let mut owes_advice = true;
        self.show()?;
        loop {
            if owes_advice
                && self.output != Output::JsonAtEnd
                && let Some(budget) = typed.pause()
            {
                let advice = self.advice(&budget);
                owes_advice = budget.check() == Err(Stop::Interrupted);
                advice.filter(|_| !owes_advice).map_or(Ok(()), |advice| self.print(Some(&advice)))?;
            }
            match typed.line().map_or(Ok(Some(Line::Quit)), |line| self.tracker.take(&line)) {
                Ok(Some(Line::Quit)) => break,
                Ok(Some(Line::Event(_) | Line::Undo)) => {
                    self.show()?;
                    owes_advice = true;
                }
                Ok(Some(Line::Hint)) => owes_advice = true,
                Ok(Some(Line::Help)) => console::notes([HELP.trim_end()]),
                Ok(Some(Line::Double) | None) => {}
                Err(error) => typed.refuse(error),
            }
        }
        self.finish((self.output == Output::JsonAtEnd).then_some(clock))?;
        Ok(typed.status())
    }

    /// Advice, if it is wanted and it is the turn of the log's keeper.
    fn advice(&mut self, budget: &Budget) -> Option<Advice> {
        let adviser =
            self.adviser.as_mut().filter(|_| self.tracker.to_move() == Some(self.tracker.side()))?;
        let advice = adviser.advise(&self.tracker, budget);
        console::clear_progress();
        advice.inspect_err(|stop| console::notes([format!("no advice: {stop}")])).ok()
    }

    fn show(&self) -> Result<()> {
        if self.output == Output::JsonAtEnd { Ok(()) } else { self.print(None) }
    }

    /// Prints what is still to come at the end of the log, with advice if there is a clock for it.
    fn finish(&mut self, clock: Option<&Clock>) -> Result<()> {
        let advice = clock.and_then(|clock| self.advice(&clock.thought()));
        if advice.is_some() || self.output == Output::JsonAtEnd {
            self.print(advice.as_ref())
        } else {
            Ok(())
        }
    }

    fn print(&self, advice: Option<&Advice>) -> Result<()> {
        let board = self.tracker.game().board();
        match (self.output, advice) {
            (Output::Text, None) => console::print(text::tracking::state(&self.tracker)),
            (Output::Text, Some(advice)) => console::print(text::tracking::advice(board, advice)),
            _ => {
                let mut state = text::tracking::state_json(&self.tracker);
                state["advice"] =
                    advice.map_or(Value::Null, |advice| crate::view::page::advice_json(board, advice));
                console::print_json(&state)
            }
        }
    }
}
