//! The printed game from its map alone, where the team comes from a deal or from the first line of a log.

use std::cell::OnceCell;
use std::hash::{BuildHasher, RandomState};

use super::console;
use super::instance_args::InstanceArgs;
use crate::error::{Result, bail};
use crate::families::cards::{Edition, STATIONS};
use crate::game::instance::Contents;
use crate::game::{Game, Rules, SeekerStart, Setup};
use crate::graphs::Board;

/// Whose starts the cards decide.
#[derive(Clone, Copy, Default)]
pub(super) struct Dealt {
    /// The team is still to come, and the game's one seeker is a placeholder.
    pub team: bool,
    /// The hider holds one of his cards, since nobody has said where he starts.
    pub hider: bool,
}

/// The game of the arguments. Only with `deals` is the hider dealt a card.
pub(super) fn game(args: &InstanceArgs, contents: Contents, deals: bool) -> Result<(Game, Dealt)> {
    let flags = &args.overrides;
    let is_london = |board: &Board| board.len() == STATIONS && Edition::Of2013.stray_card(board).is_none();
    let (lacks_a_team, lacks_a_hider, is_printed) = match &contents {
        Contents::Graph(board) => (is_london(board), true, false),
        Contents::Instance(instance) => (
            is_london(&instance.setup.board) && instance.missing.contains(&"seekers"),
            instance.missing.contains(&"hider"),
            instance.setup.rules == Rules::printed(),
        ),
    };
    let lacks_a_team = lacks_a_team && flags.seekers.is_none() && flags.seekers_at.is_none();
    if !(lacks_a_team && flags.rules.as_ref().map_or(is_printed, |preset| preset == "printed")) {
        let game = playable(args.game(contents)?)?;
        let hint = "for the team of the printed game, use --rules printed";
        console::notes((lacks_a_team && flags.rules.as_deref() == Some("board-game")).then_some(hint));
        return Ok((game, Dealt::default()));
    }
    let mut args = args.clone();
    args.overrides.seekers = Some(1);
    let hider = deals && lacks_a_hider && flags.hider.is_none();
    if hider {
        args.overrides.hider = Some(Edition::Of2013.hiders_cards().join(","));
    }
    Ok((playable(args.game(contents)?)?, Dealt { team: true, hider }))
}

fn playable(game: Game) -> Result<Game> {
    crate::play::ensure_playable(&game).map(|()| game)
}

/// A seed that differs from run to run, and is short enough to type.
pub(super) fn fresh_seed() -> u64 {
    RandomState::new().hash_one(0) % 1_000_000
}

pub(super) fn with_team(game: &Game, seekers: SeekerStart) -> Result<Game> {
    Game::matched(Setup { seekers, ..game.setup().clone() })
}

/// One game for each size of team, whose seekers may start anywhere.
pub(super) struct Teams<'g> {
    game: &'g Game,
    by_size: Vec<OnceCell<Game>>,
}

impl<'g> Teams<'g> {
    pub fn new(game: &'g Game) -> Self {
        Self { game, by_size: vec![OnceCell::new(); STATIONS] }
    }

    pub fn of(&self, size: usize) -> Result<&Game> {
        let Some(place) = self.by_size.get(size).filter(|_| size > 0) else {
            bail!("expected the station of each detective, as in `seekers 13 26 29 34 50`");
        };
        let game = with_team(self.game, SeekerStart::Anywhere(size))?;
        Ok(place.get_or_init(|| game))
    }
}
