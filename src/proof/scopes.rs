//! The rules under which each form of proof is sound. The checker refuses a proof outside its scope,
//! and the solver does not look for one there. Each file says why its check holds within it.

use crate::game::Feature::{
    BlackTickets, DoubleMoves, HiddenRounds, NoLastRound, SeekerTickets, SeekersApart, Shows, VisibleTickets,
};
use crate::game::Scope;

/// Format 1 has words for what the seekers see under these rules, and its invariants hold under them.
pub(crate) const CERTIFICATE: Scope = Scope::PRINTED;
pub(crate) const MOVES: Scope =
    Scope::BOARD_GAME.without(&[SeekersApart, SeekerTickets, BlackTickets, DoubleMoves]);
pub(crate) const RELAXED: Scope = Scope::PRINTED;
pub(crate) const WALKS: Scope = Scope::PRINTED;
pub(crate) const ALL_SHOW: Scope = Scope::PRINTED;
pub(crate) const SEGMENTS: Scope = Scope::PRINTED;
pub(crate) const RESERVE_TABLES: Scope = Scope::PRINTED;
/// The games of which a table that hides all that the schedule hides is the value, and not just a bound.
pub(crate) const EXACT_TABLES: Scope = Scope::BASIC.with(&[HiddenRounds, Shows, NoLastRound, VisibleTickets]);
pub(crate) const REGIONS: Scope = Scope::BLIND;
pub(crate) const PACE: Scope = Scope::BLIND;
/// Also the games in which a list of moves is all that a strategy can be.
pub(crate) const REFUTATION: Scope = Scope::BASIC.with(&[HiddenRounds, NoLastRound]);
