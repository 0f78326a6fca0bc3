//! What a [style](Style) makes of a board: the worth of each vertex, and each seeker's hold on it. Both
//! are laid out for vector code, and worked out when they are first wanted.

use std::sync::OnceLock;

use super::style::{Style, Weights};
use crate::game::Seeker;
use crate::graphs::{Transport, Vertex};
use crate::solve::moves::Moves;
use crate::subset::Set;

/// Past this many vertices the distances are not kept, and only the belief's size guides the beam.
const MEASURED: usize = 8192;
const FAR: u8 = 63;
/// How many moves ahead the hider's free walks are counted.
pub(super) const DEPTH: usize = 8;
/// How many limited transports a seeker's range takes account of.
const WATCHED: usize = 3;

/// A number for each vertex of one byte of a set.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Lanes(pub [f32; 8]);

impl Lanes {
    #[inline(always)]
    pub fn times(self, other: &Self) -> Self {
        Self(std::array::from_fn(|lane| self.0[lane] * other.0[lane]))
    }

    #[inline(always)]
    pub fn plus(self, other: &Self) -> Self {
        Self(std::array::from_fn(|lane| self.0[lane] + other.0[lane]))
    }

    #[inline(always)]
    pub fn sum(self) -> f32 {
        // The compiler would otherwise cut the loop that made the lanes into pairs, to suit these additions.
        let lanes = std::hint::black_box(self).0;
        let halves: [f32; 4] = std::array::from_fn(|lane| lanes[lane] + lanes[lane + 4]);
        (halves[0] + halves[2]) + (halves[1] + halves[3])
    }
}

/// A number for each vertex.
pub(super) struct PerVertex(pub Box<[Lanes]>);

impl PerVertex {
    fn new(numbers: &[f32]) -> Self {
        let lanes =
            |eight: &[f32]| Lanes(std::array::from_fn(|lane| eight.get(lane).copied().unwrap_or(0.0)));
        Self(numbers.chunks(8).map(lanes).collect())
    }

    #[inline(always)]
    pub fn at(&self, vertex: Vertex) -> f32 {
        self.0[vertex as usize / 8].0[vertex as usize % 8]
    }
}

/// Where one seeker can get to.
pub(super) struct Range<S> {
    /// The factor by which it scales each vertex.
    pub slack: PerVertex,
    /// `balls[t]`: within t + 1 steps. Empty if walks do not count.
    pub balls: Vec<S>,
}

pub(super) struct Survey<S> {
    pub style: Style,
    pub weights: Weights,
    /// Empty if distances do not count.
    pub worth: PerVertex,
    /// Each with the price of its tickets, which is in proportion to its share of the edges.
    limited: Vec<(Transport, f32)>,
    /// For a seeker on each vertex, with each choice of tickets used up.
    ranges: Vec<OnceLock<Range<S>>>,
}

impl<S: Set> Survey<S> {
    pub fn new(moves: &Moves<S>, style: Style) -> Self {
        let edges = moves.game.board().edges();
        let share =
            |by| edges.iter().filter(|edge| edge.transport == by).count() as f32 / edges.len().max(1) as f32;
        let priced = moves.game.limited_transports().take(WATCHED).map(|by| (by, 0.15 + 3.8 * share(by)));
        let (mut weights, limited) = (style.weights(), Vec::from_iter(priced));
        let distances_count = weights.grip > 0.0 && !moves.game.rules().seekers_fly;
        let measured = if moves.vertices <= MEASURED && distances_count { moves.vertices } else { 0 };
        if !S::FIXED {
            (weights.hubs, weights.walks) = (0.0, 0.0);
        }
        let reserve = moves.game.before_the_start().reserve;
        let around = |set: S, _| moves.spread(&set, reserve).or(&set);
        let moves_counted = 0..if weights.hubs > 0.0 { 2 } else { 0 };
        let worth =
            |vertex| (moves_counted.clone().fold(moves.only(vertex), around).len() as f32).powf(weights.hubs);
        let mut worth = Vec::from_iter((0..measured as Vertex).map(worth));
        let mean = worth.iter().sum::<f32>() / measured as f32;
        worth.iter_mut().for_each(|worth| *worth /= mean);
        let ranges = std::iter::repeat_with(OnceLock::new).take((measured << limited.len()).max(1)).collect();
        Self { style, weights, worth: PerVertex::new(&worth), limited, ranges }
    }

    #[inline(always)]
    pub fn is_measured(&self) -> bool {
        !self.worth.0.is_empty()
    }

    /// A seeker's range, and how short of tickets it is.
    #[inline(always)]
    pub fn of(&self, moves: &Moves<S>, seeker: Seeker) -> (&Range<S>, f32) {
        let (mut index, mut poverty) = (seeker.at() as usize, 0.0);
        for &(by, price) in &self.limited {
            let left = moves.game.tickets_left(seeker, by);
            index = 2 * index + usize::from(left == Some(0));
            poverty += left.map_or(0.0, |left| price / (2.0 + left as f32));
        }
        let range = &self.ranges[if self.is_measured() { index } else { 0 }];
        (range.get_or_init(|| self.measure(moves, seeker)), poverty)
    }

    #[cold]
    fn measure(&self, moves: &Moves<S>, seeker: Seeker) -> Range<S> {
        if !self.is_measured() {
            return Range { slack: PerVertex::new(&[]), balls: Vec::new() };
        }
        let Weights { touch, grip, decay, walks, .. } = self.weights;
        let slack_at = |steps: u8| 1.0 - if steps <= 1 { touch } else { grip / f32::from(steps).powf(decay) };
        let (mut slack, mut balls) = (vec![slack_at(FAR); moves.vertices], Vec::new());
        let (mut ball, mut ring) = (moves.only(seeker.at()), vec![seeker.at()]);
        slack[seeker.at() as usize] = if moves.game.rules().seekers_block { 0.0 } else { slack_at(0) };
        for steps in 1..FAR {
            let factor = if ring.is_empty() { 1.0 } else { slack_at(steps) };
            for from in std::mem::take(&mut ring) {
                moves.game.seeker_steps(&[seeker.moved(from)], 0, |_, after| {
                    if !ball.contains(after.at()) {
                        ball.insert(after.at());
                        ring.push(after.at());
                        slack[after.at() as usize] = factor;
                    }
                });
            }
            balls.extend((walks > 0.0 && balls.len() < DEPTH).then(|| ball.clone()));
        }
        Range { slack: PerVertex::new(&slack), balls }
    }
}
