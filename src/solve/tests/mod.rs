//! Seeded property tests: each engine and each bound against the plain engine, and the plain engine
//! against an oracle that knows nothing of beliefs. Every answer's certificate must check.

mod bounds;
mod forgeries;
mod known;

use std::sync::Arc;
use std::time::Duration;

use rstest::rstest;

use super::engines::Finding;
use super::*;
use crate::game::{HiderStart, Round, Schedule, Setup};
use crate::graphs::BoardBuilder;
use crate::proof::check_within;
use crate::testing::{self, Kind, random_game};

const TINY: Kind = Kind { most_vertices: 6, most_seekers: 2, most_rounds: Some(3), tickets: false };
const PLAIN: Kind = Kind { most_vertices: 11, most_seekers: 3, most_rounds: Some(6), tickets: false };
const TICKETS: Kind = Kind { most_vertices: 8, most_seekers: 2, most_rounds: Some(5), tickets: true };
const CROWDED: Kind = Kind { most_vertices: 7, most_seekers: 4, most_rounds: Some(2), tickets: true };
const ENDLESS: Kind = Kind { most_vertices: 8, most_seekers: 2, most_rounds: None, tickets: false };
const ENDLESS_TICKETS: Kind = Kind { most_vertices: 6, tickets: true, ..ENDLESS };

/// The seeds to try: `quick` of them, times `SY_TEST_SCALE` in a long run.
fn seeds(quick: u64) -> std::ops::Range<u64> {
    0..quick * std::env::var("SY_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap())
}

fn budget(threads: usize) -> Budget {
    Limits::new().threads(threads).time(Duration::from_secs(60)).start()
}

/// Solves with a certificate and a line of play, and holds both to the answer.
fn proved(game: &Game, engine: Engine, threads: usize) -> Outcome {
    let options = Options { engine, certificate: true, line: true, ..Options::new() };
    let outcome = solve_within(game, &options, &budget(threads)).unwrap();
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
    solve_within(game, &Options::new().engine(Engine::Plain), &budget(1)).unwrap()
}

#[rstest]
#[case::plain_rules(TINY, 500)]
#[case::board_game_rules(Kind { tickets: true, ..TINY }, 500)]
#[case::three_who_may_not_share(Kind { most_vertices: 5, most_seekers: 3, most_rounds: Some(2), tickets: true }, 300)]
fn both_engines_agree_with_the_history_oracle(#[case] kind: Kind, #[case] games: u64) {
    let mut wins = 0;
    for seed in seeds(games) {
        let game = random_game(seed, kind);
        let round = testing::capture_round(&game);
        let truth = (Some(if round.is_some() { Side::Seekers } else { Side::Hider }), round);
        assert_eq!(value(&proved(&game, Engine::Plain, 1)), truth, "seed {seed}");
        assert_eq!(value(&proved(&game, Engine::Auto, 1)), truth, "seed {seed}");
        wins += u64::from(round.is_some());
    }
    assert!((games / 10..seeds(games).end * 9 / 10).contains(&wins), "the sample is one-sided: {wins}");
}

#[rstest]
fn every_engine_agrees_with_plain(#[values(PLAIN, TICKETS, CROWDED, ENDLESS, ENDLESS_TICKETS)] kind: Kind) {
    for seed in seeds(120) {
        let game = random_game(seed, kind);
        let truth = proved(&game, Engine::Plain, 1);
        for engine in
            [Engine::Auto, Engine::Search, Engine::Table, Engine::Beam, Engine::Sat, Engine::Fixpoint]
        {
            if ensure_engine_plays(&game, engine).is_ok() {
                let found = proved(&game, engine, 1 + seed as usize % 2);
                let one_sided = matches!(engine, Engine::Table | Engine::Beam);
                assert!(one_sided || value(&found) == value(&truth), "{engine}, seed {seed}: {found:?}");
                assert!(
                    found.winner.is_none_or(|winner| Some(winner) == truth.winner),
                    "{engine}, seed {seed}"
                );
                assert!(
                    found.capture_by.is_none_or(|by| Some(by) >= truth.capture_round),
                    "{engine}, seed {seed}"
                );
                assert!(found.safe_through.zip(truth.capture_round).is_none_or(|(safe, round)| safe < round));
            }
        }
    }
}

#[test]
fn two_threads_search_to_the_same_value() {
    for seed in seeds(150) {
        let (game, budget) = (random_game(seed, PLAIN), budget(2));
        let session = Session::new(&game, &Options::new(), &budget).unwrap();
        let found = session.engines.search(
            &session.root,
            game.schedule().last().unwrap(),
            &mut { u64::MAX },
            &budget,
        );
        assert_eq!(
            matches!(found.unwrap(), Finding::CaptureBy(_)),
            plain(&game).capture_round.is_some(),
            "seed {seed}"
        );
    }
}

/// The same game with `padding` idle vertices in front, and the others in reverse order.
fn renumbered(game: &Game, padding: usize) -> Game {
    let (old, mut board) = (game.board(), BoardBuilder::default());
    let names: Vec<String> = old.vertices().rev().map(|vertex| old.name(vertex).to_owned()).collect();
    for name in (0..padding).map(|index| format!("idle {index}")).chain(names.clone()) {
        board.vertex(&name).unwrap();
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
fn no_width_of_set_changes_an_answer(#[values(58, 122, 250, 506, 700)] padding: usize) {
    for seed in seeds(40) {
        let game = random_game(seed, if seed % 2 == 0 { Kind { most_seekers: 2, ..PLAIN } } else { TICKETS });
        if !matches!(game.setup().seekers, crate::game::SeekerStart::Anywhere(_)) {
            let (wide, truth) = (renumbered(&game, padding), plain(&game));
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
fn a_rerun_gives_the_same_certificate() {
    for seed in seeds(50) {
        let game = random_game(seed, TINY);
        let written =
            || serde_json::to_string(&proved(&game, Engine::Auto, 2).certificate.unwrap().0).unwrap();
        assert_eq!(written(), written(), "seed {seed}");
    }
}

#[rstest]
fn a_limit_decides_nothing(#[values(Engine::Auto, Engine::Plain, Engine::Table)] engine: Engine) {
    let limits = Limits::new().time(Duration::ZERO);
    let outcome = solve(&random_game(1, PLAIN), &Options::new().engine(engine), &limits).unwrap();
    assert_eq!((outcome.winner, outcome.stopped), (None, Some(Stop::Time)));
}

#[test]
fn advice_wins_every_won_game_on_time() {
    for seed in seeds(150) {
        let (game, budget) = (random_game(seed, TICKETS), budget(1));
        let mut session = Session::new(&game, &Options::new(), &budget).unwrap();
        let (mut position, truth) = (game.before_the_start(), plain(&game).capture_round);
        loop {
            let TeamMove { standing, team, steps } = session.advise(&position, &budget).unwrap();
            match standing {
                Standing::Capture { by, least } => assert!(least && truth.is_none_or(|round| by <= round)),
                _ => assert_eq!((standing, truth), (Standing::Escape, None), "seed {seed}"),
            }
            assert!(position.round == 0 || game.play_steps(&position.team, &steps) == Ok(team.clone()));
            let mut turns = game.hider_turns(&position.after_seekers(team));
            if turns.is_empty() {
                break;
            }
            position = turns.swap_remove(seed as usize % turns.len()).1;
        }
    }
}
