use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::game::{HiderStart, Rules, Schedule, Seeker, SeekerStart, Setup};
use crate::graphs::{BoardBuilder, Transport};
use crate::limits::Stop;
use crate::proof::refutation::check;
use crate::reduce::{Cnf, assignment, open_doors, sat_board};
use crate::subset::Bits;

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
            let Some((_, moved)) = game.hider_moves(position).last() else { return true };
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

/// The engine's answer, in slices of so much work, and how many of them it took.
fn decide(game: &Game, horizon: Round, slice: Work, budget: &Budget) -> Result<(Solved, u32), Halt> {
    let mut attempt = Attempt::new(game, horizon, true, budget)?;
    (1..)
        .find_map(|slices| {
            attempt.advance(&budget.allowing(slice)).map(|solved| Some((solved?, slices))).transpose()
        })
        .unwrap()
}

/// The engine's answer, after checking its moves or its refutation.
fn checked_answer(game: &Game, horizon: Round) -> Solved {
    let (answer, _) = decide(game, horizon, Work::MAX, &unlimited()).unwrap();
    match &answer {
        Solved::Survives(proof) => {
            assert_eq!(check(game, horizon, proof.as_ref().unwrap(), &unlimited()), Ok(()))
        }
        Solved::Captured(moves) => {
            assert!(crate::check_moves(game, moves, &Limits::new()).unwrap() <= horizon, "{game:?}");
        }
    }
    answer
}

#[test]
fn a_search_in_many_slices_gives_the_same_refutation_each_time_and_it_checks() {
    let game = Game::builder(crate::families::grid(4, 4).unwrap(), Schedule::showing(6, &[]).unwrap());
    let game = game.seekers_at([0, 15]).rules(Rules::cops()).build().unwrap();
    let refute = || match decide(&game, 6, 20_000, &unlimited()).unwrap() {
        (Solved::Survives(Some(proof)), slices) => (proof, slices),
        other => panic!("{other:?}"),
    };
    let (proof, slices) = refute();
    assert!(slices > 3, "{slices}");
    assert_eq!(check(&game, 6, &proof, &unlimited()), Ok(()));
    assert_eq!(refute(), (proof, slices));
}

#[test]
fn a_model_that_does_not_replay_is_a_fault() {
    let game = Game::builder(crate::families::path(3).unwrap(), Schedule::showing(2, &[]).unwrap());
    let game = game.rules(Rules::cops()).build().unwrap();
    let workspace = Workspace::<Bits<1>>::new(&game, &[], &unlimited()).unwrap();
    let replayed = |line: [Vertex; 3]| replay(&workspace, &line.map(|at| vec![at]), 2, &unlimited());
    for (line, cause) in [([0, 2, 1], "breaks the rules"), ([0, 0, 0], "do not catch the hider")] {
        let error = replayed(line).unwrap_err().stop().unwrap_err();
        assert!(error.kind() == crate::ErrorKind::Internal && error.cause().contains(cause), "{error}");
    }
    assert_eq!(replayed([0, 1, 2]), Ok(Bracket::by(2)));
}

#[test]
fn the_engine_agrees_with_trying_every_play() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let (mut won, mut pinned, mut by_lrat) = (0, 0, 0);
    for _ in 0..4000 {
        let game = random_game(&mut rng);
        let horizon = game.schedule().last().unwrap();
        let answer = checked_answer(&game, horizon);
        assert_eq!(matches!(answer, Solved::Captured(_)), captures(&game, horizon), "{game:?}");
        match answer {
            Solved::Survives(Some(proof)) => {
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
        let last = game.schedule().last().unwrap();
        assert_eq!(suits(&game, last), variables >= LEAST_TEAM, "{cnf:?}");
        match checked_answer(&game, last) {
            Solved::Captured(moves) => {
                let first = game.opening(moves[1].iter().map(|&at| Seeker::on(at)).collect());
                assert_eq!(open_doors(&cnf, &assignment(&game, &first)), [0; 0])
            }
            Solved::Survives(_) => assert!(!is_satisfiable(&cnf), "{cnf:?}"),
        }
        assert!(matches!(checked_answer(&game, last - 1), Solved::Survives(_)));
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
            matches!(checked_answer(&game, last), Solved::Captured(_)),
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
    let Solved::Survives(Some(proof)) = checked_answer(&game, last) else { panic!("it is unsatisfiable") };
    let (mut edges, mut board) = (game.board().edges().to_vec(), BoardBuilder::default());
    edges.shuffle(&mut rng);
    edges
        .iter()
        .for_each(|edge| board.join(game.board().name(edge.from), game.board().name(edge.to)).unwrap());
    let seekers = SeekerStart::at((1..=8).rev().map(|i| format!("x{i}")));
    let reordered =
        Game::new(Setup { board: Arc::new(board.build(true)), seekers, ..game.setup().clone() }).unwrap();
    assert_eq!(check(&reordered, last, &proof, &unlimited()), Ok(()));
}

#[test]
fn a_large_board_suits_the_engine_only_if_it_leads_one_way() {
    let game = sat_board(&random_formula(&mut ChaCha8Rng::seed_from_u64(7), 40, 220, 3..=3)).unwrap();
    assert!(game.board().len() > QUICK_CELLS && suits(&game, 442));
    let passing = Setup { rules: Rules::cops(), ..game.setup().clone() };
    assert!(!suits(&Game::new(passing).unwrap(), 442));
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
    let stop = |horizon, limits: Limits| {
        decide(&game, horizon, Work::MAX, &limits.start()).unwrap_err().stop().unwrap()
    };
    assert_eq!(stop(60, Limits::new().time(Duration::from_millis(300))), Stop::Time);
    assert_eq!(stop(Round::MAX, Limits::new().memory(1 << 20)), Stop::Memory);
}
