//! The [walk bound](super::walks) where the seekers' ranges are too large to keep.
//!
//! Measuring a position takes a pass over the board. So a walk that is found leaves a *refuge*: a far
//! vertex, with the distance of every other to it. A hider who is nearer to it than every seeker has a walk
//! out of reach, since a seeker who could meet him on his way could also follow him there. And passes that
//! find nothing are rationed, so that they cost no more than the rest of a search.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use crate::game::{FOREVER, Round, Seeker};
use crate::graphs::Vertex;
use crate::limits::Meter;
use crate::solve::moves::{Moves, Node};
use crate::subset::Set;

const MOST_REFUGES: usize = 8;
/// A pass that visits no more vertices than this is always made.
const CHEAP_PASS: i64 = 256;

struct Refuge {
    /// The moves to it from each vertex, which are the same for both sides.
    distance: Vec<Round>,
    /// Whether he can stay within one move of it for ever.
    can_linger: bool,
}

#[derive(Default)]
pub(super) struct Refuges {
    known: [OnceLock<Refuge>; MOST_REFUGES],
    /// The vertices that fruitless passes may still visit.
    ration: AtomicI64,
}

/// The steps from `sources` to each vertex, up to `most`, and the number of vertices that have so few.
fn breadth_first<'r>(
    vertices: usize,
    sources: impl IntoIterator<Item = Vertex>,
    steps: impl Fn(Vertex) -> &'r [Vertex],
    most: Round,
) -> (Vec<Round>, usize) {
    let (mut distance, mut queue, mut done) = (vec![FOREVER; vertices], Vec::from_iter(sources), 0);
    queue.iter().for_each(|&vertex| distance[vertex as usize] = 0);
    while let Some(&from) = queue.get(done).filter(|&&from| distance[from as usize] < most) {
        for &to in steps(from) {
            if distance[to as usize] == FOREVER {
                distance[to as usize] = distance[from as usize] + 1;
                queue.push(to);
            }
        }
        done += 1;
    }
    (distance, queue.len())
}

impl Refuge {
    fn start(&self, belief: &impl Set, team: &[Seeker], left: Round) -> Option<Vertex> {
        let theirs = team.iter().map(|seeker| self.distance[seeker.at() as usize]).min().unwrap_or(FOREVER);
        let lasts = |his: Round| left <= his || self.can_linger && theirs - 1 > left;
        belief.iter().find(|&vertex| {
            let his = self.distance[vertex as usize];
            his < theirs && lasts(his)
        })
    }
}

impl Refuges {
    /// A vertex of the belief from which he has a walk of `left` moves, if one is easily found.
    pub fn start<S: Set>(
        &self,
        moves: &Moves<S>,
        node: &Node<S>,
        left: Round,
        meter: &mut Meter,
    ) -> Option<Vertex> {
        let Node { set: belief, team, .. } = node;
        for refuge in self.known.iter().map_while(OnceLock::get) {
            meter.count(belief.size() + belief.len() as usize);
            if let Some(start) = refuge.start(belief, team, left) {
                return Some(start);
            }
        }
        let income = CHEAP_PASS + belief.size() as i64;
        if self.ration.load(Relaxed) < 0 && self.ration.fetch_add(income, Relaxed) + income < 0 {
            return None;
        }
        let seekers = || team.iter().map(|seeker| seeker.at());
        let (distance, visited) = breadth_first(moves.vertices, seekers(), |from| moves.reach.of(from), left);
        meter.count(moves.vertices / 8 + 6 * visited + 6 * moves.vertices.min(left as usize));
        // Only one walk is tried: he starts as far from them as he can, and always takes the move that ends farthest.
        let farthest = |from, distance: &[Round]| {
            moves.ordinary().forward.of(from).iter().copied().max_by_key(|&to| distance[to as usize])
        };
        let start = belief.iter().max_by_key(|&vertex| distance[vertex as usize])?;
        let step = |from, steps| farthest(from, &distance).filter(|&to| distance[to as usize] > steps);
        let Some(end) = (1..=left).try_fold(start, step) else {
            self.ration.fetch_sub(visited as i64, Relaxed);
            return None;
        };
        if let Some(room) = self.known.iter().find(|room| room.get().is_none())
            && meter.budget().reserve(16 * moves.vertices as u64).is_ok()
        {
            let (distance, _) =
                breadth_first(moves.vertices, seekers(), |from| moves.reach.of(from), FOREVER);
            let onward = |&from: &Vertex| {
                farthest(from, &distance).filter(|&to| distance[to as usize] > distance[from as usize])
            };
            let peak = std::iter::successors(Some(end), onward).last().unwrap_or(end);
            if self.known.iter().map_while(OnceLock::get).all(|known| known.distance[peak as usize] > 0) {
                let sources = |to| moves.ordinary().backward.of(to);
                let (distance, _) = breadth_first(moves.vertices, [peak], sources, FOREVER);
                let can_linger =
                    moves.ordinary().forward.of(peak).iter().any(|&to| distance[to as usize] <= 1);
                let _ = room.set(Refuge { distance, can_linger });
            }
            meter.count(12 * moves.vertices);
        }
        Some(start)
    }
}
