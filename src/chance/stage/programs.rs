//! The two games of a turn as linear programs, for `microlp`. They end on a vertex, which regret matching
//! only nears, and take ten to twenty times as long.

use microlp::{ComparisonOp, OptimizationDirection, Problem, Solution, SolveOptions, Variable};

use super::network::{Block, Network, Proposal};

/// A coefficient below this is left out, since the solver wants them within a few powers of ten.
const NEGLIGIBLE: f64 = 1e-11;
const ANY_AMOUNT: (f64, f64) = (0.0, f64::INFINITY);

type Terms = Vec<(Variable, f64)>;

/// A program with a variable for each edge, worth as much as its column.
fn with_a_flow(network: &Network, worths: &[f64]) -> (Problem, Vec<Variable>) {
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let flow: Vec<Variable> =
        network.ends.iter().map(|&end| problem.add_var(worths[end as usize], ANY_AMOUNT)).collect();
    for (mass, edges) in &network.sources {
        problem.add_constraint(flow[edges.clone()].iter().map(|&edge| (edge, 1.0)), ComparisonOp::Eq, *mass);
    }
    (problem, flow)
}

fn solve(problem: &Problem) -> Option<Solution> {
    let mut options = SolveOptions::default();
    (options.presolve, options.time_limit) = (false, Some(std::time::Duration::from_secs(1)));
    problem.solve_with(options).ok()?.into_solution().ok()
}

fn values(solution: &Solution, variables: &[Variable]) -> Vec<f64> {
    variables.iter().map(|&variable| solution.var_value(variable)).collect()
}

/// As [`regret::against_plans`](super::regret::against_plans).
pub(super) fn against_plans(network: &Network, fixed: &[f64], blocks: &[Block]) -> Option<Proposal> {
    let (mut problem, flow) = with_a_flow(network, fixed);
    let constrain = |block: &Block| {
        let escaping = problem.add_var(1.0, (-1.0, 2.0));
        let constraint = |row: &[f64]| {
            let cell = |end: u32| row.get((end as usize).checked_sub(block.columns.start)?).copied();
            let terms = network.ends.iter().zip(&flow).filter_map(|(&end, &edge)| Some((edge, -cell(end)?)));
            let terms = terms.filter(|(_, cell)| cell.abs() > NEGLIGIBLE).chain([(escaping, 1.0)]);
            problem.add_constraint(terms, ComparisonOp::Le, 0.0)
        };
        block.rows().map(constraint).collect::<Vec<_>>()
    };
    let constraints: Vec<_> = blocks.iter().map(constrain).collect();
    let solution = solve(&problem)?;
    let duals = |rows: Vec<_>| rows.into_iter().map(|row| solution.dual(row).map(f64::abs)).collect();
    Some(Proposal {
        flow: values(&solution, &flow),
        weights: constraints.into_iter().map(duals).collect::<Option<_>>()?,
    })
}

/// As [`regret::into_spreads`](super::regret::into_spreads).
pub(super) fn into_spreads(network: &Network, floors: &[f64], blocks: &[Block]) -> Option<Proposal> {
    let (mut problem, flow) = with_a_flow(network, floors);
    let mut taken: Vec<Terms> = vec![Vec::new(); network.columns];
    let mut amounts: Vec<Vec<Variable>> = Vec::new();
    for block in blocks {
        let amount = |(row, worth): (&[f64], &f64)| {
            let alone: f64 =
                row.iter().zip(&floors[block.columns.clone()]).map(|(share, floor)| share * floor).sum();
            let amount = problem.add_var(worth - alone, (0.0, 2.0));
            let shares =
                taken[block.columns.clone()].iter_mut().zip(row).filter(|&(_, &share)| share > NEGLIGIBLE);
            shares.for_each(|(terms, &share)| terms.push((amount, share)));
            amount
        };
        amounts.push(block.rows().zip(&block.worths).map(amount).collect());
    }
    for (column, mut terms) in taken.into_iter().enumerate().filter(|(_, terms)| !terms.is_empty()) {
        terms.push((problem.add_var(floors[column] - 1.0, ANY_AMOUNT), -1.0));
        let inflow = network.ends.iter().zip(&flow).filter(|&(&end, _)| end as usize == column);
        terms.extend(inflow.map(|(_, &edge)| (edge, -1.0)));
        problem.add_constraint(terms, ComparisonOp::Le, 0.0);
    }
    let solution = solve(&problem)?;
    let weights = amounts.iter().map(|amounts| values(&solution, amounts)).collect();
    Some(Proposal { flow: values(&solution, &flow), weights })
}
