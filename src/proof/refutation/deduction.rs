//! The two rules by which a refutation narrows the seekers' plays before any clause is written.
//! All that a [`Deduction`] holds is true of every play that catches the hider by the horizon.

use super::facts::Facts;
use super::{Cell, Unrolled};
use crate::game::Round;
use crate::limits::{Budget, Stop};
use crate::proof::{Checked, reject};

/// Cells of one round, of which one must hold a seeker.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Landmark {
    pub round: Round,
    pub cells: Vec<Cell>,
}

pub(crate) struct Deduction<'a> {
    pub facts: Facts<'a>,
    /// The proved landmarks, each with whether a pin shows that it holds just one seeker.
    landmarks: Vec<(Landmark, bool)>,
}

impl<'a> Deduction<'a> {
    pub fn new(unrolled: &'a Unrolled<'a>, budget: &'a Budget) -> Result<Self, Stop> {
        Ok(Self { facts: Facts::new(unrolled, budget)?, landmarks: Vec::new() })
    }

    /// How many landmarks are proved, which is the number that the next one gets.
    pub fn proved(&self) -> usize {
        self.landmarks.len()
    }

    /// For each cell on which the one seeker of a pinned landmark may stand, the other cells.
    pub fn cases(&self, number: usize) -> Option<impl Iterator<Item = Vec<Cell>> + use<>> {
        let (landmark, _) = self.landmarks.get(number).filter(|(_, pinned)| *pinned)?;
        let live: Vec<Cell> =
            landmark.cells.iter().copied().filter(|&cell| !self.facts.is_empty(cell)).collect();
        Some((0..live.len()).map(move |taken| [&live[..taken], &live[taken + 1..]].concat()))
    }

    /// Proves landmarks: the hider escapes if one is left empty, in each case of `split`.
    pub fn prove(&mut self, split: Option<usize>, claims: Vec<Landmark>) -> Checked<()> {
        let cases: Box<dyn Iterator<Item = Vec<Cell>>> =
            match split.map(|number| (number, self.cases(number))) {
                None => Box::new(std::iter::once(Vec::new())),
                Some((_, Some(cases))) => Box::new(cases),
                Some((number, None)) => {
                    reject!("it splits on landmark {number}, which is in no pin")
                }
            };
        for others in cases {
            let unproved = self.facts.suppose(others, |facts, _| {
                for (place, claim) in claims.iter().enumerate() {
                    if !facts.suppose(claim.cells.iter().copied(), |facts, _| Ok(facts.escapes()))? {
                        return Ok(Some(place));
                    }
                }
                Ok(None)
            })?;
            if let Some(place) = unproved {
                let (number, round) = (self.proved() + place, claims[place].round);
                reject!("landmark {number}, round {round}: leaving it empty gives the hider no sure escape");
            }
        }
        self.landmarks.extend(claims.into_iter().map(|landmark| (landmark, false)));
        Ok(())
    }

    /// Pins a round: as many disjoint landmarks as seekers hold one each, and the rest is empty.
    pub fn pin(&mut self, numbers: &[usize]) -> Checked<()> {
        let unrolled = self.facts.unrolled;
        let seekers = unrolled.game.seeker_count();
        if numbers.len() != seekers || seekers == 0 {
            reject!("it pins {} landmarks, but there are {seekers} seekers", numbers.len());
        } else if let Some(number) = numbers.iter().find(|&&number| number >= self.proved()) {
            reject!("it pins landmark {number}, which is not proved");
        }
        let landmarks = numbers.iter().map(|&number| &self.landmarks[number].0);
        let (round, mut inside) = (self.landmarks[numbers[0]].0.round, std::collections::BTreeSet::new());
        for landmark in landmarks.clone() {
            if landmark.round != round {
                reject!("it pins landmarks of rounds {round} and {}", landmark.round);
            } else if let Some(&shared) = landmark.cells.iter().find(|&&cell| !inside.insert(cell)) {
                reject!("round {round}: the pinned landmarks overlap on {:?}", unrolled.name(shared));
            }
        }
        self.facts.known.pins.insert(round, landmarks.map(|landmark| landmark.cells.clone()).collect());
        numbers.iter().for_each(|&number| self.landmarks[number].1 = true);
        Ok(self.facts.clear(unrolled.seekers.round(round).filter(|cell| !inside.contains(cell)))?)
    }
}
