//! A map for the board game, in London's proportions.
//!
//! Taxis run on the streets. Bus stops are spread over the streets, and buses join stops whose
//! districts touch; the underground is built on the bus lines in the same way. So each kind of line
//! is connected and nearly plane, and every underground station is a bus stop.

use std::collections::VecDeque;
use std::sync::Arc;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::streets::{Point, Street, Streets, coordinates, squared_distance, thin};
use super::{at_least, numbered, placed};
use crate::error::Result;
use crate::game::{Game, HiderStart, Rules, Schedule, SeekerStart, Setup};
use crate::graphs::Vertex;

/// London's stations, and the stops and links of its buses and its underground.
const STATIONS: usize = 199;
const BUS: (usize, usize) = (62, 99);
const UNDERGROUND: (usize, usize) = (14, 20);

/// The board game on a map of `n` stations, numbered from 1, with up to five seekers spread over it.
pub fn city(n: u32, seed: u64) -> Result<Game> {
    at_least(12, n, "n")?;
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let Streets { points, links } = Streets::new(n, rng)?;
    let taxi = TransitNet { stops: (0..n).collect(), links };
    let bus = taxi.express(&points, BUS, rng);
    let underground = bus.express(&points, UNDERGROUND, rng);
    let seekers = taxi.districts(points.len(), (points.len() / 10).clamp(2, 5), rng).0;
    let ferry = river(&points, &bus.stops);

    let mut builder = numbered(1, n)?;
    for (name, links) in
        [("taxi", taxi.links), ("bus", bus.links), ("underground", underground.links), ("ferry", ferry)]
    {
        let transport = builder.transport(name)?;
        links.into_iter().try_for_each(|(from, to)| builder.edge(from, to, transport))?;
    }
    let board = placed(builder.build(false), |vertex| coordinates(points[vertex as usize]));
    Game::new(Setup {
        name: Some(format!("a city of {n} stations, seed {seed}")),
        hider: HiderStart::Any,
        seekers: SeekerStart::at(seekers.into_iter().map(|vertex| board.name(vertex))),
        board: Arc::new(board),
        schedule: Schedule::board_game(),
        rules: Rules::board_game(),
    })
}

/// The connected network of one transport.
struct TransitNet {
    stops: Vec<Vertex>,
    links: Vec<Street>,
}

impl TransitNet {
    /// Faster lines on some of these stops, with London's share of stops and links.
    fn express(&self, points: &[Point], (stops, links): (usize, usize), rng: &mut ChaCha8Rng) -> Self {
        let count = (points.len() * stops / STATIONS).max(2);
        let (chosen, district) = self.districts(points.len(), count, rng);
        let border = |&(from, to): &Street| {
            let (a, b) = (district[from as usize], district[to as usize]);
            (a != b).then_some((a.min(b), a.max(b)))
        };
        let mut candidates: Vec<Street> = self.links.iter().filter_map(border).collect();
        candidates.sort_unstable();
        candidates.dedup();
        Self { stops: chosen, links: thin(points, candidates, count * links / stops, rng) }
    }

    /// `count` stops that lie far apart, sorted, and for each stop the nearest of them.
    fn districts(&self, stations: usize, count: usize, rng: &mut ChaCha8Rng) -> (Vec<Vertex>, Vec<Vertex>) {
        let mut neighbours = vec![Vec::new(); stations];
        for &(from, to) in &self.links {
            neighbours[from as usize].push(to);
            neighbours[to as usize].push(from);
        }
        let mut order = self.stops.clone();
        order.shuffle(rng);
        let (mut centres, mut district, mut distance) =
            (Vec::new(), vec![0; stations], vec![usize::MAX; stations]);
        for gap in (1..=(self.stops.len() / count).isqrt() + 1).rev() {
            for &centre in &order {
                if centres.len() == count || distance[centre as usize] < gap {
                    continue;
                }
                centres.push(centre);
                let mut queue = VecDeque::from([(centre, 0)]);
                while let Some((stop, steps)) = queue.pop_front() {
                    if steps < distance[stop as usize] {
                        (distance[stop as usize], district[stop as usize]) = (steps, centre);
                        queue.extend(neighbours[stop as usize].iter().map(|&next| (next, steps + 1)));
                    }
                }
            }
        }
        centres.sort_unstable();
        (centres, district)
    }
}

/// A ferry that winds from west to east through the south of the map, calling at some of `stops`.
fn river(points: &[Point], stops: &[Vertex]) -> Vec<Street> {
    let (width, height) = points.iter().fold((0, 0), |(w, h), &(x, y)| (x.max(w), y.max(h)));
    let piers = (points.len() / 12).isqrt().max(2) as i64;
    let mut calls: Vec<Vertex> = Vec::new();
    for pier in 0..piers {
        let bank = (width * (2 * pier + 1) / (2 * piers), height * (60 + 18 * (pier % 2)) / 100);
        let unused = stops.iter().filter(|stop| calls.last() != Some(stop));
        calls.extend(unused.min_by_key(|&&stop| squared_distance(points[stop as usize], bank)));
    }
    calls.windows(2).map(|pair| (pair[0], pair[1])).collect()
}
