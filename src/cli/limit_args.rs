//! The flags that every searching command takes, and Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use super::{Status, console};
use crate::limits::Limits;

/// The first Ctrl-C ends the work with what is proved; a second ends the process.
static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let flag = Arc::new(AtomicBool::new(false));
    let handler = flag.clone();
    // Without a handler, Ctrl-C still ends the process.
    let _ = ctrlc::set_handler(move || {
        if handler.swap(true, Relaxed) {
            std::process::exit(Status::Undecided as i32);
        }
    });
    flag
});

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
    /// The limits, with progress on a terminal. From this call on Ctrl-C only asks the work to
    /// stop, so make it after the input is read.
    pub fn limits(&self) -> Limits {
        let mut limits = Limits::new().interrupt(INTERRUPTED.clone()).progress(console::progress);
        if let Some(time) = self.time_limit {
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
