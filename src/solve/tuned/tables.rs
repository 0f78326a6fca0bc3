//! What the all-show table and the segment tables say of a position with the seekers to move.

use super::Solver;
use super::arena::Node;
use crate::game::{Position, Round, Start, Team, rounds_after};
use crate::limits::{Budget, Stop};
use crate::proof::certificate::Cut;
use crate::solve::bounds::Table;
use crate::solve::engines::{Engines, Finding};
use crate::subset::Set;

impl<S: Set> Solver<S> {
    /// See [`Engines::tabulate`].
    pub(super) fn ask_table(
        &mut self,
        root: &Position,
        horizon: Round,
        budget: &Budget,
    ) -> Result<Finding, Stop> {
        let left = rounds_after(horizon, root.round).unwrap_or(0);
        let finished = |table: &Table| table.is_settled() || table.depth() >= left;
        let node = self.arena.node(root);
        match &self.table {
            None => self.table = Some(Table::new(&self.arena, budget)?),
            Some(table) if finished(table) => {}
            Some(_) => self.deepen_table(budget)?,
        }
        let table = self.table.as_ref().ok_or(Stop::Exhausted)?;
        let depth = table.depth();
        if self.table_move(table, &node, depth.min(left), budget)?.is_none() {
            return Ok(Finding::SafeThrough(if finished(table) { horizon } else { root.round + depth }));
        }
        match self.table_is_exact() {
            true => Ok(Finding::CaptureBy(root.round + depth.min(left))),
            false if finished(table) => Err(Stop::Exhausted),
            false => Ok(Finding::Nothing),
        }
    }

    /// See [`Engines::segment`].
    pub(super) fn ask_segments(
        &mut self,
        root: &Position,
        horizon: Round,
        budget: &Budget,
    ) -> Result<Finding, Stop> {
        let stretch = self.segments.next_stretch(&self.arena, horizon).ok_or(Stop::Exhausted)?;
        self.segments.add(&self.arena, Cut { through: horizon, stretch }, budget)?;
        let node = self.arena.node(root);
        for (count, next) in self.arena.next_teams(&node, budget)?.enumerate() {
            if count % 4096 == 4095 {
                budget.check()?;
            }
            if self.segments.safe(node.round, &next, &node.set, horizon - node.round).is_none() {
                return Ok(Finding::Nothing);
            }
        }
        self.segments.sufficed(stretch);
        Ok(Finding::SafeThrough(horizon))
    }

    /// The all-show table, once it is deep enough to tell good moves from bad.
    #[inline(always)]
    pub(super) fn guide(&self) -> Option<&Table> {
        let last = self.arena.game.schedule().last();
        self.table
            .as_ref()
            .filter(|table| table.is_settled() || last.is_some_and(|last| table.depth() >= last))
    }

    pub(super) fn deepen_table(&mut self, budget: &Budget) -> Result<(), Stop> {
        let table = match &mut self.table {
            Some(table) => table,
            none => none.insert(Table::new(&self.arena, budget)?),
        };
        table.deepen(&self.arena, budget)
    }

    /// A move after which the table lets the hider survive `left` rounds from nowhere.
    fn table_move(
        &self,
        table: &Table,
        node: &Node<S>,
        left: Round,
        budget: &Budget,
    ) -> Result<Option<Team>, Stop> {
        if node.round == 0 && matches!(self.arena.game.start(), Start::Chosen { distinct: false, .. }) {
            return Ok(table.winning_placing(&node.set, left));
        }
        for (count, next) in self.arena.next_teams(node, budget)?.enumerate() {
            if count % 4096 == 4095 {
                budget.check()?;
            }
            if table.safe(&next, &node.set, left).is_some_and(|safe| safe.is_empty()) {
                return Ok(Some(next));
            }
        }
        Ok(None)
    }

    /// The quickest win by the table, which must be exact.
    pub(super) fn table_plan(&self, node: &Node<S>, budget: &Budget) -> Result<Option<(Team, Round)>, Stop> {
        let Some(table) = &self.table else { return Ok(None) };
        let depth = table.depth();
        let (mut best, mut least, mut most) = (None, 0, depth + 1);
        while least < most {
            let middle = if best.is_none() { depth } else { least.midpoint(most) };
            match self.table_move(table, node, middle, budget)? {
                Some(next) => (best, most) = (Some((next, middle)), middle),
                None => least = middle + 1,
            }
        }
        Ok(best)
    }
}
