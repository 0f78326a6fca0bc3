//! The turns of a whole team.

use std::ops::ControlFlow;

use ahash::AHashSet;
use smallvec::SmallVec;

use super::{Moves, Node};
use crate::game::{Game, Seeker, Start, Team, movers, sorted};
use crate::graphs::Vertex;
use crate::limits::{Meter, Stop};
use crate::subset::Set;

impl<S: Set> Moves<S> {
    /// Every team that the seekers can move to from `node`, each seeker in its old slot. Hunters have
    /// only their [volleys](Game::volleys), and nobody [strays](super::strays).
    pub fn next_teams<'a>(
        &'a self,
        node: &Node<S>,
        meter: &mut Meter,
    ) -> Result<Box<dyn Iterator<Item = Team> + Send + 'a>, Stop> {
        if node.round == 0 {
            return Ok(self.game.starting_teams());
        }
        if self.game.has_hunters() {
            return Ok(Box::new(self.game.volleys(Vec::from_iter(node.set.iter()))));
        } else if self.game.rules().seekers_share && self.game.most_movers().is_none() {
            return Ok(Box::new(Product::new(&self.game, &node.team, self.in_play(&node.set, meter))));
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
        if self.game.rules().seekers_fly {
            let fits = set.len() as usize <= team.len();
            return fits.then(|| self.game.volleys(set.iter()).next()).flatten();
        }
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
        if let Some(most) = self.game.most_movers() {
            return (movers(team, &next) <= most).then_some(next);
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
        let (steps, seekers) = (self.reach.size() as f64 / self.vertices as f64, self.game.seeker_count());
        let movers = self.game.most_movers().unwrap_or(seekers);
        let choices = (1..=movers).map(|slot| (seekers + 1 - slot) as f64 / slot as f64).product::<f64>();
        if self.game.rules().seekers_fly {
            (1..=seekers).map(|slot| steps / slot as f64).product::<f64>().max(steps)
        } else {
            choices * steps.powi(movers as i32)
        }
    }
}

/// The work of listing one turn of seekers who may not share or not all move, for each of them.
const TRY_WORK: usize = 30;

/// Past this many orders and steps in one turn, listing such turns is given up.
const MOST_TRIED: u64 = 1 << 23;

/// The turns of seekers who share, and so move independently.
struct Product {
    steps: SmallVec<[SmallVec<[Seeker; 8]>; 4]>,
    /// Seekers with the steps of the one before them choose no earlier step, which skips mere swaps.
    twin: SmallVec<[bool; 8]>,
    /// The steps of the next turn, if there is one, and where they lead.
    choice: Option<SmallVec<[usize; 8]>>,
    team: Team,
}

impl Product {
    fn new(game: &Game, team: &[Seeker], in_play: Option<&impl Set>) -> Self {
        let steps_of = |slot| {
            let mut steps = SmallVec::<[Seeker; 8]>::new();
            game.seeker_steps(team, slot, |_, after| {
                if steps.last() != Some(&after) {
                    steps.push(after);
                }
            });
            if let Some(in_play) = in_play.filter(|set| steps.iter().any(|step| set.contains(step.at()))) {
                steps.retain(|step| in_play.contains(step.at()));
            }
            steps
        };
        let steps: SmallVec<[_; 4]> = (0..team.len()).map(steps_of).collect();
        Self {
            team: steps.iter().map(|steps| steps[0]).collect(),
            steps,
            twin: (0..team.len())
                .map(|slot| slot > 0 && (team[slot] == team[slot - 1] || game.rules().seekers_fly))
                .collect(),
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
