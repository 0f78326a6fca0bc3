//! `sy min-seekers`

use std::io::{self, Write};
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
    /// Graphs in graph6, sparse6 or digraph6, one a line; or any graph file or instance; `-` is standard input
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
    let (label, options, mut notes) = (files::label(&args.file), args.graph.options(), Vec::new());
    let source = Source::file(&args.file, &options);
    let opened = stream::open(files::open(&args.file)?, source, &mut notes)
        .map_err(|error| error.in_file(&args.file))?;
    let contents = match &opened {
        Opened::Text(text) => {
            instance::parse_contents(text, source, &mut notes).map_err(|error| error.in_file(&args.file))?
        }
        Opened::Stream(_) => Contents::Graph(BoardBuilder::default().build(false)),
    };
    console::notes(notes.iter().map(|note| format!("{label}: {note}")));
    let setup = args.setup(contents)?;
    // From here on the time limit belongs to each graph.
    let budget = LimitArgs { time_limit: None, ..args.limits.clone() }.limits().start();
    let question = Query::new(setup.clone(), args.one_team(), args.with_round(), args.limits.time_limit);
    let mut printer = Printer { args, total: CensusOutput::default(), begun: false, ending: Ok(()) };
    let read = match opened {
        Opened::Stream(chunks) => survey(args, chunks, &question, &budget, &mut printer),
        Opened::Text(_) => {
            let report =
                answer_one(args, &setup, &question, &budget).map_err(|error| error.in_file(&args.file))?;
            let _ = printer.print(report);
            Ok(())
        }
    };
    printer.finish(read.map_err(|error| error.in_file(&args.file)), &budget)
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

    /// The game, with a note of what is assumed.
    fn setup(&self, contents: Contents) -> Result<Setup> {
        let (mut notes, has_board) =
            (Vec::new(), !matches!(&contents, Contents::Graph(board) if board.len() == 0));
        let mut setup = match contents {
            Contents::Instance(mut instance) => {
                instance.missing.retain(|&field| field != "seekers");
                self.overrides.complete(instance).map_err(|error| error.in_file(&self.file))?
            }
            Contents::Graph(board) => {
                notes.extend(self.overrides.assumptions(false));
                self.overrides.bare_setup(board)
            }
        };
        if matches!(setup.seekers, SeekerStart::At(_)) && !self.one_team() {
            notes.push("the instance's seekers are replaced by seekers who choose their start".into());
        }
        self.overrides.apply(&mut setup)?;
        if has_board {
            notes.extend(instance::unused_transports(&setup));
        } else if self.graph.directed {
            notes.push("each line says whether its graph is directed, so --directed was ignored".into());
        }
        console::notes(notes);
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
fn answer_one(args: &Args, setup: &Setup, question: &Query, budget: &Budget) -> Result<CensusOutput> {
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
    report.add(args, (1, line.as_deref()), &answer);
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
    fn print(&mut self, report: CensusOutput) -> ControlFlow<()> {
        let is_first = !std::mem::replace(&mut self.begun, true);
        let header = if is_first && self.args.csv && !self.args.summary { census::CSV_HEADER } else { "" };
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
            console::print(census::summary(&total.tally, total.bad_lines, args.style()))?;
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
