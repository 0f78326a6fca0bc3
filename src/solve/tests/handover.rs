//! Wins that are left to an exact table: their verdicts, lines, certificates and strategies.

use rand::RngExt;

use super::forgeries::{neighbour, rejects};
use super::*;
use crate::game::Rules;
use crate::proof::certificate::{Cut, Document, Handover, Name, StrategyGraph};

/// A solver that has found the least round with every exact table in place.
fn with_exact_tables(game: &Game, budget: &Budget) -> Solver {
    let engine = if game.schedule().always_shows() { Engine::Table } else { Engine::Search };
    let mut solver = Solver::new(game, &past_the_opening(engine), budget).unwrap();
    for through in (1..=game.schedule().last().unwrap_or(8)).filter(|_| engine == Engine::Search) {
        solver.import(false, Record::Segments(Cut { through, stretch: through }), budget).unwrap();
    }
    solver.run(&Goal::LEAST, budget).unwrap();
    solver
}

#[rstest]
fn a_win_that_is_handed_over_is_the_same_win(
    #[values(PLAIN, ENDLESS)] kind: Kind,
    #[values(false, true)] transport_visible: bool,
) {
    let (mut handed, mut refused) = (0, 0);
    for seed in seeds(200) {
        let (game, budget, rng) = (random_game(seed, kind), budget(1), &mut testing::rng(seed));
        let game =
            game.to_builder().rules(Rules { transport_visible, ..game.rules().clone() }).build().unwrap();
        let (truth, solver) = (plain(&game), with_exact_tables(&game, &budget));
        assert_eq!(solver.proved().verdict(), truth.verdict, "seed {seed}");
        let (short, _) = solver.certifier().certificate_within(0, &budget).unwrap();
        if short.0.strategy.as_ref().is_none_or(|strategy| strategy.table.is_none()) {
            continue;
        }
        let line = solver.certifier().line(&budget).unwrap();
        assert_eq!(line.last().map(|end| end.position.round), truth.capture_round, "seed {seed}");
        let (whole, _) = solver.certifier().certificate(&budget).unwrap();
        assert!(whole.0.strategy.as_ref().unwrap().table.is_none(), "seed {seed}");
        for certificate in [&short, &whole] {
            assert_eq!(
                check_within(&game, certificate, &budget).unwrap().verdict,
                truth.verdict,
                "seed {seed}"
            );
        }
        if truth.capture_round <= Some(4) {
            let strategy = Strategy::new(&game, &short).unwrap();
            assert_eq!(Some(latest_capture(&game, &strategy)), truth.capture_round, "seed {seed}");
        }
        let mut earlier = Document { capture_by: None, escape: None, ..short.0.clone() };
        let table = earlier.strategy.as_mut().and_then(|strategy| strategy.table.as_mut()).unwrap();
        table.through = table.through.saturating_sub(rng.random_range(1..3));
        (handed, refused) = (handed + 1, refused + u32::from(rejects(&game, &truth, earlier)));
        if let Some(other) = neighbour(&game, rng) {
            rejects(&other, &plain(&other), short.0);
        }
    }
    assert!(handed >= 20 && refused >= handed / 3, "{refused} refusals for {handed} proofs");
}

/// The table is only a bound under most of these rules, and then must not pass for a win.
#[rstest]
fn a_bare_table_wins_only_where_the_seekers_do(#[values(PLAIN, TICKETS, CROWDED)] kind: Kind) {
    let (mut accepted, mut refused) = (0, 0);
    for seed in seeds(300) {
        let game = random_game(seed, kind);
        let (truth, start) = (plain(&game), game.starting_teams().next().unwrap());
        let vertices =
            Vec::from_iter(game.board().vertices().map(|vertex| Name(game.board().name(vertex).into())));
        for through in 1..=game.schedule().last().unwrap() + 1 {
            let table = Some(Handover { through, symmetries: Vec::new() });
            let start = start.iter().map(|seeker| seeker.at()).collect();
            let strategy = Some(StrategyGraph { start, replies: Vec::new(), nodes: Vec::new(), table });
            let claim = Document { vertices: vertices.clone(), strategy, ..Document::new(Side::Seekers) };
            *if rejects(&game, &truth, claim) { &mut refused } else { &mut accepted } += 1;
        }
    }
    assert!(refused > 100 && (kind.tickets || accepted > 100), "{accepted} and {refused}");
}
