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

#[rstest]
#[case("petersen --rule seekers_moving=1", 3)]
#[case("hypercube --dimension 3 --rule seekers_moving=1", 2)]
#[case("product K3 K3 --rule seekers_moving=1", 3)]
#[case("product K4 K4 --rule seekers_moving=1", 4)]
#[case("hypercube --dimension 3 --rules hunters", 3)]
#[case("hypercube --dimension 4 --rules hunters", 5)]
#[case("hypercube --dimension 5 --rules hunters", 8)]
#[case("petersen --rules hunters", 4)]
#[case("spider --length 2 --rules hunters", 1)]
#[case("spider --length 3 --rules hunters", 2)]
#[case("petersen --rule sight=1 --show none", 3)]
#[case("hypercube --dimension 3 --rule sight=1 --show none", 2)]
#[case("grid --rows 3 --rule sight=1 --show none", 2)]
#[case("spider --length 3 --rule sight=1 --show none", 1)]
#[case("spider --length 4 --rule sight=1 --show none", 2)]
#[case("spider --length 5 --rule sight=2 --show none", 1)]
#[case("spider --length 6 --rule sight=2 --show none", 2)]
fn lazy_cops_hunters_and_limited_visibility(#[case] family: &str, #[case] seekers: u32) {
    assert_eq!(least(family, &["--decide"])["seekers"], seekers);
}

#[test]
fn the_hunters_of_a_grid_are_one_more_than_half_its_shorter_side() {
    for (rows, columns) in (1..=5).flat_map(|rows| (rows.max(2)..=6).map(move |columns| (rows, columns))) {
        let grid = format!("grid --rows {rows} --columns {columns} --rules hunters");
        assert_eq!(least(&grid, &["--decide"])["seekers"], rows / 2 + 1, "{grid}");
    }
}

fn census(geng: &[&str], flags: &[&str]) -> Option<String> {
    let graphs =
        installed("nauty-geng").then(|| Command::new("nauty-geng").args(geng).output().unwrap().stdout)?;
    Some(sy_with_input(&[&["min-seekers", "-"], flags].concat(), graphs).success())
}

/// Sullivan, Townsend and Werzanski, arXiv 1606.08485.
#[test]
fn the_rooks_graph_alone_needs_three_lazy_cops() {
    for vertices in 1..=9 {
        let flags = ["--rule", "seekers_moving=1", "--filter", "seekers>=3"];
        let Some(found) = census(&["-cq", &vertices.to_string()], &flags) else { return };
        assert_eq!(found.lines().count(), usize::from(vertices == 9));
        if vertices == 9 {
            let rooks = sy(&["gen", "product", "K3", "K3"]).success();
            let canonical = |graph6: String| {
                let mut labelg = assert_cmd::Command::new("nauty-labelg");
                labelg.arg("-q").write_stdin(graph6).output().unwrap().stdout
            };
            assert_eq!(
                canonical(found),
                canonical(sy_with_input(&["convert", "-", "--to", "graph6"], rooks).success())
            );
        }
    }
}

/// OEIS A331693.
#[test]
fn the_census_of_graphs_that_one_hunter_clears() {
    for (vertices, expected) in (1..).zip([1, 2, 3, 6, 10, 20, 37, 76, 153]) {
        let flags = ["--rules", "hunters", "--seekers", "1", "--filter", "winner=seekers"];
        let Some(found) = census(&["-q", &u32::to_string(&vertices)], &flags) else { return };
        assert_eq!(found.lines().count(), expected, "{vertices} vertices");
    }
}
