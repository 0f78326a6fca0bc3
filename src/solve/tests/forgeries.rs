//! Forged certificates. Some are still good proofs, so the test is not that all are rejected, but
//! that whatever the checker says it has established is true.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::{IndexedMutRandom, IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use super::bounds::with_bounds;
use super::*;
use crate::proof::Rejection;
use crate::proof::certificate::{Cut, Document, Escape, Index, StrategyNode};

/// Damages a certificate, unless it has no such part.
type Forge = fn(&mut Document, &mut ChaCha8Rng) -> Option<()>;

const FORGES: [(&str, Forge); 10] = [
    ("a reply dropped", |proof, rng| {
        let replies = &mut proof.strategy.as_mut()?.nodes.choose_mut(rng)?.replies;
        *replies = without_one(replies, rng)?;
        Some(())
    }),
    ("a seeker teleported", |proof, rng| {
        if let Some(moves) = &mut proof.moves {
            moves.choose_mut(rng)?.choose_mut(rng)?.0 = rng.random_range(0..8).to_string();
            return Some(());
        }
        let vertex = any_vertex(proof, rng);
        *proof.strategy.as_mut()?.nodes.choose_mut(rng)?.to.choose_mut(rng)? = vertex;
        Some(())
    }),
    ("a belief shrunk", |proof, rng| {
        let belief = &mut proof.escape.as_mut()?.facts.choose_mut(rng)?.belief;
        *belief = without_one(belief, rng)?;
        Some(())
    }),
    ("a belief grown", |proof, rng| {
        let vertex = any_vertex(proof, rng);
        let belief = &mut proof.escape.as_mut()?.facts.choose_mut(rng)?.belief;
        *belief = belief.iter().copied().chain([vertex]).collect();
        Some(())
    }),
    ("an earlier round claimed", |proof, _| {
        proof.capture_by = Some(proof.capture_by?.checked_sub(1)?);
        Some(())
    }),
    ("a cycle added", |proof, rng| {
        let nodes = &mut proof.strategy.as_mut()?.nodes;
        let node = rng.random_range(0..nodes.len().max(1));
        nodes.get_mut(node)?.replies.choose_mut(rng)?.0 = rng.random_range(0..=node) as u32;
        Some(())
    }),
    ("an escape made longer", |proof, rng| {
        let (escape, more) = (proof.escape.as_mut()?, rng.random_range(1..3));
        let rounds = escape.facts.iter_mut().map(|fact| &mut fact.survives).chain([&mut escape.through]);
        rounds.for_each(|round| *round = round.map(|round| round.saturating_add(more)));
        Some(())
    }),
    ("the winner changed", |proof, rng| {
        let escape = proof.escape.take().filter(|_| proof.winner == Some(Side::Seekers))?;
        let (vertices, tickets) = (proof.vertices.clone(), proof.tickets.clone());
        let mut escape = Escape { through: None, ..escape };
        if rng.random() {
            escape.facts.iter_mut().for_each(|fact| fact.survives = None);
        }
        *proof = Document { vertices, tickets, escape: Some(escape), ..Document::new(Side::Hider) };
        Some(())
    }),
    ("bounds in place of facts", |proof, rng| {
        let (through, everywhere) = (rng.random_range(0..7), (0..proof.vertices.len() as Index).collect());
        proof.escape = Some(Escape {
            through: Some(through).filter(|_| rng.random_bool(0.9)),
            relaxed: rng.random(),
            all_show: rng.random_range(0..9),
            traps: rng.random_range(0..9) / 2,
            segments: Vec::from_iter(
                rng.random::<bool>().then(|| Cut { through, stretch: rng.random_range(1..4) }),
            ),
            reserve_tables: Vec::from_iter(rng.random::<bool>().then(|| super::reserve::any_plan(rng))),
            regions: Vec::from_iter(rng.random_bool(0.3).then_some(everywhere)),
            ..Escape::default()
        });
        Some(())
    }),
    ("any value changed", |proof, rng| {
        let mut json = serde_json::to_value(&*proof).ok()?;
        change_a_value(&mut json, rng)?;
        *proof = serde_json::from_value(json).ok()?;
        Some(())
    }),
];

fn any_vertex(proof: &Document, rng: &mut ChaCha8Rng) -> Index {
    rng.random_range(0..proof.vertices.len().max(1)) as Index
}

fn without_one<T: Clone>(items: &[T], rng: &mut ChaCha8Rng) -> Option<Box<[T]>> {
    let dropped = (!items.is_empty()).then(|| rng.random_range(0..items.len()))?;
    Some([&items[..dropped], &items[dropped + 1..]].concat().into())
}

fn change_a_value(value: &mut Value, rng: &mut ChaCha8Rng) -> Option<()> {
    match value {
        Value::Object(fields) => {
            change_a_value(fields.values_mut().collect::<Vec<_>>().choose_mut(rng)?, rng)?
        }
        Value::Array(items) if rng.random_bool(0.8) => change_a_value(items.choose_mut(rng)?, rng)?,
        Value::Array(items) if rng.random() => items.push(items.choose(rng)?.clone()),
        Value::Array(items) => *items = without_one(items, rng)?.into(),
        _ => {
            let near = value.as_u64().unwrap_or(1);
            let numbers = [near + 1, near.saturating_sub(1), 0, rng.random_range(0..8), u32::MAX.into()];
            *value = numbers.choose(rng).copied().filter(|_| rng.random_bool(0.9)).into();
        }
    }
    Some(())
}

/// The same game with one edge, rule or round changed.
pub(super) fn neighbour(game: &Game, rng: &mut ChaCha8Rng) -> Option<Game> {
    let (mut setup, old) = (game.setup().clone(), game.board());
    let has_a_variant = !crate::game::Scope::PRINTED.admits(game);
    match rng.random_range(0..if has_a_variant { 15 } else { 9 }) {
        9 | 10 => {
            setup.rules.sight = setup.rules.sight.map_or(Some(1), |sight| (sight < 2).then_some(sight + 1))
        }
        11 | 12 => setup.rules.seekers_moving = setup.rules.seekers_moving.xor(Some(1)),
        13 | 14 => setup.rules.seekers_fly ^= true,
        0 => setup.rules.hider_may_pass ^= true,
        1 => setup.rules.seekers_may_pass ^= true,
        2 => setup.rules.seekers_block ^= true,
        3 => setup.rules.transport_visible ^= true,
        4 => setup.rules.double_moves ^= 1,
        5 => setup.rules.black_tickets ^= 1,
        6 => {
            let mut shows = game.schedule().pattern().to_vec();
            *shows.choose_mut(rng)? ^= true;
            setup.schedule = Schedule::repeating(&shows, game.schedule().last().map(u64::from)).ok()?;
        }
        _ => {
            let mut board = BoardBuilder::default();
            old.vertices().try_for_each(|vertex| board.vertex(old.name(vertex)).map(drop)).ok()?;
            for edge in without_one(old.edges(), rng)? {
                let transport = board.transport(old.transport_name(edge.transport)).ok()?;
                board.edge(edge.from, edge.to, transport).ok()?;
            }
            setup.board = Arc::new(board.build(old.is_directed()));
        }
    }
    Game::new(setup).ok()
}

/// Whether the checker rejects `proof`. If it does not, what it establishes must be `truth`.
pub(super) fn rejects(game: &Game, truth: &Outcome, proof: Document) -> bool {
    let proof = Certificate(proof);
    match check_within(game, &proof, &budget(1)) {
        Ok(proved) => {
            let true_claims = Some(proved.winner) == truth.winner
                && proved.capture_by.is_none_or(|by| Some(by) >= truth.capture_round)
                && proved.safe_through.zip(truth.capture_round).is_none_or(|(safe, round)| safe < round);
            assert!(true_claims, "{proved:?}\n{}\n{game:?}", serde_json::to_string(&proof.0).unwrap());
            false
        }
        Err(rejection) => {
            assert!(matches!(rejection, Rejection::Wrong(_)), "{rejection}");
            true
        }
    }
}

/// With padding, the checker's tables have two, four and eight words to a set, as they have for London.
/// One seeker keeps the widest of them small.
#[rstest]
#[case::one_word(0, 3, 300, random_game)]
#[case::two_words(62, 2, 100, random_game)]
#[case::three_words(130, 2, 40, random_game)]
#[case::four_words(240, 1, 100, random_game)]
#[case::eight_words(500, 1, 100, random_game)]
#[case::sight_lazy_and_flying(0, 2, 300, random_variant)]
fn no_forgery_establishes_a_false_claim(
    #[case] padding: usize,
    #[case] seekers: usize,
    #[case] games: u64,
    #[case] draw: fn(u64, Kind) -> Game,
) {
    const OTHER_WINNER: &str = "a neighbour with the other winner";
    let mut counts = BTreeMap::<&str, (u32, u32)>::new();
    let mut count = |name, rejected: bool| {
        let (tried, refused) = counts.entry(name).or_default();
        (*tried, *refused) = (*tried + 1, *refused + u32::from(rejected));
    };
    for seed in seeds(games) {
        let kinds = [Kind { most_vertices: 8, ..PLAIN }, TICKETS, ENDLESS, ENDLESS_TICKETS];
        let kind = kinds[seed as usize / 5 % 4];
        let game = draw(seed, Kind { most_seekers: kind.most_seekers.min(seekers), ..kind });
        let (game, rng) = (if padding > 0 { padded(&game, padding) } else { game }, &mut testing::rng(seed));
        let (truth, mut solver) = (plain(&game), with_bounds(&game, seed, &budget(1)));
        solver.run(&Goal::LEAST, &budget(1)).unwrap();
        let (searched, _) = solver.certifier().certificate(&budget(1)).unwrap();
        for Certificate(genuine) in [searched, proved(&game, Engine::Plain, 1).certificate.unwrap()] {
            for (name, forge) in FORGES.repeat(2) {
                let mut proof = genuine.clone();
                if forge(&mut proof, rng).is_some() {
                    count(name, rejects(&game, &truth, proof));
                }
            }
            for other in [(); 2].map(|()| neighbour(&game, rng)).into_iter().flatten() {
                let theirs = plain(&other);
                let name = if theirs.winner == truth.winner { "a neighbour" } else { OTHER_WINNER };
                count(name, rejects(&other, &theirs, genuine.clone()));
            }
        }
    }
    println!(
        "{} forgeries (tried, rejected): {counts:?}",
        counts.values().map(|(tried, _)| tried).sum::<u32>()
    );
    assert!(
        counts.len() == FORGES.len() + 2 && counts.values().all(|&(_, refused)| refused > 0),
        "{counts:#?}"
    );
    assert_eq!(counts[OTHER_WINNER].0, counts[OTHER_WINNER].1);
}

/// A table with nothing else claims each round in turn. Every round from the capture on is a false
/// claim, which only the table's own code can refuse.
#[rstest]
fn no_table_on_a_wide_board_outlasts_the_capture(
    #[values(65, 128, 129, 199, 256, 257, 512, 513, 1024)] vertices: usize,
) {
    let (mut refused, mut needed) = (0, 0);
    for seed in seeds(60) {
        let most_seekers = if vertices <= 199 && seed % 4 == 0 { 2 } else { 1 };
        let narrow = random_game(seed, Kind { most_seekers, tickets: seed % 3 == 0, ..PLAIN });
        if matches!(narrow.setup().seekers, SeekerStart::Anywhere(_)) || narrow.seeker_count() == 0 {
            continue;
        }
        let (wide, capture) =
            (padded(&narrow, vertices - narrow.board().len()), plain(&narrow).capture_round);
        for through in 1..=narrow.schedule().last().unwrap() {
            let bare = Escape { through: Some(through), ..Escape::default() };
            let cut = |stretch| Escape { segments: vec![Cut { through, stretch }], ..bare.clone() };
            let holds = |game: &Game, escape: &Escape| {
                let schedule = Schedule::repeating(game.schedule().pattern(), Some(through.into())).unwrap();
                let game = game.to_builder().schedule(schedule).build().unwrap();
                let claim = Document { escape: Some(escape.clone()), ..Document::new(Side::Hider) };
                check_within(&game, &Certificate(claim), &budget(1)).is_ok()
            };
            for escape in [Escape { all_show: through, ..bare.clone() }, cut(1 + seed as u32 % 3)] {
                let (accepted, caught) =
                    (holds(&wide, &escape), capture.is_some_and(|round| round <= through));
                assert!(!(accepted && caught), "seed {seed}: {escape:?}");
                assert_eq!(accepted, holds(&narrow, &escape), "seed {seed}: {escape:?}");
                refused += u32::from(caught);
                needed += u32::from(accepted && !holds(&narrow, &bare));
            }
        }
    }
    assert!(
        refused > 20 && needed > 20,
        "{refused} false claims, and {needed} true ones that need the table"
    );
}

#[rstest]
#[case::surplus_purse(|node: &mut StrategyNode| node.tickets = [&node.tickets[..]; 2].concat().into(), "more purses than seekers")]
#[case::surplus_count(|node: &mut StrategyNode| node.tickets[0] = [&node.tickets[0][..], &[None; 9]].concat().into(), "more counts in one")]
#[case::long_by(|node: &mut StrategyNode| node.by = [&node.by[..], &[None]].concat().into(), "`by` has 3 entries")]
#[case::short_by(|node: &mut StrategyNode| node.by = node.by[..1].into(), "`by` has 1 entries")]
fn a_list_of_the_wrong_length_is_refused(#[case] forge: fn(&mut StrategyNode), #[case] flaw: &str) {
    let mut board = BoardBuilder::new();
    (0..4).for_each(|at| board.join_by(&at.to_string(), &(at + 1).to_string(), "taxi").unwrap());
    let rules = crate::Rules { tickets: [("taxi".to_owned(), Some(4))].into(), ..crate::Rules::cops() };
    let game = Game::builder(board.build(false), Schedule::showing(4, &[]).unwrap()).seekers_at([0, 4]);
    let game = game.rules(rules).build().unwrap();
    let Certificate(mut proof) = proved(&game, Engine::Auto, 1).certificate.unwrap();
    forge(&mut proof.strategy.as_mut().unwrap().nodes[0]);
    let rejection = check_within(&game, &Certificate(proof), &budget(1)).unwrap_err();
    assert!(rejection.to_string().contains(flaw), "{rejection}");
}
