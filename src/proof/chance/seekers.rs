//! The lower bound: the hider's best reply to each plan, worked out backwards.

use ahash::AHashMap;

use super::number::{Number, total};
use super::{Case, entry};
use crate::game::{Against, Observation};
use crate::graphs::Vertex;
use crate::proof::certificate::Index;
use crate::proof::odds::{ListedPlan, Weight};
use crate::proof::{Checked, Rejection, reject};

/// The most that the hider's chance to escape can be, if the seekers play the plan `start`.
pub(super) fn most_escape<N: Number>(case: &mut Case<'_>) -> Checked<N> {
    let (game, odds) = (case.game, case.odds);
    let mut escapes: Vec<Vec<N>> = Vec::new();
    for (index, plan) in odds.plans.iter().enumerate() {
        case.budget.spend(100 * game.board().edges().len() as u64)?;
        escapes.push(escape(case, plan, &escapes).map_err(|error| error.at(format_args!("plan {index}")))?);
    }
    let Some(start) = odds.start else { return Ok(N::whole(1)) };
    let spot = case.spot(entry(&odds.plans, "plans", start)?.spot)?;
    let vertices: Vec<Vertex> = spot.team.iter().map(|seeker| seeker.at()).collect();
    if *spot != game.first_spot(&game.team_starting_on(&vertices).map_err(Rejection::Wrong)?) {
        reject!("the plan `start` does not begin where the game does");
    }
    let free = game.hider_start().iter().filter(|&&vertex| !spot.holds(vertex));
    Ok(over_choices(odds.against, free.map(|&vertex| escapes[start as usize][vertex as usize].clone())))
}

/// What a hider gets from choices that are worth at most so much each. With none he is caught.
fn over_choices<N: Number>(against: Against, worths: impl Iterator<Item = N>) -> N {
    match against {
        Against::Best => worths.fold(N::whole(0), N::most),
        Against::Random => mean(worths.map(|worth| (1, worth))),
    }
}

/// At least the weighted mean, or 0 of nothing.
fn mean<N: Number>(terms: impl Iterator<Item = (Weight, N)>) -> N {
    let (mut sum, mut weights) = (N::whole(0), 0);
    for (weight, term) in terms {
        sum = (sum + (N::whole(weight) * term).up()).up();
        weights += weight;
    }
    (sum / N::whole(weights.max(1))).up().least(N::whole(1))
}

/// For each vertex, at least the chance to escape of a hider who stands there.
fn escape<N: Number>(case: &mut Case<'_>, plan: &ListedPlan, earlier: &[Vec<N>]) -> Checked<Vec<N>> {
    let (game, odds, spot) = (case.game, case.odds, case.spot(plan.spot)?.clone());
    if game.is_over_at(&spot) {
        return Ok(game.board().vertices().map(|vertex| N::whole(u64::from(!spot.holds(vertex)))).collect());
    }
    let mut replies = AHashMap::<Observation, Vec<(Index, Weight)>>::new();
    for &(seen, next, weight) in &plan.replies {
        if next as usize >= earlier.len() {
            reject!("a reply names plan {next}, which is not an earlier one");
        }
        replies.entry(case.observation(seen)?).or_default().push((next, weight));
    }
    let mut routes = Vec::new();
    game.for_each_route(&spot, odds.against, game.board().vertices(), |from, seen, to| {
        routes.push((from, seen, to));
    });
    let (mut worths, mut checked) = (Vec::new(), ahash::AHashSet::new());
    for (from, seen, to) in routes {
        let Some(reply) = replies.get(&seen) else {
            worths.push((from, N::whole(1)));
            continue;
        };
        if checked.insert(seen) {
            total(reply.iter().map(|&(_, weight)| weight))?;
            for &(next, _) in reply {
                let next = case.spot(odds.plans[next as usize].spot)?.clone();
                case.require_turn(&spot.after(&seen), &next)?;
            }
        }
        let term = |&(next, weight): &(Index, Weight)| (weight, earlier[next as usize][to as usize].clone());
        worths.push((from, mean(reply.iter().map(term))));
    }
    let mut escape = vec![N::whole(0); game.board().len()];
    for choices in worths.chunk_by(|a, b| a.0 == b.0) {
        escape[choices[0].0 as usize] =
            over_choices(odds.against, choices.iter().map(|choice| choice.1.clone()));
    }
    Ok(escape)
}
