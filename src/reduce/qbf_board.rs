//! From a quantified formula to a board, with every round shown, on which the seekers win exactly when
//! it is true.
//!
//! The variable at place r of the prefix is set in round r. Its seeker enters its true or its false lane
//! then, and can never leave it. If it is universal, the hider has just chosen a side of the spine, and
//! a seeker who does not copy him leaves a door open. After the last variable he picks the door of a clause,
//! which only the lanes of its literals lead to. Behind a door is a room in which nobody can reach him in time.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Cnf, Literal, Qbf, Quantifier, literal_vertex};
use crate::error::{Result, bail};
use crate::game::{Game, HiderStart, MAX_SEEKERS, Rules, Schedule, SeekerStart, Setup};
use crate::graphs::{Board, BoardBuilder, MAX_VERTICES};

/// The board of a formula of n variables, with a seeker for each and n + 2 shown rounds. The seekers win
/// exactly when the formula is true.
///
/// ```
/// use sy::reduce::{Qbf, qbf_board};
///
/// let copy = Qbf::parse("p cnf 2 2\na 1 0\ne 2 0\n1 -2 0\n-1 2 0\n")?.value;
/// let outcome = sy::solve(&qbf_board(&copy)?, &sy::Options::new(), &sy::Limits::new())?;
/// assert_eq!(outcome.winner, Some(sy::Side::Seekers));
/// # Ok::<(), sy::Error>(())
/// ```
///
/// # Errors
/// If the board would pass a limit.
pub fn qbf_board(qbf: &Qbf) -> Result<Game> {
    let order: Vec<_> = qbf.order().collect();
    let (n, m) = (order.len(), qbf.matrix.clauses.len());
    let universals = order.iter().filter(|(quantifier, _)| *quantifier == Quantifier::ForAll).count();
    let vertices = 3 * n * (n + 1) / 2 + 3 * n + 2 + 5 * universals + 2 * m;
    if n > MAX_SEEKERS {
        bail!(TooLarge: "{n} variables need as many seekers, and the limit is {MAX_SEEKERS}");
    } else if vertices > MAX_VERTICES {
        bail!(TooLarge: "{n} variables and {m} clauses need {vertices} vertices, and the limit is {MAX_VERTICES}");
    }
    let mut board = BoardBuilder::default();
    let layer = |round: usize| match order.get(round.wrapping_sub(1)) {
        Some((Quantifier::ForAll, _)) => vec![format!("v{round}+"), format!("v{round}-")],
        _ => vec![format!("v{round}")],
    };
    for round in 0..=n {
        for from in layer(round) {
            layer(round + 1).iter().try_for_each(|to| board.join(&from, to))?;
        }
    }
    for (&(quantifier, i), place) in order.iter().zip(1..) {
        (1..place)
            .try_for_each(|round| board.join(&format!("x{i}_{}", round - 1), &format!("x{i}_{round}")))?;
        for (literal, sign) in [(i, '+'), (-i, '-')] {
            let lane = |round| literal_vertex(literal, round);
            board.join(&format!("x{i}_{}", place - 1), &lane(place))?;
            (place..=n).try_for_each(|round| board.join(&lane(round), &lane(round + 1)))?;
            if quantifier == Quantifier::ForAll {
                door(&mut board, &format!("{literal:+}"), [format!("v{place}{sign}"), lane(place)])?;
            }
        }
    }
    for (clause, j) in qbf.matrix.clauses.iter().zip(1..) {
        let lanes: BTreeSet<_> = clause.iter().map(|&literal| literal_vertex(literal, n + 1)).collect();
        door(&mut board, &j.to_string(), layer(n + 1).into_iter().chain(lanes))?;
    }
    Game::new(Setup {
        name: None,
        board: Arc::new(board.build(true)),
        hider: HiderStart::Among(vec!["v0".into()]),
        seekers: SeekerStart::at(order.iter().map(|(_, i)| format!("x{i}_0"))),
        schedule: Schedule::repeating(&[true], Some(n as u64 + 2))?,
        rules: Rules::default(),
    })
}

fn door(board: &mut BoardBuilder, name: &str, entries: impl IntoIterator<Item = String>) -> Result<()> {
    let (door, room) = (format!("w{name}"), format!("h{name}"));
    entries.into_iter().try_for_each(|entry| board.join(&entry, &door))?;
    board.join(&door, &room)?;
    board.join(&room, &room)
}

/// The formula of which this is the [`qbf_board`], if it is one.
pub(crate) fn qbf_of(board: &Board) -> Option<Qbf> {
    let literal = |vertex| board.name(vertex).split_once('_')?.0.parse::<Literal>().ok();
    let has = |name: String| board.find(&name).is_some();
    let variables: BTreeSet<_> =
        board.vertices().filter_map(literal).filter(|&literal| literal > 0).collect();
    let (mut qbf, n) = (Qbf::default(), variables.len());
    for place in 1..=n {
        let is_set = |&&i: &&Literal| has(literal_vertex(i, place)) && has(format!("x{i}_{}", place - 1));
        let &i = variables.iter().find(is_set)?;
        qbf.bind(if has(format!("w+{i}")) { Quantifier::ForAll } else { Quantifier::Exists }, i);
    }
    qbf.matrix = Cnf::at_the_doors(board, literal)?;
    qbf.matrix.clauses.iter().flatten().all(|literal| variables.contains(&literal.abs())).then_some(())?;
    qbf_board(&qbf).ok()?.board().has_the_arcs_of(board).then_some(qbf)
}
