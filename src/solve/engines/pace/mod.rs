//! For seekers who see nothing: follows only the positions that have sealed most of the board.
//!
//! A vertex is *sealed* if the hider cannot move to it next. In each round a *bar* divides the positions:
//! the *leaders* have sealed at least so many vertices, and are followed one by one. Of the *pack* only its
//! size is kept, and it is credited with every turn that a count allows. That overrates the seekers under
//! all rules without a sighting, so the hider is safe while no leader seals the whole board. Each run has
//! more leaders than the last, and so lower bars.
//!
//! With the pack left out, the same run is a beam, and a leader that seals the board is a real win.

mod leaders;
mod line;
mod run;
mod turns;

use super::{Bid, Evidence, Profile, Report, Resumable, Task, Workspace};
use crate::game::{Bracket, FOREVER, Feature, Round, Start};
use crate::limits::{Budget, Halt, Meter, Stop};
use crate::proof::certificate::Pace;
use crate::proof::scopes;
use crate::solve::bounds::{Group, Sealing, cut};
use crate::solve::moves::Moves;
use crate::solve::{Engine, Technique};
use crate::subset::Set;
use leaders::Leader;
use run::{Ending, Field, Run};

const MOST_SEEKERS: usize = Pace::MOST_SEEKERS;
const FIRST_WIDTH: usize = 30;

/// Even the first run may overdraw a small slice many times, so it waits until it has earned a large one.
fn bid(share: f64) -> Bid {
    Bid { share, least: 25_000_000 }
}

fn suits<S: Set>(task: &Task, moves: &Moves<S>) -> bool {
    task.root.round == 0 && Pace::allowed(&moves.game).is_ok()
}

/// The run after one that came to nothing, unless that one already followed all that mattered.
fn wider<S: Set>(run: &Run<S>, moves: &Moves<S>) -> Result<Run<S>, Stop> {
    let width = run.width.checked_mul(3).filter(|_| run.was_cut);
    width.map(|width| Run::new(moves, width)).ok_or(Stop::Exhausted)
}

/// With fewer vertices sealed than this, a count shows that the hider survives `left` more rounds.
fn hopeless_below<S: Set>(moves: &Moves<S>, sealing: &Sealing<S>, left: Round) -> u32 {
    let earlier = |&size: &u32| {
        Some(sealing.fewest_sources(size).saturating_sub(cut(moves))).filter(|&less| less < size)
    };
    let sizes = std::iter::successors(Some(moves.vertices as u32), earlier);
    sizes.take((left as usize).saturating_add(1)).last().unwrap_or(0)
}

/// Proves that the hider survives.
pub(super) struct PaceSearch<S: Set> {
    group: Option<Group>,
    /// A run, with the leaders that are new in its last round.
    begun: Option<(Run<S>, Vec<Leader<S>>)>,
}

impl<S: Set> Default for PaceSearch<S> {
    fn default() -> Self {
        Self { group: None, begun: None }
    }
}

impl<S: Set> Resumable<S> for PaceSearch<S> {
    fn profile(&self) -> Profile {
        let runs_under = &[Engine::Auto];
        Profile { name: Engine::Search, runs_under, technique: Some(Technique::Pace), scope: scopes::PACE }
    }

    /// The counting bound is cheaper, and goes first. After that the share grows as the rounds that he is
    /// known to survive come near to those in question.
    fn bid(&mut self, task: &Task, workspace: &Workspace<S>) -> Bid {
        let Workspace { moves, bounds, .. } = workspace;
        match task.latest {
            _ if !suits(task, moves) => Bid::WAIT,
            _ if bounds.sealing.is_none() && bounds.counting.is_empty() => Bid::share(0.3),
            FOREVER => bid(4.0),
            latest => bid(1.0 + 8.0 * (f64::from(task.earliest) / f64::from(latest + 1)).powi(2)),
        }
    }

    fn resume(&mut self, task: &Task, workspace: &mut Workspace<S>, budget: &Budget) -> Result<Report, Halt> {
        let (folds, Workspace { moves, bounds, .. }) = (workspace.uses(Technique::Symmetry), workspace);
        let Some(sealing) = &bounds.sealing else {
            bounds.sealing = Some(Sealing::new(moves, &mut Meter::new(budget))?);
            return Ok(Report::Advanced);
        };
        let new = || if folds { Group::new(moves, budget) } else { Ok(Group::default()) };
        let group = self.group.take().map_or_else(new, Ok)?;
        let group = self.group.insert(group);
        let (mut run, leaders) =
            self.begun.take().unwrap_or_else(|| (Run::new(moves, FIRST_WIDTH), Vec::new()));
        let (round, before) = (run.bars.len() as Round, run.bars.last().copied().unwrap_or(0));
        // A pack that has not grown has been credited with its turns already.
        let has_grown = before > 0 && !run.bars.ends_with(&[before, before]);
        let field = Field { leaders: &leaders, pack: has_grown.then_some((sealing, before)), group };
        let least = before.max(hopeless_below(moves, sealing, task.latest.saturating_sub(round)));
        let Ending::Leaders(mut leaders) = run.play(moves, &field, least, budget)? else {
            self.begun = Some((wider(&run, moves)?, Vec::new()));
            return Ok(Report::Advanced);
        };
        let bar = run.bars[round as usize];
        leaders.retain(|leader| leader.sealed.len() >= bar);
        let safe_through = if leaders.is_empty() && round > 0 && bar == before { FOREVER } else { round };
        let evidence = || Evidence::Pace {
            order: sealing.order.clone(),
            bars: run.bars.clone(),
            symmetries: group.generators.clone(),
        };
        let is_news = safe_through >= task.earliest;
        let report =
            if is_news { Report::Proved(Bracket::after(safe_through), evidence()) } else { Report::Advanced };
        self.begun = Some((run, leaders));
        Ok(report)
    }
}

/// Finds wins for the seekers, and then shorter ones.
pub(super) struct LeadersBeam<S: Set> {
    run: Option<Run<S>>,
    /// The leaders of each of its rounds.
    rounds: Vec<Vec<Leader<S>>>,
}

impl<S: Set> Default for LeadersBeam<S> {
    fn default() -> Self {
        Self { run: None, rounds: Vec::new() }
    }
}

impl<S: Set> Resumable<S> for LeadersBeam<S> {
    fn profile(&self) -> Profile {
        let runs_under = &[Engine::Auto, Engine::Beam];
        Profile {
            name: Engine::Beam,
            runs_under,
            technique: Some(Technique::Leaders),
            // Its turns move every seeker.
            scope: scopes::REFUTATION.without(&[Feature::LazySeekers]),
        }
    }

    fn bid(&mut self, task: &Task, workspace: &Workspace<S>) -> Bid {
        let must_start_apart = matches!(workspace.game().start(), Start::Chosen { distinct: true, .. });
        match task.hurried {
            _ if must_start_apart || !suits(task, &workspace.moves) => Bid::WAIT,
            true => bid(3.0),
            false => bid(0.5),
        }
    }

    fn resume(&mut self, task: &Task, workspace: &mut Workspace<S>, budget: &Budget) -> Result<Report, Halt> {
        let Workspace { moves, bounds, .. } = &*workspace;
        let mut run = self.run.take().unwrap_or_else(|| Run::new(moves, FIRST_WIDTH));
        let mut rounds = std::mem::take(&mut self.rounds);
        let (round, patience) = (rounds.len() as Round, 8 * moves.vertices as Round);
        let mut capture = None;
        if round <= task.latest.min(patience) && rounds.last().is_none_or(|leaders| !leaders.is_empty()) {
            let least = bounds
                .sealing
                .as_ref()
                .map_or(0, |sealing| hopeless_below(moves, sealing, task.latest - round));
            let leaders = rounds.last().map_or(&[][..], Vec::as_slice);
            match run.play(moves, &Field { leaders, pack: None, group: &Group::default() }, least, budget)? {
                Ending::Leaders(mut leaders) => {
                    leaders.truncate(run.width);
                    rounds.push(leaders);
                    (self.run, self.rounds) = (Some(run), rounds);
                    return Ok(Report::Advanced);
                }
                Ending::Swept { parent } => {
                    let list = line::trace(moves, &run.rows, &rounds, parent, budget)?;
                    capture = workspace.adopt_list(&list, task.latest, budget)?;
                }
            }
        }
        self.run = Some(if capture.is_some() { Run::new(moves, run.width) } else { wider(&run, moves)? });
        Ok(capture.map_or(Report::Advanced, |round| Report::stored(Bracket::by(round))))
    }
}
