//! Reading files as people save them, and writing files whole or not at all.

pub(crate) mod cells;
pub(crate) mod escape;
pub(crate) mod json;
mod read;
pub(crate) mod rows;
pub(crate) mod wording;
mod write;

use std::io;
use std::path::Path;

pub(crate) use crate::error::label;
use crate::error::{Error, ErrorKind, Result};
pub(crate) use read::{MAX_FILE_BYTES, decode, open, with_text, with_text_of};
pub(crate) use write::{
    create_folder, destination, ensure_writable, is_stream, write_gzip, write_plain, write_whole,
};

/// What a reader made of a file, with all that it assumed or passed over.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Loaded<T> {
    /// What was read.
    pub value: T,
    /// Each assumption, in words. Show them: a file that was misread gives the answer to another game.
    pub notes: Vec<String>,
}

impl<T> Loaded<T> {
    pub(crate) fn by(read: impl FnOnce(&mut Vec<String>) -> Result<T>) -> Result<Self> {
        let mut notes = Vec::new();
        Ok(Self { value: read(&mut notes)?, notes })
    }

    /// The value, if nothing was assumed.
    ///
    /// ```
    /// let read = |text| sy::Board::parse(text, &sy::ReadOptions::new())?.strict();
    /// assert!(read("1 2\n2 3\n").is_ok());
    /// assert!(read("a b\n1 2\n2 3\n").unwrap_err().cause().contains("line 1"));
    /// ```
    ///
    /// # Errors
    /// If there is a note. The error gives them all.
    pub fn strict(self) -> Result<T> {
        if self.notes.is_empty() {
            return Ok(self.value);
        }
        Err(Error::new(format!("strict reading refuses to assume this: {}", self.notes.join(". And: "))))
    }
}

/// Whether `path` is `-`, which names standard input or output.
pub(crate) fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A failed read or write of `path`.
pub(crate) fn io_error(path: &Path, error: &io::Error) -> Error {
    cause(error).in_file(path)
}

/// A failed read or write, with no place.
pub(crate) fn cause(error: &io::Error) -> Error {
    let text = error.to_string();
    Error::new(text.split(" (os error").next().unwrap_or(&text)).of_kind(ErrorKind::Io)
}
