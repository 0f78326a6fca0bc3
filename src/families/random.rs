//! Random cubic graphs and formulas.

use disjoint::DisjointSet;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{at_least, check_size, graph};
use crate::error::{Result, bail};
use crate::graphs::{Board, Vertex};
use crate::reduce::{Cnf, Literal, Qbf, Quantifier};

const MAX_LITERALS: u64 = 30_000_000;

/// Uniform among the connected simple cubic graphs on `n` numbered vertices: the ends of the edges
/// are paired at random until the result is one, which takes about seven tries.
pub fn cubic(n: u32, seed: u64) -> Result<Board> {
    at_least(4, n, "n")?;
    if n % 2 == 1 {
        bail!("a cubic graph has an even number of vertices, not {n}");
    }
    check_size(n.into(), u64::from(n) * 3 / 2)?;
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut ends: Vec<Vertex> = (0..3 * n).map(|end| end / 3).collect();
    loop {
        ends.shuffle(&mut rng);
        let mut edges: Vec<_> =
            ends.chunks(2).map(|pair| (pair[0].min(pair[1]), pair[0].max(pair[1]))).collect();
        edges.sort_unstable();
        let is_simple = edges.iter().all(|(from, to)| from != to) && edges.is_sorted_by(|a, b| a < b);
        let mut parts = DisjointSet::with_len(n as usize);
        if is_simple
            && edges.iter().filter(|&&(from, to)| parts.join(from as usize, to as usize)).count() + 1
                == n as usize
        {
            return graph(n, edges);
        }
    }
}

/// Uniform random k-SAT: each clause has `width` different variables, each with a random sign.
pub fn formula(variables: u32, clauses: u32, width: u32, seed: u64) -> Result<Cnf> {
    check_formula(variables, clauses, width)?;
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let clause = |_| {
        let chosen = rand::seq::index::sample(&mut rng, variables as usize, width as usize);
        chosen.into_iter().map(|index| (index as Literal + 1) * if rng.random() { 1 } else { -1 }).collect()
    };
    Ok(Cnf { variables: variables as usize, clauses: (0..clauses).map(clause).collect() })
}

/// A random quantified formula, whose variables are bound in order, in `blocks` of like size. The last block is
/// existential, and the quantifiers alternate. A clause with under two existential literals makes almost any
/// such formula false at once, so each has two where it can, as in model A of Gent and Walsh.
pub fn quantified_formula(variables: u32, clauses: u32, width: u32, blocks: u32, seed: u64) -> Result<Qbf> {
    check_formula(variables, clauses, width)?;
    at_least(1, blocks, "the number of blocks")?;
    at_least(blocks, variables, "with so many blocks, the number of variables")?;
    let (mut qbf, mut existential) = (Qbf::default(), Vec::new());
    for variable in 1..=variables {
        let from_the_end = u64::from(variables - variable) * u64::from(blocks) / u64::from(variables);
        let quantifier = if from_the_end % 2 == 0 { Quantifier::Exists } else { Quantifier::ForAll };
        qbf.bind(quantifier, variable as Literal);
        existential.extend((quantifier == Quantifier::Exists).then_some(variable as Literal));
    }
    let (mut rng, width) = (ChaCha8Rng::seed_from_u64(seed), width as usize);
    let clause = |_| {
        let first =
            rand::seq::index::sample(&mut rng, existential.len(), existential.len().min(width).min(2));
        let first: Vec<Literal> = first.into_iter().map(|index| existential[index]).collect();
        let any = rand::seq::index::sample(&mut rng, variables as usize, width);
        let others = any.into_iter().map(|index| index as Literal + 1).filter(|other| !first.contains(other));
        let mut chosen: Vec<Literal> = first.iter().copied().chain(others).take(width).collect();
        chosen.sort_unstable();
        chosen.into_iter().map(|variable| if rng.random() { variable } else { -variable }).collect()
    };
    qbf.matrix = Cnf { variables: variables as usize, clauses: (0..clauses).map(clause).collect() };
    Ok(qbf)
}

fn check_formula(variables: u32, clauses: u32, width: u32) -> Result<()> {
    at_least(1, width, "the width")?;
    at_least(width, variables, "the number of variables")?;
    if u64::from(variables).max(u64::from(clauses) * u64::from(width)) > MAX_LITERALS {
        bail!(TooLarge: "the formula would have more than {MAX_LITERALS} variables or literals, which is the limit");
    }
    Ok(())
}
