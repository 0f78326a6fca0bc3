//! The flags, JSON fields and routes of commit 6fbbc2d, as its own binary listed them. Never write
//! those lists anew. Its stored files are opened in `check`, `checkpoint` and `split`.

use serde_json::Value;

use crate::play::Server;
use crate::support::{Scratch, sy};

/// Each line has a subject, a colon, and what that must still have.
fn rows(list: &str) -> impl Iterator<Item = (&str, Vec<&str>)> {
    let rows = list.lines().map(|line| line.split_once(": ").unwrap());
    rows.map(|(subject, items)| (subject, items.split(' ').collect()))
}

/// Whether the value has a path such as `/runs/winner`, through any item of a list.
fn has(value: &Value, path: &[&str]) -> bool {
    match (value, path) {
        (_, []) => true,
        (Value::Array(items), _) => items.iter().any(|item| has(item, path)),
        (_, [field, rest @ ..]) => value.get(field).is_some_and(|inner| has(inner, rest)),
    }
}

#[track_caller]
fn assert_has(value: &Value, fields: &[&str], subject: &str) {
    for field in fields {
        assert!(
            has(value, &field.split('/').skip(1).collect::<Vec<_>>()),
            "{subject} lacks {field}: {value}"
        );
    }
}

#[test]
fn every_command_keeps_its_flags() {
    for (command, flags) in rows(include_str!("../data/released-flags.txt")) {
        let help = sy(&command.split_whitespace().chain(["--help"]).collect::<Vec<_>>()).success();
        let words: Vec<&str> = help.split([' ', '\n', ',', ']', '[']).collect();
        flags.iter().for_each(|flag| assert!(words.contains(flag), "`sy {command}` lacks {flag}"));
    }
}

#[test]
fn every_result_keeps_its_fields() {
    let scratch = Scratch::new();
    scratch.write("games/fork.json", include_str!("../../instances/fork.json"));
    for (command, fields) in rows(include_str!("../data/released-fields.txt")) {
        let words: Vec<_> = command.split(' ').map(|word| word.replace("TMP/", &scratch.path(""))).collect();
        assert_has(&sy(&words.iter().map(String::as_str).collect::<Vec<_>>()).json(), &fields, command);
    }
}

#[test]
fn both_routes_keep_their_fields() {
    let (server, body) =
        (Server::start("instances/small-city.json"), r#"{"side":"seekers","log":["hider taxi"]}"#);
    for (route, fields) in rows(include_str!("../data/released-routes.txt")) {
        let head =
            format!("POST {route} HTTP/1.1\nHost: HOST\nOrigin: http://HOST\nContent-Length: {}", body.len());
        let answer = server.answer(&format!("{head}\n\n{body}"));
        assert_has(&serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).unwrap(), &fields, route);
    }
}
