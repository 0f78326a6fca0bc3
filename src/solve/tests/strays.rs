//! Boards with dead ends, on which the searches skip the steps that stray.

use rand::RngExt;

use super::*;
use crate::graphs::Transport;
use crate::limits::Meter;
use crate::proof::scopes;

/// The rules and starts of a random game, on a board whose arcs nearly all lead onwards.
fn game_with_dead_ends(seed: u64) -> Option<Game> {
    let (setup, rng) = (
        random_game(seed, Kind { tickets: seed.is_multiple_of(3), ..PLAIN }).setup().clone(),
        &mut testing::rng(seed),
    );
    let (mut board, count) = (BoardBuilder::default(), setup.board.len() as u32 + 3);
    (0..count).for_each(|vertex| drop(board.vertex(&vertex.to_string())));
    for from in 0..count {
        for _ in 0..rng.random_range(1..4) {
            let to = if from + 4 >= count { from } else { rng.random_range(from.saturating_sub(1)..count) };
            board.edge(from, to, Transport::NONE).unwrap();
        }
    }
    let schedule = if seed.is_multiple_of(2) {
        Schedule::repeating(&[true], Some(4)).unwrap()
    } else {
        setup.schedule.clone()
    };
    let hider = HiderStart::Among(vec![rng.random_range(0..count - 4).to_string()]);
    Game::new(Setup { board: Arc::new(board.build(true)), hider, schedule, ..setup }).ok()
}

#[test]
fn skipping_strays_changes_no_value_and_no_false_escape_passes() {
    let (mut pruned, mut wins) = (0, 0);
    for (seed, game) in seeds(400).filter_map(|seed| Some((seed, game_with_dead_ends(seed)?))) {
        let (truth, budget) = (plain(&game), budget(1));
        let options = Options {
            without: vec![Technique::Opening, Technique::Walks],
            ..past_the_opening(Engine::Search)
        };
        let outcome = proved_with(&game, options, 1);
        assert_eq!(value(&outcome), value(&truth), "seed {seed}");
        // An escape that lasts a round longer than the game allows must not check.
        if let (Some(round @ 1..), Some(Certificate(mut proof))) = (truth.capture_round, outcome.certificate)
        {
            let escape = proof.escape.as_mut().unwrap();
            escape.through = Some(round);
            escape.facts.iter_mut().for_each(|fact| fact.survives = fact.survives.map(|rounds| rounds + 1));
            assert!(check_within(&game, &Certificate(proof), &budget).is_err(), "seed {seed}");
            wins += 1;
        }
        let turns = |without: &[Technique]| {
            let moves = Workspace::<Bits<1>>::new(&game, without, &budget).unwrap().moves;
            let team = game.starting_teams().next().unwrap();
            let node = moves.node(&crate::Position { round: 1, team, ..game.before_the_start() });
            moves.next_teams(&node, &mut Meter::new(&budget)).unwrap().count()
        };
        pruned += u32::from(scopes::may_skip_strays(&game) && turns(&[]) < turns(&[Technique::Strays]));
    }
    assert!(pruned > 15 && wins > 40, "{pruned} pruned, {wins} wins");
}
