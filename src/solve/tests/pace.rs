//! The pace and the beam of leaders against the plain engine, and forged paces.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::forgeries::{neighbour, rejects};
use super::scheduler::Scheduler;
use super::symmetry::{claim, cops, ring_game};
use super::*;
use crate::families;
use crate::game::Rules;
use crate::proof::certificate::{Escape, Pace};
use crate::proof::scopes;
use crate::subset::Set;

/// The same board and starts, with nothing ever seen, and time to sweep it.
fn unseen(game: &Game) -> Game {
    let rules = Rules {
        transport_visible: false,
        black_tickets: 0,
        double_moves: 0,
        sight: None,
        ..game.rules().clone()
    };
    let schedule = Schedule::repeat("h", game.schedule().last().map(|last| 2 * last)).unwrap();
    Game::new(Setup { rules, schedule, ..game.setup().clone() }).unwrap()
}

/// A solver with just the engine of `technique`, after it has done all that it can.
fn only<S: Set>(technique: Technique, game: &Game, threads: usize) -> Solver {
    let (mut engines, budget) = (engines::all::<S>(), budget(threads));
    engines.retain(|engine| {
        engine.profile().technique == Some(technique) && engine.profile().scope.admits(game)
    });
    // The idle vertices of a padded board have a great many symmetries, and no use for them.
    let without = Vec::from_iter((game.board().len() > 64).then_some(Technique::Symmetry));
    let workspace = Workspace::new(game, &without, &budget).unwrap();
    let machine = Machine { workspace, scheduler: Scheduler::of(engines) };
    let mut solver = Solver::with(Box::new(machine), game, &Options::new());
    if let Err(halt) = solver.run(&Goal::LEAST, &budget) {
        assert_eq!(halt.stop().unwrap(), Stop::Exhausted);
    }
    solver
}

/// Whether the pace loses nothing: the seekers' reach is just their steps, and the hider is never at a dead end.
fn is_exact(game: &Game) -> bool {
    let has_a_move = |from| {
        let mut found = false;
        game.hider_rides(from, false, |_, _| found = true);
        found
    };
    let must_start_apart = matches!(game.start(), crate::game::Start::Chosen { distinct: true, .. });
    scopes::REFUTATION.admits(game)
        && game.rules().seekers_moving.is_none()
        && game.board().vertices().all(has_a_move)
        && !must_start_apart
}

fn sample(seed: u64, kind: Kind) -> Option<Game> {
    let game = if seed.is_multiple_of(4) {
        ring_game(seed, Kind { most_seekers: 2, ..kind })
    } else {
        random_game(seed, kind)
    };
    let game = if seed % 3 == 1 && game.seeker_count() < 3 { with_a_variant(&game, seed) } else { game };
    (game.seeker_count() > 0).then(|| unseen(&game))
}

#[rstest]
fn both_engines_are_sound_and_in_the_end_exact(#[values(PLAIN, TICKETS, CROWDED, ENDLESS)] kind: Kind) {
    let (mut exact, mut escapes) = (0, 0);
    for (seed, game) in seeds(120).filter_map(|seed| Some((seed, sample(seed, kind)?))) {
        let (truth, threads) = (plain(&game), 1 + seed as usize % 2);
        let solvers = [Technique::Pace, Technique::Leaders].map(|one| only::<Bits<1>>(one, &game, threads));
        let (safe, capture) = (solvers[0].proved().earliest, solvers[1].proved().capture_by());
        assert!(truth.capture_round.is_none_or(|round| safe <= round), "seed {seed}");
        assert!(capture.is_none_or(|by| truth.capture_round.is_some_and(|round| round <= by)), "seed {seed}");
        if is_exact(&game) {
            let expected = truth.capture_round.map_or(Bracket::NEVER, Bracket::exactly);
            assert_eq!((safe, capture), (expected.earliest, truth.capture_round), "seed {seed}");
            exact += 1;
        }
        for solver in solvers.iter().filter(|solver| solver.proved().winner() == Some(Side::Hider)) {
            let (proof, _) = solver.certifier().certificate(&budget(1)).unwrap();
            assert!(proof.0.escape.as_ref().unwrap().pace.is_some());
            assert_eq!(check_within(&game, &proof, &budget(threads)).unwrap().winner, Side::Hider);
            escapes += 1;
        }
    }
    assert!(escapes > 0 && (kind.tickets || exact > 30), "{escapes} escapes, {exact} exact games");
}

/// These have so many positions that the bars must rise.
#[rstest]
fn a_pack_changes_no_answer(#[values(0, 60, 200)] padding: usize) {
    for seed in seeds(3) {
        let board = if seed % 2 == 0 { families::cubic(14, seed) } else { families::town(16, seed) };
        let game = Game::builder(board.unwrap(), Schedule::repeat("h", Some(8)).unwrap());
        let rules = Rules { hider_may_pass: padding == 0, ..Rules::cops() };
        let game = game.rules(rules).seekers_at([0, 5, 9]).build().unwrap();
        let without = vec![Technique::Pace, Technique::Leaders];
        let truth = solve(&game, &Options { without, ..Options::new() }, &limits(1)).unwrap();
        let game = padded(&game, padding);
        let [safe, capture] = [Technique::Pace, Technique::Leaders].map(|technique| match padding {
            0 => only::<Bits<1>>(technique, &game, 2),
            60 => only::<Bits<2>>(technique, &game, 2),
            _ => only::<Bits<4>>(technique, &game, 2),
        });
        assert_eq!(capture.proved().capture_by(), truth.capture_round, "seed {seed}");
        assert_eq!(safe.proved().earliest, truth.capture_round.unwrap_or(Bracket::NEVER.earliest));
    }
}

fn paced(game: &Game, bars: Vec<u32>) -> Escape {
    Escape { pace: Some(Pace { order: game.board().vertices().collect(), bars }), ..Escape::default() }
}

/// Any bars make a proof or none, and with no bar at all the checker plays the game itself.
#[rstest]
#[case::plain(PLAIN, 0, 120)]
#[case::tickets(TICKETS, 0, 60)]
#[case::crowded(CROWDED, 0, 60)]
#[case::endless(ENDLESS, 0, 60)]
#[case::two_words(PLAIN, 70, 60)]
#[case::four_words(PLAIN, 240, 60)]
fn no_pace_outlasts_the_capture(#[case] kind: Kind, #[case] padding: usize, #[case] games: u64) {
    let (mut accepted, mut refused) = (0, 0);
    for (seed, narrow) in seeds(games).filter_map(|seed| Some((seed, sample(seed, kind)?))) {
        // If he may pass, the pack is credited with every subset of the idle vertices.
        if padding > 0
            && (narrow.rules().hider_may_pass || matches!(narrow.setup().seekers, SeekerStart::Anywhere(_)))
        {
            continue;
        }
        let (capture, rng) = (plain(&narrow).capture_round, &mut testing::rng(seed));
        let game = if padding > 0 { padded(&narrow, padding) } else { narrow.clone() };
        let last = narrow.schedule().last();
        for through in capture.map_or(vec![last], |round| vec![round.checked_sub(1), Some(round), last]) {
            let schedule = Schedule::repeat("h", through);
            let Ok(game) = schedule.and_then(|schedule| game.to_builder().schedule(schedule).build()) else {
                continue;
            };
            let survives = capture.is_none_or(|round| through.is_some_and(|through| through < round));
            for steps in 0..6 {
                let highest = (steps * narrow.board().len() / 5) as u32;
                let mut bars = Vec::from_iter((0..=steps).map(|_| rng.random_range(0..=highest)));
                bars.sort_unstable();
                let mut escape = paced(&game, bars);
                escape.pace.as_mut().unwrap().order.shuffle(rng);
                let holds = check_within(&game, &claim(&game, escape), &budget(1)).is_ok();
                assert!(survives || !holds, "seed {seed}: a false claim passed");
                assert!(
                    holds == survives || steps > 0 || !is_exact(&narrow),
                    "seed {seed}: a true claim failed"
                );
                (accepted, refused) =
                    (accepted + u32::from(holds && steps > 0), refused + u32::from(!survives));
            }
        }
    }
    assert!(accepted > 5 && refused > 5, "{accepted} and {refused}");
}

#[test]
fn a_pace_is_no_proof_for_a_neighbouring_game_that_he_loses() {
    let (mut folded, mut refused) = (0, 0);
    for seed in seeds(40) {
        let (game, rng) =
            (unseen(&ring_game(seed, Kind { most_seekers: 2, ..PLAIN })), &mut testing::rng(seed));
        let solver = only::<Bits<1>>(Technique::Pace, &game, 1);
        if solver.proved().winner().is_some() {
            let (Certificate(proof), _) = solver.certifier().certificate(&budget(1)).unwrap();
            folded += u32::from(!proof.escape.as_ref().unwrap().symmetries.is_empty());
            for other in [(); 3].map(|()| neighbour(&game, rng)).into_iter().flatten() {
                refused += u32::from(rejects(&other, &plain(&other), proof.clone()));
            }
        }
    }
    assert!(folded > 3 && refused > 0, "{folded} and {refused}");
}

/// One cop never catches him on eight vertices that are all joined, so only the flaw is wrong.
#[rstest]
#[case::none(|_: &mut Escape| (), "")]
#[case::short_order(|escape: &mut Escape| _ = escape.pace.as_mut().unwrap().order.pop(), "every vertex once")]
#[case::repeat(|escape: &mut Escape| escape.pace.as_mut().unwrap().order[0] = 1, "every vertex once")]
#[case::no_bars(|escape: &mut Escape| escape.pace.as_mut().unwrap().bars.clear(), "needs `bars`")]
#[case::falling(|escape: &mut Escape| escape.pace.as_mut().unwrap().bars = vec![1, 0], "never fall")]
#[case::too_high(|escape: &mut Escape| escape.pace.as_mut().unwrap().bars = vec![9], "at most the number")]
#[case::too_fast(|escape: &mut Escape| escape.pace.as_mut().unwrap().bars = vec![8], "round 1: at this pace")]
#[case::huge_group(|escape: &mut Escape| escape.symmetries = vec![vec![vec![0, 1]], vec![(0..8).collect()]], "at most 4096")]
fn a_flawed_pace_is_refused(#[case] forge: fn(&mut Escape), #[case] flaw: &str) {
    let game = unseen(&cops(families::complete(8).unwrap(), 1));
    let mut escape = paced(&game, vec![1]);
    forge(&mut escape);
    let rejection =
        check_within(&game, &claim(&game, escape), &budget(1)).err().map(|wrong| wrong.to_string());
    assert!(
        rejection.as_ref().map_or(flaw.is_empty(), |text| !flaw.is_empty() && text.contains(flaw)),
        "{rejection:?}"
    );
}

#[rstest]
#[case::a_show(cops(families::cycle(9).unwrap(), 1), "`pace` does not support shows")]
#[case::wide(unseen(&cops(families::cycle(256).unwrap(), 1)), "at most 255 vertices")]
#[case::crowded(unseen(&cops(families::cycle(9).unwrap(), 17)), "1 to 16 seekers")]
fn a_pace_is_refused_outside_its_scope(#[case] game: Game, #[case] flaw: &str) {
    let rejection = check_within(&game, &claim(&game, paced(&game, vec![0])), &budget(1)).unwrap_err();
    assert!(rejection.to_string().contains(flaw), "{rejection}");
}

#[rstest]
#[case::cube(families::hypercube(5), 3840)]
#[case::torus(families::torus(5, 5), 200)]
#[case::petersen(families::generalized_petersen(5, 2), 120)]
#[case::grid(families::grid(4, 6), 4)]
#[case::rigid(families::cubic(60, 1), 0)]
fn the_whole_group_is_found(#[case] board: Result<crate::Board, crate::Error>, #[case] elements: usize) {
    let moves = moves::Moves::<Bits<1>>::new(&cops(board.unwrap(), 2), &budget(1)).unwrap();
    assert_eq!(super::super::bounds::Group::new(&moves, &budget(1)).unwrap().len(), elements);
}
