//! Proves that the hider survives the first few rounds, where the all-show table is too large, by the tables of
//! some [haunts](Haunt). Each start of the seekers that they do not answer gets one more, or a table for a larger crowd.

mod choice;
mod starts;

use super::{Bid, Evidence, Profile, Report, Resumable, Task, Workspace};
use crate::game::{Bracket, Game, Round};
use crate::limits::{Budget, Halt, Meter, Stop, Work};
use crate::proof::certificate::Escape;
use crate::proof::scopes;
use crate::solve::bounds::{Haunt, Surroundings};
use crate::solve::{Engine, Technique};
use crate::subset::Set;
use choice::Choice;
use starts::Starts;

#[derive(Default)]
pub(super) struct HauntSearch {
    around: Option<Surroundings>,
    attempt: Option<Attempt>,
    spent: Work,
}

/// The search for one number of rounds.
struct Attempt {
    rounds: Round,
    /// Those with the fewest near starts first, each with whether it is needed.
    haunts: Vec<(Haunt, bool)>,
    starts: Starts,
    choice: Choice,
    /// The haunt whose table for a larger crowd waits for a slice, and that crowd.
    planned: Option<(usize, usize)>,
    /// The most work that such a table may take before a new haunt is tried.
    credit: Work,
}

/// What each new haunt adds to the credit, besides the work of its table for the start at hand.
const CREDIT: Work = 100_000;

/// Haunts are tried where a layer of the all-show table takes at least this much work.
const LARGE_LAYER: Work = 50_000_000;

/// The rounds that he is to survive next. A table has at least one.
fn rounds(task: &Task) -> Round {
    task.earliest.max(1)
}

impl<S: Set> Resumable<S> for HauntSearch {
    fn profile(&self) -> Profile {
        Profile {
            name: Engine::Table,
            runs_under: &[Engine::Auto],
            technique: Some(Technique::Haunts),
            scope: scopes::ALL_SHOW,
        }
    }

    fn bid(&mut self, task: &Task, Workspace { moves, bounds, .. }: &Workspace<S>) -> Bid {
        let (game, layer) =
            (&moves.game, bounds.layer_work(moves).unwrap_or(Work::MAX) / task.threads as Work);
        let suits = task.hurried && task.root.round == 0 && task.latest > 0 && !game.is_blind();
        if !suits || layer < LARGE_LAYER || Escape::allows_haunts(game, rounds(task)).is_err() {
            return Bid::WAIT;
        }
        let attempt = self.attempt.as_ref().filter(|attempt| attempt.rounds == rounds(task));
        let work =
            |attempt: &Attempt| attempt.planned.map(|(index, crowd)| attempt.haunts[index].0.work_for(crowd));
        let least = attempt.and_then(work).unwrap_or(0) / task.threads as Work;
        let share = match game.schedule().always_shows() {
            // The whole table would soon be cheaper, and also finds the seekers' wins.
            _ if self.spent.saturating_add(least) > layer / 8 => 0.02,
            true => 1.5,
            false => 0.2,
        };
        Bid { share, least }
    }

    fn resume(&mut self, task: &Task, workspace: &mut Workspace<S>, budget: &Budget) -> Result<Report, Halt> {
        let report = self.answer_the_starts(workspace.game(), rounds(task), budget);
        self.spent += budget.spent();
        Report::or_paused(report)
    }
}

impl HauntSearch {
    fn answer_the_starts(&mut self, game: &Game, rounds: Round, budget: &Budget) -> Result<Report, Stop> {
        let around = &*self.around.get_or_insert_with(|| Surroundings::new(game));
        self.attempt.take_if(|attempt| attempt.rounds != rounds);
        let Attempt { haunts, starts, choice, planned, credit, .. } = self.attempt.get_or_insert_with(|| {
            let (starts, choice) = (Starts::new(game), Choice::new(around, game.hider_start(), rounds));
            Attempt { rounds, haunts: Vec::new(), starts, choice, planned: None, credit: 0 }
        });
        if let Some((index, crowd)) = planned.take() {
            let (haunt, _) = &mut haunts[index];
            *haunt = Haunt::new(around, haunt.vertices.clone(), crowd, rounds, budget)?;
        }
        if let Some(team) = starts.next_unanswered(haunts, &mut Meter::new(budget))? {
            let crowds = haunts.iter().map(|(haunt, _)| (haunt, haunt.crowd_of(team))).enumerate();
            let outnumbered = crowds.filter(|(_, (haunt, crowd))| *crowd > haunt.crowd);
            let cheapest =
                outnumbered.map(|(index, (haunt, crowd))| (haunt.work_for(crowd), index, crowd)).min();
            budget.count(100 * haunts.len() as Work);
            let is_dear = cheapest.is_none_or(|(work, ..)| work > *credit);
            match is_dear.then(|| choice.next(around, team)).flatten() {
                Some(vertices) => {
                    budget.count((game.board().len() * (50 + 40 * vertices.len())) as Work);
                    let haunt = Haunt::new(around, vertices, 1, rounds, budget)?;
                    *credit += CREDIT + haunt.work_for(haunt.crowd_of(team));
                    haunts.push((haunt, false));
                    haunts.sort_by_key(|(haunt, _)| haunt.near.len());
                }
                None => {
                    *planned = Some(cheapest.map(|(_, index, crowd)| (index, crowd)).ok_or(Stop::Exhausted)?)
                }
            }
            return Ok(Report::Advanced);
        }
        let used =
            self.attempt.take().into_iter().flat_map(|attempt| attempt.haunts).filter(|&(_, used)| used);
        Ok(Report::Proved(
            Bracket::after(rounds),
            Evidence::Haunts(used.map(|(haunt, _)| (haunt.vertices, haunt.crowd)).collect()),
        ))
    }
}
