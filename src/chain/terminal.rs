//! Terminal chains, which no unused word extends: listed one by one, or counted.

use ahash::{HashMap, RandomState};
use num_bigint::BigUint;

use super::{Letter, Word, WordList};
use crate::geography::{Hop, Network};
use crate::limits::{Budget, Meter, Stop};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Level {
    Words,
    /// Chains with the same first and last letters throughout count once.
    Letters,
}

/// Walks through the terminal chains that begin with some words, in space for one chain.
pub(crate) struct Chains<'a> {
    list: &'a WordList,
    level: Level,
    /// For each letter, the words that begin with it, those of one arc side by side.
    exits: Vec<Vec<Word>>,
    openings: Vec<Word>,
    used: Vec<bool>,
    chain: Vec<Word>,
    /// For each turn after the given words, how many of its candidates have been tried.
    tried: Vec<usize>,
    meter: Meter<'a>,
}

impl<'a> Chains<'a> {
    pub fn new(list: &'a WordList, played: &[Word], level: Level, budget: &'a Budget) -> Self {
        let words_from =
            |letter| list.network().moves(letter).flat_map(|step| list.words_of(step)).copied().collect();
        let exits: Vec<Vec<Word>> = list.letters().map(words_from).collect();
        let mut used = vec![false; list.len()];
        played.iter().for_each(|&word| used[word] = true);
        let (openings, chain, meter) = (exits.concat(), played.to_vec(), Meter::new(budget));
        Self { list, level, exits, openings, used, chain, tried: vec![0], meter }
    }

    /// The next chain. At the level of letters it is one of those that count once.
    pub fn advance(&mut self) -> Result<Option<&[Word]>, Stop> {
        while let Some(tried) = self.tried.last_mut() {
            let last = self.chain.last().map(|&word| self.list.step(word).to);
            let candidates = last.map_or(&self.openings, |letter| &self.exits[letter as usize]);
            let rest = candidates.get(*tried..).unwrap_or_default();
            let skipped = rest.iter().take_while(|&&word| self.used[word]).count();
            self.meter.spend(1 + skipped)?;
            if let Some(&word) = rest.get(skipped) {
                let twins = self.list.words_of(self.list.step(word));
                *tried += skipped
                    + match self.level {
                        Level::Words => 1,
                        Level::Letters => twins.len() - twins.partition_point(|&twin| twin < word),
                    };
                self.used[word] = true;
                self.chain.push(word);
                self.tried.push(0);
            } else if *tried == 0 {
                *tried = usize::MAX;
                self.meter.spend(self.chain.len())?;
                return Ok(Some(&self.chain));
            } else {
                self.tried.pop();
                if let Some(word) = self.chain.pop() {
                    self.used[word] = false;
                }
            }
        }
        Ok(None)
    }
}

/// The number of terminal chains at each level.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Totals {
    pub words: BigUint,
    pub letters: BigUint,
}

/// Counts the terminal chains that begin with `played`, without listing them: the count from a
/// letter depends only on the words that it can still reach.
pub(crate) fn count(list: &WordList, played: &[Word], budget: &Budget) -> Result<Totals, Stop> {
    let mut counter = Counter {
        network: list.network_after(played),
        known: vec![HashMap::default(); SHARDS],
        sharding: RandomState::new(),
        meter: Meter::new(budget),
    };
    let totals = match played.last() {
        Some(&word) => counter.from(list.step(word).to),
        None => counter.sum(list.network().steps()),
    };
    // Freeing millions of entries takes seconds, which a limit does not allow for.
    crate::limits::drop_in_background(Some(counter.known));
    totals
}

/// Many small maps grow without a long pause or a leap in memory.
const SHARDS: usize = 251;

struct Counter<'a> {
    network: Network,
    known: Vec<HashMap<Box<[u8]>, Totals>>,
    sharding: RandomState,
    meter: Meter<'a>,
}

impl Counter<'_> {
    fn from(&mut self, letter: Letter) -> Result<Totals, Stop> {
        let moves: Vec<Hop> = self.network.moves(letter).collect();
        if moves.is_empty() {
            return Ok(Totals { words: 1_u8.into(), letters: 1_u8.into() });
        }
        let key = self.key(letter)?;
        let shard = self.sharding.hash_one(&key) as usize % SHARDS;
        if let Some(totals) = self.known[shard].get(&key) {
            return Ok(totals.clone());
        }
        let totals = stacker::maybe_grow(64 << 10, 1 << 20, || self.sum(&moves))?;
        self.known[shard].insert(key, totals.clone());
        Ok(totals)
    }

    fn sum(&mut self, moves: &[Hop]) -> Result<Totals, Stop> {
        let mut totals = Totals::default();
        for &step in moves {
            let words = self.network.left(step);
            self.network.take(step);
            let rest = self.from(step.to)?;
            self.network.put_back(step);
            totals.words += rest.words * words;
            totals.letters += rest.letters;
        }
        Ok(totals)
    }

    /// The letter, and the supply of each step in the order in which a search from it meets them.
    /// Each number is written in base 128, with the top bit set on all digits but its last.
    fn key(&mut self, letter: Letter) -> Result<Box<[u8]>, Stop> {
        let mut key = Vec::with_capacity(256);
        let mut write = |mut number: u32| {
            while number >= 0x80 {
                key.push(number as u8 | 0x80);
                number >>= 7;
            }
            key.push(number as u8);
        };
        write(letter);
        let mut seen = vec![false; self.network.len()];
        seen[letter as usize] = true;
        let mut pending = vec![letter];
        while let Some(from) = pending.pop() {
            for &step in self.network.exits(from) {
                write(self.network.left(step));
                if self.network.left(step) > 0 && !std::mem::replace(&mut seen[step.to as usize], true) {
                    pending.push(step.to);
                }
            }
        }
        self.meter.spend(key.len() + seen.len() / 16)?;
        Ok(key.as_slice().into())
    }
}
