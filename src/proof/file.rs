//! Certificates as JSON, read as a stream so that the limits hold however large the file is.

use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use super::Certificate;
use crate::error::{Error, ErrorKind, Result};
use crate::files;
use crate::limits::{Budget, Halt, Limits, Stop};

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
        let too_large = |stop: Stop| Error::new(stop.to_string()).of_kind(ErrorKind::TooLarge).in_file(path);
        read(path, &Limits::new().start()).map_err(|halt| halt.stop().map_or_else(|error| error, too_large))
    }

    /// Writes the certificate whole or not at all; compressed, if the name ends in `.gz` or `.xz`.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        files::write_whole(path.as_ref(), |out| self.write(out))
    }

    /// The certificate as JSON.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.0).expect("a certificate is plain data")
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
    let malformed = match error.classify() {
        serde_json::error::Category::Eof if error.column() == 0 && error.line() == 1 => {
            Error::new("the file is empty")
        }
        serde_json::error::Category::Eof => Error::new(format!("the certificate is cut short: {error}")),
        _ => Error::new(format!("not a certificate: {error}")),
    };
    malformed.placed(Some(error.line()), None)
}

/// A stream that ends in an error when the budget does.
struct Watched<'b, R> {
    input: R,
    budget: &'b Budget,
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.budget.check().map_err(io::Error::other)?;
        self.input.read(buffer)
    }
}

/// Reads a certificate, unless the budget ends first.
pub(crate) fn read(path: &Path, budget: &Budget) -> std::result::Result<Certificate, Halt> {
    let text = encoding_rs_io::DecodeReaderBytes::new(Watched { input: files::open(path)?, budget });
    serde_json::from_reader(BufReader::with_capacity(1 << 16, text)).map(Certificate).map_err(|error| {
        if !error.is_io() {
            return malformed(&error).in_file(path).into();
        }
        io::Error::from(error)
            .downcast()
            .map_or_else(|error| files::io_error(path, &error).into(), Halt::Stopped)
    })
}
