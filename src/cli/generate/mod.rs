//! `sy gen`: an instance of a family, or one for each size of a range.

mod deal;
mod factor;
mod family;
mod ranges;

use std::path::PathBuf;

use super::instance_args::Overrides;
use super::{Status, cards, console};
use crate::error::{Result, bail};
use crate::families::{self, named};
use crate::files;
use crate::game::instance::{write_instance, write_on_one_line};
use crate::game::{Game, Setup};
use crate::graphs::{Board, MAX_EDGES, MAX_VERTICES};
use crate::reduce::dimacs;
use factor::Factor;
use family::{Family, Formula, Legs, Quantified, Sides, With};
use ranges::{Numbers, pairs};

#[derive(clap::Args, Debug)]
#[command(subcommand_value_name = "FAMILY", subcommand_help_heading = "Families")]
#[command(
    after_help = "A family with no game of its own gets the hider on `any`, one seeker, the `cops` rules, \
                        every round shown and no last round. Flags change that.\n\n\
                        A size or a seed may be a range, such as 3..6, or a list. Then each game gets a line, \
                        for `sy min-seekers`.\n\n\
                        Examples:\n  sy gen fork --j 3 --k 5\n  \
                        sy gen grid --rows 4 --seekers 3 --show none --rounds 12 | sy solve -\n  \
                        sy gen cycle --n 3..6 | sy min-seekers - --markdown"
)]
pub(super) struct Args {
    #[command(subcommand)]
    family: Family,
    /// Write to this file
    #[arg(short, long, global = true, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: PathBuf,
    /// The seed of a random family [default: 1, but a new one for each deal]
    #[arg(long, global = true)]
    seed: Option<Numbers<u64>>,
}

pub(super) fn run(Args { family, output, seed }: Args) -> Result<Status> {
    let fresh = || vec![if matches!(family, Family::Deal(_)) { cards::fresh_seed() } else { 1 }];
    let seeds = seed.map_or_else(fresh, |seeds| seeds.0);
    let games = match family {
        Family::Deal(_) | Family::Cnf(_) | Family::Qbf(_) if seeds.len() > 1 => {
            bail!("--seed: this family takes one seed, not a range")
        }
        Family::Deal(deal) => {
            let (setup, overrides) = deal.setup(seeds[0], &output)?;
            games([setup], &overrides, Ok)?
        }
        Family::Cnf(Formula { variables, clauses, width }) => {
            let clauses = clauses.unwrap_or((f64::from(variables) * 4.26).round() as u32);
            let cnf = families::formula(variables, clauses, width, seeds[0])?;
            let comment = format!("random {width}-SAT, seed {}", seeds[0]);
            files::write_whole(&output, |out| dimacs::write_cnf(out, &cnf, &[comment]))?;
            return Ok(Status::Answered);
        }
        Family::Qbf(Quantified { matrix: Formula { variables, clauses, width }, blocks }) => {
            let clauses = clauses.unwrap_or(variables.saturating_add(variables / 4));
            let qbf = families::quantified_formula(
                variables,
                clauses,
                width,
                blocks.unwrap_or(variables),
                seeds[0],
            )?;
            let comment = format!("a random quantified formula, seed {}", seeds[0]);
            files::write_whole(&output, |out| dimacs::write_qbf(out, &qbf, &[comment]))?;
            return Ok(Status::Answered);
        }
        Family::Fork(With { size, overrides }) => {
            let sizes = match &size.k {
                Some(k) => pairs(&size.j.0, &k.0)?,
                None => size.j.0.iter().map(|&j| (j, j.saturating_add(2))).collect(),
            };
            games(sizes, &overrides, |(j, k)| Ok(families::fork(j, k)?.setup().clone()))?
        }
        Family::City(With { size, overrides }) => {
            games(pairs(&size.n.0, &seeds)?, &overrides, |(n, seed)| {
                Ok(families::city(n, seed)?.setup().clone())
            })?
        }
        Family::Town(With { size, overrides }) => {
            bare(pairs(&size.n.0, &seeds)?, &overrides, |(n, seed)| {
                Ok((format!("a town of {n}, seed {seed}"), families::town(n, seed)?))
            })?
        }
        Family::Cubic(With { size, overrides }) => {
            bare(pairs(&size.n.0, &seeds)?, &overrides, |(n, seed)| {
                Ok((format!("a cubic graph of {n}, seed {seed}"), families::cubic(n, seed)?))
            })?
        }
        Family::Tree(With { size, overrides }) => {
            bare(pairs(&size.n.0, &seeds)?, &overrides, |(n, seed)| {
                Ok((format!("a tree of {n}, seed {seed}"), families::tree(n, seed)?))
            })?
        }
        Family::Grid(with) => lattices(with, "grid", named::grid)?,
        Family::Torus(with) => lattices(with, "torus", named::torus)?,
        Family::Path(with) => {
            bare(with.size.n.0, &with.overrides, |n| Ok((format!("the path P{n}"), named::path(n)?)))?
        }
        Family::Cycle(with) => {
            bare(with.size.n.0, &with.overrides, |n| Ok((format!("the cycle C{n}"), named::cycle(n)?)))?
        }
        Family::Complete(with) => {
            bare(with.size.n.0, &with.overrides, |n| Ok((format!("K{n}"), named::complete(n)?)))?
        }
        Family::CompleteBipartite(With { size, overrides }) => {
            bare(pairs(&size.m.0, &size.n.0)?, &overrides, |(m, n)| {
                Ok((format!("K{m},{n}"), named::complete_bipartite(m, n)?))
            })?
        }
        Family::Hypercube(With { size, overrides }) => bare(size.dimension.0, &overrides, |dimension| {
            Ok((format!("Q{dimension}"), named::hypercube(dimension)?))
        })?,
        Family::CompleteTree(With { size, overrides }) => {
            bare(pairs(&size.branching.0, &size.depth.0)?, &overrides, |(branching, depth)| {
                Ok((
                    format!("the {branching}-ary tree of depth {depth}"),
                    families::complete_tree(branching, depth)?,
                ))
            })?
        }
        Family::Spider(with) => spiders(with)?,
        Family::Product(With { size, overrides }) => bare(
            pairs(&Factor::read(&size.first)?, &Factor::read(&size.second)?)?,
            &overrides,
            |(first, second)| {
                let ((name, first), (other, second)) = (first.build()?, second.build()?);
                Ok((format!("{name} by {other}"), families::product(&first, &second)?))
            },
        )?,
        Family::Petersen(With { size, overrides }) => {
            bare(pairs(&size.n.0, &size.k.0)?, &overrides, |(n, k)| {
                Ok((format!("GP({n}, {k})"), named::generalized_petersen(n, k)?))
            })?
        }
        Family::Dodecahedron(flags) => one("the dodecahedron", named::generalized_petersen(10, 2)?, &flags)?,
        Family::Heawood(flags) => one("the Heawood graph", named::heawood()?, &flags)?,
        Family::Robertson(flags) => one("the Robertson graph", named::robertson()?, &flags)?,
        Family::Tutte(flags) => one("the Tutte graph", named::tutte()?, &flags)?,
    };
    console::notes(games.iter().flat_map(Game::notes).collect::<indexmap::IndexSet<_>>());
    let write = if games.len() == 1 { write_instance } else { write_on_one_line };
    files::write_whole(&output, |out| games.iter().try_for_each(|game| write(game.setup(), out)))?;
    Ok(Status::Answered)
}

/// A game for each of `sizes`. Together they keep to the limits of one.
fn games<Size>(
    sizes: impl IntoIterator<Item = Size>,
    overrides: &Overrides,
    build: impl Fn(Size) -> Result<Setup>,
) -> Result<Vec<Game>> {
    let (mut vertices, mut edges) = (0, 0);
    let game = |size| {
        let mut setup = build(size)?;
        (vertices, edges) = (vertices + setup.board.len(), edges + setup.board.edges().len());
        if vertices > MAX_VERTICES || edges > MAX_EDGES {
            bail!(TooLarge: "the boards have more than {MAX_VERTICES} vertices or {MAX_EDGES} edges in all, which is the limit");
        }
        overrides.apply(&mut setup)?;
        Game::new(setup)
    };
    sizes.into_iter().map(game).collect()
}

/// The same for named graphs that have no game of their own.
fn bare<Size>(
    sizes: impl IntoIterator<Item = Size>,
    overrides: &Overrides,
    build: impl Fn(Size) -> Result<(String, Board)>,
) -> Result<Vec<Game>> {
    games(sizes, overrides, |size| {
        build(size).map(|(name, board)| Setup { name: Some(name), ..overrides.bare_setup(board) })
    })
}

fn one(name: &str, board: Board, overrides: &Overrides) -> Result<Vec<Game>> {
    bare([(name.into(), board)], overrides, Ok)
}

fn lattices(
    With { size, overrides }: With<Sides>,
    kind: &str,
    family: fn(u32, u32) -> Result<Board>,
) -> Result<Vec<Game>> {
    let sides = match &size.columns {
        Some(columns) => pairs(&size.rows.0, &columns.0)?,
        None => size.rows.0.iter().map(|&side| (side, side)).collect(),
    };
    bare(sides, &overrides, |(rows, columns)| {
        Ok((format!("the {rows} by {columns} {kind}"), family(rows, columns)?))
    })
}

fn spiders(With { size, overrides }: With<Legs>) -> Result<Vec<Game>> {
    if !size.lengths.is_empty() {
        let lengths = Vec::from_iter(size.lengths.iter().map(u32::to_string)).join(", ");
        return one(
            &format!("the spider with legs of {lengths}"),
            families::spider(&size.lengths)?,
            &overrides,
        );
    }
    bare(pairs(&size.legs.0, &size.length.0)?, &overrides, |(legs, length)| {
        // So many legs already pass the limit.
        let lengths = vec![length; (legs as usize).min(MAX_VERTICES)];
        Ok((format!("the spider with {legs} legs of {length}"), families::spider(&lengths)?))
    })
}
