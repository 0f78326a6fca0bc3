//! `sy draw`

use std::path::PathBuf;

use super::chance_args::ChanceArgs;
use super::instance_args::{InstanceArgs, Overrides};
use super::limit_args::LimitArgs;
use super::{Status, console, log_file};
use crate::chance;
use crate::error::{Error, Result, bail};
use crate::files::{self, wording};
use crate::game::instance::Contents;
use crate::game::{Game, Round, Side};
use crate::geography::{self, Variant};
use crate::graphs::Board;
use crate::play::Tracker;
use crate::solve::{Options, solve};
use crate::view::captions::verdict;
use crate::view::picture::{Layout, Map, Plan, Sheet, panels};

/// Draw a board, a game's best play or a Geography graph, as SVG
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sy draw instances/city.json -o city.svg
  sy draw instances/fork.json --solution -o fork.svg
  sy draw instances/fork.json --show none --chance -o chance.svg
  sy draw instances/geography.json --solution -o geography.svg")]
pub(super) struct Args {
    /// Write to this file
    #[arg(short, long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: PathBuf,
    /// Solve the game, and draw best play as a strip of rounds
    #[arg(long, group = "strip")]
    solution: bool,
    /// Bound the chance of a capture, and draw a strip that shades where the hider is likely to be
    #[arg(long, group = "strip", conflicts_with_all = ["start", "edge"])]
    chance: bool,
    #[command(flatten)]
    question: ChanceArgs,
    /// The rounds of the strip; 0 is the start [default: as many as can be read]
    #[arg(long, value_name = "0,3,8", value_delimiter = ',', requires = "strip")]
    panels: Vec<Round>,
    /// Draw the position after these events, written as for `sy track`
    #[arg(long, value_name = "LOG", conflicts_with_all = ["strip", "start"])]
    log: Option<PathBuf>,
    /// How to place the vertices
    #[arg(long, value_enum, default_value_t)]
    layout: Layout,
    /// The heading [default: the instance's name]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Draw a graph as a game of Geography from this vertex [default: the file's `start`]
    #[arg(long, value_name = "V", allow_hyphen_values = true)]
    start: Option<String>,
    /// In Geography, no edge is used twice, but vertices may be
    #[arg(long)]
    edge: bool,
    #[command(flatten)]
    instance: InstanceArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let options = args.question.options_if(args.chance)?;
    let extension = args.output.extension().map(|extension| extension.to_string_lossy().to_lowercase());
    if extension.is_some_and(|extension| ["png", "pdf", "jpg", "jpeg", "eps"].contains(&&*extension)) {
        bail!("{}: pictures are SVG, which a program such as rsvg-convert converts", args.output.display());
    }
    let (contents, start) = args.limits.while_reading(None, || args.instance.read())?;
    args.instance.claims(contents.board()).reading(&args.log, "log").writing([&args.output], "picture")?;
    let is_chase = args.chance || args.log.is_some() || args.instance.overrides != Overrides::default();
    if let Contents::Graph(board) = &contents
        && !is_chase
    {
        if let Some(start) = args.start.as_ref().or(start.as_ref()) {
            return args.geography(board, start);
        } else if !args.solution && !args.edge {
            let map = args.map(board, Plan { layout: args.layout, ..Plan::default() })?;
            return args.save(&panels::graph(args.title(None)), &map);
        }
    }
    if args.start.is_some() || args.edge {
        bail!("Geography needs a start and a bare graph, with no hider, seekers, schedule or rules");
    }
    args.chase(&args.instance.game(contents)?, options)
}

impl Args {
    fn chase(&self, game: &Game, options: Option<chance::Options>) -> Result<Status> {
        let map = self.map(game.board(), Plan::for_game(game, self.layout))?;
        let title = self.title(game.setup().name.as_deref());
        let sheet = if let Some(path) = &self.log {
            // The hider's tracker takes either side's log.
            let mut tracker = Tracker::new(game, Side::Hider);
            for (number, line) in log_file::read_log(path, game, self.instance.graph.strictness)?.1 {
                tracker.play_line(&line).map_err(|error| wording::on_line(number)(error).in_file(path))?;
            }
            panels::moment(title, &tracker)
        } else if let Some(options) = options {
            let found = chance::solve(game, &options.clone().line(true), &self.limits.limits())?;
            let verdict = super::text::chance::verdict(&found, options.gap);
            if found.line.is_empty() {
                return Ok(undrawn(&verdict));
            }
            let mut notes = Vec::new();
            let strip = panels::shaded_strip(title, game, &found, &self.panels, &mut notes)?;
            console::notes(notes.into_iter().chain(found.stopped.map(|_| verdict)));
            return self.save(&strip, &map).map(|status| found.stopped.map_or(status, |_| Status::Undecided));
        } else if self.solution {
            let outcome = solve(game, &Options::new().line(true), &self.limits.limits())?;
            if outcome.line.is_empty() {
                return Ok(undrawn(&verdict(&outcome)));
            }
            let mut notes = Vec::new();
            let strip = panels::strip(title, game, &outcome, &self.panels, &mut notes)?;
            console::notes(notes);
            strip
        } else {
            panels::start(title, game)
        };
        self.save(&sheet, &map)
    }

    fn geography(&self, board: &Board, start: &str) -> Result<Status> {
        let start = board.require(start).map_err(|error| error.at("the start"))?;
        let map = self.map(board, Plan { layout: self.layout, root: Some(start), repeats: self.edge })?;
        let variant = if self.edge { Variant::Edge } else { Variant::Vertex };
        let solve = || {
            geography::solve_within(
                board,
                start,
                variant,
                geography::Approach::Auto,
                &self.limits.limits().start(),
            )
        };
        let analysis = self.solution.then(solve);
        if analysis.as_ref().is_some_and(|analysis| analysis.first_player_wins().is_none()) {
            return Ok(undrawn("It is undecided who wins."));
        }
        self.save(&panels::geography(self.title(None), board, start, analysis.as_ref()), &map)
    }

    fn title(&self, name: Option<&str>) -> String {
        self.instance.title(self.title.as_deref().or(name))
    }

    fn map<'b>(&self, board: &'b Board, plan: Plan) -> Result<Map<'b>> {
        map(board, plan, "draw a smaller board, or give `sy convert --to dot` to Graphviz's sfdp")
    }

    fn save(&self, sheet: &Sheet, map: &Map<'_>) -> Result<Status> {
        console::clear_progress();
        files::write_whole(&self.output, |out| out.write_all(sheet.svg(map).as_bytes()))?;
        Ok(Status::Answered)
    }
}

/// Lays a board out, or refuses it with `advice`.
pub(super) fn map<'b>(board: &'b Board, plan: Plan, advice: &str) -> Result<Map<'b>> {
    if board.len() == 0 {
        bail!("the graph has no vertices");
    }
    let mut notes = Vec::new();
    let map = Map::new(board, plan, &mut notes).map_err(|error| Error::new(format!("{error}; {advice}")))?;
    console::notes(notes);
    Ok(map)
}

fn undrawn(verdict: &str) -> Status {
    console::notes([format!("no line of play was found within the limits, so nothing was drawn. {verdict}")]);
    Status::Undecided
}
