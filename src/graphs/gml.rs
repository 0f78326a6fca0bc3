//! GML: keys with values, of which a list in brackets is one. Labels name the vertices.

use std::borrow::Cow;

use super::attributes::{EdgeAttributes, LabelUse, Labels, Place};
use super::{Board, BoardBuilder, ReadOptions, Transport};
use crate::error::{Error, Result, bail};
use crate::files::wording::excerpt;

enum Value<'a> {
    /// A number or a string.
    Plain(Cow<'a, str>),
    /// The pairs of a list come next.
    List,
}

/// The pairs of a text, in the order in which they are written.
struct Pairs<'a> {
    text: &'a str,
    rest: &'a str,
    /// The lists that are open.
    depth: usize,
}

impl<'a> Pairs<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, rest: text, depth: 0 }
    }

    fn locate(&self, error: Error) -> Error {
        error.on_line(1 + self.text[..self.text.len() - self.rest.len()].trim_end().matches('\n').count())
    }

    /// A bracket, a word or a string with its quotes; empty at the end.
    fn token(&mut self) -> Result<&'a str> {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('#') {
            self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest.trim_start());
        }
        let length = match self.rest.as_bytes() {
            [b'[' | b']', ..] => 1,
            [b'"', ..] => {
                self.rest[1..].find('"').ok_or_else(|| Error::new("a quote is opened and not closed"))? + 2
            }
            _ => self
                .rest
                .find(|letter: char| letter.is_whitespace() || "[]\"".contains(letter))
                .unwrap_or(self.rest.len()),
        };
        let token;
        (token, self.rest) = self.rest.split_at(length);
        Ok(token)
    }

    /// The next pair of the innermost open list, or `None` as that closes.
    fn next(&mut self) -> Result<Option<(&'a str, Value<'a>)>> {
        let key = match (self.token()?, self.depth) {
            ("", 0) => return Ok(None),
            ("", _) => bail!("the file ends before its last `]`: is it cut short?"),
            ("]", 1..) => {
                self.depth -= 1;
                return Ok(None);
            }
            (key, _) if key.starts_with(|letter: char| letter.is_alphabetic() || letter == '_') => key,
            (other, _) => {
                bail!("expected a key of GML, such as `graph` or `node`, found `{}`", excerpt(other))
            }
        };
        let value = match self.token()? {
            "" | "]" => bail!("`{}` has no value", excerpt(key)),
            "[" => Value::List,
            text if text.starts_with('"') => {
                Value::Plain(html_escape::decode_html_entities(&text[1..text.len() - 1]))
            }
            word => Value::Plain(word.into()),
        };
        self.depth += usize::from(matches!(value, Value::List));
        Ok(Some((key, value)))
    }

    /// Visits the plain values of the list that has just opened, and of those inside it. The flag
    /// tells the two apart.
    fn flatten(&mut self, mut visit: impl FnMut(&'a str, Cow<'a, str>, bool)) -> Result<()> {
        let depth = self.depth;
        while self.depth >= depth {
            if let Some((key, Value::Plain(value))) = self.next()? {
                visit(key, value, self.depth == depth);
            }
        }
        Ok(())
    }

    /// Moves into the next `graph`, if there is one among the next `most` pairs.
    fn enter_graph(&mut self, most: usize) -> Result<bool> {
        for _ in 0..most {
            match self.next()? {
                Some((key, Value::List)) if key.eq_ignore_ascii_case("graph") => return Ok(true),
                Some((_, Value::List)) => self.flatten(|_, _, _| {})?,
                Some(_) => {}
                None => break,
            }
        }
        Ok(false)
    }
}

pub(super) fn recognises(text: &str) -> bool {
    Pairs::new(text).enter_graph(10) == Ok(true)
}

pub(super) fn read(text: &str, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Board> {
    let mut reader = GmlReader {
        builder: options.builder(),
        labels: Labels::default(),
        attributes: EdgeAttributes::new(options),
        directed: None,
    };
    // An edge may stand above its ends, so the nodes are read in a pass of their own.
    for kind in ["node", "edge"] {
        let mut pairs = Pairs::new(text);
        reader.pass(kind, &mut pairs).map_err(|error| pairs.locate(error))?;
    }
    let GmlReader { mut builder, labels, attributes, directed } = reader;
    labels.apply(&mut builder, LabelUse::Names, options, notes)?;
    notes.extend(attributes.note());
    Ok(builder.build(options.direction(directed, notes)))
}

struct GmlReader {
    builder: BoardBuilder,
    labels: Labels,
    attributes: EdgeAttributes,
    directed: Option<bool>,
}

impl GmlReader {
    fn pass(&mut self, kind: &str, pairs: &mut Pairs<'_>) -> Result<()> {
        if !pairs.enter_graph(usize::MAX)? {
            bail!("GML has a list `graph [ … ]`, and this file has none");
        }
        while let Some((key, value)) = pairs.next()? {
            match (value, key.eq_ignore_ascii_case(kind)) {
                (Value::List, true) if kind == "node" => self.node(pairs)?,
                (Value::List, true) => self.edge(pairs)?,
                (Value::List, false) => pairs.flatten(|_, _, _| {})?,
                (Value::Plain(value), _) if key.eq_ignore_ascii_case("directed") => {
                    self.directed = Some(value != "0" && !value.eq_ignore_ascii_case("false"));
                }
                (Value::Plain(_), _) => {}
            }
        }
        if pairs.enter_graph(usize::MAX)? {
            bail!("a second graph begins, and one is wanted here");
        }
        Ok(())
    }

    fn node(&mut self, pairs: &mut Pairs<'_>) -> Result<()> {
        let (mut id, mut label, mut name, mut place) = (None, None, None, Place::default());
        pairs.flatten(|key, value, is_own| match (key.to_ascii_lowercase().as_str(), is_own) {
            ("id", true) => id = Some(value),
            ("label", true) => label = Some(value),
            ("name", true) => name = Some(value),
            _ => place.take(key, &value),
        })?;
        let Some(id) = id else { bail!("this node has no `id`") };
        if self.builder.find(&id).is_some() {
            bail!("two nodes have the id {}", excerpt(&id));
        }
        let vertex = self.builder.vertex(&id)?;
        self.labels.add(vertex, &label.or(name).unwrap_or_default());
        place.put(vertex, false, &mut self.builder);
        Ok(())
    }

    fn edge(&mut self, pairs: &mut Pairs<'_>) -> Result<()> {
        let (mut source, mut target, mut transport) = (None, None, None);
        pairs.flatten(|key, value, is_own| match key {
            _ if !is_own => {}
            _ if key.eq_ignore_ascii_case("source") => source = Some(value),
            _ if key.eq_ignore_ascii_case("target") => target = Some(value),
            _ if self.attributes.is_transport(key, &value) => transport = Some(value),
            _ => {}
        })?;
        let end = |id: Option<Cow<'_, str>>, key| match id.map(|id| (self.builder.find(&id), id)) {
            Some((Some(vertex), _)) => Ok(vertex),
            Some((None, id)) => Err(Error::new(format!(
                "the `{key}` of this edge is {}, which is no node's id",
                excerpt(&id)
            ))),
            None => Err(Error::new(format!("this edge has no `{key}`"))),
        };
        let (from, to) = (end(source, "source")?, end(target, "target")?);
        let transport = transport.map_or(Ok(Transport::NONE), |name| self.builder.transport(&name))?;
        self.builder.edge(from, to, transport)
    }
}
