//! Results go to standard output; messages and progress go to standard error. Neither panics on a
//! closed pipe.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;

use crate::error::{Error, Result};

/// The line of progress, while there is one.
static LINE: Mutex<Option<ProgressBar>> = Mutex::new(None);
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

/// Shows `status` and a clock, if standard error is a terminal.
pub(super) fn progress(status: &str) {
    let start = || {
        let style = ProgressStyle::with_template("{elapsed:>4}  {wide_msg}").expect("the template is legal");
        let line = ProgressBar::new_spinner().with_style(style);
        if !line.is_hidden() {
            line.enable_steady_tick(REDRAW);
        }
        line
    };
    LINE.lock().get_or_insert_with(start).set_message(status.replace(char::is_control, " "));
}

pub(super) fn clear_progress() {
    if let Some(line) = LINE.lock().take() {
        line.finish_and_clear();
    }
}
