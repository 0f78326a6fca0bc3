//! On a directed board a seeker may have a step after which it can never meet the hider: it *strays*. No search
//! tries such a step if the seeker has another.
//!
//! That is exact where seekers share, all move, and neither see nor pay: the stray never blocks him or lands on
//! him, and whatever it does after another step can only take vertices from the belief. It is used only against a
//! belief of one vertex, since against the core of a larger one the checker might skip other steps than we did.

use std::sync::OnceLock;

use crate::game::Game;
use crate::graphs::Vertex;
use crate::limits::Meter;
use crate::proof::scopes;
use crate::solve::moves::Moves;
use crate::subset::Set;

/// For each vertex of the hider, once it is asked for, those from which a seeker can still meet him.
pub(crate) struct Strays<S> {
    in_play: Vec<OnceLock<S>>,
    /// For each vertex, the tails of its arcs.
    tails: Vec<Vec<Vertex>>,
}

impl<S: Set> Strays<S> {
    pub fn new(game: &Game) -> Option<Self> {
        let board = scopes::may_skip_strays(game).then(|| game.board())?;
        let mut tails = vec![Vec::new(); board.len()];
        board.edges().iter().for_each(|edge| tails[edge.to as usize].push(edge.from));
        Some(Self { in_play: board.vertices().map(|_| OnceLock::new()).collect(), tails })
    }
}

impl<S: Set> Moves<S> {
    /// The vertices on which a seeker has not strayed, if the rule applies to this belief.
    pub(super) fn in_play(&self, belief: &S, meter: &mut Meter) -> Option<&S> {
        let (strays, board) = (self.strays.as_ref().filter(|_| belief.len() == 1)?, self.game.board());
        let hider = belief.first()?;
        Some(strays.in_play[hider as usize].get_or_init(|| {
            meter.count(4 * (board.len() + board.edges().len()));
            let (mut reached, mut is_reached) = (vec![hider], vec![false; board.len()]);
            is_reached[hider as usize] = true;
            let heads = |from| board.arcs(from).iter().map(|arc| arc.0).collect::<Vec<_>>();
            let tails = |to: Vertex| strays.tails[to as usize].clone();
            for next in [&heads as &dyn Fn(Vertex) -> Vec<Vertex>, &tails] {
                let mut done = 0;
                while let Some(&vertex) = reached.get(done) {
                    let is_new = |&other: &Vertex| !std::mem::replace(&mut is_reached[other as usize], true);
                    reached.extend(next(vertex).into_iter().filter(is_new));
                    done += 1;
                }
            }
            S::of(self.vertices, reached)
        }))
    }
}
