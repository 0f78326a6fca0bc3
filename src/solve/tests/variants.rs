//! `sight`, `seekers_moving` and `seekers_fly` on every engine that takes them.

use super::bounds::with_bounds;
use super::symmetry::{claim, ring_game};
use super::*;
use crate::game::Rules;
use crate::proof::certificate::{Cut, Escape};

#[rstest]
#[case::plain_rules(TINY, 500)]
#[case::board_game_rules(Kind { tickets: true, ..TINY }, 300)]
#[case::three(Kind { most_vertices: 5, most_seekers: 3, most_rounds: Some(2), tickets: false }, 200)]
fn both_engines_agree_with_the_history_oracle(#[case] kind: Kind, #[case] games: u64) {
    let mut changed = 0;
    for seed in seeds(games) {
        let round = agreed_with_the_oracle(&random_variant(seed, kind), seed);
        changed += u64::from(round != plain(&random_game(seed, kind)).capture_round);
    }
    assert!(changed > games / 20, "the rules changed only {changed} values");
}

#[rstest]
fn every_engine_agrees_with_plain(
    #[values(Kind { most_vertices: 9, ..PLAIN }, TICKETS, CROWDED, ENDLESS, ENDLESS_TICKETS)] kind: Kind,
) {
    let (mut captures, mut by_beam) = (0, 0);
    for seed in seeds(100) {
        let game = random_variant(seed, kind);
        let truth = proved(&game, Engine::Plain, 1);
        let caught = truth.winner == Some(Side::Seekers);
        captures += u32::from(caught);
        let engines =
            [Engine::Auto, Engine::Search, Engine::Table, Engine::Beam, Engine::Sat, Engine::Fixpoint];
        for engine in engines.into_iter().filter(|&engine| ensure_engine_plays(&game, engine).is_ok()) {
            let found = proved(&game, engine, 1 + seed as usize % 2);
            assert_sound(&found, &truth, format_args!("{engine}, seed {seed}"));
            match engine {
                Engine::Beam => by_beam += u32::from(caught && found.winner.is_some()),
                Engine::Table => {}
                _ => assert_eq!(value(&found), value(&truth), "{engine}, seed {seed}"),
            }
        }
        let mut solver = with_bounds(&game, seed, &budget(1));
        solver.run(&Goal::LEAST, &budget(1)).unwrap();
        let (certificate, _) = solver.certifier().certificate(&budget(1)).unwrap();
        assert_eq!(
            check_within(&game, &certificate, &budget(1)).unwrap().verdict,
            truth.verdict,
            "seed {seed}"
        );
    }
    assert!(captures > 0 && 10 * by_beam >= 9 * captures, "the beam found {by_beam} of {captures} wins");
}

/// On cycles and grids the seekers' view is a small part of the board, which it seldom is on the random ones.
#[rstest]
fn sight_splits_long_beliefs_alike_at_every_width(#[values(0, 100, 1100)] padding: usize) {
    for seed in seeds(if padding == 0 { 40 } else { 8 }) {
        let board =
            if seed % 2 == 0 { crate::families::town(13, seed) } else { crate::families::tree(14, seed) };
        let rules = Rules {
            sight: Some(1 + seed as u32 / 2 % 2),
            hider_may_pass: seed % 3 > 0,
            seekers_block: seed % 5 > 1,
            double_moves: u32::from(seed % 7 == 0),
            ..Rules::cops()
        };
        let game = Game::builder(board.unwrap(), Schedule::showing(7, &[]).unwrap()).rules(rules);
        let game = game.seekers_at(&[0, 5][..2 - seed as usize % 2]).build().unwrap();
        assert_eq!(
            value(&proved(&padded(&game, padding), Engine::Search, 2)),
            value(&plain(&game)),
            "seed {seed}"
        );
    }
}

#[test]
fn lazy_and_flying_seekers_play_on_a_wide_board() {
    for seed in seeds(40) {
        let game = random_variant(seed, Kind { most_seekers: if seed % 2 == 0 { 1 } else { 2 }, ..TINY });
        let has_every_vertex_to_choose = game.rules().seekers_fly && !game.has_hunters();
        if !matches!(game.setup().seekers, SeekerStart::Anywhere(_)) && !has_every_vertex_to_choose {
            assert_eq!(
                value(&proved(&padded(&game, 1100), Engine::Auto, 2)),
                value(&plain(&game)),
                "seed {seed}"
            );
        }
    }
}

/// The solver's table and the checker's, with and without symmetries, draw the line where the plain engine does.
#[test]
fn the_table_of_lazy_seekers_is_their_value() {
    let (mut slower, mut folded) = (0, 0);
    for seed in seeds(120) {
        let kind = Kind { most_seekers: 4, most_vertices: 9, ..PLAIN };
        let usual = if seed % 2 == 0 { ring_game(seed, kind) } else { random_game(seed, kind) };
        let rules = Rules { seekers_may_pass: true, ..usual.rules().clone() };
        let usual = usual.to_builder().schedule(Schedule::repeat("s", Some(6)).unwrap()).rules(rules.clone());
        let game = usual
            .clone()
            .rules(Rules { seekers_moving: Some(1 + seed as u32 % 3 / 2), ..rules })
            .build()
            .unwrap();
        let truth = plain(&game);
        assert_eq!(value(&proved(&game, Engine::Table, 2)), value(&truth), "seed {seed}");
        slower += u32::from(value(&truth) != value(&plain(&usual.build().unwrap())));
        let Workspace { moves, mut bounds, .. } = Workspace::<Bits<1>>::new(&game, &[], &budget(1)).unwrap();
        let maps = bounds.fold(&moves, &budget(1)).unwrap().generators.clone();
        folded += u32::from(!maps.is_empty());
        for through in (1..=6).filter(|_| game.seeker_count() > 0) {
            let cut =
                game.to_builder().schedule(Schedule::repeat("s", Some(through)).unwrap()).build().unwrap();
            let mut proof = claim(&cut, Escape { all_show: through, ..Escape::default() });
            let mut lists = crate::proof::numbering::Numbering::new(&cut);
            lists.vertices::<Vec<_>>(cut.board().vertices());
            proof.0.escape.as_mut().unwrap().symmetries = maps.iter().map(|map| lists.cycles(map)).collect();
            let is_safe = truth.capture_round.is_none_or(|round| round > through);
            assert_eq!(check_within(&cut, &proof, &budget(2)).is_ok(), is_safe, "seed {seed}");
        }
    }
    assert!(slower > 5 && folded > 20, "{slower} games were slower, and {folded} folded");
}

#[rstest]
#[case::segments(Rules { sight: Some(1), ..Rules::cops() }, Escape { segments: vec![Cut { through: 4, stretch: 4 }], ..Escape::default() })]
#[case::regions(Rules { sight: Some(1), ..Rules::cops() }, Escape { regions: vec![vec![0, 1]], ..Escape::default() })]
#[case::all_show(Rules::hunters(), Escape { all_show: 4, ..Escape::default() })]
fn a_bound_that_a_rule_breaks_is_refused(#[case] rules: Rules, #[case] escape: Escape) {
    let game = Game::builder(crate::families::cycle(9).unwrap(), Schedule::showing(4, &[]).unwrap());
    let game = game.rules(rules).build().unwrap();
    let refusal = check_within(&game, &claim(&game, escape), &budget(1)).unwrap_err();
    assert!(refusal.to_string().contains("does not support `s"), "{refusal}");
}
