//! A game as a formula for outside solvers, and their models back as moves.
//!
//! The formula is the textbook one: a variable for each seeker, round and vertex, and one for each
//! vertex that may be in the belief. In a show round, universal variables spell the place of one
//! vertex in the round's list, and only that vertex has to stay in the belief.

use ahash::AHashSet;

use super::{Cnf, Literal, Qbf, Quantifier};
use crate::error::{self, bail};
use crate::game::{Game, Round, Seeker};
use crate::graphs::Vertex;
use crate::limits::{Budget, Limits, Stop};
use crate::proof::refutation::cells::{Unrolled, Way};
use crate::proof::refutation::clauses::{Clauses, TRUE};
use crate::proof::refutation::tracks::{Narrowing, Tracks};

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

/// The last round of a game that can be exported, or what stands in the way.
pub(crate) fn exportable(game: &Game) -> error::Result<Round> {
    let rules = game.rules();
    let beyond = [
        ("`seekers_share: false`", !rules.seekers_share),
        ("`transport_visible`", rules.transport_visible),
        ("`tickets`", game.purse_bits() > 0),
        ("`black_tickets`", rules.black_tickets > 0),
        ("`double_moves`", rules.double_moves > 0),
    ];
    let names: Vec<_> = beyond.into_iter().filter_map(|(name, set)| set.then_some(name)).collect();
    if !names.is_empty() {
        bail!("the export does not support {}", names.join(", "));
    }
    match game.schedule().last() {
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

/// The seekers' positions in a model of the game's export, before round 1 and after each round up
/// to the capture. Whether they are legal and catch him is for the checker to say.
pub(crate) fn moves_from_model(game: &Game, model: &[Literal]) -> Result<Vec<Vec<Vertex>>, String> {
    let last = exportable(game).map_err(|error| error.to_string())?;
    if !game.is_blind() {
        return Err("the game shows the hider, so its export is a QBF, and no model is a strategy".into());
    }
    let budget = Limits::new().start();
    let unrolled = Unrolled::new(game, last, usize::MAX, &budget).map_err(|stop| stop.to_string())?;
    let known = Narrowing::nothing(&unrolled);
    let tracks =
        Tracks::encode(&unrolled, &known, &mut Clauses::new(&budget)).map_err(|stop| stop.to_string())?;
    let model: AHashSet<Literal> = model.iter().copied().collect();
    let mut moves = tracks.moves(&unrolled, &known, |literal| model.contains(&literal))?;
    if let Some(round) = capture_round(game, &moves) {
        moves.truncate(round as usize + 1);
    }
    Ok(moves)
}

/// The round in which these positions, taken as legal, empty the belief in a blind game.
pub(crate) fn capture_round(game: &Game, moves: &[Vec<Vertex>]) -> Option<Round> {
    let mut teams = moves.iter().map(|team| team.iter().map(|&vertex| Seeker::on(vertex)).collect());
    let mut position = game.opening(teams.next()?);
    while !position.belief.is_empty() {
        let team = teams.next()?;
        match game.hider_moves(&position).pop() {
            Some((_, moved)) => position = moved.after_seekers(team),
            None => return Some(position.round + 1),
        }
    }
    Some(position.round)
}
