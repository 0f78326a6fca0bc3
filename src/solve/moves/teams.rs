//! The turns of a whole team.

use std::ops::ControlFlow;

use ahash::AHashSet;
use smallvec::SmallVec;

use super::{Moves, Node};
use crate::game::{Game, Seeker, Start, Team, sorted};
use crate::graphs::Vertex;
use crate::limits::{Meter, Stop};
use crate::subset::Set;

impl<S: Set> Moves<S> {
    /// Every team that the seekers can move to from `node`, each seeker in its old slot.
    pub fn next_teams<'a>(
        &'a self,
        node: &Node<S>,
        meter: &mut Meter,
    ) -> Result<Box<dyn Iterator<Item = Team> + Send + 'a>, Stop> {
        if node.round == 0 {
            return Ok(self.game.starting_teams());
        }
        if self.game.rules().seekers_share {
            return Ok(Box::new(Product::new(&self.game, &node.team)));
        }
        let (mut teams, mut seen, mut tried) = (Vec::new(), AHashSet::new(), 0_u64);
        let walked = self.game.seeker_turns(&node.team, |team, _| {
            if seen.insert(sorted(team)) {
                teams.push(Team::from_slice(team));
            }
            tried += 1;
            let going =
                if tried == MOST_TRIED { Err(Stop::Exhausted) } else { meter.spend(TRY_WORK * team.len()) };
            going.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        walked.break_value().map_or(Ok(Box::new(teams.into_iter())), Err)
    }

    /// A turn of `team` that covers all of `set`, each seeker in its old slot, if a first fit finds one.
    pub fn capture(&self, team: &[Seeker], set: &S) -> Option<Team> {
        let (mut next, mut moved) =
            (Team::from_slice(team), SmallVec::<[bool; 16]>::from_elem(false, team.len()));
        let step = |next: &[Seeker], slot: usize, to: Option<Vertex>| {
            let mut found = None;
            self.game.seeker_steps(next, slot, |_, after| {
                found = found.or(Some(after).filter(|after| to.is_none_or(|to| after.at() == to)))
            });
            found
        };
        for vertex in set.iter() {
            let mut near = (0..team.len())
                .filter(|&slot| !moved[slot] && self.reach.of(team[slot].at()).contains(&vertex));
            let (slot, after) = near.find_map(|slot| Some((slot, step(&next, slot, Some(vertex))?)))?;
            (next[slot], moved[slot]) = (after, true);
        }
        for slot in (0..team.len()).filter(|&slot| !moved[slot]) {
            next[slot] = step(&next, slot, None)?;
        }
        Some(next)
    }

    /// A rough number of ways in which the seekers can start.
    pub fn starts(&self) -> f64 {
        let Start::Chosen { count, places, .. } = self.game.start() else { return 1.0 };
        (0..*count).map(|slot| (places.len() + slot) as f64 / (slot + 1) as f64).product()
    }

    /// A rough number of turns that the seekers have.
    pub fn branching(&self) -> f64 {
        (self.reach.size() as f64 / self.vertices as f64).powi(self.game.seeker_count() as i32)
    }
}

/// The work of listing one turn of seekers who may not share, for each of them.
const TRY_WORK: usize = 30;

/// Past this many orders and steps in one turn, listing the turns of seekers who may not share is
/// given up.
const MOST_TRIED: u64 = 1 << 23;

/// The turns of seekers who share, and so move independently.
struct Product {
    steps: SmallVec<[SmallVec<[Seeker; 8]>; 4]>,
    /// Seekers that equal the one before them choose no earlier step, which skips mere swaps.
    twin: SmallVec<[bool; 8]>,
    /// The steps of the next turn, if there is one, and where they lead.
    choice: Option<SmallVec<[usize; 8]>>,
    team: Team,
}

impl Product {
    fn new(game: &Game, team: &[Seeker]) -> Self {
        let steps_of = |slot| {
            let mut steps = SmallVec::<[Seeker; 8]>::new();
            game.seeker_steps(team, slot, |_, after| {
                if steps.last() != Some(&after) {
                    steps.push(after);
                }
            });
            steps
        };
        let steps: SmallVec<[_; 4]> = (0..team.len()).map(steps_of).collect();
        Self {
            team: steps.iter().map(|steps| steps[0]).collect(),
            steps,
            twin: (0..team.len()).map(|slot| slot > 0 && team[slot] == team[slot - 1]).collect(),
            choice: Some(SmallVec::from_elem(0, team.len())),
        }
    }
}

impl Iterator for Product {
    type Item = Team;

    fn next(&mut self) -> Option<Team> {
        let (choice, team) = (self.choice.as_deref_mut()?, Team::from_slice(&self.team));
        let (steps, twin, next) = (&self.steps[..], &self.twin[..], &mut self.team[..]);
        match (0..choice.len()).rfind(|&slot| choice[slot] + 1 < steps[slot].len()) {
            None => self.choice = None,
            Some(raised) => {
                choice[raised] += 1;
                next[raised] = steps[raised][choice[raised]];
                for slot in raised + 1..choice.len() {
                    choice[slot] = if twin[slot] { choice[slot - 1] } else { 0 };
                    next[slot] = steps[slot][choice[slot]];
                }
            }
        }
        Some(team)
    }
}
