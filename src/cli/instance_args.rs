//! The INSTANCE argument, and the flags that override its fields.

use std::path::PathBuf;
use std::sync::Arc;

use super::console;
use super::graph_args::GraphArgs;
use super::outputs::Claims;
use crate::error::{Error, Result, bail};
use crate::files;
use crate::game::instance::{self, Contents, Instance};
use crate::game::{Game, HiderStart, MAX_ROUNDS, MAX_SEEKERS, Schedule, SeekerStart, Setup};
use crate::graphs::Board;

/// Flatten this after a command's own flags, since it opens headings in the help.
#[derive(clap::Args, Debug, Clone)]
pub(super) struct InstanceArgs {
    /// An instance (JSON) or a graph file; `-` is standard input
    #[arg(value_name = "INSTANCE")]
    pub instance: PathBuf,
    #[command(flatten)]
    pub overrides: Overrides,
    #[command(flatten)]
    pub graph: GraphArgs,
}

impl InstanceArgs {
    /// Reads the game, and prints what was assumed.
    pub fn load(&self) -> Result<Game> {
        self.game(self.read()?.0)
    }

    /// The first half of [`InstanceArgs::load`], for a command that also takes a graph and its `start`.
    pub fn read(&self) -> Result<(Contents, Option<String>)> {
        self.graph
            .strictness
            .read(|notes| instance::read_with_start(&self.instance, &self.graph.options(), notes))
    }

    /// What a picture or a page is called: the game's name, or else the file's.
    pub fn title(&self, name: Option<&str>) -> String {
        let stem = self.instance.file_stem().filter(|_| !files::is_standard(&self.instance));
        name.map(String::from).or_else(|| Some(stem?.to_string_lossy().into())).unwrap_or_default()
    }

    /// The files from which `board` was read.
    pub fn claims(&self, board: &Board) -> Claims {
        self.graph.claims(&self.instance, "instance", board)
    }

    pub fn game(&self, contents: Contents) -> Result<Game> {
        let mut notes = Vec::new();
        let in_file = |error: Error| error.in_file(&self.instance);
        let mut setup = match contents {
            Contents::Instance(instance) => self.overrides.complete(instance).map_err(in_file)?,
            Contents::Graph(board) => {
                notes.extend(self.overrides.assumptions(true));
                self.overrides.bare_setup(board)
            }
        };
        self.overrides.apply(&mut setup)?;
        let game = Game::new(setup).map_err(in_file)?;
        console::assumed(notes);
        self.graph.strictness.admit(game.notes())?;
        Ok(game)
    }
}

#[derive(clap::Args, Debug, Clone, Default, PartialEq, Eq)]
#[command(next_help_heading = "Changes to the game")]
pub(super) struct Overrides {
    /// Where the hider may start
    #[arg(long, value_name = "V,V|any", allow_hyphen_values = true)]
    pub hider: Option<String>,
    /// This many seekers, who choose where to start
    #[arg(long, value_name = "N", conflicts_with = "seekers_at", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u16).range(..=MAX_SEEKERS as i64))]
    pub seekers: Option<u16>,
    /// A seeker on each of these vertices
    #[arg(long, value_name = "V,V", allow_hyphen_values = true)]
    pub seekers_at: Option<String>,
    /// The last round: cuts the schedule or pads it with hidden rounds; a repeat keeps repeating
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=MAX_ROUNDS as i64))]
    pub rounds: Option<u32>,
    /// The rounds that show the hider
    #[arg(long, value_name = "3,8|all|none", conflicts_with = "repeat")]
    pub show: Option<String>,
    /// Repeat these hidden and shown rounds, for ever unless --rounds is given
    #[arg(long, value_name = "hhs")]
    pub repeat: Option<String>,
    /// Replace the rules with a preset: paper, cops, hunters, board-game or printed
    #[arg(long, value_name = "PRESET")]
    pub rules: Option<String>,
    /// Set one rule, such as seekers_block=true or tickets=taxi:10,bus:8; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    pub rule: Vec<String>,
}

impl Overrides {
    pub fn apply(&self, setup: &mut Setup) -> Result<()> {
        match self.hider.as_deref() {
            Some("any") => setup.hider = HiderStart::Any,
            Some(list) => setup.hider = HiderStart::Among(vertex_names(list, &setup.board)),
            None => {}
        }
        if let Some(count) = self.seekers {
            setup.seekers = SeekerStart::Anywhere(count.into());
        }
        if let Some(list) = &self.seekers_at {
            setup.seekers = SeekerStart::at(vertex_names(list, &setup.board));
        }
        if let Some(schedule) = self.schedule(&setup.schedule)? {
            setup.schedule = schedule;
        }
        if let Some(name) = &self.rules {
            setup.rules = instance::preset(name).map_err(|error| error.at("--rules"))?;
        }
        for rule in &self.rule {
            let Some((name, value)) = rule.split_once('=') else {
                let plain = || Error::new("expected NAME=VALUE, such as seekers_block=true");
                let error = instance::by_its_usual_name("rule", rule).unwrap_or_else(plain);
                return Err(error.at(format_args!("--rule {rule}")));
            };
            instance::set_rule_from_text(&mut setup.rules, name.trim(), value.trim())
                .map_err(|error| error.at(format_args!("--rule {rule}")))?;
        }
        Ok(())
    }

    /// The game that a bare graph stands for, before [`Overrides::apply`].
    pub fn bare_setup(&self, board: impl Into<Arc<Board>>) -> Setup {
        let setup = instance::bare_setup(board);
        match self.rules.as_deref() {
            _ if self.plays_board_game() => Setup { schedule: Schedule::board_game(), ..setup },
            Some("hunters") => Setup { schedule: Schedule::endless(false), ..setup },
            _ => setup,
        }
    }

    /// A note of what [`Overrides::bare_setup`] assumes and no flag replaces.
    pub fn assumptions(&self, with_seekers: bool) -> Option<String> {
        let (shows, last) = if self.plays_board_game() {
            ("shows in rounds 3, 8, 13, 18 and 24", "24 rounds")
        } else if self.rules.as_deref() == Some("hunters") {
            ("no round shown", "no last round")
        } else {
            ("every round shown", "no last round")
        };
        let assumed = [
            (self.hider.is_none(), "the hider on `any`"),
            (with_seekers && !self.gives("seekers"), "1 seeker who chooses its start"),
            (self.rules.is_none(), "the `cops` rules"),
            (self.show.is_none() && self.repeat.is_none(), shows),
            (self.rounds.is_none() && self.repeat.is_none(), last),
        ];
        let assumed: Vec<&str> =
            assumed.into_iter().filter_map(|(holds, text)| holds.then_some(text)).collect();
        (!assumed.is_empty()).then(|| format!("a bare graph, so assuming {}", assumed.join(", ")))
    }

    fn plays_board_game(&self) -> bool {
        matches!(self.rules.as_deref(), Some("board-game" | "printed"))
    }

    /// Whether the flags make a required field needless.
    fn gives(&self, field: &str) -> bool {
        match field {
            "hider" => self.hider.is_some(),
            "seekers" => self.seekers.is_some() || self.seekers_at.is_some(),
            _ => self.repeat.is_some() || self.show.is_some(),
        }
    }

    /// The file's setup, ready for [`Overrides::apply`].
    pub fn complete(&self, mut instance: Instance) -> Result<Setup> {
        instance.missing.retain(|field| !self.gives(field));
        if let Some(endless) = instance.repeat.take().filter(|_| self.rounds.is_some()) {
            instance.setup.schedule = endless;
        }
        instance.complete()
    }

    /// The schedule that replaces `old`, if the flags change it.
    fn schedule(&self, old: &Schedule) -> Result<Option<Schedule>> {
        let rounds = self.rounds.map(u64::from);
        let new = match (&self.repeat, &self.show, self.rounds) {
            (Some(letters), ..) => instance::pattern(letters)
                .and_then(|pattern| Schedule::repeating(&pattern, rounds))
                .map_err(|error| error.at("--repeat")),
            (None, Some(shows), _) => {
                shown(shows, rounds.or(old.last().map(u64::from))).map_err(|error| error.at("--show"))
            }
            (None, None, Some(last)) => {
                Schedule::listed((1..=last).map(|round| old.reaches(round) && old.shows(round)).collect())
            }
            (None, None, None) => return Ok(None),
        };
        new.map(Some)
    }
}

pub(super) fn shown(shows: &str, last: Option<u64>) -> Result<Schedule> {
    let round = |text: &str| {
        text.parse()
            .map_err(|_| Error::new(format!("expected rounds such as 3,8, `all` or `none`, found {text:?}")))
    };
    match shows.to_lowercase().as_str() {
        "all" => Schedule::repeating(&[true], last),
        "none" => Schedule::repeating(&[false], last),
        _ => {
            let shows = items(shows).map(round).collect::<Result<Vec<u64>>>()?;
            let Some(last) = last else { bail!("a list of shows needs a last round: add --rounds") };
            Schedule::with_shows(last, &shows)
        }
    }
}

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty())
}

/// Splits a list at its commas, but not at those inside the name of a vertex, such as `(0, 1)`.
pub(super) fn vertex_names(list: &str, board: &Board) -> Vec<String> {
    const MOST_PIECES: usize = 8;
    let pieces: Vec<&str> = list.split(',').collect();
    let (mut names, mut rest) = (Vec::new(), pieces.as_slice());
    while !rest.is_empty() {
        let name = |length: usize| rest[..length].join(",").trim().to_owned();
        let length = (1..=rest.len().min(MOST_PIECES)).find(|&length| board.find(&name(length)).is_some());
        names.extend(Some(name(length.unwrap_or(1))).filter(|name| !name.is_empty()));
        rest = &rest[length.unwrap_or(1)..];
    }
    names
}
