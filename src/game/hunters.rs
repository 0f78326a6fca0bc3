//! *Hunters* are seekers who fly, and neither block nor have sight. Their vertices matter only in the moment
//! when they land, and then only as far as the hider may be there.

use super::{Feature, Game, Scope, Seeker, Team, teams_among};
use crate::graphs::Vertex;

/// The rules under which a seeker's vertex bears on nothing but the capture and its own next step.
const SCOPE: Scope = Scope::PRINTED.without(&[Feature::Blocking]).with(&[Feature::FlyingSeekers]);

impl Game {
    #[inline]
    pub(crate) fn has_hunters(&self) -> bool {
        self.rules().seekers_fly && SCOPE.admits(self)
    }

    /// As much of a team as bears on the game, when the seekers are to move.
    #[inline]
    pub(crate) fn telling_part(&self, team: &Team) -> Team {
        if self.has_hunters() { Team::new() } else { team.clone() }
    }

    /// The turns of hunters that take as much of the sorted `belief` as they can. Any other leaves all that one
    /// of these leaves, and so is no better.
    pub(crate) fn volleys(&self, belief: impl IntoIterator<Item = Vertex>) -> impl Iterator<Item = Team> {
        let (mut targets, count) = (Vec::from_iter(belief.into_iter().map(Seeker::on)), self.seeker_count());
        if targets.len() < count {
            targets.resize(count, targets.last().copied().unwrap_or(Seeker::on(0)));
        }
        teams_among(targets, count, true)
    }
}
