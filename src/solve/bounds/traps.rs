//! The all-show game by its *traps*, for boards on which the seekers can seldom corner the hider.
//!
//! A trap of a vertex is a few places from which as many seekers catch a hider who stands there, is to
//! move and is always shown, wherever any others are. A team wins exactly if it holds a trap, since
//! every seeker has a step and none is in another's way. So the traps say all that the all-show table
//! does, and are a bound under the same rules. Each round looks only at the traps that the last one found.

use hashbrown::HashMap;
use multiversion::multiversion;

use crate::game::{Game, Round, Seeker};
use crate::graphs::Vertex;
use crate::limits::{Budget, Meter, Stop};
use crate::proof::certificate::Escape;
use crate::solve::hashing::HASHER;
use crate::solve::moves::Moves;
use crate::subset::Set;

const MOST: usize = Escape::MOST_SEEKERS_IN_A_TRAP;
/// The work of looking for the parts of a squad in a list, for each part.
const PROBE_WORK: usize = 6;

/// A multiset of vertices, sorted. The unused slots hold a number that no vertex has.
#[derive(Clone, Copy)]
struct Squad {
    at: [u16; MOST],
    len: usize,
    /// Bit `v % 64` for each member.
    bits: u64,
}

impl Default for Squad {
    fn default() -> Self {
        Self { at: [u16::MAX; MOST], len: 0, bits: 0 }
    }
}

impl Squad {
    fn of(vertices: impl IntoIterator<Item = Vertex>) -> Self {
        vertices.into_iter().fold(Self::default(), Self::with)
    }

    #[inline(always)]
    fn with(self, vertex: Vertex) -> Self {
        let before = |slot: usize| if slot == 0 { 0 } else { self.at[slot - 1] };
        Self {
            at: std::array::from_fn(|slot| self.at[slot].min(before(slot).max(vertex as u16))),
            len: self.len + 1,
            bits: self.bits | 1 << (vertex % 64),
        }
    }

    fn members(&self) -> &[u16] {
        &self.at[..self.len]
    }

    #[inline(always)]
    fn key(&self) -> u128 {
        self.at.iter().rev().fold(0, |key, &at| key << 16 | u128::from(at))
    }

    /// The key of the members whose bits are set in `pick`.
    #[inline(always)]
    fn key_of_a_part(&self, mut pick: u32) -> u128 {
        let mut key = u128::MAX;
        while pick != 0 {
            key = key << 16 | u128::from(self.at[pick.ilog2() as usize % MOST]);
            pick ^= 1 << pick.ilog2();
        }
        key
    }

    /// The least squad that holds both, unless it has more than `most` members.
    #[inline(always)]
    fn union(&self, other: &Self, most: usize) -> Option<Self> {
        if self.len + (other.bits & !self.bits).count_ones() as usize > most {
            return None;
        }
        let (mut ours, mut theirs) = (self.members(), other.members());
        let mut union = Self { bits: self.bits | other.bits, ..Self::default() };
        while let Some(&least) = ours.first().into_iter().chain(theirs.first()).min() {
            *union.at[..most].get_mut(union.len)? = least;
            union.len += 1;
            ours = ours.strip_prefix(&[least]).unwrap_or(ours);
            theirs = theirs.strip_prefix(&[least]).unwrap_or(theirs);
        }
        Some(union)
    }
}

/// Squads that win, none of which holds an earlier one.
#[derive(Clone)]
struct Squads {
    list: Vec<Squad>,
    /// How many of them have been passed on.
    old: usize,
    /// The rounds that each needs.
    rounds: HashMap<u128, Round, ahash::RandomState>,
    /// A bit for each size that occurs, and for each size, the [bits](Squad::bits) of its squads.
    sizes: u32,
    members: [u64; MOST + 1],
}

impl Squads {
    fn new() -> Self {
        Self {
            list: Vec::new(),
            old: 0,
            rounds: HashMap::with_hasher(HASHER),
            sizes: 0,
            members: [0; MOST + 1],
        }
    }

    /// Whether some part of `squad` wins in so many rounds.
    #[inline(always)]
    fn win_with(&self, squad: &Squad, rounds: Round) -> bool {
        let wins = |key: u128| self.rounds.get(&key).is_some_and(|&needed| needed <= rounds);
        if self.sizes >> squad.len & 1 == 1 && squad.bits & !self.members[squad.len] == 0 && wins(squad.key())
        {
            return true;
        }
        let mut sizes = self.sizes & ((1 << squad.len) - 1);
        while sizes != 0 {
            let (size, members) = (sizes.trailing_zeros(), self.members[sizes.trailing_zeros() as usize]);
            sizes &= sizes - 1;
            if size > 0 && squad.bits & members == 0 {
                continue;
            }
            let occurs = |picks: u32, &at: &u16| picks << 1 | (members >> (at % 64) & 1) as u32;
            let all = squad.members().iter().rev().fold(0, occurs);
            let mut picks =
                std::iter::successors(Some(all), |&pick| pick.checked_sub(1).map(|lower| lower & all));
            if all.count_ones() >= size
                && picks.any(|pick| pick.count_ones() == size && wins(squad.key_of_a_part(pick)))
            {
                return true;
            }
        }
        false
    }

    fn add(&mut self, squad: Squad, rounds: Round) {
        if !self.win_with(&squad, rounds) {
            self.rounds.insert(squad.key(), rounds);
            self.list.push(squad);
            self.sizes |= 1 << squad.len;
            self.members[squad.len] |= squad.bits;
        }
    }
}

pub(crate) struct Traps {
    seekers: usize,
    /// For each vertex: its traps, and the last round for which they are complete.
    traps: Vec<(Squads, Round)>,
    /// For each vertex, the squads that win when he has just moved there, or that block it.
    threats: Vec<Squads>,
    rounds: Round,
    /// Whether the threats of the coming round are complete.
    threatened: bool,
    settled: bool,
}

impl Traps {
    /// The traps for no rounds. The format must [allow](Escape::allows_traps) them for the game.
    pub fn new(game: &Game, budget: &Budget) -> Result<Self, Stop> {
        budget.reserve(1000 * game.board().len() as u64)?;
        let (mut traps, mut threats, meter) = (Vec::new(), Vec::new(), &mut Meter::new(budget));
        for vertex in game.board().vertices() {
            meter.overdraw(1000)?;
            let mut on_him = Squads::new();
            on_him.add(Squad::of([vertex]), 0);
            threats.push(if game.rules().seekers_block { on_him.clone() } else { Squads::new() });
            traps.push((on_him, 0));
        }
        Ok(Self {
            seekers: game.seeker_count(),
            traps,
            threats,
            rounds: 0,
            threatened: false,
            settled: false,
        })
    }

    /// The rounds that are worked out.
    pub fn rounds(&self) -> Round {
        self.rounds
    }

    /// The traps that the last round found, and any of the round under way.
    pub fn fresh(&self) -> usize {
        self.traps.iter().map(|(traps, _)| traps.list.len() - traps.old).sum()
    }

    /// Whether the traps tell who survives `left` rounds.
    pub fn answer_for(&self, left: Round) -> bool {
        self.settled || left <= self.rounds
    }

    /// The first of `vertices` from which the hider survives `left` rounds, which they must answer for.
    pub fn first_safe(
        &self,
        team: &[Seeker],
        mut vertices: impl Iterator<Item = Vertex>,
        left: Round,
        meter: &mut Meter,
    ) -> Option<Vertex> {
        let team = Squad::of(team.iter().map(|seeker| seeker.at()));
        vertices.find(|&vertex| {
            meter.count(PROBE_WORK << team.len);
            !self.traps[vertex as usize].0.win_with(&team, left)
        })
    }

    /// Whether the seekers, placed as they like, can hold a trap of each of `vertices`.
    pub fn catch_all(&self, vertices: &[Vertex], budget: &Budget) -> Result<bool, Stop> {
        let needs: Vec<_> = vertices.iter().map(|&vertex| &self.traps[vertex as usize].0).collect();
        let mut join = Join { needs: &needs, only_old: 0, seekers: self.seekers, meter: Meter::new(budget) };
        complete(&mut join, &Squad::default(), 0, &mut |_| true)
    }

    /// Works out one more round. It goes on where it was stopped.
    pub fn deepen<S: Set>(&mut self, moves: &Moves<S>, budget: &Budget) -> Result<(), Stop> {
        let Self { seekers, traps, threats, rounds, .. } = self;
        let workers = budget.with_threads(moves.vertices / 32);
        if !self.threatened {
            workers.share_out(traps.iter_mut().zip(&mut *threats), |((traps, _), threats), meter| {
                traps.list[traps.old..].sort_by_key(|trap| trap.len);
                while let Some(trap) = traps.list.get(traps.old) {
                    each_origin(moves, trap, Squad::default(), &mut |squad| {
                        threats.add(squad, 0);
                        meter.spend(30 + (PROBE_WORK << squad.len) / 2)
                    })?;
                    traps.old += 1;
                }
                Ok(())
            })?;
            self.threatened = true;
        }
        let unfinished = traps.iter_mut().zip(0..).filter(|((_, through), _)| through == rounds);
        workers.share_out(unfinished, |((traps, through), vertex), meter| {
            let targets = moves.ordinary().forward.of(vertex);
            let needs: Vec<_> = targets.iter().map(|&to| &threats[to as usize]).collect();
            if needs.is_empty() {
                traps.add(Squad::default(), *rounds + 1);
            }
            // A new trap holds a new threat, and there is a first move that it needs one for.
            for (only_old, first) in needs.iter().enumerate() {
                let mut join =
                    Join { needs: &needs, only_old, seekers: *seekers, meter: Meter::new(meter.budget()) };
                for threat in &first.list[first.old..] {
                    complete(&mut join, threat, 0, &mut |trap| (traps.add(*trap, *rounds + 1), false).1)?;
                }
            }
            *through += 1;
            meter.spend(200)
        })?;
        threats.iter_mut().for_each(|threats| threats.old = threats.list.len());
        self.settled = traps.iter().all(|(traps, _)| traps.old == traps.list.len());
        (self.rounds, self.threatened) = (self.rounds + 1, false);
        Ok(())
    }
}

/// Visits each squad that can step onto `trap`, and in which `chosen` step onto its first members.
fn each_origin<S: Set>(
    moves: &Moves<S>,
    trap: &Squad,
    chosen: Squad,
    visit: &mut impl FnMut(Squad) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let Some(&to) = trap.members().get(chosen.len) else { return visit(chosen) };
    moves
        .reached_from(to.into())
        .iter()
        .try_for_each(|&from| each_origin(moves, trap, chosen.with(from), visit))
}

/// Finds the squads that hold one from each of `needs`.
struct Join<'a> {
    needs: &'a [&'a Squads],
    /// So many of the first needs give only their old squads.
    only_old: usize,
    seekers: usize,
    meter: Meter<'a>,
}

/// Adds to `squad`, which meets the needs before `first`, in every least way, until `found` is content.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn complete(
    join: &mut Join,
    squad: &Squad,
    first: usize,
    found: &mut dyn FnMut(&Squad) -> bool,
) -> Result<bool, Stop> {
    for (index, need) in join.needs.iter().enumerate().skip(first) {
        join.meter.spend(PROBE_WORK << squad.len)?;
        if need.win_with(squad, Round::MAX) {
            continue;
        }
        if squad.len == join.seekers {
            return Ok(false);
        }
        let others = if index < join.only_old { &need.list[..need.old] } else { &need.list };
        join.meter.count(4 * others.len());
        for more in others {
            if let Some(larger) = squad.union(more, join.seekers)
                && complete(join, &larger, index + 1, found)?
            {
                return Ok(true);
            }
        }
        return Ok(false);
    }
    Ok(found(squad))
}
