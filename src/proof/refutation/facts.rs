//! What follows from "no seeker stands on these cells", in a play that catches the hider.
//!
//! A seekers' cell is empty if all the cells before it are, or all those after it. A hider's cell is
//! *free* if all its guards are empty. If he has a walk of free cells from round 0 to the horizon he
//! *escapes*, and no such play exists. Between calls, the facts are closed under these rules, unless
//! he escapes.

use super::{Cell, Narrowing, Unrolled, Way};
use crate::limits::{Budget, Stop};

#[derive(Debug, Clone, Copy)]
pub(crate) enum Consequence {
    /// No seeker stands on this cell.
    Empty(Cell),
    /// A walk of free cells leads from the origin of this direction to this cell of the hider's.
    Walk(Way, Cell),
}

pub(crate) struct Facts<'a> {
    pub unrolled: &'a Unrolled<'a>,
    pub known: Narrowing,
    walk: [Vec<bool>; 2],
    escapes: bool,
    /// The facts of the current suppositions, oldest first.
    pub trail: Vec<Consequence>,
    budget: &'a Budget,
}

impl<'a> Facts<'a> {
    pub(super) fn new(unrolled: &'a Unrolled<'a>, budget: &'a Budget) -> Result<Self, Stop> {
        let walk = Way::BOTH.map(|_| vec![false; unrolled.hider.len()]);
        let mut facts = Self {
            unrolled,
            known: Narrowing::nothing(unrolled),
            walk,
            escapes: false,
            trail: Vec::new(),
            budget,
        };
        for way in Way::BOTH {
            unrolled.hider.origin(way).for_each(|cell| facts.extend_walk(way, cell));
        }
        facts.close(0)?;
        Ok(facts)
    }

    pub fn escapes(&self) -> bool {
        self.escapes
    }

    pub fn is_empty(&self, cell: Cell) -> bool {
        self.known.empty[cell as usize]
    }

    /// Whether a walk of free cells in this direction can go on to the hider's `cell`, or begin there.
    pub fn is_approached(&self, way: Way, cell: Cell) -> bool {
        let hider = &self.unrolled.hider;
        hider.origin(way).contains(&cell)
            || hider.next(way.reversed(), cell).iter().any(|&before| self.walk[way as usize][before as usize])
    }

    /// Takes `cells` as empty from now on.
    pub(super) fn clear(&mut self, cells: impl IntoIterator<Item = Cell>) -> Result<(), Stop> {
        let start = self.trail.len();
        cells.into_iter().for_each(|cell| self.set_empty(cell));
        self.close(start)
    }

    /// Takes `cells` as empty while `look` runs. It is also told where in the trail the
    /// consequences begin.
    pub fn suppose<T>(
        &mut self,
        cells: impl IntoIterator<Item = Cell>,
        look: impl FnOnce(&mut Self, usize) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        self.budget.check()?;
        let (start, escaped) = (self.trail.len(), self.escapes);
        let seen = self.clear(cells).and_then(|()| look(self, start));
        for fact in self.trail.drain(start..) {
            match fact {
                Consequence::Empty(cell) => self.known.empty[cell as usize] = false,
                Consequence::Walk(way, cell) => self.walk[way as usize][cell as usize] = false,
            }
        }
        self.escapes = escaped;
        seen
    }

    fn set_empty(&mut self, cell: Cell) {
        if !std::mem::replace(&mut self.known.empty[cell as usize], true) {
            self.trail.push(Consequence::Empty(cell));
        }
    }

    /// Extends a walk to a cell that it approaches, if the cell is free.
    fn extend_walk(&mut self, way: Way, cell: Cell) {
        if !self.walk[way as usize][cell as usize]
            && self.unrolled.guards(cell).all(|guard| self.is_empty(guard))
        {
            self.walk[way as usize][cell as usize] = true;
            self.escapes |= self.walk[way.reversed() as usize][cell as usize];
            self.trail.push(Consequence::Walk(way, cell));
        }
    }

    /// Draws the consequences of the facts from `next` on.
    fn close(&mut self, mut next: usize) -> Result<(), Stop> {
        let unrolled = self.unrolled;
        while let Some(&fact) = self.trail.get(next).filter(|_| !self.escapes) {
            next += 1;
            self.budget.poll(next)?;
            match fact {
                Consequence::Walk(way, cell) => {
                    unrolled.hider.next(way, cell).iter().for_each(|&to| self.extend_walk(way, to))
                }
                Consequence::Empty(cell) => {
                    Way::BOTH.into_iter().for_each(|way| self.spread_emptiness(way, cell))
                }
            }
        }
        Ok(())
    }

    fn spread_emptiness(&mut self, way: Way, cell: Cell) {
        let seekers = &self.unrolled.seekers;
        for &to in seekers.next(way, cell) {
            if !self.is_empty(to) && seekers.next(way.reversed(), to).iter().all(|&from| self.is_empty(from))
            {
                self.set_empty(to);
            }
        }
        for freed in self.unrolled.guarded(cell) {
            if self.is_approached(way, freed) {
                self.extend_walk(way, freed);
            }
        }
    }
}
