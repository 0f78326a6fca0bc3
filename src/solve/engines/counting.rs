//! Measures a region for the counting bound. It proves nothing itself, but the searches then can.

use super::{Bid, Profile, Report, Resumable, Task, Workspace};
use crate::limits::{Budget, Halt};
use crate::proof::scopes;
use crate::solve::{Engine, Technique};
use crate::subset::Set;

pub(super) struct Regions;

impl<S: Set> Resumable<S> for Regions {
    fn profile(&self) -> Profile {
        Profile {
            name: Engine::Search,
            runs_under: &[Engine::Auto, Engine::Search, Engine::Fixpoint],
            technique: Some(Technique::Counting),
            scope: scopes::REGIONS,
        }
    }

    fn bid(&mut self, _: &Task, workspace: &Workspace<S>) -> Bid {
        if workspace.bounds.counting.is_empty() { Bid::share(1.0) } else { Bid::WAIT }
    }

    fn resume(&mut self, _: &Task, workspace: &mut Workspace<S>, budget: &Budget) -> Result<Report, Halt> {
        let ending = workspace.bounds.counting.add_promising(&workspace.moves, budget);
        Report::or_paused(ending.map(|()| Report::Advanced))
    }
}
