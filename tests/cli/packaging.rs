//! What an installed `sy` offers with no checkout beside it.

use std::path::Path;

use rstest::rstest;

use crate::support::{Scratch, files_under, root, sy, sy_with_input};

#[test]
fn the_examples_are_the_shipped_files() {
    let scratch = Scratch::new();
    sy(&["examples", "--into", &scratch.path("all")]).success();
    let contents = |folder: &Path| -> Vec<_> {
        let entry =
            |path: &Path| (path.strip_prefix(folder).unwrap().to_owned(), std::fs::read(path).unwrap());
        files_under(folder).iter().map(|path| entry(path)).collect()
    };
    let (written, shipped) = (contents(scratch.path("all").as_ref()), contents(&root().join("instances")));
    let missing: Vec<_> = shipped.iter().filter(|file| !written.contains(file)).map(|file| &file.0).collect();
    assert!(missing.is_empty(), "src/cli/examples.rs does not list {missing:?}");
}

#[test]
fn each_example_is_read_by_the_command_that_the_list_names() {
    for example in sy(&["examples", "--json"]).json()["examples"].as_array().unwrap() {
        let field = |key: &str| example[key].as_str().unwrap();
        assert_ne!(field("about"), "", "{example}");
        let text = sy(&["examples", field("name")]).success();
        let command: Vec<&str> = field("command").split(' ').chain(["-"]).collect();
        assert_ne!(sy_with_input(&command, text).success(), "", "{example}");
    }
}

#[test]
fn an_example_is_found_by_its_file_name_and_a_slip_gets_a_hint() {
    assert_eq!(sy(&["examples", "Fork.json"]).success(), include_str!("../../instances/fork.json"));
    sy(&["examples", "frok"]).assert_refused("did you mean `fork`?");
}

#[test]
fn saving_the_examples_spares_a_file_of_the_users() {
    let scratch = Scratch::new();
    scratch.write("parity.json", "mine");
    sy(&["examples", "--into", &scratch.path("")]).assert_refused("parity.json: a different file");
    assert_eq!(
        (scratch.read("parity.json").as_str(), files_under(scratch.path("").as_ref()).len()),
        ("mine", 1)
    );
}

#[rstest]
fn completions_know_the_commands_and_flags(#[values("bash", "zsh", "fish", "powershell")] shell: &str) {
    let script = sy(&["completions", shell]).success();
    assert!(script.contains("from-qbf") && script.contains("time-limit"));
}

#[test]
fn each_command_has_a_manual_page() {
    let scratch = Scratch::new();
    sy(&["man", "--into", &scratch.path("man1")]).success();
    assert_eq!(scratch.read("man1/sy.1"), sy(&["man"]).success());
    assert_eq!(scratch.read("man1/sy-geo-solve.1"), sy(&["man", "geo", "solve"]).success());
    assert!(scratch.read("man1/sy-solve.1").contains(r"\-\-certificate"));
    sy(&["man", "slove"]).assert_refused("did you mean `solve`?");
}

#[test]
fn no_color_turns_colour_off_even_where_it_is_forced() {
    let is_coloured = |no_color: &str| {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_sy"));
        command.arg("--help").env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color);
        command.output().unwrap().stdout.contains(&0x1b)
    };
    assert_eq!((is_coloured(""), is_coloured("1")), (true, false));
}
