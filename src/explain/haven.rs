//! The plainest escape: a set of vertices, from each of which the hider has more moves within the set than the
//! seekers can guard, wherever else they stand.
//!
//! It is the part of the board on which the all-show table has no trap, so it lasts for ever and under any schedule.

use crate::game::{Game, Start};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};

const MOST_VERTICES: usize = 100_000;
/// The placings that are tried against one vertex. If they do not settle it, it is left out.
const FUEL: u32 = 20_000;

struct Search<'g> {
    game: &'g Game,
    /// For each vertex, where a seeker stands who blocks it or can step there, sorted.
    guards: Vec<Vec<Vertex>>,
    fuel: u32,
}

impl Search<'_> {
    /// Whether so many `seekers`, none on `at`, may guard all of `moves`.
    fn may_guard(&mut self, at: Vertex, moves: &[Vertex], seekers: usize) -> bool {
        let Some(&first) = moves.first().filter(|_| self.fuel > 0) else { return true };
        self.fuel -= 1;
        seekers > 0
            && self.guards[first as usize].clone().into_iter().filter(|&guard| guard != at).any(|guard| {
                let is_open = |to: &Vertex| self.guards[*to as usize].binary_search(&guard).is_err();
                let open: Vec<Vertex> = moves.iter().copied().filter(is_open).collect();
                stacker::maybe_grow(64 << 10, 1 << 20, || self.may_guard(at, &open, seekers - 1))
            })
    }

    fn is_unsafe(&mut self, at: Vertex, inside: &[bool]) -> bool {
        let mut moves = Vec::new();
        self.game.hider_rides(at, false, |_, to| moves.extend(inside[to as usize].then_some(to)));
        self.fuel = FUEL;
        self.may_guard(at, &moves, self.game.seeker_count())
    }
}

/// Such a set, if he can start in it wherever the seekers do.
pub(super) fn find(game: &Game, budget: &Budget) -> Result<Option<Vec<Vertex>>, Stop> {
    let board = game.board();
    if game.rules().seekers_fly || board.len() > MOST_VERTICES {
        return Ok(None);
    }
    let [mut guards, mut sources] = [(); 2].map(|()| vec![Vec::new(); board.len()]);
    for from in board.vertices() {
        let guarded = game.seeker_reach(from).into_iter().chain(game.rules().seekers_block.then_some(from));
        guarded.for_each(|to| guards[to as usize].push(from));
        game.hider_rides(from, false, |_, to| sources[to as usize].push(from));
    }
    let (mut search, mut inside) = (Search { game, guards, fuel: 0 }, vec![true; board.len()]);
    let mut doubted = Vec::from_iter(board.vertices());
    while let Some(at) = doubted.pop() {
        budget.check()?;
        if inside[at as usize] && search.is_unsafe(at, &inside) {
            inside[at as usize] = false;
            doubted.append(&mut sources[at as usize]);
        }
    }
    let mut starts = game.hider_start().iter().filter(|&&start| inside[start as usize]);
    let has_a_start = match game.start() {
        Start::Fixed(team) => starts.any(|&start| team.iter().all(|seeker| seeker.at() != start)),
        Start::Chosen { count, .. } => starts.count() > *count,
    };
    Ok(has_a_start.then(|| board.vertices().filter(|&at| inside[at as usize]).collect()))
}
