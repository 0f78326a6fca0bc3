//! `sy min-seekers`

use std::io::{self, BufRead, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use super::graph_args::GraphArgs;
use super::instance_args::Overrides;
use super::limit_args::LimitArgs;
use super::text::census::{self, Style};
use super::{Status, console};
use crate::census::ordered::{self, Lines};
use crate::census::{Census, Condition, Graph, LeastTeam, Query, Tally};
use crate::error::{Error, Result, bail};
use crate::files;
use crate::files::wording::on_line;
use crate::game::instance::{self, Contents};
use crate::game::{SeekerStart, Setup};
use crate::graphs::graph6::{self, PlainGraph};
use crate::graphs::stream::{self, Chunks, Opened};
use crate::graphs::{BoardBuilder, Source};
use crate::limits::{Budget, Stop};

/// Find the fewest seekers who win, for one graph or a stream of graph6 lines
#[derive(clap::Args)]
#[command(after_help = "With --seekers N it answers for that team alone. --time-limit holds for each graph.
Without one, the capture round of a least team gets 15 s, and is then given as bounds.

Examples:
  sy min-seekers instances/petersen.json
  nauty-geng -cq 8 | sy min-seekers - --show none --summary
  nauty-geng -cq -d3 -D3 10 | sy min-seekers - --filter 'seekers>=3'")]
pub(super) struct Args {
    /// Graphs in graph6, sparse6 or digraph6, one a line; adjacency lists or matrices; or any graph file or instance; `-` is standard input
    file: PathBuf,
    /// Print only how many graphs have each answer
    #[arg(long)]
    summary: bool,
    /// Print only the graphs that match: seekers=3, 'round>=5', winner=hider or winner=unknown; may be repeated
    #[arg(long, value_name = "CONDITION", value_delimiter = ',')]
    filter: Vec<Condition>,
    /// Ask only for the number of seekers, not for their capture round
    #[arg(long)]
    decide: bool,
    /// Print JSON, a line for each graph
    #[arg(long)]
    json: bool,
    /// Print CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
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
    }
    let options = args.graph.options();
    let source = Source::file(&args.file, &options);
    let unknown = || (args.json && !args.summary).then(census::unknown);
    // The time limit is for each graph, so it does not run while a stream is slow to begin.
    let untimed = args.limits.untimed();
    let open = || stream::open(files::open(&args.file)?, source).map_err(|error| error.in_file(&args.file));
    let input = match untimed.while_reading(unknown(), open)? {
        Opened::Stream(chunks) => Input::Stream(chunks),
        Opened::Other(file) => args.limits.while_reading(unknown(), || args.read(file, source))?,
    };
    let budget = untimed.limits().start();
    let question = |setup: &Setup, time| Query::new(setup.clone(), args.one_team(), args.with_round(), time);
    let mut printer = Printer { args, total: CensusOutput::default(), begun: false, ending: Ok(()) };
    let read = match input {
        Input::Stream(chunks) => {
            console::assumed(args.overrides.assumptions(false));
            let ignored = "each line says whether its graph is directed, so --directed was ignored";
            args.graph.strictness.admit(args.graph.directed.then(|| ignored.into()).as_slice())?;
            let mut setup = args.overrides.bare_setup(BoardBuilder::default().build(false));
            args.overrides.apply(&mut setup)?;
            survey(args, chunks, &question(&setup, args.limits.time_limit), &budget, &mut printer)
        }
        Input::Games(games) => {
            let time = if games.len() == 1 { args.limits.time_left() } else { args.limits.time_limit };
            let mut games = games.iter().take_while(|_| budget.check() != Err(Stop::Interrupted));
            let failure = games.find_map(|(line, setup)| {
                match answer_one(args, *line, setup, &question(setup, time), &budget) {
                    Ok(report) => printer.print(report).is_break().then_some(Ok(())),
                    Err(error) => Some(Err(error)),
                }
            });
            failure.unwrap_or(Ok(()))
        }
    };
    printer.finish(read.map_err(|error| error.in_file(&args.file)), &budget)
}

enum Input {
    Stream(Chunks),
    /// Each with its first line.
    Games(Vec<(usize, Setup)>),
}

impl Args {
    fn one_team(&self) -> bool {
        self.overrides.seekers.is_some() || self.overrides.seekers_at.is_some()
    }

    fn filters_rounds(&self) -> bool {
        self.filter.iter().any(|condition| matches!(condition, Condition::Round(..)))
    }

    fn style(&self) -> Style {
        match (self.json, self.csv) {
            (true, _) => Style::Json,
            (_, true) => Style::Csv,
            _ if self.filter.is_empty() || self.summary => Style::Text,
            _ => Style::Graph,
        }
    }

    fn with_round(&self) -> bool {
        !self.decide && (self.style() != Style::Graph || self.filters_rounds())
    }

    /// Reads a file that did not open as a stream. Its text may yet be one, as in UTF-16.
    fn read(&self, file: Box<dyn BufRead + Send>, source: Source<'_>) -> Result<Input> {
        let parse = |text: &str, notes: &mut Vec<String>| match source.format(text, notes)? {
            format if format.is_nauty() => Ok(Err(Chunks::of(text))),
            format => instance::parse_all(text, format, source, notes).map(Ok),
        };
        let graphs =
            match self.graph.strictness.read(|notes| files::with_text_of(file, &self.file, notes, parse))? {
                Ok(graphs) => graphs,
                Err(chunks) => return Ok(Input::Stream(chunks)),
            };
        let is_bare = matches!(graphs.first(), Some((_, (Contents::Graph(_), _))));
        console::assumed(self.overrides.assumptions(false).filter(|_| is_bare));
        let games = graphs.into_iter().map(|(line, (contents, _))| Ok((line, self.setup(contents)?)));
        games.collect::<Result<_>>().map(Input::Games)
    }

    /// The game, with a note of what is assumed.
    fn setup(&self, contents: Contents) -> Result<Setup> {
        let mut setup = match contents {
            Contents::Instance(mut instance) => {
                instance.missing.retain(|&field| field != "seekers");
                self.overrides.complete(instance).map_err(|error| error.in_file(&self.file))?
            }
            Contents::Graph(board) => self.overrides.bare_setup(board),
        };
        if matches!(setup.seekers, SeekerStart::At(_)) && !self.one_team() {
            console::assumed(
                ["the instance's seekers are replaced by seekers who choose their start".into()],
            );
        }
        self.overrides.apply(&mut setup)?;
        self.graph.strictness.admit(&setup.match_transports()?)?;
        Ok(setup)
    }
}

/// What there is to say about some lines.
#[derive(Default)]
struct CensusOutput {
    rows: Vec<u8>,
    /// The kind and the text of each message.
    messages: Vec<(&'static str, Error)>,
    tally: Tally,
    graphs: u64,
    bad_lines: u64,
    undecided: bool,
}

impl CensusOutput {
    fn add(&mut self, args: &Args, place: (usize, Option<&str>), answer: &LeastTeam) {
        self.graphs += 1;
        match Condition::all(&args.filter, answer) {
            Some(true) if args.summary => self.tally.add(answer, !args.decide),
            Some(true) => census::write_row(&mut self.rows, args.style(), place, answer)
                .expect("memory takes any write"),
            Some(false) => {}
            None => {
                let cause = answer.stopped.unwrap_or(Stop::Exhausted);
                let warning = Error::new(format!("left out, but it may match the filter: {cause}"));
                self.messages.push(("warning", on_line(place.0)(warning)));
                self.undecided = true;
            }
        }
        self.undecided |= !answer.is_decided();
    }
}

fn graph_of(plain: &PlainGraph) -> Graph<'_> {
    Graph { vertices: plain.vertices, directed: plain.directed, edges: &plain.edges }
}

fn survey(
    args: &Args,
    chunks: Chunks,
    question: &Query,
    budget: &Budget,
    printer: &mut Printer,
) -> Result<()> {
    let work = |lines: &mut Lines<'_>| {
        let (mut report, mut plain, mut census) =
            (CensusOutput::default(), PlainGraph::default(), Census::of(question));
        while let Some((number, line)) = lines.next() {
            let Some(line) = graph6::payload(line) else { continue };
            let answer = plain.decode(line).and_then(|()| {
                census.answer(graph_of(&plain), || plain.to_board().map(Arc::new), || lines.budget())
            });
            match answer {
                Ok(answer) => report.add(args, (number, str::from_utf8(line).ok()), &answer),
                Err(error) => {
                    report.bad_lines += 1;
                    report.messages.push(("error", on_line(number)(error)));
                }
            }
        }
        report
    };
    ordered::for_each_piece(chunks, budget, work, |report| {
        let flow = printer.print(report);
        budget.report(|| format!("{} graphs", printer.total.graphs));
        flow
    })
}

/// The answer for a file that is not a stream, and so has no graph6 string of its own.
fn answer_one(
    args: &Args,
    first_line: usize,
    setup: &Setup,
    question: &Query,
    budget: &Budget,
) -> Result<CensusOutput> {
    const MOST_FOR_A_MATRIX: usize = 1024;
    let plain = PlainGraph::of(&setup.board);
    let answer =
        Census::of(question).answer(graph_of(&plain), || Ok(setup.board.clone()), || budget.clone())?;
    let fits = plain.vertices <= MOST_FOR_A_MATRIX;
    let line = match args.style() {
        Style::Text => None,
        Style::Graph if plain.directed && !fits => bail!("the graph is too large for a line of digraph6"),
        _ if plain.directed => fits.then(|| plain.digraph6()),
        _ if fits && plain.edges.iter().all(|(from, to)| from != to) => Some(plain.graph6()),
        _ => Some(plain.sparse6()),
    };
    let mut report = CensusOutput::default();
    report.add(args, (first_line, line.as_deref()), &answer);
    Ok(report)
}

/// Prints reports as they come, and keeps their totals.
struct Printer<'a> {
    args: &'a Args,
    total: CensusOutput,
    begun: bool,
    ending: io::Result<()>,
}

impl Printer<'_> {
    fn print(&mut self, mut report: CensusOutput) -> ControlFlow<()> {
        let is_first = !std::mem::replace(&mut self.begun, true);
        let header = if is_first && self.args.csv && !self.args.summary { census::CSV_HEADER } else { "" };
        if self.args.json && !report.rows.is_empty() {
            census::add_notes(&mut report.rows, &console::take_assumed());
        }
        if !report.rows.is_empty() || !header.is_empty() {
            console::clear_progress();
            let mut out = io::stdout().lock();
            self.ending = out.write_all(header.as_bytes()).and_then(|()| out.write_all(&report.rows));
        }
        for (kind, message) in report.messages {
            console::say(kind, message.in_file(&self.args.file));
        }
        self.total.tally.add_all(&report.tally);
        self.total.graphs += report.graphs;
        self.total.bad_lines += report.bad_lines;
        self.total.undecided |= report.undecided;
        if self.ending.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    /// `read` says whether the input was read to its end.
    fn finish(mut self, read: Result<()>, budget: &Budget) -> Result<Status> {
        let _ = self.print(CensusOutput::default());
        let Self { args, total, ending, .. } = self;
        console::stream(|_| ending)?;
        if args.summary {
            console::print(census::summary(
                &total.tally,
                total.bad_lines,
                args.style(),
                console::take_assumed(),
            ))?;
        }
        read?;
        let interrupted = budget.check() == Err(Stop::Interrupted);
        if interrupted {
            console::notes([format!("interrupted after {} graphs", total.graphs)]);
        } else if total.graphs + total.bad_lines == 0 {
            console::notes([format!("{}: there is no graph", files::label(&args.file))]);
        }
        Ok(match total.bad_lines {
            0 if total.undecided || interrupted => Status::Undecided,
            0 => Status::Answered,
            _ => Status::BadInput,
        })
    }
}
