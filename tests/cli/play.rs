//! `sy play`: in the terminal, and the server behind the page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use crate::support::{root, sy_with_input};

/// A running `sy play`, which ends with the test.
pub struct Server {
    child: Child,
    pub url: String,
}

impl Server {
    pub fn start(instance: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sy"));
        command.current_dir(root()).args(["play", instance]).stdout(Stdio::piped()).stderr(Stdio::null());
        let (mut child, mut url) = (command.spawn().unwrap(), String::new());
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut url).unwrap();
        Self { child, url: url.trim().to_owned() }
    }

    /// The answer to a request, in which `HOST` stands for the server.
    pub fn answer(&self, request: &str) -> String {
        let host = self.url.trim_start_matches("http://").trim_end_matches('/');
        let (mut stream, mut answer) = (TcpStream::connect(host).unwrap(), String::new());
        stream.write_all(request.replace("HOST", host).replace('\n', "\r\n").as_bytes()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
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
