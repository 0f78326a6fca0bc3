//! Beam search for good lines of the seekers through rounds in which they ignore all that they see.
//! It proves nothing by itself. The seekers move one at a time, so a wide team costs the sum of its
//! members' steps and not their product.

use hashbrown::HashSet;
use smallvec::SmallVec;

use super::effort::Effort;
use super::judge::Judge;
use super::steps::{Candidate, PartialLine, Slot, score_steps};
use crate::game::{Reserve, Round, Seeker, Team};
use crate::limits::{Meter, Stop};
use crate::solve::engines::Workspace;
use crate::solve::hashing::HASHER;
use crate::solve::moves::Node;
use crate::subset::Set;

/// The teams that the seekers move to, round by round, each slot by slot of the sorted one before.
pub(super) type Line = Vec<Team>;

/// A line, and what it leaves the hider.
#[derive(Clone)]
pub(super) struct Proposal<S> {
    pub line: Line,
    /// As [`Judge::room`] measures it.
    pub room: f32,
    /// Where his next move can take him.
    pub next: S,
}

/// It keeps its memory from one search to the next.
pub(super) struct Beam<'a, S: Set> {
    workspace: &'a Workspace<S>,
    pub judge: Judge<'a, S>,
    pub frontier: Frontier<S>,
    candidates: Vec<Candidate>,
    parents: Vec<PartialLine<S>>,
    /// The hashes of the states in the middle of a turn.
    seen: HashSet<u64, ahash::RandomState>,
}

/// How far a beam has come.
pub(super) struct Frontier<S> {
    round: Round,
    /// The seeker that moves next.
    slot: usize,
    states: Vec<PartialLine<S>>,
    /// The root's team in its order of moving, and then those of earlier rounds, each with the place of the one before it.
    trail: Vec<(u32, Team)>,
    /// The hashes of the states at the end of each round.
    visited: HashSet<u64, ahash::RandomState>,
}

impl<S> Default for Frontier<S> {
    fn default() -> Self {
        Self {
            round: 0,
            slot: 0,
            states: Vec::new(),
            trail: Vec::new(),
            visited: HashSet::with_hasher(HASHER),
        }
    }
}

/// Empties a set that will hold about `room` hashes. One that has been far larger would be slow to empty again.
fn renew(hashes: &mut HashSet<u64, ahash::RandomState>, room: usize) {
    hashes.clear();
    hashes.shrink_to(256 + 4 * room);
}

/// The team `after` a turn, slot by slot of the team `before` it once that is sorted.
fn in_sorted_order(before: &[Seeker], after: &[Seeker]) -> Team {
    if before.is_sorted() {
        return Team::from_slice(after);
    }
    let mut steps: SmallVec<[_; 8]> = before.iter().copied().zip(after.iter().copied()).collect();
    steps.sort_unstable_by_key(|step| step.0);
    steps.iter().map(|step| step.1).collect()
}

impl<'a, S: Set> Beam<'a, S> {
    pub fn new(workspace: &'a Workspace<S>) -> Self {
        let (frontier, candidates, parents) = Default::default();
        let judge = Judge::new(workspace, Effort::of_a_sweep(0), Reserve::default());
        Self { workspace, judge, frontier, candidates, parents, seen: HashSet::with_hasher(HASHER) }
    }

    /// Up to `wanted` lines from `root`, best first, of at most `rounds` moves. They end early at a
    /// capture or before a show.
    pub fn lines(
        &mut self,
        root: &Node<S>,
        effort: Effort,
        (rounds, wanted): (Round, usize),
        meter: &mut Meter,
    ) -> Result<Vec<Proposal<S>>, Stop> {
        self.start(root, effort, meter)?;
        self.advance(root, effort, (rounds, wanted), meter)
    }

    pub fn start(&mut self, root: &Node<S>, effort: Effort, meter: &mut Meter) -> Result<(), Stop> {
        let words = self.workspace.moves.all.size() + self.workspace.game().seeker_count();
        meter
            .budget()
            .reserve((effort.width() * (2 * size_of::<PartialLine<S>>() + 16 * words + 256)) as u64)?;
        let (Frontier { round, slot, states, trail, visited }, mut team) =
            (&mut self.frontier, Team::from_slice(&root.team));
        if !effort.is_blind() {
            self.judge.aim(effort, root.reserve);
            self.judge.nearest_first(&mut team, &root.set);
            meter.count(team.len() * (15 + root.set.len() as usize));
        }
        (*round, *slot) = (root.round, 0);
        renew(visited, 8 * effort.width());
        trail.clear();
        trail.push((u32::MAX, Team::from_slice(&team)));
        states.clear();
        states.push(PartialLine {
            team,
            set: root.set.clone(),
            trail: 0,
            score: 0.0,
            carried: 0.0,
            movers: 0,
        });
        Ok(())
    }

    /// [`Beam::lines`], from where the frontier was stopped.
    pub fn advance(
        &mut self,
        root: &Node<S>,
        effort: Effort,
        (rounds, wanted): (Round, usize),
        meter: &mut Meter,
    ) -> Result<Vec<Proposal<S>>, Stop> {
        let (moves, game) = (&self.workspace.moves, self.workspace.game());
        let moved =
            |state: &PartialLine<S>| moves.uncaught(moves.spread(&state.set, root.reserve), &state.team);
        self.judge.aim(effort, root.reserve);
        loop {
            while self.frontier.slot < game.seeker_count() {
                let is_last = self.frontier.slot + 1 == game.seeker_count();
                let with_the_idle = effort.width() << u32::from(game.most_movers().is_some());
                let width = if is_last { effort.width().max(wanted) } else { with_the_idle.max(1) };
                self.move_one(root, effort, width, meter)?;
            }
            let Frontier { round, slot, states, trail, .. } = &mut self.frontier;
            let ended = states.first().is_none_or(|best| moved(best).is_empty());
            if ended || *round - root.round + 1 >= rounds || game.schedule().shows(*round + 1) {
                break;
            }
            states.truncate(effort.width());
            for state in &mut *states {
                (state.set, state.movers) = (moved(state), 0);
                // He may double after any round, so the room that each leaves him counts.
                if effort.cordons(root.reserve) {
                    state.carried = (state.score - 1.0).max(0.0);
                }
                trail.push((state.trail, Team::from_slice(&state.team)));
                state.trail = trail.len() as u32 - 1;
                if effort.is_blind() {
                    state.team.sort_unstable();
                }
            }
            (*round, *slot) = (*round + 1, 0);
            meter.spend(80 * states.len())?;
        }
        let Frontier { states, trail, .. } = &self.frontier;
        let proposal = |state: &PartialLine<S>| {
            let (mut line, mut after) = (Line::new(), &state.team);
            for (_, before) in
                std::iter::successors(trail.get(state.trail as usize), |step| trail.get(step.0 as usize))
            {
                line.push(in_sorted_order(if effort.is_blind() { &[] } else { before }, after));
                after = before;
            }
            line.reverse();
            meter.count(60 + 40 * line.len());
            Proposal { line, room: (state.score - 1.0).max(0.0), next: moved(state) }
        };
        Ok(states.iter().take(wanted).map(proposal).collect())
    }

    /// Moves the next seeker of every state, and keeps the best `width` that have not been seen.
    fn move_one(
        &mut self,
        root: &Node<S>,
        effort: Effort,
        width: usize,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let Self { workspace, judge, frontier, candidates, parents, seen } = self;
        let Frontier { round, slot, states, visited, .. } = frontier;
        let task = Slot { moves: &workspace.moves, reserve: root.reserve, round: *round, slot: *slot, width };
        let threads = meter.budget().threads().min(states.len() / 128);
        candidates.clear();
        if threads <= 1 {
            score_steps(&task, judge, states, 0, candidates, meter)?;
        } else {
            let share = states.len().div_ceil(threads);
            let parts = meter.budget().with_threads(threads).fan_out(|thread, budget| {
                let (mut judge, mut part) = (Judge::new(workspace, effort, root.reserve), Vec::new());
                let states = states.chunks(share).nth(thread).unwrap_or_default();
                score_steps(&task, &mut judge, states, thread * share, &mut part, &mut Meter::new(budget))
                    .map(|()| part)
            });
            parts.into_iter().try_for_each(|part| part.map(|part| candidates.extend(part)))?;
            // This merges the threads' runs.
            candidates.sort_by_key(Candidate::rank);
        }
        renew(seen, width);
        let seen = if *slot + 1 == workspace.game().seeker_count() { visited } else { seen };
        std::mem::swap(states, parents);
        states.clear();
        for candidate in candidates.iter().filter(|candidate| seen.insert(candidate.hash)).take(width) {
            states.push(parents[candidate.parent as usize].after(*slot, candidate));
        }
        *slot += 1;
        meter.spend(60 + 15 * candidates.len() + 40 * states.len())
    }
}
