//! Limits of time, memory and counted work, and why work ended.

mod budget;
mod cgroup;
#[cfg(test)]
pub(crate) mod gaps;
mod memory;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub(crate) use budget::{Budget, Meter, Work};
pub(crate) use memory::{drop_in_background, prefer_large_pages, resident};

use crate::error::Error;

/// What a search or a check may use.
///
/// ```
/// let limits = sy::Limits::new().time(std::time::Duration::from_secs(60)).threads(2);
/// ```
#[derive(Clone, Default)]
pub struct Limits {
    time: Option<Duration>,
    memory: Option<u64>,
    own_memory: bool,
    work: Option<Work>,
    threads: Option<usize>,
    interrupt: Option<Arc<AtomicBool>>,
    listener: Option<Listener>,
}

type Listener = Arc<dyn Fn(&str) + Send + Sync>;

impl Limits {
    /// No time limit, every core, and three quarters of the memory that is available.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops after this much wall-clock time.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Stops when the resident size of the whole process reaches this many bytes.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Counts only the memory that the process gains after the work starts, for a caller that holds much itself.
    #[must_use]
    pub fn own_memory(self, own_memory: bool) -> Self {
        Self { own_memory, ..self }
    }

    /// Stops a search after this much counted work. On one thread it stops at the same place in every
    /// run, which no time limit does. A unit is very roughly a nanosecond, and may change between
    /// releases. [`check`](crate::check) counts no work.
    #[must_use]
    pub fn work(self, units: u64) -> Self {
        Self { work: Some(units), ..self }
    }

    /// Uses this many threads, and at least one.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads.max(1)), ..self }
    }

    /// Stops soon after another thread sets `flag`.
    #[must_use]
    pub fn interrupt(self, flag: Arc<AtomicBool>) -> Self {
        Self { interrupt: Some(flag), ..self }
    }

    /// Calls `listener` with a line of status whenever the work moves on.
    #[must_use]
    pub fn progress(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    pub(crate) fn time_limit(&self) -> Option<Duration> {
        self.time
    }

    /// Starts the clock.
    pub(crate) fn start(&self) -> Budget {
        Budget::new(self)
    }
}

/// Why work ended before it had an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// The time limit passed.
    #[error("the time limit was reached")]
    Time,
    /// The memory limit was reached, or the next step would have passed it.
    #[error("the memory limit was reached")]
    Memory,
    /// The interrupt flag was set.
    #[error("interrupted")]
    Interrupted,
    /// The chosen engine has nothing more to try: some engines prove one side's wins only.
    #[error("the engine has nothing more to try")]
    Exhausted,
    /// The limit on counted work was reached.
    #[error("the limit on work was reached")]
    Work,
}

/// Why work that can also fail ended early.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Halt {
    Stopped(Stop),
    Failed(Error),
}

impl Halt {
    /// See [`Error::fault`].
    pub fn fault(cause: impl std::fmt::Display) -> Self {
        Self::Failed(Error::fault(cause))
    }

    /// The limit that was reached, which is no error, or else the error.
    pub fn stop(self) -> Result<Stop, Error> {
        match self {
            Self::Stopped(stop) => Ok(stop),
            Self::Failed(error) => Err(error),
        }
    }

    /// Changes the error, if it is one.
    pub fn map_error(self, change: impl FnOnce(Error) -> Error) -> Self {
        self.stop().map_or_else(|error| Self::Failed(change(error)), Self::Stopped)
    }
}

impl std::fmt::Display for Halt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Stopped(stop) => stop.fmt(f),
            Self::Failed(error) => error.fmt(f),
        }
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// The result of work or the limit that ended it, unless an error did.
pub(crate) fn unless_failed<T>(ending: Result<T, Halt>) -> Result<Result<T, Stop>, Error> {
    ending.map_or_else(|halt| halt.stop().map(Err), |value| Ok(Ok(value)))
}
