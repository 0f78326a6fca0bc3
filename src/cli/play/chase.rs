//! The server's answers about a game of Scotland Yard.

use parking_lot::Mutex;
use serde_json::Value;

use super::server::Referee;
use crate::cli::cards;
use crate::cli::log_file::{Lines, numbered_lines, remove_title};
use crate::cli::typed::Clock;
use crate::error::{Error, Result, bail};
use crate::game::{Game, HiderStart, SeekerStart, Setup, Side};
use crate::play::log::{self, Line};
use crate::play::{Adviser, Event, Taken, Tracker};
use crate::view::answers;

pub(super) struct Chase {
    game: Game,
    dealt: cards::Dealt,
    /// With the game that it has thought about.
    adviser: Mutex<(Adviser, Variation)>,
}

/// How a question's game differs from the server's: by the line that gives the team, and by a hider who may start anywhere.
type Variation = (Option<String>, bool);

#[derive(serde::Deserialize)]
pub(super) struct Question {
    /// Who keeps the log.
    side: Side,
    log: Vec<String>,
    /// Whether the log is a user's file, so that an error is to name its line.
    #[serde(default)]
    numbered: bool,
    /// Whether the game is one at a real table, whose cards may be of any edition.
    #[serde(default)]
    tracking: bool,
    /// The steps so far of the seekers' turn: the seeker, and its word in a line.
    #[serde(default)]
    steps: Vec<(usize, String)>,
    /// What the user has typed as a move of this side, to be played after the log.
    typed: Option<(Side, String)>,
    /// Differs from game to game, and so the solver's choices do.
    #[serde(default)]
    luck: u64,
}

impl Chase {
    pub fn new(game: Game, dealt: cards::Dealt, adviser: Adviser) -> Self {
        Self { game, dealt, adviser: Mutex::new((adviser, Variation::default())) }
    }

    /// The game that a question is about, and the lines that are left of its log.
    fn game_of(&self, question: &Question) -> Result<(Game, Variation, Lines)> {
        let mut lines = numbered_lines(question.log.iter().map(String::as_str), &self.game);
        if question.numbered {
            remove_title(&mut lines, &self.game);
        }
        let (mut setup, board) = (self.game.setup().clone(), self.game.board());
        let mut variation = (None, question.tracking && self.dealt.hider);
        if let Some((_, first)) = lines.first().filter(|_| self.dealt.team)
            && let Some(Line::Event(ref event @ Event::Seekers(ref team))) =
                log::read_line(first, &self.game, None)?
        {
            setup.seekers = SeekerStart::at(team.iter().map(|start| board.name(start.to)));
            variation.0 = Some(log::write_event(event, board));
            lines.remove(0);
        } else if self.dealt.team && question.numbered {
            bail!("the log must begin with the detectives' stations, as in `seekers 13 26 29 34 50`");
        }
        let hider = if variation.1 { HiderStart::Any } else { setup.hider.clone() };
        let is_the_servers = variation == Variation::default();
        let game = if is_the_servers { self.game.clone() } else { Game::matched(Setup { hider, ..setup })? };
        Ok((game, variation, lines))
    }
}

fn replay<'g>(game: &'g Game, question: &Question, lines: &Lines) -> Result<Tracker<'g>> {
    let mut tracker = Tracker::new(game, question.side);
    for &(number, ref line) in lines {
        let place = |error: Error| if question.numbered { error.on_line(number) } else { error };
        if !matches!(tracker.take(line).map_err(place)?, Some(Line::Event(_) | Line::Undo | Line::Double)) {
            return Err(place(Error::new(
                "expected a line that begins with `hider`, `seekers`, `start`, `seen` or `caught`",
            )));
        }
    }
    Ok(tracker)
}

fn play_typed(tracker: &mut Tracker<'_>, mover: Side, text: &str) -> Result<()> {
    let Some(Line::Event(event)) = log::read_line(text, tracker.game(), Some(mover))? else {
        bail!("that is no move");
    };
    let keeps_secrets = tracker.side() == Side::Hider;
    match (event, mover) {
        (Event::Caught(_), _) => {
            bail!("only a tracked game ends by `caught`, once a seeker has landed where he may be")
        }
        (Event::Seekers(_), Side::Hider) => {
            bail!("that is a move of the seekers, and it is the hider's turn")
        }
        (Event::Hider { .. } | Event::Start(_) | Event::Seen(_), Side::Seekers) => {
            bail!("that is a move of the hider, and it is the seekers' turn")
        }
        (Event::Hider { at: None, .. }, _) if keeps_secrets => bail!("say where you go"),
        (Event::Hider { .. }, _) if tracker.hider_may_start() => bail!("first choose one of your starts"),
        (event, _) => tracker.play(event),
    }
}

/// Takes the steps, and plays the turn if they are the whole of it.
fn take_steps(tracker: &mut Tracker<'_>, steps: &[(usize, String)]) -> Result<Vec<Taken>> {
    let mut taken = Vec::new();
    for (slot, word) in steps {
        let is_meant = |&goal: &_| log::write_goal(goal, tracker.game().board()) == *word;
        let Some(goal) = tracker.open_steps(&taken, *slot).into_iter().find(is_meant) else {
            bail!("seeker {} has no such step now", slot.saturating_add(1));
        };
        taken.push((*slot, goal));
    }
    if !taken.is_empty() && taken.len() == tracker.game().seeker_count() {
        taken.sort_by_key(|step| step.0);
        tracker.play(Event::Seekers(taken.drain(..).map(|step| step.1).collect()))?;
    }
    Ok(taken)
}

impl Referee for Chase {
    type Question = Question;

    fn state(&self, question: &Question) -> Result<Value> {
        let (game, (team, _), lines) = self.game_of(question)?;
        let mut tracker = replay(&game, question, &lines)?;
        if let Some((mover, text)) = &question.typed {
            play_typed(&mut tracker, *mover, text)?;
        }
        let taken = take_steps(&mut tracker, &question.steps)?;
        Ok(answers::state(&tracker, team, &taken))
    }

    fn advice(&self, question: &Question, clock: &Clock) -> Result<Value> {
        let (game, variation, lines) = self.game_of(question)?;
        let tracker = replay(&game, question, &lines)?;
        if tracker.ending().is_some() {
            bail!("the game is over");
        }
        let (adviser, known) = &mut *self.adviser.lock();
        if std::mem::replace(known, variation) != *known {
            adviser.restart();
        }
        adviser.vary(question.luck);
        match adviser.advise(&tracker, &clock.thought()) {
            Ok(advice) => Ok(answers::advice(game.board(), &advice)),
            Err(stop) => bail!("the solver found no move: {stop}"),
        }
    }
}
