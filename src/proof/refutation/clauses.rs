//! A CNF under construction. Variable 1 is true, so that constants are literals like any other,
//! and no clause or formula is ever empty.

use crate::limits::{Budget, Stop};

/// A variable's number, negated for its negation, as in DIMACS.
pub type Literal = i32;

pub const TRUE: Literal = 1;
pub const FALSE: Literal = -1;

/// Up to this many literals, "at most one" is written pair by pair.
const PAIRWISE: usize = 5;

/// So many literals in all that the next step could overflow a variable's number.
const MAX_LITERALS: usize = 1 << 30;

pub(crate) struct Clauses {
    variables: Literal,
    literals: Vec<Literal>,
    /// Where each clause begins, and then the number of literals.
    first: Vec<u32>,
    budget: Budget,
}

impl Clauses {
    pub fn new(budget: &Budget) -> Self {
        Self { variables: TRUE, literals: vec![TRUE], first: vec![0, 1], budget: budget.clone() }
    }

    pub fn variables(&self) -> Literal {
        self.variables
    }

    pub fn len(&self) -> usize {
        self.first.len() - 1
    }

    pub fn get(&self, index: usize) -> &[Literal] {
        &self.literals[self.first[index] as usize..self.first[index + 1] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Literal]> {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn fresh(&mut self) -> Literal {
        self.variables += 1;
        self.variables
    }

    /// Adds a clause without its `FALSE` literals, unless it holds `TRUE`. An empty clause is
    /// written as `FALSE` alone.
    pub fn add(&mut self, clause: impl IntoIterator<Item = Literal>) -> Result<(), Stop> {
        let start = self.literals.len();
        self.literals.extend(clause.into_iter().filter(|&literal| literal != FALSE));
        if self.literals[start..].contains(&TRUE) {
            self.literals.truncate(start);
            return Ok(());
        } else if self.literals.len() == start {
            self.literals.push(FALSE);
        } else if self.literals.len() > MAX_LITERALS {
            return Err(Stop::Memory);
        }
        self.first.push(self.literals.len() as u32);
        self.budget.poll(self.len())
    }

    pub fn at_most(&mut self, most: usize, literals: &[Literal]) -> Result<(), Stop> {
        // `more[j]` is true if more than j of the literals so far are.
        let mut more = vec![FALSE; most];
        for &literal in literals {
            let mut reached = TRUE;
            for before in &mut more {
                let now = self.fresh();
                self.add([-*before, now])?;
                self.add([-reached, -literal, now])?;
                reached = std::mem::replace(before, now);
            }
            self.add([-reached, -literal])?;
        }
        Ok(())
    }

    pub fn exactly_one(&mut self, literals: &[Literal]) -> Result<(), Stop> {
        self.add(literals.iter().copied())?;
        if literals.len() <= PAIRWISE {
            for (index, &one) in literals.iter().enumerate() {
                literals[index + 1..].iter().try_for_each(|&other| self.add([-one, -other]))?;
            }
            return Ok(());
        }
        let mut earlier = FALSE;
        for &literal in literals {
            let so_far = self.fresh();
            self.add([-earlier, -literal])?;
            self.add([-earlier, so_far])?;
            self.add([-literal, so_far])?;
            earlier = so_far;
        }
        Ok(())
    }
}
