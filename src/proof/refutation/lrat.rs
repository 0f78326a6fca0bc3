//! A checker for LRAT proofs whose lemmas all follow by unit propagation.
//!
//! A line is `NUMBER LITERALS 0 HINTS 0`. Every clause that the checker holds follows from the CNF,
//! and all that it stores is read from the text, so it needs no deletions to bound its memory.

use super::{Clauses, poll};
use crate::limits::{Budget, Stop};
use crate::reduce::Literal;

/// Checks that `proof` derives the empty clause from `cnf`. The inner error says why it does not.
pub(super) fn check(cnf: &Clauses, proof: &str, budget: &Budget) -> Result<Result<(), String>, Stop> {
    budget.reserve(16 * cnf.variables() as u64)?;
    let refuted_in = vec![0; 2 * cnf.variables() as usize + 1];
    let mut checker = Checker { cnf, literals: Vec::new(), first: vec![0], refuted_in, work: 0, budget };
    for (line, number) in proof.lines().zip(1_usize..) {
        match checker.lemma(line) {
            Ok(0) => return Ok(Ok(())),
            Ok(_) => {}
            Err(Failure::Stopped(stop)) => return Err(stop),
            Err(Failure::Flaw(flaw)) => return Ok(Err(format!("LRAT line {number}: {flaw}"))),
        }
    }
    Ok(Err("the LRAT proof does not reach the empty clause".into()))
}

enum Failure {
    Flaw(String),
    Stopped(Stop),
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
    fn lemma(&mut self, line: &str) -> Result<usize, Failure> {
        let mut words = line.split_ascii_whitespace();
        let (number, start) = (self.cnf.len() + self.first.len(), self.literals.len());
        if self.read(&mut words)? != number as i64 {
            return Err(Failure::Flaw(format!("the next clause of this game's CNF has the number {number}")));
        }
        loop {
            let literal = match self.read(&mut words)? {
                0 => break,
                literal if literal.unsigned_abs() <= self.cnf.variables() as u64 => literal as Literal,
                literal => return Err(Failure::Flaw(format!("the CNF has no literal {literal}"))),
            };
            self.literals.push(literal);
            self.refuted_in[slot(literal)] = number;
        }
        let mut conflict = false;
        loop {
            match self.read(&mut words)? {
                0 => break,
                hint if !(1..number as i64).contains(&hint) => {
                    return Err(Failure::Flaw(format!("hint {hint} is no earlier clause")));
                }
                hint => conflict = conflict || self.propagate(hint as usize, number)?,
            }
        }
        if !conflict {
            return Err(Failure::Flaw("the hints lead to no conflict".into()));
        } else if words.next().is_some() {
            return Err(Failure::Flaw("the line goes on after its hints".into()));
        }
        self.first.push(self.literals.len());
        Ok(self.literals.len() - start)
    }

    fn read<'t>(&mut self, words: &mut impl Iterator<Item = &'t str>) -> Result<i64, Failure> {
        self.work += 1;
        poll(self.budget, self.work).map_err(Failure::Stopped)?;
        let number = words.next().and_then(|word| word.parse().ok());
        number.ok_or_else(|| Failure::Flaw("expected `NUMBER LITERALS 0 HINTS 0`".into()))
    }

    /// Makes the one literal that is left in clause `hint` true, or reports that none is left.
    fn propagate(&mut self, hint: usize, lemma: usize) -> Result<bool, Failure> {
        let clause = match (hint - 1).checked_sub(self.cnf.len()) {
            None => self.cnf.get(hint - 1),
            Some(index) => &self.literals[self.first[index]..self.first[index + 1]],
        };
        if clause.len() > 1024 {
            self.budget.check().map_err(Failure::Stopped)?;
        }
        let mut left = clause.iter().copied().filter(|&literal| self.refuted_in[slot(literal)] != lemma);
        let Some(unit) = left.next() else { return Ok(true) };
        if left.any(|other| other != unit) {
            return Err(Failure::Flaw(format!("hint {hint} is not a unit")));
        }
        self.refuted_in[slot(-unit)] = lemma;
        Ok(false)
    }
}

fn slot(literal: Literal) -> usize {
    2 * literal.unsigned_abs() as usize - usize::from(literal < 0)
}
