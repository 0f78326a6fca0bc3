//! The flags that `track` and `play` share.

use std::path::PathBuf;

use super::limit_args::LimitArgs;
use super::typed::DEFAULT_THOUGHT;
use crate::game::Side;
use crate::play::Adviser;

#[derive(clap::Args)]
pub(super) struct PlayerArgs {
    /// Repeat a game: the same seed, moves and time limit give the same play, on one thread
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Keep a typed game in this log after every event; if the file exists, resume that game
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
}

impl PlayerArgs {
    pub fn adviser(&self, limits: &LimitArgs) -> Adviser {
        let time = limits.time_limit.unwrap_or(DEFAULT_THOUGHT);
        self.seed.map_or_else(Adviser::default, |seed| Adviser::repeatable(seed, time))
    }
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub(super) enum SideArg {
    #[value(alias = "detectives")]
    Seekers,
    Hider,
}

impl From<SideArg> for Side {
    fn from(side: SideArg) -> Self {
        match side {
            SideArg::Seekers => Self::Seekers,
            SideArg::Hider => Self::Hider,
        }
    }
}
