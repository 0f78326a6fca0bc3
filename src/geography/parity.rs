//! Undirected edge geography on a bipartite graph, by elimination over GF(2) (Fraenkel, Scheinerman
//! and Ullman, 1993).
//!
//! A *kernel* is a set of vertices on one side to which every vertex of the other side has an even
//! number of edges. The mover loses exactly if the token is in a kernel, since his opponent can
//! always move back into it. So the move from `s` to `v` wins exactly if some set of vertices on
//! the far side holds `v`, has an odd number of edges to `s`, and an even number to every other
//! vertex. That is one linear system, with an unknown for each vertex of the far side.
//!
//! Unknowns are numbered by falling distance from the token and rows keep only the span of their
//! set bits, so grids, trees and other narrow graphs need far less than cubic time.

use super::{Analysis, Hop, Network};
use crate::graphs::Vertex;
use crate::limits::{Meter, Stop};

const UNREACHED: u32 = u32::MAX;

/// Whether the part of the graph that `start` can reach is bipartite.
pub(super) fn applies(network: &Network, start: Vertex, meter: &mut Meter) -> Result<bool, Stop> {
    Ok(Bipartition::new(network, start, meter)?.is_some())
}

pub(super) fn analyse(
    network: &mut Network,
    start: Vertex,
    analysis: &mut Analysis,
    meter: &mut Meter,
) -> Result<(), Stop> {
    let mut system = System::new(network, start, meter)?;
    let moves: Vec<Hop> = network.moves(start).collect();
    for (wins, step) in analysis.wins.iter_mut().zip(&moves) {
        *wins = Some(system.allows(step.to, meter)?);
    }
    let mut at = start;
    let mut play = |network: &mut Network, step: Hop| {
        network.take(step);
        analysis.line.push(step.to);
        step.to
    };
    if !system.solvable {
        drop(system);
        at = play(network, moves[0]);
        system = System::new(network, at, meter)?;
    }
    let kernel = system.kernel(network, at, meter)?;
    let mut winner_moves = true;
    loop {
        meter.spend(network.exits(at).len())?;
        let next = network.moves(at).find(|step| !winner_moves || kernel[step.to as usize]);
        let Some(step) = next else { return Ok(()) };
        at = play(network, step);
        winner_moves = !winner_moves;
    }
}

/// The two sides of the token's component, each by falling distance from the token.
struct Bipartition {
    near: Vec<Vertex>,
    far: Vec<Vertex>,
}

impl Bipartition {
    fn new(network: &Network, at: Vertex, meter: &mut Meter) -> Result<Option<Self>, Stop> {
        let mut sides = vec![None; network.len()];
        sides[at as usize] = Some(true);
        let (mut order, mut next) = (vec![at], 0);
        while let Some(&vertex) = order.get(next) {
            next += 1;
            meter.spend(1 + network.exits(vertex).len())?;
            let opposite = sides[vertex as usize].map(|near| !near);
            for step in network.moves(vertex) {
                if sides[step.to as usize].is_none() {
                    sides[step.to as usize] = opposite;
                    order.push(step.to);
                } else if sides[step.to as usize] != opposite {
                    return Ok(None);
                }
            }
        }
        let (near, far) = order.into_iter().rev().partition(|&vertex| sides[vertex as usize] == Some(true));
        Ok(Some(Self { near, far }))
    }
}

/// The equations of the near side, with those of all vertices but the token's in echelon form.
struct System {
    far: Vec<Vertex>,
    /// Each far vertex's unknown.
    columns: Vec<u32>,
    echelon: Echelon,
    /// Whether the token's equation, the one with an odd sum, agrees with the rest.
    solvable: bool,
}

impl System {
    fn new(network: &Network, at: Vertex, meter: &mut Meter) -> Result<Self, Stop> {
        let Bipartition { near, far } =
            Bipartition::new(network, at, meter)?.expect("the graph is bipartite");
        let mut columns = vec![UNREACHED; network.len()];
        far.iter().zip(0..).for_each(|(&vertex, column)| columns[vertex as usize] = column);
        let mut system = Self { echelon: Echelon::new(far.len()), far, columns, solvable: false };
        for (done, &vertex) in near.iter().enumerate() {
            if done % 1024 == 0 {
                meter.budget().report(|| format!("elimination: {done} of {} rows", near.len()));
            }
            let row = system.echelon.reduce(odd_ends(network, vertex, &system.columns), meter)?;
            if vertex == at {
                system.solvable = row.is_some();
            } else if let Some(row) = row {
                system.echelon.insert(row);
            }
        }
        Ok(system)
    }

    /// Whether some solution holds `vertex`: that is, the even equations do not force it out.
    fn allows(&mut self, vertex: Vertex, meter: &mut Meter) -> Result<bool, Stop> {
        let unknown = [self.columns[vertex as usize]];
        Ok(self.solvable && self.echelon.reduce(unknown.into_iter(), meter)?.is_some())
    }

    /// A solution, for each vertex. It is a kernel once the mover has moved into it.
    fn kernel(mut self, network: &Network, at: Vertex, meter: &mut Meter) -> Result<Vec<bool>, Stop> {
        let row = self.echelon.reduce(odd_ends(network, at, &self.columns), meter)?;
        let odd = self.echelon.insert(row.expect("the mover wins"));
        let solution = self.echelon.solve(odd, meter)?;
        let mut kernel = vec![false; network.len()];
        for (column, &vertex) in self.far.iter().enumerate() {
            kernel[vertex as usize] = solution[column / 64] >> (column % 64) & 1 == 1;
        }
        Ok(kernel)
    }
}

/// The unknowns in a vertex's equation.
fn odd_ends(network: &Network, vertex: Vertex, columns: &[u32]) -> impl Iterator<Item = u32> {
    network.moves(vertex).filter(|&step| network.left(step) % 2 == 1).map(|step| columns[step.to as usize])
}

/// A row that is not zero: its words from the one with its lowest set bit, the pivot.
struct PivotRow {
    pivot: usize,
    words: Box<[u64]>,
}

struct Echelon {
    /// The words of the row that has each pivot, or none.
    rows: Vec<Box<[u64]>>,
    /// All zero between calls.
    scratch: Vec<u64>,
}

impl Echelon {
    fn new(columns: usize) -> Self {
        Self { rows: vec![Box::default(); columns], scratch: vec![0; columns.div_ceil(64)] }
    }

    /// What is left of a row after adding others to it, or `None` if it is a sum of them.
    fn reduce(
        &mut self,
        columns: impl Iterator<Item = u32>,
        meter: &mut Meter,
    ) -> Result<Option<PivotRow>, Stop> {
        let (mut low, mut high) = (usize::MAX, 0);
        for column in columns.map(|column| column as usize) {
            self.scratch[column / 64] ^= 1 << (column % 64);
            (low, high) = (low.min(column / 64), high.max(column / 64 + 1));
        }
        while low < high {
            if self.scratch[low] == 0 {
                low += 1;
                continue;
            }
            let pivot = low * 64 + self.scratch[low].trailing_zeros() as usize;
            let other = &self.rows[pivot];
            meter.spend(1 + (high - low) / 4)?;
            if other.is_empty() {
                let span = &mut self.scratch[low..high];
                let length = span.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
                let words = span[..length].into();
                span.fill(0);
                return Ok(Some(PivotRow { pivot, words }));
            }
            self.scratch[low..].iter_mut().zip(other).for_each(|(word, other)| *word ^= other);
            high = high.max(low + other.len());
        }
        Ok(None)
    }

    /// Returns the row's pivot.
    fn insert(&mut self, row: PivotRow) -> usize {
        self.rows[row.pivot] = row.words;
        row.pivot
    }

    /// A solution in which only the row with the pivot `odd` sums to one.
    fn solve(&self, odd: usize, meter: &mut Meter) -> Result<Vec<u64>, Stop> {
        let mut solution = vec![0_u64; self.scratch.len()];
        for (pivot, row) in self.rows.iter().enumerate().rev() {
            meter.spend(1 + row.len())?;
            let sum = row.iter().zip(&solution[pivot / 64..]).fold(0, |sum, (row, known)| sum ^ row & known);
            solution[pivot / 64] |= u64::from((sum.count_ones() % 2 == 1) != (pivot == odd)) << (pivot % 64);
        }
        Ok(solution)
    }
}
