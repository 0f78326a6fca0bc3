//! A checker for LRAT proofs whose lemmas all follow by unit propagation.
//!
//! A line is `NUMBER LITERALS 0 HINTS 0`. Every clause that the checker holds follows from the CNF,
//! and all that it stores is read from the text, so it needs no deletions to bound its memory.

use super::Clauses;
use super::Literal;
use crate::limits::Budget;
use crate::proof::{Checked, Rejection, reject};

/// Checks that `proof` derives the empty clause from `cnf`.
pub(super) fn check(cnf: &Clauses, proof: &str, budget: &Budget) -> Checked<()> {
    budget.reserve(16 * cnf.variables() as u64)?;
    let refuted_in = vec![0; 2 * cnf.variables() as usize + 1];
    let mut checker = Checker { cnf, literals: Vec::new(), first: vec![0], refuted_in, work: 0, budget };
    for (line, number) in proof.lines().zip(1_usize..) {
        if checker.lemma(line).map_err(|wrong| wrong.at(format!("LRAT line {number}")))? == 0 {
            return Ok(());
        }
    }
    reject!("the LRAT proof does not reach the empty clause")
}

struct Checker<'a> {
    cnf: &'a Clauses,
    /// The lemmas, end to end.
    literals: Vec<Literal>,
    /// Where each lemma begins, and then where the last one ends.
    first: Vec<usize>,
    /// For each literal, the number of the latest lemma during whose check it was false.
    refuted_in: Vec<usize>,
    work: usize,
    budget: &'a Budget,
}

impl Checker<'_> {
    /// Checks and stores a lemma, and returns its length.
    fn lemma(&mut self, line: &str) -> Checked<usize> {
        let mut words = line.split_ascii_whitespace();
        let (number, start) = (self.cnf.len() + self.first.len(), self.literals.len());
        if self.read(&mut words)? != number as i64 {
            reject!("the next clause of this game's CNF has the number {number}");
        }
        loop {
            let literal = match self.read(&mut words)? {
                0 => break,
                literal if literal.unsigned_abs() <= self.cnf.variables() as u64 => literal as Literal,
                literal => reject!("the CNF has no literal {literal}"),
            };
            self.literals.push(literal);
            self.refuted_in[slot(literal)] = number;
        }
        let mut conflict = false;
        loop {
            match self.read(&mut words)? {
                0 => break,
                hint if !(1..number as i64).contains(&hint) => {
                    reject!("hint {hint} is no earlier clause");
                }
                hint => conflict = conflict || self.propagate(hint as usize, number)?,
            }
        }
        if !conflict {
            reject!("the hints lead to no conflict");
        } else if words.next().is_some() {
            reject!("the line goes on after its hints");
        }
        self.first.push(self.literals.len());
        Ok(self.literals.len() - start)
    }

    fn read<'t>(&mut self, words: &mut impl Iterator<Item = &'t str>) -> Checked<i64> {
        self.work += 1;
        self.budget.poll(self.work)?;
        let number = words.next().and_then(|word| word.parse().ok());
        number.ok_or_else(|| Rejection::Wrong("expected `NUMBER LITERALS 0 HINTS 0`".into()))
    }

    /// Makes the one literal that is left in clause `hint` true, or reports that none is left.
    fn propagate(&mut self, hint: usize, lemma: usize) -> Checked<bool> {
        let clause = match (hint - 1).checked_sub(self.cnf.len()) {
            None => self.cnf.get(hint - 1),
            Some(index) => &self.literals[self.first[index]..self.first[index + 1]],
        };
        if clause.len() > 1024 {
            self.budget.check()?;
        }
        let mut left = clause.iter().copied().filter(|&literal| self.refuted_in[slot(literal)] != lemma);
        let Some(unit) = left.next() else { return Ok(true) };
        if left.any(|other| other != unit) {
            reject!("hint {hint} is not a unit");
        }
        self.refuted_in[slot(-unit)] = lemma;
        Ok(false)
    }
}

fn slot(literal: Literal) -> usize {
    2 * literal.unsigned_abs() as usize - usize::from(literal < 0)
}
