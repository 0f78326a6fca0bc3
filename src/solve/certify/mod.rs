//! Writes up what is proved: as a certificate, as a line of play, or as one move.
//!
//! Whatever a proof should have left in the workspace and has not is a fault, and is reported as one.

mod invariant;
mod line;
mod lookup;
mod strategy;

pub use line::PlayedRound;

pub(super) use lookup::Lookup;

use super::engines::Evidence;
use crate::game::{Bracket, FOREVER, Game, Position, Round, Side};
use crate::limits::{Budget, Halt, Stop, Work, unless_failed};
use crate::proof::certificate::{Document, Escape, Fact, Handover, Pace};
use crate::proof::numbering::Numbering;
use crate::proof::{Certificate, scopes};
use invariant::Invariant;
use lookup::Win;

/// A solver's findings about its root, and the workspace that holds their proofs.
pub(crate) struct Certifier<'a> {
    game: &'a Game,
    root: &'a Position,
    proved: Bracket,
    evidence: &'a Evidence,
    lookup: &'a dyn Lookup,
}

/// The work within which a strategy that a table holds is written out in full. That makes a few megabytes.
const WRITING_OUT: Work = 1_000_000_000;

fn hole(position: &Position, what: &str) -> Halt {
    Halt::fault(format_args!("the seekers' strategy has {what} for a position in round {}", position.round))
}

impl<'a> Certifier<'a> {
    pub(super) fn new(
        game: &'a Game,
        root: &'a Position,
        proved: Bracket,
        evidence: &'a Evidence,
        lookup: &'a dyn Lookup,
    ) -> Self {
        Self { game, root, proved, evidence, lookup }
    }

    /// How good a position looks for the hider.
    pub fn appeal(&self, position: &Position) -> u32 {
        self.lookup.appeal(position)
    }

    /// The proof of who wins from the start, which must be known, and of the least capture round if
    /// that is. If a limit leaves room only for the capture, the proof comes with that limit.
    pub fn certificate(&self, budget: &Budget) -> Result<(Certificate, Option<Stop>), Halt> {
        self.certificate_within(WRITING_OUT, budget)
    }

    /// [`Certifier::certificate`]. Where a table has won, the strategy gets `effort` to be written out, and
    /// else hands over to the table.
    pub fn certificate_within(
        &self,
        effort: Work,
        budget: &Budget,
    ) -> Result<(Certificate, Option<Stop>), Halt> {
        scopes::CERTIFICATE.require(self.game, "a certificate").map_err(Halt::fault)?;
        let (mut lists, mut stopped) = (Numbering::new(self.game), None);
        let Some(capture_by) = self.proved.capture_by() else {
            let escape = Some(self.escape(&mut lists, budget)?);
            return Ok((lists.finish(Document { escape, ..Document::new(Side::Hider) }), None));
        };
        let mut document = Document { capture_by: Some(capture_by), ..Document::new(Side::Seekers) };
        let handover =
            self.lookup.handover(self.root, capture_by).filter(|_| !scopes::REFUTATION.admits(self.game));
        if scopes::REFUTATION.admits(self.game) {
            document.moves = Some(self.moves(budget)?);
        } else {
            let table = handover.as_ref().map(|maps| Handover {
                through: capture_by,
                symmetries: maps.iter().map(|map| lists.cycles(map)).collect(),
            });
            document.strategy = Some(self.strategy(table, &mut lists, budget)?);
        }
        if self.proved.capture_round() > Some(0) {
            match unless_failed(self.escape(&mut lists, budget))? {
                Ok(escape) => document.escape = Some(escape),
                Err(stop) => stopped = Some(stop),
            }
        }
        if handover.is_some() && effort > 0 {
            let budget = &budget.allowing(effort);
            let written = self.lookup.write_out(self.root, capture_by, budget).map_err(Halt::from);
            let whole = unless_failed(written.and_then(|()| self.strategy(None, &mut lists, budget)))?;
            document.strategy = whole.ok().or(document.strategy);
        }
        Ok((lists.finish(document), stopped))
    }

    /// The move from a position that play from the root has reached, if the root is proved to be won.
    fn win(&self, position: &Position, budget: &Budget) -> Result<Win, Halt> {
        let win = (position.round <= self.proved.latest)
            .then(|| self.lookup.win_by(position, self.proved.latest, budget));
        win.transpose()?.flatten().ok_or_else(|| hole(position, "no move"))
    }

    /// The hider's half of a certificate.
    fn escape(&self, lists: &mut Numbering, budget: &Budget) -> Result<Escape, Halt> {
        let (through, relaxed) =
            (self.proved.safe_through(self.game.last_round()), matches!(self.evidence, Evidence::Relaxed));
        let escape = Escape { through, relaxed, ..Escape::default() };
        if let Evidence::Refutation(proof) = self.evidence {
            let proof = proof.clone().ok_or_else(|| Halt::fault("the SAT refutation was not kept"))?;
            return Ok(Escape { refutation: Some(proof), ..escape });
        } else if let Evidence::Haunts(haunts) = self.evidence {
            return Ok(Escape {
                haunts: haunts
                    .iter()
                    .map(|(haunt, crowd)| (lists.vertices(haunt.iter().copied()), *crowd))
                    .collect(),
                ..escape
            });
        } else if let Evidence::Pace { order, bars, symmetries } = self.evidence {
            let pace = Some(Pace { order: lists.vertices(order.iter().copied()), bars: bars.clone() });
            return Ok(Escape {
                pace,
                symmetries: symmetries.iter().map(|map| lists.cycles(map)).collect(),
                ..escape
            });
        }
        let through = through.unwrap_or(FOREVER);
        let Invariant { facts, all_show, traps, segments, reserve_tables, symmetries, regions } =
            self.lookup.invariant(self.root, through, self.evidence, budget)?;
        let symmetries = symmetries.iter().map(|map| lists.cycles(map)).collect();
        let regions = regions.into_iter().map(|region| lists.vertices(region)).collect();
        let fact = |(position, survives): (Position, Round)| Fact {
            round: position.round,
            survives: (survives != FOREVER).then_some(survives),
            at: lists.vertices(position.team.iter().map(|seeker| seeker.at())),
            tickets: lists.purses(position.team.iter().copied().filter(|_| !relaxed)),
            black: position.reserve.black,
            doubles: position.reserve.doubles,
            belief: lists.vertices(position.belief),
        };
        let facts = facts.into_iter().map(fact).collect();
        let [all_show, traps] = [all_show, traps].map(|rounds| rounds.min(through.max(1)));
        Ok(Escape { all_show, traps, segments, reserve_tables, symmetries, regions, facts, ..escape })
    }
}
