use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::game::{HiderStart, Rules, Schedule, Seeker, SeekerStart, Setup};
use crate::graphs::{BoardBuilder, Transport};
use crate::proof::refutation::{Inference, check};
use crate::reduce::{Cnf, open_doors, read_assignment, sat_board};

mod forgeries;

fn unlimited() -> Budget {
    Limits::new().start()
}

/// A small blind game under any rules that the engine takes. Half of the boards lead one way
/// through layers, since that is where landmarks pin a team.
fn random_game(rng: &mut ChaCha8Rng) -> Game {
    let layered = rng.random_bool(0.5);
    let (width, rounds) = (rng.random_range(2..7), rng.random_range(0..6));
    let size = if layered { width * (rounds + 1) } else { rng.random_range(1..9) };
    let mut board = BoardBuilder::default();
    (0..size).for_each(|vertex| drop(board.vertex(&vertex.to_string())));
    let ferry = board.transport("ferry").unwrap();
    for _ in 0..rng.random_range(size..=2 * size) {
        let from = rng.random_range(0..size);
        let to = if layered {
            (from / width + 1) * width + rng.random_range(0..width)
        } else {
            rng.random_range(0..size)
        };
        board.edge(from, to % size, if rng.random_bool(0.05) { ferry } else { Transport::NONE }).unwrap();
    }
    let starts = if layered { width } else { size };
    let count = rng.random_range(0..=3.min(starts as usize));
    let some = |rng: &mut ChaCha8Rng, count| {
        (0..count).map(|_| rng.random_range(0..starts).to_string()).collect::<Vec<_>>()
    };
    let mut flag = || rng.random_bool(if layered { 0.15 } else { 0.5 });
    let rules = Rules {
        hider_may_pass: flag(),
        seekers_may_pass: flag(),
        seekers_block: flag(),
        black_only: vec!["ferry".into()],
        ..Rules::default()
    };
    let setup = Setup {
        name: None,
        board: Arc::new(board.build(layered || rng.random_bool(0.5))),
        hider: if !layered && rng.random_bool(0.4) {
            HiderStart::Any
        } else {
            HiderStart::Among(some(rng, 3))
        },
        seekers: match rng.random_range(0..4) {
            0 if !layered => SeekerStart::Anywhere(count),
            1 => SeekerStart::Among { count, among: (0..starts).map(|vertex| vertex.to_string()).collect() },
            _ => SeekerStart::at(some(rng, count)),
        },
        schedule: Schedule::with_shows(rounds.into(), &[]).unwrap(),
        rules,
    };
    Game::new(setup).unwrap()
}

fn random_formula(
    rng: &mut ChaCha8Rng,
    variables: usize,
    clauses: usize,
    widths: std::ops::RangeInclusive<usize>,
) -> Cnf {
    let literal =
        |rng: &mut ChaCha8Rng| rng.random_range(1..=variables as i32) * if rng.random() { 1 } else { -1 };
    let clause = |_| (0..rng.random_range(widths.clone())).map(|_| literal(rng)).collect();
    Cnf { variables, clauses: (0..clauses).map(clause).collect() }
}

fn is_satisfiable(cnf: &Cnf) -> bool {
    let holds = |bits: u32, literal: i32| (bits >> (literal.abs() - 1) & 1 == 1) == (literal > 0);
    (0..1 << cnf.variables)
        .any(|bits| cnf.clauses.iter().all(|clause| clause.iter().any(|&literal| holds(bits, literal))))
}

/// Whether some play captures by `horizon`, found by trying them all.
fn captures(game: &Game, horizon: Round) -> bool {
    let mut positions: HashSet<_> = game.starting_teams().map(|team| game.opening(team)).collect();
    for _ in 0..horizon {
        let mut next = HashSet::new();
        for position in &positions {
            let Some((_, moved)) = game.hider_moves(position).pop() else { return true };
            let _ = game.seeker_turns(&moved.team, |team, _| {
                let mut team = crate::game::Team::from_slice(team);
                team.sort_unstable();
                next.insert(moved.after_seekers(team));
                ControlFlow::<()>::Continue(())
            });
        }
        positions = next;
    }
    positions.iter().any(|position| position.belief.is_empty())
}

/// The engine's answer, after checking its moves or its refutation.
fn checked_answer(game: &Game, horizon: Round) -> Answer {
    let answer = decide(game, horizon, true, &unlimited()).unwrap();
    match &answer {
        Answer::Survives(proof) => {
            assert_eq!(check(game, horizon, proof.as_ref().unwrap(), &unlimited()), Ok(Ok(())))
        }
        Answer::Captured(moves) => {
            let team = game.team_starting_on(&moves[0]).unwrap();
            if let crate::game::Start::Fixed(fixed) = game.start() {
                assert_eq!(&team, fixed);
            }
            for (&from, &to) in moves.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1])) {
                let mut legal = false;
                game.seeker_steps(&[Seeker::on(from)], 0, |_, after| legal |= after.at() == to);
                assert!(legal, "{game:?}");
            }
            assert!(moves.len() as Round <= horizon + 1);
            assert_eq!(capture_round(game, moves), Some(moves.len() as Round - 1));
        }
    }
    answer
}

#[test]
fn the_engine_agrees_with_trying_every_play() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let (mut won, mut pinned, mut by_lrat) = (0, 0, 0);
    for _ in 0..4000 {
        let game = random_game(&mut rng);
        let horizon = game.schedule().last().unwrap();
        let answer = checked_answer(&game, horizon);
        assert_eq!(matches!(answer, Answer::Captured(_)), captures(&game, horizon), "{game:?}");
        match answer {
            Answer::Survives(Some(proof)) => {
                pinned += usize::from(proof.steps.iter().any(|step| matches!(step, Inference::Pin(_))));
                by_lrat += usize::from(!proof.lrat.is_empty());
            }
            _ => won += 1,
        }
    }
    assert!(won > 300 && pinned > 100 && by_lrat > 100, "{won} won, {pinned} pinned, {by_lrat} by LRAT");
}

#[test]
fn a_board_is_won_when_its_formula_is_satisfiable_and_only_in_the_last_round() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for case in 0..150 {
        let (variables, clauses) = (rng.random_range(1..=7), rng.random_range(1..=20));
        let cnf = random_formula(&mut rng, variables, clauses, if case % 10 == 0 { 0..=4 } else { 2..=3 });
        let game = sat_board(&cnf).unwrap();
        assert_eq!(game.board().len(), variables * (8 * clauses + 4) + 7 * clauses + 1);
        assert_eq!(suits(&game), variables >= LEAST_TEAM, "{cnf:?}");
        let last = game.schedule().last().unwrap();
        match checked_answer(&game, last) {
            Answer::Captured(moves) => {
                assert_eq!(open_doors(&cnf, &read_assignment(&game, &moves[1])), [0; 0])
            }
            Answer::Survives(_) => assert!(!is_satisfiable(&cnf), "{cnf:?}"),
        }
        assert!(matches!(checked_answer(&game, last - 1), Answer::Survives(_)));
    }
}

/// The same game with a few arcs added or dropped, and perhaps another rule.
fn mutated(game: &Game, rng: &mut ChaCha8Rng) -> Game {
    let (old, mut board) = (game.board(), BoardBuilder::default());
    old.vertices().for_each(|vertex| drop(board.vertex(old.name(vertex))));
    for edge in old.edges() {
        let to = if rng.random_bool(0.01) { old.edges().choose(rng).unwrap().to } else { edge.to };
        board.edge(edge.from, to, edge.transport).unwrap();
    }
    let rules = Rules {
        seekers_block: rng.random_bool(0.3),
        seekers_may_pass: rng.random_bool(0.1),
        ..Rules::default()
    };
    Game::new(Setup { board: Arc::new(board.build(true)), rules, ..game.setup().clone() }).unwrap()
}

#[test]
fn splitting_on_cases_stays_exact_on_damaged_boards() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    for _ in 0..300 {
        let (variables, clauses) = (rng.random_range(1..=2), rng.random_range(1..=3));
        let board = sat_board(&random_formula(&mut rng, variables, clauses, 1..=3)).unwrap();
        let game = mutated(&board, &mut rng);
        let last = game.schedule().last().unwrap();
        assert_eq!(
            matches!(checked_answer(&game, last), Answer::Captured(_)),
            captures(&game, last),
            "{game:?}"
        );
    }
}

#[test]
fn a_refutation_outlives_reordering_the_instance() {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    let game = sat_board(&random_formula(&mut rng, 8, 90, 3..=3)).unwrap();
    let last = game.schedule().last().unwrap();
    let Answer::Survives(Some(proof)) = checked_answer(&game, last) else { panic!("it is unsatisfiable") };
    let (mut edges, mut board) = (game.board().edges().to_vec(), BoardBuilder::default());
    edges.shuffle(&mut rng);
    edges
        .iter()
        .for_each(|edge| board.join(game.board().name(edge.from), game.board().name(edge.to)).unwrap());
    let seekers = SeekerStart::at((1..=8).rev().map(|i| format!("x{i}")));
    let reordered =
        Game::new(Setup { board: Arc::new(board.build(true)), seekers, ..game.setup().clone() }).unwrap();
    assert_eq!(check(&reordered, last, &proof, &unlimited()), Ok(Ok(())));
}

#[test]
fn a_large_board_suits_the_engine_only_if_it_leads_one_way() {
    let game = sat_board(&random_formula(&mut ChaCha8Rng::seed_from_u64(7), 40, 220, 3..=3)).unwrap();
    assert!(game.board().len() > QUICK_CELLS && suits(&game));
    let passing = Setup { rules: Rules::cops(), ..game.setup().clone() };
    assert!(!suits(&Game::new(passing).unwrap()));
}

#[test]
fn limits_end_the_work_without_an_answer() {
    // Three seekers on a 9 by 9 grid: small to encode, and far too hard for CaDiCaL.
    let mut board = BoardBuilder::default();
    for (x, y) in (0..9).flat_map(|x| (0..8).map(move |y| (x, y))) {
        board.join(&format!("{x},{y}"), &format!("{x},{}", y + 1)).unwrap();
        board.join(&format!("{y},{x}"), &format!("{},{x}", y + 1)).unwrap();
    }
    let setup = Setup {
        name: None,
        board: Arc::new(board.build(false)),
        hider: HiderStart::Any,
        seekers: SeekerStart::Anywhere(3),
        schedule: Schedule::repeating(&[false], None).unwrap(),
        rules: Rules::cops(),
    };
    let game = Game::new(setup).unwrap();
    assert!(!leads_one_way(game.board()));
    let stop = |horizon, limits: Limits| decide(&game, horizon, true, &limits.start()).unwrap_err();
    assert_eq!(stop(60, Limits::new().time(Duration::from_millis(300))), Stop::Time);
    assert_eq!(stop(Round::MAX, Limits::new().memory(1 << 20)), Stop::Memory);
}
