//! `sy from-3sat`

use std::path::PathBuf;

use serde_json::json;

use super::limit_args::LimitArgs;
use super::outputs::Claims;
use super::strict::Strictness;
use super::text::{gadgets, nulls};
use super::{Status, console};
use crate::error::{Result, bail};
use crate::files;
use crate::game::{Game, Side, instance};
use crate::limits::Limits;
use crate::reduce::{self, Cnf, Literal, dimacs};
use crate::solve::{Options, solve};

/// Turn a CNF formula into a board that the seekers win exactly when it is satisfiable
#[derive(clap::Args)]
#[command(after_help = "Example:
  sy from-3sat instances/formula.cnf > board.json
  sy from-3sat instances/formula.cnf --solve
  sy from-3sat instances/formula.cnf --explain --assignment 1,-2,3")]
pub(super) struct Args {
    /// DIMACS CNF with clauses of any width, plain, .gz or .xz; `-` is standard input
    #[arg(value_name = "FILE.cnf")]
    formula: PathBuf,
    /// Play the board, and read the assignment off the seekers' first move
    #[arg(long)]
    solve: bool,
    /// Say which gadget stands for what, in place of printing the board
    #[arg(long)]
    explain: bool,
    /// Explain by which clause the hider escapes this assignment, if by any
    #[arg(long, value_name = "1,-2,3", allow_hyphen_values = true, conflicts_with = "solve")]
    assignment: Option<String>,
    /// Print the answer or the explanation as JSON
    #[arg(long)]
    json: bool,
    /// Write to this file
    #[arg(short, long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: PathBuf,
    /// Read a formula although its header disagrees with its body
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    strictness: Strictness,
    #[command(flatten)]
    limits: LimitArgs,
}

enum Satisfiability {
    Satisfiable(Vec<Literal>),
    Unsatisfiable,
    Undecided,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    Claims::default().reading([&args.formula], "formula").writing([&args.output], "output")?;
    let unknown = (args.json && args.solve && files::is_standard(&args.output))
        .then(|| nulls(&["satisfiable", "assignment"]));
    let (cnf, game) = args.limits.while_reading(unknown, || read(args))?;
    let given = args
        .assignment
        .as_deref()
        .map(|text| assignment(text, &cnf).map_err(|error| error.at("--assignment")));
    let given = given.transpose()?;

    if args.solve {
        return report(args, &cnf, &play(&game, &args.limits.limits())?);
    }
    match (args.explain || given.is_some(), args.json) {
        (false, _) => files::write_whole(&args.output, |out| instance::write_instance(game.setup(), out))?,
        (true, false) => {
            files::write_whole(&args.output, |out| write!(out, "{}", gadgets::text(&cnf, given.as_deref())))?
        }
        (true, true) => console::write_json(&args.output, gadgets::json(&cnf, given.as_deref()))?,
    }
    Ok(Status::Answered)
}

fn read(args: &Args) -> Result<(Cnf, Game)> {
    let parse = |text: &str, notes: &mut Vec<String>| dimacs::read_cnf(text, args.force, notes);
    let cnf = args.strictness.read(|notes| files::with_text(&args.formula, notes, parse))?;
    let game = reduce::sat_board(&cnf).map_err(|error| error.in_file(&args.formula))?;
    match args.formula.file_name().filter(|_| !files::is_standard(&args.formula)) {
        Some(name) => Ok((cnf, game.to_builder().name(name.to_string_lossy()).build()?)),
        None => Ok((cnf, game)),
    }
}

/// One literal for each variable, in their order.
fn assignment(text: &str, cnf: &Cnf) -> Result<Vec<Literal>> {
    let literals = dimacs::read_literals(text)?;
    let variables: Vec<usize> = literals.iter().map(|literal| literal.unsigned_abs() as usize).collect();
    if let Some(unknown) = variables.iter().find(|&&variable| variable > cnf.variables) {
        bail!("the formula has no variable {unknown}");
    }
    match (1..=cnf.variables).find(|variable| variables.binary_search(variable).is_err()) {
        Some(missing) => {
            bail!("variable {missing} has no value: add {missing} for true or -{missing} for false")
        }
        None => Ok(literals),
    }
}

fn play(game: &Game, limits: &Limits) -> Result<Satisfiability> {
    let outcome = solve(game, &Options { line: true, ..Options::new().decide(true) }, limits)?;
    Ok(match (outcome.winner, outcome.line.get(1)) {
        (Some(Side::Seekers), Some(first)) => {
            Satisfiability::Satisfiable(reduce::assignment(game, &first.position))
        }
        (Some(Side::Hider), _) => Satisfiability::Unsatisfiable,
        _ => {
            console::notes(outcome.stopped);
            Satisfiability::Undecided
        }
    })
}

fn report(args: &Args, cnf: &Cnf, verdict: &Satisfiability) -> Result<Status> {
    let (satisfiable, assignment, word) = match verdict {
        Satisfiability::Satisfiable(assignment) => (Some(true), Some(assignment.as_slice()), "SATISFIABLE"),
        Satisfiability::Unsatisfiable => (Some(false), None, "UNSATISFIABLE"),
        Satisfiability::Undecided => (None, None, "UNKNOWN"),
    };
    if args.json {
        let mut answer = json!({"satisfiable": satisfiable, "assignment": assignment});
        if args.explain {
            answer["explanation"] = gadgets::json(cnf, assignment);
        }
        console::write_json(&args.output, answer)?;
    } else {
        files::write_whole(&args.output, |out| {
            let explanation = if args.explain { gadgets::text(cnf, assignment) } else { String::new() };
            explanation.lines().try_for_each(|line| writeln!(out, "{}", format!("c {line}").trim_end()))?;
            writeln!(out, "s {word}")?;
            assignment.map_or(Ok(()), |assignment| dimacs::write_values(out, assignment))
        })?;
    }
    Ok(if satisfiable.is_some() { Status::Answered } else { Status::Undecided })
}
