//! The families of `sy gen`, and the flags of each.

use super::deal::Deal;
use super::ranges::Sizes;
use crate::cli::instance_args::Overrides;

#[derive(clap::Subcommand, Debug)]
pub(super) enum Family {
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
    /// A random tree
    #[command(mut_arg("n", |n| n.required(false).default_value("12")))]
    #[command(after_help = "Example:\n  sy gen tree --n 12 --seed 1..5")]
    Tree(With<Order>),
    /// A tree in which each inner vertex has equally many children, and all leaves are equally deep
    #[command(after_help = "Example:\n  sy gen complete-tree --branching 3 --depth 2")]
    CompleteTree(With<Levels>),
    /// Paths that share one end
    #[command(after_help = "Example:\n  sy gen spider --legs 3 --length 4")]
    Spider(With<Legs>),
    /// The Cartesian product of two graphs
    #[command(after_help = "Example:\n  sy gen product K3 K3..4")]
    Product(With<Factors>),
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
    /// A random quantified formula in QDIMACS, for `sy from-qbf` and `sy geo from-qbf`
    #[command(mut_arg("clauses", |clauses| clauses.help("The number of clauses [default: 1.25 for each variable]")))]
    #[command(
        after_help = "Example:\n  sy gen qbf --variables 6 --blocks 3 | sy from-qbf - | sy solve - --decide"
    )]
    Qbf(Quantified),
}

/// A family's own flags, and those that change its game.
#[derive(clap::Args, Debug)]
pub(super) struct With<Size: clap::Args> {
    #[command(flatten)]
    pub size: Size,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(clap::Args, Debug)]
pub(super) struct Fork {
    /// The stem ends on vertex j - 2
    #[arg(long, default_value = "3")]
    pub j: Sizes,
    /// The number of rounds; the blades end on k - 1 [default: j + 2]
    #[arg(long)]
    pub k: Option<Sizes>,
}

#[derive(clap::Args, Debug)]
pub(super) struct Order {
    /// The number of vertices
    #[arg(long, visible_alias = "vertices", alias = "stations")]
    pub n: Sizes,
}

#[derive(clap::Args, Debug)]
pub(super) struct Sides {
    /// The number of rows
    #[arg(long, aliases = ["m", "height", "side"], default_value = "5")]
    pub rows: Sizes,
    /// The number of columns [default: as many as rows]
    #[arg(long, aliases = ["cols", "width"])]
    pub columns: Option<Sizes>,
}

#[derive(clap::Args, Debug)]
pub(super) struct Parts {
    /// The vertices on one side
    #[arg(long, default_value = "3")]
    pub m: Sizes,
    /// The vertices on the other side
    #[arg(long, default_value = "3")]
    pub n: Sizes,
}

#[derive(clap::Args, Debug)]
pub(super) struct Cube {
    /// The dimension
    #[arg(long, aliases = ["d", "n", "dim"], default_value = "3")]
    pub dimension: Sizes,
}

#[derive(clap::Args, Debug)]
pub(super) struct Petersen {
    /// The length of the outer cycle
    #[arg(long, default_value = "5")]
    pub n: Sizes,
    /// The step between inner vertices
    #[arg(long, default_value = "2")]
    pub k: Sizes,
}

#[derive(clap::Args, Debug)]
pub(super) struct Formula {
    /// The number of variables
    #[arg(long, aliases = ["n", "vars"], default_value_t = 4)]
    pub variables: u32,
    /// The number of clauses [default: 4.26 for each variable]
    #[arg(long, alias = "m")]
    pub clauses: Option<u32>,
    /// The literals in each clause
    #[arg(long, default_value_t = 3)]
    pub width: u32,
}

#[derive(clap::Args, Debug)]
pub(super) struct Quantified {
    #[command(flatten)]
    pub matrix: Formula,
    /// The number of blocks of like quantifiers; the last is existential [default: one for each variable]
    #[arg(long)]
    pub blocks: Option<u32>,
}

#[derive(clap::Args, Debug)]
pub(super) struct Levels {
    /// The children of each inner vertex
    #[arg(long, aliases = ["arity", "k"], default_value = "2")]
    pub branching: Sizes,
    /// The edges from the root to a leaf
    #[arg(long, alias = "height", default_value = "3")]
    pub depth: Sizes,
}

#[derive(clap::Args, Debug)]
pub(super) struct Legs {
    /// The number of legs
    #[arg(long, default_value = "3")]
    pub legs: Sizes,
    /// The edges of each leg
    #[arg(long, alias = "j", default_value = "2")]
    pub length: Sizes,
    /// The edges of every leg, for one spider whose legs differ
    #[arg(long, value_name = "N,N,N", value_delimiter = ',', conflicts_with_all = ["legs", "length"])]
    pub lengths: Vec<u32>,
}

#[derive(clap::Args, Debug)]
pub(super) struct Factors {
    /// A path P4, a cycle C5, a complete graph K3 or K3,4, a hypercube Q3, or a graph file; a size may be a range
    pub first: String,
    /// The same for the other factor
    pub second: String,
}
