//! How simulated seekers play: each in its turn tends to the step that brings the team nearest to where
//! the hider probably is. They never know more than real ones would.

use std::sync::LazyLock;

use rand::RngExt;
use smallvec::SmallVec;

use super::Dice;
use super::tree::Choice;
use crate::game::{Game, Seeker, Start, Team};
use crate::graphs::Transport;
use crate::limits::{Meter, Stop};
use crate::play::habits::Odds;
use crate::play::threat::{self, Explorer, Threat};

/// How many draws of the hider's vertex they steer by.
const TARGETS: usize = 16;
/// How many limited transports the distances take account of.
const WATCHED: usize = 3;
/// What a step costs for each target: for each step that the nearest seeker needs to it, for each that
/// this seeker needs, and for not landing on it.
const TEAMS_STEP: u32 = 2;
const OWN_STEP: u32 = 1;
const MISS: u32 = 4;
/// What a seeker's last ticket of a kind costs. The one before costs half as much, and so on.
const LAST_TICKET: u32 = 12;
/// A step that costs this much more than another is e times less likely.
const SLACK: f64 = 4.0;

static LIKING: LazyLock<[f64; 128]> =
    LazyLock::new(|| std::array::from_fn(|cost| (-(cost as f64) / SLACK).exp()));

/// One seeker's steps to each vertex, and its threat to each.
struct Range {
    steps: Vec<u8>,
    threats: Vec<Threat>,
}

pub(super) struct Pursuit<'g> {
    game: &'g Game,
    explorer: Explorer<'g>,
    limited: Vec<Transport>,
    /// For a seeker on each vertex, with each choice of tickets used up, once it is wanted.
    ranges: Vec<Option<Box<Range>>>,
    choices: Vec<Choice<Seeker>>,
    /// Whether they steer for every possible vertex alike.
    pub ignores_the_odds: bool,
}

impl<'g> Pursuit<'g> {
    pub fn new(game: &'g Game) -> Self {
        let limited = Vec::from_iter(game.limited_transports().take(WATCHED));
        let ranges = std::iter::repeat_with(|| None).take(game.board().len() << limited.len()).collect();
        Self {
            game,
            explorer: Explorer::new(game),
            limited,
            ranges,
            choices: Vec::new(),
            ignores_the_odds: false,
        }
    }

    #[inline]
    fn range(&mut self, seeker: Seeker, meter: &mut Meter) -> &Range {
        let is_spent = |by| usize::from(self.game.tickets_left(seeker, by) == Some(0));
        let index = self.limited.iter().fold(seeker.at() as usize, |index, &by| 2 * index + is_spent(by));
        self.ranges[index].get_or_insert_with(|| {
            let board = self.game.board();
            let mut steps = vec![u8::MAX; board.len()];
            self.explorer
                .reach(seeker, usize::MAX)
                .into_iter()
                .for_each(|(to, far)| steps[to as usize] = far);
            meter.count(10 * (board.len() + board.edges().len()));
            Box::new(Range { threats: steps.iter().map(|&steps| threat::threat_at(steps)).collect(), steps })
        })
    }

    /// [`threat::threats`], from the ranges.
    pub fn threats(
        &mut self,
        team: &[Seeker],
        threats: &mut [Threat],
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        threats.fill(0);
        for &seeker in team {
            for (sum, &more) in threats.iter_mut().zip(&self.range(seeker, meter).threats) {
                *sum = threat::added(*sum, more);
            }
            meter.spend(20 + threats.len() / 16)?;
        }
        threat::block(self.game, team, threats);
        Ok(())
    }

    /// Moves the seekers in their order, or places them if `team` is empty. `choose` picks each step.
    pub fn turn(
        &mut self,
        team: &mut Team,
        odds: &Odds,
        (dice, meter): (&mut Dice, &mut Meter),
        mut choose: impl FnMut(&mut Vec<Choice<Seeker>>, &mut Dice) -> Option<Seeker>,
    ) -> Result<(), Stop> {
        let (game, is_start) = (self.game, team.is_empty());
        let targets = targets(odds, self.ignores_the_odds, dice);
        let far = |range: &Range| targets.map(|target| range.steps[target]);
        let nearer =
            |a: [u8; TARGETS], b: [u8; TARGETS]| std::array::from_fn(|target| a[target].min(b[target]));
        // For each seeker, how near those after it can come.
        let mut waiting = SmallVec::<[_; 8]>::from_elem([u8::MAX; TARGETS], game.seeker_count());
        for slot in (1..team.len()).rev() {
            let next = far(self.range(team[slot], meter)).map(|steps| steps.saturating_sub(1));
            waiting[slot - 1] = nearer(waiting[slot], next);
            meter.spend(20)?;
        }
        let (mut moved, mut steps) = ([u8::MAX; TARGETS], SmallVec::<[(Seeker, u32); 16]>::new());
        let mut movers = 0;
        for slot in 0..game.seeker_count() {
            steps.clear();
            match game.start() {
                Start::Chosen { places, distinct, .. } if is_start => {
                    let free = places.iter().filter(|place| !(*distinct && team.contains(place)));
                    steps.extend(free.map(|&place| (place, 0)));
                    team.push(steps[0].0);
                }
                _ if game.most_movers() == Some(movers) => steps.push((team[slot], 0)),
                // Nearly all of their steps would be wasted.
                _ if game.rules().seekers_fly && !odds.0.is_empty() => {
                    steps.extend(odds.0.iter().map(|&(vertex, _)| (Seeker::on(vertex), 0)));
                }
                _ => game.seeker_steps(team, slot, |by, after| {
                    let left = by.and_then(|by| game.tickets_left(after, by));
                    steps.push((after, left.map_or(0, |left| LAST_TICKET / left.saturating_add(1))));
                }),
            }
            let others = nearer(moved, waiting[slot]);
            for (after, cost) in &mut steps {
                let own = far(self.range(*after, meter));
                let one = |(own, nearest): (u8, u8)| {
                    TEAMS_STEP * u32::from(nearest)
                        + OWN_STEP * u32::from(own)
                        + MISS * u32::from(nearest > 0)
                };
                *cost += own.into_iter().zip(nearer(own, others)).map(one).sum::<u32>();
                meter.spend(30 + team.len())?;
            }
            let (least, likings) = (steps.iter().map(|&(_, cost)| cost).min().unwrap_or(0), &*LIKING);
            self.choices.clear();
            self.choices.extend(steps.iter().map(|&(what, cost)| Choice {
                what,
                key: what.purse() << 23 | u64::from(what.at()),
                liking: likings[((cost - least) as usize).min(likings.len() - 1)],
            }));
            let after = choose(&mut self.choices, dice).unwrap_or(team[slot]);
            movers += usize::from(std::mem::replace(&mut team[slot], after) != after);
            moved = nearer(moved, far(self.range(team[slot], meter)));
        }
        Ok(())
    }
}

/// Vertices at even intervals of the odds, so that each is there about as often as it is likely, or
/// with `alike` as often as any other.
fn targets(odds: &Odds, alike: bool, dice: &mut Dice) -> [usize; TARGETS] {
    let (offset, mut rest) = (dice.random::<f64>(), odds.0.iter());
    let (mut vertex, mut passed) = (0, 0.0);
    std::array::from_fn(|target| {
        while passed * TARGETS as f64 <= target as f64 + offset
            && let Some(&(next, chance)) = rest.next()
        {
            (vertex, passed) =
                (next as usize, passed + if alike { 1.0 / odds.0.len() as f64 } else { chance });
        }
        vertex
    })
}
