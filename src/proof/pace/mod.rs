//! The pace: seekers who see nothing cannot seal the whole board in time.
//!
//! A vertex is *sealed* if the hider cannot move to it next. After each round the true position has either
//! sealed fewer vertices than that round's bar, and is in the *pack*, or some automorphism puts it within
//! a *leader*. The certificate gives only the bars; every leader is found here.

mod pack;
mod set;
mod turns;

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use ahash::AHashMap;
use indexmap::IndexSet;
use parking_lot::Mutex;

use super::Rejection::Wrong;
use super::certificate::{Cycles, Pace};
use super::lists::Lists;
use super::{Checked, reject, scopes, symmetry};
use crate::game::{Game, Round, Seeker, Start};
use crate::graphs::Vertex;
use crate::limits::Budget;
use pack::Pack;
use set::Vertices;
use turns::{Mover, Steps};

/// The positions in which nothing of `sealed` can be reached and each seeker is on one of its `places`.
#[derive(Clone)]
struct Leader<const WORDS: usize> {
    sealed: Vertices<WORDS>,
    places: Vec<Vertices<WORDS>>,
}

/// It gives the most vertices that the seekers may have sealed.
pub(crate) fn check(
    game: &Game,
    lists: &Lists,
    pace: &Pace,
    symmetries: &[Cycles],
    through: Round,
    budget: &Budget,
) -> Checked<u32> {
    scopes::PACE.require(game, "`pace`").and_then(|()| Pace::allowed(game)).map_err(Wrong)?;
    let (order, vertices) = (lists.vertices(&pace.order)?, game.board().len());
    if order.len() != vertices || IndexSet::<&Vertex>::from_iter(&order).len() != vertices {
        reject!("the pace's `order` must list every vertex once");
    }
    if !pace.bars.is_sorted() || pace.bars.last().is_none_or(|&bar| bar as usize > vertices) {
        reject!("the pace needs `bars` that never fall, and are at most the number of vertices");
    }
    let group = group(vertices, &symmetry::generators(game, lists, symmetries, budget)?, budget)?;
    match vertices {
        ..=64 => follow::<1>(game, &order, &pace.bars, &group, through, budget),
        65..=128 => follow::<2>(game, &order, &pace.bars, &group, through, budget),
        _ => follow::<4>(game, &order, &pace.bars, &group, through, budget),
    }
}

/// All products of the generators.
fn group(vertices: usize, generators: &[Vec<Vertex>], budget: &Budget) -> Checked<Vec<Vec<Vertex>>> {
    let (mut elements, mut done) = (IndexSet::from([Vec::from_iter(0..vertices as Vertex)]), 0);
    while let Some(element) = elements.get_index(done).cloned() {
        budget.check()?;
        elements.extend(
            generators.iter().map(|map| map.iter().map(|&at| element[at as usize]).collect::<Vec<_>>()),
        );
        if elements.len() > Pace::LARGEST_GROUP {
            reject!("the symmetries of a pace may generate at most {} maps", Pace::LARGEST_GROUP);
        }
        done += 1;
    }
    Ok(elements.into_iter().collect())
}

fn follow<const WORDS: usize>(
    game: &Game,
    order: &[Vertex],
    bars: &[u32],
    group: &[Vec<Vertex>],
    through: Round,
    budget: &Budget,
) -> Checked<u32> {
    let steps = Steps::<WORDS>::new(game, budget)?;
    let (mut pack, table) = (Pack::new(&steps, order), Leaders { group, known: Mutex::default() });
    let bar = |round: Round| bars[(round as usize).min(bars.len() - 1)];
    let (seekers, mut leaders) = (game.seeker_count() as u32, Vec::<Leader<WORDS>>::new());
    let most_sealed = AtomicU32::new(bar(through).saturating_sub(1));
    for round in 0..=through {
        budget.report(|| format!("checking the pace: {} leaders before round {round}", leaders.len()));
        let mut add = |mut leader: Leader<WORDS>| {
            if leader.sealed == steps.all {
                reject!("round {round}: at this pace the seekers may have sealed the whole board");
            } else if game.has_hunters() {
                leader.places.fill(steps.all);
            }
            if leader.sealed.len() > most_sealed.load(Relaxed) {
                most_sealed.fetch_max(leader.sealed.len(), Relaxed);
            }
            table.add(leader);
            Ok(())
        };
        if round == 0 {
            let clear = steps.all - game.hider_start().iter().copied().collect();
            steps.turns(clear, starts(game), bar(0), budget, &mut add)?;
        } else if let Some(sealed) = bar(round - 1).checked_sub(1) {
            // A seeker clears one vertex by its move, and one more if it blocks. Of those that the sources
            // do not need, each lets one seeker end elsewhere.
            let clear = sealed + seekers * if game.rules().seekers_block { 2 } else { 1 };
            pack.list(bar(round), clear, budget, &mut |sealed, sources| {
                let places = |seeker| if seeker + sources.len() < clear { steps.all } else { sources };
                add(Leader { sealed, places: (0..seekers).map(places).collect() })
            })?;
        }
        budget.try_for_each(leaders.iter(), |leader| {
            let movers = leader.places.iter().map(|&places| steps.mover_on(places)).collect();
            steps.turns(leader.sealed, movers, bar(round), budget, &mut { add })
        })?;
        leaders = table.end_round(bar(round));
        // The next round would start from the same pack as this one, and from nothing else.
        if leaders.is_empty() && round as usize >= bars.len() {
            break;
        }
    }
    Ok(most_sealed.into_inner())
}

/// The seekers, about to take their places in round 0. Those who must start apart need not here.
fn starts<const WORDS: usize>(game: &Game) -> Vec<Mover<WORDS>> {
    let mover = |among: &[Seeker]| Mover::new(Vertices::NONE, among.iter().map(|one| one.at()).collect());
    match game.start() {
        Start::Fixed(team) => team.chunks(1).map(mover).collect(),
        Start::Chosen { count, places, .. } => vec![mover(places); *count],
    }
}

/// The places of the leaders with one sealed set, each with whether it is new in this round.
type Variants<const WORDS: usize> = Vec<(Vec<Vertices<WORDS>>, bool)>;

/// The leaders of all rounds so far. The bars never fall, so all that follows from an old one is known.
struct Leaders<'a, const WORDS: usize> {
    group: &'a [Vec<Vertex>],
    known: Mutex<AHashMap<Vertices<WORDS>, Variants<WORDS>>>,
}

impl<const WORDS: usize> Leaders<'_, WORDS> {
    fn add(&self, Leader { mut sealed, mut places }: Leader<WORDS>) {
        if self.group.len() > 1 {
            let mut maps: Vec<&Vec<Vertex>> = self.group.iter().collect();
            for vertex in 0..self.group[0].len() {
                if maps.iter().any(|map| sealed.contains(map[vertex])) {
                    maps.retain(|map| sealed.contains(map[vertex]));
                }
            }
            for set in places.iter_mut().chain([&mut sealed]) {
                *set =
                    (0..).zip(maps[0]).filter(|&(_, &image)| set.contains(image)).map(|(at, _)| at).collect();
            }
        }
        places.sort_unstable_by_key(|&set| (set.len(), set));
        let mut known = self.known.lock();
        let variants = known.entry(sealed).or_default();
        if !variants.iter().rev().any(|(old, _)| is_within(&places, old)) {
            variants.retain(|(old, _)| !is_within(old, &places));
            variants.push((places, true));
        }
    }

    /// The leaders that are new. Those that the bar has passed are in the pack from now on.
    fn end_round(&self, bar: u32) -> Vec<Leader<WORDS>> {
        let (mut known, mut leaders) = (self.known.lock(), Vec::new());
        known.retain(|sealed, _| sealed.len() >= bar);
        for (&sealed, variants) in known.iter_mut() {
            for (places, is_new) in variants {
                leaders.extend(std::mem::take(is_new).then(|| Leader { sealed, places: places.clone() }));
            }
        }
        leaders
    }
}

/// True only if each set of `ours` lies in a different one of `theirs`, and always if the lists are equal.
fn is_within<const WORDS: usize>(ours: &[Vertices<WORDS>], theirs: &[Vertices<WORDS>]) -> bool {
    let mut used = [false; Pace::MOST_SEEKERS];
    ours.iter().all(|&set| {
        let free = theirs.iter().zip(&mut used).find(|(other, used)| !**used && (set - **other).is_empty());
        free.map(|(_, used)| *used = true).is_some()
    })
}
