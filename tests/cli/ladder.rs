//! The games in `benches/ladder`.

use crate::support::{files_under, root, sy};

#[test]
fn every_game_has_a_known_winner_and_the_small_ones_get_it() {
    let rows: Vec<Vec<&str>> = include_str!("../../benches/ladder/expected.csv")
        .lines()
        .skip(1)
        .map(|row| row.split(',').collect())
        .collect();
    let files = files_under(&root().join("benches/ladder/games"));
    assert_eq!(files.len(), rows.len());
    for (file, row) in files.iter().zip(rows) {
        assert!(file.file_stem().unwrap() == row[0] && ["seekers", "hider"].contains(&row[1]), "{row:?}");
        if row[0].ends_with("-2") && !row[0].contains("london") {
            assert_eq!(sy(&["solve", file.to_str().unwrap(), "--decide", "--json"]).json()["winner"], row[1]);
        }
    }
}
