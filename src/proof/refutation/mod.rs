//! A proof that seekers who see nothing cannot be sure of a capture by some round: landmarks that
//! narrow their plays, and an LRAT refutation of the CNF of the plays that are left.
//!
//! The CNF is rebuilt from the game and the checked steps, and never stored. `docs/refutations.md`
//! has the format and the argument.

mod cells;
pub(crate) mod clauses;
mod deduction;
mod encode;
mod facts;
mod lrat;
mod tracks;

use serde::{Deserialize, Serialize};

pub(crate) use cells::{Cell, Unrolled, Way};
pub(crate) use clauses::{Clauses, Literal};
pub(crate) use deduction::{Deduction, Landmark};
pub(crate) use encode::encode;
pub(crate) use facts::{Consequence, Facts};
pub(crate) use tracks::{Narrowing, Tracks};

use super::{Checked, Rejection, reject, scopes};
use crate::game::{Game, MAX_ROUNDS, Round};
use crate::limits::Budget;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Refutation {
    pub steps: Vec<Inference>,
    /// Empty if the steps alone show that the hider escapes.
    pub lrat: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(crate) enum Inference {
    /// Landmarks, each a round and vertices. They are numbered from 0 through the whole proof.
    Landmarks {
        /// A pinned landmark, whose cells are the cases of the argument.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        split: Option<usize>,
        sets: Vec<(Round, Vec<String>)>,
    },
    /// Disjoint landmarks of one round, one for each seeker.
    Pin(Vec<usize>),
}

/// Checks that no capture is certain by round `horizon`.
pub(crate) fn check(game: &Game, horizon: Round, refutation: &Refutation, budget: &Budget) -> Checked<()> {
    scopes::REFUTATION.require(game, "a `refutation`").map_err(Rejection::Wrong)?;
    if horizon as usize > MAX_ROUNDS {
        reject!("a `refutation` needs a last round");
    }
    let unrolled = Unrolled::new(game, horizon, usize::MAX, budget)?;
    let mut deduction = Deduction::new(&unrolled, budget)?;
    for (step, number) in refutation.steps.iter().zip(1_usize..) {
        budget.check()?;
        let taken = match step {
            Inference::Pin(numbers) => deduction.pin(numbers),
            Inference::Landmarks { split, sets } => {
                let claims: Checked<_> =
                    sets.iter().map(|(round, names)| landmark(&unrolled, *round, names)).collect();
                claims.and_then(|claims| deduction.prove(*split, claims))
            }
        };
        taken.map_err(|wrong| wrong.at(format!("step {number}")))?;
    }
    if deduction.facts.escapes() {
        return Ok(());
    }
    lrat::check(&encode(&unrolled, &deduction.facts.known, budget)?.0, &refutation.lrat, budget)
}

fn landmark(unrolled: &Unrolled, round: Round, names: &[String]) -> Checked<Landmark> {
    if round > unrolled.horizon {
        reject!("a landmark in round {round}, but the proof ends with round {}", unrolled.horizon);
    }
    let cell = |name: &String| match unrolled.find(round, name) {
        Some(cell) => Ok(cell),
        None => reject!("round {round}: no seeker can be on {name:?}"),
    };
    Ok(Landmark { round, cells: names.iter().map(cell).collect::<Checked<_>>()? })
}
