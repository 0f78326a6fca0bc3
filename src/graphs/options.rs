//! What the user says about a graph file, so that it need not be guessed.

use std::path::PathBuf;

use super::{BoardBuilder, Format};

/// How to read a graph file, or the board of an instance.
///
/// ```
/// let options = sy::ReadOptions::new().edge_columns("A", "B", Some("Line")).transport("9", "bus");
/// let board = sy::Board::parse("Id,Line,A,B\n1,9,Bank,Oval\n", &options)?.strict()?;
/// assert_eq!(board.arcs(0), [(1, board.find_transport("bus").unwrap())]);
/// # Ok::<(), sy::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct ReadOptions {
    /// In place of detection.
    pub(crate) format: Option<Format>,
    pub(crate) directed: bool,
    /// A file of coordinates.
    pub(crate) positions: Option<PathBuf>,
    pub(crate) header: Option<bool>,
    /// From, to and perhaps the transport; or none.
    pub(crate) edge_columns: Vec<String>,
    /// Each transport's name in the file, and its new one.
    pub(crate) transports: Vec<(String, String)>,
    pub(crate) transport_attribute: Option<String>,
    pub(crate) labels: Option<bool>,
    pub(crate) merge_edges: bool,
    pub(crate) force: bool,
}

impl ReadOptions {
    /// Finds the format from the file's name or content, and takes edges to run both ways unless the file
    /// says otherwise.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes edges as arcs, where the file does not say.
    #[must_use]
    pub fn directed(self, directed: bool) -> Self {
        Self { directed, ..self }
    }

    /// Says whether the first row of an edge list is a header.
    #[must_use]
    pub fn header(self, header: bool) -> Self {
        Self { header: Some(header), ..self }
    }

    /// Picks the columns of an edge list, each by its title or by its number from 1.
    #[must_use]
    pub fn edge_columns(self, from: &str, to: &str, transport: Option<&str>) -> Self {
        Self { edge_columns: [from, to].into_iter().chain(transport).map(String::from).collect(), ..self }
    }

    /// Reads the transport `name`, in any letter case, as `known`.
    #[must_use]
    pub fn transport(mut self, name: &str, known: &str) -> Self {
        self.transports.push((name.into(), known.into()));
        self
    }

    /// Takes an edge's transport from this attribute, in place of `transport`.
    #[must_use]
    pub fn transport_attribute(self, name: &str) -> Self {
        Self { transport_attribute: Some(name.into()), ..self }
    }

    /// Says whether vertices are named by their labels or by their ids, where a format has both.
    #[must_use]
    pub fn labels(self, labels: bool) -> Self {
        Self { labels: Some(labels), ..self }
    }

    /// Keeps one of all the edges that have the same ends and transport.
    #[must_use]
    pub fn merge_edges(self, merge_edges: bool) -> Self {
        Self { merge_edges, ..self }
    }

    /// Reads a file although its counts disagree with its body.
    #[must_use]
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Whether the graph is directed, given what its file states.
    pub(super) fn direction(&self, stated: Option<bool>, notes: &mut Vec<String>) -> bool {
        if self.directed && stated == Some(false) {
            notes.push("the file says that it is undirected, so --directed was ignored".into());
        }
        stated.unwrap_or(self.directed)
    }

    pub(super) fn builder(&self) -> BoardBuilder {
        BoardBuilder::renaming(&self.transports)
    }
}
