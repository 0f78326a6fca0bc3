//! Lines as they are typed, and the time to think between them.

use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use encoding_rs_io::DecodeReaderBytes;

use super::limit_args::LimitArgs;
use super::{Status, console};
use crate::error::{Error, Result};
use crate::files::{self, wording};
use crate::limits::{Budget, Stop};

/// How often a wait looks for Ctrl-C.
pub(super) const POLL: Duration = Duration::from_millis(50);
pub(super) const DEFAULT_THOUGHT: Duration = Duration::from_secs(3);

pub(super) const HELP: &str = "Type one event a line:
  hider [TICKET] [at VERTEX]   the hider's move, such as `hider taxi` or `hider bus at 67`
  seekers V V ...              where each seeker goes, as V:TICKET where several transports fit
  start VERTEX                 where the hider starts, in his own log
  seen VERTEX                  under `sight`, where he is seen after the seekers' turn
  caught VERTEX                a seeker has landed on him there
  double                       the hider's next move is the first of two
  save FILE                    keep the game in a new file from now on
  undo, hint, help, quit
";

/// The limits of a command that thinks many times: `--time-limit` is for each thought.
#[derive(Clone)]
pub(super) struct Clock {
    run: Budget,
    thought: Duration,
}

impl Clock {
    pub fn new(limits: &LimitArgs) -> Self {
        let run = limits.untimed().limits().start();
        Self { run, thought: limits.time_limit.unwrap_or(DEFAULT_THOUGHT) }
    }

    pub fn thought(&self) -> Budget {
        self.run.lasting(self.thought)
    }

    /// The same clock, but its thoughts also end when the flag is set.
    pub fn cancellable(&self) -> (Self, Arc<AtomicBool>) {
        let (run, flag) = self.run.cancellable();
        (Self { run, thought: self.thought }, flag)
    }

    pub fn is_interrupted(&self) -> bool {
        self.run.check() == Err(Stop::Interrupted)
    }
}

/// Standard input, read ahead on another thread so that a new line can cut a thought short.
pub(super) struct Typed {
    lines: Receiver<Result<String>>,
    ahead: Option<Result<String>>,
    clock: Clock,
    /// The same clock, but its thoughts end when `arrived` is set.
    impatient: Clock,
    arrived: Arc<AtomicBool>,
    number: usize,
    refused: bool,
}

impl Typed {
    pub fn new(clock: &Clock) -> Self {
        let (impatient, arrived) = clock.cancellable();
        let (sender, lines) = mpsc::sync_channel(1);
        let flag = arrived.clone();
        std::thread::spawn(move || {
            let input: Box<dyn Read> = if Self::is_live() {
                Box::new(io::stdin())
            } else {
                Box::new(DecodeReaderBytes::new(io::stdin()))
            };
            for bytes in BufReader::new(input).split(b'\n').map_while(io::Result::ok) {
                flag.store(true, SeqCst);
                // Decoding makes a lone carriage return the end of a line too.
                let lines = match files::decode(&bytes, &mut Vec::new()) {
                    Ok(text) => text
                        .strip_suffix('\n')
                        .unwrap_or(&text)
                        .split('\n')
                        .map(|line| Ok(line.into()))
                        .collect(),
                    Err(error) => vec![Err(Error::new(error.cause()))],
                };
                if lines.into_iter().any(|line| sender.send(line).is_err()) {
                    break;
                }
            }
        });
        Self { lines, ahead: None, clock: clock.clone(), impatient, arrived, number: 0, refused: false }
    }

    /// Whether a person is typing.
    pub fn is_live() -> bool {
        io::stdin().is_terminal()
    }

    /// The next line, or `None` at the end of the input or after Ctrl-C.
    pub fn line(&mut self) -> Option<Result<String>> {
        self.number += 1;
        while !self.clock.is_interrupted() {
            match self.ahead.take().map_or_else(|| self.lines.recv_timeout(POLL), Ok) {
                Ok(line) => return Some(line),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        None
    }

    /// Time to think until the next line comes, unless one is already waiting.
    pub fn pause(&mut self) -> Option<Budget> {
        self.arrived.store(false, SeqCst);
        self.ahead = self.ahead.take().or_else(|| self.lines.recv_timeout(POLL).ok());
        self.ahead.is_none().then(|| self.impatient.thought())
    }

    /// The number of the latest line.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Says why the latest line was not taken.
    pub fn refuse(&mut self, error: Error) {
        self.refused = true;
        console::say("error", wording::on_line(self.number)(error));
    }

    /// How the command ends. A person has seen each refusal and gone on, but a script has not.
    pub fn status(&self) -> Status {
        if self.clock.is_interrupted() {
            Status::Undecided
        } else if self.refused && !Self::is_live() {
            Status::BadInput
        } else {
            Status::Answered
        }
    }
}
