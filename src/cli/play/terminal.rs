//! A game against the solver, line by line.

use crate::cli::typed::{Clock, HELP, Typed};
use crate::cli::{Status, console};
use crate::error::{Result, bail};
use crate::formats::log::{self, Line};
use crate::game::{Game, Side};
use crate::study::table::{Adviser, Counsel, Event, Table};
use crate::view;

struct Match<'a> {
    table: Table<'a>,
    adviser: Adviser,
    clock: &'a Clock,
    /// Whether the solver must wait for the second half of a double move.
    doubling: bool,
}

pub(super) fn play(game: &Game, side: Side, clock: &Clock) -> Result<Status> {
    let mut game =
        Match { table: Table::new(game, side), adviser: Adviser::default(), clock, doubling: false };
    let mut typed = Typed::new(clock);
    if Typed::is_live() {
        console::notes([format!("{HELP}You may leave out the word `hider` or `seekers`.")]);
    }
    game.go_on()?;
    while let Some(text) = typed.line() {
        match game.take(&text) {
            Ok(Some(Line::Quit)) => break,
            Ok(Some(Line::Event(_) | Line::Undo)) => game.go_on()?,
            Ok(Some(Line::Hint)) => game.hint()?,
            Ok(Some(Line::Help)) => console::notes([HELP.trim_end()]),
            Ok(Some(Line::Double) | None) => {}
            Err(error) => typed.refuse(error),
        }
    }
    Ok(typed.status())
}

impl Match<'_> {
    fn take(&mut self, text: &str) -> Result<Option<Line>> {
        let table = &mut self.table;
        let line = log::read_line(text, table.game().board(), Some(table.side()))?;
        match &line {
            Some(Line::Event(event))
                if matches!(event, Event::Seekers(_)) != (table.side() == Side::Seekers) =>
            {
                bail!("that is the solver's side")
            }
            &Some(Line::Event(Event::Hider { ticket: None, at: Some(at) })) if table.hider_may_start() => {
                table.play(Event::Start(at))?;
            }
            Some(Line::Event(event)) => table.play(event.clone())?,
            Some(Line::Undo) => {
                table.undo_turn()?;
                self.doubling = false;
            }
            Some(Line::Double) if table.side() == Side::Hider && table.may_double() => self.doubling = true,
            Some(Line::Double) => bail!("you have no double move now"),
            _ => {}
        }
        Ok(line)
    }

    /// Shows the position, lets the solver move if it is its turn, and lists what can be typed next.
    fn go_on(&mut self) -> Result<()> {
        console::print(view::table::state(&self.table))?;
        self.doubling &= !self.table.hider_options().is_empty();
        if !self.doubling && self.table.to_move().is_some_and(|side| side != self.table.side()) {
            let Some(counsel) = self.counsel() else { return Ok(()) };
            for event in counsel.events {
                self.table.play(event)?;
                console::print(view::table::state(&self.table))?;
            }
            if self.table.ending().is_none() {
                console::print(view::table::standing(counsel.standing) + "\n")?;
            }
        }
        match self.table.ending() {
            None => console::print(view::table::options(&self.table)),
            Some(_) => console::print("Type `undo` or `quit`.\n"),
        }
    }

    fn hint(&mut self) -> Result<()> {
        let counsel = (self.table.to_move() == Some(self.table.side())).then(|| self.counsel()).flatten();
        let board = self.table.game().board();
        console::print(
            counsel.map_or("There is no hint now.\n".into(), |counsel| view::table::counsel(board, &counsel)),
        )
    }

    fn counsel(&mut self) -> Option<Counsel> {
        let counsel = self.adviser.counsel(&self.table, &self.clock.thought());
        counsel.inspect_err(|stop| console::notes([format!("the solver found no move: {stop}")])).ok()
    }
}
