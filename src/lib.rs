//! An exact solver for Scotland Yard that proves its answers.
//!
//! A hider moves on a graph, and is seen only in the rounds that a schedule shows. [`solve`] decides
//! whether a team of seekers can catch him for certain, and by which round. [`check`] verifies its
//! [`Certificate`] with none of the search's code.
//!
//! ```
//! use sy::{Game, Limits, Options, Rules, Schedule, Verdict};
//!
//! let (board, schedule) = (sy::families::path(4)?, Schedule::showing(4, &[])?);
//! let game = Game::builder(board, schedule).seekers_at([0]).rules(Rules::cops()).build()?;
//! let outcome = sy::solve(&game, &Options::new().certificate(true), &Limits::new())?;
//! assert_eq!(outcome.verdict, Verdict::SeekersWin { capture_by: 3, least: true });
//!
//! let proved = sy::check(&game, &outcome.certificate.unwrap(), &Limits::new())?;
//! assert_eq!(proved.verdict, outcome.verdict);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | make a game | [`Game::builder`], [`Game::load`], [`BoardBuilder`], [`Board::read`], [`families`] |
//! | write a player | [`Game::first_position`], [`Game::observations`], [`Game::play_seekers`] |
//! | walk the perfect-information counterpart | [`subset::Counterpart`] |
//! | verify a list of moves | [`check_moves`] |
//! | turn a formula into a board, and a win into an assignment | [`reduce`] |
//! | see best play | [`Outcome::line`], [`play::Strategy`] |
//! | say why the hider escapes, or draw a game | [`explain`], `pictures` |
//! | follow a game at the table | [`play::Tracker`] |
//! | bound the chance of a capture when none is certain | `chance` |
//! | compare schedules, or find the least team | [`compare`], [`census`] |
//! | solve the sibling games | `geography`, `chain` |
//!
//! # Features
//!
//! All five are on by default. Without them the library needs no C++ compiler.
//!
//! | feature | what it adds |
//! |---|---|
//! | `chance` | the module `chance` |
//! | `pictures` | the module `pictures`, with `chance` and `siblings` |
//! | `sat` | [`Engine::Sat`], which builds CaDiCaL. Its refutations are checked without it |
//! | `siblings` | the modules `geography` and `chain` |
//! | `cli` | the command `sy`, and `pictures` |
#![warn(missing_docs)]
// Much that is private serves only a feature. CI builds with all of them, where nothing may be unused.
#![cfg_attr(not(all(feature = "cli", feature = "sat")), allow(dead_code, unused_imports))]

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;

pub mod census;
#[cfg(feature = "siblings")]
pub mod chain;
#[cfg(feature = "chance")]
pub mod chance;
#[cfg(feature = "cli")]
mod cli;
pub mod compare;
mod error;
mod explain;
pub mod families;
mod files;
#[cfg(fuzzing)]
pub mod fuzzing;
mod game;
#[cfg(feature = "siblings")]
pub mod geography;
mod graphs;
mod limits;
#[cfg(feature = "pictures")]
pub mod pictures;
pub mod play;
mod proof;
pub mod reduce;
mod solve;
#[cfg(feature = "cli")]
mod split;
pub mod subset;
#[cfg(test)]
mod testing;
mod threads;
#[cfg(feature = "pictures")]
mod view;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command;
pub use error::{Error, ErrorKind};
pub use explain::explain;
pub use files::Loaded;
pub use game::{
    Game, GameBuilder, Observation, Position, Round, Rules, Schedule, Seeker, Side, Sighting, Step, Ticket,
    Tickets, Verdict,
};
pub use graphs::{Board, BoardBuilder, ReadOptions, Transport, Vertex};
pub use limits::{Limits, Stop};
pub use proof::{Certificate, Established, Rejection, check, check_moves};
pub use solve::{Engine, Options, Outcome, PlayedRound, solve};
