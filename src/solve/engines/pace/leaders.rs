//! The leaders of a run, which its threads share: the positions that have sealed most.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use hashbrown::HashMap;
use parking_lot::Mutex;

use crate::solve::hashing::HASHER;
use crate::subset::Set;

/// All the positions, with the hider to move, in which each seeker is on one of its `places` and he
/// cannot move into `sealed`.
#[derive(Clone)]
pub(super) struct Leader<S> {
    pub sealed: S,
    /// In the order of [`rank`].
    pub places: Box<[S]>,
    /// Its place among the leaders of the round before.
    pub parent: u32,
}

/// The parent of a leader that comes from the pack.
pub(super) const PACK: u32 = u32::MAX;

/// What a leader counts for against the width. One from the pack has its seekers loosely placed, and
/// so leads to many more.
fn weight(parent: u32) -> usize {
    if parent == PACK { 4 } else { 1 }
}

/// Smaller sets first, and equal ones together.
pub(super) fn rank<S: Set>(places: &S) -> (u32, &S) {
    (places.len(), places)
}

/// What is kept of a leader, under its sealed set.
struct Entry<S> {
    places: Box<[S]>,
    /// Their union.
    anywhere: S,
    /// The parent, while the round in which it was found goes on.
    fresh: Option<u32>,
}

/// Whether each of our seekers has one of theirs to itself, which may be wherever it may. The pairing
/// is greedy, and to miss one costs only time.
fn pair_off<S: Set>(ours: &[S], theirs: &[S]) -> bool {
    let pair = |used: u32, ours: &S| {
        let fits = |&index: &usize| used >> index & 1 == 0 && ours.is_subset(&theirs[index]);
        (0..theirs.len()).find(fits).map(|index| used | 1 << index)
    };
    ours.iter().rev().try_fold(0, pair).is_some()
}

type Shard<S> = HashMap<S, Vec<Entry<S>>, ahash::RandomState>;

/// The leaders of all rounds so far. One that an earlier one includes has nothing new to lead to.
pub(super) struct Leaders<S: Set>(Vec<Mutex<Shard<S>>>);

impl<S: Set> Leaders<S> {
    pub fn new() -> Self {
        Self((0..64).map(|_| Mutex::new(HashMap::with_hasher(HASHER))).collect())
    }

    /// Adds a leader unless another includes it, and returns the work that this took.
    pub fn add(&self, sealed: S, places: &[S], parent: u32, bar: &Bar) -> usize {
        let (size, anywhere) = (sealed.len(), places.iter().fold(places[0].clone(), S::or));
        let mut shard = self.0[(HASHER.hash_one(&sealed) >> 40) as usize % self.0.len()].lock();
        let entries = shard.entry(sealed).or_default();
        let includes =
            |entry: &Entry<S>| anywhere.is_subset(&entry.anywhere) && pair_off(places, &entry.places);
        if let Some(tried) = entries.iter().rev().position(includes) {
            return 100 + 4 * tried;
        }
        let (work, mut replaced) = (300 + 8 * entries.len(), 0);
        entries.retain(|entry| {
            let goes = entry.anywhere.is_subset(&anywhere) && pair_off(&entry.places, places);
            replaced += entry.fresh.filter(|_| goes).map_or(0, weight);
            !goes
        });
        entries.push(Entry { places: places.into(), anywhere, fresh: Some(parent) });
        bar.count(size, weight(parent), replaced);
        work
    }

    /// The leaders that are new in this round, best first. All that have sealed under `least` are forgotten.
    pub fn end_round(&mut self, least: u32) -> Vec<Leader<S>> {
        let mut fresh = Vec::new();
        for shard in &mut self.0 {
            shard.get_mut().retain(|sealed, entries| {
                let leader = |entry: &mut Entry<S>| {
                    let parent = entry.fresh.take()?;
                    Some(Leader { sealed: sealed.clone(), places: entry.places.clone(), parent })
                };
                fresh.extend(entries.iter_mut().filter_map(leader));
                sealed.len() >= least
            });
        }
        fresh.sort_by_cached_key(|new| {
            Reverse((new.sealed.len(), new.places.iter().map(S::len).sum::<u32>()))
        });
        fresh
    }
}

impl<S: Set> Drop for Leaders<S> {
    fn drop(&mut self) {
        let sets: usize = self.0.iter_mut().map(|shard| shard.get_mut().len()).sum();
        crate::limits::drop_in_background((sets > 5_000).then(|| std::mem::take(&mut self.0)));
    }
}

/// How much work a round may take, for each leader that it may have, before the bar is first raised.
const WORK_EACH: usize = 100_000;
/// It is raised again each time that the work doubles. From this many times the first amount on, it rises
/// as fast as it can, since a round cannot be put down.
const PATIENCE: usize = 32;

/// The fewest vertices that a leader of this round must have sealed. It rises while too many have,
/// or while they take too long to find.
pub(super) struct Bar {
    least: AtomicU32,
    vertices: u32,
    width: usize,
    /// The weight of the new leaders, by what they have sealed.
    counts: Mutex<Vec<usize>>,
    /// The work of the round, and that at which the bar is next raised.
    work: Mutex<(usize, usize)>,
}

impl Bar {
    pub fn new(least: u32, vertices: usize, width: usize) -> Self {
        let (counts, work) =
            (Mutex::new(vec![0; vertices + 1]), Mutex::new((0, width.saturating_mul(WORK_EACH))));
        Self { least: least.into(), vertices: vertices as u32, width, counts, work }
    }

    #[inline(always)]
    pub fn least(&self) -> u32 {
        self.least.load(Relaxed)
    }

    /// Lets nothing more pass.
    pub fn close(&self) {
        self.least.store(self.vertices + 1, Relaxed);
    }

    fn count(&self, size: u32, added: usize, replaced: usize) {
        let mut counts = self.counts.lock();
        counts[size as usize] = counts[size as usize] + added - replaced;
        while counts.iter().skip(self.least() as usize).sum::<usize>() > self.width && self.raise() {}
    }

    pub fn book(&self, work: usize) {
        let (done, limit) = &mut *self.work.lock();
        *done += work;
        if *done > *limit {
            *limit = limit.saturating_mul(2).min(self.width.saturating_mul(PATIENCE * WORK_EACH));
            self.raise();
        }
    }

    fn raise(&self) -> bool {
        self.least
            .fetch_update(Relaxed, Relaxed, |least| (least < self.vertices).then_some(least + 1))
            .is_ok()
    }
}
