//! The file behind `--checkpoint`.

use std::path::Path;

use super::console;
use crate::error::{Result, bail};
use crate::files;
use crate::game::Game;
use crate::limits::{Budget, Stop};
use crate::solve::Session;
use crate::solve::checkpoint::Store;
use crate::solve::records::{self, Header, Reader};

/// Fails now if progress could not be saved in `path` and read back.
pub(super) fn ensure_storable(path: &Path) -> Result<()> {
    files::ensure_writable(path)?;
    if files::is_standard(path) || path.metadata().is_ok_and(|file| !file.is_file()) {
        bail!("{}: progress can be saved only in an ordinary file", path.display());
    }
    Ok(())
}

pub(super) struct CheckpointFile<'p> {
    path: &'p Path,
    header: Header,
}

impl<'p> CheckpointFile<'p> {
    pub fn new(path: &'p Path, game: &Game) -> Result<Self> {
        ensure_storable(path)?;
        Ok(Self { path, header: Header::checkpoint(game) })
    }
}

impl Store for CheckpointFile<'_> {
    fn restore(&self, session: &mut Session, budget: &Budget) -> Result<std::result::Result<(), Stop>> {
        if !self.path.exists() {
            return Ok(Ok(()));
        }
        let label = files::label(self.path);
        let open = || Reader::open(self.path, &self.header);
        let read = open().and_then(|reader| reader.verify(budget)).and_then(|verified| match verified {
            Ok(()) => open()?.restore(session, budget),
            Err(stop) => Ok(Err(stop)),
        });
        let restored = match read {
            Ok(restored) => restored,
            Err(error) => bail!("{label}: {error}; it is left as it is, so remove it or name another file"),
        };
        console::notes([match restored {
            Ok(count) => format!("{label}: resuming from {count} records"),
            Err(stop) => format!("{label}: not read to its end, and left as it is: {stop}"),
        }]);
        Ok(restored.map(drop))
    }

    fn save(&self, session: &Session) {
        if let Err(error) = records::write(self.path, &self.header, None::<&()>, session) {
            console::say("warning", format_args!("no checkpoint was written: {error}"));
        }
    }
}
