use rstest::rstest;

use super::*;
use crate::limits::Limits;
use crate::proof::check;
use crate::solve::solve;
use crate::testing::{Kind, random_game, with_a_variant};

/// Runs the parts for which `present` holds, each in a solver of its own, and merges them.
fn merged(split: &Split, present: impl Fn(usize) -> bool) -> Outcome {
    let budget = Limits::new().threads(1).start();
    let (mut merger, mut records) = (Merger::new(split), Vec::new());
    for part in (1..=split.parts).filter(|&part| present(part)) {
        let (mut progress, mut solver) = (split.fresh_progress(part), split.solver(&budget).unwrap());
        split.run_part(part, &mut progress, &mut solver, &budget, |_, _| {}).unwrap();
        assert!(progress.finished && split.fits(part, &progress));
        merger.add(part, &progress);
        let mut keep = |relaxed, record| {
            records.push((relaxed, record));
            Ok(())
        };
        solver.export(&mut keep).unwrap();
    }
    let parts = |whole: &mut Solver| {
        for (relaxed, record) in records.clone() {
            assert!(whole.import(relaxed, record, &budget)?);
        }
        Ok(())
    };
    match merger.outcome(&budget) {
        open if open.winner.is_none() => open,
        _ => merger.certify(&parts, &budget).unwrap(),
    }
}

#[rstest]
fn the_parts_prove_what_the_plain_engine_finds(
    #[values(Some(6), None)] most_rounds: Option<usize>,
    #[values(false, true)] tickets: bool,
) {
    let (limits, mut undecided) = (Limits::new().threads(1), 0);
    let games = if most_rounds.is_some() { 200 } else { 40 };
    for seed in 0..games {
        let game = random_game(seed, Kind { most_vertices: 8, most_seekers: 2, most_rounds, tickets });
        let game = if seed % 4 == 1 { with_a_variant(&game, seed) } else { game };
        let plain = solve(&game, &Options::new().engine(Engine::Plain), &limits).unwrap();
        let (parts, decide) = ([1, 2, 3, 5, 12][seed as usize % 5], seed % 3 == 0);
        let split = Split::plan(game.clone(), parts, decide).unwrap();
        let (whole, half) = (merged(&split, |_| true), merged(&split, |part| part % 2 == 0));
        assert_eq!(whole.winner, plain.winner, "seed {seed}");
        assert!(decide || whole.capture_round == plain.capture_round, "seed {seed}");
        undecided += u64::from(half.winner.is_none());
        for found in [whole, half] {
            let truth = plain.capture_round.unwrap_or(FOREVER);
            assert!(found.capture_by.is_none_or(|round| truth <= round), "seed {seed}");
            assert!(found.safe_through.is_none_or(|round| round < truth), "seed {seed}");
            if found.winner.is_some() {
                assert_eq!(found.winner, plain.winner, "seed {seed}");
                let certificate =
                    found.certificate.unwrap_or_else(|| panic!("seed {seed}: {:?}", found.stopped));
                let proved =
                    check(&game, &certificate, &limits).unwrap_or_else(|why| panic!("seed {seed}: {why}"));
                assert!(
                    found.capture_round.is_none_or(|round| proved.capture_round() == Some(round)),
                    "seed {seed}"
                );
            }
        }
    }
    assert!(undecided >= games / 10, "only {undecided} games need their missing parts");
}
