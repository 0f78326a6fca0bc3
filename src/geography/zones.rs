//! The textbook recursion, which also learns what each result rests on. It is backjumping and
//! learning as in a QBF solver, and needs a game with at most one of each token.
//!
//! A *zone* is two sets of tokens: those that the winner takes in some play of his strategy, and
//! those, gone from the start, that the loser would like to take. From the same vertex the strategy
//! wins wherever the first are all left and the second are all gone: each of the winner's moves is
//! still legal, and the loser has no new one. So one zone settles many positions, whatever happened
//! in the rest of the graph.

use super::{Hop, Network};
use crate::limits::{Meter, Stop};

/// Each move costs time linear in the number of tokens.
const MOST_TOKENS: usize = 1 << 13;
/// The lessons of one vertex are searched one by one, so it keeps only this many.
const MOST_LESSONS: usize = 32;
/// The size of all lessons together, in words.
const ROOM: usize = 1 << 21;
/// A result that took fewer moves is quicker to find again than to look up.
const LEAST_MOVES: u64 = 8;

/// The part of a zone that concerns 64 tokens.
#[derive(Clone, Copy, Default)]
struct ZoneWord {
    left: u64,
    gone: u64,
}

#[derive(Clone)]
struct Lesson {
    mover_wins: bool,
    zone: Vec<ZoneWord>,
}

/// A move of the play in hand.
struct Ply {
    step: Hop,
    /// The reply that goes first. The edge game may come back to this vertex, and change its favourite.
    favourite: usize,
    /// How many replies have been tried.
    tried: usize,
    moves_before: u64,
}

pub(super) struct Zones {
    /// For each vertex, with the one that helped last in front.
    lessons: Vec<Vec<Lesson>>,
    most_lessons: usize,
    /// For each vertex, the exit that won last, which is tried first.
    favourite: Vec<usize>,
    /// The tokens that are left after the play in hand.
    left: Vec<u64>,
    path: Vec<Ply>,
    /// For each frame, the zone of the replies so far.
    zones: Vec<ZoneWord>,
    moves: u64,
}

fn bit(step: Hop) -> (usize, u64) {
    (step.token as usize / 64, 1 << (step.token % 64))
}

impl Zones {
    /// `None` if the method does not suit the network.
    pub fn new(network: &Network) -> Option<Self> {
        let (supply, vertices) = (network.supply(), network.len());
        let words = supply.len().div_ceil(64);
        (supply.len() <= MOST_TOKENS && supply.iter().all(|&count| count <= 1)).then(|| Self {
            lessons: vec![Vec::new(); vertices],
            most_lessons: (ROOM / (2 * words * vertices).max(1)).clamp(1, MOST_LESSONS),
            favourite: vec![0; vertices],
            left: vec![0; words],
            path: Vec::new(),
            zones: Vec::new(),
            moves: 0,
        })
    }

    /// Whether `first` wins, or `None` if that takes more than `effort`. The lessons carry over to
    /// later calls, which must be on the same network.
    pub fn decide(
        &mut self,
        network: &Network,
        first: Hop,
        effort: u64,
        meter: &mut Meter,
    ) -> Result<Option<bool>, Stop> {
        let end = meter.spent().saturating_add(effort);
        for (word, counts) in self.left.iter_mut().zip(network.supply().chunks(64)) {
            *word = counts.iter().rev().fold(0, |word, &count| word << 1 | u64::from(count));
        }
        self.path.clear();
        self.zones.clear();
        // Whether the mover wins after the last move of the path, once that is known.
        let mut verdict = self.enter(first);
        while meter.spent() < end {
            meter.spend(2 + self.left.len() / 2)?;
            verdict = match verdict {
                Some(mover_wins) if self.path.len() == 1 => return Ok(Some(!mover_wins)),
                Some(mover_wins) => self.leave(network, mover_wins),
                None => self.try_next(network),
            };
        }
        Ok(None)
    }

    /// Makes a move, and looks for a lesson that settles the new position.
    fn enter(&mut self, step: Hop) -> Option<bool> {
        let (word, bit) = bit(step);
        self.left[word] &= !bit;
        self.moves += 1;
        self.path.push(Ply {
            step,
            favourite: self.favourite[step.to as usize],
            tried: 0,
            moves_before: self.moves,
        });
        let fits = |(zone, &left): (&ZoneWord, &u64)| zone.left & !left | zone.gone & left == 0;
        let lessons = &mut self.lessons[step.to as usize];
        let Some(place) = lessons.iter().position(|lesson| lesson.zone.iter().zip(&self.left).all(fits))
        else {
            self.zones.resize(self.zones.len() + self.left.len(), ZoneWord::default());
            return None;
        };
        lessons[..=place].rotate_right(1);
        self.zones.extend_from_slice(&lessons[0].zone);
        Some(lessons[0].mover_wins)
    }

    /// Makes the next reply to the last move. With none left, the mover has lost.
    fn try_next(&mut self, network: &Network) -> Option<bool> {
        let frame = self.path.last_mut().expect("the first move stays on the path");
        let (exits, favourite) = (network.exits(frame.step.to), frame.favourite);
        let zone = self.zones.len() - self.left.len();
        while frame.tried < exits.len() {
            let place = frame.tried.checked_sub(1).map_or(favourite, |n| n + usize::from(n >= favourite));
            frame.tried += 1;
            let (word, bit) = bit(exits[place]);
            if self.left[word] & bit != 0 {
                return self.enter(exits[place]);
            }
            self.zones[zone + word].gone |= bit;
        }
        Some(self.learn(false))
    }

    /// Takes back the last move, after which the mover's result is known, and hands its zone up.
    fn leave(&mut self, network: &Network, mover_wins: bool) -> Option<bool> {
        let step = self.path.pop().expect("a move to take back").step;
        let (words, (word, bit)) = (self.left.len(), bit(step));
        self.left[word] |= bit;
        let start = self.zones.len() - words;
        let (own, reply) = self.zones[start - words..].split_at_mut(words);
        reply[word].gone &= !bit;
        if mover_wins {
            // If this move's token were gone, the loser would only have one move fewer.
            for (own, reply) in own.iter_mut().zip(reply) {
                *own = ZoneWord { left: own.left | reply.left, gone: own.gone | reply.gone };
            }
        } else {
            reply[word].left |= bit;
            own.copy_from_slice(reply);
            self.favourite[step.from as usize] =
                network.exits(step.from).partition_point(|exit| exit.to < step.to);
        }
        self.zones.truncate(start);
        (!mover_wins).then(|| self.learn(true))
    }

    /// Keeps the zone of the position in hand, in place of the lesson that helped longest ago.
    fn learn(&mut self, mover_wins: bool) -> bool {
        let frame = self.path.last().expect("the first move stays on the path");
        if self.moves - frame.moves_before >= LEAST_MOVES {
            let lessons = &mut self.lessons[frame.step.to as usize];
            let oldest = if lessons.len() == self.most_lessons { lessons.pop() } else { None };
            let mut zone = oldest.map_or_else(Vec::new, |lesson| lesson.zone);
            self.zones[self.zones.len() - self.left.len()..].clone_into(&mut zone);
            lessons.insert(0, Lesson { mover_wins, zone });
        }
        mover_wins
    }
}
