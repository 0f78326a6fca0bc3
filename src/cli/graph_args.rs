//! The flags of every command that reads a graph file.

use std::path::{Path, PathBuf};

use super::console;
use crate::error::Result;
use crate::graphs::{Format, GraphFile, ReadOptions, read_graph};

#[derive(clap::Args, Debug, Clone)]
#[command(next_help_heading = "Graph files")]
pub(super) struct GraphArgs {
    /// Read the graph in this format [default: by its content]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    pub input_format: Option<Format>,
    /// Read edges as one-way arcs, where the file does not say
    #[arg(long)]
    pub directed: bool,
    /// Take coordinates from this file: a vertex, x and y on each line
    #[arg(long, value_name = "FILE")]
    pub positions: Option<PathBuf>,
}

impl GraphArgs {
    pub fn options(&self) -> ReadOptions {
        ReadOptions { format: self.input_format, directed: self.directed, positions: self.positions.clone() }
    }

    /// Reads a graph, and prints what was assumed.
    pub fn load(&self, path: &Path) -> Result<GraphFile> {
        let mut notes = Vec::new();
        let graph = read_graph(path, &self.options(), &mut notes)?;
        console::notes(notes);
        Ok(graph)
    }
}
