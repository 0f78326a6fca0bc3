//! The beam's guess at how much room a position leaves the hider. It only orders moves, so nothing
//! here needs to be exact.

use std::sync::OnceLock;

use crate::game::{Reserve, Seeker};
use crate::graphs::{Transport, Vertex};
use crate::solve::moves::Moves;
use crate::subset::Set;

/// Past this many vertices the distances are not kept, and only the belief's size guides the beam.
const MEASURED: usize = 8192;
const FAR: usize = 63;
/// How many moves ahead the hider's free walks are counted.
const DEPTH: usize = 8;
/// How many limited transports a seeker's range takes account of.
const WATCHED: usize = 3;

/// Where one seeker can get to.
struct Range<S> {
    /// The steps to each vertex, up to [`FAR`].
    steps: Box<[u8]>,
    /// `balls[t]`: within t + 1 steps. Empty for wide sets.
    balls: Vec<S>,
}

/// The range of a seeker on each vertex, with each choice of tickets used up, worked out when wanted.
pub(super) struct Ranges<S> {
    limited: Vec<Transport>,
    ranges: Vec<OnceLock<Range<S>>>,
}

impl<S: Set> Ranges<S> {
    pub fn new(moves: &Moves<S>) -> Self {
        let limited: Vec<_> = moves.game.limited_transports().take(WATCHED).collect();
        let count = if moves.vertices <= MEASURED { moves.vertices << limited.len() } else { 1 };
        Self { limited, ranges: std::iter::repeat_with(OnceLock::new).take(count).collect() }
    }

    #[inline(always)]
    fn of(&self, moves: &Moves<S>, seeker: Seeker) -> &Range<S> {
        let spent = |index, &by| 2 * index + usize::from(moves.game.tickets_left(seeker, by) == Some(0));
        let index = if moves.vertices <= MEASURED {
            self.limited.iter().fold(seeker.at() as usize, spent)
        } else {
            0
        };
        self.ranges[index].get_or_init(|| Range::new(moves, seeker))
    }
}

impl<S: Set> Range<S> {
    fn new(moves: &Moves<S>, seeker: Seeker) -> Self {
        let mut steps = vec![FAR as u8; moves.vertices];
        let mut ring = vec![seeker.at()];
        for distance in (0..FAR as u8).take_while(|_| moves.vertices <= MEASURED) {
            for from in std::mem::take(&mut ring) {
                if steps[from as usize] > distance {
                    steps[from as usize] = distance;
                    moves.game.seeker_steps(&[seeker.moved(from)], 0, |_, after| ring.push(after.at()));
                }
            }
        }
        let within =
            |most| (0..).zip(&steps).filter(move |&(_, &steps)| steps <= most).map(|(vertex, _)| vertex);
        let balls =
            (1..=DEPTH as u8).filter(|_| S::FIXED).map(|most| S::of(moves.vertices, within(most))).collect();
        Self { steps: steps.into(), balls }
    }
}

/// The weights of a score; lower is better for the seekers. No one style suits every board.
#[derive(Debug, Clone, Copy)]
pub(super) struct Weights {
    /// What each vertex that the hider can move to counts in any case.
    pub floor: f32,
    /// It also counts 1, which a seeker d steps away scales by `1 - grip / d^decay`.
    pub grip: f32,
    pub decay: f32,
    /// The same for the vertices one move further on.
    pub beyond: f32,
    /// What each vertex counts that he can walk to out of every seeker's reach, and the factor for
    /// each further move.
    pub walks: f32,
    pub growth: f32,
    /// How much the score rises as a seeker's tickets run low.
    pub thrift: f32,
}

pub(super) struct Style {
    weights: Weights,
    /// The factor of a seeker at each distance.
    slack: [f32; FAR + 1],
}

impl Style {
    pub fn new(weights: Weights) -> Self {
        let slack =
            std::array::from_fn(|steps| 1.0 - weights.grip / (steps.max(1) as f32).powf(weights.decay));
        Self { weights, slack }
    }
}

/// Scores the steps of one seeker, while the others stand still.
pub(super) struct Judge<'a, S> {
    moves: &'a Moves<S>,
    ranges: &'a Ranges<S>,
    style: &'a Weights,
    slack: &'a [f32; FAR + 1],
    reserve: Reserve,
    /// The vertices that count, as the other seekers weigh them. The first `near` are one move away.
    targets: Vec<(Vertex, f32)>,
    near: usize,
    /// `open[t]`: more than t + 1 steps from the other seekers.
    open: Vec<S>,
    poverty: f32,
}

impl<'a, S: Set> Judge<'a, S> {
    pub fn new(moves: &'a Moves<S>, ranges: &'a Ranges<S>, style: &'a Style, reserve: Reserve) -> Self {
        let Style { weights: style, slack } = style;
        Self {
            moves,
            ranges,
            style,
            reserve,
            slack,
            targets: Vec::with_capacity(128),
            near: 0,
            open: Vec::new(),
            poverty: 0.0,
        }
    }

    /// Fixes the other seekers, and `next`, where the hider can move to if only they are in his way.
    #[inline(always)]
    pub fn prepare(&mut self, others: &[Seeker], next: &S) {
        let moves = self.moves;
        self.targets.clear();
        self.targets.extend(next.iter().map(|vertex| (vertex, 1.0)));
        self.near = self.targets.len();
        if self.style.beyond > 0.0 {
            let further = moves.unblocked(moves.spread(next, self.reserve), others).minus(next);
            self.targets.extend(further.iter().map(|vertex| (vertex, self.style.beyond)));
        }
        self.open.clear();
        self.open.resize(if S::FIXED && self.style.walks > 0.0 { DEPTH } else { 0 }, moves.all.clone());
        self.poverty = 0.0;
        for &seeker in others {
            let range = self.ranges.of(moves, seeker);
            for (vertex, weight) in &mut self.targets {
                *weight *= self.slack[usize::from(range.steps[*vertex as usize]) & FAR];
            }
            self.open.iter_mut().zip(&range.balls).for_each(|(open, ball)| *open = open.clone().minus(ball));
            self.poverty += self.poverty_of(seeker);
        }
    }

    /// The work of one score, as the judge is now prepared.
    #[inline(always)]
    pub fn work(&self) -> usize {
        30 + self.targets.len() + self.open.len() * (self.moves.vertices / 32 + 3)
    }

    #[inline(always)]
    fn poverty_of(&self, seeker: Seeker) -> f32 {
        let left = self.ranges.limited.iter().filter_map(|&by| self.moves.game.tickets_left(seeker, by));
        left.map(|left| 1.0 / (2 + left) as f32).sum()
    }

    /// The score with `seeker` as the last of the team, which leaves the hider the part `after` of
    /// the prepared set. It is 0 if that is empty, and otherwise at least 1.
    #[inline(always)]
    pub fn score(&self, seeker: Seeker, after: &S) -> f32 {
        if after.is_empty() {
            return 0.0;
        }
        let (style, range) = (self.style, self.ranges.of(self.moves, seeker));
        let weigh = |&(vertex, weight): &(Vertex, f32)| {
            weight * self.slack[usize::from(range.steps[vertex as usize]) & FAR]
        };
        let kept = |target: &(Vertex, f32)| weigh(target) * f32::from(u8::from(after.contains(target.0)));
        let (near, further) = self.targets.split_at(self.near);
        let mut room = style.floor * after.len() as f32
            + near.iter().map(kept).sum::<f32>()
            + further.iter().map(weigh).sum::<f32>();
        let (mut front, mut weight) = (after.clone(), style.walks);
        if self.reserve.doubles > 0 && !self.open.is_empty() {
            // A double move gives him a start on them.
            front = self.moves.spread(&front, self.reserve);
        }
        for (open, ball) in self.open.iter().zip(&range.balls) {
            front = front.and(open).minus(ball);
            if front.is_empty() {
                break;
            }
            room += weight * front.len() as f32;
            (front, weight) = (self.moves.spread(&front, self.reserve), weight * style.growth);
        }
        1.0 + room * (1.0 + style.thrift * (self.poverty + self.poverty_of(seeker)))
    }

    /// The room that `team` leaves a hider who has just moved into `set`.
    pub fn room(&mut self, team: &[Seeker], set: &S) -> f32 {
        team.split_first().map_or(0.0, |(&first, others)| {
            self.prepare(others, set);
            (self.score(first, set) - 1.0).max(0.0)
        })
    }
}
