//! A game unrolled in time. A *cell* is a round and a vertex on which a side can stand after its
//! move in that round, if nobody is in its way.
//!
//! Cells are numbered by round and then by the vertex's name, so nothing here depends on the order
//! in which an instance lists its vertices, edges or seekers.

use std::ops::Range;

use crate::game::{Game, Round, Start};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};

pub(crate) type Cell = u32;

/// What the users of an unrolled game allocate for each of its cells, at most.
const BYTES_PER_CELL: usize = 64;

/// A direction in time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Way {
    Forward,
    Backward,
}

impl Way {
    pub const BOTH: [Self; 2] = [Self::Forward, Self::Backward];

    pub fn reversed(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

/// The cells of both sides, for a game whose seekers are simple and whose hider has no reserve.
pub(crate) struct Unrolled<'a> {
    pub game: &'a Game,
    pub horizon: Round,
    pub seekers: Layers,
    pub hider: Layers,
    /// For each hider's cell, the seekers' cells that catch him there and that block him from it.
    guards: Vec<[Option<Cell>; 2]>,
    /// The inverse of `guards`.
    guarded: Vec<[Option<Cell>; 2]>,
}

impl<'a> Unrolled<'a> {
    /// Unrolls rounds `0..=horizon`. More than `max_cells` on one side is [`Stop::Memory`].
    pub fn new(game: &'a Game, horizon: Round, max_cells: usize, budget: &Budget) -> Result<Self, Stop> {
        let board = game.board();
        let mut by_name: Vec<Vertex> = board.vertices().collect();
        by_name.sort_unstable_by_key(|&vertex| board.name(vertex));
        let mut rank = vec![0; board.len()];
        by_name.iter().zip(0..).for_each(|(&vertex, place)| rank[vertex as usize] = place);
        let unroller = Unroller { rank, horizon, max_cells, budget };

        let starts: Vec<Vertex> = match game.start() {
            Start::Fixed(team) => team.iter().map(|seeker| seeker.at()).collect(),
            Start::Chosen { count: 0, .. } => Vec::new(),
            Start::Chosen { places, .. } => places.iter().map(|seeker| seeker.at()).collect(),
        };
        let seekers = unroller.unroll(starts, |from, ends| ends.extend(game.seeker_reach(from)))?;
        let rides = |from, ends: &mut Vec<Vertex>| game.hider_rides(from, false, |_, to| ends.push(to));
        let hider = unroller.unroll(game.hider_start().to_vec(), rides)?;

        let (mut guards, mut guarded) = (vec![[None; 2]; hider.len()], vec![[None; 2]; seekers.len()]);
        let mut cell_on = vec![None; board.len()];
        for round in 0..=horizon {
            budget.check()?;
            seekers.round(round).for_each(|guard| cell_on[seekers.vertex(guard) as usize] = Some(guard));
            for lag in 0..=Round::from(game.rules().seekers_block).min(horizon - round) {
                for cell in hider.round(round + lag) {
                    let guard = cell_on[hider.vertex(cell) as usize]
                        .filter(|guard| seekers.round(round).contains(guard));
                    guards[cell as usize][lag as usize] = guard;
                    guard.iter().for_each(|&guard| guarded[guard as usize][lag as usize] = Some(cell));
                }
            }
        }
        Ok(Self { game, horizon, seekers, hider, guards, guarded })
    }

    /// The seekers' cells of which any one, if occupied, stops a hider who moves to `cell`.
    pub fn guards(&self, cell: Cell) -> impl Iterator<Item = Cell> + use<> {
        self.guards[cell as usize].into_iter().flatten()
    }

    /// The hider's cells of which the seekers' `cell` is a guard.
    pub fn guarded(&self, cell: Cell) -> impl Iterator<Item = Cell> + use<> {
        self.guarded[cell as usize].into_iter().flatten()
    }

    /// The seekers' cell of this round and name.
    pub fn find(&self, round: Round, name: &str) -> Option<Cell> {
        let cells = (round <= self.horizon).then(|| self.seekers.round(round))?;
        let vertices = &self.seekers.vertices[cells.start as usize..cells.end as usize];
        let place = vertices.binary_search_by_key(&name, |&vertex| self.game.board().name(vertex)).ok()?;
        Some(cells.start + place as Cell)
    }

    /// The name of the vertex of a seekers' cell.
    pub fn name(&self, cell: Cell) -> &'a str {
        self.game.board().name(self.seekers.vertex(cell))
    }
}

/// One side's cells, and its moves between them.
pub(crate) struct Layers {
    vertices: Vec<Vertex>,
    /// The first cell of each round, and then the number of cells.
    first: Vec<Cell>,
    links: [Links; 2],
}

impl Layers {
    pub fn len(&self) -> usize {
        self.vertices.len()
    }

    pub fn cells(&self) -> Range<Cell> {
        0..self.len() as Cell
    }

    pub fn round(&self, round: Round) -> Range<Cell> {
        self.first[round as usize]..self.first[round as usize + 1]
    }

    pub fn round_of(&self, cell: Cell) -> Round {
        self.first.partition_point(|&first| first <= cell) as Round - 1
    }

    /// The cells from which a walk in this direction sets out: the first round's, or the last's.
    pub fn origin(&self, way: Way) -> Range<Cell> {
        self.round(if way == Way::Forward { 0 } else { self.first.len() as Round - 2 })
    }

    pub fn vertex(&self, cell: Cell) -> Vertex {
        self.vertices[cell as usize]
    }

    /// The cells one move after or before `cell`, in order.
    pub fn next(&self, way: Way, cell: Cell) -> &[Cell] {
        self.links[way as usize].of(cell)
    }
}

/// A list of cells for each cell.
struct Links {
    first: Vec<u32>,
    cells: Vec<Cell>,
}

impl Links {
    fn of(&self, cell: Cell) -> &[Cell] {
        &self.cells[self.first[cell as usize] as usize..self.first[cell as usize + 1] as usize]
    }

    fn reversed(&self, budget: &Budget) -> Result<Self, Stop> {
        let mut first = vec![0; self.first.len()];
        self.cells.iter().for_each(|&to| first[to as usize] += 1);
        (1..first.len()).for_each(|cell| first[cell] += first[cell - 1]);
        let mut cells = vec![0; self.cells.len()];
        for from in (0..first.len() as Cell - 1).rev() {
            budget.poll(from as usize)?;
            for &to in self.of(from) {
                first[to as usize] -= 1;
                cells[first[to as usize] as usize] = from;
            }
        }
        Ok(Self { first, cells })
    }
}

struct Unroller<'a> {
    /// Each vertex's place in the order of the names.
    rank: Vec<u32>,
    horizon: Round,
    max_cells: usize,
    budget: &'a Budget,
}

impl Unroller<'_> {
    fn sort(&self, vertices: &mut Vec<Vertex>) {
        vertices.sort_unstable_by_key(|&vertex| self.rank[vertex as usize]);
        vertices.dedup();
    }

    fn unroll(
        &self,
        mut vertices: Vec<Vertex>,
        moves: impl Fn(Vertex, &mut Vec<Vertex>),
    ) -> Result<Layers, Stop> {
        self.sort(&mut vertices);
        let mut first = vec![0, vertices.len() as Cell];
        let mut forward = Links { first: vec![0], cells: Vec::new() };
        let (mut met_in, mut cell_of) = (vec![0; self.rank.len()], vec![0; self.rank.len()]);
        let (mut ends, mut layer) = (Vec::new(), Vec::new());
        for round in 1..=self.horizon {
            self.budget.check()?;
            let first_link = forward.cells.len();
            for (cell, &from) in vertices.iter().enumerate().skip(first[round as usize - 1] as usize) {
                moves(from, &mut ends);
                self.budget.poll(if ends.len() > 1024 { 0 } else { cell })?;
                self.sort(&mut ends);
                layer.extend(
                    ends.iter().filter(|&&to| std::mem::replace(&mut met_in[to as usize], round) != round),
                );
                forward.cells.append(&mut ends);
                forward.first.push(forward.cells.len() as u32);
            }
            self.sort(&mut layer);
            layer.iter().zip(vertices.len() as Cell..).for_each(|(&to, cell)| cell_of[to as usize] = cell);
            forward.cells[first_link..].iter_mut().for_each(|to| *to = cell_of[*to as usize]);
            vertices.append(&mut layer);
            first.push(vertices.len() as Cell);
            if vertices.len() > self.max_cells || forward.cells.len() > i32::MAX as usize {
                return Err(Stop::Memory);
            }
            self.budget.reserve((vertices.len() * BYTES_PER_CELL + forward.cells.len() * 4) as u64)?;
        }
        forward.first.resize(vertices.len() + 1, forward.cells.len() as u32);
        let backward = forward.reversed(self.budget)?;
        Ok(Layers { vertices, first, links: [forward, backward] })
    }
}
