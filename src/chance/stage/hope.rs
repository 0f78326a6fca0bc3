//! The hider's best turn against the seekers' known plans, and their best mixture of those.

use std::sync::Arc;

use super::network::{Block, Proposal, tidy};
use super::{Group, STEPS_IN_A_PROGRAM, Stage, Window, programs, regret};
use crate::chance::arena::HiderNode;
use crate::chance::strategies::{Masses, Plan, Reply, normalise, rounded_up};
use crate::game::Against;
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};

/// How often the next nodes are asked for better plans, and how many they may give each time.
const MOST_LOOKS: usize = 4;
const PLANS_IN_A_LOOK: usize = 4;
/// The most plans that a node lists, unless more are in one mixture.
const MOST_LISTED: usize = 48;

pub(in crate::chance) struct Hope {
    /// The most that can escape if the seekers play `mixtures`.
    pub at_most: f64,
    pub flow: Vec<f64>,
    /// For each doubtful group, its plans and their weights.
    mixtures: Vec<(Vec<Arc<Plan>>, Vec<f64>)>,
    /// The same plans as numbers, and the worth of each column outside them.
    blocks: Vec<Block>,
    fixed: Vec<f64>,
}

fn product(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Block {
    fn least_row(&self, landed: &[f64]) -> f64 {
        self.rows().map(|row| product(row, &landed[self.columns.clone()])).fold(f64::INFINITY, f64::min)
    }
}

impl Hope {
    /// The least that the plans let escape of the mass on each column.
    pub fn escaping(&self, landed: &[f64]) -> f64 {
        product(&self.fixed, landed) + self.blocks.iter().map(|block| block.least_row(landed)).sum::<f64>()
    }
}

impl Stage<'_> {
    pub fn hope(&self, window: Window, budget: &Budget) -> Result<Hope, Stop> {
        for group in self.doubtful().filter(|group| group.node.known.read().plans.is_empty()) {
            let mut even: Vec<_> = group.columns.clone().map(|column| (self.vertex(column), 1.0)).collect();
            normalise(&mut even);
            self.look_for_plans(group, &even, f64::INFINITY, budget)?;
        }
        let mut looks = 0;
        loop {
            let hope = self.against_listed_plans(window, budget)?;
            looks += 1;
            let (landed, mut is_outdone) = (self.network.landed(&hope.flow), false);
            for (group, block) in self.doubtful().zip(&hope.blocks) {
                let masses = self.masses(group, &landed);
                if hope.at_most > window.high && looks < MOST_LOOKS && !masses.is_empty() {
                    let bar = block.least_row(&landed) - 0.1 * window.width() / hope.blocks.len() as f64;
                    is_outdone |= self.look_for_plans(group, &masses, bar, budget)?;
                }
            }
            if !is_outdone {
                self.forget_idle_plans(&hope);
                return Ok(hope);
            }
        }
    }

    /// Lists the next nodes' best plans among those that let less than `bar` escape, and says whether there were any.
    fn look_for_plans(
        &self,
        group: &Group<'_>,
        masses: &Masses,
        bar: f64,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let next = self.search.arena.next(group.node, budget)?;
        budget.spend(next.len() as u64 * (100 + 10 * masses.len() as u64))?;
        let mut better: Vec<_> =
            next.iter().map(|node| (node.at_most(masses), node)).filter(|best| best.0 < bar).collect();
        better.sort_by(|a, b| a.0.total_cmp(&b.0));
        let adopt = |&(_, node): &(f64, &Arc<HiderNode>)| group.node.adopt(&node.best_plan(masses), true);
        Ok(better.iter().take(PLANS_IN_A_LOOK).filter(|best| adopt(best)).count() > 0)
    }

    fn forget_idle_plans(&self, hope: &Hope) {
        let most = if self.search.style.is_exacting { 4 * MOST_LISTED } else { MOST_LISTED };
        for (group, (plans, weights)) in
            self.doubtful().zip(&hope.mixtures).filter(|(_, mixture)| mixture.0.len() > most)
        {
            let idle = plans.iter().zip(weights).filter(|&(_, &weight)| weight == 0.0);
            let idle: Vec<_> =
                idle.map(|(plan, _)| Arc::as_ptr(plan)).take(plans.len() - most * 3 / 4).collect();
            group.node.known.write().plans.retain(|plan| !idle.contains(&Arc::as_ptr(plan)));
        }
    }

    fn against_listed_plans(&self, window: Window, budget: &Budget) -> Result<Hope, Stop> {
        let mut fixed: Vec<f64> = self.landings.iter().map(|&landing| self.routes.at_most(landing)).collect();
        let (mut mixtures, mut blocks) = (Vec::new(), Vec::new());
        for group in self.doubtful() {
            let (plans, columns) = (group.node.known.read().plans.clone(), group.columns.clone());
            let vertices: Vec<Vertex> = columns.clone().map(|column| self.vertex(column)).collect();
            let mut cells = Vec::with_capacity(plans.len() * vertices.len());
            plans
                .iter()
                .for_each(|plan| cells.extend(vertices.iter().map(|&vertex| plan.escape[vertex as usize])));
            fixed[columns.clone()].fill(0.0);
            blocks.push(Block { columns, cells, worths: Vec::new() });
            mixtures.push((plans, Vec::new()));
        }
        let mut hope = Hope { at_most: 1.0, flow: Vec::new(), mixtures, blocks, fixed };
        let (cells, width) = (hope.blocks.iter().map(|block| block.cells.len()).sum(), window.width());
        if !self.network.has_a_choice() || hope.blocks.iter().all(|block| block.rows().len() == 1) {
            self.reply_directly(&mut hope);
            return budget.spend(self.work(cells, 0)).map(|()| hope);
        }
        let mut steps = 0;
        let is_sharp = |hope: &Hope| {
            hope.at_most <= window.high
                || hope.escaping(&self.network.landed(&hope.flow)) >= window.high - 0.1 * width
        };
        let by_regrets = |hope: &mut Hope, steps: &mut usize| {
            let settled = |least: f64, most: f64| {
                most - least < 0.1 * width.max(least - window.high).max(window.high - most)
            };
            let (proposal, taken) = regret::against_plans(&self.network, &hope.fixed, &hope.blocks, &settled);
            self.take_up(proposal, window.least_share(), hope);
            *steps += taken;
        };
        if !self.search.style.is_exacting {
            by_regrets(&mut hope, &mut steps);
        }
        if self.search.style.is_exacting || !is_sharp(&hope) {
            steps += STEPS_IN_A_PROGRAM;
            match programs::against_plans(&self.network, &hope.fixed, &hope.blocks) {
                Some(proposal) => self.take_up(proposal, 1e-10, &mut hope),
                None if self.search.style.is_exacting => by_regrets(&mut hope, &mut steps),
                None => {}
            }
        }
        budget.spend(self.work(cells, steps)).map(|()| hope)
    }

    /// Solves a game in which one side has no choice.
    fn reply_directly(&self, hope: &mut Hope) {
        let landed = self.network.landed(&self.network.greedy(&hope.fixed));
        let only_the_best = |block: &Block| {
            let least = block.least_row(&landed);
            let best = block.rows().position(|row| product(row, &landed[block.columns.clone()]) == least);
            (0..block.rows().len()).map(|row| f64::from(u8::from(Some(row) == best))).collect()
        };
        let weights = hope.blocks.iter().map(only_the_best).collect();
        let worths = self.take_up_weights(weights, 0.0, hope);
        hope.flow = self.network.greedy(&worths);
    }

    fn take_up(&self, Proposal { flow, weights }: Proposal, least_share: f64, hope: &mut Hope) {
        self.take_up_weights(weights, 0.1 * least_share, hope);
        hope.flow = flow;
        self.network.tidy(&mut hope.flow, least_share);
    }

    /// Returns what each column is then worth.
    fn take_up_weights(&self, weights: Vec<Vec<f64>>, least_share: f64, hope: &mut Hope) -> Vec<f64> {
        let mut worths = hope.fixed.clone();
        for ((mut weights, block), mixture) in weights.into_iter().zip(&hope.blocks).zip(&mut hope.mixtures) {
            tidy(&mut weights, 1.0, least_share);
            for (row, weight) in block.rows().zip(&weights).filter(|&(_, &weight)| weight > 0.0) {
                worths[block.columns.clone()]
                    .iter_mut()
                    .zip(row)
                    .for_each(|(worth, cell)| *worth += weight * cell);
            }
            mixture.1 = weights;
        }
        hope.at_most = self.network.most(&worths);
        worths
    }

    /// The plan that plays the mixtures of `hope`, and on every other branch the best that is known.
    pub fn plan(&self, hope: &Hope) -> Arc<Plan> {
        let (routes, mut replies) = (self.routes, Vec::new());
        let mut mixtures = self.doubtful().map(|group| group.branch).zip(&hope.mixtures).peekable();
        let mut reached = self.groups.iter().peekable();
        let mut worths = vec![1.0; routes.landings.len()];
        for (index, branch) in (0..).zip(&routes.branches) {
            let (first, landings) =
                (replies.len(), branch.landings.start as usize..branch.landings.end as usize);
            let reply = |plan: &Arc<Plan>, weight| Reply { branch: index, weight, plan: plan.clone() };
            let vertices = || routes.landings[landings.clone()].iter().map(|&(_, vertex)| vertex);
            let only =
                reached.next_if(|group| group.branch == index).map(|group| self.vertex(group.columns.start));
            if let Some((_, (plans, weights))) = mixtures.next_if(|mixture| mixture.0 == index) {
                replies.extend(
                    plans
                        .iter()
                        .zip(weights)
                        .filter(|&(_, &weight)| weight > 0.0)
                        .map(|(plan, &weight)| reply(plan, weight)),
                );
            } else if let Some(vertex) = only.or_else(|| vertices().next().filter(|_| landings.len() == 1)) {
                if branch.node.at_most(vertex) < 1.0 {
                    replies.extend(branch.node.known.read().lone_plan(vertex).map(|plan| reply(plan, 1.0)));
                }
            } else {
                let sum = |plan: &Plan| vertices().map(|vertex| plan.escape[vertex as usize]).sum::<f64>();
                let known = branch.node.known.read();
                let best =
                    known.plans.iter().map(|plan| (sum(plan), plan)).min_by(|a, b| a.0.total_cmp(&b.0));
                replies.extend(best.map(|(_, plan)| reply(plan, 1.0)));
            }
            mix(&replies[first..], vertices(), &mut worths[landings.clone()]);
        }
        let escape = |vertex: Vertex| {
            let ends = &routes.ends[routes.from(vertex)];
            let choices = ends.iter().map(|&landing| worths[landing as usize]);
            match self.search.arena.against {
                Against::Best => choices.fold(0.0, f64::max),
                Against::Random => rounded_up(choices.sum::<f64>() / ends.len().max(1) as f64, ends.len()),
            }
        };
        let escape = self.search.arena.game.board().vertices().map(escape).collect();
        Arc::new(Plan { spot: self.node.spot.clone(), escape, replies: replies.into() })
    }
}

/// Writes at least the chance to escape from each vertex, if there are replies.
fn mix(replies: &[Reply], vertices: impl Iterator<Item = Vertex> + Clone, worths: &mut [f64]) {
    match replies {
        [] => {}
        [only] => worths
            .iter_mut()
            .zip(vertices)
            .for_each(|(worth, vertex)| *worth = only.plan.escape[vertex as usize]),
        _ => {
            worths.fill(0.0);
            for Reply { weight, plan, .. } in replies {
                worths
                    .iter_mut()
                    .zip(vertices.clone())
                    .for_each(|(worth, at)| *worth += weight * plan.escape[at as usize]);
            }
            let all: f64 = replies.iter().map(|reply| reply.weight).sum();
            worths.iter_mut().for_each(|worth| *worth = rounded_up(*worth / all, 2 * replies.len()));
        }
    }
}
