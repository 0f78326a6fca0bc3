//! GraphML. Nested graphs are flattened, and among directed edges an undirected one is two arcs.

use ahash::HashMap;
use roxmltree::{Document, Node, ParsingOptions};

use super::attributes::{EdgeAttributes, LabelUse, Labels, Place};
use super::format::not_a_format;
use super::{Board, BoardBuilder, ReadOptions};
use crate::error::{Error, Result, bail};
use crate::files::wording::excerpt;

/// Whether the text is XML of any kind.
pub(super) fn recognises(text: &str) -> bool {
    let Some(rest) = text.trim_start().strip_prefix('<') else { return false };
    let tag = rest.split(|letter: char| letter.is_whitespace() || letter == '>').next().unwrap_or_default();
    rest.starts_with(['?', '!'])
        || tag.ends_with("graphml")
        || text.trim_end().ends_with(&format!("</{tag}>"))
}

pub(super) fn read(text: &str, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Board> {
    // XML allows nothing before its declaration, but blank lines there are harmless.
    let blank_lines = text[..text.len() - text.trim_start().len()].matches('\n').count();
    let document = parse(text.trim_start())?;
    let root = document.root_element();
    if root.tag_name().name() != "graphml" {
        return Err(not_a_format(format_args!(
            "this is XML with the root <{}>",
            excerpt(root.tag_name().name())
        )));
    }
    let graph = match children(root, "graph").collect::<Vec<_>>()[..] {
        [graph] => graph,
        ref graphs => bail!("the file holds {} graphs, and one is wanted here", graphs.len()),
    };
    let (nodes, edges) = members(graph);
    let stated = if edges.iter().any(|&edge| direction(edge) == Some(true)) {
        Some(true)
    } else {
        edges.iter().copied().find_map(direction).or(default_direction(graph))
    };
    let mut reader = GraphmlReader::new(root, options.direction(stated, notes), options);
    reader.is_map =
        [root, graph].into_iter().flat_map(|owner| reader.data(owner)).any(|(name, _)| name == "crs");
    for element in nodes.into_iter().chain(edges) {
        let line = || blank_lines + document.text_pos_at(element.range().start).row as usize;
        reader.add(element).map_err(|error| error.on_line(line()))?;
    }
    let GraphmlReader { mut builder, directed, labels, attributes, .. } = reader;
    labels.apply(&mut builder, LabelUse::Offered, options, notes)?;
    notes.extend(attributes.note());
    Ok(builder.build(directed))
}

fn parse(text: &str) -> Result<Document<'_>> {
    let parsed = match Document::parse(text) {
        Err(roxmltree::Error::DtdDetected) if text.contains("<!ENTITY") => {
            bail!("the XML declares entities, which are not supported")
        }
        Err(roxmltree::Error::DtdDetected) => Document::parse_with_options(
            text,
            ParsingOptions { allow_dtd: true, ..ParsingOptions::default() },
        ),
        parsed => parsed,
    };
    parsed.map_err(|error| Error::new(format!("not valid XML: {error}")))
}

/// Whether an element is GraphML's own, and not that of another namespace.
fn is_own(element: &Node<'_, '_>) -> bool {
    let own = element.document().root_element().tag_name().namespace();
    element.is_element()
        && element
            .tag_name()
            .namespace()
            .is_none_or(|namespace| Some(namespace) == own || namespace.contains("graphml.graphdrawing.org"))
}

fn children<'a, 'i>(parent: Node<'a, 'i>, name: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    parent.children().filter(move |child| child.tag_name().name() == name && is_own(child))
}

/// The nodes and the edges of a graph and of those nested in it. Nothing inside `<data>` is one.
fn members<'a, 'i>(graph: Node<'a, 'i>) -> (Vec<Node<'a, 'i>>, Vec<Node<'a, 'i>>) {
    let (mut nodes, mut edges, mut waiting) = (Vec::new(), Vec::new(), vec![graph]);
    while let Some(element) = waiting.pop() {
        match element.tag_name().name() {
            "node" => nodes.push(element),
            "edge" | "hyperedge" => edges.push(element),
            "graph" => {}
            _ => continue,
        }
        waiting.extend(element.children().rev().filter(is_own));
    }
    (nodes, edges)
}

/// An element's own text, which comments may cut in pieces.
fn content(element: Node<'_, '_>) -> String {
    element
        .children()
        .filter(Node::is_text)
        .filter_map(|piece| piece.text())
        .collect::<String>()
        .trim()
        .into()
}

/// The elements of this name in which yEd says how to draw a node or an edge.
fn drawn<'a, 'i>(owner: Node<'a, 'i>, name: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    children(owner, "data").flat_map(|data| data.descendants()).filter(move |part| part.has_tag_name(name))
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
    /// Whether the graph has a coordinate reference system, as those of OSMnx do.
    is_map: bool,
    /// The attribute that each key stands for.
    names: HashMap<&'a str, &'a str>,
    default_transport: String,
    labels: Labels,
    attributes: EdgeAttributes,
}

impl<'a> GraphmlReader<'a> {
    fn new(root: Node<'a, '_>, directed: bool, options: &ReadOptions) -> Self {
        let (mut names, mut default_transport) = (HashMap::default(), String::new());
        let mut attributes = EdgeAttributes::new(options);
        for key in children(root, "key") {
            let Some((id, name)) = key.attribute("id").zip(key.attribute("attr.name")) else { continue };
            names.insert(id, name);
            let default = children(key, "default").map(content).next();
            if let Some(default) =
                default.filter(|_| matches!(key.attribute("for"), None | Some("edge" | "all")))
                && attributes.is_transport(name, &default)
            {
                default_transport = default;
            }
        }
        let (builder, labels) = (options.builder(), Labels::default());
        Self { builder, directed, is_map: false, names, default_transport, labels, attributes }
    }

    /// The attributes of an element, of which yEd's label is the `label`.
    fn data(&self, owner: Node<'a, '_>) -> Vec<(&'a str, String)> {
        let named = children(owner, "data").filter_map(|data| {
            let key = data.attribute("key")?;
            Some((self.names.get(key).copied().unwrap_or(key), content(data)))
        });
        let labels = drawn(owner, "NodeLabel").chain(drawn(owner, "EdgeLabel")).map(content);
        named.chain(labels.filter(|label| !label.is_empty()).take(1).map(|label| ("label", label))).collect()
    }

    fn add(&mut self, element: Node<'a, '_>) -> Result<()> {
        let (tag, data) = (element.tag_name().name(), self.data(element));
        let mut vertex = |attribute| match element.attribute(attribute) {
            Some(name) => self.builder.vertex(name),
            None => bail!("this <{tag}> has no `{attribute}`"),
        };
        match tag {
            "node" => {
                let (vertex, mut place) = (vertex("id")?, Place::default());
                let geometry = drawn(element, "Geometry").take(1).flat_map(|geometry| geometry.attributes());
                geometry.for_each(|attribute| place.take(attribute.name(), attribute.value()));
                data.iter().for_each(|(name, value)| place.take(name, value));
                place.put(vertex, self.is_map, &mut self.builder);
                let named = |wanted: &str| data.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
                self.labels.add(vertex, named("label").or(named("name")).map_or("", |(_, label)| label));
                Ok(())
            }
            "edge" => {
                let (from, to) = (vertex("source")?, vertex("target")?);
                let written =
                    data.iter().filter(|(name, value)| self.attributes.is_transport(name, value)).last();
                let transport =
                    self.builder.transport(written.map_or(&self.default_transport, |(_, name)| name))?;
                if self.directed && direction(element) == Some(false) {
                    self.builder.edge(to, from, transport)?;
                }
                self.builder.edge(from, to, transport)
            }
            _ => bail!("hyperedges are not supported"),
        }
    }
}
