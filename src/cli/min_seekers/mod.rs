//! `sy min-seekers`

mod input;
mod printer;
mod survey;

use std::path::{Path, PathBuf};

use super::Status;
use super::graph_args::GraphArgs;
use super::instance_args::{Overrides, shown};
use super::limit_args::LimitArgs;
use super::text::census::Style;
use super::text::tables::Markup;
use crate::census::Condition;
use crate::error::{Result, bail};
use crate::files;
use crate::game::{Schedule, Setup, instance};
use crate::limits::Stop;
use printer::Printer;
use survey::Survey;

/// Find the fewest seekers who win, for one graph, a table of them, or a stream of graph6 lines
#[derive(clap::Args)]
#[command(after_help = "With --seekers N it answers for that team alone. --time-limit holds for each answer.
Without one, the capture round of a least team gets 15 s, and is then given as bounds.

Examples:
  sy min-seekers instances/petersen.json
  sy gen grid --rows 3..5 | sy min-seekers - --schedule none --schedule hhs --schedule all --latex
  nauty-geng -cq 8 | sy min-seekers - --show none --summary
  nauty-geng -cq -d3 -D3 10 | sy min-seekers - --filter 'seekers>=3'")]
#[command(group(clap::ArgGroup::new("table").args(["markdown", "latex"]).conflicts_with_all(["summary", "filter"])))]
#[command(group(clap::ArgGroup::new("style").args(["json", "csv", "markdown", "latex"])))]
pub(super) struct Args {
    /// Graphs in graph6, sparse6 or digraph6, one a line; adjacency lists or matrices; instances, one a line; or any graph file; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Answer under these shows: letters that repeat, a list of rounds, all or none; may be repeated
    #[arg(long, value_name = "hhs|3,8|all|none", conflicts_with_all = ["show", "repeat"])]
    schedule: Vec<String>,
    /// Print only how many graphs have each answer
    #[arg(long)]
    summary: bool,
    /// Print only the graphs that match: seekers=3, 'round>=5', winner=hider or winner=unknown; may be repeated
    #[arg(long, value_name = "CONDITION", value_delimiter = ',')]
    filter: Vec<Condition>,
    /// Ask only for the number of seekers, not for their capture round
    #[arg(long)]
    decide: bool,
    /// Write the games that prove each answer into this folder, with certificates that `sy check` verifies
    #[arg(long, value_name = "DIR")]
    certificates: Option<PathBuf>,
    /// Print JSON, a line for each answer
    #[arg(long)]
    json: bool,
    /// Print CSV, a row for each answer
    #[arg(long)]
    csv: bool,
    /// Print a Markdown table, with a row for each graph and a column for each schedule
    #[arg(long)]
    markdown: bool,
    /// Print that table in LaTeX
    #[arg(long)]
    latex: bool,
    /// In a table, give each capture round in brackets
    #[arg(long, requires = "table", conflicts_with = "decide")]
    capture_rounds: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    graph: GraphArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    if args.decide && args.filters_rounds() {
        bail!("a filter on the round needs the capture round, which --decide leaves out");
    } else if args.schedule.len() > 1 && (args.summary || !args.filter.is_empty()) {
        bail!("--summary and --filter are for one schedule at a time");
    } else if args.files.iter().filter(|path| files::is_standard(path)).count() > 1 {
        bail!("standard input can be read only once");
    }
    // A slip in a late name should not wait for the answers before it.
    let is_missing = |path: &&PathBuf| !files::is_standard(path) && !path.exists();
    args.files.iter().filter(is_missing).try_for_each(|path| files::open(path).map(drop))?;
    args.certificates.as_deref().map(files::create_folder).transpose()?;
    let (mut printer, budget) = (Printer::new(args), args.limits.untimed().limits().start());
    let mut answer = |(number, path): (usize, &Path)| {
        let input = args.open(path)?;
        let survey = Survey::new(args, (number, path), &input, &budget);
        survey.run(input, &mut printer).map_err(|error| error.in_file(path))?;
        Ok(printer.is_open() && budget.check() != Err(Stop::Interrupted))
    };
    let mut paths = (1..).zip(args.files.iter().map(PathBuf::as_path));
    let read = paths.find_map(|file| answer(file).map(|goes_on| (!goes_on).then_some(())).transpose());
    printer.finish(read.unwrap_or(Ok(())), budget.check() == Err(Stop::Interrupted))
}

impl Args {
    fn one_team(&self) -> bool {
        self.overrides.seekers.is_some() || self.overrides.seekers_at.is_some()
    }

    fn filters_rounds(&self) -> bool {
        self.filter.iter().any(|condition| matches!(condition, Condition::Round(..)))
    }

    fn style(&self) -> Style {
        match self {
            Self { json: true, .. } => Style::Json,
            Self { csv: true, .. } => Style::Csv,
            Self { markdown: true, .. } => Style::Table(Markup::Markdown),
            Self { latex: true, .. } => Style::Table(Markup::Latex),
            _ if self.filter.is_empty() || self.summary => Style::Text,
            _ => Style::Graph,
        }
    }

    fn with_round(&self) -> bool {
        match self.style() {
            _ if self.decide => false,
            Style::Graph => self.filters_rounds(),
            Style::Table(_) => self.capture_rounds || self.one_team(),
            _ => true,
        }
    }

    /// The game under each `--schedule`, as long as it was, or with none the game itself.
    fn scheduled(&self, setup: &Setup) -> Result<Vec<Setup>> {
        let under = |text: &String| {
            let last = setup.schedule.last().map(u64::from);
            let is_a_list = text.contains(|letter: char| letter.is_ascii_digit());
            let schedule = match text.to_lowercase().as_str() {
                "all" | "none" => shown(text, last),
                _ if is_a_list => shown(text, last),
                _ => instance::pattern(text).and_then(|pattern| Schedule::repeating(&pattern, last)),
            };
            Ok(Setup {
                schedule: schedule.map_err(|error| error.at(format_args!("--schedule {text}")))?,
                ..setup.clone()
            })
        };
        if self.schedule.is_empty() {
            Ok(vec![setup.clone()])
        } else {
            self.schedule.iter().map(under).collect()
        }
    }
}
