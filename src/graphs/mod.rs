//! Boards, and graph files in and out. The content decides the format, and whatever a reader assumes or ignores becomes a note.

mod attributes;
mod board;
mod dimacs;
mod dot;
mod edge_list;
mod format;
pub(crate) mod graph6;
mod graphml;
pub(crate) mod json;
mod node_link;
pub(crate) mod positions;
pub(crate) mod stream;
#[cfg(test)]
mod tests;
mod write;

use std::path::{Path, PathBuf};

pub use board::{Board, BoardBuilder, Transport, Vertex};

pub(crate) use board::{Edge, MAX_EDGES, MAX_VERTICES, legal_transport_name};
pub(crate) use format::Format;
pub(crate) use json::write_json_graph;
pub(crate) use write::{losses, write_graph};

use crate::error::{Result, bail};
use crate::files::json::Json;
use crate::files::{self, Loaded, with_text};

/// How to read a graph file, or the board of an instance.
#[derive(Debug, Clone, Default)]
pub struct ReadOptions {
    /// In place of detection.
    pub(crate) format: Option<Format>,
    /// Whether edges are arcs, where the file does not say.
    pub(crate) directed: bool,
    /// A file of coordinates.
    pub(crate) positions: Option<PathBuf>,
}

impl ReadOptions {
    /// Finds the format from the content, and takes edges to run both ways unless the file says otherwise.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes edges as arcs, where the file does not say.
    #[must_use]
    pub fn directed(self, directed: bool) -> Self {
        Self { directed, ..self }
    }

    /// Whether the graph is directed, given what its file states.
    fn direction(&self, stated: Option<bool>, notes: &mut Vec<String>) -> bool {
        if self.directed && stated == Some(false) {
            notes.push("the file says that it is undirected, so --directed was ignored".into());
        }
        stated.unwrap_or(self.directed)
    }
}

#[derive(Debug, Clone)]
pub(crate) struct GraphFile {
    pub board: Board,
    /// The first vertex of a game of Geography.
    pub start: Option<String>,
}

/// Where a text comes from, and how to read it.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    path: &'a Path,
    options: &'a ReadOptions,
    /// Whether the text may name another file as its `board`.
    may_refer: bool,
}

impl<'a> Source<'a> {
    pub fn file(path: &'a Path, options: &'a ReadOptions) -> Self {
        Self { path, options, may_refer: true }
    }

    /// A text that may open no file.
    pub fn sealed(options: &'a ReadOptions) -> Self {
        Self { path: Path::new("-"), options, may_refer: false }
    }

    /// The file that the text calls `name`, which is never standard input.
    fn beside(self, name: &str) -> Option<PathBuf> {
        let path = self.path.parent().unwrap_or(Path::new("")).join(name);
        self.may_refer.then(|| if files::is_standard(&path) { "./-".into() } else { path })
    }

    pub fn format(self, text: &str) -> Result<Format> {
        match self.options.format {
            _ if text.trim().is_empty() => bail!("the file is empty"),
            // The forced format is then that of the board.
            Some(_) if text.trim_start().starts_with('{') && text.contains("\"board\"") => Ok(Format::Json),
            Some(forced) => Ok(forced),
            None => Format::detect(text, self.path),
        }
    }
}

impl Board {
    /// Reads a graph file in any format that `sy` knows. It may be compressed.
    ///
    /// # Errors
    /// If the file cannot be read, or holds no graph.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Loaded<Self>> {
        Loaded::by(|notes| Ok(read_graph(path.as_ref(), options, notes)?.board))
    }

    /// Reads a graph from text, such as an edge list or a line of graph6. It opens no file.
    ///
    /// ```
    /// let loaded = sy::Board::parse("The three islands\na,b\nb,c\n", &sy::ReadOptions::new())?;
    /// assert_eq!(loaded.value.vertices().len(), 3);
    /// assert!(loaded.notes[0].contains("line 1"));
    /// # Ok::<(), sy::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the text holds no graph.
    pub fn parse(text: &str, options: &ReadOptions) -> Result<Loaded<Self>> {
        Loaded::by(|notes| {
            Ok(parse_graph(&files::decode(text.as_bytes(), notes)?, Source::sealed(options), notes)?.board)
        })
    }
}

/// Reads the one graph of a file, in any format. Errors and notes name the file.
pub(crate) fn read_graph(path: &Path, options: &ReadOptions, notes: &mut Vec<String>) -> Result<GraphFile> {
    let mut graph =
        with_text(path, notes, |text, notes| parse_graph(text, Source::file(path, options), notes))?;
    add_positions(&mut graph.board, options, notes)?;
    Ok(graph)
}

/// Reads a graph from text, and leaves `--positions` aside.
pub(crate) fn parse_graph(text: &str, source: Source<'_>, notes: &mut Vec<String>) -> Result<GraphFile> {
    let options = source.options;
    let board = match source.format(text)? {
        Format::Json | Format::NodeLink => return json::read(&Json::parse(text)?.object()?, source, notes),
        Format::Edges | Format::Csv => edge_list::read(text, options, notes)?,
        Format::Graph6 | Format::Sparse6 | Format::Digraph6 => {
            let graph = graph6::read(text)?;
            options.direction(Some(graph.directed), notes);
            graph.to_board()?
        }
        Format::Dimacs => dimacs::read(text, options, notes)?,
        Format::Dot => dot::read(text, options, notes)?,
        Format::Graphml => graphml::read(text, options, notes)?,
    };
    Ok(GraphFile { board, start: None })
}

pub(crate) fn add_positions(board: &mut Board, options: &ReadOptions, notes: &mut Vec<String>) -> Result<()> {
    let Some(path) = &options.positions else { return Ok(()) };
    with_text(path, notes, |text, notes| positions::read(text, board, notes))
}
