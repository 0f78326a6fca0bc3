//! The one way in which a whole game is solved: restore, search, write up and save.

use std::time::Duration;

use super::engines::search;
use super::{Engine, Goal, Options, Outcome, Solver};
use crate::error::{Result, bail};
use crate::game::{Bracket, Game};
use crate::limits::{Budget, Halt, Stop, Work, unless_failed};
use crate::proof::scopes;

/// How long after a limit the proof and the line of play may still take.
const WRITING_UP: Duration = Duration::from_millis(600);
const BRIEF_LINE: Work = 2_000_000;

/// Where a solve's knowledge comes from, and where it goes. `()` is nowhere.
pub(crate) trait Archive {
    /// Puts all that is kept into `solver`. Unless it does, nothing is searched or saved.
    fn restore(&mut self, _solver: &mut Solver, _budget: &Budget) -> std::result::Result<(), Halt> {
        Ok(())
    }

    /// Called after each slice of work that leaves more to do, and with `last` at the end. A failure
    /// here must not end the search, so the archive reports it itself.
    fn save(&mut self, _solver: &Solver, _last: bool, _budget: &Budget) {}
}

impl Archive for () {}

/// Works out all that `options` ask. The solver comes back too, unless a limit left no room for one.
pub(crate) fn drive(
    game: &Game,
    options: &Options,
    archive: &mut dyn Archive,
    budget: &Budget,
) -> Result<(Outcome, Option<Solver>)> {
    ensure_engine_plays(game, options.engine)?;
    if options.certificate {
        scopes::CERTIFICATE.ensure(game, "the certificate of a winner")?;
    }
    let outcome = |proved, engine, stopped| Outcome {
        stopped,
        ..Outcome::new(game, proved, engine, budget.elapsed().as_secs_f64())
    };
    let restored = Solver::new(game, options, budget).map_err(Halt::from).and_then(|solver| {
        let mut solver = match (options.certificate, options.line) {
            (false, false) => solver.for_the_verdict(),
            (false, true) if options.is_line_brief => solver.for_a_brief_line(),
            _ => solver.for_one_solve(),
        };
        archive.restore(&mut solver, budget)?;
        Ok(solver)
    });
    let mut solver = match unless_failed(restored)? {
        Ok(solver) => solver,
        Err(stop) => return Ok((outcome(Bracket::OPEN, options.engine, Some(stop)), None)),
    };
    let (goal, mut stopped, mut early_proof) = (Goal::new(!options.decide), None, None);
    while stopped.is_none() && !solver.has_reached(&goal) {
        let undecided = solver.proved().winner().is_none();
        stopped = unless_failed(solver.step(&goal, budget))?.err();
        if stopped.is_none() && !solver.has_reached(&goal) {
            // A large strategy cannot be written in the moment after a limit, so it is written now.
            if options.certificate
                && undecided
                && solver.proved().winner().is_some()
                && budget.elapsed() > WRITING_UP
            {
                early_proof =
                    unless_failed(solver.certifier().certificate_within(0, &budget.grace(Duration::ZERO)))?
                        .ok();
            }
            archive.save(&solver, false, budget);
        }
    }
    let mut outcome = outcome(solver.proved(), solver.answered_by(), stopped);
    let grace = budget.grace(WRITING_UP);
    let grace =
        if stopped.is_some_and(|stop| stop != Stop::Work) { grace.lasting(WRITING_UP) } else { grace };
    if options.certificate && outcome.winner.is_some() {
        let (certificate, cut_short) = match unless_failed(solver.certifier().certificate(&grace))? {
            Ok((certificate, cut_short)) => (Some(certificate), cut_short),
            Err(stop) => (early_proof.map(|(certificate, _)| certificate), Some(stop)),
        };
        (outcome.certificate, outcome.stopped) = (certificate, stopped.or(cut_short));
    }
    if options.line && outcome.winner.is_some() {
        let budget = if options.is_line_brief { grace.allowing(BRIEF_LINE) } else { grace };
        outcome.line = solver.certifier().line(&budget)?;
    }
    archive.save(&solver, true, budget);
    Ok((outcome, Some(solver)))
}

pub(super) fn ensure_engine_plays(game: &Game, engine: Engine) -> Result<()> {
    let endless = game.schedule().last().is_none();
    match engine {
        Engine::Sat if !cfg!(feature = "sat") => {
            bail!(Unsupported: "this sy was built without the feature `sat`")
        }
        Engine::Sat if endless => bail!(Unsupported: "the `sat` engine needs a last round"),
        Engine::Sat => scopes::REFUTATION.ensure(game, "the `sat` engine"),
        Engine::Fixpoint if !endless => {
            bail!(Unsupported: "the `fixpoint` engine is for games with no last round")
        }
        Engine::Plain => Ok(()),
        Engine::Table => scopes::ALL_SHOW.ensure(game, "the `table` engine"),
        _ => search::SCOPE.ensure(game, &format!("the `{engine}` engine")),
    }
}
