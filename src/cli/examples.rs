//! `sy examples`: the files of `instances/`, which the binary carries with it.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Status, console};
use crate::error::{Result, bail};
use crate::files;
use crate::files::wording::{counted, unknown};

/// List the shipped instances, or print one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sy examples
  sy examples fork | sy solve -
  sy examples --into instances")]
pub(super) struct Args {
    /// The example to print
    name: Option<String>,
    /// Write the examples into this folder, or only the one that is named
    #[arg(long, value_name = "DIR", conflicts_with = "json")]
    into: Option<PathBuf>,
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
}

struct Example {
    /// Its path in `instances/`.
    file: &'static str,
    text: &'static str,
    /// The command that reads it.
    command: &'static str,
    /// What it is, where the file has no `name` that says so.
    about: &'static str,
}

macro_rules! shipped {
    ($($command:literal: [$($file:literal $(=> $about:literal)?),* $(,)?],)*) => {
        &[$($(Example {
            file: $file,
            text: include_str!(concat!("../../instances/", $file)),
            command: $command,
            about: concat!($($about)?),
        },)*)*]
    };
}

const EXAMPLES: &[Example] = shipped! {
    "solve": [
        "fork.json" => "the fork F(3, 5), where one show decides the game",
        "path-sweep.json", "grid-sweep.json", "grid-chase.json", "petersen.json", "parity.json",
        "one-way.json", "start-cards.json", "ticket-clue.json", "black-ticket.json", "ferry.json",
        "double-move.json", "last-ticket.json", "bobby.json", "small-city.json",
    ],
    "draw": ["city.json" => "the board game on 199 stations, also to track and to play"],
    "track instances/small-city.json": ["opening.log" => "the first rounds of a game on the small city"],
    "from-3sat": [
        "formula.cnf" => "a satisfiable formula of three variables",
        "unsatisfiable.cnf" => "an unsatisfiable formula of two variables",
    ],
    "geo solve": ["geography.json" => "Generalized Geography on nine vertices"],
    "geo from-qbf": ["quantified.qdimacs" => "a true quantified formula of three variables"],
    "chain": [
        "words/toy.txt" => "seven countries",
        "words/constellations.txt" => "the 88 constellations",
        "words/south-america.csv" => "a table of countries and their capitals",
    ],
};

impl Example {
    fn name(&self) -> &'static str {
        stem(self.file)
    }

    fn about(&self) -> String {
        let own_name = || Some(serde_json::from_str::<Value>(self.text).ok()?["name"].as_str()?.to_owned());
        if self.about.is_empty() { own_name().unwrap_or_default() } else { self.about.into() }
    }
}

fn stem(path: &str) -> &str {
    Path::new(path).file_stem().and_then(|stem| stem.to_str()).unwrap_or(path)
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let named = args.name.as_deref().map(find).transpose()?;
    match (&args.into, named) {
        (Some(folder), _) => save(named.map_or(EXAMPLES, std::slice::from_ref), folder)?,
        (None, Some(example)) => console::print(example.text)?,
        (None, None) if args.json => {
            let entry = |example: &Example| {
                let Example { file, command, .. } = example;
                json!({"name": example.name(), "file": file, "command": command, "about": example.about()})
            };
            console::print_json(json!({"examples": EXAMPLES.iter().map(entry).collect::<Value>()}))?;
        }
        (None, None) => list()?,
    }
    Ok(Status::Answered)
}

/// Takes `fork`, and also `fork.json` or `instances/fork.json`.
fn find(typed: &str) -> Result<&'static Example> {
    let found = EXAMPLES.iter().find(|example| example.name().eq_ignore_ascii_case(stem(typed)));
    found.ok_or_else(|| unknown("example", typed, &EXAMPLES.iter().map(Example::name).collect::<Vec<_>>()))
}

fn list() -> Result<()> {
    let width = EXAMPLES.iter().map(|example| example.name().len()).max().unwrap_or(0);
    console::stream(|out| {
        for (index, group) in EXAMPLES.chunk_by(|one, other| one.command == other.command).enumerate() {
            let gap = if index == 0 { "" } else { "\n" };
            writeln!(out, "{gap}sy examples NAME | sy {} -", group[0].command)?;
            for example in group {
                writeln!(out, "  {:width$}  {}", example.name(), example.about())?;
            }
        }
        Ok(())
    })
}

/// Writes nothing if a file of the user's is in the way.
fn save(examples: &[Example], folder: &Path) -> Result<()> {
    for example in examples {
        let path = folder.join(example.file);
        if path.exists() && std::fs::read(&path).ok().as_deref() != Some(example.text.as_bytes()) {
            bail!("{}: a different file has this name, so nothing was written", path.display());
        }
    }
    for example in examples {
        let path = folder.join(example.file);
        files::create_folder(path.parent().unwrap_or(folder))?;
        files::write_whole(&path, |out| out.write_all(example.text.as_bytes()))?;
    }
    console::notes([format!("wrote {} into {}", counted(examples.len(), "file"), folder.display())]);
    Ok(())
}
