//! `sy gen deal`: the printed game on the user's copy of its map.

use std::path::{Path, PathBuf};

use crate::cli::graph_args::GraphArgs;
use crate::cli::instance_args::{Overrides, vertex_names};
use crate::error::{Result, bail};
use crate::families::cards::{DETECTIVES, Edition, STATIONS};
use crate::files::label;
use crate::game::{SeekerStart, Setup, Tickets};

#[derive(clap::Args, Debug)]
#[command(mut_arg("seekers", |arg| arg.help("Deal a card to this many seekers [default: 5]")))]
pub(super) struct Deal {
    /// The map of London, as a graph file
    #[arg(long, value_name = "FILE")]
    board: PathBuf,
    /// Whose cards and tickets to use
    #[arg(long, value_enum, ignore_case = true, default_value = "2013")]
    edition: Edition,
    /// The last N seekers are bobbies, who ride without tickets
    #[arg(long, value_name = "N", default_value_t = 0)]
    bobbies: usize,
    /// Let the seekers choose their cards
    #[arg(long, conflicts_with_all = ["bobbies", "seekers_at"])]
    choose: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    graph: GraphArgs,
}

impl Deal {
    /// The game, and the flags that are still to be applied to it.
    pub fn setup(mut self, seed: u64, output: &Path) -> Result<(Setup, Overrides)> {
        let board = self.graph.load(&self.board)?.board;
        self.graph.claims(&self.board, "board", &board).writing([output], "instance")?;
        let count = self.overrides.seekers.take().map_or(DETECTIVES, usize::from);
        let (name, mut seekers) = match self.overrides.seekers_at.take() {
            Some(list) => ("London".into(), SeekerStart::at(vertex_names(&list, &board))),
            None if self.choose => (
                "London, with chosen cards".into(),
                SeekerStart::Among { count, among: self.edition.seekers_cards() },
            ),
            None => (format!("London, deal {seed}"), SeekerStart::at(self.edition.deal(count, seed)?)),
        };
        if let SeekerStart::At(team) = &mut seekers {
            let Some(detectives) = team.len().checked_sub(self.bobbies) else {
                bail!(
                    "--bobbies {}: the bobbies count among the seekers, and there are {}",
                    self.bobbies,
                    team.len()
                );
            };
            team[detectives..].iter_mut().for_each(|bobby| bobby.tickets = Some(Tickets::new()));
        }
        let stations = board.len();
        let setup = self.edition.setup(board.into(), seekers).map_err(|error| error.in_file(&self.board))?;
        if stations != STATIONS {
            let note =
                format!("{}: {stations} stations, where the printed map has {STATIONS}", label(&self.board));
            self.graph.strictness.admit(&[note])?;
        }
        Ok((Setup { name: Some(name), ..setup }, self.overrides))
    }
}
