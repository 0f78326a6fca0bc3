//! Each construction against the truth of random formulas.

use rand::seq::SliceRandom;
use rustworkx_core::petgraph::graph::UnGraph;

use super::*;
use crate::reduce::{Cnf, Literal, Qbf, Quantifier};

fn random_formula(random: &mut ChaCha8Rng, most_variables: Literal, most_clauses: usize) -> Qbf {
    let variables = random.random_range(1..=most_variables);
    let clause = |random: &mut ChaCha8Rng| {
        let length = if random.random_ratio(1, 30) { 0 } else { random.random_range(1..5) };
        (0..length)
            .map(|_| random.random_range(1..=variables) * if random.random() { 1 } else { -1 })
            .collect()
    };
    let clauses = (0..random.random_range(0..=most_clauses)).map(|_| clause(random)).collect();
    let mut qbf = Qbf { prefix: Vec::new(), matrix: Cnf { variables: variables as usize, clauses } };
    let mut order: Vec<Literal> = (1..=variables).collect();
    order.shuffle(random);
    for variable in order {
        qbf.bind(if random.random_ratio(2, 3) { Quantifier::Exists } else { Quantifier::ForAll }, variable);
    }
    qbf
}

/// The truth of the formula once the first variables of its prefix are set to `chosen`.
fn holds(qbf: &Qbf, chosen: &[Literal]) -> bool {
    let mut prefix =
        qbf.prefix.iter().flat_map(|(quantifier, block)| block.iter().map(move |v| (quantifier, v)));
    let with = |literal| holds(qbf, &[chosen, &[literal]].concat());
    match prefix.nth(chosen.len()) {
        Some((Quantifier::Exists, &variable)) => with(variable) || with(-variable),
        Some((Quantifier::ForAll, &variable)) => with(variable) && with(-variable),
        None => qbf.matrix.clauses.iter().all(|clause| clause.iter().any(|literal| chosen.contains(literal))),
    }
}

#[rstest]
#[case(Construction::Vertex, Variant::Vertex, 9, 12)]
#[case(Construction::Edge, Variant::Edge, 9, 12)]
#[case(Construction::Planar, Variant::Vertex, 4, 5)]
fn the_winning_moves_are_the_values_that_make_the_formula_true(
    #[case] construction: Construction,
    #[case] variant: Variant,
    #[case] most_variables: Literal,
    #[case] most_clauses: usize,
) {
    let random = &mut ChaCha8Rng::seed_from_u64(7);
    let mut true_ones = 0;
    for _ in 0..200 {
        let qbf = random_formula(random, most_variables, most_clauses);
        let (board, start) = from_qbf(&qbf, construction).unwrap();
        let expected = match &qbf.prefix[0] {
            (Quantifier::Exists, block) => [block[0], -block[0]].map(|literal| Some(holds(&qbf, &[literal]))),
            (Quantifier::ForAll, _) => [Some(holds(&qbf, &[])); 2],
        };
        for engine in [Approach::Auto, Approach::Plain] {
            assert_eq!(solve_within(&board, start, variant, engine, &budget()).wins, expected, "{qbf:?}");
        }
        true_ones += u32::from(holds(&qbf, &[]));
    }
    assert!((40..160).contains(&true_ones), "the formulas are one-sided: {true_ones} are true");
}

#[test]
fn the_planar_graph_is_planar_and_bipartite_with_degree_three() {
    let random = &mut ChaCha8Rng::seed_from_u64(8);
    for _ in 0..150 {
        let (board, start) = from_qbf(&random_formula(random, 6, 7), Construction::Planar).unwrap();
        let graph = UnGraph::<(), ()>::from_edges(board.edges().iter().map(|edge| (edge.from, edge.to)));
        assert!(rustworkx_core::planar::is_planar(&graph));
        assert!(rustworkx_core::petgraph::algo::is_bipartite_undirected(&graph, start.into()));
        assert_eq!(rustworkx_core::petgraph::algo::connected_components(&graph), 1);
        assert!(graph.node_indices().all(|vertex| graph.edges(vertex).count() <= 3));
    }
}

#[test]
fn the_graphs_have_the_stated_sizes() {
    let clauses = vec![vec![1, -2], vec![2, -1, 1]];
    let qbf = Qbf { prefix: vec![(Quantifier::Exists, vec![1, 2])], matrix: Cnf { variables: 2, clauses } };
    let size =
        |construction| from_qbf(&qbf, construction).map(|(board, _)| (board.len(), board.edges().len()));
    let (n, m, l) = (3, 2, 5);
    assert_eq!(size(Construction::Vertex), Ok((4 * n + 1 + m + l, 5 * n + m + 2 * l)));
    assert_eq!(size(Construction::Edge), Ok((4 * n + 1 + m, 5 * n + m + l)));
}

#[test]
fn a_planar_graph_past_the_limit_is_refused_before_it_is_built() {
    let matrix = Cnf { variables: 1, clauses: vec![vec![-1, 1]; 1000] };
    let qbf = Qbf { prefix: vec![(Quantifier::Exists, vec![1])], matrix };
    assert!(from_qbf(&qbf, Construction::Planar).unwrap_err().to_string().contains("500500 crossings"));
}
