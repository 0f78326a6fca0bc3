//! `sy completions`

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Status, console};
use crate::error::Result;

/// Print the script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sy completions bash > ~/.local/share/bash-completion/completions/sy
  sy completions zsh > ~/.zfunc/_sy
  sy completions fish > ~/.config/fish/completions/sy.fish")]
pub(super) struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    // The generator panics if a write fails, so it must not meet a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "sy", &mut script);
    console::stream(|out| out.write_all(&script))?;
    Ok(Status::Answered)
}
