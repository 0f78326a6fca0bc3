//! The turns that a fact need not answer: those in which a seeker *strays* to a vertex from which it can never
//! meet the hider, though it had a step to one from which it can.
//!
//! Seekers who win after such a turn also win after the other step, by playing on as they would have: the stray
//! had no bearing on the belief, and within the scope another seeker can only make it smaller.

use std::sync::OnceLock;

use bitvec::vec::BitVec;

use super::scopes;
use crate::game::{Game, Position, Seeker};
use crate::graphs::{Board, Vertex};

pub(super) struct Strays<'g> {
    game: &'g Game,
    /// For each vertex of the hider, those that lead to one that he can reach. It is empty outside the scope.
    meeting: Vec<OnceLock<BitVec>>,
}

fn meeting(board: &Board, hider: Vertex) -> BitVec {
    let mut marked = BitVec::repeat(false, board.len());
    let mut backwards: Vec<_> = board.edges().iter().map(|edge| (edge.to, edge.from)).collect();
    let mut forwards: Vec<_> = board.edges().iter().map(|edge| (edge.from, edge.to)).collect();
    marked.set(hider as usize, true);
    for arcs in [&mut forwards, &mut backwards] {
        arcs.sort_unstable();
        let mut waiting: Vec<usize> = marked.iter_ones().collect();
        while let Some(vertex) = waiting.pop() {
            let own = arcs[arcs.partition_point(|arc| (arc.0 as usize) < vertex)..].iter();
            let ends = own.take_while(|arc| arc.0 as usize == vertex).map(|arc| arc.1 as usize);
            waiting.extend(ends.filter(|&end| !marked.replace(end, true)));
        }
    }
    marked
}

impl<'g> Strays<'g> {
    pub fn new(game: &'g Game) -> Self {
        let vertices = if scopes::may_skip_strays(game) { game.board().len() } else { 0 };
        Self { game, meeting: vec![OnceLock::new(); vertices] }
    }

    /// Whether a seeker strays in the turn from `position` to `next`, which has each in its old slot.
    pub fn has_one(&self, position: &Position, next: &[Seeker]) -> bool {
        let (&[hider], false) = (&position.belief[..], self.meeting.is_empty()) else { return false };
        let meeting = self.meeting[hider as usize].get_or_init(|| meeting(self.game.board(), hider));
        let had_a_choice = |slot| {
            let mut found = false;
            self.game.seeker_steps(&position.team, slot, |_, after| found |= meeting[after.at() as usize]);
            found
        };
        (0..next.len()).any(|slot| !meeting[next[slot].at() as usize] && had_a_choice(slot))
    }
}
