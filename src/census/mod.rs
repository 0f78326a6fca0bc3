//! The least number of seekers who win, for one graph after another.
//!
//! Teams are tried from none upwards, so no answer rests on more seekers being better: those who
//! may not share can stand in each other's way. Each team goes to a kernel for small graphs if one
//! takes it, and else to the general engines.

mod blind;
mod filter;
pub(crate) mod ordered;
mod shown;
mod small;
mod tally;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

pub(crate) use filter::Condition;
pub(crate) use tally::{Class, Tally};

use crate::error::Result;
use crate::game::{FOREVER, Game, HiderStart, Round, SeekerStart, Setup, Side};
use crate::graphs::{Board, Vertex};
use crate::limits::{Budget, Stop};
use crate::solve::{Bounds, Options, Session};
use small::{KernelRules, Kernels};

/// The share of the time left that a team gets before larger ones are tried for an upper bound.
const FIRST_SHARE: f64 = 0.75;
/// The time for those larger teams, where there is no time limit.
const UNLIMITED_PROBE: Duration = Duration::from_secs(10);

/// What is asked of each graph.
pub(crate) struct Query {
    /// The game, but for its board and the size of its team.
    setup: Setup,
    /// Whether it asks about the team of `setup` alone.
    one_team: bool,
    /// Whether the capture round is wanted.
    with_round: bool,
    /// The time for each graph.
    time: Option<Duration>,
    variant: Option<KernelRules>,
}

impl Query {
    /// Unless `one_team`, the seekers choose their start: from the list in `setup` if it has one.
    pub fn new(mut setup: Setup, one_team: bool, with_round: bool, time: Option<Duration>) -> Self {
        if !one_team && matches!(setup.seekers, SeekerStart::At(_)) {
            setup.seekers = SeekerStart::Anywhere(0);
        }
        let variant = KernelRules::of(&setup).filter(|_| matches!(setup.seekers, SeekerStart::Anywhere(_)));
        Self { setup, one_team, with_round, time, variant }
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
            (seekers, _) if self.one_team => (seekers.count(), Bounds::not_before(0)),
            (SeekerStart::Among { among, .. }, _) => (distinct(among), Bounds::not_before(0)),
            // A seeker can stand on each of the hider's starts.
            (_, HiderStart::Among(starts)) => (distinct(starts), Bounds::exactly(0)),
            (_, HiderStart::Any) => (vertices, Bounds::exactly(0)),
        };
        let at_least = if self.one_team { team } else { 0 };
        LeastTeam { at_least, team, rounds, one_team: self.one_team, stopped: None }
    }
}

/// What is proved about one graph.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct LeastTeam {
    /// Every smaller team that was asked about loses.
    pub at_least: usize,
    /// The smallest team that is known to win, or else the largest that was asked about.
    pub team: usize,
    /// The capture round of that team.
    pub rounds: Bounds,
    pub one_team: bool,
    /// Why something that was asked for is still open.
    pub stopped: Option<Stop>,
}

impl LeastTeam {
    /// Whether the size of the team and the winner are both known.
    pub fn is_decided(&self) -> bool {
        self.at_least == self.team && self.rounds.winner().is_some()
    }

    /// The team that was asked about, or else the least that wins.
    pub fn seekers(&self) -> Option<usize> {
        (self.one_team || self.is_decided() && self.rounds.latest != FOREVER).then_some(self.team)
    }

    /// The capture round of [`LeastTeam::seekers`].
    pub fn capture_round(&self) -> Option<Round> {
        self.rounds.capture_round().filter(|_| self.is_decided())
    }

    /// Takes in what is proved about `count` seekers, no more than [`LeastTeam::team`].
    fn learn(&mut self, count: usize, rounds: Bounds) {
        if count == self.team {
            self.rounds = self.rounds.and(rounds);
        } else if rounds.winner() == Some(Side::Seekers) {
            (self.team, self.rounds) = (count, rounds);
        } else if rounds.winner() == Some(Side::Hider) && count == self.at_least {
            self.at_least += 1;
        }
    }
}

/// The time for the capture round of the least team, where there is no time limit. The round can be
/// out of reach when the team is not, and must not hold that answer back.
const UNLIMITED_ROUND: Duration = Duration::from_secs(15);

/// A graph on the vertices `0..vertices`.
#[derive(Clone, Copy)]
pub(crate) struct Graph<'a> {
    pub vertices: usize,
    pub directed: bool,
    pub edges: &'a [(Vertex, Vertex)],
}

/// Answers a question, and keeps its buffers from graph to graph.
pub(crate) struct Census<'q> {
    question: &'q Query,
    kernels: Kernels,
}

impl<'q> Census<'q> {
    pub fn new(question: &'q Query) -> Self {
        Self { question, kernels: Kernels::default() }
    }

    /// `board` and `budget` are called only if the kernels leave something open. The question's time
    /// limit is added to the budget. It fails if the game does not fit the board.
    pub fn answer(
        &mut self,
        graph: Graph<'_>,
        board: impl FnOnce() -> Result<Arc<Board>>,
        budget: impl FnOnce() -> Budget,
    ) -> Result<LeastTeam> {
        let question = self.question;
        let mut answer = question.opening_bounds(graph.vertices);
        let load = |variant| self.kernels.load(variant, graph.vertices, graph.directed, graph.edges);
        if question.variant.is_some_and(load) {
            while let Some(round) = self.kernels.capture_round(answer.at_least) {
                answer.learn(answer.at_least, Bounds::exactly(round));
                if answer.is_decided() {
                    return Ok(answer);
                }
            }
        }
        let budget = budget();
        let budget = question.time.map_or_else(|| budget.clone(), |time| budget.slice(time));
        let mut ascent = Ascent { question, board: board()?, answer, probed: question.one_team };
        ascent.run(&budget)?;
        Ok(ascent.answer)
    }
}

/// The ascent through the general engines.
struct Ascent<'q> {
    question: &'q Query,
    board: Arc<Board>,
    answer: LeastTeam,
    /// Whether larger teams have had their turn.
    probed: bool,
}

impl Ascent<'_> {
    fn run(&mut self, budget: &Budget) -> Result<()> {
        loop {
            let game = self.question.game(&self.board, self.answer.at_least)?;
            let has_round = !self.question.with_round || self.answer.rounds.is_exact();
            if self.answer.is_decided() && has_round {
                return Ok(());
            } else if let Err(stop) = self.try_team(&game, budget) {
                self.answer.stopped = Some(stop);
                return Ok(());
            }
        }
    }

    fn try_team(&mut self, game: &Game, budget: &Budget) -> std::result::Result<(), Stop> {
        let (count, with_round) = (game.seeker_count(), self.question.with_round);
        if count == 0 && game.rules().hider_may_pass {
            self.answer.learn(0, Bounds::NEVER);
            return Ok(());
        }
        let mut session = start(game, budget)?;
        let first =
            budget.remaining().filter(|_| !self.probed).map(|time| budget.slice(time.mul_f64(FIRST_SHARE)));
        let mut ending = Ok(());
        while ending.is_ok() && session.winner().is_none() {
            ending = session.step(with_round, first.as_ref().unwrap_or(budget));
        }
        match ending {
            Err(Stop::Time) if !self.probed => self.probe(count, budget),
            Err(stop) => {
                self.answer.learn(count, session.bounds());
                drop(session);
                self.probe(count, budget);
                return Err(stop);
            }
            Ok(()) => {}
        }
        let patient = self.question.time.is_some() || self.question.one_team;
        let ending =
            session.run(with_round, &if patient { budget.clone() } else { budget.slice(UNLIMITED_ROUND) });
        self.answer.learn(count, session.bounds());
        ending
    }

    /// Looks for a win of somewhat more than `count` seekers, so that a limit leaves both bounds.
    fn probe(&mut self, count: usize, budget: &Budget) {
        if std::mem::replace(&mut self.probed, true) {
            return;
        }
        let time = budget.remaining().unwrap_or(UNLIMITED_PROBE) / 4;
        for larger in [1, 2, 4].map(|more| count + more) {
            let Some(game) =
                self.question.game(&self.board, larger).ok().filter(|_| larger < self.answer.team)
            else {
                return;
            };
            let slice = budget.slice(time);
            if let Ok(mut session) = start(&game, &slice)
                && session.run(false, &slice).is_ok()
            {
                self.answer.learn(larger, session.bounds());
            }
        }
    }
}

fn start(game: &Game, budget: &Budget) -> std::result::Result<Session, Stop> {
    crate::limits::wait_for_memory(budget)?;
    Session::new(game, &Options::new(), budget)
}
