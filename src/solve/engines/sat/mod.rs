//! The SAT engine, for seekers who see nothing, may share and have no tickets.
//!
//! Landmarks pin the team down in as many rounds as they can, and CaDiCaL decides an exact encoding
//! of the plays that are left. With no pin, that is the textbook encoding.

mod cadical;
mod landmarks;

use super::{Bid, Evidence, Profile, Report, Resumable, Task, Workspace};
use crate::game::{Bracket, Game, Round};
use crate::graphs::{Board, Vertex};
use crate::limits::{Budget, Halt, Limits, Work};
use crate::proof::refutation::{Inference, Refutation, Unrolled, encode};
use crate::proof::scopes;
use crate::reduce::Placements;
use crate::solve::{Engine, Technique};
use crate::subset::Set;
use cadical::{Cadical, Solution};
use landmarks::Pinning;

#[derive(Default)]
pub(crate) struct Sat {
    /// Whether the engine should go first; asked when first needed.
    leads: Option<bool>,
    begun: Option<Attempt>,
}

impl<S: Set> Resumable<S> for Sat {
    fn profile(&self) -> Profile {
        let runs_under = &[Engine::Auto, Engine::Sat];
        Profile { name: Engine::Sat, runs_under, technique: Some(Technique::Sat), scope: scopes::REFUTATION }
    }

    fn bid(&mut self, task: &Task, workspace: &Workspace<S>) -> Bid {
        let Some(last) = workspace.game().last_round().filter(|_| task.root.round == 0) else {
            return Bid::WAIT;
        };
        if *self
            .leads
            .get_or_insert_with(|| task.options.engine == Engine::Sat || suits(workspace.game(), last))
        {
            return Bid { share: 1e5, least: LEADING_SLICE };
        }
        // Writing the formula cannot be put down, so it waits until it has earned that much.
        let moves = workspace.moves.reach.size().saturating_mul(1 + workspace.game().seeker_count());
        Bid {
            share: 0.05,
            least: LEAST_SLICE.max((moves as Work).saturating_mul(CELL_WORK * Work::from(task.latest))),
        }
    }

    fn resume(&mut self, task: &Task, workspace: &mut Workspace<S>, budget: &Budget) -> Result<Report, Halt> {
        let begun = self.begun.take().filter(|begun| (task.earliest..=task.latest).contains(&begun.horizon));
        let new = || Attempt::new(workspace.game(), task.latest, task.options.certificate, budget);
        let mut attempt = begun.map_or_else(new, Ok)?;
        let horizon = attempt.horizon;
        Ok(match attempt.advance(budget)? {
            None => {
                self.begun = Some(attempt);
                Report::Paused
            }
            Some(Solved::Survives(proof)) => {
                Report::Proved(Bracket::after(horizon), Evidence::Refutation(proof))
            }
            Some(Solved::Captured(moves)) => Report::stored(replay(workspace, &moves, horizon, budget)?),
        })
    }
}

/// Takes the moves of a model into the store, which believes them only if they capture by `horizon`.
fn replay<S: Set>(
    workspace: &Workspace<S>,
    moves: &[Vec<Vertex>],
    horizon: Round,
    budget: &Budget,
) -> Result<Bracket, Halt> {
    let round = workspace.adopt_list(moves, horizon, budget)?;
    round.map(Bracket::by).ok_or_else(|| Halt::fault("the moves of a SAT model do not catch the hider"))
}

#[derive(Debug)]
enum Solved {
    /// The seekers' positions in the instance's order, before round 1 and after each round.
    Captured(Vec<Vec<Vertex>>),
    /// No capture is certain through the horizon; with the proof, if it was asked for.
    Survives(Option<Refutation>),
}

/// The question whether the seekers can be sure of a capture by one round.
struct Attempt {
    horizon: Round,
    /// The steps of the refutation, if one is wanted.
    steps: Option<Vec<Inference>>,
    /// `None` if the steps alone show that the hider escapes.
    search: Option<(Cadical, Placements)>,
}

impl Attempt {
    fn new(game: &Game, horizon: Round, want_proof: bool, budget: &Budget) -> Result<Self, Halt> {
        budget.report(|| format!("sat: landmarks through round {horizon}"));
        let unrolled = Unrolled::new(game, horizon, usize::MAX, budget)?;
        budget.count(CELL_WORK * (unrolled.seekers.len() + unrolled.hider.len()) as Work);
        let mut pinning = Pinning::start(&unrolled, budget)?;
        pinning.finish()?;
        let Pinning { deduction, steps, .. } = pinning;
        let mut attempt = Self { horizon, steps: want_proof.then_some(steps), search: None };
        if !deduction.facts.escapes() {
            let (cnf, tracks) = encode(&unrolled, &deduction.facts.known, budget)?;
            budget.report(|| format!("sat: {} clauses through round {horizon}", cnf.len()));
            let placements = Placements::new(&unrolled, &deduction.facts.known, &tracks);
            attempt.search = Some((Cadical::new(cnf, want_proof, budget)?, placements));
        }
        Ok(attempt)
    }

    /// Searches for as much work as the budget has left. `None` says that there is more to do.
    fn advance(&mut self, budget: &Budget) -> Result<Option<Solved>, Halt> {
        let lrat = match &mut self.search {
            None => Some(String::new()),
            Some((cadical, placements)) => match cadical.advance(budget)? {
                None => return Ok(None),
                Some(Solution::Unsatisfiable(lrat)) => lrat,
                Some(Solution::Model(values)) => {
                    let moves = placements.read(|variable| values[variable as usize]).map_err(Halt::fault)?;
                    return Ok(Some(Solved::Captured(moves)));
                }
            },
        };
        Ok(Some(Solved::Survives(
            self.steps.take().zip(lrat).map(|(steps, lrat)| Refutation { steps, lrat }),
        )))
    }
}

/// The work of unrolling one cell and drawing its consequences.
const CELL_WORK: Work = 100;
const LEAST_SLICE: Work = 50_000_000;
const LEADING_SLICE: Work = 30_000_000_000;

/// Smaller teams have so few joint moves that explicit search goes first.
const LEAST_TEAM: usize = 3;

/// [`suits`] looks for landmarks only in a game with at most this many cells on each side.
const QUICK_CELLS: usize = 1 << 16;

/// Whether this engine should go first: landmarks pin the whole team down in the last round. Where
/// that would take over some milliseconds to find out, a board that leads one way is taken to do.
fn suits(game: &Game, last: Round) -> bool {
    if game.seeker_count() < LEAST_TEAM || game.rules().seekers_fly {
        return false;
    }
    let (board, budget) = (game.board(), Limits::new().memory(u64::MAX).start());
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

#[cfg(test)]
mod tests;
