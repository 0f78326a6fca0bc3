//! Each bound against the plain engine, and against the checker's own version of it.

use super::*;
use crate::game::SeekerStart;
use crate::game::instance::bare_setup;
use crate::proof::certificate::{Cut, Document, Escape};

/// A session for the exact search, with a seeded choice of bounds already in place.
pub(super) fn with_bounds(game: &Game, seed: u64, budget: &Budget) -> Session {
    let mut session = Session::new(game, &Options::new().engine(Engine::Search), budget).unwrap();
    while game.is_blind() && session.engines.count(budget).is_ok() {}
    if !seed.is_multiple_of(3) && game.seeker_count() > 0 {
        assert!(session.import(false, Record::Table(1 + seed as u32 % 8), budget).unwrap());
    }
    let cut = game.schedule().last().map(|through| Cut { through, stretch: 1 + seed as u32 % 5 / 2 });
    if let Some(cut) = cut.filter(|_| seed % 4 < 2) {
        assert_eq!(session.import(false, Record::Segments(cut), budget).unwrap(), cut.flaw(game).is_none());
    }
    session
}

/// Small games never get past the opening, so here each bound is in place before the search starts.
#[rstest]
fn the_search_agrees_with_plain_under_every_bound(#[values(PLAIN, TICKETS, ENDLESS)] kind: Kind) {
    let (mut counted, mut tabled, mut segmented) = (0, 0, 0);
    for seed in seeds(250) {
        let (game, budget) = (random_game(seed, kind), budget(1 + seed as usize % 2));
        let mut session = with_bounds(&game, seed, &budget);
        session.run(true, &budget).unwrap();
        assert_eq!((session.winner(), session.capture_round()), value(&plain(&game)), "seed {seed}");
        let certificate = session.certificate(&budget).unwrap();
        assert_eq!(
            check_within(&game, &certificate, &budget).unwrap().capture_round(),
            session.capture_round()
        );
        let escape = certificate.0.escape.unwrap_or_default();
        counted += escape.regions.len();
        tabled += usize::from(escape.all_show > 0);
        segmented += escape.segments.len();
    }
    assert!(tabled > 0 && (kind.tickets || counted > 0) && (kind.most_rounds.is_none() || segmented > 0));
}

/// The solver and the checker must draw the same line, and with whole runs it is the true one.
#[rstest]
fn segment_tables_are_sound_and_in_the_end_exact(#[values(PLAIN, TICKETS, CROWDED)] kind: Kind) {
    let mut longest = 0;
    for seed in seeds(200) {
        let (game, budget) = (random_game(seed, kind), budget(1));
        let (last, survives) = (game.schedule().last().unwrap(), plain(&game).winner == Some(Side::Hider));
        if game.seeker_count() == 0 {
            continue;
        }
        let (mut session, mut safe) = (Session::new(&game, &Options::new(), &budget).unwrap(), false);
        for stretch in 1.. {
            let Ok(finding) = session.engines.segment(&session.root, last, &budget) else { break };
            safe = finding == Finding::SafeThrough(last);
            let escape = Escape {
                through: Some(last),
                segments: vec![Cut { through: last, stretch }],
                ..Escape::default()
            };
            let claim = Certificate(Document { escape: Some(escape), ..Document::new(Side::Hider) });
            // The checker also knows the walk bound, which may go further.
            let accepted = check_within(&game, &claim, &budget).is_ok();
            assert!((!safe || accepted) && (!accepted || survives), "seed {seed}, stretch {stretch}");
            longest = longest.max(stretch);
        }
        let located = game.hider_start().len() == 1 || game.schedule().shows(1);
        assert!(!(located && session.engines.segments_are_exact(last)) || safe == survives, "seed {seed}");
    }
    assert!(longest >= 2);
}

#[test]
fn a_segment_table_goes_on_where_it_was_stopped() {
    let board = Arc::new(crate::families::cubic(24, 1).unwrap());
    let schedule = Schedule::repeating(&[false, false, true], Some(9)).unwrap();
    for (seekers, winner) in [(2, Side::Hider), (4, Side::Seekers)] {
        let setup = Setup {
            schedule: schedule.clone(),
            seekers: SeekerStart::Anywhere(seekers),
            ..bare_setup(board.clone())
        };
        let (game, budget) = (Game::new(setup).unwrap(), budget(2));
        let mut session = Session::new(&game, &Options::new(), &budget).unwrap();
        let (mut slice, mut found) = (Duration::ZERO, Finding::Nothing);
        while !session.engines.segments_are_exact(9) {
            slice += Duration::from_micros(200);
            found =
                session.engines.segment(&session.root, 9, &budget.lasting(slice)).unwrap_or(Finding::Nothing);
        }
        found = if found == Finding::Nothing {
            session.engines.search(&session.root, 9, &mut { u64::MAX }, &budget).unwrap()
        } else {
            found
        };
        assert_eq!(found == Finding::SafeThrough(9), winner == Side::Hider);
        let options = Options { without: vec![Technique::Segments], decide: true, ..Options::new() };
        assert_eq!(solve_within(&game, &options, &budget).unwrap().winner, Some(winner));
    }
}

#[test]
fn what_the_hider_survives_against_relaxed_seekers_he_survives() {
    for seed in seeds(300) {
        let game = random_game(seed, TICKETS);
        let (real, relaxed) = (plain(&game).capture_round, plain(&game.relaxed()).capture_round);
        assert!(real.is_none() || relaxed.is_some_and(|round| Some(round) <= real), "seed {seed}");
    }
}
