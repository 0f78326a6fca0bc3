//! Both sides' strategies, followed through one game.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::arena::HiderNode;
use super::root::{Root, even};
use super::stage::{Crowd, Stage};
use super::strategies::{Plan, normalise};
use crate::game::{Against, Observation, Spot, Team};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};

/// A game so far, with the hider to move.
pub(crate) struct Course<'r> {
    root: &'r Root,
    pub(super) node: Arc<HiderNode>,
    /// The plans that the seekers may be playing, given their turns so far, each with its odds. Choosing anew among
    /// them in each turn is the same strategy as keeping to one (Kuhn's theorem).
    plans: Vec<(Arc<Plan>, f64)>,
    /// Where his strategy has put him, unless he has yet to choose his start. It is empty if he left that strategy.
    masses: Option<Vec<(Vertex, f64)>>,
}

/// A turn of the hider's strategy, and the chance that he makes it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct HiderTurn {
    pub from: Vertex,
    pub seen: Observation,
    pub to: Vertex,
    pub mass: f64,
}

impl<'r> Course<'r> {
    /// From the seekers' best start, or else from `spot`.
    pub(super) fn new(root: &'r Root, spot: Option<&Spot>) -> Self {
        let start = root
            .starts
            .iter()
            .find(|start| Some(&*start.node.spot) == spot)
            .unwrap_or_else(|| root.best_start());
        let plans = start.known.lock().plan.iter().map(|plan| (plan.clone(), 1.0)).collect();
        let masses = (root.search.arena.against == Against::Random).then(|| even(&root.free(&start.node)));
        Self { root, node: start.node.clone(), plans, masses }
    }

    pub fn spot(&self) -> &Spot {
        &self.node.spot
    }

    /// Whether the hider has a turn that looks like this.
    pub fn allows(&self, seen: &Observation) -> bool {
        self.branch(seen).is_some()
    }

    fn branch(&self, seen: &Observation) -> Option<usize> {
        self.root
            .search
            .arena
            .routes(&self.node)
            .branches
            .binary_search_by_key(seen, |branch| branch.seen)
            .ok()
    }

    /// His mixed turn. It guarantees what the search has proved.
    pub fn hider_turns(&self, budget: &Budget) -> Result<Vec<HiderTurn>, Stop> {
        let free = self.root.free(&self.node);
        let stage = Stage::new(
            &self.root.search,
            &self.node,
            self.masses.as_deref().map_or(Crowd::Among(&free), Crowd::Given),
        );
        let (routes, refuge) = (stage.routes(), stage.refuge(None, budget)?);
        let turn = |(route, mass)| {
            let (branch, to) = routes.place(routes.ends[route as usize]);
            HiderTurn { from: routes.start_of(route), seen: branch.seen, to, mass }
        };
        Ok(stage.taken(&refuge.flow).map(turn).collect())
    }

    /// The plans that follow what the seekers see, each with its odds.
    fn replies(&self, seen: &Observation) -> impl Iterator<Item = (&Arc<Plan>, f64)> {
        let branch = self.branch(seen);
        self.plans.iter().flat_map(move |(plan, odds)| {
            let replies = plan.replies.iter().filter(move |reply| Some(reply.branch as usize) == branch);
            replies.map(move |reply| (&reply.plan, odds * reply.weight))
        })
    }

    /// The seekers' mixed turn, the likeliest team first. There is none where their plans give up.
    pub fn seeker_turns(&self, seen: &Observation) -> Vec<(Team, f64)> {
        let mut teams = BTreeMap::<Team, f64>::new();
        self.replies(seen).for_each(|(plan, odds)| *teams.entry(plan.spot.team.clone()).or_default() += odds);
        let all: f64 = teams.values().sum();
        let mut teams: Vec<_> = teams.into_iter().map(|(team, odds)| (team, odds / all)).collect();
        // Odds that differ only by rounding keep the order of their teams.
        teams.sort_by_key(|&(_, odds)| std::cmp::Reverse((odds * 1e9).round() as u64));
        teams
    }

    /// The game after a round in which his strategy had `turns`, they saw `seen`, and went to the sorted `team`.
    pub fn after(&self, turns: &[HiderTurn], seen: &Observation, team: Team) -> Self {
        let arena = &self.root.search.arena;
        let branch = self.branch(seen).map(|branch| &arena.routes(&self.node).branches[branch]);
        let spot = branch
            .map_or_else(|| self.node.spot.after(seen), |branch| Spot::clone(&branch.node.spot))
            .with(team);
        let mut plans = Vec::<(Arc<Plan>, f64)>::new();
        for (plan, odds) in self.replies(seen).filter(|(plan, _)| plan.spot.team == spot.team) {
            match plans.iter_mut().find(|(other, _)| Arc::ptr_eq(other, plan)) {
                Some((_, sum)) => *sum += odds,
                None => plans.push((plan.clone(), odds)),
            }
        }
        let all: f64 = plans.iter().map(|(_, odds)| odds).sum();
        plans.iter_mut().for_each(|(_, odds)| *odds /= all);
        let mut masses = landed(turns, seen);
        masses.retain(|&(vertex, _)| !spot.holds(vertex));
        normalise(&mut masses);
        Self { root: self.root, node: arena.hider_node(spot), plans, masses: Some(masses) }
    }
}

/// Where the turns that look like `seen` end, as a distribution.
pub(super) fn landed(turns: &[HiderTurn], seen: &Observation) -> Vec<(Vertex, f64)> {
    distribution(turns.iter().filter(|turn| turn.seen == *seen).map(|turn| (turn.to, turn.mass)))
}

/// Adds up the masses of each vertex, and scales them to 1.
pub(super) fn distribution(masses: impl Iterator<Item = (Vertex, f64)>) -> Vec<(Vertex, f64)> {
    let mut sums = BTreeMap::<Vertex, f64>::new();
    masses.for_each(|(vertex, mass)| *sums.entry(vertex).or_default() += mass);
    let mut masses: Vec<_> = sums.into_iter().collect();
    normalise(&mut masses);
    masses
}
