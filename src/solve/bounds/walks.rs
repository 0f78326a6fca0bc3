//! The walk bound: the hider survives d rounds if he has a walk of d ordinary moves whose t-th move
//! ends more than t steps from every seeker. No seeker can block it or end a turn on it, whatever
//! they see, so it is exact wherever a seeker takes one step in a round. A seeker rides nothing for which it has
//! no ticket left, and takes no more steps than it has tickets.

use smallvec::SmallVec;

use super::purses::ShortRanges;
use super::refuges::Refuges;
use crate::game::{FOREVER, Round, Seeker};
use crate::graphs::Vertex;
use crate::limits::Meter;
use crate::solve::moves::{Moves, Node};
use crate::subset::Set;

/// How many steps from the seekers [`Walks::remoteness`] looks.
const SIGHT: usize = 4;
/// The most bytes of balls to keep: all that a board of 512 vertices can have.
const BALL_BYTES: usize = 16 << 20;

pub(crate) struct Walks<S> {
    /// `balls[t][v]`: within t + 1 steps of a seeker on v, until nothing grows or they fill their
    /// room. Empty for wide sets.
    balls: Vec<Vec<S>>,
    /// The longest walk that the balls answer for.
    measured: Round,
    /// From this many rounds on, one seeker can be anywhere.
    hopeless: Round,
    /// For the walks that they do not.
    refuges: Refuges,
    /// If the seekers have tickets, and the balls answer for every walk.
    short: Option<ShortRanges<S>>,
}

impl<S: Set> Walks<S> {
    pub fn new(moves: &Moves<S>) -> Self {
        let mut balls: Vec<Vec<S>> = Vec::new();
        let (mut hopeless, mut measured) = (FOREVER, 0);
        if S::FIXED {
            let mut last: Vec<S> = moves.game.board().vertices().map(|vertex| moves.only(vertex)).collect();
            let most = BALL_BYTES / (moves.vertices * size_of::<S>()) + 2;
            while (balls.last() != Some(&last) || balls.len() == 1) && balls.len() < most {
                let grown = |(ball, centre): (&S, Vertex)| {
                    let mut grown = ball.clone();
                    moves.reach.of(centre).iter().for_each(|&next| grown.add_all(&last[next as usize]));
                    grown
                };
                let next = last.iter().zip(0..).map(grown).collect();
                balls.push(std::mem::replace(&mut last, next));
            }
            balls.remove(0);
            measured = if balls.last() == Some(&last) { FOREVER } else { balls.len() as Round };
            if measured == FOREVER
                && moves.game.seeker_count() > 0
                && last.iter().all(|ball| *ball == moves.all)
            {
                hopeless = balls.len() as Round;
            }
        }
        let short = (measured == FOREVER && moves.game.purse_bits() > 0).then(|| ShortRanges::new(moves));
        Self { balls, measured, hopeless, refuges: Refuges::default(), short }
    }

    #[inline(always)]
    pub fn out_of_reach(&self, set: S, team: &[Seeker], steps: usize) -> S {
        let balls = &self.balls[steps.min(self.balls.len()) - 1];
        team.iter().fold(set, |set, seeker| set.minus(&balls[seeker.at() as usize]))
    }

    /// The members of `set` that are more than 1, 2, … steps from `team`, counted together.
    #[inline(always)]
    pub fn remoteness(&self, mut set: S, team: &[Seeker]) -> u32 {
        let mut total = 0;
        for steps in 1..=SIGHT.min(self.balls.len()) {
            set = self.out_of_reach(set, team, steps);
            total += set.len();
        }
        total
    }

    /// Some vertices of the belief from which the hider has such a walk of `left` moves.
    #[inline(always)]
    pub fn starts(&self, moves: &Moves<S>, node: &Node<S>, left: Round, meter: &mut Meter) -> Option<S> {
        if let Some(short) = self.short.as_ref().filter(|_| left != FOREVER) {
            return self.starts_against_purses(moves, short, node, left, meter);
        } else if left >= self.hopeless {
            return None;
        }
        if !S::FIXED || left > self.measured {
            let start = (left != FOREVER).then(|| self.refuges.start(moves, node, left, meter));
            return start.flatten().map(|start| moves.only(start));
        }
        walk_back(moves, node, left, meter, |safe, steps| self.out_of_reach(safe, &node.team, steps as usize))
    }

    #[inline(never)]
    fn starts_against_purses(
        &self,
        moves: &Moves<S>,
        short: &ShortRanges<S>,
        node: &Node<S>,
        left: Round,
        meter: &mut Meter,
    ) -> Option<S> {
        let mut ranges = SmallVec::<[_; 8]>::new();
        for &seeker in &node.team {
            let (balls, most) = (short.of(moves, seeker), moves.game.steps_left(seeker).unwrap_or(FOREVER));
            if balls.is_none() && left.min(most) >= self.hopeless {
                return None;
            }
            ranges.push((seeker, balls, most));
        }
        walk_back(moves, node, left, meter, |safe, steps| {
            ranges.iter().fold(safe, |safe, &(seeker, balls, most)| match (balls, steps.min(most) as usize) {
                (_, 0) => safe.without(&[seeker]),
                (Some(balls), steps) => safe.minus(&balls[steps.min(balls.len() - 1)]),
                (None, steps) => self.out_of_reach(safe, &[seeker], steps),
            })
        })
    }
}

/// The vertices of the belief that begin a walk of `left` moves, each of which ends `out_of_reach` of so many steps.
#[inline(always)]
fn walk_back<S: Set>(
    moves: &Moves<S>,
    node: &Node<S>,
    left: Round,
    meter: &mut Meter,
    out_of_reach: impl Fn(S, Round) -> S,
) -> Option<S> {
    let mut safe = moves.all.clone();
    for steps in (1..=left).rev() {
        meter.count(moves.image_work(&safe) + 2 * node.team.len());
        safe = out_of_reach(safe, steps);
        if safe.is_empty() {
            return None;
        }
        safe = moves.ordinary().backward.image(&safe);
    }
    Some(safe.and(&node.set)).filter(|starts| !starts.is_empty())
}
