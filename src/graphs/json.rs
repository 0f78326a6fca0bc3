//! Our own JSON graph: the `directed`, `vertices` and `edges` of an instance, and Geography's `start`
//! and `formula`.

use std::io::{self, Write};

use super::format::not_a_format;
use super::{Board, BoardBuilder, GraphFile, ReadOptions, Source, Transport, Vertex, adjacency, finished};
use crate::error::{Result, bail};
use crate::files::json::{Json, Kind, Object, quoted};

/// An instance is a graph too, so its fields are passed over.
const FIELDS: [&str; 12] = [
    "format", "name", "directed", "vertices", "edges", "board", "start", "formula", "hider", "seekers",
    "schedule", "rules",
];

/// The object that a text of JSON is. Anything else in brackets is refused for what it is.
pub(crate) fn document(text: &str) -> Result<Object<'_>> {
    let opening: String = text.chars().filter(|letter| !letter.is_whitespace()).take(2).collect();
    let found = match (Json::parse(text), opening.as_bytes()) {
        (Ok(whole), [b'{', ..]) => return whole.object(),
        (Ok(_), b"[{") => "a JSON list of records",
        (Ok(_), [b'[', ..]) => "a JSON list that is not the `edges` of an object",
        (Err(_), [b'[', b'(' | b'[' | b'{'] | [b'{', b'(' | b'{' | b'0'..=b'9']) => {
            "a list or a dictionary as a program prints it"
        }
        (whole, _) => return whole?.object(),
    };
    Err(not_a_format(format_args!("this is {found}")))
}

/// Reads our own graph, NetworkX's if it has `nodes`, or an object of adjacency lists.
pub(crate) fn read(object: &Object<'_>, source: Source<'_>, notes: &mut Vec<String>) -> Result<GraphFile> {
    let has = |field| object.get(field).is_some();
    if !has("vertices") && !has("edges") && adjacency::is_object_of_lists(object) {
        return Ok(GraphFile {
            board: adjacency::read_json(object, false, source.options, notes)?,
            start: None,
        });
    }
    let start = object.get("start").map(Json::id).transpose()?.map(String::from);
    if has("nodes") {
        let board = super::node_link::read(object, source.options, notes)?;
        return Ok(GraphFile { board: finished(board, true, source.options, notes), start });
    }
    check_version(object)?;
    object.allow_only("field", &FIELDS).map_err(|error| match has("edges") || has("board") {
        true => error,
        false => error.and(not_a_format("With no `edges` this is a home-made layout")),
    })?;
    let mut board = board(object, source, notes)?;
    board.formula = object.get("formula").map(Json::text).transpose()?.map(String::from);
    Ok(GraphFile { board, start })
}

pub(crate) fn check_version(object: &Object<'_>) -> Result<()> {
    let Some(format) = object.get("format") else { return Ok(()) };
    match format.number() {
        Ok(1.0) => Ok(()),
        Ok(newer) if newer > 1.0 => {
            let cause = format!("this sy reads format 1, and the file has format {newer}: upgrade sy");
            Err(format.error(cause).of_kind(crate::error::ErrorKind::Unsupported))
        }
        _ => Err(format.expected("1")),
    }
}

/// The board that an object lists, or names in `board`.
pub(crate) fn board(object: &Object<'_>, source: Source<'_>, notes: &mut Vec<String>) -> Result<Board> {
    let stated = object.get("directed").map(Json::boolean).transpose()?;
    let (vertices, edges) = (object.get("vertices"), object.get("edges"));
    match (object.get("board"), vertices.or(edges)) {
        (Some(path), Some(_)) => return Err(path.error("give `board`, or `vertices` and `edges`, not both")),
        (Some(path), None) => return named_board(path, stated, source, notes),
        (None, None) => bail!("there is no board: give `edges`, or a graph file as `board`"),
        (None, Some(_)) => {}
    }
    let mut builder = source.options.builder();
    if let Some(vertices) = vertices {
        vertices.for_each(|vertex| add_vertex(&mut builder, vertex))?;
    }
    if let Some(edges) = edges {
        edges.for_each(|edge| add_edge(&mut builder, edge))?;
    }
    let board = builder.build(source.options.direction(stated, notes));
    Ok(finished(board, false, source.options, notes))
}

fn named_board(
    path: Json<'_>,
    stated: Option<bool>,
    source: Source<'_>,
    notes: &mut Vec<String>,
) -> Result<Board> {
    let Some(file) = source.beside(&path.text()?) else {
        return Err(path.error("a file that is itself a `board` cannot name another"));
    };
    let format = source.options.format.filter(|format| !format.is_json());
    let options = ReadOptions {
        format,
        directed: source.options.direction(stated, notes),
        positions: None,
        ..source.options.clone()
    };
    let read = |text: &str, notes: &mut Vec<String>| {
        super::parse_graph(text, Source { may_refer: false, ..Source::file(&file, &options) }, notes)
    };
    let mut board = super::with_text(&file, notes, read).map_err(|error| path.locate(error))?.board;
    board.file = Some(file);
    match stated {
        Some(stated) if stated != board.is_directed() => {
            Err(path.error(format!("`directed` is {stated}, but the graph file says otherwise")))
        }
        _ => Ok(board),
    }
}

fn vertex(builder: &mut BoardBuilder, id: Json<'_>) -> Result<Vertex> {
    builder.vertex(&id.id()?).map_err(|error| id.locate(error))
}

fn add_vertex(builder: &mut BoardBuilder, value: Json<'_>) -> Result<()> {
    if value.kind() != Kind::Object {
        return vertex(builder, value).map(drop);
    }
    let object = value.object()?;
    object.allow_only("field", &["id", "x", "y"])?;
    let vertex = vertex(builder, object.require("id")?)?;
    if object.get("x").or(object.get("y")).is_some() {
        builder.place(vertex, object.require("x")?.number()?, object.require("y")?.number()?);
    }
    Ok(())
}

fn add_edge(builder: &mut BoardBuilder, edge: Json<'_>) -> Result<()> {
    let misshapen = || edge.expected("[from, to] or [from, to, transport]");
    if edge.kind() == Kind::Object {
        return Err(misshapen().and(not_a_format("This is a list of records")));
    } else if edge.kind() != Kind::List {
        return Err(misshapen());
    }
    let mut parts = [None; 3];
    let mut slots = parts.iter_mut();
    edge.for_each(|part| slots.next().map(|slot| *slot = Some(part)).ok_or_else(misshapen))?;
    let [Some(from), Some(to), by] = parts else { return Err(misshapen()) };
    let transport = match by.map(|by| (by, by.kind())) {
        None | Some((_, Kind::Null)) => Transport::NONE,
        Some((by, Kind::Text)) => builder.transport(&by.text()?).map_err(|error| by.locate(error))?,
        Some((by, _)) => return Err(by.expected("the name of a transport")),
    };
    let (from, to) = (vertex(builder, from)?, vertex(builder, to)?);
    builder.edge(from, to, transport).map_err(|error| edge.locate(error))
}

/// Writes a JSON graph, with Geography's `start` if there is one.
pub(crate) fn write_json_graph(board: &Board, start: Option<&str>, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{{")?;
    if let Some(start) = start {
        writeln!(out, "  \"start\": {},", quoted(start))?;
    }
    if let Some(formula) = &board.formula {
        writeln!(out, "  \"formula\": {},", quoted(formula))?;
    }
    write_board(board, out)?;
    writeln!(out, "}}")
}

/// Writes `directed`, `vertices` and `edges` as the last fields of an object.
pub(crate) fn write_board(board: &Board, out: &mut dyn Write) -> io::Result<()> {
    let name = |vertex| quoted(board.name(vertex));
    let vertices = board.vertices().map(|vertex| match board.position(vertex) {
        Some((x, y)) => format!("{{\"id\": {}, \"x\": {x}, \"y\": {y}}}", name(vertex)),
        None => name(vertex),
    });
    let edges = board.edges().iter().map(|edge| match edge.transport {
        Transport::NONE => format!("[{}, {}]", name(edge.from), name(edge.to)),
        by => format!("[{}, {}, {}]", name(edge.from), name(edge.to), quoted(board.transport_name(by))),
    });
    write!(out, "  \"directed\": {},\n  \"vertices\": ", board.is_directed())?;
    write_list(vertices, out)?;
    write!(out, ",\n  \"edges\": ")?;
    write_list(edges, out)?;
    writeln!(out)
}

/// Writes a JSON list with as many items on each line as fit.
pub(super) fn write_list(items: impl Iterator<Item = String>, out: &mut dyn Write) -> io::Result<()> {
    const WIDTH: usize = 100;
    let mut column = None;
    for item in items {
        let (gap, start) = match column {
            None => ("[\n    ", 4),
            Some(column) if column + item.len() + 3 > WIDTH => (",\n    ", 4),
            Some(column) => (", ", column + 2),
        };
        write!(out, "{gap}{item}")?;
        column = Some(start + item.len());
    }
    out.write_all(if column.is_some() { b"\n  ]" } else { b"[]" })
}
