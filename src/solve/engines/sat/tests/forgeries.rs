//! Real refutations, damaged or offered for another game.

use rstest::rstest;

use super::*;

/// The board of an unsatisfiable formula that takes both pins and a search, and its refutation.
fn refuted_board() -> (Game, Round, Refutation) {
    let signs = |bits: i32| (1..=3).map(|i| if bits >> (i - 1) & 1 == 1 { i } else { -i }).collect();
    let game = sat_board(&Cnf { variables: 3, clauses: (0..8).map(signs).collect() }).unwrap();
    let Solved::Survives(Some(proof)) = checked_answer(&game, 18) else { panic!("it is unsatisfiable") };
    (game, 18, proof)
}

fn sets(proof: &mut Refutation, step: usize) -> &mut Vec<(Round, Vec<String>)> {
    let Inference::Landmarks { sets, .. } = &mut proof.steps[step] else { panic!("it lists landmarks") };
    sets
}

/// Puts `line`, after the right number, in place of the whole LRAT proof.
fn only_line(proof: &mut Refutation, line: &str) {
    proof.lrat = format!("{} {line}", proof.lrat.split(' ').next().unwrap());
}

#[rstest]
#[case::shrunk_landmark(|proof: &mut Refutation| drop(sets(proof, 0)[0].1.pop()), "no sure escape")]
#[case::unknown_vertex(|proof: &mut Refutation| sets(proof, 0)[0].1.push("?".into()), "no seeker can be on")]
#[case::late_round(|proof: &mut Refutation| sets(proof, 0)[0].0 = Round::MAX, "the proof ends with round 18")]
#[case::short_pin(|proof: &mut Refutation| proof.steps[1] = Inference::Pin(vec![0, 1]), "there are 3 seekers")]
#[case::overlap(|proof: &mut Refutation| proof.steps[1] = Inference::Pin(vec![0, 1, 1]), "overlap")]
#[case::unproved(|proof: &mut Refutation| proof.steps[1] = Inference::Pin(vec![0, 1, 3]), "not proved")]
#[case::two_rounds(|proof: &mut Refutation| proof.steps.push(Inference::Pin(vec![0, 1, 4])), "of rounds 18 and")]
#[case::unpinned_split(|proof: &mut Refutation| drop(proof.steps.remove(1)), "in no pin")]
#[case::no_steps(|proof: &mut Refutation| proof.steps.clear(), "LRAT line 1")]
#[case::no_lrat(|proof: &mut Refutation| proof.lrat.clear(), "does not reach the empty clause")]
#[case::no_hints(|proof: &mut Refutation| only_line(proof, "0 0"), "no conflict")]
#[case::later_hint(|proof: &mut Refutation| only_line(proof, "0 99999999999 0"), "no earlier clause")]
#[case::rat_hint(|proof: &mut Refutation| only_line(proof, "2 0 -1 0"), "no earlier clause")]
#[case::new_variable(|proof: &mut Refutation| only_line(proof, "-9223372036854775808 0 0"), "no literal")]
#[case::cut_short(|proof: &mut Refutation| only_line(proof, "0 1"), "expected")]
fn a_forgery_is_rejected_for_its_flaw(#[case] forge: fn(&mut Refutation), #[case] flaw: &str) {
    let (game, horizon, mut proof) = refuted_board();
    forge(&mut proof);
    let reason = check(&game, horizon, &proof, &unlimited()).unwrap_err().to_string();
    assert!(reason.contains(flaw), "{reason}");
}

#[test]
fn a_refutation_says_nothing_of_a_game_with_a_show() {
    let (game, horizon, proof) = refuted_board();
    let shown =
        Game::new(Setup { schedule: Schedule::with_shows(18, &[3]).unwrap(), ..game.setup().clone() });
    assert!(
        check(&shown.unwrap(), horizon, &proof, &unlimited())
            .unwrap_err()
            .to_string()
            .contains("does not support shows")
    );
}

fn damage(proof: &mut Refutation, game: &Game, rng: &mut ChaCha8Rng) {
    let name = game.board().name(rng.random_range(game.board().vertices())).to_owned();
    let (number, kind) = (rng.random_range(0..8), rng.random_range(0..6));
    match (proof.steps.choose_mut(rng), kind) {
        (Some(Inference::Landmarks { split, .. }), 0) => *split = Some(number),
        (Some(Inference::Landmarks { sets, .. }), 1) => drop(sets.choose_mut(rng).unwrap().1.pop()),
        (Some(Inference::Landmarks { sets, .. }), 2) => sets.choose_mut(rng).unwrap().1.push(name),
        (Some(Inference::Landmarks { sets, .. }), 3) => sets.choose_mut(rng).unwrap().0 = number as Round,
        (Some(Inference::Pin(numbers)), 0..=3) => *numbers.choose_mut(rng).unwrap() = number,
        _ => {
            let mut words: Vec<String> = proof.lrat.split(' ').map(str::to_owned).collect();
            *words.choose_mut(rng).unwrap() = rng.random_range(-60..200).to_string();
            proof.lrat = words.join(" ");
        }
    }
}

/// Each formula is one literal away from an unsatisfiable one, so its board has almost the same CNF.
#[test]
fn no_forgery_refutes_a_board_that_the_seekers_win() {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    let mut tried = 0;
    while tried < 4000 {
        let mut cnf = random_formula(&mut rng, 3, 6, 1..=2);
        let Solved::Survives(Some(proof)) = checked_answer(&sat_board(&cnf).unwrap(), 14) else {
            continue;
        };
        cnf.clauses.choose_mut(&mut rng).unwrap()[0] *= -1;
        let game = sat_board(&cnf).unwrap();
        for damages in (0..100).filter(|_| is_satisfiable(&cnf)) {
            let mut forged = proof.clone();
            (0..damages % 4).for_each(|_| damage(&mut forged, &game, &mut rng));
            assert!(check(&game, 14, &forged, &unlimited()).is_err(), "{cnf:?} {forged:?}");
            tried += 1;
        }
    }
}

/// A forger who adds any step that the checker takes, and then has CaDiCaL refute what is left.
#[test]
fn no_steps_that_the_checker_accepts_lose_a_winning_play() {
    use crate::proof::refutation::{Deduction, Landmark};

    let (mut rng, budget) = (ChaCha8Rng::seed_from_u64(6), unlimited());
    let mut pins = 0;
    for _ in 0..1500 {
        let game = random_game(&mut rng);
        let horizon = game.schedule().last().unwrap();
        if !captures(&game, horizon) {
            continue;
        }
        let unrolled = Unrolled::new(&game, horizon, usize::MAX, &budget).unwrap();
        let mut deduction = Deduction::new(&unrolled, &budget).unwrap();
        for _ in 0..200 {
            let round = rng.random_range(0..=horizon);
            let cells = unrolled.seekers.round(round).filter(|_| rng.random_bool(0.4)).collect();
            let known = deduction.proved() + 1;
            let split = rng.random_bool(0.5).then(|| rng.random_range(0..known));
            let _ = deduction.prove(split, vec![Landmark { round, cells }]);
            let numbers: Vec<_> = (0..game.seeker_count()).map(|_| rng.random_range(0..known)).collect();
            pins += usize::from(deduction.pin(&numbers).is_ok());
        }
        assert!(!deduction.facts.escapes(), "{game:?}");
        let (cnf, _) = encode(&unrolled, &deduction.facts.known, &budget).unwrap();
        let solution = Cadical::new(cnf, false, &budget).unwrap().advance(&budget);
        assert!(matches!(solution, Ok(Some(Solution::Model(_)))), "{game:?}");
    }
    assert!(pins > 1000, "{pins}");
}
