//! Beam search for good lines of the seekers through rounds in which they ignore all that they see.
//! It proves nothing by itself. The seekers move one at a time, so a wide team costs the sum of its
//! members' steps and not their product.

use std::sync::OnceLock;

use hashbrown::HashSet;
use multiversion::multiversion;

use super::Solver;
use super::chase::tune;
use super::arena::{Arena, Node};
use super::knowledge::{HASHER, mix};
use crate::game::{Round, Seeker, Start, Team, Vertex, sorted};
use crate::limits::{Budget, Stop};
use crate::subset::Set;

/// Past this many vertices the distances are not kept, and only the belief's size guides the beam.
const MEASURED: usize = 8192;
const FAR: usize = 63;

/// The seekers' distances, up to [`FAR`], worked out when first wanted.
pub(super) struct Distances(Vec<OnceLock<Box<[u8]>>>);

impl Distances {
    pub fn new(vertices: usize) -> Self {
        Self(vec![OnceLock::new(); if vertices <= MEASURED { vertices } else { 1 }])
    }

    #[inline(always)]
    fn from<S: Set>(&self, arena: &Arena<S>, vertex: Vertex) -> &[u8] {
        let measured = arena.vertices <= MEASURED;
        self.0[if measured { vertex as usize } else { 0 }].get_or_init(|| {
            let mut row = vec![FAR as u8; arena.vertices];
            let mut ring = vec![vertex];
            for steps in (0..FAR as u8).take_while(|_| measured) {
                ring.retain(|&vertex| {
                    row[vertex as usize] > steps && {
                        row[vertex as usize] = steps;
                        true
                    }
                });
                ring = ring.iter().flat_map(|&vertex| arena.reach.of(vertex)).copied().collect();
            }
            row.into()
        })
    }
}

/// How a position is scored; lower is better for the seekers. Each vertex that the hider can move to
/// counts `floor`, plus 1 that every seeker scales down by how near it stands.
#[derive(Clone)]
pub(super) struct Style {
    floor: f32,
    /// The weight of the vertices one move further on.
    beyond: f32,
    cover: f32, gamma: f32, depth: usize, growth: f32, pot: f32, tfloor: f32,
    /// The factor of a seeker at each distance.
    slack: [f32; FAR + 1],
}

impl Style {
    pub fn new(floor: f32, beyond: f32, grip: f32, decay: f32) -> Self {
        let slack = std::array::from_fn(|steps| 1.0 - grip / (steps.max(1) as f32).powf(decay));
        Self { floor, beyond, slack, cover: tune("COVER", 0.0), gamma: tune("GAMMA", 1.0), depth: tune("DEPTH", 6.0) as usize, growth: tune("GROWTH", 1.3), pot: tune("POT", 1.0), tfloor: tune("TFLOOR", 0.0) }
    }
}

/// The teams that the seekers move to, round by round, each slot by slot of the sorted one before.
pub(super) type Line = Vec<Team>;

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
    /// capture or before a show; the flag says whether the first of them leaves the hider nowhere.
    pub fn lines(&self, root: &Node<S>, rounds: Round, wanted: usize) -> Result<(Vec<Line>, bool), Stop> {
        let (arena, game) = (&self.solver.arena, &self.solver.arena.game);
        self.budget.reserve(
            (self.width * (2 * size_of::<State<S>>() + 16 * S::width(arena.vertices) + 256)) as u64,
        )?;
        let mut states = vec![State { team: root.team.clone(), set: root.set.clone(), trail: NO_TRAIL }];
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
                    line
                };
                return Ok((states.iter().take(wanted).map(line).collect(), caught));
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
    let (Solver { arena, distances, walks, .. }, style) = (beam.solver, beam.style);
    let guide = beam.solver.guide();
    let game = &arena.game;
    let slack = |row: &[u8], vertex: Vertex| style.slack[usize::from(row[vertex as usize]) & FAR];
    let mut open: Vec<S> = Vec::new();
    let (mut candidates, mut steps, mut targets) = (Vec::new(), Vec::new(), Vec::new());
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
        let spread =
            |set: &S| arena.unblocked(arena.unblocked(arena.spread(set, root.reserve), moved), waiting);
        let next = spread(&state.set);
        targets.clear();
        targets.extend(next.iter().map(|vertex| (vertex, 1.0_f32)));
        let near = targets.len();
        if style.beyond > 0.0 {
            targets.extend(spread(&next).minus(&next).iter().map(|vertex| (vertex, style.beyond)));
        }
        for seeker in moved.iter().chain(waiting) {
            let row = distances.from(arena, seeker.at());
            targets.iter_mut().for_each(|(vertex, weight)| *weight *= slack(row, *vertex));
        }
        open.clear();
        if S::FIXED && style.cover > 0.0 && guide.is_none() {
            open.extend((1..=style.depth).map(|steps| walks.out_of_reach(walks.out_of_reach(arena.all.clone(), moved, steps), waiting, steps)));
        }
        let tag = |seeker: &Seeker| mix(seeker.purse() << 23 | u64::from(seeker.at()));
        let others = moved.iter().map(tag).chain(waiting.iter().map(|seeker| tag(seeker).rotate_left(9)));
        let others = others.fold(mix(!u64::from(game.phase(round))), u64::wrapping_add);
        for (count, seeker) in steps.iter().enumerate() {
            if count % 256 == 255 {
                beam.budget.check()?;
            }
            let mut rest = state.set.clone();
            rest.remove(seeker.at());
            let after = if state.set.contains(seeker.at()) { spread(&rest) } else { next.clone() };
            let after = arena.unblocked(after, std::slice::from_ref(seeker));
            let row = distances.from(arena, seeker.at());
            let weigh = |&(vertex, weight): &(Vertex, f32)| weight * slack(row, vertex);
            let kept = |target: &(Vertex, f32)| weigh(target) * f32::from(u8::from(after.contains(target.0)));
            let mut score = style.floor * after.len() as f32 + 1e-3 * rest.len() as f32;
            if let Some(table) = guide.filter(|_| round > 0 && !after.is_empty()) {
                let mut team = state.team.clone();
                team[slot] = *seeker;
                score += 10.0 + table.hardness(&team, &rest, style.growth) * (1.0 + style.tfloor * after.len() as f32);
            } else if !after.is_empty() {
                score += 10.0 + style.pot * (targets[..near].iter().map(kept).sum::<f32>() + targets[near..].iter().map(weigh).sum::<f32>());
                let (mut front, mut weight) = (after.clone(), style.cover);
                for (steps, open) in open.iter().enumerate() {
                    front = walks.out_of_reach(front.and(open), std::slice::from_ref(seeker), steps + 1);
                    if front.is_empty() {
                        break;
                    }
                    score += weight * front.len() as f32;
                    weight *= style.gamma;
                    front = arena.spread(&front, root.reserve);
                }
            }
            let future = if waiting.is_empty() && !after.is_empty() { &after } else { &rest };
            let hash =
                future.words().iter().fold(others.wrapping_add(tag(seeker)), |hash, word| mix(hash ^ word));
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
