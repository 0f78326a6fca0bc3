//! The engines. Each is one value with one job: given a position and an amount of counted work, go
//! on, and report what is proved. A new one is a file here and a line in [`all`].

pub(super) mod beam;
mod busy;
mod counting;
mod fixpoint;
mod haunts;
mod pace;
mod plain;
mod relaxed;
pub(super) mod reserve;
#[cfg(feature = "sat")]
pub(super) mod sat;
pub(super) mod search;
pub(super) mod tables;
mod traps;
mod workspace;

pub(super) use workspace::Workspace;

use super::bounds::{Eviction, Permutation};
use super::{Engine, Options, Technique};
use crate::game::{Bracket, FOREVER, Game, Position, Round, Scope};
use crate::graphs::Vertex;
use crate::limits::{Budget, Halt, Stop, Work};
use crate::proof::refutation::Refutation;
use crate::subset::Set;

/// Every engine, with nothing done yet. Of two that are equally due, the earlier goes first.
pub(super) fn all<S: Set>() -> Vec<Box<dyn Resumable<S>>> {
    let mut engines: Vec<Box<dyn Resumable<S>>> = vec![
        Box::new(search::OpeningSearch::default()),
        Box::new(beam::Chase),
        Box::new(beam::Sweep::default()),
        Box::new(counting::Regions),
        Box::new(search::Search(End::Latest)),
        Box::new(fixpoint::Fixpoint::default()),
        Box::new(traps::TrapSearch::default()),
        Box::new(haunts::HauntSearch::default()),
        Box::new(tables::AllShowTable),
        Box::new(tables::SegmentTables(End::Latest)),
        Box::new(tables::SegmentTables(End::Earliest)),
        Box::new(reserve::ReserveSearch::default()),
        Box::new(relaxed::Relaxed::default()),
        Box::new(search::Search(End::Earliest)),
        #[cfg(feature = "sat")]
        Box::new(sat::Sat::default()),
        Box::new(plain::Plain::default()),
    ];
    // These have no use for a wider set, and would only slow the build.
    if const { S::FIXED && size_of::<S>() <= 32 } {
        engines.push(Box::new(pace::PaceSearch::default()));
        engines.push(Box::new(pace::LeadersBeam::default()));
    }
    engines
}

/// An engine. It lives as long as its task's root stays the same.
pub(super) trait Resumable<S: Set>: Send {
    fn profile(&self) -> Profile;

    /// How much of the work the engine should have now.
    fn bid(&mut self, task: &Task, workspace: &Workspace<S>) -> Bid;

    /// Goes on until it has something to report, or the budget ends. [`Stop::Work`] says that the
    /// slice was too short for anything but what is now in the store, and [`Stop::Exhausted`] that
    /// the engine has nothing more to try.
    fn resume(&mut self, task: &Task, workspace: &mut Workspace<S>, budget: &Budget) -> Result<Report, Halt>;
}

/// What never changes about an engine.
pub(super) struct Profile {
    /// The name under which it answers.
    pub name: Engine,
    /// The choices of [`Options::engine`] that run it.
    pub runs_under: &'static [Engine],
    /// What switches it off.
    pub technique: Option<Technique>,
    /// The rules under which it is sound. It runs under no others.
    pub scope: Scope,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Bid {
    /// The engine's share of the work, against the others'. With 0 it waits, and with infinity they do.
    pub share: f64,
    /// The least slice that is of use to it.
    pub least: Work,
}

impl Bid {
    const WAIT: Self = Self::share(0.0);

    const fn share(share: f64) -> Self {
        Self { share, least: 0 }
    }
}

/// The question: by which of the rounds from `earliest` to `latest` can the seekers be sure of a capture?
pub(super) struct Task<'a> {
    /// The seekers are to move, with a sorted team. In round 0 they have yet to start.
    pub root: &'a Position,
    pub earliest: Round,
    /// [`FOREVER`] asks whether they can capture at all in a game with no last round.
    pub latest: Round,
    /// Whether `latest` lies before the end of the game, so that only a quick capture is in question.
    pub hurried: bool,
    /// Whether more than the winner is wanted.
    pub least: bool,
    /// What an exact table may forget.
    pub eviction: Eviction,
    pub threads: usize,
    pub options: &'a Options,
}

/// One end of the rounds in question.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum End {
    Earliest,
    Latest,
}

impl Task<'_> {
    /// The rounds in question, for a line of progress.
    pub fn status(&self) -> String {
        let last = if self.latest == FOREVER { "on".into() } else { format!("to {}", self.latest) };
        format!(", open from round {} {last}", self.earliest)
    }

    fn horizon(&self, end: End) -> Round {
        if end == End::Earliest { self.earliest } else { self.latest }
    }

    /// The horizon for a bound in which the hider makes no double move, so that `turns` may end the game sooner.
    fn horizon_of_a_bound(&self, game: &Game, end: End) -> Round {
        self.horizon(end).min(game.last_round_with(self.root.reserve))
    }
}

pub(super) enum Report {
    /// This holds of the root. A capture can be looked up in the workspace, and the evidence says
    /// where the proof of the hider's side is.
    Proved(Bracket, Evidence),
    /// A piece of work is done, and there is more.
    Advanced,
    /// The slice is used up, and the engine has kept its place.
    Paused,
}

impl Report {
    /// What is proved, with the proof in the store and the bounds.
    fn stored(proved: Bracket) -> Self {
        Self::Proved(proved, Evidence::Invariant)
    }

    /// The report of work that keeps its place when its slice ends.
    fn or_paused(ending: Result<Self, Stop>) -> Result<Self, Halt> {
        ending.or_else(|stop| if stop == Stop::Work { Ok(Self::Paused) } else { Err(stop.into()) })
    }
}

/// Where the proof that the hider is safe lies.
#[derive(Default)]
pub(super) enum Evidence {
    /// In the store and the bounds.
    #[default]
    Invariant,
    AllShow,
    Traps,
    /// In the tables of these haunts, each for so large a crowd.
    Haunts(Vec<(Vec<Vertex>, usize)>),
    /// In the workspace of the relaxed game.
    Relaxed,
    /// Here, if a certificate was asked for.
    #[cfg_attr(not(feature = "sat"), expect(dead_code))]
    Refutation(Option<Refutation>),
    /// Here, as a certificate's `pace` has it.
    Pace {
        order: Vec<Vertex>,
        bars: Vec<u32>,
        symmetries: Vec<Permutation>,
    },
}
