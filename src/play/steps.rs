//! The seekers' turn as it is played at a table: one piece at a time, and at each landing the hider says
//! whether he is there.

use super::{Destination, Event, Moment, Tracker};
use crate::error::{Result, bail};
use crate::game::{Position, Side, Start, movers};
use crate::graphs::Vertex;

/// A seeker's place in the team, and where it has gone in a turn that is not over.
pub(crate) type Taken = (usize, Destination);

impl Tracker<'_> {
    /// What a seeker may do after the steps that are `taken`, each of which came from here. Whichever is chosen,
    /// the others can finish the turn.
    pub(crate) fn open_steps(&self, taken: &[Taken], slot: usize) -> Vec<Destination> {
        let has_moved = taken.iter().any(|step| step.0 == slot);
        if has_moved || slot >= self.game.seeker_count() || self.to_move() != Some(Side::Seekers) {
            return Vec::new();
        } else if self.seekers_must_start() {
            let may_share = !matches!(self.game.start(), Start::Chosen { distinct: true, .. });
            let is_open = |goal: &Destination| may_share || taken.iter().all(|step| step.1.to != goal.to);
            return self.seeker_goals(slot).into_iter().filter(is_open).collect();
        }
        let (before, mut legal) = (&self.position().team, Vec::new());
        let mut team = before.clone();
        for &(other, goal) in taken {
            let option = self.seeker_options(other).into_iter().find(|option| option.0 == goal);
            team[other] = option.map_or(team[other], |option| option.1);
        }
        let may_move = self.game.most_movers().is_none_or(|most| movers(before, &team) < most);
        self.game.seeker_steps(&team, slot, |_, after| {
            legal.extend((may_move || after == team[slot]).then_some(after))
        });
        self.seeker_options(slot)
            .into_iter()
            .filter(|option| legal.contains(&option.1))
            .map(|option| option.0)
            .collect()
    }

    /// The vertices on which the hider may have been when the seekers' latest turn landed there, if that was the
    /// last event. The log takes him to have been elsewhere, unless a `caught` line follows.
    pub(crate) fn searched(&self) -> Vec<Vertex> {
        let [.., before, now @ Moment { event: Some(Event::Seekers(_)), .. }] = &self.moments[..] else {
            return Vec::new();
        };
        before.whereabouts.iter().copied().filter(|at| now.whereabouts.binary_search(at).is_err()).collect()
    }

    /// A capture in the seekers' latest turn, or by the first step of their next.
    pub(super) fn after_a_capture(&self, at: Vertex) -> Result<Moment> {
        let (now, name) = (self.now(), self.game.board().name(at));
        let mut team = now.position.team.clone();
        if self.to_move() != Some(Side::Seekers) {
            if !self.searched().contains(&at) {
                bail!("no seeker has just landed on {name} while the hider could be there");
            }
        } else if now.whereabouts.binary_search(&at).is_err() {
            bail!("the hider cannot be on {name}");
        } else {
            let step = |slot| self.seeker_options(slot).into_iter().find(|option| option.0.to == at);
            let Some((slot, (_, after))) = (0..team.len()).find_map(|slot| Some((slot, step(slot)?))) else {
                bail!("no seeker can step to {name}");
            };
            team[slot] = after;
        }
        Ok(Moment::public(Position { to_move: Side::Hider, team, belief: Vec::new(), ..now.position }))
    }
}
