//! `sy convert`: a graph from one format to another.

use std::path::PathBuf;

use super::graph_args::GraphArgs;
use super::{Status, console};
use crate::error::{Result, bail};
use crate::files;
use crate::graphs::{Format, losses, write_graph};

#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:\n  sy convert instances/fork.json --to dot\n  \
                        sy convert connections.txt --positions stations.txt -o london.graphml")]
pub(super) struct Args {
    /// A graph file, or an instance for its board; `-` is standard input
    #[arg(value_name = "GRAPH")]
    input: PathBuf,
    /// The format to write [default: by the output's extension, or json on standard output]
    #[arg(long, visible_alias = "format", value_name = "FORMAT", ignore_case = true)]
    to: Option<Format>,
    /// Write to this file
    #[arg(short, long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: PathBuf,
    #[command(flatten)]
    graph: GraphArgs,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let format = match args.to.or_else(|| Format::of_path(&args.output)) {
        Some(format) => format,
        None if files::is_standard(&args.output) => Format::Json,
        None => bail!("{}: the name suggests no format, so give one with --to", args.output.display()),
    };
    let graph = args.graph.load(&args.input)?;
    args.graph.claims(&args.input, "input", &graph.board).writing([&args.output], "output")?;
    console::notes(losses(&graph, format, files::is_stream(&args.output))?);
    files::write_whole(&args.output, |out| write_graph(&graph, format, out))?;
    Ok(Status::Answered)
}
