//! The walk bound: the hider is safe if he has a walk that no seeker can reach in time. That is a
//! walk of ordinary moves whose t-th move ends more than t steps from every seeker. A seeker rides nothing
//! for which it has no ticket left, and takes no more steps than it has tickets.

use std::collections::VecDeque;
use std::sync::OnceLock;

use ahash::AHashSet;

use super::scopes;
use crate::game::{FOREVER, Game, Position, Round};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};

/// Up to this many vertices, the distances from each vertex are kept, and the seekers' tickets count.
const REMEMBERED: usize = 2048;

pub(crate) struct Walks<'g> {
    game: &'g Game,
    reach: OnceLock<Vec<Vec<Vertex>>>,
    from_vertex: Vec<OnceLock<Vec<Round>>>,
    /// On a larger board: the ends of some walks that were found.
    refuges: [OnceLock<Refuge>; 8],
}

impl<'g> Walks<'g> {
    pub fn new(game: &'g Game) -> Self {
        let rows = if game.board().len() <= REMEMBERED { game.board().len() } else { 0 };
        Self {
            game,
            reach: OnceLock::new(),
            from_vertex: vec![OnceLock::new(); rows],
            refuges: Default::default(),
        }
    }

    pub fn is_safe(&self, position: &Position, left: Round, budget: &Budget) -> Result<bool, Stop> {
        let mut refuges = self.refuges.iter().map_while(OnceLock::get);
        Ok(refuges.any(|refuge| left != FOREVER && refuge.is_safe(position, left))
            || self.find(position, left, budget)?.is_some())
    }

    /// Looks for a walk of `left` moves, depth first and farthest from the seekers first.
    pub fn find(
        &self,
        position: &Position,
        left: Round,
        budget: &Budget,
    ) -> Result<Option<Vec<Vertex>>, Stop> {
        if left == FOREVER || !scopes::WALKS.admits(self.game) {
            return Ok(None);
        }
        let (distance, mut walk) = (self.distances(position), Vec::new());
        let mut stack: Vec<(Vertex, Round)> = position.belief.iter().map(|&vertex| (vertex, 0)).collect();
        stack.sort_unstable_by_key(|&(vertex, _)| distance[vertex as usize]);
        let mut tried = AHashSet::new();
        while let Some((from, moves)) = stack.pop() {
            walk.truncate(moves as usize);
            walk.push(from);
            if moves == left {
                self.remember(from);
                return Ok(Some(walk));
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
        Ok(None)
    }

    fn remember(&self, end: Vertex) {
        let is_another =
            |refuge: &OnceLock<Refuge>| refuge.get().is_some_and(|refuge| refuge.distance[end as usize] > 0);
        if let Some(room) =
            self.refuges.iter().find(|refuge| !is_another(refuge)).filter(|_| self.from_vertex.is_empty())
        {
            room.get_or_init(|| Refuge::new(self.game, end));
        }
    }

    /// For each vertex, the fewest steps in which some seeker gets there.
    fn distances(&self, position: &Position) -> Vec<Round> {
        let (game, board) = (self.game, self.game.board());
        let reach = self.reach.get_or_init(|| board.vertices().map(|from| game.seeker_reach(from)).collect());
        if self.from_vertex.is_empty() {
            return breadth_first(reach, position.team.iter().map(|seeker| seeker.at()));
        }
        let mut least = vec![FOREVER; board.len()];
        for &seeker in &position.team {
            let (place, spent) = (seeker.at(), Vec::from_iter(game.spent_transports(seeker)));
            let rides = |from| game.seeker_rides(from, &spent).collect();
            let row = match spent[..] {
                [] => self.from_vertex[place as usize].get_or_init(|| breadth_first(reach, [place])),
                _ => &breadth_first(&Vec::from_iter(board.vertices().map(rides)), [place]),
            };
            let most = game.steps_left(seeker).unwrap_or(FOREVER);
            let within = least.iter_mut().zip(row).filter(|&(_, &steps)| steps <= most);
            within.for_each(|(least, &steps)| *least = steps.min(*least));
        }
        least
    }
}

/// A vertex that he may run to. A seeker that could meet him on a shortest way there could follow him along
/// it, and so would be no further from it than he is.
struct Refuge {
    /// The moves to it from each vertex. A seeker's steps follow the same edges.
    distance: Vec<Round>,
    /// Whether he can stay within one move of it for ever.
    can_linger: bool,
}

impl Refuge {
    fn new(game: &Game, refuge: Vertex) -> Self {
        let mut sources = vec![Vec::new(); game.board().len()];
        for from in game.board().vertices() {
            game.hider_rides(from, false, |_, to| sources[to as usize].push(from));
        }
        let (distance, mut can_linger) = (breadth_first(&sources, [refuge]), false);
        game.hider_rides(refuge, false, |_, to| can_linger |= distance[to as usize] <= 1);
        Self { distance, can_linger }
    }

    fn is_safe(&self, position: &Position, left: Round) -> bool {
        let distance = |vertex: Vertex| self.distance[vertex as usize];
        let theirs = position.team.iter().map(|seeker| distance(seeker.at())).min().unwrap_or(FOREVER);
        let lasts = |his: Round| his < theirs && (left <= his || self.can_linger && left < theirs - 1);
        position.belief.iter().any(|&vertex| lasts(distance(vertex)))
    }
}

/// The fewest `steps` from `sources` to each vertex.
pub(super) fn breadth_first(steps: &[Vec<Vertex>], sources: impl IntoIterator<Item = Vertex>) -> Vec<Round> {
    let mut distance = vec![FOREVER; steps.len()];
    let mut queue: VecDeque<Vertex> = sources.into_iter().collect();
    queue.iter().for_each(|&source| distance[source as usize] = 0);
    while let Some(from) = queue.pop_front() {
        for &to in &steps[from as usize] {
            if distance[to as usize] == FOREVER {
                distance[to as usize] = distance[from as usize] + 1;
                queue.push_back(to);
            }
        }
    }
    distance
}
