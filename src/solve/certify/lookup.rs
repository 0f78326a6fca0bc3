//! What can be read from a workspace, in the game's own types, whatever the width of its sets.

use super::invariant::{self, Invariant};
use crate::game::{Bracket, Position, Round, Side, Team};
use crate::limits::{Budget, Halt, Meter, Stop};
use crate::solve::bounds::ALL_SHOW_IS_EXACT;
use crate::solve::engines::{Evidence, Workspace, beam, search};
use crate::solve::moves::Node;
use crate::subset::Set;

/// A winning move. It also wins every position that `position` dominates.
pub(crate) struct Win {
    pub position: Position,
    /// Slot by slot of `position.team`.
    pub next: Team,
    /// The rounds after this one that the capture may take.
    pub needs: Round,
}

/// Each position has the seekers to move, and a team comes slot by slot of the sorted one.
pub(in crate::solve) trait Lookup {
    /// The quickest win that is known.
    fn win(&self, position: &Position, budget: &Budget) -> Result<Option<Win>, Stop>;
    /// A good move with no promise. Each `level` looks more widely.
    fn guess(&self, position: &Position, level: u32, budget: &Budget) -> Result<Team, Halt>;
    /// How good a position looks for the hider.
    fn appeal(&self, position: &Position) -> u32;
    /// Decides by search whether the seekers can be sure of a capture by `horizon`.
    fn decide(&self, position: &Position, horizon: Round, budget: &Budget) -> Result<Bracket, Stop>;
    /// The proof that the hider survives `through`, which `evidence` says was found.
    fn invariant(
        &self,
        root: &Position,
        through: Round,
        evidence: &Evidence,
        budget: &Budget,
    ) -> Result<Invariant, Halt>;
}

impl<S: Set> Lookup for Workspace<S> {
    fn win(&self, position: &Position, budget: &Budget) -> Result<Option<Win>, Stop> {
        let node = self.moves.node(position);
        if let Some(table) = self.bounds.all_show.as_ref().filter(|_| ALL_SHOW_IS_EXACT.admits(self.game()))
            && let Some((next, needs)) = table.quickest_win(&self.moves, &node, &mut Meter::new(budget))?
        {
            let position = Position { round: self.game().phase(node.round), ..node.position(Side::Seekers) };
            return Ok(Some(Win { position, next, needs }));
        }
        Ok(self.store.best_win(&node).map(|won| {
            let node = Node { round: won.round, team: node.team, reserve: won.reserve, set: won.set };
            Win {
                position: node.position(Side::Seekers),
                next: Team::from_slice(&won.next),
                needs: won.needs,
            }
        }))
    }

    fn guess(&self, position: &Position, level: u32, budget: &Budget) -> Result<Team, Halt> {
        beam::guess(self, &self.moves.node(position), level, budget)
    }

    fn appeal(&self, position: &Position) -> u32 {
        self.bounds.appeal(&self.moves, &self.moves.node(position).set, &position.team)
    }

    fn decide(&self, position: &Position, horizon: Round, budget: &Budget) -> Result<Bracket, Stop> {
        search::decide(self, position, horizon, budget)
    }

    fn invariant(
        &self,
        root: &Position,
        through: Round,
        evidence: &Evidence,
        budget: &Budget,
    ) -> Result<Invariant, Halt> {
        let (workspace, mut invariant) = match (evidence, &self.bounds.all_show, &self.relaxed) {
            (Evidence::AllShow, Some(table), _) => {
                (self, Invariant { all_show: table.rounds().max(1), ..Invariant::default() })
            }
            (Evidence::Relaxed, _, Some(relaxed)) => {
                (&**relaxed, invariant::extract(relaxed, &Self::relaxed_position(root), through, budget)?)
            }
            _ => (self, invariant::extract(self, root, through, budget)?),
        };
        let has_tables = invariant.all_show > 0 || !invariant.segments.is_empty();
        if let Some(folding) = workspace.bounds.folding().filter(|_| has_tables) {
            invariant.symmetries.clone_from(&folding.generators);
        }
        Ok(invariant)
    }
}
