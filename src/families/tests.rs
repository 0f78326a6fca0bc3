use petgraph::unionfind::UnionFind;
use rstest::rstest;

use super::named::*;
use super::*;
use crate::graphs::Edge;

/// The length of a shortest cycle.
fn girth(board: &Board) -> usize {
    let through = |edge: &Edge| {
        let (mut reached, mut steps) = (vec![edge.from], 1);
        while !reached.contains(&edge.to) {
            let arcs =
                reached.iter().flat_map(|&from| board.arcs(from).iter().map(move |&(to, _)| (from, to)));
            reached = arcs.filter(|&arc| arc != (edge.from, edge.to)).map(|(_, to)| to).collect();
            steps += 1;
        }
        steps
    };
    board.edges().iter().map(through).min().unwrap()
}

fn is_connected(edges: &[Edge]) -> bool {
    let mut parts = UnionFind::new(1_000);
    edges.iter().for_each(|edge| _ = parts.union(edge.from, edge.to));
    edges.iter().all(|edge| parts.equiv(edge.from, edges[0].from))
}

fn lines(board: &Board, transport: &str) -> Vec<Edge> {
    board.edges().iter().copied().filter(|edge| board.transport_name(edge.transport) == transport).collect()
}

fn crossings(board: &Board, edges: &[Edge]) -> usize {
    let splits = |line: &Edge, other: &Edge| {
        let [a, b, c, d] = [line.from, line.to, other.from, other.to].map(|end| board.position(end).unwrap());
        let side = |(x, y): (f64, f64)| (b.0 - a.0) * (y - a.1) - (b.1 - a.1) * (x - a.0);
        side(c) * side(d) < 0.0
    };
    edges.iter().map(|a| edges.iter().filter(|b| splits(a, b) && splits(b, a)).count()).sum::<usize>() / 2
}

#[rstest]
#[case(generalized_petersen(5, 2), 10, 3, 5)]
#[case(generalized_petersen(10, 2), 20, 3, 5)]
#[case(heawood(), 14, 3, 6)]
#[case(robertson(), 19, 4, 5)]
#[case(tutte(), 46, 3, 4)]
#[case(hypercube(4), 16, 4, 4)]
#[case(torus(5, 6), 30, 4, 4)]
#[case(cycle(7), 7, 2, 7)]
#[case(complete(5), 5, 4, 3)]
#[case(complete_bipartite(3, 3), 6, 3, 4)]
#[case(cubic(4, 0), 4, 3, 3)]
fn regular_graphs_have_their_order_degree_and_girth(
    #[case] board: Result<Board>,
    #[case] order: usize,
    #[case] degree: usize,
    #[case] shortest_cycle: usize,
) {
    let board = board.unwrap();
    assert_eq!(
        (board.len(), 2 * board.edges().len(), girth(&board)),
        (order, order * degree, shortest_cycle)
    );
    assert!(board.vertices().all(|vertex| board.arcs(vertex).len() == degree));
}

#[test]
fn random_cubic_graphs_are_simple_and_connected() {
    for seed in 0..100 {
        let board = cubic(8, seed).unwrap();
        assert!(is_connected(board.edges()) && girth(&board) >= 3);
        assert!(board.vertices().all(|vertex| board.arcs(vertex).len() == 3));
    }
}

#[test]
fn towns_are_connected_and_plane() {
    for n in 2..120 {
        let board = town(n, n.into()).unwrap();
        assert!(is_connected(board.edges()) && board.vertices().all(|vertex| !board.arcs(vertex).is_empty()));
        assert_eq!(crossings(&board, board.edges()), 0);
    }
}

#[test]
fn every_city_is_a_game_with_four_connected_transports() {
    for n in (12..60).chain([199, 500]) {
        let game = city(n, n.into()).unwrap();
        for transport in ["taxi", "bus", "underground", "ferry"] {
            let lines = lines(game.board(), transport);
            assert!(!lines.is_empty() && is_connected(&lines), "{transport} in {n}");
            assert!(lines.iter().all(|edge| edge.from != edge.to));
        }
    }
}

#[test]
fn a_city_of_199_has_the_lines_of_london_and_few_crossings() {
    let board = city(199, 1).unwrap().setup().board.clone();
    let lines = ["taxi", "bus", "underground", "ferry"].map(|transport| lines(&board, transport));
    assert_eq!(lines.each_ref().map(Vec::len), [345, 99, 20, 3]);
    assert!(lines.iter().all(|lines| crossings(&board, lines) <= 2));
}

#[test]
fn a_clause_has_different_variables_and_the_seed_matters() {
    let cnf = formula(3, 50, 3, 1).unwrap();
    assert!(
        cnf.clauses.iter().all(|clause| clause.iter().map(|literal| 1 << literal.abs()).sum::<i32>() == 14)
    );
    assert_eq!(cnf, formula(3, 50, 3, 1).unwrap());
    assert_ne!(cnf, formula(3, 50, 3, 2).unwrap());
}

#[test]
fn absurd_sizes_are_refused() {
    const HUGE: u32 = u32::MAX - 1;
    let one = [path, cycle, complete, hypercube, |n| cubic(n, 0), |n| town(n, 0)].map(|family| family(HUGE));
    let two = [grid, torus, complete_bipartite].map(|family| family(HUGE, HUGE));
    let errors =
        one.into_iter().chain(two).chain([generalized_petersen(HUGE, 2), complete(10_000)]).map(Result::err);
    for error in errors.chain([fork(3, HUGE).err(), city(HUGE, 0).err(), formula(9, HUGE, 3, 0).err()]) {
        assert!(error.unwrap().to_string().contains("limit"));
    }
}

fn degrees(board: &Board) -> Vec<usize> {
    let mut degrees = Vec::from_iter(board.vertices().map(|vertex| board.arcs(vertex).len()));
    degrees.sort_unstable();
    degrees
}

#[test]
fn random_trees_are_connected_and_every_one_comes() {
    let mut seen = std::collections::BTreeSet::new();
    for (n, seed) in (1..=9).flat_map(|n| (0..200).map(move |seed| (n, seed))) {
        let (board, mut parts) = (tree(n, seed).unwrap(), disjoint::DisjointSet::with_len(n as usize));
        assert_eq!(board.edges().len(), n as usize - 1);
        assert!(board.edges().iter().all(|edge| parts.join(edge.from as usize, edge.to as usize)));
        seen.extend(
            (n == 4).then(|| Vec::from_iter(board.vertices().map(|vertex| board.arcs(vertex).to_vec()))),
        );
    }
    assert_eq!(seen.len(), 16);
}

#[test]
fn spiders_complete_trees_and_products_have_their_degrees() {
    assert_eq!(degrees(&spider(&[1, 2, 3]).unwrap()), [1, 1, 1, 2, 2, 2, 3]);
    assert_eq!(degrees(&complete_tree(2, 2).unwrap()), [1, 1, 1, 1, 2, 3, 3]);
    let strip = product(&path(3).unwrap(), &path(4).unwrap()).unwrap();
    assert!(strip.vertices().all(|vertex| strip.arcs(vertex) == grid(3, 4).unwrap().arcs(vertex)));
    assert!(
        spider(&[2, 0]).is_err()
            && complete_tree(2, 40).is_err()
            && complete_tree(u32::MAX, u32::MAX).is_err()
    );
}
