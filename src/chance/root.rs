//! The bounds for a whole game, and the windows that narrow them.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;

use super::arena::{Arena, HiderNode};
use super::search::{Search, Style};
use super::stage::{Crowd, Window};
use super::strategies::{Flight, Plan, escaping_alone, rounded_up};
use crate::game::{Against, Observation, Position, Side, Sighting, Spot, Ticket};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};

/// How far below the upper bound the hider must reach, as a share of the gap. A near miss teaches the seekers most,
/// and leaves spreads that are still of use at the end.
const REACH: f64 = 0.15;
/// The same, for the short searches that only move one bound a little.
const NUDGE: f64 = 0.02;
/// An exacting search is no less demanding than this, so that it ends on the value itself.
const EXACTING_REACH: f64 = 1e-6;
/// After so many searches in a row with no news, rounding has the better of the windows.
const MOST_IDLE: u32 = 8;

/// One way in which the seekers can start.
pub(super) struct Start {
    pub node: Arc<HiderNode>,
    pub known: Mutex<Standing>,
}

/// The bounds on the hider's escape from one start, and the strategies that give them.
#[derive(Clone)]
pub(super) struct Standing {
    pub at_least: f64,
    pub at_most: f64,
    pub flight: Option<Arc<Flight>>,
    pub plan: Option<Arc<Plan>>,
}

impl Standing {
    fn improve(&mut self, at_most: f64, plan: Option<Arc<Plan>>) {
        if at_most < self.at_most {
            (self.at_most, self.plan) = (at_most, plan);
        }
    }
}

/// Which bound a search is to move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    Both,
    Plans,
    Spreads,
}

pub(super) struct Root {
    pub search: Search,
    /// The most promising first.
    pub starts: Vec<Start>,
    belief: Vec<Vertex>,
    /// The least bounds of any start.
    bounds: Mutex<(f64, f64)>,
}

/// What the seekers see of a turn that is only there to let the hider choose his vertex.
pub(crate) const NO_TURN: Observation =
    Observation { glimpse: None, first: Sighting { ticket: Ticket::Unseen, at: None }, second: None };

impl Root {
    /// The game from `position`, in which the best hider may be anywhere in the belief that he likes.
    pub fn new(arena: Arena, position: &Position, style: Style, budget: &Budget) -> Result<Self, Stop> {
        let (game, mut nodes) = (&arena.game, Vec::new());
        match (position.to_move, position.round) {
            (Side::Hider, _) => nodes.push(arena.hider_node(Spot::of(position))),
            (Side::Seekers, 0) => game.starting_teams().try_for_each(|team| {
                nodes.push(arena.hider_node(game.first_spot(&team)));
                budget.check()
            })?,
            (Side::Seekers, _) => {
                let spot = Spot::of(position);
                let stays = position.belief.iter().map(|&vertex| (vertex, NO_TURN, vertex)).collect();
                let routes = arena.index(stays, |_| spot.clone());
                let node = HiderNode::new(Arc::new(spot), arena.distances.unknown());
                node.routes.get_or_init(|| routes);
                nodes.push(Arc::new(node));
            }
        }
        let guess =
            |node: &HiderNode| position.belief.iter().map(|&at| node.outlook.guess(at).powi(4)).sum::<f32>();
        nodes.sort_by_cached_key(|node| guess(node).to_bits());
        let search = Search { arena, style, progress: AtomicU64::new(0) };
        let mut root = Self {
            search,
            starts: Vec::new(),
            belief: position.belief.clone(),
            bounds: Mutex::new((0.0, 1.0)),
        };
        root.starts = nodes
            .into_iter()
            .map(|node| Start { known: Mutex::new(root.at_a_glance(&node)), node })
            .collect();
        root.update();
        Ok(root)
    }

    /// The vertices of the belief on which he is not caught at once.
    pub fn free(&self, node: &HiderNode) -> Vec<Vertex> {
        let is_waiting = node.routes.get().is_some_and(|routes| {
            routes.branches.iter().any(|branch| branch.node.spot.round == node.spot.round)
        });
        self.belief.iter().copied().filter(|&vertex| is_waiting || !node.spot.holds(vertex)).collect()
    }

    fn at_a_glance(&self, node: &HiderNode) -> Standing {
        let free = self.free(node);
        let floors: Vec<f64> = free.iter().map(|&vertex| node.outlook.floor(vertex)).collect();
        let at_least = match self.search.arena.against {
            Against::Best => floors.iter().copied().fold(0.0, f64::max),
            Against::Random => escaping_alone(&even(&free), &floors)
                .max(floors.iter().copied().reduce(f64::min).unwrap_or(0.0)),
        };
        let plan = free.is_empty().then(|| node.best_plan(&[]));
        Standing { at_least, at_most: if free.is_empty() { 0.0 } else { 1.0 }, flight: None, plan }
    }

    fn update(&self) {
        let known =
            self.starts.iter().map(|start| start.known.lock()).map(|known| (known.at_least, known.at_most));
        let least = known.fold((1.0_f64, 1.0_f64), |least, own| (least.0.min(own.0), least.1.min(own.1)));
        let mut bounds = self.bounds.lock();
        *bounds = (bounds.0.max(least.0), bounds.1.min(least.1));
    }

    /// At most and at least the hider's chance to escape.
    pub fn escape(&self) -> (f64, f64) {
        *self.bounds.lock()
    }

    pub fn gap(&self) -> f64 {
        let (at_least, at_most) = self.escape();
        at_most - at_least
    }

    /// The start with the best plan.
    pub fn best_start(&self) -> &Start {
        let best = self
            .starts
            .iter()
            .map(|start| (start.known.lock().at_most, start))
            .min_by(|a, b| a.0.total_cmp(&b.0));
        best.expect("the seekers can start").1
    }

    /// Searches on every thread until the gap is at most `gap`, and calls `report` whenever it may have narrowed.
    pub fn narrow(
        &self,
        gap: f64,
        aim: Aim,
        report: &(dyn Fn() + Sync),
        budget: &Budget,
    ) -> Result<(), Stop> {
        budget.race(|budget| {
            let mut idle = 0;
            while self.gap() > gap {
                let (before, progress) = (self.escape(), self.search.progress.load(Relaxed));
                let ending = self.answer(self.window(gap, aim), budget);
                self.update();
                report();
                ending?;
                idle = if (before, progress) == (self.escape(), self.search.progress.load(Relaxed)) {
                    idle + 1
                } else {
                    0
                };
                if idle == MOST_IDLE {
                    return Err(Stop::Exhausted);
                }
            }
            Ok(())
        })
    }

    /// Sketches a plan against a random hider from the best start, which leaves out the branches in which less than
    /// `least` of the mass escapes.
    pub fn sketch(&self, least: f64, budget: &Budget) -> Result<(), Stop> {
        let Start { node, known } = self.best_start();
        let masses = even(&self.free(node));
        let plan = budget.race(|budget| self.search.sketch(node, &masses, least, budget))?;
        let at_most = rounded_up(plan.escaping(&masses), 2 * masses.len());
        known.lock().improve(at_most, Some(plan));
        self.update();
        Ok(())
    }

    fn window(&self, gap: f64, aim: Aim) -> Window {
        let (at_least, at_most) = self.escape();
        let open = at_most - at_least;
        let reach = match aim {
            _ if self.search.style.is_exacting => EXACTING_REACH.min(0.5 * open),
            // A proof that leaves little more than the gap costs nearly as much as the last.
            Aim::Both if REACH * open < 2.0 * gap => 0.95 * gap,
            Aim::Both => REACH * open,
            Aim::Plans => (NUDGE * open).max(0.5 * gap),
            Aim::Spreads => return Window { low: at_least + 0.3 * open, high: at_least + 0.6 * open },
        };
        Window { low: at_most - reach, high: at_most - 0.5 * reach }
    }

    /// Searches the starts until one of them does not reach the window.
    fn answer(&self, window: Window, budget: &Budget) -> Result<(), Stop> {
        let best = std::iter::once(self.best_start());
        for Start { node, known } in
            best.chain(&self.starts).filter(|start| start.known.lock().at_least < window.low)
        {
            let (free, arena) = (self.free(node), &self.search.arena);
            let (even, is_best) = (even(&free), arena.against == Against::Best);
            if arena.game.is_over_at(&node.spot) && node.routes.get().is_none() {
                continue;
            }
            let found = self.search.hider(
                node,
                if is_best { Crowd::Among(&free) } else { Crowd::Given(&even) },
                window,
                budget,
            )?;
            let at_most = if is_best { found.at_most } else { rounded_up(found.at_most, 2 * free.len()) };
            let mut known = known.lock();
            if found.at_least > known.at_least {
                (known.at_least, known.flight) = (found.at_least, found.guarantee);
            }
            known.improve(at_most, found.plan);
            if known.at_least < window.low {
                break;
            }
        }
        Ok(())
    }
}

/// The same mass on each vertex.
pub(super) fn even(vertices: &[Vertex]) -> Vec<(Vertex, f64)> {
    vertices.iter().map(|&vertex| (vertex, 1.0 / vertices.len() as f64)).collect()
}
