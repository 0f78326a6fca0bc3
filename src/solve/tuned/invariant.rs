//! Picks out of the tables the lost beliefs that a proof of the hider's escape needs.
//!
//! From the start, each move of the seekers is matched with a bound or a lost belief, and one that
//! is already taken is preferred. Each belief taken is then treated in the same way.

use parking_lot::Mutex;

use super::Solver;
use super::arena::Node;
use super::knowledge::Lost;
use crate::game::{Round, Side, rounds_after};
use crate::limits::{Budget, Stop};
use crate::solve::bounds::Bound;
use crate::solve::engines::{Engines, Invariant};
use crate::subset::Set;

/// A lost position with the seekers to move, and the rounds that the hider survives after it.
type Fact<S> = (Node<S>, Round);

pub(super) fn extract<S: Set>(
    solver: &Solver<S>,
    root: &Node<S>,
    left: Round,
    budget: &Budget,
) -> Result<Invariant, Stop> {
    let certificate = solver.knowledge.new_certificate();
    let (mut invariant, mut bounds) = (Invariant::default(), Vec::new());
    let mut fresh = vec![(root.clone(), left)];
    while !fresh.is_empty() {
        let waiting = Mutex::new(fresh.iter());
        let workers = if fresh.len() < 16 { budget.with_threads(1) } else { budget.clone() };
        let found = workers.fan_out(|_| {
            let mut taker = Taker { solver, certificate, facts: Vec::new(), bounds: Vec::new() };
            let next = || waiting.lock().next();
            while let Some((node, survives)) = next() {
                taker.support(node, *survives, budget)?;
            }
            Ok((taker.facts, taker.bounds))
        });
        let started = fresh.drain(..).filter(|(node, _)| node.round > 0);
        invariant.facts.extend(started.map(|(node, survives)| (node.position(Side::Seekers), survives)));
        for part in found {
            let (facts, used): (Vec<_>, Vec<_>) = part?;
            fresh.extend(facts);
            bounds.extend(used);
        }
        budget.report(|| format!("writing the proof: {} facts", invariant.facts.len()));
    }
    let counted = (0..solver.counting.len()).filter(|&region| bounds.contains(&Bound::Counting(region)));
    invariant.regions = counted.map(|region| solver.counting.order(region).to_vec()).collect();
    let cuts = solver.segments.cuts().enumerate();
    invariant.segments =
        cuts.filter(|&(index, _)| bounds.contains(&Bound::Segments(index))).map(|(_, cut)| cut).collect();
    invariant.all_show = if bounds.contains(&Bound::Table) { solver.table_rounds() } else { 0 };
    Ok(invariant)
}

struct Taker<'a, S: Set> {
    solver: &'a Solver<S>,
    certificate: u32,
    facts: Vec<Fact<S>>,
    bounds: Vec<Bound>,
}

impl<S: Set> Taker<'_, S> {
    fn support(&mut self, node: &Node<S>, survives: Round, budget: &Budget) -> Result<(), Stop> {
        if survives == 0 && node.round > 0 && node.set.len() as usize > node.team.len() {
            return Ok(());
        }
        for (count, next) in self.solver.arena.next_teams(node, budget)?.enumerate() {
            if count % 64 == 0 {
                budget.check()?;
            }
            let after = node.after_seekers(&next);
            match self.solver.bound(&after, survives, &after.set) {
                Some((_, bound)) if self.bounds.contains(&bound) => {}
                Some((_, bound)) => self.bounds.push(bound),
                None if self.take(&after, survives, true) || self.take(&after, survives, false) => {}
                // Only a checkpoint or a part that was tampered with can leave such a gap.
                None => return Err(Stop::Exhausted),
            }
        }
        Ok(())
    }

    /// Looks for a lost belief that the hider can move into, among the `taken` ones or all.
    fn take(&mut self, node: &Node<S>, left: Round, taken: bool) -> bool {
        let Solver { arena, knowledge, .. } = self.solver;
        arena.turns(node).iter().any(|turn| {
            let Some(left) = rounds_after(left, turn.round - node.round) else { return true };
            let fits = |lost: &&mut Lost<S>| {
                (!taken || lost.taken_by == self.certificate)
                    && lost.set.is_subset(&turn.set)
                    && lost.survives >= left
                    && turn.reserve.covers(lost.reserve)
            };
            let found = knowledge.with(arena.game.phase(turn.round), &node.team, |chains| {
                let lost =
                    chains.lost.iter_mut().filter(fits).min_by_key(|lost| (lost.set.len(), lost.survives))?;
                if std::mem::replace(&mut lost.taken_by, self.certificate) != self.certificate {
                    let fact = Node {
                        round: lost.round,
                        team: node.team.clone(),
                        reserve: lost.reserve,
                        set: lost.set.clone(),
                    };
                    self.facts.push((fact, lost.survives));
                }
                Some(())
            });
            found.flatten().is_some()
        })
    }
}
