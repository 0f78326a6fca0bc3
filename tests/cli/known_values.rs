//! Cop numbers and capture times that are known, through `sy min-seekers`.

use std::process::Command;

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{installed, shared, sy, sy_with_input};

fn least(family: &str, flags: &[&str]) -> Value {
    let game = sy(&["gen"].into_iter().chain(family.split(' ')).collect::<Vec<_>>()).success();
    sy_with_input(&[&["min-seekers", "-", "--json"], flags].concat(), game).json()
}

#[track_caller]
fn assert_shown(family: &str, seekers: u32, round: u32) {
    let found = least(family, &[]);
    assert_eq!((&found["seekers"], &found["capture_round"]), (&json!(seekers), &json!(round)), "{family}");
}

#[track_caller]
fn assert_unseen(family: &str, seekers: u32) {
    assert_eq!(least(family, &["--show", "none", "--decide"])["seekers"], seekers, "{family}");
}

#[rstest]
#[case("petersen", 3, 1)]
#[case("dodecahedron", 3, 3)]
#[case("heawood", 3, 2)]
#[case("robertson", 4, 2)]
#[case("tutte", 2, 9)]
#[case("petersen --n 26 --k 10", 4, 4)]
#[case("hypercube --dimension 3", 2, 1)]
#[case("hypercube --dimension 4", 3, 2)]
#[case("hypercube --dimension 5", 3, 3)]
#[case("torus --rows 3", 2, 2)]
#[case("torus --rows 4", 3, 2)]
#[case("torus --rows 5", 3, 3)]
#[case("torus --rows 10", 3, 7)]
fn named_graphs_with_every_round_shown(#[case] family: &str, #[case] seekers: u32, #[case] round: u32) {
    assert_shown(family, seekers, round);
}

#[test]
fn two_seekers_clear_a_grid_in_half_its_sides_less_one() {
    for (rows, columns) in
        (2..=5).flat_map(|rows| (rows..=6).map(move |columns| (rows, columns))).chain([(8, 9)])
    {
        assert_shown(&format!("grid --rows {rows} --columns {columns}"), 2, (rows + columns) / 2 - 1);
    }
}

#[rstest]
#[case("petersen", 3)]
#[case("hypercube --dimension 3", 3)]
#[case("grid --rows 3", 2)]
#[case("grid --rows 4", 3)]
#[case("grid --rows 5", 3)]
#[case("grid --rows 6", 4)]
fn named_graphs_with_no_round_shown(#[case] family: &str, #[case] seekers: u32) {
    assert_unseen(family, seekers);
}

#[test]
fn families_with_no_round_shown() {
    for n in 3..=9 {
        assert_unseen(&format!("path --n {n}"), 1);
        assert_unseen(&format!("cycle --n {n}"), 2);
        assert_unseen(&format!("complete --n {n}"), u32::div_ceil(n, 2));
    }
    for (m, n) in (1..=4).flat_map(|m| (m..=5).map(move |n| (m, n))) {
        assert_unseen(&format!("complete-bipartite --m {m} --n {n}"), m);
    }
}

#[rstest]
#[case("cops", 2, 9)]
#[case("cops", 3, 5)]
#[case("paper", 2, 16)]
#[case("paper", 3, 6)]
fn london_with_every_round_shown(#[case] rules: &str, #[case] seekers: u32, #[case] round: u32) {
    let Some(london) = shared("boards/london.csv") else { return };
    let found = sy(&["min-seekers", &london, "--rules", rules, "--seekers", &seekers.to_string(), "--json"]);
    assert_eq!(found.json()["capture_round"], round);
}

#[rstest]
#[case("4", 5, 1)]
#[case("5", 16, 5)]
#[case("6", 68, 44)]
#[case("7", 403, 450)]
#[case("8", 3_791, 7_326)]
#[case("9", 65_561, 195_519)]
fn the_census_of_connected_graphs(#[case] vertices: &str, #[case] one: u32, #[case] two: u32) {
    if installed("nauty-geng") {
        let graphs = Command::new("nauty-geng").args(["-cq", vertices]).output().unwrap().stdout;
        let summary = sy_with_input(&["min-seekers", "-", "--summary", "--json"], graphs).json();
        assert_eq!(
            (&summary["seekers"], &summary["graphs"]),
            (&json!({"1": one, "2": two}), &json!(one + two))
        );
    }
}
