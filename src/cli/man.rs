//! `sy man`: manual pages, made from the same text as `--help`.

use std::path::{Path, PathBuf};

use clap::{Command, CommandFactory};
use clap_mangen::Man;

use super::{Cli, Status, console};
use crate::error::{Result, bail};
use crate::files;
use crate::files::wording::unknown;

/// Print a manual page in roff, or install them all
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sy man solve | man -l -
  sy man --into ~/.local/share/man/man1")]
pub(super) struct Args {
    /// The command whose page to print, such as `geo solve` [default: sy itself]
    command: Vec<String>,
    /// Write that page and those of the commands under it into this folder
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let mut sy = Cli::command().disable_help_subcommand(true);
    sy.build();
    let command = args.command.iter().try_fold(&sy, |parent, name| {
        let names: Vec<&str> = parent.get_subcommands().map(Command::get_name).collect();
        if names.is_empty() {
            bail!("`{}` has no commands under it", parent.get_name());
        }
        parent.find_subcommand(name).ok_or_else(|| unknown("command", name, &names))
    })?;
    match &args.into {
        Some(folder) => files::create_folder(folder).and_then(|()| install(command, folder))?,
        None => console::stream(|out| page(command).render(out))?,
    }
    Ok(Status::Answered)
}

fn page(command: &Command) -> Man {
    Man::new(command.clone()).source(concat!("sy ", env!("CARGO_PKG_VERSION")))
}

fn install(command: &Command, folder: &Path) -> Result<()> {
    let page = page(command);
    files::write_whole(&folder.join(page.get_filename()), |out| page.render(out))?;
    command.get_subcommands().try_for_each(|below| install(below, folder))
}
