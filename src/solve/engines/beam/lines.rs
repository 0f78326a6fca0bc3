//! Beam search for good lines of the seekers through rounds in which they ignore all that they see.
//! It proves nothing by itself. The seekers move one at a time, so a wide team costs the sum of its
//! members' steps and not their product.

use hashbrown::HashSet;
use multiversion::multiversion;

use super::effort::Effort;
use super::judge::{Judge, Style};
use crate::game::{Round, Seeker, Start, Team, sorted};
use crate::limits::{Budget, Meter, Stop, Work};
use crate::solve::engines::Workspace;
use crate::solve::hashing::{HASHER, mix};
use crate::solve::moves::Node;
use crate::subset::Set;

/// The teams that the seekers move to, round by round, each slot by slot of the sorted one before.
pub(super) type Line = Vec<Team>;

/// A line, and what it leaves the hider.
pub(super) struct Proposal<S> {
    pub line: Line,
    /// As [`Judge::room`] measures it.
    pub room: f32,
    /// Where his next move can take him.
    pub next: S,
}

pub(super) struct Beam<'a, S: Set> {
    workspace: &'a Workspace<S>,
    style: &'a Style,
    width: usize,
    budget: &'a Budget,
}

/// How far a beam has come.
pub(super) struct Frontier<S> {
    round: Round,
    /// The seeker that moves next.
    slot: usize,
    states: Vec<PartialLine<S>>,
    /// The teams of earlier rounds, each with the place of the one before it.
    trail: Vec<(u32, Team)>,
    /// The hashes of the states at the end of each round.
    visited: HashSet<u64, ahash::RandomState>,
}

/// A turn under way: the first few seekers have moved, and their vertices have left `set`.
#[derive(Clone)]
struct PartialLine<S> {
    team: Team,
    set: S,
    /// The place in the trail of the round before.
    trail: u32,
    score: f32,
}

#[derive(Clone, Copy)]
struct Candidate {
    score: f32,
    parent: u32,
    seeker: Seeker,
    /// Equal for candidates that have the same future; a clash only loses a candidate.
    hash: u64,
}

const NO_TRAIL: u32 = u32::MAX;

impl<'a, S: Set> Beam<'a, S> {
    pub fn new(workspace: &'a Workspace<S>, effort: Effort, budget: &'a Budget) -> Self {
        Self { workspace, style: effort.style(), width: effort.width(), budget }
    }

    /// Up to `wanted` lines from `root`, best first, of at most `rounds` moves. They end early at a
    /// capture or before a show.
    pub fn lines(&self, root: &Node<S>, rounds: Round, wanted: usize) -> Result<Vec<Proposal<S>>, Stop> {
        self.advance(&mut self.start(root)?, root, rounds, wanted)
    }

    pub fn start(&self, root: &Node<S>) -> Result<Frontier<S>, Stop> {
        let words = self.workspace.moves.all.size() + self.workspace.game().seeker_count();
        self.budget.reserve((self.width * (2 * size_of::<PartialLine<S>>() + 16 * words + 256)) as u64)?;
        let states =
            vec![PartialLine { team: root.team.clone(), set: root.set.clone(), trail: NO_TRAIL, score: 0.0 }];
        Ok(Frontier {
            round: root.round,
            slot: 0,
            states,
            trail: Vec::new(),
            visited: HashSet::with_hasher(HASHER),
        })
    }

    /// [`Beam::lines`], from where `frontier` was stopped.
    pub fn advance(
        &self,
        frontier: &mut Frontier<S>,
        root: &Node<S>,
        rounds: Round,
        wanted: usize,
    ) -> Result<Vec<Proposal<S>>, Stop> {
        let (moves, game) = (&self.workspace.moves, self.workspace.game());
        let Frontier { round, slot, states, trail, visited } = frontier;
        let moved =
            |state: &PartialLine<S>| moves.unblocked(moves.spread(&state.set, root.reserve), &state.team);
        loop {
            while *slot < game.seeker_count() {
                let candidates = self.candidates(states, *slot, root, *round)?;
                let work = 300 + 20 * candidates.len() + 60 * self.width.min(candidates.len());
                let mut seen = HashSet::with_capacity_and_hasher(self.width.min(candidates.len()), HASHER);
                let seen = if *slot + 1 == game.seeker_count() { &mut *visited } else { &mut seen };
                (*states, *slot) = (self.best(states, candidates, *slot, seen), *slot + 1);
                self.budget.spend(work as Work)?;
            }
            let ended = states.first().is_none_or(|best| moved(best).is_empty());
            if ended || *round - root.round + 1 >= rounds || game.schedule().shows(*round + 1) {
                break;
            }
            for state in &mut *states {
                state.set = moved(state);
                trail.push((state.trail, state.team.clone()));
                (state.team, state.trail) = (sorted(&state.team), trail.len() as u32 - 1);
            }
            (*round, *slot) = (*round + 1, 0);
            self.budget.spend((100 * states.len()) as Work)?;
        }
        let line = |state: &PartialLine<S>| {
            let steps =
                std::iter::successors(trail.get(state.trail as usize), |step| trail.get(step.0 as usize));
            let mut line: Line =
                std::iter::once(&state.team).chain(steps.map(|step| &step.1)).cloned().collect();
            line.reverse();
            Proposal { line, room: (state.score - 1.0).max(0.0), next: moved(state) }
        };
        self.budget.count((100 * states.len().min(wanted)) as Work);
        Ok(states.iter().take(wanted).map(line).collect())
    }

    fn candidates(
        &self,
        states: &[PartialLine<S>],
        slot: usize,
        root: &Node<S>,
        round: Round,
    ) -> Result<Vec<Candidate>, Stop> {
        let threads = self.budget.threads().min(states.len() / 128).max(1);
        if threads == 1 {
            return score_steps(self, states, 0, slot, root, round, &mut Meter::new(self.budget));
        }
        let share = states.len().div_ceil(threads);
        let parts = self.budget.with_threads(threads).fan_out(|thread, budget| {
            let states = states.chunks(share).nth(thread).unwrap_or_default();
            score_steps(self, states, thread * share, slot, root, round, &mut Meter::new(budget))
        });
        Ok(parts.into_iter().collect::<Result<Vec<_>, Stop>>()?.concat())
    }

    /// The states of the best candidates that have not been `seen`.
    fn best(
        &self,
        parents: &[PartialLine<S>],
        mut candidates: Vec<Candidate>,
        slot: usize,
        seen: &mut HashSet<u64, ahash::RandomState>,
    ) -> Vec<PartialLine<S>> {
        // Scores are never negative, so their bits sort as they do. The threads' runs are merged.
        candidates.sort_by_key(|candidate| candidate.score.to_bits());
        let state = |candidate: Candidate| {
            let mut state = parents[candidate.parent as usize].clone();
            match state.team.get_mut(slot) {
                Some(seeker) => *seeker = candidate.seeker,
                None => state.team.push(candidate.seeker),
            }
            state.set.remove(candidate.seeker.at());
            state.score = candidate.score;
            state
        };
        candidates
            .into_iter()
            .filter(|candidate| seen.insert(candidate.hash))
            .take(self.width)
            .map(state)
            .collect()
    }
}

/// Scores each step of seeker `slot` from each state, and returns the best few, sorted. Seekers that
/// have yet to move count as staying.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn score_steps<S: Set>(
    beam: &Beam<S>,
    states: &[PartialLine<S>],
    first: usize,
    slot: usize,
    root: &Node<S>,
    round: Round,
    meter: &mut Meter,
) -> Result<Vec<Candidate>, Stop> {
    let (moves, game) = (&beam.workspace.moves, beam.workspace.game());
    let mut judge = Judge::new(moves, &beam.workspace.experience.ranges, beam.style, root.reserve);
    let (mut candidates, mut steps) = (Vec::with_capacity(8 * states.len()), Vec::with_capacity(16));
    for (index, state) in states.iter().enumerate() {
        steps.clear();
        match game.start() {
            _ if round > 0 => game.seeker_steps(&state.team, slot, |_, after| steps.push(after)),
            Start::Fixed(team) => steps.push(team[slot]),
            Start::Chosen { places, distinct, .. } => {
                steps.extend(places.iter().filter(|place| !(*distinct && state.team.contains(place))));
            }
        }
        steps.dedup();
        let (moved, waiting) = (&state.team[..slot], state.team.get(slot + 1..).unwrap_or_default());
        let others: Team = moved.iter().chain(waiting).copied().collect();
        let spread = |set: &S| moves.unblocked(moves.spread(set, root.reserve), &others);
        let next = spread(&state.set);
        judge.prepare(&others, &next);
        let tag = |seeker: &Seeker| mix(seeker.purse() << 23 | u64::from(seeker.at()));
        let tags = moved.iter().map(tag).chain(waiting.iter().map(|seeker| tag(seeker).rotate_left(9)));
        let tags = tags.fold(mix(!u64::from(game.phase(round))), u64::wrapping_add);
        let step_work = judge.work() + 2 * moves.image_work(&next);
        meter.count(step_work * (1 + others.len() / 2));
        for seeker in &steps {
            meter.overdraw(step_work)?;
            let mut rest = state.set.clone();
            rest.remove(seeker.at());
            let after = if state.set.contains(seeker.at()) { spread(&rest) } else { next.clone() };
            let after = moves.unblocked(after, std::slice::from_ref(seeker));
            let score = judge.score(*seeker, &after) + 1e-4 * rest.len().min(1000) as f32;
            let future = if waiting.is_empty() && !after.is_empty() { &after } else { &rest };
            let hash = future
                .words()
                .fold(tags.wrapping_add(tag(seeker)), |hash, (index, word)| mix(hash ^ word) ^ index as u64);
            candidates.push(Candidate { score, parent: (first + index) as u32, seeker: *seeker, hash });
        }
        if candidates.len() > 16 * beam.width + 4096 {
            keep_best(&mut candidates, 3 * beam.width);
        }
    }
    keep_best(&mut candidates, 3 * beam.width);
    candidates.sort_unstable_by_key(|candidate| candidate.score.to_bits());
    Ok(candidates)
}

fn keep_best(candidates: &mut Vec<Candidate>, count: usize) {
    if candidates.len() > count {
        candidates.select_nth_unstable_by_key(count, |candidate| candidate.score.to_bits());
        candidates.truncate(count);
    }
}
