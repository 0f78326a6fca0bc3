//! What is known of a word list, as text and as JSON.

use std::io::{self, Write};
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};

use super::wrap::{section, wrapped};
use crate::chain::{ChainReport, Choices, Letter, Level, Totals, Word, WordList};
use crate::files::wording::counted;
use crate::view::captions::winner;

pub(crate) fn text(list: &WordList, report: &ChainReport) -> String {
    let (words, letters) = (counted(list.len(), "word"), counted(list.letters().len(), "letter"));
    let mut text = format!("{words} on {letters}. ");
    text += &match report.choices.mover_wins() {
        Some(wins) => format!("The {} player wins.\n\n", winner(Some(wins))),
        None => "It is undecided who wins.\n\n".into(),
    };
    text += &choices(list, &report.choices, "first words");
    text += &chain(list, "Longest chain", report.longest.as_deref());
    text += &chain(list, "Shortest stuck chain", report.shortest.as_deref());
    text += &match &report.endings {
        Some(endings) => section("Letters on which a game can end", &symbols(list, endings.iter().copied())),
        None => "Letters on which a game can end: undecided\n".into(),
    };
    text + &sinks(list) + &letter_graph(list) + &stopped(report)
}

/// The replies after `played`, which ends with `last`.
pub(crate) fn replies(list: &WordList, last: Word, report: &ChainReport) -> String {
    let (name, letter) = (list.name(last), list.symbol(list.step(last).to));
    let verdict = match report.choices.mover_wins() {
        _ if report.choices.words.is_empty() => "has none left, and has lost",
        Some(true) => "wins",
        Some(false) => "loses",
        None => "may win or lose",
    };
    let mut text = format!("After {name} the next player needs a word with {letter}, and {verdict}.\n");
    let losing = report.choices.words_that(Some(false));
    if !report.choices.words.is_empty() {
        text += &choices(list, &report.choices, "replies");
    }
    if !losing.is_empty() {
        text += &section("Losing replies", &list.names(&losing));
    }
    text + &stopped(report)
}

fn choices(list: &WordList, choices: &Choices, what: &str) -> String {
    let winning = list.names(&choices.words_that(Some(true)));
    match choices.words_that(None).len() {
        0 => section(&format!("Winning {what}"), &winning),
        open => section(&format!("Winning {what} so far, with {open} undecided"), &winning),
    }
}

fn chain(list: &WordList, heading: &str, words: Option<&[Word]>) -> String {
    match words {
        Some(words) => {
            format!("{heading} ({}):\n{}", counted(words.len(), "word"), wrapped(&list.names(words), " →"))
        }
        None => format!("{heading}: undecided\n"),
    }
}

fn symbols(list: &WordList, letters: impl Iterator<Item = Letter>) -> Vec<String> {
    letters.map(|letter| list.symbol(letter).into()).collect()
}

fn sinks(list: &WordList) -> String {
    let counts = list.letter_counts();
    let sinks = counts.iter().zip(0..).filter(|(counts, _)| counts.is_sink).map(|(counts, letter)| {
        let [loops, exits, feeders, ends] = [
            (counts.loops, "loop"),
            (counts.exits, "exit"),
            (counts.feeders, "feeder"),
            (counts.ends, "word"),
        ]
        .map(|(count, noun)| counted(count as usize, noun));
        format!("  {}: {loops} and {feeders} against {exits}, and the end of {ends}\n", list.symbol(letter))
    });
    match sinks.collect::<Vec<_>>() {
        sinks if sinks.is_empty() => "Sinks: none\n".into(),
        sinks => format!("Sinks ({}):\n{}", sinks.len(), sinks.concat()),
    }
}

fn letter_graph(list: &WordList) -> String {
    let network = list.network();
    let rows = list.letters().filter(|&letter| !network.exits(letter).is_empty()).map(|letter| {
        let arcs = network.moves(letter).map(|step| match network.left(step) {
            1 => list.symbol(step.to).to_string(),
            words => format!("{}×{words}", list.symbol(step.to)),
        });
        wrapped(&[format!("{} →", list.symbol(letter))].into_iter().chain(arcs).collect::<Vec<_>>(), "")
    });
    format!(
        "Letter graph ({}):\n{}",
        counted(network.steps().len(), "distinct arc"),
        rows.collect::<String>()
    )
}

fn stopped(report: &ChainReport) -> String {
    report.stop.map_or_else(String::new, |stop| format!("Stopped: {stop}.\n"))
}

/// Its long lists are borrowed, since a tree of values takes many times the memory of the words.
#[derive(Serialize)]
pub(crate) struct Report<'a> {
    words: usize,
    after: Vec<&'a str>,
    winner: &'static str,
    winning_words: Option<Vec<&'a str>>,
    partial: Option<Partial<'a>>,
    longest: Option<Vec<&'a str>>,
    shortest: Option<Vec<&'a str>>,
    endings: Option<Vec<String>>,
    sinks: Vec<String>,
    letters: Vec<Value>,
    arcs: Vec<(char, char, u32)>,
    complete: bool,
    seconds: f64,
}

#[derive(Serialize)]
struct Partial<'a> {
    winning: Vec<&'a str>,
    undecided: Vec<&'a str>,
}

pub(crate) fn json<'a>(
    list: &'a WordList,
    played: &[Word],
    report: &ChainReport,
    time: Duration,
) -> Report<'a> {
    let (network, counts) = (list.network(), list.letter_counts());
    let names = |words: &Vec<Word>| list.names(words);
    let (winning, open) = (report.choices.words_that(Some(true)), report.choices.words_that(None));
    let letters = counts.iter().zip(0..).map(|(counts, letter)| {
        json!({
            "letter": list.symbol(letter),
            "loops": counts.loops,
            "exits": counts.exits,
            "feeders": counts.feeders,
            "ends": counts.ends,
        })
    });
    let arcs = network
        .steps()
        .iter()
        .map(|&step| (list.symbol(step.from), list.symbol(step.to), network.left(step)));
    Report {
        words: list.len(),
        after: list.names(played),
        winner: winner(report.choices.mover_wins().map(|wins| wins == played.len().is_multiple_of(2))),
        winning_words: open.is_empty().then(|| names(&winning)),
        partial: (!open.is_empty()).then(|| Partial { winning: names(&winning), undecided: names(&open) }),
        longest: report.longest.as_ref().map(names),
        shortest: report.shortest.as_ref().map(names),
        endings: report.endings.as_ref().map(|endings| symbols(list, endings.iter().copied())),
        sinks: symbols(list, list.letters().filter(|&letter| counts[letter as usize].is_sink)),
        letters: letters.collect(),
        arcs: arcs.collect(),
        complete: report.stop.is_none(),
        seconds: time.as_secs_f64(),
    }
}

/// The report on a list that was not even read.
pub(crate) fn unknown() -> Value {
    let mut value = super::nulls(&[
        "words",
        "winner",
        "winning_words",
        "longest",
        "shortest",
        "endings",
        "sinks",
        "seconds",
    ]);
    (value["winner"], value["complete"]) = (winner(None).into(), false.into());
    value
}

/// Writes one terminal chain on a line: its words, or the letters through which it passes.
pub(crate) fn write_chain(
    list: &WordList,
    chain: &[Word],
    level: Level,
    as_json: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let letters;
    let items = match level {
        Level::Words => list.names(chain),
        Level::Letters => {
            let first = chain.first().map(|&word| list.step(word).from);
            letters = symbols(list, first.into_iter().chain(chain.iter().map(|&word| list.step(word).to)));
            letters.iter().map(String::as_str).collect()
        }
    };
    writeln!(out, "{}", if as_json { serde_json::to_string(&items)? } else { items.join(" → ") })
}

/// The numbers of terminal chains, or that they are unknown. In JSON they may pass 64 bits.
pub(crate) fn totals(totals: Option<&Totals>, json_notes: Option<Value>) -> String {
    match (totals, json_notes) {
        (Some(Totals { words, letters }), Some(notes)) => {
            format!("{{\"word_level\":{words},\"letter_level\":{letters},\"notes\":{notes}}}\n")
        }
        (Some(Totals { words, letters }), None) => {
            format!("Terminal chains: {words} at word level, {letters} at letter level\n")
        }
        (None, Some(notes)) => format!("{{\"word_level\":null,\"letter_level\":null,\"notes\":{notes}}}\n"),
        (None, None) => "Terminal chains: undecided\n".into(),
    }
}
