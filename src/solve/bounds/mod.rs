//! Proofs that the hider survives which need no search. Each has its own check in `proof`, and is
//! used only within its scope in [`proof::scopes`](scopes).

mod automorphisms;
mod counting;
mod group;
mod purses;
mod refuges;
mod regions;
mod sealing;
mod tables;
mod traps;
mod walks;

pub(super) use automorphisms::Permutation;
pub(super) use counting::Counting;
pub(super) use group::Group;
pub(super) use regions::cut;
pub(super) use sealing::{Listing, Sealing};
pub(super) use tables::{
    AllShow, CHEAP_STRETCH, Eviction, Haunt, Plan, ReserveTables, Segments, Surroundings, can_be_exact,
    hidden_run, last_round_of_a_table, longest_stretch, spans_from,
};
pub(crate) use tables::{Layout, Pass, Share, Sheets, Span};
pub(super) use traps::Traps;
pub(super) use walks::Walks;

use std::sync::Arc;

use super::Technique;
use super::moves::{Moves, Node, ORDINARY};
use crate::game::{Round, Seeker};
use crate::limits::{Budget, Meter, Stop, Work};
use crate::proof::certificate::ReservePlan;
use crate::proof::scopes;
use crate::subset::Set;
use tables::{Folding, Placings};

/// The bound that settled a position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    /// No round is left, or the hider has a walk out of reach.
    Walk,
    /// The count in this region.
    Counting(usize),
    AllShow,
    Traps,
    /// This one of the segment tables.
    Segments(usize),
    /// This one of the reserve tables.
    Reserve(usize),
}

/// The bounds of one game, as far as the engines have built them.
pub(super) struct Bounds<S> {
    pub walks: Walks<S>,
    uses_walks: bool,
    uses_symmetry: bool,
    /// What the tables share, each once it is needed.
    folding: Option<Folding>,
    placings: Option<Arc<Placings>>,
    pub all_show: Option<AllShow>,
    pub traps: Option<Traps>,
    pub segments: Segments<S>,
    pub reserve: ReserveTables<S>,
    pub counting: Counting<S>,
    pub sealing: Option<Sealing<S>>,
}

/// The work of reading a cell of a table.
const CELL_WORK: usize = 30;

impl<S: Set> Bounds<S> {
    pub fn new(moves: &Moves<S>, without: &[Technique]) -> Self {
        Self {
            walks: Walks::new(moves),
            uses_walks: !without.contains(&Technique::Walks) && scopes::WALKS.admits(&moves.game),
            uses_symmetry: !without.contains(&Technique::Symmetry),
            folding: None,
            placings: None,
            all_show: None,
            traps: None,
            segments: Segments::new(),
            reserve: ReserveTables::new(),
            counting: Counting::new(),
            sealing: None,
        }
    }

    /// How the tables are folded, once [`Bounds::fold`] has settled it.
    pub fn folding(&self) -> Option<&Folding> {
        self.folding.as_ref()
    }

    /// The most work of [`Bounds::fold`].
    pub fn folding_work(&self, moves: &Moves<S>) -> Work {
        if self.uses_symmetry { Folding::search_work(moves) } else { 0 }
    }

    pub fn fold(&mut self, moves: &Moves<S>, budget: &Budget) -> Result<&Folding, Stop> {
        let folding =
            self.folding.take().map_or_else(|| Folding::new(moves, self.folding_work(moves), budget), Ok)?;
        Ok(self.folding.insert(folding))
    }

    /// The work of one shown layer on one thread, if the folding is settled. A hidden one takes more.
    pub fn layer_work(&self, moves: &Moves<S>) -> Option<Work> {
        self.folding().map(|folding| (folding.cells * Placings::work_each(moves, folding)).min(1e15) as Work)
    }

    pub fn placings(&mut self, moves: &Moves<S>, budget: &Budget) -> Result<Arc<Placings>, Stop> {
        let placings = match self.placings.take() {
            Some(placings) => placings,
            None => Arc::new(Placings::new(moves, self.fold(moves, budget)?.clone(), budget)?),
        };
        Ok(self.placings.insert(placings).clone())
    }

    /// The all-show table, which is begun with no layer if there is none.
    pub fn begin_all_show(&mut self, moves: &Moves<S>, budget: &Budget) -> Result<&mut AllShow, Stop> {
        let placings = self.placings(moves, budget)?;
        Ok(self.all_show.get_or_insert_with(|| AllShow::new(placings)))
    }

    pub fn begin_traps(&mut self, moves: &Moves<S>, budget: &Budget) -> Result<&mut Traps, Stop> {
        let traps = self.traps.take().map_or_else(|| Traps::new(&moves.game, budget), Ok)?;
        Ok(self.traps.insert(traps))
    }

    /// Computes a segment table. It goes on where it was stopped.
    pub fn add_segments(
        &mut self,
        moves: &Moves<S>,
        plan: impl Into<Plan>,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let placings = self.placings(moves, budget)?;
        self.segments.add(&placings, moves, plan.into(), budget)
    }

    /// Whether the tables, once they are [folded](Bounds::fold), may give him black tickets.
    pub fn folding_keeps_black_moves(&self, moves: &Moves<S>) -> bool {
        let black = &moves.black().forward;
        let keeps = |map: &Permutation| {
            let is_kept = |from, &to| black.of(map[from as usize]).binary_search(&map[to as usize]).is_ok();
            moves.game.board().vertices().all(|from| black.of(from).iter().all(|to| is_kept(from, to)))
        };
        self.folding.iter().flat_map(|folding| &folding.generators).all(keeps)
    }

    /// Computes a reserve table, unless its black tickets do not suit the folding. It goes on where it was stopped.
    pub fn add_reserve_table(
        &mut self,
        moves: &Moves<S>,
        plan: &ReservePlan,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let placings = self.placings(moves, budget)?;
        let suits = plan.black.is_empty() || self.folding_keeps_black_moves(moves);
        if suits { self.reserve.add(&placings, moves, plan, budget).map(|()| true) } else { Ok(false) }
    }

    /// A part of the belief with which a bound lets the hider, to move, survive `left` rounds.
    /// The belief must not be empty.
    #[inline(never)]
    pub fn safe_part(
        &self,
        moves: &Moves<S>,
        node: &Node<S>,
        left: Round,
        meter: &mut Meter,
    ) -> Option<(S, Bound)> {
        self.safe_part_near(moves, node, left, &node.set, meter)
    }

    /// [`Bounds::safe_part`], inside `kept` as far as it can be.
    #[inline(always)]
    pub fn safe_part_near(
        &self,
        moves: &Moves<S>,
        node: &Node<S>,
        left: Round,
        kept: &S,
        meter: &mut Meter,
    ) -> Option<(S, Bound)> {
        let one_of = |safe: S| {
            safe.clone().and(kept).first().or_else(|| safe.first()).map(|vertex| moves.only(vertex))
        };
        let left = moves.game.rounds_to_survive(node.round, node.reserve, left);
        if left == 0 {
            return one_of(node.set.clone()).map(|part| (part, Bound::Walk));
        }
        if self.uses_walks
            && let Some(starts) = self.walks.starts(moves, node, left, meter)
        {
            return one_of(starts).map(|part| (part, Bound::Walk));
        }
        meter.count(CELL_WORK * (usize::from(self.all_show.is_some()) + self.segments.cuts().len()));
        let safe = self.all_show.as_ref().and_then(|table| table.safe(&node.team, &node.set, left));
        if let Some(safe) = safe {
            if let Some(part) = one_of(safe) {
                return Some((part, Bound::AllShow));
            }
        } else if let Some(part) = self.untrapped(moves, node, left, kept, meter) {
            return Some((part, Bound::Traps));
        }
        if let Some((index, safe)) = self.segments.safe(node.round, &node.team, &node.set, left) {
            return one_of(safe).map(|part| (part, Bound::Segments(index)));
        }
        if let Some((index, safe)) = self.reserve.safe(node, left) {
            return one_of(safe).map(|part| (part, Bound::Reserve(index)));
        }
        if self.counting.is_empty() {
            return None;
        }
        let forward = &moves.ordinary().forward;
        let moved = moves.unblocked(forward.image(&node.set), &node.team);
        let seekers = node.team.len() as u32;
        let (region, target) = self.counting.sufficient(&moved, seekers, left - 1, || forward.image(kept))?;
        Some((moves.origins(Some(ORDINARY), &target, &node.set, kept.clone()), Bound::Counting(region)))
    }

    #[inline(never)]
    fn untrapped(
        &self,
        moves: &Moves<S>,
        node: &Node<S>,
        left: Round,
        kept: &S,
        meter: &mut Meter,
    ) -> Option<S> {
        let traps = self.traps.as_ref().filter(|traps| traps.answer_for(left))?;
        let (first, rest) = (node.set.clone().and(kept), node.set.clone().minus(kept));
        traps
            .first_safe(&node.team, first.iter().chain(rest.iter()), left, meter)
            .map(|vertex| moves.only(vertex))
    }

    /// The all-show table, once it is deep enough to tell good moves from bad.
    #[inline(always)]
    pub fn guide(&self, moves: &Moves<S>) -> Option<&AllShow> {
        let last = moves.game.last_round();
        self.all_show
            .as_ref()
            .filter(|table| table.is_settled() || last.is_some_and(|last| table.depth() >= last))
    }

    /// How good a belief looks for the hider: large, with many ways on, and far from the seekers.
    #[inline(never)]
    pub fn appeal(&self, moves: &Moves<S>, set: &S, team: &[Seeker]) -> u32 {
        self.appeal_inlined(moves, set, team)
    }

    /// As [`Moves::turns_inlined`].
    #[inline(always)]
    pub fn appeal_inlined(&self, moves: &Moves<S>, set: &S, team: &[Seeker]) -> u32 {
        let next = moves.ordinary().forward.image(set);
        match self.guide(moves) {
            Some(table) => (4.0 * table.hardness(team, set, 1.0) + table.hardness(team, &next, 1.0)) as u32,
            None => {
                self.walks.remoteness(next, team) + 2 * self.walks.remoteness(set.clone(), team) + set.len()
            }
        }
    }

    /// The work of rating one belief, by [`Bounds::appeal`] or the like.
    #[inline(always)]
    pub fn rating_work(&self, moves: &Moves<S>, set: &S) -> usize {
        let guided = self.guide(moves).map(|table| CELL_WORK + 6 * table.depth().min(24) as usize);
        guided.unwrap_or(20 + 4 * moves.game.seeker_count()) + 2 * moves.image_work(set)
    }
}
