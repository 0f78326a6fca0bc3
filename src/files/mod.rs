//! Reading files as people save them, and writing files whole or not at all.

pub(crate) mod escape;
pub(crate) mod json;
pub(crate) mod rows;
mod text;
pub(crate) mod wording;

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Cursor, Read, Write};
use std::path::Path;

pub(crate) use crate::error::label;
use crate::error::{Error, ErrorKind, Result};
pub(crate) use text::decode;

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
}

/// The most that is read into memory from one file, after unpacking.
pub(crate) const MAX_FILE_BYTES: u64 = 1 << 30;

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

/// Opens a file or standard input as a stream, and unpacks it if it is gzip or xz.
pub(crate) fn open(path: &Path) -> Result<Box<dyn BufRead + Send>> {
    let opened = || {
        let raw: Box<dyn Read + Send> =
            if is_standard(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        unpacked(raw)
    };
    opened().map_err(|error| io_error(path, &error))
}

fn unpacked(mut raw: Box<dyn Read + Send>) -> io::Result<Box<dyn BufRead + Send>> {
    let mut magic = Vec::new();
    raw.by_ref().take(2).read_to_end(&mut magic)?;
    if magic == b"\xfd7" {
        raw.by_ref().take(4).read_to_end(&mut magic)?;
    }
    let whole = BufReader::with_capacity(1 << 16, Cursor::new(magic.clone()).chain(raw));
    Ok(match magic.as_slice() {
        b"\x1f\x8b" => {
            Box::new(BufReader::with_capacity(1 << 16, flate2::bufread::MultiGzDecoder::new(whole)))
        }
        b"\xfd7zXZ\0" => Box::new(BufReader::with_capacity(1 << 16, lzma_rust2::XzReader::new(whole, true))),
        _ => Box::new(whole),
    })
}

/// Reads a whole file, unpacked, of at most [`MAX_FILE_BYTES`].
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let too_large = || {
        Error::new("the file is larger than 1 GiB, which is the limit")
            .of_kind(ErrorKind::TooLarge)
            .in_file(path)
    };
    if !is_standard(path) && path.metadata().is_ok_and(|file| file.len() > MAX_FILE_BYTES) {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(|error| io_error(path, &error))?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// Reads a whole text file; see [`decode`].
pub(crate) fn read_text(path: &Path, notes: &mut Vec<String>) -> Result<String> {
    decode(&read_bytes(path)?, notes).map_err(|error| error.in_file(path))
}

/// Hands a file's text to `parse`, and puts the file's name in front of its error and its notes.
pub(crate) fn with_text<T>(
    path: &Path,
    notes: &mut Vec<String>,
    parse: impl FnOnce(&str, &mut Vec<String>) -> Result<T>,
) -> Result<T> {
    let (label, mut own) = (label(path), Vec::new());
    let text = read_text(path, &mut own)?;
    let parsed = parse(&text, &mut own).map_err(|error| error.in_file(path))?;
    notes.extend(own.into_iter().map(|note| format!("{label}: {note}")));
    Ok(parsed)
}

/// Writes a file whole or not at all: `fill` writes beside it, and the result is renamed over it.
/// A name that ends in `.gz` is compressed. `-`, a pipe or a device is written in place.
pub(crate) fn write_whole(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    write_whole_boxed(path, Box::new(fill))
}

type Fill<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>;

/// It is compiled once, and not for each caller.
fn write_whole_boxed(path: &Path, fill: Fill) -> Result<()> {
    let fill = |sink: &mut dyn Write| {
        if path.extension().is_some_and(|extension| extension == "gz") {
            let mut packed = BufWriter::new(flate2::write::GzEncoder::new(sink, flate2::Compression::fast()));
            fill(&mut packed)?;
            packed.into_inner()?.finish()?.flush()
        } else {
            let mut buffered = BufWriter::with_capacity(1 << 16, sink);
            fill(&mut buffered)?;
            buffered.flush()
        }
    };
    let write = || {
        if is_standard(path) {
            let closed = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
            return fill(&mut io::stdout().lock())
                .or_else(|error| if closed(&error) { Ok(()) } else { Err(error) });
        }
        if path.metadata().is_ok_and(|file| !file.is_file()) {
            return fill(&mut File::create(path)?);
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let mut draft = draft_beside(&target)?;
        fill(draft.as_file_mut())?;
        draft.as_file().sync_data()?;
        draft.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| io_error(path, &error))
}

/// Makes a folder and those above it, unless they exist.
pub(crate) fn create_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path).map_err(|error| io_error(path, &error))
}

/// Fails now if [`write_whole`] could not write `path`, so that long work is not lost at its end.
pub(crate) fn ensure_writable(path: &Path) -> Result<()> {
    match path.metadata() {
        _ if is_standard(path) => Ok(()),
        Ok(file) if file.is_dir() => {
            Err(Error::new("this is a folder, not a file").of_kind(ErrorKind::Io).in_file(path))
        }
        Ok(file) if !file.is_file() => Ok(()),
        _ => draft_beside(path).map(drop).map_err(|error| io_error(path, &error)),
    }
}

fn draft_beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    tempfile::Builder::new().prefix(".sy-").make_in(folder, |draft| File::create_new(draft))
}
