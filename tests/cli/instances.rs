//! The shipped instances teach what their names say, and the named graphs have their known values.

use rstest::rstest;
use serde_json::json;

use crate::support::{Run, sy, sy_with_input};

#[track_caller]
fn assert_value(run: Run, capture_round: Option<u32>) {
    let (result, winner) = (run.json(), if capture_round.is_some() { "seekers" } else { "hider" });
    assert_eq!((&result["winner"], &result["capture_round"]), (&json!(winner), &json!(capture_round)));
}

/// Each instance with its capture round, and then with the change that shows its point.
#[rstest]
#[case("fork", Some(5), "--show=none", None)]
#[case("path-sweep", Some(6), "--seekers-at=3", None)]
#[case("grid-sweep", Some(6), "--seekers=2", None)]
#[case("grid-chase", Some(4), "--seekers=1", None)]
#[case("petersen", None, "--seekers=3", Some(1))]
#[case("parity", Some(3), "--hider=7", None)]
#[case("one-way", Some(3), "--rule=seekers_block=false", None)]
#[case("start-cards", Some(4), "--seekers-at=0,15", Some(5))]
#[case("ticket-clue", Some(5), "--rule=transport_visible=false", None)]
#[case("black-ticket", None, "--rule=black_tickets=0", Some(5))]
#[case("ferry", None, "--rule=black_tickets=0", Some(5))]
#[case("double-move", None, "--rule=double_moves=0", Some(5))]
#[case("last-ticket", None, "--rule=tickets.taxi=5", Some(5))]
#[case("bobby", Some(5), "--seekers-at=-2,-2", None)]
#[case("small-city", Some(5), "--seekers-at=1,4,9,12", Some(4))]
fn an_instance_makes_its_point(
    #[case] name: &str,
    #[case] value: Option<u32>,
    #[case] change: &str,
    #[case] changed_value: Option<u32>,
) {
    let path = format!("instances/{name}.json");
    assert_value(sy(&["solve", &path, "--json"]), value);
    assert_value(sy(&["solve", &path, "--json", change]), changed_value);
}

#[rstest]
#[case("dodecahedron", 3, 3)]
#[case("heawood", 3, 2)]
#[case("robertson", 4, 2)]
#[case("tutte", 2, 9)]
#[case("hypercube --dimension 4", 3, 2)]
#[case("grid --rows 3 --columns 7", 2, 4)]
#[case("torus --rows 4", 3, 2)]
fn a_named_graph_has_its_cop_number(#[case] family: &str, #[case] seekers: u32, #[case] round: u32) {
    let instance = sy(&["gen"].into_iter().chain(family.split(' ')).collect::<Vec<_>>()).success();
    let solve =
        |count: u32| sy_with_input(&["solve", "-", "--json", &format!("--seekers={count}")], &*instance);
    assert_value(solve(seekers), Some(round));
    assert_value(solve(seekers - 1), None);
}
