//! A longest chain.
//!
//! The words of a chain enter each letter as often as they leave it, but for one start and one end,
//! and they hang together. The most words that meet the first condition come from a minimum-cost
//! flow, and on most real lists they meet the second as well. If not, an integer program takes
//! over, and gains a cut for each stray part until its optimum is in one piece.

use std::time::Duration;

use disjoint::DisjointSet;
use microlp::{ComparisonOp, OptimizationDirection, Problem, Solution, Variable};

use super::flow::Flow;
use super::trail::trail;
use super::{Letter, Word, WordList};
use crate::geography::Network;
use crate::limits::{Budget, Meter, Stop};

/// How long the integer solver runs between two looks at the budget.
const SOLVER_SLICE: Duration = Duration::from_millis(100);

pub(super) fn longest(list: &WordList, budget: &Budget) -> Result<Vec<Word>, Stop> {
    let network = list.network();
    let mut selection = most_balanced(network, &mut Meter::new(budget))?;
    let mut program = None;
    loop {
        let strays = selection.stray_parts(network);
        if strays.is_empty() {
            return Ok(trail(list, &selection.uses, selection.start));
        }
        budget.report(|| format!("longest chain: at most {} words", selection.uses.iter().sum::<u32>()));
        let program = program.get_or_insert_with(|| Program::new(network));
        for part in strays {
            budget.check()?;
            program.tie_in(&part, &selection);
        }
        selection = program.solve(budget)?;
    }
}

/// How often each step is taken. They are balanced as on a trail from `start`.
struct Selection {
    uses: Vec<u32>,
    start: Letter,
}

impl Selection {
    /// The letters, in ascending order, of each connected part that does not hold the start.
    fn stray_parts(&self, network: &Network) -> Vec<Vec<Letter>> {
        let used = network.steps().iter().filter(|step| self.uses[step.token as usize] > 0);
        let mut parts = DisjointSet::with_len(network.len());
        for step in used.clone() {
            parts.join(step.from as usize, step.to as usize);
        }
        let parts = (0..network.len()).map(|letter| parts.root_of(letter) as u32).collect::<Vec<_>>();
        let part = |letter: Letter| parts[letter as usize];
        let mut strays: Vec<Letter> =
            used.map(|step| step.from).filter(|&from| part(from) != part(self.start)).collect();
        strays.dedup();
        strays.sort_by_key(|&letter| part(letter));
        strays.chunk_by(|&one, &other| part(one) == part(other)).map(<[Letter]>::to_vec).collect()
    }
}

/// The flow is the words that are left out. It carries each letter's surplus of exits to the letters
/// that lack some, and one unit may jump for free: from the start of the chain to its end.
fn most_balanced(network: &Network, meter: &mut Meter) -> Result<Selection, Stop> {
    let (letters, steps) = (network.len() as Letter, network.steps());
    let (take_off, landing) = (letters, letters + 1);
    let mut flow = Flow::new(network.len() + 2);
    for &step in steps {
        flow.arc(step.from, step.to, network.left(step), 1);
        flow.require(step.from, step.to, network.left(step));
    }
    (0..letters).for_each(|letter| flow.arc(letter, take_off, 1, 0));
    (0..letters).for_each(|letter| flow.arc(landing, letter, 1, 0));
    flow.arc(take_off, landing, 1, 0);
    let flows = flow.solve(meter)?.expect("leaving out every word balances the letters");
    let uses: Vec<u32> = network.supply().iter().zip(&flows).map(|(all, left_out)| all - left_out).collect();
    let jump = (0..letters).find(|&letter| {
        let place = steps.len() + letter as usize;
        flows[place] > flows[place + network.len()]
    });
    let busiest = steps.iter().max_by_key(|step| uses[step.token as usize]).map_or(0, |step| step.from);
    Ok(Selection { uses, start: jump.unwrap_or(busiest) })
}

struct Program<'a> {
    network: &'a Network,
    problem: Problem,
    uses: Vec<Variable>,
    starts: Vec<Variable>,
}

impl<'a> Program<'a> {
    fn new(network: &'a Network) -> Self {
        let mut problem = Problem::new(OptimizationDirection::Maximize);
        problem.set_time_limit(SOLVER_SLICE);
        let uses: Vec<_> =
            network.supply().iter().map(|&all| problem.add_integer_var(1.0, (0.0, all.into()))).collect();
        let starts: Vec<_> = (0..network.len()).map(|_| problem.add_binary_var(0.0)).collect();
        problem.add_constraint(starts.iter().map(|&start| (start, 1.0)), ComparisonOp::Eq, 1.0);
        let mut balances: Vec<_> =
            starts.iter().map(|&start| vec![(start, 1.0), (problem.add_binary_var(0.0), -1.0)]).collect();
        for (step, &used) in network.steps().iter().zip(&uses).filter(|(step, _)| step.from != step.to) {
            balances[step.to as usize].push((used, 1.0));
            balances[step.from as usize].push((used, -1.0));
        }
        for balance in balances {
            problem.add_constraint(balance, ComparisonOp::Eq, 0.0);
        }
        Self { network, problem, uses, starts }
    }

    /// Allows each step that `selection` takes in `part` only if the chain starts there or enters it.
    fn tie_in(&mut self, part: &[Letter], selection: &Selection) {
        let inside = |letter| part.binary_search(&letter).is_ok();
        let entering = self.network.steps().iter().filter(|step| inside(step.to) && !inside(step.from));
        let starts = part.iter().map(|&letter| self.starts[letter as usize]);
        let ways_in: Vec<Variable> =
            entering.map(|step| self.uses[step.token as usize]).chain(starts).collect();
        for place in part.iter().flat_map(|&letter| self.network.places(letter)) {
            if selection.uses[place] > 0 {
                let all = f64::from(self.network.supply()[place]);
                let terms = ways_in.iter().map(|&way| (way, -all)).chain([(self.uses[place], 1.0)]);
                self.problem.add_constraint(terms, ComparisonOp::Le, 0.0);
            }
        }
    }

    /// A proved optimum. A numerical failure of the solver leaves the question open.
    fn solve(&self, budget: &Budget) -> Result<Selection, Stop> {
        let mut outcome = self.problem.solve().map_err(|_| Stop::Exhausted)?;
        while !outcome.is_optimal() {
            budget.check()?;
            outcome = outcome.resume().map_err(|_| Stop::Exhausted)?;
        }
        let solution: &Solution = outcome.solution().ok_or(Stop::Exhausted)?;
        let value = |&variable: &Variable| solution.var_value(variable).round() as u32;
        let start = self.starts.iter().position(|start| value(start) == 1).ok_or(Stop::Exhausted)?;
        Ok(Selection { uses: self.uses.iter().map(value).collect(), start: start as Letter })
    }
}
