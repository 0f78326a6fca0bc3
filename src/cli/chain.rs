//! `sy chain`: the word-chain game on a list of names.

use std::cell::LazyCell;
use std::path::PathBuf;

use super::limit_args::LimitArgs;
use super::outputs::Claims;
use super::strict::Strictness;
use super::text;
use super::{Status, console};
use crate::chain::words::{ListForm, WordOptions, read_words};
use crate::chain::{self, Chains, Language, Level, Word, WordList};
use crate::error::{Error, Result, bail};
use crate::files;
use crate::files::wording::excerpt;
use crate::limits::{Budget, Stop};
use crate::view::{letter_graph, word_graph};

/// Solve the word-chain game on a list of names
///
/// Each word begins with the last letter of the one before, no word is used twice, and who cannot
/// go on loses. Reports the first words that win, a longest chain, a shortest stuck chain, the
/// letters on which a game can end, the sinks and the letter graph.
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:\n  sy chain instances/words/toy.txt\n  \
                        sy chain instances/words/toy.txt --after Cuba,Albania\n  \
                        sy chain countries.csv --column Capital --svg capitals.svg")]
pub(super) struct Args {
    /// A list of names, or a table; `-` is standard input
    #[arg(value_name = "WORDS")]
    input: PathBuf,
    /// Give the winning replies after these words have been played
    #[arg(long, value_name = "WORD,WORD")]
    after: Vec<String>,
    /// Print every chain that no unused word extends, one a line
    #[arg(long)]
    all: bool,
    /// With `letters`, chains that pass through the same letters are printed once [default: words]
    #[arg(long, requires = "all", value_parser = ["words", "letters"])]
    level: Option<String>,
    /// Count those chains at both levels, and do not print them
    #[arg(long)]
    count: bool,
    /// Draw the letter graph to this file; `-` prints the picture and nothing else
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// With `words`, draw the list's own graph, which has a vertex for each word [default: letters]
    #[arg(long, requires = "svg", value_parser = ["letters", "words"])]
    graph: Option<String>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Play by the customs of a language [default: none]
    #[arg(long, ignore_case = true)]
    language: Option<Language>,
    /// Take the names from the column or JSON field with this title, or this number from 1
    #[arg(long, value_name = "COLUMN", help_heading = "Lists")]
    column: Option<String>,
    /// Keep the first row of a table, or a first line that looks like a title
    #[arg(long, conflicts_with = "header", help_heading = "Lists")]
    no_header: bool,
    /// Skip the first line of a list
    #[arg(long, help_heading = "Lists")]
    header: bool,
    /// How the names are laid out [default: by the content]
    #[arg(long, conflicts_with = "column", help_heading = "Lists")]
    layout: Option<ListForm>,
    #[command(flatten, next_help_heading = "Lists")]
    strictness: Strictness,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let header = (args.header || args.no_header).then_some(args.header);
    let options =
        WordOptions { layout: args.layout, column: args.column.clone(), header, language: args.language };
    Claims::default().reading([&args.input], "list of words").writing(&args.svg, "picture")?;
    let unknown =
        || if args.count { text::nulls(&["word_level", "letter_level"]) } else { text::chain::unknown() };
    let read = || args.strictness.read(|notes| read_words(&args.input, &options, notes));
    let list = args.limits.while_reading((args.json && !args.all).then(unknown), read)?;
    if args.language == Some(Language::Japanese) {
        console::notes(["a word that ends in ん cannot be played, so none is counted"]);
    }
    let played = played(&list, &args.after).map_err(|error| error.at("--after"))?;
    let budget = args.limits.limits().start();
    let analysis = LazyCell::new(|| chain::analyse_within(&list, &played, &budget));
    if let Some(path) = &args.svg {
        let stem = args.input.file_stem().filter(|_| !files::is_standard(&args.input));
        let title =
            |otherwise: &str| stem.map_or(otherwise.into(), |stem| stem.to_string_lossy().into_owned());
        let svg = if args.graph.as_deref() == Some("words") {
            let board =
                word_graph::board(&list).map_err(|error| error.and("--graph letters draws any list"))?;
            word_graph::svg(&board, title("Word graph"), &analysis.choices.words_that(Some(true)), &played)?
        } else {
            letter_graph::svg(&list, &title("Letter graph"))
        };
        files::write_whole(path, |out| out.write_all(svg.as_bytes()))?;
        if files::is_standard(path) {
            return Ok(Status::Answered);
        }
    }
    let stop = if args.count {
        let totals = chain::count(&list, &played, &budget);
        console::print(text::chain::totals(totals.as_ref().ok(), args.json.then(console::take_assumed)))?;
        totals.err().inspect(|stop| console::say("stopped", stop))
    } else if args.all {
        stream(args, &list, &played, &budget)?.inspect(|stop| console::say("stopped", stop))
    } else {
        let report = &*analysis;
        match played.last() {
            _ if args.json => {
                console::print_json(text::chain::json(&list, &played, report, budget.elapsed()))?
            }
            Some(&last) => console::print(text::chain::replies(&list, last, report))?,
            None => console::print(text::chain::text(&list, report))?,
        }
        report.stop
    };
    Ok(if stop.is_none() { Status::Answered } else { Status::Undecided })
}

/// Prints terminal chains until they run out, a limit is reached or the reader goes away.
fn stream(args: &Args, list: &WordList, played: &[Word], budget: &Budget) -> Result<Option<Stop>> {
    let level = if args.level.as_deref() == Some("letters") { Level::Letters } else { Level::Words };
    let (mut chains, mut stop) = (Chains::new(list, played, level, budget), None);
    console::stream(|out| {
        while let Ok(Some(chain)) = chains.advance().inspect_err(|&reason| stop = Some(reason)) {
            text::chain::write_chain(list, chain, level, args.json, out)?;
        }
        Ok(())
    })?;
    Ok(stop)
}

/// The words of `--after`. A comma is part of a name if what stands before it is not one.
fn played(list: &WordList, typed: &[String]) -> Result<Vec<Word>> {
    let pieces = typed.iter().flat_map(|words| words.split(',')).map(str::trim);
    let pieces: Vec<&str> = pieces.filter(|piece| !piece.is_empty()).collect();
    let (mut played, mut rest) = (Vec::new(), pieces.as_slice());
    while let Some(first) = rest.first() {
        let found =
            (1..=rest.len().min(4)).find_map(|length| Some((list.find(&rest[..length].join(", "))?, length)));
        let Some((word, length)) = found else { return Err(not_listed(list, first)) };
        played.push(word);
        rest = &rest[length..];
    }
    if played.is_empty() && !typed.is_empty() {
        bail!("no word is given");
    }
    list.check_chain(&played).map(|()| played)
}

fn not_listed(list: &WordList, typed: &str) -> Error {
    let typed = excerpt(typed);
    let likeness = |name: &str| strsim::jaro_winkler(&typed.to_lowercase(), &name.to_lowercase());
    let names = (0..list.len()).map(|word| (likeness(list.name(word)), list.name(word)));
    let nearest = names.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|&(likeness, _)| likeness > 0.8);
    let hint = nearest.map_or_else(String::new, |(_, name)| format!("; did you mean {name:?}?"));
    Error::new(format!("{typed:?} is not in the list{hint}"))
}
