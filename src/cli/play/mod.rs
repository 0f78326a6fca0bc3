//! `sy play`

mod address;
mod chase;
mod geography;
pub(super) mod http;
mod server;
mod terminal;

use serde_json::json;

use super::instance_args::{InstanceArgs, Overrides};
use super::limit_args::LimitArgs;
use super::log_file::{Keeper, Lines};
use super::player_args::{PlayerArgs, SideArg};
use super::typed::Clock;
use super::{Status, cards, console, draw, geo};
use crate::error::{Error, Result, bail};
use crate::families::cards::{DETECTIVES, Edition};
use crate::files;
use crate::game::instance::Contents;
use crate::game::{Game, SeekerStart, Side};
use crate::geography::Variant;
use crate::play::log::{self, Line};
use crate::play::{Event, Tracker};
use crate::view::page::{self, Identity};
use crate::view::picture::{Layout, Plan};
use address::AddressArgs;

const WITHOUT_A_MAP: &str = "--terminal plays without one";

/// Play against the solver, or track a game on the map, in a browser
#[derive(clap::Args)]
#[command(
    after_help = "The solver thinks for up to --time-limit a move, which is 3 seconds unless you set it.

Examples:
  sy play instances/city.json
  sy play instances/city.json --track --listen 0.0.0.0
  sy play instances/fork.json --terminal --side seekers
  sy play instances/geography.json --geography"
)]
#[command(mut_arg("save", |save| save.requires("terminal")))]
pub(super) struct Args {
    /// The side that you take [default: hider, but seekers with --track or --fair]
    #[arg(long, value_enum)]
    side: Option<SideArg>,
    /// Open the page in Track, to follow a game at a real table
    #[arg(long, conflicts_with = "terminal")]
    track: bool,
    /// Play the seekers against a hider who commits to a vertex, so that luck can catch him
    #[arg(long, conflicts_with_all = ["terminal", "track"])]
    fair: bool,
    /// Play in the terminal
    #[arg(long, conflicts_with_all = ["port", "listen", "layout"])]
    terminal: bool,
    #[command(flatten)]
    address: AddressArgs,
    /// How to place the vertices
    #[arg(long, value_enum, default_value_t)]
    layout: Layout,
    #[command(flatten)]
    player: PlayerArgs,
    #[command(flatten)]
    token: GeographyArgs,
    #[command(flatten)]
    instance: InstanceArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Geography")]
struct GeographyArgs {
    /// Play Generalized Geography on the graph
    #[arg(long, conflicts_with_all = ["side", "track", "fair", "save"])]
    geography: bool,
    /// Where the token starts [default: the file's `start`, or else its first vertex]
    #[arg(long, value_name = "V", allow_hyphen_values = true, requires = "geography")]
    start: Option<String>,
    /// No edge is used twice, but vertices may be
    #[arg(long, requires = "geography")]
    edge: bool,
    /// Let the solver make the first move
    #[arg(long, requires = "geography")]
    second: bool,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    if args.terminal && files::is_standard(&args.instance.instance) {
        bail!("the instance and your moves cannot both come from standard input");
    } else if args.fair && matches!(args.side, Some(SideArg::Hider)) {
        bail!("--fair is for playing the seekers: as the hider you always stand on one vertex");
    }
    let (contents, start) = args.limits.untimed().while_reading(None, || args.instance.read())?;
    if args.token.geography {
        return play_geography(args, contents, start);
    }
    let is_bare = args.instance.overrides == Overrides::default();
    console::notes(
        start
            .filter(|_| is_bare)
            .map(|_| "this graph has a `start`; to play Geography on it, add --geography"),
    );
    let (game, dealt) =
        args.limits.untimed().while_reading(None, || cards::game(&args.instance, contents, true))?;
    let side =
        args.side.map_or(if args.track || args.fair { Side::Seekers } else { Side::Hider }, Side::from);
    if args.terminal { play_in_the_terminal(args, game, dealt, side) } else { serve(args, game, dealt, side) }
}

fn deal(args: &Args) -> Result<Vec<String>> {
    Edition::Of2013.deal(DETECTIVES, args.player.seed.unwrap_or_else(cards::fresh_seed))
}

fn serve(args: &Args, mut game: Game, dealt: cards::Dealt, side: Side) -> Result<Status> {
    let identity = Identity::of_a_game(&game);
    let team = dealt.team.then(|| deal(args)).transpose()?;
    if let Some(team) = &team {
        console::notes((!args.track).then(|| format!("a new game deals the detectives {}", team.join(", "))));
        game = cards::with_team(&game, SeekerStart::at(team))?;
    }
    let kind = if args.track {
        "track"
    } else if args.fair {
        "fair"
    } else {
        "play"
    };
    let own = json!({
        "mode": format!("{kind} {}", if side == Side::Hider { "hider" } else { "seekers" }),
        "insists": args.track || args.fair || args.side.is_some(),
        "deal": team.map(|team| json!({"team": team, "cards": Edition::Of2013.seekers_cards()})),
    });
    let map = draw::map(game.board(), Plan::for_game(&game, args.layout), WITHOUT_A_MAP)?;
    let page = page::play(&args.instance.title(game.setup().name.as_deref()), &game, &map, &identity, own);
    let referee = chase::Chase::new(game, dealt, args.player.adviser(&args.limits));
    server::serve(referee, page, identity, &args.address, Clock::new(&args.limits))
}

fn play_in_the_terminal(args: &Args, mut game: Game, dealt: cards::Dealt, side: Side) -> Result<Status> {
    let (save, strictness) = (args.player.save.as_deref(), args.instance.graph.strictness);
    let opened = save.map(|path| Keeper::open(path, &game, args.instance.claims(game.board()), strictness));
    let (mut keeper, mut lines) = opened.transpose()?.unwrap_or_default();
    let in_the_log = |error: Error| save.into_iter().fold(error, Error::in_file);
    if dealt.team && lines.is_empty() {
        let team = deal(args)?;
        console::notes([format!("the detectives are dealt {}", team.join(", "))]);
        keeper.opening = format!("seekers {}\n", team.join(" "));
        game = cards::with_team(&game, SeekerStart::at(team))?;
    } else if dealt.team {
        game = with_the_saved_team(&game, &mut lines).map_err(in_the_log)?;
    }
    let mut tracker = Tracker::new(&game, side);
    for (number, line) in lines {
        tracker.take(&line).map_err(|error| in_the_log(error.on_line(number)))?;
    }
    keeper.resumed(&tracker);
    terminal::play(tracker, args.player.adviser(&args.limits), keeper, &Clock::new(&args.limits))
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

fn play_geography(args: &Args, contents: Contents, start: Option<String>) -> Result<Status> {
    if args.instance.overrides != Overrides::default() {
        bail!("Geography has no hider, seekers, schedule or rules");
    }
    let (board, flags, clock) = (contents.board().clone(), &args.token, Clock::new(&args.limits));
    let start = geo::start(&board, flags.start.as_ref().or(start.as_ref()))?;
    let game = geography::Geography {
        board,
        start,
        variant: if flags.edge { Variant::Edge } else { Variant::Vertex },
    };
    if args.terminal {
        return game.play_in_the_terminal(flags.second, &clock);
    }
    let identity =
        Identity::new(&game.board, format!("{} {}", flags.edge, game.board.name(start)).as_bytes());
    let map = draw::map(
        &game.board,
        Plan { layout: args.layout, root: Some(start), repeats: flags.edge },
        WITHOUT_A_MAP,
    )?;
    let own = json!({"mode": if flags.second { "second" } else { "first" }, "insists": flags.second, "edges": flags.edge});
    let page = page::geography(&args.instance.title(None), &map, &identity, own);
    server::serve(game, page, identity, &args.address, clock)
}
