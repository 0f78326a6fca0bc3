//! Games from JSON, files, formulas and families.

use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sy::reduce::{Cnf, sat_board};
use sy::{Board, Rules, Schedule, families};

use crate::raised;

#[pyclass(frozen, module = "sy._native")]
pub struct Game {
    game: sy::Game,
    #[pyo3(get)]
    notes: Vec<String>,
}

impl std::ops::Deref for Game {
    type Target = sy::Game;

    fn deref(&self) -> &sy::Game {
        &self.game
    }
}

fn made(game: Result<sy::Game, sy::Error>) -> PyResult<Game> {
    game.map(|game| Game { notes: game.notes().into(), game }).map_err(raised)
}

/// Cops and Robbers on a board.
fn bare(board: Result<Board, sy::Error>) -> PyResult<Game> {
    made(board.and_then(|board| {
        sy::Game::builder(board, Schedule::repeat("s", None)?).rules(Rules::cops()).build()
    }))
}

#[pymethods]
impl Game {
    #[staticmethod]
    fn from_json(text: &str) -> PyResult<Self> {
        made(sy::Game::from_json(text))
    }

    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        made(sy::Game::load(path))
    }

    #[staticmethod]
    fn from_clauses(clauses: Vec<Vec<i32>>) -> PyResult<Self> {
        made(Cnf::new(clauses).and_then(|cnf| sat_board(&cnf)))
    }

    #[staticmethod]
    fn from_dimacs(path: PathBuf) -> PyResult<Self> {
        let cnf = Cnf::read(path).map_err(raised)?;
        Ok(Self { game: sat_board(&cnf.value).map_err(raised)?, notes: cnf.notes })
    }

    #[staticmethod]
    fn family(name: &str, sizes: Vec<u32>, seed: u64) -> PyResult<Self> {
        bare(match (name, &sizes[..]) {
            ("fork", &[j, k]) => return made(families::fork(j, k)),
            ("city", &[n]) => return made(families::city(n, seed)),
            ("town", &[n]) => families::town(n, seed),
            ("cubic", &[n]) => families::cubic(n, seed),
            ("tree", &[n]) => families::tree(n, seed),
            ("complete_tree", &[branching, depth]) => families::complete_tree(branching, depth),
            ("spider", legs) => families::spider(legs),
            ("grid", &[rows, columns]) => families::grid(rows, columns),
            ("torus", &[rows, columns]) => families::torus(rows, columns),
            ("path", &[n]) => families::path(n),
            ("cycle", &[n]) => families::cycle(n),
            ("complete", &[n]) => families::complete(n),
            ("complete_bipartite", &[m, n]) => families::complete_bipartite(m, n),
            ("hypercube", &[dimension]) => families::hypercube(dimension),
            ("petersen", &[n, k]) => families::generalized_petersen(n, k),
            ("heawood", []) => families::heawood(),
            ("robertson", []) => families::robertson(),
            ("tutte", []) => families::tutte(),
            _ => return Err(PyValueError::new_err(format!("no family {name} has those sizes"))),
        })
    }

    fn times(&self, other: &Self) -> PyResult<Self> {
        bare(families::product(self.board(), other.board()))
    }

    fn to_json(&self) -> String {
        self.game.to_json()
    }

    fn svg(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| sy::pictures::start(self)).map_err(raised)
    }
}
