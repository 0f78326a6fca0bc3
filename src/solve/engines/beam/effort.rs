//! How hard, and in what style, the beam tries, and where it has failed.

use std::sync::LazyLock;

use hashbrown::HashMap;
use parking_lot::Mutex;

use super::judge::{Style, Weights};
use crate::game::Round;
use crate::solve::hashing::HASHER;

/// For seekers who see nothing, and must clear the whole board.
static SWEEPING: LazyLock<[Style; 2]> = LazyLock::new(|| {
    let size =
        Weights { floor: 1.0, grip: 0.0, decay: 0.5, beyond: 0.0, walks: 0.0, growth: 1.0, thrift: 0.3 };
    [size, Weights { grip: 0.3, beyond: 0.5, ..size }].map(Style::new)
});

/// For seekers who close in between shows: on a map with fast lines, and on open ground. The weights
/// come from a random search for the quickest wins on boards of both kinds.
static CHASING: LazyLock<[Style; 2]> = LazyLock::new(|| {
    let close =
        Weights { floor: 0.08, grip: 0.75, decay: 1.1, beyond: 0.18, walks: 0.13, growth: 1.05, thrift: 0.3 };
    [close, Weights { floor: 0.2, decay: 0.5, beyond: 1.0, walks: 0.03, ..close }].map(Style::new)
});

/// What a search from one position may spend. Each level costs a few times the one before.
#[derive(Debug, Clone, Copy)]
pub(super) struct Effort {
    pub level: u32,
    /// How often, on the way on from here, a line other than the best may be taken.
    pub detours: u32,
    /// How often the effort was raised on the way here.
    pub raised: u32,
    blind: bool,
}

impl Effort {
    pub const HIGHEST: u32 = 20;

    pub fn new(level: u32, blind: bool) -> Self {
        Self { level, detours: if blind { 0 } else { 1 + level / 2 }, raised: 0, blind }
    }

    /// The next level, for a position that is worth another try.
    pub fn raise(self) -> Self {
        Self { level: self.level + 1, detours: self.detours + 1, raised: self.raised + 1, ..self }
    }

    pub fn width(self) -> usize {
        4 << if self.blind { 3 * self.level / 2 } else { self.level }.min(22)
    }

    /// How many lines are followed from one position before it is given up.
    pub fn tries(self) -> usize {
        if self.detours == 0 { 1 } else { 3 + self.level as usize / 2 }
    }

    pub fn style(self) -> &'static Style {
        if self.blind { &SWEEPING[self.level as usize % 2] } else { &CHASING[self.level as usize % 3 / 2] }
    }
}

/// For each position that was given up, by its hash: the rounds and the effort that it had. A clash
/// of hashes only loses a chance.
pub(super) struct Failures(Vec<Mutex<FailureMap>>);

type FailureMap = HashMap<u64, (Round, u8, u8), ahash::RandomState>;

impl Failures {
    pub fn new() -> Self {
        Self((0..64).map(|_| Mutex::new(HashMap::with_hasher(HASHER))).collect())
    }

    fn shard(&self, id: u64) -> &Mutex<FailureMap> {
        &self.0[(id >> 40) as usize % self.0.len()]
    }

    /// Whether the position was given up with no less to spend.
    pub fn contains(&self, id: u64, left: Round, effort: Effort) -> bool {
        self.shard(id).lock().get(&id).is_some_and(|&(rounds, level, detours)| {
            rounds >= left && u32::from(level) >= effort.level && u32::from(detours) >= effort.detours
        })
    }

    pub fn insert(&self, id: u64, left: Round, effort: Effort) {
        self.shard(id).lock().insert(id, (left, effort.level as u8, effort.detours as u8));
    }
}
