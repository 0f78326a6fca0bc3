//! One game's engines, with all that they have proved, aimed at one position at a time.
//!
//! Two bounds close in on the answer: a round by which a capture is proved, and one through which
//! the hider is proved safe. Only a proof moves either, so running out of time never decides.

use std::time::Instant;

use super::engines::{self, Engines, Finding, Memory};
use super::plain::Solved;
use super::portfolio::{Portfolio, Situation, Stage};
use super::{Engine, Options, sat};
use crate::game::{FOREVER, Game, Position, Round, Seeker, Side, Team, sorted};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};
use crate::proof::refutation::Refutation;

/// Where the proof that the hider is safe lies.
pub(super) enum Evidence {
    Invariant,
    AllShow,
    /// An invariant of the relaxed game.
    Relaxed,
    Refutation(Option<Refutation>),
}

pub(crate) struct Session {
    pub(super) game: Game,
    pub(super) options: Options,
    pub(super) engines: Box<dyn Engines>,
    pub(super) relaxed: Option<Box<dyn Engines>>,
    /// The seekers are to move. In round 0 they have yet to start.
    pub(super) root: Position,
    portfolio: Portfolio,
    pub(super) capture_by: Option<Round>,
    pub(super) safe: Option<(Round, Evidence)>,
    /// The engine that settled who wins.
    pub(super) answered_by: Engine,
    /// Whether some stage was dropped for want of memory.
    cramped: bool,
}

/// The seekers' moves that the opening may look at: about a millisecond's worth.
const OPENING_FUEL: u64 = 6_000;

impl Session {
    /// A session aimed at the start of the game.
    pub fn new(game: &Game, options: &Options, budget: &Budget) -> Result<Self, Stop> {
        let engines = engines::for_game(game, &options.without, budget)?;
        Ok(Self {
            portfolio: Portfolio::new(game, options, &*engines, true, budget.threads()),
            game: game.clone(),
            options: options.clone(),
            engines,
            relaxed: None,
            root: game.before_the_start(),
            capture_by: None,
            safe: None,
            answered_by: options.engine,
            cramped: false,
        })
    }

    /// Turns to another position with the seekers to move, and keeps all that is proved.
    pub fn aim(&mut self, position: &Position, budget: &Budget) {
        debug_assert!(position.to_move == Side::Seekers && !position.belief.is_empty());
        self.root = Position { team: sorted(&position.team), ..position.clone() };
        self.portfolio =
            Portfolio::new(&self.game, &self.options, &*self.engines, position.round == 0, budget.threads());
        (self.capture_by, self.safe, self.answered_by) = (None, None, self.options.engine);
        std::iter::once(&mut self.engines).chain(&mut self.relaxed).for_each(|engines| engines.change_root());
    }

    fn last(&self) -> Round {
        self.game.schedule().last().unwrap_or(FOREVER)
    }

    /// The earliest round in which a certain capture is not ruled out.
    pub(super) fn earliest(&self) -> Round {
        self.safe.as_ref().map_or(self.root.round, |(through, _)| through.saturating_add(1))
    }

    /// The latest round by which a capture would be news.
    fn latest(&self) -> Round {
        self.capture_by.map_or(self.last(), |round| round.saturating_sub(1))
    }

    pub fn winner(&self) -> Option<Side> {
        let survives = self.safe.as_ref().is_some_and(|&(through, _)| through >= self.last());
        self.capture_by.map(|_| Side::Seekers).or(survives.then_some(Side::Hider))
    }

    pub fn capture_by(&self) -> Option<Round> {
        self.capture_by
    }

    pub fn capture_round(&self) -> Option<Round> {
        self.capture_by.filter(|&round| round <= self.earliest())
    }

    pub fn safe_through(&self) -> Option<Round> {
        self.safe.as_ref().map(|&(through, _)| through).filter(|&through| through != FOREVER)
    }

    /// Whether the winner is known, and the least capture round too if `least` asks for it.
    pub fn is_done(&self, least: bool) -> bool {
        self.winner().is_some_and(|winner| winner == Side::Hider || !least || self.capture_round().is_some())
    }

    /// Works until [`Session::is_done`].
    pub fn run(&mut self, least: bool, budget: &Budget) -> Result<(), Stop> {
        while !self.is_done(least) {
            self.step(least, budget)?;
        }
        Ok(())
    }

    /// Gives one engine one slice of time. `least` says what the work is heading for.
    pub fn step(&mut self, least: bool, budget: &Budget) -> Result<(), Stop> {
        budget.check()?;
        if self.options.engine == Engine::Plain {
            return self.run_plain(budget);
        }
        let situation = Situation {
            game: &self.game,
            engines: &*self.engines,
            captured: self.capture_by.is_some(),
            earliest: self.earliest(),
            latest: self.latest(),
            least,
        };
        let nothing_left = if self.cramped { Stop::Memory } else { Stop::Exhausted };
        let (stage, slice) = self.portfolio.next(&situation).ok_or(nothing_left)?;
        budget.report(|| self.status(stage));
        let (started, known) = (Instant::now(), self.known());
        let ending =
            self.run_stage(stage, least, &slice.map_or_else(|| budget.clone(), |slice| budget.slice(slice)));
        self.portfolio.ran(stage, started.elapsed());
        match ending {
            _ if stage == Stage::Opening => self.portfolio.retire(stage),
            Ok(()) => {}
            Err(Stop::Time) => self.portfolio.ran_out(stage, self.known() > known || stage.resumes()),
            Err(stop) => {
                budget.check()?;
                self.cramped |= stop == Stop::Memory;
                self.portfolio.retire(stage);
            }
        }
        Ok(())
    }

    fn known(&self) -> usize {
        self.engines.known() + self.relaxed.as_ref().map_or(0, |engines| engines.known())
    }

    fn status(&self, stage: Stage) -> String {
        let safe = self.safe_through().map_or(String::new(), |round| format!(", safe through round {round}"));
        let capture = self.capture_by.map_or(String::new(), |round| format!(", capture by round {round}"));
        format!("{}: {} placings{safe}{capture}", stage.engine(), self.known())
    }

    fn run_stage(&mut self, stage: Stage, least: bool, budget: &Budget) -> Result<(), Stop> {
        let latest = self.latest();
        let mut plenty = u64::MAX;
        let (finding, evidence) = match stage {
            Stage::Opening => return self.open(least, &budget.with_threads(1)),
            Stage::Beam => (self.engines.chase(&self.root, latest, budget)?, Evidence::Invariant),
            Stage::Latest => {
                (self.engines.search(&self.root, latest, &mut plenty, budget)?, Evidence::Invariant)
            }
            Stage::Earliest => {
                (self.engines.search(&self.root, self.earliest(), &mut plenty, budget)?, Evidence::Invariant)
            }
            Stage::Fixpoint => match self.engines.fixpoint(&self.root, budget)? {
                Finding::CaptureBy(round) if round > latest => return Err(Stop::Exhausted),
                Finding::SafeThrough(_) => (Finding::SafeThrough(self.last()), Evidence::Invariant),
                finding => (finding, Evidence::Invariant),
            },
            Stage::Counting => (self.engines.count(budget)?, Evidence::Invariant),
            Stage::Table => (self.engines.tabulate(&self.root, latest, budget)?, Evidence::AllShow),
            Stage::LatestSegments => (self.engines.segment(&self.root, latest, budget)?, Evidence::Invariant),
            Stage::EarliestSegments => {
                (self.engines.segment(&self.root, self.earliest(), budget)?, Evidence::Invariant)
            }
            Stage::Relaxed => (self.run_relaxed(latest, budget)?, Evidence::Relaxed),
            Stage::Sat => match sat::decide(&self.game, latest, self.options.certificate, budget)? {
                sat::Answer::Survives(proof) => (Finding::SafeThrough(latest), Evidence::Refutation(proof)),
                sat::Answer::Captured(moves) => (self.adopt(&moves, budget)?, Evidence::Invariant),
            },
        };
        self.learn(finding, evidence, stage.engine());
        Ok(())
    }

    fn open(&mut self, least: bool, budget: &Budget) -> Result<(), Stop> {
        let mut fuel = OPENING_FUEL;
        while !self.is_done(least) {
            // Even a horizon that a bound settles takes time for each of its rounds.
            fuel =
                fuel.checked_sub(1 + u64::from(self.earliest() - self.root.round) / 8).ok_or(Stop::Time)?;
            let finding = self.engines.search(&self.root, self.earliest(), &mut fuel, budget)?;
            self.learn(finding, Evidence::Invariant, Engine::Search);
        }
        Ok(())
    }

    /// The root as the relaxed game has it: no seeker holds tickets.
    pub(super) fn relaxed_root(&self) -> Position {
        Position {
            team: self.root.team.iter().map(|seeker| Seeker::on(seeker.at())).collect(),
            ..self.root.clone()
        }
    }

    fn relaxed_engines(&mut self, budget: &Budget) -> Result<&mut Box<dyn Engines>, Stop> {
        match self.relaxed.take() {
            Some(engines) => Ok(self.relaxed.insert(engines)),
            None => Ok(self.relaxed.insert(engines::for_game(
                &self.game.relaxed(),
                &self.options.without,
                budget,
            )?)),
        }
    }

    fn run_relaxed(&mut self, horizon: Round, budget: &Budget) -> Result<Finding, Stop> {
        let root = self.relaxed_root();
        let engines = self.relaxed_engines(budget)?;
        let finding = match horizon {
            FOREVER => engines.fixpoint(&root, budget)?,
            _ => engines.search(&root, horizon, &mut { u64::MAX }, budget)?,
        };
        // A win for the stronger seekers says nothing of the real ones.
        if matches!(finding, Finding::SafeThrough(_)) { Ok(finding) } else { Err(Stop::Exhausted) }
    }

    /// Takes the SAT engine's moves into the tables, which replays them.
    fn adopt(&self, moves: &[Vec<Vertex>], budget: &Budget) -> Result<Finding, Stop> {
        let mut line: Vec<Team> = vec![moves[0].iter().map(|&at| Seeker::on(at)).collect()];
        for pair in moves.windows(2) {
            let mut steps: Vec<_> = pair[0].iter().zip(&pair[1]).collect();
            steps.sort_unstable();
            line.push(steps.into_iter().map(|(_, &to)| Seeker::on(to)).collect());
        }
        self.engines.adopt(&self.root, &line, budget)?.map(Finding::CaptureBy).ok_or(Stop::Exhausted)
    }

    fn run_plain(&mut self, budget: &Budget) -> Result<(), Stop> {
        let game = self.game.clone();
        let mut solved = Solved::new(&game);
        let mut ending = solved.run(budget);
        if ending.is_ok() && (self.options.certificate || self.options.line) {
            ending = solved.record(&self.root, &*self.engines, budget);
        }
        self.capture_by = solved.capture_round;
        self.safe = solved.safe_through.map(|through| (through, Evidence::Invariant));
        ending
    }

    fn learn(&mut self, finding: Finding, evidence: Evidence, engine: Engine) {
        let undecided = self.winner().is_none();
        match finding {
            Finding::CaptureBy(round) => {
                self.capture_by = Some(self.capture_by.map_or(round, |known| known.min(round)))
            }
            Finding::SafeThrough(round) if round >= self.earliest() => self.safe = Some((round, evidence)),
            Finding::SafeThrough(_) | Finding::Nothing => {}
        }
        if undecided && self.winner().is_some() {
            self.answered_by = engine;
        }
    }

    /// Hands out all that the engines know. The flag marks a record of the relaxed game.
    pub fn export(&self, mut visit: impl FnMut(bool, Memory) -> std::io::Result<()>) -> std::io::Result<()> {
        self.engines.export(&mut |memory| visit(false, memory))?;
        self.relaxed.iter().try_for_each(|engines| engines.export(&mut |memory| visit(true, memory)))
    }

    /// Takes back a record of [`Session::export`] for the same game, and says whether it fits. It is
    /// believed, so only a certificate that checks can vouch for what follows from it.
    pub fn import(&mut self, relaxed: bool, memory: Memory, budget: &Budget) -> Result<bool, Stop> {
        budget.check()?;
        if relaxed { self.relaxed_engines(budget)? } else { &mut self.engines }.import(memory, budget)
    }
}
