//! Certificates as JSON, read as a stream so that the limits hold however large the file is.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use super::Certificate;
use crate::error::{Error, Result};
use crate::files;
use crate::limits::{Budget, Limits, Stop};

impl Certificate {
    /// Reads a certificate from JSON. Reading does not check the proof.
    ///
    /// # Errors
    ///
    /// If the text is not a certificate; the message gives the line and the cause.
    pub fn from_json(text: &str) -> Result<Self> {
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map(Self).map_err(|error| malformed(&error))
    }

    /// Reads a certificate from a file, which may be compressed with gzip or xz.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is not a certificate, or does not fit in memory.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        read(path, &Limits::new().start())?
            .map_err(|stop| Error::new(stop.to_string()).at(files::label(path)))
    }

    /// Writes the certificate whole or not at all; compressed, if the name ends in `.gz`.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        files::write_whole(path.as_ref(), |out| self.write(out))
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        // The serialiser writes a few bytes at a time, which is slow through a trait object.
        let mut out = io::BufWriter::with_capacity(1 << 16, out);
        serde_json::to_writer(&mut out, &self.0)?;
        writeln!(out)?;
        out.flush()
    }
}

fn malformed(error: &serde_json::Error) -> Error {
    match error.classify() {
        serde_json::error::Category::Eof if error.column() == 0 && error.line() == 1 => {
            Error::new("the file is empty")
        }
        serde_json::error::Category::Eof => Error::new(format!("the certificate is cut short: {error}")),
        _ => Error::new(format!("not a certificate: {error}")),
    }
}

/// A stream that ends in an error when the budget does.
pub(crate) struct Watched<'b, R> {
    pub input: R,
    pub budget: &'b Budget,
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.budget.check().map_err(io::Error::other)?;
        self.input.read(buffer)
    }
}

/// Reads a certificate, unless the budget ends first.
pub(crate) fn read(path: &Path, budget: &Budget) -> Result<std::result::Result<Certificate, Stop>> {
    let mut input = files::open(path)?;
    let head = input.fill_buf().map_err(|error| files::io_error(path, &error))?;
    let parsed = if matches!(head, [0xef | 0xfe | 0xff, ..] | [0, ..] | [_, 0, ..]) {
        // An editor has saved it with a byte order mark or as UTF-16.
        let mut bytes = Vec::new();
        input
            .take(files::MAX_FILE_BYTES)
            .read_to_end(&mut bytes)
            .map_err(|error| files::io_error(path, &error))?;
        files::decode(bytes, &mut Vec::new()).and_then(|text| Certificate::from_json(&text))
    } else {
        match serde_json::from_reader(BufReader::with_capacity(1 << 16, Watched { input, budget })) {
            Ok(document) => Ok(Certificate(document)),
            Err(error) if error.is_io() => {
                let error = io::Error::from(error);
                let stop = error.get_ref().and_then(|cause| cause.downcast_ref::<Stop>());
                return stop.map(|&stop| Err(stop)).ok_or_else(|| files::io_error(path, &error));
            }
            Err(error) => Err(malformed(&error)),
        }
    };
    parsed.map(Ok).map_err(|error| error.at(files::label(path)))
}
