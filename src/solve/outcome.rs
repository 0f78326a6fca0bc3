//! What a solve returns.

use super::{Engine, PlayedRound};
use crate::game::{Bracket, Game, Side, Verdict};
use crate::limits::Stop;
use crate::proof::Certificate;

/// What is proved about a game.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Outcome {
    /// Who wins, and by which round. The next four fields say the same, piece by piece.
    pub verdict: Verdict,
    /// Who wins; `None` if a limit left that open. The hider wins when no capture is certain.
    pub winner: Option<Side>,
    /// The least round by which a capture is certain, if it is proved to be the least.
    pub capture_round: Option<u32>,
    /// A round by which a capture is proved.
    pub capture_by: Option<u32>,
    /// The last round by which it is proved that no capture can be forced.
    pub safe_through: Option<u32>,
    /// The engine that settled the winner, or else the one that was asked for.
    pub engine: Engine,
    /// The wall-clock time of the search.
    pub seconds: f64,
    /// Why the search, or the writing of its proof, ended before it had all that was asked for.
    pub stopped: Option<Stop>,
    /// The proof, if one was asked for, the winner is known, and the limits left room to write it.
    /// If they left room only for the seekers' half, it does not prove that the round is the least.
    pub certificate: Option<Certificate>,
    /// A line of best play from the start, if one was asked for and the winner is known. When the
    /// hider wins, it shows him outlasting one plausible pursuit, for at most 24 rounds.
    pub line: Vec<PlayedRound>,
}

impl Outcome {
    pub(crate) fn new(game: &Game, proved: Bracket, engine: Engine, seconds: f64) -> Self {
        Self {
            verdict: proved.verdict(),
            winner: proved.winner(),
            capture_round: proved.capture_round(),
            capture_by: proved.capture_by(),
            safe_through: proved.safe_through(game.schedule().last()),
            engine,
            seconds,
            stopped: None,
            certificate: None,
            line: Vec::new(),
        }
    }
}
