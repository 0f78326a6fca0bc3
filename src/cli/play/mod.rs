//! `sy play`

pub(super) mod http;
mod server;
mod terminal;

use super::instance_args::InstanceArgs;
use super::limit_args::LimitArgs;
use super::track::SideArg;
use super::typed::Clock;
use super::{Status, draw};
use crate::error::{Result, bail};
use crate::files;
use crate::view::page;
use crate::view::picture::{Layout, Plan};

/// Play against the solver, or track a game on the map, in a browser
#[derive(clap::Args)]
#[command(
    after_help = "The solver thinks for up to --time-limit a move, which is 3 seconds unless you set it.

Examples:
  sy play instances/city.json
  sy play instances/fork.json --terminal --side seekers"
)]
pub(super) struct Args {
    /// The side that you take
    #[arg(long, value_enum, default_value = "hider")]
    side: SideArg,
    /// Play in the terminal
    #[arg(long, conflicts_with_all = ["port", "layout"])]
    terminal: bool,
    /// Serve the page on this port of 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// How to place the vertices
    #[arg(long, value_enum, default_value_t)]
    layout: Layout,
    #[command(flatten)]
    instance: InstanceArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    if args.terminal && files::is_standard(&args.instance.instance) {
        bail!("the instance and your moves cannot both come from standard input");
    }
    let game = args.limits.untimed().while_reading(None, || args.instance.load())?;
    if args.terminal {
        return terminal::play(&game, args.side.into(), &Clock::new(&args.limits));
    }
    let map = draw::map(game.board(), Plan::for_game(&game, args.layout), "--terminal plays without one")?;
    let page = page::play(&args.instance.title(game.setup().name.as_deref()), &game, &map, args.side.into());
    server::serve(game.clone(), page, args.port.unwrap_or(0), Clock::new(&args.limits))
}
