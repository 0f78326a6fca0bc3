//! How many graphs have each answer.

use std::collections::BTreeMap;

use super::LeastTeam;
use crate::game::{Round, Side};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Class {
    /// So many seekers win, in this capture round if it is known.
    Caught(usize, Option<Round>),
    /// No team that was asked about wins.
    Escapes,
    Undecided,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Tally(pub BTreeMap<Class, u64>);

impl Tally {
    pub fn add(&mut self, answer: &LeastTeam, with_round: bool) {
        let class = match answer.rounds.winner().filter(|_| answer.is_decided()) {
            Some(Side::Seekers) => Class::Caught(answer.team, answer.capture_round().filter(|_| with_round)),
            Some(Side::Hider) => Class::Escapes,
            None => Class::Undecided,
        };
        *self.0.entry(class).or_default() += 1;
    }

    pub fn add_all(&mut self, other: &Self) {
        other.0.iter().for_each(|(&class, count)| *self.0.entry(class).or_default() += count);
    }

    pub fn count(&self, class: Class) -> u64 {
        self.0.get(&class).copied().unwrap_or(0)
    }

    pub fn total(&self) -> u64 {
        self.0.values().sum()
    }

    /// For each number of seekers that wins somewhere, the graphs by capture round.
    pub fn by_seekers(&self) -> BTreeMap<usize, Vec<(Option<Round>, u64)>> {
        let mut teams = BTreeMap::<_, Vec<_>>::new();
        for (&class, &count) in &self.0 {
            if let Class::Caught(seekers, round) = class {
                teams.entry(seekers).or_default().push((round, count));
            }
        }
        teams
    }
}
