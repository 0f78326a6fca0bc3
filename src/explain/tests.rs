use rstest::rstest;

use super::*;
use crate::game::{Rules, Schedule};
use crate::solve::{Engine, Options, solve};
use crate::testing::{Kind, random_game, seeds, with_a_variant};
use crate::{BoardBuilder, families};

fn reason(game: &Game, engine: Engine) -> String {
    let limits = Limits::new().threads(1);
    let outcome = solve(game, &Options::new().engine(engine).certificate(true), &limits).unwrap();
    explain(game, &outcome.certificate.unwrap(), &limits).unwrap()
}

#[test]
fn a_cycle_with_a_tail_is_kept_to() {
    let mut board = BoardBuilder::new();
    for (from, to) in [("a", "b"), ("b", "c"), ("c", "d"), ("d", "a"), ("d", "e"), ("e", "f")] {
        board.join(from, to).unwrap();
    }
    let game = Game::builder(board.build(false), Schedule::repeat("s", None).unwrap()).rules(Rules::cops());
    assert!(reason(&game.build().unwrap(), Engine::Auto).starts_with("He keeps to a, b, c, d. "));
}

#[test]
fn a_walk_is_spelled_out() {
    let game = Game::builder(families::path(6).unwrap(), Schedule::showing(3, &[]).unwrap());
    let game = game.hider_at([2]).seekers_at([0]).build().unwrap();
    assert!(reason(&game, Engine::Auto).contains("walks 2, 3, 4, 5, and"));
}

#[test]
fn hunters_on_a_cube_are_given_their_count() {
    let game = Game::builder(families::hypercube(3).unwrap(), Schedule::repeat("h", None).unwrap());
    let game = game.rules(Rules::hunters()).seekers(2).build().unwrap();
    let escape = Escape { regions: vec![(0..8).collect()], ..Escape::default() };
    let text = format!(
        r#"{{"format": 1, "winner": "hider", "vertices": [0, 1, 2, 3, 4, 5, 6, 7], "escape": {}}}"#,
        serde_json::to_string(&escape).unwrap()
    );
    let (proof, limits) = (Certificate::from_json(&text).unwrap(), Limits::new());
    assert!(crate::check(&game, &proof, &limits).is_ok());
    let reason = explain(&game, &proof, &limits).unwrap();
    assert!(reason.contains(
        "at most 2 vertices in a round. From any 1 of the board's 8 vertices he can move to at least 3"
    ));
}

#[rstest]
fn every_answer_has_a_reason_and_only_a_winner_has_a_haven(
    #[values(Some(5), None)] most_rounds: Option<usize>,
) {
    let mut havens = 0;
    for seed in seeds(300) {
        let kind = Kind {
            most_vertices: 8,
            most_seekers: 2,
            most_rounds,
            tickets: seed % 3 == 0 && most_rounds.is_some(),
        };
        let game = with_a_variant(&random_game(seed, kind), seed);
        assert!(reason(&game, Engine::Auto).ends_with('.'), "seed {seed}");
        if haven::find(&game, &Limits::new().start()).unwrap().is_some() {
            let truth = solve(&game, &Options::new().engine(Engine::Plain), &Limits::new()).unwrap();
            assert_eq!(truth.winner, Some(Side::Hider), "seed {seed}");
            havens += 1;
        }
    }
    assert!(havens > 5, "{havens}");
}
