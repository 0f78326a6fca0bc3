//! A game against the solver, line by line.

use crate::cli::log_file::Keeper;
use crate::cli::text;
use crate::cli::typed::{Clock, HELP, Typed};
use crate::cli::{Status, console};
use crate::error::{Result, bail};
use crate::game::Side;
use crate::play::log::{self, Line};
use crate::play::{Advice, Adviser, Event, Tracker};

struct Match<'a> {
    tracker: Tracker<'a>,
    adviser: Adviser,
    keeper: Keeper,
    clock: &'a Clock,
    /// Whether the solver must wait for the second half of a double move.
    doubling: bool,
}

pub(super) fn play(tracker: Tracker<'_>, adviser: Adviser, keeper: Keeper, clock: &Clock) -> Result<Status> {
    let mut game = Match { tracker, adviser, keeper, clock, doubling: false };
    let mut typed = Typed::new(clock);
    if Typed::is_live() {
        console::notes([format!("{HELP}You may leave out the word `hider` or `seekers`.")]);
    }
    game.go_on()?;
    while let Some(text) = typed.line() {
        match text.and_then(|text| game.take(&text)) {
            Ok(Some(Line::Quit)) => break,
            Ok(Some(Line::Event(_) | Line::Undo)) => game.go_on()?,
            Ok(Some(Line::Hint)) => game.hint()?,
            Ok(Some(Line::Help)) => console::notes([HELP.trim_end()]),
            Ok(Some(Line::Double | Line::Save(_)) | None) => {}
            Err(error) => typed.refuse(error),
        }
    }
    Ok(typed.status())
}

impl Match<'_> {
    fn take(&mut self, text: &str) -> Result<Option<Line>> {
        let tracker = &mut self.tracker;
        let line = log::read_line(text, tracker.game(), Some(tracker.side()))?;
        match &line {
            Some(Line::Event(Event::Caught(_))) => bail!("against the solver, a capture needs no telling"),
            Some(Line::Event(event))
                if matches!(event, Event::Seekers(_)) != (tracker.side() == Side::Seekers) =>
            {
                bail!("that is the solver's side")
            }
            &Some(Line::Event(Event::Hider { ticket: None, at: Some(at) })) if tracker.hider_may_start() => {
                tracker.play(Event::Start(at))?;
            }
            Some(Line::Event(event)) => tracker.play(event.clone())?,
            Some(Line::Undo) => {
                tracker.undo_turn()?;
                self.doubling = false;
            }
            Some(Line::Double) if tracker.side() == Side::Hider && tracker.may_double() => {
                self.doubling = true
            }
            Some(Line::Double) => bail!("you have no double move now"),
            Some(Line::Save(_)) if self.doubling => bail!("finish the double move first"),
            Some(Line::Save(path)) => self.keeper.save_as(path.as_ref(), tracker)?,
            _ => {}
        }
        Ok(line)
    }

    /// Shows the position, lets the solver move if it is its turn, and lists what can be typed next.
    fn go_on(&mut self) -> Result<()> {
        console::print(text::tracking::state(&self.tracker))?;
        self.doubling &= !self.tracker.hider_options().is_empty();
        // Half of a double move would be resumed as a single one.
        if !self.doubling {
            self.keeper.keep(&self.tracker);
        }
        if !self.doubling && self.tracker.to_move().is_some_and(|side| side != self.tracker.side()) {
            let Some(advice) = self.advice() else { return Ok(()) };
            for event in &advice.events {
                self.tracker.play(event.clone())?;
                console::print(text::tracking::state(&self.tracker))?;
            }
            self.keeper.keep(&self.tracker);
            if self.tracker.ending().is_none() {
                console::print(crate::view::reasons::outlook(&advice) + "\n")?;
            }
        }
        match self.tracker.ending() {
            None => console::print(text::tracking::options(&self.tracker)),
            Some(_) => console::print("Type `undo` or `quit`.\n"),
        }
    }

    fn hint(&mut self) -> Result<()> {
        let advice = (self.tracker.to_move() == Some(self.tracker.side())).then(|| self.advice()).flatten();
        let board = self.tracker.game().board();
        console::print(
            advice.map_or("There is no hint now.\n".into(), |advice| text::tracking::advice(board, &advice)),
        )
    }

    fn advice(&mut self) -> Option<Advice> {
        let advice = self.adviser.advise(&self.tracker, &self.clock.thought());
        advice.inspect_err(|stop| console::notes([format!("the solver found no move: {stop}")])).ok()
    }
}
