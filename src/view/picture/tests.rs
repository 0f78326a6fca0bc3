//! No board, however it is placed, makes labels overlap or leaves the page.

use rand::RngExt;

use super::*;
use crate::graphs::BoardBuilder;
use crate::reduce::{Cnf, sat_board};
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
