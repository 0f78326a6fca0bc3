//! An exact solver for Scotland Yard that proves its answers.
//!
//! A hider moves on a graph, and is seen only in the rounds that a schedule shows. [`solve`] decides
//! whether a team of seekers can catch him for certain, and by which round. [`check`] verifies its
//! [`Certificate`] with code that shares nothing with the search.
//!
//! ```
//! use sy::{Game, Limits, Options, Side};
//!
//! let game = Game::from_json(
//!     r#"{"edges": [[1, 2], [2, 3], [3, 4]], "hider": "any", "seekers": [1], "schedule": "hhhh", "rules": "cops"}"#,
//! )?;
//! let outcome = sy::solve(&game, &Options::new().certificate(true), &Limits::new())?;
//! assert_eq!((outcome.winner, outcome.capture_round), (Some(Side::Seekers), Some(3)));
//!
//! let proved = sy::check(&game, &outcome.certificate.unwrap(), &Limits::new())?;
//! assert_eq!(proved.capture_round(), Some(3));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![warn(missing_docs)]

mod census;
mod chain;
mod cli;
mod compare;
mod error;
mod families;
mod files;
#[cfg(fuzzing)]
pub mod fuzzing;
mod game;
mod geography;
mod graphs;
mod limits;
mod play;
mod proof;
mod reduce;
mod solve;
mod split;
mod subset;
#[cfg(test)]
mod testing;
mod view;

#[doc(hidden)]
pub use cli::main as run_command;
pub use error::Error;
pub use game::{Game, Side};
pub use limits::{Limits, Stop};
pub use proof::{Certificate, Established, Rejection, check};
pub use solve::{Engine, Options, Outcome, solve};
