//! Advice by the mixed strategies that bound the chance of a capture, where those bounds close in time.
//!
//! Solving anew in each turn would forget what the earlier coins promised, and the other side could profit by that.
//! So one solution is followed for as long as the advised side keeps to it.

use rand::RngExt;

use super::hider::moves_of;
use super::{Advice, Effect, Mix, RUNNERS_UP, Thought, judge, part};
use crate::chance::{Course, Groundwork, HiderTurn, NO_TURN, Tactics};
use crate::game::{Observation, Position, Side, Spot, Start, Team, Verdict, sorted};
use crate::limits::{Budget, Halt, Stop, unless_failed};
use crate::play::simulation::Tally;
use crate::play::threat::steps_to;
use crate::play::{Event, Moment, Tracker};

/// The share of what is left of the budget that each attempt to close the bounds gets.
const ATTEMPT: f64 = 0.2;

/// What is kept from one piece of advice to the next.
#[derive(Default)]
pub(super) struct Mixer {
    /// The inner `None` says that the game is too large.
    groundwork: Option<Option<Groundwork>>,
    solution: Option<Solution>,
    has_tried_the_start: bool,
}

/// Strategies, and the moment and its position from which they are.
struct Solution {
    moment: usize,
    position: Position,
    tactics: Tactics,
}

/// The turns of one side's strategy, each with its odds.
enum Turns {
    Seekers(Vec<(Team, f64)>),
    Hider(Vec<(HiderTurn, f64)>),
}

impl Solution {
    /// The strategy's turns for the side to move, unless that side has left it.
    fn turns(&self, tracker: &Tracker<'_>, budget: &Budget) -> Result<Option<Turns>, Stop> {
        let Some([first, later @ ..]) = tracker.moments.get(self.moment..) else { return Ok(None) };
        let (side, best) = (tracker.position().to_move, self.tactics.course(None));
        let placed =
            later.first().filter(|_| first.position.round == 0 && first.position.to_move == Side::Seekers);
        let mut course = self.tactics.course(placed.map(|moment| Spot::of(&moment.position)).as_ref());
        if first.position != self.position || side == Side::Seekers && course.spot() != best.spot() {
            return Ok(None);
        } else if tracker.seekers_must_start() {
            return Ok(Some(Turns::Seekers(vec![(best.spot().team.clone(), 1.0)])));
        }
        let his_turns = |course: &Course<'_>| {
            if side == Side::Hider { course.hider_turns(budget) } else { Ok(Vec::new()) }
        };
        let mut seen =
            (first.position.round > 0 && first.position.to_move == Side::Seekers).then_some(NO_TURN);
        for Moment { event, position, seen: sighting, glimpse, doubled, .. } in later {
            match (event, *sighting, seen) {
                (_, Some(first), None) => seen = Some(Observation { glimpse: *glimpse, first, second: None }),
                (_, second @ Some(_), Some(half)) if *doubled => seen = Some(Observation { second, ..half }),
                (Some(Event::Seekers(_)), _, Some(whole)) if course.allows(&whole) => {
                    (course, seen) =
                        (course.after(&his_turns(&course)?, &whole, sorted(&position.team)), None);
                }
                (Some(Event::Seekers(_)), _, Some(_)) => return Ok(None),
                _ => {}
            }
        }
        if let Some(seen) = seen {
            return Ok(Some(course.seeker_turns(&seen))
                .filter(|turns| !turns.is_empty())
                .map(Turns::Seekers));
        }
        let mut turns = his_turns(&course)?;
        turns.retain(|turn| tracker.now().whereabouts.binary_search(&turn.from).is_ok());
        Ok((!turns.is_empty())
            .then(|| Turns::Hider(turns.into_iter().map(|turn| (turn, turn.mass)).collect())))
    }
}

impl Mixer {
    fn turns(&mut self, tracker: &Tracker<'_>, budget: &Budget) -> Result<Option<(Turns, Mix)>, Stop> {
        let game = tracker.game;
        let Some(groundwork) =
            self.groundwork.get_or_insert_with(|| Groundwork::new(game, &part(budget, ATTEMPT)))
        else {
            return Ok(None);
        };
        let now = tracker.moments.len() - 1;
        let start = (!std::mem::replace(&mut self.has_tried_the_start, true) && now > 0).then_some(0);
        for moment in [None].into_iter().chain(start.into_iter().chain([now]).map(Some)) {
            if let Some(moment) = moment {
                let position = tracker.moments[moment].position.clone();
                let Ok(tactics) = groundwork.tactics(game, &position, &part(budget, ATTEMPT)) else {
                    continue;
                };
                self.solution = Some(Solution { moment, position, tactics });
            }
            // Where the chance is 0 or 1, one side has nothing to play for, and the other needs no coin.
            let is_open = |solution: &&Solution| {
                solution.tactics.bounds.at_least > 0.0 && solution.tactics.bounds.at_most < 1.0
            };
            let Some(solution) = self.solution.as_ref().filter(is_open) else { continue };
            if let Some(turns) = solution.turns(tracker, budget)? {
                let (bounds, from_round) = (solution.tactics.bounds, solution.position.round);
                return Ok(Some((
                    turns,
                    Mix { at_least: bounds.at_least, at_most: bounds.at_most, from_round, odds: 1.0 },
                )));
            }
        }
        Ok(None)
    }
}

impl Thought<'_> {
    /// A turn that is drawn from a mixed strategy, and then the likeliest others. There is none if the seekers have
    /// a sure capture, or would have after the hider's turn.
    pub(super) fn by_a_mixed_strategy(&mut self, mixer: &mut Mixer) -> Result<Option<Vec<Advice>>, Halt> {
        let Ok(Some((turns, mix))) =
            unless_failed(mixer.turns(self.tracker, self.budget).map_err(Halt::from))?
        else {
            return Ok(None);
        };
        let (tracker, game, position) = (self.tracker, self.tracker.game, self.tracker.position());
        let mut choices: Vec<(Advice, Position, f64)> = Vec::new();
        match turns {
            Turns::Seekers(teams) => {
                let likely = tracker.likely();
                for (team, odds) in teams {
                    let team = match game.start() {
                        Start::Chosen { .. } if position.round == 0 => Some(team),
                        _ => game.in_slots(&position.team, &team),
                    };
                    let team = team.ok_or_else(|| Halt::fault("a plan has a turn that is not legal"))?;
                    choices.push((
                        self.advice_to_go(team, super::UNDECIDED, Tally::default(), &likely)?,
                        position.clone(),
                        odds,
                    ));
                }
            }
            Turns::Hider(turns) => {
                let known: Vec<_> = game.hider_turns(position).collect();
                for (turn, odds) in turns {
                    let Some((_, after)) = known.iter().find(|(seen, _)| *seen == turn.seen) else {
                        continue;
                    };
                    let advice = advice_to_the_hider(tracker, turn, after);
                    match choices.iter_mut().find(|choice| choice.0.events == advice.events) {
                        Some(choice) => choice.2 += odds,
                        None => choices.push((advice, after.clone(), odds)),
                    }
                }
            }
        }
        let all: f64 = choices.iter().map(|choice| choice.2).sum();
        choices.sort_by(|a, b| b.2.total_cmp(&a.2));
        let mut toss = all * self.dice.random::<f64>();
        let Some(drawn) = choices.iter().position(|choice| {
            toss -= choice.2;
            toss < 0.0
        }) else {
            return Ok(None);
        };
        choices[..=drawn].rotate_right(1);
        choices[0].0.verdict = judge(self.solver, &choices[0].1, &part(self.budget, ATTEMPT))?;
        let is_sure = matches!(choices[0].0.verdict, Verdict::SeekersWin { .. });
        let advice = |(advice, _, odds): (Advice, _, f64)| Advice {
            mix: Some(Mix { odds: odds / all, ..mix }),
            ..advice
        };
        Ok((!is_sure).then(|| choices.into_iter().take(1 + RUNNERS_UP).map(advice).collect()))
    }
}

fn advice_to_the_hider(tracker: &Tracker<'_>, turn: HiderTurn, after: &Position) -> Advice {
    let (events, at, possible) = if tracker.hider_may_start() {
        (vec![Event::Start(turn.from)], turn.from, tracker.position().belief.len())
    } else {
        (moves_of(tracker, turn.seen, turn.to), turn.to, after.belief.len())
    };
    let effect = Effect::Hider { lead: steps_to(tracker.game, &after.team, at), possible };
    Advice::new(Side::Hider, super::UNDECIDED, events, Tally::default(), effect)
}
