//! `sy play`: in the terminal, and the server behind the page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::support::{root, sy, sy_with_input};

/// A running `sy play`, which ends with the test.
pub struct Server {
    child: Child,
    pub url: String,
}

impl Server {
    pub fn start(arguments: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sy"));
        command
            .current_dir(root())
            .arg("play")
            .args(arguments.split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let (mut child, mut url) = (command.spawn().unwrap(), String::new());
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut url).unwrap();
        Self { child, url: url.trim().to_owned() }
    }

    /// The answer to a request, in which `HOST` stands for the server.
    pub fn answer(&self, request: &str) -> String {
        let host = self.url.trim_start_matches("http://").split('/').next().unwrap();
        let (mut stream, mut answer) = (TcpStream::connect(host).unwrap(), String::new());
        stream.write_all(request.replace("HOST", host).replace('\n', "\r\n").as_bytes()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    }

    fn ask(&self, route: &str, question: &Value) -> Value {
        let head = format!(
            "POST {route} HTTP/1.1\nHost: HOST\nOrigin: http://HOST\nContent-Length: {}",
            question.to_string().len()
        );
        serde_json::from_str(self.answer(&format!("{head}\n\n{question}")).split_once("\r\n\r\n").unwrap().1)
            .unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn the_server_answers_only_its_own_page() {
    let server = Server::start("instances/fork.json");
    assert!(server.url.starts_with("http://127.0.0.1:"), "{}", server.url);
    let post = |headers: &str| {
        format!("POST /state HTTP/1.1\nHost: HOST\n{headers}\n\n{{\"side\":\"hider\",\"log\":[]}}")
    };
    let long_header = format!("GET / HTTP/1.1\nHost: HOST\nCookie: {}\n\n", "a".repeat(100_000));
    let cases = [
        ("GET / HTTP/1.1\nHost: HOST\n\n".to_owned(), "200"),
        ("GET / HTTP/1.1\nHost: localhost.example\n\n".to_owned(), "403"),
        ("GET / HTTP/1.0\n\n".to_owned(), "403"),
        ("GET /Cargo.toml HTTP/1.1\nHost: HOST\n\n".to_owned(), "404"),
        ("GET /../instances/fork.json HTTP/1.1\nHost: HOST\n\n".to_owned(), "404"),
        ("nonsense\0\n\n".to_owned(), "400"),
        (long_header, "431"),
        (post("Origin: http://other.example\nContent-Length: 25"), "403"),
        (post("Content-Length: 25"), "403"),
        (post("Origin: http://HOST\nContent-Length: 99999999999999999999"), "413"),
        (post("Origin: http://HOST\nTransfer-Encoding: chunked"), "411"),
        (post("Origin: http://HOST\nContent-Length: 9"), "400"),
        (post("Origin: http://HOST\nContent-Length: 25"), "200"),
    ];
    for (request, status) in cases {
        assert_eq!(&server.answer(&request)[9..12], status, "{request:.200}");
    }
}

#[test]
fn a_request_without_the_token_gets_nothing() {
    let [server, other] = [(); 2].map(|()| Server::start("instances/fork.json --listen 127.0.0.1:0"));
    let [token, wrong] = [&server, &other].map(|server| server.url.split('/').nth(3).unwrap());
    assert!(token.len() == 32 && token != wrong, "{}", server.url);
    let get = |path: &str| format!("GET {path} HTTP/1.1\nHost: table.example\n\n");
    let post = |path: &str, origin: &str| {
        format!(
            "POST {path} HTTP/1.1\nHost: HOST\nOrigin: {origin}\nContent-Length: 25\n\n{{\"side\":\"hider\",\"log\":[]}}"
        )
    };
    let strangers =
        ["/", "/state", &format!("/{wrong}/"), &format!("/{}/", &token[..31]), &format!("/?{token}")]
            .map(get);
    for request in strangers.into_iter().chain([
        post("/state", "http://HOST"),
        post("/advice", "http://HOST"),
        "nonsense\0\n\n".into(),
    ]) {
        let answer = server.answer(&request);
        assert!(answer.starts_with("HTTP/1.1 404") && answer.ends_with("\r\n\r\n"), "{request}: {answer}");
    }
    let state = format!("/{token}/state");
    let requests =
        [get(&format!("/{token}/")), post(&state, "http://HOST"), post(&state, "http://other.example")];
    assert_eq!(requests.map(|request| server.answer(&request)[9..12].to_owned()), ["200", "200", "403"]);
    sy(&["play", "instances/fork.json", "--listen", "phone"]).assert_refused("expected an IP address");
}

#[test]
fn a_board_comes_back_on_its_port() {
    let first = Server::start("instances/bobby.json").url.clone();
    assert_eq!(Server::start("instances/bobby.json --rounds 3").url, first);
}

#[test]
fn the_first_line_of_a_log_replaces_the_deal() {
    let server = Server::start("instances/city.json --rules printed --hider 35 --seekers-at 13");
    assert!(server.ask("/state", &json!({"side": "seekers", "log": ["seekers 13 26"]}))["error"].is_string());
    let scratch = crate::support::Scratch::new();
    let map =
        scratch.write("map.graphml", sy(&["convert", "instances/city.json", "--to", "graphml"]).success());
    let server = Server::start(&format!("{map} --rules printed"));
    let counts = |question: Value| {
        let position = &server.ask("/state", &question)["position"];
        ["seekers", "possible"].map(|field| position[field].as_array().unwrap().len())
    };
    assert_eq!(counts(json!({"side": "seekers", "log": []})), [5, 13]);
    assert_eq!(counts(json!({"side": "seekers", "log": ["seekers 13 26"]})), [2, 13]);
    assert_eq!(counts(json!({"side": "seekers", "log": ["seekers 13 26"], "tracking": true})), [2, 197]);
}

#[test]
fn geography_is_suggested_and_played() {
    let suggested = sy(&["play", "instances/geography.json", "--terminal"]).stderr;
    assert!(suggested.contains("add --geography"), "{suggested}");
    let game = terminal("instances/geography.json --geography", "hint, 3, undo, 2, 5, 9");
    assert!(game.contains("Proved: you win by 2.") && game.contains("so the solver wins"), "{game}");
    assert!(game.ends_with("so you win. Type `undo` or `quit`.\n"), "{game}");
    assert!(
        terminal("instances/geography.json --geography --second", "").starts_with("The solver moves to 2.")
    );
}

fn terminal(arguments: &str, moves: &str) -> String {
    let arguments: Vec<_> = ["play", "--terminal"].into_iter().chain(arguments.split(' ')).collect();
    sy_with_input(&arguments, moves.replace(", ", "\n")).success()
}

#[test]
fn the_solvers_seeker_catches_the_hider_on_the_fork() {
    let game = terminal("instances/fork.json", "1, 2a, undo, 2b, 3b, 4b, 3b");
    assert!(game.ends_with("The hider is caught in round 5.\nType `undo` or `quit`.\n"), "{game}");
}

#[test]
fn the_solvers_hider_exploits_one_mistake() {
    let game = terminal("instances/fork.json --side=seekers", "hint, -1, -2");
    assert!(game.contains("Advice (proved): seekers -1"), "{game}");
    assert!(game.lines().rev().nth(1).unwrap().starts_with("Proved: no capture is certain"), "{game}");
}

#[test]
fn the_solver_waits_for_the_second_half_of_a_double_move() {
    let game = terminal("instances/double-move.json", "double, 1, 2a");
    let events: Vec<_> = game.lines().filter(|line| line.starts_with("Round")).collect();
    assert_eq!(events[1..], ["Round 1: hider at 1", "Round 2: hider at 2a", "Round 2: seekers -1"]);
}
