//! Games whose values are known from elsewhere.

use serde_json::Value;

use super::*;

/// Each line holds an instance, with the winner and the capture round that brute force gave.
#[rstest]
#[case::plain(include_str!("../../../tests/data/plain.jsonl"))]
#[case::board_game(include_str!("../../../tests/data/board-game.jsonl"))]
#[case::turns(include_str!("../../../tests/data/turns.jsonl"))]
#[case::variants(include_str!("../../../tests/data/variants.jsonl"))]
fn every_case_has_its_value_and_a_proof(
    #[case] cases: &str,
    #[values(Engine::Plain, Engine::Auto)] engine: Engine,
    #[values(1, 2)] threads: usize,
) {
    for (index, line) in cases.lines().enumerate() {
        let case: Value = serde_json::from_str(line).unwrap();
        let game = Game::from_json(&case["instance"].to_string()).unwrap();
        let known =
            serde_json::from_value(Value::from([case["winner"].clone(), case["capture_round"].clone()]));
        assert_eq!(value(&proved(&game, engine, threads)), known.unwrap(), "line {}", index + 1);
    }
}

#[test]
fn every_engine_plays_the_rule_turns() {
    let mut decided = 0;
    for line in include_str!("../../../tests/data/turns.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let game = Game::from_json(&case["instance"].to_string()).unwrap();
        let truth = plain(&game);
        assert_eq!(value(&proved(&game, Engine::Search, 1)), value(&truth), "{line}");
        assert!(truth.winner == Some(Side::Seekers) || truth.safe_through == game.schedule().last());
        for engine in [Engine::Beam, Engine::Table] {
            let found = proved(&game, engine, 1);
            assert_sound(&found, &truth, format_args!("{engine}: {line}"));
            decided += u32::from(found.winner.is_some());
        }
    }
    assert!(decided >= 20, "{decided}");
}

#[rstest]
fn one_show_wins_the_fork_only_next_to_the_branching(#[values(Engine::Plain, Engine::Auto)] engine: Engine) {
    for (j, k) in (2..=7).flat_map(|j| (j + 1..=j + 4).map(move |k| (j, k))) {
        // Round 0 stands for no show.
        for show in 0..=k {
            let schedule = Schedule::showing(k, &Vec::from_iter((show > 0).then_some(show))).unwrap();
            let game = crate::families::fork(j, k).unwrap().to_builder().schedule(schedule).build().unwrap();
            let known = match (j - 1..=j + 1).contains(&show) {
                true => (Some(Side::Seekers), Some(k)),
                false => (Some(Side::Hider), None),
            };
            assert_eq!(value(&proved(&game, engine, 1)), known, "F({j}, {k}), show {show}");
        }
    }
}

#[rstest]
#[case("cops", 2, 9)]
#[case("cops", 3, 5)]
#[case("paper", 2, 16)]
#[case("paper", 3, 6)]
fn london_in_full_view(#[case] rules: &str, #[case] seekers: usize, #[case] round: Round) {
    if let Some(board) = testing::shared("boards/london.csv") {
        let schedule = serde_json::json!({"repeat": "s", "rounds": 24});
        let instance = serde_json::json!({"board": board, "hider": "any", "seekers": seekers, "schedule": schedule, "rules": rules});
        let game = Game::from_json(&instance.to_string()).unwrap();
        let outcome = solve(&game, &Options::new().engine(Engine::Table), &Limits::new()).unwrap();
        assert_eq!(outcome.capture_round, Some(round));
    }
}
