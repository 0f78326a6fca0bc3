//! Runs that a limit cuts short, and runs that must repeat themselves.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::*;

/// The hider anywhere on a square grid, against seekers in its corners.
fn grid(side: u32, seekers: usize, pattern: &str, rounds: Option<Round>) -> Game {
    let corners = [0, side * side - 1, side - 1, side * (side - 1)];
    let game =
        Game::builder(crate::families::grid(side, side).unwrap(), Schedule::repeat(pattern, rounds).unwrap());
    game.seekers_at(&corners[..seekers]).rules(crate::Rules::cops()).build().unwrap()
}

/// Limits that note the name of each engine that gets a turn.
fn watched(limits: Limits) -> (Limits, Arc<Mutex<BTreeSet<String>>>) {
    let names = Arc::new(Mutex::new(BTreeSet::new()));
    let noted = names.clone();
    let note = move |status: &str| {
        let turn = status.split_once(": ").filter(|_| status.contains("open from round"));
        noted.lock().unwrap().extend(turn.map(|(name, _)| name.to_owned()));
    };
    (limits.progress(note), names)
}

/// Each run stops a little later than the one before, so some stop in every phase of the engine.
#[rstest]
#[case(Engine::Auto, grid(6, 2, "hs", Some(12)))]
#[case(Engine::Auto, grid(5, 3, "h", Some(20)))]
#[case(Engine::Plain, grid(4, 2, "hs", Some(6)))]
#[case(Engine::Search, grid(5, 2, "hhs", Some(12)))]
#[case(Engine::Table, grid(7, 2, "s", Some(12)))]
#[case(Engine::Table, grid(7, 2, "hs", Some(8)))]
#[case(Engine::Beam, grid(6, 3, "hs", Some(12)))]
#[case(Engine::Beam, grid(5, 4, "h", Some(20)))]
#[case(Engine::Fixpoint, grid(4, 2, "hhs", None))]
#[cfg_attr(feature = "sat", case(Engine::Sat, grid(4, 3, "h", Some(7))))]
fn a_limit_decides_nothing(#[case] engine: Engine, #[case] game: Game) {
    let truth = proved_with(&game, Options::new(), 1);
    let mut stopped_in_an_engine = 0;
    for work in std::iter::successors(Some(1000), |work| Some(work * 2)) {
        let (limits, turns) = watched(limits(1).work(work));
        let found = solve(&game, &past_the_opening(engine).certificate(true), &limits).unwrap();
        assert_sound(&found, &truth, format_args!("after {work} work"));
        if let Some(winner) = found.winner {
            assert_eq!(check_within(&game, &found.certificate.unwrap(), &budget(1)).unwrap().winner, winner);
            break;
        }
        assert_eq!((found.stopped, found.certificate.is_some()), (Some(Stop::Work), false));
        stopped_in_an_engine += usize::from(!turns.lock().unwrap().is_empty());
    }
    assert!(stopped_in_an_engine >= 3, "{stopped_in_an_engine}");
}

#[rstest]
fn an_interruption_during_a_turn_decides_nothing(
    #[values(Engine::Auto, Engine::Plain, Engine::Search, Engine::Table, Engine::Beam)] engine: Engine,
) {
    let (flag, turns) = (Arc::new(AtomicBool::new(false)), Mutex::new(0));
    let limits = limits(2).interrupt(flag.clone()).progress(move |_| {
        let mut turns = turns.lock().unwrap();
        *turns += 1;
        flag.store(*turns >= 3, Ordering::Relaxed);
    });
    let outcome = solve(&grid(10, 3, "hhs", Some(24)), &past_the_opening(engine), &limits).unwrap();
    assert_eq!((outcome.winner, outcome.stopped), (None, Some(Stop::Interrupted)));
}

#[test]
fn no_time_decides_nothing() {
    let outcome =
        solve(&random_game(1, PLAIN), &Options::new(), &Limits::new().time(Duration::ZERO)).unwrap();
    assert_eq!((outcome.winner, outcome.stopped), (None, Some(Stop::Time)));
}

/// All of an outcome but its time.
fn repeatable(outcome: Outcome) -> String {
    let certificate = outcome.certificate.as_ref().map(Certificate::to_json);
    format!("{:?} {certificate:?}", Outcome { seconds: 0.0, certificate: None, ..outcome })
}

#[rstest]
#[case(grid(7, 2, "hs", Some(16)))]
#[case(grid(6, 2, "hhs", Some(12)))]
#[case(grid(5, 3, "h", Some(12)))]
#[case(grid(5, 2, "hhhs", None))]
fn a_rerun_on_one_thread_repeats_itself_while_engines_take_turns(#[case] game: Game) {
    let (limits, turns) = watched(limits(1));
    let run = || repeatable(solve(&game, &Options::new().certificate(true).line(true), &limits).unwrap());
    assert_eq!(run(), run());
    assert!(turns.lock().unwrap().len() >= 2, "{turns:?}");
}

#[rstest]
fn a_rerun_on_one_thread_repeats_itself_under_any_rules(
    #[values(PLAIN, TICKETS, ENDLESS_TICKETS)] kind: Kind,
) {
    for seed in seeds(50) {
        let run = || repeatable(proved(&random_game(seed, kind), Engine::Auto, 1));
        assert_eq!(run(), run(), "seed {seed}");
    }
}

#[test]
fn a_limit_on_work_stops_in_the_same_place_each_time() {
    let run = || solve(&grid(8, 3, "hhs", Some(24)), &Options::new(), &limits(1).work(30_000_000)).unwrap();
    assert_eq!(run().stopped, Some(Stop::Work));
    assert_eq!(repeatable(run()), repeatable(run()));
}
