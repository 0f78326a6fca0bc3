//! The guess-and-verify checker that puts the hide-only game in NP: each step follows an edge, and
//! the belief runs empty by the last round. It takes time linear in the board for each round.

use super::Rejection::Wrong;
use super::certificate::Name;
use super::lists::listed;
use super::strategy::step_to;
use super::{Checked, Rejection, reject, scopes};
use crate::game::{Game, Position, Round, Seeker, Team};
use crate::graphs::Vertex;
use crate::limits::Budget;

/// The round in which the seekers, standing as `list` says, have caught the hider for certain.
pub(super) fn check(game: &Game, list: &[Vec<Vertex>], budget: &Budget) -> Checked<Round> {
    scopes::MOVES.require(game, "a list of `moves`").map_err(Wrong)?;
    let teams = legal_teams(game, list)?;
    let mut position = game.opening(teams[0].clone());
    while !position.belief.is_empty() {
        budget.check()?;
        let round = position.round + 1;
        let moved = any_move(game, &position);
        position = match teams.get(round as usize) {
            _ if !game.reaches(round) => return Err(still_free(game, &position, "the game ends")),
            _ if moved.belief.is_empty() => moved,
            Some(team) => moved.after_seekers(team.clone()),
            None => return Err(still_free(game, &position, "the moves end")),
        };
    }
    Ok(position.round)
}

/// The vertices that a certificate's list names.
pub(crate) fn vertices(game: &Game, list: &[Vec<Name>]) -> Checked<Vec<Vec<Vertex>>> {
    let team = |(round, names): (usize, &Vec<Name>)| {
        let vertices: Result<_, _> = names.iter().map(|name| game.board().require(&name.0)).collect();
        vertices.map_err(|error| Wrong(format!("round {round}: {error}")))
    };
    list.iter().enumerate().map(team).collect()
}

/// The team of each round, from a legal start by legal steps. It is never empty.
pub(crate) fn legal_teams(game: &Game, list: &[Vec<Vertex>]) -> Checked<Vec<Team>> {
    let mut teams: Vec<Team> = Vec::new();
    for (round, vertices) in list.iter().enumerate() {
        let team = match teams.last() {
            _ if vertices.iter().any(|&at| at as usize >= game.board().len()) => {
                Err("there is no such vertex".into())
            }
            None => game.team_starting_on(vertices).map_err(|cause| format!("wrong start: {cause}")),
            Some(team) => walk(game, team, vertices),
        };
        teams.push(team.map_err(|cause| Wrong(cause).at(format!("round {round}")))?);
    }
    if teams.is_empty() {
        reject!("round 0: wrong start: the list of moves is empty");
    }
    Ok(teams)
}

fn walk(game: &Game, team: &[Seeker], to: &[Vertex]) -> Result<Team, String> {
    if to.len() != team.len() {
        return Err(format!("{} seekers are listed, but the game has {}", to.len(), team.len()));
    }
    let steps: Vec<_> = to.iter().enumerate().map(|(slot, &to)| step_to(game, team, slot, to)).collect();
    game.play_steps(team, &steps)
}

/// The belief after the hider's move. A list of moves reacts to nothing, so nothing splits it.
fn any_move(game: &Game, position: &Position) -> Position {
    let mut belief: Vec<Vertex> = game.hider_moves(position).flat_map(|(_, after)| after.belief).collect();
    belief.sort_unstable();
    belief.dedup();
    Position { round: position.round + 1, belief, ..position.clone() }
}

pub(super) fn still_free(game: &Game, position: &Position, cause: &str) -> Rejection {
    let places = listed(game.board(), position.belief.iter().copied());
    Wrong(format!("round {}: {cause}, and the hider may still be at {places}", position.round))
}
