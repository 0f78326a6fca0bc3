//! What was found under the lines that were given up.
//!
//! On another try the beam may propose the same line again, and one search would then have most of its
//! replies in its store. So a part that attacks such a position gets a *loan*: the captures that were proved under
//! it, which it takes on trust, and what they cost. Its proofs are whole only together with theirs.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::branch::{Branch, State, capture_by, replies_in, weight};
use crate::solve::errands::{Loan, Packed, PackedTeam, Target};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Shelf {
    /// By the position in which they were played.
    lines: BTreeMap<Packed, Vec<OldLine>>,
    /// The last effort with which each position was foiled.
    foiled: BTreeMap<Packed, Target>,
    /// Each is a reply that is won, with all under it. It leans only on earlier ones, and is empty if it was lost.
    wins: Vec<Vec<Branch>>,
    /// The wins that each part was lent.
    lent: BTreeMap<usize, BTreeSet<usize>>,
}

#[derive(Serialize, Deserialize)]
struct OldLine {
    target: Target,
    line: Vec<PackedTeam>,
    invested: u64,
    wins: Vec<usize>,
    /// The replies that were begun and not won.
    others: Vec<Packed>,
}

impl Shelf {
    /// Takes in a line that is given up, with all the branches under it.
    pub fn add(&mut self, branches: &[Branch]) {
        let mut waiting = vec![branches];
        while let Some((own, under)) = waiting.pop().and_then(<[Branch]>::split_first) {
            let State::Followed { line, invested, .. } = &own.state else { continue };
            let (target, line) = (own.target.clone(), line.clone());
            let mut old = OldLine { target, line, invested: *invested, wins: Vec::new(), others: Vec::new() };
            for reply in replies_in(under) {
                if capture_by(reply).is_some() {
                    old.invested = old.invested.saturating_add(weight(reply));
                    old.wins.push(self.wins.len());
                    self.wins.push(reply.to_vec());
                } else if reply.len() > 1 || reply[0].cost > 0 {
                    old.others.push(reply[0].target.position().clone());
                    waiting.push(reply);
                }
            }
            let lines = self.lines.entry(own.target.position().clone()).or_default();
            // The new cost has the old one in it.
            lines
                .iter_mut()
                .filter(|earlier| earlier.line == old.line)
                .for_each(|earlier| earlier.invested = 0);
            lines.push(old);
        }
    }

    pub fn note_as_foiled(&mut self, target: &Target) {
        self.foiled.insert(target.position().clone(), target.clone());
    }

    /// All that lies under the positions which `part` will attack.
    pub fn lend<'t>(&mut self, part: usize, targets: impl Iterator<Item = &'t Target>) -> Loan {
        let (mut loan, mut wins) = (Loan::default(), BTreeMap::new());
        let (mut waiting, mut seen) = (Vec::from_iter(targets.map(Target::position)), BTreeSet::new());
        while let Some(position) = waiting.pop() {
            for old in self.lines.get(position).into_iter().flatten() {
                loan.lines
                    .extend((old.invested > 0).then(|| (old.target.clone(), old.line.clone(), old.invested)));
                for (&number, win) in
                    old.wins.iter().filter_map(|number| Some((number, self.wins.get(*number)?)))
                {
                    if let Some(round) = capture_by(win) {
                        let best = wins.entry(win[0].target.position()).or_insert((round, number));
                        *best = (round, number).min(*best);
                    }
                }
                for other in old.others.iter().filter(|&other| seen.insert(other)) {
                    loan.foiled.extend(self.foiled.get(other).cloned());
                    waiting.push(other);
                }
            }
        }
        loan.wins = wins.iter().map(|(&position, &(round, _))| (position.clone(), round)).collect();
        if !wins.is_empty() {
            self.lent.insert(part, wins.into_values().map(|(_, number)| number).collect());
        }
        loan
    }

    /// The wins that the proofs of `branches` may lean on, each after those that it leans on itself.
    pub fn behind<'a>(&'a self, branches: &'a [Branch]) -> Vec<&'a [Branch]> {
        let (mut waiting, mut parts, mut wins) = (vec![branches], BTreeSet::new(), BTreeMap::new());
        while let Some(branches) = waiting.pop() {
            let new = branches.iter().filter_map(Branch::witness).filter(|&part| parts.insert(part));
            for &number in new.filter_map(|part| self.lent.get(&part)).flatten() {
                let win = self.wins.get(number).map_or(&[][..], Vec::as_slice);
                waiting.extend(wins.insert(number, win).is_none().then_some(win));
            }
        }
        wins.into_values().collect()
    }

    /// Drops the wins that lean on `part`, and returns it with all the parts that were lent one of them.
    pub fn forget(&mut self, part: usize) -> BTreeSet<usize> {
        let mut parts = BTreeSet::from([part]);
        for (number, win) in self.wins.iter_mut().enumerate() {
            if win.iter().filter_map(Branch::witness).any(|part| parts.contains(&part)) {
                win.clear();
                parts.extend(
                    self.lent.iter().filter(|(_, wins)| wins.contains(&number)).map(|(&part, _)| part),
                );
            }
        }
        parts
    }
}
