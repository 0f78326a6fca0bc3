//! `sy bench`: engines and outside solvers on a folder of instances.

mod cactus;
mod claim;
mod expected;
mod journal;
mod process;
mod report;
mod runner;
mod text;

use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Parser;

use super::limit_args::LimitArgs;
use super::outputs::{Claims, Lock};
use super::strict::Strictness;
use super::{Cli, Status, console};
use crate::error::{Error, Result, bail};
use crate::files::{self, with_text};
use crate::game::Game;
use crate::game::instance::write_instance;
use crate::graphs::Format;
pub(super) use claim::Claim;
pub(super) use expected::read_expected;
use journal::Journal;
use report::{Grade, Scoreboard};
use runner::{Bench, Case, Contender, Input};

const JOURNAL: &str = "journal.jsonl";
const RESULTS: [&str; 3] = ["results.csv", "results.json", "cactus.svg"];
const USUAL_TIME: Duration = Duration::from_secs(60);

#[derive(clap::Args, Debug)]
#[command(mut_arg("time_limit", |limit| limit.help("Stop each run after this many seconds [default: 60]")))]
#[command(
    after_help = "In a COMMAND, {} stands for the file; no shell is involved. The exit status is 1 if two \
                        answers disagree.\n\nExamples:\n  sy bench instances --engine auto --engine plain --time-limit 5\n  \
                        sy bench games --decide --sat-peer 'cadical=cadical -q {}' --out results"
)]
pub(super) struct Args {
    /// A folder; each *.json in it that is an instance is run
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Our engines to run, or `none`
    #[arg(long, value_name = "ENGINE", value_delimiter = ',', default_value = "auto")]
    engine: Vec<String>,
    /// A command that takes an instance and prints a result as JSON
    #[arg(long, value_name = "NAME=COMMAND")]
    peer: Vec<String>,
    /// A SAT solver, which gets each export that has no quantifiers
    #[arg(long, value_name = "NAME=COMMAND")]
    sat_peer: Vec<String>,
    /// A QBF solver, which gets each export
    #[arg(long, value_name = "NAME=COMMAND")]
    qbf_peer: Vec<String>,
    /// Ask only who wins
    #[arg(long)]
    decide: bool,
    /// Also check against a CSV of instance, winner and capture_round
    #[arg(long, value_name = "FILE")]
    expected: Option<PathBuf>,
    /// Write results.csv, results.json and cactus.svg here, and a journal from which a rerun resumes
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print JSON in place of the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    strictness: Strictness,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let bench = Bench {
        sy: std::env::current_exe().map_err(|error| Error::new(format!("cannot find sy itself: {error}")))?,
        solvers: solvers(&args)?,
        time: args.limits.time_limit.unwrap_or(USUAL_TIME),
        memory: args.limits.memory_limit,
        threads: args.limits.threads,
        decide: args.decide,
    };
    let tasks = args.strictness.read(|notes| tasks(&args.folder, notes))?;
    let read_answers = |path| args.strictness.read(|notes| expected(path, &tasks, notes));
    let expected = args.expected.as_deref().map(read_answers).transpose()?;
    let claims = Claims::default()
        .reading(&args.expected, "expected answers")
        .reading(tasks.iter().map(|task| &task.path), "instance");
    let (_lock, mut journal) =
        args.out.as_deref().map(|folder| open_journal(folder, claims)).transpose()?.unwrap_or_default();
    // The limits are for the runs; this process only listens for Ctrl-C.
    let budget = LimitArgs { time_limit: None, memory_limit: None, threads: None }.limits().start();
    let report =
        Scoreboard { expected: expected.unwrap_or_default(), ..bench.run(&tasks, &mut journal, &budget)? };
    let mut json = text::json(&report);
    json["notes"] = console::take_assumed();
    console::print(if args.json { format!("{json}\n") } else { text::table(&report) })?;
    args.out.as_deref().map(|folder| write_files(folder, &report, &json)).transpose()?;
    Ok(conclude(&report, args.out.is_some()))
}

fn solvers(args: &Args) -> Result<Vec<Contender>> {
    let mut solvers = Vec::new();
    for name in args.engine.iter().filter(|&name| name != "none") {
        if Cli::try_parse_from(["sy", "solve", "-", "--engine", name]).is_err() {
            bail!("--engine: there is no engine `{name}`; `sy solve --help` lists them");
        }
        solvers.push(Contender { name: name.clone(), kind: Input::Engine, command: Vec::new() });
    }
    for (kind, peers) in
        [(Input::Peer, &args.peer), (Input::Sat, &args.sat_peer), (Input::Qbf, &args.qbf_peer)]
    {
        for peer in peers {
            let (name, command) = peer.split_once('=').unwrap_or_default();
            let command =
                shell_words::split(command).map_err(|error| Error::new(format!("peer `{name}`: {error}")))?;
            if name.trim().is_empty() || command.is_empty() {
                bail!("expected a peer as NAME=COMMAND, such as 'mine=./solver {{}}', found {peer:?}");
            }
            solvers.push(Contender { name: name.trim().into(), kind, command });
        }
    }
    let is_repeat = |&index: &usize| solvers[..index].iter().any(|other| other.name == solvers[index].name);
    match (0..solvers.len()).find(is_repeat) {
        Some(index) => bail!("two solvers have the name `{}`", solvers[index].name),
        None if solvers.is_empty() => bail!("there is nothing to run: give an engine or a peer"),
        None => Ok(solvers),
    }
}

/// The instances in a folder, by name.
fn tasks(folder: &Path, notes: &mut Vec<String>) -> Result<Vec<Case>> {
    let listing = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listing.map_err(|error| files::io_error(folder, &error))?;
    paths.retain(|path| path.is_file());
    paths.sort();
    let (candidates, others): (Vec<_>, Vec<_>) =
        paths.iter().partition(|path| Format::of_path(path) == Some(Format::Json));
    let mut read = |path| task(path, notes).map_err(|error| notes.push(format!("skipped {error}"))).ok();
    let tasks: Vec<Case> = candidates.into_iter().filter_map(|path| read(path)).collect();
    if tasks.is_empty() {
        bail!("{}: the folder holds no instance (*.json)", folder.display());
    } else if !others.is_empty() {
        console::say("note", format_args!("skipped the files that are not *.json: {}", others.len()));
    }
    Ok(tasks)
}

fn task(path: &Path, notes: &mut Vec<String>) -> Result<Case> {
    let (mut text, mut hasher) = (Vec::new(), DefaultHasher::new());
    let failure = |error| files::io_error(path, &error);
    let (game, label) = (Game::load(path)?, files::label(path));
    notes.extend(
        game.notes()
            .iter()
            .map(|note| if note.starts_with(&label) { note.clone() } else { format!("{label}: {note}") }),
    );
    write_instance(game.setup(), &mut text).map_err(failure)?;
    hasher.write(&text);
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok(Case {
        name: name.strip_suffix(".json").unwrap_or(&name).into(),
        path: std::path::absolute(path).map_err(failure)?,
        fingerprint: hasher.finish(),
    })
}

fn expected(path: &Path, tasks: &[Case], notes: &mut Vec<String>) -> Result<Vec<(String, Claim)>> {
    with_text(path, notes, |text, notes| {
        let answers = read_expected(text)?;
        let unlisted = tasks.iter().filter(|task| answers.iter().all(|(name, _)| *name != task.name)).count();
        notes.extend(
            (unlisted > 0).then(|| format!("no row for {unlisted} of the {} instances", tasks.len())),
        );
        Ok(answers)
    })
}

fn open_journal(folder: &Path, claims: Claims) -> Result<(Option<Lock>, Journal)> {
    files::create_folder(folder)?;
    claims.writing(RESULTS.map(|name| folder.join(name)), "results")?;
    let path = folder.join(JOURNAL);
    Ok((Lock::on(&path)?, Journal::open(&path).map_err(|error| files::io_error(&path, &error))?))
}

fn write_files(folder: &Path, report: &Scoreboard, json: &serde_json::Value) -> Result<()> {
    let [csv_path, json_path, plot_path] = RESULTS.map(|name| folder.join(name));
    files::write_whole(&csv_path, |out| text::write_csv(report, out))?;
    files::write_whole(&json_path, |out| writeln!(out, "{json:#}"))?;
    files::write_whole(&plot_path, |out| cactus::write_cactus(report, out))
}

/// Tells what the table cannot.
fn conclude(report: &Scoreboard, has_journal: bool) -> Status {
    console::notes((report.resumed > 0).then(|| format!("runs taken from the journal: {}", report.resumed)));
    let failed = report.runs.iter().filter(|run| matches!(run.outcome, Grade::Error | Grade::Skipped));
    console::notes(failed.filter_map(|run| {
        let skipped = if run.outcome == Grade::Skipped { " was skipped" } else { "" };
        Some(format!("{} on {}{skipped}: {}", run.solver, run.instance, run.detail.as_ref()?))
    }));
    if !report.complete {
        let advice =
            if has_journal { "the same command resumes" } else { "with --out, a rerun would resume" };
        console::say("interrupted", advice);
    }
    let disputes = report.disagreements();
    disputes.iter().for_each(|dispute| console::say("disagreement", text::dispute(dispute)));
    match (disputes.is_empty(), report.complete) {
        (false, _) => Status::CheckFailed,
        (true, false) => Status::Undecided,
        (true, true) => Status::Answered,
    }
}
