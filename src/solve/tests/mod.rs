//! Seeded property tests: each engine and each bound against the plain engine, and the plain engine
//! against an oracle that knows nothing of beliefs. Every answer's certificate must check.

mod bounds;
mod faults;
mod forgeries;
mod handover;
mod haunts;
mod known;
mod limits;
mod pace;
mod reserve;
mod strays;
mod symmetry;
mod tables;
mod traps;
mod variants;
mod walks;

use std::sync::Arc;
use std::time::Duration;

use rstest::rstest;

use super::driver::ensure_engine_plays;
use super::engines::{Workspace, search};
use super::solver::Machine;
use super::*;
use crate::game::{Bracket, HiderStart, Round, Schedule, SeekerStart, Setup, Side, Verdict};
use crate::graphs::BoardBuilder;
use crate::limits::{Budget, Stop};
use crate::play::Strategy;
use crate::proof::{Certificate, check_within};
use crate::subset::Bits;
use crate::testing::{self, Kind, random_game, random_variant, seeds, with_a_variant};

const TINY: Kind = Kind { most_vertices: 6, most_seekers: 2, most_rounds: Some(3), tickets: false };
const PLAIN: Kind = Kind { most_vertices: 11, most_seekers: 3, most_rounds: Some(6), tickets: false };
const TICKETS: Kind = Kind { most_vertices: 8, most_seekers: 2, most_rounds: Some(5), tickets: true };
const CROWDED: Kind = Kind { most_vertices: 7, most_seekers: 4, most_rounds: Some(2), tickets: true };
const ENDLESS: Kind = Kind { most_vertices: 8, most_seekers: 2, most_rounds: None, tickets: false };
const ENDLESS_TICKETS: Kind = Kind { most_vertices: 6, tickets: true, ..ENDLESS };

fn limits(threads: usize) -> Limits {
    Limits::new().threads(threads).time(Duration::from_secs(240))
}

fn budget(threads: usize) -> Budget {
    limits(threads).start()
}

/// The opening would settle nearly every small game before another engine had a turn.
fn past_the_opening(engine: Engine) -> Options {
    Options { engine, without: vec![Technique::Opening], ..Options::new() }
}

/// [`proved_with`] one engine, [past the opening](past_the_opening).
fn proved(game: &Game, engine: Engine, threads: usize) -> Outcome {
    proved_with(game, past_the_opening(engine), threads)
}

/// Solves with a certificate and a line of play, and holds both to the answer.
fn proved_with(game: &Game, options: Options, threads: usize) -> Outcome {
    let engine = options.engine;
    let outcome = solve(game, &options.certificate(true).line(true), &limits(threads)).unwrap();
    if let Some(winner) = outcome.winner {
        let certificate =
            outcome.certificate.as_ref().unwrap_or_else(|| panic!("{engine}: {outcome:?}\n{game:?}"));
        let proved = check_within(game, certificate, &budget(1))
            .unwrap_or_else(|wrong| panic!("{engine}: {wrong}\n{game:?}"));
        assert_eq!(proved.winner, winner);
        assert!(
            outcome.capture_round.is_none() || proved.capture_round() == outcome.capture_round,
            "{game:?}"
        );
        let end = &outcome.line.last().unwrap().position;
        assert_eq!(end.belief.is_empty(), winner == Side::Seekers, "{engine}: {game:?}");
        assert!(
            outcome.capture_round.is_none_or(|round| round == end.round),
            "{engine}: {outcome:?}\n{game:?}"
        );
    }
    outcome
}

fn value(outcome: &Outcome) -> (Option<Side>, Option<Round>) {
    (outcome.winner, outcome.capture_round)
}

fn plain(game: &Game) -> Outcome {
    solve(game, &Options::new().engine(Engine::Plain), &limits(1)).unwrap()
}

/// The capture round by the history oracle. Fails unless both engines prove the same.
fn agreed_with_the_oracle(game: &Game, seed: u64) -> Option<Round> {
    let round = testing::capture_round(game);
    let truth = (Some(if round.is_some() { Side::Seekers } else { Side::Hider }), round);
    assert_eq!(value(&proved(game, Engine::Plain, 1)), truth, "seed {seed}");
    assert_eq!(value(&proved(game, Engine::Auto, 1)), truth, "seed {seed}");
    assert_eq!(value(&proved_with(game, Options::new(), 1)), truth, "seed {seed}");
    round
}

#[rstest]
#[case::plain_rules(TINY, 500)]
#[case::board_game_rules(Kind { tickets: true, ..TINY }, 500)]
#[case::three_who_may_not_share(Kind { most_vertices: 5, most_seekers: 3, most_rounds: Some(2), tickets: true }, 300)]
fn both_engines_agree_with_the_history_oracle(#[case] kind: Kind, #[case] games: u64) {
    let mut wins = 0;
    for seed in seeds(games) {
        let round = agreed_with_the_oracle(&random_game(seed, kind), seed);
        wins += u64::from(round.is_some());
    }
    assert!((games / 10..seeds(games).end * 9 / 10).contains(&wins), "the sample is one-sided: {wins}");
}

/// Fails unless all that `found` claims is true.
#[track_caller]
fn assert_sound(found: &Outcome, truth: &Outcome, context: std::fmt::Arguments) {
    let sound = found.winner.is_none_or(|winner| Some(winner) == truth.winner)
        && found.capture_by.is_none_or(|by| truth.capture_round.is_some_and(|round| round <= by))
        && found.safe_through.zip(truth.capture_round).is_none_or(|(safe, round)| safe < round);
    assert!(sound, "{context}: {found:?} against {truth:?}");
}

#[rstest]
fn every_engine_agrees_with_plain(#[values(PLAIN, TICKETS, CROWDED, ENDLESS, ENDLESS_TICKETS)] kind: Kind) {
    // How many games each side wins, and how many of those the engine for its wins alone proves.
    let (mut captures, mut by_beam, mut escapes, mut by_table) = (0, 0, 0, 0);
    let mut answered_by = Vec::new();
    for seed in seeds(120) {
        let game = random_game(seed, kind);
        let truth = proved(&game, Engine::Plain, 1);
        let caught = truth.winner == Some(Side::Seekers);
        (captures, escapes) = (captures + u32::from(caught), escapes + u32::from(!caught));
        let engines =
            [Engine::Auto, Engine::Search, Engine::Table, Engine::Beam, Engine::Sat, Engine::Fixpoint];
        for engine in engines.into_iter().filter(|&engine| ensure_engine_plays(&game, engine).is_ok()) {
            let found = proved(&game, engine, 1 + seed as usize % 2);
            assert_sound(&found, &truth, format_args!("{engine}, seed {seed}"));
            match engine {
                Engine::Beam => by_beam += u32::from(caught && found.winner.is_some()),
                Engine::Table => by_table += u32::from(!caught && found.winner.is_some()),
                _ => assert_eq!(value(&found), value(&truth), "{engine}, seed {seed}"),
            }
            answered_by.extend((engine == Engine::Auto).then_some(found.engine));
        }
    }
    assert!(captures > 0 && 10 * by_beam >= 9 * captures, "the beam found {by_beam} of {captures} wins");
    assert!(escapes > 0 && 3 * by_table >= escapes, "the tables proved {by_table} of {escapes} escapes");
    for engine in [Engine::Beam, Engine::Table] {
        assert!(answered_by.contains(&engine), "`auto` never answered by {engine}");
    }
}

#[test]
fn two_threads_search_to_the_same_value() {
    for seed in seeds(150) {
        let (game, budget) = (random_game(seed, PLAIN), budget(2));
        let workspace = Workspace::<Bits<1>>::new(&game, &[], &budget).unwrap();
        let found =
            search::decide(&workspace, &game.before_the_start(), game.schedule().last().unwrap(), &budget);
        assert_eq!(
            found.unwrap().capture_by().is_some(),
            plain(&game).capture_round.is_some(),
            "seed {seed}"
        );
    }
}

/// The same game with its vertices in reverse order, and `padding` idle ones spread among them, so
/// that its beliefs lie across the words of a set.
fn padded(game: &Game, padding: usize) -> Game {
    let (old, mut board) = (game.board(), BoardBuilder::default());
    let mut idle = (0..padding).map(|index| format!("idle {index}"));
    for vertex in old.vertices().rev() {
        for name in idle.by_ref().take(padding.div_ceil(old.len())).chain([old.name(vertex).to_owned()]) {
            board.vertex(&name).unwrap();
        }
    }
    for edge in old.edges().iter().rev() {
        let (from, to) =
            (board.vertex(old.name(edge.from)).unwrap(), board.vertex(old.name(edge.to)).unwrap());
        let transport = board.transport(old.transport_name(edge.transport)).unwrap();
        board.edge(from, to, transport).unwrap();
    }
    let hider =
        HiderStart::Among(game.hider_start().iter().map(|&vertex| old.name(vertex).to_owned()).collect());
    Game::new(Setup { board: Arc::new(board.build(old.is_directed())), hider, ..game.setup().clone() })
        .unwrap()
}

#[rstest]
fn no_width_of_set_changes_an_answer(#[values(58, 122, 250, 506, 700, 1100)] padding: usize) {
    for seed in seeds(if padding < 512 { 40 } else { 20 }) {
        let game = random_game(seed, if seed % 2 == 0 { Kind { most_seekers: 2, ..PLAIN } } else { TICKETS });
        if !matches!(game.setup().seekers, SeekerStart::Anywhere(_)) {
            let (wide, truth) = (padded(&game, padding), plain(&game));
            assert_eq!(value(&proved(&wide, Engine::Auto, 2)), value(&truth), "seed {seed}");
            let one_sided = if seed % 8 == 0 { Engine::Table } else { Engine::Beam };
            assert!(proved(&wide, one_sided, 1).winner.is_none_or(|winner| Some(winner) == truth.winner));
        }
    }
}

#[test]
fn an_endless_game_has_the_value_of_a_long_one() {
    for seed in seeds(150) {
        let game = random_game(seed, ENDLESS);
        let schedule = Schedule::repeating(game.schedule().pattern(), Some(60)).unwrap();
        let long = Game::new(Setup { schedule, ..game.setup().clone() }).unwrap();
        assert_eq!(value(&proved(&long, Engine::Auto, 1)), value(&plain(&game)), "seed {seed}");
    }
}

#[test]
fn the_seekers_move_wins_every_won_game_on_time() {
    for seed in seeds(150) {
        let (game, budget) = (random_game(seed, TICKETS), budget(1));
        let mut solver = Solver::new(&game, &past_the_opening(Engine::Auto), &budget).unwrap();
        let (mut position, truth) = (game.before_the_start(), plain(&game).capture_round);
        loop {
            solver.aim(&position);
            solver.run(&Goal::LEAST, &budget).unwrap();
            match solver.proved().verdict() {
                Verdict::SeekersWin { capture_by, least } => {
                    assert!(least && truth.is_none_or(|round| capture_by <= round))
                }
                verdict => assert_eq!((verdict, truth), (Verdict::HiderWins, None), "seed {seed}"),
            }
            let team = solver.certifier().seekers_move(&position, 2, &budget).unwrap();
            assert!(position.round == 0 || game.steps_between(&position.team, &team).is_some());
            let mut turns = game.observations(&position.after_seekers(team));
            if turns.is_empty() {
                break;
            }
            position = turns.swap_remove(seed as usize % turns.len()).1;
        }
    }
}

/// The latest round of a capture, over everything that the seekers might see.
fn latest_capture(game: &Game, strategy: &Strategy) -> Round {
    let position = strategy.position();
    let after = |(seen, _)| {
        let mut strategy = strategy.clone();
        strategy.answer(&seen).unwrap();
        latest_capture(game, &strategy)
    };
    let stuck = position.round() + Round::from(!position.belief().is_empty());
    game.observations(position).into_iter().map(after).max().unwrap_or(stuck)
}

#[rstest]
fn a_strategy_that_is_stepped_through_captures_on_time(#[values(TINY, CROWDED)] kind: Kind) {
    let mut stepped = 0;
    for seed in seeds(150) {
        let game = random_game(seed, kind);
        let Outcome { capture_round, certificate, .. } = proved(&game, Engine::Auto, 1);
        let certificate = certificate.unwrap();
        let strategy = Strategy::new(&game, &certificate).ok();
        assert_eq!(strategy.map(|strategy| latest_capture(&game, &strategy)), capture_round, "seed {seed}");
        stepped += u32::from(capture_round > Some(0));
    }
    assert!(stepped > 10);
}
