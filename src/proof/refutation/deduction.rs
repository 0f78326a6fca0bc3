//! The two rules by which a refutation narrows the seekers' plays before any clause is written.
//! All that a [`Deduction`] holds is true of every play that catches the hider by the horizon.

use super::facts::Facts;
use super::{Cell, Unrolled};
use crate::game::Round;
use crate::limits::{Budget, Stop};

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
    pub fn prove(&mut self, split: Option<usize>, claims: Vec<Landmark>) -> Result<Result<(), String>, Stop> {
        let cases: Box<dyn Iterator<Item = Vec<Cell>>> =
            match split.map(|number| (number, self.cases(number))) {
                None => Box::new(std::iter::once(Vec::new())),
                Some((_, Some(cases))) => Box::new(cases),
                Some((number, None)) => {
                    return Ok(Err(format!("it splits on landmark {number}, which is in no pin")));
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
                return Ok(Err(format!(
                    "landmark {number}, round {round}: leaving it empty gives the hider no sure escape"
                )));
            }
        }
        self.landmarks.extend(claims.into_iter().map(|landmark| (landmark, false)));
        Ok(Ok(()))
    }

    /// Pins a round: as many disjoint landmarks as seekers hold one each, and the rest is empty.
    pub fn pin(&mut self, numbers: &[usize]) -> Result<Result<(), String>, Stop> {
        let (round, outside) = match self.outside(numbers) {
            Ok(found) => found,
            Err(flaw) => return Ok(Err(flaw)),
        };
        numbers.iter().for_each(|&number| self.landmarks[number].1 = true);
        let landmarks = numbers.iter().map(|&number| self.landmarks[number].0.cells.clone()).collect();
        self.facts.known.pins.insert(round, landmarks);
        self.facts.clear(outside).map(Ok)
    }

    /// The round of a sound pin, and its cells that are in none of the landmarks.
    fn outside(&self, numbers: &[usize]) -> Result<(Round, Vec<Cell>), String> {
        let unrolled = self.facts.unrolled;
        let seekers = unrolled.game.seeker_count();
        let landmark = |number: usize| match self.landmarks.get(number) {
            Some((landmark, _)) => Ok(landmark),
            None => Err(format!("it pins landmark {number}, which is not proved")),
        };
        if numbers.len() != seekers || seekers == 0 {
            return Err(format!("it pins {} landmarks, but there are {seekers} seekers", numbers.len()));
        }
        let round = landmark(numbers[0])?.round;
        let mut inside = std::collections::BTreeSet::new();
        for &number in numbers {
            let landmark = landmark(number)?;
            if landmark.round != round {
                return Err(format!("it pins landmarks of rounds {round} and {}", landmark.round));
            } else if let Some(&shared) = landmark.cells.iter().find(|&&cell| !inside.insert(cell)) {
                return Err(format!(
                    "round {round}: the pinned landmarks overlap on {:?}",
                    unrolled.name(shared)
                ));
            }
        }
        Ok((round, unrolled.seekers.round(round).filter(|cell| !inside.contains(cell)).collect()))
    }
}
