//! The pictures of `sy draw`, as SVG.
//!
//! ```
//! let game = sy::families::fork(3, 5)?;
//! let outcome = sy::solve(&game, &sy::Options::new().line(true), &sy::Limits::new())?;
//! assert!(sy::pictures::best_play(&game, &outcome)?.contains("<svg"));
//! # Ok::<(), sy::Error>(())
//! ```

use crate::chance::Chance;
use crate::error::Result;
use crate::game::Game;
use crate::solve::Outcome;
use crate::view::picture::{Layout, Map, Plan, Sheet, panels};

fn draw(game: &Game, sheet: impl FnOnce(String) -> Result<Sheet>) -> Result<String> {
    let map = Map::new(game.board(), Plan::for_game(game, Layout::Auto), &mut Vec::new())?;
    Ok(sheet(game.name().unwrap_or_default().into())?.svg(&map))
}

/// The board with both sides at their starts.
///
/// # Errors
/// If the board has more than 1,000 vertices or 5,000 edges.
pub fn start(game: &Game) -> Result<String> {
    draw(game, |title| Ok(panels::start(title, game)))
}

/// The line of an outcome of `game` as a strip of rounds, or with no line the [`start`].
///
/// # Errors
/// As for [`start`].
pub fn best_play(game: &Game, outcome: &Outcome) -> Result<String> {
    let strip = |title| panels::strip(title, game, outcome, &[], &mut Vec::new());
    if outcome.line.is_empty() { start(game) } else { draw(game, strip) }
}

/// The same for a chance, shaded where the hider is likely to be.
///
/// # Errors
/// As for [`start`].
pub fn mixed_play(game: &Game, chance: &Chance) -> Result<String> {
    let strip = |title| panels::shaded_strip(title, game, chance, &[], &mut Vec::new());
    if chance.line.is_empty() { start(game) } else { draw(game, strip) }
}
