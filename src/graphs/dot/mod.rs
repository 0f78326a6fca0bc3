//! Graphviz's DOT language. Of its attributes, an edge's `transport` and a node's `pos` are read.

mod tokens;

use std::borrow::Cow;

use ahash::HashMap;
use tokens::{Token, Tokens};

use super::attributes::EdgeAttributes;
use super::{Board, BoardBuilder, MAX_EDGES, ReadOptions, Transport, Vertex};
use crate::error::{Error, Result, bail};
use crate::files::wording::{excerpt, on_line};

const MAX_DEPTH: usize = 100;

pub(super) fn recognises(text: &str) -> bool {
    let mut parser = Parser::new(text);
    parser.heading().is_ok() && parser.tokens.current == Token::Symbol("{")
}

pub(super) fn read(text: &str, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Board> {
    let mut parser = Parser::new(text);
    parser.graph().map_err(|error| on_line(parser.tokens.line())(error))?;
    notes.extend(parser.attributes.note());
    Ok(parser.builder.build(options.direction(Some(parser.directed), notes)))
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    builder: BoardBuilder,
    directed: bool,
    /// In a `strict` graph, the edges so far.
    strict: Option<HashMap<(Vertex, Vertex), Transport>>,
    attributes: EdgeAttributes,
}

/// What the statements of one pair of braces share.
#[derive(Clone, Copy)]
struct Subgraph {
    depth: usize,
    transport: Transport,
}

type Attributes<'a> = Vec<(Cow<'a, str>, Cow<'a, str>)>;

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        let (builder, attributes) = Default::default();
        Self { tokens: Tokens::new(text), builder, directed: false, strict: None, attributes }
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
        self.strict = self.tokens.take("strict")?.then(HashMap::default);
        self.directed = self.tokens.take("digraph")?;
        if !self.directed {
            self.require("graph")?;
        }
        self.optional_id().map(drop)
    }

    fn graph(&mut self) -> Result<()> {
        self.heading()?;
        self.block(Subgraph { depth: 0, transport: Transport::NONE })?;
        self.tokens.take(";")?;
        match self.tokens.current {
            Token::End => Ok(()),
            Token::Symbol("strict" | "graph" | "digraph") => {
                bail!("a second graph begins, and one is wanted here")
            }
            _ => Err(self.expected("nothing after the last `}`")),
        }
    }

    /// Statements in braces. Returns the vertices that they name, except at the top.
    fn block(&mut self, mut scope: Subgraph) -> Result<Vec<Vertex>> {
        if scope.depth == MAX_DEPTH {
            bail!(TooLarge: "subgraphs nest more than {MAX_DEPTH} deep, which is the limit");
        }
        self.require("{")?;
        let mut members = Vec::new();
        while !self.tokens.take("}")? {
            if self.tokens.current == Token::End {
                return Err(self.expected("`}`"));
            } else if self.tokens.take("edge")? {
                let attributes = self.attribute_lists()?;
                scope.transport = self.transport(&attributes, scope)?;
            } else if self.tokens.take("node")? || self.tokens.take("graph")? {
                self.attribute_lists()?;
            } else if !self.tokens.take(";")? {
                members.extend(self.statement(scope)?.into_iter().flatten().filter(|_| scope.depth > 0));
            }
        }
        members.sort_unstable();
        members.dedup();
        Ok(members)
    }

    /// An assignment, or a chain of groups of vertices with edges between them. Returns the groups.
    fn statement(&mut self, scope: Subgraph) -> Result<Vec<Vec<Vertex>>> {
        let first = self.optional_id()?;
        if first.is_some() && self.tokens.take("=")? {
            return self.id().map(|_| Vec::new());
        }
        let mut groups = vec![self.group(first, scope)?];
        let (operator, wrong) = if self.directed { ("->", "--") } else { ("--", "->") };
        while self.tokens.take(operator)? {
            let first = self.optional_id()?;
            groups.push(self.group(first, scope)?);
        }
        if self.tokens.current == Token::Symbol(wrong) {
            bail!("a {} joins vertices with `{operator}`", if self.directed { "digraph" } else { "graph" });
        }
        let attributes = self.attribute_lists()?;
        if let [vertices] = groups.as_slice() {
            self.place(vertices, &attributes);
        } else {
            let transport = self.transport(&attributes, scope)?;
            groups.windows(2).try_for_each(|pair| self.join(&pair[0], &pair[1], transport))?;
        }
        Ok(groups)
    }

    /// A list of vertices that begins with `first`, or else a subgraph.
    fn group(&mut self, first: Option<Cow<'a, str>>, scope: Subgraph) -> Result<Vec<Vertex>> {
        let Some(mut name) = first else {
            if self.tokens.take("subgraph")? {
                self.optional_id()?;
            } else if self.tokens.current != Token::Symbol("{") {
                return Err(self.expected("a vertex or a subgraph"));
            }
            return self.block(Subgraph { depth: scope.depth + 1, ..scope });
        };
        let mut vertices = Vec::new();
        loop {
            vertices.push(self.builder.vertex(&name)?);
            while self.tokens.take(":")? {
                self.id()?;
            }
            if !self.tokens.take(",")? {
                return Ok(vertices);
            }
            name = self.id()?;
        }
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

    fn transport(&mut self, attributes: &Attributes<'_>, scope: Subgraph) -> Result<Transport> {
        let written = attributes.iter().rfind(|(name, _)| self.attributes.is_transport(name));
        written.map_or(Ok(scope.transport), |(_, name)| self.builder.transport(name))
    }

    fn place(&mut self, vertices: &[Vertex], attributes: &Attributes<'_>) {
        let Some((_, pos)) = attributes.iter().rfind(|(name, _)| name == "pos") else { return };
        let mut numbers =
            pos.trim_end_matches('!').split(',').map(|text| crate::files::rows::number(text.trim()));
        if let (Some(Some(x)), Some(Some(y))) = (numbers.next(), numbers.next()) {
            // In DOT, y grows upwards.
            vertices.iter().for_each(|&vertex| self.builder.place(vertex, x, 0.0 - y));
        }
    }

    fn join(&mut self, tails: &[Vertex], heads: &[Vertex], transport: Transport) -> Result<()> {
        if tails.len().saturating_mul(heads.len()) > MAX_EDGES {
            bail!(TooLarge: "more than {MAX_EDGES} edges, which is the limit");
        }
        for (from, to) in tails.iter().flat_map(|&from| heads.iter().map(move |&to| (from, to))) {
            let key = if self.directed { (from, to) } else { (from.min(to), from.max(to)) };
            match self.strict.as_mut().and_then(|edges| edges.insert(key, transport)) {
                None => self.builder.edge(from, to, transport)?,
                Some(earlier) if earlier == transport => {}
                Some(_) => {
                    bail!("a strict graph has one edge between two vertices, but here it has two transports")
                }
            }
        }
        Ok(())
    }
}
