//! The readers, as the targets in `fuzz/` call them. Each may refuse its input, and none may panic.

use std::time::Duration;

use clap::ValueEnum;

use crate::formats::graph::{self, Format, GraphOptions, Source};
use crate::formats::instance::{self, Contents};
use crate::formats::{dimacs, file};
use crate::{Certificate, Game, Limits};

fn text(bytes: &[u8]) -> String {
    file::decode(bytes.to_vec(), &mut Vec::new()).unwrap_or_default()
}

fn shipped_games() -> impl Iterator<Item = Game> {
    let texts = [include_str!("../instances/fork.json"), include_str!("../instances/small-city.json")];
    let blind = include_str!("../instances/path-sweep.json");
    texts.into_iter().chain([blind]).map(|text| Game::from_json(text).expect("a shipped instance is legal"))
}

/// An instance that is accepted is written, and reads back as the same text.
pub fn instance(bytes: &[u8]) {
    let rewrite = |text: &str| {
        let options = GraphOptions { format: Some(Format::Json), ..GraphOptions::default() };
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
        let options = GraphOptions { format, ..GraphOptions::default() };
        if let Ok(mut graph) = graph::parse_graph(&text, Source::sealed(&options), &mut Vec::new()) {
            let _ = graph::positions::read(&text, &mut graph.board, &mut Vec::new());
        }
    }
}

/// The bytes as CNF, as QDIMACS and as a solver's model.
pub fn dimacs(bytes: &[u8]) {
    let text = text(bytes);
    let _ = dimacs::read_cnf(&text, &mut Vec::new());
    let _ = dimacs::read_qbf(&text, &mut Vec::new());
    let _ = dimacs::read_model(&text);
}

/// A certificate that reads is checked against a few games.
pub fn certificate(bytes: &[u8]) {
    let Ok(certificate) = Certificate::from_json(&text(bytes)) else { return };
    for game in shipped_games() {
        let _ = crate::check(&game, &certificate, &Limits::new().time(Duration::from_secs(1)).threads(1));
    }
}
