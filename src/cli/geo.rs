//! `sy geo`: Generalized Geography.

use std::path::PathBuf;

use super::from_qbf::QbfArgs;
use super::graph_args::GraphArgs;
use super::instance_args::vertex_names;
use super::limit_args::LimitArgs;
use super::{Status, console, text};
use crate::error::{Error, Result};
use crate::files;
use crate::geography::{self, Approach, Construction, Course, Variant};
use crate::graphs::{Board, Vertex, write_json_graph};

/// Solve Generalized Geography, or build a game from a formula
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:\n  sy geo solve instances/geography.json")]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand, Debug)]
enum Command {
    Solve(Box<SolveArgs>),
    FromQbf(FromQbfArgs),
}

/// Find the winner, every winning first move and a line of best play
///
/// Two players take turns moving one token along an edge, and who cannot move loses. No vertex is
/// entered twice, and the start counts as used.
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:\n  sy geo solve instances/geography.json\n  \
                        sy geo solve instances/geography.json --after 2,4\n  \
                        sy geo solve arcs.txt --directed --start a --edge")]
struct SolveArgs {
    /// A graph file; `-` is standard input
    #[arg(value_name = "GRAPH")]
    input: PathBuf,
    /// Where the token starts [default: the file's `start`, or else its first vertex]
    #[arg(long, value_name = "V", allow_hyphen_values = true)]
    start: Option<String>,
    /// Give the winning replies after the token has moved to these vertices
    #[arg(long, value_name = "V,V", allow_hyphen_values = true)]
    after: Vec<String>,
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
    /// Build the graph for edge geography
    #[arg(long, conflicts_with = "planar")]
    edge: bool,
    /// Build a planar, bipartite graph of maximum degree 3
    #[arg(long)]
    planar: bool,
    #[command(flatten)]
    formula: QbfArgs,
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
    let start = start(&graph.board, args.start.as_ref().or(graph.start.as_ref()));
    let variant = if args.edge { Variant::Edge } else { Variant::Vertex };
    let mut course = Course::new(&graph.board, start.map_err(|error| error.in_file(&args.input))?, variant);
    replay(&mut course, &args.after).map_err(|error| error.at("--after"))?;
    let engine = if args.engine == "plain" { Approach::Plain } else { Approach::Auto };
    let budget = args.limits.limits().start();
    let analysis = course.analyse(engine, &budget);
    if args.json {
        console::print_json(text::geography::json(&course, &analysis, budget.elapsed()))?;
    } else {
        console::print(text::geography::text(&course, &analysis, budget.elapsed()))?;
    }
    Ok(if analysis.first_player_wins().is_some() { Status::Answered } else { Status::Undecided })
}

/// The vertex of this name, or else the first.
pub(super) fn start(board: &Board, name: Option<&String>) -> Result<Vertex> {
    if let Some(name) = name {
        return board.require(name).map_err(|error| error.at("the start"));
    }
    let first = board.vertices().next().ok_or_else(|| Error::new("the graph has no vertices"))?;
    let name = board.name(first);
    console::assumed([format!("the token starts on the first vertex, {name:?}; --start picks another")]);
    Ok(first)
}

/// Plays lists of moves. They may begin with the start, unless a loop makes that a move.
fn replay(course: &mut Course<'_>, lists: &[String]) -> Result<()> {
    let board = course.board();
    for (place, name) in lists.iter().flat_map(|list| vertex_names(list, board)).enumerate() {
        let to = board.require(&name)?;
        if place > 0 || to != course.token() || course.moves().contains(&to) {
            course.play(to)?;
        }
    }
    Ok(())
}

fn from_qbf(args: &FromQbfArgs) -> Result<Status> {
    let construction = match (args.edge, args.planar) {
        (true, _) => Construction::Edge,
        (_, true) => Construction::Planar,
        _ => Construction::Vertex,
    };
    let (board, start) = args.formula.build("graph", |qbf| geography::from_qbf(qbf, construction))?;
    console::notes(args.edge.then_some("this graph is for the edge game, so solve it with --edge"));
    files::write_whole(&args.formula.output, |out| write_json_graph(&board, Some(board.name(start)), out))?;
    Ok(Status::Answered)
}
