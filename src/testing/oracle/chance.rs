//! The chance of a capture by brute force, over every history of the seekers.

use std::collections::BTreeMap;

use microlp::{ComparisonOp, OptimizationDirection, Problem, Variable};

use super::{Detective, Hider, Oracle};
use crate::game::{Against, Game};

/// The chance, unless the game has more histories than `most`.
pub(crate) fn chance(game: &Game, against: Against, most: usize) -> Option<f64> {
    let (oracle, teams, hiders) = Oracle::new(game);
    let mut left = most;
    let from = |team: &Vec<Detective>| match against {
        Against::Best => oracle.against_the_best(team, &hiders, &mut left),
        Against::Random => {
            let mut free: Vec<_> = hiders.iter().filter(|hider| is_free(hider, team)).cloned().collect();
            free.sort_by(|a, b| a.walk.cmp(&b.walk));
            free.dedup_by(|a, b| a.walk == b.walk);
            let share = 1.0 / free.len() as f64;
            let walkers: Vec<_> =
                free.into_iter().map(|hider| (Hider { black: 0, doubles: 0, ..hider }, share)).collect();
            Some(1.0 - oracle.escaping(team, &walkers, &mut left)?)
        }
    };
    teams.iter().map(from).try_fold(0.0, |best, chance| Some(chance?.max(best)))
}

fn is_free(hider: &Hider, team: &[Detective]) -> bool {
    team.iter().all(|one| one.at != hider.at())
}

impl Oracle<'_> {
    fn is_over(&self, hider: &Hider) -> bool {
        !self.setup.schedule.reaches(hider.round() + 1) || Some(hider.turns) == self.setup.rules.turns
    }

    /// The least mass of these random walkers that the seekers must let escape.
    fn escaping(&self, team: &[Detective], walkers: &[(Hider, f64)], left: &mut usize) -> Option<f64> {
        *left = left.checked_sub(1)?;
        let (mut escaped, mut histories) = (0.0, BTreeMap::<Vec<String>, Vec<(Hider, f64)>>::new());
        for (hider, mass) in walkers.iter().filter(|(hider, _)| is_free(hider, team)) {
            let turns = if self.is_over(hider) { Vec::new() } else { self.hider_turns(hider, team) };
            escaped += if self.is_over(hider) { *mass } else { 0.0 };
            let share = mass / turns.len() as f64;
            turns
                .into_iter()
                .for_each(|(heard, moved)| histories.entry(heard).or_default().push((moved, share)));
        }
        for walkers in histories.values() {
            let after =
                |least: f64, next: &Vec<Detective>| Some(self.escaping(next, walkers, left)?.min(least));
            escaped += self.distinct_turns(team).iter().try_fold(1.0, after)?;
        }
        Some(escaped)
    }

    /// The linear program in sequence form.
    fn against_the_best(&self, team: &[Detective], hiders: &[Hider], left: &mut usize) -> Option<f64> {
        let mut problem = Problem::new(OptimizationDirection::Maximize);
        let (chance, weight) = (problem.add_var(1.0, (0.0, 1.0)), problem.add_var(0.0, (1.0, 1.0)));
        for caught in self.caught(&mut problem, weight, team, hiders, left)?.into_values() {
            problem.add_constraint([(chance, 1.0), (caught, -1.0)], ComparisonOp::Le, 0.0);
        }
        Some(problem.solve().unwrap().into_solution().unwrap().objective())
    }

    /// For each vertex, the weight of a history times the chance of catching a hider there who replies best.
    fn caught(
        &self,
        problem: &mut Problem,
        weight: Variable,
        team: &[Detective],
        hiders: &[Hider],
        left: &mut usize,
    ) -> Option<BTreeMap<String, Variable>> {
        *left = left.checked_sub(1)?;
        let (mut caught, mut histories) =
            (BTreeMap::new(), BTreeMap::<Vec<String>, Vec<(Variable, Hider)>>::new());
        for hider in hiders {
            if caught.contains_key(hider.at()) {
                continue;
            } else if !is_free(hider, team) {
                caught.insert(hider.at().to_owned(), weight);
                continue;
            }
            let own = problem.add_var(0.0, (0.0, if self.is_over(hider) { 0.0 } else { 1.0 }));
            caught.insert(hider.at().to_owned(), own);
            if !self.is_over(hider) {
                problem.add_constraint([(own, 1.0), (weight, -1.0)], ComparisonOp::Le, 0.0);
                self.hider_turns(hider, team)
                    .into_iter()
                    .for_each(|(heard, moved)| histories.entry(heard).or_default().push((own, moved)));
            }
        }
        for turns in histories.values() {
            let moved: Vec<Hider> = turns.iter().map(|(_, hider)| hider.clone()).collect();
            let (mut weights, mut later) = (vec![(weight, -1.0)], Vec::new());
            for next in self.distinct_turns(team) {
                let own = problem.add_var(0.0, (0.0, 1.0));
                weights.push((own, 1.0));
                later.push(self.caught(problem, own, &next, &moved, left)?);
            }
            problem.add_constraint(weights, ComparisonOp::Eq, 0.0);
            for (own, hider) in turns {
                let terms = later.iter().map(|caught| (caught[hider.at()], -1.0));
                problem.add_constraint(terms.chain([(*own, 1.0)]), ComparisonOp::Le, 0.0);
            }
        }
        Some(caught)
    }
}
