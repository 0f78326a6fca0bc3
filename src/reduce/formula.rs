//! Formulas in conjunctive normal form. Every literal is non-zero and names a variable in
//! `1..=variables`; a clause may be empty, and may repeat a variable.

/// A variable's number, negated for its negation, as in DIMACS.
pub(crate) type Literal = i32;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Cnf {
    /// The declared count. It may be far more than the clauses use, so check it before allocating.
    pub variables: usize,
    pub clauses: Vec<Vec<Literal>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quantifier {
    Exists,
    ForAll,
}

/// A formula in prenex form.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Qbf {
    /// Blocks of variables, outermost first. No block is empty, neighbours differ in their
    /// quantifier, and each variable of the matrix's clauses is in exactly one.
    pub prefix: Vec<(Quantifier, Vec<Literal>)>,
    pub matrix: Cnf,
}

impl Qbf {
    /// Binds `variable` innermost.
    pub fn bind(&mut self, quantifier: Quantifier, variable: Literal) {
        match self.prefix.last_mut() {
            Some((last, block)) if *last == quantifier => block.push(variable),
            _ => self.prefix.push((quantifier, vec![variable])),
        }
    }
}
