//! The table against a plain list of the hider's walks, and the adviser against the solver.

mod guesses;
mod likely;
mod steps;

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::time::Duration;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::game::Verdict;
use crate::game::{Seeker, Step, Team};
use crate::limits::Limits;
use crate::testing::{Kind, capture_round, random_game, random_variant, rng};

const KIND: Kind = Kind { most_vertices: 8, most_seekers: 3, most_rounds: Some(6), tickets: true };

/// Every ride from `from` by the rules alone: what the seekers see of its ticket, and its end.
fn rides(game: &Game, from: Vertex, team: &[Seeker], black: u32) -> Vec<(Option<Ticket>, Vertex)> {
    let (board, rules) = (game.board(), game.rules());
    let mut rides = Vec::new();
    for edge in board.edges() {
        let back = (!board.is_directed() && edge.to == from).then_some(edge.from);
        for to in (edge.from == from).then_some(edge.to).into_iter().chain(back) {
            if !rules.black_only.iter().any(|name| name == board.transport_name(edge.transport)) {
                rides.push((rules.transport_visible.then_some(Ticket::Ride(edge.transport)), to));
            }
            rides.extend((black > 0).then_some((Some(Ticket::Black), to)));
        }
    }
    rides.extend(rules.hider_may_pass.then_some((rules.transport_visible.then_some(Ticket::Pass), from)));
    rides.retain(|&(_, to)| !rules.seekers_block || team.iter().all(|seeker| seeker.at() != to));
    rides
}

fn turns(game: &Game, team: &[Seeker]) -> Vec<(Team, Vec<Destination>)> {
    let mut turns = Vec::new();
    let _ = game.seeker_turns(team, |next, steps| {
        let mut steps: Vec<Step> = steps.to_vec();
        steps.sort_by_key(|step| step.seeker);
        let goal = |step: &Step| Destination {
            to: step.to,
            ticket: Some(step.by.map_or(Ticket::Pass, Ticket::Ride)),
        };
        turns.push((Team::from_slice(next), steps.iter().map(goal).collect()));
        ControlFlow::<()>::Continue(())
    });
    turns
}

fn started<'g>(game: &'g Game, side: Side, rng: &mut ChaCha8Rng) -> Tracker<'g> {
    let mut tracker = Tracker::new(game, side);
    if tracker.seekers_must_start() {
        let teams: Vec<Team> = game.starting_teams().collect();
        let goals =
            teams.choose(rng).unwrap().iter().map(|seeker| Destination { to: seeker.at(), ticket: None });
        tracker.play(Event::Seekers(goals.collect())).unwrap();
    }
    tracker
}

#[test]
fn tracking_equals_the_list_of_the_hiders_walks() {
    let mut events = 0;
    for seed in 0..1500 {
        let (game, rng) = (random_game(seed, KIND), &mut rng(seed));
        let side = if seed % 2 == 0 { Side::Seekers } else { Side::Hider };
        let mut tracker = started(&game, side, rng);
        let mut team = tracker.now().position.team.clone();
        let mut walks: BTreeSet<Vec<Vertex>> = game.hider_start().iter().map(|&start| vec![start]).collect();
        let free = |team: &Team, at: Vertex| team.iter().all(|seeker| seeker.at() != at);
        walks.retain(|walk| free(&team, walk[0]));
        let Some(mut at) = walks.iter().map(|walk| walk[0]).collect::<Vec<_>>().choose(rng).copied() else {
            continue;
        };
        let (mut black, mut doubles, mut moved) = (game.rules().black_tickets, game.rules().double_moves, 0);
        let (mut round, mut turns_left) = (0, game.rules().turns.unwrap_or(u32::MAX));
        while moved > 0 || (free(&team, at) && game.schedule().reaches(round + 1) && turns_left > 0) {
            let ride = rides(&game, at, &team, black).choose(rng).copied();
            let doubles_now =
                moved == 1 && doubles > 0 && game.schedule().reaches(round + 1) && rng.random_bool(0.5);
            if let Some((ticket, to)) = ride.filter(|_| moved == 0 || doubles_now) {
                (round, at, moved, doubles) = (round + 1, to, moved + 1, doubles - u32::from(doubles_now));
                let seen = game.schedule().shows(round).then_some(to);
                let onward = |walk: &Vec<Vertex>| {
                    let mut rides = rides(&game, walk[walk.len() - 1], &team, black);
                    rides.retain(|ride| ride.0 == ticket && seen.is_none_or(|seen| seen == ride.1));
                    rides.into_iter().map(|(_, to)| [&walk[..], &[to]].concat()).collect::<Vec<_>>()
                };
                walks = walks.iter().flat_map(onward).collect();
                black -= u32::from(ticket == Some(Ticket::Black));
                let event = Event::Hider { ticket, at: seen.or((side == Side::Hider).then_some(to)) };
                assert!(tracker.hider_options().contains(&event), "seed {seed}");
                tracker.play(event).unwrap();
            } else if moved > 0 {
                let (next, goals) = turns(&game, &team).choose(rng).unwrap().clone();
                (team, moved, turns_left) = (next, 0, turns_left - 1);
                walks.retain(|walk| free(&team, walk[walk.len() - 1]));
                tracker.play(Event::Seekers(goals)).unwrap();
            } else {
                break;
            }
            let ends: BTreeSet<Vertex> = walks.iter().map(|walk| walk[walk.len() - 1]).collect();
            let now = &tracker.now().position;
            assert_eq!(now.belief, Vec::from_iter(ends), "seed {seed}");
            assert_eq!(
                (now.round, &now.team, now.reserve.black, now.reserve.doubles),
                (round, &team, black, doubles)
            );
            events += 1;
        }
        assert!(side == Side::Seekers || round == 0 || tracker.ending().is_some(), "seed {seed}");
    }
    assert!(events > 5000, "{events}");
}

/// A real hider walks, and both logs must come to the position that the rules give for what is seen of him.
#[test]
fn both_logs_follow_sight_and_lazy_or_flying_seekers() {
    let mut glimpses = 0;
    for seed in 0..600 {
        let game = random_variant(seed, KIND);
        let mut logs = [Side::Seekers, Side::Hider].map(|side| started(&game, side, &mut rng(seed)));
        let (mut position, rng) = (logs[0].position().clone(), &mut rng(seed));
        let Some(mut at) = position.belief.choose(rng).copied().filter(|_| logs[1].ending().is_none()) else {
            continue;
        };
        logs[1].play(Event::Start(at)).unwrap();
        loop {
            let mut options = game.hider_options(&position, at);
            options.retain(|(seen, _)| seen.second.is_none());
            let Some(&(seen, end)) = options.choose(rng) else { break };
            if seen.glimpse.is_some() && position.belief.len() > 1 {
                assert!(logs[0].hider_options().contains(&Event::Seen(at)), "seed {seed}");
                logs[0].play(Event::Seen(at)).unwrap();
                glimpses += 1;
            }
            let after = game.hider_turns(&position).find(|turn| turn.0 == seen).unwrap().1;
            let (team, goals) = turns(&game, &position.team).choose(rng).unwrap().clone();
            for (log, secret) in logs.iter_mut().zip([None, Some(end)]) {
                log.play(Event::hider(seen.first, secret)).unwrap();
                assert_eq!(*log.position(), after, "seed {seed}");
                let total: f64 = log.likely().iter().map(|&(_, chance)| chance).sum();
                assert!((total - 1.0).abs() < 1e-6, "seed {seed}");
                log.play(Event::Seekers(goals.clone())).unwrap();
            }
            (position, at) = (after.after_seekers(team), end);
        }
    }
    assert!(glimpses > 50, "{glimpses}");
}

#[test]
fn a_seekers_line_is_legal_exactly_when_some_order_of_play_is() {
    for seed in 0..600 {
        let (game, rng) =
            (if seed < 400 { random_game(seed, KIND) } else { random_variant(seed, KIND) }, &mut rng(seed));
        if game.rules().seekers_fly {
            continue;
        }
        let mut tracker = started(&game, Side::Seekers, rng);
        let last = tracker.hider_options().into_iter().rfind(|event| !matches!(event, Event::Seen(_)));
        let Some(event) = last else { continue };
        tracker.play(event).unwrap();
        let before = tracker.now().position.clone();
        let legal = turns(&game, &before.team);
        for _ in 0..60 {
            let goal = |slot| legal.choose(rng).unwrap().1[slot];
            let mut goals: Vec<Destination> = (0..before.team.len()).map(goal).collect();
            if let Some(goal) = goals.first_mut().filter(|_| rng.random_bool(0.3)) {
                *goal = Destination { to: before.team[0].at(), ticket: Some(Ticket::Pass) };
            }
            if tracker.play(Event::Seekers(goals.clone())).is_ok() {
                assert!(legal.iter().any(|turn| turn.0 == tracker.now().position.team), "seed {seed}");
                tracker.undo().unwrap();
            } else {
                assert!(legal.iter().all(|turn| turn.1 != goals), "seed {seed}");
            }
            assert_eq!(tracker.now().position, before);
        }
    }
}

#[test]
fn advice_on_both_sides_plays_out_the_value_of_the_game() {
    let budget = Limits::new().threads(1).start();
    for seed in 0..300 {
        let draw = if seed < 150 { random_game } else { random_variant };
        let game = draw(seed, Kind { most_vertices: 6, most_seekers: 2, most_rounds: Some(4), ..KIND });
        let value = capture_round(&game);
        for side in [Side::Seekers, Side::Hider] {
            let (mut tracker, mut adviser) = (Tracker::new(&game, side), Adviser::default());
            while tracker.ending().is_none() {
                let advice = adviser.advise(&tracker, &budget.lasting(Duration::from_secs(20))).unwrap();
                if side == Side::Seekers {
                    let expected = value.map_or(Verdict::HiderWins, |capture_by| Verdict::SeekersWin {
                        capture_by,
                        least: true,
                    });
                    assert_eq!(advice.verdict, expected, "seed {seed}");
                }
                advice.events.into_iter().for_each(|event| tracker.play(event).unwrap());
            }
            let caught = match tracker.ending() {
                Some(Ending::Caught(round) | Ending::Trapped(round)) => Some(round),
                _ => None,
            };
            // A hider who stands on one vertex may be caught sooner, by luck.
            let lucky =
                side == Side::Hider && caught.is_some_and(|round| value.is_none_or(|value| round < value));
            assert!(caught == value || lucky, "seed {seed}");
        }
    }
}
