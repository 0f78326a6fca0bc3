//! Small seeded games that use every rule and every form of start.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::game::{Game, HiderStart, Rules, Schedule, SeekerSetup, SeekerStart, Setup, Tickets};
use crate::graphs::BoardBuilder;

/// Which games to draw.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Kind {
    pub most_vertices: usize,
    pub most_seekers: usize,
    /// `None` for games with no last round.
    pub most_rounds: Option<usize>,
    /// Whether the rules of the board game may be on.
    pub tickets: bool,
}

/// The seeds to try: `quick` of them, times `SY_TEST_SCALE` in a long run.
pub(crate) fn seeds(quick: u64) -> std::ops::Range<u64> {
    0..quick * std::env::var("SY_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap())
}

pub(crate) fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

pub(crate) fn random_game(seed: u64, kind: Kind) -> Game {
    let rng = &mut rng(seed);
    std::iter::repeat_with(|| Game::new(setup(rng, kind))).find_map(Result::ok).expect("the draws never end")
}

/// The same game, perhaps with `sight`, and with lazy or flying seekers where its other rules allow them.
pub(crate) fn with_a_variant(game: &Game, seed: u64) -> Game {
    let (rng, mut setup) = (&mut rng(!seed), game.setup().clone());
    setup.rules.sight = rng.random_bool(0.25).then(|| rng.random_range(0..3));
    let seeing = Game::matched(setup.clone()).unwrap();
    match rng.random_range(0..4) {
        0 => {
            (setup.rules.seekers_moving, setup.rules.seekers_may_pass) =
                (Some([1, 1, 1, 2, 0][seed as usize % 5]), true)
        }
        1 => setup.rules.seekers_fly = true,
        _ => {}
    }
    Game::matched(setup).unwrap_or(seeing)
}

/// A game with at least one of those rules.
pub(crate) fn random_variant(seed: u64, kind: Kind) -> Game {
    let usual = random_game(seed, kind);
    let mut variants = (0..).map(|draw| with_a_variant(&usual, seed + (draw << 32)));
    variants.find(|game| game.rules() != usual.rules()).expect("the draws never end")
}

fn setup(rng: &mut ChaCha8Rng, kind: Kind) -> Setup {
    let vertices = rng.random_range(kind.most_vertices / 2..=kind.most_vertices);
    let vertex = |rng: &mut ChaCha8Rng| rng.random_range(0..vertices);
    let directed = rng.random_bool(0.25);
    let mut board = BoardBuilder::default();
    for name in 0..vertices {
        board.vertex(&name.to_string()).unwrap();
    }
    for edge in 1..vertices + rng.random_range(0..=vertices * if directed { 3 } else { 1 } / 2) {
        let (from, to) =
            if edge < vertices { (edge, rng.random_range(0..edge)) } else { (vertex(rng), vertex(rng)) };
        let transports = ["taxi", "taxi", "taxi", "bus", "bus", "ferry", ""];
        let transport = board.transport(transports[rng.random_range(0..transports.len())]).unwrap();
        board.edge(from as u32, to as u32, transport).unwrap();
    }
    let names = |rng: &mut ChaCha8Rng, count| (0..count).map(|_| vertex(rng).to_string()).collect::<Vec<_>>();
    let count = if rng.random_bool(0.03) { 0 } else { rng.random_range(1..=kind.most_seekers) };
    let seekers = match rng.random_range(0..6) {
        0 => SeekerStart::Anywhere(count),
        1 => SeekerStart::Among { count, among: names(rng, count + 2) },
        _ => {
            let places = names(rng, count).into_iter();
            let seeker = |at| SeekerSetup {
                at,
                tickets: (kind.tickets && rng.random_bool(0.2)).then(|| tickets(rng)),
            };
            SeekerStart::At(places.map(seeker).collect())
        }
    };
    let starts = rng.random_range(1..=3);
    let hider = if rng.random_bool(0.6) { HiderStart::Any } else { HiderStart::Among(names(rng, starts)) };
    let showing = [0.0, 0.0, 0.3, 0.5, 1.0][rng.random_range(0..5)];
    let length = kind.most_rounds.map_or(rng.random_range(1..=3), |most| rng.random_range(most / 2..=most));
    let shows: Vec<bool> = (0..length).map(|_| rng.random_bool(showing)).collect();
    let schedule =
        if kind.most_rounds.is_some() { Schedule::listed(shows) } else { Schedule::repeating(&shows, None) };
    let mut rules = rules(rng, kind.tickets);
    if kind.tickets && kind.most_rounds.is_some() && rng.random_bool(0.3) {
        rules.turns = Some(length.saturating_sub(rng.random_range(0..=2)) as u32);
    }
    Setup {
        name: None,
        board: Arc::new(board.build(directed)),
        hider,
        seekers,
        schedule: schedule.unwrap(),
        rules,
    }
}

fn tickets(rng: &mut ChaCha8Rng) -> Tickets {
    ["taxi", "bus"].map(|name| (name.to_owned(), rng.random_bool(0.8).then(|| rng.random_range(0..4)))).into()
}

fn rules(rng: &mut ChaCha8Rng, board_game: bool) -> Rules {
    let plain = Rules {
        hider_may_pass: rng.random_bool(0.4),
        seekers_may_pass: rng.random_bool(0.5),
        seekers_block: rng.random_bool(0.6),
        ..Rules::default()
    };
    if !board_game {
        return plain;
    }
    Rules {
        seekers_share: rng.random_bool(0.5),
        transport_visible: rng.random_bool(0.5),
        tickets: if rng.random_bool(0.5) { tickets(rng) } else { Tickets::new() },
        black_tickets: rng.random_range(0..4_u32).saturating_sub(1),
        black_only: if rng.random_bool(0.5) { vec!["ferry".into()] } else { Vec::new() },
        double_moves: rng.random_range(0..5_u32).saturating_sub(2),
        ..plain
    }
}
