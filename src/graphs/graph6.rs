//! nauty's graph6, sparse6 and digraph6: one graph a line, in bytes that hold six bits each.
//!
//! A line is a mark (none, `:` or `&`), the number of vertices, and then the upper triangle of the
//! adjacency matrix by columns, a list of edges, or the whole matrix by rows.

use super::{Board, BoardBuilder, MAX_EDGES, MAX_VERTICES, Transport, Vertex};
use crate::error::{Result, bail};
use crate::files::wording::on_line;

/// Each byte is its six bits plus this.
const BIAS: u8 = 63;
const HEADERS: [&[u8]; 3] = [b">>graph6<<", b">>sparse6<<", b">>digraph6<<"];

/// A graph on the vertices `0..vertices`, with no names. One value can decode line after line
/// without allocating.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct PlainGraph {
    pub vertices: usize,
    pub directed: bool,
    /// Only sparse6 has parallel edges, and graph6 has no loops.
    pub edges: Vec<(Vertex, Vertex)>,
}

/// The graph on a line, without header, quotes or white space. `None` for a blank line, a comment, or one
/// of nauty's own messages.
pub(crate) fn payload(line: &[u8]) -> Option<&[u8]> {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
    let line = HEADERS.iter().find_map(|header| line.strip_prefix(*header)).unwrap_or(line);
    match line {
        [] | [b'#', ..] | [b'>', b'A' | b'Z', ..] => None,
        [b'\'', graph @ .., b'\''] | [b'"', graph @ .., b'"'] => Some(graph),
        _ => Some(line),
    }
}

/// Whether a text is one graph, or opens with several.
pub(super) fn is_whole(text: &str) -> bool {
    let mut lines = text.lines().filter_map(|line| payload(line.as_bytes())).take(20).peekable();
    lines.peek().is_some() && lines.all(decodes)
}

/// Whether a text, or the start of one, is meant as lines of these formats, although some may be bad.
pub(crate) fn recognises(text: &[u8]) -> bool {
    let lines = text.split(|&byte| byte == b'\n').filter_map(payload);
    let Some(first) = lines.clone().next() else { return false };
    let has_cells = |line: &&[u8]| line.iter().any(|byte| b" \t,;|\"".contains(byte)) && !decodes(line);
    let (top, mut all) = (lines.clone().take(20), lines);
    let (graphs, rows) = (top.clone().filter(|line| decodes(line)).count(), top.filter(has_cells).count());
    HEADERS.iter().any(|header| text.trim_ascii_start().starts_with(header))
        || graphs > rows
        || in_alphabet(first) && !all.any(|line| has_cells(&line))
}

/// A long line is judged by its characters, which spares decoding it twice.
fn decodes(line: &[u8]) -> bool {
    if line.len() > 1_000 { in_alphabet(line) } else { PlainGraph::default().decode(line).is_ok() }
}

fn in_alphabet(line: &[u8]) -> bool {
    let body = if let [b':' | b'&', body @ ..] = line { body } else { line };
    body.iter().all(|byte| (BIAS..=BIAS + 63).contains(byte))
}

/// Reads a file that must hold exactly one graph.
pub(super) fn read(text: &str) -> Result<PlainGraph> {
    let mut lines =
        (1..).zip(text.lines()).filter_map(|(number, line)| Some((number, payload(line.as_bytes())?)));
    let Some((number, line)) = lines.next() else { bail!("the file holds no graph") };
    let mut graph = PlainGraph::default();
    graph.decode(line).map_err(on_line(number))?;
    match lines.count() {
        0 => Ok(graph),
        more => bail!(
            "the file holds {} graphs, one a line, and one is wanted here: pick a line, or give the file to \
             `sy min-seekers`",
            more + 1
        ),
    }
}

impl PlainGraph {
    /// Becomes the graph of a [`payload`] in any of the three formats.
    pub fn decode(&mut self, line: &[u8]) -> Result<()> {
        if line.starts_with(b";") {
            bail!("incremental sparse6 is not supported; `copyg -s` turns it into sparse6");
        } else if !in_alphabet(line) {
            bail!("not graph6, sparse6 or digraph6, which have only the characters from `?` to `~`");
        }
        let (mark, rest) =
            if let [mark @ (b':' | b'&'), rest @ ..] = line { (*mark, rest) } else { (0, line) };
        let (vertices, body) = order(rest)?;
        self.edges.clear();
        (self.vertices, self.directed) = (vertices, mark == b'&');
        if mark == b':' { self.decode_list(body) } else { self.decode_matrix(body) }
    }

    fn decode_matrix(&mut self, body: &[u8]) -> Result<()> {
        let (n, name) = (self.vertices as u64, if self.directed { "digraph6" } else { "graph6" });
        let cells = matrix_cells(n, self.directed);
        if body.len() as u64 != cells.div_ceil(6) {
            let (needed, found) = (cells.div_ceil(6), body.len());
            bail!("{name} for {n} vertices needs {needed} characters after the count, but there are {found}");
        }
        // `line` is a row of the whole matrix or a column of the triangle, and begins at cell `first`.
        let (mut line, mut first) = (0, 0);
        for (index, byte) in (0..).zip(body) {
            let mut bits = (byte - BIAS) << 2;
            while bits != 0 {
                let cell = 6 * index + u64::from(bits.leading_zeros());
                bits ^= 0x80 >> bits.leading_zeros();
                if cell >= cells {
                    bail!("the last character does not fit {name} for {n} vertices");
                }
                while cell - first >= if self.directed { n } else { line } {
                    first += if self.directed { n } else { line };
                    line += 1;
                }
                if self.directed { self.push(line, cell - first)? } else { self.push(cell - first, line)? }
            }
        }
        Ok(())
    }

    fn decode_list(&mut self, body: &[u8]) -> Result<()> {
        let (n, width) = (self.vertices as u64, vertex_bits(self.vertices));
        let (mut current, mut buffer, mut buffered) = (0, 0_u64, 0);
        for byte in body {
            (buffer, buffered) = (buffer << 6 | u64::from(byte - BIAS), buffered + 6);
            while buffered > width {
                buffered -= width + 1;
                let other = buffer >> buffered & ((1 << width) - 1);
                current += buffer >> (buffered + width) & 1;
                if other > current {
                    current = other;
                } else if current < n {
                    self.push(other, current)?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn push(&mut self, from: u64, to: u64) -> Result<()> {
        if self.edges.len() == MAX_EDGES {
            bail!(TooLarge: "more than {MAX_EDGES} edges, which is the limit");
        }
        self.edges.push((from as Vertex, to as Vertex));
        Ok(())
    }

    /// A board's graph, without its names and transports.
    pub fn of(board: &Board) -> Self {
        let edges = board.edges().iter().map(|edge| (edge.from, edge.to)).collect();
        Self { vertices: board.len(), directed: board.is_directed(), edges }
    }

    /// The board whose vertices are named 0, 1, 2 and so on.
    pub fn to_board(&self) -> Result<Board> {
        let mut builder = BoardBuilder::default();
        builder.number(0..self.vertices as u64)?;
        self.edges.iter().try_for_each(|&(from, to)| builder.edge(from, to, Transport::NONE))?;
        Ok(builder.build(self.directed))
    }

    /// graph6, which drops directions and loops. It takes n²/12 bytes.
    pub fn graph6(&self) -> String {
        let cell = |&(a, b): &(Vertex, Vertex)| matrix_cells(a.max(b).into(), false) + u64::from(a.min(b));
        self.matrix("", false, self.edges.iter().filter(|(a, b)| a != b).map(cell))
    }

    /// digraph6, in which an undirected edge is two arcs. It takes n²/6 bytes.
    pub fn digraph6(&self) -> String {
        let reversed = self.edges.iter().filter(|_| !self.directed).map(|&(from, to)| (to, from));
        let cell = |(from, to)| u64::from(from) * self.vertices as u64 + u64::from(to);
        self.matrix("&", true, self.edges.iter().copied().chain(reversed).map(cell))
    }

    fn matrix(&self, mark: &str, whole: bool, cells: impl Iterator<Item = u64>) -> String {
        let mut sextets = vec![0; matrix_cells(self.vertices as u64, whole).div_ceil(6) as usize];
        cells.for_each(|cell| sextets[(cell / 6) as usize] |= 32 >> (cell % 6));
        self.line(mark, sextets)
    }

    /// sparse6, which drops directions.
    pub fn sparse6(&self) -> String {
        let width = vertex_bits(self.vertices);
        let mut edges: Vec<_> = self.edges.iter().map(|&(a, b)| (a.max(b), a.min(b))).collect();
        edges.sort_unstable();
        let (mut bits, mut current) = (bitvec::vec::BitVec::<usize>::new(), 0);
        let mut put = |step: bool, vertex: Vertex| {
            bits.push(step);
            bits.extend((0..width).rev().map(|bit| vertex >> bit & 1 == 1));
        };
        for (larger, smaller) in edges {
            if larger > current + 1 {
                put(true, larger);
            }
            put(larger == current + 1, smaller);
            current = larger;
        }
        // The padding is ones, unless they would read as a loop on the last vertex.
        let padding = bits.len().next_multiple_of(6) - bits.len();
        if padding > width as usize && self.vertices == 1 << width && current as usize + 2 == self.vertices {
            bits.push(false);
        }
        bits.resize(bits.len().next_multiple_of(6), true);
        self.line(":", bits.chunks(6).map(|six| six.iter().fold(0, |sum, bit| sum << 1 | u8::from(*bit))))
    }

    fn line(&self, mark: &str, sextets: impl IntoIterator<Item = u8>) -> String {
        let (escapes, digits) = match self.vertices {
            0..=62 => (0, 1),
            63..=258_047 => (1, 3),
            _ => (2, 6),
        };
        let order = (0..digits).rev().map(|digit| (self.vertices as u64 >> (6 * digit) & 63) as u8);
        let sextets = std::iter::repeat_n(63, escapes).chain(order).chain(sextets);
        mark.chars().chain(sextets.map(|sextet| char::from(sextet + BIAS))).collect()
    }
}

/// The number of vertices, and the rest of the line.
fn order(line: &[u8]) -> Result<(usize, &[u8])> {
    let parts = match line {
        [b'~', b'~', rest @ ..] => rest.split_at_checked(6),
        [b'~', rest @ ..] => rest.split_at_checked(3),
        _ => line.split_at_checked(1),
    };
    let Some((digits, body)) = parts else { bail!("the line ends within its count of vertices") };
    let vertices = digits.iter().fold(0, |sum, digit| sum << 6 | u64::from(digit - BIAS));
    if vertices > MAX_VERTICES as u64 {
        bail!(TooLarge: "{vertices} vertices, and the limit is {MAX_VERTICES}");
    }
    Ok((vertices as usize, body))
}

/// The cells of the whole matrix, or of its upper triangle.
pub(super) fn matrix_cells(vertices: u64, whole: bool) -> u64 {
    if whole { vertices * vertices } else { vertices * vertices.saturating_sub(1) / 2 }
}

/// The bits that sparse6 spends on a vertex.
fn vertex_bits(vertices: usize) -> u32 {
    usize::BITS - vertices.saturating_sub(1).leading_zeros()
}
