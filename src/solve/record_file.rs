//! A file of records: a checkpoint, or the result of one part of a split game.
//!
//! The whole file is one gzip stream, whose checksum covers all of this:
//!
//! ```text
//! {"sy":"checkpoint","format":1,"game":"…"}\n    the header
//! [length: u32, little-endian][postcard]        for each record
//! [0: u32]                                      the end marker
//! ```
//!
//! Postcard numbers the variants of [`Record`], so within a format new ones may only come last.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{Record, Solver};
use crate::error::{Error, Result, bail};
use crate::files;
use crate::game::{Game, SeekerStart, Start};
use crate::limits::{Budget, Halt};

const FORMAT: u32 = 1;
pub(crate) const LONGEST_HEADER: u64 = 4096;
const LONGEST_RECORD: u32 = 64 << 20;

/// What a file holds, and for which game.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Header {
    sy: String,
    format: u32,
    game: String,
    /// Which part of which split, in a result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    part: Option<String>,
}

impl Header {
    pub fn checkpoint(game: &Game) -> Self {
        Self { sy: "checkpoint".into(), format: FORMAT, game: game_digest(game), part: None }
    }

    /// What the results of a split game have in common.
    pub fn result(game: &Game) -> Self {
        Self { sy: "result".into(), ..Self::checkpoint(game) }
    }

    /// What the files of one `kind` have in common in a split in waves, whose format is 2.
    pub fn in_waves(kind: &str, game: &Game) -> Self {
        Self { sy: kind.into(), format: 2, ..Self::checkpoint(game) }
    }

    pub fn of_part(&self, part: String) -> Self {
        Self { part: Some(part), ..self.clone() }
    }

    pub fn accept(&self, line: &[u8]) -> Result<()> {
        if self.accept_any_part(line)? != *self {
            bail!("this {} belongs to another part, or to another split", self.sy);
        }
        Ok(())
    }

    pub fn accept_any_part(&self, line: &[u8]) -> Result<Self> {
        let (kind, format) = (&self.sy, self.format);
        match serde_json::from_slice::<Self>(line).ok().filter(|found| found.sy == *kind) {
            None => bail!("this is not a {kind} of sy"),
            Some(found) if found.format > format => {
                bail!(
                    "this {kind} has format {}, and this sy reads format {format}: upgrade sy",
                    found.format
                )
            }
            Some(found) if found.game != self.game => {
                bail!("this {kind} belongs to another game, or to its vertices in another order")
            }
            Some(found) => Ok(found),
        }
    }
}

pub(crate) fn hex(digest: &[u8]) -> String {
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A digest of all that gives a record its meaning: the game and its numbering, but not its name or
/// its coordinates. Files keep it, so it must not change within a format.
fn game_digest(game: &Game) -> String {
    let (board, rules) = (game.board(), game.rules());
    let mut hasher = Sha256::new();
    let mut add = |part: serde_json::Value| hasher.update(part.to_string());
    for vertex in board.vertices() {
        let arcs: Vec<_> = board.arcs(vertex).iter().map(|&(to, by)| (to, by.0)).collect();
        add(json!([board.name(vertex), arcs]));
    }
    add(board.transports().map(|by| board.transport_name(by)).collect());
    let (seekers, distinct) = match game.start() {
        Start::Fixed(team) => (&team[..], None),
        Start::Chosen { places, distinct, .. } => (&places[..], Some(distinct)),
    };
    let places: Vec<_> = seekers.iter().map(|seeker| seeker.at()).collect();
    add(json!([game.hider_start(), game.seeker_count(), places, distinct]));
    if let SeekerStart::At(seekers) = &game.setup().seekers {
        add(seekers.iter().map(|seeker| json!(seeker.tickets)).collect());
    }
    add(json!([game.schedule().pattern(), game.schedule().last()]));
    add(json!([rules.hider_may_pass, rules.seekers_may_pass, rules.seekers_block, rules.seekers_share]));
    add(json!([
        rules.transport_visible,
        rules.tickets,
        rules.black_tickets,
        rules.black_only,
        rules.double_moves
    ]));
    rules.turns.into_iter().for_each(|turns| add(json!({"turns": turns})));
    hex(&hasher.finalize())
}

/// Writes all that `solver` knows, after `first` if there is one, whole or not at all.
pub(crate) fn write(
    path: &Path,
    header: &Header,
    first: Option<&impl Serialize>,
    solver: &Solver,
) -> Result<()> {
    let fill = |out: &mut dyn Write| {
        let mut writer = Writer { out: BufWriter::with_capacity(1 << 18, out), bytes: Vec::new() };
        writeln!(writer.out, "{}", json!(header))?;
        first.iter().try_for_each(|first| writer.add(first))?;
        solver.export(&mut |relaxed, record| writer.add(&(relaxed, record)))?;
        writer.out.write_all(&[0; 4])?;
        writer.out.flush()
    };
    files::write_gzip(path, fill)
}

struct Writer<'a> {
    out: BufWriter<&'a mut dyn Write>,
    bytes: Vec<u8>,
}

impl Writer<'_> {
    fn add(&mut self, record: &impl Serialize) -> io::Result<()> {
        self.bytes.clear();
        self.bytes =
            postcard::to_extend(record, std::mem::take(&mut self.bytes)).map_err(io::Error::other)?;
        self.out.write_all(&(self.bytes.len() as u32).to_le_bytes())?;
        self.out.write_all(&self.bytes)
    }
}

/// A file that is being read. Only its end vouches for its records, so read it once with
/// [`Reader::verify`] before anything is taken from it. Errors do not name the file.
pub(crate) struct Reader<R> {
    input: BufReader<MultiGzDecoder<R>>,
    bytes: Vec<u8>,
    damaged: Error,
}

impl Reader<File> {
    pub fn open(path: &Path, header: &Header) -> Result<Self> {
        Self::new(File::open(path).map_err(|error| files::cause(&error))?, header)
    }
}

impl<R: Read> Reader<R> {
    pub fn new(raw: R, header: &Header) -> Result<Self> {
        let damaged = Error::new(format!("the {} is damaged or cut short", header.sy));
        let (mut input, mut bytes) =
            (BufReader::with_capacity(1 << 16, MultiGzDecoder::new(raw)), Vec::new());
        let unreadable = input.by_ref().take(LONGEST_HEADER).read_until(b'\n', &mut bytes).is_err();
        if unreadable && input.get_ref().header().is_some() {
            return Err(damaged);
        }
        header.accept(&bytes)?;
        Ok(Self { input, bytes, damaged })
    }

    /// Reads the next record's bytes, unless the file ends here as it should.
    fn advance(&mut self) -> Result<bool> {
        let mut read = || {
            let mut length = [0; 4];
            self.input.read_exact(&mut length)?;
            match u32::from_le_bytes(length) {
                // Reading to the very end makes the decoder compare its checksum.
                0 if self.input.fill_buf()?.is_empty() => return Ok(false),
                length @ 1..=LONGEST_RECORD => self.bytes.resize(length as usize, 0),
                _ => return Err(io::Error::from(io::ErrorKind::InvalidData)),
            }
            self.input.read_exact(&mut self.bytes).map(|()| true)
        };
        read().map_err(|_| self.damaged.clone())
    }

    fn decode<T: DeserializeOwned>(&self) -> Result<T> {
        postcard::from_bytes(&self.bytes).map_err(|_| self.damaged.clone())
    }

    /// The record that stands before the solver's own.
    pub fn first<T: DeserializeOwned>(&mut self) -> Result<T> {
        if self.advance()? { self.decode() } else { Err(self.damaged.clone()) }
    }

    /// Reads to the end.
    pub fn verify(mut self, budget: &Budget) -> std::result::Result<(), Halt> {
        while self.advance()? {
            budget.check()?;
        }
        Ok(())
    }

    /// Adds the remaining records to `solver`, and returns their number.
    pub fn restore(mut self, solver: &mut Solver, budget: &Budget) -> std::result::Result<u64, Halt> {
        let mut count = 0;
        while self.advance()? {
            budget.check()?;
            let (relaxed, record): (bool, Record) = self.decode()?;
            if !solver.import(relaxed, record, budget)? {
                return Err(self.damaged.into());
            }
            count += 1;
        }
        Ok(count)
    }
}
