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

use super::{Bid, Profile, Report, Resumable, Task, Workspace, search};
use crate::game::{Bracket, FOREVER, Reserve, Round, Team};
use crate::limits::{Budget, Halt, Meter, Stop};
use crate::solve::Engine;
use crate::solve::hashing::HASHER;
use crate::solve::moves::Node;
use crate::solve::store::Sifted;
use crate::subset::Set;

pub(super) struct Fixpoint<S> {
    /// The work so far, and how many regions the counting bound had when it began.
    begun: Option<(Assumptions<S>, usize)>,
}

impl<S> Default for Fixpoint<S> {
    fn default() -> Self {
        Self { begun: None }
    }
}

impl<S: Set> Resumable<S> for Fixpoint<S> {
    fn profile(&self) -> Profile {
        let runs_under = &[Engine::Auto, Engine::Search, Engine::Fixpoint];
        Profile { name: Engine::Fixpoint, runs_under, technique: None, scope: search::SCOPE }
    }

    /// What the hider survives for ever he survives to the last round, and that proof is no longer
    /// for having many rounds. So it is also worth looking for if the pattern comes round often. A
    /// last round forbids a double move just before it, and then the two games differ.
    fn bid(&mut self, task: &Task, workspace: &Workspace<S>) -> Bid {
        let (rules, schedule) = (workspace.game().rules(), workspace.game().schedule());
        let repeats = rules.double_moves == 0 && schedule.reaches(4 * schedule.pattern().len() as Round);
        Bid::share(match task.latest {
            FOREVER => 1.0,
            _ if repeats && !task.hurried => search::exhaustive_share(&workspace.moves),
            _ => 0.0,
        })
    }

    fn resume(&mut self, task: &Task, workspace: &mut Workspace<S>, budget: &Budget) -> Result<Report, Halt> {
        let (root, regions) = (workspace.moves.node(task.root), workspace.bounds.counting.len());
        // A new region may settle many of the positions that were assumed.
        let begun = self.begun.take().filter(|&(_, known)| known == regions);
        let (assumptions, _) =
            self.begun.insert(begun.unwrap_or_else(|| (Assumptions::new(workspace, &root), regions)));
        let examined = assumptions.examined;
        let won = match assumptions.run(workspace, &mut Meter::new(budget)) {
            Err(Stop::Work) if assumptions.examined > examined => return Ok(Report::Paused),
            won => won?,
        };
        self.begun = None;
        if !won {
            return Ok(Report::stored(Bracket::NEVER));
        }
        match workspace.store.best_win(&root).map(|win| root.round + win.needs) {
            Some(round) if round <= task.latest => Ok(Report::stored(Bracket::by(round))),
            Some(_) => Err(Stop::Exhausted.into()),
            None => Err(Halt::fault("the fixed point is a win for the seekers, but no move is stored")),
        }
    }
}

struct Assumption<S> {
    node: Node<S>,
    refuted: bool,
    queued: bool,
    leaning: Vec<u32>,
}

/// The assumptions that still stand for one phase and team.
type Standing<S> = Vec<(S, Reserve, u32)>;

struct Assumptions<S> {
    assumptions: Vec<Assumption<S>>,
    standing: HashMap<(Round, Team), Standing<S>, ahash::RandomState>,
    /// Small beliefs go first: they are won soonest, and subsume most.
    queue: BinaryHeap<Reverse<(u32, u32)>>,
    /// How often an assumption has been looked at.
    examined: u64,
}

/// What the hider makes of one move of the seekers.
enum Reaction {
    /// A proof that he survives, or an assumption.
    Holds(Option<u32>),
    Caught(Round),
}

impl<S: Set> Assumptions<S> {
    fn new(workspace: &Workspace<S>, root: &Node<S>) -> Self {
        let mut fixpoint = Self {
            assumptions: Vec::new(),
            standing: HashMap::with_hasher(HASHER),
            queue: BinaryHeap::new(),
            examined: 0,
        };
        fixpoint.assume(workspace, root.clone());
        fixpoint
    }

    /// Goes on until the root is decided and recorded, and says whether the seekers win it.
    fn run(&mut self, workspace: &Workspace<S>, meter: &mut Meter) -> Result<bool, Stop> {
        while !self.assumptions[0].refuted {
            let Some(Reverse((_, index))) = self.queue.pop() else {
                for Assumption { node, .. } in
                    self.assumptions.iter().filter(|assumption| !assumption.refuted)
                {
                    workspace.store.add_lost(node, node.set.clone(), FOREVER);
                }
                return Ok(false);
            };
            self.assumptions[index as usize].queued = false;
            self.examine(workspace, index, meter).inspect_err(|_| self.enqueue(index, 0))?;
            self.examined += 1;
        }
        Ok(true)
    }

    fn assume(&mut self, workspace: &Workspace<S>, mut node: Node<S>) -> u32 {
        let index = self.assumptions.len() as u32;
        node.round = workspace.moves.game.phase(node.round);
        self.standing.entry((node.round, workspace.game().telling_part(&node.team))).or_default().push((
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
    fn support(
        &self,
        key: &(Round, Team),
        reserve: Reserve,
        set: &S,
        except: u32,
        meter: &mut Meter,
    ) -> Option<u32> {
        let mut standing = self.standing.get(key)?.iter().rev().inspect(|_| meter.count(2));
        standing
            .find(|(part, least, index)| part.is_subset(set) && reserve.covers(*least) && *index != except)
            .map(|found| found.2)
    }

    fn examine(&mut self, workspace: &Workspace<S>, index: u32, meter: &mut Meter) -> Result<(), Stop> {
        meter.spend(400)?;
        if self.assumptions.len() + 4096 > self.assumptions.capacity() {
            meter.budget().reserve((self.assumptions.len() * size_of::<Assumption<S>>()) as u64)?;
        }
        let node = self.assumptions[index as usize].node.clone();
        let key = (node.round, workspace.game().telling_part(&node.team));
        // No two standing assumptions are equal, so leaning on a smaller one makes no cycle.
        if let Some(smaller) = self.support(&key, node.reserve, &node.set, index, meter) {
            self.lean(index, smaller);
            return Ok(());
        }
        let turn_work = 30 + 2 * workspace.moves.image_work(&node.set);
        for next in workspace.moves.next_teams(&node, meter)? {
            meter.spend(turn_work)?;
            match self.answer(workspace, &node.after_seekers(&next), meter)? {
                Reaction::Holds(None) => {}
                Reaction::Holds(Some(support)) => self.lean(index, support),
                Reaction::Caught(needs) => {
                    workspace.store.add_won(&node, needs, &next);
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

    fn answer(
        &mut self,
        workspace: &Workspace<S>,
        node: &Node<S>,
        meter: &mut Meter,
    ) -> Result<Reaction, Stop> {
        let Workspace { moves, store, bounds, .. } = workspace;
        if node.set.is_empty() {
            return Ok(Reaction::Caught(0));
        }
        if bounds.safe_part(moves, node, FOREVER, meter).is_some() {
            return Ok(Reaction::Holds(None));
        }
        meter.count(270 + 4 * moves.image_work(&node.set));
        let (mut turns, mut best) = (moves.turns(node, meter)?, None::<(u32, _, _)>);
        let Sifted::Open { slowest } =
            store.sift(node, &mut turns, FOREVER, |turn| turn.set.clone(), meter)?
        else {
            return Ok(Reaction::Holds(None));
        };
        for turn in turns.iter().filter(|turn| !turn.set.is_empty()) {
            let key = (moves.game.phase(turn.round), moves.game.telling_part(&node.team));
            if let Some(support) = self.support(&key, turn.reserve, &turn.set, u32::MAX, meter) {
                return Ok(Reaction::Holds(Some(support)));
            }
            for choice in turn.choices() {
                let set = moves.belief(turn, choice);
                meter.count(2 * bounds.rating_work(moves, &set));
                moves.book_a_set(meter)?;
                let appeal = bounds.appeal(moves, &set, &node.team);
                if best.is_none_or(|(most, ..)| appeal > most) {
                    best = Some((appeal, turn, choice));
                }
            }
        }
        Ok(best.map_or(Reaction::Caught(slowest), |(_, turn, choice)| {
            Reaction::Holds(Some(self.assume(workspace, moves.after_hider(&node.team, turn, choice))))
        }))
    }
}
