//! The hider's turns under `sight`.
//!
//! A move that ends in view leaves that vertex alone, wherever it began. One that ends out of view leaves the
//! successors of a glimpsed vertex, or else of all that were not glimpsed. The first is left out where it lies
//! within the second, which dominates it.

use super::{Moves, Node, Turn, Turns};
use crate::game::{Reserve, Round, Seeker};
use crate::limits::{Meter, Stop};
use crate::subset::Set;

impl<S: Set> Moves<S> {
    fn view(&self, team: &[Seeker]) -> S {
        if S::FIXED {
            team.iter().fold(self.empty(), |view, seeker| view.or(&self.views[seeker.at() as usize]))
        } else {
            S::of(self.vertices, self.game.in_view(team))
        }
    }

    /// The vertices on which a move of the hider is both seen and answered with a capture. It leaves out those of a
    /// wide board, and of seekers whose tickets or team-mates may stop them.
    pub fn pounces(&self, team: &[Seeker]) -> S {
        let near = team.iter().filter_map(|seeker| self.pounces.get(seeker.at() as usize));
        near.fold(self.empty(), S::or)
    }

    /// The ends of his move that a line of the seekers must still reckon with.
    #[inline(always)]
    pub fn uncaught(&self, moved: S, team: &[Seeker]) -> S {
        let open = self.unblocked(moved, team);
        if self.pounces.is_empty() { open } else { open.minus(&self.pounces(team)) }
    }

    #[inline(never)]
    pub(super) fn turns_within_sight(&self, node: &Node<S>, meter: &mut Meter) -> Result<Turns<S>, Stop> {
        let (view, mut turns) = (self.view(&node.team), Turns::new());
        let moves = |round: Round, reserve: Reserve, set: &S, turns: &mut Turns<S>| {
            let mut whole = Turns::new();
            self.moves(round, reserve, set, &node.team, &mut whole);
            whole.into_iter().for_each(|turn| self.split(turn, set, &view, turns));
        };
        meter.spend(if S::FIXED {
            20 + 2 * self.image_work(&node.set)
        } else {
            100 * view.len() as usize
        })?;
        moves(node.round + 1, node.reserve, &node.set, &mut turns);
        if node.reserve.doubles > 0 && self.game.reaches(node.round + 2) {
            self.add_double_moves(&moves, &mut turns, meter)?;
        }
        Ok(turns)
    }

    /// Adds the parts into which `view` cuts a single move out of the belief `from`.
    fn split(&self, turn: Turn<S>, from: &S, view: &S, turns: &mut Turns<S>) {
        let Some(channel) = turn.channel.filter(|_| !turn.shown) else { return turns.push(turn) };
        let forward = &self.channels[channel].forward;
        let unseen = forward.image(&from.clone().minus(view)).minus(view);
        for glimpsed in from.clone().and(view).iter() {
            let ends = forward.of(glimpsed).iter().copied().filter(|&to| !view.contains(to));
            if !ends.clone().all(|to| unseen.contains(to)) {
                turns.push(Turn { set: S::of(self.vertices, ends), ..turn });
            }
        }
        let parts = [(unseen, false), (turn.set.clone().and(view), true)].into_iter();
        turns.extend(parts.filter(|(set, _)| !set.is_empty()).map(|(set, shown)| Turn {
            set,
            shown,
            ..turn
        }));
    }

    /// [`Moves::origins`] for a move that ends out of view. They must look alike before it.
    #[inline(never)]
    pub(super) fn origins_within_sight(&self, channel: usize, target: &S, node: &Node<S>, kept: S) -> S {
        let (view, forward) = (self.view(&node.team), &self.channels[channel].forward);
        let unseen = node.set.clone().minus(&view);
        if target.is_subset(&forward.image(&unseen)) {
            return self.origins(Some(channel), target, &unseen, kept.clone().and(&unseen)).or(&kept);
        }
        let leads_there = |from: &S| target.is_subset(&forward.image(from));
        let glimpsed = view.and(&node.set).iter().map(|vertex| self.only(vertex)).find(leads_there);
        kept.or(&glimpsed.expect("the turn reached `target` from one part of the belief"))
    }
}
