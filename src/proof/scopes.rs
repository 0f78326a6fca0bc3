//! The rules under which each form of proof is sound. The checker refuses a proof outside its scope,
//! and the solver does not look for one there. Each file says why its check holds within it.
//!
//! A bound that gives every seeker its step holds against lazy seekers too. One that always shows the hider
//! holds under `sight`, but one that hides him for a round does not. Seekers who fly catch a hider who is
//! shown, and have every walk in reach, so no table or walk is tried against them.

use crate::game::Feature::{
    BlackTickets, DoubleMoves, FlyingSeekers, HiddenRounds, LazySeekers, NoLastRound, SeekerTickets,
    SeekersApart, Shows, Sight, UnevenEnd, VisibleTickets,
};
use crate::game::{Game, Scope};

/// Format 1 has words for what the seekers see under these rules, and its invariants hold under them.
pub(crate) const CERTIFICATE: Scope = Scope::PUBLISHED;
pub(crate) const MOVES: Scope =
    Scope::PUBLISHED.without(&[SeekersApart, SeekerTickets, BlackTickets, DoubleMoves, UnevenEnd]);
pub(crate) const RELAXED: Scope = Scope::PRINTED;
pub(crate) const WALKS: Scope = Scope::PRINTED.with(&[Sight, LazySeekers]);
pub(crate) const ALL_SHOW: Scope = Scope::PRINTED.with(&[Sight, LazySeekers]);
pub(crate) const SEGMENTS: Scope = Scope::PRINTED.with(&[LazySeekers]);
pub(crate) const RESERVE_TABLES: Scope = Scope::PRINTED.with(&[LazySeekers]);
/// The games of which the all-show table is the value, and not just a bound.
pub(crate) const EXACT_ALL_SHOW: Scope =
    Scope::BASIC.with(&[Shows, NoLastRound, VisibleTickets, Sight, LazySeekers]);
/// The games of which a segment table that hides all that the schedule hides is the value.
pub(crate) const EXACT_SEGMENTS: Scope =
    Scope::BASIC.with(&[HiddenRounds, Shows, NoLastRound, VisibleTickets]);
pub(crate) const REGIONS: Scope = Scope::BLIND;
pub(crate) const PACE: Scope = Scope::BLIND;
/// Also the games in which a list of moves is all that a strategy can be.
pub(crate) const REFUTATION: Scope =
    Scope::BASIC.with(&[HiddenRounds, NoLastRound, LazySeekers, FlyingSeekers]);

/// Whether the steps that stray are skipped. The limits on size keep the sets for all vertices small and quick.
pub(crate) fn may_skip_strays(game: &Game) -> bool {
    let (board, scope) = (game.board(), Scope::PRINTED.without(&[SeekersApart, SeekerTickets]));
    scope.admits(game) && board.is_directed() && board.len() <= 1 << 12 && board.edges().len() <= 1 << 14
}
