//! No board, however it is placed, makes labels overlap or leaves the page.

use rand::RngExt;

use super::*;
use crate::geography::{Construction, from_qbf};
use crate::graphs::BoardBuilder;
use crate::reduce::{Cnf, qbf_board, sat_board};
use crate::testing::rng;

fn random_board(seed: u64) -> Board {
    let (mut board, rng) = (BoardBuilder::default(), &mut rng(seed));
    let count = rng.random_range(1..40);
    let scale = [0.0, 1e-200, 1.0, 1e300][rng.random_range(0..4)];
    for number in 0..count {
        let vertex = board.vertex(&format!("{number}{}", "W".repeat(rng.random_range(0..3) * 6))).unwrap();
        if seed.is_multiple_of(2) {
            let mut coordinate = || scale * f64::from(rng.random_range(-2..3_i32).pow(9));
            board.place(vertex, coordinate(), coordinate());
        }
    }
    for _ in 0..rng.random_range(0..2 * count) {
        let transport = board.transport(["", "bus", "tram"][rng.random_range(0..3)]).unwrap();
        board.edge(rng.random_range(0..count), rng.random_range(0..count), transport).unwrap();
    }
    board.build(rng.random())
}

#[test]
fn boxes_keep_their_distance_and_stay_on_the_page() {
    for seed in 0..90 {
        let board = random_board(seed);
        let layout = [Layout::Auto, Layout::Layers, Layout::Springs][seed as usize % 3];
        let map = Map::new(&board, Plan { layout, ..Plan::default() }, &mut Vec::new()).unwrap();
        for (place, &pill) in map.pills.iter().enumerate() {
            assert!(
                map.pills[..place].iter().all(|&other| spacing::crowding(pill, other) < 1.0001),
                "seed {seed}"
            );
            let (low, spare) = (pill.centre - pill.half, map.size - pill.centre - pill.half);
            assert!([low.0, low.1, spare.0, spare.1].iter().all(|&room| room > 0.0), "seed {seed}");
        }
        let svg = panels::graph("a board".into()).svg(&map);
        assert!(roxmltree::Document::parse(&svg).is_ok() && !svg.contains("NaN"), "seed {seed}");
    }
}

#[test]
fn the_layers_of_a_formulas_board_are_its_rounds() {
    let game = sat_board(&Cnf { variables: 2, clauses: vec![vec![1, -2], vec![2]] }).unwrap();
    let layers = layers::find(game.board(), Plan::default()).unwrap();
    let layer = |name| layers[game.board().require(name).unwrap() as usize];
    assert_eq!(["v0", "x2", "+1_1", "w1", "w2", "t2"].map(layer), [0, 0, 1, 2, 4, 6]);
}

#[test]
fn a_cycle_is_not_layered() {
    let mut board = BoardBuilder::default();
    (0..6).for_each(|from| board.join(&from.to_string(), &((from + 1) % 6).to_string()).unwrap());
    for directed in [false, true] {
        assert_eq!(layers::find(&board.clone().build(directed), Plan::default()), None);
    }
}

/// Whether two straight pieces cross, other than at an end.
fn cross([a, b]: [Point; 2], [c, d]: [Point; 2]) -> bool {
    let side = |from: Point, to: Point, point: Point| {
        let (way, offset) = ((to - from).unit(), point - from);
        way.0 * offset.1 - way.1 * offset.0
    };
    side(a, b, c) * side(a, b, d) < -1e-6 && side(c, d, a) * side(c, d, b) < -1e-6
}

#[test]
fn the_gadgets_of_a_formula_keep_apart_and_the_planar_graph_has_no_crossing() {
    for seed in 0..40 {
        let size = 2 + seed as u32 % 3;
        let mut qbf = crate::families::quantified_formula(
            size,
            seed as u32 % 4,
            size.min(3),
            1 + seed as u32 % size,
            seed,
        )
        .unwrap();
        qbf.matrix.clauses.extend((seed % 5 == 0).then_some([vec![], vec![1, 1, -1]]).into_iter().flatten());
        let graph = |construction| from_qbf(&qbf, construction).unwrap().0;
        let games = [sat_board(&qbf.matrix), qbf_board(&qbf)].map(|game| game.unwrap().board().clone());
        let graphs = [Construction::Planar, Construction::Vertex, Construction::Edge].map(graph);
        for (kind, board) in graphs.iter().chain(&games).enumerate() {
            let map = Map::new(board, Plan::default(), &mut Vec::new()).unwrap();
            assert!(!map.frames.is_empty(), "seed {seed}, kind {kind}");
            for (place, &pill) in map.pills.iter().enumerate() {
                assert!(
                    map.pills[..place].iter().all(|&other| spacing::crowding(pill, other) < 1.0001),
                    "seed {seed}, kind {kind}"
                );
            }
            let mut pieces = Vec::new();
            for link in map.links.iter().filter(|_| kind == 0) {
                let corners = [&link.lead[..], &[link.curve.0[0], link.curve.0[3]]].concat();
                for piece in corners.windows(2).map(|ends| [ends[0], ends[1]]) {
                    assert!(pieces.iter().all(|&other| !cross(piece, other)), "seed {seed}");
                    let mut others =
                        board.vertices().filter(|at| ![link.edge.from, link.edge.to].contains(at));
                    let line = Vec::from_iter(shapes::Curve::bent(piece[0], piece[1], (0.0, 0.0)).samples());
                    assert!(
                        others.all(|at| line.iter().all(|&point| !map.pill(at).holds(point))),
                        "seed {seed}"
                    );
                    pieces.push(piece);
                }
            }
        }
    }
}
