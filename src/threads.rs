//! The threads of one run. All work that is shared out goes to its one pool.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use rayon_core::{ThreadPool, ThreadPoolBuilder, Yield};

const STACK_BYTES: usize = 8 << 20;
/// How long a thread with nothing to do stays awake. On a virtual machine, one that has slept can wait
/// milliseconds for a core, which is longer than many passes over a table take.
const VIGIL: Duration = Duration::from_millis(2);

/// A pool whose threads start when work is first shared out, so a small game starts none.
pub(crate) struct Pool {
    threads: usize,
    /// `None` if the system refused the threads.
    started: OnceLock<Option<ThreadPool>>,
    /// How many of them are kept awake.
    awake: Arc<AtomicUsize>,
}

impl Pool {
    pub fn new(threads: usize) -> Self {
        Self { threads, started: OnceLock::new(), awake: Arc::default() }
    }

    /// The running pool, unless the system refuses its threads.
    pub fn get(&self) -> Option<&ThreadPool> {
        let start =
            || ThreadPoolBuilder::new().num_threads(self.threads).stack_size(STACK_BYTES).build().ok();
        self.started.get_or_init(start).as_ref()
    }

    /// Runs `work(0)` to `work(workers - 1)`, the first on the calling thread, and returns the results
    /// in that order. The others may start late, or only after it, so none may wait for another.
    pub fn fan_out<T: Send>(&self, workers: usize, work: &(dyn Fn(usize) -> T + Sync)) -> Vec<T> {
        let results: Vec<_> = (0..workers).map(|_| parking_lot::Mutex::new(None)).collect();
        self.each(workers, &|worker| *results[worker].lock() = Some(work(worker)));
        results.into_iter().filter_map(parking_lot::Mutex::into_inner).collect()
    }

    fn each(&self, workers: usize, work: &(dyn Fn(usize) + Sync)) {
        let Some(pool) = (workers > 1).then(|| self.get()).flatten() else {
            return (0..workers).for_each(work);
        };
        // A thread of the pool has other work to take while it waits.
        let (is_outside, busy) = (pool.current_thread_index().is_none(), &AtomicUsize::new(workers - 1));
        if is_outside {
            self.keep_awake(pool, workers.min(cores()) - 1);
        }
        pool.in_place_scope(|scope| {
            for worker in 1..workers {
                scope.spawn(move |_| {
                    work(worker);
                    busy.fetch_sub(1, Relaxed);
                });
            }
            work(0);
            let done = Instant::now();
            while is_outside && busy.load(Relaxed) > 0 && done.elapsed() < VIGIL {
                std::thread::yield_now();
            }
        });
    }

    /// Has so many threads look for work until there has been none for a [`VIGIL`].
    fn keep_awake(&self, pool: &ThreadPool, threads: usize) {
        for _ in self.awake.fetch_max(threads, Relaxed)..threads {
            let awake = self.awake.clone();
            pool.spawn(move || {
                let mut worked = Instant::now();
                while worked.elapsed() < VIGIL {
                    match rayon_core::yield_now() {
                        Some(Yield::Executed) => worked = Instant::now(),
                        _ => std::thread::yield_now(),
                    }
                }
                awake.fetch_sub(1, Relaxed);
            });
        }
    }
}

pub(crate) fn cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
}
