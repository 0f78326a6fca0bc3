//! What shows are worth: one game under many schedules.
//!
//! The work goes in passes. Each asks every open question again with a longer slice of work, so a
//! hard solve delays the others but never starves them. Every answer is read from the ledger.

#[cfg(feature = "cli")]
mod chances;
mod fewest;
mod ledger;
mod solves;
#[cfg(test)]
mod tests;

#[cfg(feature = "cli")]
pub(crate) use chances::{Chances, chances};
pub(crate) use fewest::Fewest;

use crate::error::{Result, bail};
use crate::game::{Bracket, Game, Round, Schedule};
use crate::limits::{Budget, Halt, Limits, Stop, unless_failed};
use crate::solve::{Engine, Outcome};
use crate::subset::Set;
use ledger::Shows;
use solves::Solves;

/// The slices that a named schedule gets in each pass. Any other gets one.
const NAMED_SLICES: u32 = 6;

/// A schedule, and what is proved under it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Scheduled {
    /// The rounds that show the hider.
    pub shows: Vec<Round>,
    /// What is proved.
    pub outcome: Outcome,
}

/// One game under many schedules, each as long as its own.
#[derive(Debug, Clone)]
pub struct Comparison {
    pub(crate) last: Round,
    /// With no show.
    pub hide_only: Scheduled,
    /// With the game's own shows.
    pub given: Scheduled,
    /// With every round shown.
    pub all_show: Scheduled,
    /// Under each further schedule that was asked about.
    pub others: Vec<Scheduled>,
    /// The game with one show, for each round from 1.
    pub singles: Vec<Outcome>,
    pub(crate) fewest: Fewest,
    /// If curves were asked for: ever more shows, each list with an earlier capture than the last.
    pub(crate) trade_off: Vec<TradeOff>,
    /// Why some question is still open.
    pub stopped: Option<Stop>,
}

/// The earliest capture that was found for some number of shows.
#[derive(Debug, Clone)]
pub(crate) struct TradeOff {
    pub shows: Vec<Round>,
    pub capture_by: Round,
    /// An earlier capture is proved to take at least this many shows.
    sooner_takes: usize,
}

impl TradeOff {
    /// Whether it is proved that `count` shows never capture sooner.
    pub fn is_least_for(&self, count: usize) -> bool {
        count < self.sooner_takes
    }
}

/// Solves a game with no show, with its own, with every round shown and under each of `others`, and
/// finds the single shows and the fewest shows that win.
///
/// ```
/// let comparison = sy::compare::compare(&sy::families::fork(3, 5)?, &[], &sy::Limits::new())?;
/// assert_eq!(comparison.hide_only.outcome.verdict, sy::Verdict::HiderWins);
/// assert_eq!(comparison.single_shows(), [2, 3, 4]);
/// assert_eq!(comparison.fewest_shows().map(<[_]>::len), Some(1));
/// # Ok::<(), sy::Error>(())
/// ```
///
/// # Errors
/// If the game has no last round, or after an internal fault.
pub fn compare(game: &Game, others: &[Schedule], limits: &Limits) -> Result<Comparison> {
    compare_within(game, others, false, &limits.start())
}

impl Comparison {
    /// The rounds in which one show alone is proved to be enough.
    pub fn single_shows(&self) -> Vec<Round> {
        (1..)
            .zip(&self.singles)
            .filter(|(_, single)| single.capture_by.is_some())
            .map(|(round, _)| round)
            .collect()
    }

    /// A smallest list of shows that wins. There is none if even all lose, or if a limit left it open.
    pub fn fewest_shows(&self) -> Option<&[Round]> {
        self.fewest.proved()
    }
}

/// Compares hide-only, the game's own schedule, all-show and `others`, as far as the game's last
/// round. `curves` also asks for the capture round of each single show and each number of shows.
pub(crate) fn compare_within(
    game: &Game,
    others: &[Schedule],
    curves: bool,
    budget: &Budget,
) -> Result<Comparison> {
    let Some(last) = game.schedule().last() else {
        bail!(Unsupported: "a comparison needs a last round, and this game has none: add --rounds");
    };
    // Room for the report is taken first, so that the search stops short of it.
    let singles = vec![Outcome::new(game, Bracket::OPEN, Engine::Auto, 0.0); last as usize];
    let solves = Solves::new(game, last, budget);
    let shows = |schedule: &Schedule| {
        solves.ledger.set((1..=last).filter(|&round| schedule.reaches(round) && schedule.shows(round)))
    };
    let mut named = vec![solves.ledger.set(1..=last), shows(game.schedule()), solves.ledger.set([])];
    named.extend(others.iter().map(shows));
    let mut comparer = Comparer { solves, named, curves, fewest: vec![Fewest::default(); last as usize + 1] };
    let stopped = unless_failed(comparer.run())?.err();
    Ok(comparer.report(singles, stopped))
}

struct Comparer<'a> {
    solves: Solves<'a>,
    /// All-show, the given schedule, hide-only and the others. All-show leads, since a loss there
    /// answers everything.
    named: Vec<Shows>,
    curves: bool,
    /// For a capture by each round.
    fewest: Vec<Fewest>,
}

impl Comparer<'_> {
    fn run(&mut self) -> std::result::Result<(), Halt> {
        while !self.pass()? {
            if !self.solves.next_pass() {
                // A late answer of the last pass may have settled an early question.
                return self
                    .pass()?
                    .then_some(())
                    .ok_or(self.solves.obstacle.unwrap_or(Stop::Exhausted).into());
            }
        }
        Ok(())
    }

    /// Gives each open question its turn, and says whether all were answered.
    fn pass(&mut self) -> std::result::Result<bool, Halt> {
        let (mut answered, last) = (true, self.solves.last);
        for shows in &self.named {
            answered &= self.solves.settle(shows, NAMED_SLICES)?;
        }
        answered &= last == 0 || self.single_shows(1, last)?;
        let mut horizon = Some(last);
        while let Some(round) = horizon {
            let fewest = &mut self.fewest[round as usize];
            fewest.improve(&mut self.solves, round)?;
            answered &= fewest.is_settled();
            horizon = self.sooner(round).filter(|_| self.curves);
        }
        Ok(answered)
    }

    /// Decides a single show in each of these rounds. If all of them together lose, so does each.
    fn single_shows(&mut self, from: Round, to: Round) -> std::result::Result<bool, Halt> {
        let (last, shows) = (self.solves.last, self.solves.ledger.set(from..=to));
        if self.solves.ledger.wins_by(&self.solves.ledger.set([]), last) == Some(true) && !self.curves {
            return Ok(true);
        }
        Ok(match self.solves.wins_by(&shows, last)? {
            Some(false) => true,
            _ if from < to => {
                let middle = from.midpoint(to);
                self.single_shows(from, middle)? & self.single_shows(middle + 1, to)?
            }
            Some(true) => !self.curves || self.solves.settle(&shows, 1)?,
            None => false,
        })
    }

    /// The round before the capture by the fewest shows that are known to capture by `horizon`.
    fn sooner(&self, horizon: Round) -> Option<Round> {
        self.solves.ledger.smallest_win(horizon)?.round.checked_sub(1)
    }

    fn trade_off(&mut self) -> Vec<TradeOff> {
        let (mut steps, mut horizon) = (Vec::new(), self.solves.last);
        while let Some(fact) = self.solves.ledger.smallest_win(horizon) {
            let (shows, sooner): (Vec<_>, _) = (fact.shows.iter().collect(), fact.round.checked_sub(1));
            let sooner_takes = sooner.map_or(usize::MAX, |round| {
                let fewest = &mut self.fewest[round as usize];
                fewest.refresh(&self.solves, round);
                if fewest.impossible { usize::MAX } else { fewest.at_least }
            });
            steps.push(TradeOff { shows, capture_by: fact.round, sooner_takes });
            let Some(sooner) = sooner else { break };
            horizon = sooner;
        }
        steps
    }

    fn report(mut self, mut singles: Vec<Outcome>, stopped: Option<Stop>) -> Comparison {
        let trade_off = if self.curves { self.trade_off() } else { Vec::new() };
        let (solves, last) = (&self.solves, self.solves.last);
        let row = |shows: &Shows| Scheduled { shows: shows.iter().collect(), outcome: solves.outcome(shows) };
        let mut fewest = self.fewest[last as usize].clone();
        fewest.refresh(solves, last);
        solves.fill_singles(&mut singles);
        Comparison {
            last,
            all_show: row(&self.named[0]),
            given: row(&self.named[1]),
            hide_only: row(&self.named[2]),
            others: self.named[3..].iter().map(row).collect(),
            singles,
            fewest,
            trade_off,
            stopped,
        }
    }
}
