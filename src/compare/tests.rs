use std::time::Duration;

use super::*;
use crate::game::{Setup, Side};
use crate::limits::Limits;
use crate::solve::{Engine, Options, solve};
use crate::testing::{Kind, random_game};

/// The capture round under each set of shows, with round r as bit r - 1.
fn every_subset(game: &Game, last: Round) -> Vec<Option<Round>> {
    let value = |bits: u32| {
        let schedule = Schedule::listed((0..last).map(|bit| bits >> bit & 1 == 1).collect()).unwrap();
        let game = Game::new(Setup { schedule, ..game.setup().clone() }).unwrap();
        solve(&game, &Options::new().engine(Engine::Plain), &Limits::new().threads(1)).unwrap().capture_round
    };
    (0..1 << last).map(value).collect()
}

fn bits(shows: &[Round]) -> usize {
    shows.iter().map(|round| 1 << (round - 1)).sum()
}

#[test]
fn a_comparison_agrees_with_trying_every_subset() {
    let mut needing_shows = 0;
    for seed in 0..160 {
        let kind = Kind { most_vertices: 8, most_seekers: 2, most_rounds: Some(5), tickets: seed % 3 == 0 };
        let (game, curves) = (random_game(seed, kind), seed % 2 == 0);
        let found = compare_within(&game, &[], curves, &Limits::new().threads(1).start()).unwrap();
        let values = every_subset(&game, found.last);
        let winning = || (0..values.len()).filter_map(|set| Some((set.count_ones() as usize, values[set]?)));
        assert_eq!(found.stopped, None);
        for row in [&found.hide_only, &found.given, &found.all_show] {
            assert_eq!(row.outcome.capture_round, values[bits(&row.shows)], "seed {seed}");
        }
        for (index, single) in found.singles.iter().enumerate() {
            let value = values[1 << index];
            assert_eq!(single.winner, Some(value.map_or(Side::Hider, |_| Side::Seekers)), "seed {seed}");
            assert!(!curves || single.capture_round == value, "seed {seed}");
        }
        let fewest = found.fewest.proved();
        assert_eq!(fewest.map(<[_]>::len), winning().map(|(size, _)| size).min(), "seed {seed}");
        assert!(fewest.is_none_or(|shows| values[bits(shows)].is_some()), "seed {seed}");
        for most in (0..=found.last as usize).filter(|_| curves) {
            let step = found.trade_off.iter().rfind(|step| step.shows.len() <= most);
            let best = winning().filter(|&(size, _)| size <= most).map(|(_, round)| round).min();
            assert_eq!(
                step.map(|step| (step.capture_by, step.is_least_for(most))),
                best.zip(Some(true)),
                "seed {seed}"
            );
        }
        needing_shows += usize::from(fewest.is_some_and(|shows| !shows.is_empty()));
    }
    assert!(needing_shows >= 3, "only {needing_shows} games turn on their shows");
}

#[test]
fn with_no_time_nothing_is_claimed() {
    let game = Game::load("instances/fork.json").unwrap();
    let found = compare_within(&game, &[], true, &Limits::new().time(Duration::ZERO).start()).unwrap();
    assert_eq!((found.stopped, found.fewest), (Some(Stop::Time), Fewest::default()));
    assert!(found.singles.iter().all(|single| single.winner.is_none()));
}
