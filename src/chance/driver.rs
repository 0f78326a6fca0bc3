//! A whole run: the sure answers, the search, the exact fraction, and writing up.

use std::sync::Arc;
use std::time::Duration;

use super::arena::Arena;
use super::root::{Aim, Root};
use super::search::Style;
use super::shown::Table;
use super::sure::{Questions, Sure};
use super::{Bounds, Chance, Options, certify, line};
use crate::error::{Error, Result, bail};
use crate::game::{Against, Game};
use crate::limits::{Budget, Halt, Stop, Work, drop_in_background, unless_failed};
use crate::proof::chance::{MOST_ROUNDS, exact_bounds};
use crate::proof::{Certificate, Rejection};

/// The first slice of work, which runs on one thread. Each later one is twice as long.
const FIRST_SLICE: Work = 4_000_000;
/// A slice of this much work that leaves the hider's bound where it was is followed by searches that move one bound.
const PATIENCE: Work = 1_000_000_000;
/// A game that took no more than the first gets the second, to find its exact fraction.
const SMALL_GAME: Work = 8_000_000;
const FOR_A_FRACTION: Work = 50_000_000;
/// A smaller gap than this is within the tolerances of the linear programs, and needs an exacting search.
const FINEST_GAP: f64 = 1e-7;
/// Bounds that are closer than this are taken to differ only by rounding.
const CLOSED: f64 = 1e-10;
/// How long after a limit the certificate and the line may still take.
const WRITING_UP: Duration = Duration::from_secs(1);

pub(crate) fn ensure_a_chance(game: &Game) -> Result<()> {
    match game.last_round() {
        None => {
            bail!(Unsupported: "a chance needs a last round: give the schedule its `rounds`, or add --rounds N")
        }
        Some(last) if last > MOST_ROUNDS => {
            bail!(TooLarge: "{last} rounds, and the limit for a chance is {MOST_ROUNDS}")
        }
        Some(_) => Ok(()),
    }
}

/// How finely the bounds are given.
#[derive(Clone, Copy)]
pub(super) struct Precision {
    decimals: i32,
}

impl Precision {
    pub fn for_a_gap(gap: f64) -> Self {
        Self { decimals: if gap >= 1e-4 { 6 } else { 9 } }
    }

    /// The gap to search for, so that `gap` holds after rounding.
    pub fn inside(self, gap: f64) -> f64 {
        gap - 2.5 * 10_f64.powi(-self.decimals)
    }

    /// The bounds of a search, rounded outwards by more than a certificate's whole numbers can move them.
    pub fn bounds(self, root: &Root) -> Bounds {
        let (unit, (least, most)) = (10_f64.powi(self.decimals), root.escape());
        let at_least = if most == 0.0 { 1.0 } else { ((1.0 - most) * unit - 0.2).floor() / unit };
        let at_most = if least == 1.0 { 0.0 } else { ((1.0 - least) * unit + 0.2).ceil() / unit };
        Bounds::between(root.search.arena.against, at_least.max(0.0), at_most)
    }
}

enum Ending {
    Sure(Sure),
    Searched(Root, Option<Stop>),
    Exact(Root, Bounds, Box<Certificate>),
}

pub(crate) fn bound(game: &Game, options: &Options, budget: &Budget) -> Result<Chance> {
    ensure_a_chance(game)?;
    let (precision, counted) = (Precision::for_a_gap(options.gap), budget.allowing(Work::MAX));
    let ending = unless_failed(search(game, options, precision, &counted))?;
    let bounds = match &ending {
        Ok(Ending::Sure(sure)) => sure.bounds,
        Ok(Ending::Searched(root, _)) => precision.bounds(root),
        Ok(Ending::Exact(_, bounds, _)) => *bounds,
        Err(_) => Bounds::between(options.against, 0.0, 1.0),
    };
    let stopped = match &ending {
        Ok(Ending::Searched(_, stop)) => stop.or(Some(Stop::Exhausted)),
        Ok(_) => None,
        Err(stop) => Some(*stop),
    };
    let (stopped, seconds) =
        (stopped.filter(|_| !bounds.are_within(options.gap)), budget.elapsed().as_secs_f64());
    let mut chance = Chance { bounds, seconds, stopped, line: Vec::new(), certificate: None };
    if let Ok(ending) = ending {
        write_up(game, ending, options, &mut chance, &budget.grace(WRITING_UP + budget.elapsed() / 4))?;
    }
    Ok(chance)
}

fn write_up(
    game: &Game,
    ending: Ending,
    options: &Options,
    chance: &mut Chance,
    budget: &Budget,
) -> Result<()> {
    let (root, certificate) = match ending {
        Ending::Sure(sure) => {
            if options.line {
                chance.line = line::of_a_sure_capture(game, &sure.line(budget)?);
            }
            (None, options.certificate.then(|| unless_failed(sure.certificate(budget))).transpose()?)
        }
        Ending::Searched(root, _) => {
            let digits = Precision::for_a_gap(options.gap).decimals + 3;
            let certificate = options.certificate.then(|| certify::certificate(&root, digits, budget));
            (Some(root), certificate)
        }
        Ending::Exact(root, _, certificate) => (Some(root), options.certificate.then_some(Ok(*certificate))),
    };
    match certificate {
        Some(Ok(certificate)) => chance.certificate = Some(certificate),
        Some(Err(stop)) => chance.stopped = chance.stopped.or(Some(stop)),
        None => {}
    }
    if let Some(root) = root.as_ref().filter(|_| options.line) {
        // A limit only cuts the line short.
        let _ = line::play_out(root, &mut chance.line, budget);
    }
    drop_in_background(root.filter(|_| chance.seconds > 0.01));
    Ok(())
}

fn search(
    game: &Game,
    options: &Options,
    precision: Precision,
    budget: &Budget,
) -> std::result::Result<Ending, Halt> {
    let (against, position) = (options.against, game.first_position());
    let table = Table::new(game, against, budget)?.map(Arc::new);
    let mut questions = Questions::new(game, against, table.is_some(), options.certificate);
    let root = |style| Root::new(Arena::new(game, against, table.clone()), &position, style, budget);
    let (rough, gap) = (
        root(Style { keeps_proofs: options.certificate, ..Style::BOUNDS })?,
        precision.inside(options.gap).max(CLOSED),
    );
    let mut stopped = None;
    match narrow(&rough, gap.max(FINEST_GAP), &mut questions, precision, budget) {
        Ok(Some(sure)) => return Ok(Ending::Sure(sure)),
        Ok(None) => {}
        Err(halt) => stopped = Some(halt.stop()?),
    }
    let is_short = rough.gap() > gap;
    if precision.bounds(&rough).exact.is_some() || stopped.is_some_and(|stop| stop != Stop::Exhausted) {
        return Ok(Ending::Searched(rough, stopped));
    } else if !is_short && budget.spent() > SMALL_GAME {
        return Ok(Ending::Searched(rough, None));
    }
    let budget = &if is_short { budget.clone() } else { budget.with_threads(1).allowing(FOR_A_FRACTION) };
    let Ok(fine) = root(Style::FRACTION) else { return Ok(Ending::Searched(rough, budget.check().err())) };
    let report =
        || budget.report(|| status(precision.bounds(if fine.gap() < rough.gap() { &fine } else { &rough })));
    let alone = fine.narrow(CLOSED, Aim::Both, &report, &budget.with_threads(1).allowing(FOR_A_FRACTION));
    stopped =
        alone
            .or_else(|stop| {
                if stop == Stop::Work { fine.narrow(CLOSED, Aim::Both, &report, budget) } else { Err(stop) }
            })
            .err();
    if fine.gap() <= CLOSED
        && let Some((bounds, certificate)) = fraction(&fine, budget)?
    {
        return Ok(Ending::Exact(fine, bounds, Box::new(certificate)));
    }
    Ok(Ending::Searched(if fine.gap() < rough.gap() { fine } else { rough }, stopped))
}

fn status(bounds: Bounds) -> String {
    format!("the chance of a capture is from {} to {}", bounds.at_least, bounds.at_most)
}

/// Searches until the gap is reached, and asks the sure questions between its slices.
fn narrow(
    root: &Root,
    gap: f64,
    questions: &mut Questions,
    precision: Precision,
    budget: &Budget,
) -> std::result::Result<Option<Sure>, Halt> {
    let report = || budget.report(|| status(precision.bounds(root)));
    report();
    let has_a_table = root.search.arena.table.is_some();
    let mut least_sketched = (!has_a_table && root.search.arena.against == Against::Random).then_some(0.01);
    for slice in (0..).map(|doublings: u32| FIRST_SLICE << doublings.min(13)) {
        let crew = if slice == FIRST_SLICE { budget.with_threads(1) } else { budget.clone() };
        let is_done = |ending| match ending {
            Err(Stop::Work) if budget.work_left() > 0 => Ok(false),
            ending => ending.map(|()| true),
        };
        let sketching = crew.allowing(4 * slice);
        while let Some(least) = least_sketched.filter(|&least| least > FINEST_GAP && root.gap() > gap)
            && is_done(root.sketch(least, &sketching))?
        {
            least_sketched = Some(least / 2.0);
            report();
        }
        let before = root.escape().0;
        if is_done(root.narrow(gap, Aim::Both, &report, &crew.allowing(slice)))? {
            break;
        } else if slice >= PATIENCE && root.escape().0 == before {
            for (aim, work) in [(Aim::Plans, slice / 16), (Aim::Spreads, slice / 8)] {
                // Whatever ends these for good also ends the next slice.
                let _ = root.narrow(gap, aim, &report, &crew.allowing(work));
            }
        }
        questions.rule_out(root.escape());
        // With no table the search has little hope, and the sure answers get most of the work.
        let work = if has_a_table { slice / 16 } else { 2 * slice };
        if let Some(sure) = questions.ask(work, &budget.silent())? {
            return Ok(Some(sure));
        }
    }
    Ok(None)
}

/// The chance and its certificate, if the simplest fractions near the search's numbers prove one.
fn fraction(root: &Root, budget: &Budget) -> Result<Option<(Bounds, Certificate)>> {
    let Ok(mut certificate) = certify::certificate(root, 12, budget) else { return Ok(None) };
    let bounds = match exact_bounds(&root.search.arena.game, &certificate, budget) {
        Err(Rejection::Wrong(cause)) => {
            return Err(Error::fault(format_args!("a strategy is not legal: {cause}")));
        }
        checked => checked.ok().flatten(),
    };
    if let Some((odds, exact)) = certificate.0.chance.as_mut().zip(bounds.and_then(|bounds| bounds.exact)) {
        odds.exactly = Some((exact.numerator, exact.denominator));
    }
    Ok(bounds.map(|bounds| (bounds, certificate)))
}
