//! Every `console` block of the README and the docs prints what it quotes.
//!
//! A block runs in one bash, with `sy` on the `PATH`. The blocks of a page share a scratch folder that
//! holds a copy of `instances/`. A command begins with `$ `, and goes on after a `\` or a `|` and
//! through a here-document. The lines after it are its standard output and error together; there, a
//! line `...` matches any lines, and `…` matches any text within a line.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rayon::prelude::*;

use crate::support::{Scratch, files_under, installed, root};

/// A block that calls one of these is skipped where it is missing.
const OUTSIDE_PROGRAMS: [&str; 9] =
    ["cadical", "chromium", "depqbf", "dot", "jq", "nauty-geng", "parallel", "python3", "xz"];

#[derive(Debug, PartialEq)]
struct Example<'a> {
    line: usize,
    command: String,
    quoted: Vec<&'a str>,
}

fn blocks(page: &str) -> Vec<Vec<Example<'_>>> {
    let (mut lines, mut blocks) = ((1..).zip(page.lines()), Vec::new());
    while let Some((_, fence)) = lines.find(|(_, line)| line.trim() == "```console") {
        let indent = fence.len() - fence.trim_start().len();
        let inside = lines.by_ref().take_while(|(_, line)| line.trim() != "```");
        let mut block: Vec<Example> = Vec::new();
        for (line, text) in inside.map(|(line, text)| (line, text.get(indent..).unwrap_or(""))) {
            match (block.last_mut(), text.strip_prefix("$ ")) {
                (Some(last), _) if goes_on(&last.command) => last.command += &format!("\n{text}"),
                (_, Some(command)) => {
                    block.push(Example { line, command: command.into(), quoted: Vec::new() })
                }
                (Some(last), None) => last.quoted.push(text.trim_end()),
                (None, None) => panic!("line {line}: a console block begins with a command"),
            }
        }
        blocks.push(block);
    }
    blocks
}

fn goes_on(command: &str) -> bool {
    let here = command.split_once("<<").filter(|(_, rest)| !rest.starts_with('<'));
    match here.and_then(|(_, rest)| rest.split_whitespace().next()) {
        Some(end) => command.lines().last() != Some(end.trim_matches(['\'', '"'])),
        None => command.ends_with(['\\', '|']),
    }
}

fn matches(quoted: &[&str], printed: &[&str]) -> bool {
    match (quoted, printed) {
        (["...", rest @ ..], _) => (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..])),
        ([pattern, rest @ ..], [line, later @ ..]) => matches_line(pattern, line) && matches(rest, later),
        _ => quoted.is_empty() && printed.is_empty(),
    }
}

fn matches_line(pattern: &str, line: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('…') else { return pattern == line };
    let tails =
        |tail: &str| (0..=tail.len()).filter_map(|at| tail.get(at..)).any(|end| matches_line(rest, end));
    line.strip_prefix(start).is_some_and(tails)
}

/// What each command of a block prints.
fn run(block: &[Example], folder: &str) -> Vec<String> {
    let mut script = String::from("exec 2>&1 </dev/null\n");
    for example in block {
        let command = example.command.replace("cargo run --release --", "sy");
        // The separator keeps the exit status for an `echo $?` that follows.
        script += &format!("{command}\nlast_status=$?; printf '\\036'; (exit $last_status)\n");
    }
    let built = Path::new(env!("CARGO_BIN_EXE_sy")).parent().expect("a folder");
    let path = format!("{}:{}", built.display(), std::env::var("PATH").unwrap_or_default());
    let mut bash = assert_cmd::Command::new("bash");
    bash.args(["-c", &script]).current_dir(folder).env("PATH", path).timeout(Duration::from_secs(120));
    let printed = bash.output().expect("bash starts").stdout;
    String::from_utf8_lossy(&printed).split('\x1e').map(String::from).collect()
}

fn needs_what_is_missing(example: &Example) -> bool {
    let mut words =
        example.command.split(|letter: char| letter.is_whitespace() || "|;&('\"=".contains(letter));
    words.any(|word| OUTSIDE_PROGRAMS.contains(&word) && !installed(word))
}

/// A report for each command of a page that prints something else.
fn faults(page: &Path) -> Vec<String> {
    let scratch = Scratch::new();
    let relative = |path: &Path| path.strip_prefix(root()).unwrap().display().to_string();
    for file in files_under(&root().join("instances")) {
        scratch.write(&relative(&file), std::fs::read(&file).unwrap());
    }
    let (text, mut faults) = (std::fs::read_to_string(page).unwrap(), Vec::new());
    for block in blocks(&text).iter().filter(|block| !block.iter().any(needs_what_is_missing)) {
        let outputs = run(block, &scratch.path(""));
        for (index, Example { line, command, quoted }) in block.iter().enumerate() {
            let printed = outputs.get(index).map_or("(it never ran)", String::as_str);
            let blank = quoted.iter().rev().take_while(|line| line.is_empty()).count();
            let lines: Vec<&str> = printed.trim_end().lines().map(str::trim_end).collect();
            if !matches(&quoted[..quoted.len() - blank], &lines) {
                let (page, quoted) = (relative(page), quoted.join("\n"));
                faults.push(format!("{page}:{line}: {command}\n-- quoted\n{quoted}\n-- printed\n{printed}"));
            }
        }
    }
    faults
}

#[test]
fn the_docs_quote_real_output() {
    let mut pages: Vec<PathBuf> = files_under(&root().join("docs"));
    pages.push(root().join("README.md"));
    pages.retain(|page| page.is_file() && page.extension().is_some_and(|extension| extension == "md"));
    let faults: Vec<String> = pages.par_iter().with_max_len(1).flat_map(|page| faults(page)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_block_is_split_into_commands_that_share_a_shell() {
    let page = "```sh\n$ no\n```\n```console\n$ cat <<'END'\n$ a\nEND\n$ a\n";
    assert_eq!(
        blocks(page)[0][0],
        Example { line: 5, command: "cat <<'END'\n$ a\nEND".into(), quoted: vec![] }
    );
    let page = "```console\n$ echo a |\n  grep b\n$ echo $? >&2\n1\n```";
    assert_eq!(run(&blocks(page)[0], "."), ["", "1\n", ""]);
}

#[test]
fn only_the_two_wildcards_forgive_a_difference() {
    assert!(matches(&["a", "...", "in … s"], &["a", "b", "c", "in 0.1 s"]));
    assert!(matches(&["..."], &[]));
    assert!(!matches(&["a"], &["a", "b"]));
    assert!(!matches(&["a", "b"], &["a"]));
    assert!(!matches(&["in … s"], &["in 0.1 min"]));
}
