//! A graph with named vertices, and edges that may name a transport.

use indexmap::IndexSet;

use crate::error::{Result, bail};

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
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edge {
    pub from: Vertex,
    pub to: Vertex,
    pub transport: Transport,
}

type Names = IndexSet<Box<str>, ahash::RandomState>;

/// The usual name of a transport: lower case, with the synonyms of London's files merged.
fn transport_name(written: &str) -> String {
    let name = written.trim().to_lowercase();
    match name.as_str() {
        "water" | "boat" => "ferry".into(),
        "tube" | "subway" | "metro" => "underground".into(),
        _ => name,
    }
}

/// [`transport_name`], unless that is the name of a ticket.
pub(crate) fn legal_transport_name(written: &str) -> Result<String> {
    let name = transport_name(written);
    if name == "black" || name == "pass" {
        bail!("`{written}` is the name of a ticket, so it cannot name a transport");
    }
    Ok(name)
}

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
    edges: Vec<Edge>,
    positions: Vec<Option<(f64, f64)>>,
}

impl Default for BoardBuilder {
    fn default() -> Self {
        Self {
            names: Names::default(),
            transports: [Box::from("move")].into_iter().collect(),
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
        let name = legal_transport_name(written)?;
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
        let reversed = |edge: &Edge| Edge { from: edge.to, to: edge.from, ..*edge };
        let mut arcs = self.edges.clone();
        if !directed {
            arcs.extend(self.edges.iter().map(reversed));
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
        Board { parts: self, directed, first_arc, arcs }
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
        &self.parts.names[vertex as usize]
    }

    /// The vertex of this name.
    pub fn find(&self, name: &str) -> Option<Vertex> {
        self.parts.names.get_index_of(name).map(|index| index as Vertex)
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

    pub(crate) fn position(&self, vertex: Vertex) -> Option<(f64, f64)> {
        self.parts.positions.get(vertex as usize).copied().flatten()
    }

    /// Gives a vertex coordinates; y grows downwards.
    pub(crate) fn place(&mut self, vertex: Vertex, x: f64, y: f64) {
        self.parts.place(vertex, x, y);
    }
}
