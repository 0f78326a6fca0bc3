//! Writes a graph in any format that is read. What a format cannot hold is refused if it changes the
//! graph, and noted if it is only a name, a transport or a position.

use std::io::{self, Write};

use serde_json::json;

use super::graph6::{PlainGraph, matrix_cells};
use super::json::write_list;
use super::{Board, Edge, Format, GraphFile, Transport, edge_list, write_json_graph};
use crate::error::{Result, bail};
use crate::files::MAX_FILE_BYTES;
use crate::files::escape::{dot_string, spreadsheet_text, xml_text};

/// Notes on what writing `graph` in `format` loses, or why it cannot be written.
pub(crate) fn losses(graph: &GraphFile, format: Format) -> Result<Vec<String>> {
    use Format::{Csv, Digraph6, Dimacs, Edges, Graph6, Json, Sparse6};
    let board = &graph.board;
    let (numbered, listed) =
        (matches!(format, Graph6 | Sparse6 | Digraph6 | Dimacs), matches!(format, Edges | Csv));
    let names = || board.vertices().map(|vertex| board.name(vertex));
    let matrix_bytes = matrix_cells(board.len() as u64, format == Digraph6) / 6;
    if matches!(format, Graph6 | Sparse6) && board.is_directed() {
        bail!("the graph is directed, which this format cannot say; use digraph6");
    } else if format == Graph6 && board.edges().iter().any(|edge| edge.from == edge.to) {
        bail!("the graph has a loop, which graph6 cannot hold; use sparse6");
    } else if matches!(format, Graph6 | Digraph6) && matrix_bytes > MAX_FILE_BYTES {
        bail!("the matrix of {} vertices would take more than 1 GiB; use sparse6 or csv", board.len());
    } else if let Some(name) = names().find(|name| listed && (name.is_empty() || name.contains(['\n', '\r'])))
    {
        bail!("an edge list cannot hold the name {name:?}; use json");
    }
    let first = usize::from(format == Dimacs);
    let renamed = numbered && (first..).zip(names()).any(|(number, name)| number.to_string() != name);
    let placed = board.vertices().any(|vertex| board.position(vertex).is_some());
    let losses = [
        (renamed, format!("the vertices were numbered from {first}, in their order")),
        (numbered && has_transports(board), "the transports were left out".into()),
        ((numbered || listed) && placed, "the coordinates were left out".into()),
        (listed && board.is_directed(), "an edge list has no direction: read it with --directed".into()),
        (graph.start.is_some() && format != Json, "the start was left out".into()),
    ];
    Ok(losses.into_iter().filter_map(|(lost, note)| lost.then_some(note)).collect())
}

/// Writes a graph that [`losses`] has accepted.
pub(crate) fn write_graph(graph: &GraphFile, format: Format, out: &mut dyn Write) -> io::Result<()> {
    let board = &graph.board;
    match format {
        Format::Json => write_json_graph(board, graph.start.as_deref(), out),
        Format::Edges => edge_list(board, edge_list::PLAIN_HEADER, " ", out),
        Format::Csv => edge_list(board, "from,to", ",", out),
        Format::Graph6 => writeln!(out, "{}", PlainGraph::of(board).graph6()),
        Format::Sparse6 => writeln!(out, "{}", PlainGraph::of(board).sparse6()),
        Format::Digraph6 => writeln!(out, "{}", PlainGraph::of(board).digraph6()),
        Format::Dimacs => dimacs(board, out),
        Format::Dot => dot(board, out),
        Format::Graphml => graphml(board, out),
        Format::NodeLink => node_link(board, out),
    }
}

fn has_transports(board: &Board) -> bool {
    board.edges().iter().any(|edge| edge.transport != Transport::NONE)
}

fn transport<'a>(board: &'a Board, edge: &Edge) -> Option<&'a str> {
    (edge.transport != Transport::NONE).then(|| board.transport_name(edge.transport))
}

fn edge_list(board: &Board, header: &str, separator: &str, out: &mut dyn Write) -> io::Result<()> {
    let cell = |text: &str| {
        let text = if separator == "," { spreadsheet_text(text) } else { text.into() };
        let is_plain = text.chars().all(|letter| letter.is_alphanumeric() || "-_.+".contains(letter));
        if is_plain && !["from", "-", "--"].contains(&&*text) {
            text.into_owned()
        } else {
            format!("\"{}\"", text.replace('"', "\"\""))
        }
    };
    let columns = 2 + usize::from(has_transports(board));
    let mut row = |cells: &[String]| {
        let row = cells[..columns].join(separator);
        writeln!(out, "{}", row.trim_end())
    };
    let (from, to) = header.rsplit_once(separator).unwrap_or_default();
    row(&[from.into(), to.into(), "transport".into()])?;
    let mut alone = vec![true; board.len()];
    board.edges().iter().flat_map(|edge| [edge.from, edge.to]).for_each(|end| alone[end as usize] = false);
    for vertex in board.vertices().filter(|&vertex| alone[vertex as usize]) {
        row(&[board.name(vertex), "", ""].map(cell))?;
    }
    board.edges().iter().try_for_each(|edge| {
        row(&[board.name(edge.from), board.name(edge.to), transport(board, edge).unwrap_or("")].map(cell))
    })
}

fn dimacs(board: &Board, out: &mut dyn Write) -> io::Result<()> {
    let (problem, mark, weight) = if board.is_directed() { ("sp", 'a', " 1") } else { ("edge", 'e', "") };
    writeln!(out, "p {problem} {} {}", board.len(), board.edges().len())?;
    board
        .edges()
        .iter()
        .try_for_each(|edge| writeln!(out, "{mark} {} {}{weight}", edge.from + 1, edge.to + 1))
}

fn dot(board: &Board, out: &mut dyn Write) -> io::Result<()> {
    let (kind, operator) = if board.is_directed() { ("digraph", "->") } else { ("graph", "--") };
    let name = |vertex| dot_string(board.name(vertex));
    writeln!(out, "{kind} {{")?;
    for vertex in board.vertices() {
        let pos = board.position(vertex).map(|(x, y)| format!(" [pos=\"{x},{}\"]", 0.0 - y));
        writeln!(out, "  {}{};", name(vertex), pos.unwrap_or_default())?;
    }
    for edge in board.edges() {
        let by = transport(board, edge).map(|by| format!(" [transport={}]", dot_string(by)));
        writeln!(out, "  {} {operator} {}{};", name(edge.from), name(edge.to), by.unwrap_or_default())?;
    }
    writeln!(out, "}}")
}

fn graphml(board: &Board, out: &mut dyn Write) -> io::Result<()> {
    let name = |vertex| xml_text(board.name(vertex));
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
    for (key, owner, kind) in
        [("x", "node", "double"), ("y", "node", "double"), ("transport", "edge", "string")]
    {
        writeln!(out, r#"  <key id="{key}" for="{owner}" attr.name="{key}" attr.type="{kind}"/>"#)?;
    }
    writeln!(
        out,
        r#"  <graph edgedefault="{}">"#,
        if board.is_directed() { "directed" } else { "undirected" }
    )?;
    for vertex in board.vertices() {
        let data = board
            .position(vertex)
            .map(|(x, y)| format!(r#"<data key="x">{x}</data><data key="y">{y}</data>"#));
        writeln!(out, r#"    <node id="{}">{}</node>"#, name(vertex), data.unwrap_or_default())?;
    }
    for edge in board.edges() {
        let data =
            transport(board, edge).map(|by| format!(r#"<data key="transport">{}</data>"#, xml_text(by)));
        let (from, to) = (name(edge.from), name(edge.to));
        writeln!(out, r#"    <edge source="{from}" target="{to}">{}</edge>"#, data.unwrap_or_default())?;
    }
    writeln!(out, "  </graph>\n</graphml>")
}

fn node_link(board: &Board, out: &mut dyn Write) -> io::Result<()> {
    let nodes = board.vertices().map(|vertex| match board.position(vertex) {
        Some((x, y)) => json!({"id": board.name(vertex), "x": x, "y": y}).to_string(),
        None => json!({"id": board.name(vertex)}).to_string(),
    });
    let links = board.edges().iter().map(|edge| {
        let mut link = json!({"source": board.name(edge.from), "target": board.name(edge.to)});
        if let Some(by) = transport(board, edge) {
            link["transport"] = by.into();
        }
        link.to_string()
    });
    let (directed, mut ends) = (board.is_directed(), ahash::HashSet::default());
    let key = |edge: &Edge| {
        if directed || edge.from < edge.to { (edge.from, edge.to) } else { (edge.to, edge.from) }
    };
    let parallel = !board.edges().iter().all(|edge| ends.insert(key(edge)));
    write!(
        out,
        "{{\n  \"directed\": {directed},\n  \"multigraph\": {parallel},\n  \"graph\": {{}},\n  \"nodes\": "
    )?;
    write_list(nodes, out)?;
    write!(out, ",\n  \"edges\": ")?;
    write_list(links, out)?;
    writeln!(out, "\n}}")
}
