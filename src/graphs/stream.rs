//! A file that may hold many graphs, one a line, and is then never read whole.

use std::io::{self, BufRead, Cursor, Read};

use super::graph6::{self, PlainGraph};
use super::{Format, Source};
use crate::error::{Error, Result};
use crate::files::{self, MAX_FILE_BYTES};

/// How much of a file may be read to tell its format.
const HEAD: u64 = 1 << 16;
/// The size of a chunk, unless one line is longer.
const CHUNK: usize = 1 << 14;

pub(crate) enum Opened {
    /// Lines of graph6, sparse6 or digraph6, of which some may be bad.
    Stream(Chunks),
    /// Any other file, still unread. Its text may yet be such lines.
    Other(Box<dyn BufRead + Send>),
}

/// Tells a stream from any other file. A good first line decides at once, so a slow pipe is not
/// kept waiting. Errors do not name the file.
pub(crate) fn open(mut input: Box<dyn BufRead + Send>, source: Source<'_>) -> Result<Opened> {
    let (mut start, mut head, mut first) = (input.by_ref().take(HEAD), Vec::new(), None);
    while first.is_none() {
        let from = head.len();
        if start.read_until(b'\n', &mut head).map_err(unreadable)? == 0 {
            break;
        }
        first = graph6::payload(&head[from..]).map(|line| PlainGraph::default().decode(line).is_ok());
    }
    if first == Some(false) {
        start.read_to_end(&mut head).map_err(unreadable)?;
    }
    let is_empty = first.is_none() && start.limit() > 0;
    let is_nauty =
        || source.format(&String::from_utf8_lossy(&head), &mut Vec::new()).is_ok_and(Format::is_nauty);
    let streams = is_empty || (first == Some(true) || graph6::recognises(&head)) && is_nauty();
    let whole = Box::new(Cursor::new(head).chain(input));
    Ok(if streams { Opened::Stream(Chunks(whole)) } else { Opened::Other(whole) })
}

fn unreadable(error: io::Error) -> Error {
    files::cause(&error)
}

/// The stream in runs of whole lines, each as soon as it has arrived.
pub(crate) struct Chunks(Box<dyn BufRead + Send>);

impl Chunks {
    pub fn of(text: &str) -> Self {
        Self(Box::new(Cursor::new(text.to_owned())))
    }

    fn read(&mut self) -> io::Result<Vec<u8>> {
        let arrived = self.0.fill_buf()?;
        let end = arrived[..arrived.len().min(CHUNK)].iter().rposition(|&byte| byte == b'\n');
        let mut chunk = end.map_or(Vec::new(), |end| arrived[..=end].to_vec());
        let over = arrived.is_empty();
        self.0.consume(chunk.len());
        if end.is_none()
            && !over
            && self.0.by_ref().take(MAX_FILE_BYTES).read_until(b'\n', &mut chunk)? as u64 == MAX_FILE_BYTES
        {
            return Err(io::Error::other("a line is longer than 1 GiB, which is the limit"));
        }
        Ok(chunk)
    }
}

impl Iterator for Chunks {
    type Item = Result<Vec<u8>>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.read() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Ok(chunk) if chunk.is_empty() => return None,
                read => return Some(read.map_err(unreadable)),
            }
        }
    }
}
