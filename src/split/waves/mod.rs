//! A split in *waves*: the jobs of one wave need nothing of each other, and a merge makes the next from their results.
//!
//! The parts are numbered on from wave to wave. A result is tied to its job by a digest, and only a finished one
//! whose every frame is whole counts. What the merge knows between two waves is in the wave's *plan*, which can be
//! made again from the plan and the results before it.

mod frames;
mod merge;
mod replies;
mod run;
mod table;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

pub(crate) use merge::{Course, Standing, Wanted};
pub(crate) use run::{Ending, Tell};

use super::{MOST_PARTS, folder, from_one, game_in};
use crate::error::{Error, Result};
use crate::files::json::Object;
use crate::files::wording::unknown;
use crate::game::{Bracket, Game, instance};
use crate::limits::{Budget, Halt};
use crate::proof::Certificate;
use crate::solve::Engine;
use crate::solve::record_file::{Header, hex};
use frames::Reader;
use replies::Replies;
use run::Run;
use table::Table;

/// SHA-256, in hexadecimal.
type Digest = String;
type Halting<T> = std::result::Result<T, Halt>;

/// What the jobs share out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shared {
    Replies,
    Table,
}

pub(crate) struct Split {
    pub game: Game,
    pub shared: Shared,
    /// The most jobs in one wave.
    pub parts: usize,
    results: Header,
}

pub(crate) struct Job {
    pub part: usize,
    pub wave: usize,
    /// As JSON.
    task: String,
}

/// The first frame of a result.
#[derive(Serialize, Deserialize)]
struct Progress<F> {
    finished: bool,
    /// The time that it has worked, over all its runs.
    seconds: f64,
    findings: F,
}

/// One way to share a game out. Its value is all that the merge must know between two waves.
trait Method: Serialize + DeserializeOwned {
    type Task: Serialize + DeserializeOwned;
    /// What a part tells the merge. Its proofs or its sheets follow in the result.
    type Findings: Serialize + DeserializeOwned;

    /// Fails if the method does not suit the game.
    fn begin(game: &Game, budget: &Budget) -> Halting<Self>;
    /// The tasks of the next wave, whose first part is `first`. There are none if nothing is left to try.
    fn deal(&mut self, game: &Game, most: usize, first: usize) -> Vec<Self::Task>;
    /// Takes in finished parts of the last wave, and says in words what has come of them.
    fn absorb(&mut self, game: &Game, parts: Vec<(usize, Self::Findings)>) -> Vec<String>;
    fn proved(&self) -> Bracket;
    /// All that the proof may take from a part.
    fn claims(findings: &Self::Findings) -> impl Serialize;
    /// The parts that hold the proof, once the winner is known.
    fn witnesses(&self) -> Vec<usize>;
    /// Takes back what a witness has found, since it was run again and its claims have changed.
    fn forget(&mut self, game: &Game, part: usize);
    /// The proof, and what it proves. `open` gives the result of a witness, past its first frame.
    fn certify(
        &self,
        game: &Game,
        open: &dyn Fn(usize) -> Result<Reader>,
        budget: &Budget,
    ) -> Halting<(Bracket, Certificate)>;

    /// The parts whose results a task reads.
    fn reads(task: &Self::Task) -> Vec<usize>;
    /// Goes on from what an earlier run has `saved`, and saves as it ends.
    fn work(task: Self::Task, saved: Option<(Self::Findings, Reader)>, run: &mut Run) -> Halting<()>;
}

fn digest(bytes: &[u8]) -> Digest {
    hex(&Sha256::digest(bytes))
}

impl Shared {
    const ALL: [Self; 2] = [Self::Replies, Self::Table];

    fn name(self) -> &'static str {
        if self == Self::Replies { "replies" } else { "table" }
    }

    pub fn engine(self) -> Engine {
        if self == Self::Replies { Engine::Beam } else { Engine::Table }
    }
}

impl Split {
    pub fn new(game: Game, shared: Shared, parts: usize) -> Self {
        Self { results: Header::in_waves("result", &game), game, shared, parts }
    }

    /// Fails now if the game cannot be shared out in this way.
    pub fn ensure_suited(&self, budget: &Budget) -> Halting<()> {
        match self.shared {
            Shared::Replies => Replies::begin(&self.game, budget).map(drop),
            Shared::Table => Table::begin(&self.game, budget).map(drop),
        }
    }

    /// Takes the folder as far as its results allow, and writes the jobs that must run.
    pub fn merge(
        &self,
        folder: &Path,
        wanted: Wanted,
        standing: &mut Standing,
        budget: &Budget,
    ) -> Halting<()> {
        match self.shared {
            Shared::Replies => merge::advance::<Replies>(self, folder, wanted, standing, budget),
            Shared::Table => merge::advance::<Table>(self, folder, wanted, standing, budget),
        }
    }

    /// Runs a job, whose inputs are in `folder`, or goes on from its `result`.
    pub fn run(
        &self,
        job: &Job,
        [folder, result]: [&Path; 2],
        tell: Tell,
        budget: &Budget,
    ) -> Result<Ending> {
        let run = Run::new(self, job, [folder, result], tell, budget);
        match self.shared {
            Shared::Replies => run.through::<Replies>(job),
            Shared::Table => run.through::<Table>(job),
        }
    }

    /// Writes a job, or with none the manifest.
    pub fn write(&self, job: Option<&Job>, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "{{\"format\": 2, \"share\": \"{}\", \"parts\": {}, ", self.shared.name(), self.parts)?;
        if let Some(Job { part, wave, task }) = job {
            write!(out, "\"wave\": {wave}, \"part\": {part}, \"task\": {task}, ")?;
        }
        write!(out, "\"instance\": ")?;
        instance::write_instance(self.game.setup(), out)?;
        writeln!(out, "}}")
    }

    fn header(&self, part: usize, task: &str) -> Header {
        self.results.of_part(format!("{part} {task}"))
    }

    /// The result of a part, whichever task it had.
    fn any_result(&self, folder: &Path, part: usize) -> Result<Reader> {
        Reader::open(&folder::result_path(folder, part), "result", |line| {
            self.results.accept_any_part(line).map(drop)
        })
    }
}

impl Job {
    fn new(part: usize, wave: usize, task: &impl Serialize) -> Self {
        Self { part, wave, task: serde_json::to_string(task).expect("a task is plain data") }
    }

    fn digest(&self) -> Digest {
        digest(self.task.as_bytes())
    }

    fn task<M: Method>(&self) -> Result<M::Task> {
        serde_json::from_str(&self.task)
            .map_err(|error| Error::new(format!("the job's task is damaged: {error}")))
    }
}

pub(super) fn parse(object: &Object<'_>) -> Result<(Split, Option<Job>)> {
    object.allow_only("field", &["format", "share", "parts", "wave", "part", "task", "instance"])?;
    let share = object.require("share")?;
    let name = share.text()?;
    let shared = Shared::ALL.into_iter().find(|shared| shared.name() == name);
    let shared = shared
        .ok_or_else(|| share.locate(unknown("thing to share", &name, &Shared::ALL.map(Shared::name))))?;
    let job = |part| -> Result<Job> {
        let (part, wave) =
            (from_one(part, u32::MAX as usize)?, from_one(object.require("wave")?, u32::MAX as usize)?);
        // An editor may have laid it out anew, which must not change its digest. No string in it has a space.
        Ok(Job { part, wave, task: object.require("task")?.raw().split_ascii_whitespace().collect() })
    };
    let (parts, job) =
        (from_one(object.require("parts")?, MOST_PARTS)?, object.get("part").map(job).transpose()?);
    Ok((Split::new(game_in(object)?, shared, parts), job))
}
