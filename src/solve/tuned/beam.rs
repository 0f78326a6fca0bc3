//! Beam search for good lines of the seekers through rounds in which they ignore all that they see.
//! It proves nothing by itself. The seekers move one at a time, so a wide team costs the sum of its
//! members' steps and not their product.

use hashbrown::HashSet;
use multiversion::multiversion;

use super::Solver;
use super::arena::Node;
use super::judge::{Judge, Style};
use super::knowledge::{HASHER, mix};
use crate::game::{Round, Seeker, Start, Team, sorted};
use crate::limits::{Budget, Stop};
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
    pub solver: &'a Solver<S>,
    pub style: &'a Style,
    pub width: usize,
    pub budget: &'a Budget,
}

/// A turn under way: the first few seekers have moved, and their vertices have left `set`.
#[derive(Clone)]
struct State<S> {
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

impl<S: Set> Beam<'_, S> {
    /// Up to `wanted` lines from `root`, best first, of at most `rounds` moves. They end early at a
    /// capture or before a show.
    pub fn lines(&self, root: &Node<S>, rounds: Round, wanted: usize) -> Result<Vec<Proposal<S>>, Stop> {
        let (arena, game) = (&self.solver.arena, &self.solver.arena.game);
        self.budget.reserve(
            (self.width
                * (2 * size_of::<State<S>>() + 16 * (S::width(arena.vertices) + game.seeker_count()) + 256))
                as u64,
        )?;
        let mut states =
            vec![State { team: root.team.clone(), set: root.set.clone(), trail: NO_TRAIL, score: 0.0 }];
        let mut trail: Vec<(u32, Team)> = Vec::new();
        let mut visited = HashSet::with_hasher(HASHER);
        for round in root.round.. {
            for slot in 0..game.seeker_count() {
                let candidates = self.candidates(&states, slot, root, round)?;
                let mut seen = HashSet::with_hasher(HASHER);
                let seen = if slot + 1 == game.seeker_count() { &mut visited } else { &mut seen };
                states = self.best(&states, candidates, slot, seen);
            }
            let moved =
                |state: &State<S>| arena.unblocked(arena.spread(&state.set, root.reserve), &state.team);
            let caught = states.first().is_some_and(|best| moved(best).is_empty());
            if caught
                || states.is_empty()
                || round - root.round + 1 >= rounds
                || game.schedule().shows(round + 1)
            {
                let line = |state: &State<S>| {
                    let steps = std::iter::successors(trail.get(state.trail as usize), |step| {
                        trail.get(step.0 as usize)
                    });
                    let mut line: Line =
                        std::iter::once(&state.team).chain(steps.map(|step| &step.1)).cloned().collect();
                    line.reverse();
                    Proposal { line, room: (state.score - 1.0).max(0.0), next: moved(state) }
                };
                return Ok(states.iter().take(wanted).map(line).collect());
            }
            for state in &mut states {
                state.set = moved(state);
                trail.push((state.trail, state.team.clone()));
                (state.team, state.trail) = (sorted(&state.team), trail.len() as u32 - 1);
            }
        }
        Err(Stop::Exhausted)
    }

    fn candidates(
        &self,
        states: &[State<S>],
        slot: usize,
        root: &Node<S>,
        round: Round,
    ) -> Result<Vec<Candidate>, Stop> {
        let threads = self.budget.threads().min(states.len() / 128).max(1);
        if threads == 1 {
            return score_steps(self, states, 0, slot, root, round);
        }
        let share = states.len().div_ceil(threads);
        let parts = self.budget.with_threads(threads).fan_out(|thread| {
            let states = states.chunks(share).nth(thread).unwrap_or_default();
            score_steps(self, states, thread * share, slot, root, round)
        });
        Ok(parts.into_iter().collect::<Result<Vec<_>, Stop>>()?.concat())
    }

    /// The states of the best candidates that have not been `seen`.
    fn best(
        &self,
        parents: &[State<S>],
        mut candidates: Vec<Candidate>,
        slot: usize,
        seen: &mut HashSet<u64, ahash::RandomState>,
    ) -> Vec<State<S>> {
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
    states: &[State<S>],
    first: usize,
    slot: usize,
    root: &Node<S>,
    round: Round,
) -> Result<Vec<Candidate>, Stop> {
    let (arena, game) = (&beam.solver.arena, &beam.solver.arena.game);
    let mut judge = Judge::new(arena, &beam.solver.ranges, beam.style, root.reserve);
    let (mut candidates, mut steps) = (Vec::new(), Vec::new());
    for (index, state) in states.iter().enumerate() {
        if index.is_multiple_of(if S::FIXED { 64 } else { 1 }) {
            beam.budget.check()?;
        }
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
        let spread = |set: &S| arena.unblocked(arena.spread(set, root.reserve), &others);
        let next = spread(&state.set);
        judge.prepare(&others, &next);
        let tag = |seeker: &Seeker| mix(seeker.purse() << 23 | u64::from(seeker.at()));
        let tags = moved.iter().map(tag).chain(waiting.iter().map(|seeker| tag(seeker).rotate_left(9)));
        let tags = tags.fold(mix(!u64::from(game.phase(round))), u64::wrapping_add);
        for (count, seeker) in steps.iter().enumerate() {
            if !S::FIXED || count % 256 == 255 {
                beam.budget.check()?;
            }
            let mut rest = state.set.clone();
            rest.remove(seeker.at());
            let after = if state.set.contains(seeker.at()) { spread(&rest) } else { next.clone() };
            let after = arena.unblocked(after, std::slice::from_ref(seeker));
            let score = judge.score(*seeker, &after) + 1e-4 * rest.len().min(1000) as f32;
            let future = if waiting.is_empty() && !after.is_empty() { &after } else { &rest };
            let hash =
                future.words().iter().fold(tags.wrapping_add(tag(seeker)), |hash, word| mix(hash ^ word));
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
