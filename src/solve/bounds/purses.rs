//! Where a seeker can get to once it has run out of some kind of ticket.

use std::sync::OnceLock;

use crate::game::Seeker;
use crate::graphs::Transport;
use crate::solve::moves::Moves;
use crate::subset::Set;

/// A seeker is taken to have tickets for any limited transport past the first few.
const WATCHED: usize = 3;

pub(super) struct ShortRanges<S> {
    limited: Vec<Transport>,
    /// For each vertex and each choice of spent transports, once it is asked for.
    balls: Vec<OnceLock<Vec<S>>>,
}

impl<S: Set> ShortRanges<S> {
    pub fn new(moves: &Moves<S>) -> Self {
        let limited = Vec::from_iter(moves.game.limited_transports().take(WATCHED));
        Self {
            balls: std::iter::repeat_with(OnceLock::new).take(moves.vertices << limited.len()).collect(),
            limited,
        }
    }

    /// The vertices within 0, 1, … steps until they stop growing, if the seeker has run out of anything.
    #[inline(always)]
    pub fn of(&self, moves: &Moves<S>, seeker: Seeker) -> Option<&[S]> {
        let is_spent = |by: &Transport| moves.game.tickets_left(seeker, *by) == Some(0);
        let spent = self.limited.iter().fold(0, |bits, by| 2 * bits + usize::from(is_spent(by)));
        let measure = || {
            let spent = Vec::from_iter(self.limited.iter().copied().filter(is_spent));
            let grown = |ball: &S| {
                let ends = ball.iter().flat_map(|from| moves.game.seeker_rides(from, &spent));
                Some(S::of(moves.vertices, ends).or(ball)).filter(|grown| grown != ball)
            };
            std::iter::successors(Some(moves.only(seeker.at())), grown).collect()
        };
        (spent != 0).then(|| {
            &self.balls[(seeker.at() as usize) << self.limited.len() | spent].get_or_init(measure)[..]
        })
    }
}
