//! NetworkX's node-link JSON: `nodes`, and `links` or `edges`, each an object.

use std::borrow::Cow;

use super::attributes::EdgeAttributes;
use super::{Board, BoardBuilder, ReadOptions, Transport, Vertex};
use crate::error::Result;
use crate::files::json::{Json, Kind, Object};

pub(super) fn read(object: &Object<'_>, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Board> {
    let stated = object.get("directed").map(Json::boolean).transpose()?;
    let links = match (object.get("links"), object.get("edges")) {
        (Some(links), Some(_)) => return Err(links.error("give `links` or `edges`, not both")),
        (Some(links), None) => links,
        (None, _) => object.require("edges")?,
    };
    let mut reader = NodeLinkReader::default();
    object.require("nodes")?.for_each(|node| reader.add_node(node))?;
    links.for_each(|link| reader.add_link(link))?;
    notes.extend(reader.attributes.note());
    Ok(reader.builder.build(options.direction(stated, notes)))
}

#[derive(Default)]
struct NodeLinkReader {
    builder: BoardBuilder,
    nodes: Vertex,
    attributes: EdgeAttributes,
}

impl NodeLinkReader {
    fn add_node(&mut self, node: Json<'_>) -> Result<()> {
        let fields = node.object()?;
        // D3 writes no ids, and its links count the nodes from 0.
        let name = fields.get("id").map_or_else(|| Ok(self.nodes.to_string().into()), name)?;
        let vertex = self.builder.vertex(&name).map_err(|error| node.locate(error))?;
        if vertex != self.nodes {
            return Err(node.error(format!("two nodes have the id {name:?}")));
        }
        self.nodes += 1;
        let listed = fields.get("pos").and_then(|pos| pos.list(3, "numbers", Json::number).ok());
        let coordinate = |axis| fields.get(axis).and_then(|value| value.number().ok());
        match (coordinate("x").zip(coordinate("y")), listed.as_deref()) {
            (Some((x, y)), _) | (None, Some(&[x, y, ..])) => self.builder.place(vertex, x, y),
            _ => {}
        }
        Ok(())
    }

    fn add_link(&mut self, link: Json<'_>) -> Result<()> {
        let fields = link.object()?;
        let (from, to) = (self.end(fields.require("source")?)?, self.end(fields.require("target")?)?);
        let mut transport = Transport::NONE;
        for (field, value) in fields.fields() {
            if self.attributes.is_transport(field) && value.kind() != Kind::Null {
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

/// A tuple, which JSON holds as a list, is named as Python prints it: `(0, 1)`.
fn name(id: Json<'_>) -> Result<Cow<'_, str>> {
    match id.kind() {
        Kind::Text => id.text(),
        Kind::Number => Ok(id.raw().into()),
        Kind::List => {
            let letter = |letter: char| match letter {
                '[' => "(".into(),
                ']' => ")".into(),
                ',' => ", ".into(),
                '"' => "'".into(),
                _ if letter.is_whitespace() => String::new(),
                _ => letter.to_string(),
            };
            Ok(id.raw().chars().map(letter).collect::<String>().into())
        }
        _ => Err(id.expected("a string, a number or a list of them")),
    }
}
