//! `likely` against the model as the manual states it, applied to a plain list of the hider's walks.

use super::*;

/// A walk so far by a hider of one caution, and its chance.
#[derive(Clone, Copy)]
struct Walk {
    caution: f64,
    end: Vertex,
    chance: f64,
}

fn threat(game: &Game, team: &[Seeker], vertex: Vertex) -> f64 {
    let hundredths = |&seeker: &Seeker| {
        let (spent, mut reached) =
            (Vec::from_iter(game.spent_transports(seeker)), BTreeSet::from([seeker.at()]));
        let steps = (1..=KIND.most_vertices).find(|_| {
            reached.extend(Vec::from_iter(reached.iter().flat_map(|&from| game.seeker_rides(from, &spent))));
            reached.contains(&vertex)
        });
        steps.map_or(0, |steps| 100 / (steps * steps))
    };
    team.iter().map(hundredths).sum::<usize>().min(254) as f64 / 100.0
}

fn moved(game: &Game, before: &Position, walk: Walk, seen: Sighting) -> Vec<Walk> {
    let mut rides = Vec::new();
    game.hider_steps(before, walk.end, |ticket, to| {
        let black = if game.schedule().shows(before.round + 1) { 0.01 } else { 0.1 };
        let weight = if ticket == Ticket::Black { black } else { 1.0 };
        rides.push((ticket, to, weight, weight * (-walk.caution * threat(game, &before.team, to)).exp()));
    });
    let (all, liked) = rides.iter().fold((0.0, 0.0), |sums, ride| (sums.0 + ride.2, sums.1 + ride.3));
    rides.retain(|ride| ride.0 == seen.ticket && seen.at.is_none_or(|at| at == ride.1));
    let onward = |(_, end, weight, liking): (Ticket, Vertex, f64, f64)| Walk {
        end,
        chance: walk.chance * (0.02 * weight / all + 0.98 * liking / liked),
        ..walk
    };
    rides.into_iter().map(onward).collect()
}

/// The walks, once he has chosen whether to go on from `moment`.
fn chosen(game: &Game, moment: &Moment, walks: &[Walk], goes_on: bool) -> Vec<Walk> {
    let position = &moment.position;
    let has_a_choice =
        moment.seen.is_some() && !moment.doubled && position.reserve.doubles > 0 && game.goes_on(position);
    let weigh = |&walk: &Walk| {
        let doubling =
            if walk.caution > 0.0 && threat(game, &position.team, walk.end) >= 1.0 { 0.9 } else { 0.01 };
        Walk { chance: walk.chance * if goes_on { doubling } else { 1.0 - doubling }, ..walk }
    };
    if has_a_choice { walks.iter().map(weigh).collect() } else { walks.to_vec() }
}

#[test]
fn likely_is_the_stated_model_and_uses_no_secret() {
    let mut uneven = 0;
    for seed in 0..600 {
        let (game, rng) = (random_game(seed, Kind { most_rounds: Some(4), ..KIND }), &mut rng(seed));
        let mut tracker = started(&game, if seed % 2 == 0 { Side::Seekers } else { Side::Hider }, rng);
        let starts =
            |caution| tracker.position().belief.iter().map(move |&end| Walk { caution, end, chance: 1.0 });
        let mut walks: Vec<Walk> = [0.0, 4.0, 16.0, 64.0].into_iter().flat_map(starts).collect();
        while let Some(side) = tracker.to_move() {
            let before = tracker.now().clone();
            let event = match tracker.hider_options().choose(rng) {
                Some(event) if side == Side::Hider || rng.random() => event.clone(),
                _ => Event::Seekers(turns(&game, &before.position.team).choose(rng).unwrap().1.clone()),
            };
            tracker.play(event).unwrap();
            let now = tracker.now();
            walks = chosen(&game, &before, &walks, now.doubled);
            match now.seen {
                Some(seen) => {
                    walks =
                        walks.iter().flat_map(|&walk| moved(&game, &before.position, walk, seen)).collect()
                }
                None => walks.retain(|walk| now.position.team.iter().all(|seeker| seeker.at() != walk.end)),
            }
            // Some moments are skipped, so that the estimate has to catch up.
            if rng.random_bool(0.3) {
                continue;
            }
            let (ended, likely) = (chosen(&game, now, &walks, false), tracker.likely());
            let total: f64 = ended.iter().map(|walk| walk.chance).sum();
            assert_eq!(Vec::from_iter(likely.iter().map(|pair| pair.0)), now.position.belief);
            for &(vertex, chance) in &likely {
                let there: f64 = ended.iter().filter(|walk| walk.end == vertex).map(|walk| walk.chance).sum();
                assert!(chance > 0.0 && (chance - there / total).abs() < 1e-9, "seed {seed}: {likely:?}");
            }
            uneven += u32::from(likely.iter().any(|pair| (pair.1 - likely[0].1).abs() > 0.05));
        }
    }
    assert!(uneven > 200, "{uneven}");
}
