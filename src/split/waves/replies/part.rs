//! A part that attacks some leaves of the tree, one after the other, in one solver.
//!
//! After its findings, a result has frames of [records](Record). A finished one has only the wins that its
//! captures need, and an unfinished one all that the solver knows.

use std::io;

use serde::{Deserialize, Serialize};

use crate::game::Round;
use crate::limits::{Budget, Halt, Stop, Work};
use crate::solve::errands::{Attacked, Loan, Target};
use crate::solve::{Options, Record, Solver};
use crate::split::waves::Halting;
use crate::split::waves::frames::{Reader, Writer};
use crate::split::waves::run::Run;

/// The least work between two chances to save.
const SLICE: Work = 2_000_000_000;
const RECORDS_IN_A_FRAME: usize = 1024;

#[derive(Serialize, Deserialize)]
pub(in crate::split::waves) struct Task {
    pub allowance: Work,
    pub errands: Vec<Errand>,
    pub loan: Loan,
}

/// Costs are in widths of beams.
#[derive(Serialize, Deserialize)]
pub(in crate::split::waves) struct Errand {
    pub target: Target,
    /// A number for the line that it is a reply to.
    pub line: usize,
    /// What the position has cost before, and what the harder replies to that line have.
    pub spent: u64,
    pub invested: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Report {
    /// With the effort that it has come to.
    pub target: Target,
    pub cost: u64,
    pub attacked: Attacked,
}

#[derive(Default, Serialize, Deserialize)]
pub(in crate::split::waves) struct Findings {
    /// For the first errands. One is passed over if another reply to its line was not won.
    pub(super) reports: Vec<Option<Report>>,
    /// How far the next has come, and its cost.
    begun: Option<(Target, u64)>,
    pub(super) spent: Work,
}

pub(super) fn work(task: &Task, saved: Option<(Findings, Reader)>, run: &mut Run) -> Halting<()> {
    let (mut solver, mut findings) =
        (Solver::new(&run.split.game, &Options::new(), run.budget)?, Findings::default());
    if let Some((saved, records)) = saved {
        restore(records, &mut solver, run.budget)?;
        findings = saved;
    }
    solver.attacks().borrow(&task.loan, run.budget)?;
    match findings.go_on(task, &solver, run) {
        Ok(()) => {
            let won = Vec::from_iter(findings.won().into_iter().map(|(target, _)| target));
            Ok(run.save(true, &findings, |out| batched(out, |keep| solver.attacks().proofs(&won, keep)))?)
        }
        Err(Halt::Stopped(stop)) => {
            run.save(false, &findings, |out| everything(out, &solver))?;
            Err(stop.into())
        }
        failed => failed,
    }
}

impl Findings {
    fn go_on(&mut self, task: &Task, solver: &Solver, run: &mut Run) -> Halting<()> {
        while let Some(errand) = task.errands.get(self.reports.len()) {
            let same_line =
                self.reports.iter().zip(&task.errands).filter(|(_, other)| other.line == errand.line);
            let earlier = Vec::from_iter(same_line.filter_map(|(report, _)| report.as_ref()));
            if earlier.iter().any(|report| matches!(report.attacked, Attacked::Foiled)) {
                self.reports.push(None);
                continue;
            }
            let won = earlier.iter().filter(|report| matches!(report.attacked, Attacked::Won(_)));
            let invested = won.fold(errand.invested, |sum, report| sum.saturating_add(report.cost));
            run.budget.report(|| format!("position {} of {}", self.reports.len() + 1, task.errands.len()));
            let (target, cost) = self.begun.get_or_insert_with(|| (errand.target.clone(), 0));
            let slice = task
                .allowance
                .saturating_sub(self.spent)
                .max(task.allowance / 16)
                .min(SLICE.max(task.allowance / 8));
            let counted = run.budget.allowing(Work::MAX);
            let attacked = solver.attacks().attack(target, cost, slice, &counted);
            self.spent = self.spent.saturating_add(counted.spent());
            // The rest stay open, for parts whose memory is not yet full.
            if matches!(attacked, Err(Halt::Stopped(Stop::Memory))) && !self.reports.is_empty() {
                break;
            }
            let (attacked, is_spent) = (attacked?, self.spent >= task.allowance);
            let again = || target.again(&run.split.game, errand.spent.saturating_add(*cost), invested);
            match (&attacked, matches!(attacked, Attacked::Foiled).then(again).flatten()) {
                (_, Some(again)) if !is_spent => *target = again,
                // Otherwise it is the memory that has run out, and smaller pieces may need less.
                (Attacked::PutDown(_), _) if !is_spent && counted.spent() >= slice => {}
                _ => {
                    let is_last = is_spent || matches!(attacked, Attacked::PutDown(_));
                    self.reports.push(self.begun.take().map(|(target, cost)| Report {
                        target,
                        cost,
                        attacked,
                    }));
                    if is_last {
                        break;
                    }
                }
            }
            run.save_if_due(self, |out| everything(out, solver));
        }
        Ok(())
    }

    /// The positions whose captures it reports, each with its round.
    pub(super) fn won(&self) -> Vec<(&Target, Round)> {
        let mut won = Vec::new();
        for Report { target, attacked, .. } in self.reports.iter().flatten() {
            match attacked {
                Attacked::Won(round) => won.push((target, *round)),
                Attacked::Foiled => {}
                Attacked::PutDown(stages) => {
                    let replies = stages.iter().flat_map(|stage| &stage.replies);
                    won.extend(replies.filter_map(|(reply, capture)| capture.map(|round| (reply, round))));
                }
            }
        }
        won
    }
}

type Keep<'a> = &'a mut dyn FnMut(Record) -> io::Result<()>;

fn batched(out: &mut Writer, fill: impl FnOnce(Keep) -> io::Result<()>) -> io::Result<()> {
    let mut batch = Vec::new();
    fill(&mut |record| {
        batch.push(record);
        if batch.len() < RECORDS_IN_A_FRAME { Ok(()) } else { out.value(&std::mem::take(&mut batch)) }
    })?;
    out.value(&batch)
}

fn everything(out: &mut Writer, solver: &Solver) -> io::Result<()> {
    batched(out, |keep| solver.attacks().all_wins(keep))
}

pub(super) fn restore(mut records: Reader, solver: &mut Solver, budget: &Budget) -> Halting<()> {
    while let Some(batch) = records.next::<Vec<Record>>()? {
        budget.check()?;
        for record in batch {
            if !solver.import(false, record, budget)? {
                return Err(records.damaged().into());
            }
        }
    }
    Ok(())
}
