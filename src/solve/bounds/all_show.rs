//! The all-show table: retrograde analysis of the game in which the hider is always seen.
//!
//! Layer t holds, for each placing of the seekers, the vertices from which the hider, to move,
//! survives t rounds. It is the game's value when every round is shown and the rules are plain.
//! Otherwise it is a bound, and exact as one: seeing more never hurts the seekers, they are given
//! every step that tickets or team-mates could allow or force, and he uses ordinary moves only.

use std::sync::Arc;

use super::layer::Layer;
use super::placings::Placings;
use super::shown::ShownRound;
use crate::game::Feature::{NoLastRound, Shows, VisibleTickets};
use crate::game::{Round, Scope, Seeker, Start, Team};
use crate::limits::{Budget, Meter, Stop};
use crate::solve::moves::{Moves, Node};
use crate::subset::Set;

pub(crate) struct AllShow<S> {
    placings: Arc<Placings<S>>,
    /// From layer 1 on. Layer 0 would only say where the seekers stand.
    layers: Vec<Layer>,
    /// How many of them have given their memory to later ones.
    evicted: usize,
    settled: bool,
    unfinished: Option<ShownRound>,
}

/// The games of which the table is the value, and not just a bound.
pub(crate) const ALL_SHOW_IS_EXACT: Scope = Scope::BASIC.with(&[Shows, NoLastRound, VisibleTickets]);

impl<S: Set> AllShow<S> {
    /// A table with no layer yet.
    pub(super) fn new(placings: Arc<Placings<S>>) -> Self {
        Self { placings, layers: Vec::new(), evicted: 0, settled: false, unfinished: None }
    }

    /// The most rounds that the table answers for.
    pub fn depth(&self) -> Round {
        self.layers.len() as Round
    }

    /// The rounds that a checker must compute to know all that the table knows.
    pub fn rounds(&self) -> Round {
        self.depth() + Round::from(self.settled)
    }

    /// Whether the last layer holds for every number of rounds beyond it.
    pub fn is_settled(&self) -> bool {
        self.settled
    }

    /// The vertices of `belief` from which the hider survives `left` rounds, if the table goes that deep.
    /// A later layer, which has fewer vertices, stands in for one that is evicted.
    #[inline(always)]
    pub fn safe(&self, team: &[Seeker], belief: &S, left: Round) -> Option<S> {
        let Some(index) = left.checked_sub(1) else { return Some(belief.clone().without(team)) };
        let layer = self
            .layers
            .get(self.evicted.max(index as usize))
            .or(self.layers.last().filter(|_| self.settled))?;
        Some(self.placings.within(layer, self.placings.locate(team), belief))
    }

    /// A guide for ordering moves: the members of `belief`, each weighted by `growth` to the power of
    /// the rounds that the hider survives from it when he is always shown.
    #[inline(always)]
    pub fn hardness(&self, team: &[Seeker], belief: &S, growth: f32) -> f32 {
        let (address, mut weight, mut total) = (self.placings.locate(team), growth, belief.len() as f32);
        let belief = self.placings.fold_set(address.fold, belief);
        for layer in self.layers[self.evicted..].iter().take(64) {
            let survivors = self.placings.cell(layer, address.cell).and(&belief).len();
            if survivors == 0 {
                break;
            }
            total += weight * survivors as f32;
            weight *= growth;
        }
        total
    }

    /// A placing against which no vertex of `belief`, which is symmetric, is safe for `left` rounds.
    fn winning_placing(&self, belief: &S, left: Round) -> Option<Team> {
        let Some(index) = left.checked_sub(1) else {
            let places: Team = belief.iter().take(self.placings.seekers + 1).map(Seeker::on).collect();
            let team = places.iter().copied().cycle().take(self.placings.seekers).collect();
            return (places.len() <= self.placings.seekers).then_some(team);
        };
        let mut cells = self.layers.get(index as usize)?.chunks_exact(belief.words().len());
        let misses = |cell: &[u64]| cell.iter().zip(belief.words()).fold(0, |any, (a, b)| any | a & b) == 0;
        cells.position(misses).map(|cell| self.placings.team(cell))
    }

    /// A move from `node` after which the table lets the hider survive `left` rounds from nowhere.
    pub fn winning_move(
        &self,
        moves: &Moves<S>,
        node: &Node<S>,
        left: Round,
        meter: &mut Meter,
    ) -> Result<Option<Team>, Stop> {
        if (1..=self.evicted).contains(&(left as usize)) {
            return Err(Stop::Exhausted);
        }
        let anywhere = node.round == 0 && matches!(moves.game.start(), Start::Chosen { distinct: false, .. });
        if anywhere && (left == 0 || self.placings.is_symmetric(&node.set)) {
            meter.count(2 * self.placings.len());
            return Ok(self.winning_placing(&node.set, left));
        }
        for next in moves.next_teams(node, meter)? {
            meter.overdraw(2 * super::CELL_WORK)?;
            if self.safe(&next, &node.set, left).is_some_and(|safe| safe.is_empty()) {
                return Ok(Some(next));
            }
        }
        Ok(None)
    }

    /// The quickest win from `node` and the rounds that it needs, where the table is [exact](ALL_SHOW_IS_EXACT).
    pub fn quickest_win(
        &self,
        moves: &Moves<S>,
        node: &Node<S>,
        meter: &mut Meter,
    ) -> Result<Option<(Team, Round)>, Stop> {
        let (mut best, mut least, mut most) = (None, 0, self.depth() + 1);
        while least < most {
            let middle = if best.is_none() { self.depth() } else { least.midpoint(most) };
            match self.winning_move(moves, node, middle, meter)? {
                Some(next) => (best, most) = (Some((next, middle)), middle),
                None => least = middle + 1,
            }
        }
        Ok(best)
    }

    /// Adds a layer, or finds that the last one has settled. It goes on where it was stopped. With
    /// `evict`, the new layer takes the memory of the one before the last.
    pub fn deepen(&mut self, moves: &Moves<S>, evict: bool, budget: &Budget) -> Result<(), Stop> {
        let begun = match self.unfinished.take() {
            Some(begun) => begun,
            None if evict && self.evicted + 1 < self.layers.len() => {
                self.evicted += 1;
                ShownRound::new(&self.placings, std::mem::take(&mut self.layers[self.evicted - 1]))
            }
            None => ShownRound::new(&self.placings, self.placings.layer(budget)?),
        };
        let after = self.layers.last().map(|last| &**last);
        let layer = self.unfinished.insert(begun).run(&self.placings, moves, after, budget)?;
        self.unfinished = None;
        self.settled = self.layers.last().is_some_and(|last| **last == *layer);
        if !self.settled {
            self.layers.push(layer);
        }
        Ok(())
    }
}
