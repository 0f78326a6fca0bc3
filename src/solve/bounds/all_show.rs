//! The all-show table: retrograde analysis of the game in which the hider is always seen.
//!
//! Layer t holds, for each placing of the seekers, the vertices from which the hider, to move,
//! survives t rounds. It is the game's value when every round is shown and the rules are plain.
//! Otherwise it is a bound, and exact as one: seeing more never hurts the seekers, they are given
//! every step that tickets or team-mates could allow or force, and he uses ordinary moves only.

use super::placings::{Layer, Placings};
use super::shown::ShownRound;
use crate::game::Feature::{NoLastRound, Shows, VisibleTickets};
use crate::game::{Round, Scope, Seeker, Start, Team};
use crate::limits::{Budget, Meter, Stop, Work};
use crate::solve::moves::{Moves, Node};
use crate::subset::Set;

pub(crate) struct AllShow {
    placings: Placings,
    /// From layer 1 on. Layer 0 would only say where the seekers stand.
    layers: Vec<Layer>,
    settled: bool,
    unfinished: Option<ShownRound>,
}

impl AllShow {
    /// The games of which the table is the value, and not just a bound.
    pub const EXACT: Scope = Scope::BASIC.with(&[Shows, NoLastRound, VisibleTickets]);

    /// The work of one layer on one thread. A segment table takes at least as much.
    pub fn layer_work<S: Set>(moves: &Moves<S>) -> Work {
        (Placings::estimate(moves) * Placings::work_each(moves)).min(1e15) as Work
    }

    /// A table with no layer yet.
    pub fn new<S: Set>(moves: &Moves<S>, budget: &Budget) -> Result<Self, Stop> {
        Ok(Self {
            placings: Placings::new(moves, budget)?,
            layers: Vec::new(),
            settled: false,
            unfinished: None,
        })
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
    #[inline(always)]
    pub fn safe<S: Set>(&self, team: &[Seeker], belief: &S, left: Round) -> Option<S> {
        let Some(index) = left.checked_sub(1) else { return Some(belief.clone().without(team)) };
        let layer = self.layers.get(index as usize).or(self.layers.last().filter(|_| self.settled))?;
        Some(self.placings.cell::<S>(layer, self.placings.rank(team)).and(belief))
    }

    /// A guide for ordering moves: the members of `belief`, each weighted by `growth` to the power of
    /// the rounds that the hider survives from it when he is always shown.
    #[inline(always)]
    pub fn hardness<S: Set>(&self, team: &[Seeker], belief: &S, growth: f32) -> f32 {
        let (rank, mut weight, mut total) = (self.placings.rank(team), growth, belief.len() as f32);
        for layer in self.layers.iter().take(64) {
            let survivors = self.placings.cell::<S>(layer, rank).and(belief).len();
            if survivors == 0 {
                break;
            }
            total += weight * survivors as f32;
            weight *= growth;
        }
        total
    }

    /// A placing against which no vertex of `belief` is safe for `left` rounds.
    fn winning_placing<S: Set>(&self, belief: &S, left: Round) -> Option<Team> {
        let Some(index) = left.checked_sub(1) else {
            let places: Team = belief.iter().take(self.placings.seekers + 1).map(Seeker::on).collect();
            let team = places.iter().copied().cycle().take(self.placings.seekers).collect();
            return (places.len() <= self.placings.seekers).then_some(team);
        };
        let mut cells = self.layers.get(index as usize)?.chunks_exact(belief.words().len());
        let misses = |cell: &[u64]| cell.iter().zip(belief.words()).fold(0, |any, (a, b)| any | a & b) == 0;
        cells.position(misses).map(|rank| self.placings.team(rank))
    }

    /// A move from `node` after which the table lets the hider survive `left` rounds from nowhere.
    pub fn winning_move<S: Set>(
        &self,
        moves: &Moves<S>,
        node: &Node<S>,
        left: Round,
        meter: &mut Meter,
    ) -> Result<Option<Team>, Stop> {
        if node.round == 0 && matches!(moves.game.start(), Start::Chosen { distinct: false, .. }) {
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

    /// The quickest win from `node` and the rounds that it needs, where the table is [exact](Self::EXACT).
    pub fn quickest_win<S: Set>(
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

    /// Adds a layer, or finds that the last one has settled. It goes on where it was stopped.
    pub fn deepen<S: Set>(&mut self, moves: &Moves<S>, budget: &Budget) -> Result<(), Stop> {
        let begun =
            self.unfinished.take().map_or_else(|| ShownRound::new::<S>(&self.placings, budget), Ok)?;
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
