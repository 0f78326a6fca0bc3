//! The least number of seekers who win, for one graph after another.
//!
//! Teams are tried from none upwards, so no answer rests on more seekers being better: those who
//! may not share can stand in each other's way. Each team goes to a kernel for small graphs if one
//! takes it, and else to the general engines.

mod ascent;
mod blind;
mod filter;
pub(crate) mod ordered;
mod proofs;
mod shown;
mod sighted;
mod small;
mod tally;
mod teams;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

pub(crate) use filter::Condition;
pub(crate) use tally::{Class, Tally};

use crate::error::Result;
use crate::game::{Bracket, FOREVER, Game, HiderStart, Round, SeekerStart, Setup, Side};
use crate::graphs::{Board, Vertex};
use crate::limits::{Budget, Limits, Stop};
use ascent::Ascent;
use small::{KernelRules, Kernels};

/// What a board, or a solver on it, takes for each vertex and each edge.
const BOARD_BYTES: u64 = 40;

/// What is asked of each graph.
#[derive(Clone)]
pub(crate) struct Query {
    /// The game, but for its board and the size of its team.
    setup: Setup,
    /// Whether it asks about the team of `setup` alone.
    one_team: bool,
    /// Whether the capture round is wanted.
    with_round: bool,
    /// The time for each graph.
    time: Option<Duration>,
    kernel_rules: Option<KernelRules>,
}

impl Query {
    /// Unless `one_team`, the seekers choose their start: from the list in `setup` if it has one.
    pub fn new(mut setup: Setup, one_team: bool, with_round: bool, time: Option<Duration>) -> Self {
        if !one_team && matches!(setup.seekers, SeekerStart::At(_)) {
            setup.seekers = SeekerStart::Anywhere(0);
        }
        let kernel_rules =
            KernelRules::of(&setup).filter(|_| matches!(setup.seekers, SeekerStart::Anywhere(_)));
        Self { setup, one_team, with_round, time, kernel_rules }
    }

    fn game(&self, board: &Arc<Board>, count: usize) -> Result<Game> {
        let seekers = match &self.setup.seekers {
            SeekerStart::Anywhere(_) => SeekerStart::Anywhere(count),
            SeekerStart::Among { among, .. } => SeekerStart::Among { count, among: among.clone() },
            fixed => fixed.clone(),
        };
        Game::new(Setup { board: board.clone(), seekers, ..self.setup.clone() })
    }

    /// What is known before any search.
    fn opening_bounds(&self, vertices: usize) -> LeastTeam {
        let distinct = |names: &[String]| names.iter().collect::<ahash::HashSet<_>>().len();
        let (team, rounds) = match (&self.setup.seekers, &self.setup.hider) {
            (seekers, _) if self.one_team => (seekers.count(), Bracket::OPEN),
            (SeekerStart::Among { among, .. }, _) => (distinct(among), Bracket::OPEN),
            // A seeker can stand on each of the hider's starts.
            (_, HiderStart::Among(starts)) => (distinct(starts), Bracket::exactly(0)),
            (_, HiderStart::Any) => (vertices, Bracket::exactly(0)),
        };
        let at_least = if self.one_team { team } else { 0 };
        LeastTeam { at_least, team, rounds, one_team: self.one_team, stopped: None }
    }
}

/// What is proved about the least team on one board.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LeastTeam {
    /// Every smaller team loses.
    pub at_least: usize,
    /// The smallest team that is known to win, or else the largest that was asked about.
    pub(crate) team: usize,
    /// The capture round of that team.
    pub(crate) rounds: Bracket,
    pub(crate) one_team: bool,
    /// Why something that was asked for is still open.
    pub stopped: Option<Stop>,
}

impl LeastTeam {
    /// Whether the size of the team and the winner are both known.
    pub(crate) fn is_decided(&self) -> bool {
        self.at_least == self.team && self.rounds.winner().is_some()
    }

    /// The least number of seekers who win. There is none if no team does, or if a limit left it open.
    pub fn seekers(&self) -> Option<usize> {
        // The command can also ask about one team alone.
        (self.one_team || self.is_decided() && self.rounds.latest != FOREVER).then_some(self.team)
    }

    /// The smallest team that is known to win.
    pub fn at_most(&self) -> Option<usize> {
        self.rounds.capture_by().map(|_| self.team)
    }

    /// The least capture round of [`LeastTeam::seekers`], if it is proved.
    pub fn capture_round(&self) -> Option<Round> {
        self.rounds.capture_round().filter(|_| self.is_decided())
    }

    /// A round by which the team of [`LeastTeam::at_most`] is proved to capture.
    pub fn capture_by(&self) -> Option<Round> {
        self.rounds.capture_by()
    }

    /// The last round by which it is proved that it cannot be sure of that.
    pub fn safe_through(&self) -> Option<Round> {
        self.rounds.safe_through(None)
    }

    /// Takes in what is proved about `count` seekers, no more than [`LeastTeam::team`].
    fn learn(&mut self, count: usize, rounds: Bracket) {
        if count == self.team {
            self.rounds = self.rounds.and(rounds);
        } else if rounds.winner() == Some(Side::Seekers) {
            (self.team, self.rounds) = (count, rounds);
        } else if rounds.winner() == Some(Side::Hider) && count == self.at_least {
            self.at_least += 1;
        }
    }
}

/// A graph on the vertices `0..vertices`.
#[derive(Clone, Copy)]
pub(crate) struct Graph<'a> {
    pub vertices: usize,
    pub directed: bool,
    pub edges: &'a [(Vertex, Vertex)],
}

/// Finds the least team on one board after another, and keeps its buffers between them.
pub struct Census {
    query: Query,
    kernels: Kernels,
}

impl Census {
    /// Takes the hider's start, the schedule and the rules of `game`. The seekers choose their start,
    /// from its list if it has one. With `decide`, their capture round is not asked for.
    pub fn new(game: &Game, decide: bool) -> Self {
        Self::of(&Query::new(game.setup().clone(), false, !decide, None))
    }

    pub(crate) fn of(query: &Query) -> Self {
        Self { query: query.clone(), kernels: Kernels::default() }
    }

    /// The least team that wins on `board`. With no time limit, its capture round gets 15 seconds, and
    /// is then left open.
    ///
    /// # Errors
    /// If the game's starts do not fit the board, or after an internal fault.
    pub fn least_team(&mut self, board: &Board, limits: &Limits) -> Result<LeastTeam> {
        let edges: Vec<_> = board.edges().iter().map(|edge| (edge.from, edge.to)).collect();
        let graph = Graph { vertices: board.len(), directed: board.is_directed(), edges: &edges };
        self.query.time = limits.time_limit();
        self.answer(graph, || Ok(Arc::new(board.clone())), || limits.start())
    }

    /// `board` and `budget` are called only if the kernels leave something open. The query's time
    /// limit is added to the budget. It fails if the game does not fit the board.
    pub(crate) fn answer(
        &mut self,
        graph: Graph<'_>,
        board: impl FnOnce() -> Result<Arc<Board>>,
        budget: impl FnOnce() -> Budget,
    ) -> Result<LeastTeam> {
        let query = &self.query;
        let mut answer = query.opening_bounds(graph.vertices);
        let load =
            |kernel_rules| self.kernels.load(kernel_rules, graph.vertices, graph.directed, graph.edges);
        if query.kernel_rules.is_some_and(load) {
            while let Some(round) = self.kernels.capture_round(answer.at_least) {
                answer.learn(answer.at_least, Bracket::exactly(round));
                if answer.is_decided() {
                    return Ok(answer);
                }
            }
        }
        let budget = budget();
        let budget = query.time.map_or_else(|| budget.clone(), |time| budget.lasting(time));
        if let Err(stop) = budget.reserve(BOARD_BYTES * (graph.vertices + graph.edges.len()) as u64) {
            return Ok(LeastTeam { stopped: Some(stop), ..answer });
        }
        let mut ascent = Ascent { query, board: board()?, answer };
        ascent.run(&budget)?;
        Ok(ascent.answer)
    }
}

/// The least number of seekers who win `game`, if they choose their start. See [`Census`].
///
/// ```
/// let petersen = sy::families::generalized_petersen(5, 2)?;
/// let game = sy::Game::builder(petersen, sy::Schedule::repeat("s", None)?).rules(sy::Rules::cops()).build()?;
/// let least = sy::census::min_seekers(&game, &sy::Limits::new())?;
/// assert_eq!((least.seekers(), least.capture_round()), (Some(3), Some(1)));
/// # Ok::<(), sy::Error>(())
/// ```
///
/// # Errors
/// After an internal fault.
pub fn min_seekers(game: &Game, limits: &Limits) -> Result<LeastTeam> {
    Census::new(game, false).least_team(game.board(), limits)
}
