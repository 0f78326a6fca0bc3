//! What can be read from a workspace, in the game's own types, whatever the width of its sets.

use super::invariant::{self, Invariant};
use crate::game::{Bracket, Position, Round, Side, Team};
use crate::limits::{Budget, Halt, Meter, Stop};
use crate::proof::scopes;
use crate::solve::Technique;
use crate::solve::bounds::{AllShow, Permutation};
use crate::solve::engines::{Evidence, Workspace, beam, search};
use crate::solve::moves::Node;
use crate::solve::store::Store;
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
    /// The quickest win of which every later move is known.
    fn win(&self, position: &Position, budget: &Budget) -> Result<Option<Win>, Stop>;
    /// A win by `horizon`, for the position's own round. If it is left to a table, it is worked out now.
    fn win_by(&self, position: &Position, horizon: Round, budget: &Budget) -> Result<Option<Win>, Stop>;
    /// If the capture by `horizon` is left to an exact table, the symmetries that fold it.
    fn handover(&self, root: &Position, horizon: Round) -> Option<Vec<Permutation>>;
    /// Makes sure that [`Lookup::win`] has an ever quicker move all the way to that capture.
    fn write_out(&self, root: &Position, horizon: Round, budget: &Budget) -> Result<(), Stop>;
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

fn best_win<S: Set>(wins: &Store<S>, node: &Node<S>) -> Option<Win> {
    let won = wins.best_win(node)?;
    let known = Node { round: won.round, team: node.team.clone(), reserve: won.reserve, set: won.set };
    Some(Win { position: known.position(Side::Seekers), next: Team::from_slice(&won.next), needs: won.needs })
}

impl<S: Set> Workspace<S> {
    fn exact_all_show(&self) -> Option<&AllShow> {
        self.bounds.all_show.as_ref().filter(|_| scopes::EXACT_ALL_SHOW.admits(self.game()))
    }
}

impl<S: Set> Lookup for Workspace<S> {
    fn win(&self, position: &Position, budget: &Budget) -> Result<Option<Win>, Stop> {
        let node = self.moves.node(position);
        if let Some(table) = self.exact_all_show().filter(|table| table.is_whole())
            && let Some((next, needs)) = table.quickest_win(&self.moves, &node, &mut Meter::new(budget))?
        {
            let position = Position { round: self.game().phase(node.round), ..node.position(Side::Seekers) };
            return Ok(Some(Win { position, next, needs }));
        }
        Ok(best_win(&self.store, &node))
    }

    fn win_by(&self, position: &Position, horizon: Round, budget: &Budget) -> Result<Option<Win>, Stop> {
        let (node, left) = (self.moves.node(position), horizon - position.round);
        let in_time = |win: Option<Win>| {
            let win = win.filter(|win| win.needs <= left)?;
            Some(Win { position: Position { round: node.round, ..win.position }, ..win })
        };
        let known = || {
            let wins = [self.win(position, budget)?, best_win(self.handed_over(), &node)];
            Ok(wins.into_iter().filter_map(in_time).min_by_key(|win| win.needs))
        };
        match (known()?, self.exact_all_show().filter(|table| !table.is_whole())) {
            (None, Some(table)) if node.round == 0 => {
                let start = table.winning_move(&self.moves, &node, left, &mut Meter::new(budget))?;
                Ok(start.map(|next| Win { position: node.position(Side::Seekers), next, needs: left }))
            }
            (None, Some(_)) => Err(Stop::Memory),
            (None, None) if !self.bounds.segments.are_whole() => Err(Stop::Memory),
            (None, None) if self.hands_over(horizon) => {
                search::decide_or_hand_over(self, position, horizon, budget).and_then(|_| known())
            }
            (win, _) => Ok(win),
        }
    }

    fn handover(&self, root: &Position, horizon: Round) -> Option<Vec<Permutation>> {
        let stored = self.store.best_win(&self.moves.node(root));
        let has_a_table =
            self.hands_over(horizon) || self.uses(Technique::Handover) && self.exact_all_show().is_some();
        let is_needed = has_a_table && stored.is_none_or(|won| root.round + won.needs > horizon);
        self.bounds.folding().filter(|_| is_needed).map(|folding| folding.generators.clone())
    }

    fn write_out(&self, root: &Position, horizon: Round, budget: &Budget) -> Result<(), Stop> {
        if !self.bounds.segments.are_whole() || self.exact_all_show().is_some_and(|table| !table.is_whole()) {
            return Err(Stop::Memory);
        }
        if self.hands_over(horizon) { search::decide(self, root, horizon, budget).map(drop) } else { Ok(()) }
    }

    fn guess(&self, position: &Position, level: u32, budget: &Budget) -> Result<Team, Halt> {
        beam::guess(self, &self.moves.node(position), level, budget)
    }

    fn appeal(&self, position: &Position) -> u32 {
        self.bounds.appeal(&self.moves, &self.moves.node(position).set, &position.team)
    }

    fn decide(&self, position: &Position, horizon: Round, budget: &Budget) -> Result<Bracket, Stop> {
        search::decide_or_hand_over(self, position, horizon, budget)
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
            (Evidence::Traps, ..) => {
                let traps = self.bounds.traps.as_ref().map_or(1, |traps| traps.rounds().max(1));
                (self, Invariant { traps, ..Invariant::default() })
            }
            (Evidence::Relaxed, _, Some(relaxed)) => {
                (&**relaxed, invariant::extract(relaxed, &Self::relaxed_position(root), through, budget)?)
            }
            _ => (self, invariant::extract(self, root, through, budget)?),
        };
        let has_tables =
            invariant.all_show > 0 || !invariant.segments.is_empty() || !invariant.reserve_tables.is_empty();
        if let Some(folding) = workspace.bounds.folding().filter(|_| has_tables) {
            invariant.symmetries.clone_from(&folding.generators);
        }
        Ok(invariant)
    }
}
