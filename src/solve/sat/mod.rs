//! The SAT engine, for seekers who see nothing, may share and have no tickets.
//!
//! Landmarks pin the team down in as many rounds as they can, and CaDiCaL decides an exact encoding
//! of the plays that are left. With no pin, that is the textbook encoding.

mod cadical;
mod landmarks;

use cadical::Solution;
use landmarks::Pinning;

use crate::game::{Game, Round};
use crate::graphs::{Board, Vertex};
use crate::limits::{Budget, Limits, Stop};
use crate::proof::refutation::{Refutation, Unrolled, encode};
use crate::reduce::capture_round;

/// Smaller teams have so few joint moves that explicit search goes first.
const LEAST_TEAM: usize = 3;

/// [`suits`] looks for landmarks only in a game with at most this many cells on each side.
const QUICK_CELLS: usize = 1 << 16;

#[derive(Debug)]
pub(crate) enum Answer {
    /// The seekers' positions in the instance's order, before round 1 and after each round up to the
    /// capture. That is no later than the horizon, but need not be the earliest.
    Captured(Vec<Vec<Vertex>>),
    /// No capture is certain through the horizon; with the proof, if it was asked for.
    Survives(Option<Refutation>),
}

fn applies(game: &Game) -> bool {
    game.is_blind() && game.seekers_are_simple()
}

/// Whether this engine should go first: landmarks pin the whole team down in the last round. Where
/// that would take over some milliseconds to find out, a board that leads one way is taken to do.
pub(crate) fn suits(game: &Game) -> bool {
    let Some(last) = game.schedule().last().filter(|_| applies(game) && game.seeker_count() >= LEAST_TEAM)
    else {
        return false;
    };
    let (board, budget) = (game.board(), Limits::new().start());
    let small = board.len() <= QUICK_CELLS;
    let settles = |pinning: Pinning| pinning.has_pinned() || pinning.deduction.facts.escapes();
    match small.then(|| Unrolled::new(game, last, QUICK_CELLS, &budget)) {
        Some(Ok(unrolled)) => Pinning::start(&unrolled, &budget).is_ok_and(settles),
        _ => !game.rules().seekers_may_pass && leads_one_way(board),
    }
}

/// Whether most vertices cannot be reached from any cycle.
fn leads_one_way(board: &Board) -> bool {
    let mut ways_in = vec![0_u32; board.len()];
    board.vertices().flat_map(|from| board.arcs(from)).for_each(|&(to, _)| ways_in[to as usize] += 1);
    let mut sources: Vec<Vertex> = board.vertices().filter(|&vertex| ways_in[vertex as usize] == 0).collect();
    let mut peeled = 0;
    while let Some(from) = sources.pop() {
        peeled += 1;
        for &(to, _) in board.arcs(from) {
            ways_in[to as usize] -= 1;
            sources.extend((ways_in[to as usize] == 0).then_some(to));
        }
    }
    2 * peeled > board.len()
}

/// Decides whether the seekers can be sure of a capture by round `horizon`, which the schedule must
/// reach. A game to which the engine does not apply is [`Stop::Exhausted`].
pub(crate) fn decide(game: &Game, horizon: Round, want_proof: bool, budget: &Budget) -> Result<Answer, Stop> {
    if !applies(game) {
        return Err(Stop::Exhausted);
    }
    budget.report(|| format!("sat: landmarks through round {horizon}"));
    let unrolled = Unrolled::new(game, horizon, usize::MAX, budget)?;
    let mut pinning = Pinning::start(&unrolled, budget)?;
    pinning.finish()?;
    let Pinning { deduction, steps, .. } = pinning;
    if deduction.facts.escapes() {
        return Ok(Answer::Survives(want_proof.then(|| Refutation { steps, lrat: String::new() })));
    }
    let known = deduction.facts.known();
    let (cnf, tracks) = encode(&unrolled, known, budget)?;
    budget.report(|| format!("sat: {} clauses through round {horizon}", cnf.len()));
    match cadical::solve(cnf, want_proof, budget)? {
        Solution::Unsatisfiable(lrat) => Ok(Answer::Survives(lrat.map(|lrat| Refutation { steps, lrat }))),
        Solution::Model(values) => {
            let moves = tracks.moves(&unrolled, known, |variable| values[variable as usize]);
            let mut moves = moves.expect("a model puts each track on one cell");
            let round = capture_round(game, &moves).expect("a model stops every walk of the hider");
            moves.truncate(round as usize + 1);
            Ok(Answer::Captured(moves))
        }
    }
}

#[cfg(test)]
mod tests;
