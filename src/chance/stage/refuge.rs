//! The hider's best turn into the spreads that are already proved.

use std::sync::Arc;

use super::network::{Block, Proposal};
use super::{Crowd, Group, STEPS_IN_A_PROGRAM, Stage, UNREACHED, Window, programs, regret};
use crate::chance::rack::Opening;
use crate::chance::strategies::{Answers, Flight, Part, Spread, Turn, rounding};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};

/// Of a node's latest spreads, those are tried that his mass can most nearly supply.
const LATEST: usize = 512;
const MOST_TRIED: usize = 40;
/// The share of the mass that can reach a vertex which counts as its supply.
const SUPPLY: f32 = 0.5;
/// Regret matching is too coarse for a narrower window.
const NARROW: f64 = 1e-3;

/// A turn of the hider, and the parts that its mass is split into.
#[derive(Clone)]
pub(in crate::chance) struct Refuge {
    /// At least so much escapes.
    pub at_least: f64,
    pub flow: Vec<f64>,
    /// Each with its group.
    parts: Vec<(usize, Part<Answers>)>,
}

impl Refuge {
    pub fn has_parts(&self) -> bool {
        !self.parts.is_empty()
    }
}

impl Stage<'_> {
    /// What each column is worth to a hider who is alone there.
    fn floors(&self) -> Vec<f64> {
        self.landings.iter().map(|&landing| self.routes.at_least(landing)).collect()
    }

    /// The turn of hiders who each go on alone.
    pub fn lone_refuge(&self) -> Refuge {
        self.refuge_in(self.network.greedy(&self.floors()), Vec::new())
    }

    /// Works out what a flow and its parts guarantee. What a part takes beyond the flow is lost in full.
    pub fn refuge_in(&self, flow: Vec<f64>, parts: Vec<(usize, Part<Answers>)>) -> Refuge {
        let mut rest = self.network.landed(&flow);
        let (mut at_least, mut terms, mut scale) = (0.0, flow.len() + rest.len(), 1.0);
        for (group, (spread, amount)) in &parts {
            let mut inside = 0.0;
            self.for_each_share(&self.groups[*group], spread, |column, share| {
                rest[column] -= amount * share;
                inside += share;
            });
            at_least += amount * (spread.escape - (1.0 - inside));
            (terms, scale) = (terms + spread.masses.len(), scale + 3.0 * amount);
        }
        let worth = |(rest, &landing): (f64, &u32)| {
            if rest > 0.0 { rest * self.routes.at_least(landing) } else { rest }
        };
        at_least += rest.into_iter().zip(&self.landings).map(worth).sum::<f64>();
        Refuge { at_least: (at_least - scale * rounding(terms)).max(0.0), flow, parts }
    }

    /// Calls `visit` with each column of a group on which the spread has mass, and that mass.
    #[inline]
    fn for_each_share(&self, group: &Group<'_>, spread: &Spread, mut visit: impl FnMut(usize, f64)) {
        let columns = self.columns_of(group);
        for &(vertex, share) in &spread.masses {
            let column = columns[vertex as usize];
            if column != UNREACHED {
                visit(column as usize, share);
            }
        }
    }

    /// The best refuge that is found with the care that `window` needs. With no window, it is the best of all.
    pub fn refuge(&self, window: Option<Window>, budget: &Budget) -> Result<Refuge, Stop> {
        let (floors, lone) = (self.floors(), self.lone_refuge());
        let most = match window {
            None => usize::MAX,
            Some(_) if self.search.style.is_exacting => LATEST,
            Some(_) => MOST_TRIED,
        };
        let (mut candidates, mut blocks) = (Vec::new(), Vec::new());
        for (index, group) in self.groups.iter().enumerate().filter(|(_, group)| group.columns.len() > 1) {
            let (spreads, block) = self.useful_spreads(group, &floors, most);
            if !spreads.is_empty() {
                candidates.push((index, spreads));
                blocks.push(block);
            }
        }
        let cells = blocks.iter().map(|block: &Block| block.cells.len()).sum();
        let least_share = |window: Window| 0.3 * window.least_share();
        let take_up = |Proposal { mut flow, weights }, least_share: f64| {
            self.network.tidy(&mut flow, least_share);
            let parts =
                candidates.iter().zip(weights).flat_map(|((group, spreads), amounts): (_, Vec<f64>)| {
                    let parts = spreads
                        .iter()
                        .zip(amounts)
                        .filter(|&(_, amount)| (0.3 * least_share..=2.0).contains(&amount));
                    parts.map(|(spread, amount): (&Arc<Spread>, f64)| (*group, (spread.clone(), amount)))
                });
            self.refuge_in(flow, parts.collect())
        };
        let (mut found, mut steps, mut needs_a_program) = (None, 0, !blocks.is_empty());
        if let Some(window) = window.filter(|_| needs_a_program && !self.search.style.is_exacting) {
            let (low, width, is_possible) = (window.low, window.width(), std::cell::Cell::new(true));
            let settled = |least: f64, most: f64| {
                is_possible.set(most >= low);
                most < low || most - least < (0.1 * width).max(0.5 * (least - low))
            };
            let proposal;
            (proposal, steps) = regret::into_spreads(&self.network, &floors, &blocks, &settled);
            let refuge = found.insert(take_up(proposal, least_share(window)));
            needs_a_program = width < NARROW && is_possible.get() && refuge.at_least < low;
        }
        if needs_a_program {
            steps += STEPS_IN_A_PROGRAM;
            found = programs::into_spreads(&self.network, &floors, &blocks)
                .map(|found| take_up(found, 1e-10))
                .or(found);
        }
        budget.spend(self.work(cells, steps))?;
        Ok(found.filter(|found| found.at_least > lone.at_least).unwrap_or(lone))
    }

    /// Up to `most` spreads that do better on a group's columns than hiders who are alone.
    fn useful_spreads(&self, group: &Group<'_>, floors: &[f64], most: usize) -> (Vec<Arc<Spread>>, Block) {
        let (first, width) = (group.columns.start, group.columns.len());
        let opening =
            |column| Opening { vertex: self.vertex(column), supply: 0.0, floor: floors[column] as f32 };
        let mut openings: Vec<Opening> = group.columns.clone().map(opening).collect();
        for (mass, edges) in &self.network.sources {
            let ends = self.network.ends[edges.clone()].iter().map(|&end| end as usize);
            ends.filter(|end| group.columns.contains(end))
                .for_each(|end| openings[end - first].supply += SUPPLY * *mass as f32);
        }
        let spreads = group.node.known.read().rack.most_useful(&openings, most.max(LATEST), most);
        let (mut cells, mut worths) = (vec![0.0; spreads.len() * width], Vec::with_capacity(spreads.len()));
        for (spread, row) in spreads.iter().zip(cells.chunks_exact_mut(width)) {
            let mut worth = spread.escape - 1.0;
            self.for_each_share(group, spread, |column, share| {
                row[column - first] = share;
                worth += share;
            });
            worths.push(worth);
        }
        (spreads, Block { columns: group.columns.clone(), cells, worths })
    }

    /// The flight that takes a refuge, unless no mass moves.
    pub fn flight(&self, refuge: Refuge) -> Option<Arc<Flight>> {
        let mut masses = Vec::<(Vertex, f64)>::new();
        match self.crowd {
            Crowd::Given(given) => masses.extend_from_slice(given),
            Crowd::Among(_) => self.taken(&refuge.flow).for_each(|(route, mass)| {
                let from = self.routes.start_of(route);
                match masses.last_mut() {
                    Some(last) if last.0 == from => last.1 += mass,
                    _ => masses.push((from, mass)),
                }
            }),
        }
        let play = self.search.style.keeps_proofs.then(|| Turn {
            routes: self.taken(&refuge.flow).collect(),
            parts: refuge.parts.into_iter().map(|(group, part)| (self.groups[group].branch, part)).collect(),
        });
        let flight =
            Flight { spot: self.node.spot.clone(), masses: masses.into(), escape: refuge.at_least, play };
        (flight.escape > 0.0).then(|| Arc::new(flight))
    }
}
