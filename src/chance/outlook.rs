//! What is known of a spot with the hider to move, before any search: a floor under his chance to escape from each
//! vertex, and a guess at it. They come from [the table](super::shown), or else from his distances to the seekers.

use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::shown::Row;
use crate::game::{Game, Spot};
use crate::graphs::Vertex;

/// How much one seeker lowers the guess for a hider who is one step away. It falls with the square of the distance.
const DANGER: f32 = 0.5;

/// It says nothing of the seekers' own vertices.
pub(super) struct Outlook {
    floors: Arc<[f64]>,
    /// The guess is their product.
    factors: SmallVec<[Arc<[f32]>; 1]>,
}

impl Outlook {
    pub fn vertices(&self) -> usize {
        self.floors.len()
    }

    #[inline]
    pub fn floor(&self, vertex: Vertex) -> f64 {
        self.floors[vertex as usize]
    }

    #[inline]
    pub fn guess(&self, vertex: Vertex) -> f32 {
        self.factors.iter().map(|factors| factors[vertex as usize]).product()
    }
}

impl From<Row<'_>> for Outlook {
    fn from(row: Row<'_>) -> Self {
        Self { floors: row.floors.into(), factors: [row.guesses.into()].into() }
    }
}

/// The lists that all outlooks share when there is no table.
pub(super) struct Distances {
    zeros: Arc<[f64]>,
    ones: Arc<[f64]>,
    /// For a seeker on each vertex.
    factors: Box<[OnceLock<Arc<[f32]>>]>,
}

impl Distances {
    pub fn new(game: &Game) -> Self {
        let all = |value: f64| game.board().vertices().map(|_| value).collect();
        Self {
            zeros: all(0.0),
            ones: all(1.0),
            factors: game.board().vertices().map(|_| OnceLock::new()).collect(),
        }
    }

    pub fn unknown(&self) -> Outlook {
        Outlook { floors: self.zeros.clone(), factors: SmallVec::new() }
    }

    pub fn outlook(&self, game: &Game, spot: &Spot) -> Outlook {
        if game.is_over_at(spot) {
            return Outlook { floors: self.ones.clone(), ..self.unknown() };
        }
        let own = |at: Vertex| self.factors[at as usize].get_or_init(|| factors_from(game, at)).clone();
        Outlook { factors: spot.team.iter().map(|seeker| own(seeker.at())).collect(), ..self.unknown() }
    }
}

fn factors_from(game: &Game, seeker: Vertex) -> Arc<[f32]> {
    let (mut factors, mut is_met) = (vec![1.0; game.board().len()], vec![false; game.board().len()]);
    let (mut rim, mut steps) = (vec![seeker], 0.0_f32);
    is_met[seeker as usize] = true;
    while !rim.is_empty() {
        rim.iter().for_each(|&at| factors[at as usize] = 1.0 - DANGER / steps.max(1.0).powi(2));
        let ends = rim.iter().flat_map(|&at| game.seeker_rides(at, &[]));
        (rim, steps) =
            (ends.filter(|&to| !std::mem::replace(&mut is_met[to as usize], true)).collect(), steps + 1.0);
    }
    factors.into()
}
