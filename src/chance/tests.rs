//! Seeded property tests: the search against a brute force over histories and against the solver, and the
//! checker against forged certificates.

use std::time::Duration;

use rand::RngExt;
use rand::seq::IndexedMutRandom;
use rand_chacha::ChaCha8Rng;
use rstest::rstest;

use super::arena::Arena;
use super::root::{Aim, Root};
use super::search::Style;
use super::*;
use crate::game::{Rules, Schedule, Setup, Side};
use crate::proof::odds::Odds;
use crate::testing::{self, Kind, random_game, seeds, with_a_variant};
use crate::{Engine, families};

const TINY: Kind = Kind { most_vertices: 6, most_seekers: 2, most_rounds: Some(3), tickets: false };
const SMALL: Kind = Kind { most_vertices: 9, most_seekers: 1, most_rounds: Some(5), tickets: false };
const SIDES: [Against; 2] = [Against::Best, Against::Random];

fn limits() -> Limits {
    Limits::new().threads(1).time(Duration::from_secs(240))
}

/// A game under any rules. Every other seed has the board game's.
fn game(seed: u64, kind: Kind) -> Game {
    with_a_variant(&random_game(seed, Kind { tickets: seed % 2 == 1, ..kind }), seed)
}

fn bounds(game: &Game, against: Against, gap: f64) -> Bounds {
    let found = solve(game, &Options::new().against(against).gap(gap), &limits()).unwrap();
    assert!(found.stopped.is_none() && found.bounds.are_within(gap), "{found:?}");
    found.bounds
}

/// The result of a run, after its certificate has been written, read, and found to prove as much.
fn certified(game: &Game, options: Options, limits: &Limits) -> Chance {
    let found = solve(game, &options.certificate(true).line(true), limits).unwrap();
    let certificate = Certificate::from_json(&found.certificate.as_ref().unwrap().to_json()).unwrap();
    let (checked, own) = (check(game, &certificate, &self::limits()).unwrap(), found.bounds);
    assert!(checked.at_least >= own.at_least && checked.at_most <= own.at_most, "{checked:?} for {own:?}");
    assert!(own.exact.is_none() || own.exact == checked.exact);
    found
}

fn holds(bounds: Bounds, chance: f64) -> bool {
    bounds.at_least <= chance + 1e-8 && chance - 1e-8 <= bounds.at_most
}

fn unseen(board: crate::Board, seekers: &[u32], rounds: u32) -> Game {
    let builder = Game::builder(board, Schedule::showing(rounds, &[]).unwrap());
    builder.seekers_at(seekers.iter().copied()).rules(Rules::cops()).build().unwrap()
}

#[test]
fn both_chances_are_those_of_a_brute_force() {
    let mut open = 0;
    for (seed, against) in seeds(500).flat_map(|seed| SIDES.map(|against| (seed, against))) {
        let game = game(seed, TINY);
        let Some(chance) = testing::chance(&game, against, 600) else { continue };
        let found = certified(&game, Options::new().against(against).gap(1e-6), &limits());
        assert!(
            holds(found.bounds, chance) && found.bounds.are_within(1e-6),
            "seed {seed}: {chance}, {:?}",
            found.bounds
        );
        open += u32::from(against == Against::Best && chance > 1e-6 && chance < 1.0 - 1e-6);
    }
    assert!(open >= 10, "{open}");
}

/// Small games end in an exacting search with a table, so the others are called here by themselves.
#[test]
fn regret_matching_with_no_table_is_sound_and_certified_at_every_moment() {
    for (seed, against) in seeds(150).flat_map(|seed| SIDES.map(|against| (seed, against))) {
        let (game, budget) = (game(seed, TINY), limits().threads(1 + seed as usize % 2).start());
        let (truth, style) = (bounds(&game, against, 1e-6), Style { keeps_proofs: true, ..Style::BOUNDS });
        let root =
            Root::new(Arena::new(&game, against, None), &game.first_position(), style, &budget).unwrap();
        for work in [10_000, 100_000, 1_000_000, u64::MAX] {
            if against == Against::Random && root.gap() > 0.0 {
                let _ = root.sketch(0.1, &budget.allowing(work));
            }
            let _ = root.narrow(0.01, Aim::Both, &|| (), &budget.allowing(work));
            let checked =
                check(&game, &certify::certificate(&root, 12, &budget).unwrap(), &limits()).unwrap();
            let (least, most) = root.escape();
            assert!(
                checked.at_least >= 1.0 - most - 1e-9 && checked.at_most <= 1.0 - least + 1e-9,
                "seed {seed}"
            );
            assert!(checked.at_least <= truth.at_most && truth.at_least <= checked.at_most, "seed {seed}");
        }
        assert!(root.gap() <= 0.01, "seed {seed}");
    }
}

#[test]
fn the_chance_is_1_exactly_when_the_seekers_win_and_0_when_he_wins_in_full_view() {
    let winner = |game: &Game| {
        crate::solve(game, &crate::Options::new().engine(Engine::Plain), &limits()).unwrap().winner
    };
    for seed in seeds(300) {
        let game = game(seed, if seed % 2 == 0 { SMALL } else { TINY });
        let found = bounds(&game, Against::Best, 1e-5);
        assert_eq!(found.at_least == 1.0, winner(&game) == Some(Side::Seekers), "seed {seed}");
        assert_eq!(found.at_most == 0.0, winner(&game.always_showing()) == Some(Side::Hider), "seed {seed}");
    }
}

#[test]
fn a_show_never_lowers_the_chance() {
    let mut raised = 0;
    for (seed, against) in seeds(200).flat_map(|seed| SIDES.map(|against| (seed, against))) {
        let game = game(2 * seed, SMALL);
        let last = game.schedule().last().unwrap();
        let shows = (1..=last).map(|round| game.schedule().shows(round) || round == 1 + seed as u32 % last);
        let shown = Game::matched(Setup {
            schedule: Schedule::listed(shows.collect()).unwrap(),
            ..game.setup().clone()
        });
        let (before, after) = (bounds(&game, against, 1e-4), bounds(&shown.unwrap(), against, 1e-4));
        assert!(before.at_least <= after.at_most, "seed {seed}");
        raised += u32::from(before.at_most < after.at_least);
    }
    assert!(raised >= 10, "{raised}");
}

#[test]
fn the_cases_hold_exactly() {
    for (number, line) in (1..).zip(include_str!("../../tests/data/chance.jsonl").lines()) {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let game = Game::from_json(&case["instance"].to_string()).unwrap();
        for (against, field) in SIDES.into_iter().zip(["against_best", "against_random"]) {
            let found = certified(&game, Options::new().against(against).gap(0.0), &limits()).bounds;
            assert!(
                found.exact.is_some() && holds(found, case[field].as_f64().unwrap()),
                "line {number}: {found:?}"
            );
        }
    }
}

#[rstest]
#[case::star("c a\nc b\nc d", &["1/3", "1/3", "2/3", "2/3", "1"])]
#[case::k4("a b\na c\na d\nb c\nb d\nc d", &["1/3", "5/9", "19/27"])]
fn known_fractions_come_unasked(#[case] edges: &str, #[case] fractions: &[&str]) {
    let edges: Vec<Vec<&str>> = edges.lines().map(|edge| edge.split(' ').collect()).collect();
    for (rounds, fraction) in (1..).zip(fractions) {
        let instance = serde_json::json!({
            "edges": edges, "hider": "any", "seekers": [edges[0][0]], "rules": "cops", "schedule": "h".repeat(rounds),
        });
        let found = bounds(&Game::from_json(&instance.to_string()).unwrap(), Against::Best, 0.001);
        assert_eq!(found.exact.unwrap().to_string(), *fraction);
    }
}

#[test]
fn threads_share_a_search_and_a_limit_leaves_sound_bounds() {
    let game = unseen(families::grid(3, 4).unwrap(), &[11, 4], 5);
    let close = certified(&game, Options::new().gap(0.01), &limits().threads(3)).bounds;
    assert!(close.are_within(0.01));
    let cut = certified(&game, Options::new(), &limits().work(3_000_000));
    assert_eq!(cut.stopped, Some(Stop::Work));
    assert!(
        !cut.bounds.are_within(0.001)
            && cut.bounds.at_least <= close.at_most
            && close.at_least <= cut.bounds.at_most
    );
}

#[test]
fn a_sure_capture_on_a_large_board_comes_from_the_solver() {
    let game = unseen(families::grid(7, 7).unwrap(), &[0, 1, 2, 3, 4, 5, 6], 6);
    let found = certified(&game, Options::new(), &limits());
    assert_eq!((found.bounds.at_least, found.line.len()), (1.0, 7));
    assert_eq!(found.certificate.unwrap().0.winner, Some(Side::Seekers));
}

#[test]
fn a_line_is_legal_and_its_odds_add_up() {
    for (seed, against) in seeds(150).flat_map(|seed| SIDES.map(|against| (seed, against))) {
        let game = game(seed, TINY);
        let line = solve(&game, &Options::new().against(against).line(true), &limits()).unwrap().line;
        for pair in line.windows(2) {
            let sums = [
                pair[1].turns.iter().map(|turn| turn.1).sum(),
                pair[1].hider.iter().map(|share| share.1).sum::<f64>(),
            ];
            assert!(sums.iter().all(|sum| (sum - 1.0).abs() < 1e-9), "seed {seed}");
            for (team, _) in &pair[1].turns {
                assert!(game.steps_between(&pair[0].turns[0].0, team).is_some(), "seed {seed}");
            }
        }
    }
}

/// Changes one number, or drops one item, of a certificate.
fn forge(odds: &mut Odds, rng: &mut ChaCha8Rng) -> Option<()> {
    let (index, weight) = (rng.random_range(0..6), rng.random_range(0..40));
    match rng.random_range(0..16) {
        0 => odds.start = Some(index),
        1 => odds.shown ^= true,
        2 => odds.spots.choose_mut(rng)?.round ^= 1,
        3 => *odds.spots.choose_mut(rng)?.at.choose_mut(rng)? = index,
        4 => odds.spots.choose_mut(rng)?.doubles ^= 1,
        5 => odds.observations.choose_mut(rng)?.first.1 = Some(index),
        6 => odds.plans.choose_mut(rng)?.replies.choose_mut(rng)?.1 = index,
        7 => odds.plans.choose_mut(rng)?.replies.choose_mut(rng)?.2 = weight,
        8 => odds.plans.choose_mut(rng)?.replies = Box::default(),
        9 => odds.flights.choose_mut(rng)?.turns.choose_mut(rng)?.2 = index,
        10 => odds.flights.choose_mut(rng)?.turns.choose_mut(rng)?.0 = index,
        11 => odds.flights.choose_mut(rng)?.parts.choose_mut(rng)?.2 *= 2 + weight,
        12 => odds.flights.choose_mut(rng)?.parts.choose_mut(rng)?.1 = index,
        13 => odds.spreads.choose_mut(rng)?.masses.choose_mut(rng)?.0 = index,
        14 => odds.spreads.choose_mut(rng)?.answers.choose_mut(rng)?.1 *= 2 + weight,
        _ => odds.spreads.choose_mut(rng)?.answers.choose_mut(rng)?.0 = index,
    }
    Some(())
}

#[test]
fn a_forged_certificate_is_rejected_or_still_true() {
    let (mut rejected, mut weakened) = (0, 0);
    for (seed, against) in seeds(300).flat_map(|seed| SIDES.map(|against| (seed, against))) {
        let (game, rng) = (game(seed, TINY), &mut testing::rng(seed));
        let found = certified(&game, Options::new().against(against), &limits());
        for claims in [false, false, true]
            .repeat(if found.bounds.at_least * (1.0 - found.bounds.at_most) > 0.0 { 10 } else { 1 })
        {
            let mut forged = found.certificate.clone().unwrap();
            let odds = forged.0.chance.as_mut().unwrap();
            odds.exactly = odds.exactly.filter(|_| claims);
            while forge(odds, rng).is_none() {}
            match check(&game, &forged, &limits()) {
                Ok(checked) => {
                    assert!(
                        checked.at_least <= found.bounds.at_most && found.bounds.at_least <= checked.at_most,
                        "seed {seed}"
                    );
                    weakened += u32::from(!checked.are_within(0.001));
                }
                Err(_) => rejected += 1,
            }
        }
    }
    assert!(rejected > 500 && weakened > 500, "{rejected}, {weakened}");
}

#[test]
fn a_certificate_proves_nothing_false_of_a_neighbouring_game() {
    for (seed, against) in seeds(200).flat_map(|seed| SIDES.map(|against| (seed, against))) {
        let game = game(seed, TINY);
        let mut certificate =
            certified(&game, Options::new().against(against), &limits()).certificate.unwrap();
        certificate.0.chance.as_mut().unwrap().exactly = None;
        let mut setup = game.setup().clone();
        match seed / 2 % 4 {
            0 => setup.rules.hider_may_pass ^= true,
            1 => setup.rules.seekers_block ^= true,
            2 => setup.schedule = game.always_showing().schedule().clone(),
            _ => setup.schedule = Schedule::showing(game.schedule().last().unwrap() + 1, &[]).unwrap(),
        }
        let neighbour = Game::matched(setup).unwrap();
        if let Ok(checked) = check(&neighbour, &certificate, &limits()) {
            let truth = bounds(&neighbour, against, 0.001);
            assert!(checked.at_least <= truth.at_most && truth.at_least <= checked.at_most, "seed {seed}");
        }
    }
}

#[rstest]
#[case::a_higher_claim(|odds: &mut Odds| odds.exactly = Some((2, 3)), "do not prove the chance")]
#[case::a_plan_before_its_time(|odds: &mut Odds| odds.start = Some(0), "does not begin where the game does")]
#[case::a_plan_that_rests_on_itself(|odds: &mut Odds| odds.plans.reverse(), "not an earlier one")]
#[case::a_round_left_out(|odds: &mut Odds| odds.spots.iter_mut().for_each(|spot| spot.round &= 2), "another round or reserve")]
#[case::a_hider_who_stands_in_two_places(|odds: &mut Odds| odds.flights[0].masses = [(0, 1)].into(), "flights have `turns`")]
#[case::a_weight_of_nothing(|odds: &mut Odds| odds.spreads[0].masses[0].1 = 0, "a weight is 0")]
#[case::a_weight_past_all_doubles(|odds: &mut Odds| odds.spreads[0].masses[0].1 = u64::MAX, "more than 2^53")]
fn each_flaw_is_named(#[case] forge: fn(&mut Odds), #[case] cause: &str) {
    let game = unseen(families::complete(4).unwrap(), &[0], 2);
    let mut certificate = certified(&game, Options::new(), &limits()).certificate.unwrap();
    forge(certificate.0.chance.as_mut().unwrap());
    let rejection = check(&game, &certificate, &limits()).unwrap_err();
    assert!(matches!(&rejection, Rejection::Wrong(reason) if reason.contains(cause)), "{rejection}");
}
