//! One game cut into independent parts, and their results put together again.
//!
//! The cut is a level of the game's opening. Each part gets a run of neighbouring leaves, since
//! those have most later positions in common, and searches them in one session. It skips what its
//! own findings make needless, but hears nothing from the other parts.

pub(crate) mod job;
mod opening;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::ops::Range;
use std::time::Instant;

use serde::{Deserialize, Serialize};

pub(crate) use opening::{MOST_LEVELS, Opening};

use crate::error::{Result, bail};
use crate::game::{FOREVER, Game, Position, Round, Side};
use crate::limits::{Budget, Stop};
use crate::solve::checkpoint::Pace;
use crate::solve::{Bounds, Engine, Options, Outcome, Session, Technique};
use opening::choose;

pub(crate) const MOST_PARTS: usize = 100_000;

pub(crate) struct Split {
    pub game: Game,
    pub opening: Opening,
    pub parts: usize,
    /// Whether only the winner is asked for.
    pub decide: bool,
}

/// How far one part has come.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub finished: bool,
    /// The time that it has searched, over all its runs.
    pub seconds: f64,
    /// For each of its leaves.
    bounds: Vec<Bounds>,
}

impl Split {
    /// The cut at the first level that has a leaf for each part.
    pub fn plan(game: Game, parts: usize, decide: bool) -> Result<Self> {
        let opening = Opening::new(&game, Opening::depth_for(&game, parts)?)?;
        Ok(Self { game, opening, parts, decide })
    }

    /// The leaves of a part. Parts count from 1.
    pub fn leaves(&self, part: usize) -> &[usize] {
        let end = |part: usize| {
            (self.opening.leaves.len() as u64 * part as u64).div_ceil(self.parts as u64) as usize
        };
        &self.opening.leaves[end(part - 1)..end(part)]
    }

    /// The rounds of which it is asked whether a capture by then is certain.
    fn asked(&self) -> Range<Round> {
        let end = self.game.schedule().last().map_or(FOREVER, |last| last + 1);
        if self.decide { end - 1..end } else { 0..end }
    }

    /// A session whose proofs join with those of other such sessions. A refutation by the SAT engine
    /// does not, and nor does a proof about the relaxed game.
    pub fn session(&self, budget: &Budget) -> std::result::Result<Session, Stop> {
        let options = Options { without: vec![Technique::Sat, Technique::Relaxation], ..Options::new() };
        Session::new(&self.game, &options, budget)
    }

    pub fn fresh_progress(&self, part: usize) -> Progress {
        Progress {
            finished: false,
            seconds: 0.0,
            bounds: vec![Bounds::not_before(0); self.leaves(part).len()],
        }
    }

    /// Whether stored progress can be that of `part`.
    pub fn fits(&self, part: usize, progress: &Progress) -> bool {
        let is_round =
            |round: Round| round == FOREVER || round < FOREVER / 2 && self.game.schedule().reaches(round);
        let fits = |(&leaf, bounds): (&usize, &Bounds)| {
            let bounds = bounds.and(self.opening.given(leaf));
            bounds.earliest <= bounds.latest && is_round(bounds.earliest) && is_round(bounds.latest)
        };
        progress.bounds.len() == self.leaves(part).len()
            && self.leaves(part).iter().zip(&progress.bounds).all(fits)
    }

    /// Searches on from `progress`, with a session that knows its proofs, and calls `save` now and
    /// then. The last save is left to the caller.
    pub fn run_part(
        &self,
        part: usize,
        progress: &mut Progress,
        session: &mut Session,
        budget: &Budget,
        save: impl Fn(&Progress, &Session),
    ) -> std::result::Result<(), Stop> {
        let (leaves, started, before) = (self.leaves(part), Instant::now(), progress.seconds);
        let mut order: Vec<usize> = (0..leaves.len()).collect();
        order.sort_by_cached_key(|&index| {
            // The side that chose the leaf tries its best option first.
            let position = self.opening.position(leaves[index]);
            i64::from(session.appeal(&position)) * if position.to_move == Side::Hider { 1 } else { -1 }
        });
        let (mut known, mut pace) = (Merger::new(self), Pace::after_reading(started));
        let (mut open, mut refresh) = (Vec::new(), started);
        for index in order {
            // Stale ranges are only wider, so renewing them takes at most a tenth of the time.
            let now = Instant::now();
            if now >= refresh {
                known.add(part, progress);
                self.opening.back_up(&mut known.bounds);
                open = self.opening.open_rounds(&known.bounds, self.asked());
                refresh = now + now.elapsed() * 10;
            }
            let rounds = open[leaves[index]].clone();
            if rounds.is_empty() {
                continue;
            }
            let (found, ending) =
                self.settle(&self.opening.position(leaves[index]), rounds, session, budget, |session| {
                    progress.seconds = before + started.elapsed().as_secs_f64();
                    pace.save_if_due(budget, || save(progress, session));
                });
            progress.bounds[index] = progress.bounds[index].and(found);
            ending?;
        }
        progress.finished = true;
        Ok(())
    }

    /// [`Session::settle`], with either side to move.
    fn settle(
        &self,
        position: &Position,
        rounds: Range<Round>,
        session: &mut Session,
        budget: &Budget,
        mut between: impl FnMut(&Session),
    ) -> (Bounds, std::result::Result<(), Stop>) {
        if position.to_move == Side::Seekers {
            return session.settle(position, rounds, budget, between);
        }
        let mut turns: Vec<Position> =
            self.game.hider_turns(position).into_iter().map(|turn| turn.1).collect();
        turns.sort_by_cached_key(|after| Reverse(session.appeal(after)));
        // He lasts until his longest turn ends; with no legal move, until the coming round.
        let soonest = turns.iter().map(|after| after.round).max().unwrap_or(position.round + 1);
        let mut searched = Bounds::exactly(soonest);
        for after in &turns {
            let floor = Bounds::not_before(searched.earliest);
            let open = floor.open(&rounds);
            if open.is_empty() {
                return (floor, Ok(()));
            }
            let (found, ending) = session.settle(after, open, budget, &mut between);
            searched = choose(Side::Hider, [searched, found].into_iter());
            if ending.is_err() {
                return (Bounds::not_before(searched.earliest), ending);
            }
        }
        (searched, Ok(()))
    }
}

/// Collects the progress of the parts.
pub(crate) struct Merger<'s> {
    split: &'s Split,
    /// For each node of the opening.
    bounds: Vec<Bounds>,
}

impl<'s> Merger<'s> {
    pub fn new(split: &'s Split) -> Self {
        Self { split, bounds: split.opening.all_given() }
    }

    /// The progress must [fit](Split::fits).
    pub fn add(&mut self, part: usize, progress: &Progress) {
        for (&leaf, &bounds) in self.split.leaves(part).iter().zip(&progress.bounds) {
            self.bounds[leaf] = self.bounds[leaf].and(bounds);
        }
    }

    /// All that the parts added so far prove about the game.
    pub fn outcome(&mut self, budget: &Budget) -> Outcome {
        self.split.opening.back_up(&mut self.bounds);
        let (bounds, last) = (self.bounds[0], self.split.game.schedule().last());
        Outcome {
            winner: bounds.winner(),
            capture_round: bounds.capture_round(),
            capture_by: bounds.capture_by(),
            safe_through: if bounds == Bounds::NEVER { last } else { bounds.safe_through() },
            ..Outcome::unknown(Engine::Auto, None, budget)
        }
    }

    /// The outcome with its certificate, unless the budget ends first. The winner must be known, and
    /// `session` must hold the memory of every part that was added.
    pub fn certify(&mut self, mut session: Session, budget: &Budget) -> Result<Outcome> {
        let merged = self.outcome(budget);
        self.split.opening.record(&self.bounds, &session);
        session.ask_for_proof(merged.capture_round.is_some());
        let proved = session.conclude(budget, |_| Ok(()))?;
        if proved.winner.is_some_and(|winner| Some(winner) != merged.winner) {
            bail!("the results contradict their own proofs, so one of them was altered");
        }
        Ok(Outcome {
            certificate: proved.certificate,
            stopped: proved.stopped,
            seconds: proved.seconds,
            ..merged
        })
    }
}
