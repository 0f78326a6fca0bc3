//! The beam's inner loop: scores every step of one seeker, from each of many states.

use multiversion::multiversion;
use smallvec::SmallVec;

use super::judge::{Judge, hash_of};
use crate::game::{Reserve, Round, Seeker, Start, Team};
use crate::limits::{Meter, Stop};
use crate::solve::hashing::mix;
use crate::solve::moves::Moves;
use crate::subset::Set;

/// A turn under way: the first few seekers have moved, and their vertices have left `set`.
pub(super) struct PartialLine<S> {
    pub team: Team,
    pub set: S,
    /// The place in the trail of the round before.
    pub trail: u32,
    pub score: f32,
    /// The part of the score that earlier rounds have left.
    pub carried: f32,
    /// How many seekers have left their places in this turn.
    pub movers: u32,
}

impl<S: Set> PartialLine<S> {
    #[inline(always)]
    pub fn after(&self, slot: usize, candidate: &Candidate) -> Self {
        let mut team = Team::from_slice(&self.team);
        let movers = self.movers + u32::from(team.get(slot).is_some_and(|&old| old != candidate.seeker));
        match team.get_mut(slot) {
            Some(seeker) => *seeker = candidate.seeker,
            None => team.push(candidate.seeker),
        }
        let set = self.set.clone().without(&[candidate.seeker]);
        Self { team, set, trail: self.trail, score: candidate.score, carried: self.carried, movers }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    score: f32,
    pub parent: u32,
    seeker: Seeker,
    /// Equal for candidates that have the same future; a clash only loses a candidate.
    pub hash: u64,
}

impl Candidate {
    /// Scores are never negative, so their bits sort as they do.
    #[inline(always)]
    pub fn rank(&self) -> u32 {
        self.score.to_bits()
    }
}

/// Whose step it is, and how many states are wanted after it.
pub(super) struct Slot<'a, S> {
    pub moves: &'a Moves<S>,
    pub reserve: Reserve,
    pub round: Round,
    pub slot: usize,
    pub width: usize,
}

/// Leaves the best few steps from `states` in `candidates`, sorted, with parents numbered from `first`.
/// Seekers that have yet to move count as staying.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn score_steps<S: Set>(
    task: &Slot<S>,
    judge: &mut Judge<S>,
    states: &[PartialLine<S>],
    first: usize,
    candidates: &mut Vec<Candidate>,
    meter: &mut Meter,
) -> Result<(), Stop> {
    let Slot { moves, reserve, round, slot, width } = *task;
    let (game, mut steps) = (&moves.game, SmallVec::<[Seeker; 16]>::new());
    let phase = mix(!u64::from(game.phase(round)));
    let (most_movers, has_hunters) = (game.most_movers().filter(|_| round > 0), game.has_hunters());
    // A step that is no better than this is not among the best few.
    let mut bar = f32::INFINITY;
    for (index, state) in states.iter().enumerate() {
        steps.clear();
        match game.start() {
            _ if most_movers == Some(state.movers as usize) => steps.push(state.team[slot]),
            _ if round > 0 && has_hunters && !state.set.is_empty() => {
                steps.extend(state.set.iter().map(Seeker::on));
            }
            _ if round > 0 => game.seeker_steps(&state.team, slot, |_, after| steps.push(after)),
            Start::Fixed(team) => steps.push(team[slot]),
            Start::Chosen { places, distinct, .. } => {
                steps.extend(
                    places.iter().copied().filter(|place| !(*distinct && state.team.contains(place))),
                );
            }
        }
        steps.dedup();
        let (moved, waiting) = (&state.team[..slot], state.team.get(slot + 1..).unwrap_or_default());
        let spread = moves.spread(&state.set, reserve);
        let image_work = moves.image_work(&spread);
        meter.count(judge.prepare(moved.iter().chain(waiting), &spread) + 2 * image_work);
        let next = moves.uncaught(moves.uncaught(spread, moved), waiting);
        let tag = |seeker: &Seeker| {
            if has_hunters { 0 } else { mix(seeker.purse() << 23 | u64::from(seeker.at())) }
        };
        // A lazy team that has yet to move looks worse than it is, so it stays in the beam.
        let idle = state
            .team
            .get(slot)
            .filter(|_| most_movers.is_some() && state.movers == 0 && !waiting.is_empty());
        let tags = moved.iter().map(tag).chain(waiting.iter().map(|seeker| tag(seeker).rotate_left(9)));
        let (tags, size) = (tags.fold(phase, u64::wrapping_add), state.set.len());
        for &seeker in &steps {
            meter.overdraw(judge.work() + if S::FIXED { 0 } else { image_work })?;
            let (is_hit, rest) = (state.set.contains(seeker.at()), state.set.clone().without(&[seeker]));
            let (mut after, mut cut) = (next.clone(), None);
            if is_hit {
                meter.count(10 + 2 * image_work);
                after = after.and(&moves.spread(&rest, reserve));
                cut = Some(next.clone().minus(&after));
            }
            let after = moves.uncaught(after, &[seeker]);
            let score = state.carried
                + judge.score(seeker, &after, cut.as_ref())
                + 1e-4 * (size - u32::from(is_hit)).min(1000) as f32;
            let score = if idle == Some(&seeker) { 0.0 } else { score };
            if score < bar {
                let future = if waiting.is_empty() && !after.is_empty() { &after } else { &rest };
                let hash = mix(hash_of(future) ^ tags.wrapping_add(tag(&seeker)));
                candidates.push(Candidate { score, parent: (first + index) as u32, seeker, hash });
            }
        }
        if candidates.len() > 8 * width + 64 {
            bar = keep_best(candidates, 3 * width);
        }
    }
    if candidates.len() > 20 {
        keep_best(candidates, 3 * width);
    }
    sort(candidates);
    Ok(())
}

/// Returns the best score that is dropped.
#[inline(never)]
fn keep_best(candidates: &mut Vec<Candidate>, count: usize) -> f32 {
    if candidates.len() <= count {
        return f32::INFINITY;
    }
    let bar = candidates.select_nth_unstable_by_key(count, Candidate::rank).1.score;
    candidates.truncate(count);
    bar
}

#[inline(never)]
fn sort(candidates: &mut [Candidate]) {
    candidates.sort_unstable_by_key(Candidate::rank);
}
