//! Exact search against the stronger but far fewer teams of [`Game::relaxed`](crate::Game). What the
//! hider survives there he survives here, and a win for those seekers says nothing of the real ones.
//!
//! The tables do this better, so no solve begins it. It only goes on from a checkpoint that has its records.

use super::fixpoint::Fixpoint;
use super::{Bid, Evidence, Profile, Report, Resumable, Task, Workspace, search};
use crate::game::FOREVER;
use crate::limits::{Budget, Halt, Stop};
use crate::proof::scopes;
use crate::solve::{Engine, Technique};
use crate::subset::Set;

pub(super) struct Relaxed<S>(Fixpoint<S>);

impl<S> Default for Relaxed<S> {
    fn default() -> Self {
        Self(Fixpoint::default())
    }
}

impl<S: Set> Resumable<S> for Relaxed<S> {
    fn profile(&self) -> Profile {
        Profile {
            name: Engine::Search,
            runs_under: &[Engine::Auto, Engine::Search],
            technique: Some(Technique::Relaxation),
            scope: scopes::RELAXED,
        }
    }

    fn bid(&mut self, task: &Task, workspace: &Workspace<S>) -> Bid {
        let idle = task.hurried || workspace.relaxed.is_none();
        if idle { Bid::WAIT } else { Bid::share(search::exhaustive_share(&workspace.moves)) }
    }

    fn resume(&mut self, task: &Task, workspace: &mut Workspace<S>, budget: &Budget) -> Result<Report, Halt> {
        let (relaxed, root) = (workspace.begin_relaxed(budget)?, Workspace::<S>::relaxed_position(task.root));
        let report = match task.latest {
            FOREVER => self.0.resume(&Task { root: &root, ..*task }, relaxed, budget)?,
            horizon => Report::stored(search::decide(relaxed, &root, horizon, budget)?),
        };
        match report {
            Report::Proved(proved, _) if proved.capture_by().is_some() => Err(Stop::Exhausted.into()),
            Report::Proved(proved, _) => Ok(Report::Proved(proved, Evidence::Relaxed)),
            unfinished => Ok(unfinished),
        }
    }
}
