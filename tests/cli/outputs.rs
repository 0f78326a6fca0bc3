//! No file is destroyed, and no terminal is given commands.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use rstest::rstest;

use crate::support::{Run, Scratch, installed, needs, sy, sy_with_input};

const FILES: [(&str, &str); 7] = [
    ("game.json", r#"{"board": "board.txt", "hider": 3, "seekers": [1], "schedule": "hh"}"#),
    ("board.txt", "1 2\n2 3\n"),
    ("places.txt", "1 0 0\n2 1 0\n3 2 0\n"),
    ("game.log", "hider\n"),
    ("words.txt", "Cuba\nAruba\n"),
    ("f.cnf", "p cnf 1 1\n1 0\n"),
    ("out/results.csv", "instance,winner\ngame,seekers\n"),
];

/// Runs a line of shell in a folder, with `sy` as a command.
fn shell(scratch: &Scratch, line: &str) -> Run {
    let script = format!("sy() {{ \"$SY\" \"$@\"; }}; {line}");
    Run::of(
        Command::new("sh")
            .args(["-c", &script])
            .env("SY", env!("CARGO_BIN_EXE_sy"))
            .current_dir(scratch.path(""))
            .output()
            .unwrap(),
    )
}

#[rstest]
#[case("sy chain words.txt --svg words.txt")]
#[case("sy convert game.json -o ./game.json")]
#[case("sy convert game.json --to csv -o board.txt")]
#[case("sy convert - --to dot -o board.txt < board.txt")]
#[case("ln -s board.txt link.dot; sy convert board.txt -o link.dot")]
#[case("sy solve game.json --certificate board.txt")]
#[case("sy solve game.json --positions places.txt --html places.txt")]
#[case("sy solve game.json --checkpoint new --certificate out/../new")]
#[case("sy compare game.json --svg board.txt")]
#[case("sy draw game.json --log game.log -o game.log")]
#[case("sy export game.json -o game.json")]
#[case("sy from-3sat f.cnf -o f.cnf")]
#[case("sy geo from-qbf f.cnf -o f.cnf")]
#[case("sy bench . --expected out/results.csv --out out")]
#[case("sy split game.json --parts 1 -o jobs > /dev/null; sy merge jobs --certificate jobs/part-1.json")]
fn no_output_replaces_an_input(#[case] line: &str) {
    let scratch = Scratch::new();
    FILES.iter().for_each(|(name, text)| _ = scratch.write(name, text));
    shell(&scratch, line).assert_refused("would overwrite the");
    assert!(FILES.iter().all(|&(name, text)| scratch.read(name) == text));
}

#[rstest]
#[case("-o /dev/stdout >> log")]
#[case("-o /dev/stderr 2>> log")]
#[case("-o /dev/fd/7 7>> log")]
fn an_open_descriptor_is_added_to(#[case] output: &str) {
    let scratch = Scratch::new();
    scratch.write("log", "before\n");
    shell(&scratch, &format!("echo 0 1 | sy convert - --to graph6 {output}")).success();
    assert_eq!(scratch.read("log"), "before\nA_\n");
}

#[rstest]
fn a_file_keeps_its_mode(#[values(0o600, 0o664)] mode: u32) {
    let scratch = Scratch::new();
    let file = scratch.write("fork.json", "old");
    std::fs::set_permissions(&file, PermissionsExt::from_mode(mode)).unwrap();
    sy(&["gen", "fork", "-o", &file]).success();
    assert_eq!(std::fs::metadata(&file).unwrap().permissions().mode() & 0o777, mode);
    assert!(scratch.read("fork.json").contains("edges"));
}

#[rstest]
#[case("gz", "gzip")]
#[case("xz", "xz")]
fn a_name_says_how_a_file_is_compressed(#[case] extension: &str, #[case] program: &str) {
    if installed(program) {
        let line = format!("sy gen fork -o f.json.{extension} && {program} -dc f.json.{extension}");
        assert_eq!(shell(&Scratch::new(), &line).success(), sy(&["gen", "fork"]).success());
    }
}

#[rstest]
fn a_full_standard_output_is_named(
    #[values("convert -", "solve -", "min-seekers -", "draw -", "export - --rounds 1")] command: &str,
) {
    if needs("/dev/full", std::fs::exists("/dev/full").unwrap()) {
        shell(&Scratch::new(), &format!("echo 0 1 | sy {command} > /dev/full"))
            .assert_refused("standard output: No space");
    }
}

#[rstest]
#[case(&["export", "instances/fork.json"])]
#[case(&["from-3sat", "instances/formula.cnf"])]
#[case(&["from-3sat", "instances/formula.cnf", "--explain", "--json"])]
fn a_file_gets_what_would_be_printed(#[case] arguments: &[&str]) {
    let scratch = Scratch::new();
    assert_eq!(sy(&[arguments, &["-o", &scratch.path("out")]].concat()).success(), "");
    assert_eq!(scratch.read("out"), sy(arguments).success());
}

#[rstest]
#[case("convert - --to dot")]
#[case("convert - --to csv")]
#[case("convert - --to json")]
#[case("expand - --format dot")]
#[case("track - /dev/null")]
#[case("solve -")]
#[case("solve - --rule tickets.\u{7}=x")]
#[case("geo solve -")]
fn control_characters_are_spelled_out(#[case] command: &str) {
    let game = r#"{"edges": [["\u001b]0;x\u0007", "\u009b2J"], ["\u009b2J", "c"]], "hider": "any", "seekers": ["c"], "schedule": "ss"}"#;
    let run = sy_with_input(&command.split(' ').collect::<Vec<_>>(), game);
    let shown = run.stdout + &run.stderr;
    assert!(
        shown.contains("\\u") && !shown.contains(|letter: char| letter.is_control() && letter != '\n'),
        "{shown:?}"
    );
}
