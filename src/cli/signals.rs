//! Ctrl-C, SIGTERM and SIGHUP end the work with what is proved. Only a second Ctrl-C ends the process,
//! since `timeout` and schedulers send theirs twice: to the process and to its group.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use signal_hook::consts::{SIGINT, SIGTERM};

use super::Status;

/// A SIGINT within so many milliseconds of the first is the same one, sent twice.
const ECHO: u64 = 250;

/// The flag that a signal sets. Until the first call, a signal ends the process.
pub(super) fn interrupted() -> Arc<AtomicBool> {
    static FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
        let flag = Arc::new(AtomicBool::new(false));
        for signal in heeded() {
            // Without a handler, the signal still ends the process.
            let _ = signal_hook::flag::register(signal, flag.clone());
        }
        let (started, first) = (Instant::now(), AtomicU64::new(u64::MAX));
        let exit_at_the_second = move || {
            let now = started.elapsed().as_millis() as u64;
            if now.saturating_sub(first.fetch_min(now, Relaxed)) >= ECHO {
                signal_hook::low_level::exit(Status::Undecided as i32);
            }
        };
        // SAFETY: reading the clock, an atomic operation and `_exit` are all allowed in a handler.
        let _ = unsafe { signal_hook::low_level::register(SIGINT, exit_at_the_second) };
        flag
    });
    FLAG.clone()
}

/// A hang-up that is ignored, as under `nohup`, stays so.
#[cfg(unix)]
fn heeded() -> Vec<i32> {
    use nix::sys::signal::{SIGHUP, SigHandler, signal};
    // SAFETY: ignoring a signal runs no code. It is how to learn what was set before.
    let was_ignored = matches!(unsafe { signal(SIGHUP, SigHandler::SigIgn) }, Ok(SigHandler::SigIgn));
    [SIGINT, SIGTERM].into_iter().chain((!was_ignored).then_some(SIGHUP as i32)).collect()
}

#[cfg(not(unix))]
fn heeded() -> Vec<i32> {
    vec![SIGINT, SIGTERM]
}
