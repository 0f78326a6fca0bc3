//! The readers, as the targets in `fuzz/` call them. Each may refuse its input, and none may panic.

use std::io::{Cursor, Write};
use std::sync::LazyLock;
use std::time::Duration;

use clap::ValueEnum;
use flate2::{Compression, write::GzEncoder};

use crate::chain::words::{self, ListForm, WordOptions};
use crate::chain::{Language, WordList};
use crate::files;
use crate::game::instance::{self, Contents};
use crate::geography::{self, Construction};
use crate::graphs::graph6::{self, PlainGraph};
use crate::graphs::stream::{self, Opened};
use crate::graphs::{self, Format, GraphFile, ReadOptions, Source};
use crate::limits::Budget;
use crate::play::Tracker;
use crate::play::log::{self, Line};
use crate::reduce::{self, Cnf, dimacs};
use crate::solve::Solver;
use crate::solve::record_file::{Header, Reader};
use crate::split::Document;
use crate::split::moves::job::Results;
use crate::split::moves::{Merger, Split};
use crate::{Certificate, Game, Limits, Options, Side};

fn text(bytes: &[u8]) -> String {
    files::decode(bytes, &mut Vec::new()).unwrap_or_default().into_owned()
}

/// A few games with their winners. Between them, their certificates have every kind of proof.
static GAMES: LazyLock<Vec<(Game, Side)>> = LazyLock::new(|| {
    let game = |text| Game::from_json(text).expect("a shipped instance is legal");
    let formula = dimacs::read_cnf(include_str!("../instances/unsatisfiable.cnf"), false, &mut Vec::new());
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
        let contents = instance::parse_with_start(text, Source::sealed(&options), &mut Vec::new());
        let Ok((Contents::Instance(instance), _)) = contents else { return None };
        let mut written = Vec::new();
        instance::write_instance(Game::new(instance.complete().ok()?).ok()?.setup(), &mut written).ok()?;
        String::from_utf8(written).ok()
    };
    if let Some(written) = rewrite(&text(bytes)) {
        assert_eq!(rewrite(&written), Some(written));
    }
}

/// Reads a text in a format or with none forced, bare and with the options that change most.
fn read_graph(text: &str, format: Option<Format>) -> Option<GraphFile> {
    let bare = ReadOptions { format, ..ReadOptions::default() };
    let options =
        bare.clone().directed(true).force(true).merge_edges(true).labels(true).transport("1", "bus");
    let read = |options| graphs::parse_graph(text, Source::sealed(options), &mut Vec::new()).ok();
    read(&options).and(read(&bare))
}

/// A graph that is accepted, and that its format can hold, is written and reads back with as many vertices.
fn graph_in(formats: &[Format], bytes: &[u8]) {
    let text = text(bytes);
    for &format in formats {
        let graph = read_graph(&text, Some(format)).filter(|graph| (1..200).contains(&graph.board.len()));
        let Some(graph) = graph.filter(|graph| graphs::losses(graph, format, false).is_ok()) else {
            continue;
        };
        let mut written = Vec::new();
        graphs::write_graph(&graph, format, &mut written).expect("memory takes any write");
        let written = String::from_utf8(written).expect("every format is UTF-8");
        let options = ReadOptions { format: Some(format), ..ReadOptions::default() };
        let again = graphs::parse_graph(&written, Source::sealed(&options), &mut Vec::new());
        assert_eq!(again.map(|again| again.board.len()), Ok(graph.board.len()), "{written}");
    }
}

/// The bytes as a graph in any format, in each that has no target of its own, and as positions.
pub fn graph(bytes: &[u8]) {
    let text = text(bytes);
    for format in
        [None, Some(Format::NodeLink), Some(Format::Graph6), Some(Format::Dimacs), Some(Format::Graphml)]
    {
        if let Some(mut graph) = read_graph(&text, format) {
            let _ = graphs::positions::read(&text, &mut graph.board, &mut Vec::new());
        }
    }
}

/// The bytes as an edge list, also with each flag for its header and its columns.
pub fn edge_list(bytes: &[u8]) {
    graph_in(&[Format::Edges, Format::Csv], bytes);
    let list = || ReadOptions { format: Some(Format::Edges), ..ReadOptions::default() };
    let picked = [list().edge_columns("3", "1", Some("2")), list().edge_columns("from", "2", None)];
    for options in picked.into_iter().chain([list().header(true), list().header(false)]) {
        let _ = graphs::parse_graph(&text(bytes), Source::sealed(&options), &mut Vec::new());
    }
}

/// The bytes as adjacency lists, as a matrix and as Matrix Market.
pub fn adjacency(bytes: &[u8]) {
    graph_in(&[Format::Adjacency, Format::Adjlist, Format::Matrix, Format::MatrixMarket], bytes);
}

/// The bytes as DOT.
pub fn dot(bytes: &[u8]) {
    graph_in(&[Format::Dot], bytes);
}

/// The bytes as GML.
pub fn gml(bytes: &[u8]) {
    graph_in(&[Format::Gml], bytes);
}

/// The bytes as Pajek.
pub fn pajek(bytes: &[u8]) {
    graph_in(&[Format::Pajek], bytes);
}

/// The bytes as what the command alone reads: a peer's answer, known answers, and a request to the page.
pub fn command(bytes: &[u8]) {
    crate::cli::read_everything(bytes, &text(bytes));
}

/// The bytes as CNF, as QDIMACS and as a solver's model. A small formula is also made into graphs.
pub fn dimacs(bytes: &[u8]) {
    let text = text(bytes);
    let is_small =
        |cnf: &Cnf| cnf.variables <= 8 && cnf.clauses.iter().map(|c| c.len() + 1).sum::<usize>() <= 24;
    if let Some(cnf) = dimacs::read_cnf(&text, true, &mut Vec::new()).ok().filter(is_small) {
        let _ = reduce::sat_board(&cnf);
    }
    if let Some(qbf) = dimacs::read_qbf(&text, true, &mut Vec::new()).ok().filter(|qbf| is_small(&qbf.matrix))
    {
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
        if let Ok(bounds) = crate::chance::check(game, &certificate, &limits) {
            assert!(
                bounds.at_least <= bounds.at_most && (bounds.at_most == 1.0 || *winner == crate::Side::Hider)
            );
        }
    }
}

/// The bytes as a list of names in each layout, detected and forced.
pub fn words(bytes: &[u8]) {
    let text = text(bytes);
    let layouts = [None].into_iter().chain(ListForm::value_variants().iter().copied().map(Some));
    let column =
        |column: &str, header| WordOptions { column: Some(column.into()), header, ..WordOptions::default() };
    let columns = [column("2", Some(false)), column("Capital", None)];
    let languages = Language::value_variants().iter().copied().cycle();
    for (options, language) in
        layouts.map(|layout| WordOptions { layout, ..WordOptions::default() }).chain(columns).zip(languages)
    {
        let _ = words::names(&text, &options, &mut Vec::new())
            .and_then(|names| WordList::in_language(names, language));
    }
}

/// Each line as an event of a few games, for either side. One that reads is written back, and played.
pub fn log(bytes: &[u8]) {
    let text = text(bytes);
    for (game, _) in GAMES.iter() {
        for (side, mover) in [(Side::Seekers, None), (Side::Hider, None), (Side::Hider, Some(Side::Hider))] {
            let mut tracker = Tracker::new(game, side);
            for line in text.lines() {
                let Ok(Some(Line::Event(event))) = log::read_line(line, game, mover) else {
                    continue;
                };
                let written = log::write_event(&event, game.board());
                assert_eq!(log::read_line(&written, game, None), Ok(Some(Line::Event(event.clone()))));
                let _ = tracker.play(event);
            }
        }
    }
}

/// The bytes as a stream of graphs.
pub fn stream(bytes: &[u8]) {
    let (options, mut graph) = (ReadOptions::default(), PlainGraph::default());
    let opened = stream::open(Box::new(Cursor::new(bytes.to_vec())), Source::sealed(&options));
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
    if let (Ok(Document::Waves(split, Some(job))), Ok(folder)) =
        (Document::parse(&text(bytes)), tempfile::tempdir())
    {
        let _ = split.run(&job, [folder.path(), &folder.path().join("result")], &|_, _| {}, &one_second());
    }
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
