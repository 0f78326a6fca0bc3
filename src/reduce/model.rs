//! The seekers' moves in a model of their encoding. Nothing here is trusted: the moves are replayed.

use std::collections::BTreeMap;

use ahash::AHashSet;

use super::{Literal, exportable};
use crate::game::{Game, Round, Seeker};
use crate::graphs::Vertex;
use crate::limits::Limits;
use crate::proof::refutation::{Clauses, Narrowing, Tracks, Unrolled};

/// What the variables of an encoding say about where the seekers stand.
pub(crate) struct Placements {
    /// For each seeker in the instance's order, the track on which it starts.
    first_track: Vec<usize>,
    /// For each round and track, where its seeker may stand.
    rounds: Vec<Vec<Vec<Place>>>,
}

struct Place {
    stands: Literal,
    vertex: Vertex,
    /// The track on which the seeker goes on from here.
    onward: usize,
}

impl Placements {
    pub fn new(unrolled: &Unrolled, known: &Narrowing, tracks: &Tracks) -> Self {
        let mut rounds = Vec::new();
        for (choices, round) in tracks.choices.iter().zip(0..) {
            let landmarks = known.pins.get(&round).into_iter().flatten().enumerate();
            let pinned: BTreeMap<_, _> =
                landmarks.flat_map(|(track, cells)| cells.iter().map(move |&cell| (cell, track))).collect();
            let place = |track, &(cell, stands)| Place {
                stands,
                vertex: unrolled.seekers.vertex(cell),
                onward: pinned.get(&cell).copied().unwrap_or(track),
            };
            let places = choices
                .iter()
                .enumerate()
                .map(|(track, choice)| choice.iter().map(|one| place(track, one)).collect());
            rounds.push(places.collect());
        }
        Self { first_track: tracks.first_track.clone(), rounds }
    }

    /// The seekers' vertices in a model, round by round and in the instance's order.
    pub fn read(&self, is_true: impl Fn(Literal) -> bool) -> Result<Vec<Vec<Vertex>>, String> {
        let (mut track_of, mut moves) = (self.first_track.clone(), Vec::new());
        for (round, tracks) in self.rounds.iter().enumerate() {
            let mut team = Vec::new();
            for (track, seeker) in track_of.iter_mut().zip(1..) {
                let mut places = tracks[*track].iter().filter(|place| is_true(place.stands));
                let (Some(place), None) = (places.next(), places.next()) else {
                    return Err(format!(
                        "round {round}: the model does not put seeker {seeker} on exactly one vertex"
                    ));
                };
                team.push(place.vertex);
                *track = place.onward;
            }
            moves.push(team);
        }
        Ok(moves)
    }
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
    let mut moves = Placements::new(&unrolled, &known, &tracks).read(|literal| model.contains(&literal))?;
    if let Some(round) = capture_round(game, &moves) {
        moves.truncate(round as usize + 1);
    }
    Ok(moves)
}

/// The round in which these positions, taken as legal, empty the belief in a blind game.
fn capture_round(game: &Game, moves: &[Vec<Vertex>]) -> Option<Round> {
    let mut teams = moves.iter().map(|team| team.iter().map(|&vertex| Seeker::on(vertex)).collect());
    let mut position = game.opening(teams.next()?);
    while !position.belief.is_empty() {
        let team = teams.next()?;
        match game.hider_moves(&position).last() {
            Some((_, moved)) => position = moved.after_seekers(team),
            None => return Some(position.round + 1),
        }
    }
    Some(position.round)
}
