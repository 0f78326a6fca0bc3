//! From a chain of leaders back to where each seeker really stands in each round.

use super::leaders::{Leader, rank};
use super::run::{start, turn_after};
use super::turns::{self, Mover, Rows, Sink};
use crate::graphs::Vertex;
use crate::limits::{Budget, Halt, Meter, Stop};
use crate::solve::moves::Moves;
use crate::subset::Set;

/// The seekers' vertices from round 0 on, in the instance's order, if leader `parent` of the last of
/// `rounds` can seal the whole board.
pub(super) fn trace<S: Set>(
    moves: &Moves<S>,
    rows: &Rows<S>,
    rounds: &[Vec<Leader<S>>],
    mut parent: u32,
    budget: &Budget,
) -> Result<Vec<Vec<Vertex>>, Halt> {
    let lost = || Halt::fault("a sweep cannot be traced back");
    // For each slot of the leader at hand, the vertices of its seeker from the last round back.
    let (mut tracks, mut child) = (Vec::<Vec<Vertex>>::new(), None);
    if moves.game.has_hunters() {
        tracks.resize(moves.game.seeker_count(), Vec::new());
    }
    for before in rounds.iter().rev().map(Some).chain([None]) {
        let leader = before.map(|leaders| &leaders[parent as usize]);
        let (clear, movers) = leader.map_or_else(|| start(moves), |leader| turn_after(moves, leader));
        let mut sought = Sought { moves, child, found: None, meter: Meter::new(budget) };
        turns::visit(moves, rows, &clear, movers, &mut sought)?;
        let movers = sought.found.ok_or_else(lost)?;
        // Hunters keep no places, so any of them may take any part in the next turn.
        if moves.game.has_hunters() {
            tracks.iter_mut().zip(&movers).for_each(|(track, mover)| track.extend(mover.ends.first()));
            (child, parent) = (leader, leader.map_or(0, |leader| leader.parent));
            continue;
        }
        let mut slots: Vec<usize> = (0..movers.len()).collect();
        slots.sort_by_key(|&slot| rank(&movers[slot].ends));
        if child.is_none() {
            tracks = slots.iter().map(|&slot| Vec::from_iter(movers[slot].ends.first())).collect();
        }
        let mut by_slot: Vec<_> = slots.into_iter().zip(tracks).collect();
        by_slot.sort_unstable();
        tracks = by_slot.into_iter().map(|(_, track)| track).collect();
        let Some(leader) = leader else { break };
        for ((track, mover), places) in tracks.iter_mut().zip(&movers).zip(&leader.places) {
            let to = *track.last().ok_or_else(lost)?;
            let takes = |from| mover.taken.iter().flatten().all(|&taken| taken == to || taken == from);
            track.push(
                places
                    .iter()
                    .find(|&from| moves.reach.of(from).contains(&to) && takes(from))
                    .ok_or_else(lost)?,
            );
        }
        (child, parent) = (Some(leader), leader.parent);
    }
    Ok((0..=rounds.len()).rev().map(|back| tracks.iter().map(|track| track[back]).collect()).collect())
}

/// Looks for the turn that led to `child`, or with none for one that seals the whole board.
struct Sought<'a, S> {
    moves: &'a Moves<S>,
    child: Option<&'a Leader<S>>,
    found: Option<Vec<Mover<S>>>,
    meter: Meter<'a>,
}

impl<S: Set> Sought<'_, S> {
    fn sealed(&self) -> &S {
        self.child.map_or(&self.moves.all, |child| &child.sealed)
    }
}

impl<S: Set> Sink<S> for Sought<'_, S> {
    fn spend(&mut self, work: usize) -> Result<u32, Stop> {
        self.meter.overdraw(work)?;
        Ok(if self.found.is_some() { u32::MAX } else { self.sealed().len() })
    }

    fn visit(&mut self, sealed: S, movers: &[Mover<S>]) {
        let mut ends: Vec<&S> = movers.iter().map(|mover| &mover.ends).collect();
        ends.sort_by_key(|ends| rank(*ends));
        let placed = self.child.filter(|_| !self.moves.game.has_hunters());
        if sealed == *self.sealed() && placed.is_none_or(|child| child.places.iter().eq(ends)) {
            self.found = Some(movers.into());
        }
    }
}
