//! Time and memory limits, and the budget through which running work obeys them.
//!
//! Work polls [`Budget::check`] at least every few milliseconds, and calls [`Budget::reserve`]
//! before any large allocation. Memory means the resident size of the whole process, so that it
//! also covers the embedded SAT solver.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// How often the resident size is read, in microseconds.
const MEMORY_POLL: u64 = 2_000;

/// What a search or a check may use.
///
/// ```
/// let limits = sy::Limits::new().time(std::time::Duration::from_secs(60)).threads(2);
/// ```
#[derive(Clone, Default)]
pub struct Limits {
    time: Option<Duration>,
    memory: Option<u64>,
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

    /// Starts the clock.
    pub(crate) fn start(&self) -> Budget {
        let started = Instant::now();
        Budget {
            run: Arc::new(Run {
                started,
                memory: self.memory.unwrap_or_else(default_memory),
                next_poll: AtomicU64::new(MEMORY_POLL),
                full: AtomicBool::new(false),
                interrupt: self.interrupt.clone(),
                listener: self.listener.clone(),
            }),
            deadline: self.time.and_then(|time| started.checked_add(time)),
            threads: self.threads.unwrap_or_else(cores),
            cancelled: Vec::new(),
        }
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
}

/// Running limits. Clones share the clock and the memory limit.
#[derive(Clone)]
pub(crate) struct Budget {
    run: Arc<Run>,
    deadline: Option<Instant>,
    threads: usize,
    cancelled: Vec<Arc<AtomicBool>>,
}

struct Run {
    started: Instant,
    memory: u64,
    next_poll: AtomicU64,
    full: AtomicBool,
    interrupt: Option<Arc<AtomicBool>>,
    listener: Option<Listener>,
}

impl Budget {
    /// Whether work may go on. It costs about one clock reading.
    pub fn check(&self) -> Result<(), Stop> {
        let run = &*self.run;
        if run.interrupt.iter().chain(&self.cancelled).any(|flag| flag.load(Relaxed)) {
            return Err(Stop::Interrupted);
        }
        let now = Instant::now();
        if self.deadline.is_some_and(|deadline| now >= deadline) {
            return Err(Stop::Time);
        }
        let micros = (now - run.started).as_micros() as u64;
        if micros >= run.next_poll.load(Relaxed) {
            run.next_poll.store(micros + MEMORY_POLL, Relaxed);
            run.full.store(resident() > run.memory, Relaxed);
        }
        if run.full.load(Relaxed) { Err(Stop::Memory) } else { Ok(()) }
    }

    /// Whether `bytes` more fit under the memory limit. Requests under 1 MiB are left to
    /// [`Budget::check`].
    pub fn reserve(&self, bytes: u64) -> Result<(), Stop> {
        if bytes >= 1 << 20 && bytes > self.spare_memory() { Err(Stop::Memory) } else { Ok(()) }
    }

    /// [`Budget::reserve`] for a table that is kept to the end: it must leave a fifth of the memory to
    /// the engines that use it.
    pub fn reserve_for_a_table(&self, bytes: u64) -> Result<(), Stop> {
        if bytes < 1 << 20 { Ok(()) } else { self.reserve(bytes.saturating_add(self.run.memory / 5)) }
    }

    /// The bytes left under the memory limit.
    pub fn spare_memory(&self) -> u64 {
        self.run.memory.saturating_sub(resident())
    }

    /// A budget that also ends, with [`Stop::Time`], after `time` from now.
    pub fn slice(&self, time: Duration) -> Self {
        let end = Instant::now().checked_add(time);
        Self { deadline: self.deadline.into_iter().chain(end).min(), ..self.clone() }
    }

    /// A budget for writing up what is proved: it outlasts this one by `time` and a tenth of the
    /// memory, and has just `time` if this one was interrupted.
    pub fn grace(&self, time: Duration) -> Self {
        let interrupted = self.check() == Err(Stop::Interrupted);
        let left = if interrupted { Some(Duration::ZERO) } else { self.remaining() };
        let limits = Limits {
            time: left.map(|left| left.saturating_add(time)),
            memory: Some(self.run.memory.saturating_add(self.run.memory / 10)),
            threads: Some(self.threads),
            interrupt: self.run.interrupt.clone().filter(|_| !interrupted),
            listener: self.run.listener.clone(),
        };
        limits.start()
    }

    /// A budget that also ends, with [`Stop::Interrupted`], when the returned flag is set.
    pub fn cancellable(&self) -> (Self, Arc<AtomicBool>) {
        let flag = Arc::new(AtomicBool::new(false));
        let mut budget = self.clone();
        budget.cancelled.push(flag.clone());
        (budget, flag)
    }

    /// The same budget for work that should use `threads` threads.
    pub fn with_threads(&self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self.clone() }
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    pub fn elapsed(&self) -> Duration {
        self.run.started.elapsed()
    }

    /// The time left, if there is a deadline.
    pub fn remaining(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Tells the listener, if there is one, what the work is doing now.
    pub fn report(&self, status: impl FnOnce() -> String) {
        if let Some(listener) = &self.run.listener {
            listener(&status());
        }
    }

    /// Runs `work` on every thread, and stops the others when one has an answer or gives up.
    pub fn race<T: Send>(&self, work: impl Fn(usize, &Self) -> Result<T, Stop> + Sync) -> Result<T, Stop> {
        let (budget, over) = self.cancellable();
        let first = parking_lot::Mutex::new(None);
        self.fan_out(|thread| {
            let ending = work(thread, &budget);
            first.lock().get_or_insert(ending);
            over.store(true, Relaxed);
        });
        first.into_inner().unwrap_or(Err(Stop::Exhausted))
    }

    /// Runs `work(0)` to `work(threads - 1)` side by side, the first on the calling thread.
    /// Workers that the system refuses to start are left out, so none may depend on another.
    pub fn fan_out<T: Send>(&self, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
        std::thread::scope(|scope| {
            let work = &work;
            let others: Vec<_> = (1..self.threads)
                .filter_map(|i| std::thread::Builder::new().spawn_scoped(scope, move || work(i)).ok())
                .collect();
            let joined = others
                .into_iter()
                .map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            std::iter::once(work(0)).chain(joined).collect()
        })
    }
}

fn cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
}

fn resident() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

/// Three quarters of the least of: free memory, a container's limit, and `ulimit -v`.
fn default_memory() -> u64 {
    static BYTES: OnceLock<u64> = OnceLock::new();
    *BYTES.get_or_init(|| {
        let mut system = sysinfo::System::new();
        system.refresh_memory();
        let container = system.cgroup_limits().map(|limits| limits.total_memory);
        let known = [Some(system.available_memory()), container, address_space()];
        known.into_iter().flatten().filter(|&bytes| bytes > 0).min().unwrap_or(4 << 30) / 4 * 3
    })
}

/// Half the limit on the address space, since allocators map much more than they touch.
#[cfg(unix)]
fn address_space() -> Option<u64> {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: `limit` is a valid `rlimit` for the call to fill.
    let known = unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) } == 0;
    (known && limit.rlim_cur != libc::RLIM_INFINITY).then_some(limit.rlim_cur / 2)
}

#[cfg(not(unix))]
fn address_space() -> Option<u64> {
    None
}

/// Hands freed memory back to the system, so that it no longer counts against a later limit.
fn return_freed_memory() {
    // SAFETY: `malloc_trim` has no preconditions.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Asks the system to back a large, still untouched table with large pages, which fault in faster.
pub(crate) fn prefer_large_pages(table: &mut [u64]) {
    #[cfg(target_os = "linux")]
    {
        const PAGE: usize = 2 << 20;
        let skipped = table.as_ptr().align_offset(PAGE).min(table.len());
        let aligned = &mut table[skipped..];
        // SAFETY: the range lies inside `table`, and this advice changes no contents.
        unsafe {
            libc::madvise(
                aligned.as_mut_ptr().cast(),
                size_of_val(aligned) / PAGE * PAGE,
                libc::MADV_HUGEPAGE,
            )
        };
    }
}

/// Frees a large structure on another thread: that can take seconds, and an answer is waiting.
pub(crate) fn drop_in_background(large: Option<impl Send + 'static>) {
    if let Some(large) = large {
        let _ = std::thread::Builder::new().spawn(move || {
            drop(large);
            return_freed_memory();
        });
    }
}

/// [`Budget::check`] between two solves. The tables of the first are freed in the background, so a
/// full memory gets half a second to empty.
pub(crate) fn wait_for_memory(budget: &Budget) -> Result<(), Stop> {
    for _ in 0..50 {
        match budget.check() {
            Err(Stop::Memory) => std::thread::sleep(Duration::from_millis(10)),
            ending => return ending,
        }
    }
    budget.check()
}
