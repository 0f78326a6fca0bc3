//! Writes a graph in any format that is read.

use std::io::{self, Write};

use serde_json::json;

use super::graph6::PlainGraph;
use super::json::write_list;
use super::losses::has_parallel_edges;
use super::{Board, Edge, Format, GraphFile, Transport, Vertex, edge_list, write_json_graph};
use crate::files::escape::{dot_string, spreadsheet_text, xml_text};

/// Writes a graph that [`losses`](super::losses()) has accepted.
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
        Format::Adjacency => adjacency(board, out),
        Format::Adjlist => adjlist(board, out),
        Format::Matrix => matrix(board, out),
        Format::MatrixMarket => matrix_market(board, out),
        Format::Gml => gml(board, out),
        Format::Pajek => pajek(board, out),
    }
}

pub(super) fn has_transports(board: &Board) -> bool {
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
    let (directed, parallel) = (board.is_directed(), has_parallel_edges(board));
    write!(
        out,
        "{{\n  \"directed\": {directed},\n  \"multigraph\": {parallel},\n  \"graph\": {{}},\n  \"nodes\": "
    )?;
    write_list(nodes, out)?;
    write!(out, ",\n  \"edges\": ")?;
    write_list(links, out)?;
    writeln!(out, "\n}}")
}

/// The list of each vertex. An undirected edge is in that of its first vertex, and with `twice` in both.
fn lists(board: &Board, twice: bool) -> Vec<Vec<Vertex>> {
    let mut lists = vec![Vec::new(); board.len()];
    for &edge in board.edges() {
        let Edge { from, to, .. } = if board.is_directed() { edge } else { edge.min(edge.reversed()) };
        lists[from as usize].push(to);
        if twice && !board.is_directed() && from != to {
            lists[to as usize].push(from);
        }
    }
    lists.iter_mut().for_each(|list| list.sort_unstable());
    lists
}

fn adjacency(board: &Board, out: &mut dyn Write) -> io::Result<()> {
    (1..).zip(lists(board, true)).try_for_each(|(from, list)| {
        write!(out, "{from}:")?;
        list.iter().try_for_each(|to| write!(out, " {}", to + 1))?;
        writeln!(out)
    })
}

fn adjlist(board: &Board, out: &mut dyn Write) -> io::Result<()> {
    board.vertices().zip(lists(board, false)).try_for_each(|(from, list)| {
        let names: Vec<&str> = [from].into_iter().chain(list).map(|vertex| board.name(vertex)).collect();
        writeln!(out, "{}", names.join(" "))
    })
}

fn matrix(board: &Board, out: &mut dyn Write) -> io::Result<()> {
    board.vertices().try_for_each(|from| {
        let mut row = vec!["0"; board.len()];
        board.arcs(from).iter().for_each(|&(to, _)| row[to as usize] = "1");
        writeln!(out, "{}", row.join(" "))
    })
}

fn matrix_market(board: &Board, out: &mut dyn Write) -> io::Result<()> {
    let mut lists = lists(board, false);
    lists.iter_mut().for_each(Vec::dedup);
    let symmetry = if board.is_directed() { "general" } else { "symmetric" };
    writeln!(out, "%%MatrixMarket matrix coordinate pattern {symmetry}")?;
    writeln!(out, "{0} {0} {1}", board.len(), lists.iter().map(Vec::len).sum::<usize>())?;
    let mut entries = (1..).zip(&lists).flat_map(|(from, list)| list.iter().map(move |to| (from, to + 1)));
    // A symmetric matrix is given by its lower triangle.
    entries.try_for_each(|(from, to)| {
        if board.is_directed() { writeln!(out, "{from} {to}") } else { writeln!(out, "{to} {from}") }
    })
}

/// GML is ASCII, with HTML's entities for all else.
fn gml_string(text: &str) -> String {
    let is_plain = |letter: char| matches!(letter, ' '..='~') && !matches!(letter, '"' | '&');
    let spelled = |letter| if is_plain(letter) { letter.into() } else { format!("&#{};", u32::from(letter)) };
    format!("\"{}\"", text.chars().map(spelled).collect::<String>())
}

fn gml(board: &Board, out: &mut dyn Write) -> io::Result<()> {
    let (directed, parallel) = (u8::from(board.is_directed()), u8::from(has_parallel_edges(board)));
    writeln!(out, "graph [\n  directed {directed}\n  multigraph {parallel}")?;
    for vertex in board.vertices() {
        let place = board.position(vertex).map(|(x, y)| format!(" graphics [ x {x} y {y} ]"));
        writeln!(
            out,
            "  node [ id {vertex} label {}{} ]",
            gml_string(board.name(vertex)),
            place.unwrap_or_default()
        )?;
    }
    for edge in board.edges() {
        let by = transport(board, edge).map(|by| format!(" transport {}", gml_string(by)));
        writeln!(out, "  edge [ source {} target {}{} ]", edge.from, edge.to, by.unwrap_or_default())?;
    }
    writeln!(out, "]")
}

fn pajek(board: &Board, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "*Vertices {}", board.len())?;
    for vertex in board.vertices() {
        let place = board.position(vertex).map(|(x, y)| format!(" {x} {y}"));
        writeln!(out, "{} \"{}\"{}", vertex + 1, board.name(vertex), place.unwrap_or_default())?;
    }
    writeln!(out, "{}", if board.is_directed() { "*Arcs" } else { "*Edges" })?;
    board.edges().iter().try_for_each(|edge| {
        let by = transport(board, edge).map(|by| format!(" transport \"{by}\""));
        writeln!(out, "{} {} 1{}", edge.from + 1, edge.to + 1, by.unwrap_or_default())
    })
}
