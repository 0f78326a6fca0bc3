//! A proof that seekers who see nothing cannot be sure of a capture by some round: landmarks that
//! narrow their plays, and an LRAT refutation of the CNF of the plays that are left.
//!
//! The CNF is rebuilt from the game and the checked steps, and never stored. `docs/refutations.md`
//! has the format and the argument.

pub(crate) mod cells;
pub(crate) mod clauses;
mod deduction;
mod encode;
mod facts;
mod lrat;
pub(crate) mod tracks;

use serde::{Deserialize, Serialize};

pub(crate) use cells::{Cell, Unrolled, Way, poll};
pub(crate) use clauses::Clauses;
pub(crate) use deduction::{Deduction, Landmark};
pub(crate) use encode::encode;
pub(crate) use facts::{Consequence, Facts};
pub(crate) use tracks::Narrowing;

use crate::game::{Game, Round};
use crate::limits::{Budget, Stop};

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

/// Checks that no capture is certain by round `horizon`. The inner error says why the proof is wrong.
pub(crate) fn check(
    game: &Game,
    horizon: Round,
    refutation: &Refutation,
    budget: &Budget,
) -> Result<Result<(), String>, Stop> {
    if !game.is_blind() || !game.seekers_are_simple() {
        return Ok(Err("a refutation needs seekers who see nothing, may share and have no tickets".into()));
    } else if !game.schedule().reaches(horizon) {
        return Ok(Err(format!("the game has no round {horizon}")));
    }
    let unrolled = Unrolled::new(game, horizon, usize::MAX, budget)?;
    let mut deduction = Deduction::new(&unrolled, budget)?;
    for (step, number) in refutation.steps.iter().zip(1_usize..) {
        budget.check()?;
        if let Err(flaw) = take(step, &mut deduction)? {
            return Ok(Err(format!("step {number}: {flaw}")));
        }
    }
    if deduction.facts.escapes() {
        return Ok(Ok(()));
    }
    let (cnf, _) = encode(&unrolled, deduction.facts.known(), budget)?;
    lrat::check(&cnf, &refutation.lrat, budget)
}

fn take(step: &Inference, deduction: &mut Deduction) -> Result<Result<(), String>, Stop> {
    match step {
        Inference::Pin(numbers) => deduction.pin(numbers),
        Inference::Landmarks { split, sets } => {
            match sets
                .iter()
                .map(|(round, names)| landmark(deduction.facts.unrolled, *round, names))
                .collect()
            {
                Ok(claims) => deduction.prove(*split, claims),
                Err(flaw) => Ok(Err(flaw)),
            }
        }
    }
}

fn landmark(unrolled: &Unrolled, round: Round, names: &[String]) -> Result<Landmark, String> {
    if round > unrolled.horizon {
        return Err(format!(
            "a landmark in round {round}, but the proof ends with round {}",
            unrolled.horizon
        ));
    }
    let cell = |name: &String| {
        unrolled.find(round, name).ok_or_else(|| format!("round {round}: no seeker can be on {name:?}"))
    };
    Ok(Landmark { round, cells: names.iter().map(cell).collect::<Result<_, _>>()? })
}
