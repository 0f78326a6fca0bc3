//! A turn that is taken step by step, and a capture that is told.

use super::*;

#[test]
fn any_open_steps_make_a_legal_turn_and_each_turn_can_be_made() {
    let mut count = 0;
    for seed in 0..600 {
        let (game, rng) =
            (if seed < 400 { random_game(seed, KIND) } else { random_variant(seed, KIND) }, &mut rng(seed));
        let mut tracker = Tracker::new(&game, Side::Seekers);
        for _ in 0..6 {
            if tracker.to_move() != Some(Side::Seekers) {
                let Some(event) =
                    tracker.hider_options().choose(rng).cloned().filter(|_| tracker.ending().is_none())
                else {
                    break;
                };
                tracker.play(event).unwrap();
                continue;
            }
            let mut taken = Vec::new();
            while taken.len() < game.seeker_count() {
                let open = |slot| tracker.open_steps(&taken, slot).into_iter().map(move |goal| (slot, goal));
                let steps: Vec<Taken> = (0..game.seeker_count()).flat_map(open).collect();
                taken.push(*steps.choose(rng).unwrap_or_else(|| panic!("seed {seed}")));
            }
            if !tracker.seekers_must_start() {
                let _ = game.seeker_turns(&tracker.position().team, |_, steps| {
                    let mut taken = Vec::new();
                    for step in steps {
                        let options = tracker.seeker_options(step.seeker);
                        let open = tracker.open_steps(&taken, step.seeker);
                        let goal =
                            options.iter().find(|option| option.0.to == step.to && open.contains(&option.0));
                        taken.push((step.seeker, goal.unwrap_or_else(|| panic!("seed {seed}")).0));
                    }
                    ControlFlow::<()>::Continue(())
                });
            }
            taken.sort_by_key(|step| step.0);
            let goals = taken.iter().map(|step| step.1).collect();
            tracker.play(Event::Seekers(goals)).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            count += 1;
        }
    }
    assert!(count > 700, "{count}");
}

#[test]
fn a_capture_is_told_during_the_turn_or_after_it() {
    let game = crate::families::fork(3, 5).unwrap();
    let mut tracker = Tracker::new(&game, Side::Seekers);
    tracker.play_line("hider").unwrap();
    assert!(tracker.play_line("caught at 1").unwrap_err().to_string().contains("no seeker can step to 1"));
    for lines in [&["caught at -1"][..], &["seekers -1", "caught at -1"]] {
        let mut tracker = tracker.clone();
        lines.iter().for_each(|line| tracker.play_line(line).unwrap());
        assert_eq!((tracker.ending(), tracker.likely()), (Some(Ending::Caught(1)), Vec::new()));
        assert!(tracker.play_line("caught at -1").is_err() && tracker.play_line("hider").is_err());
    }
    tracker.play_line("seekers -1").unwrap();
    assert!(tracker.play_line("caught at 1").is_err());
}
