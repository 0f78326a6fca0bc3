//! The reference engine: the subset construction written out, and solved backwards with no pruning.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Bid, Profile, Report, Resumable, Task, Workspace};
use crate::game::{Bracket, FOREVER, Game, Position, Round, Scope, Side, Team};
use crate::limits::{Budget, Halt, Stop};
use crate::solve::Engine;
use crate::subset::{Counterpart, Set};

#[derive(Default)]
pub(super) struct Plain(Option<Valued>);

impl<S: Set> Resumable<S> for Plain {
    fn profile(&self) -> Profile {
        Profile { name: Engine::Plain, runs_under: &[Engine::Plain], technique: None, scope: Scope::ANY }
    }

    fn bid(&mut self, task: &Task, _: &Workspace<S>) -> Bid {
        if task.root.round == 0 { Bid::share(1.0) } else { Bid::WAIT }
    }

    fn resume(&mut self, task: &Task, workspace: &mut Workspace<S>, budget: &Budget) -> Result<Report, Halt> {
        let solved = self.0.get_or_insert_with(|| Valued::new(workspace.game()));
        let proved = match solved.deepen(budget) {
            Ok(proved) => proved,
            Err(stop) => return Report::or_paused(Err(stop)),
        };
        // Certificates and lines of play are written from the store.
        if proved.is_exact() && (task.options.certificate || task.options.line) {
            let Workspace { moves, store, .. } = workspace;
            let mut enter = |position: &Position, won: Option<(Round, Team)>, survives: Option<Round>| {
                let node = moves.node(position);
                won.into_iter().for_each(|(needs, next)| store.add_won(&node, needs, &next));
                survives.into_iter().for_each(|survives| store.add_lost(&node, node.set.clone(), survives));
            };
            solved.values(task.root, proved, &mut enter, budget)?;
        }
        Ok(Report::stored(proved))
    }
}

/// Takes a position with the seekers to move: the rounds that they need and their move, if they win,
/// and the rounds that the hider survives, if any.
type Visitor<'a> = &'a mut dyn FnMut(&Position, Option<(Round, Team)>, Option<Round>);

/// The counterpart, as far as it is built, with the value of each position in it.
struct Valued {
    game: Game,
    counterpart: Counterpart,
    /// The round up to which it is being built.
    depth: Round,
    /// The least number of further rounds in which the seekers force a capture, or [`FOREVER`].
    values: Vec<Round>,
}

impl Valued {
    fn new(game: &Game) -> Self {
        let depth = if game.schedule().last().is_some() { 0 } else { FOREVER };
        Self {
            game: game.clone(),
            counterpart: Counterpart::start(game, usize::MAX),
            depth,
            values: Vec::new(),
        }
    }

    /// Builds the counterpart to its depth, which then grows by half, and says what that proves.
    fn deepen(&mut self, budget: &Budget) -> Result<Bracket, Stop> {
        let depth = self.depth;
        let unfinished =
            |position: &Position| position.round + Round::from(position.to_move == Side::Hider) <= depth;
        while self.counterpart.frontier().any(unfinished) {
            budget.report(|| format!("plain: {} positions", self.counterpart.len()));
            self.counterpart.grow(budget)?;
        }
        self.values = self.retrograde(budget)?;
        self.depth = self.game.last_round().map_or(FOREVER, |last| last.min(depth + 1 + depth / 2));
        Ok(if self.values[0] <= depth {
            Bracket::exactly(self.values[0])
        } else {
            Bracket::after(depth).within(&self.game)
        })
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
        budget.count((200 * graph.len() + 20 * moves) as u64);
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

    /// Visits each position with the seekers to move. `proved` is the value of the start, `root`.
    fn values(&self, root: &Position, proved: Bracket, visit: Visitor, budget: &Budget) -> Result<(), Stop> {
        let last = self.game.last_round();
        let mut record = |position: &Position, value: Round, reached: Option<&Position>| {
            let next = reached.and_then(|reached| self.move_to(position, &reached.team));
            // Beyond the start's own bound the counterpart may not be whole.
            let known = proved.safe_through(last).and_then(|through| through.checked_sub(position.round));
            let survives = if value == FOREVER { Some(FOREVER) } else { value.checked_sub(1) };
            visit(
                position,
                next.map(|next| (value, next)),
                if last.is_none() { survives } else { survives.min(known) },
            );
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
        if position.round == 0 { Some(reached.clone()) } else { self.game.in_slots(&position.team, reached) }
    }
}
