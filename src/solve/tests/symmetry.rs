//! Folded tables against plain ones, and against the checker's own folding.

use rand::RngExt;
use rand::seq::{IndexedMutRandom, SliceRandom};

use super::bounds::with_bounds;
use super::forgeries::{neighbour, rejects};
use super::*;
use crate::families;
use crate::game::{Rules, Seeker, Team};
use crate::graphs::{Board, Vertex};
use crate::proof::certificate::{Cut, Document, Escape, Name};

/// A random game on a ring of copies of a small random board, with its vertices in any order. Each edge
/// goes the same way round from every copy, and on some boards also the other way.
pub(super) fn ring_game(seed: u64, kind: Kind) -> Game {
    let (game, rng) = (random_game(seed, kind), &mut testing::rng(!seed));
    let (size, copies) = [(1, 9), (1, 11), (2, 5), (2, 6), (3, 4)][rng.random_range(0..5)];
    let mut names: Vec<String> = (0..size * copies).map(|name: usize| name.to_string()).collect();
    let mut board = BoardBuilder::default();
    names.iter().for_each(|name| _ = board.vertex(name).unwrap());
    names.shuffle(rng);
    let mirrored = rng.random();
    for edge in 0..size + rng.random_range(0..=1) {
        let (from, to, shift) = (edge % size, rng.random_range(0..size), rng.random_range(1..copies));
        let by = ["taxi", "bus", "taxi", "ferry"][edge];
        for copy in 0..copies {
            for shift in [shift, copies - shift].into_iter().take(if mirrored { 2 } else { 1 }) {
                board
                    .join_by(&names[copy * size + from], &names[(copy + shift) % copies * size + to], by)
                    .unwrap();
            }
        }
    }
    let setup = Setup { board: Arc::new(board.build(game.board().is_directed())), ..game.setup().clone() };
    let game = Game::new(setup).ok().filter(|game| game.seeker_count() >= 2);
    game.unwrap_or_else(|| ring_game(rng.random(), kind))
}

fn generators(game: &Game) -> Vec<Vec<Vertex>> {
    let Workspace { moves, mut bounds, .. } = Workspace::<Bits<2>>::new(game, &[], &budget(1)).unwrap();
    bounds.fold(&moves, &budget(1)).unwrap().generators.clone()
}

pub(super) fn cops(board: Board, seekers: usize) -> Game {
    let game = Game::builder(board, Schedule::repeat("s", None).unwrap());
    game.rules(Rules::cops()).seekers(seekers).build().unwrap()
}

#[rstest]
#[case::torus(families::torus(6, 9), 1)]
#[case::cube(families::hypercube(6), 1)]
#[case::robertson(families::robertson(), 3)]
#[case::grid(families::grid(9, 9), 15)]
#[case::complete_bipartite(families::complete_bipartite(9, 12), 2)]
#[case::two_rings(families::generalized_petersen(11, 2), 2)]
#[case::regular_but_rigid(families::cubic(60, 1), 60)]
#[case::too_little_to_gain(families::path(30), 30)]
fn the_orbits_are_found(#[case] board: Result<Board, crate::Error>, #[case] orbits: usize) {
    let game = cops(board.unwrap(), 4);
    let mut joined = disjoint::DisjointSet::with_len(game.board().len());
    for map in generators(&game) {
        map.iter().enumerate().for_each(|(from, &to)| _ = joined.join(from, to as usize));
    }
    assert_eq!(joined.sets().len(), orbits);
}

#[rstest]
fn a_folded_table_has_the_sets_of_a_plain_one(#[values(PLAIN, TICKETS, CROWDED)] kind: Kind) {
    let (mut folded, mut safe) = (0, 0);
    for seed in seeds(60) {
        let (game, budget, rng) = (ring_game(seed, kind), budget(2), &mut testing::rng(seed));
        let Some(through @ 1..) = game.last_round() else { continue };
        let cut = [1 + seed as u32 % 3, 1].map(|stretch| Cut { through, stretch });
        let cut = cut.into_iter().find(|cut| cut.allowed(&game).is_ok()).unwrap();
        let [ours, plain] = [&[][..], &[Technique::Symmetry]].map(|without| {
            let Workspace { moves, mut bounds, .. } =
                Workspace::<Bits<1>>::new(&game, without, &budget).unwrap();
            bounds.add_segments(&moves, cut, &budget).unwrap();
            let table = bounds.begin_all_show(&moves, &budget).unwrap();
            (0..through).for_each(|_| table.deepen(crate::solve::bounds::Eviction::Never, &budget).unwrap());
            bounds
        });
        assert!(plain.folding().unwrap().generators.is_empty());
        folded += u32::from(!ours.folding().unwrap().generators.is_empty());
        for _ in 0..300 {
            let mut vertex = || rng.random_range(game.board().vertices());
            let team: Team = (0..game.seeker_count()).map(|_| Seeker::on(vertex())).collect();
            let belief = crate::subset::Set::of(game.board().len(), [(); 5].map(|()| vertex()));
            let round = rng.random_range(0..through);
            let [found, expected] = [&ours, &plain].map(|bounds| {
                let shown = bounds.all_show.as_ref().unwrap().safe(&team, &belief, through - round);
                (shown, bounds.segments.safe(round, &team, &belief, through - round))
            });
            assert_eq!(found, expected, "seed {seed}");
            safe += u32::from(found.1.is_some());
        }
    }
    assert!(folded >= 30 && safe > 1000, "{folded} tables were folded, and {safe} positions safe");
}

#[rstest]
fn folding_changes_no_answer_and_no_forged_symmetry_passes(#[values(PLAIN, TICKETS, ENDLESS)] kind: Kind) {
    let (mut listed, mut refused) = (0, 0);
    for seed in seeds(60) {
        let (game, rng) = (ring_game(seed, Kind { most_seekers: 2, ..kind }), &mut testing::rng(seed));
        let (truth, mut solver) = (plain(&game), with_bounds(&game, seed, &budget(1)));
        assert_eq!(value(&proved(&game, Engine::Auto, 2)), value(&truth), "seed {seed}");
        solver.run(&Goal::LEAST, &budget(1)).unwrap();
        let (genuine, _) = solver.certifier().certificate(&budget(1)).unwrap();
        assert_eq!(check_within(&game, &genuine, &budget(2)).unwrap().verdict, truth.verdict, "seed {seed}");
        let mut forged = genuine.0.clone();
        let Some(cycles) = forged.escape.as_mut().and_then(|escape| escape.symmetries.choose_mut(rng)) else {
            continue;
        };
        listed += 1;
        cycles.choose_mut(rng).unwrap().pop();
        refused += u32::from(rejects(&game, &truth, forged));
        if let Some(other) = neighbour(&game, rng) {
            refused += u32::from(rejects(&other, &plain(&other), genuine.0));
        }
    }
    assert!(listed >= 10 && refused >= listed / 2, "{refused} refusals for {listed} proofs");
}

/// A claim that the hider wins by `escape` alone, with `symmetries` in the board's own numbering.
pub(super) fn claim(game: &Game, escape: Escape) -> Certificate {
    let vertices = game.board().vertices().map(|vertex| Name(game.board().name(vertex).into())).collect();
    Certificate(Document { vertices, escape: Some(escape), ..Document::new(Side::Hider) })
}

/// The starts are not symmetric, so the checker must read each through its fold.
#[rstest]
fn symmetries_do_not_change_what_the_checker_accepts(#[values(PLAIN, TICKETS, CROWDED)] kind: Kind) {
    let (mut accepted, mut refused) = (0, 0);
    for seed in seeds(80) {
        let game = ring_game(seed, kind);
        let cycle = |map: &Vec<Vertex>, first: Vertex| {
            let onward =
                std::iter::successors(Some(first), |&at| Some(map[at as usize]).filter(|&to| to != first));
            Some(onward.collect::<Vec<_>>()).filter(|cycle| cycle.iter().min() == Some(&first))
        };
        let cycles = |map| game.board().vertices().filter_map(|first| cycle(map, first)).collect();
        let (generators, through) = (generators(&game), game.schedule().last().unwrap());
        let symmetries: Vec<_> = generators.iter().map(cycles).collect();
        let cut = |stretch| Escape { segments: vec![Cut { through, stretch }], ..Escape::default() };
        for plain in [Escape { all_show: through, ..Escape::default() }, cut(1), cut(2), cut(3)] {
            let folded = Escape { symmetries: symmetries.clone(), ..plain.clone() };
            let [folded, plain] =
                [folded, plain].map(|escape| check_within(&game, &claim(&game, escape), &budget(2)));
            assert_eq!(folded, plain, "seed {seed}");
            (accepted, refused) = (accepted + u32::from(plain.is_ok()), refused + u32::from(plain.is_err()));
        }
    }
    assert!(accepted > 20 && refused > 20, "{accepted} and {refused}");
}

/// On a path, one cop wins. Were its turn by one vertex a symmetry, the path would pass for a cycle.
#[rstest]
#[case::turned(vec![vec![0, 1, 2, 3, 4]], "symmetry 0: there is a move from 3 to 4, and none like it from 4 to 0")]
#[case::no_permutation(vec![vec![0, 4], vec![4, 2]], "symmetry 0: 4 is listed twice")]
#[case::off_the_board(vec![vec![0, 9]], "`vertices` has no entry 9")]
#[case::mirrored(vec![vec![0, 4], vec![1, 3], vec![]], "nothing shows an escape")]
fn a_false_symmetry_is_refused(#[case] cycles: Vec<Vec<u32>>, #[case] flaw: &str) {
    let game = cops(families::path(5).unwrap(), 1);
    let escape = Escape { all_show: 9, symmetries: vec![cycles], ..Escape::default() };
    let rejection = check_within(&game, &claim(&game, escape), &budget(1)).unwrap_err();
    assert!(rejection.to_string().contains(flaw), "{rejection}");
}

#[rstest]
fn a_symmetry_must_keep_the_tickets_that_are_seen(#[values(false, true)] transport_visible: bool) {
    let mut board = BoardBuilder::new();
    for at in 0..6 {
        board.join_by(&at.to_string(), &((at + 1) % 6).to_string(), ["taxi", "bus"][at % 2]).unwrap();
    }
    let game = cops(board.build(false), 1).to_builder().rules(Rules { transport_visible, ..Rules::cops() });
    let escape = Escape { all_show: 9, symmetries: vec![vec![(0..6).collect()]], ..Escape::default() };
    let game = game.build().unwrap();
    assert_eq!(check_within(&game, &claim(&game, escape), &budget(1)).is_ok(), !transport_visible);
}
