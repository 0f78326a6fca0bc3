//! Depth-first search over beliefs, with dominance.

use ahash::HashMap;

use crate::board::{Moves, Set, Team};
use crate::table::Table;

/// Beliefs after the hider's move, for one round and team.
#[derive(Default)]
struct Known {
    won: Vec<Set>,
    lost: Vec<Set>,
}

pub struct Search<'a> {
    moves: &'a Moves,
    /// Whether each round is shown, from round 1.
    shows: &'a [bool],
    table: Option<&'a Table>,
    known: Vec<HashMap<Team, Known>>,
}

impl<'a> Search<'a> {
    pub fn new(moves: &'a Moves, shows: &'a [bool], table: Option<&'a Table>) -> Self {
        Self { moves, shows, table, known: shows.iter().map(|_| HashMap::default()).collect() }
    }

    /// Whether the seekers are sure of a capture, with the hider to move after `played` rounds.
    pub fn wins(&mut self, played: usize, team: Team, belief: Set) -> bool {
        let left = self.shows.len() - played;
        if belief.is_empty() || left == 0 {
            return belief.is_empty();
        } else if self.table.is_some_and(|table| !belief.is_subset(table.caught(left, team))) {
            return false;
        }
        let blocked = if self.moves.seekers_block { self.moves.occupied(team) } else { Set::default() };
        let moved = self.moves.forward.image(belief) - blocked;
        let known = self.known[played].entry(team).or_default();
        if known.lost.iter().any(|lost| lost.is_subset(moved)) {
            return false;
        } else if known.won.iter().any(|&won| moved.is_subset(won)) {
            return true;
        }
        let teams = self.moves.next_teams(team);
        let unanswered = if self.shows[played] {
            let sightings = (0..=u8::MAX).filter(|&at| moved.contains(at));
            sightings.map(|at| Set::of([at])).find(|&seen| !self.answers(played + 1, &teams, seen))
        } else {
            (!self.answers(played + 1, &teams, moved)).then_some(moved)
        };
        let known = self.known[played].entry(team).or_default();
        match unanswered {
            Some(lost) => known.lost.push(lost),
            None => known.won.push(moved),
        }
        unanswered.is_none()
    }

    /// Whether the move to one of `teams` in `round` wins against this belief.
    fn answers(&mut self, round: usize, teams: &[Team], belief: Set) -> bool {
        let (moves, mut order) = (self.moves, Vec::with_capacity(teams.len()));
        for (index, &team) in teams.iter().enumerate() {
            let rest = belief - moves.occupied(team);
            if rest.is_empty() {
                return true;
            } else if round < self.shows.len() {
                order.push(u64::from(moves.forward.image(rest).len()) << 32 | index as u64);
            }
        }
        order.sort_unstable();
        let mut in_order = order.into_iter().map(|key| teams[key as u32 as usize]);
        in_order.any(|team| self.wins(round, team, belief - moves.occupied(team)))
    }
}
