//! The file in which a solve saves what it has proved as it goes, and from which it starts.
//!
//! Nothing is saved until all of the old checkpoint is in memory, so a save never loses a fact.

use std::path::Path;
use std::time::{Duration, Instant};

use super::record_file::{self, Header, Reader};
use super::{Archive, Solver};
use crate::error::{Error, bail};
use crate::files;
use crate::game::Game;
use crate::limits::{Budget, Halt};

/// The wait before the first save, and the least between two.
const SHORTEST_WAIT: Duration = Duration::from_secs(2);
/// The wait after a save, as a multiple of the time that it took.
const WAIT_PER_SAVE: u32 = 12;

/// When the next save is due.
#[derive(Clone, Copy)]
pub(crate) struct SaveTimer(Instant);

impl SaveTimer {
    /// The timer of a search whose reading of the last save began at `started`.
    pub fn after_reading(started: Instant) -> Self {
        Self(Instant::now() + SHORTEST_WAIT.max(started.elapsed()))
    }

    /// A search that has reached a limit saves as it ends, so then nothing is due.
    pub fn save_if_due(&mut self, budget: &Budget, save: impl FnOnce()) {
        let started = Instant::now();
        if started >= self.0 && budget.check().is_ok() {
            budget.report(|| "writing the checkpoint".into());
            save();
            self.0 = Instant::now() + SHORTEST_WAIT.max(started.elapsed() * WAIT_PER_SAVE);
        }
    }
}

/// Fails now if progress could not be saved in `path` and read back.
pub(crate) fn ensure_storable(path: &Path) -> Result<(), Error> {
    files::ensure_writable(path)?;
    if files::is_stream(path) {
        bail!("{}: progress can be saved only in an ordinary file", path.display());
    }
    Ok(())
}

pub(crate) struct Checkpoint<'a> {
    path: &'a Path,
    header: Header,
    timer: SaveTimer,
    /// Takes a kind of message, `note` or `warning`, and its text.
    tell: &'a dyn Fn(&str, String),
}

impl<'a> Checkpoint<'a> {
    pub fn new(path: &'a Path, game: &Game, tell: &'a dyn Fn(&str, String)) -> Result<Self, Error> {
        ensure_storable(path)?;
        Ok(Self {
            path,
            header: Header::checkpoint(game),
            timer: SaveTimer::after_reading(Instant::now()),
            tell,
        })
    }

    fn read(&self, solver: &mut Solver, budget: &Budget) -> Result<u64, Halt> {
        budget.report(|| "reading the checkpoint".into());
        Reader::open(self.path, &self.header)?.verify(budget)?;
        Reader::open(self.path, &self.header)?.restore(solver, budget)
    }
}

impl Archive for Checkpoint<'_> {
    fn restore(&mut self, solver: &mut Solver, budget: &Budget) -> Result<(), Halt> {
        if !self.path.exists() {
            return Ok(());
        }
        let (label, started) = (files::label(self.path), Instant::now());
        let restored = self.read(solver, budget);
        self.timer = SaveTimer::after_reading(started);
        match &restored {
            Ok(count) => (self.tell)("note", format!("{label}: resuming from {count} records")),
            Err(Halt::Stopped(stop)) => {
                (self.tell)("note", format!("{label}: not read to its end, and left as it is: {stop}"))
            }
            Err(Halt::Failed(error)) => {
                bail!("{label}: {error}; it is left as it is, so remove it or name another file")
            }
        }
        restored.map(drop)
    }

    fn save(&mut self, solver: &Solver, last: bool, budget: &Budget) {
        let write = || {
            if let Err(error) = record_file::write(self.path, &self.header, None::<&()>, solver) {
                (self.tell)("warning", format!("no checkpoint was written: {error}"));
            }
        };
        if last {
            budget.report(|| "writing the checkpoint".into());
            write();
        } else {
            self.timer.save_if_due(budget, write);
        }
    }
}
