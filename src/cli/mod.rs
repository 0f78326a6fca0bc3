//! The `sy` command. Each subcommand has one file, which parses, calls and prints.

mod bench;
mod cards;
mod chain;
mod chance;
mod chance_args;
mod check;
mod compare;
mod completions;
mod console;
mod convert;
mod draw;
mod examples;
mod expand;
mod export;
mod from_3sat;
mod from_qbf;
mod generate;
mod geo;
mod graph_args;
mod instance_args;
mod limit_args;
mod log_file;
mod man;
mod merge;
mod min_seekers;
mod outputs;
mod play;
mod player_args;
mod run_part;
mod schema;
mod signals;
mod solve;
mod split;
mod strict;
#[cfg(test)]
mod tests;
mod text;
mod track;
mod typed;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::error::Result;

/// An exact solver for Scotland Yard and its relatives, which proves its answers.
#[derive(Parser)]
#[command(name = "sy", version, max_term_width = 100)]
#[command(after_help = "Exit status:
  0  answered, whoever wins
  1  a check failed
  2  bad input or usage
  3  undecided within the limits, or interrupted

`-` names standard input. NO_COLOR=1 turns colour off.

Examples:
  sy examples fork | sy solve -
  sy examples toy | sy chain -")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Args),
    Chance(chance::Args),
    Check(check::Args),
    Compare(compare::Args),
    MinSeekers(min_seekers::Args),
    Split(split::Args),
    RunPart(run_part::Args),
    Merge(merge::Args),
    Expand(expand::Args),
    Track(track::Args),
    Draw(draw::Args),
    Play(play::Args),
    /// Print an instance of a family, such as the fork, a grid or a city
    Gen(generate::Args),
    /// Time our engines and outside solvers on a folder of instances
    Bench(bench::Args),
    Geo(geo::Args),
    Chain(chain::Args),
    /// Write a graph in another format
    Convert(convert::Args),
    /// Print the JSON Schema of an instance
    Schema(schema::Args),
    #[command(name = "from-3sat")]
    From3sat(from_3sat::Args),
    FromQbf(from_qbf::Args),
    Export(export::Args),
    Examples(examples::Args),
    Completions(completions::Args),
    Man(man::Args),
}

impl Command {
    fn run(self) -> Result<Status> {
        match self {
            Self::Solve(args) => solve::run(args),
            Self::Chance(args) => chance::run(&args),
            Self::Check(args) => check::run(args),
            Self::Compare(args) => compare::run(&args),
            Self::MinSeekers(args) => min_seekers::run(&args),
            Self::Split(args) => split::run(&args),
            Self::RunPart(args) => run_part::run(&args),
            Self::Merge(args) => merge::run(&args),
            Self::Expand(args) => expand::run(args),
            Self::Track(args) => track::run(&args),
            Self::Draw(args) => draw::run(&args),
            Self::Play(args) => play::run(&args),
            Self::Gen(args) => generate::run(args),
            Self::Bench(args) => bench::run(args),
            Self::Geo(args) => geo::run(args),
            Self::Chain(args) => chain::run(&args),
            Self::Convert(args) => convert::run(args),
            Self::Schema(args) => schema::run(args),
            Self::From3sat(args) => from_3sat::run(&args),
            Self::FromQbf(args) => from_qbf::run(&args),
            Self::Export(args) => export::run(&args),
            Self::Examples(args) => examples::run(&args),
            Self::Completions(args) => completions::run(&args),
            Self::Man(args) => man::run(&args),
        }
    }
}

/// How a command ended, unless an error ended it. That is exit status 2.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Status {
    Answered = 0,
    CheckFailed = 1,
    /// Some lines of a stream were bad, and the others were answered.
    BadInput = 2,
    Undecided = 3,
}

/// Runs the command on this process's arguments. It is not part of the library's API.
pub fn main() -> ExitCode {
    let ending = Cli::parse().command.run();
    console::clear_progress();
    match ending {
        Ok(status) => ExitCode::from(status as u8),
        Err(error) => {
            console::say("error", error);
            ExitCode::from(Status::BadInput as u8)
        }
    }
}

/// Gives an input to each reader that only the command has.
#[cfg(fuzzing)]
pub(crate) fn read_everything(mut bytes: &[u8], text: &str) {
    let _ = bench::read_expected(text);
    let _ = bench::Claim::from_result(text)
        .zip(bench::Claim::from_formula(text, None))
        .map(|(a, b)| a.contradicts(&b));
    let _ = play::http::read(&mut { bytes }, Some("token"));
    let _ = play::http::read(&mut bytes, None);
}
