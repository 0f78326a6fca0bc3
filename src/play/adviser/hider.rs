//! Advice for the hider: the turn that did best in simulation, unless a proof speaks for another.
//!
//! A proof is about what the seekers know, so it says whether they can be sure of a capture, and not
//! whether the vertex that he is on is a good one. That is why it does not have the only say.

use std::cmp::Reverse;

use rand::RngExt;

use super::{Advice, Effect, LAST_RESORT, RUNNERS_UP, SIMULATION, Thought, UNDECIDED, judge, part};
use crate::error::Error;
use crate::game::{Game, Observation, Position, Round, Side, Verdict};
use crate::graphs::Vertex;
use crate::limits::{Budget, Halt, Stop, Work};
use crate::play::simulation::{self, Route, Tally};
use crate::play::threat::{Threat, steps_to, threats};
use crate::play::{Event, Moment, Tracker};
use crate::solve::Solver;

/// The work for the most promising turn in the first pass; each pass takes four times as much.
const FIRST_LOOK: Work = 20_000_000;
/// Up to this much is added to each turn's merit at random, so that nobody can tell which good turn he takes.
const CAPRICE: f64 = 0.01;
/// What a proof adds to a turn's merit: that no capture is certain, and that one is.
const PROVED_SAFE: f64 = 0.05;
const PROVED_LOST: f64 = -0.4;

/// A turn as the seekers see it.
struct SeenTurn {
    seen: Observation,
    /// What they know afterwards.
    after: Position,
    /// The least threatened vertex for him to end on.
    refuge: Vertex,
    verdict: Verdict,
}

/// One way to take a turn.
struct Candidate {
    /// Its place among the [`SeenTurn`]s.
    turn: usize,
    /// Where it begins, if it was simulated.
    from: Option<Vertex>,
    end: Vertex,
    tally: Tally,
    merit: f64,
}

impl Thought<'_> {
    /// The best few turns, in order.
    pub(super) fn for_the_hider(mut self) -> Result<Vec<Advice>, Halt> {
        let (tracker, game, team) = (self.tracker, self.tracker.game, &self.tracker.position().team);
        let threats = threats(game, team);
        let mut turns = seen_turns(game, tracker.now(), &threats, &self.budget.grace(LAST_RESORT / 2))?;
        let mut candidates = self.candidates(&turns, &threats);
        let mut is_listed = vec![false; turns.len()];
        let order = candidates.iter().map(|candidate| candidate.turn);
        let order: Vec<usize> =
            order.filter(|&turn| !std::mem::replace(&mut is_listed[turn], true)).collect();
        assess(self.solver, &mut turns, &order, self.budget)?;
        rank(&mut candidates, &turns);
        let (extra, mut best) = (self.budget.grace(LAST_RESORT / 2), Vec::<Advice>::new());
        for Candidate { turn, from, end, tally, .. } in candidates.into_iter().take(16 * RUNNERS_UP) {
            let SeenTurn { seen, ref after, verdict, .. } = turns[turn];
            let (events, at, possible) = if tracker.hider_may_start() {
                let Some(start) =
                    from.map_or_else(|| start_for(tracker, seen, &threats, &extra), |from| Ok(Some(from)))?
                else {
                    continue;
                };
                (vec![Event::Start(start)], start, tracker.position().belief.len())
            } else {
                (moves_of(tracker, seen, end), end, after.belief.len())
            };
            if best.iter().all(|advice| advice.events != events) {
                let effect = Effect::Hider { lead: steps_to(game, team, at), possible };
                best.push(Advice::new(Side::Hider, verdict, events, tally, effect));
            }
            // Looking for a start takes long on a board that is too large to simulate.
            if best.len() > RUNNERS_UP || from.is_none() && tracker.hider_may_start() {
                break;
            }
        }
        Ok(best)
    }

    /// The simulated turns by their merit, and then one way to take each turn, the safest first.
    fn candidates(&mut self, turns: &[SeenTurn], threats: &[Threat]) -> Vec<Candidate> {
        let simulated = simulation::hider_turns(self.tracker, &mut self.dice, &part(self.budget, SIMULATION));
        let simulated = simulated.into_iter().filter_map(|(Route { from, seen, end }, tally)| {
            let turn = turns.binary_search_by_key(&seen, |turn| turn.seen).ok()?;
            let merit = tally.merit() + CAPRICE * self.dice.random::<f64>();
            Some(Candidate { turn, from: Some(from), end, tally, merit })
        });
        let tally = Tally::default();
        let plain = |(turn, seen): (usize, &SeenTurn)| Candidate {
            turn,
            from: None,
            end: seen.refuge,
            tally,
            merit: tally.merit(),
        };
        let mut plain: Vec<_> = turns.iter().enumerate().map(plain).collect();
        plain.sort_by_key(|candidate| {
            (threats[candidate.end as usize], Reverse(turns[candidate.turn].after.reserve))
        });
        let mut candidates: Vec<_> = simulated.chain(plain).collect();
        candidates.sort_by(|a, b| b.merit.total_cmp(&a.merit));
        candidates
    }
}

/// The turns that the hider has from his whereabouts, in the order of their observations.
fn seen_turns(game: &Game, now: &Moment, threats: &[Threat], budget: &Budget) -> Result<Vec<SeenTurn>, Stop> {
    let (mut public, mut turns) = (game.hider_turns(&now.position), Vec::new());
    for (seen, own) in game.hider_turns(&now.private()) {
        budget.check()?;
        // His own turns are some of those that the seekers reckon with, in the same order.
        let refuge = own.belief.into_iter().min_by_key(|&end| threats[end as usize]);
        let known = public.find(|(other, _)| *other == seen).zip(refuge);
        turns.extend(known.map(|((_, after), refuge)| SeenTurn { seen, after, refuge, verdict: UNDECIDED }));
    }
    Ok(turns)
}

/// Goes over the turns in this `order` with more and more work, until one escapes or all are settled.
fn assess(
    solver: &mut Solver,
    turns: &mut [SeenTurn],
    order: &[usize],
    budget: &Budget,
) -> Result<(), Error> {
    for pass in 0..12 {
        let any_undecided = turns.iter().any(|turn| turn.verdict == UNDECIDED);
        let is_open = |&&turn: &&usize| match turns[turn].verdict {
            Verdict::SeekersWin { least, .. } => !least && !any_undecided,
            _ => true,
        };
        for (rank, &turn) in (1..).zip(Vec::from_iter(order.iter().filter(is_open))) {
            if budget.spend(0).is_err() {
                return Ok(());
            }
            let work = (FIRST_LOOK * 4_u64.pow(pass) / rank).max(FIRST_LOOK / 10);
            match judge(solver, &turns[turn].after, &budget.allowing(work))? {
                Verdict::Unknown { .. } => {}
                verdict => turns[turn].verdict = verdict,
            }
            if turns[turn].verdict == Verdict::HiderWins {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// He never takes a lost turn while one is proved safe, and if each has its least capture round he holds out
/// longest. Otherwise the proofs only add to the merits.
fn rank(candidates: &mut [Candidate], turns: &[SeenTurn]) {
    let is_any_safe = turns.iter().any(|turn| turn.verdict == Verdict::HiderWins);
    let are_all_settled =
        turns.iter().all(|turn| matches!(turn.verdict, Verdict::SeekersWin { least: true, .. }));
    let standing = |candidate: &Candidate| match turns[candidate.turn].verdict {
        Verdict::SeekersWin { capture_by, .. } if are_all_settled => (capture_by, candidate.merit),
        Verdict::SeekersWin { .. } if is_any_safe => (0, candidate.merit),
        Verdict::SeekersWin { .. } => (Round::MAX, candidate.merit + PROVED_LOST),
        Verdict::Unknown { .. } => (Round::MAX, candidate.merit),
        Verdict::HiderWins => (Round::MAX, candidate.merit + PROVED_SAFE),
    };
    candidates.sort_by(|a, b| standing(b).partial_cmp(&standing(a)).unwrap_or(std::cmp::Ordering::Equal));
}

/// The least threatened start from which the hider can take the turn that looks like `seen`.
fn start_for(
    tracker: &Tracker<'_>,
    seen: Observation,
    threats: &[Threat],
    budget: &Budget,
) -> Result<Option<Vertex>, Stop> {
    let Moment { position, whereabouts, .. } = tracker.now();
    let mut starts = whereabouts.clone();
    starts.sort_by_key(|&start| threats[start as usize]);
    for start in starts {
        budget.check()?;
        let alone = Position { belief: vec![start], team: position.team.clone(), ..*position };
        if tracker.game.hider_turns(&alone).any(|(other, _)| other == seen) {
            return Ok(Some(start));
        }
    }
    Ok(None)
}

/// The events of a turn, with their secret ends if the log knows where the hider stands.
pub(super) fn moves_of(tracker: &Tracker<'_>, seen: Observation, end: Vertex) -> Vec<Event> {
    let (game, now) = (tracker.game, tracker.now());
    if tracker.side == Side::Seekers || now.whereabouts.len() > 1 {
        let glimpse = seen.glimpse.filter(|_| now.whereabouts.len() > 1).map(Event::Seen);
        return glimpse
            .into_iter()
            .chain(seen.moves().map(|sighting| Event::hider(sighting, None)))
            .collect();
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
