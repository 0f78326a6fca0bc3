//! Prints reports as they come, and keeps their totals.

use std::io::{self, Write};
use std::ops::ControlFlow;

use super::Args;
use crate::census::Tally;
use crate::cli::text::census::{self, Style};
use crate::cli::text::tables::heading;
use crate::cli::{Status, console};
use crate::error::{Error, Result};
use crate::files::{self, escape::Harmless};

/// What there is to say about some graphs.
#[derive(Default)]
pub(super) struct Report {
    pub rows: Vec<u8>,
    /// The kind and the text of each message.
    pub messages: Vec<(&'static str, Error)>,
    pub tally: Tally,
    pub graphs: u64,
    pub bad_lines: u64,
    pub undecided: bool,
}

pub(super) struct Printer<'a> {
    args: &'a Args,
    total: Report,
    begun: bool,
    ending: io::Result<()>,
}

impl<'a> Printer<'a> {
    pub fn new(args: &'a Args) -> Self {
        Self { args, total: Report::default(), begun: false, ending: Ok(()) }
    }

    pub fn graphs(&self) -> u64 {
        self.total.graphs
    }

    /// Whether the output still has a reader.
    pub fn is_open(&self) -> bool {
        self.ending.is_ok()
    }

    fn write(&mut self, text: &[u8]) {
        if !text.is_empty() && self.is_open() {
            console::clear_progress();
            self.ending = Harmless(io::stdout().lock()).write_all(text);
        }
    }

    /// Prints the header, the first time.
    pub fn begin(&mut self, is_labelled: bool) {
        let args = self.args;
        match args.style() {
            _ if std::mem::replace(&mut self.begun, true) || args.summary => {}
            Style::Csv => self.write(census::csv_header(is_labelled).as_bytes()),
            Style::Table(markup) => {
                let alone = if args.one_team() && args.with_round() {
                    "capture round"
                } else if args.one_team() {
                    "the hider"
                } else {
                    "seekers"
                };
                let mut headings = Vec::from_iter(args.schedule.iter().map(|schedule| heading(schedule)));
                headings.extend(headings.is_empty().then(|| alone.into()));
                self.write(markup.head(&headings).as_bytes());
            }
            _ => {}
        }
    }

    pub fn print(&mut self, mut report: Report) -> ControlFlow<()> {
        if self.args.json && !report.rows.is_empty() {
            census::add_notes(&mut report.rows, &console::take_assumed());
        }
        self.write(&report.rows);
        report.messages.into_iter().for_each(|(kind, message)| console::say(kind, message));
        self.total.tally.add_all(&report.tally);
        self.total.graphs += report.graphs;
        self.total.bad_lines += report.bad_lines;
        self.total.undecided |= report.undecided;
        if self.is_open() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    /// `read` says whether the input was read to its end.
    pub fn finish(mut self, read: Result<()>, interrupted: bool) -> Result<Status> {
        if !self.begun {
            read.clone()?;
        }
        if let Style::Table(markup) = self.args.style() {
            self.begin(false);
            self.write(markup.foot().as_bytes());
        }
        let Self { args, total, ending, .. } = self;
        console::stream(|_| ending)?;
        if args.summary {
            console::print(census::summary(
                &total.tally,
                total.bad_lines,
                args.style(),
                console::take_assumed(),
            ))?;
        }
        read?;
        if interrupted {
            console::notes([format!("interrupted after {} graphs", total.graphs)]);
        } else if total.graphs + total.bad_lines == 0 {
            console::notes(
                args.files.iter().map(|path| format!("{}: there is no graph", files::label(path))),
            );
        }
        Ok(match total.bad_lines {
            0 if total.undecided || interrupted => Status::Undecided,
            0 => Status::Answered,
            _ => Status::BadInput,
        })
    }
}
