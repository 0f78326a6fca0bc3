//! The readers, as the targets in `fuzz/` call them. Each may refuse its input, and none may panic.

use std::io::{Cursor, Write};
use std::sync::LazyLock;
use std::time::Duration;

use clap::ValueEnum;
use flate2::{Compression, write::GzEncoder};

use crate::chain::WordList;
use crate::chain::words::{self, ListForm, WordOptions};
use crate::files;
use crate::game::instance::{self, Contents};
use crate::geography::{self, Construction};
use crate::graphs::graph6::{self, PlainGraph};
use crate::graphs::stream::{self, Opened};
use crate::graphs::{self, Format, ReadOptions, Source};
use crate::limits::Budget;
use crate::play::Tracker;
use crate::play::log::{self, Line};
use crate::reduce::{self, Cnf, dimacs};
use crate::solve::Solver;
use crate::solve::record_file::{Header, Reader};
use crate::split::job::{self, Results};
use crate::split::{Merger, Split};
use crate::{Certificate, Game, Limits, Options, Side};

fn text(bytes: &[u8]) -> String {
    files::decode(bytes, &mut Vec::new()).unwrap_or_default()
}

/// A few games with their winners. Between them, their certificates have every kind of proof.
static GAMES: LazyLock<Vec<(Game, Side)>> = LazyLock::new(|| {
    let game = |text| Game::from_json(text).expect("a shipped instance is legal");
    let formula = dimacs::read_cnf(include_str!("../instances/unsatisfiable.cnf"), &mut Vec::new());
    let board = formula.and_then(|formula| reduce::sat_board(&formula));
    vec![
        (game(include_str!("../instances/fork.json")), Side::Seekers),
        (game(include_str!("../instances/path-sweep.json")), Side::Seekers),
        (game(include_str!("../instances/small-city.json")), Side::Seekers),
        (game(include_str!("../instances/black-ticket.json")), Side::Hider),
        (game(include_str!("../instances/petersen.json")), Side::Hider),
        (board.expect("a shipped formula is legal"), Side::Hider),
    ]
});

/// An instance that is accepted is written, and reads back as the same text.
pub fn instance(bytes: &[u8]) {
    let rewrite = |text: &str| {
        let options = ReadOptions { format: Some(Format::Json), ..ReadOptions::default() };
        let contents = instance::parse_contents(text, Source::sealed(&options), &mut Vec::new());
        let Ok(Contents::Instance(instance)) = contents else { return None };
        let mut written = Vec::new();
        instance::write_instance(Game::new(instance.complete().ok()?).ok()?.setup(), &mut written).ok()?;
        String::from_utf8(written).ok()
    };
    if let Some(written) = rewrite(&text(bytes)) {
        assert_eq!(rewrite(&written), Some(written));
    }
}

/// The bytes as a graph in each format, detected and forced, and as positions.
pub fn graph(bytes: &[u8]) {
    let text = text(bytes);
    for format in [None].into_iter().chain(Format::value_variants().iter().copied().map(Some)) {
        let options = ReadOptions { format, ..ReadOptions::default() };
        if let Ok(mut graph) = graphs::parse_graph(&text, Source::sealed(&options), &mut Vec::new()) {
            let _ = graphs::positions::read(&text, &mut graph.board, &mut Vec::new());
        }
    }
}

/// The bytes as CNF, as QDIMACS and as a solver's model. A small formula is also made into graphs.
pub fn dimacs(bytes: &[u8]) {
    let text = text(bytes);
    let is_small =
        |cnf: &Cnf| cnf.variables <= 8 && cnf.clauses.iter().map(|c| c.len() + 1).sum::<usize>() <= 24;
    if let Some(cnf) = dimacs::read_cnf(&text, &mut Vec::new()).ok().filter(is_small) {
        let _ = reduce::sat_board(&cnf);
    }
    if let Some(qbf) = dimacs::read_qbf(&text, &mut Vec::new()).ok().filter(|qbf| is_small(&qbf.matrix)) {
        let _ = geography::from_qbf(&qbf, Construction::Planar);
    }
    let _ = dimacs::read_model(&text);
}

/// A certificate that reads is checked against a few games, and never establishes the wrong winner.
pub fn certificate(bytes: &[u8]) {
    let Ok(certificate) = Certificate::from_json(&text(bytes)) else { return };
    let limits = Limits::new().time(Duration::from_secs(1)).memory(1 << 30).threads(1);
    for (game, winner) in GAMES.iter() {
        if let Ok(established) = crate::check(game, &certificate, &limits) {
            assert_eq!(established.winner, *winner);
        }
    }
}

/// The bytes as a list of names in each layout, detected and forced.
pub fn words(bytes: &[u8]) {
    let text = text(bytes);
    let layouts = [None].into_iter().chain(ListForm::value_variants().iter().copied().map(Some));
    let column = |column: &str, header| WordOptions { layout: None, column: Some(column.into()), header };
    let columns = [column("2", Some(false)), column("Capital", None)];
    for options in layouts.map(|layout| WordOptions { layout, ..WordOptions::default() }).chain(columns) {
        let _ = words::names(&text, &options, &mut Vec::new()).and_then(WordList::new);
    }
}

/// Each line as an event of a few games, for either side. One that reads is written back, and played.
pub fn log(bytes: &[u8]) {
    let text = text(bytes);
    for (game, _) in GAMES.iter() {
        for (side, mover) in [(Side::Seekers, None), (Side::Hider, None), (Side::Hider, Some(Side::Hider))] {
            let mut tracker = Tracker::new(game, side);
            for line in text.lines() {
                let Ok(Some(Line::Event(event))) = log::read_line(line, game.board(), mover) else {
                    continue;
                };
                let written = log::write_event(&event, game.board());
                assert_eq!(
                    log::read_line(&written, game.board(), None),
                    Ok(Some(Line::Event(event.clone())))
                );
                let _ = tracker.play(event);
            }
        }
    }
}

/// The bytes as a stream of graphs.
pub fn stream(bytes: &[u8]) {
    let (options, mut graph) = (ReadOptions::default(), PlainGraph::default());
    let opened =
        stream::open(Box::new(Cursor::new(bytes.to_vec())), Source::sealed(&options), &mut Vec::new());
    let Ok(Opened::Stream(chunks)) = opened else { return };
    for chunk in chunks.map_while(Result::ok) {
        for line in chunk.split(|&byte| byte == b'\n').filter_map(graph6::payload) {
            let inside =
                |graph: &PlainGraph| graph.edges.iter().all(|&(a, b)| (a.max(b) as usize) < graph.vertices);
            assert!(graph.decode(line).is_err() || inside(&graph));
        }
    }
}

fn one_second() -> Budget {
    Limits::new().time(Duration::from_secs(1)).threads(1).start()
}

/// The bytes as they are, and as the records of a file whose header and checksum are right.
fn record_files(header: &Header, bytes: &[u8]) -> [Vec<u8>; 2] {
    let mut packed = GzEncoder::new(Vec::new(), Compression::none());
    let written = writeln!(packed, "{}", serde_json::json!(header)).and_then(|()| packed.write_all(bytes));
    [bytes.to_vec(), written.and_then(|()| packed.finish()).expect("memory takes any write")]
}

/// The bytes as a checkpoint of a few games. Records are believed, so no search is run on them.
pub fn checkpoint(bytes: &[u8]) {
    for (game, _) in GAMES.iter() {
        let (header, budget) = (Header::checkpoint(game), one_second());
        for file in record_files(&header, bytes) {
            let reader = Reader::new(&file[..], &header);
            if let (Ok(reader), Ok(mut solver)) = (reader, Solver::new(game, &Options::new(), &budget)) {
                let _ = reader.restore(&mut solver, &budget);
            }
        }
    }
}

/// The bytes as a job, and as the result of a part of the fork.
pub fn part(bytes: &[u8]) {
    let _ = job::parse(&text(bytes));
    let fork = Game::from_json(include_str!("../instances/fork.json")).expect("a shipped instance is legal");
    let (split, budget) = (Split::plan(fork, 2, false).expect("the fork is small"), one_second());
    let results = Results::new(&split);
    let header = results.header(1);
    for file in record_files(&header, bytes) {
        let begun = Reader::new(&file[..], &header).and_then(|reader| results.begin(1, reader));
        if let (Ok((progress, reader)), Ok(mut solver)) = (begun, split.solver(&budget)) {
            let mut merger = Merger::new(&split);
            merger.add(1, &progress);
            merger.outcome(&budget);
            let _ = reader.restore(&mut solver, &budget);
        }
    }
}
