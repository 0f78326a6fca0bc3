//! A game of Geography under way. What is left of it is a game of its own, on the edges that may still be used.

use std::borrow::Cow;

use super::{Analysis, Approach, Variant, solve_within};
use crate::error::{Result, bail};
use crate::files::wording::excerpt;
use crate::graphs::{Board, Edge, Vertex};
use crate::limits::Budget;

#[derive(Clone)]
pub(crate) struct Course<'b> {
    board: &'b Board,
    variant: Variant,
    /// The start, and the end of each move.
    path: Vec<Vertex>,
    unused: Cow<'b, [Edge]>,
}

impl<'b> Course<'b> {
    pub fn new(board: &'b Board, start: Vertex, variant: Variant) -> Self {
        Self { board, variant, path: vec![start], unused: board.edges().into() }
    }

    pub fn board(&self) -> &'b Board {
        self.board
    }

    pub fn variant(&self) -> Variant {
        self.variant
    }

    pub fn path(&self) -> &[Vertex] {
        &self.path
    }

    pub fn token(&self) -> Vertex {
        self.path[self.path.len() - 1]
    }

    pub fn is_first_to_move(&self) -> bool {
        self.path.len() % 2 == 1
    }

    /// Where the token can go along an edge.
    fn end_of(&self, edge: &Edge) -> Option<Vertex> {
        let back = (edge.to == self.token() && !self.board.is_directed()).then_some(edge.from);
        let end = (edge.from == self.token()).then_some(edge.to).or(back);
        end.filter(|&end| self.variant == Variant::Edge || end != self.token())
    }

    /// The ends of the legal moves, sorted.
    pub fn moves(&self) -> Vec<Vertex> {
        let mut moves: Vec<Vertex> = self.unused.iter().filter_map(|edge| self.end_of(edge)).collect();
        moves.sort_unstable();
        moves.dedup();
        moves
    }

    /// Makes a move, or says why it is not legal and changes nothing.
    pub fn play(&mut self, to: Vertex) -> Result<()> {
        let from = self.token();
        let Some(edge) = self.unused.iter().position(|edge| self.end_of(edge) == Some(to)) else {
            let is_joined = self.board.arcs(from).iter().any(|arc| arc.0 == to);
            let [from, to] = [from, to].map(|vertex| excerpt(self.board.name(vertex)));
            match self.variant {
                _ if !is_joined => bail!("no edge leads from {from} to {to}"),
                Variant::Vertex => bail!("the token has already been on {to}"),
                Variant::Edge => bail!("every edge from {from} to {to} has been used"),
            }
        };
        self.unused.to_mut().remove(edge);
        if self.variant == Variant::Vertex {
            self.unused.to_mut().retain(|edge| edge.from != from && edge.to != from);
        }
        self.path.push(to);
        Ok(())
    }

    /// What is left of the game, in which the *first player* is the one to move now.
    pub fn analyse(&self, approach: Approach, budget: &Budget) -> Analysis {
        let rest = (self.path.len() > 1).then(|| self.board.clone().with_edges(self.unused.to_vec()));
        solve_within(rest.as_ref().unwrap_or(self.board), self.token(), self.variant, approach, budget)
    }

    /// Whether the player who made the game's first move wins, by an [analysis](Course::analyse) of the rest.
    pub fn first_player_wins(&self, rest: &Analysis) -> Option<bool> {
        rest.first_player_wins().map(|mover_wins| mover_wins == self.is_first_to_move())
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::graphs::{BoardBuilder, Transport};
    use crate::limits::Limits;
    use crate::testing::rng;

    #[test]
    fn the_rest_of_a_game_has_the_value_that_the_move_into_it_had() {
        let (budget, mut moves) = (Limits::new().threads(1).start(), 0);
        for seed in 0..300 {
            let (mut board, rng) = (BoardBuilder::default(), &mut rng(seed));
            (0..6).for_each(|vertex| drop(board.vertex(&vertex.to_string())));
            for _ in 0..10 {
                board.edge(rng.random_range(0..6), rng.random_range(0..6), Transport::NONE).unwrap();
            }
            let board = board.build(rng.random());
            let mut course = Course::new(&board, 0, *[Variant::Vertex, Variant::Edge].choose(rng).unwrap());
            while let Some(&to) = course.moves().choose(rng) {
                let before = course.analyse(Approach::Plain, &budget);
                assert_eq!(before.moves, course.moves(), "seed {seed}");
                course.play(to).unwrap();
                let wins = before.moves_that(Some(true)).any(|winning| winning == to);
                assert_eq!(
                    course.analyse(Approach::Auto, &budget).first_player_wins(),
                    Some(!wins),
                    "seed {seed}"
                );
                moves += 1;
            }
            assert!(board.vertices().all(|to| course.play(to).is_err()), "seed {seed}");
        }
        assert!(moves > 600, "{moves}");
    }
}
