//! The tables, one pass at a time, and what their first layers say about the start.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Judgement;
use super::programs::Program;
use crate::error::Error;
use crate::game::{Bracket, FOREVER, Game, MAX_ROUNDS, Reserve, Round};
use crate::limits::{Budget, Halt, Meter, Stop, Work};
use crate::proof::certificate::{Cut, ReservePlan};
use crate::proof::scopes;
use crate::solve::bounds::{AllShow, Pass, Share, Sheets};
use crate::solve::engines::reserve::{WAY_IN, gets_in};
use crate::solve::engines::{Evidence, Workspace, search};
use crate::subset::Set;

/// The tables of a game.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Tables {
    /// The weakest first.
    pub programs: Vec<Program>,
    /// The sheets of a layer, and its cells, which may be far too many.
    pub sheets: usize,
    pub cells: f64,
    /// A digest of where a layer keeps what. Jobs can share layers only if they agree on it.
    pub numbering: [u8; 32],
}

/// Who wins, by some layers of one table? Each layer has a round: the one after which the hider is to move,
/// or in the all-show table the number that he survives.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Question {
    /// Where the table is exact, it is asked only if one round fewer has brought no capture.
    AllShow {
        round: Round,
        is_settled: bool,
    },
    Segments {
        cut: Cut,
        rounds: Vec<Round>,
    },
    Reserve {
        plan: ReservePlan,
        rounds: Vec<Round>,
    },
}

impl Question {
    fn rounds(&self) -> &[Round] {
        match self {
            Self::AllShow { round, .. } => std::slice::from_ref(round),
            Self::Segments { rounds, .. } | Self::Reserve { rounds, .. } => rounds,
        }
    }

    fn suits(&self, game: &Game) -> bool {
        let (is_allowed, last) = match self {
            Self::AllShow { .. } => (scopes::ALL_SHOW.admits(game), MAX_ROUNDS as Round),
            Self::Segments { cut, .. } => (cut.allowed(game).is_ok(), cut.through),
            Self::Reserve { plan, .. } => {
                (plan.allowed(game).is_ok(), game.last_round_with(Reserve::default()))
            }
        };
        is_allowed && self.rounds().iter().all(|&round| round <= last)
    }
}

pub(crate) trait Passes {
    fn tables(&mut self, budget: &Budget) -> Result<Tables, Stop>;
    /// See [`Pass::run`].
    fn run(
        &mut self,
        pass: Pass,
        share: Share,
        sheets: &mut dyn Sheets,
        budget: &Budget,
    ) -> Result<Work, Halt>;
    /// The inputs are the layers of the question's rounds.
    fn judge(
        &mut self,
        question: &Question,
        sheets: &mut dyn Sheets,
        budget: &Budget,
    ) -> Result<Judgement, Halt>;
}

fn unsuited() -> Halt {
    Error::new("the table of this job is not one of its game").into()
}

impl<S: Set> Passes for Workspace<S> {
    fn tables(&mut self, budget: &Budget) -> Result<Tables, Stop> {
        let folding = self.bounds.fold(&self.moves, &budget.with_threads(1))?;
        let hasher = folding
            .numbering()
            .fold(Sha256::new(), |hasher, number| hasher.chain_update(number.to_le_bytes()));
        let (sheets, cells, numbering) = (folding.anchors().len(), folding.cells, hasher.finalize().into());
        let programs = Program::all(&self.moves, self.bounds.folding_keeps_black_moves(&self.moves));
        Ok(Tables { programs, sheets, cells, numbering })
    }

    fn run(
        &mut self,
        pass: Pass,
        share: Share,
        sheets: &mut dyn Sheets,
        budget: &Budget,
    ) -> Result<Work, Halt> {
        let suits = match pass {
            Pass::Hidden(span) => {
                (1..=64).contains(&span.rounds) && Cut { through: 0, stretch: 1 }.allowed(self.game()).is_ok()
            }
            Pass::Shown | Pass::Union { .. } => scopes::ALL_SHOW.admits(self.game()),
        };
        if !suits
            || sheets.inputs().is_empty()
            || share.index >= share.count
            || share.count > self.moves.vertices
        {
            return Err(unsuited());
        }
        let placings = self.bounds.placings(&self.moves, budget)?;
        pass.run((&placings, &self.moves), share, sheets, budget)
    }

    fn judge(
        &mut self,
        question: &Question,
        sheets: &mut dyn Sheets,
        budget: &Budget,
    ) -> Result<Judgement, Halt> {
        let (game, rounds) = (&self.game().clone(), question.rounds());
        if !question.suits(game) || rounds.len() != sheets.inputs().len() {
            return Err(unsuited());
        }
        let placings = self.bounds.placings(&self.moves, budget)?;
        let load = |(input, &round)| Ok((round, placings.load(input, sheets, budget)?));
        let mut layers = rounds.iter().enumerate().map(load).collect::<Result<Vec<_>, Halt>>()?;
        let (start, last) = (game.before_the_start(), game.last_round().unwrap_or(FOREVER));
        let (root, meter) = (self.moves.node(&start), &mut Meter::new(budget));
        let way_in = match question {
            &Question::AllShow { round, is_settled } => {
                let table = AllShow::adopted(placings, round, layers.swap_remove(0).1, is_settled);
                let proved = match self.bounds.all_show.insert(table).winning_move(
                    &self.moves,
                    &root,
                    round,
                    meter,
                )? {
                    None if is_settled || round >= game.last_round_with(start.reserve) => Bracket::NEVER,
                    None => Bracket::after(round),
                    Some(_) if scopes::EXACT_ALL_SHOW.admits(game) => Bracket::exactly(round),
                    Some(_) => Bracket::OPEN,
                };
                return Ok(Judgement { proved, evidence: Evidence::AllShow });
            }
            &Question::Segments { cut, .. } => {
                self.bounds.segments.adopt(placings, game, cut, layers);
                0
            }
            Question::Reserve { plan, .. } => {
                self.bounds.reserve.adopt(placings, game, plan.clone(), layers);
                WAY_IN
            }
        };
        Ok(Judgement::stored(match question {
            _ if gets_in(self, &root, last, way_in, meter)? => Bracket::NEVER,
            Question::Segments { cut, .. } if self.hands_over(cut.through) => {
                search::decide_or_hand_over(self, &start, cut.through, budget)?
            }
            _ => Bracket::OPEN,
        }))
    }
}
