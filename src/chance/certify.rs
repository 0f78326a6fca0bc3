//! Writes out the strategies that give the bounds, with whole numbers for their weights.

use std::sync::Arc;

use ahash::AHashMap;
use indexmap::IndexSet;
use num_integer::Integer;

use super::arena::{HiderNode, SeekerNode};
use super::root::Root;
use super::strategies::{Flight, Plan, Spread};
use crate::game::{Against, Observation, Spot};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};
use crate::proof::Certificate;
use crate::proof::certificate::{Document, Index};
use crate::proof::numbering::Numbering;
use crate::proof::odds::{
    ListedFlight, ListedObservation, ListedPlan, ListedSpot, ListedSpread, Odds, Weight,
};

/// The largest denominator that is looked for, and how near a number must be to count as that fraction.
const MOST_DENOMINATOR: u64 = 1 << 24;
const NEAR: f64 = 2e-13;
const MOST_COMMON_DENOMINATOR: u64 = 1 << 48;

/// The denominator of the simplest fraction that is near a positive number, by its continued fraction.
fn denominator(number: f64) -> Option<u64> {
    let (mut rest, mut before, mut now) = (number.fract(), 0_u64, 1_u64);
    while ((number * now as f64).round() / now as f64 - number).abs() > NEAR {
        rest = rest.recip();
        (before, now) = (
            now,
            now.checked_mul(rest as u64)?.checked_add(before).filter(|&next| next <= MOST_DENOMINATOR)?,
        );
        rest = rest.fract();
    }
    Some(now)
}

/// Gives whole numbers in the proportions of an entry's own.
#[derive(Clone, Copy)]
struct Scale {
    /// Their common denominator, if they are all simple fractions.
    common: Option<u64>,
    /// Or else the whole number that stands for 1.
    unit: f64,
}

impl Scale {
    fn whole(self, number: f64) -> Weight {
        match self.common.and_then(|common| Some((common, denominator(number)?))) {
            Some((common, own)) => (number * own as f64).round() as Weight * (common / own),
            None => (number * self.unit).round() as Weight,
        }
    }
}

struct Writer<'r> {
    root: &'r Root,
    unit: f64,
    lists: Numbering<'r>,
    spots: IndexSet<Arc<Spot>, ahash::RandomState>,
    observations: IndexSet<Observation, ahash::RandomState>,
    /// The place of each plan, flight and spread in its list, by its address.
    places: AHashMap<usize, Index>,
    odds: Odds,
    budget: &'r Budget,
}

/// The certificate, with weights of so many decimal digits.
pub(super) fn certificate(root: &Root, digits: i32, budget: &Budget) -> Result<Certificate, Stop> {
    let arena = &root.search.arena;
    let mut writer = Writer {
        root,
        unit: 10_f64.powi(digits),
        lists: Numbering::new(&arena.game),
        spots: IndexSet::default(),
        observations: IndexSet::default(),
        places: AHashMap::new(),
        odds: Odds { against: arena.against, ..Odds::default() },
        budget,
    };
    let plan = root.best_start().known.lock().plan.clone();
    writer.odds.start = plan.map(|plan| writer.plan(&plan)).transpose()?;
    if root.escape().0 > 0.0 {
        writer.odds.shown = arena.table.is_some();
        for start in &root.starts {
            let flight = start.known.lock().flight.clone();
            flight.map(|flight| writer.flight(&flight)).transpose()?;
        }
    }
    Ok(writer.finish())
}

impl Writer<'_> {
    /// The scale for an entry with these numbers.
    fn scale(&self, mut numbers: impl Iterator<Item = f64>) -> Scale {
        let common = |common: u64, number| {
            let own = denominator(number)?;
            (common / common.gcd(&own)).checked_mul(own).filter(|&common| common <= MOST_COMMON_DENOMINATOR)
        };
        let common = self.root.search.style.is_exacting.then(|| numbers.try_fold(1, common)).flatten();
        Scale { common, unit: self.unit }
    }

    fn spot(&mut self, spot: &Arc<Spot>) -> Index {
        self.spots.insert_full(spot.clone()).0 as Index
    }

    fn observation(&mut self, seen: Observation) -> Index {
        self.observations.insert_full(seen).0 as Index
    }

    /// The place of an entry, which `write` adds to its list unless it is there.
    fn once<T>(
        &mut self,
        entry: &Arc<T>,
        write: fn(&mut Self, &T) -> Result<usize, Stop>,
    ) -> Result<Index, Stop> {
        let address = Arc::as_ptr(entry).addr();
        if let Some(&place) = self.places.get(&address) {
            return Ok(place);
        }
        self.budget.poll(self.places.len())?;
        let place = stacker::maybe_grow(64 << 10, 1 << 20, || write(self, entry))? as Index;
        self.places.insert(address, place);
        Ok(place)
    }

    fn plan(&mut self, plan: &Arc<Plan>) -> Result<Index, Stop> {
        self.once(plan, |this, plan| {
            let (arena, mut replies) = (&this.root.search.arena, Vec::new());
            let node = arena.hider_node(Spot::clone(&plan.spot));
            for mixture in plan.replies.chunk_by(|a, b| a.branch == b.branch) {
                let seen = this.observation(arena.routes(&node).branches[mixture[0].branch as usize].seen);
                let scale = this.scale(mixture.iter().map(|reply| reply.weight));
                for reply in mixture {
                    let weight = if mixture.len() == 1 { 1 } else { scale.whole(reply.weight) };
                    if weight > 0 {
                        replies.push((seen, this.plan(&reply.plan)?, weight));
                    }
                }
            }
            let spot = this.spot(&plan.spot);
            this.odds.plans.push(ListedPlan { spot, replies: replies.into() });
            Ok(this.odds.plans.len() - 1)
        })
    }

    fn flight(&mut self, flight: &Arc<Flight>) -> Result<Index, Stop> {
        self.once(flight, |this, flight| {
            let (arena, play) = (&this.root.search.arena, flight.play.as_ref().expect("proofs are kept"));
            let node = arena.hider_node(Spot::clone(&flight.spot));
            let (routes, is_best) = (arena.routes(&node), arena.against == Against::Best);
            let (moved, stood) =
                if is_best { (&play.routes[..], &[][..]) } else { (&[][..], &flight.masses[..]) };
            let masses = moved.iter().chain(stood).map(|&(_, mass)| mass);
            let scale = this.scale(masses.chain(play.parts.iter().map(|(_, part)| part.1)));
            let (mut turns, mut parts) = (Vec::new(), Vec::new());
            for &(route, _) in &play.routes {
                let (branch, to) = routes.place(routes.ends[route as usize]);
                this.lone_spread(&branch.node, to)?;
            }
            for &(route, mass) in moved.iter().filter(|&&(_, mass)| scale.whole(mass) > 0) {
                let (branch, to) = routes.place(routes.ends[route as usize]);
                let (from, seen) = (this.lists.vertex(routes.start_of(route)), this.observation(branch.seen));
                turns.push((from, seen, this.lists.vertex(to), scale.whole(mass)));
            }
            for (branch, (spread, amount)) in play.parts.iter().filter(|(_, part)| scale.whole(part.1) > 0) {
                let seen = this.observation(routes.branches[*branch as usize].seen);
                if !is_best || turns.iter().any(|turn| turn.1 == seen) {
                    parts.push((seen, this.spread(spread)?, scale.whole(*amount)));
                }
            }
            let (spot, masses) = (this.spot(&flight.spot), this.masses(stood, scale));
            this.odds.flights.push(ListedFlight { spot, turns: turns.into(), masses, parts: parts.into() });
            Ok(this.odds.flights.len() - 1)
        })
    }

    fn masses(&mut self, masses: &[(Vertex, f64)], scale: Scale) -> Box<[(Index, Weight)]> {
        masses.iter().map(|&(vertex, mass)| (self.lists.vertex(vertex), scale.whole(mass).max(1))).collect()
    }

    fn spread(&mut self, spread: &Arc<Spread>) -> Result<Index, Stop> {
        self.once(spread, |this, spread| {
            let (arena, play) = (&this.root.search.arena, spread.play.as_ref().expect("proofs are kept"));
            let node = arena.seeker_node(Spot::clone(&spread.spot));
            // A flight lists no mass that has no turn, so the checker scales it up by that much.
            let amounts: Vec<f64> =
                play.0.iter().flatten().map(|(flight, amount)| amount * this.listed_mass(flight)).collect();
            let scale =
                this.scale(spread.masses.iter().map(|&(_, mass)| mass).chain(amounts.iter().copied()));
            for (next, answer) in arena.next(&node, this.budget)?.iter().zip(&play.0) {
                let taken = |vertex| {
                    let (flight, amount) = answer.as_ref()?;
                    Some(amount * flight.masses.iter().find(|share| share.0 == vertex)?.1)
                };
                let left = spread
                    .masses
                    .iter()
                    .filter(|&&(vertex, mass)| taken(vertex).is_none_or(|taken| taken < mass - 1e-14));
                left.into_iter().try_for_each(|&(vertex, _)| this.lone_flight(next, vertex))?;
            }
            let mut answers = Vec::new();
            for ((flight, _), amount) in
                play.0.iter().flatten().zip(amounts).filter(|&(_, amount)| scale.whole(amount) > 0)
            {
                answers.push((this.flight(flight)?, scale.whole(amount)));
            }
            let (spot, masses) = (this.spot(&spread.spot), this.masses(&spread.masses, scale));
            this.odds.spreads.push(ListedSpread { spot, masses, answers: answers.into() });
            Ok(this.odds.spreads.len() - 1)
        })
    }

    fn listed_mass(&self, flight: &Flight) -> f64 {
        match (&flight.play, self.root.search.arena.against) {
            (Some(play), Against::Best) => play.routes.iter().map(|&(_, mass)| mass).sum(),
            _ => 1.0,
        }
    }

    fn lone_spread(&mut self, node: &SeekerNode, vertex: Vertex) -> Result<(), Stop> {
        let spread = node.known.read().lone_spread(vertex).cloned();
        spread.map(|spread| self.spread(&spread)).transpose().map(drop)
    }

    /// Lists the spreads on which a lone hider's turn from `vertex` rests.
    fn lone_flight(&mut self, node: &HiderNode, vertex: Vertex) -> Result<(), Stop> {
        let Some(routes) = node.routes.get() else { return Ok(()) };
        let ends = &routes.ends[routes.from(vertex)];
        let best = ends.iter().max_by(|&&a, &&b| routes.at_least(a).total_cmp(&routes.at_least(b)));
        let is_random = self.root.search.arena.against == Against::Random;
        ends.iter().filter(|&end| is_random || Some(end) == best).try_for_each(|&end| {
            let (branch, to) = routes.place(end);
            self.lone_spread(&branch.node, to)
        })
    }

    fn finish(self) -> Certificate {
        let Self { mut lists, spots, observations, mut odds, .. } = self;
        let spot = |spot: Arc<Spot>| ListedSpot {
            round: spot.round,
            at: lists.vertices(spot.team.iter().map(|seeker| seeker.at())),
            tickets: lists.purses(spot.team.iter().copied()),
            black: spot.reserve.black,
            doubles: spot.reserve.doubles,
        };
        odds.spots = spots.into_iter().map(spot).collect();
        let observation = |Observation { glimpse, first, second }| ListedObservation {
            glimpse: glimpse.map(|at| lists.vertex(at)),
            first: lists.seen(first),
            second: second.map(|second| lists.seen(second)),
        };
        odds.observations = observations.into_iter().map(observation).collect();
        lists.finish(Document { chance: Some(Box::new(odds)), ..Document::new(None) })
    }
}

#[cfg(test)]
mod tests {
    use super::denominator;

    #[test]
    fn a_simple_fraction_is_found_through_noise() {
        for (numerator, below) in [(0, 1), (1, 1), (1, 3), (19, 27), (79, 127), (1234, 56_789), (7, 4)] {
            let number = f64::from(numerator) / f64::from(below);
            assert_eq!(denominator(number + 3e-15), Some(below as u64));
        }
    }
}
