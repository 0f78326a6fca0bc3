//! Takes the [traps](crate::solve::bounds::Traps) one round further, and asks them about the root.

use super::{Bid, End, Evidence, Profile, Report, Resumable, Task, Workspace};
use crate::game::{Bracket, Start, rounds_after};
use crate::limits::{Budget, Halt, Meter, Stop, Work};
use crate::proof::certificate::Escape;
use crate::proof::scopes;
use crate::solve::{Engine, Technique};
use crate::subset::Set;

#[derive(Default)]
pub(super) struct TrapSearch {
    spent: Work,
    /// Whether the root has been asked about since the last round.
    asked: bool,
    /// The traps of the first round, and whether a later one has had many more. They seldom run out then.
    first: Option<usize>,
    snowballs: bool,
}

/// The work for each vertex within which the traps mostly run out, if they ever do.
const PROMISING: Work = 1_000_000;
/// They do not after a round with this many for each vertex.
const MANY: usize = 64;

impl<S: Set> Resumable<S> for TrapSearch {
    fn profile(&self) -> Profile {
        Profile {
            name: Engine::Table,
            runs_under: &[Engine::Auto, Engine::Table],
            technique: Some(Technique::Traps),
            scope: scopes::ALL_SHOW,
        }
    }

    fn bid(&mut self, task: &Task, workspace: &Workspace<S>) -> Bid {
        let (game, moves) =
            (workspace.game(), workspace.moves.reach.size().div_ceil(workspace.moves.vertices));
        let share = match self.spent / game.board().len() as Work {
            _ if task.hurried || Escape::allows_traps(game).is_err() => 0.0,
            // With a seeker for each of his moves, nearly every vertex has many traps.
            _ if self.snowballs || game.is_blind() || game.seeker_count() >= moves => 0.02,
            ..PROMISING if S::FIXED || game.schedule().last().is_none() => 12.0,
            _ => 0.1,
        };
        Bid { share, least: 1000 * game.board().len() as Work }
    }

    fn resume(&mut self, task: &Task, workspace: &mut Workspace<S>, budget: &Budget) -> Result<Report, Halt> {
        let report = Report::or_paused(self.deepen(task, workspace, budget));
        self.spent += budget.spent();
        if let Some(traps) = &workspace.bounds.traps {
            let (fresh, vertices) = (traps.fresh(), workspace.game().board().len());
            self.first = self.first.or((traps.rounds() > 0).then_some(fresh));
            self.snowballs |=
                fresh > self.first.map_or(MANY * vertices, |first| vertices + 2 * first).min(MANY * vertices);
        }
        report
    }
}

impl TrapSearch {
    fn deepen<S: Set>(
        &mut self,
        task: &Task,
        workspace: &mut Workspace<S>,
        budget: &Budget,
    ) -> Result<Report, Stop> {
        let (Workspace { moves, bounds, .. }, root) = (workspace, task.root);
        let left = rounds_after(task.horizon_of_a_bound(&moves.game, End::Latest), root.round).unwrap_or(0);
        let traps = bounds.begin_traps(moves, budget)?;
        if self.asked {
            traps.deepen(moves, budget)?;
            self.asked = false;
        }
        let rounds = traps.rounds().min(left);
        if root.round == 0 && matches!(moves.game.start(), Start::Chosen { .. }) {
            if traps.catch_all(&root.belief, budget)? {
                return Err(Stop::Exhausted);
            }
        } else {
            let meter = &mut Meter::new(budget);
            for next in moves.next_teams(&moves.node(root), meter)? {
                meter.spend(30)?;
                traps.first_safe(&next, root.belief.iter().copied(), rounds, meter).ok_or(Stop::Exhausted)?;
            }
        }
        self.asked = true;
        let through = if traps.answer_for(left) { task.latest } else { root.round + rounds };
        Ok(Report::Proved(Bracket::after(through), Evidence::Traps))
    }
}
