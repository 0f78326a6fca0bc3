//! A phase and a team, packed into words. The key is the whole of both, so equal keys are no guess.
//! [Hunters](Game::has_hunters) all count as standing on vertex 0, since it does not matter where they come from.

use smallvec::SmallVec;

use crate::game::{Game, Round, Seeker, Team};
use crate::solve::hashing::mix;

/// The phase in the low bits of the first word, then each seeker's vertex and purse. A seeker that
/// does not fit begins a new word.
///
/// ```text
/// 63        …        40 39     32 31     24 23                 0
/// [   …   ][ seeker 2  ][seeker 1][seeker 0][       phase       ]    for 199 vertices, no tickets
/// ```
pub(super) type Key = SmallVec<[u64; 2]>;

const PHASE_BITS: u32 = 24;
const _: () = assert!(crate::game::MAX_ROUNDS < 1 << PHASE_BITS);

/// The widths of the fields of one game's keys.
pub(super) struct Keys {
    vertex_bits: u32,
    seeker_bits: u32,
    seekers: usize,
    /// The bits of a seeker that count.
    mask: u64,
}

impl Keys {
    pub fn new(game: &Game) -> Self {
        let vertex_bits = game.board().len().ilog2() + 1;
        let mask = if game.has_hunters() { 0 } else { u64::MAX };
        Self { vertex_bits, seeker_bits: vertex_bits + game.purse_bits(), seekers: game.seeker_count(), mask }
    }

    #[inline(always)]
    pub fn key(&self, phase: Round, team: &[Seeker]) -> Key {
        let (mut key, mut word, mut used) = (Key::new(), u64::from(phase), PHASE_BITS);
        for seeker in team {
            if used + self.seeker_bits > 64 {
                key.push(word);
                (word, used) = (0, 0);
            }
            word |= ((seeker.purse() << self.vertex_bits | u64::from(seeker.at())) & self.mask) << used;
            used += self.seeker_bits;
        }
        key.push(word);
        key
    }

    pub fn team(&self, key: &Key) -> Team {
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
}

#[inline(always)]
pub(super) fn hash(key: &[u64]) -> u64 {
    key.iter().fold(0, |hash, word| mix(hash ^ word))
}
