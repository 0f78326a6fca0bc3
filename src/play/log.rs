//! The log of a game, one event a line, as `docs/tracking.md` defines it.
//!
//! Reading checks the form and the names; whether an event can happen is left to the table. What
//! [`write_event`] writes reads back as the same event, whatever the names.

use std::borrow::Cow;

use super::{Destination, Event};
use crate::error::{Error, Result, bail};
use crate::files::json::quoted;
use crate::files::wording::{excerpt, unknown};
use crate::game::{Game, Side, Ticket};
use crate::graphs::{Board, Transport, Vertex};

/// What a line asks for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Line {
    Event(Event),
    Undo,
    /// The hider's next move is the first of two.
    Double,
    /// The game is to be kept in this file.
    Save(String),
    Hint,
    Help,
    Quit,
}

const HIDER: [&str; 8] = ["hider", "mr x", "mr. x", "mr.x", "mrx", "mister x", "x", "h"];
const SEEKERS: [&str; 6] = ["seekers", "seeker", "detectives", "detective", "s", "d"];
const COMMANDS: [(&[&str], Line); 5] = [
    (&["undo"], Line::Undo),
    (&["double move", "double", "2x"], Line::Double),
    (&["hint"], Line::Hint),
    (&["help", "?"], Line::Help),
    (&["quit", "exit"], Line::Quit),
];
/// A name without quotes may hold this many separators.
const MOST_PIECES: usize = 12;

/// Reads one line; a blank line or a comment is `None`. A line with no keyword is a move of `mover`.
pub(crate) fn read_line(text: &str, game: &Game, mover: Option<Side>) -> Result<Option<Line>> {
    let mut words = LineParser { rest: text.trim_start_matches('\u{feff}').trim(), game };
    words.skip_separators();
    if let Some(side) = mover
        && let Ok(event) = words.clone().event(side)
        && !words.is_done()
    {
        return Ok(Some(Line::Event(event)));
    }
    words.skip_numbering();
    if words.is_done() {
        return Ok(None);
    }
    let event = if words.keyword(&HIDER) {
        words.event(Side::Hider)?
    } else if words.keyword(&SEEKERS) {
        words.event(Side::Seekers)?
    } else if words.keyword(&["start"]) {
        words.keyword(&["at", "on"]);
        Event::Start(words.vertex()?)
    } else if words.keyword(&["seen"]) {
        words.keyword(&["at", "on"]);
        Event::Seen(words.vertex()?)
    } else if words.keyword(&["caught"]) {
        words.keyword(&["at", "on"]);
        Event::Caught(words.vertex()?)
    } else if words.keyword(&["save"]) {
        if words.rest.is_empty() {
            bail!("expected the name of a file after `save`");
        }
        return Ok(Some(Line::Save(words.rest.trim_matches('"').into())));
    } else if let Some((_, command)) = COMMANDS.iter().find(|(names, _)| words.keyword(names)) {
        return words.end(Some(command.clone()));
    } else if let Some(side) = mover {
        words.event(side)?
    } else {
        return Err(unknown("event", words.word(), &["hider", "seekers", "start", "seen", "caught", "undo"]));
    };
    words.end(Some(Line::Event(event)))
}

/// Whether a line can pass for a title: it does not read, and opens with nothing like an event's keyword.
pub(crate) fn is_title(text: &str, game: &Game) -> bool {
    let mut words = LineParser { rest: text.trim(), game };
    words.skip_separators();
    words.skip_numbering();
    let word = words.word().to_lowercase();
    let alike = |keyword: &&str| keyword.len() > 3 && strsim::osa_distance(&word, keyword) <= 2;
    let is_event = HIDER.iter().chain(&SEEKERS).chain(&["start"]).any(alike)
        || word == "seen"
        || words.keyword(&HIDER)
        || words.keyword(&SEEKERS)
        || words.ticket().is_some();
    !is_event && word.starts_with(char::is_alphabetic) && read_line(text, game, None).is_err()
}

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ',' | ';' | ':')
}

/// What is left of a line. It never starts with a separator.
#[derive(Clone)]
struct LineParser<'a> {
    rest: &'a str,
    game: &'a Game,
}

impl<'a> LineParser<'a> {
    fn skip_separators(&mut self) {
        self.rest = self.rest.trim_start_matches(is_separator);
    }

    /// Passes over a number in front of the event, such as `3.` or `3)`.
    fn skip_numbering(&mut self) {
        let after = self.rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
        if let Some(event) = after.strip_prefix(['.', ')']).filter(|_| after.len() < self.rest.len()) {
            self.rest = event.trim_start();
        }
    }

    /// Whether nothing but a comment is left.
    fn is_done(&self) -> bool {
        self.rest.is_empty() || (self.rest.starts_with('#') && self.game.board().find(self.word()).is_none())
    }

    fn end<T>(&self, read: T) -> Result<T> {
        if !self.is_done() {
            bail!("expected the end of the line, found `{}`", excerpt(self.rest));
        }
        Ok(read)
    }

    fn word(&self) -> &'a str {
        self.rest.split(is_separator).next().unwrap_or_default()
    }

    fn keyword(&mut self, names: &[&str]) -> bool {
        let after = names.iter().find_map(|name| {
            let (word, after) = self.rest.split_at_checked(name.len())?;
            (word.eq_ignore_ascii_case(name) && after.chars().next().is_none_or(is_separator))
                .then_some(after)
        });
        self.rest = after.unwrap_or(self.rest);
        self.skip_separators();
        after.is_some()
    }

    /// Takes a name that `find` knows: one in quotes, one word, or else the longest run of words.
    /// The separators after it stay.
    fn name<T>(&mut self, find: impl Fn(&str) -> Option<T>) -> Option<T> {
        let rest = self.rest;
        let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
        let in_quotes = strings.next().and_then(|name| Some((find(&name.ok()?)?, strings.byte_offset())));
        let mut ends: Vec<usize> = rest
            .match_indices(is_separator)
            .map(|(end, _)| end)
            .chain([rest.len()])
            .take(MOST_PIECES)
            .collect();
        ends.push(rest.find(char::is_whitespace).unwrap_or(rest.len()));
        let bare = || ends.iter().rev().find_map(|&end| Some((find(&rest[..end])?, end)));
        let (found, end) = in_quotes.or_else(bare)?;
        self.rest = &rest[end..];
        Some(found)
    }

    fn ticket(&mut self) -> Option<Ticket> {
        let game = self.game;
        let ticket = self.name(|name| game.ticket_called(name));
        self.skip_separators();
        ticket
    }

    fn unknown_ticket(&self) -> Error {
        let named = self.game.board().transports().filter(|&by| by != Transport::NONE);
        let known: Vec<_> =
            named.map(|by| self.game.board().transport_name(by)).chain(["black", "pass", "move"]).collect();
        unknown("ticket", self.word(), &known)
    }

    fn goal(&mut self) -> Result<Destination> {
        let board = self.game.board();
        let to = match self.name(|name| board.find(name)) {
            Some(vertex) => vertex,
            None if self.is_done() => bail!("expected a vertex at the end of the line"),
            None => bail!("the board has no vertex {:?}", excerpt(self.word())),
        };
        let has_ticket = self.rest.trim_start().starts_with(':');
        self.skip_separators();
        let ticket = has_ticket.then(|| self.ticket().ok_or_else(|| self.unknown_ticket())).transpose()?;
        Ok(Destination { to, ticket })
    }

    fn vertex(&mut self) -> Result<Vertex> {
        match self.goal()? {
            Destination { to, ticket: None } => Ok(to),
            _ => bail!("the hider's ticket goes before his vertex, as in `hider taxi at 7`"),
        }
    }

    /// The rest of the line as a move of `side`.
    fn event(&mut self, side: Side) -> Result<Event> {
        if side == Side::Seekers {
            let goals = std::iter::from_fn(|| (!self.is_done()).then(|| self.goal()));
            return goals.collect::<Result<_>>().map(Event::Seekers);
        }
        // `B` may spell the bus, but where it is a vertex and stands alone, it is that.
        let (board, word) = (self.game.board(), self.word());
        let is_vertex = Ticket::named(word, board).is_none()
            && board.find(word).is_some()
            && self.rest.split('#').next().is_some_and(|rest| rest.trim_end_matches(is_separator) == word);
        let ticket = if is_vertex { None } else { self.ticket() };
        let announced = self.keyword(&["at", "to", "@"]);
        let at = match (announced || !self.is_done()).then(|| self.vertex()) {
            Some(Err(_))
                if ticket.is_none() && !announced && self.word().starts_with(char::is_alphabetic) =>
            {
                return Err(self.unknown_ticket());
            }
            at => at.transpose()?,
        };
        self.end(Event::Hider { ticket, at })
    }
}

/// A name as a log has it: in quotes if it could be taken for anything else.
pub(crate) fn written(name: &str) -> Cow<'_, str> {
    let odd = |letter: char| is_separator(letter) || letter.is_control() || matches!(letter, '"' | '#');
    if name.is_empty() || name.contains(odd) { quoted(name).to_string().into() } else { name.into() }
}

fn write_ticket(before: char, ticket: Option<Ticket>, board: &Board) -> String {
    let name = ticket.and_then(|ticket| ticket.name(board));
    name.map_or(String::new(), |name| format!("{before}{}", written(name)))
}

pub(crate) fn write_goal(goal: Destination, board: &Board) -> String {
    format!("{}{}", written(board.name(goal.to)), write_ticket(':', goal.ticket, board))
}

pub(crate) fn write_event(event: &Event, board: &Board) -> String {
    let place = |vertex: Vertex| format!(" at {}", written(board.name(vertex)));
    match event {
        Event::Start(at) => format!("start{}", place(*at)),
        Event::Seen(at) => format!("seen{}", place(*at)),
        Event::Caught(at) => format!("caught{}", place(*at)),
        Event::Hider { ticket, at } => {
            format!("hider{}{}", write_ticket(' ', *ticket, board), at.map_or(String::new(), place))
        }
        Event::Seekers(goals) => {
            goals.iter().fold("seekers".into(), |line: String, &goal| line + " " + &write_goal(goal, board))
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::graphs::BoardBuilder;

    fn game() -> Game {
        let mut board = BoardBuilder::default();
        for name in ["1", "2", "at", "taxi", "(0, 1)", "King's Cross", "a:b", "#3", "</script><b>\"&", "\n"] {
            board.vertex(name).unwrap();
        }
        for name in ["taxi", "underground", "night bus"] {
            board.transport(name).unwrap();
        }
        Game::builder(board.build(false), crate::Schedule::showing(1, &[]).unwrap())
            .seekers_at([1])
            .build()
            .unwrap()
    }

    #[rstest]
    #[case("\u{feff}  HIDER  Taxi   AT 2\r", "hider taxi at 2")]
    #[case("3. Mr X: tube to 1 # seen", "hider underground at 1")]
    #[case("hider,night bus,at,King's Cross,,", "hider \"night bus\" at \"King's Cross\"")]
    #[case("x 2", "hider at 2")]
    #[case("Detectives: 1, 2:Taxi;(0, 1)\ta:b:taxi", "seekers 1 2:taxi \"(0, 1)\" \"a:b\":taxi")]
    #[case("seekers #3 1 #4", "seekers \"#3\" 1")]
    fn a_line_as_people_type_it_reads_like_a_clean_one(#[case] typed: &str, #[case] clean: &str) {
        let game = game();
        let Ok(Some(Line::Event(event))) = read_line(typed, &game, None) else { panic!("not an event") };
        assert_eq!(write_event(&event, game.board()), clean);
    }

    #[rstest]
    #[case("hidder taxi", "did you mean `hider`?")]
    #[case("hider taxy", "did you mean `taxi`?")]
    #[case("hider taxi at", "expected a vertex")]
    #[case("hider at 1 2", "expected the end of the line")]
    #[case("seekers 1 9", "no vertex \"9\"")]
    #[case("seekers 1:cab", "unknown ticket `cab`")]
    fn a_slip_is_named(#[case] typed: &str, #[case] cause: &str) {
        let error = read_line(typed, &game(), None).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }

    #[test]
    fn every_name_reads_back() {
        let game = game();
        let board = game.board();
        let tickets = board.transports().map(|by| Some(Ticket::Ride(by))).chain([None, Some(Ticket::Pass)]);
        for (ticket, to) in tickets.flat_map(|ticket| board.vertices().map(move |to| (ticket, to))) {
            let goals = vec![Destination { to, ticket }; 2];
            for event in [
                Event::Start(to),
                Event::Seen(to),
                Event::Caught(to),
                Event::Hider { ticket, at: Some(to) },
                Event::Seekers(goals),
            ] {
                let line = write_event(&event, board);
                assert_eq!(read_line(&line, &game, None), Ok(Some(Line::Event(event))), "{line}");
            }
        }
    }
}
