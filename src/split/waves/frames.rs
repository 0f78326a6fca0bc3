//! The plans and the results of a split in waves.
//!
//! ```text
//! {"sy":"result","format":2,"game":"…","part":"…"}\n    the header
//! [length: u32][CRC-32: u32][bytes]                     each frame, with its numbers little-endian
//! [0: u32][0: u32]                                      the end marker
//! ```
//!
//! Nothing is compressed, since many jobs read each layer and would spend most of their time on that. Each frame
//! vouches for itself, so a job reads its input only once.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::error::{Error, Result};
use crate::files;
use crate::limits::{Budget, Halt};
use crate::solve::record_file::{Header, LONGEST_HEADER};

/// The most bytes of a long run in one frame, which fit the cache while they are checked.
const PIECE: usize = 1 << 17;

fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}

pub(crate) struct Writer<'a>(&'a mut dyn Write);

/// Writes a file whole or not at all.
pub(crate) fn write(
    path: &Path,
    header: &Header,
    fill: impl FnOnce(&mut Writer) -> io::Result<()>,
) -> Result<()> {
    files::write_plain(path, |out| {
        writeln!(out, "{}", json!(header))?;
        fill(&mut Writer(out))?;
        out.write_all(&[0; 8])
    })
}

impl Writer<'_> {
    fn frame(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all(&u32::try_from(bytes.len()).map_err(io::Error::other)?.to_le_bytes())?;
        self.0.write_all(&checksum(bytes).to_le_bytes())?;
        self.0.write_all(bytes)
    }

    /// One frame, in postcard.
    pub fn value(&mut self, value: &impl Serialize) -> io::Result<()> {
        self.frame(&postcard::to_extend(value, Vec::new()).map_err(io::Error::other)?)
    }

    /// As many frames as they take.
    pub fn bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        bytes.chunks(PIECE).try_for_each(|piece| self.frame(piece))
    }
}

/// Errors do not name the file.
pub(crate) struct Reader {
    input: BufReader<File>,
    bytes: Vec<u8>,
    damaged: Error,
}

impl Reader {
    /// `accept` judges the header's line.
    pub fn open(path: &Path, kind: &str, accept: impl FnOnce(&[u8]) -> Result<()>) -> Result<Self> {
        let mut input = BufReader::new(File::open(path).map_err(|error| files::cause(&error))?);
        let mut bytes = Vec::new();
        input
            .by_ref()
            .take(LONGEST_HEADER)
            .read_until(b'\n', &mut bytes)
            .map_err(|error| files::cause(&error))?;
        accept(&bytes)?;
        Ok(Self { input, bytes, damaged: Error::new(format!("the {kind} is damaged or cut short")) })
    }

    pub fn damaged(&self) -> Error {
        self.damaged.clone()
    }

    /// The next frame, unless the file ends here as it should.
    pub fn frame(&mut self) -> Result<Option<&[u8]>> {
        let mut read = || -> io::Result<Option<bool>> {
            let mut head = [[0; 4]; 2];
            self.input.read_exact(head.as_flattened_mut())?;
            let [length, sum] = head.map(u32::from_le_bytes);
            self.bytes.clear();
            // A damaged length must not take more memory than the file has bytes.
            let read = self.input.by_ref().take(length.into()).read_to_end(&mut self.bytes)?;
            let is_whole = read == length as usize && checksum(&self.bytes) == sum;
            Ok((is_whole && (length > 0 || self.input.fill_buf()?.is_empty())).then_some(length > 0))
        };
        let has_more = read().ok().flatten().ok_or_else(|| self.damaged())?;
        Ok(has_more.then_some(&self.bytes))
    }

    /// The next frame's value, unless the file ends.
    pub fn next<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        self.frame()?.map(postcard::from_bytes).transpose().map_err(|_| self.damaged())
    }

    pub fn value<T: DeserializeOwned>(&mut self) -> Result<T> {
        self.next()?.ok_or_else(|| self.damaged())
    }

    /// Fills `words` from what [`Writer::bytes`] wrote of them.
    pub fn words(&mut self, words: &mut [u64]) -> Result<()> {
        for piece in words.chunks_mut(PIECE / 8) {
            let Some(bytes) = self.frame()?.filter(|bytes| bytes.len() == 8 * piece.len()) else {
                return Err(self.damaged());
            };
            piece
                .iter_mut()
                .zip(bytes.as_chunks().0)
                .for_each(|(word, &bytes)| *word = u64::from_le_bytes(bytes));
        }
        Ok(())
    }

    /// What [`Writer::bytes`] wrote of so many bytes.
    pub fn run_of(&mut self, length: usize) -> Result<Vec<u8>> {
        let (mut bytes, damaged) = (Vec::new(), self.damaged());
        while bytes.len() < length {
            bytes.extend(self.frame()?.ok_or_else(|| damaged.clone())?);
        }
        if bytes.len() == length { Ok(bytes) } else { Err(damaged) }
    }

    /// Reads to the end.
    pub fn verify(mut self, budget: &Budget) -> std::result::Result<(), Halt> {
        while self.frame()?.is_some() {
            budget.check()?;
        }
        Ok(())
    }
}
