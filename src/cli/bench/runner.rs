//! Times solvers on instances. Each run is a process of its own, ours as well as a peer's, and one
//! runs at a time. No shell comes between us and a solver, so a path reaches it as one argument.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use tempfile::NamedTempFile;

use super::claim::Claim;
use super::journal::Journal;
use super::process::{self, Exit, Finished, RunLimits};
use super::report::{Grade, Run, Scoreboard};
use crate::error::{Error, Result};
use crate::game::Side;
use crate::limits::{Budget, Stop};

pub(super) struct Case {
    pub name: String,
    pub path: PathBuf,
    /// Changes when the game does, so that the journal's runs of the old game are not reused.
    pub fingerprint: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Input {
    /// One of ours, by name.
    Engine,
    /// Takes the instance and prints a result.
    Peer,
    /// Takes the export, if it has no quantifiers.
    Sat,
    /// Takes the export.
    Qbf,
}

#[derive(Debug, Clone)]
pub(super) struct Contender {
    pub name: String,
    pub kind: Input,
    /// A peer's program and arguments, in which `{}` stands for the file.
    pub command: Vec<String>,
}

pub(super) struct Bench {
    /// The `sy` command, which runs our engines and the export.
    pub sy: PathBuf,
    pub solvers: Vec<Contender>,
    pub time: Duration,
    /// `None` is what the machine can spare.
    pub memory: Option<u64>,
    pub threads: Option<u16>,
    pub decide: bool,
}

/// An instance as a formula, or why there is none.
enum Exported {
    Written { file: NamedTempFile, quantified: bool },
    Failed(Grade, String),
}

impl Bench {
    /// Runs every solver on every task, until `budget` is interrupted.
    pub fn run(&self, tasks: &[Case], journal: &mut Journal, budget: &Budget) -> Result<Scoreboard> {
        let allowance = RunLimits { time: self.time, memory: self.memory.unwrap_or(budget.spare_memory()) };
        let runner = Runner { bench: self, allowance, budget };
        let mut report = Scoreboard {
            solvers: self.solvers.iter().map(|solver| solver.name.clone()).collect(),
            are_ours: self.solvers.iter().map(|solver| solver.kind == Input::Engine).collect(),
            runs: Vec::new(),
            expected: Vec::new(),
            time_limit: self.time.as_secs_f64(),
            resumed: 0,
            complete: false,
        };
        for (done, task) in tasks.iter().enumerate() {
            let mut export = None;
            for solver in &self.solvers {
                let key = self.key(task, solver);
                if let Some(run) = journal.find(&key) {
                    report.runs.push(run.clone());
                    report.resumed += 1;
                    continue;
                }
                budget.report(|| format!("{}/{} {} on {}", done + 1, tasks.len(), solver.name, task.name));
                let failure = |error| Error::new(format!("cannot run `{}`: {error}", solver.name));
                let run = runner.run(task, solver, &mut export).map_err(failure)?;
                if runner.is_interrupted() {
                    return Ok(report);
                } else if run.outcome != Grade::Error {
                    journal
                        .record(key, &run)
                        .map_err(|error| Error::new(error.to_string()).at("the journal"))?;
                }
                report.runs.push(run);
            }
        }
        Ok(Scoreboard { complete: true, ..report })
    }

    /// All that a run depends on, as far as we can tell.
    fn key(&self, task: &Case, solver: &Contender) -> String {
        let build =
            self.sy.metadata().and_then(|file| file.modified()).ok().filter(|_| solver.kind != Input::Peer);
        let limits = (self.time, self.memory, self.threads, self.decide);
        format!("{:?}", (&task.name, task.fingerprint, solver, limits, build))
    }
}

struct Runner<'a> {
    bench: &'a Bench,
    allowance: RunLimits,
    budget: &'a Budget,
}

impl Runner<'_> {
    fn is_interrupted(&self) -> bool {
        self.budget.check() == Err(Stop::Interrupted)
    }

    /// `export` keeps the task's formula for the next solver that needs it.
    fn run(&self, task: &Case, solver: &Contender, export: &mut Option<Exported>) -> io::Result<Run> {
        let blank = |outcome, detail: Option<&str>| Run {
            instance: task.name.clone(),
            solver: solver.name.clone(),
            outcome,
            answer: Claim::default(),
            seconds: 0.0,
            peak_bytes: None,
            detail: detail.map(String::from),
        };
        let output = tempfile::tempfile()?;
        let finished = match solver.kind {
            Input::Engine => {
                let mut arguments = vec!["solve", "--json", "--engine", &solver.name];
                arguments.extend(self.bench.decide.then_some("--decide"));
                self.run_sy(&arguments, task, &output)?
            }
            Input::Peer => self.run_peer(solver, &task.path, &output)?,
            Input::Sat | Input::Qbf => match self.export_once(task, export)? {
                Exported::Failed(outcome, cause) => return Ok(blank(*outcome, Some(cause))),
                Exported::Written { quantified: true, .. } if solver.kind == Input::Sat => {
                    return Ok(blank(
                        Grade::Skipped,
                        Some("the hider is shown, so the export has quantifiers and needs a --qbf-peer"),
                    ));
                }
                Exported::Written { file, .. } => self.run_peer(solver, file.path(), &output)?,
            },
        };
        let answer = match (solver.kind, finished.ending) {
            (Input::Sat | Input::Qbf, Exit::Exited(status)) => {
                Claim::from_formula(&process::tail(&output)?, status.code())
            }
            (Input::Engine | Input::Peer, Exit::Exited(_)) => Claim::from_result(&process::tail(&output)?),
            _ => None,
        };
        let outcome = self.outcome(&finished, answer.as_ref());
        Ok(Run {
            answer: answer.unwrap_or_default(),
            seconds: finished.elapsed.as_micros() as f64 / 1e6,
            peak_bytes: finished.peak_bytes,
            ..blank(outcome, (outcome == Grade::Error).then(|| cause(&finished)).as_deref())
        })
    }

    fn outcome(&self, finished: &Finished, answer: Option<&Claim>) -> Grade {
        let Some(answer) = answer else {
            return match finished.ending {
                Exit::Time => Grade::Timeout,
                Exit::Memory => Grade::Memout,
                Exit::Exited(_) | Exit::Interrupted => Grade::Error,
            };
        };
        let nearly_full = finished.peak_bytes > Some(self.allowance.memory / 5 * 4);
        match answer.winner {
            Some(Side::Seekers) if !self.bench.decide && answer.capture_round.is_none() => Grade::WinnerOnly,
            _ if finished.elapsed > self.allowance.time => Grade::Timeout,
            Some(_) => Grade::Solved,
            None if nearly_full => Grade::Memout,
            None => Grade::Unknown,
        }
    }

    /// `sy` keeps to the limits itself, so it has some slack in which to print what it has proved.
    fn run_sy(&self, arguments: &[&str], task: &Case, output: &File) -> io::Result<Finished> {
        let RunLimits { time, memory } = self.allowance;
        let mut command = Command::new(&self.bench.sy);
        command.args(arguments).arg(&task.path);
        command.arg(format!("--time-limit={}", time.as_secs_f64())).arg(format!("--memory-limit={memory}"));
        command.args(self.bench.threads.map(|threads| format!("--threads={threads}")));
        let slack = RunLimits {
            time: time.saturating_add(Duration::from_secs(1)),
            memory: memory.saturating_add(memory / 5),
        };
        process::run(&mut command, output, slack, &|| self.is_interrupted())
    }

    fn run_peer(&self, solver: &Contender, file: &Path, output: &File) -> io::Result<Finished> {
        let fill =
            |word: &String| word.split("{}").map(OsString::from).collect::<Vec<_>>().join(file.as_os_str());
        let mut command = Command::new(&solver.command[0]);
        command.args(solver.command[1..].iter().map(fill));
        if !solver.command.iter().any(|word| word.contains("{}")) {
            command.arg(file);
        }
        process::run(&mut command, output, self.allowance, &|| self.is_interrupted())
    }

    fn export_once<'e>(&self, task: &Case, kept: &'e mut Option<Exported>) -> io::Result<&'e Exported> {
        let export = kept.take().map_or_else(|| self.export(task), Ok)?;
        Ok(kept.insert(export))
    }

    fn export(&self, task: &Case) -> io::Result<Exported> {
        let file = tempfile::Builder::new().prefix("sy-export-").suffix(".cnf").tempfile()?;
        let finished = self.run_sy(&["export"], task, file.as_file())?;
        Ok(match finished.ending {
            Exit::Exited(status) if status.success() => {
                let mut lines = BufReader::new(file.reopen()?).lines().map_while(io::Result::ok);
                let first = lines.find(|line| !line.starts_with(['c', 'p']));
                Exported::Written { quantified: first.is_some_and(|line| line.starts_with(['e', 'a'])), file }
            }
            Exit::Exited(_) => Exported::Failed(
                Grade::Skipped,
                format!("no export: {}", finished.complaint.trim_start_matches("error: ")),
            ),
            _ => Exported::Failed(Grade::Skipped, "no export within the limits".into()),
        })
    }
}

fn cause(finished: &Finished) -> String {
    let complaint: String =
        finished.complaint.chars().filter(|letter| !letter.is_control()).take(200).collect();
    match finished.ending {
        Exit::Exited(status) if complaint.is_empty() => format!("no answer, {status}"),
        Exit::Exited(status) => format!("no answer, {status}: {complaint}"),
        _ => complaint,
    }
}
