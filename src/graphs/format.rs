//! The graph formats, and how to tell them apart.

use std::path::Path;

use super::{dimacs, dot, edge_list, graph6};
use crate::error::{Result, bail};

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
}

impl Format {
    /// The format that a file's name suggests.
    pub fn of_path(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        let (_, extension) = name.trim_end_matches(".gz").trim_end_matches(".xz").rsplit_once('.')?;
        Some(match extension.to_ascii_lowercase().as_str() {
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
            _ => return None,
        })
    }

    pub fn is_json(self) -> bool {
        matches!(self, Self::Json | Self::NodeLink)
    }

    /// The format of a text. Every JSON is `Json`, and all three of nauty's formats are `Graph6`.
    ///
    /// Nearly any text passes for an edge list, so that comes last, and not if the file's name
    /// promises more: a broken DOT file should get an error about DOT.
    pub fn detect(text: &str, path: &Path) -> Result<Self> {
        let is_comment = |line: &str| line.is_empty() || line.starts_with('#') || line.starts_with("//");
        let first = text.lines().map(str::trim).find(|line| !is_comment(line)).unwrap_or("");
        let named = Self::of_path(path).filter(|named| !matches!(named, Self::Edges | Self::Csv));
        let opens_list = first.strip_prefix('[').is_some_and(|rest| !rest.starts_with(char::is_alphabetic));
        Ok(match first {
            _ if text.starts_with(edge_list::PLAIN_HEADER) => Self::Edges,
            _ if graph6::recognises(text.as_bytes()) && (named != Some(Self::Json) || is_graph6(first)) => {
                Self::Graph6
            }
            _ if first.starts_with('{') || opens_list => Self::Json,
            _ if ["<?", "<!", "<g"].iter().any(|start| first.starts_with(start)) => Self::Graphml,
            _ if dot::recognises(text) => Self::Dot,
            _ if dimacs::recognises(text) => Self::Dimacs,
            _ => match foreign(text, first) {
                Some(name) => {
                    bail!("this looks like {name}, which sy does not read; GraphML and edge lists work")
                }
                None => named.unwrap_or(Self::Edges),
            },
        })
    }
}

fn is_graph6(line: &str) -> bool {
    graph6::PlainGraph::default().decode(line.as_bytes()).is_ok()
}

/// A known format that would otherwise be misread as an edge list.
fn foreign(text: &str, first: &str) -> Option<&'static str> {
    let opens = |start: &str| first.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start));
    let words = || text.split_whitespace().take(50);
    if opens("%%MatrixMarket") {
        Some("Matrix Market")
    } else if opens("*vertices") || opens("*network") {
        Some("Pajek")
    } else if words().zip(words().skip(1)).any(|pair| pair == ("graph", "[")) && !text.contains('{') {
        Some("GML")
    } else {
        None
    }
}
