//! What is proved about sets of show rounds, closed under monotonicity.
//!
//! Seekers can ignore a show, so a capture by round r with some shows is one with any more. And a
//! show after round r cannot bear on a capture by r. So a win is kept with its shows up to the
//! capture only, and a survival with every later round added.

use crate::game::{Bracket, Round};
use crate::solve::Engine;
use crate::subset::{Set, Wide};

/// A set of rounds.
pub(super) type Shows = Wide;

/// With these shows the seekers capture by this round, or else the hider survives it.
pub(super) struct LedgerEntry {
    pub shows: Shows,
    pub round: Round,
    pub engine: Engine,
}

/// Neither list holds a fact that follows from another.
pub(super) struct Ledger {
    last: Round,
    won: Vec<LedgerEntry>,
    lost: Vec<LedgerEntry>,
}

impl Ledger {
    pub fn new(last: Round) -> Self {
        Self { last, won: Vec::new(), lost: Vec::new() }
    }

    pub fn set(&self, rounds: impl IntoIterator<Item = Round>) -> Shows {
        Shows::of(self.last as usize + 1, rounds)
    }

    pub fn add_capture(&mut self, shows: &Shows, round: Round, engine: Engine) {
        let fact = LedgerEntry { shows: self.set(1..=round).and(shows), round, engine };
        insert(&mut self.won, fact, |a, b| a.round <= b.round && a.shows.is_subset(&b.shows));
    }

    pub fn add_survival(&mut self, shows: &Shows, round: Round, engine: Engine) {
        let fact = LedgerEntry { shows: self.set(shows.iter().chain(round + 1..=self.last)), round, engine };
        insert(&mut self.lost, fact, |a, b| a.round >= b.round && b.shows.is_subset(&a.shows));
    }

    /// The earliest capture that is proved with these shows.
    pub fn capture(&self, shows: &Shows) -> Option<&LedgerEntry> {
        self.won.iter().filter(|fact| fact.shows.is_subset(shows)).min_by_key(|fact| fact.round)
    }

    /// The longest survival that is proved with these shows.
    pub fn survival(&self, shows: &Shows) -> Option<&LedgerEntry> {
        self.lost.iter().filter(|fact| shows.is_subset(&fact.shows)).max_by_key(|fact| fact.round)
    }

    /// [`Ledger::capture`] and [`Ledger::survival`] for a single show in each round from 1. To ask for
    /// each in turn would take the square of the rounds.
    pub fn singles(&self) -> Vec<[Option<&LedgerEntry>; 2]> {
        let mut found = vec![[None::<&LedgerEntry>; 2]; self.last as usize + 1];
        for fact in self.won.iter().filter(|fact| fact.shows.len() <= 1) {
            for round in fact.shows.first().map_or(1..=self.last, |round| round..=round) {
                let capture = &mut found[round as usize][0];
                *capture = capture.filter(|known| known.round <= fact.round).or(Some(fact));
            }
        }
        let (mut lost, mut open) = (Vec::from_iter(&self.lost), self.set(1..=self.last));
        lost.sort_by_key(|fact| fact.round);
        for fact in lost.into_iter().rev() {
            open.clone().and(&fact.shows).iter().for_each(|round| found[round as usize][1] = Some(fact));
            open = open.minus(&fact.shows);
        }
        found.split_off(1)
    }

    /// All that is proved with these shows.
    pub fn proved(&self, shows: &Shows) -> Bracket {
        Bracket::between(
            self.survival(shows).map(|entry| entry.round),
            self.capture(shows).map(|entry| entry.round),
        )
    }

    /// Whether these shows give a capture by `horizon`, if that is known.
    pub fn wins_by(&self, shows: &Shows, horizon: Round) -> Option<bool> {
        let Bracket { earliest, latest } = self.proved(shows);
        (latest <= horizon || earliest > horizon).then_some(latest <= horizon)
    }

    /// The fewest shows that are known to give a capture by `horizon`.
    pub fn smallest_win(&self, horizon: Round) -> Option<&LedgerEntry> {
        self.won.iter().filter(|fact| fact.round <= horizon).min_by_key(|fact| (fact.shows.len(), fact.round))
    }

    /// Sets of rounds, each of which holds a show of every schedule that captures by `horizon`.
    pub fn needs(&self, horizon: Round) -> Vec<Shows> {
        let (rounds, lost) = (self.set(1..=horizon), self.lost.iter().filter(|fact| fact.round >= horizon));
        lost.map(|fact| rounds.clone().minus(&fact.shows)).collect()
    }
}

fn insert(
    facts: &mut Vec<LedgerEntry>,
    new: LedgerEntry,
    implies: impl Fn(&LedgerEntry, &LedgerEntry) -> bool,
) {
    if !facts.iter().any(|old| implies(old, &new)) {
        facts.retain(|old| !implies(&new, old));
        facts.push(new);
    }
}
