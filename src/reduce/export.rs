//! A game as a formula for outside solvers.
//!
//! The formula is the textbook one: a variable for each seeker, round and vertex, and one for each
//! vertex that may be in the belief. In a show round, universal variables spell the place of one
//! vertex in the round's list, and only that vertex has to stay in the belief.

use super::{Cnf, Literal, Qbf, Quantifier};
use crate::error::{self, bail};
use crate::game::{Feature, Game, Round, Scope};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};
use crate::proof::refutation::clauses::{Clauses, TRUE};
use crate::proof::refutation::{Narrowing, Tracks};
use crate::proof::refutation::{Unrolled, Way};
use crate::proof::scopes;

/// A formula that is true exactly when the seekers win.
pub(crate) struct Export {
    pub formula: Qbf,
    /// Whether the schedule shows the hider. If not, the prefix says nothing.
    pub quantified: bool,
    pub moves: Vec<MoveVariable>,
    pub shows: Vec<Show>,
}

/// A variable that says where a seeker stands after a round.
pub(crate) struct MoveVariable {
    pub variable: Literal,
    pub round: Round,
    /// Its place in the instance's order, from 0.
    pub seeker: usize,
    pub vertex: Vertex,
}

/// The universal variables of a show round: the binary digits, lowest first, of a place in `vertices`.
pub(crate) struct Show {
    pub round: Round,
    pub digits: Vec<Literal>,
    pub vertices: Vec<Vertex>,
}

impl Show {
    /// The literals that are true when the hider is seen on `vertices[place]`.
    pub fn spelling(&self, place: usize) -> impl Iterator<Item = Literal> {
        self.digits
            .iter()
            .enumerate()
            .map(move |(i, &digit)| if place >> i & 1 == 1 { digit } else { -digit })
    }
}

/// The formula knows only the shows, and seekers whose steps depend on their vertices alone.
const SCOPE: Scope = scopes::REFUTATION.with(&[Feature::Shows]);

/// The last round of a game that can be exported, or what stands in the way.
pub(crate) fn exportable(game: &Game) -> error::Result<Round> {
    SCOPE.ensure(game, "the export")?;
    match game.last_round() {
        Some(last) => Ok(last),
        None => bail!("a game with no last round cannot be exported; give it one with --rounds N"),
    }
}

/// Encodes a game for which [`exportable`] gave `last`.
pub(crate) fn export(game: &Game, last: Round, budget: &Budget) -> Result<Export, Stop> {
    let unrolled = Unrolled::new(game, last, usize::MAX, budget)?;
    let mut clauses = Clauses::new(budget);
    let tracks = Tracks::encode(&unrolled, &Narrowing::nothing(&unrolled), &mut clauses)?;
    let (mut formula, mut shows) = (Qbf::default(), Vec::new());
    let mut believed = Vec::with_capacity(unrolled.hider.len());
    let mut unbound = 1;
    for (&last_variable, round) in tracks.last_variable.iter().zip(0..) {
        let cells = unrolled.hider.round(round);
        let mut show = Show { round, digits: Vec::new(), vertices: Vec::new() };
        if round > 0 && game.schedule().shows(round) && cells.len() > 1 {
            show.digits.extend((0..=(cells.len() - 1).ilog2()).map(|_| clauses.fresh()));
            show.vertices.extend(cells.clone().map(|cell| unrolled.hider.vertex(cell)));
        }
        show.digits.iter().for_each(|&digit| formula.bind(Quantifier::ForAll, digit));
        (unbound..=last_variable).for_each(|variable| formula.bind(Quantifier::Exists, variable));
        unbound = last_variable + 1;
        for (place, cell) in cells.enumerate() {
            let here = clauses.fresh();
            formula.bind(Quantifier::Exists, here);
            believed.push(here);
            let elsewhere = show.spelling(place).map(|literal| -literal);
            let outcomes: Vec<_> = tracks.guards(&unrolled, cell).chain(elsewhere).chain([here]).collect();
            let sources =
                unrolled.hider.next(Way::Backward, cell).iter().map(|&before| believed[before as usize]);
            for source in sources.chain((round == 0).then_some(TRUE)) {
                clauses.add([-source].into_iter().chain(outcomes.iter().copied()))?;
            }
        }
        shows.extend(Some(show).filter(|show| !show.digits.is_empty()));
    }
    unrolled.hider.round(last).try_for_each(|cell| clauses.add([-believed[cell as usize]]))?;
    budget.reserve(clauses.iter().map(|clause| 48 + 4 * clause.len() as u64).sum())?;
    formula.matrix =
        Cnf { variables: clauses.variables() as usize, clauses: clauses.iter().map(Vec::from).collect() };
    let quantified = !game.schedule().never_shows();
    Ok(Export { formula, quantified, moves: move_variables(&unrolled, &tracks), shows })
}

fn move_variables(unrolled: &Unrolled, tracks: &Tracks) -> Vec<MoveVariable> {
    let mut moves = Vec::new();
    for (choices, round) in tracks.choices.iter().zip(0..) {
        for (seeker, &track) in tracks.first_track.iter().enumerate() {
            for &(cell, variable) in &choices[track] {
                moves.push(MoveVariable { variable, round, seeker, vertex: unrolled.seekers.vertex(cell) });
            }
        }
    }
    moves
}
