//! `sy play`

pub(super) mod http;
mod server;
mod terminal;

use super::instance_args::InstanceArgs;
use super::limit_args::LimitArgs;
use super::log_file::{Keeper, Lines};
use super::player_args::{PlayerArgs, SideArg};
use super::typed::Clock;
use super::{Status, cards, console, draw};
use crate::error::{Error, Result, bail};
use crate::families::cards::{DETECTIVES, Edition};
use crate::files;
use crate::game::{Game, SeekerStart};
use crate::play::log::{self, Line};
use crate::play::{Event, Tracker};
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
#[command(mut_arg("save", |save| save.requires("terminal")))]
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
    player: PlayerArgs,
    #[command(flatten)]
    instance: InstanceArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    if args.terminal && files::is_standard(&args.instance.instance) {
        bail!("the instance and your moves cannot both come from standard input");
    }
    let (mut game, lacks_a_team) =
        args.limits.untimed().while_reading(None, || cards::load(&args.instance, true))?;
    let (save, strictness) = (args.player.save.as_deref(), args.instance.graph.strictness);
    let opened = save.map(|path| Keeper::open(path, &game, args.instance.claims(game.board()), strictness));
    let (mut keeper, mut lines) = opened.transpose()?.unwrap_or_default();
    let in_the_log = |error: Error| save.into_iter().fold(error, Error::in_file);
    if lacks_a_team && lines.is_empty() {
        let team = Edition::Of2013.deal(DETECTIVES, args.player.seed.unwrap_or_else(cards::fresh_seed))?;
        console::notes([format!("the detectives are dealt {}", team.join(", "))]);
        keeper.opening = format!("seekers {}\n", team.join(" "));
        game = cards::with_team(&game, SeekerStart::at(team))?;
    } else if lacks_a_team {
        game = with_the_saved_team(&game, &mut lines).map_err(in_the_log)?;
    }
    let adviser = args.player.adviser(&args.limits);
    if args.terminal {
        let mut tracker = Tracker::new(&game, args.side.into());
        for (number, line) in lines {
            tracker.take(&line).map_err(|error| in_the_log(error.on_line(number)))?;
        }
        keeper.resumed(&tracker);
        return terminal::play(tracker, adviser, keeper, &Clock::new(&args.limits));
    }
    let map = draw::map(game.board(), Plan::for_game(&game, args.layout), "--terminal plays without one")?;
    let page = page::play(&args.instance.title(game.setup().name.as_deref()), &game, &map, args.side.into());
    server::serve(game.clone(), page, adviser, args.port.unwrap_or(0), Clock::new(&args.limits))
}

/// Takes the deal off the front of a saved game.
fn with_the_saved_team(game: &Game, lines: &mut Lines) -> Result<Game> {
    let (number, line) = lines.remove(0);
    let dealt = || match log::read_line(&line, game, None)? {
        Some(Line::Event(Event::Seekers(team))) => {
            cards::with_team(game, SeekerStart::at(team.iter().map(|start| game.board().name(start.to))))
        }
        _ => bail!("expected the detectives' cards, as in `seekers 13 26 29 34 50`"),
    };
    dealt().map_err(|error| error.on_line(number))
}
