//! The upper bound: how much of each distribution of the hider escapes, whatever the seekers do.
//!
//! The mass that escapes from a sum of distributions is at least the sum of what escapes from each, and taking
//! mass away loses at most that mass. So a distribution may be split into parts that fit it only roughly: what
//! they take beyond it is lost in full, and what they leave counts as a hider who is alone on his vertex.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::rc::Rc;

use ahash::AHashMap;

use super::number::{Number, total};
use super::{Case, entry};
use crate::game::{Against, Observation, Spot, Team};
use crate::graphs::Vertex;
use crate::proof::certificate::Index;
use crate::proof::odds::{ListedFlight, ListedSpread, Weight};
use crate::proof::{Checked, reject};

/// A flight or a spread, scaled to a mass of 1: at most so much is on each vertex, and at least `escape` gets away.
#[derive(Clone)]
struct Valued<N> {
    shares: Vec<(Vertex, N)>,
    escape: N,
}

/// At least the mass on each vertex that no part has taken. It is negative where they take too much.
type Rest<N> = BTreeMap<Vertex, N>;

impl<N: Number> Valued<N> {
    fn new(masses: &BTreeMap<Vertex, Weight>, escaping: N) -> Self {
        let all = N::whole(masses.values().sum());
        let share = |(&vertex, &mass)| (vertex, (N::whole(mass) / all.clone()).up());
        let shares = masses.iter().map(share).collect();
        Self { shares, escape: (escaping / all).down().most(N::whole(0)) }
    }

    /// Takes `mass` of this distribution from `rest`, and returns at most the part of it that escapes.
    fn take(&self, mass: N, rest: &mut Rest<N>) -> N {
        for (vertex, share) in &self.shares {
            add(rest, *vertex, N::whole(0) - (mass.clone() * share.clone()).up());
        }
        (mass * self.escape.clone()).down()
    }
}

fn add<N: Number>(rest: &mut Rest<N>, vertex: Vertex, mass: N) {
    let held = rest.entry(vertex).or_insert_with(|| N::whole(0));
    *held = (held.clone() + mass).down();
}

/// At most `escaping` and what `rest` adds to it, if a lone hider escapes as often as `alone` says.
fn settle<N: Number>(mut escaping: N, rest: Rest<N>, alone: &[N]) -> N {
    for (vertex, mass) in rest {
        let worth = if mass > N::whole(0) { (mass * alone[vertex as usize].clone()).down() } else { mass };
        escaping = (escaping + worth).down();
    }
    escaping
}

/// What a hider gets from choices that are worth at least so much each. With none he is caught.
fn over_choices<N: Number>(against: Against, worths: &[N]) -> N {
    let worths = worths.iter().cloned();
    match against {
        Against::Best => worths.fold(N::whole(0), N::most),
        Against::Random => {
            let (count, least) = (N::whole(worths.len().max(1) as u64), worths.clone().reduce(N::least));
            let mean = (worths.fold(N::whole(0), |sum, worth| (sum + worth).down()) / count).down();
            mean.most(least.unwrap_or(N::whole(0)))
        }
    }
}

struct Ledger<'a, 'c, N> {
    case: &'a mut Case<'c>,
    flights: Vec<Option<Valued<N>>>,
    spreads: Vec<Option<Valued<N>>>,
    /// The spreads that have one vertex.
    lone_spreads: AHashMap<Spot, Vec<(Vertex, N)>>,
    before_his_turn: AHashMap<Spot, Rc<[N]>>,
    before_their_turn: AHashMap<Spot, Rc<[N]>>,
}

/// The least that the hider's chance to escape can be, however the seekers start.
pub(super) fn least_escape<N: Number>(case: &mut Case<'_>) -> Checked<N> {
    let odds = case.odds;
    // An entry rests on those of later rounds, and a spread also on the flights of its own.
    let mut order = Vec::new();
    let flights = odds.flights.iter().enumerate().map(|(index, flight)| (flight.spot, false, index));
    let spreads = odds.spreads.iter().enumerate().map(|(index, spread)| (spread.spot, true, index));
    for (spot, is_spread, index) in flights.chain(spreads) {
        order.push((Reverse(case.spot(spot)?.round), is_spread, index));
    }
    order.sort_unstable();
    let mut ledger = Ledger {
        case,
        flights: vec![None; odds.flights.len()],
        spreads: vec![None; odds.spreads.len()],
        lone_spreads: AHashMap::new(),
        before_his_turn: AHashMap::new(),
        before_their_turn: AHashMap::new(),
    };
    for (_, is_spread, index) in order {
        ledger.case.budget.spend(20_000)?;
        if is_spread {
            let spread = ledger.spread(&odds.spreads[index]);
            ledger.spreads[index] = Some(spread.map_err(|error| error.at(format_args!("spread {index}")))?);
        } else {
            let flight = ledger.flight(&odds.flights[index]);
            ledger.flights[index] = Some(flight.map_err(|error| error.at(format_args!("flight {index}")))?);
        }
    }
    ledger.worst_start()
}

impl<N: Number> Ledger<'_, '_, N> {
    /// For each vertex, at most the chance to escape of a hider who is known to stand there before his turn.
    fn alone_before_his_turn(&mut self, spot: &Spot) -> Checked<Rc<[N]>> {
        if let Some(known) = self.before_his_turn.get(spot) {
            return Ok(known.clone());
        }
        let (game, against) = (self.case.game, self.case.odds.against);
        self.case.budget.spend(50 * game.board().edges().len() as u64)?;
        let is_free = |vertex| game.is_over_at(spot) && !spot.holds(vertex);
        let mut alone: Vec<N> =
            game.board().vertices().map(|vertex| N::whole(is_free(vertex).into())).collect();
        let (mut routes, mut later) = (Vec::new(), BTreeMap::new());
        game.for_each_route(spot, against, game.board().vertices(), |from, seen, to| {
            routes.push((from, seen.advance(spot.round, spot.reserve), to));
        });
        for choices in routes.chunk_by(|a, b| a.0 == b.0) {
            let mut worths = Vec::with_capacity(choices.len());
            for &(_, (round, reserve), to) in choices {
                if let Entry::Vacant(place) = later.entry((round, reserve)) {
                    let next = Spot { round, reserve, team: spot.team.clone() };
                    let worth =
                        stacker::maybe_grow(64 << 10, 1 << 20, || self.alone_before_their_turn(&next))?;
                    place.insert(worth);
                }
                worths.push(later[&(round, reserve)][to as usize].clone());
            }
            alone[choices[0].0 as usize] = over_choices(against, &worths);
        }
        Ok(self.before_his_turn.entry(spot.clone()).or_insert(alone.into()).clone())
    }

    /// The same before the seekers' turn.
    fn alone_before_their_turn(&mut self, spot: &Spot) -> Checked<Rc<[N]>> {
        if let Some(known) = self.before_their_turn.get(spot) {
            return Ok(known.clone());
        }
        let shown = self.case.odds.shown;
        let mut alone = vec![N::whole(shown.into()); self.case.game.board().len()];
        if shown {
            for team in self.case.teams_after(&spot.team)?.iter() {
                let after = self.alone_before_his_turn(&spot.with(team.clone()))?;
                for (least, worth) in
                    alone.iter_mut().zip(after.iter()).filter(|(least, worth)| **worth < **least)
                {
                    *least = worth.clone();
                }
            }
        }
        for (vertex, escape) in self.lone_spreads.get(spot).into_iter().flatten() {
            alone[*vertex as usize] = alone[*vertex as usize].clone().most(escape.clone());
        }
        Ok(self.before_their_turn.entry(spot.clone()).or_insert(alone.into()).clone())
    }

    fn masses(
        &self,
        listed: impl Iterator<Item = (Index, Weight)> + Clone,
    ) -> Checked<BTreeMap<Vertex, Weight>> {
        if total(listed.clone().map(|(_, mass)| mass))? == 0 {
            reject!("it has no mass");
        }
        let mut masses = BTreeMap::new();
        for (vertex, mass) in listed {
            *masses.entry(self.case.lists.vertex(vertex)?).or_default() += mass;
        }
        Ok(masses)
    }

    fn flight(&mut self, flight: &ListedFlight) -> Checked<Valued<N>> {
        let (game, odds, spot) = (self.case.game, self.case.odds, self.case.spot(flight.spot)?.clone());
        let masses = match (odds.against, flight.turns.is_empty(), flight.masses.is_empty()) {
            (Against::Best, _, true) => self.masses(flight.turns.iter().map(|turn| (turn.0, turn.3)))?,
            (Against::Random, true, _) => self.masses(flight.masses.iter().copied())?,
            _ => reject!("the best hider's flights have `turns`, and a random one's have `masses`"),
        };
        let mut routes = Vec::new();
        game.for_each_route(&spot, odds.against, masses.keys().copied(), |from, seen, to| {
            routes.push((from, seen, to));
        });
        let mut landed = BTreeMap::<Observation, Rest<N>>::new();
        for choices in routes.chunk_by(|a, b| a.0 == b.0).filter(|_| odds.against == Against::Random) {
            let each = (N::whole(masses[&choices[0].0]) / N::whole(choices.len() as u64)).down();
            choices.iter().for_each(|&(_, seen, to)| add(landed.entry(seen).or_default(), to, each.clone()));
        }
        routes.sort_unstable();
        for &(from, seen, to, mass) in &flight.turns {
            let (lists, seen) = (&self.case.lists, self.case.observation(seen)?);
            let (from, to) = (lists.vertex(from)?, lists.vertex(to)?);
            if routes.binary_search(&(from, seen, to)).is_err() {
                let [from, to] = [from, to].map(|vertex| game.board().name(vertex));
                reject!("the hider has no such turn from {from} to {to} after round {}", spot.round);
            }
            add(landed.entry(seen).or_default(), to, N::whole(mass));
        }
        total(flight.parts.iter().map(|part| part.2))?;
        let mut escaping = N::whole(0);
        for &(seen, next, mass) in &flight.parts {
            let seen = self.case.observation(seen)?;
            let Some(rest) = landed.get_mut(&seen) else {
                reject!("a part follows a turn that he does not make")
            };
            let follows = *self.case.spot(entry(&odds.spreads, "spreads", next)?.spot)? == spot.after(&seen);
            let Some(spread) = self.spreads[next as usize].as_ref().filter(|_| follows) else {
                reject!("spread {next} is for another spot than the one that the turn leads to")
            };
            escaping = (escaping + spread.take(N::whole(mass), rest)).down();
        }
        for (seen, rest) in landed {
            escaping = settle(escaping, rest, &self.alone_before_their_turn(&spot.after(&seen))?);
        }
        Ok(Valued::new(&masses, escaping))
    }

    fn spread(&mut self, spread: &ListedSpread) -> Checked<Valued<N>> {
        let (odds, spot) = (self.case.odds, self.case.spot(spread.spot)?.clone());
        let masses = self.masses(spread.masses.iter().copied())?;
        let mut answers = AHashMap::<Team, (Index, Weight)>::new();
        for &(flight, mass) in &spread.answers {
            let after = self.case.spot(entry(&odds.flights, "flights", flight)?.spot)?.clone();
            self.case.require_turn(&spot, &after)?;
            answers.insert(after.team, (flight, total([mass])?));
        }
        let mut least = N::whole(masses.values().sum());
        for team in self.case.teams_after(&spot.team)?.iter() {
            let after = spot.with(team.clone());
            let free = masses.iter().filter(|&(&vertex, _)| !after.holds(vertex));
            let mut rest: Rest<N> = free.map(|(&vertex, &mass)| (vertex, N::whole(mass))).collect();
            let answer = answers.get(team).and_then(|&(flight, mass)| {
                Some(self.flights[flight as usize].as_ref()?.take(N::whole(mass), &mut rest))
            });
            let alone = self.alone_before_his_turn(&after)?;
            least = least.least(settle(answer.unwrap_or(N::whole(0)), rest, &alone));
        }
        let valued = Valued::new(&masses, least);
        if let [(vertex, _)] = valued.shares[..] {
            self.lone_spreads.entry(spot).or_default().push((vertex, valued.escape.clone()));
        }
        Ok(valued)
    }

    fn worst_start(&mut self) -> Checked<N> {
        let (game, odds) = (self.case.game, self.case.odds);
        let mut openings = AHashMap::<Spot, Vec<usize>>::new();
        for (index, flight) in odds.flights.iter().enumerate() {
            let spot = self.case.spot(flight.spot)?;
            if spot.round == 0 {
                openings.entry(spot.clone()).or_default().push(index);
            }
        }
        let mut least = N::whole(1);
        for team in game.starting_teams() {
            let spot = game.first_spot(&team);
            let free: Vec<Vertex> =
                game.hider_start().iter().copied().filter(|&at| !spot.holds(at)).collect();
            let alone = self.alone_before_his_turn(&spot)?;
            let worths: Vec<N> = free.iter().map(|&vertex| alone[vertex as usize].clone()).collect();
            let flights = openings.get(&spot).into_iter().flatten().flat_map(|&index| &self.flights[index]);
            let may_start =
                |flight: &&Valued<N>| flight.shares.iter().all(|(at, _)| free.binary_search(at).is_ok());
            let worth = |flight: &Valued<N>| match odds.against {
                Against::Best => flight.escape.clone(),
                Against::Random => {
                    let mut rest: Rest<N> = free.iter().map(|&vertex| (vertex, N::whole(1))).collect();
                    let escaping = flight.take(N::whole(flight.shares.len() as u64), &mut rest);
                    (settle(escaping, rest, &alone) / N::whole(free.len() as u64)).down()
                }
            };
            least = least.least(
                flights.filter(may_start).map(worth).fold(over_choices(odds.against, &worths), N::most),
            );
            if least <= N::whole(0) {
                break;
            }
        }
        Ok(least)
    }
}
