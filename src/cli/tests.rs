use clap::{Command, CommandFactory, Parser};

use super::Cli;

fn with_descendants(command: &Command) -> Vec<&Command> {
    [command].into_iter().chain(command.get_subcommands().flat_map(with_descendants)).collect()
}

/// The calls of `sy` in the indented lines under "Example", without their redirections.
fn examples(command: &Command) -> Vec<Vec<String>> {
    let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let listing = help.split_once("Example").map_or("", |(_, listing)| listing).replace("\\\n", " ");
    let mut calls = Vec::new();
    for line in listing.lines().filter(|line| line.starts_with("  ")) {
        let words = shell_words::split(&line.replace("; ", " ; ")).expect(line);
        let stages = words.split(|word| ["|", "&&", ";", ">", "<"].contains(&word.as_str()));
        calls.extend(stages.filter(|stage| stage.first().is_some_and(|word| word == "sy")).map(Vec::from));
    }
    calls
}

#[test]
fn the_flags_are_consistent() {
    Cli::command().debug_assert();
}

#[test]
fn every_command_has_a_summary_and_an_example_that_parses() {
    let mut faults = Vec::new();
    for command in with_descendants(&Cli::command()) {
        let (name, calls) = (command.get_name(), examples(command));
        if command.get_about().is_none() || !calls.iter().flatten().any(|word| word == name) {
            faults.push(format!("`{name}` lacks a summary or an example"));
        }
        let refusal = |call: &Vec<String>| Some(format!("{call:?}: {}", Cli::try_parse_from(call).err()?));
        faults.extend(calls.iter().filter_map(refusal));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
