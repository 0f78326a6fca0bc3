//! Graphviz's DOT language. Of its attributes, an edge's `transport` and a node's `pos` and `label`
//! are read. A subgraph that is opened again, and an edge that is, mean what they mean to Graphviz.

mod tokens;

use std::borrow::Cow;
use std::collections::BTreeSet;

use ahash::HashMap;
use tokens::{Token, Tokens};

use super::attributes::{EdgeAttributes, LabelUse, Labels};
use super::{Board, BoardBuilder, MAX_EDGES, ReadOptions, Transport, Vertex};
use crate::error::{Error, Result, bail};
use crate::files::cells::number;
use crate::files::wording::{excerpt, on_line};

const MAX_DEPTH: usize = 100;

pub(super) fn recognises(text: &str) -> bool {
    let mut parser = Parser::new(text, &ReadOptions::new());
    parser.heading().is_ok() && parser.tokens.current == Token::Symbol("{")
}

pub(super) fn read(text: &str, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Board> {
    let mut parser = Parser::new(text, options);
    parser.graph().map_err(|error| on_line(parser.tokens.line())(error))?;
    parser.labels.apply(&mut parser.builder, LabelUse::Decoration, options, notes)?;
    notes.extend(parser.attributes.note());
    if parser.lost_a_transport {
        notes.push(
            "the graph is `strict`, so of several transports between two vertices only one was kept".into(),
        );
    }
    Ok(parser.builder.build(options.direction(Some(parser.directed), notes)))
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    builder: BoardBuilder,
    directed: bool,
    strict: bool,
    /// The edges that a later statement can mean again: all of a `strict` graph, and those with a `key`.
    edges: HashMap<(Vertex, Vertex, Option<Cow<'a, str>>), usize>,
    lost_a_transport: bool,
    /// The graph itself, and then its subgraphs.
    subgraphs: Vec<Subgraph>,
    /// A subgraph by the one around it and its name.
    named: HashMap<(usize, Cow<'a, str>), usize>,
    labels: Labels,
    attributes: EdgeAttributes,
}

#[derive(Default)]
struct Subgraph {
    members: BTreeSet<Vertex>,
    /// The default that one of its own `edge` statements has set.
    transport: Option<Transport>,
}

/// What the statements of one pair of braces share.
#[derive(Clone, Copy)]
struct Block {
    subgraph: usize,
    depth: usize,
    transport: Transport,
}

/// One side of an edge operator.
enum Group {
    Vertices(Vec<Vertex>),
    /// Its members count as they are at the end of the statement.
    Subgraph(usize),
}

type Attributes<'a> = Vec<(Cow<'a, str>, Cow<'a, str>)>;

impl<'a> Parser<'a> {
    fn new(text: &'a str, options: &ReadOptions) -> Self {
        Self {
            tokens: Tokens::new(text),
            builder: options.builder(),
            directed: false,
            strict: false,
            edges: HashMap::default(),
            lost_a_transport: false,
            subgraphs: vec![Subgraph::default()],
            named: HashMap::default(),
            labels: Labels::default(),
            attributes: EdgeAttributes::new(options),
        }
    }

    fn expected(&self, what: &str) -> Error {
        Error::new(match &self.tokens.current {
            Token::Id(id) => format!("expected {what}, found `{}`", excerpt(id)),
            Token::Symbol(symbol) => format!("expected {what}, found `{symbol}`"),
            Token::End => format!("expected {what}, but the file ends"),
        })
    }

    fn require(&mut self, symbol: &'static str) -> Result<()> {
        if self.tokens.take(symbol)? { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    fn optional_id(&mut self) -> Result<Option<Cow<'a, str>>> {
        let Token::Id(id) = &mut self.tokens.current else { return Ok(None) };
        let id = std::mem::take(id);
        self.tokens.advance().map(|_| Some(id))
    }

    fn id(&mut self) -> Result<Cow<'a, str>> {
        self.optional_id()?.ok_or_else(|| self.expected("a name"))
    }

    fn heading(&mut self) -> Result<()> {
        self.tokens.advance()?;
        self.strict = self.tokens.take("strict")?;
        self.directed = self.tokens.take("digraph")?;
        if !self.directed {
            self.require("graph")?;
        }
        self.optional_id().map(drop)
    }

    fn graph(&mut self) -> Result<()> {
        self.heading()?;
        self.block(Block { subgraph: 0, depth: 0, transport: Transport::NONE })?;
        self.tokens.take(";")?;
        match self.tokens.current {
            Token::End => Ok(()),
            Token::Symbol("strict" | "graph" | "digraph") => {
                bail!("a second graph begins, and one is wanted here")
            }
            _ => Err(self.expected("nothing after the last `}`")),
        }
    }

    /// Statements in braces.
    fn block(&mut self, mut block: Block) -> Result<()> {
        if block.depth == MAX_DEPTH {
            bail!(TooLarge: "subgraphs nest more than {MAX_DEPTH} deep, which is the limit");
        }
        self.require("{")?;
        while !self.tokens.take("}")? {
            if self.tokens.current == Token::End {
                return Err(self.expected("`}`"));
            } else if self.tokens.take("edge")? {
                let attributes = self.attribute_lists()?;
                if let Some(transport) = self.transport(&attributes)? {
                    (block.transport, self.subgraphs[block.subgraph].transport) =
                        (transport, Some(transport));
                }
            } else if self.tokens.take("node")? || self.tokens.take("graph")? {
                self.attribute_lists()?;
            } else if !self.tokens.take(";")? {
                self.statement(block)?;
            }
        }
        Ok(())
    }

    /// An assignment, or a chain of groups of vertices with edges between them.
    fn statement(&mut self, block: Block) -> Result<()> {
        let first = self.optional_id()?;
        if first.is_some() && self.tokens.take("=")? {
            return self.id().map(drop);
        }
        let mut groups = vec![self.group(first, block)?];
        let (operator, wrong) = if self.directed { ("->", "--") } else { ("--", "->") };
        while self.tokens.take(operator)? {
            let first = self.optional_id()?;
            groups.push(self.group(first, block)?);
        }
        if self.tokens.current == Token::Symbol(wrong) {
            bail!("a {} joins vertices with `{operator}`", if self.directed { "digraph" } else { "graph" });
        }
        let attributes = self.attribute_lists()?;
        if let [Group::Vertices(vertices)] = groups.as_slice() {
            self.describe(vertices, &attributes);
        }
        let members = |group| match group {
            Group::Vertices(vertices) => vertices,
            Group::Subgraph(index) => self.subgraphs[index].members.iter().copied().collect(),
        };
        let groups: Vec<Vec<Vertex>> = groups.into_iter().map(members).collect();
        if block.depth > 0 {
            self.subgraphs[block.subgraph].members.extend(groups.iter().flatten());
        }
        groups.windows(2).try_for_each(|pair| self.join(&pair[0], &pair[1], &attributes, block))
    }

    /// A list of vertices that begins with `first`, or else a subgraph.
    fn group(&mut self, first: Option<Cow<'a, str>>, block: Block) -> Result<Group> {
        let Some(mut name) = first else { return self.subgraph(block).map(Group::Subgraph) };
        let mut vertices = Vec::new();
        loop {
            vertices.push(self.builder.vertex(&name)?);
            while self.tokens.take(":")? {
                self.id()?;
            }
            if !self.tokens.take(",")? {
                return Ok(Group::Vertices(vertices));
            }
            name = self.id()?;
        }
    }

    fn subgraph(&mut self, around: Block) -> Result<usize> {
        let name = match self.tokens.take("subgraph")? {
            true => self.optional_id()?,
            false if self.tokens.current == Token::Symbol("{") => None,
            false => return Err(self.expected("a vertex or a subgraph")),
        };
        let new = self.subgraphs.len();
        let subgraph = name.map_or(new, |name| *self.named.entry((around.subgraph, name)).or_insert(new));
        if subgraph == new {
            self.subgraphs.push(Subgraph::default());
        }
        let transport = self.subgraphs[subgraph].transport.unwrap_or(around.transport);
        self.block(Block { subgraph, depth: around.depth + 1, transport }).map(|()| subgraph)
    }

    fn attribute_lists(&mut self) -> Result<Attributes<'a>> {
        let mut attributes = Vec::new();
        while self.tokens.take("[")? {
            while !self.tokens.take("]")? {
                let name = self.id()?;
                self.require("=")?;
                attributes.push((name, self.id()?));
                while self.tokens.take(",")? || self.tokens.take(";")? {}
            }
        }
        Ok(attributes)
    }

    fn transport(&mut self, attributes: &Attributes<'_>) -> Result<Option<Transport>> {
        let written =
            attributes.iter().filter(|(name, value)| self.attributes.is_transport(name, value)).last();
        written.map(|(_, name)| self.builder.transport(name)).transpose()
    }

    fn describe(&mut self, vertices: &[Vertex], attributes: &Attributes<'a>) {
        if let Some(label) = last(attributes, "label").filter(|label| label != "\\N") {
            vertices.iter().for_each(|&vertex| self.labels.add(vertex, &label));
        }
        let pos = last(attributes, "pos").unwrap_or_default();
        let mut numbers = pos.trim_end_matches('!').split(',').map(|text| number(text.trim()));
        if let (Some(Some(x)), Some(Some(y))) = (numbers.next(), numbers.next()) {
            // In DOT, y grows upwards.
            vertices.iter().for_each(|&vertex| self.builder.place(vertex, x, 0.0 - y));
        }
    }

    fn join(
        &mut self,
        tails: &[Vertex],
        heads: &[Vertex],
        attributes: &Attributes<'a>,
        block: Block,
    ) -> Result<()> {
        if tails.len().saturating_mul(heads.len()) > MAX_EDGES {
            bail!(TooLarge: "more than {MAX_EDGES} edges, which is the limit");
        }
        let (written, key) = (self.transport(attributes)?, last(attributes, "key").filter(|_| !self.strict));
        for (from, to) in tails.iter().flat_map(|&from| heads.iter().map(move |&to| (from, to))) {
            let (one, other) = if self.directed { (from, to) } else { (from.min(to), from.max(to)) };
            let new = self.builder.edges.len();
            let index = if self.strict || key.is_some() {
                *self.edges.entry((one, other, key.clone())).or_insert(new)
            } else {
                new
            };
            if index == new {
                self.builder.edge(from, to, written.unwrap_or(block.transport))?;
            } else {
                // A default does not change an edge that is there.
                let old = self.builder.edges[index].transport;
                self.builder.edges[index].transport = written.unwrap_or(old);
                let meant = written.unwrap_or(block.transport);
                self.lost_a_transport |=
                    self.strict && old != meant && ![old, meant].contains(&Transport::NONE);
            }
        }
        Ok(())
    }
}

fn last<'a>(attributes: &Attributes<'a>, wanted: &str) -> Option<Cow<'a, str>> {
    attributes.iter().rfind(|(name, _)| name == wanted).map(|(_, value)| value.clone())
}
