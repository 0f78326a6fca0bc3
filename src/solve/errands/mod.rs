//! The pieces of a solve that can be sent to another machine, in types that files can hold: attacks on the
//! hider's replies, and passes over a table.

mod attacks;
mod passes;
mod programs;

pub(crate) use attacks::{Attacked, Attacks, Loan, Stage, Target};
pub(crate) use passes::{Passes, Question, Tables};
pub(crate) use programs::Workshop;

pub(crate) use super::bounds::{Layout, Pass, Share, Sheets};
pub(crate) use super::records::{Packed, PackedTeam};

use super::engines::Evidence;
use crate::game::Bracket;

/// What is proved about the start, and where the workspace has the hider's side of that.
pub(crate) struct Judgement {
    pub(super) proved: Bracket,
    pub(super) evidence: Evidence,
}

impl Judgement {
    /// What the store and the bounds prove.
    pub fn stored(proved: Bracket) -> Self {
        Self { proved, evidence: Evidence::Invariant }
    }
}
