//! Work within limits, which leaves the interpreter free and ends at Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// How often a wait looks for a signal.
const POLL: Duration = Duration::from_millis(50);
const STACK_BYTES: usize = 8 << 20;

#[pyclass(frozen, module = "sy._native")]
pub struct Limits(sy::Limits);

#[pymethods]
impl Limits {
    #[new]
    fn new(time_limit: Option<f64>, memory_limit: Option<&str>, threads: Option<i64>) -> PyResult<Self> {
        let mut limits = sy::Limits::new().own_memory(true);
        if let Some(seconds) = time_limit {
            let time = Duration::try_from_secs_f64(seconds);
            limits =
                limits.time(time.map_err(|_| PyValueError::new_err("time_limit: expected seconds, from 0"))?);
        }
        if let Some(size) = memory_limit {
            let bytes = parse_size::Config::new()
                .with_binary()
                .parse_size(size)
                .ok()
                .filter(|&bytes| bytes >= 1 << 20);
            let refusal =
                || PyValueError::new_err("memory_limit: expected bytes or a size such as \"4G\", from 1M");
            limits = limits.memory(bytes.ok_or_else(refusal)?);
        }
        match threads {
            None => Ok(Self(limits)),
            Some(threads @ 1..=1024) => Ok(Self(limits.threads(threads as usize))),
            Some(_) => Err(PyValueError::new_err("threads: expected 1 to 1024")),
        }
    }
}

impl Limits {
    /// Only the main thread of Python gets signals, so it waits for them while another works.
    pub fn run<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&sy::Limits) -> T + Send) -> PyResult<T> {
        let interrupted = Arc::new(AtomicBool::new(false));
        let limits = self.0.clone().interrupt(interrupted.clone());
        py.detach(|| {
            thread::scope(|scope| {
                let (working, over) = mpsc::channel::<()>();
                let worker =
                    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                        let _working = working;
                        work(&limits)
                    })?;
                let mut signal = Ok(());
                while signal.is_ok() && over.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                    signal = Python::attach(|py| py.check_signals());
                }
                interrupted.store(true, Relaxed);
                let value = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                signal.map(|()| value)
            })
        })
    }
}
