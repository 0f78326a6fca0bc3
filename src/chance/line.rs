//! One line of play: in each round the likeliest thing to see, and the seekers' likeliest turn.

use std::collections::BTreeMap;

use super::course::{Course, HiderTurn, distribution, landed};
use super::root::{Root, even};
use crate::game::{Against, Game, Observation, Round, Seeker, Start, Team};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};
use crate::solve::PlayedRound;

/// One round of a line of mixed play, or the two of a double move.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct MixedRound {
    /// The round; 0 is the start.
    pub round: Round,
    /// What the seekers saw; `None` at the start.
    pub seen: Option<Observation>,
    /// The teams that they may become, in the instance's order, each with its probability. The line goes on with the
    /// first, which is the likeliest.
    pub turns: Vec<(Vec<Seeker>, f64)>,
    /// Where the hider is before their turn, if he keeps to his own strategy, with each vertex's probability.
    pub hider: Vec<(Vertex, f64)>,
}

/// What the seekers most often see of a hider whom they can still catch.
fn likeliest(course: &Course<'_>, turns: &[HiderTurn]) -> Option<Observation> {
    let mut masses = BTreeMap::<Observation, f64>::new();
    turns.iter().for_each(|turn| *masses.entry(turn.seen).or_default() += turn.mass);
    masses.retain(|seen, _| !course.seeker_turns(seen).is_empty());
    masses.into_iter().rev().max_by_key(|&(_, mass)| (mass * 1e9).round() as u64).map(|(seen, _)| seen)
}

/// Adds rounds until the game ends, the hider is caught, or the seekers give up.
pub(super) fn play_out(root: &Root, line: &mut Vec<MixedRound>, budget: &Budget) -> Result<(), Stop> {
    let (game, mut course) = (&root.search.arena.game, Course::new(root, None));
    let mut team =
        if let Start::Fixed(team) = game.start() { team.clone() } else { course.node.spot.team.clone() };
    let mut turns = course.hider_turns(budget)?;
    let starts = distribution(turns.iter().map(|turn| (turn.from, turn.mass)));
    let is_given = starts.is_empty() || root.search.arena.against == Against::Random;
    let hider = if is_given { even(&root.free(&course.node)) } else { starts };
    line.push(MixedRound { round: 0, seen: None, turns: vec![(team.to_vec(), 1.0)], hider });
    while let Some(seen) = likeliest(&course, &turns) {
        let teams = course.seeker_turns(&seen);
        let in_order: Vec<_> = teams
            .iter()
            .map(|(next, odds)| (game.in_slots(&team, next).unwrap_or_else(|| next.clone()).to_vec(), *odds))
            .collect();
        team = Team::from_slice(&in_order[0].0);
        course = course.after(&turns, &seen, teams[0].0.clone());
        line.push(MixedRound {
            round: course.node.spot.round,
            seen: Some(seen),
            turns: in_order,
            hider: landed(&turns, &seen),
        });
        turns = course.hider_turns(budget)?;
    }
    Ok(())
}

/// A line of a sure capture, in which every possible vertex counts alike.
pub(super) fn of_a_sure_capture(game: &Game, played: &[PlayedRound]) -> Vec<MixedRound> {
    let round = |(index, PlayedRound { seen, position }): (usize, &PlayedRound)| {
        let turn =
            seen.and_then(|seen| game.hider_turns(&played[index - 1].position).find(|turn| turn.0 == seen));
        let hider = even(turn.as_ref().map_or(&position.belief, |(_, before)| &before.belief));
        MixedRound { round: position.round, seen: *seen, turns: vec![(position.team.to_vec(), 1.0)], hider }
    };
    played
        .iter()
        .enumerate()
        .filter(|(index, played)| *index == 0 || played.seen.is_some())
        .map(round)
        .collect()
}
