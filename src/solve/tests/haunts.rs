//! The haunts against the plain engine, and against the checker's own tables of them.

use rand::RngExt;
use rand::seq::IndexedMutRandom;

use super::forgeries::{neighbour, rejects};
use super::symmetry::claim;
use super::*;
use crate::families;
use crate::game::Rules;
use crate::graphs::Vertex;
use crate::proof::certificate::Escape;
use crate::solve::bounds::{Haunt, Surroundings};

/// Random haunts claim each round in turn. The last is the whole board, which is the all-show table.
#[rstest]
fn no_haunt_outlasts_the_capture(#[values(PLAIN, TICKETS, CROWDED)] kind: Kind) {
    let (mut accepted, mut refused) = (0, 0);
    for seed in seeds(200) {
        let (game, budget, rng) = (random_game(seed, kind), budget(1), &mut testing::rng(seed));
        let capture = plain(&game).capture_round;
        for through in
            (1..=game.last_round_with(game.before_the_start().reserve)).filter(|_| game.seeker_count() > 0)
        {
            let schedule = Schedule::repeating(game.schedule().pattern(), Some(through.into())).unwrap();
            let (game, is_caught) = (
                game.to_builder().schedule(schedule).build().unwrap(),
                capture.is_some_and(|round| round <= through),
            );
            let holds = |escape| check_within(&game, &claim(&game, escape), &budget).is_ok();
            let some =
                |odds| Vec::from_iter(game.board().vertices().filter(|&at| at == 0 || rng.random_bool(odds)));
            let [first, second, whole] = [0.3, 0.6, 1.0].map(some);
            let [first, second] =
                [first, second].map(|haunt| (haunt, rng.random_range(1..=game.seeker_count())));
            let whole = (whole, game.seeker_count());
            let around = Surroundings::new(&game);
            let tables = [&first, &second]
                .map(|(haunt, crowd)| Haunt::new(&around, haunt.clone(), *crowd, through, &budget).unwrap());
            let saves = game.starting_teams().all(|team| {
                let team: Vec<Vertex> = team.iter().map(|seeker| seeker.at()).collect();
                tables.iter().any(|table| table.saves(&team))
            });
            let found = holds(Escape { haunts: vec![first, second], ..Escape::default() });
            // The checker lets seekers who must start apart start together.
            assert!(
                !(saves && is_caught) && (found == saves || kind.tickets && saves),
                "seed {seed}, round {through}"
            );
            let whole = holds(Escape { haunts: vec![whole], ..Escape::default() });
            assert!(whole >= found && !(whole && is_caught), "seed {seed}, round {through}");
            assert!(
                kind.tickets || whole == holds(Escape { all_show: through, ..Escape::default() }),
                "seed {seed}"
            );
            *if found { &mut accepted } else { &mut refused } += 1;
        }
    }
    assert!(accepted > 20 && refused > 20, "{accepted} and {refused}");
}

#[test]
fn haunts_find_the_least_round_and_no_forged_one_passes() {
    let (mut listed, mut refused) = (0, 0);
    for seed in seeds(30) {
        let rng = &mut testing::rng(seed);
        let rules = Rules { hider_may_pass: rng.random(), seekers_block: rng.random(), ..Rules::cops() };
        let game = Game::builder(families::town(24, seed).unwrap(), Schedule::repeat("s", Some(12)).unwrap())
            .rules(rules);
        let game = if seed % 2 == 0 { game.seekers(3) } else { game.seekers_at([0, 1, 2]) }.build().unwrap();
        let truth = solve(&game, &Options::new().engine(Engine::Table), &limits(1)).unwrap();
        let without = vec![Technique::Opening, Technique::Table, Technique::Traps];
        let found = proved_with(&game, Options { without, ..Options::new() }, 1 + seed as usize % 2);
        assert_eq!(found.verdict, truth.verdict, "seed {seed}");
        let Certificate(genuine) = found.certificate.unwrap();
        if genuine.escape.as_ref().is_none_or(|escape| escape.haunts.is_empty()) {
            continue;
        }
        let (mut longer, mut smaller) = (genuine.clone(), genuine.clone());
        longer.escape.as_mut().unwrap().through = truth.capture_round;
        assert!(rejects(&game, &truth, longer), "seed {seed}");
        smaller.escape.as_mut().unwrap().haunts.choose_mut(rng).unwrap().0.clear();
        (listed, refused) = (listed + 1, refused + u32::from(rejects(&game, &truth, smaller)));
        if let Some(other) = neighbour(&game, rng) {
            rejects(&other, &solve(&other, &Options::new(), &limits(1)).unwrap(), genuine);
        }
    }
    assert!(listed >= 5 && refused > 0, "{refused} refusals for {listed} proofs");
}
