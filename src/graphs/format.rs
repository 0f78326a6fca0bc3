//! The graph formats, and how to tell them apart.

use std::path::Path;

use super::{
    ReadOptions, adjacency, dimacs, dot, edge_list, gml, graph6, graphml, matrix, matrix_market, pajek,
};
use crate::error::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Format {
    Json,
    #[cfg_attr(feature = "cli", value(alias = "edgelist", alias = "edge-list"))]
    Edges,
    Csv,
    #[cfg_attr(feature = "cli", value(alias = "g6"))]
    Graph6,
    #[cfg_attr(feature = "cli", value(alias = "s6"))]
    Sparse6,
    #[cfg_attr(feature = "cli", value(alias = "d6"))]
    Digraph6,
    #[cfg_attr(feature = "cli", value(alias = "col"))]
    Dimacs,
    #[cfg_attr(feature = "cli", value(alias = "gv"))]
    Dot,
    Graphml,
    #[cfg_attr(feature = "cli", value(alias = "networkx"))]
    NodeLink,
    #[cfg_attr(feature = "cli", value(alias = "adjacency-list", alias = "lst"))]
    Adjacency,
    Adjlist,
    #[cfg_attr(feature = "cli", value(alias = "adjacency-matrix"))]
    Matrix,
    #[cfg_attr(feature = "cli", value(alias = "mtx"))]
    MatrixMarket,
    Gml,
    #[cfg_attr(feature = "cli", value(alias = "net"))]
    Pajek,
}

/// The extensions of formats that are not read, some of which would pass for edge lists.
const FOREIGN: [(&str, &str); 6] = [
    ("gexf", "GEXF"),
    ("tgf", "the Trivial Graph Format"),
    ("gdf", "GDF"),
    ("metis", "METIS"),
    ("leda", "LEDA"),
    ("dl", "UCINET's DL"),
];

/// The refusal of a layout that has no reader.
pub(super) fn not_a_format(found: impl std::fmt::Display) -> Error {
    Error::new(format!(
        "{found}, which sy does not read; turn it into an edge list, with two vertices and perhaps a transport on \
         each line, as in `1,2,taxi`"
    ))
}

fn extension(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_str()?.to_ascii_lowercase();
    Some(name.trim_end_matches(".gz").trim_end_matches(".xz").rsplit_once('.')?.1.into())
}

impl Format {
    /// The format that a file's name suggests.
    pub fn of_path(path: &Path) -> Option<Self> {
        Some(match extension(path)?.as_str() {
            "json" => Self::Json,
            "edges" | "edgelist" | "edge-list" => Self::Edges,
            "csv" => Self::Csv,
            "graph6" | "g6" => Self::Graph6,
            "sparse6" | "s6" => Self::Sparse6,
            "digraph6" | "d6" => Self::Digraph6,
            "dimacs" | "col" => Self::Dimacs,
            "dot" | "gv" => Self::Dot,
            "graphml" => Self::Graphml,
            "node-link" | "networkx" => Self::NodeLink,
            "lst" => Self::Adjacency,
            "adjlist" => Self::Adjlist,
            "mat" => Self::Matrix,
            "mtx" => Self::MatrixMarket,
            "gml" => Self::Gml,
            "net" | "paj" => Self::Pajek,
            _ => return None,
        })
    }

    pub fn is_json(self) -> bool {
        matches!(self, Self::Json | Self::NodeLink)
    }

    pub fn is_nauty(self) -> bool {
        matches!(self, Self::Graph6 | Self::Sparse6 | Self::Digraph6)
    }

    /// Whether it is plain rows, whose extensions people use for any such file.
    fn is_plain(self) -> bool {
        matches!(self, Self::Edges | Self::Csv | Self::Adjacency | Self::Matrix)
    }

    /// The format of a text: by its file's extension, then by its signature, and else an edge list. A
    /// signature that rules the extension out overrides it.
    pub(super) fn detect(
        text: &str,
        path: &Path,
        options: &ReadOptions,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let is_table = options.header.is_some() || !options.edge_columns.is_empty();
        let foreign = extension(path).and_then(|own| FOREIGN.into_iter().find(|&(known, _)| known == own));
        Ok(match (Self::of_path(path).filter(|named| !named.is_plain()), Self::signed(text), foreign) {
            (Some(Self::Adjlist), None | Some(Self::Graph6), _) => Self::Adjlist,
            (Some(named), None, _) => named,
            (Some(named), Some(signed), _) => {
                if named != signed
                    && !(named.is_json() && signed.is_json() || named.is_nauty() && signed.is_nauty())
                {
                    notes.push(format!(
                        "the content is {signed:?}, so the extension was ignored, as by --input-format"
                    ));
                }
                signed
            }
            (None, Some(signed), _) => signed,
            (None, None, Some((_, name))) => {
                return Err(not_a_format(format_args!("by its extension this is {name}")));
            }
            _ if text.starts_with(edge_list::PLAIN_HEADER) || !options.edge_columns.is_empty() => Self::Edges,
            _ if adjacency::recognises(text) => Self::Adjacency,
            _ if matrix::recognises(text) => Self::Matrix,
            _ if !is_table && graph6::recognises(text.as_bytes()) => Self::Graph6,
            _ => Self::Edges,
        })
    }

    /// The format whose opening the text has. Every JSON is `Json`, and all of nauty's are `Graph6`.
    fn signed(text: &str) -> Option<Self> {
        let is_comment = |line: &str| line.is_empty() || line.starts_with('#') || line.starts_with("//");
        let first = text.lines().map(str::trim).find(|line| !is_comment(line)).unwrap_or("");
        let opens_list = first.strip_prefix('[').is_some_and(|rest| !rest.starts_with(char::is_alphabetic));
        Some(match first {
            _ if text.starts_with(edge_list::PLAIN_HEADER) => return None,
            _ if dot::recognises(text) => Self::Dot,
            _ if graph6::is_whole(text) => Self::Graph6,
            _ if opens_list && matrix::recognises(text) => Self::Matrix,
            _ if first.starts_with('{') || opens_list => Self::Json,
            _ if graphml::recognises(text) => Self::Graphml,
            _ if matrix_market::recognises(text) => Self::MatrixMarket,
            _ if pajek::recognises(text) => Self::Pajek,
            _ if gml::recognises(text) => Self::Gml,
            _ if dimacs::recognises(text) => Self::Dimacs,
            _ => return None,
        })
    }
}
