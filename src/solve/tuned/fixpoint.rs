//! Decides a game with no last round, as a greatest fixed point over antichains of beliefs.
//!
//! Every position met is *assumed* lost for the seekers. For each of their moves it leans on one
//! assumption that the hider can move into; by dominance, any with a smaller belief will do. A
//! position with a move that has nothing left to lean on is won, and those that leaned on it are
//! looked at again. When nothing is left to look at, the assumptions support each other, and so the
//! hider survives for ever. This is Liu and Smolka's local algorithm, with subsumption.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashMap;

use super::Solver;
use super::arena::Node;
use super::knowledge::{HASHER, Known};
use super::search::appeal;
use crate::game::{FOREVER, Reserve, Round, Team};
use crate::limits::{Budget, Stop};
use crate::subset::Set;

struct Assumption<S> {
    node: Node<S>,
    refuted: bool,
    queued: bool,
    leaning: Vec<u32>,
}

/// The assumptions that still stand for one phase and team.
type Standing<S> = Vec<(S, Reserve, u32)>;

pub(super) struct Fixpoint<S> {
    assumptions: Vec<Assumption<S>>,
    standing: HashMap<(Round, Team), Standing<S>, ahash::RandomState>,
    /// Small beliefs go first: they are won soonest, and subsume most.
    queue: BinaryHeap<Reverse<(u32, u32)>>,
}

/// What the hider makes of one move of the seekers.
enum Answer {
    /// A proof that he survives, or an assumption.
    Holds(Option<u32>),
    Caught(Round),
}

impl<S: Set> Fixpoint<S> {
    pub fn new(solver: &Solver<S>, root: &Node<S>) -> Self {
        let mut fixpoint = Self {
            assumptions: Vec::new(),
            standing: HashMap::with_hasher(HASHER),
            queue: BinaryHeap::new(),
        };
        fixpoint.assume(solver, root.clone());
        fixpoint
    }

    /// Goes on until the root is decided and recorded, and says whether the seekers win it.
    pub fn run(&mut self, solver: &Solver<S>, budget: &Budget) -> Result<bool, Stop> {
        while !self.assumptions[0].refuted {
            let Some(Reverse((_, index))) = self.queue.pop() else {
                for Assumption { node, .. } in
                    self.assumptions.iter().filter(|assumption| !assumption.refuted)
                {
                    solver.knowledge.add_lost(&solver.arena.game, node, node.set.clone(), FOREVER);
                }
                return Ok(false);
            };
            self.assumptions[index as usize].queued = false;
            self.examine(solver, index, budget).inspect_err(|_| self.enqueue(index, 0))?;
        }
        Ok(true)
    }

    fn assume(&mut self, solver: &Solver<S>, mut node: Node<S>) -> u32 {
        let index = self.assumptions.len() as u32;
        node.round = solver.arena.game.phase(node.round);
        self.standing.entry((node.round, node.team.clone())).or_default().push((
            node.set.clone(),
            node.reserve,
            index,
        ));
        let size = node.set.len();
        self.assumptions.push(Assumption { node, refuted: false, queued: false, leaning: Vec::new() });
        self.enqueue(index, size);
        index
    }

    fn enqueue(&mut self, index: u32, rank: u32) {
        let assumption = &mut self.assumptions[index as usize];
        if !assumption.refuted && !std::mem::replace(&mut assumption.queued, true) {
            self.queue.push(Reverse((rank, index)));
        }
    }

    fn lean(&mut self, index: u32, on: u32) {
        let leaning = &mut self.assumptions[on as usize].leaning;
        if leaning.last() != Some(&index) {
            leaning.push(index);
        }
    }

    /// A standing assumption, other than `except`, from which the loss of this position follows.
    fn support(&self, key: &(Round, Team), reserve: Reserve, set: &S, except: u32) -> Option<u32> {
        let mut standing = self.standing.get(key)?.iter().rev();
        standing
            .find(|(part, least, index)| part.is_subset(set) && reserve.covers(*least) && *index != except)
            .map(|found| found.2)
    }

    fn examine(&mut self, solver: &Solver<S>, index: u32, budget: &Budget) -> Result<(), Stop> {
        budget.check()?;
        if self.assumptions.len() + 4096 > self.assumptions.capacity() {
            budget.reserve((self.assumptions.len() * size_of::<Assumption<S>>()) as u64)?;
        }
        let node = self.assumptions[index as usize].node.clone();
        let key = (node.round, node.team.clone());
        // No two standing assumptions are equal, so leaning on a smaller one makes no cycle.
        if let Some(smaller) = self.support(&key, node.reserve, &node.set, index) {
            self.lean(index, smaller);
            return Ok(());
        }
        for (count, next) in solver.arena.next_teams(&node, budget)?.enumerate() {
            if count % 64 == 63 {
                budget.check()?;
            }
            match self.answer(solver, &node.after_seekers(&next)) {
                Answer::Holds(None) => {}
                Answer::Holds(Some(support)) => self.lean(index, support),
                Answer::Caught(needs) => {
                    solver.knowledge.add_won(&solver.arena.game, &node, needs, &next);
                    self.standing.entry(key).or_default().retain(|standing| standing.2 != index);
                    self.assumptions[index as usize].refuted = true;
                    for other in std::mem::take(&mut self.assumptions[index as usize].leaning) {
                        self.enqueue(other, 0);
                    }
                    break;
                }
            }
        }
        Ok(())
    }

    fn answer(&mut self, solver: &Solver<S>, node: &Node<S>) -> Answer {
        let (arena, game) = (&solver.arena, &solver.arena.game);
        if node.set.is_empty() {
            return Answer::Caught(0);
        }
        if solver.bound(node, FOREVER, &node.set).is_some() {
            return Answer::Holds(None);
        }
        let (mut slowest, mut best) = (1, None);
        for mut turn in arena.turns(node) {
            let known = solver.knowledge.probe(game, &node.team, &turn, FOREVER, &turn.set);
            let Known::Open { open, needs } = known else { return Answer::Holds(None) };
            (turn.set, slowest) = (open, slowest.max(turn.round - node.round + needs));
            if turn.set.is_empty() {
                continue;
            }
            let key = (game.phase(turn.round), node.team.clone());
            if let Some(support) = self.support(&key, turn.reserve, &turn.set, u32::MAX) {
                return Answer::Holds(Some(support));
            }
            for set in arena.choices(&turn) {
                let appeal = appeal(solver, &set, &node.team);
                if best.as_ref().is_none_or(|&(most, _)| appeal > most) {
                    best = Some((
                        appeal,
                        Node { round: turn.round, team: node.team.clone(), reserve: turn.reserve, set },
                    ));
                }
            }
        }
        best.map_or(Answer::Caught(slowest), |(_, after)| Answer::Holds(Some(self.assume(solver, after))))
    }
}
