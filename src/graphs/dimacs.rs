//! DIMACS graphs: a line `p edge N M`, then `e U V` for edges or `a U V` for arcs, on the vertices 1 to N.
//! The bare `U V` lines of the PACE challenges are edges too.

use super::{Board, BoardBuilder, MAX_EDGES, MAX_VERTICES, ReadOptions, Transport, Vertex};
use crate::error::{Error, Result, bail};
use crate::files::wording::{excerpt, on_line, stale_header};

/// The numbered lines that are neither blank nor comments.
fn statements(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(text.lines().map(str::trim));
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with(['c', 'C', '#', '%']))
}

/// The problem's name and its two counts, if this is a `p` line.
fn problem(line: &str) -> Option<(&str, u128, u128)> {
    match line.split_whitespace().take(4).collect::<Vec<_>>()[..] {
        ["p" | "P", name, vertices, edges] => Some((name, vertices.parse().ok()?, edges.parse().ok()?)),
        _ => None,
    }
}

pub(super) fn recognises(text: &str) -> bool {
    let is_edge = |(_, line): (usize, &str)| {
        let mut words = line.split_whitespace();
        words.next() == Some("e") && words.take(2).filter(|word| word.parse::<u64>().is_ok()).count() == 2
    };
    statements(text).take(3).any(|(_, line)| problem(line).is_some())
        || statements(text).take(3).filter(|&statement| is_edge(statement)).count() == 3
}

pub(super) fn read(text: &str, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Board> {
    let mut lines = statements(text);
    let mut reader = loop {
        let Some((number, line)) = lines.next() else { bail!("there is no line `p edge VERTICES EDGES`") };
        match problem(line) {
            Some(problem) => break DimacsReader::new(problem, options.force).map_err(on_line(number))?,
            None if line.starts_with("e ") || line.starts_with("a ") => {
                return Err(
                    Error::new("an edge comes before the line `p edge VERTICES EDGES`").on_line(number)
                );
            }
            None => notes.push(format!("line {number} was read as a title")),
        }
    };
    lines.try_for_each(|(number, line)| reader.add(line).map_err(on_line(number)))?;
    let DimacsReader { builder, vertices, promised, found, arcs, weighted, .. } = reader;
    if builder.len() > vertices as usize {
        notes.push(format!("the `p` line promises {vertices} vertices, but the file has {}", builder.len()));
    }
    // Many published files count each edge once for each of its ends.
    if found < promised && 2 * found != promised {
        let disagreement = format!(
            "the `p` line promises {promised} edges, but the file has only {found}, so it may be cut short"
        );
        stale_header(disagreement, options.force, notes)?;
    } else if found != promised {
        notes.push(format!("the `p` line promises {promised} edges, but the file has {found}"));
    }
    if weighted {
        notes.push("the weights of the edges were ignored".into());
    }
    Ok(builder.build(options.direction(arcs.filter(|&arcs| arcs), notes)))
}

#[derive(Default)]
struct DimacsReader {
    builder: BoardBuilder,
    vertices: Vertex,
    promised: usize,
    found: usize,
    arcs: Option<bool>,
    weighted: bool,
    force: bool,
}

impl DimacsReader {
    fn new((name, vertices, edges): (&str, u128, u128), force: bool) -> Result<Self> {
        if name.to_lowercase().ends_with("cnf") {
            bail!("this is a formula, not a graph; `sy from-3sat` makes a board of it");
        } else if vertices > MAX_VERTICES as u128 {
            bail!(TooLarge: "{vertices} vertices, and the limit is {MAX_VERTICES}");
        } else if edges > MAX_EDGES as u128 {
            bail!(TooLarge: "{edges} edges, and the limit is {MAX_EDGES}");
        }
        let mut reader =
            Self { vertices: vertices as Vertex, promised: edges as usize, force, ..Self::default() };
        reader.arcs = name.eq_ignore_ascii_case("sp").then_some(true).filter(|_| edges == 0);
        reader.builder.number(1..vertices as u64 + 1)?;
        Ok(reader)
    }

    fn add(&mut self, line: &str) -> Result<()> {
        let words: smallvec::SmallVec<[&str; 4]> = line.split_whitespace().take(4).collect();
        let (is_arc, from, to, rest) = match words[..] {
            ["e" | "E", from, to, ref rest @ ..] => (false, from, to, rest),
            ["a" | "A", from, to, ref rest @ ..] => (true, from, to, rest),
            ["n" | "v" | "d" | "x", ..] => return Ok(()),
            ["p" | "P", ..] => bail!("a second graph begins, and one is wanted here"),
            [from, to, ref rest @ ..] if from.parse::<u64>().is_ok() => (false, from, to, rest),
            _ => bail!("expected `e FROM TO` or `a FROM TO`, found {}", excerpt(line)),
        };
        if *self.arcs.get_or_insert(is_arc) != is_arc {
            bail!("edges (`e`) and arcs (`a`) are mixed");
        }
        self.weighted |= rest.first().is_some_and(|&weight| weight != "1");
        self.found += 1;
        let (from, to) = (self.vertex(from)?, self.vertex(to)?);
        self.builder.edge(from, to, Transport::NONE)
    }

    fn vertex(&mut self, word: &str) -> Result<Vertex> {
        match word.parse::<Vertex>() {
            Ok(number) if (1..=self.vertices).contains(&number) => Ok(number - 1),
            Ok(number) if self.force => self.builder.vertex(&number.to_string()),
            Ok(number) => {
                bail!("expected a vertex from 1 to {}, found {number}; --force adds it", self.vertices)
            }
            _ => bail!("expected a vertex from 1 to {}, found {}", self.vertices, excerpt(word)),
        }
    }
}
