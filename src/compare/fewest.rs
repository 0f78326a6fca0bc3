//! The fewest shows that capture by a round, as a smallest hitting set.
//!
//! A schedule that wins has a show outside each schedule that loses. So a smallest set that does so
//! for the losses known is a lower bound, and it is the answer if it wins. If it loses, it is grown
//! into a maximal loss, which rules out as many further sets as one loss can.

use super::ledger::Shows;
use super::solves::Solves;
use crate::game::Round;
use crate::limits::{Budget, Halt};
use crate::subset::Set;

/// How many candidates may be left undecided before a pass gives up.
const MOST_STALLS: usize = 4;

/// What is known of the fewest shows that capture by some round.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Fewest {
    /// No smaller number is enough.
    pub at_least: usize,
    /// The fewest shows that are known to be enough.
    pub best: Option<Vec<Round>>,
    /// Whether even all shows are known not to be.
    pub impossible: bool,
}

impl Fewest {
    /// The shows, if no fewer will do.
    pub fn proved(&self) -> Option<&[Round]> {
        self.best.as_deref().filter(|best| best.len() <= self.at_least)
    }

    pub fn is_settled(&self) -> bool {
        self.impossible || self.proved().is_some()
    }

    /// Takes in what other questions have proved.
    pub(super) fn refresh(&mut self, solves: &Solves, horizon: Round) {
        self.best = solves.ledger.smallest_win(horizon).map(|fact| fact.shows.iter().collect());
        self.impossible = solves.ledger.wins_by(&solves.ledger.set(1..=horizon), horizon) == Some(false);
    }

    /// Works until the question is settled, or the slices of this pass take it no further.
    pub(super) fn improve(&mut self, solves: &mut Solves, horizon: Round) -> Result<(), Halt> {
        let rounds: Vec<Round> = (1..=horizon).collect();
        solves.wins_by(&solves.ledger.set(1..=horizon), horizon)?;
        let mut stalled = Vec::new();
        while let Some(mut shows) = self.candidate(solves, horizon, &stalled)? {
            match solves.wins_by(&shows, horizon)? {
                Some(true) => {}
                Some(false) => grow(solves, &mut shows, &rounds, horizon)?,
                None => stalled.push(shows),
            }
        }
        if let Some(best) = self.best.clone().filter(|_| !self.is_settled()) {
            shrink(solves, &mut solves.ledger.set(best.iter().copied()), &best, horizon)?;
            self.candidate(solves, horizon, &[])?;
        }
        Ok(())
    }

    /// Raises the lower bound as far as the ledger allows, and returns a set of that size to try.
    fn candidate(
        &mut self,
        solves: &Solves,
        horizon: Round,
        stalled: &[Shows],
    ) -> Result<Option<Shows>, Halt> {
        self.refresh(solves, horizon);
        let needs = solves.ledger.needs(horizon);
        while !self.is_settled() && stalled.len() < MOST_STALLS {
            let mut search =
                Hitting { chosen: solves.ledger.set([]), stalled, met: false, budget: solves.budget() };
            if search.extend(needs.clone(), self.at_least)? {
                return Ok(Some(search.chosen));
            } else if search.met {
                break;
            }
            self.at_least += 1;
        }
        Ok(None)
    }
}

/// Adds to losing `shows` as many of `rounds` as keep them losing, many at a time where it can.
fn grow(solves: &mut Solves, shows: &mut Shows, rounds: &[Round], horizon: Round) -> Result<(), Halt> {
    let more = solves.ledger.set(shows.iter().chain(rounds.iter().copied()));
    if solves.wins_by(&more, horizon)? == Some(false) {
        *shows = more;
    } else if rounds.len() > 1 {
        rounds.chunks(rounds.len().div_ceil(2)).try_for_each(|half| grow(solves, shows, half, horizon))?;
    }
    Ok(())
}

/// Takes from winning `shows` as many of `rounds` as keep them winning.
fn shrink(solves: &mut Solves, shows: &mut Shows, rounds: &[Round], horizon: Round) -> Result<(), Halt> {
    let fewer = shows.clone().minus(&solves.ledger.set(rounds.iter().copied()));
    if solves.wins_by(&fewer, horizon)? == Some(true) {
        *shows = fewer;
    } else if rounds.len() > 1 {
        rounds.chunks(rounds.len().div_ceil(2)).try_for_each(|half| shrink(solves, shows, half, horizon))?;
    }
    Ok(())
}

/// A search for a hitting set that is none of `stalled`.
struct Hitting<'a> {
    chosen: Shows,
    stalled: &'a [Shows],
    /// Whether it has met any hitting set, stalled or not.
    met: bool,
    budget: &'a Budget,
}

impl Hitting<'_> {
    /// Adds up to `room` rounds that hit all of `needs`, and says whether it could.
    fn extend(&mut self, mut needs: Vec<Shows>, room: usize) -> Result<bool, Halt> {
        self.budget.wait_for_memory()?;
        needs.sort_by_cached_key(Set::len);
        let Some(tightest) = needs.first().cloned() else {
            self.met = true;
            return Ok(!self.stalled.contains(&self.chosen));
        };
        if disjoint(&needs) > room {
            return Ok(false);
        }
        for round in tightest.iter() {
            let unmet = needs.iter().filter(|need| !need.contains(round)).cloned().collect();
            self.chosen.insert(round);
            if stacker::maybe_grow(64 << 10, 1 << 20, || self.extend(unmet, room - 1))? {
                return Ok(true);
            }
            // Every set with this round has now been tried.
            self.chosen.remove(round);
            needs.iter_mut().for_each(|need| need.remove(round));
        }
        Ok(false)
    }
}

/// The size of a family of disjoint sets among `needs`, which is not empty. Each takes its own round.
fn disjoint(needs: &[Shows]) -> usize {
    let (mut used, mut count) = (needs[0].clone(), 1);
    for need in &needs[1..] {
        if used.clone().and(need).is_empty() {
            used.add_all(need);
            count += 1;
        }
    }
    count
}
