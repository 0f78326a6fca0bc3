//! The spots that the search has met, each with what is known there. Threads share them.
//!
//! A spot has a node for the seekers' turn, and one for the hider's turn after it. What the seekers have seen
//! matters only through the hider's distribution, so all histories that lead to a spot share its nodes.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use ahash::AHashMap;
use parking_lot::{Mutex, RwLock};

use super::outlook::{Distances, Outlook};
use super::rack::Rack;
use super::shelf::Shelf;
use super::shown::Table;
use super::strategies::{Flight, Masses, Plan, Spread, rounding};
use crate::game::{Against, Game, Observation, Spot};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};

pub(super) struct Arena {
    pub game: Game,
    pub against: Against,
    pub table: Option<Arc<Table>>,
    pub distances: Distances,
    hiders: Mutex<AHashMap<Arc<Spot>, Arc<HiderNode>>>,
    seekers: Mutex<AHashMap<Arc<Spot>, Arc<SeekerNode>>>,
}

/// A spot with the hider to move.
pub(super) struct HiderNode {
    pub spot: Arc<Spot>,
    pub outlook: Outlook,
    pub routes: OnceLock<Routes>,
    pub plans: RwLock<Shelf>,
    idle: OnceLock<Arc<Plan>>,
    /// The latest few.
    pub flights: RwLock<Vec<Arc<Flight>>>,
    /// How many threads are searching below it.
    pub visitors: AtomicU32,
}

/// Every turn of the hider from one spot. A *route* is a turn from one vertex, a *branch* is what the seekers
/// see of it, and a *landing* is a branch with the vertex on which the turn ends.
pub(super) struct Routes {
    /// Where each vertex's routes begin in `ends`.
    firsts: Box<[u32]>,
    /// The landing of each route.
    pub ends: Box<[u32]>,
    /// In the order of their branches, and then of their vertices.
    pub landings: Box<[(u32, Vertex)]>,
    pub branches: Box<[Branch]>,
}

pub(super) struct Branch {
    pub seen: Observation,
    pub landings: Range<u32>,
    pub node: Arc<SeekerNode>,
}

/// A spot with the seekers to move.
pub(super) struct SeekerNode {
    pub spot: Arc<Spot>,
    next: OnceLock<Box<[Arc<HiderNode>]>>,
    /// For each vertex, the bits of the bounds on the escape of a hider who is known to stand there.
    alone: Box<[[AtomicU64; 2]]>,
    pub known: RwLock<Known>,
}

#[derive(Default)]
pub(super) struct Known {
    /// Plans of the next nodes that were the best for some distribution, the oldest first.
    pub plans: Vec<Arc<Plan>>,
    /// The spreads with several vertices.
    pub rack: Rack,
    /// For each vertex, the plan and the spread that give the bounds of `alone`. Each is empty until it has one.
    lone_plans: Vec<Option<Arc<Plan>>>,
    lone_spreads: Vec<Option<Arc<Spread>>>,
}

impl Arena {
    pub fn new(game: &Game, against: Against, table: Option<Arc<Table>>) -> Self {
        let (distances, (hiders, seekers)) = (Distances::new(game), Default::default());
        Self { game: game.clone(), against, table, distances, hiders, seekers }
    }

    pub fn hider_node(&self, spot: Spot) -> Arc<HiderNode> {
        if let Some(node) = self.hiders.lock().get(&spot) {
            return node.clone();
        }
        let row = self.table.as_ref().and_then(|table| table.row(&spot));
        let outlook = row.map_or_else(|| self.distances.outlook(&self.game, &spot), Outlook::from);
        let node = HiderNode::new(Arc::new(spot), outlook);
        self.hiders.lock().entry(node.spot.clone()).or_insert_with(|| Arc::new(node)).clone()
    }

    pub fn seeker_node(&self, spot: Spot) -> Arc<SeekerNode> {
        if let Some(node) = self.seekers.lock().get(&spot) {
            return node.clone();
        }
        let mut floors = vec![0.0_f64; self.game.board().len()];
        if let Some((table, next)) =
            self.table.as_ref().and_then(|table| Some((table, table.teams_after(&spot.team)?)))
        {
            floors.fill(1.0);
            for team in next {
                match table.row(&spot.with(team)) {
                    Some(row) => floors
                        .iter_mut()
                        .zip(row.floors)
                        .for_each(|(least, &floor)| *least = least.min(floor)),
                    None => floors.fill(0.0),
                }
            }
        }
        let alone =
            floors.into_iter().map(|floor| [floor, 1.0].map(|bound| bound.to_bits().into())).collect();
        let node =
            SeekerNode { spot: Arc::new(spot), next: OnceLock::new(), alone, known: RwLock::default() };
        self.seekers.lock().entry(node.spot.clone()).or_insert_with(|| Arc::new(node)).clone()
    }

    /// The nodes that the seekers' turns lead to.
    pub fn next<'n>(&self, node: &'n SeekerNode, budget: &Budget) -> Result<&'n [Arc<HiderNode>], Stop> {
        if let Some(next) = node.next.get() {
            return Ok(next);
        }
        let teams = match self.table.as_ref().and_then(|table| table.teams_after(&node.spot.team)) {
            Some(teams) => teams.collect(),
            None => self.game.teams_after(&node.spot.team, budget)?,
        };
        let hider_node = |team| {
            budget.spend(200 + 5 * self.game.board().len() as u64)?;
            Ok(self.hider_node(node.spot.with(team)))
        };
        let next = teams.into_iter().map(hider_node).collect::<Result<_, Stop>>()?;
        Ok(node.next.get_or_init(|| next))
    }

    pub fn routes<'n>(&self, node: &'n HiderNode) -> &'n Routes {
        node.routes.get_or_init(|| {
            let mut listed = Vec::new();
            self.game.for_each_route(
                &node.spot,
                self.against,
                self.game.board().vertices(),
                |from, seen, to| {
                    listed.push((from, seen, to));
                },
            );
            self.index(listed, |seen| node.spot.after(seen))
        })
    }

    /// Routes of these turns, which are in the order of their starts.
    pub fn index(
        &self,
        listed: Vec<(Vertex, Observation, Vertex)>,
        after: impl Fn(&Observation) -> Spot,
    ) -> Routes {
        let mut order: Vec<usize> = (0..listed.len()).collect();
        order.sort_by_key(|&route| (listed[route].1, listed[route].2));
        let (mut ends, mut landings, mut branches) =
            (vec![0; listed.len()], Vec::new(), Vec::<Branch>::new());
        for routes in order.chunk_by(|&a, &b| listed[a].1 == listed[b].1) {
            let (seen, first) = (listed[routes[0]].1, landings.len() as u32);
            for routes in routes.chunk_by(|&a, &b| listed[a].2 == listed[b].2) {
                routes.iter().for_each(|&route| ends[route] = landings.len() as u32);
                landings.push((branches.len() as u32, listed[routes[0]].2));
            }
            let spot = after(&seen);
            let node = branches.last().map(|branch| &branch.node).filter(|node| *node.spot == spot).cloned();
            let node = node.unwrap_or_else(|| self.seeker_node(spot));
            branches.push(Branch { seen, landings: first..landings.len() as u32, node });
        }
        let (mut firsts, mut kept) = (vec![0; self.game.board().len() + 1], Vec::with_capacity(ends.len()));
        let mut routes: Vec<(Vertex, u32)> = listed.iter().map(|route| route.0).zip(ends).collect();
        if self.against == Against::Best {
            routes.sort_unstable();
            routes.dedup();
        }
        for (from, end) in routes {
            firsts[from as usize + 1] += 1;
            kept.push(end);
        }
        (1..firsts.len()).for_each(|vertex| firsts[vertex] += firsts[vertex - 1]);
        Routes {
            firsts: firsts.into(),
            ends: kept.into(),
            landings: landings.into(),
            branches: branches.into(),
        }
    }

    /// At most the chance to escape of a hider who is known to stand on `vertex`.
    pub fn alone(&self, node: &HiderNode, vertex: Vertex) -> f64 {
        let floor = node.outlook.floor(vertex);
        let Some(routes) = node.routes.get() else { return floor };
        let ends = &routes.ends[routes.from(vertex)];
        let worths = ends.iter().map(|&landing| routes.at_least(landing));
        match self.against {
            Against::Best => worths.fold(floor, f64::max),
            Against::Random => {
                floor.max(worths.sum::<f64>() / ends.len().max(1) as f64 * (1.0 - rounding(ends.len())))
            }
        }
    }
}

impl Routes {
    #[inline]
    pub fn from(&self, vertex: Vertex) -> Range<usize> {
        self.firsts[vertex as usize] as usize..self.firsts[vertex as usize + 1] as usize
    }

    pub fn start_of(&self, route: u32) -> Vertex {
        self.firsts.partition_point(|&first| first <= route) as Vertex - 1
    }

    #[inline]
    pub fn place(&self, landing: u32) -> (&Branch, Vertex) {
        let (branch, vertex) = self.landings[landing as usize];
        (&self.branches[branch as usize], vertex)
    }

    /// At most the chance to escape of a hider who is known to have made this landing.
    #[inline]
    pub fn at_least(&self, landing: u32) -> f64 {
        let (branch, vertex) = self.place(landing);
        branch.node.at_least(vertex)
    }

    #[inline]
    pub fn at_most(&self, landing: u32) -> f64 {
        let (branch, vertex) = self.place(landing);
        branch.node.at_most(vertex)
    }
}

impl HiderNode {
    pub fn new(spot: Arc<Spot>, outlook: Outlook) -> Self {
        let (routes, idle, plans, flights) = Default::default();
        Self { spot, outlook, routes, plans, idle, flights, visitors: AtomicU32::new(0) }
    }

    /// The least that some known plan lets escape.
    pub fn at_most(&self, masses: &Masses) -> f64 {
        let free =
            || masses.iter().filter(|&&(vertex, _)| !self.spot.holds(vertex)).map(|&(_, mass)| mass).sum();
        self.plans.read().best(masses).map_or_else(free, |(_, escaping)| escaping)
    }

    /// That plan. If none is known, it is to give up.
    pub fn best_plan(&self, masses: &Masses) -> Arc<Plan> {
        let idle = || {
            let escape =
                (0..self.outlook.vertices() as Vertex).map(|at| f64::from(u8::from(!self.spot.holds(at))));
            Arc::new(Plan { spot: self.spot.clone(), escape: escape.collect(), replies: Box::default() })
        };
        self.plans.read().best(masses).map_or_else(|| self.idle.get_or_init(idle), |(plan, _)| plan).clone()
    }
}

impl SeekerNode {
    #[inline]
    pub fn at_least(&self, vertex: Vertex) -> f64 {
        f64::from_bits(self.alone[vertex as usize][0].load(Relaxed))
    }

    #[inline]
    pub fn at_most(&self, vertex: Vertex) -> f64 {
        f64::from_bits(self.alone[vertex as usize][1].load(Relaxed))
    }

    /// Takes up a plan of a next node, and says whether that is news. It is listed if it is for several vertices.
    pub fn adopt(&self, plan: &Arc<Plan>, is_listed: bool) -> bool {
        let (mut known, mut is_news) = (self.known.write(), false);
        known.lone_plans.resize(self.alone.len(), None);
        for (vertex, &escape) in plan.escape.iter().enumerate() {
            if escape < self.at_most(vertex as Vertex) {
                self.alone[vertex][1].store(escape.to_bits(), Relaxed);
                (known.lone_plans[vertex], is_news) = (Some(plan.clone()), true);
            }
        }
        if is_listed && !known.plans.iter().any(|other| Arc::ptr_eq(other, plan)) {
            known.plans.push(plan.clone());
            is_news = true;
        }
        is_news
    }

    pub fn add_spread(&self, spread: &Arc<Spread>) {
        let mut known = self.known.write();
        match spread.masses[..] {
            [(vertex, _)] if spread.escape > self.at_least(vertex) => {
                known.lone_spreads.resize(self.alone.len(), None);
                known.lone_spreads[vertex as usize] = Some(spread.clone());
                self.alone[vertex as usize][0].store(spread.escape.to_bits(), Relaxed);
            }
            [_] => {}
            _ => known.rack.add(spread.clone(), self.alone.len()),
        }
    }
}

impl Known {
    pub fn lone_plan(&self, vertex: Vertex) -> Option<&Arc<Plan>> {
        self.lone_plans.get(vertex as usize)?.as_ref()
    }

    pub fn lone_spread(&self, vertex: Vertex) -> Option<&Arc<Spread>> {
        self.lone_spreads.get(vertex as usize)?.as_ref()
    }
}
