//! `sy solve`

use std::path::PathBuf;
use std::time::Duration;

use super::instance_args::InstanceArgs;
use super::limit_args::LimitArgs;
use super::outputs::Lock;
use super::text;
use super::{Status, console, draw};
use crate::error::{Error, Result, bail};
use crate::explain::explain_within;
use crate::files;
use crate::game::Game;
use crate::limits::Budget;
use crate::play::story::Story;
use crate::proof::Rejection;
use crate::solve::checkpoint::Checkpoint;
use crate::solve::{Engine, Options, Outcome, Technique, drive};
use crate::view;
use crate::view::picture::{Layout, Plan};

/// Find out who wins a game, by which round, and how
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sy solve instances/fork.json
  sy solve instances/fork.json --show none --certificate escape.json
  sy solve instances/petersen.json --seekers 2 --explain")]
pub(super) struct Args {
    /// Ask only who wins, not for the least capture round
    #[arg(long)]
    decide: bool,
    /// How to solve it
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
    /// Write a proof that `sy check` verifies; a name that ends in .gz or .xz is compressed
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Say why the hider wins, or why the seekers cannot win sooner
    #[arg(long)]
    explain: bool,
    /// Write the winner's strategy as JSON, with the names of the vertices
    #[arg(long, value_name = "FILE")]
    strategy: Option<PathBuf>,
    /// Save progress in this file as the search goes on, and resume from it if it exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Write one web page that steps through the strategy, with the reader as the hider
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Switch techniques off, to measure what they are worth
    #[arg(long, value_enum, value_delimiter = ',', value_name = "TECHNIQUE")]
    without: Vec<Technique>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    instance: InstanceArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

/// How long after a limit the reason may still take.
const EXPLAINING: Duration = Duration::from_millis(600);

impl Args {
    fn options(&self) -> Options {
        let (named, mut without) = (self.strategy.is_some(), self.without.clone());
        // A table has no names to write.
        without.extend(named.then_some(Technique::Handover));
        let options = Options { without, ..Options::new() }.engine(self.engine).decide(self.decide);
        let options = options.certificate(self.certificate.is_some() || self.explain || named);
        if self.json && !self.explain && self.html.is_none() {
            options.brief_line()
        } else {
            options.line(true)
        }
    }
}

fn reason(game: &Game, outcome: &Outcome, budget: &Budget) -> Result<Option<String>> {
    match outcome.certificate.as_ref().map(|proof| explain_within(game, proof, &budget.grace(EXPLAINING))) {
        Some(Err(Rejection::Stopped(stop))) => {
            console::notes([format!("no reason was written: {stop}")]);
            Ok(None)
        }
        reason => reason.transpose().map_err(Error::fault),
    }
}

pub(super) fn run(args: Args) -> Result<Status> {
    let game = args
        .limits
        .while_reading(args.json.then(|| text::outcome::unread(args.engine)), || args.instance.load())?;
    if args.html.as_deref().is_some_and(files::is_standard) {
        bail!("--html needs a file of its own");
    } else if [&args.strategy, &args.certificate]
        .iter()
        .all(|path| path.as_deref().is_some_and(files::is_standard))
    {
        bail!("the strategy and the certificate cannot both go to standard output");
    }
    let claims = args.instance.claims(game.board()).writing(&args.checkpoint, "checkpoint")?;
    let claims = claims.writing(&args.certificate, "certificate")?.writing(&args.strategy, "strategy")?;
    claims.writing(&args.html, "page")?;
    let map = |path| {
        draw::map(game.board(), Plan::for_game(&game, Layout::Auto), "leave out --html")
            .map(|map| (path, map))
    };
    let page = args.html.as_ref().map(map).transpose()?;
    let (options, certificate) = (args.options(), args.certificate.is_some());
    let budget = args.limits.limits().start();
    let tell = |kind: &str, message| console::say(kind, message);
    let (outcome, solver) = match &args.checkpoint {
        Some(path) => {
            let (mut checkpoint, _lock) = (Checkpoint::new(path, &game, &tell)?, Lock::on(path)?);
            drive(&game, &options, &mut checkpoint, &budget)?
        }
        None => drive(&game, &options, &mut (), &budget)?,
    };
    let written =
        args.certificate.as_ref().zip(outcome.certificate.as_ref()).map(|(path, proof)| proof.save(path));
    let reason = if args.explain { reason(&game, &outcome, &budget)? } else { None };
    if args.certificate.iter().chain(&args.strategy).any(|path| files::is_standard(path)) {
        console::notes([view::captions::verdict(&outcome)].into_iter().chain(reason));
    } else if args.json {
        console::print_json(text::outcome::json(&game, &outcome, args.explain.then_some(reason)))?;
    } else {
        console::print(text::outcome::report(&game, &outcome, reason.as_deref()))?;
    }
    written.transpose()?;
    if let Some((path, proof)) = args.strategy.as_ref().zip(outcome.certificate.as_ref()) {
        let named = text::strategy::named(&game, proof).map_err(Error::fault)?;
        files::write_whole(path, |out| text::strategy::write(&named, out))?;
    }
    let unproved = options.certificate && outcome.certificate.is_none();
    if let Some(stop) = outcome.stopped.filter(|_| unproved) {
        let wanted = if certificate {
            "certificate"
        } else if args.explain {
            "reason"
        } else {
            "strategy"
        };
        console::notes([format!("no {wanted} was written: {stop}")]);
    }
    if let Some(stop) =
        outcome.stopped.filter(|_| certificate && !unproved && outcome.capture_round.is_some())
    {
        console::notes([format!(
            "the certificate proves the capture, but not that its round is the least: {stop}"
        )]);
    }
    let told = solver.filter(|_| page.is_some() && !outcome.line.is_empty());
    let story = told.map(|solver| Story::new(&game, &solver.certifier(), &outcome, &budget)).transpose()?;
    let untold = page.is_some() && story.is_none();
    if let Some(((path, map), story)) = page.zip(story) {
        let title = args.instance.title(game.setup().name.as_deref());
        let html = view::page::story(&title, &game, &map, &outcome, &story);
        files::write_whole(path, |out| out.write_all(html.as_bytes()))?;
        console::notes(
            (!story.is_whole())
                .then_some("not every line of play fits on the page, which says where one ends"),
        );
    }
    console::notes(untold.then_some("no page was written: no line of play was found within the limits"));
    // The process is about to end, and freeing a large proof would only delay that.
    std::mem::forget(outcome.certificate);
    Ok(if outcome.winner.is_none() || unproved || untold { Status::Undecided } else { Status::Answered })
}
