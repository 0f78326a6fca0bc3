//! The engines that find wins for the seekers without trying all their moves. What they find is
//! replayed against every turn of the hider before it is stored, and a failure proves nothing.

mod chase;
mod effort;
mod experience;
mod judge;
mod lines;
pub(in crate::solve) mod stages;
mod steps;
mod style;
mod survey;
mod tint;

pub(in crate::solve) use chase::Attack;
pub(crate) use effort::Effort;
pub(crate) use experience::Experience;

use super::{Bid, Profile, Report, Resumable, Task, Workspace, search};
use crate::game::{Bracket, FOREVER, Feature, Round, Scope, Team};
use crate::limits::{Budget, Halt, Meter, Stop};
use crate::solve::moves::Node;
use crate::solve::{Engine, Technique};
use crate::subset::Set;
use lines::{Beam, Frontier};

/// The rounds after `round` that an attempt at this `level` may take for a capture by `latest`.
pub(in crate::solve) fn rounds_left(round: Round, latest: Round, level: u32) -> Result<Round, Stop> {
    let patience = if latest == FOREVER { 32 << level.min(10) } else { FOREVER };
    (level <= Effort::HIGHEST).then(|| (latest - round).min(patience)).ok_or(Stop::Exhausted)
}

/// Each attempt that fails changes the effort of the next.
fn report(failed: &mut u32, capture: Option<Round>) -> Report {
    *failed += u32::from(capture.is_none());
    capture.map_or(Report::Advanced, |round| Report::stored(Bracket::by(round)))
}

fn profile(scope: Scope) -> Profile {
    let runs_under = &[Engine::Auto, Engine::Beam];
    Profile { name: Engine::Beam, runs_under, technique: Some(Technique::Beam), scope }
}

fn bid(task: &Task) -> Bid {
    Bid::share(if task.hurried { 0.5 } else { 1.0 })
}

/// For seekers who see something: a strategy, from many small beams. Its place is the store, and
/// the list of its failures.
pub(super) struct Chase;

impl<S: Set> Resumable<S> for Chase {
    fn profile(&self) -> Profile {
        profile(search::SCOPE)
    }

    fn bid(&mut self, task: &Task, workspace: &Workspace<S>) -> Bid {
        // The larger the team, the likelier its win, and the dearer any table.
        match workspace.game().seeker_count() {
            _ if workspace.game().is_blind() => Bid::WAIT,
            ..=2 => Bid::share(0.35),
            4.. if !task.least => Bid::share(3.0),
            _ => bid(task),
        }
    }

    fn resume(&mut self, task: &Task, workspace: &mut Workspace<S>, budget: &Budget) -> Result<Report, Halt> {
        let effort = Effort::of_a_chase(workspace.game(), workspace.experience.failed);
        let left = rounds_left(task.root.round, task.latest, effort.level)?;
        let needs = chase::attempt(workspace, &workspace.moves.node(task.root), left, effort, budget)?;
        if needs.is_none() {
            workspace.experience.forget_failures();
        }
        Ok(report(&mut workspace.experience.failed, needs.map(|needs| task.root.round + needs)))
    }
}

/// For seekers who are shown nothing: one line, from one wide beam that the threads share.
pub(super) struct Sweep<S> {
    begun: Option<Frontier<S>>,
    /// Its failed attempts under `sight`, where those of the workspace are the chase's.
    own_failed: u32,
}

impl<S> Default for Sweep<S> {
    fn default() -> Self {
        Self { begun: None, own_failed: 0 }
    }
}

impl<S: Set> Resumable<S> for Sweep<S> {
    fn profile(&self) -> Profile {
        profile(Scope::BLIND.with(&[Feature::Sight]))
    }

    fn bid(&mut self, task: &Task, _: &Workspace<S>) -> Bid {
        bid(task)
    }

    fn resume(&mut self, task: &Task, workspace: &mut Workspace<S>, budget: &Budget) -> Result<Report, Halt> {
        let is_blind = workspace.game().is_blind();
        let level = if is_blind { workspace.experience.failed } else { self.own_failed };
        let capture = self.attempt(task, workspace, level, budget);
        let failed = if is_blind { &mut workspace.experience.failed } else { &mut self.own_failed };
        Report::or_paused(capture.map(|capture| report(failed, capture)))
    }
}

impl<S: Set> Sweep<S> {
    fn attempt(
        &mut self,
        task: &Task,
        workspace: &Workspace<S>,
        level: u32,
        budget: &Budget,
    ) -> Result<Option<Round>, Stop> {
        let root = workspace.moves.node(task.root);
        let known = workspace.store.best_win(&root).map(|win| root.round + win.needs);
        if known.is_some_and(|round| round <= task.latest) {
            return Ok(known);
        }
        let (left, effort) = (rounds_left(task.root.round, task.latest, level)?, Effort::of_a_sweep(level));
        let (mut beam, meter) = (Beam::new(workspace), &mut Meter::new(budget));
        match self.begun.take() {
            Some(frontier) => beam.frontier = frontier,
            None => beam.start(&root, effort, meter)?,
        }
        let lines = beam.advance(&root, effort, (left + 1, 1), meter);
        let best = lines.inspect_err(|_| self.begun = Some(beam.frontier))?.pop();
        best.map_or(Ok(None), |best| workspace.adopt(&root, &best.line, root.round + left, budget))
    }
}

/// How far the beam looks when only its first move will be played.
const LOOKAHEAD: Round = 4;

/// A good move from `node`, with no promise. It looks a few rounds ahead, more widely for each `level`.
pub(crate) fn guess<S: Set>(
    workspace: &Workspace<S>,
    node: &Node<S>,
    level: u32,
    budget: &Budget,
) -> Result<Team, Halt> {
    let last = workspace.game().last_round();
    let rounds = last.map_or(LOOKAHEAD, |last| LOOKAHEAD.min(last - node.round + 1));
    let (mut beam, effort) = (Beam::new(workspace), Effort::of_a_guess(workspace.game(), level));
    for rounds in [rounds, 1] {
        let lines = beam.lines(node, effort, (rounds, 1), &mut Meter::new(budget))?;
        if let Some(first) = lines.into_iter().flat_map(|best| best.line).next() {
            return Ok(first);
        }
    }
    Err(Halt::fault("the beam found no legal turn for the seekers"))
}
