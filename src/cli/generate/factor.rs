//! A factor of `sy gen product`.

use std::path::Path;

use super::ranges::Sizes;
use crate::cli::console;
use crate::error::Result;
use crate::families::named;
use crate::game::instance::read_instance;
use crate::graphs::{Board, ReadOptions};

#[derive(Clone)]
pub(super) enum Factor {
    Sized(char, fn(u32) -> Result<Board>, u32),
    Bipartite(u32, u32),
    File(String, std::sync::Arc<Board>),
}

impl Factor {
    /// All that `text` stands for.
    pub fn read(text: &str) -> Result<Vec<Self>> {
        if let Some(factors) = Self::named(text) {
            return Ok(factors);
        }
        let (path, mut notes) = (Path::new(text), Vec::new());
        let contents = read_instance(path, &ReadOptions::new(), &mut notes).map_err(|error| {
            error.and("A factor is a graph file, or one of P4, C5, K3, K3,4 and Q3, with any size")
        })?;
        console::assumed(notes);
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        Ok(vec![Self::File(name.into(), contents.board().clone().into())])
    }

    fn named(text: &str) -> Option<Vec<Self>> {
        let letter = text.chars().next()?.to_ascii_uppercase();
        let family: fn(u32) -> Result<Board> = match letter {
            'P' => named::path,
            'C' => named::cycle,
            'K' => named::complete,
            'Q' => named::hypercube,
            _ => return None,
        };
        Some(match text[1..].split_once(',').filter(|_| letter == 'K') {
            Some((m, n)) => vec![Self::Bipartite(m.parse().ok()?, n.parse().ok()?)],
            None => text[1..]
                .parse::<Sizes>()
                .ok()?
                .0
                .into_iter()
                .map(|n| Self::Sized(letter, family, n))
                .collect(),
        })
    }

    pub fn build(&self) -> Result<(String, Board)> {
        Ok(match self {
            Self::Sized(letter, family, n) => (format!("{letter}{n}"), family(*n)?),
            Self::Bipartite(m, n) => (format!("K{m},{n}"), named::complete_bipartite(*m, *n)?),
            Self::File(name, board) => (name.clone(), Board::clone(board)),
        })
    }
}
