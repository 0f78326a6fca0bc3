//! Checks the bounds on a chance. It evaluates two given strategies, and solves and searches nothing.
//!
//! All values are the hider's chance to *escape*. The seekers' plans bound it from above, and his flights
//! and spreads from below. `docs/chance-certificates.md` says why each step is sound.

mod hider;
mod number;
mod seekers;

use std::rc::Rc;

use ahash::AHashMap;

use super::certificate::{Document, Index};
use super::odds::{ListedObservation, ListedSpot, Odds};
use super::{Certificate, Checked, Lists, Rejection, check_winner, reject};
use crate::game::{Against, Game, Observation, Reserve, Side, Spot, Team, sorted};
use crate::limits::Budget;
use number::{Exact, Number};

/// The most rounds of a game whose chance is bounded.
pub(crate) const MOST_ROUNDS: u32 = 1000;

/// A fraction in its lowest terms.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fraction {
    /// The number above the line.
    pub numerator: u64,
    /// The number below it.
    pub denominator: u64,
}

impl std::fmt::Display for Fraction {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.denominator {
            1 => write!(f, "{}", self.numerator),
            _ => write!(f, "{}/{}", self.numerator, self.denominator),
        }
    }
}

/// What is proved about the chance of a capture.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Bounds {
    /// The hider for whom they hold.
    pub against: Against,
    /// The seekers can catch him at least this often.
    pub at_least: f64,
    /// They cannot catch him more often than this.
    pub at_most: f64,
    /// The chance itself, if it is proved in exact arithmetic.
    pub exact: Option<Fraction>,
}

impl Bounds {
    pub(crate) fn between(against: Against, at_least: f64, at_most: f64) -> Self {
        let is_sure = at_least >= 1.0 || at_most <= 0.0;
        let exact = is_sure.then_some(Fraction { numerator: u64::from(at_least >= 1.0), denominator: 1 });
        Self { against, at_least: at_least.clamp(0.0, 1.0), at_most: at_most.clamp(0.0, 1.0), exact }
    }

    /// The doubles on either side of a fraction whose terms are at most 2^53.
    fn exactly(against: Against, exact: Fraction) -> Self {
        let (above, below) = (exact.numerator as f64, exact.denominator as f64);
        let near = above / below;
        let excess = near.mul_add(below, -above);
        let at_least = if excess > 0.0 { near.next_down() } else { near };
        let at_most = if excess < 0.0 { near.next_up() } else { near };
        Self { against, at_least, at_most, exact: Some(exact) }
    }

    /// Whether the chance is known to within `gap`.
    pub fn are_within(&self, gap: f64) -> bool {
        self.exact.is_some() || self.at_most - self.at_least <= gap
    }
}

/// A certificate's lists in the game's own terms.
struct Case<'c> {
    game: &'c Game,
    odds: &'c Odds,
    lists: Lists<'c>,
    spots: Vec<Spot>,
    observations: Vec<Observation>,
    /// The teams that each team can become, sorted.
    turns: AHashMap<Team, Rc<[Team]>>,
    budget: &'c Budget,
}

fn entry<'l, T>(list: &'l [T], name: &str, index: Index) -> Checked<&'l T> {
    list.get(index as usize).ok_or_else(|| Rejection::Wrong(format!("`{name}` has no entry {index}")))
}

impl<'c> Case<'c> {
    fn new(game: &'c Game, document: &'c Document, budget: &'c Budget) -> Checked<Self> {
        let Some(odds) = document.chance.as_deref() else { reject!("the certificate has no `chance`") };
        let last = game.last_round().filter(|&last| last <= MOST_ROUNDS);
        let Some(last) = last else { reject!("a chance needs a last round, which is at most {MOST_ROUNDS}") };
        let (lists, rules) = (Lists::new(game, document), game.rules());
        let spot = |ListedSpot { round, at, tickets, black, doubles }: &ListedSpot| {
            if *round > last || *black > rules.black_tickets || *doubles > rules.double_moves {
                reject!("a spot has a round or a reserve that the game never has");
            }
            let reserve = Reserve { black: *black, doubles: *doubles };
            Ok(Spot { round: *round, reserve, team: sorted(&lists.team(game, at, tickets)?) })
        };
        let observation = |ListedObservation { glimpse, first, second }: &ListedObservation| {
            Ok(Observation {
                glimpse: glimpse.map(|index| lists.vertex(index)).transpose()?,
                first: lists.sighting(*first)?,
                second: second.map(|seen| lists.sighting(seen)).transpose()?,
            })
        };
        let spots = odds.spots.iter().map(spot).collect::<Checked<_>>()?;
        let observations = odds.observations.iter().map(observation).collect::<Checked<_>>()?;
        Ok(Self { game, odds, lists, spots, observations, turns: AHashMap::new(), budget })
    }

    fn spot(&self, index: Index) -> Checked<&Spot> {
        entry(&self.spots, "spots", index)
    }

    fn observation(&self, index: Index) -> Checked<Observation> {
        entry(&self.observations, "observations", index).copied()
    }

    fn teams_after(&mut self, team: &Team) -> Checked<Rc<[Team]>> {
        if !self.turns.contains_key(team) {
            self.turns.insert(team.clone(), self.game.teams_after(team, self.budget)?.into());
        }
        Ok(self.turns[team].clone())
    }

    /// Fails unless one turn of the seekers leads from `before` to `after`.
    fn require_turn(&mut self, before: &Spot, after: &Spot) -> Checked<()> {
        if (before.round, before.reserve) != (after.round, after.reserve) {
            reject!("what follows round {} has another round or reserve", before.round);
        } else if self.teams_after(&before.team)?.binary_search(&after.team).is_err() {
            reject!("no legal turn of the seekers in round {} leads to the team that follows", before.round);
        }
        Ok(())
    }

    /// The least and the most that the chance of a capture can be.
    fn bounds<N: Number>(&mut self) -> Checked<(N, N)> {
        let (most, least) = (seekers::most_escape::<N>(self)?, hider::least_escape::<N>(self)?);
        let (zero, one) = (N::whole(0), N::whole(1));
        let at_least = if most == zero { one.clone() } else { (one.clone() - most).down() };
        Ok((at_least.most(zero), (one.clone() - least).up().least(one)))
    }
}

pub(crate) fn check_bounds(game: &Game, certificate: &Certificate, budget: &Budget) -> Checked<Bounds> {
    let document = &certificate.0;
    let mut case = Case::new(game, document, budget)?;
    let against = case.odds.against;
    let sure = |chance: u64| (Exact::whole(chance), Exact::whole(chance));
    let (at_least, at_most) = match (document.winner, case.odds.exactly) {
        (Some(Side::Seekers), _) => check_winner(game, document, budget).map(|_| sure(1))?,
        (Some(Side::Hider), _) if against == Against::Best => {
            check_winner(&game.always_showing(), document, budget).map(|_| sure(0))?
        }
        (Some(Side::Hider), _) => reject!("a win for the hider says nothing of a random one"),
        (None, Some(_)) => case.bounds()?,
        (None, None) => return case.bounds().map(|(least, most)| Bounds::between(against, least, most)),
    };
    let claim = case.odds.exactly.map(|(above, below)| (Exact::whole(above), Exact::whole(below)));
    let is_kept = claim.is_none_or(|(above, below)| below != Exact::whole(0) && above / below == at_least);
    match fraction(&at_least) {
        Some(exact) if is_kept && at_least == at_most => Ok(Bounds::exactly(against, exact)),
        _ => reject!("the strategies do not prove the chance that `exactly` claims"),
    }
}

/// The chance, if the strategies of a certificate give the same in exact arithmetic.
pub(crate) fn exact_bounds(
    game: &Game,
    certificate: &Certificate,
    budget: &Budget,
) -> Checked<Option<Bounds>> {
    let mut case = Case::new(game, &certificate.0, budget)?;
    let (at_least, at_most) = case.bounds::<Exact>()?;
    Ok(fraction(&at_least)
        .filter(|_| at_least == at_most)
        .map(|exact| Bounds::exactly(case.odds.against, exact)))
}

fn fraction(exact: &Exact) -> Option<Fraction> {
    let (numerator, denominator) = (exact.numer().try_into().ok()?, exact.denom().try_into().ok()?);
    (denominator <= super::odds::MOST_WEIGHT).then_some(Fraction { numerator, denominator })
}
