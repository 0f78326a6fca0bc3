//! `sy schema`: the JSON Schema of an instance.

use super::{Status, console};
use crate::error::Result;
use crate::game::instance::SCHEMA;

#[derive(clap::Args, Debug)]
#[command(after_help = "Example:\n  sy schema > instance.schema.json")]
pub(super) struct Args {}

pub(super) fn run(Args {}: Args) -> Result<Status> {
    console::print(SCHEMA)?;
    Ok(Status::Answered)
}
