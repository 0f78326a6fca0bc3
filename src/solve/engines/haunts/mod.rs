//! Proves that the hider survives the first few rounds, where the all-show table is too large, by the tables of
//! some [haunts](Haunt). Each start of the seekers that they do not answer gets one more.

mod choice;
mod starts;

use super::{Bid, Evidence, Profile, Report, Resumable, Task, Workspace};
use crate::game::{Bracket, Game, Round};
use crate::graphs::Vertex;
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
    /// The haunt that waits for a slice, and the work that it needs.
    planned: Option<(Vec<Vertex>, Work)>,
}

/// Haunts are tried where a layer of the all-show table takes at least this much work.
const LARGE_LAYER: Work = 50_000_000;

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
        let suits = task.hurried && task.root.round == 0 && task.earliest > 0 && !game.is_blind();
        if !suits || layer < LARGE_LAYER || Escape::allows_haunts(game, task.earliest).is_err() {
            return Bid::WAIT;
        }
        let attempt = self.attempt.as_ref().filter(|attempt| attempt.rounds == task.earliest);
        let least = attempt
            .and_then(|attempt| attempt.planned.as_ref())
            .map_or(0, |&(_, work)| work / task.threads as Work);
        let share = match game.schedule().always_shows() {
            // The whole table would soon be cheaper, and also finds the seekers' wins.
            _ if self.spent.saturating_add(least) > layer / 3 => 0.02,
            true => 1.5,
            false => 0.2,
        };
        Bid { share, least }
    }

    fn resume(&mut self, task: &Task, workspace: &mut Workspace<S>, budget: &Budget) -> Result<Report, Halt> {
        let report = self.answer_the_starts(workspace.game(), task.earliest, budget);
        self.spent += budget.spent();
        Report::or_paused(report)
    }
}

impl HauntSearch {
    fn answer_the_starts(&mut self, game: &Game, rounds: Round, budget: &Budget) -> Result<Report, Stop> {
        let around = &*self.around.get_or_insert_with(|| Surroundings::new(game));
        self.attempt.take_if(|attempt| attempt.rounds != rounds);
        let Attempt { haunts, starts, choice, planned, .. } = self.attempt.get_or_insert_with(|| {
            let (starts, choice) = (Starts::new(game), Choice::new(around, game.hider_start(), rounds));
            Attempt { rounds, haunts: Vec::new(), starts, choice, planned: None }
        });
        if let Some((vertices, _)) = planned.take() {
            haunts.push((Haunt::new(around, vertices, rounds, budget)?, false));
            haunts.sort_by_key(|(haunt, _)| haunt.near.len());
        }
        if let Some(team) = starts.next_unanswered(haunts, &mut Meter::new(budget))? {
            let (vertices, cells) = choice.next(around, team).ok_or(Stop::Exhausted)?;
            budget.count((game.board().len() * (50 + 40 * vertices.len())) as Work);
            *planned = Some((vertices, Haunt::work(cells, game.seeker_count())));
            return Ok(Report::Advanced);
        }
        let used =
            self.attempt.take().into_iter().flat_map(|attempt| attempt.haunts).filter(|&(_, used)| used);
        Ok(Report::Proved(
            Bracket::after(rounds),
            Evidence::Haunts(used.map(|(haunt, _)| haunt.vertices).collect()),
        ))
    }
}
