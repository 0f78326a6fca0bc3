//! The segment tables on boards with room away from the seekers, in games with no last round, and as
//! the last word on a game.

use rand::RngExt;

use super::*;
use crate::families;
use crate::game::Rules;
use crate::proof::certificate::{Cut, Document, Escape};

fn holds(game: &Game, cut: Cut) -> bool {
    let escape = Escape { segments: vec![cut], ..Escape::default() };
    let claim = Certificate(Document { escape: Some(escape), ..Document::new(Side::Hider) });
    check_within(game, &claim, &budget(1)).is_ok()
}

/// Each start is held to a search that has no table, and to the checker's own table.
#[rstest]
fn a_table_that_cuts_no_run_is_the_value_of_each_start(
    #[values("hs", "hhs", "hhhs", "hhhhs")] pattern: &str,
) {
    let (mut safe, mut caught) = (0, 0);
    for seed in seeds(12) {
        let (rng, budget) = (&mut testing::rng(seed), budget(1));
        let board = [families::cubic(18, seed), families::town(20, seed), families::grid(4, 5)];
        let board = board.into_iter().nth(seed as usize % 3).unwrap().unwrap();
        let [hider_may_pass, seekers_may_pass, seekers_block] =
            [0.5, 0.7, 0.7].map(|odds| rng.random_bool(odds));
        let transport_visible = seed % 4 == 3;
        let rules =
            Rules { hider_may_pass, seekers_may_pass, seekers_block, transport_visible, ..Rules::default() };
        let cut = Cut { through: 6, stretch: 4 };
        let game = Game::builder(board, Schedule::repeat(pattern, Some(cut.through)).unwrap()).rules(rules);
        let anywhere = game.clone().seekers(2).build().unwrap();
        let [mut tabled, searched] =
            [(); 2].map(|()| Workspace::<Bits<1>>::new(&anywhere, &[], &budget).unwrap());
        tabled.bounds.add_segments(&tabled.moves, cut, &budget).unwrap();
        for sample in 0..200 {
            let [hider, first, second] = [(); 3].map(|()| rng.random_range(anywhere.board().vertices()));
            let name = |vertex| anywhere.board().name(vertex).to_owned();
            let seekers = [first, second].map(|at| crate::game::SeekerSetup { at: name(at), tickets: None });
            let (hider, seekers) = (HiderStart::Among(vec![name(hider)]), SeekerStart::At(seekers.into()));
            let Ok(game) = Game::new(Setup { hider, seekers, ..anywhere.setup().clone() }) else { continue };
            let opening = game.opening(game.starting_teams().next().unwrap());
            let lasts = |(_, after)| {
                search::decide(&searched, &after, cut.through, &budget).unwrap().capture_by().is_none()
            };
            let (survives, node) = (game.hider_turns(&opening).any(lasts), tabled.moves.node(&opening));
            let found = tabled.bounds.segments.safe(0, &node.team, &node.set, cut.through);
            assert_eq!(found.is_some(), survives, "seed {seed}: {opening:?}");
            assert!(sample >= 8 || holds(&game, cut) == survives, "seed {seed}: {opening:?}");
            (safe, caught) = (safe + u32::from(survives), caught + u32::from(!survives));
        }
    }
    assert!(safe > 200 && caught > 200, "{safe} and {caught}");
}

#[rstest]
fn only_a_layer_that_comes_again_lasts_for_ever(#[values(ENDLESS, ENDLESS_TICKETS)] kind: Kind) {
    let (mut accepted, mut too_short) = (0, 0);
    for seed in seeds(200) {
        let (game, budget) = (random_game(seed, kind), budget(1));
        let (survives, mut so_far) = (plain(&game).winner == Some(Side::Hider), false);
        for through in [1, 2, 3, 4, 5, 6, 7, 60] {
            let cut = Cut { through, stretch: 1 + seed as u32 % 3 };
            if cut.allowed(&game).is_err() {
                break;
            }
            let Workspace { moves, mut bounds, .. } = Workspace::<Bits<1>>::new(&game, &[], &budget).unwrap();
            bounds.add_segments(&moves, cut, &budget).unwrap();
            let safe = game.starting_teams().all(|team| {
                let node = moves.node(&game.opening(team));
                bounds.segments.safe(0, &node.team, &node.set, crate::game::FOREVER).is_some()
            });
            assert!(safe == holds(&game, cut) && (survives || !safe), "seed {seed}: {cut:?}");
            too_short += u32::from(safe && !so_far && through > 2);
            so_far |= safe;
        }
        accepted += u32::from(so_far);
    }
    assert!(accepted > 10 && too_short > 5, "{accepted} and {too_short}");
}

/// The idle vertices spread each set over all its words, and fill the batches of a pass.
#[rstest]
fn no_width_changes_a_table(#[values(100, 150, 200, 300)] vertices: usize) {
    let (mut safe, mut caught) = (0, 0);
    for seed in seeds(10) {
        let most_seekers = if vertices == 100 && seed % 2 == 0 { 3 } else { 2 };
        let narrow = random_game(seed, Kind { most_seekers, tickets: seed % 3 == 0, ..PLAIN });
        let (wide, rng) = (padded(&narrow, vertices - narrow.board().len()), &mut testing::rng(seed));
        let cut = Cut { through: narrow.schedule().last().unwrap(), stretch: 1 + seed as u32 % 3 };
        if cut.allowed(&narrow).is_err() {
            continue;
        }
        let [ours, theirs] = [&narrow, &wide].map(|game| {
            let mut workspace = Workspace::<Bits<8>>::new(game, &[Technique::Symmetry], &budget(2)).unwrap();
            workspace.bounds.add_segments(&workspace.moves, cut, &budget(2)).unwrap();
            workspace
        });
        for _ in 0..300 {
            let places = [(); 4].map(|()| narrow.board().name(rng.random_range(narrow.board().vertices())));
            let round = rng.random_range(0..cut.through);
            let [expected, found] = [&ours, &theirs].map(|Workspace { moves, bounds, .. }| {
                let [hider, team @ ..] = places.map(|name| moves.game.board().find(name).unwrap());
                let team = &team.map(crate::game::Seeker::on)[..narrow.seeker_count()];
                bounds.segments.safe(round, team, &moves.only(hider), cut.through - round).is_some()
            });
            assert_eq!(found, expected, "seed {seed}");
            (safe, caught) = (safe + u32::from(found), caught + u32::from(!found));
        }
    }
    assert!(safe > 100 && caught > 100, "{safe} and {caught}");
}

/// With no moves wanted, the all-show table keeps two layers.
#[rstest]
fn a_verdict_alone_is_the_same_verdict(#[values(PLAIN, TICKETS, ENDLESS)] kind: Kind) {
    for seed in seeds(300) {
        let game = random_game(seed, kind);
        let truth = plain(&game);
        for engine in [Engine::Auto, Engine::Table] {
            let found = solve(&game, &past_the_opening(engine), &limits(1)).unwrap();
            assert_sound(&found, &truth, format_args!("{engine}, seed {seed}"));
            let is_exact = game.schedule().always_shows() && !kind.tickets || engine == Engine::Auto;
            assert!(!is_exact || found.verdict == truth.verdict, "{engine}, seed {seed}");
        }
    }
}
