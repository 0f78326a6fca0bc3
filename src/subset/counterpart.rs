//! The subset construction, as in section 5 of Sevenster's "The complexity of Scotland Yard".
//!
//! A position of the counterpart is a round, the seekers' vertices and a belief U. The hider moves
//! U to its successors and, in a show round, picks one vertex of it. Then the seekers move, and
//! their vertices leave U. They have a sure strategy in the real game exactly when they can force U
//! to be empty here, where nothing is hidden.
//!
//! Beyond the paper, a ticket or a double move splits U just as a show does, and a game with no
//! last round counts its rounds around the repeated pattern, which keeps the graph finite.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use indexmap::IndexSet;

use crate::game::{Game, Position, Side, Start, sorted};
use crate::limits::{Budget, Limits, Stop, drop_in_background};

/// The perfect-information counterpart of a game, as a graph to walk: every position that play can
/// reach, numbered breadth first from the start, 0. Each position's seekers are sorted. They win on
/// reaching one with an empty belief.
///
/// ```
/// let game = sy::families::fork(3, 5)?;
/// let counterpart = sy::subset::Counterpart::new(&game, &sy::Limits::new())?;
/// let after_his_move = counterpart.position(counterpart.successors(0).next().unwrap());
/// assert_eq!((after_his_move.round(), after_his_move.belief().len()), (1, 2));
/// assert!(counterpart.positions().any(|position| position.belief().is_empty()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Counterpart {
    game: Game,
    positions: IndexSet<Position, ahash::RandomState>,
    /// The moves from each position that has been expanded.
    next: Vec<Vec<u32>>,
    most: usize,
}

impl Counterpart {
    /// Builds all of it. Its size can be exponential in the board's.
    ///
    /// # Errors
    /// The limit that was reached.
    pub fn new(game: &Game, limits: &Limits) -> Result<Self, Stop> {
        let (mut counterpart, budget) = (Self::start(game, usize::MAX), limits.start());
        while counterpart.grow(&budget)? {}
        Ok(counterpart)
    }

    /// Every position, by its number.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = &Position> {
        self.positions.iter()
    }

    /// The numbers of the positions that one move leads to, in rising order.
    pub fn successors(&self, index: usize) -> impl ExactSizeIterator<Item = usize> {
        self.next(index).iter().map(|&next| next as usize)
    }

    /// The start alone. Growing past `most` positions is [`Stop::Exhausted`].
    pub(crate) fn start(game: &Game, most: usize) -> Self {
        let start = match game.start() {
            Start::Fixed(team) => game.opening(sorted(team)),
            Start::Chosen { .. } => game.before_the_start(),
        };
        Self {
            game: game.clone(),
            positions: [start].into_iter().collect(),
            next: Vec::new(),
            most: most.min(u32::MAX as usize),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.positions.len()
    }

    /// The position of this number. It panics if there is none.
    pub fn position(&self, index: usize) -> &Position {
        &self.positions[index]
    }

    /// The moves from a position; none if it has not been expanded.
    pub(crate) fn next(&self, index: usize) -> &[u32] {
        self.next.get(index).map_or(&[], Vec::as_slice)
    }

    /// For each position of a whole counterpart, the moves within which the seekers can force a capture, if they can.
    pub(crate) fn distances(&self) -> Vec<Option<u32>> {
        let mut sources = vec![Vec::new(); self.len()];
        (0..self.len()).for_each(|from| self.successors(from).for_each(|to| sources[to].push(from)));
        let needed = |(position, next): (&Position, &Vec<u32>)| match position.to_move {
            Side::Seekers => 1,
            Side::Hider => next.len(),
        };
        let mut needed: Vec<usize> = self.positions().zip(&self.next).map(needed).collect();
        let mut distances: Vec<_> =
            self.positions().map(|position| position.belief.is_empty().then_some(0)).collect();
        let mut won: VecDeque<usize> = (0..self.len()).filter(|&index| distances[index].is_some()).collect();
        while let Some(to) = won.pop_front() {
            for &from in &sources[to] {
                needed[from] = needed[from].saturating_sub(1);
                if needed[from] == 0 && distances[from].is_none() {
                    distances[from] = distances[to].map(|distance| distance + 1);
                    won.push_back(from);
                }
            }
        }
        distances
    }

    /// The positions that have been found but not expanded.
    pub(crate) fn frontier(&self) -> impl Iterator<Item = &Position> {
        self.positions.as_slice()[self.next.len()..].iter()
    }

    /// Expands the frontier by one move, and says whether a frontier is left.
    pub(crate) fn grow(&mut self, budget: &Budget) -> Result<bool, Stop> {
        let game = &self.game.clone();
        for index in self.next.len()..self.len() {
            let position = self.positions[index].clone();
            let (mut next, work) = (Vec::new(), 200 + 10 * position.belief.len() as u64);
            let walked = moves(game, &position, |after| {
                budget.count(work);
                let interned = self.intern(after, budget).map(|index| next.push(index));
                interned.map_or_else(ControlFlow::Break, ControlFlow::Continue)
            });
            walked.break_value().map_or(Ok(()), Err)?;
            next.sort_unstable();
            next.dedup();
            self.next.push(next);
            budget.spend(work)?;
        }
        Ok(self.next.len() < self.len())
    }

    fn intern(&mut self, mut position: Position, budget: &Budget) -> Result<u32, Stop> {
        budget.check()?;
        if self.len() == self.positions.capacity() {
            budget.reserve((self.len() * size_of::<Position>()) as u64)?;
        }
        if self.game.schedule().last().is_none() {
            position.round = self.game.phase(position.round);
        }
        let index = self.positions.insert_full(position).0;
        if self.len() > self.most { Err(Stop::Exhausted) } else { Ok(index as u32) }
    }
}

impl Drop for Counterpart {
    fn drop(&mut self) {
        let large = self.len() > 20_000;
        drop_in_background(
            large.then(|| (std::mem::take(&mut self.positions), std::mem::take(&mut self.next))),
        );
    }
}

/// Calls `visit` with each position that one move of the counterpart leads to.
fn moves<B>(
    game: &Game,
    position: &Position,
    mut visit: impl FnMut(Position) -> ControlFlow<B>,
) -> ControlFlow<B> {
    match position.to_move {
        _ if position.belief.is_empty() => ControlFlow::Continue(()),
        Side::Seekers if position.round == 0 => {
            game.starting_teams().try_for_each(|team| visit(game.opening(team)))
        }
        Side::Seekers => {
            game.seeker_turns(&position.team, |team, _| visit(position.after_seekers(sorted(team))))
        }
        Side::Hider if !game.goes_on(position) => ControlFlow::Continue(()),
        Side::Hider => {
            let mut turns = game.hider_turns(position).peekable();
            if turns.peek().is_none() {
                // With no legal move he is caught in this round: U has no successors.
                visit(Position { round: position.round + 1, belief: Vec::new(), ..position.clone() })?;
            }
            turns.try_for_each(|(_, after)| visit(after))
        }
    }
}
