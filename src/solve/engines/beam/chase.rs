//! One attempt at a strategy: a beam proposes a few lines up to the next thing that the seekers see,
//! and every turn of the hider there must be answered in the same way.

use super::effort::Effort;
use super::judge::Judge;
use super::lines::{Beam, Proposal};
use super::{Experience, LOOKAHEAD};
use crate::game::{Round, Team};
use crate::limits::{Budget, Meter, Stop};
use crate::solve::engines::Workspace;
use crate::solve::engines::busy::Busy;
use crate::solve::hashing::HASHER;
use crate::solve::moves::Node;
use crate::solve::store::{Known, Sifted};
use crate::subset::Set;

/// How a line of the seekers fared.
enum Fate<S> {
    /// They capture within this many rounds.
    Won(Round),
    /// No win was found, because of this next belief if one is to blame.
    Foiled(Option<S>),
}

struct Chaser<'a, S: Set> {
    workspace: &'a Workspace<S>,
    meter: Meter<'a>,
    busy: &'a Busy,
    /// The positions on the way here, which it would be idle to come back to.
    path: Vec<u64>,
    /// The widths of all beams so far, added up.
    widths: u64,
}

/// The weight, in ranking the other lines, of a belief that has foiled one.
const BLAME: f32 = 3.0;

/// The rounds after this one within which the seekers capture, if a win in `left` is found.
pub(super) fn attempt<S: Set>(
    workspace: &Workspace<S>,
    root: &Node<S>,
    left: Round,
    effort: Effort,
    budget: &Budget,
) -> Result<Option<Round>, Stop> {
    let busy = Busy::new(budget.threads());
    budget.race(|budget| {
        Chaser { workspace, meter: Meter::new(budget), busy: &busy, path: Vec::new(), widths: 0 }
            .attack(root, left, effort)
    })
}

/// Whether the seekers choose again after each ticket that they see, or only after a show. While the
/// hider can hide his tickets, looking at them multiplies the work and seldom helps.
fn heeds_tickets<S>(node: &Node<S>, effort: Effort) -> bool {
    node.reserve.doubles == 0 && (node.reserve.black == 0 || effort.raised >= 2)
}

impl<S: Set> Chaser<'_, S> {
    /// Follows the best line, and others as long as the way here has `detours` to spare.
    fn attack(&mut self, node: &Node<S>, left: Round, effort: Effort) -> Result<Option<Round>, Stop> {
        let Workspace { moves, store, experience: Experience { ranges, failures, .. }, .. } = self.workspace;
        self.meter.spend(300)?;
        match store.probe_node(node, left, &mut self.meter) {
            Known::Lost(_) => return Ok(None),
            Known::Open { open, needs } if open.is_empty() => return Ok(Some(needs)),
            Known::Open { .. } => {}
        }
        let id = HASHER.hash_one((moves.game.phase(node.round), &node.team, node.reserve, &node.set));
        if self.path.contains(&id) || failures.contains(id, left, effort) {
            return Ok(None);
        }
        self.path.push(id);
        self.widths += effort.width() as u64;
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
                    let mut judge = Judge::new(moves, ranges, effort.style(), node.reserve);
                    for Proposal { line, room, next } in &mut proposals {
                        let team = line.last().map_or(&node.team, |team| team);
                        *room += BLAME * judge.room(team, &culprit.clone().and(next));
                        self.meter.count(2 * judge.work());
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

    /// [`Chaser::attack`], with more and more effort while that costs less than twice the `invested` work
    /// that a failure would waste.
    fn insist(
        &mut self,
        node: &Node<S>,
        left: Round,
        mut effort: Effort,
        invested: u64,
    ) -> Result<Option<Round>, Stop> {
        let start = self.widths;
        loop {
            let needs = self.attack(node, left, effort)?;
            let next = 3 * (self.widths - start).max(effort.width() as u64);
            if needs.is_some() || next > 2 * invested || effort.level >= Effort::HIGHEST {
                return Ok(needs);
            }
            effort = effort.raise();
        }
    }

    /// Lines that hold whatever the hider does along them.
    fn proposals(&self, node: &Node<S>, left: Round, effort: Effort) -> Result<Vec<Proposal<S>>, Stop> {
        let moves = &self.workspace.moves;
        let beam = Beam::new(self.workspace, effort, self.meter.budget());
        let wanted = if effort.tries() == 1 { 1 } else { effort.width() };
        // A line assumes single moves, so it cannot be played blindly against a double move.
        let doubles = node.reserve.doubles > 0;
        if !(doubles || heeds_tickets(node, effort) && moves.tickets_tell(node.reserve)) {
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
                firsts.push(Proposal { line, room, next: moves.all.clone() });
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
        let (nodes, end) = self.workspace.moves.along(root, line, self.meter.budget())?;
        Ok(match self.answer(&end, left - (end.round - root.round), effort)? {
            Fate::Won(needs) => Fate::Won(self.workspace.store.add_line(&nodes, line, needs)),
            foiled => foiled,
        })
    }

    /// Answers every turn of the hider from `node`, the hardest first.
    fn answer(&mut self, node: &Node<S>, left: Round, effort: Effort) -> Result<Fate<S>, Stop> {
        let Workspace { moves, store, bounds, experience: Experience { ranges, .. }, .. } = self.workspace;
        if node.set.is_empty() {
            return Ok(Fate::Won(0));
        }
        if let Some((part, _)) = bounds.safe_part(moves, node, left, &mut self.meter) {
            return Ok(Fate::Foiled(Some(moves.spread(&part, node.reserve))));
        }
        let mut turns = if heeds_tickets(node, effort) {
            moves.turns(node, &mut self.meter)?
        } else {
            moves.merged_turns(node, &mut self.meter)?
        };
        let mut slowest =
            match store.sift(node, &mut turns, left, |turn| turn.set.clone(), &mut self.meter)? {
                Sifted::Outlasts(_) => return Ok(Fate::Foiled(None)),
                Sifted::Lost(_, core) => return Ok(Fate::Foiled(Some(core))),
                Sifted::Open { slowest } => slowest,
            };
        let (mut judge, mut choices) = (Judge::new(moves, ranges, effort.style(), node.reserve), Vec::new());
        for (turn, choice) in turns.iter().flat_map(|turn| turn.choices().map(move |choice| (turn, choice))) {
            choices.push((judge.room(&node.team, &moves.belief(turn, choice)), turn, choice));
            self.meter.count(200 + 2 * judge.work());
            moves.book_a_set(&mut self.meter)?;
        }
        choices.sort_by_key(|(room, ..)| std::cmp::Reverse(room.to_bits()));
        let (first_pass, mut done, start) = (choices.len(), 0, self.widths);
        while let Some(&(_, turn, choice)) = choices.get(done) {
            moves.book_a_set(&mut self.meter)?;
            let after = &moves.after_hider(&node.team, turn, choice);
            let (rounds, busy) = (after.round - node.round, self.busy);
            match busy
                .enter(after, done < first_pass, || {
                    self.insist(after, left - rounds, effort, self.widths - start)
                })
                .transpose()?
            {
                Some(Some(needs)) => slowest = slowest.max(rounds + needs),
                Some(None) => return Ok(Fate::Foiled(Some(after.set.clone()))),
                None => choices.push(choices[done]),
            }
            done += 1;
        }
        Ok(Fate::Won(slowest))
    }
}
