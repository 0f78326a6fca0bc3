//! The files of format 1: `split.json`, a job `part-N.json` for each part, and its `part-N.result`.
//!
//! A job is `split.json` with the number of its part, and holds the whole instance. A result is a
//! file of [records](crate::solve::record_file) that opens with the part's progress.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use sha2::{Digest, Sha256};

use super::{MOST_LEVELS, Opening, Progress, Split};
use crate::error::{Result, bail};
use crate::files::json::Object;
use crate::game::instance;
use crate::limits::{Budget, Halt};
use crate::solve::Solver;
use crate::solve::record_file::{Header, Reader, hex};
use crate::split::{MOST_PARTS, from_one, game_in};

/// Writes the job of a part, or with none the manifest.
pub(crate) fn write(split: &Split, part: Option<usize>, out: &mut dyn Write) -> io::Result<()> {
    let Split { parts, decide, opening: Opening { depth, .. }, .. } = split;
    let part = part.map_or(String::new(), |part| format!(" \"part\": {part},"));
    write!(
        out,
        "{{\"format\": 1,{part} \"parts\": {parts}, \"depth\": {depth}, \"decide\": {decide}, \"instance\": "
    )?;
    instance::write_instance(split.game.setup(), out)?;
    writeln!(out, "}}")
}

/// A job or a manifest, and the job's part.
pub(in crate::split) fn parse(object: &Object<'_>) -> Result<(Split, Option<usize>)> {
    object.allow_only("field", &["format", "part", "parts", "depth", "decide", "instance"])?;
    let parts = from_one(object.require("parts")?, MOST_PARTS)?;
    let part = object.get("part").map(|part| from_one(part, parts)).transpose()?;
    let depth = object.require("depth")?.count(MOST_LEVELS as u64)? as usize;
    let decide = object.require("decide")?.boolean()?;
    let game = game_in(object)?;
    let opening = Opening::new(&game, depth)?;
    Ok((Split { game, opening, parts, decide }, part))
}

/// Tells the results of one split from all others.
pub(crate) struct Results<'s> {
    split: &'s Split,
    game: Header,
}

impl<'s> Results<'s> {
    pub fn new(split: &'s Split) -> Self {
        Self { split, game: Header::result(&split.game) }
    }

    /// It has a digest of the part's leaves, so bounds are never read as those of other positions.
    pub fn header(&self, part: usize) -> Header {
        let Split { opening, parts, decide, .. } = self.split;
        let mut hasher = Sha256::new();
        for position in self.split.leaves(part).iter().map(|&leaf| opening.position(leaf)) {
            let counts = [
                position.round,
                position.reserve.black,
                position.reserve.doubles,
                position.belief.len() as u32,
            ];
            counts.iter().chain(&position.belief).for_each(|number| hasher.update(number.to_le_bytes()));
            for seeker in &position.team {
                hasher.update(seeker.at().to_le_bytes());
                hasher.update(seeker.purse().to_le_bytes());
            }
        }
        let question = if *decide { "winner" } else { "round" };
        self.game.of_part(format!("{part}/{parts} {} {question} {}", opening.depth, hex(&hasher.finalize())))
    }

    /// The progress at the head of a part's result, and the reader of its remaining records.
    pub fn begin<R: Read>(&self, part: usize, mut reader: Reader<R>) -> Result<(Progress, Reader<R>)> {
        let progress = reader.first()?;
        if !self.split.fits(part, &progress) {
            bail!("the result does not fit its part");
        }
        Ok((progress, reader))
    }

    /// The progress in a result, once all of the file is found whole. Errors do not name the file.
    pub fn verified(&self, part: usize, path: &Path, budget: &Budget) -> std::result::Result<Progress, Halt> {
        let (progress, reader) = self.open(part, path)?;
        reader.verify(budget).map(|()| progress)
    }

    /// Adds the proofs of a verified result to `solver`, and returns the number of records.
    pub fn restore(
        &self,
        part: usize,
        path: &Path,
        solver: &mut Solver,
        budget: &Budget,
    ) -> std::result::Result<u64, Halt> {
        self.open(part, path)?.1.restore(solver, budget)
    }

    fn open(&self, part: usize, path: &Path) -> Result<(Progress, Reader<File>)> {
        self.begin(part, Reader::open(path, &self.header(part))?)
    }
}
