//! The traps against the all-show table, in the solver and in the checker.

use rand::RngExt;

use super::bounds::with_bounds;
use super::symmetry::{claim, cops};
use super::*;
use crate::families;
use crate::game::{FOREVER, Seeker, Team};
use crate::limits::Meter;
use crate::proof::certificate::Escape;
use crate::solve::bounds::Eviction;

#[rstest]
fn the_traps_say_what_the_table_does(#[values(PLAIN, TICKETS, CROWDED, ENDLESS)] kind: Kind) {
    let (mut safe, mut caught) = (0, 0);
    for seed in seeds(100) {
        let (game, budget, rng) = (random_game(seed, kind), budget(1), &mut testing::rng(seed));
        if game.seeker_count() == 0 {
            continue;
        }
        let Workspace { moves, mut bounds, .. } = Workspace::<Bits<1>>::new(&game, &[], &budget).unwrap();
        for _ in 0..6 {
            bounds.begin_all_show(&moves, &budget).unwrap().deepen(Eviction::Never, &budget).unwrap();
            // Each slice is too short for a round.
            while bounds
                .begin_traps(&moves, &budget)
                .unwrap()
                .deepen(&moves, &budget.allowing(30_000))
                .is_err()
            {}
        }
        let (table, traps) = (bounds.all_show.unwrap(), bounds.traps.unwrap());
        for _ in 0..200 {
            let mut vertex = || rng.random_range(game.board().vertices());
            let (hider, team) =
                (vertex(), Team::from_iter((0..game.seeker_count()).map(|_| Seeker::on(vertex()))));
            let left = [0, 1, 2, 3, 6, FOREVER][rng.random_range(0..6)];
            if let Some(expected) =
                table.safe(&team, &moves.only(hider), left).filter(|_| traps.answer_for(left))
            {
                let found = traps.first_safe(&team, [hider].into_iter(), left, &mut Meter::new(&budget));
                assert_eq!(found, crate::subset::Set::first(&expected), "seed {seed}");
                *if found.is_some() { &mut safe } else { &mut caught } += 1;
            }
        }
    }
    assert!(safe > 500 && caught > 500, "{safe} and {caught}");
}

/// Every round is claimed in turn, with too few rounds of traps and with enough.
#[rstest]
fn the_checker_accepts_traps_where_it_accepts_the_table(
    #[values(PLAIN, TICKETS, CROWDED, ENDLESS)] kind: Kind,
) {
    let (mut accepted, mut refused) = (0, 0);
    for seed in seeds(150) {
        let game = random_game(seed, kind);
        for last in (1..=4).map(Some).chain([None]).filter(|_| game.seeker_count() > 0) {
            let schedule = Schedule::repeating(game.schedule().pattern(), last).unwrap();
            let Ok(game) = game.to_builder().schedule(schedule).build() else { continue };
            for rounds in [1, 3, 200] {
                let escapes = [
                    Escape { traps: rounds, ..Escape::default() },
                    Escape { all_show: rounds, ..Escape::default() },
                ];
                let [found, expected] =
                    escapes.map(|escape| check_within(&game, &claim(&game, escape), &budget(1)).is_ok());
                // The traps may settle a little later than the table.
                let is_short = u64::from(rounds) < last.unwrap_or(200);
                assert!(
                    found == expected || is_short && expected,
                    "seed {seed}: {rounds} rounds for {last:?}"
                );
                *if found { &mut accepted } else { &mut refused } += 1;
            }
        }
    }
    assert!(accepted > 100 && refused > 100, "{accepted} and {refused}");
}

#[rstest]
fn the_search_agrees_with_plain_under_the_traps(#[values(PLAIN, TICKETS, ENDLESS)] kind: Kind) {
    let mut leant = 0;
    for seed in seeds(150) {
        let (game, budget) = (random_game(seed, kind), budget(1));
        // This seed brings no table.
        let mut solver = with_bounds(&game, 3, &budget);
        assert_eq!(
            solver.import(false, Record::Traps(1 + seed as u32 % 8), &budget),
            Ok(game.seeker_count() > 0)
        );
        solver.run(&Goal::LEAST, &budget).unwrap();
        let (certificate, _) = solver.certifier().certificate(&budget).unwrap();
        assert_eq!(
            check_within(&game, &certificate, &budget).unwrap().verdict,
            plain(&game).verdict,
            "seed {seed}"
        );
        leant += u32::from(certificate.0.escape.is_some_and(|escape| escape.traps > 0));
    }
    assert!(leant > 0);
}

#[test]
fn traps_decide_a_board_that_no_table_fits() {
    let found = proved(&cops(families::cubic(3000, 1).unwrap(), 2), Engine::Table, 2);
    assert!(found.winner == Some(Side::Hider) && found.certificate.unwrap().0.escape.unwrap().traps > 0);
}
