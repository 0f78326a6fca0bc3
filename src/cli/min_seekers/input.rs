//! Reads one file of `sy min-seekers`.

use std::io::BufRead;
use std::path::Path;

use super::Args;
use crate::cli::console;
use crate::cli::instance_args::Overrides;
use crate::cli::text::census;
use crate::error::Result;
use crate::files;
use crate::game::instance::{self, Contents};
use crate::game::{SeekerStart, Setup};
use crate::graphs::stream::{self, Chunks, Opened};
use crate::graphs::{BoardBuilder, Source};

pub(super) enum Input {
    /// With the game that each line stands for, but for its board.
    Stream(Chunks, Box<Setup>),
    /// Each with its first line.
    Games(Vec<(usize, Setup)>),
}

impl Args {
    pub(super) fn open(&self, path: &Path) -> Result<Input> {
        let options = self.graph.options();
        let (source, untimed) = (Source::file(path, &options), self.limits.untimed());
        let unknown = || (self.json && !self.summary).then(census::unknown);
        // The time limit is for each answer, so it does not run while a stream is slow to begin.
        let open = || stream::open(files::open(path)?, source).map_err(|error| error.in_file(path));
        let limits = if self.files.len() == 1 { &self.limits } else { &untimed };
        match untimed.while_reading(unknown(), open)? {
            Opened::Stream(chunks) => self.stream(chunks),
            Opened::Other(file) => limits.while_reading(unknown(), || self.read(file, path, source)),
        }
    }

    /// The flags, as far as they spare a file from giving its schedule.
    fn flags(&self) -> Overrides {
        let show = self.overrides.show.clone().or_else(|| self.schedule.first().cloned());
        Overrides { show, ..self.overrides.clone() }
    }

    fn stream(&self, chunks: Chunks) -> Result<Input> {
        console::assumed_once(self.flags().assumptions(false));
        let ignored = "each line says whether its graph is directed, so --directed was ignored";
        self.graph.strictness.admit(self.graph.directed.then(|| ignored.into()).as_slice())?;
        let mut setup = self.overrides.bare_setup(BoardBuilder::default().build(false));
        self.overrides.apply(&mut setup)?;
        Ok(Input::Stream(chunks, Box::new(setup)))
    }

    /// Reads a file that did not open as a stream. Its text may yet be one, as in UTF-16.
    fn read(&self, file: Box<dyn BufRead + Send>, path: &Path, source: Source<'_>) -> Result<Input> {
        let parse = |text: &str, notes: &mut Vec<String>| match source.format(text, notes)? {
            format if format.is_nauty() => Ok(Err(Chunks::of(text))),
            format => instance::parse_all(text, format, source, notes).map(Ok),
        };
        let graphs =
            match self.graph.strictness.read(|notes| files::with_text_of(file, path, notes, parse))? {
                Ok(graphs) => graphs,
                Err(chunks) => return self.stream(chunks),
            };
        let games = graphs.into_iter().map(|(line, (contents, _))| Ok((line, self.setup(contents, path)?)));
        games.collect::<Result<_>>().map(Input::Games)
    }

    /// The game, with a note of what is assumed.
    fn setup(&self, contents: Contents, path: &Path) -> Result<Setup> {
        let mut setup = match contents {
            Contents::Instance(mut instance) => {
                instance.missing.retain(|&field| field != "seekers");
                self.flags().complete(instance).map_err(|error| error.in_file(path))?
            }
            Contents::Graph(board) => {
                console::assumed_once(self.flags().assumptions(false));
                self.overrides.bare_setup(board)
            }
        };
        if matches!(setup.seekers, SeekerStart::At(_)) && !self.one_team() {
            console::assumed_once(Some(
                "the instance's seekers are replaced by seekers who choose their start".into(),
            ));
        }
        self.overrides.apply(&mut setup)?;
        self.graph.strictness.admit(&setup.match_transports()?)?;
        Ok(setup)
    }
}
