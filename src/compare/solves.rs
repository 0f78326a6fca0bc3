//! Runs the solves of a comparison a slice at a time, and enters what they prove in the ledger.
//!
//! A solve that uses up its slice is paused, and goes on when the same question comes again.

use std::time::Instant;

use ahash::{HashMap, HashSet};

use super::ledger::{Ledger, LedgerEntry, Shows};
use crate::game::{Bracket, Game, Round, Schedule, Setup};
use crate::limits::{Budget, Halt, Stop, Work, unless_failed};
use crate::solve::{Engine, Goal, Options, Outcome, Solver};
use crate::subset::Set;

const FIRST_SLICE: Work = 5_000_000;

/// The shows and the last round of a game.
type Trimmed = (Shows, Round);

pub(super) struct Solves<'a> {
    game: &'a Game,
    budget: &'a Budget,
    pub last: Round,
    pub ledger: Ledger,
    slice: Work,
    /// Whether this pass has used up a slice without an answer.
    stalled: bool,
    paused: HashMap<Trimmed, Solver>,
    /// Paused solves are kept only while this much memory is spare.
    headroom: u64,
    /// The games that more work would not solve.
    abandoned: HashSet<Trimmed>,
    /// Why the latest of those was given up.
    pub obstacle: Option<Stop>,
    seconds: HashMap<Shows, f64>,
}

impl<'a> Solves<'a> {
    pub fn new(game: &'a Game, last: Round, budget: &'a Budget) -> Self {
        Self {
            game,
            budget,
            last,
            ledger: Ledger::new(last),
            slice: FIRST_SLICE,
            stalled: false,
            paused: HashMap::default(),
            headroom: budget.spare_memory() / 4 * 3,
            abandoned: HashSet::default(),
            obstacle: None,
            seconds: HashMap::default(),
        }
    }

    pub fn budget(&self) -> &'a Budget {
        self.budget
    }

    /// Begins a pass with longer slices. It returns false if no question is waiting for one.
    pub fn next_pass(&mut self) -> bool {
        self.slice = self.slice.saturating_mul(2);
        std::mem::take(&mut self.stalled)
    }

    /// Whether these shows give a capture by `horizon`, if one slice can tell.
    pub fn wins_by(&mut self, shows: &Shows, horizon: Round) -> Result<Option<bool>, Halt> {
        self.check()?;
        // Cutting the schedule would forbid a double move in its new last round.
        let last = if self.game.rules().double_moves == 0 { horizon } else { self.last };
        let variant = (self.ledger.set(1..=last).and(shows), last);
        self.work(variant, horizon < last, 1, |ledger| ledger.wins_by(shows, horizon).is_some())?;
        Ok(self.ledger.wins_by(shows, horizon))
    }

    /// Spends up to `slices` on the winner and the least capture round, and says whether both are known.
    pub fn settle(&mut self, shows: &Shows, slices: u32) -> Result<bool, Halt> {
        let last = self.last;
        let settled =
            |ledger: &Ledger| ledger.wins_by(shows, last) == Some(false) || ledger.proved(shows).is_exact();
        self.work((shows.clone(), last), true, slices, settled)?;
        Ok(settled(&self.ledger))
    }

    /// All that is proved with these shows.
    pub fn outcome(&self, shows: &Shows) -> Outcome {
        let seconds = self.seconds.get(shows).copied().unwrap_or(0.0);
        self.outcome_from([self.ledger.capture(shows), self.ledger.survival(shows)], seconds)
    }

    /// Writes [`Solves::outcome`] for a single show in each round from 1.
    pub fn fill_singles(&self, singles: &mut [Outcome]) {
        let timed = self.seconds.iter().filter(|(shows, _)| shows.len() == 1);
        let seconds: HashMap<_, _> = timed.map(|(shows, &seconds)| (shows.first(), seconds)).collect();
        for ((round, facts), single) in (1..).zip(self.ledger.singles()).zip(singles) {
            *single = self.outcome_from(facts, seconds.get(&Some(round)).copied().unwrap_or(0.0));
        }
    }

    fn outcome_from(&self, [capture, survival]: [Option<&LedgerEntry>; 2], seconds: f64) -> Outcome {
        let [latest, safe] = [capture, survival].map(|fact| fact.map(|fact| fact.round));
        let proved = Bracket::between(safe, latest).within(self.game);
        let decisive = proved.winner().and(capture.or(survival));
        Outcome::new(self.game, proved, decisive.map_or(Engine::Auto, |entry| entry.engine), seconds)
    }

    fn work(
        &mut self,
        variant: Trimmed,
        least: bool,
        slices: u32,
        done: impl Fn(&Ledger) -> bool,
    ) -> Result<(), Halt> {
        if done(&self.ledger) || self.abandoned.contains(&variant) {
            return Ok(());
        }
        self.check()?;
        let (started, slice) =
            (Instant::now(), self.budget.allowing(self.slice.saturating_mul(slices.into())));
        let ending = self.resume(&variant, &slice).map_err(Halt::from).and_then(|mut solver| {
            let mut ending = Ok(());
            while ending.is_ok() && !done(&self.ledger) {
                ending = solver.step(&Goal::new(least), &slice);
                self.enter(&variant, &solver);
            }
            if ending == Err(Stop::Work.into()) && self.budget.spare_memory() >= self.headroom {
                self.paused.insert(variant.clone(), solver);
            }
            ending
        });
        *self.seconds.entry(variant.0.clone()).or_default() += started.elapsed().as_secs_f64();
        match unless_failed(ending)? {
            Ok(()) | Err(Stop::Interrupted) => {}
            Err(Stop::Time | Stop::Work) => self.stalled = true,
            Err(Stop::Memory) if !self.paused.is_empty() => {
                // It gets another try, with the memory that the paused solves held.
                self.paused.clear();
                self.stalled = true;
            }
            Err(stop) => {
                self.abandoned.insert(variant);
                self.obstacle = Some(stop);
            }
        }
        Ok(())
    }

    fn resume(&mut self, variant: &Trimmed, budget: &Budget) -> Result<Solver, Stop> {
        if let Some(solver) = self.paused.remove(variant) {
            return Ok(solver);
        }
        let shows = (1..=variant.1).map(|round| variant.0.contains(round)).collect();
        let game = Schedule::listed(shows)
            .and_then(|schedule| Game::matched(Setup { schedule, ..self.game.setup().clone() }))
            .expect("other shows and fewer rounds keep a game legal");
        Solver::new(&game, &Options::new(), budget)
    }

    fn enter(&mut self, (shows, last): &Trimmed, solver: &Solver) {
        if let Some(round) = solver.proved().capture_by() {
            self.ledger.add_capture(shows, round, solver.answered_by());
        }
        if let Some(round) = solver.proved().safe_through(Some(*last)) {
            self.ledger.add_survival(shows, round, solver.answered_by());
        }
    }

    /// Whether the comparison may go on. Memory gets a moment to come back from the last solve.
    fn check(&mut self) -> Result<(), Stop> {
        if self.budget.check() == Err(Stop::Memory) {
            self.paused.clear();
        }
        self.budget.wait_for_memory()?;
        self.budget.spend(0)
    }
}
