//! One game cut into jobs for other machines, and their results put together again.
//!
//! `moves` shares out the first moves, all at once, in files of format 1. `waves` shares out the hider's
//! replies or a table, in format 2, and makes each wave of jobs from the results of the last.

pub(crate) mod folder;
pub(crate) mod moves;
pub(crate) mod waves;

use crate::error::{Result, bail};
use crate::files::json::{Json, Object};
use crate::game::{Game, Scope, instance};
use crate::graphs::{ReadOptions, Source};

pub(crate) const MOST_PARTS: usize = 100_000;

/// A job or a manifest.
pub(crate) enum Document {
    /// With the job's part.
    Moves(moves::Split, Option<usize>),
    Waves(waves::Split, Option<waves::Job>),
}

impl Document {
    pub fn read(path: &std::path::Path) -> Result<Self> {
        crate::files::with_text(path, &mut Vec::new(), |text, _| Self::parse(text))
    }

    pub fn parse(text: &str) -> Result<Self> {
        let object = Json::parse(text)?.object()?;
        let format = object.get("format").map(|format| from_one(format, u32::MAX as usize)).transpose()?;
        match format {
            Some(newer @ 3..) => {
                bail!(Unsupported: "this sy reads formats 1 and 2, and the file has format {newer}: upgrade sy")
            }
            _ if object.get("parts").is_none() => bail!("this is not a file that `sy split` wrote"),
            Some(2) => waves::parse(&object).map(|(split, job)| Self::Waves(split, job)),
            _ => moves::job::parse(&object).map(|(split, part)| Self::Moves(split, part)),
        }
    }
}

fn from_one(value: Json<'_>, most: usize) -> Result<usize> {
    match value.count(most as u64)? {
        0 => Err(value.expected("1 or more")),
        count => Ok(count as usize),
    }
}

/// The game that every job and manifest holds.
fn game_in(object: &Object<'_>) -> Result<Game> {
    let (options, inside) = (ReadOptions::default(), object.require("instance")?.object()?);
    let game =
        Game::new(instance::instance(&inside, Source::sealed(&options), &mut Vec::new())?.complete()?)?;
    Scope::PUBLISHED.ensure(&game, "a split")?;
    Ok(game)
}
