//! Every method against a direct reading of the rules, or against the plain engine.

mod qbf;

use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rstest::rstest;

use super::*;
use crate::graphs::{BoardBuilder, Transport};
use crate::limits::Limits;

fn budget() -> Budget {
    Limits::new().threads(2).start()
}

fn board(vertices: u32, directed: bool, edges: impl IntoIterator<Item = (Vertex, Vertex)>) -> Board {
    let mut builder = BoardBuilder::default();
    for vertex in 0..vertices {
        builder.vertex(&vertex.to_string()).unwrap();
    }
    edges.into_iter().for_each(|(from, to)| builder.edge(from, to, Transport::NONE).unwrap());
    builder.build(directed)
}

fn random_board(random: &mut ChaCha8Rng, vertices: u32, edges: u32, directed: bool) -> Board {
    board(
        vertices,
        directed,
        (0..edges).map(|_| (random.random_range(0..vertices), random.random_range(0..vertices))),
    )
}

/// A game in progress, on the board's own list of edges.
struct Referee<'a> {
    board: &'a Board,
    variant: Variant,
    at: Vertex,
    /// The vertices or the edges that are used.
    used: Vec<usize>,
}

impl<'a> Referee<'a> {
    fn new(board: &'a Board, variant: Variant, start: Vertex) -> Self {
        let used = if variant == Variant::Vertex { vec![start as usize] } else { Vec::new() };
        Self { board, variant, at: start, used }
    }

    fn moves(&self) -> impl Iterator<Item = Self> {
        self.board.edges().iter().enumerate().filter_map(|(number, edge)| {
            let backwards = !self.board.is_directed() && edge.to == self.at;
            let to = if edge.from == self.at { edge.to } else { backwards.then_some(edge.from)? };
            let uses = if self.variant == Variant::Vertex { to as usize } else { number };
            (!self.used.contains(&uses)).then(|| Self {
                at: to,
                used: [&self.used[..], &[uses]].concat(),
                ..*self
            })
        })
    }

    fn mover_wins(&self) -> bool {
        self.moves().any(|next| !next.mover_wins())
    }

    fn after(&self, to: Vertex) -> Self {
        self.moves().find(|next| next.at == to).expect("a legal move")
    }
}

/// Asserts that the line is legal and ends with the loser stuck. Returns the positions on it.
fn replay<'a>(board: &'a Board, variant: Variant, analysis: &Analysis) -> Vec<Referee<'a>> {
    let mut positions = vec![Referee::new(board, variant, analysis.line[0])];
    for &to in &analysis.line[1..] {
        positions.push(positions.last().unwrap().after(to));
    }
    assert_eq!(positions.last().unwrap().moves().count(), 0, "{board:?}");
    assert_eq!(analysis.first_player_wins(), Some(positions.len() % 2 == 0), "{board:?}");
    positions
}

#[rstest]
fn both_engines_follow_the_rules(
    #[values(Variant::Vertex, Variant::Edge)] variant: Variant,
    #[values(true, false)] directed: bool,
) {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    for _ in 0..600 {
        let (vertices, edges) = (random.random_range(1..9), random.random_range(0..11));
        let board = random_board(random, vertices, edges, directed);
        let start = Referee::new(&board, variant, 0);
        let mut winning: Vec<Vertex> =
            start.moves().filter(|next| !next.mover_wins()).map(|next| next.at).collect();
        winning.sort_unstable();
        winning.dedup();
        for engine in [Approach::Plain, Approach::Auto] {
            let analysis = solve_within(&board, 0, variant, engine, &budget());
            assert_eq!(analysis.moves_that(Some(true)).collect::<Vec<_>>(), winning, "{board:?}");
            for (to_go, position) in replay(&board, variant, &analysis).iter().rev().enumerate() {
                assert_eq!(position.mover_wins(), to_go % 2 == 1, "the winner erred in {board:?}");
            }
        }
    }
}

/// Holds `auto`, and proof numbers and zones each on their own, to the plain engine.
fn assert_agrees_with_plain(board: &Board, variant: Variant) -> Method {
    let budget = &budget();
    let plain = solve_within(board, 0, variant, Approach::Plain, budget);
    let auto = solve_within(board, 0, variant, Approach::Auto, budget);
    assert_eq!((&auto.wins, auto.stop), (&plain.wins, None), "{board:?}");
    replay(board, variant, &auto);
    let network = network_of(board, 0, variant, budget).unwrap();
    let mut wins = vec![None; plain.wins.len()];
    judge(&network, &network.moves(0).collect::<Vec<_>>(), &mut wins, budget).unwrap();
    assert_eq!(wins, plain.wins, "{board:?}");
    if let Some(mut zones) = super::zones::Zones::new(&network) {
        let meter = &mut super::Meter::new(budget);
        // Each run is cut short several times, and must not be misled by what it learnt before.
        let mut decide =
            |first| (4..).find_map(|power| zones.decide(&network, first, 1 << power, meter).unwrap());
        assert_eq!(network.moves(0).map(&mut decide).collect::<Vec<_>>(), plain.wins, "{board:?}");
    }
    auto.method
}

/// Random multigraphs mostly have parallel edges, to which zones do not apply in the edge game.
#[rstest]
fn the_edge_game_on_simple_graphs_agrees_with_plain(#[values(true, false)] directed: bool) {
    let random = &mut ChaCha8Rng::seed_from_u64(10);
    for _ in 0..400 {
        let pairs = (0..9).flat_map(|from| (0..9).map(move |to| (from, to)));
        let pairs = pairs.filter(|(from, to)| directed || from <= to);
        let edges: Vec<_> = pairs.filter(|_| random.random_bool(if directed { 0.3 } else { 0.4 })).collect();
        assert_agrees_with_plain(&board(9, directed, edges), Variant::Edge);
    }
}

#[rstest]
#[case::directed_vertex(Variant::Vertex, true, 10..40, 3.0)]
#[case::undirected_vertex(Variant::Vertex, false, 8..26, 1.7)]
#[case::directed_edge(Variant::Edge, true, 4..12, 2.8)]
#[case::directed_edge_past_the_bit_sets(Variant::Edge, true, 100..140, 1.5)]
#[case::undirected_edge(Variant::Edge, false, 5..14, 1.7)]
fn auto_agrees_with_plain(
    #[case] variant: Variant,
    #[case] directed: bool,
    #[case] sizes: std::ops::Range<u32>,
    #[case] density: f64,
) {
    let random = &mut ChaCha8Rng::seed_from_u64(2);
    for _ in 0..1500 {
        let vertices = random.random_range(sizes.clone());
        let board = random_board(random, vertices, (f64::from(vertices) * density) as u32, directed);
        assert_agrees_with_plain(&board, variant);
    }
}

/// Two ways to one answer, on graphs too dense for the plain engine: a split arc is the same game
/// as the whole one, but its new vertices take the search off the bit sets and out of cancelling.
#[test]
fn splitting_each_arc_in_three_changes_no_answer() {
    let random = &mut ChaCha8Rng::seed_from_u64(9);
    for _ in 0..60 {
        let whole = random_board(random, 12, 36, true);
        let split = whole
            .edges()
            .iter()
            .zip((12..).step_by(2))
            .flat_map(|(edge, new)| [(edge.from, new), (new, new + 1), (new + 1, edge.to)]);
        let split = board(12 + 2 * 36, true, split);
        let [whole, split] =
            [whole, split].map(|board| solve_within(&board, 0, Variant::Edge, Approach::Auto, &budget()));
        assert_eq!(whole.first_player_wins(), split.first_player_wins());
    }
}

#[test]
fn a_large_core_of_arcs_agrees_with_plain() {
    let random = &mut ChaCha8Rng::seed_from_u64(3);
    for _ in 0..100 {
        let chords: Vec<_> =
            (0..24).map(|_| (random.random_range(0..90), random.random_range(0..90))).collect();
        let ring = (0..90).flat_map(|vertex| [(vertex, (vertex + 1) % 90)]);
        assert_agrees_with_plain(
            &board(90, true, ring.chain(chords).chain([(0, 45), (7, 7), (9, 8)])),
            Variant::Edge,
        );
    }
}

#[rstest]
fn chains_of_components_agree_with_plain(#[values(Variant::Vertex, Variant::Edge)] variant: Variant) {
    let random = &mut ChaCha8Rng::seed_from_u64(4);
    for _ in 0..300 {
        let edges = (0..50).map(|_| {
            let from = random.random_range(0..20);
            (from, from / 4 * 4 + random.random_range(0..6))
        });
        assert_agrees_with_plain(&board(22, true, edges), variant);
    }
}

#[test]
fn elimination_agrees_with_plain() {
    let random = &mut ChaCha8Rng::seed_from_u64(5);
    for _ in 0..600 {
        let (side, edges) = (random.random_range(1..8), random.random_range(0..16));
        let edges = (0..edges).map(|_| (random.random_range(0..side), side + random.random_range(0..side)));
        let board = board(2 * side, false, edges.chain([(0, side)]));
        assert_eq!(assert_agrees_with_plain(&board, Variant::Edge), Method::Elimination);
    }
}

/// From a corner of an m by n grid, the first player wins exactly if gcd(m + 1, n + 1) = 1.
#[rstest]
#[case(20, 29, false)]
#[case(20, 30, true)]
#[case(24, 24, false)]
#[case(3, 200, true)]
fn elimination_solves_grids(#[case] rows: u32, #[case] columns: u32, #[case] first_wins: bool) {
    let across = (0..rows * columns).filter(|cell| (cell + 1) % columns != 0).map(|cell| (cell, cell + 1));
    let down = (columns..rows * columns).map(|cell| (cell - columns, cell));
    let grid = board(rows * columns, false, across.chain(down));
    let analysis = solve_within(&grid, 0, Variant::Edge, Approach::Auto, &budget());
    assert_eq!(analysis.first_player_wins(), Some(first_wins));
    replay(&grid, Variant::Edge, &analysis);
}

#[test]
fn winning_moves_agree_with_a_librarys_matchings() {
    let random = &mut ChaCha8Rng::seed_from_u64(6);
    for _ in 0..150 {
        let (vertices, density) = (random.random_range(50..200), random.random_range(1..4));
        let board = random_board(random, vertices, vertices * density, false);
        let matched_without = |gone: &[Vertex]| {
            let edges = board.edges().iter().map(|edge| (edge.from, edge.to));
            let edges = edges.filter(|(from, to)| from != to && !gone.contains(from) && !gone.contains(to));
            petgraph::algo::maximum_matching(&petgraph::graph::UnGraph::<(), ()>::from_edges(edges)).len()
        };
        let analysis = solve_within(&board, 0, Variant::Vertex, Approach::Auto, &budget());
        for (&to, &wins) in analysis.moves.iter().zip(&analysis.wins) {
            assert_eq!(wins, Some(matched_without(&[0, to]) == matched_without(&[0])));
        }
        replay(&board, Variant::Vertex, &analysis);
    }
}

#[rstest]
fn a_deep_game_needs_no_deep_stack(
    #[values(Variant::Vertex, Variant::Edge)] variant: Variant,
    #[values(true, false)] directed: bool,
    #[values(Approach::Plain, Approach::Auto)] engine: Approach,
) {
    const LENGTH: u32 = 50_001;
    let ring = board(LENGTH, directed, (0..LENGTH).map(|vertex| (vertex, (vertex + 1) % LENGTH)));
    let analysis = solve_within(&ring, 0, variant, engine, &budget());
    assert_eq!(analysis.first_player_wins(), Some(variant == Variant::Edge));
    assert_eq!(analysis.line.len() as u32, LENGTH + u32::from(variant == Variant::Edge));
}

#[rstest]
fn out_of_time_is_no_win(#[values(Approach::Plain, Approach::Auto)] engine: Approach) {
    let ring = (0..400).flat_map(|vertex| [1, 7, 31, 90].map(|stride| (vertex, (vertex + stride) % 400)));
    let budget = Limits::new().time(Duration::from_millis(30)).start();
    let analysis = solve_within(&board(400, true, ring), 0, Variant::Edge, engine, &budget);
    assert_eq!((analysis.first_player_wins(), analysis.stop), (None, Some(Stop::Time)));
}
