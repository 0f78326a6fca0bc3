//! The files that a command writes. None may be one that it reads, another of them, or in use by
//! another run.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::error::{Result, bail};
use crate::files;

/// The files that are spoken for, each with what it holds.
#[derive(Default)]
pub(super) struct Claims(Vec<(PathBuf, &'static str)>);

impl Claims {
    /// Protects inputs.
    pub fn reading(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>, what: &'static str) -> Self {
        self.0.extend(paths.into_iter().map(|path| (path.as_ref().to_owned(), what)));
        self
    }

    /// Fails now if an output could not be written, or would replace a file that is spoken for.
    pub fn writing(
        mut self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        what: &'static str,
    ) -> Result<Self> {
        for path in paths {
            let path = path.as_ref();
            if !files::is_stream(path) {
                if let Some((_, other)) = self.0.iter().find(|(other, _)| is_same(path, other)) {
                    bail!("{}: the {what} would overwrite the {other}; name another file", path.display());
                }
                self.0.push((path.to_owned(), what));
            }
            files::ensure_writable(path)?;
        }
        Ok(self)
    }
}

fn is_same(output: &Path, other: &Path) -> bool {
    // Opening a pipe would wait for its other end.
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let read = if files::is_standard(other) { Handle::stdin().ok() } else { handle(other) };
    read.map_or_else(
        || files::destination(output) == files::destination(other),
        |read| handle(output) == Some(read),
    )
}

/// The sole right to a file of progress. That file is replaced at every save, so the lock is on a hidden
/// one beside it. The system frees it when the process ends, however it does.
pub(super) struct Lock {
    path: PathBuf,
    _held: Handle,
}

impl Lock {
    /// `None` where the file system has no locks.
    pub fn on(path: &Path) -> Result<Option<Self>> {
        let target = files::destination(path);
        let name = target.file_name().unwrap_or_default().to_string_lossy();
        let beside = target.with_file_name(format!(".{name}.lock"));
        loop {
            let Ok(held) =
                File::options().append(true).create(true).open(&beside).and_then(Handle::from_file)
            else {
                return Ok(None);
            };
            match held.as_file().try_lock() {
                Err(TryLockError::WouldBlock) => {
                    bail!(
                        "{}: another run is using this file; wait for it to end, or name another",
                        path.display()
                    )
                }
                Err(TryLockError::Error(_)) => return Ok(None),
                // The run before may have removed the file between our opening and locking it.
                Ok(()) if Handle::from_path(&beside).is_ok_and(|named| named == held) => {
                    return Ok(Some(Self { path: beside, _held: held }));
                }
                Ok(()) => {}
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.path);
    }
}
