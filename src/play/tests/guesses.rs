//! Advice where nothing is proved.

use super::*;
use crate::game::{Rules, Schedule};
use crate::graphs::BoardBuilder;

fn advice(tracker: &Tracker<'_>, seed: u64) -> Advice {
    let mut adviser = Adviser::repeatable(seed, Duration::from_millis(30));
    adviser.advise(tracker, &Limits::new().threads(2).start()).unwrap()
}

#[test]
fn runners_up_are_legal_and_all_different() {
    let mut listed = 0;
    for seed in 0..150 {
        let game = random_game(seed, KIND);
        let mut tracker = Tracker::new(&game, if seed % 2 == 0 { Side::Seekers } else { Side::Hider });
        while tracker.ending().is_none() {
            let best = advice(&tracker, seed);
            for (rank, other) in best.runners_up.iter().enumerate() {
                let mut tried = tracker.clone();
                other.events.iter().for_each(|event| tried.play(event.clone()).unwrap());
                let mut better = best.runners_up[..rank].iter().chain([&best]);
                assert!(better.all(|better| better.events != other.events), "seed {seed}");
                listed += 1;
            }
            best.events.into_iter().for_each(|event| tracker.play(event).unwrap());
        }
    }
    assert!(listed > 300, "{listed}");
}

/// A game of two rounds that shows nothing, with the hider on `hider`.
fn blind(edges: &str, seeker: &str) -> Game {
    let mut board = BoardBuilder::new();
    for (from, to) in edges.split(' ').filter_map(|edge| edge.split_once('-')) {
        board.join(from, to).unwrap();
    }
    let game = Game::builder(board.build(false), Schedule::listed(vec![false; 2]).unwrap());
    game.rules(Rules::default()).hider_at(["hider"]).seekers_at([seeker]).build().unwrap()
}

/// Both of his moves are proved safe, since they look alike, so only the simulation tells them apart.
#[test]
fn the_hider_keeps_clear_of_a_lucky_guess() {
    let game = blind("hider-near hider-far near-seeker far-a far-b near-c near-d", "seeker");
    let far = Event::Hider { ticket: None, at: game.board().find("far") };
    for seed in 0..10 {
        assert_eq!(advice(&Tracker::new(&game, Side::Hider), seed).events, std::slice::from_ref(&far));
    }
}

#[test]
fn seekers_who_cannot_be_sure_still_search_where_he_may_be() {
    let game = blind("hider-a hider-b hider-c a-seeker seeker-away away-further b-d b-e c-f c-g", "seeker");
    let mut tracker = Tracker::new(&game, Side::Seekers);
    tracker.play_line("hider").unwrap();
    let best = advice(&tracker, 0);
    assert_eq!(log::write_event(&best.events[0], game.board()), "seekers a");
    assert_eq!(best.verdict, Verdict::HiderWins);
    assert!(best.tally.share() > best.runners_up[0].tally.share());
}

#[test]
fn equal_moves_are_taken_at_random_and_a_seed_repeats_the_choice() {
    let game = blind("hider-a hider-b hider-c seeker-away", "seeker");
    let tracker = Tracker::new(&game, Side::Hider);
    let choices = || {
        Vec::from_iter((0..20).map(|seed| log::write_event(&advice(&tracker, seed).events[0], game.board())))
    };
    assert_eq!(choices(), choices());
    assert_eq!(BTreeSet::from_iter(choices()).len(), 3);
}
