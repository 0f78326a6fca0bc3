//! The budget through which running work obeys the limits, counts itself and reaches the pool.
//!
//! Work looks at its budget at least every few milliseconds. Where it can be put down and taken up
//! again it calls [`Budget::spend`], and elsewhere [`Budget::check`], which lets an allowance of work
//! be overdrawn. It calls [`Budget::reserve`] before any large allocation. Memory means the resident
//! size of the whole process, so that it also covers the embedded SAT solver. `testing/wide.rs` holds
//! the engines to this.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::memory::{default_memory, default_memory_beyond, resident};
use super::{Limits, Listener, Stop};
use crate::threads::{self, Pool};

/// Counted work. Each loop states what its steps cost, in units of roughly a nanosecond; only the
/// game decides the count, never the clock. Work that threads share counts once, as time does.
pub(crate) type Work = u64;

/// How often the resident size is read, in microseconds.
const MEMORY_POLL: u64 = 2_000;

/// Running limits. Clones share the clock, the memory limit, the allowance and the pool.
#[derive(Clone)]
pub(crate) struct Budget {
    run: Arc<Shared>,
    deadline: Option<Instant>,
    allowance: Option<Arc<Allowance>>,
    threads: usize,
    /// The workers of which this budget's is one.
    crew: Work,
    cancelled: Option<Arc<Cancel>>,
    is_silent: bool,
}

struct Shared {
    started: Instant,
    memory: u64,
    /// The part of the resident size that does not count.
    baseline: u64,
    next_poll: AtomicU64,
    full: AtomicBool,
    interrupt: Option<Arc<AtomicBool>>,
    listener: Option<Listener>,
    pool: Arc<Pool>,
}

/// An amount of work, which is also part of all those that it lies `within`.
struct Allowance {
    allowed: Work,
    spent: AtomicU64,
    within: Option<Arc<Allowance>>,
}

struct Cancel {
    flag: Arc<AtomicBool>,
    within: Option<Arc<Cancel>>,
}

impl Shared {
    fn used_memory(&self) -> u64 {
        resident().saturating_sub(self.baseline)
    }

    fn new(limits: &Limits, baseline: u64, pool: Arc<Pool>) -> Self {
        let default = || if limits.own_memory { default_memory_beyond(baseline) } else { default_memory() };
        Self {
            started: Instant::now(),
            memory: limits.memory.unwrap_or_else(default),
            baseline,
            next_poll: AtomicU64::new(MEMORY_POLL),
            full: AtomicBool::new(false),
            interrupt: limits.interrupt.clone(),
            listener: limits.listener.clone(),
            pool,
        }
    }
}

impl Budget {
    pub(super) fn new(limits: &Limits) -> Self {
        let threads = limits.threads.unwrap_or_else(threads::cores);
        let baseline = if limits.own_memory { resident() } else { 0 };
        Self::on_pool(limits, threads, baseline, Arc::new(Pool::new(threads)))
    }

    fn on_pool(limits: &Limits, threads: usize, baseline: u64, pool: Arc<Pool>) -> Self {
        let run = Arc::new(Shared::new(limits, baseline, pool));
        let deadline = limits.time.and_then(|time| run.started.checked_add(time));
        let budget =
            Self { run, deadline, allowance: None, threads, crew: 1, cancelled: None, is_silent: false };
        limits.work.map_or_else(|| budget.clone(), |work| budget.allowing(work))
    }

    /// Whether time and memory let work go on. It costs about one clock reading.
    pub fn check(&self) -> Result<(), Stop> {
        #[cfg(test)]
        super::gaps::look();
        let run = &*self.run;
        let cancels = std::iter::successors(self.cancelled.as_deref(), |cancel| cancel.within.as_deref());
        if run.interrupt.iter().chain(cancels.map(|cancel| &cancel.flag)).any(|flag| flag.load(Relaxed)) {
            return Err(Stop::Interrupted);
        }
        let now = Instant::now();
        if self.deadline.is_some_and(|deadline| now >= deadline) {
            return Err(Stop::Time);
        }
        let micros = (now - run.started).as_micros() as u64;
        if micros >= run.next_poll.load(Relaxed) {
            run.next_poll.store(micros + MEMORY_POLL, Relaxed);
            run.full.store(run.used_memory() > run.memory, Relaxed);
        }
        if run.full.load(Relaxed) { Err(Stop::Memory) } else { Ok(()) }
    }

    /// [`Budget::check`] in a tight loop: it looks once in 1,024 values of `counter`.
    #[inline]
    pub fn poll(&self, counter: usize) -> Result<(), Stop> {
        if counter.is_multiple_of(1024) { self.check() } else { Ok(()) }
    }

    /// [`Budget::check`] between two solves. The tables of the first are freed in the background, so
    /// a full memory gets half a second to empty.
    pub fn wait_for_memory(&self) -> Result<(), Stop> {
        for _ in 0..50 {
            match self.check() {
                Err(Stop::Memory) => std::thread::sleep(Duration::from_millis(10)),
                ending => return ending,
            }
        }
        self.check()
    }

    fn allowances(&self) -> impl Iterator<Item = &Allowance> {
        std::iter::successors(self.allowance.as_deref(), |allowance| allowance.within.as_deref())
    }

    /// Books work that is done.
    pub fn count(&self, work: Work) {
        #[cfg(test)]
        super::gaps::work(work);
        self.allowances().for_each(|allowance| _ = allowance.spent.fetch_add(work / self.crew, Relaxed));
    }

    /// Books work, and says whether every limit lets it go on.
    pub fn spend(&self, work: Work) -> Result<(), Stop> {
        self.count(work);
        self.check()?;
        if self.work_left() == 0 { Err(Stop::Work) } else { Ok(()) }
    }

    /// The work that was booked since [`Budget::allowing`] made this budget.
    pub fn spent(&self) -> Work {
        self.allowances().next().map_or(0, |allowance| allowance.spent.load(Relaxed))
    }

    /// The work that every allowance still has room for.
    pub fn work_left(&self) -> Work {
        let left = |allowance: &Allowance| allowance.allowed.saturating_sub(allowance.spent.load(Relaxed));
        self.allowances().map(left).min().unwrap_or(Work::MAX)
    }

    /// A budget that also ends, with [`Stop::Work`], after `work` more.
    pub fn allowing(&self, work: Work) -> Self {
        let allowance = Allowance { allowed: work, spent: AtomicU64::new(0), within: self.allowance.clone() };
        Self { allowance: Some(Arc::new(allowance)), ..self.clone() }
    }

    /// A budget that also ends, with [`Stop::Time`], after `time` from now.
    pub fn lasting(&self, time: Duration) -> Self {
        let end = Instant::now().checked_add(time);
        Self { deadline: self.deadline.into_iter().chain(end).min(), ..self.clone() }
    }

    /// The same budget with no deadline, for work that must not depend on the clock.
    pub fn timeless(&self) -> Self {
        Self { deadline: None, ..self.clone() }
    }

    /// A budget for writing up what is proved: it outlasts this one by `time` and a tenth of the
    /// memory, has just `time` if this one was interrupted, and has no limit on work.
    pub fn grace(&self, time: Duration) -> Self {
        let interrupted = self.check() == Err(Stop::Interrupted);
        let left = if interrupted { Some(Duration::ZERO) } else { self.remaining() };
        let limits = Limits {
            time: left.map(|left| left.saturating_add(time)),
            memory: Some(self.run.memory.saturating_add(self.run.memory / 10)),
            interrupt: self.run.interrupt.clone().filter(|_| !interrupted),
            listener: self.run.listener.clone(),
            ..Limits::new()
        };
        Self::on_pool(&limits, self.threads, self.run.baseline, self.run.pool.clone())
    }

    /// A budget that also ends, with [`Stop::Interrupted`], when the returned flag is set.
    pub fn cancellable(&self) -> (Self, Arc<AtomicBool>) {
        let flag = Arc::new(AtomicBool::new(false));
        let cancel = Cancel { flag: flag.clone(), within: self.cancelled.clone() };
        (Self { cancelled: Some(Arc::new(cancel)), ..self.clone() }, flag)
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
        self.run.memory.saturating_sub(self.run.used_memory())
    }

    pub fn elapsed(&self) -> Duration {
        self.run.started.elapsed()
    }

    /// The time left, if there is a deadline.
    pub fn remaining(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// The same budget for work whose status would only hide that of its caller.
    pub fn silent(&self) -> Self {
        Self { is_silent: true, ..self.clone() }
    }

    /// Tells the listener, if there is one, what the work is doing now.
    pub fn report(&self, status: impl FnOnce() -> String) {
        if let Some(listener) = self.run.listener.as_ref().filter(|_| !self.is_silent) {
            listener(&status());
        }
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The same budget for work that should use at most `threads` threads, and at least one.
    pub fn with_threads(&self, threads: usize) -> Self {
        Self { threads: threads.clamp(1, self.threads), ..self.clone() }
    }

    pub fn pool(&self) -> &Pool {
        &self.run.pool
    }

    /// Runs `work` once for each thread, as [`Pool::fan_out`] does, with a budget for that worker.
    pub fn fan_out<T: Send>(&self, work: impl Fn(usize, &Self) -> T + Sync) -> Vec<T> {
        let own = Self { threads: 1, crew: self.crew * self.threads as Work, ..self.clone() };
        self.run.pool.fan_out(self.threads, &|worker| work(worker, &own))
    }

    /// Runs `work` on every thread, and stops the others when one has an answer or gives up.
    pub fn race<T: Send>(&self, work: impl Fn(&Self) -> Result<T, Stop> + Sync) -> Result<T, Stop> {
        let (budget, over) = self.cancellable();
        let first = Mutex::new(None);
        budget.fan_out(|_, budget| {
            let ending = work(budget);
            first.lock().get_or_insert(ending);
            over.store(true, Relaxed);
        });
        first.into_inner().expect("there is a thread")
    }

    /// Hands `items` out to the threads in their order, a few at a time once there have been many.
    /// It ends early after an error, and returns that of the earliest item.
    pub fn try_for_each<T, E: From<Stop> + Send>(
        &self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let (items, failed) = (Mutex::new(items.enumerate()), AtomicBool::new(false));
        let errors = self.fan_out(|_, budget| {
            let mut batch = Vec::new();
            for size in
                (0..).map(|taken: usize| 1 + taken.min(4096) / 64).take_while(|_| !failed.load(Relaxed))
            {
                batch.extend(items.lock().by_ref().take(size));
                let first = batch.first()?.0;
                let checked = budget.check().map_err(E::from);
                if let Err(error) =
                    checked.and_then(|()| batch.drain(..).try_for_each(|(_, item)| work(item)))
                {
                    failed.store(true, Relaxed);
                    return Some((first, error));
                }
            }
            None
        });
        errors.into_iter().flatten().min_by_key(|&(index, _)| index).map_or(Ok(()), |(_, error)| Err(error))
    }

    /// Hands `items` out to the threads one at a time, with a meter for the thread's share of the work.
    /// Each thread ends at its first stop.
    pub fn share_out<T>(
        &self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(T, &mut Meter) -> Result<(), Stop> + Sync,
    ) -> Result<(), Stop> {
        let items = Mutex::new(items);
        let endings = self.fan_out(|_, budget| {
            let meter = &mut Meter::new(budget);
            std::iter::from_fn(|| items.lock().next()).try_for_each(|item| work(item, meter))
        });
        endings.into_iter().collect()
    }
}

/// Counts one thread's work in a hot loop, and passes it on to the budget in batches.
pub(crate) struct Meter<'b> {
    budget: &'b Budget,
    spent: Work,
    booked: Work,
    next_look: Work,
}

/// The work between two looks at the budget: well under a millisecond.
const BATCH: Work = 1 << 14;

impl<'b> Meter<'b> {
    pub fn new(budget: &'b Budget) -> Self {
        Self { budget, spent: 0, booked: 0, next_look: 0 }
    }

    #[inline(always)]
    pub fn count(&mut self, work: usize) {
        self.spent += work as Work;
    }

    /// As [`Budget::spend`].
    #[inline(always)]
    pub fn spend(&mut self, work: usize) -> Result<(), Stop> {
        self.count(work);
        if self.spent < self.next_look { Ok(()) } else { self.budget.spend(self.take_unbooked()) }
    }

    /// Counts work that cannot be put down, so it only looks at time and memory.
    #[inline(always)]
    pub fn overdraw(&mut self, work: usize) -> Result<(), Stop> {
        self.count(work);
        if self.spent < self.next_look {
            return Ok(());
        }
        self.budget.count(self.take_unbooked());
        self.budget.check()
    }

    fn take_unbooked(&mut self) -> Work {
        self.next_look = self.spent + BATCH;
        self.spent - std::mem::replace(&mut self.booked, self.spent)
    }

    pub fn spent(&self) -> Work {
        self.spent
    }

    pub fn budget(&self) -> &'b Budget {
        self.budget
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.budget.count(self.spent - self.booked);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_allowance_counts_towards_those_around_it() {
        let whole = Limits::new().work(100).start();
        let part = whole.allowing(30);
        assert_eq!((part.spend(29), part.spend(5), whole.spend(0)), (Ok(()), Err(Stop::Work), Ok(())));
        assert_eq!((part.spent(), part.check(), whole.work_left()), (34, Ok(()), 66));
        assert_eq!(whole.allowing(1000).spend(66), Err(Stop::Work));
    }

    #[test]
    fn own_memory_leaves_out_what_the_caller_holds() {
        let held = std::hint::black_box(vec![1_u8; 256 << 20]);
        let spare =
            |own_memory| Limits::new().memory(200 << 20).own_memory(own_memory).start().spare_memory();
        assert!(spare(false) == 0 && spare(true) > 0);
        drop(held);
    }

    #[test]
    fn shared_work_counts_once_and_no_meter_loses_any() {
        let budget = Limits::new().threads(4).start().allowing(Work::MAX);
        let workers = budget.fan_out(|worker, budget| {
            Meter::new(budget).count(400);
            worker
        });
        assert_eq!((workers, budget.spent()), (vec![0, 1, 2, 3], 400));
    }

    #[test]
    fn every_fan_out_of_a_run_uses_the_same_few_threads() {
        let budget = Limits::new().threads(3).start();
        let ids = |budget: &Budget| budget.fan_out(|_, _| std::thread::current().id());
        let all = (0..50).flat_map(|_| [ids(&budget), ids(&budget.grace(Duration::ZERO))]).flatten();
        assert!((2..=4).contains(&all.collect::<ahash::HashSet<_>>().len()));
    }
}
