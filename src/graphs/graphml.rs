//! GraphML. Nested graphs are flattened, and among directed edges an undirected one is two arcs.

use ahash::HashMap;
use roxmltree::{Document, Node, ParsingOptions};

use super::attributes::EdgeAttributes;
use super::{Board, BoardBuilder, ReadOptions};
use crate::error::{Error, Result, bail};
use crate::files::rows::number;
use crate::files::wording::{excerpt, on_line};

pub(super) fn read(text: &str, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Board> {
    let document = parse(text)?;
    let root = document.root_element();
    if !root.has_tag_name("graphml") {
        bail!("this is XML, but not GraphML: its root is <{}>", excerpt(root.tag_name().name()));
    }
    let graph = match root.children().filter(|child| child.has_tag_name("graph")).collect::<Vec<_>>()[..] {
        [graph] => graph,
        ref graphs => bail!("the file holds {} graphs, and one is wanted here", graphs.len()),
    };
    let elements = |name: &'static str| graph.descendants().filter(move |node| node.has_tag_name(name));
    let stated = if elements("edge").any(|edge| direction(edge) == Some(true)) {
        Some(true)
    } else {
        elements("edge").find_map(direction).or(default_direction(graph))
    };
    let mut reader = GraphmlReader::new(root, options.direction(stated, notes));
    for element in elements("node").chain(elements("edge")).chain(elements("hyperedge")) {
        let line = || document.text_pos_at(element.range().start).row as usize;
        reader.add(element).map_err(|error| on_line(line())(error))?;
    }
    notes.extend(reader.attributes.note());
    Ok(reader.builder.build(reader.directed))
}

fn parse(text: &str) -> Result<Document<'_>> {
    // XML allows nothing before its declaration, but blank lines there are harmless.
    let text = text.trim_start();
    if text.contains("<!ENTITY") {
        bail!("the XML declares entities, which are not supported");
    }
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| Error::new(format!("not valid XML: {error}")))
}

fn default_direction(graph: Node<'_, '_>) -> Option<bool> {
    graph.attribute("edgedefault").map(|default| default.eq_ignore_ascii_case("directed"))
}

fn direction(edge: Node<'_, '_>) -> Option<bool> {
    let own = edge.attribute("directed").map(|own| own == "1" || own.eq_ignore_ascii_case("true"));
    own.or_else(|| edge.parent().and_then(default_direction))
}

struct GraphmlReader<'a> {
    builder: BoardBuilder,
    directed: bool,
    /// The attribute that each key stands for.
    names: HashMap<&'a str, &'a str>,
    default_transport: &'a str,
    attributes: EdgeAttributes,
}

impl<'a> GraphmlReader<'a> {
    fn new(root: Node<'a, '_>, directed: bool) -> Self {
        let (mut names, mut default_transport) = (HashMap::default(), "");
        for key in root.children().filter(|child| child.has_tag_name("key")) {
            let Some((id, name)) = key.attribute("id").zip(key.attribute("attr.name")) else { continue };
            names.insert(id, name);
            if name.eq_ignore_ascii_case("transport") && key.attribute("for") != Some("node") {
                let default = key.children().find(|child| child.has_tag_name("default"));
                default_transport = default.and_then(|default| default.text()).unwrap_or("");
            }
        }
        let (builder, attributes) = Default::default();
        Self { builder, directed, names, default_transport, attributes }
    }

    fn add(&mut self, element: Node<'a, '_>) -> Result<()> {
        let tag = element.tag_name().name();
        let mut vertex = |attribute| match element.attribute(attribute) {
            Some(name) => self.builder.vertex(name),
            None => bail!("this <{tag}> has no `{attribute}`"),
        };
        let mut data = element.children().filter(|child| child.has_tag_name("data")).filter_map(|data| {
            let key = data.attribute("key")?;
            Some((self.names.get(key).copied().unwrap_or(key), data.text().unwrap_or("").trim()))
        });
        match tag {
            "node" => {
                let vertex = vertex("id")?;
                let coordinate = |axis| number(data.clone().find(|&(name, _)| name == axis)?.1);
                if let Some((x, y)) = coordinate("x").zip(coordinate("y")) {
                    self.builder.place(vertex, x, y);
                }
                Ok(())
            }
            "edge" => {
                let (from, to) = (vertex("source")?, vertex("target")?);
                let written = data.find(|(name, _)| self.attributes.is_transport(name));
                let transport =
                    self.builder.transport(written.map_or(self.default_transport, |(_, name)| name))?;
                if self.directed && direction(element) == Some(false) {
                    self.builder.edge(to, from, transport)?;
                }
                self.builder.edge(from, to, transport)
            }
            _ => bail!("hyperedges are not supported"),
        }
    }
}
