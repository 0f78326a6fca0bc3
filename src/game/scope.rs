//! The rules under which a piece of reasoning is sound.
//!
//! Each bound, engine and form of proof has one [`Scope`], which lists the features that it can bear.
//! A new rule is a new [`Feature`], which no list has, so all of them refuse it until someone has
//! thought about each.

use super::{Game, Rules};
use crate::error::{Error, ErrorKind};

/// Something that a game has or lacks, and that an argument about it may depend on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Feature {
    HiddenRounds,
    Shows,
    NoLastRound,
    HiderPasses,
    SeekersPass,
    Blocking,
    BlackOnly,
    SeekersApart,
    SeekerTickets,
    VisibleTickets,
    BlackTickets,
    DoubleMoves,
    /// `turns` makes the last round depend on his double moves.
    UnevenEnd,
    Sight,
    LazySeekers,
    FlyingSeekers,
}

/// A set of features.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Scope(u32);

impl Scope {
    /// The ways to move that cost nothing and show nothing, in a game of no particular rounds.
    pub const BASIC: Self =
        Self(0).with(&[Feature::HiderPasses, Feature::SeekersPass, Feature::Blocking, Feature::BlackOnly]);

    /// Seekers who never learn anything.
    pub const BLIND: Self = Self::BASIC.with(&[
        Feature::HiddenRounds,
        Feature::NoLastRound,
        Feature::SeekersApart,
        Feature::SeekerTickets,
        Feature::LazySeekers,
        Feature::FlyingSeekers,
    ]);

    /// Any schedule, with any of the board game's rules. A new feature never joins this list.
    pub const BOARD_GAME: Self = Self::BASIC.with(&[
        Feature::HiddenRounds,
        Feature::NoLastRound,
        Feature::SeekersApart,
        Feature::SeekerTickets,
        Feature::Shows,
        Feature::VisibleTickets,
        Feature::BlackTickets,
        Feature::DoubleMoves,
    ]);

    /// The same, and the length of the printed game.
    pub const PRINTED: Self = Self::BOARD_GAME.with(&[Feature::UnevenEnd]);

    /// The same, and the variants of the papers on pursuit.
    pub const PUBLISHED: Self =
        Self::PRINTED.with(&[Feature::Sight, Feature::LazySeekers, Feature::FlyingSeekers]);

    /// Every rule, for work that knows the game only by the moves that `game` itself gives.
    pub const ANY: Self = Self(u32::MAX);

    pub const fn with(self, features: &[Feature]) -> Self {
        match features {
            [] => self,
            [first, rest @ ..] => Self(self.0 | 1 << *first as u32).with(rest),
        }
    }

    pub const fn without(self, features: &[Feature]) -> Self {
        Self(self.0 & !Self(0).with(features).0)
    }

    #[inline]
    pub fn admits(self, game: &Game) -> bool {
        game.features.0 & !self.0 == 0
    }

    /// Fails unless the scope admits the game, with words that say that `what` is not for it.
    pub fn require(self, game: &Game, what: &str) -> Result<(), String> {
        let beyond = features(game).filter(|&(feature, _)| self.with(&[feature]) != self);
        match beyond.map(|(_, words)| words).collect::<Vec<_>>()[..] {
            [] => Ok(()),
            ref words => Err(format!("{what} does not support {}", words.join(", "))),
        }
    }

    /// [`Scope::require`], as the refusal of a legal game.
    pub fn ensure(self, game: &Game, what: &str) -> Result<(), Error> {
        self.require(game, what).map_err(|cause| Error::new(cause).of_kind(ErrorKind::Unsupported))
    }

    /// Just the features that `game` has.
    pub(super) fn of(game: &Game) -> Self {
        features(game).fold(Self(0), |scope, (feature, _)| scope.with(&[feature]))
    }
}

/// The features that a game has, each in words.
fn features(game: &Game) -> impl Iterator<Item = (Feature, &'static str)> {
    // Every field is named, so a new rule does not compile until it has its line below.
    let Rules {
        hider_may_pass,
        seekers_may_pass,
        seekers_block,
        seekers_share,
        transport_visible,
        tickets: _,
        black_tickets,
        black_only,
        double_moves,
        turns: _,
        sight,
        seekers_moving,
        seekers_fly,
    } = game.rules();
    let schedule = game.schedule();
    let all = [
        (!schedule.always_shows(), Feature::HiddenRounds, "hidden rounds"),
        (!schedule.never_shows(), Feature::Shows, "shows"),
        (schedule.last().is_none(), Feature::NoLastRound, "a game with no last round"),
        (*hider_may_pass, Feature::HiderPasses, "`hider_may_pass`"),
        (*seekers_may_pass, Feature::SeekersPass, "`seekers_may_pass`"),
        (*seekers_block, Feature::Blocking, "`seekers_block`"),
        (!black_only.is_empty(), Feature::BlackOnly, "`black_only`"),
        (!seekers_share, Feature::SeekersApart, "`seekers_share: false`"),
        (*transport_visible, Feature::VisibleTickets, "`transport_visible`"),
        (game.purse_bits() > 0, Feature::SeekerTickets, "`tickets`"),
        (*black_tickets > 0, Feature::BlackTickets, "`black_tickets`"),
        (*double_moves > 0, Feature::DoubleMoves, "`double_moves`"),
        (game.ends_unevenly(), Feature::UnevenEnd, "`turns` with double moves"),
        (sight.is_some(), Feature::Sight, "`sight`"),
        (seekers_moving.is_some(), Feature::LazySeekers, "`seekers_moving`"),
        (*seekers_fly, Feature::FlyingSeekers, "`seekers_fly`"),
    ];
    all.into_iter().filter_map(|(present, feature, words)| present.then_some((feature, words)))
}
