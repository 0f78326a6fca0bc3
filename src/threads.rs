//! The threads of one run. All work that is shared out goes to its one pool.

use std::sync::OnceLock;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

const STACK_BYTES: usize = 8 << 20;

/// A pool whose threads start when work is first shared out, so a small game starts none.
pub(crate) struct Pool {
    threads: usize,
    /// `None` if the system refused the threads.
    started: OnceLock<Option<ThreadPool>>,
}

impl Pool {
    pub fn new(threads: usize) -> Self {
        Self { threads, started: OnceLock::new() }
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
        match (workers > 1).then(|| self.get()).flatten() {
            Some(pool) => pool.in_place_scope(|scope| {
                (1..workers).for_each(|worker| scope.spawn(move |_| work(worker)));
                work(0);
            }),
            None => (0..workers).for_each(work),
        }
    }
}

pub(crate) fn cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
}
