//! One run of one job: what it finds of an earlier run, and how it saves.

use std::io;
use std::path::Path;
use std::time::Instant;

use serde::Serialize;

use super::frames::{self, Reader, Writer};
use super::{Halting, Job, Method, Progress, Split};
use crate::error::Result;
use crate::limits::{Budget, Halt, Stop, unless_failed};
use crate::solve::checkpoint::SaveTimer;
use crate::solve::record_file::Header;

/// Takes a kind of message, `note` or `warning`, and its text.
pub(crate) type Tell<'a> = &'a dyn Fn(&str, String);

pub(crate) struct Ending {
    /// The time that the part has worked, over all its runs.
    pub seconds: f64,
    pub stopped: Option<Stop>,
}

pub(super) struct Run<'a> {
    pub split: &'a Split,
    /// Where the results of other parts are.
    pub folder: &'a Path,
    pub budget: &'a Budget,
    result: &'a Path,
    header: Header,
    tell: Tell<'a>,
    timer: SaveTimer,
    /// The seconds of earlier runs.
    before: f64,
}

impl<'a> Run<'a> {
    pub fn new(
        split: &'a Split,
        job: &Job,
        [folder, result]: [&'a Path; 2],
        tell: Tell<'a>,
        budget: &'a Budget,
    ) -> Self {
        let (header, timer) =
            (split.header(job.part, &job.digest()), SaveTimer::after_reading(Instant::now()));
        Self { split, folder, budget, result, header, tell, timer, before: 0.0 }
    }

    pub fn through<M: Method>(mut self, job: &Job) -> Result<Ending> {
        let (task, mut saved) = (job.task::<M>()?, None);
        // A result that cannot be used is why the part is run again, so then it starts afresh.
        match self.result.exists().then(|| self.saved::<M>()) {
            None => {}
            Some(Ok((Progress { finished: true, seconds, .. }, _))) => {
                return Ok(Ending { seconds, stopped: None });
            }
            Some(Ok((Progress { seconds, findings, .. }, reader))) => {
                (self.tell)(
                    "note",
                    format!("{}: resuming from {seconds:.3} s of work", self.result.display()),
                );
                (self.before, saved) = (seconds, Some((findings, reader)));
            }
            Some(Err(Halt::Stopped(stop))) => return Ok(Ending { seconds: 0.0, stopped: Some(stop) }),
            Some(Err(Halt::Failed(error))) => {
                (self.tell)("note", format!("{}: {error}; starting afresh", self.result.display()))
            }
        }
        let stopped = unless_failed(M::work(task, saved, &mut self))?.err();
        Ok(Ending { seconds: self.seconds(), stopped })
    }

    fn saved<M: Method>(&self) -> Halting<(Progress<M::Findings>, Reader)> {
        let open = || Reader::open(self.result, "result", |line| self.header.accept(line));
        open()?.verify(self.budget)?;
        let mut reader = open()?;
        Ok((reader.value()?, reader))
    }

    fn seconds(&self) -> f64 {
        self.before + self.budget.elapsed().as_secs_f64()
    }

    /// Writes the result. `rest` adds the frames after the first.
    pub fn save(
        &self,
        finished: bool,
        findings: &impl Serialize,
        rest: impl FnOnce(&mut Writer) -> io::Result<()>,
    ) -> Result<()> {
        frames::write(self.result, &self.header, |out| {
            out.value(&Progress { finished, seconds: self.seconds(), findings })?;
            rest(out)
        })
    }

    /// Saves an unfinished result now and then. A failure does not end the work.
    pub fn save_if_due(
        &mut self,
        findings: &impl Serialize,
        rest: impl FnOnce(&mut Writer) -> io::Result<()>,
    ) {
        let mut timer = self.timer;
        timer.save_if_due(self.budget, || {
            if let Err(error) = self.save(false, findings, rest) {
                (self.tell)("warning", format!("no progress was saved: {error}"));
            }
        });
        self.timer = timer;
    }
}
