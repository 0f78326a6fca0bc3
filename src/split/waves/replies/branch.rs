//! A position at the top of a strategy. In a list of branches each comes before those under it, and the replies
//! to a line come hardest first.

use serde::{Deserialize, Serialize};

use crate::game::Round;
use crate::solve::errands::{PackedTeam, Stage, Target};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Branch {
    pub depth: usize,
    pub target: Target,
    /// What it has cost, in widths of beams, apart from the branches under it and its line's `invested`.
    pub cost: u64,
    pub state: State,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum State {
    Open,
    /// The result of `part` has the proof.
    Won {
        part: usize,
        capture_by: Round,
    },
    Foiled,
    /// `invested` is the cost of the replies that were won before the line was handed back.
    Followed {
        line: Vec<PackedTeam>,
        caught_by: Round,
        invested: u64,
    },
}

impl Branch {
    pub fn invested(&self) -> u64 {
        if let State::Followed { invested, .. } = self.state { invested } else { 0 }
    }

    /// What it has cost, apart from the branches under it.
    pub fn weight(&self) -> u64 {
        self.cost.saturating_add(self.invested())
    }

    pub fn witness(&self) -> Option<usize> {
        if let State::Won { part, .. } = self.state { Some(part) } else { None }
    }

    /// Adds it to `branches`, and under it the stages at which `part` has put it down.
    pub fn graft(mut self, stages: Vec<Stage>, part: usize, branches: &mut Vec<Self>) {
        self.cost = stages.iter().fold(self.cost, |cost, stage| cost.saturating_sub(stage.invested));
        let (mut stages, mut waiting) = (stages.into_iter().peekable(), vec![self]);
        while let Some(mut branch) = waiting.pop() {
            let is_open = matches!(branch.state, State::Open);
            let is_next = |stage: &Stage| is_open && stage.target.position() == branch.target.position();
            if let Some(Stage { target, line, caught_by, replies, invested }) = stages.next_if(is_next) {
                waiting.extend(replies.into_iter().rev().map(|(target, capture)| {
                    let state = capture.map_or(State::Open, |capture_by| State::Won { part, capture_by });
                    Self { depth: branch.depth + 1, target, cost: 0, state }
                }));
                (branch.target, branch.state) = (target, State::Followed { line, caught_by, invested });
            }
            branches.push(branch);
        }
    }
}

/// Each reply with all under it, where `under` has all the branches under one line.
pub(super) fn replies_in(under: &[Branch]) -> impl Iterator<Item = &[Branch]> {
    let depth = under.first().map_or(0, |reply| reply.depth);
    under.chunk_by(move |_, next| next.depth > depth)
}

/// The cost of all of `branches`.
pub(super) fn weight(branches: &[Branch]) -> u64 {
    branches.iter().map(Branch::weight).fold(0, u64::saturating_add)
}

/// The round of the latest capture, if every leaf is won.
pub(super) fn capture_by(branches: &[Branch]) -> Option<Round> {
    let later = |latest: Round, branch: &Branch| match branch.state {
        State::Won { capture_by: round, .. } | State::Followed { caught_by: round, .. } => {
            Some(latest.max(round))
        }
        State::Open | State::Foiled => None,
    };
    branches.iter().try_fold(0, later).filter(|_| !branches.is_empty())
}
