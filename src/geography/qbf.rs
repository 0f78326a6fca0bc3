//! From a quantified formula to a game that the first player wins exactly if the formula is true.
//!
//! The players take turns to set the variables, each by passing `Ti` or `Fi` of a diamond. Then the
//! second player picks a clause and the first a literal, whose *back arc* leads to the side of the
//! diamond that makes it true. The second player is stuck exactly if the play has been there.
//!
//! The planar form follows Lichtenstein and Sipser (1980). Drawn with the diamonds in a column, only
//! back arcs cross. The crossing gadget keeps the winner for those, since no play goes on after one.

use crate::error::{Result, bail};
use crate::graphs::{Board, BoardBuilder, MAX_VERTICES, Transport, Vertex};
use crate::reduce::{Literal, Qbf, Quantifier, dimacs};

/// Which game [`from_qbf`] makes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Construction {
    /// Vertex geography.
    Vertex,
    /// Edge geography.
    Edge,
    /// Vertex geography on a planar, bipartite graph in which no vertex has more than three arcs.
    Planar,
}

/// A directed graph and a start from which the first player wins exactly when the formula is true. Its
/// vertices `Ti` and `Fi` are numbered by place in the prefix, dummies included.
///
/// # Errors
/// If the graph would pass a limit.
pub fn from_qbf(qbf: &Qbf, construction: Construction) -> Result<(Board, Vertex)> {
    let (places, length) = alternate(qbf);
    // Heads are ranked Tn < ... < T1 < F1 < ... < Fn, the order in which a drawing passes them.
    let rank = |literal: &Literal| match places[&literal.abs()] {
        place if *literal > 0 => length - place,
        place => length + place - 1,
    };
    let clauses: Vec<Vec<usize>> =
        qbf.matrix.clauses.iter().map(|clause| clause.iter().map(rank).collect()).collect();
    let mut graph = Gadgetry { board: BoardBuilder::default(), construction, gadgets: 0 };
    if construction == Construction::Planar {
        refuse_too_many_crossings(&clauses, 2 * length)?;
    }
    let start = graph.board.vertex("t1")?;
    let (sides, choice) = graph.diamonds(length)?;
    let mut back_arcs = graph.clauses(choice, &clauses)?;
    if construction == Construction::Planar {
        graph.uncross(&mut back_arcs)?;
        back_arcs = graph.merge_by_head(&back_arcs)?;
    }
    for BackArc { tail, rank } in back_arcs {
        graph.path(&[tail, sides[rank]])?;
    }
    let (mut board, mut text) = (graph.board.build(true), Vec::new());
    board.formula = dimacs::write_qbf(&mut text, qbf, &[]).ok().and_then(|()| String::from_utf8(text).ok());
    Ok((board, start))
}

/// The formula that a graph names, if [`from_qbf`] makes this very graph of it, edge by edge.
pub(crate) fn formula_of(board: &Board) -> Option<Qbf> {
    let qbf = dimacs::read_qbf(board.formula.as_ref()?, false, &mut Vec::new()).ok()?;
    let construction = match (board.find("T1'"), board.vertices().find(|&at| board.name(at).starts_with('L')))
    {
        (Some(_), _) => Construction::Planar,
        (_, Some(_)) => Construction::Vertex,
        _ => Construction::Edge,
    };
    let size = qbf.order().count() + qbf.matrix.clauses.iter().map(Vec::len).sum::<usize>();
    let (built, _) = (size <= board.edges().len()).then(|| from_qbf(&qbf, construction))?.ok()?;
    (built.edges() == board.edges() && built.has_the_arcs_of(board)).then_some(qbf)
}

/// Each variable's place, from 1, in a prefix of odd length that is existential at the odd places
/// and universal at the even ones; and that length. The places left over are dummies.
pub(crate) fn alternate(qbf: &Qbf) -> (ahash::HashMap<Literal, usize>, usize) {
    let (mut places, mut length) = (ahash::HashMap::default(), 0);
    for (quantifier, variable) in qbf.order() {
        length += if (length % 2 == 0) == (quantifier == Quantifier::Exists) { 1 } else { 2 };
        places.insert(variable, length);
    }
    (places, length | 1)
}

/// Counts the pairs of back arcs that are out of order, with a Fenwick tree over falling rank.
fn refuse_too_many_crossings(clauses: &[Vec<usize>], ranks: usize) -> Result<()> {
    let (mut tree, mut crossings) = (vec![0_u64; ranks + 1], 0);
    for &rank in clauses.iter().flatten() {
        let mut higher = ranks - rank - 1;
        while higher > 0 {
            crossings += tree[higher];
            higher &= higher - 1;
        }
        let mut own = ranks - rank;
        while own <= ranks {
            tree[own] += 1;
            own += own & own.wrapping_neg();
        }
    }
    if 11 * crossings > MAX_VERTICES as u64 {
        bail!(
            "the planar graph needs {crossings} crossings of 11 vertices each; the limit is {MAX_VERTICES} vertices"
        );
    }
    Ok(())
}

/// An arc that is yet to be drawn, to the side of a diamond that has this rank.
#[derive(Clone, Copy)]
struct BackArc {
    tail: Vertex,
    rank: usize,
}

struct Gadgetry {
    board: BoardBuilder,
    construction: Construction,
    gadgets: usize,
}

impl Gadgetry {
    fn path(&mut self, vertices: &[Vertex]) -> Result<()> {
        vertices.windows(2).try_for_each(|pair| self.board.edge(pair[0], pair[1], Transport::NONE))
    }

    fn vertices<const N: usize>(&mut self, names: [String; N]) -> Result<[Vertex; N]> {
        let mut vertices = [0; N];
        for (vertex, name) in vertices.iter_mut().zip(names) {
            *vertex = self.board.vertex(&name)?;
        }
        Ok(vertices)
    }

    /// The vertices of a new gadget, such as `x7.a`.
    fn gadget<const N: usize>(&mut self, kind: char, parts: [&str; N]) -> Result<[Vertex; N]> {
        self.gadgets += 1;
        let number = self.gadgets;
        self.vertices(parts.map(|part| format!("{kind}{number}.{part}")))
    }

    /// Returns the sides of the diamonds by rank, and the vertex on which a clause is picked.
    fn diamonds(&mut self, length: usize) -> Result<(Vec<Vertex>, Vertex)> {
        let (mut sides, mut next) = (vec![0; 2 * length], 0);
        for place in 1..=length {
            let [top, yes, no, bottom] =
                self.vertices(['t', 'T', 'F', 'b'].map(|part| format!("{part}{place}")))?;
            next = self.board.vertex(&if place < length { format!("t{}", place + 1) } else { "c".into() })?;
            (sides[length - place], sides[length + place - 1]) = (yes, no);
            if self.construction == Construction::Planar && place % 2 == 1 {
                // Three more vertices give all sides of all diamonds one colour.
                let [to_yes, to_no, onward] =
                    self.vertices(['T', 'F', 'b'].map(|part| format!("{part}{place}'")))?;
                self.path(&[top, to_yes, yes, bottom, onward, next])?;
                self.path(&[top, to_no, no, bottom])?;
            } else {
                self.path(&[top, yes, bottom, next])?;
                self.path(&[top, no, bottom])?;
            }
        }
        Ok((sides, next))
    }

    /// Returns the back arcs in the order of the literals.
    fn clauses(&mut self, choice: Vertex, clauses: &[Vec<usize>]) -> Result<Vec<BackArc>> {
        let (mut back_arcs, mut picks) = (Vec::new(), Vec::new());
        for (ranks, number) in clauses.iter().zip(1..) {
            let clause = self.board.vertex(&format!("C{number}"))?;
            picks.push(clause);
            let mut tails = vec![clause; ranks.len()];
            if self.construction != Construction::Edge {
                for (tail, literal) in tails.iter_mut().zip(1..) {
                    *tail = self.board.vertex(&format!("L{number}.{literal}"))?;
                }
                self.branch(clause, &tails)?;
            }
            back_arcs.extend(tails.into_iter().zip(ranks).map(|(tail, &rank)| BackArc { tail, rank }));
        }
        self.branch(choice, &picks)?;
        Ok(back_arcs)
    }

    /// Lets the mover on `from` pick one of `heads`; in the planar form, by forks of two.
    fn branch(&mut self, from: Vertex, heads: &[Vertex]) -> Result<()> {
        let Some((&(mut first), mut rest)) = heads.split_first() else { return Ok(()) };
        while self.construction == Construction::Planar && rest.len() > 1 {
            let [wait, fork] = self.gadget('f', ["s", "s'"])?;
            self.path(&[wait, fork, first])?;
            self.path(&[fork, rest[0]])?;
            (first, rest) = (wait, &rest[1..]);
        }
        [first].iter().chain(rest).try_for_each(|&head| self.path(&[from, head]))
    }

    /// Joins two arcs that have one head, and returns the tail of the arc that stands for both.
    fn merge(&mut self, one: Vertex, other: Vertex) -> Result<Vertex> {
        let [join, wait] = self.gadget('m', ["m", "m'"])?;
        self.path(&[one, join, wait])?;
        self.path(&[other, join])?;
        Ok(wait)
    }

    /// Sorts the back arcs by rank, with a crossing for each swap of neighbours.
    fn uncross(&mut self, arcs: &mut [BackArc]) -> Result<()> {
        for sorted in 1..arcs.len() {
            let mut place = sorted;
            while place > 0 && arcs[place - 1].rank > arcs[place].rank {
                [arcs[place - 1].tail, arcs[place].tail] =
                    self.cross([arcs[place - 1].tail, arcs[place].tail])?;
                arcs.swap(place - 1, place);
                place -= 1;
            }
        }
        Ok(())
    }

    /// Leads two arcs across each other, and returns their new tails. Who turns off at `z` is
    /// stranded on a `k`, and who goes to `k` after an honest move is stranded on an `a`.
    fn cross(&mut self, tails: [Vertex; 2]) -> Result<[Vertex; 2]> {
        let [z, a, p, k, e, a2, p2, k2, e2] =
            self.gadget('x', ["z", "a", "p", "k", "e", "a'", "p'", "k'", "e'"])?;
        let merged = self.merge(a, a2)?;
        let paths: [&[Vertex]; 6] =
            [&[tails[0], a], &[tails[1], a2], &[merged, z, p, e], &[z, p2, e2], &[p, k, a2], &[p2, k2, a]];
        paths.into_iter().try_for_each(|path| self.path(path))?;
        Ok([e, e2])
    }

    /// Leaves one of the sorted back arcs for each head.
    fn merge_by_head(&mut self, arcs: &[BackArc]) -> Result<Vec<BackArc>> {
        let bundles = arcs.chunk_by(|one, other| one.rank == other.rank);
        bundles
            .map(|bundle| {
                let tail =
                    bundle[1..].iter().try_fold(bundle[0].tail, |tail, arc| self.merge(tail, arc.tail))?;
                Ok(BackArc { tail, ..bundle[0] })
            })
            .collect()
    }
}
