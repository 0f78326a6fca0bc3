//! The refuges of wide boards, in the solver and in the checker, against a search of every walk.

use rand::RngExt;

use super::*;
use crate::families;
use crate::game::{Position, Seeker, sorted};
use crate::limits::Meter;
use crate::proof::walks::Walks;
use crate::subset::Wide;

#[rstest]
fn a_refuge_gives_only_walks_that_exist(#[values(PLAIN, TICKETS)] kind: Kind) {
    let (mut safe, mut found, mut caught) = (0, 0, 0);
    for seed in seeds(80) {
        let (game, budget, rng) = (random_game(seed, kind), budget(1), &mut testing::rng(seed));
        let board = Arc::new(families::town(40, seed).unwrap());
        let roomy = Game::builder(board, game.schedule().clone())
            .rules(crate::Rules { hider_may_pass: seed % 4 == 0, ..Default::default() });
        let narrow = if seed % 2 == 0 { roomy.seekers(1).build().unwrap() } else { game };
        // The checker keeps refuges only on a board of this size.
        let wide = padded(&narrow, 2050);
        let Workspace { moves, bounds, .. } = Workspace::<Wide>::new(&narrow, &[], &budget).unwrap();
        let (every_walk, with_refuges) = (Walks::new(&narrow), Walks::new(&wide));
        for _ in 0..100 {
            let names = [(); 4].map(|()| narrow.board().name(rng.random_range(narrow.board().vertices())));
            let [ours, theirs] = [&narrow, &wide].map(|game| {
                let [hider, team @ ..] = names.map(|name| game.board().find(name).unwrap());
                let team = sorted(&team.map(Seeker::on)[..game.seeker_count()]);
                Position { team, belief: vec![hider], to_move: Side::Hider, ..game.before_the_start() }
            });
            let left = rng.random_range(1..7);
            let expected = every_walk.is_safe(&ours, left, &budget).unwrap();
            let is_safe = with_refuges.is_safe(&theirs, left, &budget).unwrap();
            // Only on the narrow board does it count the seekers' tickets, which may show more walks.
            assert!(is_safe == expected || expected && narrow.purse_bits() > 0, "seed {seed}");
            let start = bounds.walks.starts(&moves, &moves.node(&ours), left, &mut Meter::new(&budget));
            assert!(start.is_none() || is_safe, "seed {seed}");
            (safe, found, caught) = (
                safe + u32::from(expected),
                found + u32::from(start.is_some()),
                caught + u32::from(!expected),
            );
        }
    }
    assert!(2 * found > safe && safe > 500 && caught > 500, "{found} of {safe}, and {caught}");
}
