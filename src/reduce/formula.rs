//! Formulas in conjunctive normal form. Every literal is non-zero and names a variable in
//! `1..=variables`; a clause may be empty, and may repeat a variable.

use std::path::Path;

use super::{Literal, dimacs};
use crate::error::{Result, bail};
use crate::files::{self, Loaded};
use crate::graphs::{Board, Vertex};

/// A formula in conjunctive normal form.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Cnf {
    /// The declared count. It may be far more than the clauses use, so check it before allocating.
    pub(crate) variables: usize,
    pub(crate) clauses: Vec<Vec<Literal>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quantifier {
    Exists,
    ForAll,
}

/// A quantified formula in prenex form.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Qbf {
    /// Blocks of variables, outermost first. No block is empty, neighbours differ in their
    /// quantifier, and each variable of the matrix's clauses is in exactly one.
    pub(crate) prefix: Vec<(Quantifier, Vec<Literal>)>,
    pub(crate) matrix: Cnf,
}

impl Cnf {
    /// The formula of these clauses, whose variables run from 1 to the highest that they name.
    ///
    /// # Errors
    /// If a literal is 0 or `i32::MIN`.
    pub fn new(clauses: impl IntoIterator<Item = impl IntoIterator<Item = Literal>>) -> Result<Self> {
        let clauses: Vec<Vec<Literal>> = clauses.into_iter().map(Vec::from_iter).collect();
        if let Some(literal) =
            clauses.iter().flatten().find(|&&literal| literal == 0 || literal == Literal::MIN)
        {
            bail!("{literal} is not a literal");
        }
        let variables =
            clauses.iter().flatten().map(|literal| literal.unsigned_abs() as usize).max().unwrap_or(0);
        Ok(Self { variables, clauses })
    }

    /// Reads a file of DIMACS CNF, which may be compressed.
    ///
    /// # Errors
    /// If the file cannot be read, or is not DIMACS.
    pub fn read(path: impl AsRef<Path>) -> Result<Loaded<Self>> {
        Loaded::by(|notes| {
            files::with_text(path.as_ref(), notes, |text, notes| dimacs::read_cnf(text, false, notes))
        })
    }

    /// A clause for each of the doors `w1`, `w2`, … of a board, with the literals of the vertices that lead to it.
    pub(super) fn at_the_doors(board: &Board, literal: impl Fn(Vertex) -> Option<Literal>) -> Option<Self> {
        let clause = |door| {
            let entries = board.edges().iter().filter(|edge| edge.to == door);
            let mut literals: Vec<_> = entries.filter_map(|edge| literal(edge.from)).collect();
            literals.sort_by_key(|literal| literal.unsigned_abs());
            literals
        };
        Self::new((1..).map_while(|j| board.find(&format!("w{j}"))).map(clause)).ok()
    }

    /// The number of variables.
    pub fn variables(&self) -> usize {
        self.variables
    }

    /// The clauses.
    pub fn clauses(&self) -> &[Vec<Literal>] {
        &self.clauses
    }
}

impl Qbf {
    /// Reads QDIMACS from text. Variables that the prefix leaves free are existential and outermost.
    ///
    /// # Errors
    /// If the text is not QDIMACS.
    pub fn parse(text: &str) -> Result<Loaded<Self>> {
        Loaded::by(|notes| dimacs::read_qbf(&files::decode(text.as_bytes(), notes)?, false, notes))
    }

    /// Each variable with its quantifier, the outermost first.
    pub(crate) fn order(&self) -> impl Iterator<Item = (Quantifier, Literal)> {
        self.prefix
            .iter()
            .flat_map(|(quantifier, block)| block.iter().map(|&variable| (*quantifier, variable)))
    }

    /// Binds `variable` innermost.
    pub(crate) fn bind(&mut self, quantifier: Quantifier, variable: Literal) {
        match self.prefix.last_mut() {
            Some((last, block)) if *last == quantifier => block.push(variable),
            _ => self.prefix.push((quantifier, vec![variable])),
        }
    }
}
