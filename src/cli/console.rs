//! Results go to standard output; messages and progress go to standard error. Neither panics on a
//! closed pipe.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::Value;

use crate::error::Result;
use crate::files::{self, escape::Harmless};

/// The line of progress, while there is one.
static LINE: Mutex<Option<ProgressBar>> = Mutex::new(None);
/// The assumptions that no JSON report has carried yet.
static ASSUMED: Mutex<Vec<String>> = Mutex::new(Vec::new());
const REDRAW: Duration = Duration::from_millis(500);

/// Streams a result to standard output. A reader that has gone away is no error.
pub(super) fn stream(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    clear_progress();
    files::write_whole("-".as_ref(), fill)
}

/// Prints text that ends its own lines.
pub(super) fn print(text: impl Display) -> Result<()> {
    stream(|out| write!(out, "{text}"))
}

/// Prints an object as one line of JSON, with the `notes` on what was assumed since the last.
pub(super) fn print_json(report: impl Serialize) -> Result<()> {
    write_json("-".as_ref(), report)
}

/// [`print_json`] to a file.
pub(super) fn write_json(path: &Path, report: impl Serialize) -> Result<()> {
    #[derive(Serialize)]
    struct Noted<T> {
        #[serde(flatten)]
        report: T,
        notes: Value,
    }
    let report = Noted { report, notes: take_assumed() };
    clear_progress();
    files::write_whole(path, |out| {
        serde_json::to_writer(&mut *out, &report)?;
        writeln!(out)
    })
}

/// The `notes` of the next JSON report.
pub(super) fn take_assumed() -> Value {
    std::mem::take(&mut *ASSUMED.lock()).into()
}

/// Tells the user what was assumed about the input, now and in the next JSON report.
pub(super) fn assumed(assumptions: impl IntoIterator<Item = String>) {
    for assumption in assumptions {
        say("note", &assumption);
        ASSUMED.lock().push(assumption);
    }
}

/// [`assumed`], for what may hold of many inputs.
pub(super) fn assumed_once(assumption: Option<String>) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    assumed(assumption.filter(|assumption| SAID.lock().insert(assumption.clone())));
}

/// Remarks on anything else.
pub(super) fn notes(notes: impl IntoIterator<Item = impl Display>) {
    notes.into_iter().for_each(|note| say("note", note));
}

pub(super) fn say(kind: &str, message: impl Display) {
    clear_progress();
    let _ = Harmless(io::stderr()).write_all(format!("{kind}: {message}\n").as_bytes());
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
