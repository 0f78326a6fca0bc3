//! A game in progress, with undo: what `sy track`, the terminal game and the page all play on.
//!
//! Every moment on a table is legal, and an event that is refused changes nothing. A moment holds
//! what the seekers know, and the part of their belief that agrees with what the hider has told the
//! table in private.

mod adviser;
mod hider;
pub(crate) mod log;
mod seekers;
pub(crate) mod story;
#[cfg(test)]
mod tests;

pub(crate) use adviser::{Advice, Adviser};

use crate::error::{Result, bail};
use crate::game::{Game, Position, Round, Side, Start, Ticket};
use crate::graphs::Vertex;

/// One line of a log.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Event {
    /// Where the hider starts, which only he knows.
    Start(Vertex),
    /// One move of the hider. A second in a row makes a double move.
    Hider { ticket: Option<Ticket>, at: Option<Vertex> },
    /// The seekers' turn, or their choice of start, in the instance's order.
    Seekers(Vec<Destination>),
}

/// Where one seeker goes. The ticket may be left out where it makes no difference.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Destination {
    pub to: Vertex,
    pub ticket: Option<Ticket>,
}

/// How a game ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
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
}

impl Moment {
    fn public(position: Position) -> Self {
        Self { event: None, whereabouts: position.belief.clone(), position, doubled: false }
    }

    /// The position as the keeper of the log knows it.
    fn private(&self) -> Position {
        Position { belief: self.whereabouts.clone(), ..self.position.clone() }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Tracker<'g> {
    game: &'g Game,
    side: Side,
    /// Never empty.
    moments: Vec<Moment>,
}

impl<'g> Tracker<'g> {
    /// The start of a game whose log `side` keeps. Only the hider's log may hold his secrets.
    pub fn new(game: &'g Game, side: Side) -> Self {
        let position = match game.start() {
            Start::Fixed(team) => game.opening(team.clone()),
            Start::Chosen { count: 0, .. } => game.opening(Default::default()),
            Start::Chosen { .. } => game.before_the_start(),
        };
        Self { game, side, moments: vec![Moment::public(position)] }
    }

    pub fn game(&self) -> &'g Game {
        self.game
    }

    pub fn side(&self) -> Side {
        self.side
    }

    pub fn now(&self) -> &Moment {
        &self.moments[self.moments.len() - 1]
    }

    /// Where the hider stands or was caught, if his own log says.
    pub fn hider_at(&self) -> Option<Vertex> {
        let known = self.moments.iter().rev().find(|moment| !moment.whereabouts.is_empty())?;
        (self.side == Side::Hider && known.whereabouts.len() == 1).then(|| known.whereabouts[0])
    }

    pub fn ending(&self) -> Option<Ending> {
        let now = self.now();
        let round = now.position.round;
        if now.position.to_move == Side::Seekers {
            None
        } else if now.whereabouts.is_empty() {
            Some(Ending::Caught(round))
        } else if !self.game.schedule().reaches(round + 1) {
            Some(Ending::Escaped)
        } else {
            self.game.hider_moves(&now.private()).is_empty().then_some(Ending::Trapped(round + 1))
        }
    }

    /// Whose turn it is, unless the game is over. The hider may still make his move a double one.
    pub fn to_move(&self) -> Option<Side> {
        self.ending().is_none().then_some(self.now().position.to_move)
    }

    /// Whether the seekers have yet to choose where they start.
    pub fn seekers_must_start(&self) -> bool {
        let position = &self.now().position;
        position.round == 0 && position.to_move == Side::Seekers
    }

    /// Whether the hider keeps the log, and has yet to say which of several starts is his.
    pub fn hider_may_start(&self) -> bool {
        let now = self.now();
        self.side == Side::Hider
            && (now.position.round, self.to_move()) == (0, Some(Side::Hider))
            && now.whereabouts.len() > 1
    }

    /// Plays an event, or says why it cannot have happened.
    pub fn play(&mut self, event: Event) -> Result<()> {
        match self.ending() {
            Some(Ending::Caught(round)) => bail!("the game is over: the hider was caught in round {round}"),
            Some(Ending::Trapped(round)) => bail!("the game is over: the hider has no move in round {round}"),
            Some(Ending::Escaped) => {
                bail!("the game is over: round {} was the last", self.now().position.round)
            }
            None => {}
        }
        let next = match &event {
            Event::Seekers(goals) => self.after_seekers(goals)?,
            _ if self.seekers_must_start() => {
                bail!("the seekers choose where to start, so the log begins with a `seekers` line")
            }
            &Event::Start(at) => self.after_start(at)?,
            &Event::Hider { ticket, at } => self.after_hider(ticket, at)?,
        };
        self.moments.push(Moment { event: Some(event), ..next });
        Ok(())
    }

    /// Takes the latest event back.
    pub fn undo(&mut self) -> Result<()> {
        if self.moments.len() == 1 {
            bail!("there is nothing to undo");
        }
        self.moments.pop();
        Ok(())
    }

    /// Takes back the latest turn of the log's keeper, and the reply to it.
    pub fn undo_turn(&mut self) -> Result<()> {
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
