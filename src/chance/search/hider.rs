//! The search from the hider's turn: he tries flows until one reaches the window, or the plans refute them all.

use std::sync::atomic::Ordering::Relaxed;

use super::{Found, Search};
use crate::chance::arena::HiderNode;
use crate::chance::stage::{Crowd, Group, Hope, Refuge, Stage, Window};
use crate::chance::strategies::{Answers, Flight, Part, best_cover, normalise};
use crate::game::Against;
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};

/// How many turns the hider tries at a node before the search goes back up with what it has learnt.
const TRIES: usize = 3;
/// The share of his room above the window that he gives up to stay near what is proved.
const CAUTION: f64 = 0.3;
const FLIGHTS_KEPT: usize = 4;

/// One branch of a flow, and the bounds on what escapes of its mass.
struct Share {
    group: usize,
    masses: Vec<(Vertex, f64)>,
    mass: f64,
    at_least: f64,
    at_most: f64,
    part: Option<Part<Answers>>,
}

/// A window inside the bounds of one of several parts, that would answer `whole` if all of them had its outcome.
/// `own` and `all` are the bounds of the part, of mass 1, and of the whole.
fn in_proportion(whole: Window, all: (f64, f64), own: (f64, f64)) -> Window {
    let (gap, below) = (own.1 - own.0, whole.low - all.0);
    let width = 0.8 * whole.width().max(gap * whole.width() / (all.1 - all.0)).min(gap);
    let low = own.0 + (gap - width) * (below / (below + all.1 - whole.high)).clamp(0.1, 0.9);
    Window { low, high: low + width }
}

impl Search {
    /// Searches from the hider's turn. It may end before the window is answered.
    pub fn hider(
        &self,
        node: &HiderNode,
        crowd: Crowd<'_>,
        window: Window,
        budget: &Budget,
    ) -> Result<Found<Flight>, Stop> {
        let stage = Stage::new(self, node, crowd);
        let (mut refuge, mut plan, mut at_most) = (stage.refuge(Some(window), budget)?, None, 1.0);
        if refuge.at_least < window.low {
            node.visitors.fetch_add(1, Relaxed);
            let hope = stacker::maybe_grow(128 << 10, 2 << 20, || {
                self.try_turns(&stage, &mut refuge, window, budget)
            });
            node.visitors.fetch_sub(1, Relaxed);
            let found = plan.insert(stage.plan(&hope?));
            at_most = crowd.escaping(found);
            if let Crowd::Given(masses) = crowd {
                self.shelve(node, found, masses);
            }
        }
        let at_least = refuge.at_least;
        let guarantee = stage.flight(refuge);
        if let Some(flight) = &guarantee {
            let mut flights = node.flights.write();
            flights.truncate(FLIGHTS_KEPT - 1);
            flights.insert(0, flight.clone());
        }
        Ok(Found { plan, at_most, guarantee, at_least })
    }

    fn try_turns(
        &self,
        stage: &Stage<'_>,
        refuge: &mut Refuge,
        window: Window,
        budget: &Budget,
    ) -> Result<Hope, Stop> {
        if stage.is_seen() && self.arena.against == Against::Best {
            self.try_seen_turns(stage, window, budget)?;
            *refuge = stage.lone_refuge();
            return stage.hope(window, budget);
        }
        for _ in 0..TRIES {
            let hope = stage.hope(window, budget)?;
            if hope.at_most <= window.high {
                return Ok(hope);
            }
            let flow = self.cautious_flow(stage, &hope, refuge, window);
            let found = self.follow(stage, flow, &hope, window, budget)?;
            if found.at_least > refuge.at_least {
                *refuge = found;
            }
            if refuge.at_least >= window.low {
                return Ok(hope);
            }
        }
        stage.hope(window, budget)
    }

    /// A flow between the hopeful and the proved one. It is less often refuted, and its spread serves more often.
    fn cautious_flow(&self, stage: &Stage<'_>, hope: &Hope, refuge: &Refuge, window: Window) -> Vec<f64> {
        if self.style.is_exacting || !refuge.has_parts() {
            return hope.flow.clone();
        }
        let [hoped, proved] =
            [&hope.flow, &refuge.flow].map(|flow| hope.escaping(&stage.network.landed(flow)));
        let room = CAUTION * (hoped - window.high).max(0.0);
        let caution = if hoped - proved <= room { 1.0 } else { room / (hoped - proved) };
        let mut flow: Vec<f64> =
            hope.flow.iter().zip(&refuge.flow).map(|(far, near)| far + caution * (near - far)).collect();
        stage.network.tidy(&mut flow, 0.1 * window.least_share());
        flow
    }

    /// Where the best hider is seen, each vertex takes its best landing, and only lone hiders are searched.
    fn try_seen_turns(&self, stage: &Stage<'_>, window: Window, budget: &Budget) -> Result<(), Stop> {
        let (routes, network, mut setbacks) = (stage.routes(), &stage.network, 0);
        while setbacks < TRIES {
            let bounds = |column: u32| {
                let landing = stage.landings[column as usize];
                (routes.at_least(landing), routes.at_most(landing))
            };
            let (mut all, mut widest) = ((0.0, 0.0), None::<(f64, usize, (f64, f64))>);
            for (mass, edges) in &network.sources {
                let ends = network.ends[edges.clone()].iter().copied();
                let at_least = ends.clone().map(|end| bounds(end).0).fold(0.0, f64::max);
                let appeal = |end: &u32| bounds(*end).1 + 1e-3 * window.width() * bounds(*end).0;
                let Some(end) = ends.max_by(|a, b| appeal(a).total_cmp(&appeal(b))) else { continue };
                let own = (at_least, bounds(end).1);
                all = (all.0 + mass * own.0, all.1 + mass * own.1);
                let excess = mass * (own.1 - own.0 - window.width());
                widest = widest.filter(|widest| widest.0 >= excess).or(Some((excess, end as usize, own)));
            }
            let is_open =
                all.0 < window.low + 1e-3 * window.width() && all.1 > window.high - 1e-2 * window.width();
            let Some((_, column, own)) = widest.filter(|widest| is_open && widest.2.0 < widest.2.1) else {
                break;
            };
            let (part, lone) = (in_proportion(window, all, own), [(stage.vertex(column), 1.0)]);
            let found = self.seekers(stage.groups[column].node, &lone, part, budget)?;
            setbacks +=
                usize::from(found.at_least < part.low && found.at_most > part.high || part.width() < 1e-13);
        }
        Ok(())
    }

    /// Searches the branches of one flow until it reaches the window, is refuted, or a search ends with neither.
    fn follow(
        &self,
        stage: &Stage<'_>,
        flow: Vec<f64>,
        hope: &Hope,
        window: Window,
        budget: &Budget,
    ) -> Result<Refuge, Stop> {
        let (landed, width) = (stage.network.landed(&flow), window.width());
        let mut shares = self.shares(stage, &landed);
        // The flow is worth a little less than the hope, and a refutation must be news.
        let high = (window.high - 1e-2 * width).min(hope.escaping(&landed) - 0.1 * width);
        let window = Window { low: (window.low + 1e-3 * width).min(high - 0.3 * width), high };
        loop {
            let all =
                shares.iter().fold((0.0, 0.0), |all, share| (all.0 + share.at_least, all.1 + share.at_most));
            let excess = |share: &Share| share.at_most - share.at_least - share.mass * window.width();
            let widest = shares.iter_mut().max_by(|a, b| excess(a).total_cmp(&excess(b)));
            let Some(share) = widest.filter(|_| all.0 < window.low && all.1 > window.high) else { break };
            let others = (all.0 - share.at_least, all.1 - share.at_most);
            let is_decisive = others.1 - others.0 <= 0.5 * window.width();
            let part = match is_decisive {
                true => Window {
                    low: (window.low - others.0) / share.mass,
                    high: (window.high - others.1) / share.mass,
                },
                false => {
                    in_proportion(window, all, (share.at_least / share.mass, share.at_most / share.mass))
                }
            };
            let found = self.seekers(stage.groups[share.group].node, &share.masses, part, budget)?;
            share.at_most = share.at_most.min(share.mass * found.at_most);
            if let Some(spread) = found.guarantee.filter(|spread| share.mass * spread.escape > share.at_least)
            {
                share.at_least = share.mass * spread.escape;
                share.part = Some((spread, share.mass));
            } else if found.at_most > part.high {
                break;
            }
            if is_decisive || part.width() < 1e-13 {
                break;
            }
        }
        let parts = shares.into_iter().filter_map(|share| Some((share.group, share.part?)));
        Ok(stage.refuge_in(flow, parts.collect()))
    }

    fn shares(&self, stage: &Stage<'_>, landed: &[f64]) -> Vec<Share> {
        let share = |(index, group): (usize, &Group<'_>)| {
            let mut masses = stage.masses(group, landed);
            let (mass, node) = (normalise(&mut masses), group.node);
            let (known, alone): (_, Vec<f64>) =
                (node.known.read(), masses.iter().map(|&(at, _)| node.at_least(at)).collect());
            let latest = known.rack.spreads.iter().rev().take(if stage.groups.len() > 1 { 16 } else { 0 });
            let (part, at_least) = best_cover(latest, &masses, &alone);
            let at_most = match masses[..] {
                [] => return None,
                [(vertex, _)] if group.columns.len() == 1 => node.at_most(vertex),
                _ => known.plans.iter().map(|plan| plan.escaping(&masses)).fold(1.0, f64::min),
            };
            let part = part.map(|(spread, amount)| (spread, mass * amount));
            Some(Share {
                group: index,
                masses,
                mass,
                at_least: mass * at_least,
                at_most: mass * at_most,
                part,
            })
        };
        stage.groups.iter().enumerate().filter_map(share).collect()
    }
}
