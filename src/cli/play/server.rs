//! The page's server. It keeps no game: each question brings its whole log, so undo, a reload and a
//! second tab need nothing here. Only what the solver has proved is kept.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;

use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::address::AddressArgs;
use super::http::{self, Request, Response};
use crate::cli::typed::{Clock, POLL};
use crate::cli::{Status, console};
use crate::error::{Result, bail};
use crate::view::page::Identity;

const MOST_CONNECTIONS: usize = 64;

/// The rules and the solver of one kind of game.
pub(super) trait Referee: Send + Sync + 'static {
    type Question: DeserializeOwned;

    /// The position after the question's log, and what can be played there.
    fn state(&self, question: &Self::Question) -> Result<Value>;

    /// A turn for the side to move, after one thought by the clock.
    fn advice(&self, question: &Self::Question, clock: &Clock) -> Result<Value>;
}

struct Server<R> {
    referee: R,
    page: String,
    identity: Identity,
    clock: Clock,
    /// Ends the latest thought. Nobody waits for it once a newer question has come.
    cancel: Mutex<Arc<AtomicBool>>,
}

#[derive(serde::Deserialize)]
struct Addressed<Question> {
    /// The [`Identity::rules`] of the page that asks, which may have outlived its server.
    rules: Option<String>,
    #[serde(flatten)]
    question: Question,
}

/// Serves the page until Ctrl-C.
pub(super) fn serve(
    referee: impl Referee,
    page: String,
    identity: Identity,
    address: &AddressArgs,
    clock: Clock,
) -> Result<Status> {
    let (listener, token) = address.open(&identity)?;
    let server = Arc::new(Server { referee, page, identity, clock: clock.clone(), cancel: Mutex::default() });
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            while Arc::strong_count(&server) > MOST_CONNECTIONS {
                thread::sleep(POLL);
            }
            let (server, token) = (server.clone(), token.clone());
            let _ = thread::Builder::new()
                .spawn(move || http::exchange(stream, token.as_deref(), |request| server.answer(&request)));
        }
    });
    while !clock.is_interrupted() {
        thread::sleep(POLL);
    }
    Ok(Status::Undecided)
}

impl<R: Referee> Server<R> {
    fn answer(&self, request: &Request) -> Response {
        let wants_advice = match (&*request.method, request.path.split('?').next()) {
            ("GET", Some("/")) => {
                return Response { status: "200 OK", kind: "text/html", body: self.page.clone() };
            }
            ("POST", Some("/state")) => false,
            ("POST", Some("/advice")) => true,
            _ => return Response::refusal("404 Not Found", "there is nothing here"),
        };
        let answer = match serde_json::from_slice(&request.body) {
            Ok(addressed) => self.consider(&addressed, wants_advice),
            Err(error) => return Response::malformed(error),
        };
        // An impossible move is an answer for the player, not a failure of the request.
        let answer = answer.unwrap_or_else(|error| json!({"error": error.to_string()}));
        Response { status: "200 OK", kind: "application/json", body: answer.to_string() }
    }

    fn consider(
        &self,
        Addressed { rules, question }: &Addressed<R::Question>,
        wants_advice: bool,
    ) -> Result<Value> {
        if rules.as_ref().is_some_and(|rules| *rules != self.identity.rules) {
            bail!(
                "`sy play` now runs with another board or other rules, which this game does not fit. The game is kept: start `sy play` as before, or reload"
            );
        } else if !wants_advice {
            return self.referee.state(question);
        }
        let (clock, cancel) = self.clock.cancellable();
        std::mem::replace(&mut *self.cancel.lock(), cancel).store(true, SeqCst);
        let advice = self.referee.advice(question, &clock);
        console::clear_progress();
        advice
    }
}
