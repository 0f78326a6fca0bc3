//! Each bound against the plain engine, and against the checker's own version of it.

use rand::RngExt;

use super::*;
use crate::proof::certificate::{Cut, Document, Escape};
use crate::proof::scopes;
use crate::solve::moves::Moves;
use crate::subset::Set;

/// A solver for the exact search, with a seeded choice of bounds already in place.
pub(super) fn with_bounds(game: &Game, seed: u64, budget: &Budget) -> Solver {
    let mut solver = Solver::new(game, &past_the_opening(Engine::Search), budget).unwrap();
    let mut import = |record| solver.import(false, record, budget).unwrap();
    // The region leaves out the idle vertices of a padded board.
    let board = game.board();
    let region = board.vertices().filter(|&vertex| !board.arcs(vertex).is_empty()).collect();
    assert_eq!(import(Record::Region(region)), scopes::REGIONS.admits(game));
    if !seed.is_multiple_of(3) && game.seeker_count() > 0 {
        assert_eq!(import(Record::AllShow(1 + seed as u32 % 8)), scopes::ALL_SHOW.admits(game));
    }
    let cut = game.schedule().last().map(|through| Cut { through, stretch: 1 + seed as u32 % 5 / 2 });
    if let Some(cut) = cut.filter(|_| seed % 4 < 2) {
        assert_eq!(import(Record::Segments(cut)), cut.allowed(game).is_ok());
    }
    solver
}

/// A small game is solved before most bounds are built, so here each bound is in place before the search starts.
#[rstest]
fn the_search_agrees_with_plain_under_every_bound(#[values(PLAIN, TICKETS, ENDLESS)] kind: Kind) {
    let (mut counted, mut tabled, mut segmented) = (0, 0, 0);
    for seed in seeds(250) {
        let (game, budget) = (random_game(seed, kind), budget(1 + seed as usize % 2));
        let mut solver = with_bounds(&game, seed, &budget);
        solver.run(&Goal::LEAST, &budget).unwrap();
        let verdict = solver.proved().verdict();
        assert_eq!(verdict, plain(&game).verdict, "seed {seed}");
        let (certificate, _) = solver.certifier().certificate(&budget).unwrap();
        assert_eq!(check_within(&game, &certificate, &budget).unwrap().verdict, verdict);
        let escape = certificate.0.escape.unwrap_or_default();
        counted += escape.regions.len();
        tabled += usize::from(escape.all_show > 0);
        segmented += escape.segments.len();
    }
    assert!(tabled > 0 && (kind.tickets || counted > 0) && (kind.most_rounds.is_none() || segmented > 0));
}

/// Whether the segment tables say that the hider is safe through `last`, however the seekers start.
fn segments_save_him(workspace: &Workspace<Bits<1>>, last: Round) -> bool {
    workspace.game().starting_teams().all(|team| {
        let node = workspace.moves.node(&workspace.game().opening(crate::game::sorted(&team)));
        workspace.bounds.segments.safe(0, &node.team, &node.set, last).is_some()
    })
}

/// The solver and the checker must draw the same line, and with whole runs it is the true one.
#[rstest]
fn segment_tables_are_sound_and_in_the_end_exact(#[values(PLAIN, TICKETS, CROWDED)] kind: Kind) {
    let mut longest = 0;
    for seed in seeds(200) {
        let (game, budget) = (random_game(seed, kind), budget(1));
        let (last, survives) = (game.last_round().unwrap(), plain(&game).winner == Some(Side::Hider));
        if game.seeker_count() == 0 {
            continue;
        }
        let (mut workspace, mut safe) = (Workspace::new(&game, &[], &budget).unwrap(), false);
        while let Some(stretch) = workspace.bounds.segments.next_stretch(&workspace.moves, last) {
            workspace.bounds.add_segments(&workspace.moves, Cut { through: last, stretch }, &budget).unwrap();
            safe = segments_save_him(&workspace, last);
            let escape = Escape {
                through: Some(last),
                // Stretches of two lengths need not nest, so the solver may still lean on a shorter one.
                segments: workspace.bounds.segments.cuts().collect(),
                ..Escape::default()
            };
            let claim = Certificate(Document { escape: Some(escape), ..Document::new(Side::Hider) });
            // The checker also knows the walk bound, which may go further.
            let accepted = check_within(&game, &claim, &budget).is_ok();
            assert!(!accepted || survives, "a false claim passed: seed {seed}, stretch {stretch}");
            assert!(!safe || accepted, "a true claim failed: seed {seed}, stretch {stretch}");
            let alone = Escape {
                through: Some(last),
                segments: vec![Cut { through: last, stretch }],
                ..Escape::default()
            };
            let claim = Certificate(Document { escape: Some(alone), ..Document::new(Side::Hider) });
            assert!(
                survives || check_within(&game, &claim, &budget).is_err(),
                "seed {seed}, stretch {stretch}"
            );
            longest = longest.max(stretch);
        }
        let located = game.hider_start().len() == 1 || game.schedule().shows(1);
        let exact = workspace.bounds.segments.are_exact(last);
        assert!(!(located && exact) || safe == survives, "seed {seed}");
    }
    assert!(longest >= 2);
}

#[test]
fn a_segment_table_goes_on_where_it_was_stopped() {
    let game =
        Game::builder(crate::families::cubic(24, 1).unwrap(), Schedule::repeat("hhs", Some(9)).unwrap());
    for (seekers, winner) in [(2, Side::Hider), (4, Side::Seekers)] {
        let (game, budget) = (game.clone().seekers(seekers).build().unwrap(), budget(2));
        let mut workspace = Workspace::new(&game, &[], &budget).unwrap();
        let (cut, mut stops) = (Cut { through: 9, stretch: 2 }, 0);
        while let Err(stop) = workspace.bounds.add_segments(&workspace.moves, cut, &budget.allowing(20_000)) {
            assert!(stop == Stop::Work && stops < 100_000, "{stop}");
            stops += 1;
        }
        assert!(stops > 1 && workspace.bounds.segments.are_exact(9));
        assert_eq!(segments_save_him(&workspace, 9), winner == Side::Hider);
        let options = Options { without: vec![Technique::Segments], decide: true, ..Options::new() };
        assert_eq!(solve(&game, &options, &limits(2)).unwrap().winner, Some(winner));
    }
}

#[rstest]
fn a_capture_at_first_fit_is_a_legal_turn(#[values(PLAIN, TICKETS, CROWDED)] kind: Kind) {
    let mut found = 0;
    for seed in seeds(300) {
        let (game, rng) = (random_game(seed, kind), &mut testing::rng(seed));
        let moves = Moves::<Bits<1>>::new(&game, &budget(1)).unwrap();
        for team in game.starting_teams().take(5) {
            let set = Bits::of(moves.vertices, game.board().vertices().filter(|_| rng.random_bool(0.25)));
            let Some(next) = moves.capture(&team, &set) else { continue };
            assert!(game.steps_between(&team, &next).is_some(), "seed {seed}");
            found += u32::from(!set.is_empty());
            assert!(set.without(&next).is_empty(), "seed {seed}");
        }
    }
    assert!(found > 50, "{found}");
}

#[test]
fn what_the_hider_survives_against_relaxed_seekers_he_survives() {
    for seed in seeds(300) {
        let game = random_game(seed, TICKETS);
        let (real, relaxed) = (plain(&game).capture_round, plain(&game.relaxed()).capture_round);
        assert!(real.is_none() || relaxed.is_some_and(|round| Some(round) <= real), "seed {seed}");
    }
}
