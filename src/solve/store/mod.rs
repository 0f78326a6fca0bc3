//! What is proved so far about positions with the seekers to move, shared by all engines and threads.
//!
//! For each phase and team there is an antichain of won beliefs and one of lost beliefs.
//! *Dominance* answers other positions from them, and is exact because the seekers can play a
//! smaller belief as if it were a larger one, the hider can leave his reserve unspent, and a
//! capture within d rounds is one within more. Whole keys are compared, so no hit is false, and an
//! entry is dropped only for one that dominates it, so every proof can still be written out.

mod key;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use hashbrown::HashTable;
use parking_lot::Mutex;

use super::moves::{Node, Turn};
use crate::game::{Game, Reserve, Round, Seeker, Team, rounds_after};
use crate::limits::{Meter, Stop};
use crate::subset::Set;
use key::{Key, Keys, hash};

/// The seekers capture within `needs` rounds after this one, by moving to `next`.
#[derive(Clone)]
pub(crate) struct Won<S> {
    pub set: S,
    pub reserve: Reserve,
    pub round: Round,
    pub needs: Round,
    /// Slot by slot of the sorted team.
    pub next: Box<[Seeker]>,
}

/// No capture is certain in this round or the `survives` rounds after it.
#[derive(Clone)]
pub(crate) struct Lost<S> {
    pub set: S,
    pub reserve: Reserve,
    pub round: Round,
    pub survives: Round,
    /// The latest certificate that has taken this entry as a fact.
    pub taken_by: u32,
}

pub(crate) struct Antichains<S> {
    key: Key,
    pub won: Vec<Won<S>>,
    pub lost: Vec<Lost<S>>,
}

const SHARDS: usize = 512;
/// The work of finding a pair of chains, which is mostly a wait for memory.
const PROBE_WORK: usize = 50;

/// The words of a shard's filter.
const FILTER: usize = 8;

/// One cache line has the lock, and another the filter, which threads can share since it seldom changes.
#[repr(C, align(64))]
struct Shard<S> {
    /// A bit for the hash of each key. A probe that finds its bit clear needs no lock.
    filter: [AtomicU64; FILTER],
    chains: Mutex<HashTable<Antichains<S>>>,
}

impl<S> Shard<S> {
    #[inline(always)]
    fn filter_bit(&self, hash: u64) -> (&AtomicU64, u64) {
        (&self.filter[(hash >> 30) as usize % FILTER], 1 << ((hash >> 24) % 64))
    }
}

pub(crate) struct Store<S: Set> {
    shards: Vec<Shard<S>>,
    /// Its phases are the rounds of the keys.
    game: Game,
    keys: Keys,
    certificates: AtomicU64,
}

/// What is known of a turn of the hider.
pub(crate) enum Known<S> {
    /// The seekers lose it, already with this belief.
    Lost(S),
    /// Only the choices in `open` are undecided; the rest are won within `needs` rounds.
    Open { open: S, needs: Round },
}

/// What is known of all the hider's turns from one position.
pub(crate) enum Sifted<S> {
    /// This turn ends after the rounds that are left.
    Outlasts(usize),
    /// The seekers lose this turn, already with this belief.
    Lost(usize, S),
    /// The choices that were taken out are won within so many rounds after the position.
    Open { slowest: Round },
}

impl<S: Set> Store<S> {
    pub fn new(game: &Game) -> Self {
        Self {
            shards: (0..SHARDS)
                .map(|_| Shard { filter: Default::default(), chains: Mutex::default() })
                .collect(),
            game: game.clone(),
            keys: Keys::new(game),
            certificates: AtomicU64::new(0),
        }
    }

    #[inline(always)]
    fn shard(&self, hash: u64) -> &Shard<S> {
        &self.shards[(hash >> 40) as usize % SHARDS]
    }

    /// Looks at the chains of a round's phase and a sorted team, if there are any.
    #[inline(always)]
    pub fn with<T>(
        &self,
        round: Round,
        team: &[Seeker],
        look: impl FnOnce(&mut Antichains<S>) -> T,
    ) -> Option<T> {
        let key = self.keys.key(self.game.phase(round), team);
        let hash = hash(&key);
        let (word, bit) = self.shard(hash).filter_bit(hash);
        if word.load(Relaxed) & bit == 0 {
            return None;
        }
        self.shard(hash).chains.lock().find_mut(hash, |chains| chains.key.iter().eq(&key)).map(look)
    }

    fn update(&self, round: Round, team: &[Seeker], change: impl FnOnce(&mut Antichains<S>)) {
        let key = self.keys.key(self.game.phase(round), team);
        let (word, bit) = self.shard(hash(&key)).filter_bit(hash(&key));
        if word.load(Relaxed) & bit == 0 {
            word.fetch_or(bit, Relaxed);
        }
        let mut shard = self.shard(hash(&key)).chains.lock();
        let entry = shard.entry(hash(&key), |chains| chains.key == key, |chains| hash(&chains.key));
        change(entry.or_insert_with(|| Antichains { key, won: Vec::new(), lost: Vec::new() }).into_mut());
    }

    /// What is known of `turn` with `left` rounds after it. A lost belief is taken from inside
    /// `preferred` if there is one.
    #[inline(always)]
    pub fn probe(
        &self,
        team: &[Seeker],
        turn: &Turn<S>,
        left: Round,
        preferred: &S,
        meter: &mut Meter,
    ) -> Known<S> {
        meter.count(PROBE_WORK);
        let known = self.with(turn.round, team, |chains| {
            meter.count((chains.lost.len() + chains.won.len()) * (1 + turn.set.size() / 2));
            let mut found = None;
            for lost in chains.lost.iter().rev() {
                if lost.set.is_subset(&turn.set) && lost.survives >= left && turn.reserve.covers(lost.reserve)
                {
                    if lost.set.is_subset(preferred) {
                        return Known::Lost(lost.set.clone());
                    }
                    found = found.or(Some(&lost.set));
                }
            }
            if let Some(set) = found {
                return Known::Lost(set.clone());
            }
            let (mut open, mut needs) = (turn.set.clone(), 0);
            for won in chains.won.iter().rev() {
                let fits = if turn.shown { won.set.is_subset(&open) } else { open.is_subset(&won.set) };
                if fits && won.needs <= left && won.reserve.covers(turn.reserve) {
                    (open, needs) = (open.minus(&won.set), needs.max(won.needs));
                    if open.is_empty() {
                        break;
                    }
                }
            }
            Known::Open { open, needs }
        });
        known.unwrap_or_else(|| Known::Open { open: turn.set.clone(), needs: 0 })
    }

    /// Takes the choices that are known to be won out of the hider's `turns` from `node`, which has
    /// `left` rounds after it. `preferred` is as for [`Store::probe`].
    #[inline(always)]
    pub fn sift(
        &self,
        node: &Node<S>,
        turns: &mut [Turn<S>],
        left: Round,
        preferred: impl Fn(&Turn<S>) -> S,
        meter: &mut Meter,
    ) -> Result<Sifted<S>, Stop> {
        // With no legal move, he is caught in the coming round.
        let mut slowest = 1;
        for (index, turn) in turns.iter_mut().enumerate() {
            if !S::FIXED {
                meter.spend(turn.set.size())?;
            }
            let rounds = turn.round - node.round;
            let Some(left) = rounds_after(left, rounds) else { return Ok(Sifted::Outlasts(index)) };
            match self.probe(&node.team, turn, left, &preferred(turn), meter) {
                Known::Lost(core) => return Ok(Sifted::Lost(index, core)),
                Known::Open { open, needs } => (turn.set, slowest) = (open, slowest.max(rounds + needs)),
            }
        }
        Ok(Sifted::Open { slowest })
    }

    /// What is known of one position.
    #[inline(always)]
    pub fn probe_node(&self, node: &Node<S>, left: Round, meter: &mut Meter) -> Known<S> {
        let turn = Turn {
            round: node.round,
            reserve: node.reserve,
            set: node.set.clone(),
            shown: false,
            channel: None,
        };
        self.probe(&node.team, &turn, left, &node.set, meter)
    }

    /// The quickest win that covers `node`.
    pub fn best_win(&self, node: &Node<S>) -> Option<Won<S>> {
        let best = |chains: &mut Antichains<S>| {
            let covering = chains
                .won
                .iter()
                .filter(|won| node.set.is_subset(&won.set) && won.reserve.covers(node.reserve));
            covering.min_by_key(|won| won.needs).cloned()
        };
        self.with(node.round, &node.team, best).flatten()
    }

    pub fn add_won(&self, node: &Node<S>, needs: Round, next: &[Seeker]) {
        let new =
            Won { set: node.set.clone(), reserve: node.reserve, round: node.round, needs, next: next.into() };
        let beats = |a: &Won<S>, b: &Won<S>| {
            b.set.is_subset(&a.set) && a.needs <= b.needs && a.reserve.covers(b.reserve)
        };
        self.update(node.round, &node.team, |chains| insert(&mut chains.won, new, beats));
    }

    /// Adds the `nodes` along a line whose end is won in `needs` rounds, and returns what its start needs.
    pub fn add_line(&self, nodes: &[Node<S>], line: &[Team], needs: Round) -> Round {
        for ((node, next), needs) in nodes.iter().zip(line).rev().zip(needs..) {
            self.add_won(node, needs, next);
        }
        needs + nodes.len() as Round - 1
    }

    pub fn add_lost(&self, node: &Node<S>, set: S, survives: Round) {
        let new = Lost { set, reserve: node.reserve, round: node.round, survives, taken_by: 0 };
        let beats = |a: &Lost<S>, b: &Lost<S>| {
            a.set.is_subset(&b.set) && a.survives >= b.survives && b.reserve.covers(a.reserve)
        };
        self.update(node.round, &node.team, |chains| insert(&mut chains.lost, new, beats));
    }

    /// A number for [`Lost::taken_by`] that no entry has yet.
    pub fn new_certificate(&self) -> u32 {
        self.certificates.fetch_add(1, Relaxed) as u32 + 1
    }

    /// The number of (phase, team) pairs about which something is known.
    pub fn len(&self) -> usize {
        self.shards.iter().map(|shard| shard.chains.lock().len()).sum()
    }

    pub fn try_for_each<E>(
        &self,
        mut visit: impl FnMut(&Team, &Antichains<S>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut each = |chains: &Antichains<S>| visit(&self.keys.team(&chains.key), chains);
        self.shards.iter().try_for_each(|shard| shard.chains.lock().iter().try_for_each(&mut each))
    }
}

#[inline(always)]
fn insert<T>(chain: &mut Vec<T>, new: T, beats: impl Fn(&T, &T) -> bool) {
    if !chain.iter().any(|old| beats(old, &new)) {
        chain.retain(|old| !beats(&new, old));
        // Most chains hold one entry, and a vector's first growth would make room for four.
        chain.reserve_exact(usize::from(chain.capacity() == 0));
        chain.push(new);
    }
}

impl<S: Set> Drop for Store<S> {
    fn drop(&mut self) {
        crate::limits::drop_in_background((self.len() > 20_000).then(|| std::mem::take(&mut self.shards)));
    }
}
