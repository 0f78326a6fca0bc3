//! Boards, and graph files in and out. Whatever a reader assumes or ignores becomes a note.

mod adjacency;
mod attributes;
mod board;
mod dimacs;
mod dot;
mod edge_list;
mod format;
mod gml;
pub(crate) mod graph6;
mod graphml;
pub(crate) mod json;
mod losses;
mod matrix;
mod matrix_market;
mod node_link;
mod options;
mod pajek;
pub(crate) mod positions;
mod repeats;
pub(crate) mod stream;
#[cfg(test)]
mod tests;
mod transports;
mod write;

use std::path::{Path, PathBuf};

pub use board::{Board, BoardBuilder, Transport, Vertex};
pub use options::ReadOptions;

pub(crate) use board::{Edge, MAX_EDGES, MAX_VERTICES};
pub(crate) use format::Format;
pub(crate) use json::write_json_graph;
pub(crate) use losses::losses;
pub(crate) use transports::{JOINERS, legal_transport_name, usual_transport};
pub(crate) use write::write_graph;

use crate::error::{Error, Result, bail};
use crate::files::wording::excerpt;
use crate::files::{self, Loaded, with_text};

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

    pub fn format(self, text: &str, notes: &mut Vec<String>) -> Result<Format> {
        match self.options.format {
            _ if text.trim().is_empty() => bail!("the file is empty"),
            // The forced format is then that of the board.
            Some(_) if text.trim_start().starts_with('{') && text.contains("\"board\"") => Ok(Format::Json),
            Some(forced) => Ok(forced),
            None => Format::detect(text, self.path, self.options, notes),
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

/// Reads the one graph of a text, and leaves `--positions` aside.
pub(crate) fn parse_graph(text: &str, source: Source<'_>, notes: &mut Vec<String>) -> Result<GraphFile> {
    only(parse_graphs(text, source.format(text, notes)?, source, notes)?)
}

/// The graph of a file that must hold just one.
pub(crate) fn only<T>(mut graphs: Vec<(usize, T)>) -> Result<T> {
    if let Some((line, _)) = graphs.get(1) {
        bail!(
            "the file holds {} graphs, the second from line {line}, and one is wanted here: cut one out, or give the \
             file to `sy min-seekers`",
            graphs.len()
        );
    }
    graphs.pop().map(|(_, graph)| graph).ok_or_else(|| Error::new("the file holds no graph"))
}

/// Each graph of a text in this format, with its first line. A stream of nauty's is read by [`stream`].
pub(crate) fn parse_graphs(
    text: &str,
    format: Format,
    source: Source<'_>,
    notes: &mut Vec<String>,
) -> Result<Vec<(usize, GraphFile)>> {
    let options = source.options;
    if !options.edge_columns.is_empty() && !matches!(format, Format::Edges | Format::Csv | Format::Json) {
        notes.push("the file is no edge list, so --edge-columns was ignored".into());
    }
    let one = |board| vec![(1, board)];
    let boards = match format {
        Format::Json | Format::NodeLink => {
            return Ok(vec![(1, json::read(&json::document(text)?, source, notes)?)]);
        }
        Format::Edges | Format::Csv => one(edge_list::read(text, options, notes)?),
        Format::Graph6 | Format::Sparse6 | Format::Digraph6 => {
            let graph = graph6::read(text)?;
            options.direction(Some(graph.directed), notes);
            one(graph.to_board()?)
        }
        Format::Dimacs => one(dimacs::read(text, options, notes)?),
        Format::Dot => one(dot::read(text, options, notes)?),
        Format::Graphml => one(graphml::read(text, options, notes)?),
        Format::Adjacency | Format::Adjlist if text.trim_start().starts_with('{') => {
            one(adjacency::read_json(&json::document(text)?, true, options, notes)?)
        }
        Format::Adjacency | Format::Adjlist => adjacency::read(text, options, notes)?,
        Format::Matrix => matrix::read(text, options, notes)?,
        Format::MatrixMarket => one(matrix_market::read(text, options, notes)?),
        Format::Gml => one(gml::read(text, options, notes)?),
        Format::Pajek => one(pajek::read(text, options, notes)?),
    };
    let may_repeat = !format.is_nauty() && !matches!(format, Format::Adjacency | Format::Adjlist);
    let finish =
        |(line, board)| (line, GraphFile { board: finished(board, may_repeat, options, notes), start: None });
    Ok(boards.into_iter().map(finish).collect())
}

/// Applies the options that are the same for every format. `may_repeat` says that a file in this one
/// may list an edge from both of its ends, and mean one.
fn finished(board: Board, may_repeat: bool, options: &ReadOptions, notes: &mut Vec<String>) -> Board {
    notes.extend(
        board
            .idle_renamings()
            .map(|name| format!("--transport names `{}`, which no edge has", excerpt(name))),
    );
    if options.merge_edges {
        return repeats::merged(board);
    }
    notes.extend(may_repeat.then(|| repeats::doubled(&board)).flatten());
    board
}

pub(crate) fn add_positions(board: &mut Board, options: &ReadOptions, notes: &mut Vec<String>) -> Result<()> {
    let Some(path) = &options.positions else { return Ok(()) };
    with_text(path, notes, |text, notes| positions::read(text, board, notes))
}
