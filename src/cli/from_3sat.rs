//! `sy from-3sat`

use std::path::PathBuf;

use serde_json::json;

use super::limit_args::LimitArgs;
use super::text::gadgets;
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
    #[command(flatten)]
    limits: LimitArgs,
}

enum Satisfiability {
    Satisfiable(Vec<Literal>),
    Unsatisfiable,
    Undecided,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let mut notes = Vec::new();
    let in_file = |error: crate::Error| error.in_file(&args.formula);
    let text = files::read_text(&args.formula, &mut notes)?;
    let cnf = dimacs::read_cnf(&text, &mut notes).map_err(in_file)?;
    let name = args.formula.file_name().filter(|_| !files::is_standard(&args.formula));
    let board = reduce::sat_board(&cnf).map_err(in_file)?;
    let game = name
        .map_or_else(|| Ok(board.clone()), |name| board.to_builder().name(name.to_string_lossy()).build())?;
    let given = args
        .assignment
        .as_deref()
        .map(|text| assignment(text, &cnf).map_err(|error| error.at("--assignment")));
    let given = given.transpose()?;
    console::notes(notes);

    if args.solve {
        return report(args, &cnf, &play(&game, &args.limits.limits())?);
    }
    match (args.explain || given.is_some(), args.json) {
        (false, _) => console::stream(|out| instance::write_instance(game.setup(), out))?,
        (true, false) => console::print(gadgets::text(&cnf, given.as_deref()))?,
        (true, true) => console::print_json(&gadgets::json(&cnf, given.as_deref()))?,
    }
    Ok(Status::Answered)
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
        console::print_json(&answer)?;
    } else {
        console::stream(|out| {
            let explanation = if args.explain { gadgets::text(cnf, assignment) } else { String::new() };
            explanation.lines().try_for_each(|line| writeln!(out, "{}", format!("c {line}").trim_end()))?;
            writeln!(out, "s {word}")?;
            assignment.map_or(Ok(()), |assignment| dimacs::write_values(out, assignment))
        })?;
    }
    Ok(if satisfiable.is_some() { Status::Answered } else { Status::Undecided })
}
