//! The games in `benches/ladder` and `benches/tall`.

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

#[test]
fn the_tall_ladder_lists_each_of_its_games() {
    for (folder, count) in [("decide", 45), ("least", 15)] {
        let folder = root().join("benches/tall").join(folder);
        let known = std::fs::read_to_string(folder.with_extension("csv")).unwrap();
        let names: Vec<_> = known.lines().skip(1).map(|row| row.split(',').next().unwrap()).collect();
        assert_eq!((names.len(), files_under(&folder).len()), (count, count));
        names.iter().for_each(|name| _ = sy::Game::load(folder.join(format!("{name}.json"))).unwrap());
    }
}

#[test]
fn a_pace_proves_what_no_count_does() {
    let folder = tempfile::tempdir().unwrap();
    let proof = folder.path().join("proof.json");
    for (name, is_folded) in [("hide-town60-4", false), ("hide-cube4-4", true)] {
        let game = root().join(format!("benches/tall/decide/{name}.json"));
        let (game, proof) = (game.to_str().unwrap(), proof.to_str().unwrap());
        assert_eq!(
            sy(&["solve", game, "--decide", "--json", "--certificate", proof]).json()["winner"],
            "hider"
        );
        let written = std::fs::read_to_string(proof).unwrap();
        assert!(written.contains("bars") && written.contains("symmetries") == is_folded, "{written}");
        assert_eq!(sy(&["check", game, proof, "--json"]).json()["valid"], true);
    }
}

#[test]
fn a_torus_is_decided_by_a_folded_table_that_lasts_for_ever() {
    let (game, folder) =
        (root().join("benches/tall/decide/mixed-torus8-3.json"), tempfile::tempdir().unwrap());
    let (game, proof) = (game.to_str().unwrap(), folder.path().join("proof.json"));
    let solve = ["solve", game, "--json", "--engine", "table", "--certificate", proof.to_str().unwrap()];
    for without in [&[][..], &["--without", "symmetry"]] {
        assert_eq!(sy(&[&solve[..], without].concat()).json()["winner"], "hider");
        assert_eq!(std::fs::read_to_string(&proof).unwrap().contains("symmetries"), without.is_empty());
        assert_eq!(sy(&["check", game, proof.to_str().unwrap(), "--json"]).json()["valid"], true);
    }
}
