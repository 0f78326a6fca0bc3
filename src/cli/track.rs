//! `sy track`

use std::path::{Path, PathBuf};

use super::cards::{self, Teams};
use super::instance_args::InstanceArgs;
use super::limit_args::LimitArgs;
use super::log_file::{Keeper, read_log, title_note};
use super::player_args::{PlayerArgs, SideArg};
use super::strict::Strictness;
use super::text;
use super::typed::{Clock, HELP, Typed};
use super::{Status, console};
use crate::error::{Error, Result, bail};
use crate::files;
use crate::game::Side;
use crate::limits::{Budget, Stop};
use crate::play::log::{self, Line};
use crate::play::{Advice, Adviser, Event, Tracker};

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
    player: PlayerArgs,
    #[command(flatten)]
    instance: InstanceArgs,
    /// The events so far; with none, or `-`, they are read as you type or pipe them
    #[arg(value_name = "LOG", help_heading = None, conflicts_with = "save")]
    log: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Output {
    Text,
    JsonLines,
    JsonAtEnd,
}

struct Follower<'g> {
    tracker: Tracker<'g>,
    /// The games to choose from, if the log's first line gives the team.
    teams: Option<&'g Teams<'g>>,
    keeper: Keeper,
    /// `None` if no advice is wanted.
    adviser: Option<Adviser>,
    output: Output,
    strictness: Strictness,
    /// Whether a line was refused on the seekers' turn, which may so be missing from the log.
    lacks_a_turn: bool,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let log = args.log.as_deref().filter(|path| !files::is_standard(path));
    if log.is_none() && files::is_standard(&args.instance.instance) {
        bail!("the instance and the log cannot both come from standard input");
    }
    // With a whole log there is one piece of advice, so the time limit is for the whole command.
    let limits = if args.log.is_some() { args.limits.clone() } else { args.limits.untimed() };
    let unknown = || args.json.then(|| text::nulls(&["round", "possible", "likely", "advice"]));
    let load = || cards::game(&args.instance, args.instance.read()?.0, false);
    let (game, cards::Dealt { team: lacks_a_team, .. }) = limits.while_reading(unknown(), load)?;
    let teams = lacks_a_team.then(|| Teams::new(&game));
    console::notes(
        lacks_a_team.then_some("the log's first line gives the team, as in `seekers 13 26 29 34 50`"),
    );
    let output = match (args.json, &args.log) {
        (false, _) => Output::Text,
        (true, None) => Output::JsonLines,
        (true, Some(_)) => Output::JsonAtEnd,
    };
    let adviser = (!args.no_advice).then(|| args.player.adviser(&args.limits));
    let (tracker, strictness) = (Tracker::new(&game, args.side.into()), args.instance.graph.strictness);
    let (teams, keeper) = (teams.as_ref(), Keeper::default());
    let mut follower = Follower { tracker, teams, keeper, adviser, output, strictness, lacks_a_turn: false };
    if let Some(path) = &args.player.save {
        let (keeper, lines) = Keeper::open(path, &game, args.instance.claims(game.board()), strictness)?;
        for (number, line) in lines {
            follower.take(&line).map_err(|error| error.on_line(number).in_file(path))?;
        }
        follower.keeper = keeper;
        follower.keeper.resumed(&follower.tracker);
    }
    let Some(path) = log else { return follower.follow_typing(&Clock::new(&args.limits)) };
    limits.while_reading(unknown(), || follower.follow_file(path))?;
    let clock = Clock::new(&LimitArgs { time_limit: limits.time_left(), ..limits });
    follower.finish(Some(&clock))?;
    Ok(if clock.is_interrupted() { Status::Undecided } else { Status::Answered })
}

impl Follower<'_> {
    /// Whether the next event is to give the team.
    fn awaits_the_team(&self) -> bool {
        self.teams.is_some() && self.tracker.seekers_must_start()
    }

    fn take(&mut self, text: &str) -> Result<Option<Line>> {
        if let Some(teams) = self.teams.filter(|_| self.awaits_the_team())
            && let Some(Line::Event(event)) = log::read_line(text, self.tracker.game(), None)?
        {
            let size = if let Event::Seekers(goals) = event { goals.len() } else { 0 };
            self.tracker = Tracker::new(teams.of(size)?, self.tracker.side());
            self.adviser.iter_mut().for_each(Adviser::restart);
        }
        self.tracker.take(text)
    }

    fn follow_file(&mut self, path: &Path) -> Result<()> {
        let (_, lines) = read_log(path, self.tracker.game(), self.strictness)?;
        self.show()?;
        for (number, line) in lines {
            match self.take(&line) {
                Ok(Some(Line::Quit)) => break,
                Ok(Some(Line::Event(_) | Line::Undo)) => self.show()?,
                Ok(_) => {}
                Err(error) => return self.stop_at(error.on_line(number).in_file(path)),
            }
        }
        Ok(())
    }

    /// Ends a log at a line that was refused, with the position before it.
    fn stop_at<T>(&mut self, error: Error) -> Result<T> {
        self.finish(None).and(Err(error))
    }

    /// Plays a typed line. Two of the hider's are a double move, but not around a slip.
    fn take_typed(&mut self, text: &str) -> Result<Option<Line>> {
        let line = log::read_line(text, self.tracker.game(), None)?;
        if self.lacks_a_turn
            && matches!(line, Some(Line::Event(Event::Hider { .. })))
            && !self.tracker.hider_options().is_empty()
        {
            bail!(
                "the seekers have not moved, since a line was refused: give their turn, or type `double` if this is a double move"
            );
        }
        let line = self.take(text)?;
        self.lacks_a_turn &= !matches!(line, Some(Line::Event(_) | Line::Undo | Line::Double));
        Ok(line)
    }

    fn follow_typing(&mut self, clock: &Clock) -> Result<Status> {
        if Typed::is_live() {
            console::notes([HELP.trim_end()]);
        }
        let mut typed = Typed::new(clock);
        // A person, or a program that gets an answer to each line, can put a slip right. A log cannot.
        let goes_on = Typed::is_live() || self.output == Output::JsonLines;
        let (mut owes_advice, mut may_be_title) = (true, !goes_on);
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
            let Some(text) = typed.line() else { break };
            let is_title =
                may_be_title && text.as_ref().is_ok_and(|text| log::is_title(text, self.tracker.game()));
            let line = text.and_then(|text| self.take_typed(&text));
            may_be_title &= line == Ok(None);
            match line {
                Ok(Some(Line::Quit)) => break,
                Ok(Some(Line::Event(_) | Line::Undo)) => {
                    self.keeper.keep(&self.tracker);
                    self.show()?;
                    owes_advice = true;
                }
                Ok(Some(Line::Hint)) => owes_advice = true,
                Ok(Some(Line::Help)) => console::notes([HELP.trim_end()]),
                Ok(Some(Line::Save(path))) if goes_on => {
                    self.keeper
                        .save_as(path.as_ref(), &self.tracker)
                        .unwrap_or_else(|error| typed.refuse(error));
                }
                Ok(Some(Line::Double | Line::Save(_)) | None) => {}
                Err(_) if is_title => self.strictness.admit(&[title_note(typed.number())])?,
                Err(error) if goes_on => {
                    self.lacks_a_turn = self.tracker.to_move() == Some(Side::Seekers);
                    typed.refuse(error);
                }
                Err(error) => return self.stop_at(error.on_line(typed.number()).in_file("-".as_ref())),
            }
        }
        self.finish((self.output == Output::JsonAtEnd).then_some(clock))?;
        Ok(typed.status())
    }

    /// Advice, if it is wanted and it is the turn of the log's keeper.
    fn advice(&mut self, budget: &Budget) -> Option<Advice> {
        let is_due = self.tracker.to_move() == Some(self.tracker.side()) && !self.awaits_the_team();
        let adviser = self.adviser.as_mut().filter(|_| is_due)?;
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
            _ => console::print_json(text::tracking::state_json(&self.tracker, advice)),
        }
    }
}
