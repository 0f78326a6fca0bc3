//! The flags that every searching command takes. They hold while its input is read, too.

use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::{Status, console, signals};
use crate::limits::{Limits, Stop, resident};

/// When the command began to read, or else to work.
static STARTED: LazyLock<Instant> = LazyLock::new(Instant::now);
/// What reading gets under any limits, so that a small file is always read and answered in full form.
const LEAST_TIME: Duration = Duration::from_millis(250);
const LEAST_MEMORY: u64 = 8 << 20;
const POLL: Duration = Duration::from_millis(2);

#[derive(clap::Args, Debug, Clone)]
#[command(next_help_heading = "Limits")]
pub(super) struct LimitArgs {
    /// Stop after this many seconds, with what is proved so far
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    pub time_limit: Option<Duration>,
    /// Stop at this much memory, such as 500M or 4G [default: 3/4 of what is free]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    pub memory_limit: Option<u64>,
    /// Use this many threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

impl LimitArgs {
    /// What is left of the time limit.
    pub fn time_left(&self) -> Option<Duration> {
        self.time_limit.map(|time| time.saturating_sub(STARTED.elapsed()))
    }

    /// The same flags, for a command whose time limit is for each piece of its work.
    pub fn untimed(&self) -> Self {
        Self { time_limit: None, ..self.clone() }
    }

    /// Runs `read`. A parser or a pipe cannot be asked to stop, so another thread watches the limits. At
    /// one it prints `unknown`, the JSON report of a command that knows nothing, and ends the process.
    pub fn while_reading<T>(&self, unknown: Option<Value>, read: impl FnOnce() -> T) -> T {
        let earliest = STARTED.elapsed() + LEAST_TIME;
        let time_limit = self.time_limit.map(|time| time.max(earliest));
        let memory_limit = self.memory_limit.map(|bytes| bytes.max(resident() + LEAST_MEMORY));
        let limits = Self { time_limit, memory_limit, threads: Some(1) }.limits();
        let (reading, over) = mpsc::channel::<()>();
        let watch = move || {
            let mut budget = None;
            while over.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                if let Err(stop) = budget.get_or_insert_with(|| limits.start()).check() {
                    give_up(stop, unknown);
                }
            }
        };
        std::thread::scope(|scope| {
            let _ = std::thread::Builder::new().spawn_scoped(scope, watch);
            let _reading = reading;
            read()
        })
    }

    /// The limits, with progress on a terminal. From this call on a signal only asks the work to stop.
    pub fn limits(&self) -> Limits {
        let mut limits = Limits::new().interrupt(signals::interrupted()).progress(console::progress);
        if let Some(time) = self.time_left() {
            limits = limits.time(time);
        }
        if let Some(bytes) = self.memory_limit {
            limits = limits.memory(bytes);
        }
        if let Some(threads) = self.threads {
            limits = limits.threads(threads.into());
        }
        limits
    }
}

fn give_up(stop: Stop, unknown: Option<Value>) -> ! {
    console::say("stopped", format_args!("{stop} while the input was read, so the answer is unknown"));
    if let Some(mut report) = unknown {
        if let Some(seconds) = report.get_mut("seconds") {
            *seconds = (STARTED.elapsed().as_micros() as f64 / 1e6).into();
        }
        let _ = console::print_json(report);
    }
    std::process::exit(Status::Undecided as i32)
}

pub(super) fn seconds(text: &str) -> Result<Duration, String> {
    let number = text.trim().trim_end_matches('s').parse().ok();
    number
        .and_then(|number| Duration::try_from_secs_f64(number).ok())
        .ok_or_else(|| "expected a number of seconds, such as 60 or 0.5".into())
}

fn bytes(text: &str) -> Result<u64, String> {
    match parse_size::Config::new().with_binary().parse_size(text.trim()) {
        Ok(bytes) if bytes < 1 << 20 => Err("the least limit is 1M; give a unit, as in 500M or 4G".into()),
        Ok(bytes) => Ok(bytes),
        Err(_) => Err("expected a size, such as 500M or 4G".into()),
    }
}
