//! On a wide board or a long schedule, work still looks at its budget every so often.

use rstest::rstest;

use crate::limits::{Limits, Work, gaps};
use crate::play::{Adviser, Tracker};
use crate::{Engine, Game, Options, Rules, Schedule, Side, families};

/// The longest gap in a run of limited work.
fn longest_in<T>(run: impl FnOnce(&Limits) -> T) -> Work {
    gaps::longest_in(|| run(&Limits::new().threads(1).work(150_000_000)))
}

const SIDE: u32 = 150;
/// A few passes over the board. A set for each vertex, which is the usual fault, is 350 for each.
const MOST: Work = 100 * (SIDE * SIDE) as Work;

fn wide(pattern: &str, rounds: Option<u32>, rules: Rules) -> Game {
    let game = Game::builder(families::grid(SIDE, SIDE).unwrap(), Schedule::repeat(pattern, rounds).unwrap());
    game.seekers_at([0]).rules(rules).build().unwrap()
}

#[rstest]
fn no_engine_goes_long_without_a_look(
    #[values(Engine::Auto, Engine::Plain, Engine::Search, Engine::Beam, Engine::Table)] engine: Engine,
    #[values(("s", None), ("s", Some(2)), ("hs", Some(900)), ("h", Some(900)))] schedule: (&str, Option<u32>),
    #[values(Rules::cops(), Rules::board_game())] rules: Rules,
) {
    let (game, options) = (wide(schedule.0, schedule.1, rules), Options::new().engine(engine).line(true));
    let gap = longest_in(|limits| crate::solve(&game, &options, limits).unwrap());
    assert!((1..MOST).contains(&gap), "{gap}");
}

#[rstest]
fn nor_does_advice(#[values(Side::Seekers, Side::Hider)] side: Side, #[values("s", "hs")] pattern: &str) {
    let game = wide(pattern, Some(900), Rules::cops());
    let mut tracker = Tracker::new(&game, side);
    if side == Side::Seekers {
        tracker.play_line(if pattern == "s" { "hider at 5000" } else { "hider" }).unwrap();
    }
    let gap = longest_in(|limits| Adviser::default().advise(&tracker, &limits.start()).unwrap());
    assert!((1..MOST).contains(&gap), "{gap}");
}

#[rstest]
#[case::wide(wide("hs", Some(900), Rules::cops()))]
#[case::long(families::fork(3, 5).unwrap().to_builder().schedule(Schedule::showing(SIDE * SIDE, &[3]).unwrap()).build().unwrap())]
fn nor_does_a_comparison(#[case] game: Game) {
    let gap = longest_in(|limits| crate::compare::compare(&game, &[], limits).unwrap());
    assert!((1..MOST).contains(&gap), "{gap}");
}
