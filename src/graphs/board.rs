//! A graph with named vertices, and edges that may name a transport.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::transports::{legal_transport_name, transport_name};
use crate::error::{Error, Result, bail};

pub(crate) const MAX_VERTICES: usize = 5_000_000;
pub(crate) const MAX_EDGES: usize = 30_000_000;

/// A vertex, as its place in the board's list of names. A method that takes one panics if the
/// board has no such vertex, unless it returns a `Result`.
pub type Vertex = u32;

/// A transport, as its place in the board's list of transports.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Transport(pub(crate) u16);

impl Transport {
    /// The transport of an edge that names none. Its name is `move`.
    pub const NONE: Self = Self(0);
}

/// An edge as it was given. Loops and parallel edges are kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Edge {
    pub from: Vertex,
    pub to: Vertex,
    pub transport: Transport,
}

impl Edge {
    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, ..self }
    }
}

/// A transport that the user has renamed.
#[derive(Debug, Clone)]
struct Renaming {
    /// In lower case.
    old: String,
    new: String,
    is_used: bool,
}

impl Renaming {
    fn applies_to(&self, written: &str) -> bool {
        self.old == written.trim().to_lowercase() || self.old == transport_name(written)
    }
}

type Names = IndexSet<Box<str>, ahash::RandomState>;

/// Collects vertices and edges, and refuses at once what passes the limits.
///
/// ```
/// let mut map = sy::BoardBuilder::new();
/// map.join_by("Bank", "Angel", "bus")?;
/// map.join("Angel", "Oval")?;
/// let board = map.build(false);
/// let angel = board.find("Angel").unwrap();
/// let ways: Vec<_> = board.arcs(angel).iter().map(|&(to, by)| (board.name(to), board.transport_name(by))).collect();
/// assert_eq!(ways, [("Bank", "bus"), ("Oval", "move")]);
/// # Ok::<(), sy::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct BoardBuilder {
    names: Names,
    transports: Names,
    renamings: Vec<Renaming>,
    pub(super) edges: Vec<Edge>,
    positions: Vec<Option<(f64, f64)>>,
}

impl Default for BoardBuilder {
    fn default() -> Self {
        Self {
            names: Names::default(),
            transports: [Box::from("move")].into_iter().collect(),
            renamings: Vec::new(),
            edges: Vec::new(),
            positions: Vec::new(),
        }
    }
}

impl BoardBuilder {
    /// A board with no vertex yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A builder that reads each transport of a pair as the other.
    pub(super) fn renaming(pairs: &[(String, String)]) -> Self {
        let renaming = |(old, new): &(String, String)| Renaming {
            old: old.trim().to_lowercase(),
            new: new.clone(),
            is_used: false,
        };
        Self { renamings: pairs.iter().map(renaming).collect(), ..Self::default() }
    }

    /// The number of vertices so far.
    pub(super) fn len(&self) -> usize {
        self.names.len()
    }

    pub(super) fn name(&self, vertex: Vertex) -> &str {
        &self.names[vertex as usize]
    }

    pub(super) fn find(&self, name: &str) -> Option<Vertex> {
        self.names.get_index_of(name).map(|index| index as Vertex)
    }

    /// Adds the vertices that are named by these numbers.
    pub(super) fn number(&mut self, numbers: std::ops::Range<u64>) -> Result<()> {
        let count = numbers.end.saturating_sub(numbers.start);
        if count > MAX_VERTICES as u64 {
            bail!(TooLarge: "{count} vertices, and the limit is {MAX_VERTICES}");
        }
        numbers.into_iter().try_for_each(|number| self.vertex(&number.to_string()).map(drop))
    }

    /// Gives every vertex a new name, unless two would have the one that is returned.
    pub(super) fn rename(
        &mut self,
        name: impl Fn(Vertex, &str) -> Box<str>,
    ) -> std::result::Result<(), Box<str>> {
        let mut names = Names::default();
        for (vertex, old) in (0..).zip(&self.names) {
            names.replace(name(vertex, old)).map_or(Ok(()), Err)?;
        }
        self.names = names;
        Ok(())
    }

    /// The vertex of this name, which is added if it is new.
    pub fn vertex(&mut self, name: &str) -> Result<Vertex> {
        if let Some(vertex) = self.names.get_index_of(name) {
            return Ok(vertex as Vertex);
        }
        if self.names.len() == MAX_VERTICES {
            bail!(TooLarge: "more than {MAX_VERTICES} vertices, which is the limit");
        }
        Ok(self.names.insert_full(name.into()).0 as Vertex)
    }

    /// The transport of this name, which is added if it is new. A blank name is no transport.
    pub(crate) fn transport(&mut self, written: &str) -> Result<Transport> {
        let renaming = self.renamings.iter_mut().find(|renaming| renaming.applies_to(written));
        let name = legal_transport_name(renaming.map_or(written, |renaming| {
            renaming.is_used = true;
            &renaming.new
        }));
        self.named_transport(
            name.map_err(|error| Error::new(format!("{error}; --transport NAME=KNOWN renames it")))?,
        )
    }

    fn named_transport(&mut self, name: String) -> Result<Transport> {
        if name.is_empty() {
            return Ok(Transport::NONE);
        }
        match u16::try_from(self.transports.insert_full(name.into()).0) {
            Ok(index) => Ok(Transport(index)),
            Err(_) => bail!(TooLarge: "more than {} transports, which is the limit", u16::MAX),
        }
    }

    pub(crate) fn edge(&mut self, from: Vertex, to: Vertex, transport: Transport) -> Result<()> {
        if self.edges.len() == MAX_EDGES {
            bail!(TooLarge: "more than {MAX_EDGES} edges, which is the limit");
        }
        self.edges.push(Edge { from, to, transport });
        Ok(())
    }

    /// Adds an edge with no transport between two names, and any vertex that is new.
    pub fn join(&mut self, from: &str, to: &str) -> Result<()> {
        let (from, to) = (self.vertex(from)?, self.vertex(to)?);
        self.edge(from, to, Transport::NONE)
    }

    /// Adds an edge with a transport, which cannot be called `black` or `pass`.
    pub fn join_by(&mut self, from: &str, to: &str, transport: &str) -> Result<()> {
        let (transport, from, to) = (self.transport(transport)?, self.vertex(from)?, self.vertex(to)?);
        self.edge(from, to, transport)
    }

    /// Gives a vertex coordinates; y grows downwards.
    pub(crate) fn place(&mut self, vertex: Vertex, x: f64, y: f64) {
        if self.positions.len() <= vertex as usize {
            self.positions.resize(vertex as usize + 1, None);
        }
        self.positions[vertex as usize] = Some((x, y));
    }

    /// The board. If it is `directed`, each edge leads only from its first end to its second.
    pub fn build(self, directed: bool) -> Board {
        let mut arcs = self.edges.clone();
        if !directed {
            arcs.extend(self.edges.iter().map(|edge| edge.reversed()));
        }
        arcs.sort_unstable();
        arcs.dedup();
        let mut first_arc = vec![0; self.names.len() + 1];
        for arc in &arcs {
            first_arc[arc.from as usize + 1] += 1;
        }
        for vertex in 0..self.names.len() {
            first_arc[vertex + 1] += first_arc[vertex];
        }
        let arcs = arcs.into_iter().map(|arc| (arc.to, arc.transport)).collect();
        Board { parts: self, directed, first_arc, arcs, file: None, formula: None }
    }
}

/// A graph with named vertices, whose edges may name a transport. [`BoardBuilder`],
/// [`Board::read`] and [`families`](crate::families) make one.
#[derive(Debug, Clone)]
pub struct Board {
    parts: BoardBuilder,
    directed: bool,
    first_arc: Vec<u32>,
    arcs: Vec<(Vertex, Transport)>,
    /// The file that an instance names as its `board`.
    pub(super) file: Option<PathBuf>,
    /// The QDIMACS that a graph of Geography says it was built from. Only pictures use it.
    pub(crate) formula: Option<String>,
}

impl Board {
    /// The number of vertices.
    pub(crate) fn len(&self) -> usize {
        self.parts.names.len()
    }

    /// Every vertex, in the order in which they were first named.
    pub fn vertices(&self) -> std::ops::Range<Vertex> {
        0..self.len() as Vertex
    }

    /// Whether edges lead one way.
    pub fn is_directed(&self) -> bool {
        self.directed
    }

    /// A vertex's name.
    pub fn name(&self, vertex: Vertex) -> &str {
        self.parts.name(vertex)
    }

    /// The vertex of this name.
    pub fn find(&self, name: &str) -> Option<Vertex> {
        self.parts.find(name)
    }

    /// Like [`Board::find`], with an error that names the missing vertex.
    pub(crate) fn require(&self, name: &str) -> Result<Vertex> {
        match self.find(name) {
            Some(vertex) => Ok(vertex),
            None => bail!("the board has no vertex {name:?}"),
        }
    }

    /// The edges as they were given.
    pub(crate) fn edges(&self) -> &[Edge] {
        &self.parts.edges
    }

    /// The ways out of `vertex`, sorted, each (end, transport) once.
    #[inline]
    pub fn arcs(&self, vertex: Vertex) -> &[(Vertex, Transport)] {
        let vertex = vertex as usize;
        &self.arcs[self.first_arc[vertex] as usize..self.first_arc[vertex + 1] as usize]
    }

    /// Every transport, starting with [`Transport::NONE`] whether or not an edge has it.
    pub fn transports(&self) -> impl Iterator<Item = Transport> + use<> {
        (0..self.parts.transports.len()).map(|index| Transport(index as u16))
    }

    /// A transport's usual name, in lower case.
    pub fn transport_name(&self, transport: Transport) -> &str {
        &self.parts.transports[usize::from(transport.0)]
    }

    /// The transport that `written` names, in any letter case or by a synonym.
    pub fn find_transport(&self, written: &str) -> Option<Transport> {
        let index = self.parts.transports.get_index_of(transport_name(written).as_str())?;
        Some(Transport(index as u16))
    }

    /// The new name of a transport that the user has renamed.
    pub(crate) fn renamed(&self, written: &str) -> Option<&str> {
        self.parts
            .renamings
            .iter()
            .find(|renaming| renaming.applies_to(written))
            .map(|renaming| &*renaming.new)
    }

    /// The transports that the user has renamed, and no edge had.
    pub(super) fn idle_renamings(&self) -> impl Iterator<Item = &str> {
        self.parts.renamings.iter().filter(|renaming| !renaming.is_used).map(|renaming| &*renaming.old)
    }

    /// Whether the two boards have the same names, and the same arcs between them, in whatever order.
    pub(crate) fn has_the_arcs_of(&self, other: &Self) -> bool {
        let twin = |vertex| other.find(self.name(vertex));
        let is_kept = |from| {
            twin(from).is_some_and(|theirs| {
                let has = |&(to, by): &_| twin(to).is_some_and(|to| other.arcs(theirs).contains(&(to, by)));
                self.arcs(from).len() == other.arcs(theirs).len() && self.arcs(from).iter().all(has)
            })
        };
        self.len() == other.len() && self.vertices().all(is_kept)
    }

    /// The same board with other edges.
    pub(crate) fn with_edges(self, edges: Vec<Edge>) -> Self {
        Self { file: self.file, ..BoardBuilder { edges, ..self.parts }.build(self.directed) }
    }

    /// The same board, in which each edge becomes one for each of the new `names` of its transport.
    pub(crate) fn with_transports(&self, names: impl Fn(Transport) -> Vec<String>) -> Result<Self> {
        let mut parts = BoardBuilder {
            edges: Vec::new(),
            transports: BoardBuilder::new().transports,
            ..self.parts.clone()
        };
        let mut anew =
            |old| names(old).into_iter().map(|name| parts.named_transport(name)).collect::<Result<Vec<_>>>();
        let new = self.transports().map(&mut anew).collect::<Result<Vec<_>>>()?;
        for edge in self.edges() {
            new[usize::from(edge.transport.0)]
                .iter()
                .try_for_each(|&by| parts.edge(edge.from, edge.to, by))?;
        }
        Ok(Self { file: self.file.clone(), ..parts.build(self.directed) })
    }

    /// The file that an instance named as its `board`.
    pub(crate) fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    pub(crate) fn position(&self, vertex: Vertex) -> Option<(f64, f64)> {
        self.parts.positions.get(vertex as usize).copied().flatten()
    }

    /// Gives a vertex coordinates; y grows downwards.
    pub(crate) fn place(&mut self, vertex: Vertex, x: f64, y: f64) {
        self.parts.place(vertex, x, y);
    }
}
