//! The best move found for the side to move, and what is proved about it.
//!
//! Only the solver's [`Verdict`] is ever called proved. The scores here merely order the moves.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::time::Duration;

use super::{Destination, Event, Moment, Tracker};
use crate::error::Error;
use crate::game::{Game, Observation, Position, Side, Verdict};
use crate::graphs::Vertex;
use crate::limits::{Budget, Halt, Stop, Work, unless_failed};
use crate::solve::{Goal, Options, Solver};

/// A turn for the side to move.
#[derive(Debug, Clone)]
pub(crate) struct Advice {
    pub side: Side,
    /// What is proved about the game if this turn is played.
    pub verdict: Verdict,
    /// One event, or the two of a double move.
    pub events: Vec<Event>,
    /// The seekers' places in the team, in an order in which they can move.
    pub order: Vec<usize>,
}

impl Advice {
    /// Whether the turn is proved to win for its side. Any other is a heuristic choice.
    pub fn is_proved(&self) -> bool {
        matches!(
            (self.side, self.verdict),
            (Side::Seekers, Verdict::SeekersWin { .. }) | (Side::Hider, Verdict::HiderWins)
        )
    }
}

/// Advises on one game, and keeps what it has proved from one position to the next.
#[derive(Default)]
pub(crate) struct Adviser {
    solver: Option<Solver>,
}

/// A turn that the hider can take.
struct RatedTurn {
    seen: Observation,
    /// What the seekers know afterwards.
    after: Position,
    /// The best vertex for him to end on.
    end: Vertex,
    verdict: Verdict,
}

/// The work for the most promising turn in the first pass; each pass takes four times as much.
const FIRST_LOOK: Work = 20_000_000;
/// How long a heuristic move may take once the budget has ended.
const LAST_RESORT: Duration = Duration::from_millis(500);
/// How widely it looks, if there is time.
const GUESS_LEVEL: u32 = 6;
/// What a distance from the nearest seeker is worth to the hider. The last stands for all beyond.
const SAFETY: [i64; 5] = [0, 0, 100, 130, 140];
/// What each doubling of the belief out of the seekers' reach is worth, and what he pays for it.
const DOUBT: f64 = 15.0;
const BLACK_TICKET: i64 = 18;
const DOUBLE_MOVE: i64 = 70;

impl Adviser {
    /// A turn for the side to move, in a game that is not over. It takes the whole budget unless a
    /// proof comes sooner.
    pub fn advise(&mut self, tracker: &Tracker<'_>, budget: &Budget) -> Result<Advice, Halt> {
        // What earlier positions left behind is only a head start, so it makes way when memory is full.
        self.solver.take_if(|_| budget.check() == Err(Stop::Memory));
        let solver = match &mut self.solver {
            Some(solver) => solver,
            // Setting up may outlast the budget, since without it there would be no move at all.
            empty => {
                empty.insert(Solver::new(tracker.game, &Options::new(), &budget.grace(LAST_RESORT / 2))?)
            }
        };
        match tracker.now().position.to_move {
            Side::Seekers => for_seekers(solver, tracker, budget),
            Side::Hider => for_hider(solver, tracker, budget),
        }
    }
}

/// What can be proved within the budget about a position with the seekers to move and a belief that is
/// not empty. A capture gets at most half of what is left to be made quicker.
fn judge(solver: &mut Solver, position: &Position, budget: &Budget) -> Result<Verdict, Error> {
    solver.aim(position);
    // A limit only leaves the position undecided, or its round not the least.
    if unless_failed(solver.run(&Goal::Winner, budget))?.is_ok() {
        let half = budget.allowing(budget.work_left() / 2);
        let half = budget.remaining().map_or_else(|| half.clone(), |time| half.lasting(time / 2));
        let _ = unless_failed(solver.run(&Goal::LEAST, &half))?;
    }
    Ok(solver.proved().verdict())
}

fn for_seekers(solver: &mut Solver, tracker: &Tracker<'_>, budget: &Budget) -> Result<Advice, Halt> {
    let position = &tracker.now().position;
    let verdict = judge(solver, position, budget)?;
    let (certifier, extra) = (solver.certifier(), budget.grace(LAST_RESORT));
    let team = match unless_failed(certifier.seekers_move(
        position,
        GUESS_LEVEL,
        &extra.lasting(LAST_RESORT / 2),
    ))? {
        Ok(team) => team,
        Err(_) => certifier.seekers_move(position, 0, &extra)?,
    };
    let steps = tracker.game.steps_between(&position.team, &team);
    let steps = steps.ok_or_else(|| Halt::fault("the seekers' advice is not a legal turn"))?;
    let goal = |slot: usize| {
        let after = team[slot];
        let options = if tracker.seekers_must_start() { Vec::new() } else { tracker.seeker_options(slot) };
        options
            .iter()
            .find(|option| option.1 == after)
            .map_or(Destination { to: after.at(), ticket: None }, |option| option.0)
    };
    Ok(Advice {
        side: Side::Seekers,
        verdict,
        events: vec![Event::Seekers((0..team.len()).map(goal).collect())],
        order: steps.iter().map(|step| step.seeker).collect(),
    })
}

fn for_hider(solver: &mut Solver, tracker: &Tracker<'_>, budget: &Budget) -> Result<Advice, Halt> {
    let mut turns = hider_turns(tracker.game, tracker.now(), &budget.grace(LAST_RESORT / 2))?;
    assess(solver, &mut turns, budget)?;
    let best = turns
        .iter()
        .min_by_key(|turn| Reverse(worth(turn.verdict)))
        .ok_or_else(|| Halt::fault("the hider has no turn in a game that is not over"))?;
    let events = if tracker.hider_may_start() {
        start_for(tracker, best, &budget.grace(LAST_RESORT / 2))?
    } else {
        moves_of(tracker, best)
    };
    Ok(Advice { side: Side::Hider, verdict: best.verdict, events, order: Vec::new() })
}

/// Orders verdicts as the hider likes them.
fn worth(verdict: Verdict) -> (u8, u32, bool) {
    match verdict {
        Verdict::SeekersWin { capture_by, least } => (0, capture_by, least),
        Verdict::Unknown { .. } => (1, 0, false),
        Verdict::HiderWins => (2, 0, false),
    }
}

/// Goes over the turns with more and more work, until one escapes or all are settled.
fn assess(solver: &mut Solver, turns: &mut [RatedTurn], budget: &Budget) -> Result<(), Error> {
    for pass in 0..12 {
        let any_undecided = turns.iter().any(|turn| matches!(turn.verdict, Verdict::Unknown { .. }));
        let open = turns.iter_mut().filter(|turn| match turn.verdict {
            Verdict::SeekersWin { least, .. } => !least && !any_undecided,
            _ => true,
        });
        for (rank, turn) in (1..).zip(open) {
            if budget.spend(0).is_err() {
                return Ok(());
            }
            let work = (FIRST_LOOK * 4_u64.pow(pass) / rank).max(FIRST_LOOK / 10);
            match judge(solver, &turn.after, &budget.allowing(work))? {
                Verdict::Unknown { .. } => {}
                verdict => turn.verdict = verdict,
            }
            if turn.verdict == Verdict::HiderWins {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// The turns that the hider has from his whereabouts, the most promising first.
fn hider_turns(game: &Game, now: &Moment, budget: &Budget) -> Result<Vec<RatedTurn>, Stop> {
    let distance = distances(game, &now.position);
    let exits = |vertex: Vertex| game.board().arcs(vertex).len().min(6) as i64;
    let comfort = |&vertex: &Vertex| SAFETY[distance[vertex as usize]] + 2 * exits(vertex);
    let (mut public, mut turns) = (game.hider_turns(&now.position), Vec::new());
    for (seen, own) in game.hider_turns(&now.private()) {
        budget.check()?;
        // His own turns are some of those that the seekers reckon with, in the same order.
        let known = public.find(|(other, _)| *other == seen).zip(own.belief.into_iter().max_by_key(comfort));
        turns.extend(known.map(|((_, after), end)| RatedTurn {
            seen,
            after,
            end,
            verdict: Verdict::Unknown { safe_through: None },
        }));
    }
    turns.sort_by_cached_key(|RatedTurn { after, end, .. }| {
        let beyond_reach = after.belief.iter().filter(|&&vertex| distance[vertex as usize] > 1).count();
        let kept =
            BLACK_TICKET * i64::from(after.reserve.black) + DOUBLE_MOVE * i64::from(after.reserve.doubles);
        Reverse(comfort(end) + (DOUBT * (1.0 + beyond_reach as f64).log2()) as i64 + kept)
    });
    Ok(turns)
}

/// The rounds that the nearest seeker needs to each vertex, as far as [`SAFETY`] tells them apart.
fn distances(game: &Game, position: &Position) -> Vec<usize> {
    let mut distance = vec![SAFETY.len() - 1; game.board().len()];
    let mut queue: VecDeque<_> = position.team.iter().map(|&seeker| (seeker, 0)).collect();
    position.team.iter().for_each(|seeker| distance[seeker.at() as usize] = 0);
    while let Some((seeker, rounds)) = queue.pop_front() {
        game.seeker_steps(&[seeker], 0, |_, after| {
            if rounds + 1 < distance[after.at() as usize] {
                distance[after.at() as usize] = rounds + 1;
                queue.push_back((after, rounds + 1));
            }
        });
    }
    distance
}

/// The start, of those from which the hider can take `turn`, that is farthest from the seekers.
fn start_for(tracker: &Tracker<'_>, turn: &RatedTurn, budget: &Budget) -> Result<Vec<Event>, Stop> {
    let Moment { position, whereabouts, .. } = tracker.now();
    let distance = distances(tracker.game, position);
    let mut starts = whereabouts.clone();
    starts.sort_by_key(|&start| Reverse(distance[start as usize]));
    for start in starts {
        budget.check()?;
        let alone = Position { belief: vec![start], team: position.team.clone(), ..*position };
        if tracker.game.hider_turns(&alone).any(|(seen, _)| seen == turn.seen) {
            return Ok(vec![Event::Start(start)]);
        }
    }
    Ok(Vec::new())
}

/// The events of `turn`, with their secret ends if the log knows where the hider stands.
fn moves_of(tracker: &Tracker<'_>, &RatedTurn { seen, end, .. }: &RatedTurn) -> Vec<Event> {
    let (game, now) = (tracker.game, tracker.now());
    if tracker.side == Side::Seekers || now.whereabouts.len() > 1 {
        return seen.moves().map(|sighting| Event::hider(sighting, None)).collect();
    }
    let Some(second) = seen.second else { return vec![Event::hider(seen.first, Some(end))] };
    let halfway = game.hider_moves(&now.private()).find(|(first, _)| *first == seen.first);
    let via = halfway.and_then(|(_, halfway)| {
        halfway.belief.iter().copied().find(|&via| {
            let mut moves =
                game.hider_moves(&Position { belief: vec![via], team: halfway.team.clone(), ..halfway });
            moves.any(|(sighting, after)| sighting == second && after.belief.contains(&end))
        })
    });
    vec![Event::hider(seen.first, via), Event::hider(second, Some(end))]
}
