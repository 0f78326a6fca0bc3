//! Finds wins for the seekers without trying all their moves: a beam proposes a few lines up to the
//! next thing that they see, and every turn of the hider there must be answered in the same way.
//! What it finds is a full strategy, and so a proof. When it fails, that proves nothing.

use super::Solver;
use super::arena::Node;
use super::beam::{Beam, Proposal};
use super::effort::Effort;
use super::judge::Judge;
use super::knowledge::{HASHER, Known};
use super::search::Busy;
use crate::game::{Round, Team};
use crate::limits::{Budget, Stop};
use crate::subset::Set;

/// How a line of the seekers fared.
enum Fate<S> {
    /// They capture within this many rounds.
    Won(Round),
    /// No win was found, because of this next belief if one is to blame.
    Foiled(Option<S>),
}

struct Chase<'a, S: Set> {
    solver: &'a Solver<S>,
    budget: &'a Budget,
    busy: &'a Busy,
    /// The positions on the way here, which it would be idle to come back to.
    path: Vec<u64>,
    /// The widths of all beams so far, added up.
    work: u64,
}

/// How far the beam looks when only its first move will be played.
const LOOKAHEAD: Round = 3;
/// The weight, in ranking the other lines, of a belief that has foiled one.
const BLAME: f32 = 3.0;

/// The rounds after this one within which the seekers capture, if a win in `left` is found.
pub(super) fn attempt<S: Set>(
    solver: &Solver<S>,
    root: &Node<S>,
    left: Round,
    effort: Effort,
    budget: &Budget,
) -> Result<Option<Round>, Stop> {
    let busy = Busy::new(budget.threads());
    let chase = |budget: &Budget| {
        Chase { solver, budget, busy: &busy, path: Vec::new(), work: 0 }.attack(root, left, effort)
    };
    if solver.arena.game.is_blind() {
        // There is one line to find, so the threads share the beam.
        chase(budget)
    } else {
        budget.race(|_, budget| chase(&budget.with_threads(1)))
    }
}

/// A good move from `node`, with no promise. It looks a few rounds ahead, as widely as `effort` says.
pub(super) fn guess<S: Set>(
    solver: &Solver<S>,
    node: &Node<S>,
    effort: Effort,
    budget: &Budget,
) -> Result<Team, Stop> {
    let last = solver.arena.game.schedule().last();
    let rounds = last.map_or(LOOKAHEAD, |last| LOOKAHEAD.min(last - node.round + 1));
    let beam = Beam { solver, style: effort.style(), width: effort.width(), budget };
    let first = |rounds| Ok(beam.lines(node, rounds, 1)?.into_iter().flat_map(|best| best.line).next());
    first(rounds)?.map_or_else(|| first(1)?.ok_or(Stop::Exhausted), Ok)
}

/// Whether the seekers choose again after each ticket that they see, or only after a show. While the
/// hider can hide his tickets, looking at them multiplies the work and seldom helps.
fn heeds_tickets<S>(node: &Node<S>, effort: Effort) -> bool {
    node.reserve.doubles == 0 && (node.reserve.black == 0 || effort.raised >= 2)
}

impl<S: Set> Chase<'_, S> {
    /// Follows the best line, and others as long as the way here has `detours` to spare.
    fn attack(&mut self, node: &Node<S>, left: Round, effort: Effort) -> Result<Option<Round>, Stop> {
        let Solver { arena, knowledge, ranges, failures, .. } = self.solver;
        match knowledge.probe_node(&arena.game, node, left) {
            Known::Lost(_) => return Ok(None),
            Known::Open { open, needs } if open.is_empty() => return Ok(Some(needs)),
            Known::Open { .. } => {}
        }
        let id = HASHER.hash_one((arena.game.phase(node.round), &node.team, node.reserve, &node.set));
        if self.path.contains(&id) || failures.contains(id, left, effort) {
            return Ok(None);
        }
        self.path.push(id);
        self.work += effort.width() as u64;
        let tries = effort.tries();
        let (mut proposals, mut needs) = (self.proposals(node, left, effort)?, None);
        for tried in 0..tries.min(proposals.len()) {
            let best = (0..proposals.len()).min_by_key(|&index| proposals[index].room.to_bits()).unwrap_or(0);
            let line = proposals.swap_remove(best).line;
            let mut onward = effort;
            onward.detours -= u32::from(tried > 0);
            match stacker::maybe_grow(128 << 10, 8 << 20, || self.follow(node, &line, left, onward))? {
                Fate::Won(rounds) => {
                    needs = Some(rounds);
                    break;
                }
                // The next best line is much like this one, so prefer one that does better there.
                Fate::Foiled(Some(culprit)) if tried + 1 < tries => {
                    let mut judge = Judge::new(arena, ranges, effort.style(), node.reserve);
                    for Proposal { line, room, next } in &mut proposals {
                        let team = line.last().map_or(&node.team, |team| team);
                        *room += BLAME * judge.room(team, &culprit.clone().and(next));
                    }
                }
                Fate::Foiled(_) => {}
            }
        }
        self.path.pop();
        if needs.is_none() {
            failures.insert(id, left, effort);
        }
        Ok(needs)
    }

    /// [`Chase::attack`], with more and more effort while that costs less than twice the `invested` work
    /// that a failure would waste.
    fn insist(
        &mut self,
        node: &Node<S>,
        left: Round,
        mut effort: Effort,
        invested: u64,
    ) -> Result<Option<Round>, Stop> {
        let start = self.work;
        loop {
            let needs = self.attack(node, left, effort)?;
            let next = 3 * (self.work - start).max(effort.width() as u64);
            if needs.is_some() || next > 2 * invested || effort.level >= Effort::HIGHEST {
                return Ok(needs);
            }
            effort = effort.raise();
        }
    }

    /// Lines that hold whatever the hider does along them.
    fn proposals(&self, node: &Node<S>, left: Round, effort: Effort) -> Result<Vec<Proposal<S>>, Stop> {
        let (solver, arena) = (self.solver, &self.solver.arena);
        let beam = Beam { solver, style: effort.style(), width: effort.width(), budget: self.budget };
        let wanted = if effort.tries() == 1 { 1 } else { effort.width() };
        // A line assumes single moves, so it cannot be played blindly against a double move.
        let doubles = node.reserve.doubles > 0;
        if !(doubles || heeds_tickets(node, effort) && arena.tickets_tell(node.reserve)) {
            return beam.lines(node, left + 1, wanted);
        }
        let mut proposals = beam.lines(node, LOOKAHEAD.min(left + 1), wanted)?;
        if !doubles && proposals.first().is_some_and(|best| best.next.is_empty()) {
            proposals.truncate(1);
            return Ok(proposals);
        }
        let mut firsts: Vec<Proposal<S>> = Vec::new();
        for Proposal { mut line, room, .. } in proposals {
            line.truncate(1);
            if firsts.iter().all(|first| first.line != line) {
                firsts.push(Proposal { line, room, next: arena.all.clone() });
            }
        }
        Ok(firsts)
    }

    /// Plays `line` against every move of the hider at once, and records it if its end is won.
    fn follow(
        &mut self,
        root: &Node<S>,
        line: &[Team],
        left: Round,
        effort: Effort,
    ) -> Result<Fate<S>, Stop> {
        let (nodes, end) = self.solver.along(root, line, self.budget)?;
        Ok(match self.answer(&end, left - (end.round - root.round), effort)? {
            Fate::Won(needs) => Fate::Won(self.solver.record_line(&nodes, line, needs)),
            foiled => foiled,
        })
    }

    /// Answers every turn of the hider from `node`, the hardest first.
    fn answer(&mut self, node: &Node<S>, left: Round, effort: Effort) -> Result<Fate<S>, Stop> {
        let Solver { arena, knowledge, ranges, .. } = self.solver;
        if node.set.is_empty() {
            return Ok(Fate::Won(0));
        }
        if let Some((part, _)) = self.solver.bound(node, left, &node.set) {
            return Ok(Fate::Foiled(Some(arena.spread(&part, node.reserve))));
        }
        let (mut choices, mut slowest) = (Vec::new(), 1);
        for mut turn in if heeds_tickets(node, effort) { arena.turns(node) } else { arena.merged_turns(node) }
        {
            let rounds = turn.round - node.round;
            let Some(left) = left.checked_sub(rounds) else { return Ok(Fate::Foiled(None)) };
            match knowledge.probe(&arena.game, &node.team, &turn, left, &turn.set) {
                Known::Lost(core) => return Ok(Fate::Foiled(Some(core))),
                Known::Open { open, needs } => (turn.set, slowest) = (open, slowest.max(rounds + needs)),
            }
            let after = |set| Node { round: turn.round, team: node.team.clone(), reserve: turn.reserve, set };
            choices.extend(arena.choices(&turn).into_iter().filter(|set| !set.is_empty()).map(after));
        }
        let mut judge = Judge::new(arena, ranges, effort.style(), node.reserve);
        choices.sort_by_cached_key(|after| std::cmp::Reverse(judge.room(&node.team, &after.set).to_bits()));
        let (first_pass, mut done, start) = (choices.len(), 0, self.work);
        while let Some(after) = choices.get(done) {
            let (rounds, busy) = (after.round - node.round, self.busy);
            match busy
                .enter(after, done < first_pass, || {
                    self.insist(after, left - rounds, effort, self.work - start)
                })
                .transpose()?
            {
                Some(Some(needs)) => slowest = slowest.max(rounds + needs),
                Some(None) => return Ok(Fate::Foiled(Some(after.set.clone()))),
                None => choices.push(after.clone()),
            }
            done += 1;
        }
        Ok(Fate::Won(slowest))
    }
}
