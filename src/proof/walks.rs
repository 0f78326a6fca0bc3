//! The walk bound: the hider is safe if he has a walk that no seeker can reach in time. That is a
//! walk of ordinary moves whose t-th move ends more than t steps from every seeker.

use std::collections::VecDeque;
use std::sync::OnceLock;

use ahash::AHashSet;

use super::scopes;
use crate::game::{FOREVER, Game, Position, Round};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};

/// Up to this many vertices, the distances from each vertex are kept.
const REMEMBERED: usize = 2048;

pub(super) struct Walks<'g> {
    game: &'g Game,
    reach: OnceLock<Vec<Vec<Vertex>>>,
    from_vertex: Vec<OnceLock<Vec<Round>>>,
}

impl<'g> Walks<'g> {
    pub fn new(game: &'g Game) -> Self {
        let rows = if game.board().len() <= REMEMBERED { game.board().len() } else { 0 };
        Self { game, reach: OnceLock::new(), from_vertex: vec![OnceLock::new(); rows] }
    }

    /// Looks for a walk of `left` moves, depth first and farthest from the seekers first.
    pub fn is_safe(&self, position: &Position, left: Round, budget: &Budget) -> Result<bool, Stop> {
        if left == FOREVER || !scopes::WALKS.admits(self.game) {
            return Ok(false);
        }
        let distance = self.distances(position);
        let mut stack: Vec<(Vertex, Round)> = position.belief.iter().map(|&vertex| (vertex, 0)).collect();
        stack.sort_unstable_by_key(|&(vertex, _)| distance[vertex as usize]);
        let mut tried = AHashSet::new();
        while let Some((from, moves)) = stack.pop() {
            if moves == left {
                return Ok(true);
            }
            if !tried.insert((from, moves)) {
                continue;
            }
            if tried.len().is_multiple_of(1024) {
                budget.check()?;
            }
            let older = stack.len();
            self.game.hider_rides(from, false, |_, to| {
                if distance[to as usize] > moves + 1 {
                    stack.push((to, moves + 1));
                }
            });
            stack[older..].sort_unstable_by_key(|&(vertex, _)| distance[vertex as usize]);
        }
        Ok(false)
    }

    /// For each vertex, the fewest steps in which some seeker gets there.
    fn distances(&self, position: &Position) -> Vec<Round> {
        let places = position.team.iter().map(|seeker| seeker.at());
        if self.from_vertex.is_empty() {
            return self.breadth_first(places);
        }
        let mut least = vec![FOREVER; self.game.board().len()];
        for place in places {
            let row = self.from_vertex[place as usize].get_or_init(|| self.breadth_first([place]));
            least.iter_mut().zip(row).for_each(|(least, &steps)| *least = steps.min(*least));
        }
        least
    }

    fn breadth_first(&self, sources: impl IntoIterator<Item = Vertex>) -> Vec<Round> {
        let board = self.game.board();
        let reach =
            self.reach.get_or_init(|| board.vertices().map(|from| self.game.seeker_reach(from)).collect());
        let mut distance = vec![FOREVER; board.len()];
        let mut queue: VecDeque<Vertex> = sources.into_iter().collect();
        queue.iter().for_each(|&source| distance[source as usize] = 0);
        while let Some(from) = queue.pop_front() {
            for &to in &reach[from as usize] {
                if distance[to as usize] == FOREVER {
                    distance[to as usize] = distance[from as usize] + 1;
                    queue.push_back(to);
                }
            }
        }
        distance
    }
}
