//! DIMACS CNF, QDIMACS and the models that SAT solvers print.
//!
//! The header's counts are compared with the body and never used to allocate.

use std::collections::BTreeSet;
use std::io::{self, Write};

use ahash::AHashSet;

use super::{Cnf, Literal, Qbf, Quantifier};
use crate::error::{Error, Result, bail};
use crate::files::wording::{excerpt, on_line, stale_header};

/// Reads DIMACS CNF. With `force` the header may disagree with the body.
pub(crate) fn read_cnf(text: &str, force: bool, notes: &mut Vec<String>) -> Result<Cnf> {
    Ok(FormulaReader { force, ..FormulaReader::default() }.read(text, notes)?.matrix)
}

/// Reads QDIMACS, of which DIMACS CNF is a case. Variables that the prefix leaves free become
/// existential and outermost.
pub(crate) fn read_qbf(text: &str, force: bool, notes: &mut Vec<String>) -> Result<Qbf> {
    let Qbf { prefix, matrix } =
        FormulaReader { quantified: true, force, ..FormulaReader::default() }.read(text, notes)?;
    let bound =
        prefix.iter().flat_map(|(quantifier, block)| block.iter().map(|&variable| (*quantifier, variable)));
    let mut free: BTreeSet<Literal> = matrix.clauses.iter().flatten().map(|literal| literal.abs()).collect();
    for (_, variable) in bound.clone() {
        free.remove(&variable);
    }
    let mut closed = Qbf { prefix: Vec::new(), matrix };
    for (quantifier, variable) in free.into_iter().map(|variable| (Quantifier::Exists, variable)).chain(bound)
    {
        closed.bind(quantifier, variable);
    }
    Ok(closed)
}

/// Reads the true literals from a SAT solver's output: the `s` and `v` lines of the competition
/// format, MiniSat's result file, or bare literals. Other lines around `v` lines are ignored.
pub(crate) fn read_model(text: &str) -> Result<Vec<Literal>> {
    let is_values = |word: &str| word.eq_ignore_ascii_case("v");
    let has_values = text.lines().any(|line| words(line).next().is_some_and(is_values));
    let mut model = Vec::new();
    let mut read_line = |line: &str| {
        let mut words = words(line).peekable();
        words.next_if(|word| word.eq_ignore_ascii_case("s"));
        match words.peek().map(|word| word.to_ascii_uppercase()).as_deref() {
            None | Some("SAT" | "SATISFIABLE") => return Ok(()),
            Some("UNSAT" | "UNSATISFIABLE") => {
                bail!("the solver found the formula unsatisfiable, so there is no model")
            }
            Some("UNKNOWN" | "INDET" | "INDETERMINATE") => {
                bail!("the solver gave no answer, so there is no model")
            }
            Some("V") => drop(words.next()),
            Some(_) if has_values => return Ok(()),
            Some(_) => {}
        }
        for word in words {
            model.extend(Some(literal(word)?).filter(|&literal| literal != 0));
        }
        Ok(())
    };
    for (line, number) in text.lines().zip(1_usize..) {
        read_line(line).map_err(on_line(number))?;
    }
    if model.is_empty() && !has_values {
        bail!("the file holds no model: expected lines such as `v 1 -2 3 0`");
    }
    consistent(model)
}

/// Reads literals as they are typed, with commas or spaces between them, or pasted from a `v` line.
pub(crate) fn read_literals(text: &str) -> Result<Vec<Literal>> {
    let mut literals = Vec::new();
    for word in words(&text.replace(',', " ")).filter(|word| !matches!(*word, "v" | "0")) {
        literals.push(literal(word)?);
    }
    consistent(literals)
}

/// The literals in the order of their variables, each once, unless two contradict each other.
fn consistent(mut literals: Vec<Literal>) -> Result<Vec<Literal>> {
    literals.sort_unstable_by_key(|&literal| (literal.abs(), literal));
    literals.dedup();
    match literals.windows(2).find(|pair| pair[0] == -pair[1]) {
        Some(pair) => bail!("variable {} is both true and false", pair[1]),
        None => Ok(literals),
    }
}

/// Writes an assignment as a SAT solver's `v` lines.
pub(crate) fn write_values(out: &mut dyn Write, assignment: &[Literal]) -> io::Result<()> {
    const PER_LINE: usize = 20;
    out.write_all(b"v")?;
    for (index, literal) in assignment.iter().enumerate() {
        let gap = if index > 0 && index % PER_LINE == 0 { "\nv " } else { " " };
        write!(out, "{gap}{literal}")?;
    }
    out.write_all(b" 0\n")
}

/// Writes DIMACS CNF, after the comments.
pub(crate) fn write_cnf(out: &mut dyn Write, cnf: &Cnf, comments: &[String]) -> io::Result<()> {
    write_formula(out, &[], cnf, comments)
}

/// Writes QDIMACS, after the comments.
pub(crate) fn write_qbf(out: &mut dyn Write, qbf: &Qbf, comments: &[String]) -> io::Result<()> {
    write_formula(out, &qbf.prefix, &qbf.matrix, comments)
}

fn write_formula(
    out: &mut dyn Write,
    prefix: &[(Quantifier, Vec<Literal>)],
    matrix: &Cnf,
    comments: &[String],
) -> io::Result<()> {
    for comment in comments {
        writeln!(out, "c {}", comment.replace(char::is_control, " "))?;
    }
    writeln!(out, "p cnf {} {}", matrix.variables, matrix.clauses.len())?;
    let blocks = prefix.iter().map(|(quantifier, block)| match quantifier {
        Quantifier::Exists => ("e ", block),
        Quantifier::ForAll => ("a ", block),
    });
    for (opening, literals) in blocks.chain(matrix.clauses.iter().map(|clause| ("", clause))) {
        out.write_all(opening.as_bytes())?;
        literals.iter().try_for_each(|literal| write!(out, "{literal} "))?;
        out.write_all(b"0\n")?;
    }
    Ok(())
}

/// The words of a line, up to any comment.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let opens_comment = |word: &str| word.starts_with(['c', 'C', '#']) && !word.eq_ignore_ascii_case("cnf");
    let is_gap = |letter: char| letter.is_whitespace() || matches!(letter, '\u{feff}' | '\x1a');
    line.split(is_gap).filter(|word| !word.is_empty()).take_while(move |word| !opens_comment(word))
}

fn literal(word: &str) -> Result<Literal> {
    let parsed = word.parse().or_else(|_| word.replace('\u{2212}', "-").parse::<Literal>());
    let digits = word.strip_prefix('-').unwrap_or(word);
    match parsed {
        Ok(literal) if literal != Literal::MIN => Ok(literal),
        _ if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            bail!(TooLarge: "variable {} is past the limit of {}", excerpt(word), Literal::MAX)
        }
        _ => bail!("expected a literal such as 3 or -3, but found {:?}", excerpt(word)),
    }
}

#[derive(Default)]
struct FormulaReader {
    /// Whether a prefix is allowed.
    quantified: bool,
    force: bool,
    /// The counts of variables and clauses, once the header has been read.
    header: Option<(usize, usize)>,
    formula: Qbf,
    bound: AHashSet<Literal>,
    /// The quantifier whose list has not met its 0 yet.
    open_block: Option<Quantifier>,
    open_clause: Vec<Literal>,
}

impl FormulaReader {
    fn read(mut self, text: &str, notes: &mut Vec<String>) -> Result<Qbf> {
        for (line, number) in text.lines().zip(1_usize..) {
            // SATLIB's files end with a line `%` and a line `0`, which is no clause.
            if line.trim() == "%" && self.has_begun() {
                break;
            }
            if !line.trim_start().starts_with('%') {
                self.line(line).map_err(on_line(number))?;
            }
        }
        self.finish(notes)
    }

    fn has_clauses(&self) -> bool {
        !self.formula.matrix.clauses.is_empty() || !self.open_clause.is_empty()
    }

    fn has_begun(&self) -> bool {
        self.header.is_some() || self.has_clauses() || !self.bound.is_empty()
    }

    fn line(&mut self, line: &str) -> Result<()> {
        let mut words = words(line);
        while let Some(word) = words.next() {
            match word {
                "p" | "P" => self.header(&mut words)?,
                "e" | "E" => self.block(Quantifier::Exists)?,
                "a" | "A" => self.block(Quantifier::ForAll)?,
                _ if self.has_begun() => self.number(literal(word)?)?,
                _ => self.number(literal(word).map_err(|error| {
                    Error::new(format!(
                        "{error}; DIMACS begins with `p cnf VARIABLES CLAUSES`, and a comment with `c`"
                    ))
                })?)?,
            }
        }
        Ok(())
    }

    fn header<'a>(&mut self, words: &mut impl Iterator<Item = &'a str>) -> Result<()> {
        if self.has_begun() {
            bail!("a `p` line must come once, before the formula");
        }
        let is_cnf = words.next().is_some_and(|kind| kind.eq_ignore_ascii_case("cnf"));
        let mut count = || words.next()?.parse::<usize>().ok();
        let (true, Some(variables), Some(clauses), None) = (is_cnf, count(), count(), words.next()) else {
            bail!("the header must read `p cnf VARIABLES CLAUSES`, with two whole numbers");
        };
        if variables > Literal::MAX as usize {
            bail!(TooLarge: "the header declares {variables} variables, and the limit is {}", Literal::MAX);
        }
        self.header = Some((variables, clauses));
        self.formula.matrix.variables = variables;
        Ok(())
    }

    fn block(&mut self, quantifier: Quantifier) -> Result<()> {
        if !self.quantified {
            bail!("a quantifier: this is QDIMACS, and plain DIMACS CNF is needed here");
        } else if self.has_clauses() {
            bail!("a quantifier after the first clause");
        } else if self.open_block.replace(quantifier).is_some() {
            bail!("the list of variables before this one does not end with 0");
        }
        Ok(())
    }

    fn number(&mut self, literal: Literal) -> Result<()> {
        let (variable, matrix) = (literal.unsigned_abs() as usize, &mut self.formula.matrix);
        if self.header.is_some() && variable > matrix.variables && !self.force {
            stale_header(undeclared(variable, matrix.variables), false, &mut Vec::new())?;
        }
        matrix.variables = matrix.variables.max(variable);
        match (self.open_block, literal) {
            (None, 0) => matrix.clauses.push(std::mem::take(&mut self.open_clause)),
            (None, _) => self.open_clause.push(literal),
            (Some(_), 0) => self.open_block = None,
            (Some(_), ..0) => bail!("a quantifier binds variables, not the negative literal {literal}"),
            (Some(_), _) if !self.bound.insert(literal) => bail!("variable {literal} is quantified twice"),
            (Some(quantifier), _) => self.formula.bind(quantifier, literal),
        }
        Ok(())
    }

    fn finish(mut self, notes: &mut Vec<String>) -> Result<Qbf> {
        if !self.has_begun() {
            bail!("the file holds no formula: expected `p cnf VARIABLES CLAUSES` and the clauses");
        } else if self.open_block.is_some() {
            bail!("the last list of quantified variables does not end with 0");
        }
        let matrix = &mut self.formula.matrix;
        if !self.open_clause.is_empty() {
            notes.push("the last clause does not end with 0, so it was closed at the end of the file".into());
            matrix.clauses.push(self.open_clause);
        }
        let found = matrix.clauses.len();
        match self.header {
            Some((_, clauses)) if clauses != found => {
                let hint =
                    if found < clauses { "; it may be cut short, or a clause may lack its 0" } else { "" };
                let plural = if clauses == 1 { "" } else { "s" };
                let disagreement =
                    format!("the header declares {clauses} clause{plural}, but the file has {found}{hint}");
                stale_header(disagreement, self.force, notes)?;
            }
            Some(_) => {}
            None => {
                notes.push(format!("there is no header, so `p cnf {} {found}` was assumed", matrix.variables))
            }
        }
        let declared =
            self.header.map(|(variables, _)| variables).filter(|&declared| declared < matrix.variables);
        notes.extend(declared.map(|declared| undeclared(matrix.variables, declared)));
        Ok(self.formula)
    }
}

fn undeclared(variable: usize, declared: usize) -> String {
    format!("variable {variable} appears, but the header declares only {declared}")
}

#[cfg(test)]
mod tests;
