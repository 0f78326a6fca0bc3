use rand::RngExt;
use rstest::rstest;

use super::*;
use crate::game::instance::bare_setup;
use crate::game::{Rules, Schedule};
use crate::graphs::graph6::PlainGraph;
use crate::limits::Limits;
use crate::solve::{Engine, Options, solve};
use crate::testing::{Kind, random_game, rng, with_a_variant};

fn capture_round(setup: &Setup, seekers: usize, engine: Engine) -> Round {
    let game = Game::new(Setup { seekers: SeekerStart::Anywhere(seekers), ..setup.clone() }).unwrap();
    let outcome = solve(&game, &Options::new().engine(engine), &Limits::new().threads(1)).unwrap();
    assert_eq!(outcome.stopped, None);
    outcome.capture_round.unwrap_or(FOREVER)
}

/// A game that the kernels play. Its graph may have loops, dead ends and several components.
fn kernel_game(seed: u64, vertices: std::ops::RangeInclusive<u32>, shown: bool) -> (PlainGraph, Setup) {
    let rng = &mut rng(seed);
    let (vertices, directed) = (rng.random_range(vertices), rng.random_bool(0.25));
    let count = rng.random_range(vertices - 1..=vertices * if directed { 3 } else { 2 });
    let edges = (0..count).map(|_| (rng.random_range(0..vertices), rng.random_range(0..vertices))).collect();
    let graph = PlainGraph { vertices: vertices as usize, directed, edges };
    let rules = Rules {
        hider_may_pass: rng.random_bool(0.65),
        seekers_may_pass: rng.random_bool(0.65),
        seekers_block: rng.random(),
        ..Rules::default()
    };
    let last = rng.random_bool(0.3).then(|| rng.random_range(0..5));
    let schedule = Schedule::repeating(&[shown], last).unwrap();
    let setup = Setup { rules, schedule, ..bare_setup(graph.to_board().unwrap()) };
    (graph, setup)
}

#[rstest]
#[case::small(600, 1..=7, 3, Engine::Plain)]
#[case::two_bytes(60, 8..=10, 2, Engine::Plain)]
#[case::whole_word(6, 62..=64, 1, Engine::Auto)]
fn the_kernels_agree_with_the_engines(
    #[case] games: u64,
    #[case] vertices: std::ops::RangeInclusive<u32>,
    #[case] most_seekers: usize,
    #[case] engine: Engine,
    #[values(true, false)] shown: bool,
) {
    let mut kernels = Kernels::default();
    for seed in 0..games {
        let (graph, setup) = kernel_game(seed, vertices.clone(), shown);
        assert!(kernels.load(KernelRules::of(&setup).unwrap(), graph.vertices, graph.directed, &graph.edges));
        for seekers in 0..=most_seekers {
            let expected = capture_round(&setup, seekers, engine);
            assert_eq!(kernels.capture_round(seekers), Some(expected), "seed {seed}, {seekers} seekers");
            if expected != FOREVER && seekers > 1 {
                break;
            }
        }
    }
}

#[rstest]
fn the_kernels_play_sight_and_lazy_or_flying_seekers(#[values(true, false)] shown: bool) {
    let (mut kernels, mut wins) = (Kernels::default(), 0);
    for seed in 0..500 {
        let (graph, setup) = kernel_game(seed, 2..=if seed % 10 == 0 { 10 } else { 7 }, shown);
        let setup = with_a_variant(&Game::new(setup).unwrap(), seed).setup().clone();
        assert!(kernels.load(KernelRules::of(&setup).unwrap(), graph.vertices, graph.directed, &graph.edges));
        for seekers in 0..=if graph.vertices > 7 { 2 } else { 3 } {
            let expected = capture_round(&setup, seekers, Engine::Plain);
            assert_eq!(kernels.capture_round(seekers), Some(expected), "seed {seed}, {seekers} seekers");
            wins += u32::from((2..FOREVER).contains(&expected));
        }
    }
    assert!(wins > 30, "{wins}");
}

fn answer(setup: &Setup, one_team: bool, time: Option<Duration>) -> LeastTeam {
    let (query, plain) = (Query::new(setup.clone(), one_team, true, time), PlainGraph::of(&setup.board));
    let graph = Graph { vertices: plain.vertices, directed: plain.directed, edges: &plain.edges };
    let budget = || Limits::new().threads(1).start();
    Census::of(&query).answer(graph, || Ok(setup.board.clone()), budget).unwrap()
}

#[test]
fn under_any_rules_the_answer_is_the_first_team_that_wins() {
    for seed in 0..120 {
        let most_rounds = (seed % 2 == 0).then_some(4);
        let game = random_game(
            seed,
            Kind { most_vertices: 6, most_seekers: 2, most_rounds, tickets: seed % 3 == 0 },
        );
        let setup = Setup { seekers: SeekerStart::Anywhere(1), ..game.setup().clone() };
        let mut rounds = (0..).map(|seekers| (seekers, capture_round(&setup, seekers, Engine::Plain)));
        let found = answer(&setup, false, None);
        let expected = rounds.find(|&(_, round)| round != FOREVER);
        assert_eq!(found.seekers().zip(found.capture_round()), expected, "seed {seed}");
        let alone = Bracket::exactly(capture_round(&setup, 1, Engine::Plain));
        assert_eq!(answer(&setup, true, None).rounds, alone, "seed {seed}");
    }
}

#[test]
fn a_list_of_starts_may_leave_no_winning_team() {
    let setup = bare_setup(crate::families::named::cycle(5).unwrap());
    let among = |starts: &[&str]| {
        let seekers =
            SeekerStart::Among { count: 1, among: starts.iter().map(|&start| start.into()).collect() };
        answer(&Setup { seekers, ..setup.clone() }, false, None)
    };
    assert_eq!((among(&["0", "0"]).seekers(), among(&["0"]).rounds), (None, Bracket::NEVER));
    assert_eq!((among(&["0", "1"]).seekers(), among(&["0", "1"]).capture_round()), (Some(2), Some(2)));
}

#[test]
fn with_no_time_only_the_trivial_bounds_are_claimed() {
    let found = answer(&bare_setup(crate::families::named::cycle(70).unwrap()), false, Some(Duration::ZERO));
    assert_eq!((found.at_least, found.team, found.stopped), (1, 70, Some(Stop::Time)));
    assert_eq!((found.seekers(), found.capture_round()), (None, None));
}

#[rstest]
#[case("seekers>=3", Some(true))]
#[case("Seekers < 3", Some(false))]
#[case("seekers>5", Some(false))]
#[case("seekers=4", None)]
#[case("round<=9", None)]
#[case("winner=unknown", Some(true))]
fn bounds_settle_only_some_conditions(#[case] text: &str, #[case] expected: Option<bool>) {
    let open =
        LeastTeam { at_least: 3, team: 5, rounds: Bracket::exactly(2), one_team: false, stopped: None };
    assert_eq!(Condition::all(&[text.parse().unwrap()], &open), expected);
}

#[test]
fn a_team_that_stays_open_leaves_a_close_upper_bound() {
    let game = Game::builder(crate::families::hypercube(6).unwrap(), Schedule::repeat("h", None).unwrap());
    let game = game.rules(Rules::cops()).build().unwrap();
    let least = min_seekers(&game, &Limits::new().threads(1).work(200_000_000)).unwrap();
    assert!(least.seekers().is_none() && least.at_most() <= Some(24), "{least:?}");
}
