//! How hard, and in what style, the beam tries, and where it has failed.

use std::sync::LazyLock;

use hashbrown::HashMap;
use parking_lot::Mutex;

use super::judge::{Style, Weights};
use super::knowledge::HASHER;
use crate::game::Round;

fn tune(name: &str, default: f32) -> f32 {
    std::env::var(name).ok().and_then(|v| v.parse().ok()).unwrap_or(default)
}
pub struct K { pub width: f32, pub wg: f32, pub tries: f32, pub tg: f32, pub det: f32, pub dg: f32, pub blame: f32, pub look: u32, pub heed: u32, pub patience: f32, pub base: f32, pub leap: bool, pub rot: usize }
pub static T: LazyLock<K> = LazyLock::new(|| K { width: tune("WIDTH", 4.0), wg: tune("WG", 2.0), tries: tune("TRIES", 3.0), tg: tune("TG", 0.5), det: tune("DET", 1.0), dg: tune("DG", 0.5), blame: tune("BLAME", 3.0), look: tune("LOOK", 5.0) as u32, heed: tune("HEED", 2.0) as u32, patience: tune("PAT", 1.0), base: tune("BASE", 0.0), leap: tune("LEAP", 0.0) > 0.0, rot: tune("ROT", 1.0) as usize });

/// For seekers who see nothing, and must clear the whole board.
static SWEEPING: LazyLock<[Style; 2]> = LazyLock::new(|| {
    let size = Weights { floor: 1.0, grip: 0.0, decay: 0.5, beyond: 0.0, walks: 0.0, growth: 1.0, thrift: 0.3 };
    [size, Weights { grip: 0.3, beyond: 0.5, ..size }].map(Style::new)
});

/// For seekers who close in between shows.
static CHASING: LazyLock<[Style; 2]> = LazyLock::new(|| {
    let first = Weights { floor: tune("FLOOR", 0.0), grip: tune("GRIP", 0.8), decay: tune("DECAY", 0.5), beyond: tune("BEYOND", 0.0), walks: tune("WALKS", 0.2), growth: tune("GROWTH", 1.0), thrift: tune("THRIFT", 0.3) };
    [first, Weights { beyond: 1.0, walks: 0.0, ..first }].map(Style::new)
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
        Self { level, detours: if blind { 0 } else { (T.det + T.dg * level as f32) as u32 }, raised: 0, blind }
    }

    /// The next level, for a position that is worth another try.
    pub fn raise(self) -> Self {
        Self { level: self.level + 1, detours: self.detours + 1, raised: self.raised + 1, ..self }
    }

    pub fn width(self) -> usize {
        if self.blind { 4 << (3 * self.level / 2).min(22) } else { (T.width * T.wg.powi(self.level as i32)) as usize }
    }

    /// How many lines are followed from one position before it is given up.
    pub fn tries(self) -> usize {
        if self.detours == 0 { 1 } else { (T.tries + T.tg * self.level as f32) as usize }
    }

    pub fn style(self) -> &'static Style {
        if self.blind { &SWEEPING[self.level as usize % 2] } else { &CHASING[self.level as usize % T.rot] }
    }
}

/// For each position that was given up, by its hash: the rounds and the effort that it had. A clash
/// of hashes only loses a chance.
pub(super) struct Failures(Vec<Mutex<Shard>>);

type Shard = HashMap<u64, (Round, u8, u8), ahash::RandomState>;

impl Failures {
    pub fn new() -> Self {
        Self((0..64).map(|_| Mutex::new(HashMap::with_hasher(HASHER))).collect())
    }

    fn shard(&self, id: u64) -> &Mutex<Shard> {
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
