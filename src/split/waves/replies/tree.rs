//! The top of a strategy that is being looked for: positions with the seekers to move, each either a leaf or
//! followed by a fixed line, under which are the hider's replies.
//!
//! It decides as the beam's chase does. A reply that is foiled is tried again while that costs less than the
//! harder replies have. After that the line above it is given up for the next, and at the start a new attempt
//! begins. The easier replies do not count, although parts have worked on them: one search would not have come to
//! them yet, and they would keep a poor line alive.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::branch::{Branch, State, capture_by, weight};
use super::part::{Errand, Report};
use super::shelf::Shelf;
use crate::game::{Game, Round};
use crate::solve::errands::{Attacked, PackedTeam, Target};

#[derive(Serialize, Deserialize)]
pub(super) struct Tree {
    branches: Vec<Branch>,
    pub shelf: Shelf,
}

/// What has come of the foiled replies.
#[derive(Default)]
pub(super) struct Changes {
    pub retried: usize,
    pub given_up: usize,
}

impl Tree {
    pub fn new(game: &Game) -> Self {
        let start = |target| Branch { depth: 0, target, cost: 0, state: State::Open };
        Self { branches: Vec::from_iter(Target::start(game, 0).map(start)), shelf: Shelf::default() }
    }

    pub fn start(&self) -> Option<&Target> {
        self.branches.first().map(|start| &start.target)
    }

    /// The open leaves, each with its place in the tree.
    pub fn open(&self) -> impl Iterator<Item = (usize, Errand)> {
        // `spent` adds up the branches so far. Each line on the way down has its place, and `spent` as it began.
        let (mut above, mut spent) = (Vec::<(usize, u64)>::new(), 0_u64);
        self.branches.iter().enumerate().filter_map(move |(place, branch)| {
            above.truncate(branch.depth);
            let (line, before) = above.last().copied().unwrap_or_default();
            let invested = spent - before;
            if matches!(branch.state, State::Followed { .. }) {
                above.push((place, spent.saturating_add(branch.cost)));
            }
            spent = spent.saturating_add(branch.weight());
            let errand = || Errand { target: branch.target.clone(), line, spent: branch.cost, invested };
            matches!(branch.state, State::Open).then(|| (place, errand()))
        })
    }

    /// Each report comes with the place of its leaf, and its part.
    pub fn take_in(&mut self, game: &Game, reports: Vec<(usize, usize, Report)>) -> Changes {
        let mut reports =
            BTreeMap::from_iter(reports.into_iter().map(|(leaf, part, report)| (leaf, (part, report))));
        let mut grown = Vec::new();
        for (place, mut branch) in std::mem::take(&mut self.branches).into_iter().enumerate() {
            let Some((part, Report { target, cost, attacked })) = reports.remove(&place) else {
                grown.push(branch);
                continue;
            };
            (branch.target, branch.cost) = (target, branch.cost.saturating_add(cost));
            match attacked {
                Attacked::Won(capture_by) => {
                    grown.push(Branch { state: State::Won { part, capture_by }, ..branch })
                }
                Attacked::Foiled => {
                    self.shelf.note_as_foiled(&branch.target);
                    grown.push(Branch { state: State::Foiled, ..branch });
                }
                Attacked::PutDown(stages) => branch.graft(stages, part, &mut grown),
            }
        }
        self.settle(game, grown)
    }

    /// Becomes the tree of `branches`, after it has dealt with the foiled ones from the bottom up.
    fn settle(&mut self, game: &Game, branches: Vec<Branch>) -> Changes {
        let (mut changes, mut above) = (Changes::default(), Vec::new());
        for branch in branches.into_iter().map(Some).chain([None]) {
            let depth = branch.as_ref().map_or(0, |branch| branch.depth).min(above.len());
            above.drain(depth..).rev().for_each(|place| self.settle_the_last(game, place, &mut changes));
            if matches!(branch, Some(Branch { state: State::Followed { .. }, .. })) {
                above.push(self.branches.len());
            }
            self.branches.extend(branch);
        }
        if let [start @ Branch { state: State::Foiled, .. }] = &mut self.branches[..]
            && let Some(target) = start.target.again(game, 0, 0)
        {
            (start.target, start.state) = (target, State::Open);
        }
        changes
    }

    /// Deals with the foiled replies to the line at `place`, under which are all later branches.
    fn settle_the_last(&mut self, game: &Game, place: usize, changes: &mut Changes) {
        let (mut invested, mut retried, mut culprit) = (self.branches[place].invested(), 0, None);
        for branch in &mut self.branches[place + 1..] {
            if matches!(branch.state, State::Foiled) {
                let Some(target) = branch.target.again(game, branch.cost, invested) else {
                    culprit = Some(branch.target.clone());
                    break;
                };
                (branch.target, branch.state) = (target, State::Open);
                retried += 1;
            }
            invested = invested.saturating_add(branch.weight());
        }
        let Some(culprit) = culprit else { return changes.retried += retried };
        changes.given_up += 1;
        self.shelf.add(&self.branches[place..]);
        let cost = weight(&self.branches[place..]);
        self.branches.truncate(place + 1);
        let own = &mut self.branches[place];
        (own.cost, own.state) = (cost, State::Open);
        if !own.target.pass_over(&culprit) {
            own.state = State::Foiled;
            self.shelf.note_as_foiled(&own.target);
        }
    }

    /// The round of the latest capture, if every leaf is won.
    pub fn capture_by(&self) -> Option<Round> {
        capture_by(&self.branches)
    }

    /// All the branches of the proof. A line comes after all that it leans on.
    fn proof(&self) -> impl Iterator<Item = &Branch> {
        let wins = self.shelf.behind(&self.branches).into_iter().chain([&self.branches[..]]);
        wins.flat_map(|win| win.iter().rev())
    }

    pub fn witnesses(&self) -> Vec<usize> {
        BTreeSet::from_iter(self.proof().filter_map(Branch::witness)).into_iter().collect()
    }

    /// The fixed lines of the proof, in an order in which they can be joined.
    pub fn lines(&self) -> impl Iterator<Item = (&Target, &[PackedTeam])> {
        self.proof().filter_map(|branch| match &branch.state {
            State::Followed { line, .. } => Some((&branch.target, &line[..])),
            _ => None,
        })
    }

    pub fn forget(&mut self, part: usize) {
        let parts = self.shelf.forget(part);
        let lost = self
            .branches
            .iter_mut()
            .filter(|branch| branch.witness().is_some_and(|part| parts.contains(&part)));
        lost.for_each(|branch| branch.state = State::Open);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_leaf_has_invested_in_it_only_what_the_harder_replies_to_its_line_have_cost() {
        let game = Game::load(concat!(env!("CARGO_MANIFEST_DIR"), "/instances/small-city.json")).unwrap();
        let followed = |invested| State::Followed { line: Vec::new(), caught_by: 1, invested };
        let won = || State::Won { part: 1, capture_by: 2 };
        let branches = [
            (0, 1, followed(2)),
            (1, 4, State::Open),
            (1, 8, followed(16)),
            (2, 32, won()),
            (2, 64, State::Open),
            (1, 128, State::Open),
            (1, 256, won()),
        ];
        let target = || Target::start(&game, 0).unwrap();
        let branches = branches.map(|(depth, cost, state)| Branch { depth, target: target(), cost, state });
        let tree = Tree { branches: branches.into(), shelf: Shelf::default() };
        let open = Vec::from_iter(tree.open().map(|(place, errand)| (place, errand.line, errand.invested)));
        assert_eq!(open, [(1, 0, 2), (4, 2, 16 + 32), (5, 0, 2 + 4 + 8 + 16 + 32 + 64)]);
    }
}
