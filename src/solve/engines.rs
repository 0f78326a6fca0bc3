//! What the portfolio asks of the tuned engines, in the game's own types, whatever the width of set.

use serde::{Deserialize, Serialize};

use super::Technique;
use super::tuned::Solver;
use crate::game::{Game, Position, Round, Team};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};
use crate::proof::certificate::Cut;
use crate::subset::{Bits, Wide};

/// What an engine has proved about a position, in rounds of the schedule.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Finding {
    CaptureBy(Round),
    SafeThrough(Round),
    /// The engine did a piece of its work, and has more.
    Nothing,
}

/// A winning move. It also wins every position that `position` dominates.
pub(super) struct Plan {
    pub position: Position,
    /// Slot by slot of `position.team`.
    pub next: Team,
    /// The rounds after this one that the capture may take.
    pub needs: Round,
}

/// The hider's invariant: lost positions with the rounds that he survives after each, and the bounds
/// that they lean on.
#[derive(Default)]
pub(super) struct Invariant {
    pub facts: Vec<(Position, Round)>,
    pub all_show: Round,
    pub segments: Vec<Cut>,
    pub regions: Vec<Vec<Vertex>>,
}

/// One piece of the engines' memory. Vertices and purses are in the game's own numbering, so a
/// record means something only for the very game that made it. Files number the variants, so a
/// new one must come last.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Memory {
    /// The position, the rounds that the capture needs, and the next team.
    Won(Packed, Round, Vec<(Vertex, u64)>),
    /// The position, and the rounds that the hider survives.
    Lost(Packed, Round),
    /// The all-show table has this many rounds.
    Table(Round),
    Region(Vec<Vertex>),
    /// The beam has come to this level of effort.
    Effort(u32),
    Segments(Cut),
}

/// The round, the team, the black tickets, the double moves and the belief.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Packed(pub Round, pub Vec<(Vertex, u64)>, pub u32, pub u32, pub Vec<Vertex>);

/// Every `root` has the seekers to move; in round 0 they have yet to start. A `horizon` is a round
/// of the schedule, no earlier than the root's.
pub(super) trait Engines: Send + Sync {
    /// Decides exactly whether the seekers capture by `horizon`. See `search::solve` for `fuel`.
    fn search(
        &self,
        root: &Position,
        horizon: Round,
        fuel: &mut u64,
        budget: &Budget,
    ) -> Result<Finding, Stop>;
    /// One attempt to find a capture by `horizon`; each that fails makes the next try harder.
    fn chase(&mut self, root: &Position, horizon: Round, budget: &Budget) -> Result<Finding, Stop>;
    /// Decides a game with no last round. It goes on where it was stopped.
    fn fixpoint(&mut self, root: &Position, budget: &Budget) -> Result<Finding, Stop>;
    /// Takes the all-show table one round nearer to `horizon`.
    fn tabulate(&mut self, root: &Position, horizon: Round, budget: &Budget) -> Result<Finding, Stop>;
    /// Adds a segment table for `horizon`, with longer stretches than the last. It goes on where it
    /// was stopped.
    fn segment(&mut self, root: &Position, horizon: Round, budget: &Budget) -> Result<Finding, Stop>;
    /// Whether a segment table is the game's value for `horizon`, so that the search cannot go astray.
    fn segments_are_exact(&self, horizon: Round) -> bool;
    /// Measures one more region for the counting bound.
    fn count(&mut self, budget: &Budget) -> Result<Finding, Stop>;
    /// Forgets the effort and the assumptions that belonged to the last root.
    fn change_root(&mut self);

    /// A rough number of turns that the seekers have.
    fn branching(&self) -> f64;
    /// A rough number of seconds for one round of the all-show table on one thread.
    fn table_cost(&self) -> f64;
    /// The rounds of the all-show table that a checker must compute to know all that it knows.
    fn table_rounds(&self) -> Round;
    /// Whether the all-show table is the game's value, and not just a bound.
    fn table_is_exact(&self) -> bool;

    fn plan(&self, position: &Position, budget: &Budget) -> Result<Option<Plan>, Stop>;
    /// A good move with no promise, slot by slot of the sorted team.
    fn guess(&self, position: &Position, level: u32, budget: &Budget) -> Result<Team, Stop>;
    /// How good a position looks for the hider.
    fn appeal(&self, position: &Position) -> u32;
    /// Records a line of a blind game, if it captures, and returns the round of the capture.
    fn adopt(&self, root: &Position, line: &[Team], budget: &Budget) -> Result<Option<Round>, Stop>;
    /// The proof that the hider survives `through` from `root`, which must have been found.
    fn invariant(&self, root: &Position, through: Round, budget: &Budget) -> Result<Invariant, Stop>;

    fn add_won(&self, plan: &Plan);
    fn add_lost(&self, position: &Position, survives: Round);
    /// The number of placings about which something is known.
    fn known(&self) -> usize;
    fn export(&self, visit: &mut dyn FnMut(Memory) -> std::io::Result<()>) -> std::io::Result<()>;
    /// Takes a record back, and says whether it fits the game.
    fn import(&mut self, memory: Memory, budget: &Budget) -> Result<bool, Stop>;
}

/// The engines for the narrowest set that holds the board.
pub(super) fn for_game(
    game: &Game,
    without: &[Technique],
    budget: &Budget,
) -> Result<Box<dyn Engines>, Stop> {
    Ok(match game.board().len() {
        ..=64 => Box::new(Solver::<Bits<1>>::new(game, without, budget)?),
        65..=128 => Box::new(Solver::<Bits<2>>::new(game, without, budget)?),
        129..=256 => Box::new(Solver::<Bits<4>>::new(game, without, budget)?),
        257..=512 => Box::new(Solver::<Bits<8>>::new(game, without, budget)?),
        _ => Box::new(Solver::<Wide>::new(game, without, budget)?),
    })
}
