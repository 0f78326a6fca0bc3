//! NetworkX's node-link JSON: `nodes`, and `links` or `edges`, each an object.

use std::borrow::Cow;

use super::attributes::{EdgeAttributes, Place};
use super::format::not_a_format;
use super::{Board, BoardBuilder, ReadOptions, Transport, Vertex};
use crate::error::Result;
use crate::files::json::{Json, Kind, Object};

pub(super) fn read(object: &Object<'_>, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Board> {
    let stated = object.get("directed").map(Json::boolean).transpose()?;
    let links = match (object.get("links"), object.get("edges")) {
        (Some(links), Some(_)) => return Err(links.error("give `links` or `edges`, not both")),
        (Some(links), None) => links,
        (None, Some(edges)) => edges,
        (None, None) => return Err(not_a_format("this is JSON with `nodes`, but no `links` or `edges`")),
    };
    let is_map = object
        .get("graph")
        .and_then(|graph| graph.object().ok())
        .is_some_and(|graph| graph.get("crs").is_some());
    let mut reader = NodeLinkReader {
        builder: options.builder(),
        nodes: 0,
        is_map,
        attributes: EdgeAttributes::new(options),
    };
    object.require("nodes")?.for_each(|node| reader.add_node(node))?;
    links.for_each(|link| reader.add_link(link))?;
    notes.extend(reader.attributes.note());
    Ok(reader.builder.build(options.direction(stated, notes)))
}

struct NodeLinkReader {
    builder: BoardBuilder,
    nodes: Vertex,
    /// Whether the graph has a coordinate reference system.
    is_map: bool,
    attributes: EdgeAttributes,
}

impl NodeLinkReader {
    fn add_node(&mut self, node: Json<'_>) -> Result<()> {
        let fields =
            node.object().map_err(|_| node.locate(not_a_format("these are `nodes` that are no objects")))?;
        // D3 writes no ids, and its links count the nodes from 0.
        let name = fields.get("id").map_or_else(|| Ok(self.nodes.to_string().into()), name)?;
        let vertex = self.builder.vertex(&name).map_err(|error| node.locate(error))?;
        if vertex != self.nodes {
            return Err(node.error(format!("two nodes have the id {name:?}")));
        }
        self.nodes += 1;
        let listed = fields.get("pos").and_then(|pos| pos.list(3, "numbers", Json::number).ok());
        let mut place = Place::default();
        fields.fields().for_each(|(name, value)| place.take(name, value.raw().trim_matches('"')));
        match (place.point(self.is_map), listed.as_deref()) {
            (Some((x, y)), _) | (None, Some(&[x, y, ..])) => self.builder.place(vertex, x, y),
            _ => {}
        }
        Ok(())
    }

    fn add_link(&mut self, link: Json<'_>) -> Result<()> {
        let fields =
            link.object().ok().filter(|fields| fields.get("source").or(fields.get("target")).is_some());
        let fields = fields
            .ok_or_else(|| link.locate(not_a_format("this is a link with no `source` and `target`")))?;
        let (from, to) = (self.end(fields.require("source")?)?, self.end(fields.require("target")?)?);
        let mut transport = Transport::NONE;
        for (field, value) in fields.fields() {
            if value.kind() != Kind::Null
                && self.attributes.is_transport(field, value.raw().trim_matches('"'))
            {
                transport = self.builder.transport(&name(value)?).map_err(|error| value.locate(error))?;
            }
        }
        self.builder.edge(from, to, transport).map_err(|error| link.locate(error))
    }

    fn end(&mut self, id: Json<'_>) -> Result<Vertex> {
        let vertex = self.builder.vertex(&name(id)?).ok().filter(|&vertex| vertex < self.nodes);
        vertex.ok_or_else(|| id.expected("the id of one of the `nodes`"))
    }
}

/// A tuple, which JSON holds as a list, is named as Python prints it: `(0, 'a')`.
fn name(id: Json<'_>) -> Result<Cow<'_, str>> {
    match id.kind() {
        Kind::Text => id.text(),
        Kind::Number => Ok(id.raw().into()),
        _ => python(id, 0).map(Cow::Owned),
    }
}

fn python(value: Json<'_>, depth: usize) -> Result<String> {
    const MAX_DEPTH: usize = 20;
    Ok(match value.kind() {
        Kind::Number => value.raw().into(),
        Kind::Null => "None".into(),
        Kind::Boolean => if value.boolean()? { "True" } else { "False" }.into(),
        Kind::Text => python_string(&value.text()?),
        Kind::List if depth < MAX_DEPTH => {
            let items = value.list(usize::MAX, "items", |item| python(item, depth + 1))?;
            format!("({}{})", items.join(", "), if items.len() == 1 { "," } else { "" })
        }
        _ => return Err(value.expected("a string, a number or a list of them")),
    })
}

fn python_string(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let escaped = |letter: char| match letter {
        '\\' | '\n' | '\r' | '\t' => letter.escape_default().to_string(),
        _ if letter == quote => format!("\\{quote}"),
        _ if letter.is_control() || letter == '\u{a0}' => format!("\\x{:02x}", u32::from(letter)),
        _ => letter.into(),
    };
    format!("{quote}{}{quote}", text.chars().map(escaped).collect::<String>())
}
