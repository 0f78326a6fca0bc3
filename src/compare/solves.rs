//! Runs the solves of a comparison a slice at a time, and enters what they prove in the ledger.
//!
//! A solve that uses up its slice is paused, and goes on when the same question comes again.

use std::time::{Duration, Instant};

use ahash::{HashMap, HashSet};

use super::ledger::{Ledger, Shows};
use crate::game::{Game, Round, Schedule, Setup};
use crate::limits::{Budget, Stop};
use crate::solve::{Engine, Options, Outcome, Session};
use crate::subset::Set;

const FIRST_SLICE: Duration = Duration::from_millis(20);
const SHORTEST_SLICE: Duration = Duration::from_millis(5);

/// The shows and the last round of a game.
type Trimmed = (Shows, Round);

pub(super) struct Solves<'a> {
    game: &'a Game,
    budget: &'a Budget,
    pub last: Round,
    pub ledger: Ledger,
    slice: Duration,
    /// The slices that this pass has used up without an answer.
    stalls: u32,
    paused: HashMap<Trimmed, Session>,
    /// Paused solves are kept only while this much memory is spare.
    headroom: u64,
    /// The games that more time would not solve.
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
            slice: budget.remaining().map_or(FIRST_SLICE, |time| FIRST_SLICE.min(time / 32)),
            stalls: 0,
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

    /// Begins a pass with longer slices, which still lets every open question have its turn before
    /// the time limit. It returns false if no question is waiting for more time.
    pub fn next_pass(&mut self) -> bool {
        let stalls = std::mem::take(&mut self.stalls);
        let share = self.budget.remaining().map_or(Duration::MAX, |time| time / stalls.max(1));
        self.slice = self.slice.saturating_mul(3).min(share).max(SHORTEST_SLICE);
        stalls > 0
    }

    /// Whether these shows give a capture by `horizon`, if one slice can tell.
    pub fn wins_by(&mut self, shows: &Shows, horizon: Round) -> Result<Option<bool>, Stop> {
        self.check()?;
        // Cutting the schedule would forbid a double move in its new last round.
        let last = if self.game.rules().double_moves == 0 { horizon } else { self.last };
        let variant = (self.ledger.set(1..=last).and(shows), last);
        self.work(variant, horizon < last, 1, |ledger| ledger.wins_by(shows, horizon).is_some())?;
        Ok(self.ledger.wins_by(shows, horizon))
    }

    /// Spends up to `slices` on the winner and the least capture round, and says whether both are known.
    pub fn settle(&mut self, shows: &Shows, slices: u32) -> Result<bool, Stop> {
        let last = self.last;
        let settled = |ledger: &Ledger| {
            ledger.wins_by(shows, last) == Some(false) || ledger.capture_round(shows).is_some()
        };
        self.work((shows.clone(), last), true, slices, settled)?;
        Ok(settled(&self.ledger))
    }

    /// All that is proved with these shows.
    pub fn outcome(&self, shows: &Shows) -> Outcome {
        use crate::game::Side::{Hider, Seekers};
        let (capture, survival) = (self.ledger.capture(shows), self.ledger.survival(shows));
        let winner = self.ledger.wins_by(shows, self.last).map(|wins| if wins { Seekers } else { Hider });
        let engine = winner.and(capture.or(survival)).map_or(Engine::Auto, |fact| fact.engine);
        Outcome {
            winner,
            capture_round: self.ledger.capture_round(shows),
            capture_by: capture.map(|fact| fact.round),
            safe_through: survival.map(|fact| fact.round),
            seconds: self.seconds.get(shows).copied().unwrap_or(0.0),
            ..Outcome::unknown(engine, None, self.budget)
        }
    }

    fn work(
        &mut self,
        variant: Trimmed,
        least: bool,
        slices: u32,
        done: impl Fn(&Ledger) -> bool,
    ) -> Result<(), Stop> {
        if done(&self.ledger) || self.abandoned.contains(&variant) {
            return Ok(());
        }
        self.check()?;
        let (started, slice) = (Instant::now(), self.budget.slice(self.slice.saturating_mul(slices)));
        let ending = self.resume(&variant, &slice).and_then(|mut session| {
            let mut ending = Ok(());
            while ending.is_ok() && !done(&self.ledger) {
                ending = session.step(least, &slice);
                self.enter(&variant.0, &session);
            }
            if ending == Err(Stop::Time) && self.budget.spare_memory() >= self.headroom {
                self.paused.insert(variant.clone(), session);
            }
            ending
        });
        *self.seconds.entry(variant.0.clone()).or_default() += started.elapsed().as_secs_f64();
        match ending {
            Ok(()) | Err(Stop::Interrupted) => {}
            Err(Stop::Time) => self.stalls += slices,
            Err(Stop::Memory) if !self.paused.is_empty() => {
                // It gets another try, with the memory that the paused solves held.
                self.paused.clear();
                self.stalls += slices;
            }
            Err(stop) => {
                self.abandoned.insert(variant);
                self.obstacle = Some(stop);
            }
        }
        Ok(())
    }

    fn resume(&mut self, variant: &Trimmed, budget: &Budget) -> Result<Session, Stop> {
        if let Some(session) = self.paused.remove(variant) {
            return Ok(session);
        }
        let shows = (1..=variant.1).map(|round| variant.0.contains(round)).collect();
        let game = Schedule::listed(shows)
            .and_then(|schedule| Game::new(Setup { schedule, ..self.game.setup().clone() }))
            .expect("other shows and fewer rounds keep a game legal");
        Session::new(&game, &Options::new(), budget)
    }

    fn enter(&mut self, shows: &Shows, session: &Session) {
        if let Some(round) = session.capture_by() {
            self.ledger.add_capture(shows, round, session.answered_by());
        }
        if let Some(round) = session.safe_through() {
            self.ledger.add_survival(shows, round, session.answered_by());
        }
    }

    /// Whether the comparison may go on. Memory gets a moment to come back from the last solve.
    fn check(&mut self) -> Result<(), Stop> {
        if self.budget.check() == Err(Stop::Memory) {
            self.paused.clear();
        }
        crate::limits::wait_for_memory(self.budget)
    }
}
