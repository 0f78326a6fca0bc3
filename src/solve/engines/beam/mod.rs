//! The engines that find wins for the seekers without trying all their moves. What they find is
//! replayed against every turn of the hider before it is stored, and a failure proves nothing.

mod chase;
mod effort;
mod judge;
mod lines;

use super::{Bid, Profile, Report, Resumable, Task, Workspace, search};
use crate::game::{Bracket, FOREVER, Round, Scope, Team};
use crate::limits::{Budget, Halt, Stop};
use crate::solve::moves::{Moves, Node};
use crate::solve::{Engine, Technique};
use crate::subset::Set;
use effort::{Effort, Failures};
use judge::Ranges;
use lines::{Beam, Frontier};

/// What the beam has learnt about a game. None of it is proof.
pub(crate) struct Experience<S> {
    /// The level of effort of the next attempt at the root.
    pub level: u32,
    failures: Failures,
    ranges: Ranges<S>,
}

impl<S: Set> Experience<S> {
    pub fn new(moves: &Moves<S>) -> Self {
        Self { level: 0, failures: Failures::new(), ranges: Ranges::new(moves) }
    }

    /// The next attempt's effort, and the rounds after the root's that it may take.
    fn attempt(&self, task: &Task, blind: bool) -> Result<(Effort, Round), Stop> {
        let patience = if task.latest == FOREVER { 32 << self.level.min(10) } else { FOREVER };
        let attempt = || (Effort::new(self.level, blind), (task.latest - task.root.round).min(patience));
        (self.level <= Effort::HIGHEST).then(attempt).ok_or(Stop::Exhausted)
    }

    /// Each attempt that fails makes the next try harder.
    fn report(&mut self, capture: Option<Round>) -> Report {
        self.level += u32::from(capture.is_none());
        capture.map_or(Report::Advanced, |round| Report::stored(Bracket::by(round)))
    }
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
        if workspace.game().is_blind() { Bid::WAIT } else { bid(task) }
    }

    fn resume(&mut self, task: &Task, workspace: &mut Workspace<S>, budget: &Budget) -> Result<Report, Halt> {
        let (effort, left) = workspace.experience.attempt(task, false)?;
        let needs = chase::attempt(workspace, &workspace.moves.node(task.root), left, effort, budget)?;
        Ok(workspace.experience.report(needs.map(|needs| task.root.round + needs)))
    }
}

/// For seekers who see nothing: one line, from one wide beam that the threads share.
pub(super) struct Sweep<S>(Option<Frontier<S>>);

impl<S> Default for Sweep<S> {
    fn default() -> Self {
        Self(None)
    }
}

impl<S: Set> Resumable<S> for Sweep<S> {
    fn profile(&self) -> Profile {
        profile(Scope::BLIND)
    }

    fn bid(&mut self, task: &Task, _: &Workspace<S>) -> Bid {
        bid(task)
    }

    fn resume(&mut self, task: &Task, workspace: &mut Workspace<S>, budget: &Budget) -> Result<Report, Halt> {
        let capture = self.attempt(task, workspace, budget);
        Report::or_paused(capture.map(|capture| workspace.experience.report(capture)))
    }
}

impl<S: Set> Sweep<S> {
    fn attempt(
        &mut self,
        task: &Task,
        workspace: &Workspace<S>,
        budget: &Budget,
    ) -> Result<Option<Round>, Stop> {
        let root = workspace.moves.node(task.root);
        let known = workspace.store.best_win(&root).map(|win| root.round + win.needs);
        if known.is_some_and(|round| round <= task.latest) {
            return Ok(known);
        }
        let (effort, left) = workspace.experience.attempt(task, true)?;
        let beam = Beam::new(workspace, effort, budget);
        let frontier = self.0.take().map_or_else(|| beam.start(&root), Ok)?;
        let best = beam.advance(self.0.insert(frontier), &root, left + 1, 1)?.pop();
        self.0 = None;
        best.map_or(Ok(None), |best| workspace.adopt(&root, &best.line, root.round + left, budget))
    }
}

/// How far the beam looks when only its first move will be played.
const LOOKAHEAD: Round = 3;

/// A good move from `node`, with no promise. It looks a few rounds ahead, more widely for each `level`.
pub(crate) fn guess<S: Set>(
    workspace: &Workspace<S>,
    node: &Node<S>,
    level: u32,
    budget: &Budget,
) -> Result<Team, Halt> {
    let last = workspace.game().schedule().last();
    let rounds = last.map_or(LOOKAHEAD, |last| LOOKAHEAD.min(last - node.round + 1));
    let beam = Beam::new(workspace, Effort::new(level, false), budget);
    for rounds in [rounds, 1] {
        if let Some(first) = beam.lines(node, rounds, 1)?.into_iter().flat_map(|best| best.line).next() {
            return Ok(first);
        }
    }
    Err(Halt::fault("the beam found no legal turn for the seekers"))
}
