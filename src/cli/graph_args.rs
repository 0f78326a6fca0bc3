//! The flags of every command that reads a graph file.

use std::path::{Path, PathBuf};

use super::outputs::Claims;
use super::strict::Strictness;
use crate::error::Result;
use crate::graphs::{Board, Format, GraphFile, ReadOptions, legal_transport_name, read_graph};

#[derive(clap::Args, Debug, Clone)]
#[command(next_help_heading = "Graph files")]
pub(super) struct GraphArgs {
    /// Read the graph in this format [default: by its extension, then by its content]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    pub input_format: Option<Format>,
    /// Read edges as one-way arcs, where the file does not say
    #[arg(long)]
    pub directed: bool,
    /// Take coordinates from this file: a vertex, x and y on each line
    #[arg(long, value_name = "FILE")]
    pub positions: Option<PathBuf>,
    /// The first row of an edge list is a header
    #[arg(long)]
    header: bool,
    /// The first row of an edge list is part of the graph
    #[arg(long, conflicts_with = "header")]
    no_header: bool,
    /// The columns of an edge list, each by its title or its number from 1
    #[arg(long, value_name = "A,B[,TRANSPORT]", value_parser = columns)]
    edge_columns: Option<Columns>,
    /// Rename a transport, as in ship=ferry; may be repeated
    #[arg(long, value_name = "NAME=KNOWN", value_delimiter = ',', value_parser = renaming)]
    transport: Vec<(String, String)>,
    /// The attribute of an edge that holds its transport [default: transport]
    #[arg(long, value_name = "NAME")]
    transport_attribute: Option<String>,
    /// What names the vertices, where a format has both [default: labels in GML and Pajek, else ids]
    #[arg(long, value_parser = ["labels", "ids"])]
    names: Option<String>,
    /// Keep one of all the edges that have the same ends and transport
    #[arg(long)]
    merge_edges: bool,
    /// Read a file although its counts disagree with its body
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    pub strictness: Strictness,
}

#[derive(Debug, Clone)]
struct Columns(Vec<String>);

fn columns(text: &str) -> std::result::Result<Columns, &'static str> {
    let columns: Vec<String> = text.split(',').map(|column| column.trim().into()).collect();
    let is_legal = (2..=3).contains(&columns.len()) && !columns.contains(&String::new());
    is_legal.then_some(Columns(columns)).ok_or("expected two or three columns, such as 4,5 or From,To,Line")
}

fn renaming(text: &str) -> std::result::Result<(String, String), String> {
    let (name, known) = text.rsplit_once('=').ok_or("expected NAME=KNOWN, such as ship=ferry")?;
    Ok((name.into(), legal_transport_name(known).map_err(|error| error.to_string())?))
}

impl GraphArgs {
    pub fn options(&self) -> ReadOptions {
        ReadOptions {
            format: self.input_format,
            directed: self.directed,
            positions: self.positions.clone(),
            header: (self.header || self.no_header).then_some(self.header),
            edge_columns: self.edge_columns.clone().map_or_else(Vec::new, |columns| columns.0),
            transports: self.transport.clone(),
            transport_attribute: self.transport_attribute.clone(),
            labels: self.names.as_ref().map(|names| names == "labels"),
            merge_edges: self.merge_edges,
            force: self.force,
        }
    }

    /// Reads a graph, and prints what was assumed.
    pub fn load(&self, path: &Path) -> Result<GraphFile> {
        self.strictness.read(|notes| read_graph(path, &self.options(), notes))
    }

    /// The files from which `board` was read. `path` is the first, and holds the `what`.
    pub fn claims(&self, path: &Path, what: &'static str, board: &Board) -> Claims {
        Claims::default()
            .reading([path], what)
            .reading(board.file(), "board")
            .reading(&self.positions, "positions")
    }
}
