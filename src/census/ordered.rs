//! Works through a stream of lines on all threads, and hands the results on in the stream's order.
//!
//! Only a window of chunks is ever read and not yet delivered, so memory does not grow with the
//! stream. A piece of work that takes long gives its remaining lines back in two halves, so slow
//! lines spread over the threads and their results appear one by one.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use rayon_core::ScopeFifo;

use crate::error::{Error, ErrorKind, Result};
use crate::limits::{Budget, Stop};

/// The chunks in the window, for each thread.
const WINDOW: usize = 32;
const LONGEST_PIECE: Duration = Duration::from_millis(20);
const POLL: Duration = Duration::from_millis(100);

/// Some lines of the stream, each with its number. They may end early: the rest then go to other work.
pub(crate) struct Lines<'a> {
    rest: &'a [u8],
    first: usize,
    next: usize,
    started: Instant,
    budget: &'a Budget,
    unfinished: &'a AtomicUsize,
}

impl Lines<'_> {
    /// The budget for the current line. Where lines are fewer than threads, each gets several.
    pub fn budget(&self) -> Budget {
        self.budget.with_threads(self.budget.threads() / self.unfinished.load(Relaxed).max(1))
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = (usize, &'a [u8]);

    fn next(&mut self) -> Option<Self::Item> {
        if self.next > self.first && self.started.elapsed() > LONGEST_PIECE {
            return None;
        }
        let line = lines(self.rest).next()?;
        (self.rest, self.next) = (&self.rest[line.len()..], self.next + 1);
        Some((self.next - 1, line))
    }
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

fn is_interrupted(budget: &Budget) -> bool {
    budget.check() == Err(Stop::Interrupted)
}

enum Message<T> {
    /// `None` at the end of the stream.
    Read(Option<Result<Vec<u8>>>),
    /// The first line of a piece, and its result.
    Done(usize, Done<T>),
    /// A piece was not begun, or its work panicked.
    Abandoned,
}

struct Done<T> {
    result: T,
    lines: usize,
    ends_chunk: bool,
}

struct Crew<'a, T> {
    work: &'a (dyn Fn(&mut Lines<'_>) -> T + Sync),
    budget: &'a Budget,
    events: Sender<Message<T>>,
    /// The lines that are read, and have no result yet.
    unfinished: AtomicUsize,
}

impl<T: Send> Crew<'_, T> {
    fn assign<'s>(&'s self, scope: &ScopeFifo<'s>, first: usize, text: Vec<u8>, ends_chunk: bool) {
        scope.spawn_fifo(move |scope| {
            let (budget, unfinished) = (self.budget, &self.unfinished);
            let mut piece =
                Lines { rest: &text, first, next: first, started: Instant::now(), budget, unfinished };
            let work = std::panic::AssertUnwindSafe(|| (self.work)(&mut piece));
            let result = match (!is_interrupted(budget)).then(|| std::panic::catch_unwind(work)) {
                Some(Ok(result)) => result,
                failure => {
                    let _ = self.events.send(Message::Abandoned);
                    return failure
                        .and_then(|failure| failure.err())
                        .map_or((), |panic| std::panic::resume_unwind(panic));
                }
            };
            let Lines { rest, next, .. } = piece;
            unfinished.fetch_sub(next - first, Relaxed);
            let done = Done { result, lines: next - first, ends_chunk: ends_chunk && rest.is_empty() };
            let _ = self.events.send(Message::Done(first, done));
            let half = lines(rest).count() / 2;
            let (front, back) = rest.split_at(lines(rest).take(half).map(<[u8]>::len).sum());
            for (first, text, ends_chunk) in [(next, front, false), (next + half, back, ends_chunk)] {
                if !text.is_empty() {
                    self.assign(scope, first, text.to_vec(), ends_chunk);
                }
            }
        });
    }
}

/// Gives the lines of `chunks`, each of which holds whole lines, to `work`, which must take all
/// that it is offered. It ends early if `deliver` says so, or the budget is interrupted; and with
/// the error of a chunk, once all before it is delivered.
pub(crate) fn for_each_piece<T: Send + 'static>(
    mut chunks: impl Iterator<Item = Result<Vec<u8>>> + Send + 'static,
    budget: &Budget,
    work: impl Fn(&mut Lines<'_>) -> T + Sync,
    mut deliver: impl FnMut(T) -> ControlFlow<()>,
) -> Result<()> {
    let no_threads = || Error::new("the system refused to start threads").of_kind(ErrorKind::Io);
    let pool = budget.pool().get().ok_or_else(no_threads)?;
    let ((events, inbox), (occupy, vacate)) =
        (mpsc::channel(), mpsc::sync_channel(WINDOW * budget.threads()));
    let reads = events.clone();
    // A read may block for ever, so nothing waits for this thread.
    let reader = std::thread::Builder::new().spawn(move || {
        while occupy.send(()).is_ok() {
            let chunk = chunks.next();
            let goes_on = matches!(chunk, Some(Ok(_)));
            if reads.send(Message::Read(chunk)).is_err() || !goes_on {
                break;
            }
        }
    });
    reader.map_err(|_| no_threads())?;
    let (budget, cancel) = budget.cancellable();
    let crew = Crew { work: &work, budget: &budget, events, unfinished: AtomicUsize::new(0) };
    let (mut read, mut delivered, mut ending, mut waiting) = (0, 0, None, BTreeMap::new());
    let mut hand_on = |waiting: &mut BTreeMap<usize, Done<T>>, delivered: &mut usize| {
        while let Some(done) = waiting.remove(&(*delivered + 1)) {
            *delivered += done.lines;
            if done.ends_chunk {
                let _ = vacate.try_recv();
            }
            deliver(done.result)?;
        }
        ControlFlow::Continue(())
    };
    let wanted = pool.in_place_scope_fifo(|scope| {
        let mut wanted = true;
        while wanted && (ending.is_none() || delivered < read) && !is_interrupted(&budget) {
            match inbox.recv_timeout(POLL) {
                Ok(Message::Read(Some(Ok(text)))) => {
                    let count = lines(&text).count();
                    crew.unfinished.fetch_add(count, Relaxed);
                    crew.assign(scope, read + 1, text, true);
                    read += count;
                }
                Ok(Message::Read(end)) => ending = Some(end.transpose().map(drop)),
                Ok(Message::Done(first, done)) => {
                    waiting.insert(first, done);
                    wanted = hand_on(&mut waiting, &mut delivered).is_continue();
                }
                Err(RecvTimeoutError::Timeout) => {}
                Ok(Message::Abandoned) | Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        cancel.store(true, Relaxed);
        wanted
    });
    // The lines that an interruption cut short have bounds to show.
    for event in inbox.try_iter().filter(|_| wanted) {
        if let Message::Done(first, done) = event {
            waiting.insert(first, done);
        }
    }
    if wanted {
        let _ = hand_on(&mut waiting, &mut delivered);
    }
    ending.unwrap_or(Ok(()))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::limits::Limits;

    #[test]
    fn slow_lines_keep_their_order_and_an_endless_stream_is_read_only_a_window_ahead() {
        let read = Arc::new(AtomicUsize::new(0));
        let counter = read.clone();
        let chunks = (0..).map(move |chunk: usize| {
            counter.fetch_add(1, Relaxed);
            Ok((1..=10).flat_map(|line| format!("{}\n", 10 * chunk + line).into_bytes()).collect())
        });
        let work = |lines: &mut Lines<'_>| {
            let echo = |(number, line): (usize, &[u8])| {
                std::thread::sleep(LONGEST_PIECE * 2 * u32::from(matches!(number, 2 | 3 | 19 | 500)));
                assert_eq!(line, format!("{number}\n").as_bytes());
                number
            };
            lines.map(echo).collect::<Vec<_>>()
        };
        let mut seen = Vec::new();
        let deliver = |numbers: Vec<usize>| {
            seen.extend(numbers);
            assert!(read.load(Relaxed) <= seen.len() / 10 + 3 * WINDOW);
            if seen.len() < 5_000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        for_each_piece(chunks, &Limits::new().threads(3).start(), work, deliver).unwrap();
        assert_eq!(seen, (1..=5_000).collect::<Vec<_>>());
    }
}
