//! `sy from-qbf`

use std::path::PathBuf;

use super::Status;
use super::outputs::Claims;
use super::strict::Strictness;
use crate::error::Result;
use crate::files;
use crate::game::{Setup, instance};
use crate::reduce::{Qbf, dimacs, qbf_board};

/// Turn a quantified formula into a board that the seekers win exactly when it is true
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  sy from-qbf instances/quantified.qdimacs | sy solve -
  sy from-qbf instances/quantified.qdimacs | sy draw - -o board.svg")]
pub(super) struct Args {
    #[command(flatten)]
    formula: QbfArgs,
}

/// What `sy from-qbf` and `sy geo from-qbf` share.
#[derive(clap::Args, Debug)]
pub(super) struct QbfArgs {
    /// A formula in QDIMACS or DIMACS CNF; `-` is standard input
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// Write to this file
    #[arg(short, long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    pub output: PathBuf,
    /// Read a formula although its header disagrees with its body
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    strictness: Strictness,
    /// Changes nothing: the output is always JSON
    #[arg(long, hide = true)]
    json: bool,
}

impl QbfArgs {
    /// Reads the formula, and makes of it what the output is to hold.
    pub fn build<T>(&self, what: &'static str, make: impl Fn(&Qbf) -> Result<T>) -> Result<T> {
        Claims::default().reading([&self.input], "formula").writing([&self.output], what)?;
        let build = |text: &str, notes: &mut Vec<String>| make(&dimacs::read_qbf(text, self.force, notes)?);
        self.strictness.read(|notes| files::with_text(&self.input, notes, build))
    }
}

pub(super) fn run(Args { formula }: &Args) -> Result<Status> {
    let game = formula.build("instance", qbf_board)?;
    let file = formula.input.file_name().filter(|_| !files::is_standard(&formula.input));
    let setup = Setup { name: file.map(|name| name.to_string_lossy().into()), ..game.setup().clone() };
    files::write_whole(&formula.output, |out| instance::write_instance(&setup, out))?;
    Ok(Status::Answered)
}
