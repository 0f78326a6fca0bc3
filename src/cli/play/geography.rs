//! `sy play --geography`. Its log has a line for each move, with the name of the vertex.

use serde_json::{Value, json};

use super::server::Referee;
use crate::cli::typed::{Clock, Typed};
use crate::cli::{Status, console};
use crate::error::{Error, Result, bail};
use crate::files::wording::few;
use crate::geography::{Analysis, Approach, Course, Variant};
use crate::graphs::{Board, Vertex};
use crate::play::log::written;
use crate::view::captions::winner;

/// The most names in a line of the terminal.
const MOST_NAMES: usize = 1000;

pub(super) struct Geography {
    pub board: Board,
    pub start: Vertex,
    pub variant: Variant,
}

#[derive(serde::Deserialize)]
pub(super) struct Question {
    log: Vec<String>,
    /// Whether the log is a user's file, so that an error is to name its line.
    #[serde(default)]
    numbered: bool,
}

/// Plays a line, which may be a name in quotes. A blank line or a comment does nothing.
fn take(course: &mut Course<'_>, line: &str) -> Result<()> {
    let (board, line) = (course.board(), line.trim());
    let name = serde_json::from_str(line).ok().filter(|name: &String| board.find(name).is_some());
    match board.require(name.as_deref().unwrap_or(line)) {
        Err(_) if line.is_empty() || line.starts_with('#') => Ok(()),
        to => course.play(to?),
    }
}

/// A winning move, or else one that is not proved to lose, or else any.
fn choice(analysis: &Analysis) -> Option<Vertex> {
    [Some(true), None, Some(false)].into_iter().find_map(|wins| analysis.moves_that(wins).next())
}

impl Geography {
    fn replay(&self, question: &Question) -> Result<Course<'_>> {
        let mut course = Course::new(&self.board, self.start, self.variant);
        for (line, number) in question.log.iter().zip(1..) {
            take(&mut course, line)
                .map_err(|error| if question.numbered { error.on_line(number) } else { error })?;
        }
        Ok(course)
    }

    /// The user moves first, unless he is `second`.
    pub fn play_in_the_terminal(&self, second: bool, clock: &Clock) -> Result<Status> {
        let (mut course, mut earlier) = (Course::new(&self.board, self.start, self.variant), Vec::new());
        let mut typed = Typed::new(clock);
        self.go_on(&mut course, second, clock)?;
        while let Some(line) = typed.line() {
            let before = course.clone();
            let command = line.as_ref().map_or(String::new(), |line| line.trim().to_lowercase());
            let is_a_name = line.as_ref().is_ok_and(|line| self.board.find(line.trim()).is_some());
            let done = match if is_a_name { "" } else { &command } {
                "quit" | "exit" => break,
                "undo" => earlier
                    .pop()
                    .map(|last| course = last)
                    .ok_or_else(|| Error::new("there is nothing to undo")),
                "hint" => console::print(self.hint(&course.analyse(Approach::Auto, &clock.thought()))),
                _ => line.and_then(|line| take(&mut course, &line)),
            };
            if course.path().len() > before.path().len() {
                earlier.push(before);
            }
            match done {
                Ok(()) => self.go_on(&mut course, second, clock)?,
                Err(error) => typed.refuse(error),
            }
        }
        Ok(typed.status())
    }

    fn listed(&self, vertices: impl IntoIterator<Item = Vertex>) -> String {
        let names: Vec<_> = vertices.into_iter().map(|vertex| written(self.board.name(vertex))).collect();
        few(names.iter().map(AsRef::as_ref), MOST_NAMES)
    }

    fn hint(&self, analysis: &Analysis) -> String {
        match analysis.first_player_wins() {
            Some(true) => format!("Proved: you win by {}.\n", self.listed(analysis.moves_that(Some(true)))),
            Some(false) => "Proved: no move of yours wins against best play.\n".into(),
            None => "Undecided: nothing was proved in the time.\n".into(),
        }
    }

    /// Lets the solver move if it is its turn, and says what can be typed next.
    fn go_on(&self, course: &mut Course<'_>, second: bool, clock: &Clock) -> Result<()> {
        let is_the_solvers = |course: &Course<'_>| course.is_first_to_move() == second;
        if let Some(to) = is_the_solvers(course)
            .then(|| choice(&course.analyse(Approach::Auto, &clock.thought())))
            .flatten()
        {
            course.play(to)?;
            console::print(format_args!("The solver moves to {}.\n", self.listed([to])))?;
        }
        let (token, moves) = (self.listed([course.token()]), course.moves());
        console::print(match (moves.is_empty(), is_the_solvers(course)) {
            (false, _) => format!("The token is on {token}. Your moves: {}\n", self.listed(moves)),
            (true, true) => {
                format!("The solver cannot move from {token}, so you win. Type `undo` or `quit`.\n")
            }
            (true, false) => {
                format!("You cannot move from {token}, so the solver wins. Type `undo` or `quit`.\n")
            }
        })
    }
}

impl Referee for Geography {
    type Question = Question;

    fn state(&self, question: &Question) -> Result<Value> {
        let (course, line) = (self.replay(question)?, |&to: &Vertex| written(self.board.name(to)));
        Ok(json!({
            "log": course.path()[1..].iter().map(line).collect::<Value>(),
            "path": course.path(),
            "moves": course.moves().iter().map(|to| json!({"to": to, "text": line(to)})).collect::<Value>(),
        }))
    }

    fn advice(&self, question: &Question, clock: &Clock) -> Result<Value> {
        let course = self.replay(question)?;
        let analysis = course.analyse(Approach::Auto, &clock.thought());
        let Some(to) = choice(&analysis) else { bail!("the game is over") };
        Ok(json!({
            "winner": winner(course.first_player_wins(&analysis)),
            "winning": analysis.moves_that(Some(true)).collect::<Value>(),
            "lines": [written(self.board.name(to))],
        }))
    }
}
