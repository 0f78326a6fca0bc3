//! How near the seekers are to each vertex, with the tickets that they have left.

use crate::game::{Game, Seeker};
use crate::graphs::Vertex;

/// A sum over the seekers of 1/d², in whole hundredths, where d is the steps that the seeker needs.
pub(super) type Threat = u8;

/// That of one seeker who is one step away.
pub(super) const ADJACENT: Threat = 100;
/// Stands for a vertex that the hider may not move to.
pub(super) const BLOCKED: Threat = Threat::MAX;
/// How many edges [`threats`] follows from each seeker, so that its cost does not grow with the board.
const NEARBY: usize = 4096;

pub(super) fn threat_at(steps: u8) -> Threat {
    (u32::from(ADJACENT) / u32::from(steps.max(1)).pow(2)) as Threat
}

/// Walks outwards from one seeker at a time.
pub(super) struct Explorer<'g> {
    game: &'g Game,
    /// All false between two walks.
    is_reached: Vec<bool>,
}

impl<'g> Explorer<'g> {
    pub fn new(game: &'g Game) -> Self {
        Self { game, is_reached: vec![false; game.board().len()] }
    }

    /// The vertices that `seeker` can get to, each with its steps, until `most_edges` have been followed.
    pub fn reach(&mut self, seeker: Seeker, most_edges: usize) -> Vec<(Vertex, u8)> {
        if self.game.rules().seekers_fly {
            return self.game.board().vertices().map(|to| (to, u8::from(to != seeker.at()))).collect();
        }
        let spent: Vec<_> = self.game.spent_transports(seeker).collect();
        let (mut reached, mut done, mut edges) = (vec![(seeker.at(), 0_u8)], 0, 0);
        self.is_reached[seeker.at() as usize] = true;
        while let Some(&(from, steps)) = reached.get(done).filter(|_| edges < most_edges) {
            for to in self.game.seeker_rides(from, &spent) {
                edges += 1;
                if !std::mem::replace(&mut self.is_reached[to as usize], true) {
                    reached.push((to, steps.saturating_add(1)));
                }
            }
            done += 1;
        }
        reached.iter().for_each(|&(vertex, _)| self.is_reached[vertex as usize] = false);
        reached
    }
}

/// The threat to each vertex.
pub(super) fn threats(game: &Game, team: &[Seeker]) -> Vec<Threat> {
    let (mut threats, mut explorer) = (vec![0; game.board().len()], Explorer::new(game));
    for (vertex, steps) in team.iter().flat_map(|&seeker| explorer.reach(seeker, NEARBY)) {
        threats[vertex as usize] = added(threats[vertex as usize], threat_at(steps));
    }
    block(game, team, &mut threats);
    threats
}

#[inline(always)]
pub(super) fn added(threat: Threat, more: Threat) -> Threat {
    threat.saturating_add(more).min(BLOCKED - 1)
}

pub(super) fn block(game: &Game, team: &[Seeker], threats: &mut [Threat]) {
    if game.rules().seekers_block {
        team.iter().for_each(|seeker| threats[seeker.at() as usize] = BLOCKED);
    }
}

/// The steps that the nearest seeker needs to `vertex`, unless none is near.
pub(super) fn steps_to(game: &Game, team: &[Seeker], vertex: Vertex) -> Option<u8> {
    let mut explorer = Explorer::new(game);
    let reached = team.iter().flat_map(|&seeker| explorer.reach(seeker, NEARBY));
    reached.filter(|&(other, _)| other == vertex).map(|(_, steps)| steps).min()
}
