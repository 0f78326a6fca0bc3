//! Results go to standard output; messages and progress go to standard error. Neither panics on a
//! closed pipe.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::Once;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::error::{Error, Result};

/// The status that the progress line shows, while there is one.
static STATUS: Mutex<Option<String>> = Mutex::new(None);
const REDRAW: Duration = Duration::from_millis(500);

/// Streams a result to standard output. A reader that has gone away is no error.
pub(super) fn stream(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    clear_progress();
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match fill(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(error.to_string()).at("standard output"))
        }
        _ => Ok(()),
    }
}

/// Prints text that ends its own lines.
pub(super) fn print(text: impl Display) -> Result<()> {
    stream(|out| write!(out, "{text}"))
}

/// Prints a value as one line of JSON.
pub(super) fn print_json(value: &impl serde::Serialize) -> Result<()> {
    stream(|out| {
        serde_json::to_writer(&mut *out, value)?;
        writeln!(out)
    })
}

/// Tells the user what was assumed.
pub(super) fn notes(notes: impl IntoIterator<Item = impl Display>) {
    notes.into_iter().for_each(|note| say("note", note));
}

pub(super) fn say(kind: &str, message: impl Display) {
    clear_progress();
    let _ = writeln!(io::stderr(), "{kind}: {message}");
}

/// Shows `status` and a clock on a terminal, once the work has taken long enough to need it.
pub(super) fn progress(status: &str) {
    static PAINTER: Once = Once::new();
    PAINTER.call_once(|| {
        if io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb") {
            let _ = std::thread::Builder::new().spawn(paint);
        }
    });
    *STATUS.lock() = Some(status.chars().filter(|letter| !letter.is_control()).take(70).collect());
}

/// Whether a progress line is on the screen. It is locked after [`STATUS`].
static PAINTED: Mutex<bool> = Mutex::new(false);

fn paint() {
    let started = Instant::now();
    loop {
        std::thread::sleep(REDRAW);
        if let Some(status) = &*STATUS.lock() {
            *PAINTED.lock() = true;
            let _ = write!(io::stderr(), "\r\x1b[K{:>4} s  {status}", started.elapsed().as_secs());
        }
    }
}

pub(super) fn clear_progress() {
    let mut status = STATUS.lock();
    *status = None;
    if std::mem::take(&mut *PAINTED.lock()) {
        let _ = write!(io::stderr(), "\r\x1b[K");
    }
}
