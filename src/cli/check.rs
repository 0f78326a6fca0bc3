//! `sy check`

use std::path::{Path, PathBuf};

use super::instance_args::InstanceArgs;
use super::limit_args::LimitArgs;
use super::strict::Strictness;
use super::text::{self, check::Proved};
use super::{Status, console};
use crate::error::{Result, bail};
use crate::files;
use crate::game::{Game, Side};
use crate::limits::unless_failed;
use crate::proof::certificate::{Document, Name};
use crate::proof::chance::check_bounds;
use crate::proof::{Certificate, Rejection, check_within, file, scopes};
use crate::reduce::{self, dimacs};

/// Verify a certificate of either side or of a chance, without searching
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sy solve instances/fork.json --certificate proof.json && sy check instances/fork.json proof.json
  sy export game.json | cadical > model.txt; sy check game.json --model model.txt")]
pub(super) struct Args {
    /// Check a SAT solver's model of `sy export`, in place of a certificate
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    instance: InstanceArgs,
    /// The certificate
    #[arg(required_unless_present = "model", conflicts_with = "model", help_heading = None)]
    certificate: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let path = args.model.as_ref().or(args.certificate.as_ref()).expect("clap requires one of the two");
    if files::is_standard(path) && files::is_standard(&args.instance.instance) {
        bail!("the instance and the proof cannot both come from standard input");
    }
    let unknown = || args.json.then(text::check::unknown);
    let game = args.limits.while_reading(unknown(), || args.instance.load())?;
    let budget = args.limits.limits().start();
    let proof = match args.model {
        Some(_) => args
            .limits
            .while_reading(unknown(), || read_model(&game, path, args.instance.graph.strictness))?,
        None => unless_failed(file::read(path, &budget))?.map_err(Rejection::Stopped),
    };
    let judge = |proof: &Certificate| match proof.bounds_a_chance() {
        true => check_bounds(&game, proof, &budget).map(Proved::Chance),
        false => check_within(&game, proof, &budget).map(Proved::Winner),
    };
    let verdict = proof.as_ref().map_err(Clone::clone).and_then(judge);
    let moves =
        proof.as_ref().ok().filter(|_| args.model.is_some()).and_then(|proof| proof.0.moves.as_deref());
    if args.json {
        console::print_json(text::check::json(game.board(), &verdict, moves))?;
    } else {
        console::print(text::check::report(game.board(), &verdict, moves))?;
    }
    // The process is about to end, and freeing a large proof would only delay that.
    std::mem::forget(proof);
    Ok(match verdict {
        Ok(_) => Status::Answered,
        Err(Rejection::Wrong(_)) => Status::CheckFailed,
        Err(Rejection::Stopped(_)) => Status::Undecided,
    })
}

fn read_model(
    game: &Game,
    path: &Path,
    strictness: Strictness,
) -> Result<std::result::Result<Certificate, Rejection>> {
    if !scopes::REFUTATION.admits(game) || game.schedule().last().is_none() {
        bail!(
            "--model needs a game that exports as CNF: a last round, nothing seen, seekers who share, no tickets"
        );
    }
    let model = strictness.read(|notes| files::with_text(path, notes, |text, _| dimacs::read_model(text)))?;
    let names =
        |team: Vec<_>| team.into_iter().map(|vertex| Name(game.board().name(vertex).into())).collect();
    let moves = reduce::moves_from_model(game, &model).map_err(Rejection::Wrong);
    Ok(moves.map(|moves| {
        Certificate(Document {
            moves: Some(moves.into_iter().map(names).collect()),
            ..Document::new(Side::Seekers)
        })
    }))
}
