//! Proof numbers by position, shared between threads. It may forget a position, but it compares
//! whole keys and so never confuses two.

use std::sync::OnceLock;

use parking_lot::Mutex;

use super::key::hash;
use super::numbers::Numbers;
use crate::limits::{Budget, Stop};

const SHARDS: usize = 256;
/// A slot is 0 when empty, and else 8 bits of the hash above 24 bits of (entry number + 1).
const ENTRY_BITS: u32 = 24;
const ENTRY_MASK: u32 = (1 << ENTRY_BITS) - 1;
/// A table that has been halved this often is too small for the search to get anywhere.
const MOST_SWEEPS: u32 = 64;
/// A shard of fewer words than this does not ask how much memory there is.
const SMALL_SHARD: usize = 256;

pub(super) struct Transpositions {
    words: usize,
    shards: Vec<Padded>,
    /// How many entries fit in a shard.
    room: OnceLock<usize>,
}

/// Keeps two shards out of one cache line.
#[derive(Default)]
#[repr(align(64))]
struct Padded(Mutex<Shard>);

#[derive(Default)]
struct Shard {
    /// Linear probing; empty or a power of two long, and at most half full.
    slots: Vec<u32>,
    /// Each entry is a key and then a word of [`pack`].
    entries: Vec<u64>,
    len: u32,
    sweeps: u32,
}

impl Transpositions {
    /// A table for keys of this many words.
    pub fn new(words: usize) -> Self {
        Self { words, shards: (0..SHARDS).map(|_| Padded::default()).collect(), room: OnceLock::new() }
    }

    pub fn get(&self, key: &[u64]) -> Option<Numbers> {
        let hash = hash(key.iter().copied());
        let shard = self.shard(hash).lock();
        shard.find(key, hash).map(|value| unpack(shard.entries[value]))
    }

    /// Records what `work` found, unless the position is settled already.
    pub fn put(&self, key: &[u64], numbers: Numbers, work: u64, budget: &Budget) -> Result<(), Stop> {
        let hash = hash(key.iter().copied());
        let mut shard = self.shard(hash).lock();
        let worth = work.max(1).ilog2() as u8;
        if let Some(value) = shard.find(key, hash) {
            let old = shard.entries[value];
            if unpack(old).mover_wins().is_none() {
                shard.entries[value] = pack(numbers, worth.max(old as u8));
            }
            return Ok(());
        }
        if shard.entries.len() >= SMALL_SHARD && shard.len as usize >= self.room(budget) {
            shard.sweep(self.words)?;
        }
        shard.entries.extend_from_slice(key);
        shard.entries.push(pack(numbers, worth));
        shard.len += 1;
        if 2 * shard.len as usize > shard.slots.len() {
            shard.index(self.words);
        } else {
            let entry = shard.len;
            shard.link(hash, entry);
        }
        Ok(())
    }

    fn shard(&self, hash: u64) -> &Mutex<Shard> {
        &self.shards[(hash >> 56) as usize % SHARDS].0
    }

    /// The table takes up to two thirds of the memory that was spare when it began to grow.
    fn room(&self, budget: &Budget) -> usize {
        *self.room.get_or_init(|| {
            let entry_bytes = 8 * (self.words as u64 + 1) + 16;
            (budget.spare_memory() / 3 * 2 / SHARDS as u64 / entry_bytes).min(u64::from(ENTRY_MASK - 1))
                as usize
        })
    }
}

impl Shard {
    /// Where the value of `key` lies in `entries`.
    fn find(&self, key: &[u64], hash: u64) -> Option<usize> {
        let mask = self.slots.len().checked_sub(1)?;
        let mut place = hash as usize & mask;
        loop {
            let slot = self.slots[place];
            if slot == 0 {
                return None;
            }
            if slot & !ENTRY_MASK == tag(hash) {
                let start = ((slot & ENTRY_MASK) as usize - 1) * (key.len() + 1);
                if self.entries[start..start + key.len()].iter().eq(key) {
                    return Some(start + key.len());
                }
            }
            place = (place + 1) & mask;
        }
    }

    fn link(&mut self, hash: u64, entry: u32) {
        let mask = self.slots.len() - 1;
        let mut place = hash as usize & mask;
        while self.slots[place] != 0 {
            place = (place + 1) & mask;
        }
        self.slots[place] = tag(hash) | entry;
    }

    fn index(&mut self, words: usize) {
        let slots = (2 * self.len as usize + 2).next_power_of_two().max(self.slots.len());
        self.slots.clear();
        self.slots.resize(slots, 0);
        for entry in 0..self.len {
            let start = entry as usize * (words + 1);
            self.link(hash(self.entries[start..start + words].iter().copied()), entry + 1);
        }
    }

    /// Forgets the half of the entries that took the least work.
    fn sweep(&mut self, words: usize) -> Result<(), Stop> {
        self.sweeps += 1;
        if self.sweeps > MOST_SWEEPS {
            return Err(Stop::Memory);
        }
        let stride = words + 1;
        let mut best: Vec<u32> = (0..self.len).rev().collect();
        best.sort_by_key(|&entry| std::cmp::Reverse(self.entries[entry as usize * stride + words] as u8));
        best.truncate(best.len() / 2);
        best.sort_unstable();
        for (place, &entry) in best.iter().enumerate() {
            let start = entry as usize * stride;
            self.entries.copy_within(start..start + stride, place * stride);
        }
        self.len = best.len() as u32;
        self.entries.truncate(best.len() * stride);
        self.index(words);
        Ok(())
    }
}

fn tag(hash: u64) -> u32 {
    (hash >> 24) as u32 & !ENTRY_MASK
}

/// From the top: 28 bits of proof number, 28 of disproof number, and 8 for the logarithm of the work.
fn pack(numbers: Numbers, worth: u8) -> u64 {
    const { assert!(Numbers::INFINITE < 1 << 28) };
    u64::from(numbers.proof) << 36 | u64::from(numbers.disproof) << 8 | u64::from(worth)
}

fn unpack(value: u64) -> Numbers {
    Numbers { proof: (value >> 36) as u32, disproof: (value >> 8) as u32 & ((1 << 28) - 1) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::Limits;

    #[test]
    fn a_full_table_forgets_cheap_entries_and_confuses_none() {
        let (table, budget) = (Transpositions::new(2), Limits::new().start());
        table.room.set(100).unwrap();
        let numbers = |n: u64| Numbers { proof: n as u32 + 1, disproof: 7 };
        let is_dear = |n: u64| n.is_multiple_of(50);
        for n in 0..100_000 {
            table.put(&[n, !n], numbers(n), if is_dear(n) { 1000 } else { 1 }, &budget).unwrap();
        }
        let kept: Vec<u64> = (0..100_000).filter(|&n| table.get(&[n, !n]).is_some()).collect();
        assert!(kept.len() <= 100 * SHARDS);
        assert_eq!(kept.iter().filter(|&&n| is_dear(n)).count(), 2000);
        assert!(
            kept.iter().all(|&n| table.get(&[n, !n]) == Some(numbers(n)) && table.get(&[n, n]).is_none())
        );
    }
}
