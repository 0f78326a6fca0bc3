//! The bounds that spend the hider's reserve or count the seekers' tickets, against the exact search
//! with no bound, and against the checker's own.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::symmetry::ring_game;
use super::*;
use crate::game::{Position, sorted};
use crate::limits::Meter;
use crate::proof::certificate::{Document, Escape, ReservePlan};
use crate::proof::walks::Walks;

pub(super) fn any_plan(rng: &mut ChaCha8Rng) -> ReservePlan {
    let black = (1..6).filter(|_| rng.random_bool(0.25)).collect();
    ReservePlan { stretch: rng.random_range(1..4), doubles: rng.random_range(0..3), black }
}

/// A game in which the hider has something to spend. Every other one has symmetries.
fn game_with_a_reserve(seed: u64, kind: Kind) -> Game {
    let game = if seed.is_multiple_of(2) { random_game(seed, kind) } else { ring_game(seed, kind) };
    let (black_tickets, double_moves) = (1 + seed as u32 % 5 / 2, seed as u32 % 3);
    game.to_builder()
        .rules(crate::Rules { black_tickets, double_moves, ..game.rules().clone() })
        .build()
        .unwrap()
}

/// The positions of one random game in which the hider is to move and is not caught.
fn played_positions(game: &Game, rng: &mut ChaCha8Rng) -> Vec<Position> {
    let mut position = game.opening(game.starting_teams().next().unwrap());
    let mut positions = Vec::new();
    while !position.belief.is_empty() && positions.len() < 8 {
        positions.push(position.clone());
        let mut turns = game.observations(&position);
        if turns.is_empty() {
            break;
        }
        let (_, after) = turns.swap_remove(rng.random_range(0..turns.len()));
        let mut team = after.team.clone();
        for slot in 0..team.len() {
            let mut steps = Vec::new();
            game.seeker_steps(&team, slot, |_, seeker| steps.push(seeker));
            team[slot] = steps[rng.random_range(0..steps.len())];
        }
        position = after.after_seekers(sorted(&team));
    }
    positions
}

/// Whether the hider, to move, is safe through `horizon`, by a search with no bound.
fn survives(game: &Game, position: &Position, horizon: Round) -> bool {
    let budget = budget(1);
    let bare = Workspace::<Bits<1>>::new(game, &[Technique::Walks], &budget).unwrap();
    let escapes = |(_, after): (_, Position)| {
        after.round > horizon || search::decide(&bare, &after, horizon, &budget).unwrap().earliest > horizon
    };
    position.round >= horizon
        || !game.goes_on(position)
        || game.observations(position).into_iter().any(escapes)
}

#[rstest]
fn a_reserve_table_saves_only_a_hider_who_survives(#[values(TICKETS, CROWDED)] kind: Kind) {
    let (mut saved, mut beyond_segments, mut folded) = (0, 0, 0);
    for seed in seeds(300) {
        let (game, budget, rng) =
            (game_with_a_reserve(seed, kind), budget(1 + seed as usize % 2), &mut testing::rng(seed));
        let (plan, last) = (any_plan(rng), game.last_round().unwrap());
        let new = || Workspace::<Bits<1>>::new(&game, &[], &budget).unwrap();
        let (Workspace { moves, mut bounds, .. }, mut thrifty) = (new(), new().bounds);
        if plan.allowed(&game).is_err() || !bounds.add_reserve_table(&moves, &plan, &budget).unwrap() {
            continue;
        }
        let spends_nothing = ReservePlan { doubles: 0, black: Vec::new(), ..plan };
        thrifty.add_reserve_table(&moves, &spends_nothing, &budget).unwrap();
        folded += u32::from(!bounds.folding().unwrap().generators.is_empty());
        for position in (0..4).flat_map(|_| played_positions(&game, rng)) {
            let Some((_, safe)) = bounds.reserve.safe(&moves.node(&position), 0) else { continue };
            let alone =
                Position { belief: crate::subset::Set::iter(&safe).take(1).collect(), ..position.clone() };
            assert!(survives(&game, &alone, last), "seed {seed}: {plan:?} {position:?}");
            saved += 1;
            beyond_segments += u32::from(thrifty.reserve.safe(&moves.node(&position), 0).is_none());
        }
    }
    assert!(saved > 200 && beyond_segments > 10 && folded > 0, "{saved}, {beyond_segments}, {folded}");
}

/// A long stretch alone would make him choose his double moves too early.
#[test]
fn longer_stretches_take_nothing_from_a_reserve_table() {
    let mut saved = 0;
    for seed in seeds(300) {
        let (game, budget, rng) = (game_with_a_reserve(seed, TICKETS), budget(1), &mut testing::rng(seed));
        let plan = ReservePlan { doubles: 2, ..any_plan(rng) };
        let [Some(short), Some(long)] = [1, 3].map(|stretch| {
            let plan = ReservePlan { stretch, ..plan.clone() };
            let mut own = Workspace::<Bits<1>>::new(&game, &[], &budget).unwrap();
            plan.allowed(&game).ok()?;
            own.bounds.add_reserve_table(&own.moves, &plan, &budget).unwrap().then_some(own)
        }) else {
            continue;
        };
        for position in (0..4).flat_map(|_| played_positions(&game, rng)) {
            let safe = |own: &Workspace<_>| own.bounds.reserve.safe(&own.moves.node(&position), 0);
            let Some((_, least)) = safe(&short) else { continue };
            let is_kept = |(_, more)| crate::subset::Set::is_subset(&least, &more);
            assert!(safe(&long).is_some_and(is_kept), "seed {seed}");
            saved += 1;
        }
    }
    assert!(saved > 100, "{saved}");
}

#[rstest]
fn the_checker_accepts_a_reserve_table_that_saves_him_and_no_false_one(
    #[values(TICKETS, CROWDED)] kind: Kind,
) {
    let (mut accepted, mut refused) = (0, 0);
    for seed in seeds(400) {
        let (game, budget, rng) = (game_with_a_reserve(seed, kind), budget(1), &mut testing::rng(seed));
        let plan = any_plan(rng);
        let Workspace { moves, mut bounds, .. } = Workspace::<Bits<1>>::new(&game, &[], &budget).unwrap();
        let is_built =
            plan.allowed(&game).is_ok() && bounds.add_reserve_table(&moves, &plan, &budget).unwrap();
        let is_safe = |team| bounds.reserve.safe(&moves.node(&game.opening(team)), 0).is_some();
        let saves = is_built && game.starting_teams().all(is_safe);
        let escape = Some(Escape { reserve_tables: vec![plan], ..Escape::default() });
        let holds =
            check_within(&game, &Certificate(Document { escape, ..Document::new(Side::Hider) }), &budget)
                .is_ok();
        let is_caught = plain(&game).capture_round.is_some();
        assert!(holds >= saves && !(holds && is_caught), "seed {seed}");
        (accepted, refused) = (accepted + u32::from(saves), refused + u32::from(is_caught));
    }
    assert!(accepted > 10 && refused > 10, "{accepted}, {refused}");
}

#[test]
fn the_table_engine_certifies_escapes_by_the_reserve() {
    let mut leaning = 0;
    for seed in seeds(300) {
        let game = game_with_a_reserve(seed, TICKETS);
        let without = vec![Technique::Opening, Technique::Segments, Technique::Table, Technique::Traps];
        let found = proved_with(&game, Options { without, ..past_the_opening(Engine::Table) }, 1);
        assert_sound(&found, &plain(&game), format_args!("seed {seed}"));
        leaning += found
            .certificate
            .and_then(|proof| proof.0.escape)
            .map_or(0, |escape| escape.reserve_tables.len());
    }
    assert!(leaning > 20, "{leaning}");
}

#[test]
fn a_walk_outruns_seekers_who_are_short_of_tickets() {
    let mut by_the_purses = 0;
    for seed in seeds(600) {
        let (game, budget, rng) = (random_game(seed, TICKETS), budget(1), &mut testing::rng(seed));
        let (Workspace { moves, bounds, .. }, relaxed) =
            (Workspace::<Bits<1>>::new(&game, &[], &budget).unwrap(), game.relaxed());
        for position in played_positions(&game, rng).into_iter().filter(|position| game.goes_on(position)) {
            let left = rng.random_range(1..=game.last_round_with(position.reserve) - position.round);
            let found = bounds.walks.starts(&moves, &moves.node(&position), left, &mut Meter::new(&budget));
            let is_safe = |game| Walks::new(game).is_safe(&position, left, &budget).unwrap();
            assert_eq!(found.is_some(), is_safe(&game), "seed {seed}");
            assert!(found.is_none() || survives(&game, &position, position.round + left), "seed {seed}");
            by_the_purses += u32::from(is_safe(&game) && !is_safe(&relaxed));
        }
    }
    assert!(by_the_purses > 10, "{by_the_purses}");
}

/// With no double moves a fact also speaks of earlier rounds of its phase, which have more of the game before them.
#[test]
fn a_reserve_table_says_nothing_of_rounds_past_the_end() {
    let rules = crate::Rules { black_tickets: 1, ..crate::Rules::cops() };
    let game = Game::builder(crate::families::path(4).unwrap(), Schedule::repeat("s", Some(6)).unwrap());
    let game = game.rules(rules).seekers_at([0]).hider_at([3]).build().unwrap();
    let forged = r#"{"format": 1, "winner": "hider", "vertices": [0, 1, 2, 3], "escape": {"through": null,
        "reserve_tables": [{"stretch": 1, "doubles": 0, "black": []}],
        "facts": [{"round": 6, "survives": 5, "at": [0], "belief": [3]}]}}"#;
    let rejection =
        check_within(&game, &Certificate(serde_json::from_str(forged).unwrap()), &budget(1)).unwrap_err();
    assert!(rejection.to_string().starts_with("fact 0"), "{rejection}");
}
