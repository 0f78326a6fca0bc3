//! What to ask of the solver.

use std::fmt;

/// A way to solve a game.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Engine {
    /// Every engine that suits the game, in turns, sharing what they prove
    #[default]
    Auto,
    /// The subset construction with no pruning: the reference
    Plain,
    /// Exact depth-first search over beliefs, with bounds
    Search,
    /// Retrograde analysis: exact when every round is shown, else it proves the hider's wins only
    Table,
    /// Beam search: it proves the seekers' wins only
    Beam,
    /// CaDiCaL, for seekers who see nothing, share and have no tickets
    Sat,
    /// A fixed point over antichains, for games with no last round
    Fixpoint,
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// Something that `auto` does for speed alone, and that can be switched off to measure its worth.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Technique {
    Beam,
    Cores,
    Counting,
    Handover,
    Haunts,
    Leaders,
    Opening,
    Pace,
    Relaxation,
    Reserve,
    Sat,
    Segments,
    Strays,
    Symmetry,
    Table,
    Traps,
    Walks,
}

/// What [`solve`](crate::solve) should find out, and how.
///
/// ```
/// let options = sy::Options::new().engine(sy::Engine::Plain).certificate(true);
/// ```
#[derive(Debug, Clone, Default)]
pub struct Options {
    pub(crate) engine: Engine,
    pub(crate) decide: bool,
    pub(crate) certificate: bool,
    pub(crate) line: bool,
    /// Whether the line may end as soon as it would cost something.
    pub(crate) is_line_brief: bool,
    pub(crate) without: Vec<Technique>,
}

impl Options {
    /// The winner and the least capture round, by [`Engine::Auto`], with no certificate and no line of play.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this engine.
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Asks only who wins, which is often far quicker than the least capture round.
    #[must_use]
    pub fn decide(self, decide: bool) -> Self {
        Self { decide, ..self }
    }

    /// Asks for a [`Certificate`](crate::Certificate) of the answer.
    #[must_use]
    pub fn certificate(self, certificate: bool) -> Self {
        Self { certificate, ..self }
    }

    /// Asks for a [line](crate::Outcome::line) of best play.
    #[must_use]
    pub fn line(self, line: bool) -> Self {
        Self { line, is_line_brief: false, ..self }
    }

    /// Asks for as much of that line as costs next to no time or memory. In a small game that is all of it.
    #[must_use]
    pub fn brief_line(self) -> Self {
        Self { line: true, is_line_brief: true, ..self }
    }
}
