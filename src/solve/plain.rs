//! The reference engine: the subset construction written out, and solved backwards with no pruning.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;

use super::engines::{Engines, Plan};
use crate::game::{FOREVER, Game, Position, Round, Side, Team, sorted};
use crate::limits::{Budget, Stop};
use crate::subset::Counterpart;

/// The counterpart, as far as it was built, with the value of each position in it.
pub(super) struct Solved<'g> {
    game: &'g Game,
    counterpart: Counterpart<'g>,
    /// The least number of further rounds in which the seekers force a capture, or [`FOREVER`].
    values: Vec<Round>,
    /// No capture can be forced by this round.
    pub safe_through: Option<Round>,
    pub capture_round: Option<Round>,
}

impl<'g> Solved<'g> {
    pub fn new(game: &'g Game) -> Self {
        let counterpart = Counterpart::new(game, usize::MAX);
        Self { game, counterpart, values: Vec::new(), safe_through: None, capture_round: None }
    }

    /// Builds the counterpart to twice the depth each time, until the start's value is certain.
    pub fn run(&mut self, budget: &Budget) -> Result<(), Stop> {
        let last = self.game.schedule().last();
        let mut depth = if last.is_some() { 0 } else { FOREVER };
        loop {
            let unfinished =
                |position: &Position| position.round + Round::from(position.to_move == Side::Hider) <= depth;
            while self.counterpart.frontier().any(unfinished) {
                budget.report(|| format!("plain: {} positions", self.counterpart.len()));
                self.counterpart.grow(budget)?;
            }
            self.values = self.retrograde(budget)?;
            let value = self.values[0];
            if value <= depth && value != FOREVER {
                (self.capture_round, self.safe_through) = (Some(value), value.checked_sub(1));
                return Ok(());
            }
            self.safe_through = Some(depth);
            match last {
                Some(last) if depth < last => depth = last.min(depth + 1 + depth / 2),
                _ => return Ok(()),
            }
        }
    }

    /// The rounds that a move takes: the hider's one, or two for a double move.
    fn rounds(&self, from: usize, to: usize) -> Round {
        let (from, to) = (self.counterpart.position(from), self.counterpart.position(to));
        if from.to_move == Side::Seekers { 0 } else { 1 + from.reserve.doubles - to.reserve.doubles }
    }

    /// Settles positions in the order of their values: one of the seekers when its first move is
    /// settled, and one of the hider when his last is.
    fn retrograde(&self, budget: &Budget) -> Result<Vec<Round>, Stop> {
        let graph = &self.counterpart;
        let moves: usize = (0..graph.len()).map(|index| graph.next(index).len()).sum();
        budget.reserve((64 * graph.len() + 8 * moves) as u64)?;
        let mut parents = vec![Vec::new(); graph.len()];
        let (mut unsettled, mut queue) = (Vec::new(), BinaryHeap::new());
        for index in 0..graph.len() {
            budget.check()?;
            graph.next(index).iter().for_each(|&next| parents[next as usize].push(index as u32));
            unsettled.push(if graph.position(index).to_move == Side::Seekers {
                1
            } else {
                graph.next(index).len()
            });
            if graph.position(index).belief.is_empty() {
                queue.push(Reverse((0, index)));
            }
        }
        let (mut values, mut slowest) = (vec![FOREVER; graph.len()], vec![0; graph.len()]);
        while let Some(Reverse((value, index))) = queue.pop() {
            budget.check()?;
            values[index] = value;
            for parent in parents[index].iter().map(|&parent| parent as usize) {
                if unsettled[parent] > 0 {
                    unsettled[parent] -= 1;
                    slowest[parent] = slowest[parent].max(value + self.rounds(parent, index));
                    if unsettled[parent] == 0 {
                        queue.push(Reverse((slowest[parent], parent)));
                    }
                }
            }
        }
        Ok(values)
    }

    /// Hands the values to `engines`, from which certificates and lines of play are written.
    pub fn record(&self, root: &Position, engines: &dyn Engines, budget: &Budget) -> Result<(), Stop> {
        let endless = self.game.schedule().last().is_none();
        let record = |position: &Position, value: Round, reached: Option<&Position>| {
            let next = reached.and_then(|reached| self.move_to(position, &reached.team));
            if let Some(next) = next {
                engines.add_won(&Plan { position: position.clone(), next, needs: value });
            }
            let known = self.safe_through.and_then(|through| through.checked_sub(position.round));
            let survives = if value == FOREVER { Some(FOREVER) } else { value.checked_sub(1) };
            if let Some(survives) = if endless { survives } else { survives.min(known) } {
                engines.add_lost(position, survives);
            }
        };
        for (index, &value) in self.values.iter().enumerate() {
            budget.check()?;
            let position = self.counterpart.position(index);
            if position.to_move == Side::Seekers {
                let mut moves = self.counterpart.next(index).iter().map(|&next| next as usize);
                let best = moves.find(|&next| value != FOREVER && self.values[next] == value);
                record(position, value, best.map(|next| self.counterpart.position(next)));
            } else if index == 0 {
                record(root, value, (value != FOREVER).then_some(position));
            }
        }
        Ok(())
    }

    /// The sorted team `reached`, slot by slot of the team in `position`.
    fn move_to(&self, position: &Position, reached: &Team) -> Option<Team> {
        if position.round == 0 {
            return Some(reached.clone());
        }
        let found = self.game.seeker_turns(&position.team, |team, _| match sorted(team) == *reached {
            true => ControlFlow::Break(Team::from_slice(team)),
            false => ControlFlow::Continue(()),
        });
        found.break_value()
    }
}
