//! `sy gen`: an instance of a family.

mod deal;

use std::path::PathBuf;

use super::instance_args::Overrides;
use super::{Status, cards, console};
use crate::error::Result;
use crate::families::{self, named};
use crate::files;
use crate::game::instance::write_instance;
use crate::game::{Game, Setup};
use crate::graphs::Board;
use crate::reduce::dimacs;
use deal::Deal;

#[derive(clap::Args, Debug)]
#[command(subcommand_value_name = "FAMILY", subcommand_help_heading = "Families")]
#[command(
    after_help = "A family with no game of its own gets the hider on `any`, one seeker, the `cops` rules, \
                        every round shown and no last round. Flags change that.\n\n\
                        Examples:\n  sy gen fork --j 3 --k 5\n  \
                        sy gen grid --rows 4 --seekers 3 --show none --rounds 12 | sy solve -"
)]
pub(super) struct Args {
    #[command(subcommand)]
    family: Family,
    /// Write to this file
    #[arg(short, long, global = true, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: PathBuf,
    /// The seed of a random family [default: 1, but a new one for each deal]
    #[arg(long, global = true)]
    seed: Option<u64>,
}

#[derive(clap::Subcommand, Debug)]
enum Family {
    /// The fork F(j, k), with one show in round j
    #[command(after_help = "Example:\n  sy gen fork --j 3 --k 5")]
    Fork(With<Fork>),
    /// The board game on a map with taxi, bus, underground and ferry lines
    #[command(mut_arg("n", |n| n.required(false).default_value("199")))]
    #[command(after_help = "Example:\n  sy gen city --n 60 --seed 2")]
    City(With<Order>),
    /// The printed game on its map of London, with dealt start cards
    #[command(after_help = "Any map with the stations 1 to 199 will do for a trial.\n\n\
                            Example:\n  sy gen deal --board instances/city.json --seekers 4 --bobbies 2")]
    Deal(Box<Deal>),
    /// A random plane street map
    #[command(mut_arg("n", |n| n.required(false).default_value("60")))]
    #[command(after_help = "Example:\n  sy gen town --n 40 --seekers 3")]
    Town(With<Order>),
    /// A random connected cubic graph
    #[command(mut_arg("n", |n| n.required(false).default_value("24")))]
    #[command(after_help = "Example:\n  sy gen cubic --n 24 --seekers 3")]
    Cubic(With<Order>),
    /// A rectangular grid
    #[command(after_help = "Example:\n  sy gen grid --rows 3 --columns 7 --seekers 2")]
    Grid(With<Sides>),
    /// A grid whose rows and columns close into cycles
    #[command(after_help = "Example:\n  sy gen torus --rows 4 --seekers 3")]
    Torus(With<Sides>),
    /// A path
    #[command(mut_arg("n", |n| n.required(false).default_value("8")))]
    #[command(after_help = "Example:\n  sy gen path --n 8 --show none")]
    Path(With<Order>),
    /// A cycle
    #[command(mut_arg("n", |n| n.required(false).default_value("8")))]
    #[command(after_help = "Example:\n  sy gen cycle --n 8 --seekers 2")]
    Cycle(With<Order>),
    /// A complete graph
    #[command(mut_arg("n", |n| n.required(false).default_value("5")))]
    #[command(after_help = "Example:\n  sy gen complete --n 5")]
    Complete(With<Order>),
    /// A complete bipartite graph
    #[command(alias = "bipartite")]
    #[command(after_help = "Example:\n  sy gen complete-bipartite --m 3 --n 4")]
    CompleteBipartite(With<Parts>),
    /// A hypercube
    #[command(after_help = "Example:\n  sy gen hypercube --dimension 4 --seekers 3")]
    Hypercube(With<Cube>),
    /// The Petersen graph, or with --n and --k the generalized Petersen graph GP(n, k)
    #[command(visible_alias = "generalized-petersen", alias = "gp")]
    #[command(after_help = "Example:\n  sy gen petersen --n 10 --k 3 --seekers 3")]
    Petersen(With<Petersen>),
    /// The dodecahedron
    #[command(after_help = "Example:\n  sy gen dodecahedron --seekers 3")]
    Dodecahedron(Overrides),
    /// The Heawood graph
    #[command(after_help = "Example:\n  sy gen heawood --seekers 3")]
    Heawood(Overrides),
    /// The Robertson graph
    #[command(after_help = "Example:\n  sy gen robertson --seekers 4")]
    Robertson(Overrides),
    /// The Tutte graph
    #[command(after_help = "Example:\n  sy gen tutte --seekers 2")]
    Tutte(Overrides),
    /// A random formula in DIMACS, for `sy from-3sat`
    #[command(after_help = "Example:\n  sy gen cnf --variables 8 --clauses 30 | sy from-3sat - --solve")]
    Cnf(Formula),
}

/// A family's own flags, and those that change its game.
#[derive(clap::Args, Debug)]
struct With<Size: clap::Args> {
    #[command(flatten)]
    size: Size,
    #[command(flatten)]
    overrides: Overrides,
}

#[derive(clap::Args, Debug)]
struct Fork {
    /// The stem ends on vertex j - 2
    #[arg(long, default_value_t = 3)]
    j: u32,
    /// The number of rounds; the blades end on k - 1 [default: j + 2]
    #[arg(long)]
    k: Option<u32>,
}

#[derive(clap::Args, Debug)]
struct Order {
    /// The number of vertices
    #[arg(long, visible_alias = "vertices", alias = "stations")]
    n: u32,
}

#[derive(clap::Args, Debug)]
struct Sides {
    /// The number of rows
    #[arg(long, aliases = ["m", "height", "side"], default_value_t = 5)]
    rows: u32,
    /// The number of columns [default: as many as rows]
    #[arg(long, aliases = ["cols", "width"])]
    columns: Option<u32>,
}

#[derive(clap::Args, Debug)]
struct Parts {
    /// The vertices on one side
    #[arg(long, default_value_t = 3)]
    m: u32,
    /// The vertices on the other side
    #[arg(long, default_value_t = 3)]
    n: u32,
}

#[derive(clap::Args, Debug)]
struct Cube {
    /// The dimension
    #[arg(long, aliases = ["d", "n", "dim"], default_value_t = 3)]
    dimension: u32,
}

#[derive(clap::Args, Debug)]
struct Petersen {
    /// The length of the outer cycle
    #[arg(long, default_value_t = 5)]
    n: u32,
    /// The step between inner vertices
    #[arg(long, default_value_t = 2)]
    k: u32,
}

#[derive(clap::Args, Debug)]
struct Formula {
    /// The number of variables
    #[arg(long, aliases = ["n", "vars"], default_value_t = 4)]
    variables: u32,
    /// The number of clauses [default: 4.26 for each variable]
    #[arg(long, alias = "m")]
    clauses: Option<u32>,
    /// The literals in each clause
    #[arg(long, default_value_t = 3)]
    width: u32,
}

pub(super) fn run(Args { family, output, seed }: Args) -> Result<Status> {
    let seed =
        seed.unwrap_or_else(|| if matches!(family, Family::Deal(_)) { cards::fresh_seed() } else { 1 });
    let (mut setup, overrides) = match family {
        Family::Deal(deal) => deal.setup(seed, &output)?,
        Family::Cnf(Formula { variables, clauses, width }) => {
            let clauses = clauses.unwrap_or((f64::from(variables) * 4.26).round() as u32);
            let cnf = families::formula(variables, clauses, width, seed)?;
            let comment = format!("random {width}-SAT, seed {seed}");
            files::write_whole(&output, |out| dimacs::write_cnf(out, &cnf, &[comment]))?;
            return Ok(Status::Answered);
        }
        Family::Fork(With { size: Fork { j, k }, overrides }) => {
            (families::fork(j, k.unwrap_or(j.saturating_add(2)))?.setup().clone(), overrides)
        }
        Family::City(With { size, overrides }) => (families::city(size.n, seed)?.setup().clone(), overrides),
        Family::Town(with) => {
            with.bare(|Order { n }| (format!("a town of {n}, seed {seed}"), families::town(n, seed)))?
        }
        Family::Cubic(with) => {
            with.bare(|Order { n }| (format!("a cubic graph of {n}, seed {seed}"), families::cubic(n, seed)))?
        }
        Family::Grid(with) => with.bare(|sides| sides.build("grid", named::grid))?,
        Family::Torus(with) => with.bare(|sides| sides.build("torus", named::torus))?,
        Family::Path(with) => with.bare(|Order { n }| (format!("the path P{n}"), named::path(n)))?,
        Family::Cycle(with) => with.bare(|Order { n }| (format!("the cycle C{n}"), named::cycle(n)))?,
        Family::Complete(with) => with.bare(|Order { n }| (format!("K{n}"), named::complete(n)))?,
        Family::CompleteBipartite(with) => {
            with.bare(|Parts { m, n }| (format!("K{m},{n}"), named::complete_bipartite(m, n)))?
        }
        Family::Hypercube(with) => {
            with.bare(|Cube { dimension }| (format!("Q{dimension}"), named::hypercube(dimension)))?
        }
        Family::Petersen(with) => {
            with.bare(|Petersen { n, k }| (format!("GP({n}, {k})"), named::generalized_petersen(n, k)))?
        }
        Family::Dodecahedron(flags) => bare("the dodecahedron", named::generalized_petersen(10, 2)?, flags),
        Family::Heawood(flags) => bare("the Heawood graph", named::heawood()?, flags),
        Family::Robertson(flags) => bare("the Robertson graph", named::robertson()?, flags),
        Family::Tutte(flags) => bare("the Tutte graph", named::tutte()?, flags),
    };
    overrides.apply(&mut setup)?;
    let game = Game::new(setup)?;
    console::notes(game.notes());
    files::write_whole(&output, |out| write_instance(game.setup(), out))?;
    Ok(Status::Answered)
}

/// The game that a graph with no game of its own stands for.
fn bare(name: &str, board: Board, overrides: Overrides) -> (Setup, Overrides) {
    (Setup { name: Some(name.into()), ..overrides.bare_setup(board) }, overrides)
}

impl<Size: clap::Args> With<Size> {
    fn bare(self, build: impl FnOnce(Size) -> (String, Result<Board>)) -> Result<(Setup, Overrides)> {
        let (name, board) = build(self.size);
        Ok(bare(&name, board?, self.overrides))
    }
}

impl Sides {
    fn build(self, kind: &str, family: fn(u32, u32) -> Result<Board>) -> (String, Result<Board>) {
        let (rows, columns) = (self.rows, self.columns.unwrap_or(self.rows));
        (format!("the {rows} by {columns} {kind}"), family(rows, columns))
    }
}
