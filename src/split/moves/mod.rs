//! Shares out the first moves of a game, in one set of independent parts.
//!
//! The cut is a level of the game's opening. Each part gets a run of neighbouring leaves, since
//! those have most later positions in common, and searches them in one solver. It skips what its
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

use crate::error::{Error, bail};
use crate::game::{Bracket, FOREVER, Game, Position, Round, Side, Team};
use crate::limits::{Budget, Halt, Stop};
use crate::solve::checkpoint::SaveTimer;
use crate::solve::{Archive, Engine, Goal, Options, Outcome, Record, Solver, Technique, drive};
use opening::choose;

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
    bounds: Vec<Bracket>,
}

impl Split {
    /// The cut at the first level that has a leaf for each part.
    pub fn plan(game: Game, parts: usize, decide: bool) -> Result<Self, Error> {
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
        let end = self.game.last_round().map_or(FOREVER, |last| last + 1);
        if self.decide { end - 1..end } else { 0..end }
    }

    /// Options whose proofs join with those of other parts. A refutation by the SAT engine does not,
    /// and nor does a pace, a set of haunts, a proof about the relaxed game, or a win that is handed over to a table.
    fn options() -> Options {
        Options {
            without: vec![
                Technique::Sat,
                Technique::Pace,
                Technique::Relaxation,
                Technique::Handover,
                Technique::Haunts,
            ],
            ..Options::new()
        }
    }

    pub fn solver(&self, budget: &Budget) -> Result<Solver, Stop> {
        Solver::new(&self.game, &Self::options(), budget)
    }

    pub fn fresh_progress(&self, part: usize) -> Progress {
        Progress { finished: false, seconds: 0.0, bounds: vec![Bracket::OPEN; self.leaves(part).len()] }
    }

    /// Whether stored progress can be that of `part`.
    pub fn fits(&self, part: usize, progress: &Progress) -> bool {
        let is_round = |round: Round| round == FOREVER || round < FOREVER / 2 && self.game.reaches(round);
        let fits = |(&leaf, bounds): (&usize, &Bracket)| {
            let bounds = bounds.and(self.opening.given(leaf));
            bounds.earliest <= bounds.latest && is_round(bounds.earliest) && is_round(bounds.latest)
        };
        progress.bounds.len() == self.leaves(part).len()
            && self.leaves(part).iter().zip(&progress.bounds).all(fits)
    }

    /// Searches on from `progress`, with a solver that knows its proofs, and calls `save` now and
    /// then. The last save is left to the caller.
    pub fn run_part(
        &self,
        part: usize,
        progress: &mut Progress,
        solver: &mut Solver,
        budget: &Budget,
        save: impl Fn(&Progress, &Solver),
    ) -> Result<(), Halt> {
        let (leaves, started, before) = (self.leaves(part), Instant::now(), progress.seconds);
        let mut order: Vec<usize> = (0..leaves.len()).collect();
        order.sort_by_cached_key(|&index| {
            // The side that chose the leaf tries its best option first.
            let position = self.opening.position(leaves[index]);
            i64::from(solver.certifier().appeal(&position))
                * if position.to_move == Side::Hider { 1 } else { -1 }
        });
        let (mut known, mut timer) = (Merger::new(self), SaveTimer::after_reading(started));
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
                self.settle(&self.opening.position(leaves[index]), rounds, solver, budget, |solver| {
                    progress.seconds = before + started.elapsed().as_secs_f64();
                    timer.save_if_due(budget, || save(progress, solver));
                });
            progress.bounds[index] = progress.bounds[index].and(found);
            ending?;
        }
        progress.finished = true;
        Ok(())
    }

    /// Works until it is known, for each of `rounds`, whether the seekers capture by then from
    /// `position`, in which they are to move. `between` is called after each slice of work. The rounds
    /// are no earlier than the position, and `FOREVER - 1` alone asks who wins a game with no last round.
    fn settle_turn(
        &self,
        position: &Position,
        rounds: Range<Round>,
        solver: &mut Solver,
        budget: &Budget,
        mut between: impl FnMut(&Solver),
    ) -> (Bracket, Result<(), Halt>) {
        let only_the_end = rounds.len() == 1 && rounds.end == self.asked().end;
        let (goal, mut ending) = (if only_the_end { Goal::Winner } else { Goal::Rounds(rounds) }, Ok(()));
        solver.aim(position);
        while ending.is_ok() && !solver.has_reached(&goal) {
            ending = solver.step(&goal, budget);
            between(solver);
        }
        // A table may have settled it, and the merge looks for it in the store.
        let proved = solver.proved();
        (proved, ending.and(self.enter(position, proved, None, solver, budget)))
    }

    /// Enters what follows from all that `solver` holds: see [`Record::of`].
    fn enter(
        &self,
        position: &Position,
        proved: Bracket,
        next: Option<&Team>,
        solver: &mut Solver,
        budget: &Budget,
    ) -> Result<(), Halt> {
        for record in Record::of(&self.game, position, proved, next) {
            if !solver.import(false, record, budget)? {
                return Err(Halt::fault("a position of the opening is not one of this game"));
            }
        }
        Ok(())
    }

    /// [`Split::settle_turn`], with either side to move.
    fn settle(
        &self,
        position: &Position,
        rounds: Range<Round>,
        solver: &mut Solver,
        budget: &Budget,
        mut between: impl FnMut(&Solver),
    ) -> (Bracket, Result<(), Halt>) {
        if position.to_move == Side::Seekers {
            return self.settle_turn(position, rounds, solver, budget, between);
        }
        let mut turns: Vec<Position> = self.game.hider_turns(position).map(|turn| turn.1).collect();
        turns.sort_by_cached_key(|after| Reverse(solver.certifier().appeal(after)));
        // He lasts until his longest turn ends; with no legal move, until the coming round.
        let soonest = turns.iter().map(|after| after.round).max().unwrap_or(position.round + 1);
        let mut searched = Bracket::exactly(soonest);
        for after in &turns {
            let floor = Bracket::not_before(searched.earliest);
            let open = floor.open(&rounds);
            if open.is_empty() {
                return (floor, Ok(()));
            }
            let (found, ending) = self.settle_turn(after, open, solver, budget, &mut between);
            searched = choose(Side::Hider, [searched, found].into_iter());
            if ending.is_err() {
                return (Bracket::not_before(searched.earliest), ending);
            }
        }
        (searched, Ok(()))
    }
}

/// Collects the progress of the parts.
pub(crate) struct Merger<'s> {
    split: &'s Split,
    /// For each node of the opening.
    bounds: Vec<Bracket>,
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
        Outcome::new(&self.split.game, self.bounds[0], Engine::Auto, budget.elapsed().as_secs_f64())
    }

    /// The outcome with its certificate, unless the budget ends first. The winner must be known, and
    /// `parts` must restore the records of every part that was added.
    pub fn certify(&mut self, parts: Restore, budget: &Budget) -> Result<Outcome, Error> {
        let merged = self.outcome(budget);
        let options = Split::options().decide(merged.capture_round.is_none()).certificate(true);
        let (proved, _) = drive(&self.split.game, &options, &mut Assembly { merger: self, parts }, budget)?;
        if proved.winner.is_some_and(|winner| Some(winner) != merged.winner) {
            bail!(Internal: "the results contradict their own proofs, so one of them was altered");
        }
        Ok(Outcome {
            certificate: proved.certificate,
            stopped: proved.stopped,
            seconds: proved.seconds,
            ..merged
        })
    }
}

type Restore<'a> = &'a dyn Fn(&mut Solver) -> Result<(), Halt>;

/// The proofs of the leaves, and the opening that leads to them.
struct Assembly<'a> {
    merger: &'a Merger<'a>,
    parts: Restore<'a>,
}

impl Archive for Assembly<'_> {
    fn restore(&mut self, solver: &mut Solver, budget: &Budget) -> Result<(), Halt> {
        (self.parts)(solver)?;
        let Merger { split, bounds } = self.merger;
        let mut inner = split.opening.inner_choices(bounds);
        inner.try_for_each(|(position, proved, next)| {
            split.enter(position, proved, Some(next), solver, budget)
        })
    }
}
