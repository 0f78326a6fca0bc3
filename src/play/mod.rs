//! A game in progress: following one at the table, and playing a proved strategy.
//!
//! Every moment of a [`Tracker`] is legal, and an event that is refused changes nothing. A moment holds
//! what the seekers know, and the part of their belief that agrees with what the hider has told the
//! tracker in private.

mod adviser;
mod guess;
mod habits;
mod hider;
mod likely;
pub(crate) mod log;
mod seekers;
mod sight;
mod simulation;
mod steps;
pub(crate) mod story;
mod strategy;
#[cfg(test)]
mod tests;
mod threat;

pub use strategy::Strategy;

pub(crate) use adviser::{Advice, Adviser, Effect, Mix};
pub(crate) use steps::Taken;

use std::sync::OnceLock;

use crate::error::{ErrorKind, Result, bail};
use crate::game::{Game, Position, Round, Scope, Side, Sighting, Ticket};
use crate::graphs::Vertex;
use likely::Estimate;

/// Fails unless a log has words for all that happens in the game.
pub(crate) fn ensure_playable(game: &Game) -> Result<()> {
    Scope::PUBLISHED.ensure(game, "a game in progress")
}

/// One line of a log.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// Where the hider starts, which only he knows.
    Start(Vertex),
    /// One move of the hider. A second in a row makes a double move.
    Hider {
        /// His ticket, if it is seen or he tells it.
        ticket: Option<Ticket>,
        /// Where he ends, if he is shown or he tells it.
        at: Option<Vertex>,
    },
    /// Under `sight`, where the seekers see him after their turn or their start. Without it, they do not.
    Seen(Vertex),
    /// The seekers' turn, or their choice of start, in the instance's order.
    Seekers(Vec<Destination>),
    /// A seeker has landed on the hider here: in the turn just given, or in one that so ends unfinished.
    Caught(Vertex),
}

/// Where one seeker goes. The ticket may be left out where it makes no difference.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Destination {
    /// Its vertex afterwards.
    pub to: Vertex,
    /// The transport that it rides, or a pass.
    pub ticket: Option<Ticket>,
}

/// How a game ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The hider is caught in this round.
    Caught(Round),
    /// The hider has no legal move in this round.
    Trapped(Round),
    /// The last round is over.
    Escaped,
}

#[derive(Debug, Clone)]
pub(crate) struct Moment {
    /// The event that led here; `None` at the start.
    pub event: Option<Event>,
    /// What the seekers know, with the team in the instance's order.
    pub position: Position,
    /// Where the hider can be by all that the log says, sorted: a part of the belief.
    pub whereabouts: Vec<Vertex>,
    /// Whether the event was the second half of a double move.
    doubled: bool,
    /// What the seekers saw of the event, if it was a move of the hider.
    pub seen: Option<Sighting>,
    /// Where he was in sight before that move, if it began his turn.
    pub glimpse: Option<Vertex>,
    estimate: OnceLock<Estimate>,
}

impl Moment {
    fn public(position: Position) -> Self {
        Self::knowing(position.belief.clone(), position)
    }

    fn knowing(whereabouts: Vec<Vertex>, position: Position) -> Self {
        let (event, seen, glimpse) = (None, None, None);
        Self { event, whereabouts, position, doubled: false, seen, glimpse, estimate: OnceLock::new() }
    }

    /// The position as the keeper of the log knows it.
    fn private(&self) -> Position {
        Position { belief: self.whereabouts.clone(), ..self.position.clone() }
    }
}

/// Follows a game in progress, and knows where the hider can be.
///
/// ```
/// let game = sy::families::fork(3, 5)?;
/// let mut tracker = sy::play::Tracker::new(&game, sy::Side::Seekers);
/// for line in ["hider", "seekers -1", "hider"] {
///     tracker.play_line(line)?;
/// }
/// let possible: Vec<_> = tracker.position().belief().iter().map(|&at| game.board().name(at)).collect();
/// assert_eq!(possible, ["0", "2a", "2b"]);
/// assert_eq!(tracker.play_line("seekers 4a").unwrap_err().kind(), sy::ErrorKind::IllegalMove);
/// # Ok::<(), sy::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Tracker<'g> {
    game: &'g Game,
    side: Side,
    /// Never empty.
    moments: Vec<Moment>,
}

impl<'g> Tracker<'g> {
    /// The start of a game whose log `side` keeps. Only the hider's log may hold his secrets.
    pub fn new(game: &'g Game, side: Side) -> Self {
        Self { game, side, moments: vec![Moment::public(game.first_position())] }
    }

    pub(crate) fn game(&self) -> &'g Game {
        self.game
    }

    pub(crate) fn side(&self) -> Side {
        self.side
    }

    pub(crate) fn now(&self) -> &Moment {
        &self.moments[self.moments.len() - 1]
    }

    pub(crate) fn moments(&self) -> &[Moment] {
        &self.moments
    }

    /// The events so far, less those that were taken back.
    pub(crate) fn events(&self) -> impl Iterator<Item = &Event> {
        self.moments.iter().filter_map(|moment| moment.event.as_ref())
    }

    /// Where the hider stands or was caught, if his own log says.
    pub(crate) fn hider_at(&self) -> Option<Vertex> {
        let known = self.moments.iter().rev().find(|moment| !moment.whereabouts.is_empty())?;
        (self.side == Side::Hider && known.whereabouts.len() == 1).then(|| known.whereabouts[0])
    }

    /// How the game has ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        let now = self.now();
        let round = now.position.round;
        if now.position.to_move == Side::Seekers {
            None
        } else if now.whereabouts.is_empty() {
            Some(Ending::Caught(round))
        } else if !self.game.goes_on(&now.position) {
            Some(Ending::Escaped)
        } else {
            (!self.game.hider_can_move(&now.private())).then_some(Ending::Trapped(round + 1))
        }
    }

    /// Whose turn it is, unless the game is over. The hider may still make his move a double one.
    pub fn to_move(&self) -> Option<Side> {
        self.ending().is_none().then_some(self.now().position.to_move)
    }

    /// Whether the seekers have yet to choose where they start.
    pub(crate) fn seekers_must_start(&self) -> bool {
        let position = &self.now().position;
        position.round == 0 && position.to_move == Side::Seekers
    }

    /// Whether the hider keeps the log, and has yet to say which of several starts is his.
    pub(crate) fn hider_may_start(&self) -> bool {
        let now = self.now();
        self.side == Side::Hider
            && (now.position.round, self.to_move()) == (0, Some(Side::Hider))
            && now.whereabouts.len() > 1
    }

    /// What the seekers know now, with the team in the instance's order.
    pub fn position(&self) -> &Position {
        &self.now().position
    }

    /// Plays a line of a log, such as `hider taxi at 7`, `seekers 1 2:bus` or `undo`. A blank line or a
    /// comment does nothing.
    ///
    /// # Errors
    /// If the line is no event, or as for [`Tracker::play`].
    pub fn play_line(&mut self, text: &str) -> Result<()> {
        self.take(text).map(drop)
    }

    /// Reads a line, and plays it if it is an event or an undo.
    pub(crate) fn take(&mut self, text: &str) -> Result<Option<log::Line>> {
        let line = log::read_line(text, self.game, None)?;
        match &line {
            Some(log::Line::Event(event)) => self.play(event.clone())?,
            Some(log::Line::Undo) => self.undo()?,
            _ => {}
        }
        Ok(line)
    }

    /// Plays an event.
    ///
    /// # Errors
    /// An [`IllegalMove`](ErrorKind::IllegalMove) that says why it cannot have happened. Nothing changes.
    pub fn play(&mut self, event: Event) -> Result<()> {
        ensure_playable(self.game)?;
        let next = self.after(&event).map_err(|error| error.of_kind(ErrorKind::IllegalMove))?;
        self.moments.push(Moment { event: Some(event), ..next });
        Ok(())
    }

    fn after(&self, event: &Event) -> Result<Moment> {
        let board = self.game.board();
        let fits = |at: Option<Vertex>, ticket: Option<Ticket>| {
            at.is_none_or(|at| (at as usize) < board.len())
                && !matches!(ticket, Some(Ticket::Ride(by)) if board.transports().all(|known| known != by))
        };
        let on_board = match event {
            &(Event::Start(at) | Event::Seen(at) | Event::Caught(at)) => fits(Some(at), None),
            &Event::Hider { ticket, at } => fits(at, ticket),
            Event::Seekers(goals) => goals.iter().all(|goal| fits(Some(goal.to), goal.ticket)),
        };
        if !on_board {
            bail!("the event has a vertex or a transport that the board lacks");
        }
        match self.ending() {
            // A capture in the seekers' last turn is told after it.
            _ if matches!(event, Event::Caught(at) if self.searched().contains(at)) => {}
            Some(Ending::Caught(round)) => bail!("the game is over: the hider was caught in round {round}"),
            Some(Ending::Trapped(round)) => bail!("the game is over: the hider has no move in round {round}"),
            Some(Ending::Escaped) => {
                bail!("the game is over: round {} was the last", self.now().position.round)
            }
            None => {}
        }
        match event {
            Event::Seekers(goals) => self.after_seekers(goals),
            _ if self.seekers_must_start() => {
                bail!("the seekers choose where to start, so the log begins with a `seekers` line")
            }
            &Event::Start(at) => self.after_start(at),
            &Event::Caught(at) => self.after_a_capture(at),
            &Event::Seen(at) => self.after_a_glimpse(at),
            &Event::Hider { ticket, at } => self.after_hider(ticket, at),
        }
    }

    /// Takes the latest event back.
    ///
    /// # Errors
    /// If there is none.
    pub fn undo(&mut self) -> Result<()> {
        if self.moments.len() == 1 {
            bail!("there is nothing to undo");
        }
        self.moments.pop();
        Ok(())
    }

    /// Takes back the latest turn of the log's keeper, and the reply to it.
    pub(crate) fn undo_turn(&mut self) -> Result<()> {
        let own = |moment: &Moment| {
            let by_seekers = |event| matches!(event, &Event::Seekers(_));
            !moment.doubled
                && moment
                    .event
                    .as_ref()
                    .is_some_and(|event| by_seekers(event) == (self.side == Side::Seekers))
        };
        let Some(turn) = self.moments.iter().rposition(own) else { bail!("there is nothing to undo") };
        self.moments.truncate(turn);
        Ok(())
    }
}
