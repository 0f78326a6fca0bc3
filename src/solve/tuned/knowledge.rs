//! What is proved so far about positions with the seekers to move, shared by all engines and threads.
//!
//! For each phase and team there is an antichain of won beliefs and one of lost beliefs.
//! *Dominance* answers other positions from them, and is exact because the seekers can play a
//! smaller belief as if it were a larger one, the hider can leave his reserve unspent, and a
//! capture within d rounds is one within more. Whole keys are compared, so no hit is false, and an
//! entry is dropped only for one that dominates it, so every proof can still be written out.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use hashbrown::HashTable;
use parking_lot::Mutex;
use smallvec::SmallVec;

use super::arena::{Node, Turn};
use crate::game::{Game, Reserve, Round, Seeker, Team};
use crate::subset::Set;

/// The seekers capture within `needs` rounds after this one, by moving to `next`.
#[derive(Clone)]
pub(in crate::solve) struct Won<S> {
    pub set: S,
    pub reserve: Reserve,
    pub round: Round,
    pub needs: Round,
    /// Slot by slot of the sorted team.
    pub next: Box<[Seeker]>,
}

/// No capture is certain in this round or the `survives` rounds after it.
#[derive(Clone)]
pub(in crate::solve) struct Lost<S> {
    pub set: S,
    pub reserve: Reserve,
    pub round: Round,
    pub survives: Round,
    /// The latest certificate that has taken this entry as a fact.
    pub taken_by: u32,
}

pub(in crate::solve) struct Chains<S> {
    key: Key,
    pub won: Vec<Won<S>>,
    pub lost: Vec<Lost<S>>,
}

/// The phase in the low bits of the first word, then each seeker's vertex and purse. A seeker that
/// does not fit begins a new word.
///
/// ```text
/// 63        …        40 39     32 31     24 23                 0
/// [   …   ][ seeker 2  ][seeker 1][seeker 0][       phase       ]    for 199 vertices, no tickets
/// ```
type Key = SmallVec<[u64; 2]>;

const PHASE_BITS: u32 = 24;
const _: () = assert!(crate::game::MAX_ROUNDS < 1 << PHASE_BITS);
const SHARDS: usize = 512;

/// One lock to a cache line.
#[repr(align(64))]
struct Shard<S>(Mutex<HashTable<Chains<S>>>);

pub(in crate::solve) struct Knowledge<S: Set> {
    shards: Vec<Shard<S>>,
    vertex_bits: u32,
    seeker_bits: u32,
    seekers: usize,
    certificates: AtomicU64,
}

/// What is known of a turn of the hider.
pub(in crate::solve) enum Known<S> {
    /// The seekers lose it, already with this belief.
    Lost(S),
    /// Only the choices in `open` are undecided; the rest are won within `needs` rounds.
    Open { open: S, needs: Round },
}

/// The same hash in every run, so that one thread always finds the same proof.
pub(in crate::solve) const HASHER: ahash::RandomState = ahash::RandomState::with_seeds(1, 2, 3, 4);

#[inline(always)]
fn hash(key: &[u64]) -> u64 {
    key.iter().fold(0, |hash, word| mix(hash ^ word))
}

/// Scatters the bits of a word.
#[inline(always)]
pub(in crate::solve) fn mix(word: u64) -> u64 {
    let wide = u128::from(word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    (wide >> 64) as u64 ^ wide as u64
}

impl<S: Set> Knowledge<S> {
    pub fn new(game: &Game) -> Self {
        let vertex_bits = game.board().len().ilog2() + 1;
        Self {
            shards: (0..SHARDS).map(|_| Shard(Mutex::default())).collect(),
            vertex_bits,
            seeker_bits: vertex_bits + game.purse_bits(),
            seekers: game.seeker_count(),
            certificates: AtomicU64::new(0),
        }
    }

    #[inline(always)]
    fn key(&self, phase: Round, team: &[Seeker]) -> Key {
        let (mut key, mut word, mut used) = (Key::new(), u64::from(phase), PHASE_BITS);
        for seeker in team {
            if used + self.seeker_bits > 64 {
                key.push(word);
                (word, used) = (0, 0);
            }
            word |= (seeker.purse() << self.vertex_bits | u64::from(seeker.at())) << used;
            used += self.seeker_bits;
        }
        key.push(word);
        key
    }

    fn team(&self, key: &Key) -> Team {
        let (mut word, mut used) = (0, PHASE_BITS);
        let seeker = |_| {
            if used + self.seeker_bits > 64 {
                (word, used) = (word + 1, 0);
            }
            let bits = key[word] >> used & u64::MAX >> (64 - self.seeker_bits);
            used += self.seeker_bits;
            Seeker::with_purse((bits & ((1 << self.vertex_bits) - 1)) as u32, bits >> self.vertex_bits)
        };
        let started = key[0] & ((1 << PHASE_BITS) - 1) != 0;
        (0..if started { self.seekers } else { 0 }).map(seeker).collect()
    }

    #[inline(always)]
    fn shard(&self, hash: u64) -> &Mutex<HashTable<Chains<S>>> {
        &self.shards[(hash >> 40) as usize % SHARDS].0
    }

    /// Looks at the chains of a phase and a sorted team, if there are any.
    #[inline(always)]
    pub fn with<T>(
        &self,
        phase: Round,
        team: &[Seeker],
        look: impl FnOnce(&mut Chains<S>) -> T,
    ) -> Option<T> {
        let key = self.key(phase, team);
        let hash = hash(&key);
        self.shard(hash).lock().find_mut(hash, |chains| chains.key.iter().eq(&key)).map(look)
    }

    fn update(&self, phase: Round, team: &[Seeker], change: impl FnOnce(&mut Chains<S>)) {
        let key = self.key(phase, team);
        let mut shard = self.shard(hash(&key)).lock();
        let entry = shard.entry(hash(&key), |chains| chains.key == key, |chains| hash(&chains.key));
        change(entry.or_insert_with(|| Chains { key, won: Vec::new(), lost: Vec::new() }).into_mut());
    }

    /// What is known of `turn` with `left` rounds after it. A lost belief is taken from inside
    /// `preferred` if there is one.
    #[inline(always)]
    pub fn probe(
        &self,
        game: &Game,
        team: &[Seeker],
        turn: &Turn<S>,
        left: Round,
        preferred: &S,
    ) -> Known<S> {
        let known = self.with(game.phase(turn.round), team, |chains| {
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

    /// What is known of one position.
    #[inline(always)]
    pub fn probe_node(&self, game: &Game, node: &Node<S>, left: Round) -> Known<S> {
        let turn = Turn {
            round: node.round,
            reserve: node.reserve,
            set: node.set.clone(),
            shown: false,
            channel: None,
        };
        self.probe(game, &node.team, &turn, left, &node.set)
    }

    /// The quickest win that covers `node`.
    pub fn best_win(&self, game: &Game, node: &Node<S>) -> Option<Won<S>> {
        let best = |chains: &mut Chains<S>| {
            let covering = chains
                .won
                .iter()
                .filter(|won| node.set.is_subset(&won.set) && won.reserve.covers(node.reserve));
            covering.min_by_key(|won| won.needs).cloned()
        };
        self.with(game.phase(node.round), &node.team, best).flatten()
    }

    pub fn add_won(&self, game: &Game, node: &Node<S>, needs: Round, next: &[Seeker]) {
        let new =
            Won { set: node.set.clone(), reserve: node.reserve, round: node.round, needs, next: next.into() };
        let beats = |a: &Won<S>, b: &Won<S>| {
            b.set.is_subset(&a.set) && a.needs <= b.needs && a.reserve.covers(b.reserve)
        };
        self.update(game.phase(node.round), &node.team, |chains| insert(&mut chains.won, new, beats));
    }

    pub fn add_lost(&self, game: &Game, node: &Node<S>, set: S, survives: Round) {
        let new = Lost { set, reserve: node.reserve, round: node.round, survives, taken_by: 0 };
        let beats = |a: &Lost<S>, b: &Lost<S>| {
            a.set.is_subset(&b.set) && a.survives >= b.survives && b.reserve.covers(a.reserve)
        };
        self.update(game.phase(node.round), &node.team, |chains| insert(&mut chains.lost, new, beats));
    }

    /// A number for [`Lost::taken_by`] that no entry has yet.
    pub fn new_certificate(&self) -> u32 {
        self.certificates.fetch_add(1, Relaxed) as u32 + 1
    }

    /// The number of (phase, team) pairs about which something is known.
    pub fn len(&self) -> usize {
        self.shards.iter().map(|shard| shard.0.lock().len()).sum()
    }

    pub fn try_for_each<E>(
        &self,
        mut visit: impl FnMut(&Team, &Chains<S>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut each = |chains: &Chains<S>| visit(&self.team(&chains.key), chains);
        self.shards.iter().try_for_each(|shard| shard.0.lock().iter().try_for_each(&mut each))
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

impl<S: Set> Drop for Knowledge<S> {
    fn drop(&mut self) {
        crate::limits::drop_in_background((self.len() > 20_000).then(|| std::mem::take(&mut self.shards)));
    }
}
