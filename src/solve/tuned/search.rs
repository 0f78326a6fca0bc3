//! The exact search: depth first over beliefs, with dominance, bounds and cores.
//!
//! A lost belief is stored as its *core*: only the vertices that the refutation of some move used.
//! That is exact, since the same refutations work from the core, and it lets one entry answer many
//! beliefs. The best moves are refuted first, and later refutations keep inside the core if they can.
//!
//! Threads all start at the root and share the tables. One that finds another inside a position
//! takes the next position first, and comes back later (Weill's ABDADA).

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use multiversion::multiversion;

use super::Solver;
use super::arena::{Node, Turn};
use super::knowledge::{HASHER, Known};
use crate::game::{Round, Seeker, Team};
use crate::limits::{Budget, Stop};
use crate::solve::Technique;
use crate::subset::Set;

/// The exact value of a position for the rounds that were left.
pub(super) enum Value<S> {
    /// The seekers capture within this many more rounds, which may not be the least number.
    Won(Round),
    /// They cannot, already with this part of the belief.
    Lost(S),
}

/// The positions that some thread is inside. It steers only the order of work, so it may err.
pub(super) struct Busy(Box<[AtomicU64]>);

impl Busy {
    pub fn new(threads: usize) -> Self {
        Self((0..if threads > 1 { 1 << 12 } else { 0 }).map(|_| AtomicU64::new(0)).collect())
    }

    /// Runs `work` on `node`, unless `may_defer` and another thread is there.
    #[inline(always)]
    pub fn enter<S: Set, T>(&self, node: &Node<S>, may_defer: bool, work: impl FnOnce() -> T) -> Option<T> {
        if self.0.is_empty() {
            return Some(work());
        }
        let hash = HASHER.hash_one(node);
        let slot = &self.0[hash as usize % self.0.len()];
        if may_defer && slot.load(Relaxed) == hash {
            return None;
        }
        slot.store(hash, Relaxed);
        let result = work();
        slot.store(0, Relaxed);
        Some(result)
    }
}

struct Search<'a, S: Set> {
    solver: &'a Solver<S>,
    budget: &'a Budget,
    busy: &'a Busy,
    /// The seekers' moves that may still be looked at.
    fuel: u64,
}

/// How many of the seekers' moves are sorted together, for a team of under eight. Wider turns are
/// taken in batches.
const BATCH: usize = 1 << 14;
/// How much more a vertex weighs for each round that the all-show table lets the hider survive there.
const GROWTH: f32 = 1.3;

/// The value of `root`, with the seekers to move and `left` rounds after this one. It stops with
/// [`Stop::Time`] when a thread has looked at `fuel` moves, and takes from `fuel` what was used.
pub(super) fn solve<S: Set>(
    solver: &Solver<S>,
    root: &Node<S>,
    left: Round,
    fuel: &mut u64,
    budget: &Budget,
) -> Result<Value<S>, Stop> {
    let busy = Busy::new(budget.threads());
    let (value, unused) = budget.race(|_, budget| {
        let mut search = Search { solver, budget, busy: &busy, fuel: *fuel };
        recall(&mut search, root, left).map(|value| (value, search.fuel))
    })?;
    *fuel = unused;
    Ok(value)
}

/// [`seekers_turn`], unless the tables know the answer.
fn recall<S: Set>(search: &mut Search<S>, node: &Node<S>, left: Round) -> Result<Value<S>, Stop> {
    match search.solver.knowledge.probe_node(&search.solver.arena.game, node, left) {
        Known::Lost(core) => Ok(Value::Lost(core)),
        Known::Open { open, needs } if open.is_empty() && !node.set.is_empty() => Ok(Value::Won(needs)),
        Known::Open { .. } => seekers_turn(search, node, left),
    }
}

/// Tries every move of the seekers, best first, and records the result.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn seekers_turn<S: Set>(search: &mut Search<S>, node: &Node<S>, left: Round) -> Result<Value<S>, Stop> {
    let Solver { arena, knowledge, .. } = search.solver;
    let won = |needs, next: &[Seeker]| {
        knowledge.add_won(&arena.game, node, needs, next);
        Ok(Value::Won(needs))
    };
    let mut core = arena.empty();
    if left == 0 && node.round > 0 && node.set.len() as usize > node.team.len() {
        // k seekers cannot stand on k + 1 vertices.
        core = S::of(arena.vertices, node.set.iter().take(node.team.len() + 1));
    } else {
        let mut moves = arena.next_teams(node, search.budget)?;
        let size = BATCH / (1 + arena.game.seeker_count() / 8);
        loop {
            let batch: Vec<Team> = moves.by_ref().take(size).collect();
            search.fuel = search.fuel.checked_sub(batch.len() as u64).ok_or(Stop::Time)?;
            let mut order = Vec::with_capacity(batch.len());
            for (index, next) in batch.iter().enumerate() {
                let rest = node.set.clone().without(next);
                if rest.is_empty() {
                    return won(0, next);
                }
                if index.is_multiple_of(if S::FIXED { 1024 } else { 4 }) {
                    search.budget.check()?;
                }
                let freedom = if left == 0 { 0 } else { freedom(search.solver, &rest, node, next) };
                order.push((freedom, index as u32));
            }
            order.sort_unstable();
            let (first_pass, mut done) = (order.len(), 0);
            while let Some(&(freedom, index)) = order.get(done) {
                if done % if S::FIXED { 256 } else { 4 } == 3 {
                    search.budget.check()?;
                }
                let next = &batch[index as usize];
                match hider_turn(
                    search,
                    &node.after_seekers(next),
                    left,
                    &core,
                    (1..first_pass).contains(&done),
                )? {
                    Some(Value::Won(needs)) => return won(needs, next),
                    Some(Value::Lost(used)) => core.add_all(&used),
                    None => order.push((freedom, index)),
                }
                done += 1;
            }
            if batch.len() < size {
                break;
            }
        }
    }
    if !search.solver.uses(Technique::Cores) {
        core = node.set.clone();
    }
    knowledge.add_lost(&arena.game, node, core.clone(), left);
    Ok(Value::Lost(core))
}

/// How much room a move leaves the hider: the next belief, and how far it lies from the seekers.
#[inline(always)]
fn freedom<S: Set>(solver: &Solver<S>, rest: &S, node: &Node<S>, next: &[Seeker]) -> u32 {
    if let Some(table) = solver.guide() {
        return table.hardness(next, rest, GROWTH).to_bits();
    }
    let moved = solver.arena.unblocked(solver.arena.spread(rest, node.reserve), next);
    2 * moved.len() + solver.walks.remoteness(moved, next)
}

/// The value with the hider to move. A lost part grows from `core`, the caller's core so far.
/// `None` means that another thread is at work here, which only `may_defer` allows.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn hider_turn<S: Set>(
    search: &mut Search<S>,
    node: &Node<S>,
    left: Round,
    core: &S,
    may_defer: bool,
) -> Result<Option<Value<S>>, Stop> {
    let solver = search.solver;
    let arena = &solver.arena;
    let kept = core.clone().and(&node.set);
    if let Some((used, _)) = solver.bound(node, left, &kept) {
        return Ok(Some(Value::Lost(used)));
    }
    let lost = |turn: &Turn<S>, target: &S| {
        Some(Value::Lost(arena.origins(turn.channel, target, &node.set, kept.clone())))
    };
    let mut turns = arena.turns(node);
    // With no legal move, he is caught in the coming round.
    let mut slowest = 1;
    for turn in &mut turns {
        let rounds = turn.round - node.round;
        let Some(left) = left.checked_sub(rounds) else { return Ok(lost(turn, &turn.set)) };
        match solver.knowledge.probe(&arena.game, &node.team, turn, left, &arena.reached(turn, &kept)) {
            Known::Lost(target) => return Ok(lost(turn, &target)),
            Known::Open { open, needs } => (turn.set, slowest) = (open, slowest.max(rounds + needs)),
        }
    }
    let mut choices = Vec::new();
    for (index, turn) in turns.iter().enumerate().filter(|(_, turn)| !turn.set.is_empty()) {
        let reached = arena.reached(turn, &kept);
        for set in arena.choices(turn) {
            let appeal = if turn.shown || turns.len() > 1 { appeal(solver, &set, &node.team) } else { 0 };
            choices.push((std::cmp::Reverse(appeal + 2 * u32::from(set.is_subset(&reached))), index, set));
        }
    }
    choices.sort_by_key(|&(appeal, ..)| appeal);
    let (first_pass, mut done) = (choices.len(), 0);
    while let Some(choice) = choices.get(done) {
        let turn = &turns[choice.1];
        let after =
            Node { round: turn.round, team: node.team.clone(), reserve: turn.reserve, set: choice.2.clone() };
        let (rounds, busy) = (turn.round - node.round, search.busy);
        let deeper = || {
            let visit = if done == 0 { seekers_turn } else { recall };
            stacker::maybe_grow(128 << 10, 8 << 20, || visit(search, &after, left - rounds))
        };
        match busy.enter(&after, if done == 0 { may_defer } else { done < first_pass }, deeper).transpose()? {
            Some(Value::Lost(target)) => return Ok(lost(turn, &target)),
            Some(Value::Won(needs)) => slowest = slowest.max(rounds + needs),
            None if done == 0 => return Ok(None),
            None => choices.push(choice.clone()),
        }
        done += 1;
    }
    Ok(Some(Value::Won(slowest)))
}

/// How good a belief looks for the hider: large, with many ways on, and far from the seekers.
#[inline(always)]
pub(super) fn appeal<S: Set>(solver: &Solver<S>, set: &S, team: &[Seeker]) -> u32 {
    let forward = &solver.arena.ordinary().forward;
    if let Some(table) = solver.guide() {
        return (4.0 * table.hardness(team, set, 1.0) + table.hardness(team, &forward.image(set), 1.0))
            as u32;
    }
    solver.walks.remoteness(forward.image(set), team)
        + 2 * solver.walks.remoteness(set.clone(), team)
        + set.len()
}
