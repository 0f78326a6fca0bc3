//! Pajek: `*Vertices N`, and sections of edges or arcs on the vertices 1 to N. Labels name the vertices,
//! and a relation, as in `*Edges :1 "bus"`, is a transport. Among arcs, an edge is two of them.

use super::attributes::{EdgeAttributes, LabelUse, Labels};
use super::repeats::Pairing;
use super::{Board, BoardBuilder, Edge, ReadOptions, Transport, Vertex};
use crate::error::{Result, bail};
use crate::files::cells::number;
use crate::files::rows::{Delimited, Row};
use crate::files::wording::{excerpt, on_line};

pub(super) fn recognises(text: &str) -> bool {
    let opens =
        |row: Row<'_>| ["*vertices", "*network"].iter().any(|word| row.cell(0).eq_ignore_ascii_case(word));
    Delimited::spaced(text).rows().take(3).flatten().any(opens)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    /// Before `*Vertices`.
    Opening,
    Vertices,
    /// One edge or arc on each line, or with `listed` all those of a vertex.
    Links {
        directed: bool,
        listed: bool,
    },
    /// With the next row.
    Matrix(Vertex),
    /// A partition or a vector, which says nothing about the edges.
    Other,
}

struct PajekReader {
    builder: BoardBuilder,
    labels: Labels,
    attributes: EdgeAttributes,
    section: Section,
    relation: Transport,
    /// Whether each of the builder's edges is an arc.
    is_arc: bitvec::vec::BitVec,
    /// Whether there is a section of edges, one of arcs, and a matrix.
    has: [bool; 3],
    places: Vec<(Vertex, f64, f64)>,
}

pub(super) fn read(text: &str, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Board> {
    let mut reader = PajekReader {
        builder: options.builder(),
        labels: Labels::default(),
        attributes: EdgeAttributes::new(options),
        section: Section::Opening,
        relation: Transport::NONE,
        is_arc: bitvec::vec::BitVec::new(),
        has: [false; 3],
        places: Vec::new(),
    };
    for row in Delimited::spaced(text).rows() {
        let row = row?;
        match (row.cell(0).strip_prefix('*'), reader.section) {
            (Some(keyword), _) => reader.begin(&keyword.to_lowercase(), &row),
            (None, Section::Opening) if recognises(text) => {
                notes.push(format!("line {} ({}) was read as a title", row.line, excerpt(row.text.trim())));
                Ok(())
            }
            (None, _) => reader.add(&row),
        }
        .map_err(on_line(row.line))?;
    }
    reader.finish(options, notes)
}

impl PajekReader {
    fn begin(&mut self, keyword: &str, row: &Row<'_>) -> Result<()> {
        self.end_matrix()?;
        self.section = match (keyword, self.section) {
            ("network", Section::Opening) => Section::Opening,
            ("vertices", Section::Opening) => {
                let Ok(count) = row.cell(1).parse::<u64>() else { bail!("`*Vertices` needs their number") };
                self.builder.number(1..count.saturating_add(1))?;
                Section::Vertices
            }
            (_, Section::Opening) => bail!("Pajek begins with `*Vertices N`, found `{}`", excerpt(row.text)),
            ("partition" | "vector" | "permutation" | "cluster" | "hierarchy", _)
            | ("vertices", Section::Other) => Section::Other,
            ("network" | "vertices", _) => bail!("a second graph begins, and one is wanted here"),
            ("edges" | "arcs" | "edgeslist" | "arcslist", _) => {
                let directed = keyword.starts_with('a');
                self.has[usize::from(directed)] = true;
                Section::Links { directed, listed: keyword.ends_with("list") }
            }
            ("matrix", _) => {
                self.has[2] = true;
                Section::Matrix(0)
            }
            _ => bail!("`{}` is no section of a Pajek network", excerpt(row.cell(0))),
        };
        let name = row
            .cell(1)
            .strip_prefix(':')
            .map(|number| if row.cells.len() > 2 { row.cell(2) } else { number });
        self.relation = name.map_or(Ok(Transport::NONE), |name| self.builder.transport(name))?;
        Ok(())
    }

    fn end_matrix(&self) -> Result<()> {
        match self.section {
            Section::Matrix(rows) if rows as usize != self.builder.len() => {
                bail!("the matrix ends after {rows} of its {} rows", self.builder.len())
            }
            _ => Ok(()),
        }
    }

    fn vertex(&self, word: &str) -> Result<Vertex> {
        match word.parse::<Vertex>() {
            Ok(number) if (1..=self.builder.len()).contains(&(number as usize)) => Ok(number - 1),
            _ => bail!("expected a vertex from 1 to {}, found `{}`", self.builder.len(), excerpt(word)),
        }
    }

    fn link(&mut self, from: Vertex, to: Vertex, transport: Transport, directed: bool) -> Result<()> {
        self.is_arc.push(directed);
        self.builder.edge(from, to, transport)
    }

    fn add(&mut self, row: &Row<'_>) -> Result<()> {
        match self.section {
            Section::Opening => {
                bail!("Pajek begins with `*Vertices N`; for an edge list, give --input-format edges")
            }
            Section::Vertices => {
                let vertex = self.vertex(row.cell(0))?;
                self.labels.add(vertex, row.cell(1));
                self.places.extend(number(row.cell(2)).zip(number(row.cell(3))).map(|(x, y)| (vertex, x, y)));
            }
            Section::Links { directed, listed: true } => {
                let from = self.vertex(row.cell(0))?;
                for to in &row.cells[1..] {
                    self.link(from, self.vertex(to)?, self.relation, directed)?;
                }
            }
            Section::Links { directed, listed: false } => {
                let (from, to, mut transport) =
                    (self.vertex(row.cell(0))?, self.vertex(row.cell(1))?, self.relation);
                let is_weighted = number(row.cell(2)).is_some();
                let weight = is_weighted.then(|| ("weight", row.cell(2)));
                let named = (2 + usize::from(is_weighted)..row.cells.len()).step_by(2);
                let named = named.map(|key| match (row.cell(key), row.cell(key + 1)) {
                    ("l", label) | (label, "") => ("label", label),
                    pair => pair,
                });
                for (name, value) in weight.into_iter().chain(named) {
                    if self.attributes.is_transport(name, value) {
                        transport = self.builder.transport(value)?;
                    }
                }
                self.link(from, to, transport, directed)?;
            }
            Section::Matrix(from) => {
                let size = self.builder.len();
                if row.cells.len() != size
                    || from as usize == size
                    || row.cells.iter().any(|cell| number(cell).is_none())
                {
                    bail!("the matrix has {size} rows of {size} numbers, and this is none of them");
                }
                for (to, cell) in (0..).zip(&row.cells).filter(|(_, cell)| number(cell) != Some(0.0)) {
                    self.attributes.is_transport("weight", cell);
                    self.link(from, to, self.relation, true)?;
                }
                self.section = Section::Matrix(from + 1);
            }
            Section::Other => {}
        }
        Ok(())
    }

    fn finish(mut self, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Board> {
        self.end_matrix()?;
        let stated = match (self.section, self.has) {
            (Section::Opening, _) => bail!("there is no line `*Vertices N`"),
            (_, [false, false, true]) if !options.directed => {
                let Pairing { edges, unpaired } = Pairing::of(&self.builder.edges);
                self.builder.edges = if unpaired.is_some() { self.builder.edges } else { edges };
                Some(unpaired.is_some())
            }
            (_, [false, false, false]) => None,
            (_, [has_edges, ..]) => Some(self.is_arc.any() || !has_edges),
        };
        if stated == Some(true) {
            for index in self.is_arc.iter_zeros() {
                let Edge { from, to, transport } = self.builder.edges[index];
                if from != to {
                    self.builder.edge(to, from, transport)?;
                }
            }
        }
        // NetworkX puts each vertex that has no place on the origin.
        if self.places.iter().any(|&(_, x, y)| (x, y) != (0.0, 0.0)) {
            self.places.iter().for_each(|&(vertex, x, y)| self.builder.place(vertex, x, y));
        }
        self.labels.apply(&mut self.builder, LabelUse::Names, options, notes)?;
        notes.extend(self.attributes.note());
        Ok(self.builder.build(options.direction(stated, notes)))
    }
}
