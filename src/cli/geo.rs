//! `sy geo`: Generalized Geography.

use std::path::PathBuf;

use super::graph_args::GraphArgs;
use super::limit_args::LimitArgs;
use super::outputs::Claims;
use super::strict::Strictness;
use super::{Status, console, text};
use crate::error::{Error, Result};
use crate::files::{self, with_text};
use crate::geography::{self, Approach, Construction, Variant};
use crate::graphs::{GraphFile, Vertex, write_json_graph};
use crate::reduce::dimacs;

/// Solve Generalized Geography, or build a game from a formula
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:\n  sy geo solve instances/geography.json")]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand, Debug)]
enum Command {
    Solve(SolveArgs),
    FromQbf(FromQbfArgs),
}

/// Find the winner, every winning first move and a line of best play
///
/// Two players take turns moving one token along an edge, and who cannot move loses. No vertex is
/// entered twice, and the start counts as used.
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:\n  sy geo solve instances/geography.json\n  \
                        sy geo solve arcs.txt --directed --start a --edge")]
struct SolveArgs {
    /// A graph file; `-` is standard input
    #[arg(value_name = "GRAPH")]
    input: PathBuf,
    /// Where the token starts [default: the file's `start`, or else its first vertex]
    #[arg(long, value_name = "V", allow_hyphen_values = true)]
    start: Option<String>,
    /// Play edge geography: no edge is used twice, but vertices may be
    #[arg(long)]
    edge: bool,
    /// `auto` picks the fastest method; `plain` is the textbook recursion
    #[arg(long, default_value = "auto", value_parser = ["auto", "plain"])]
    engine: String,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    graph: GraphArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

/// Print a graph on which the first player wins exactly if a formula is true
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:\n  sy geo from-qbf instances/quantified.qdimacs | sy geo solve -\n  \
                        sy geo from-qbf instances/quantified.qdimacs --edge | sy geo solve - --edge")]
struct FromQbfArgs {
    /// A formula in QDIMACS or DIMACS CNF; `-` is standard input
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// Build the graph for edge geography
    #[arg(long, conflicts_with = "planar")]
    edge: bool,
    /// Build a planar, bipartite graph of maximum degree 3
    #[arg(long)]
    planar: bool,
    /// Write to this file
    #[arg(short, long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: PathBuf,
    /// Read a formula although its header disagrees with its body
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    strictness: Strictness,
    /// Changes nothing: the graph is always JSON
    #[arg(long, hide = true)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<Status> {
    match args.command {
        Command::Solve(args) => solve(&args),
        Command::FromQbf(args) => from_qbf(&args),
    }
}

fn solve(args: &SolveArgs) -> Result<Status> {
    let graph = args
        .limits
        .while_reading(args.json.then(text::geography::unknown), || args.graph.load(&args.input))?;
    let start = start(args, &graph).map_err(|error| error.in_file(&args.input))?;
    let variant = if args.edge { Variant::Edge } else { Variant::Vertex };
    let engine = if args.engine == "plain" { Approach::Plain } else { Approach::Auto };
    let budget = args.limits.limits().start();
    let analysis = geography::solve_within(&graph.board, start, variant, engine, &budget);
    if args.json {
        console::print_json(text::geography::json(&graph.board, variant, &analysis, budget.elapsed()))?;
    } else {
        console::print(text::geography::text(&graph.board, variant, &analysis, budget.elapsed()))?;
    }
    Ok(if analysis.first_player_wins().is_some() { Status::Answered } else { Status::Undecided })
}

fn start(args: &SolveArgs, graph: &GraphFile) -> Result<Vertex> {
    if let Some(name) = args.start.as_ref().or(graph.start.as_ref()) {
        return graph.board.require(name).map_err(|error| error.at("the start"));
    }
    let first = graph.board.vertices().next().ok_or_else(|| Error::new("the graph has no vertices"))?;
    let name = graph.board.name(first);
    console::assumed([format!("the token starts on the first vertex, {name:?}; --start picks another")]);
    Ok(first)
}

fn from_qbf(args: &FromQbfArgs) -> Result<Status> {
    let construction = match (args.edge, args.planar) {
        (true, _) => Construction::Edge,
        (_, true) => Construction::Planar,
        _ => Construction::Vertex,
    };
    Claims::default().reading([&args.input], "formula").writing([&args.output], "graph")?;
    let build = |text: &str, notes: &mut Vec<String>| {
        geography::from_qbf(&dimacs::read_qbf(text, args.force, notes)?, construction)
    };
    let (board, start) = args.strictness.read(|notes| with_text(&args.input, notes, build))?;
    console::notes(args.edge.then_some("this graph is for the edge game, so solve it with --edge"));
    files::write_whole(&args.output, |out| write_json_graph(&board, Some(board.name(start)), out))?;
    Ok(Status::Answered)
}
