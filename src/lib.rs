//! An exact solver for Scotland Yard.
#![warn(missing_docs)]

mod cli;
mod error;
mod families;
mod formats;
mod game;
mod limits;
mod proof;
mod reduce;
mod solve;
mod view;

#[doc(hidden)]
pub use cli::main as run_command;
pub use error::Error;
pub use game::{Game, Side};
pub use limits::{Limits, Stop};
