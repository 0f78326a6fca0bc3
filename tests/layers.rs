//! Imports run one way, and the checker shares only the rules and the file formats with the solver.
//!
//! Test code is exempt, since it compares the layers with each other.

use std::collections::BTreeSet;
use std::path::Path;

/// The modules of the library from the bottom up. Each may use those of earlier rows.
const LAYERS: &[&[&str]] = &[
    &["error"],
    &["threads"],
    &["limits"],
    &["files"],
    &["graphs"],
    &["game"],
    &["subset", "proof"],
    &["reduce"],
    &["families", "geography", "solve"],
    &["chance"],
    &["chain", "compare", "census", "explain", "split", "play"],
    &["view"],
    &["pictures"],
    &["cli"],
    &["fuzzing", "testing"],
];

/// Each source file's path in `src`, with each path that it names, taken from the crate's root.
fn imports() -> BTreeSet<(String, Vec<String>)> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut pending, mut imports) = (vec![source.clone()], BTreeSet::new());
    while let Some(path) = pending.pop() {
        let file = path.strip_prefix(&source).unwrap().to_string_lossy().replace('\\', "/");
        if path.file_stem().is_some_and(|stem| stem == "tests") {
            continue;
        } else if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if file.ends_with(".rs") {
            let paths = paths_in(&file, &std::fs::read_to_string(path).unwrap());
            imports.extend(paths.into_iter().map(|path| (file.clone(), path)));
        }
    }
    imports
}

fn paths_in(file: &str, text: &str) -> Vec<Vec<String>> {
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap_or(text);
    let code: Vec<&str> = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let code = code.join("\n");
    let own: Vec<String> =
        file.trim_end_matches(".rs").trim_end_matches("/mod").split('/').map(Into::into).collect();
    let starts = code.match_indices("crate::").chain(code.match_indices("super::"));
    let starts = starts.filter(|&(at, _)| !code[..at].ends_with("::"));
    starts.flat_map(|(at, _)| expand(own.clone(), &mut &code[at..])).collect()
}

/// Reads a path such as `super::a::{b, c::d}` off `text`, and resolves it from the module `path`.
fn expand(mut path: Vec<String>, text: &mut &str) -> Vec<Vec<String>> {
    loop {
        if let Some(group) = text.strip_prefix('{') {
            let mut paths = Vec::new();
            *text = group.trim_start();
            while !text.starts_with('}') {
                paths.extend(expand(path.clone(), text));
                *text = text[text.find([',', '}']).unwrap()..].trim_start_matches(',').trim_start();
            }
            *text = &text[1..];
            return paths;
        }
        let end = text.find(|letter: char| !letter.is_alphanumeric() && !"_*".contains(letter));
        let name;
        (name, *text) = text.split_at(end.unwrap_or(text.len()));
        match name {
            "crate" => path.clear(),
            "super" => drop(path.pop()),
            _ => path.push(name.into()),
        }
        let Some(rest) = text.strip_prefix("::") else { return vec![path] };
        *text = rest;
    }
}

fn assert_none(faults: impl IntoIterator<Item = (String, Vec<String>)>) {
    let faults: Vec<_> =
        faults.into_iter().map(|(file, path)| format!("{file} uses {}", path.join("::"))).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn imports_run_one_way() {
    let layer = |module: &str| LAYERS.iter().position(|row| row.contains(&module));
    assert_none(imports().into_iter().filter(|(file, path)| {
        let module = file.split(['/', '.']).next().unwrap();
        let own = layer(module).unwrap_or_else(|| panic!("`{module}` has no place in LAYERS"));
        // A name that the crate's root exports has no layer, and only the top may use one.
        path[0] != module && layer(&path[0]).map_or(own + 1 < LAYERS.len(), |used| used >= own)
    }));
}

/// The parts of `solve`, in the same way.
const SOLVER_LAYERS: &[&str] = &[
    "options",
    "hashing",
    "moves",
    "store",
    "bounds",
    "engines",
    "scheduler",
    "certify",
    "records",
    "errands",
    "outcome",
    "solver",
    "driver",
    "record_file",
    "checkpoint",
];

#[test]
fn imports_run_one_way_inside_the_solver() {
    let layer = |module: &str| SOLVER_LAYERS.iter().position(|&part| part == module);
    assert_none(imports().into_iter().filter(|(file, path)| {
        match (&file.split(['/', '.']).collect::<Vec<_>>()[..], &path[..]) {
            (["solve", part, ..], [solve, used, ..]) if *part != "mod" && solve == "solve" => {
                layer(&used.to_lowercase())
                    > Some(layer(part).unwrap_or_else(|| panic!("`{part}` has no place in SOLVER_LAYERS")))
            }
            _ => false,
        }
    }));
}

#[test]
fn every_way_to_write_a_path_is_followed() {
    let code = "use crate::{a, b::{C as D, e}};\n// crate::no\nfn f() { super::super::g::h(); super::i }";
    let paths: Vec<String> = paths_in("proof/moves.rs", code).iter().map(|path| path.join("::")).collect();
    assert_eq!(paths, ["a", "b::C", "b::e", "g::h", "proof::i"]);
}
