//! The page's server. It keeps no game: each question brings its whole log, so undo, a reload and a
//! second tab need nothing here. Only what the solver has proved is kept.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;

use parking_lot::Mutex;
use serde_json::{Value, json};

use super::http::{self, Request, Response};
use crate::cli::typed::{Clock, POLL};
use crate::cli::{Status, console};
use crate::error::{Error, Result, bail};
use crate::game::{Game, Side};
use crate::play::log::{self, Line};
use crate::play::{Adviser, Tracker};
use crate::view::page;

const MOST_CONNECTIONS: usize = 64;

struct Server {
    game: Game,
    page: String,
    clock: Clock,
    adviser: Mutex<Adviser>,
    /// Ends the latest thought. Nobody waits for it once a newer question has come.
    cancel: Mutex<Arc<AtomicBool>>,
}

#[derive(serde::Deserialize)]
struct Question {
    /// Who keeps the log.
    side: Side,
    log: Vec<String>,
}

/// Serves the page until Ctrl-C.
pub(super) fn serve(game: Game, page: String, adviser: Adviser, port: u16, clock: Clock) -> Result<Status> {
    let failed = |error: std::io::Error| Error::new(format!("cannot serve on port {port}: {error}"));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(failed)?;
    console::print(format_args!("http://{}/\n", listener.local_addr().map_err(failed)?))?;
    console::notes(["open that address in a browser; Ctrl-C ends the server"]);
    let server = Arc::new(Server {
        game,
        page,
        clock: clock.clone(),
        adviser: Mutex::new(adviser),
        cancel: Mutex::default(),
    });
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            while Arc::strong_count(&server) > MOST_CONNECTIONS {
                thread::sleep(POLL);
            }
            let server = server.clone();
            let _ = thread::Builder::new()
                .spawn(move || http::exchange(stream, |request| server.answer(&request)));
        }
    });
    while !clock.is_interrupted() {
        thread::sleep(POLL);
    }
    Ok(Status::Undecided)
}

impl Server {
    fn answer(&self, request: &Request) -> Response {
        let wants_advice = match (&*request.method, request.path.split('?').next()) {
            ("GET", Some("/")) => {
                return Response { status: "200 OK", kind: "text/html", body: self.page.clone() };
            }
            ("POST", Some("/state")) => false,
            ("POST", Some("/advice")) => true,
            _ => return Response::refusal("404 Not Found", "there is nothing here"),
        };
        let question = match serde_json::from_slice(&request.body) {
            Ok(question) => question,
            Err(error) => return Response::malformed(error),
        };
        let answer = self.replay(&question).and_then(|(tracker, log)| {
            if wants_advice { self.advise(&tracker) } else { Ok(page::state(&tracker, &log)) }
        });
        // An impossible move is an answer for the player, not a failure of the request.
        let answer = answer.unwrap_or_else(|error| json!({"error": error.to_string()}));
        Response { status: "200 OK", kind: "application/json", body: answer.to_string() }
    }

    /// The table after a log, and the log as we would write it.
    fn replay(&self, question: &Question) -> Result<(Tracker<'_>, Vec<String>)> {
        let (mut tracker, mut lines) = (Tracker::new(&self.game, question.side), Vec::new());
        for line in &question.log {
            let Some(Line::Event(event)) = log::read_line(line, &self.game, None)? else {
                bail!("expected a line that begins with `hider`, `seekers`, `start` or `seen`");
            };
            lines.push(log::write_event(&event, self.game.board()));
            tracker.play(event)?;
        }
        Ok((tracker, lines))
    }

    fn advise(&self, tracker: &Tracker<'_>) -> Result<Value> {
        if tracker.ending().is_some() {
            bail!("the game is over");
        }
        let (clock, cancel) = self.clock.cancellable();
        std::mem::replace(&mut *self.cancel.lock(), cancel).store(true, SeqCst);
        let mut adviser = self.adviser.lock();
        let advice = adviser.advise(tracker, &clock.thought());
        console::clear_progress();
        match advice {
            Ok(advice) => Ok(page::advice(self.game.board(), &advice)),
            Err(stop) => bail!("the solver found no move: {stop}"),
        }
    }
}
